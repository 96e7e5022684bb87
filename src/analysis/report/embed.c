/* Collects the curves of a plot, puts it on the page with its legend, and saves it as a file. */
#include "analysis/report/page.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/output_file.h"

enum { MAX_CURVES = 64 };

/* Text that shrinks with its plot cannot be read on a phone, so the page has two of each. */
static const struct canvas wide = {.width = 960, .height = 380};
static const struct canvas narrow = {.width = 400, .height = 320};
static const struct canvas small = {.width = 440, .height = 240};
static const struct canvas single = {.width = 800, .height = 440};

struct curve page_name_curve(const struct page_sweep *sweep, const char *name)
{
    struct curve curve = {.gpu = sweep->gpu};
    TEXT_SET(curve.name.text, "%s", name);
    if (sweep->file[0] != '\0')
        TEXT_JOIN(curve.name.text, " ", "(%s%s%s)", sweep->file,
                  sweep->differences.text[0] != '\0' ? ": " : "", sweep->differences.text);
    return curve;
}

void page_add_sample(struct page *page, struct plot *plot, const struct curve *like,
                     struct curve_sample sample)
{
    if (!isfinite(sample.x) || !isfinite(sample.y.value))
        return;
    size_t i = 0;
    while (i < plot->curve_count && (plot->curves[i].gpu != like->gpu ||
                                     strcmp(plot->curves[i].name.text, like->name.text) != 0))
        i++;
    plot->lacks_curves |= i == MAX_CURVES;
    if (i == MAX_CURVES)
        return;
    if (i == plot->curve_count) {
        if (!PAGE_APPEND(page, plot->curves, plot->curve_count))
            return;
        plot->curves[i] = *like;
    }
    struct curve *curve = &plot->curves[i];
    if (PAGE_APPEND(page, curve->samples, curve->count))
        curve->samples[curve->count - 1] = sample;
}

static int by_x(const void *first, const void *second)
{
    return ORDER(((const struct curve_sample *)first)->x, ((const struct curve_sample *)second)->x);
}

/* The marker tells the name. So does the colour, unless it is needed for the GPU. */
static void style_curves(const struct page *page, struct plot *plot)
{
    bool colour_by_gpu = false;
    for (size_t c = 1; c < plot->curve_count; c++)
        colour_by_gpu |= plot->curves[c].gpu != plot->curves->gpu;
    size_t names = 0;
    for (struct curve *curve = plot->curves; curve < plot->curves + plot->curve_count; curve++) {
        const struct curve *namesake = plot->curves;
        while (strcmp(namesake->name.text, curve->name.text) != 0)
            namesake++;
        curve->marker = namesake == curve ? names++ : namesake->marker;
        curve->colour = colour_by_gpu ? curve->gpu : curve->marker;
        if (colour_by_gpu)
            TEXT_SET(curve->owner.text, "%s (%s)", page_letter(page, curve->gpu).text,
                     page_gpu_name(page, curve->gpu));
        SORT(curve->samples, curve->count, by_x);
    }
}

static void write_caption(const struct page *page, const struct plot *plot)
{
    for (size_t c = 0; plot->style != PLOT_ROOFLINE && c < plot->curve_count; c++) {
        const struct curve *curve = &plot->curves[c];
        const struct phrase letter = page_letter(page, curve->gpu);
        if (letter.text[0] != '\0' || curve->name.text[0] != '\0')
            html(page->stream, "<span><span style=\"color:%s\">%s</span> %s%s%s</span>",
                 palette[curve->colour % PALETTE_SIZE], marker_glyphs[curve->marker % MARKER_COUNT],
                 letter.text, letter.text[0] != '\0' ? " " : "", curve->name.text);
    }
    html(page->stream, "<span>%s%s%s</span>", plot->note.text,
         plot_has_dotted_lines(plot) ? "Nothing was measured along a dotted line. " : "",
         plot->lacks_curves ? "There are more curves than a plot can show; see the table." : "");
}

struct saved_plot {
    const struct plot *plot;
    struct canvas canvas;
};

static bool write_saved(FILE *stream, const void *content, struct error *error)
{
    const struct saved_plot *saved = content;
    return plot_draw(stream, saved->plot, saved->canvas, error);
}

/* The name comes from a result file, so it must not be able to leave the folder. */
static struct label file_name(struct page *page, const struct plot *plot)
{
    struct label stem = plot->name;
    for (char *c = stem.text; *c != '\0'; c++)
        if (!strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", *c))
            *c = '-';
    struct label name = stem;
    const size_t taken = page->plot_files.count;
    size_t number = 0;
    for (size_t copy = 2;
         page_number(page, &page->plot_files, name.text, &number) && number < taken; copy++)
        TEXT_SET(name.text, "%s-%zu", stem.text, copy);
    return name;
}

static void save(struct page *page, const struct plot *plot)
{
    const char *folder = page->request->plot_folder;
    const struct label name = file_name(page, plot);
    struct saved_plot saved = {plot, single};
    const bool has_several_gpus = plot->curves->owner.text[0] != '\0';
    saved.canvas.title =
        has_several_gpus ? plot->note.text : page_gpu_name(page, plot->curves->gpu);
    const size_t size = strlen(folder) + sizeof name.text + sizeof "/.svg";
    char *path = page_check(page, malloc(size));
    if (!page->failed && mkdir(folder, 0777) != 0 && errno != EEXIST)
        page->failed = !FAIL(page->error, EXIT_CANNOT_RUN, "--plots: cannot make the folder %s: %s",
                             folder, strerror(errno));
    if (!page->failed) {
        text_format(path, size, "%s/%s.svg", folder, name.text);
        page->failed = !output_file_write(path, write_saved, &saved, page->error);
    }
    free(path);
}

static bool draw(const struct page *page, const struct plot *plot, const char *class,
                 struct canvas canvas)
{
    struct error *problem = page->request->plot_problem;
    html(page->stream, "<div class=\"%s\">", class);
    const bool drawn =
        problem->message[0] == '\0' && plot_draw(page->stream, plot, canvas, problem);
    html(page->stream, "</div>");
    return drawn;
}

bool page_write_plot(struct page *page, struct plot *plot)
{
    if (page->failed || plot->curve_count == 0)
        return false;
    style_curves(page, plot);
    html(page->stream, "<figure>");
    const bool drawn = plot->style == PLOT_OVER_TIME
                           ? draw(page, plot, "small", small)
                           : draw(page, plot, "wide", wide) && draw(page, plot, "narrow", narrow);
    html(page->stream, "\n<figcaption>");
    if (drawn)
        write_caption(page, plot);
    else
        html(page->stream, "There is no plot here, since %s.",
             page->request->plot_problem->message);
    html(page->stream, "</figcaption></figure>\n");
    if (drawn && page->request->plot_folder)
        save(page, plot);
    return drawn;
}
