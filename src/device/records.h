/* What a driver has on record about a GPU. */
#ifndef GPUGAUGE_DEVICE_RECORDS_H
#define GPUGAUGE_DEVICE_RECORDS_H

#include "base/error.h"
#include "device/device.h"

/* Counts are since the driver was loaded or the GPU reset; the others are 1 for yes. */
enum record {
    RECORD_UNCORRECTED_ERRORS,
    RECORD_CORRECTED_ERRORS,
    RECORD_REMAP_PENDING, /* of a row, or the retirement of a page */
    RECORD_REMAP_FAILED,
    RECORD_SRAM_WORN, /* its uncorrected errors have passed the vendor's threshold */
    RECORD_NEEDS_RECOVERY,
    RECORD_LINK_REPLAYS,
    RECORD_COUNT,
};

struct gpu_records {
    double values[RECORD_COUNT]; /* NAN where it could not be read */
    bool not_kept[RECORD_COUNT]; /* by this kind of GPU, so nothing is missing */
    char recovery[64];           /* what the driver asks for */
    bool recovery_is_advice;     /* that is no fault of this GPU */
};

/* A GPU that the driver lists, and the runtime does not. */
struct lost_gpu {
    struct device device; /* as far as it is known */
    char why[MESSAGE_SIZE];
    bool is_hidden; /* by a setting, so it is neither faulty nor missing */
};

#endif
