/* The table of each model, and the GPUs and files that do not pass. */
#include "analysis/fleet/fleet.h"

#include <math.h>

#include "base/array.h"
#include "terminal/grid.h"

enum { FIGURES_PER_OUTLIER = 5 };

/* Numbers depend on which thread came first, so everything is put into an order of its own. */
static int by_first_sight(const void *first, const void *second, void *context)
{
    const struct fleet *fleet = context;
    const struct fleet_figure *a = &fleet->figures[*(const size_t *)first];
    const struct fleet_figure *b = &fleet->figures[*(const size_t *)second];
    return a->file != b->file ? ORDER(a->file, b->file) : ORDER(a->position, b->position);
}

static int by_model_name(const void *first, const void *second, void *context)
{
    const struct fleet_model *models = ((const struct fleet *)context)->models;
    return strcmp(models[*(const size_t *)first].name, models[*(const size_t *)second].name);
}

static int by_worst_gpu(const void *first, const void *second, void *context)
{
    const struct fleet_gpu *a = &((const struct fleet *)context)->gpus[*(const size_t *)first];
    const struct fleet_gpu *b = &((const struct fleet *)context)->gpus[*(const size_t *)second];
    if (a->worst != b->worst)
        return ORDER(b->worst, a->worst);
    const int order = strcmp(a->host, b->host);
    return order != 0 ? order : strcmp(a->identity.text, b->identity.text);
}

static double usual_value(const struct fleet_figure *figure)
{
    return cost_ratio(figure->quantity, figure->standard.usual, 1);
}

static double cost_of(const struct fleet *fleet, const struct fleet_value *value)
{
    const struct fleet_figure *figure = &fleet->figures[value->figure];
    return cost_ratio(figure->quantity, value->value, usual_value(figure));
}

static int by_cost(const void *first, const void *second, void *context)
{
    const struct fleet_value *a = first;
    const struct fleet_value *b = second;
    const int order = ORDER(cost_of(context, b), cost_of(context, a));
    return order != 0 ? order : by_first_sight(&(size_t){a->figure}, &(size_t){b->figure}, context);
}

static int by_text_and_file(const void *first, const void *second)
{
    const struct fleet_problem *a = first;
    const struct fleet_problem *b = second;
    const int order = strcmp(a->text, b->text);
    return order != 0 ? order : ORDER(a->file, b->file);
}

