/* Results in memory, as gpugauge(5) describes them on disk. A number that was not measured is
 * NAN, and such a string is empty. */
#ifndef GPUGAUGE_RESULT_RESULT_H
#define GPUGAUGE_RESULT_RESULT_H

#include <stddef.h>

#include "base/error.h"
#include "base/statistics.h"
#include "counters/counter.h"
#include "device/device.h"
#include "result/finding.h"
#include "result/metric.h"

enum { RESULT_FORMAT_VERSION = 1, NAME_SIZE = 64, MAX_PARAMETERS = 16, VALUE_SIZE = 257 };

enum status { STATUS_OK, STATUS_SKIPPED, STATUS_INCONCLUSIVE, STATUS_ERROR, STATUS_FAILED };

/* Why a sample was left out. */
enum disturbance {
    DISTURBED_BY_PROCESS,
    DISTURBED_BY_THROTTLE,
    DISTURBED_BY_CLOCK,
    DISTURBED_BY_HOST,
    DISTURBANCE_COUNT,
};

struct metric {
    struct estimate estimate;
    double limit; /* of the hardware */
    double *samples;
    size_t sample_count;
};

struct counter_result {
    char name[128];
    double expected, low, high; /* low is NAN without a prediction; high may be infinite */
    double measured;
    char source[16];
    enum tristate agrees;
    enum basis basis;
    bool lacks_basis; /* its file does not give one */
    bool advisory; /* its basis was not seen to hold on this chip, so a difference fails nothing */
};

enum { MOST_REPEATS = 1024 };

struct variant_result {
    char name[NAME_SIZE];
    char skip_reason[128];
    char unproven[256]; /* why its figures may not be what its label says */
    double leeway;      /* see struct variant; 0 for most */
    char kernel[NAME_SIZE];
    uint64_t blocks, threads;
    char later_kernels[4 * NAME_SIZE]; /* that are timed and counted with it, between spaces */
    uint64_t repeats;                  /* of all of those; 0 is the same as 1 */
    bool keeps_dram_busy;              /* as its work says; it is not saved */
    double setting;                    /* that its tuning found, or 0; it is not saved */
    struct metric metrics[METRIC_COUNT];
    double clock_hz;
    uint64_t discarded[DISTURBANCE_COUNT];
    struct estimate against_first; /* its time over that of the plan's first variant */
    struct counter_result *counters;
    size_t counter_count;
    struct moment *series; /* after a run over time */
    size_t series_count;
};

enum { MAX_OPTIONS = 12 };

/* One point of a sweep, indexed like its benchmark's options. */
struct parameters {
    uint64_t seed;
    const char *variant; /* a survey may want this one alone, unless the user names another */
    uint64_t value[MAX_OPTIONS];
    bool given[MAX_OPTIONS];
    bool used[MAX_OPTIONS];        /* only these appear in the result */
    bool swept[MAX_OPTIONS];       /* by the user or the survey; the others are fixed, or follow */
    bool fitted[MAX_OPTIONS];      /* see parameter_fit */
    const char *text[MAX_OPTIONS]; /* of an OPTION_TEXT; borrowed */
};

/* One parameter, as it is saved. */
struct parameter {
    char name[32];
    char text[VALUE_SIZE]; /* a choice or a text; empty for a number */
    uint64_t number;
    bool is_size, is_swept, is_fitted;
};

/* A plateau of a latency sweep, on the result that ends it. */
struct level {
    char name[16]; /* empty for a step that cannot be attributed */
    double cycles; /* NAN where the result ends no plateau */
    double seconds;
    double capacity, reported_capacity;
};

enum benchmark_kind {
    KIND_EFFECT, /* what one thing costs: a provoked variant against a control */
    KIND_SURVEY, /* what the GPU is like */
    KIND_TEST,   /* whether the GPU works */
};

enum { CONTRAST_WIDTH = 53 };

/* What a benchmark says of itself. It is not saved: a result that is read gets it from the
 * catalogue. For an unknown benchmark the strings are NULL. */
struct about {
    enum benchmark_kind kind;
    const char *summary; /* one line */
    /* Of an effect: what its defaults compare, within CONTRAST_WIDTH. "{stride}" stands for the
     * value of that parameter. */
    const char *contrast;
    const char *advice; /* how to read the figures, or what to do about the effect */
    /* The option that sets the working set, along which a curve crosses the memory levels. */
    const char *size_option;
    const char *level_option; /* the choice that names the level, which follows from that size */
    /* Set where the findings make sense only beside their own point. A sweep then shows just those
     * of this name, in a column, and a summary shows none. */
    const char *point_finding;
    bool is_told_by_findings; /* they hold every figure, so no table of the points is shown */
    bool is_untimed; /* only its output matters: it has no figures, and runs once in a round */
    /* The kernels time a part of their launch. The rest, a warm-up or a second wave, varies on a
     * healthy GPU, so only the headline says how fast the GPU is. */
    bool ignores_launch_time;
};

struct result {
    char benchmark[NAME_SIZE];
    struct about about;
    struct device device;
    struct gpu_state state;
    struct pcie_state link; /* after an experiment on host memory; saved only as findings */
    struct parameter parameters[MAX_PARAMETERS];
    size_t parameter_count;
    struct parameters point; /* the same for the benchmark's own hooks; it is not saved */
    bool is_optional;        /* not every host can measure it */
    bool is_old;             /* its file lacks what analysis/upgrade.c adds */

    enum status status;
    char reason[MESSAGE_SIZE];
    enum culprit culprit;      /* of an error, or of an inconclusive result */
    char doubt[128];           /* why low figures need not be the GPU's fault */
    enum tristate had_company; /* whether another process had the GPU open; it is not saved */
    bool verified;
    bool profiled; /* run with --profile: predictions, and no figures */
    /* Its counters are the vendor's, and are judged over all such results; see result/proof.h. */
    bool validates;

