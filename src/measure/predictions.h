/* From what a plan predicts to what a result records. */
#ifndef GPUGAUGE_MEASURE_PREDICTIONS_H
#define GPUGAUGE_MEASURE_PREDICTIONS_H

#include "measure/experiment.h"

/* Records the predictions that this device has counters for. */
bool record_predictions(const struct geometry *geometry, const struct trial *trial,
                        struct variant_result *result, struct error *error);

/* Likewise for the vendor's own counters, from the variant's census. */
bool record_vendor_predictions(const struct experiment *experiment, const struct trial *trial,
                               struct variant_result *result, struct error *error);

/* Adds the counters of --counter, without a reading. A value given there replaces a prediction. */
bool record_user_counters(const struct settings *settings, struct variant_result *variant,
                          struct error *error);

#endif
