/* An experiment as data: buffers, steps, amounts of work and predicted counters. */
#ifndef GPUGAUGE_PLAN_PLAN_H
#define GPUGAUGE_PLAN_PLAN_H

#include "counters/census.h"
#include "counters/counter.h"
#include "device/backend.h"
#include "plan/parameters.h"
#include "result/result.h"

/* A plan that goes past one of these is refused. */
enum { MAX_BUFFERS = 8, MAX_STEPS = 8, MAX_SHAPES = 8, MAX_VARIANTS = 16 };

enum { LONGEST_SERIES_SECONDS = 30 * 24 * 3600 };

/* Buffer ids past a benchmark's own. BUFFER_RECORD is for what kernels have to tell beside a
 * checksum: it is zeroed before every launch, and the benchmark's `inspect` sees it afterwards. */
enum { BUFFER_EVICTION = MAX_BUFFERS, BUFFER_RECORD, BUFFER_TALLY, ALL_BUFFERS };

struct plan;
/* What a benchmark keeps of one point, from its plan to its explanation. It starts as zeroes. Each
 * benchmark that needs one defines it. */
struct state;

enum { SLIDE_BYTES = 4096, SLIDE_PLACES = 4 };

struct buffer {
    uint64_t bytes;
    /* Optional: an offset from this one on means a place SLIDE_BYTES further with every launch, in
     * a cycle of SLIDE_PLACES. What one launch has left there is then wrong for the next. */
    uint64_t slides_from;
    enum place place;
    bool is_on_node; /* for host memory: it must lie on this NUMA node */
    int32_t node;
    /* Optional: the host works out what it holds at the start. */
    bool (*content)(const struct plan *plan, void *bytes, struct error *error);
};

struct steps {
    struct step items[MAX_STEPS];
    size_t count;
    bool overflowed;
};

struct prediction {
    bool made;
    double expected; /* NAN where only a range is known */
    double low, high;
    enum basis basis;
};

/* What one sample does. */
struct work {
    /* A figure is given for each that is not 0: bytes, operations, loads and so on. */
    uint64_t amounts[METRIC_COUNT];
    double limits[METRIC_COUNT]; /* of the hardware; 0 where there is none */
    bool from_dram;              /* no cache can lift its bandwidth over that of the pins */
    bool keeps_dram_busy;        /* so the floor for DRAM bandwidth applies */
    uint32_t busy_units;         /* for a figure per cycle and unit */
    struct manner manner;
    bool is_one_repeat;   /* the amounts and the time are those of one of the manner's repeats */
    bool ignores_clock;   /* the core clock does not set its pace, as in a copy */
    bool short_by_design; /* the cost of starting it is what is measured */
};

/* A number that only a GPU can show, such as the share that makes two copies end together. */
struct tuning {
    double start;
    size_t rounds;
    /* What the setting should be, by the timing of a launch that had it. */
    double (*better)(double setting, const struct timing *timing);
    /* Changes the observed steps to suit the setting, and may add steps to run before them. Returns
     * the share of the variant's work that is then timed. */
    double (*arrange)(double setting, struct steps *before, struct step *observed);
};

struct variant {
    const char *name;
    const char *skip_reason;
    /* Why, with these options, its figures may not be what its name and its parameters say. A
     * variant that predicts nothing gets a reason anyway, unless it sets the flag. */
    const char *unproven;
    bool checksum_proves_label;
    /* The share by which its figure may differ between healthy runs, on top of the threshold of
     * compare and fleet. For what the host decides, or what lies on the edge of a cache. */
    double leeway;
    /* Before every sample: resets the output and puts the caches into a defined state. */
    struct steps prepare;
    /* Equivalent steps; the fastest on the GPU at hand is the one measured. */
    struct step shapes[MAX_SHAPES];
    size_t shape_count;
    /* Timed as one with that step: after it on the main queue, or beside it on the second. */
    struct steps beside;
    const struct tuning *tuning; /* optional */
    /* After every sample: adds what it wrote to memory to the checksum. */
    struct steps digest;
    struct work work;
    struct prediction predictions[COUNTER_COUNT];
    struct census census; /* for `gpugauge validate`; most variants leave it empty */
};