    struct variant_result *variants;
    size_t variant_count;
    enum metric_kind headline;
    enum metric_kind effect_metric;
    struct estimate effect;
    char summary[MESSAGE_SIZE]; /* what the figures mean, in one sentence */
    /* Sentences on the whole sweep. They tell all that this result's findings do, unless those have
     * a table or a verdict. */
    char conclusion[MESSAGE_SIZE];
    char counters_note[MESSAGE_SIZE]; /* why no counters were read */
    char lacking_counters[256];       /* predicted ones that this chip does not have */
    struct level level;
    struct finding *findings;
    size_t finding_count;
    struct picture *pictures;
    size_t picture_count;
};

struct report {
    char host[256], date[32], version[32];
    char **command;
    size_t command_count;
    char **counters; /* as they were named to `gpugauge validate` */
    size_t counter_count;
    struct asked_gpus {
        char asked[VALUE_SIZE]; /* as in --device; empty where it is not known */
        uint32_t found;         /* all that the runtimes offered; 0 where it is not known */
        bool is_masked;         /* a variable may have hidden some of the host's */
    } gpus;
    bool interrupted;
    struct result *results;
    size_t count, capacity;
};

/* The first two variants of a benchmark of KIND_EFFECT. */
enum { PROVOKED, CONTROL };
extern const char *const provoked_and_control[];

extern const char *const status_names[STATUS_FAILED + 1];
extern const char *const culprit_names[CULPRIT_NEIGHBOUR + 1];
extern const char *const disturbance_names[DISTURBANCE_COUNT];
extern const char *const vendor_names[VENDOR_AMD + 1];
enum { THROTTLE_KINDS = 4 };
extern const char *const throttle_names[THROTTLE_KINDS]; /* by bit */

/* Each appends an empty element, or returns NULL if memory is out. Earlier ones may move. */
struct result *report_add_result(struct report *report);
struct variant_result *result_add_variant(struct result *result, const char *name);
struct counter_result *variant_add_counter(struct variant_result *variant, const char *name);
bool report_add_command_word(struct report *report, const char *word);
bool report_add_counter(struct report *report, const char *pattern);
/* The new picture's cells are empty. */
struct picture *result_add_picture(struct result *result, uint32_t rows, uint32_t columns);
/* The caller may set its other fields. It is never NULL: a lack of memory becomes the result's
 * error. */
struct finding *result_add_finding(struct result *result, const char *subject, const char *name,
                                   double value, const char *unit);
/* Likewise, as a cell of that table. */
struct finding *result_add_cell(struct result *result, const char *table, const char *subject,
                                const char *name, double value, const char *unit);

/* Replaces each array of a result with what `map` gives for it, outer arrays first. `map` may
 * change the count. */
typedef void *array_map(void *context, void *items, size_t *count, size_t size);
void result_map_arrays(struct result *result, array_map *map, void *context);
/* Appends a result that shares no memory with the original. */
struct result *report_add_copy(struct report *report, const struct result *original);

void report_drop_last_result(struct report *report);
void report_free(struct report *report);

/* NULL where there is none. */
const struct variant_result *result_variant(const struct result *result, const char *name);
const struct parameter *result_parameter(const struct result *result, const char *name);
/* NAN where there is no such variant or figure. */
double result_figure(const struct result *result, const char *variant, enum metric_kind kind);
/* For a conclusion: also NAN unless the result is good and the variant proves its label. */
double result_proven_figure(const struct result *result, const char *variant,
                            enum metric_kind kind);
/* The middle one of all variants' clocks, since a GPU may pass that for a moment. NAN if none was
 * measured. */
double usual_clock_hz(const struct result *results, size_t count);

struct identity {
    char text[96];
};

/* What tells a device from the others of its host. A scheduler gives every task's GPU the index
 * 0, so this is the UUID or the address wherever there is one. */
struct identity device_identity(const struct device *device);
/* No GPU was found, or the driver has lost one and can no longer say which. */
bool device_is_absent(const struct device *device);

/* Keeps the graver status and its reason. */
void result_set_status(struct result *result, enum status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void result_withhold_figures(struct result *result);
/* Makes a failure for slowness unknown if the GPU had company, and says whether it did. */
bool finding_excuse(struct finding *finding, enum tristate had_company);
/* Fails the result if one of its findings has failed. Slowness in company is inconclusive. */
void result_heed_findings(struct result *result);

/* Puts the level that the result ends, at a working set of `size`, into LEVELS_TABLE. */
void result_tabulate_level(struct result *result, uint64_t size);

/* Whether it has failed for nothing but speed, so that its figures stand. */
bool result_is_only_slow(const struct result *result);
/* Whether any variant has figures that may not be what its label says. */
bool result_is_unproven(const struct result *result);
bool results_share_device(const struct result *a, const struct result *b);
/* How many results at the start are of one benchmark. */
size_t count_of_first_benchmark(const struct result *results, size_t count);
/* `clock_doubt` is the share by which the clock may have been above the one that was measured. */
bool exceeds_limit(enum metric_kind kind, const struct metric *metric, double clock_doubt);

/* "present", "absent" or "reversed"; "slower", "equivalent" or "faster". */
const char *effect_verdict(double ratio);
const char *speed_verdict(double time_ratio);
/* -1, 0 or 1, where 0 is within 5% of a ratio of 1. */
int ratio_sign(double ratio);

/* When the run started, in seconds since 1970; NAN if the file does not say. */
double report_start(const struct report *report);
enum exit_status report_exit_status(const struct report *report);

#endif
