/* Holds each GPU's newest figures against those of the other GPUs of its model. */
#include "analysis/fleet/fleet.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/array.h"

/* One file can have several values of a figure, such as one for each peer. The worst counts. */
static int by_figure_gpu_and_newest(const void *first, const void *second, void *context)
{
    const struct fleet *fleet = context;
    const struct fleet_value *a = first;
    const struct fleet_value *b = second;
    if (a->figure != b->figure || a->gpu != b->gpu)
        return a->figure != b->figure ? ORDER(a->figure, b->figure) : ORDER(a->gpu, b->gpu);
    if (a->file != b->file)
        return fleet_is_later(fleet, a->file, b->file) ? -1 : 1;
    return ORDER(1, cost_ratio(fleet->figures[a->figure].quantity, a->value, b->value));
}

static void keep_newest(struct fleet *fleet)
{
    struct fleet_value *values = fleet->values;
    size_t kept = 0;
    if (fleet->value_count > 0)
        qsort_r(values, fleet->value_count, sizeof *values, by_figure_gpu_and_newest, fleet);
    for (size_t i = 0; i < fleet->value_count; i++)
        if (kept == 0 || values[i].figure != values[kept - 1].figure ||
            values[i].gpu != values[kept - 1].gpu) {
            fleet->figures[values[i].figure].gpu_count++;
            values[kept++] = values[i];
        }
    fleet->value_count = kept;
}

/* The values are all those of one figure. */
static void find_slow(struct fleet *fleet, struct fleet_value *values, double threshold,
                      double *costs)
{
    struct fleet_figure *figure = &fleet->figures[values->figure];
    double leeway = 0;
    bool has_sure_one = false;
    for (size_t i = 0; i < figure->gpu_count; i++) {
        costs[i] = cost_ratio(figure->quantity, values[i].value, 1);
        leeway = fmax(leeway, values[i].allowance);
        has_sure_one |= !values[i].doubt;
    }
    figure->standard = standard_of(costs, figure->gpu_count, threshold, leeway);
    for (struct fleet_value *value = values; value < values + figure->gpu_count; value++) {
        struct fleet_gpu *gpu = &fleet->gpus[value->gpu];
        const double cost = cost_ratio(figure->quantity, value->value, 1);
        struct standard own = figure->standard;
        own.allowed -= leeway - value->allowance;
        gpu->compared++;
        gpu->ahead += cost < own.fastest;
        if (!is_behind_standard(cost, own))
            continue;
        if (value->doubt && has_sure_one) {
            gpu->doubt = value->doubt;
            continue;
        }
        gpu->is_slow = value->is_slow = true;
        gpu->worst = fmax(gpu->worst, ratio_between(cost, own.usual));
    }
}

/* Every GPU needs a figure that most GPUs of its model have. */
static void count_coverage(struct fleet *fleet, const struct fleet_value *values)
{
    const struct fleet_figure *figure = &fleet->figures[values->figure];
    const bool is_common = 2 * figure->gpu_count > fleet->models[figure->model].gpu_count;
    for (size_t number = 0, next = 0; number < fleet->gpu_count; number++) {
        struct fleet_gpu *gpu = &fleet->gpus[number];
        if (next == figure->gpu_count || values[next].gpu != number) {
            gpu->lacking += is_common && gpu->model == figure->model && !gpu->is_outdated;
            continue;
        }
        gpu->required++;
        gpu->current +=
            is_common || values[next].file == fleet_topic_file(fleet, number, figure->benchmark);
        next++;
    }
}

/* A GPU may have other rare figures than the rest, as with other sizes, but not fewer. */
static void find_short_runs(struct fleet *fleet, size_t model, double *counts)
{
    size_t count = 0;
    for (size_t i = 0; i < fleet->gpu_count; i++)
        if (fleet->gpus[i].model == model)
            counts[count++] = (double)fleet->gpus[i].current;
    (void)median_of(counts, count); /* to sort them */
    const size_t enough = count >= FEWEST_GPUS ? (size_t)counts[count - FEWEST_GPUS] : 0;
    /* A skip explains fewer figures, but not one that the full runs have too. */
    size_t usual_skips = SIZE_MAX;
    for (const struct fleet_gpu *gpu = fleet->gpus; gpu < fleet->gpus + fleet->gpu_count; gpu++)
        if (gpu->model == model && gpu->current >= enough)
            usual_skips = (size_t)smaller(usual_skips, gpu->skips);
    for (struct fleet_gpu *gpu = fleet->gpus; gpu < fleet->gpus + fleet->gpu_count; gpu++)
        if (gpu->model == model && gpu->skips <= usual_skips && !gpu->is_outdated &&
            gpu->required < enough)
            gpu->lacking = (size_t)larger(gpu->lacking, enough - gpu->required);
}

bool fleet_judge_speeds(struct fleet *fleet, double threshold, struct error *error)
{
    double *scratch = calloc(fleet->gpu_count + 1, sizeof *scratch);
    if (!scratch)
        return FAIL_NO_MEMORY(error);
    keep_newest(fleet);
    for (size_t first = 0; first < fleet->value_count;) {
        struct fleet_value *values = &fleet->values[first];
        const struct fleet_figure *figure = &fleet->figures[values->figure];
        first += figure->gpu_count;
        if (figure->gpu_count >= FEWEST_GPUS)
            find_slow(fleet, values, threshold, scratch);
        if (figure->is_optional)
            continue;
        if (figure->gpu_count >= FEWEST_GPUS)
            count_coverage(fleet, values);
        /* What only an earlier run has, perhaps with other sizes, does not stay open for ever. */
        for (size_t i = 0; figure->gpu_count < FEWEST_GPUS && i < figure->gpu_count; i++)
            fleet->gpus[values[i].gpu].uncompared +=
                values[i].file == fleet->gpus[values[i].gpu].file;
    }
    for (size_t model = 0; model < fleet->model_count; model++)
        find_short_runs(fleet, model, scratch);
    free(scratch);
    return true;
}
