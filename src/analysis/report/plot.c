#include "analysis/report/plot.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/child_process.h"

#define HARMLESS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789 ()/,._-=:+"

/* On a logarithmic axis, a step may hide between points that are further apart than the first
 * factor, so their line is dotted. Past the second, any line would be a guess. */
#define WIDEST_SOLID_STEP 4.5
#define WIDEST_DOTTED_STEP 64.0

enum { PIXELS_PER_CHARACTER = 8, PIXELS_PER_LEGEND_ROW = 20 };
/* More markers than these would merge into a thick line. */
enum { MOST_LARGE_MARKERS = 8, MOST_MARKERS = 200, MARKERS_OVER_TIME = 8 };

/* The first are told apart with any common colour blindness. */
const char *const palette[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b07d00", "#3f9fd6",
                               "#5d3a9b", "#555555", "#a6214b", "#6b8e23", "#8c564b", "#008b8b",
                               "#1b2a80", "#c71585", "#2f5d3a", "#8a8a8a"};
const char *const marker_glyphs[] = {"\u25cf", "\u25a0", "\u25b2", "\u25c6",
                                     "\u25cb", "\u25a1", "\u25b3", "\u25c7"};
static const int marker_types[MARKER_COUNT] = {7, 5, 9, 13, 6, 4, 8, 12};

/* gnuplot runs commands that it finds in text, so only plain characters reach it. */
static struct label harmless(const char *text)
{
    struct label label;
    TEXT_SET(label.text, "%s", text);
    for (char *c = label.text; *c != '\0'; c++)
        if (!strchr(HARMLESS, *c))
            *c = '?';
    return label;
}

struct extent {
    double left, right, bottom, top;
    bool logarithmic;
    double zero; /* where a logarithmic axis shows an x of 0; 0 if it need not */
    struct scaled_unit y;
};

static struct scaled_unit y_unit(const struct plot *plot, double top)
{
    if (strcmp(plot->y_unit, "s") != 0)
        return scaled_unit_of(plot->y_unit);
    return top < 1e-3 ? (struct scaled_unit){.unit = "s", .shown = "us", .scale = 1e-6}
                      : (struct scaled_unit){.unit = "s", .shown = "ms", .scale = 1e-3};
}

static struct extent extent_of(const struct plot *plot)
{
    struct extent extent = {.left = INFINITY, .bottom = INFINITY};
    double least_positive = INFINITY;
    for (const struct curve *curve = plot->curves; curve < plot->curves + plot->curve_count;
         curve++)
        for (const struct curve_sample *at = curve->samples; at < curve->samples + curve->count;
             at++) {
            least_positive = at->x > 0 ? fmin(least_positive, at->x) : least_positive;
            extent.left = fmin(extent.left, at->x);
            extent.right = fmax(extent.right, at->x);
            extent.bottom = fmin(extent.bottom, at->y.value);
            extent.top = fmax(extent.top, fmax(at->y.value, at->y.high));
        }
    extent.y = y_unit(plot, extent.top);
    if (plot->style == PLOT_ROOFLINE) {
        extent.logarithmic = true;
        extent.top *= 2;
        return extent;
    }
    extent.bottom = 0;
    extent.top = extent.top > 0 ? extent.top * (plot->band_count > 0 ? 1.17 : 1.08) : 1;
    if (plot->style == PLOT_OVER_TIME) {
        extent.left = 0;
        extent.right = extent.right > 0 ? extent.right : 1;
        return extent;
    }
    extent.logarithmic = extent.right >= (plot->x_is_size ? 4 : 64) * least_positive;
    if (extent.logarithmic && extent.left == 0)
        extent.left = extent.zero = least_positive / 4;
    const double margin = extent.logarithmic ? pow(extent.right / extent.left, 0.03)
                                             : fmax((extent.right - extent.left) * 0.03, 0.5);
    extent.left = extent.logarithmic ? extent.left / margin : extent.left - margin;
    extent.right = extent.logarithmic ? extent.right * margin : extent.right + margin;
    return extent;
}

