#include "result/standard.h"

#include <math.h>

#include "base/statistics.h"

/* Healthy GPUs are never this far apart with none in between. */
#define WIDE_GAP 0.15
/* Nor this far behind the fastest quarter, however evenly the others lie between. */
#define WIDEST_RANGE 0.25
/* One or two GPUs set the standard only if they are at least one in so many. */
enum { ENOUGH_TO_BELIEVE = 3, ONE_IN = 8, FEW = 4 };

/* How far a GPU may be behind the faster ones: so many spreads, within bounds. Few GPUs can agree
 * closely by chance, and among many there is always a straggler. With these values, under 1 in 100
 * simulated healthy fleets raises an alarm; tests/analysis/outliers.c shows it. */
static const struct rule {
    size_t fewest_gpus;
    double spreads, least, most;
} rules[] = {
    {.fewest_gpus = 64, .spreads = 3, .most = 0.20},
    {.fewest_gpus = 16, .spreads = 4, .most = 0.17},
    {.fewest_gpus = 8, .spreads = 7, .least = 0.06, .most = 0.15},
    {.fewest_gpus = 6, .spreads = 8, .least = 0.10, .most = 0.15},
    {.least = 0.15, .most = 0.15},
};

/* 0 against 0 is no difference: a figure may be a count. */
static double behind(double cost, double base)
{
    return cost == base ? 0 : cost / base - 1;
}

static double spread_of(const double *costs, size_t count)
{
    return behind(costs[count - 1 - count / 8], costs[count / 8]);
}

/* The standard that the first `healthy` of the sorted costs set for the next one. */
static struct standard standard_after(const double *costs, size_t count, size_t healthy,
                                      double threshold, double leeway)
{
    const struct rule *rule = rules;
    while (count < rule->fewest_gpus)
        rule++;
    /* If most GPUs are slow, they show better how much GPUs of one kind differ. */
    const double spread = 2 * healthy >= count ? spread_of(costs, healthy)
                                               : spread_of(&costs[healthy], count - healthy);
    /* A few GPUs that are only a little ahead may just be lucky. */
    const bool are_many = healthy > 1 && healthy * ONE_IN >= count;
    const double allowed =
        are_many ? fmin(fmax(rule->spreads * spread, rule->least), rule->most) : WIDE_GAP;
    const double usual = costs[healthy / 2];
    /* Of a few GPUs, the median says too little of how slow a healthy one can be. */
    const double limit = fmin(costs[healthy < FEW ? healthy - 1 : healthy / 2] * (1 + allowed),
                              costs[healthy / 4] * (1 + WIDEST_RANGE));
    return (struct standard){.fastest = costs[0],
                             .usual = usual,
                             .spread = rule->spreads > 0 ? spread : NAN,
                             .allowed = fmax(behind(limit, usual), threshold) + leeway};
}

bool is_behind_standard(double cost, struct standard standard)
{
    return behind(cost, standard.usual) > standard.allowed;
}

struct standard standard_of(double *costs, size_t count, double threshold, double leeway)
{
    (void)median_of(costs, count); /* to sort them */
    for (size_t first = 0, end = 1;; end++) {
        const struct standard standard =
            standard_after(&costs[first], count - first, end - first, threshold, leeway);
        if (end < count && !is_behind_standard(costs[end], standard))
            continue;
        if (end >= ENOUGH_TO_BELIEVE || end * ONE_IN >= count)
            return standard;
        first = end;
    }
}
