/* How the parameters of a sweep are shown: along an axis, as curves, or once for all points. */
#ifndef GPUGAUGE_ANALYSIS_REPORT_SHAPE_H
#define GPUGAUGE_ANALYSIS_REPORT_SHAPE_H

#include "analysis/figure.h"
#include "result/variation.h"

/* A shape points into the results. */
struct sweep_shape {
    struct variation all;
    const char *axis;                          /* the number along which its curves run, or empty */
    const char *splitters[2 * MAX_PARAMETERS]; /* each value of these makes another curve */
    size_t splitter_count;
    bool findings_per_point; /* each is about its own point, and not about the whole sweep */
};

bool sweep_shape_find(struct span sweep, struct sweep_shape *shape, struct error *error);

/* The fixed parameters that `other` does not share. */
struct label shape_differences(const struct sweep_shape *shape, const struct sweep_shape *other);
/* Adds the peer, if there is one. It gives no direction, which is the variant's to say. */
struct label label_naming_peer(struct label label, const struct result *result);
/* What tells the result's curve from the others of its sweep. */
struct label shape_curve_name(const struct sweep_shape *shape, const struct result *result);

#endif