static struct phrase tick_label(const struct plot *plot, double x)
{
    return describe_amount(x, plot->x_is_size ? "B" : "");
}

static int tick_room(const struct plot *plot, double largest)
{
    return PIXELS_PER_CHARACTER * (5 + (int)strlen(tick_label(plot, largest).text));
}

static void write_even_ticks(FILE *script, const struct plot *plot, struct extent extent, int width)
{
    const double least_step =
        (extent.right - extent.left) * tick_room(plot, ceil(extent.right)) / width;
    const double step = exp2(ceil(log2(fmax(least_step, 1))));
    const double first = ceil(fmax(extent.left, 0) / step) * step;
    fputs("set xtics (", script);
    for (int i = 0; i < width && first + i * step <= extent.right; i++)
        fprintf(script, "%s'%s' %.17g", i > 0 ? ", " : "", tick_label(plot, first + i * step).text,
                first + i * step);
    fputs(")\n", script);
}

static void write_ticks(FILE *script, const struct plot *plot, struct extent extent, int width)
{
    if (plot->style == PLOT_ROOFLINE) {
        fputs("set logscale xy 10\nset grid xtics\n", script);
        return;
    }
    if (plot->style == PLOT_OVER_TIME)
        return;
    if (!extent.logarithmic) {
        write_even_ticks(script, plot, extent, width);
        return;
    }
    const int first = (int)ceil(log2(fmax(extent.left, 4 * extent.zero)));
    const int last = (int)floor(log2(extent.right));
    const int step = 1 + (last - first) * tick_room(plot, exp2(last)) / width;
    fputs("set logscale x 2\nset xtics (", script);
    if (extent.zero > 0)
        fprintf(script, "'0' %.17g, ", extent.zero);
    for (int power = first; power <= last; power += step)
        fprintf(script, "%s'%s' %.17g", power > first ? ", " : "",
                tick_label(plot, exp2(power)).text, exp2(power));
    fputs(")\n", script);
}

static double position_of(struct extent extent, double x)
{
    const double share = extent.logarithmic ? log(x / extent.left) / log(extent.right / extent.left)
                                            : (x - extent.left) / (extent.right - extent.left);
    return fmin(fmax(share, 0), 1);
}

static void write_bands(FILE *script, const struct plot *plot, struct extent extent, int width)
{
    for (size_t i = 0; i < plot->band_count; i++) {
        const double start = position_of(extent, plot->bands[i].start);
        const double end = position_of(extent, plot->bands[i].end);
        if (end <= start)
            continue;
        const struct label name = harmless(plot->bands[i].name.text);
        const bool fits = (end - start) * width > PIXELS_PER_CHARACTER * (double)strlen(name.text);
        fprintf(script,
                "set object rect from graph %f, graph 0 to graph %f, graph 1 behind fc rgb '%s' fs "
                "solid noborder\n"
                "set label '%s' at graph %f, graph 0.96 %s front tc rgb '#44505c'\n",
                start, end, i % 2 == 0 ? "#edf2f7" : "#ffffff", name.text, (start + end) / 2,
                fits ? "center" : "right rotate by 90");
    }
}

/* The factor from the sample before, where the axis makes that the distance. */
static double step_to(const struct plot *plot, struct extent extent,
                      const struct curve_sample *sample)
{
    return plot->style == PLOT_SWEEP && extent.logarithmic && sample[-1].x > 0
               ? sample->x / sample[-1].x
               : 1;
}

bool plot_has_dotted_lines(const struct plot *plot)
{
    const struct extent extent = extent_of(plot);
    for (size_t c = 0; c < plot->curve_count; c++)
        for (size_t i = 1; i < plot->curves[c].count; i++) {
            const double step = step_to(plot, extent, &plot->curves[c].samples[i]);
            if (step > WIDEST_SOLID_STEP && step <= WIDEST_DOTTED_STEP)
                return true;
        }
    return false;
}

