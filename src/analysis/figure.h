/* What `compare` and `fleet` take for the speed of a GPU, and how they name it. */
#ifndef GPUGAUGE_ANALYSIS_FIGURE_H
#define GPUGAUGE_ANALYSIS_FIGURE_H

#include "analysis/source.h"
#include "result/describe.h"

/* Whether the result is verified, undisturbed and from real hardware, and has failed for nothing
 * but speed. No other result says anything about speed. */
bool is_measured(const struct result *result);
/* Why not, as in "inconclusive: the clock changed", with no full stop. */
void describe_unmeasured(const struct result *result, char text[MESSAGE_SIZE]);

struct label {
    char text[256];
};

/* Just enough of the parameters to tell a result from the others of its sweep: "DRAM", "global
 * 27 MiB", or nothing. */
struct label point_label(struct span sweep, const struct result *result);
/* "bandwidth DRAM read". `variant` may be NULL. */
struct label figure_label(struct span sweep, const struct result *result,
                          const struct variant_result *variant);

/* Adds " to GPU 3" if the result has a peer. */
struct label label_with_peer(struct label label, const struct result *result);

/* What kind of number a figure is. */
struct quantity {
    char unit[sizeof((struct finding *)NULL)->unit];
    bool higher_is_better;
};

enum {
    FIGURE_ID_SIZE = 4 * NAME_SIZE,
    FIGURE_KEY_SIZE = PARAMETERS_TEXT_SIZE + 2 * FIGURE_ID_SIZE
};

/* One number by which a result is judged. */
struct figure {
    /* Figures of two runs match if they have the same id, and their points the same parameters. */
    char id[FIGURE_ID_SIZE];
    const struct result *point;
    struct label label;
    const struct variant_result *variant; /* NULL for a finding */
    struct quantity quantity;
    struct estimate estimate; /* NAN if it was not measured, or is a finding without a direction */
    /* Where a latency curve steps from one level to the next, a few lines more or less in the cache
     * move a point far. This is the share by which it may move: the distance to the closer of its
     * two neighbours on the curve. It is about 0 on a plateau. The variant's leeway is added. */
    double allowance;
};

/* The figures of the variants come first, and then one for each finding. */
size_t variant_figure_count(const struct result *result);
size_t figure_count(const struct result *result);
struct figure figure_at(struct span sweep, const struct result *result, size_t position);

/* The same text for figures that match. */
void figure_key(const struct figure *figure, char key[FIGURE_KEY_SIZE]);

/* `first / second`, except that 0 against 0 is 1: a finding may be a count. */
double ratio_between(double first, double second);
/* How many times as costly `value` is as `base`: above 1 is worse, whatever the quantity. */
double cost_ratio(struct quantity quantity, double value, double base);

/* "+5.2%" for a ratio of 1.052. */
struct phrase describe_change(double ratio);
/* "power cap, thermal", "none", or empty where it is not known. */
struct phrase describe_throttle(const struct gpu_state *state);

#endif
