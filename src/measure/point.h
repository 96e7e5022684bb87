/* One point of one benchmark on one device, from parameters to a result. */
#ifndef GPUGAUGE_MEASURE_POINT_H
#define GPUGAUGE_MEASURE_POINT_H

#include "measure/experiment.h"
#include "measure/station.h"

/* It must not move between point_measure and point_finish. */
struct point {
    struct plan plan;
    struct experiment experiment;
    bool planned;
    bool awaits_counters;
};

/* Fills the result, whatever happens, but for its counters. Returns false if the experiment broke
 * off: the result has the reason, as has `error`. */
bool point_measure(struct point *point, struct station *station, const struct settings *settings,
                   const struct benchmark *benchmark, const struct parameters *parameters,
                   struct result *result, struct error *error);
/* Once the counters are read: lets the benchmark explain the result, and frees the point's state.
 */
void point_finish(struct point *point, struct result *result);

/* Those that a plan has used, as a user would type them. */
void record_parameters(const struct benchmark *benchmark, const struct parameters *parameters,
                       struct result *result);
void result_record_error(struct result *result, const struct error *error);

#endif