/* The body of a data block. An empty line breaks the curve. */
static void write_samples(FILE *script, const struct plot *plot, struct extent extent,
                          const struct curve *curve, double widest_step)
{
    const double scale = extent.y.scale;
    for (size_t i = 0; i < curve->count; i++) {
        const struct curve_sample *sample = &curve->samples[i];
        if (i > 0 && step_to(plot, extent, sample) > widest_step)
            fputc('\n', script);
        fprintf(script, "%.17g %.9g %.9g %.9g\n", fmax(sample->x, extent.zero),
                sample->y.value / scale, fmin(sample->y.low, sample->y.value) / scale,
                fmax(sample->y.high, sample->y.value) / scale);
    }
    fputs("END\n", script);
}

static void write_caption(FILE *script, const struct curve *curve, struct extent extent)
{
    if (curve->caption.text[0] == '\0')
        return;
    const struct curve_sample *end =
        &curve->samples[curve->caption_at_start ? 0 : curve->count - 1];
    fprintf(script, "set label '%s' at first %.9g, %.9g %s front font ',11' tc rgb '%s'\n",
            harmless(curve->caption.text).text, end->x, end->y.value / extent.y.scale,
            curve->caption_at_start ? "left offset 2.2,0.4" : "right offset -0.3,0.45",
            palette[curve->colour % PALETTE_SIZE]);
}

/* One curve's part of the plot command. */
static void write_drawing(FILE *script, const struct plot *plot, size_t c)
{
    const struct curve *curve = &plot->curves[c];
    const char *colour = palette[curve->colour % PALETTE_SIZE];
    if (plot->style == PLOT_SWEEP && curve->count <= MOST_MARKERS)
        fprintf(script,
                "$dots%zu using 1:2 with lines dt 3 lc rgb '%s' notitle, "
                "$curve%zu using 1:3:(0):($4-$3) with vectors nohead lc rgb '%s' notitle, ",
                c, colour, c, colour);
    fprintf(script, "$curve%zu using 1:2 title '%s%s%s' with ", c, harmless(curve->owner.text).text,
            curve->owner.text[0] != '\0' ? " " : "", harmless(curve->name.text).text);
    const size_t markers = plot->style == PLOT_OVER_TIME ? MARKERS_OVER_TIME : MOST_MARKERS;
    if (plot->style == PLOT_ROOFLINE)
        fputs("lines", script);
    else
        fprintf(script, "linespoints pt %d ps %.1f pointinterval %zu",
                marker_types[curve->marker % MARKER_COUNT],
                curve->count > MOST_LARGE_MARKERS ? 0.5 : 0.9, 1 + curve->count / (markers + 1));
    fprintf(script, " lw 1.8 lc rgb '%s'", colour);
}

static void write_curves(FILE *script, const struct plot *plot, struct extent extent)
{
    for (size_t c = 0; c < plot->curve_count; c++) {
        fprintf(script, "$dots%zu << END\n", c);
        write_samples(script, plot, extent, &plot->curves[c], WIDEST_DOTTED_STEP);
        fprintf(script, "$curve%zu << END\n", c);
        write_samples(script, plot, extent, &plot->curves[c], WIDEST_SOLID_STEP);
        write_caption(script, &plot->curves[c], extent);
    }
    for (size_t c = 0; c < plot->curve_count; c++) {
        fputs(c == 0 ? "plot " : ", ", script);
        write_drawing(script, plot, c);
    }
    fputc('\n', script);
}