struct plan {
    const struct geometry *geometry;
    struct parameters parameters;
    struct buffer buffers[ALL_BUFFERS];
    struct steps setup;
    struct variant variants[MAX_VARIANTS];
    size_t variant_count;
    bool overflowed;
    struct state *state;
    bool is_optional;  /* not every host can run it */
    const char *doubt; /* why low figures need not be the GPU's fault */

    enum metric_kind headline; /* the figure that a sweep shows */
    enum metric_kind cost;     /* time or latency: what ratios and precision refer to */
    bool against_first;        /* call each variant faster or slower than the first */
    double max_seconds;        /* the default of --max-time */
    /* Above 0: a series over so many seconds, in place of samples to a precision. */
    double duration;
    bool new_seed_each_round; /* of a series; the buffers must not depend on the seed */
    /* Complete "<provoked> costs N times as much as <control>". */
    char provoked_text[160], control_text[160];
};

void plan_start(struct plan *plan, const struct geometry *geometry,
                const struct parameters *parameters);
struct variant *plan_add_variant(struct plan *plan, const char *name);
/* Makes the variant a skip if the device lacks the feature. Returns whether it has it. */
bool variant_needs(const struct plan *plan, struct variant *variant, enum feature feature);
uint64_t plan_bytes_in(const struct plan *plan, enum place place);
/* The key of a buffer's seeded data. */
uint64_t plan_key(const struct plan *plan, uint8_t buffer);

/* A default size that the caches cannot serve: `times` their capacity, within `1 / share` of the
 * memory. Equal GPUs use equal sizes unless much of their memory is taken. It shrinks no further
 * than exceeds_caches allows, even if it then does not fit. */
uint64_t plan_dram_bytes(const struct plan *plan, uint64_t times, uint64_t share);
/* Where the driver does not tell, this follows from the memory that is free. */
bool others_hold_memory(const struct geometry *geometry);
/* Likewise, but the host counts too if the GPU is integrated. */
bool memory_is_shared(const struct geometry *geometry);
/* The most that a default size may take: nearly all that is free, or half of that where another
 * process holds memory and may want more. A run that yields to jobs takes less. */
uint64_t plan_spare_bytes(const struct plan *plan);
/* A default size that stays in L2. */
uint64_t l2_resident_bytes(const struct geometry *geometry);
/* Sizes from which a ring of reads always misses, and up to which it stays in L2. */
bool exceeds_caches(const struct geometry *geometry, uint64_t bytes);
bool fits_l2(const struct geometry *geometry, uint64_t bytes);

#define BLOCK_OPTION(fallback)                                                                     \
    RANGE_OPTION("block", OPTION_AMOUNT, 32, 1024, "Threads per block (default: " fallback ")")

/* The option that gives threads per block; a default shrinks to the device. */
bool plan_block(struct plan *plan, size_t option, uint64_t fallback, uint32_t *block,
                struct error *error);
/* An option's value, rounded to whole units within its range: down, where that is possible. */
bool plan_multiple(struct plan *plan, const struct option_spec *options, size_t option,
                   uint64_t fallback, uint64_t unit, uint64_t *value, struct error *error);

/* A kernel, or with `copy_bytes` a copy from the first buffer to the second. */
struct step_spec {
    const char *kernel; /* a dash, as in the name of a variant, stands for an underscore */
    uint64_t copy_bytes;
    enum queue queue;
    uint8_t buffers[LAUNCH_BUFFERS];
    uint64_t offsets[LAUNCH_BUFFERS];
    uint64_t blocks;
    uint32_t threads, shared_bytes;
    uint64_t persisting_bytes, advance_bytes;
    struct launch_mode mode;
    const void *args;
    size_t args_size;
};

#define WITH_ARGS(variable) .args = &(variable), .args_size = sizeof(variable)

void steps_add(struct steps *steps, const struct step_spec *spec);
uint64_t max_blocks(const struct geometry *geometry, uint32_t threads);
/* Fails if the device cannot launch so many blocks. */
bool variant_add_shape(const struct plan *plan, struct variant *variant,
                       const struct step_spec *spec, struct error *error);

/* Both functions give the prediction the counter's usual basis, and return it so that a plan can
 * name another. A count that the hardware must meet within `slack`, in either direction: */
struct prediction *predict_count(struct variant *variant, enum counter counter, double expected,
                                 double slack);
/* Either end may be infinite. */
struct prediction *predict_range(struct variant *variant, enum counter counter, double low,
                                 double high);

#endif