static size_t *in_order(struct fleet *fleet, size_t count,
                        int (*order)(const void *, const void *, void *))
{
    size_t *numbers = calloc(count + 1, sizeof *numbers);
    for (size_t i = 0; numbers && i < count; i++)
        numbers[i] = i;
    if (numbers)
        qsort_r(numbers, count, sizeof *numbers, order, fleet);
    return numbers;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static bool share_unknowns(const struct fleet_gpu *first, const struct fleet_gpu *second)
{
    return first->model == second->model && strcmp(first->unknown, second->unknown) == 0;
}

/* One line for each set of subjects, so that what all GPUs lack hides no rarer gap. */
static void print_unknowns(FILE *stream, const struct fleet *fleet, size_t model,
                           const size_t *gpus)
{
    for (size_t i = 0; i < fleet->gpu_count; i++) {
        const struct fleet_gpu *gpu = &fleet->gpus[gpus[i]];
        if (gpu->model != model || gpu->unknown[0] == '\0')
            continue;
        size_t first = 0;
        while (!share_unknowns(&fleet->gpus[gpus[first]], gpu))
            first++;
        if (first < i)
            continue;
        size_t more = 0;
        for (size_t j = i + 1; j < fleet->gpu_count; j++)
            more += share_unknowns(&fleet->gpus[gpus[j]], gpu);
        struct phrase others = {""};
        if (more > 0)
            TEXT_SET(others.text, " and %zu more GPU%s", more, plural(more));
        text_print_wrapped(stream, 2, "On %s %s%s, not all is known of: %s (%s).", gpu->host,
                           gpu->identity.text, others.text, gpu->unknown,
                           fleet->files[gpu->file].path);
    }
}

static void print_model(FILE *stream, const struct fleet *fleet, size_t number,
                        const size_t *figures, const size_t *gpus)
{
    const struct fleet_model *model = &fleet->models[number];
    text_print_wrapped(stream, 2, "%s: %zu GPU%s%s", model->name, model->gpu_count,
                       plural(model->gpu_count),
                       model->emulated                  ? ", on which nothing is timed"
                       : model->gpu_count < FEWEST_GPUS ? ", too few to compare"
                                                        : "");
    struct grid grid = {0};
    grid_row(&grid);
    grid_text(&grid, "figure");
    grid_number(&grid, "GPUs");
    grid_number(&grid, "usual");
    grid_number(&grid, "spread");
    grid_number(&grid, "allowed");
    for (size_t i = 0; i < fleet->figure_count; i++) {
        const struct fleet_figure *figure = &fleet->figures[figures[i]];
        if (figure->model != number || figure->is_one_of_many || figure->gpu_count < FEWEST_GPUS)
            continue;
        grid_row(&grid);
        grid_text(&grid, figure->label.text);
        grid_number(&grid, format_number((double)figure->gpu_count).text);
        grid_number(&grid, describe_amount(usual_value(figure), figure->quantity.unit).text);
        grid_number(&grid, describe_amount(figure->standard.spread, "share").text);
        grid_number(&grid, describe_amount(figure->standard.allowed, "share").text);
    }
    grid_print(&grid, stream);
    print_unknowns(stream, fleet, number, gpus);
    fputc('\n', stream);
}

/* Only the slow values are left in the fleet, the worst first. */
static bool print_slow_gpu(FILE *stream, const struct fleet *fleet, size_t number,
                           struct error *error)
{
    const struct fleet_gpu *gpu = &fleet->gpus[number];
    text_print_wrapped(stream, 2, "SLOW: %s %s", gpu->host, gpu->identity.text);
    text_print_wrapped(stream, 4, "  %s", fleet->models[gpu->model].name);
    for (size_t i = 0; i < fleet->problem_count; i++) {
        const struct fleet_problem *problem = &fleet->problems[i];
        if (problem->kind == TROUBLE_SLOW && problem->gpu == number)
            text_print_wrapped(stream, 4, "  %s (%s)", problem->text,
                               fleet->files[problem->file].path);
    }
    size_t slow = 0;
    for (size_t i = 0; i < fleet->value_count; i++) {
        const struct fleet_value *value = &fleet->values[i];
        const struct fleet_figure *figure = &fleet->figures[value->figure];
        if (value->gpu == number && slow++ < FIGURES_PER_OUTLIER)
            text_print_wrapped(
                stream, 4, "  %s: %s against %s (%s)%s%s", figure->label.text,
                describe_amount(value->value, figure->quantity.unit).text,
                describe_amount(usual_value(figure), figure->quantity.unit).text,
                describe_change(ratio_between(value->value, usual_value(figure))).text,
                slow == 1 ? ", in " : "", slow == 1 ? fleet->files[value->file].path : "");
    }
    if (slow > FIGURES_PER_OUTLIER)
        fprintf(stream, "  and %zu more of its %zu figures\n", slow - FIGURES_PER_OUTLIER,
                gpu->compared + gpu->uncompared);
    struct sentence causes;
    if (!fleet_likely_cause(fleet, gpu, &causes, error))
        return false;
    text_print_wrapped(stream, 4, "  Likely cause: %s.", causes.text);
    fputc('\n', stream);
    return true;
}

static void keep_slow_values(struct fleet *fleet)
{
    size_t kept = 0;
    for (size_t i = 0; i < fleet->value_count; i++)
        if (fleet->values[i].is_slow)
            fleet->values[kept++] = fleet->values[i];
    fleet->value_count = kept;
    if (kept > 0)
        qsort_r(fleet->values, kept, sizeof *fleet->values, by_cost, fleet);
}

static void print_uncompared(FILE *stream, const struct fleet_gpu *gpu)
{
    if (gpu->compared + gpu->uncompared + gpu->lacking == 0 && !gpu->is_outdated &&
        !gpu->has_trouble)
        text_print_wrapped(stream, 2, "not compared: %s %s: has no measured figure", gpu->host,
                           gpu->identity.text);
    if (gpu->lacking > 0 && !gpu->has_trouble)
        text_print_wrapped(stream, 2,
                           "not compared: %s %s: lacks %zu of the %zu figures that other GPUs of "
                           "its model have",
                           gpu->host, gpu->identity.text, gpu->lacking,
                           gpu->lacking + gpu->compared);
    if (gpu->uncompared > 0)
        text_print_wrapped(stream, 2,
                           "not compared: %s %s: %zu of its %zu figures, since fewer than %d GPUs "
                           "of its model ran them with the same parameters",
                           gpu->host, gpu->identity.text, gpu->uncompared,
                           gpu->uncompared + gpu->compared, FEWEST_GPUS);
    if (gpu->doubt)
        text_print_wrapped(stream, 2, "not compared: %s %s: is slower in some figures, but %s",
                           gpu->host, gpu->identity.text, gpu->doubt);
    if (gpu->ahead > 0)
        text_print_wrapped(stream, 2,
                           "not compared: %s %s: is far faster than the other GPUs of its model in "
                           "%zu figure%s; either it has other settings, or all the others are slow",
                           gpu->host, gpu->identity.text, gpu->ahead, plural(gpu->ahead));
}

/* The problems are sorted. Those that differ only in their file share a line. Returns how many
 * lines there are. */
static size_t print_problems(FILE *stream, const struct fleet *fleet, enum trouble kind)
{
    static const char *const words[] = {[TROUBLE_FAILED] = "FAILED",
                                        [TROUBLE_INCONCLUSIVE] = "inconclusive",
                                        [TROUBLE_UNREADABLE] = "unreadable"};
    const struct fleet_problem *problems = fleet->problems;
    size_t lines = 0;
    for (size_t first = 0, end = 0; first < fleet->problem_count; first = end) {
        end = first + 1;
        if (problems[first].kind != kind)
            continue;
        while (end < fleet->problem_count && problems[end].file != NONE &&
               strcmp(problems[first].text, problems[end].text) == 0)
            end++;
        const size_t more = end - first - 1;
        char files[2 * MESSAGE_SIZE] = "";
        if (problems[first].file != NONE)
            TEXT_SET(files, " (%s)", fleet->files[problems[first].file].path);
        if (more > 0)
            TEXT_APPEND(files, "; also in %zu more file%s", more, plural(more));
        text_print_wrapped(stream, 2, "%s: %s%s", words[kind], problems[first].text, files);
        lines++;
    }
    return lines;
}

static bool print_verdicts(FILE *stream, struct fleet *fleet, const size_t *gpus,
                           struct error *error)
{
    size_t uncompared = 0;
    size_t troubles[TROUBLE_KINDS] = {0};
    keep_slow_values(fleet);
    SORT(fleet->problems, fleet->problem_count, by_text_and_file);
    for (size_t i = 0; i < fleet->gpu_count; i++) {
        troubles[TROUBLE_SLOW] += fleet->gpus[gpus[i]].is_slow;
        if (fleet->gpus[gpus[i]].is_slow && !print_slow_gpu(stream, fleet, gpus[i], error))
            return false;
    }
    for (enum trouble kind = TROUBLE_FAILED; kind < TROUBLE_KINDS; kind++)
        troubles[kind] = print_problems(stream, fleet, kind);
    for (size_t i = 0; i < fleet->gpu_count; i++) {
        uncompared += !fleet_gpu_is_compared(&fleet->gpus[gpus[i]]);
        print_uncompared(stream, &fleet->gpus[gpus[i]]);
    }
    text_print_wrapped(stream, 2,
                       "%zu GPU%s in %zu file%s: %zu slow, %zu failed, %zu inconclusive, %zu not "
                       "compared in full; %zu unreadable.",
                       fleet->gpu_count, plural(fleet->gpu_count), fleet->files_read,
                       plural(fleet->files_read), troubles[TROUBLE_SLOW], troubles[TROUBLE_FAILED],
                       troubles[TROUBLE_INCONCLUSIVE], uncompared, troubles[TROUBLE_UNREADABLE]);
    return true;
}

bool fleet_print(FILE *stream, struct fleet *fleet, bool brief, struct error *error)
{
    if (brief && fleet_status(fleet) == EXIT_OK)
        return true;
    size_t *models = in_order(fleet, fleet->model_count, by_model_name);
    size_t *figures = in_order(fleet, fleet->figure_count, by_first_sight);
    size_t *gpus = in_order(fleet, fleet->gpu_count, by_worst_gpu);
    const bool ready = (models && figures && gpus) || FAIL_NO_MEMORY(error);
    for (size_t i = 0; ready && !brief && i < fleet->model_count; i++)
        print_model(stream, fleet, models[i], figures, gpus);
    const bool printed = ready && print_verdicts(stream, fleet, gpus, error);
    free(models);
    free(figures);
    free(gpus);
    return printed;
}