static void write_frame(FILE *script, const struct plot *plot, struct canvas canvas)
{
    const bool has_legend = canvas.title && plot->style != PLOT_ROOFLINE;
    /* At worst, each entry of the legend takes a row. */
    const int legend_height = has_legend ? PIXELS_PER_LEGEND_ROW * (int)plot->curve_count : 0;
    fprintf(script,
            "set terminal svg size %d,%d %s noenhanced font 'sans-serif,13' background '#ffffff'\n"
            "%s\nset border 3 lc rgb '#8793a0'\n"
            "set tics nomirror out scale 0.5 tc rgb '#44505c'\n"
            "set grid ytics lt 1 lw 0.5 lc rgb '#d5dce4'\n",
            canvas.width, canvas.height + legend_height, canvas.title ? "fixed" : "dynamic",
            has_legend ? "set key below Left reverse samplen 2" : "unset key");
    if (canvas.title)
        fprintf(script, "set title '%s'\n", harmless(canvas.title).text);
}

static void write_script(FILE *script, const struct plot *plot, struct canvas canvas)
{
    const struct extent extent = extent_of(plot);
    struct label y_title;
    TEXT_SET(y_title.text, "%s", plot->y_name);
    for (char *gap = strchr(y_title.text, '_'); gap; gap = strchr(gap, '_'))
        *gap = ' ';
    if (extent.y.shown[0] != '\0')
        TEXT_APPEND(y_title.text, " (%s)", extent.y.shown);
    write_frame(script, plot, canvas);
    fprintf(script,
            "set xlabel '%s' offset 0,0.5 tc rgb '#44505c'\nset ylabel '%s' tc rgb '#44505c'\n"
            "set xrange [%.17g:%.17g]\nset yrange [%.9g:%.9g]\n",
            harmless(plot->x_title.text).text, harmless(y_title.text).text, extent.left,
            extent.right, extent.bottom / extent.y.scale, extent.top / extent.y.scale);
    write_ticks(script, plot, extent, canvas.width);
    write_bands(script, plot, extent, canvas.width);
    write_curves(script, plot, extent);
}

static bool run_gnuplot(FILE *script, FILE *image, struct error *error)
{
    /* The user's own start-up file could change the terminal. */
    struct words command = {0};
    words_add(&command, "gnuplot");
    words_add(&command, "--default-settings");
    const struct child child = {.command = &command, .input = script, .output = image};
    const enum child_outcome outcome = child_run(&child, error);
    words_free(&command);
    return outcome == CHILD_SUCCEEDED;
}

/* Without the XML prologue, and without the titles, which would show as tooltips. */
static bool copy_element(FILE *image, FILE *stream, struct error *error)
{
    char *text = NULL;
    size_t size = 0;
    rewind(image);
    const char *at = getdelim(&text, &size, '\0', image) > 0 ? strstr(text, "<svg") : NULL;
    const bool whole = at && strstr(at, "</svg>");
    while (whole && *at != '\0') {
        const char *title = strstr(at, "<title>");
        const char *end = title ? strstr(title, "</title>") : NULL;
        const size_t length = end ? (size_t)(title - at) : strlen(at);
        fwrite(at, 1, length, stream);
        at = end ? end + strlen("</title>") : at + length;
    }
    free(text);
    return whole || FAIL(error, EXIT_CANNOT_RUN, "gnuplot wrote no SVG");
}

bool plot_draw(FILE *stream, const struct plot *plot, struct canvas canvas, struct error *error)
{
    FILE *script = tmpfile();
    FILE *image = script ? tmpfile() : NULL;
    if (image)
        write_script(script, plot, canvas);
    bool done = image && fflush(script) == 0 && fseek(script, 0, SEEK_SET) == 0;
    if (!done)
        error_set(error, EXIT_CANNOT_RUN, "gnuplot's temporary files cannot be written: %s",
                  strerror(errno));
    done = done && run_gnuplot(script, image, error) && copy_element(image, stream, error);
    if (image)
        fclose(image);
    if (script)
        fclose(script);
    return done;
}

void plot_free(struct plot *plot)
{
    for (size_t i = 0; i < plot->curve_count; i++)
        free(plot->curves[i].samples);
    free(plot->curves);
}
