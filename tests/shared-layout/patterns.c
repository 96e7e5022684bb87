/* Usage: patterns [BACKEND [COUNT [FIRST]]]
 * Holds the predicted passes of seeded random patterns against the counters and, on a GPU, against
 * the time. By default it takes 1,000 patterns on the emulator. Run it in the build folder. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "bench/shared-layout/question.h"
#include "measure/counting.h"
#include "random.h"

#define TIME_TOLERANCE 0.05

struct pattern {
    size_t op; /* a choice of --op */
    uint32_t width;
    char index[128];
};

struct score {
    unsigned patterns, conflicting, counted, timed;
    double worst_count, worst_time; /* relative differences */
};

/* Strides, swizzles and random addresses, which lanes may share in various ways. */
static struct pattern random_pattern(uint64_t number)
{
    static const char *const lanes[] = {"lane",
                                        "lane",
                                        "lane",
                                        "(lane / 2)",
                                        "(lane & ~2)",
                                        "(lane % 8)",
                                        "(lane - (lane < 30 ? lane % 2 : 0))"};
    uint64_t state = number;
    const uint32_t kind = (uint32_t)(number % 18);
    struct pattern pattern = {.op = kind < 10 ? kind / 5 : kind - 10 + OP_LDMATRIX,
                              .width = kind < 10 ? 1U << kind % 5 : MATRIX_ROW_BYTES};
    const char *lane = lanes[random_below(&state, COUNT_OF(lanes))];
    const unsigned odd = (unsigned)random_below(&state, UINT32_MAX) | 1;
    const unsigned small = (unsigned)random_below(&state, 48);
    const uint64_t shape = random_below(&state, 4);
    if (shape == 0)
        TEXT_SET(pattern.index, "%s * %u", lane, small);
    else if (shape == 1)
        TEXT_SET(pattern.index, "%s << %u ^ (%s >> %u & %u) << %u", lane, 2 + small % 4, lane,
                 small / 4 % 4, odd % 32, small / 16);
    else
        TEXT_SET(pattern.index, "(%s * %uu ^ %uu) * 2654435761u >> %u", lane, odd, odd / 3,
                 22 + small % 6);
    return pattern;
}

static double finding_value(const struct result *result, const char *name)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (strcmp(result->findings[i].name, name) == 0)
            return result->findings[i].value;
    return NAN;
}

static void judge(const struct pattern *pattern, const struct result *result, bool emulated,
                  struct score *score)
{
    bool counted = false;
    for (size_t i = 0; result->status == STATUS_OK && i < result->variants->counter_count; i++) {
        const struct counter_result *counter = &result->variants->counters[i];
        counted |= strcmp(counter->name, "bank_conflicts") == 0 && counter->agrees == TRISTATE_YES;
    }
    const double passes = finding_value(result, "passes");
    const double cycles = finding_value(result, "timed cycles");
    const bool timed = fabs(cycles / passes - 1) <= TIME_TOLERANCE;
    score->patterns++;
    score->conflicting += passes > finding_value(result, "without conflicts");
    score->counted += counted;
    score->timed += timed;
    score->worst_count =
        fmax(score->worst_count, fabs(finding_value(result, "counted passes") / passes - 1));
    score->worst_time = fmax(score->worst_time, fabs(cycles / passes - 1));
    if (!counted || (!timed && !emulated))
        printf("--op=%s --width=%u --index='%s': %g passes, %.2f cycles. %s\n",
               op_names[pattern->op], pattern->width, pattern->index, passes, cycles,
               result->reason);
}

/* So that every launch lasts about as long as one without conflicts does by default. */
static uint64_t rounds_of(const struct geometry *geometry, const struct pattern *pattern)
{
    const uint32_t elements = geometry->shared_bytes / pattern->width;
    struct accesses accesses = {
        .tile = {.rows = 1, .cols = elements, .element_bytes = pattern->width}};
    struct error error;
    uint64_t passes = 1;
    if (accesses_parse_index(&accesses, geometry, pattern->index,
                             instruction_of_choice(pattern->op), &error))
        passes = traffic_cost(&accesses, &(struct layout){.pitch = elements}).passes;
    free(accesses.places);
    return geometry->emulated ? 1 : geometry->sample_cycles / (passes * 2 * REPEATS_PER_ROUND);
}

/* They share one pass of the counters. */
static bool try_patterns(struct station *station, const struct pattern *patterns, size_t count,
                         struct score *score, struct error *error)
{
    static const volatile sig_atomic_t never;
    static struct point points[MAX_POINTS_IN_A_PASS];
    const struct settings settings = {.samples = 3, .variant = "provoked", .stop = &never};
    const struct geometry *geometry = &station->target.device.geometry;
    struct report report = {.count = 0};
    for (size_t i = 0; i < count; i++) {
        struct parameters parameters = {.seed = 1, .text[INDEX] = patterns[i].index};
        parameter_give(&parameters, INDEX, 0);
        parameter_give(&parameters, OP, patterns[i].op);
        parameter_give(&parameters, WIDTH, patterns[i].width);
        parameter_give(&parameters, ROUNDS, rounds_of(geometry, &patterns[i]));
        if (geometry->emulated)
            parameter_give(&parameters, BLOCKS, 1);
        struct result *result = report_add_result(&report);
        if (!result)
            abort();
        point_measure(&points[i], station, &settings, benchmark_named("shared-layout"), &parameters,
                      result, error);
    }
    const bool counted = count_points(station, points, report.results, count, error);
    for (size_t i = 0; i < count; i++) {
        point_finish(&points[i], &report.results[i]);
        judge(&patterns[i], &report.results[i], geometry->emulated, score);
    }
    report_free(&report);
    return counted;
}

static bool is_predicted(const struct geometry *geometry, const struct pattern *pattern)
{
    const struct instruction instruction = instruction_of_choice(pattern->op);
    return bank_rule_of(geometry, instruction, pattern->width).known &&
           (instruction.op != OP_STMATRIX ||
            geometry->features & FEATURE_BIT(FEATURE_MATRIX_STORE));
}

static bool try_device(const struct target *target, uint64_t next, uint64_t end)
{
    struct station station = {.target = *target};
    const struct geometry *geometry = &station.target.device.geometry;
    struct error error;
    bool ran = target->backend->open(&station.target.device, &station.session, &error);
    struct score score = {0};
    while (ran && next < end) {
        struct pattern patterns[MAX_POINTS_IN_A_PASS];
        size_t count = 0;
        while (count < COUNT_OF(patterns) && next < end) {
            patterns[count] = random_pattern(next++);
            count += is_predicted(geometry, &patterns[count]);
        }
        ran = try_patterns(&station, patterns, count, &score, &error);
    }
    target->backend->close(station.session);
    if (!ran) {
        error_report(&error);
        return false;
    }
    printf("%s: of %u patterns, %u conflict; the counters agree on %u\n", target->device.name,
           score.patterns, score.conflicting, score.counted);
    if (!geometry->emulated)
        printf("The time agrees on %u. At worst, the counted passes are off by %.4f%% and the time "
               "by %.2f%%.\n",
               score.timed, 100 * score.worst_count, 100 * score.worst_time);
    return score.conflicting > 0 && score.counted == score.patterns &&
           (geometry->emulated || score.timed == score.patterns);
}

int main(int argc, char **argv)
{
    enum backend_id id = argc > 1 ? BACKEND_CUDA : BACKEND_EMULATOR;
    while (argc > 1 && id < BACKEND_COUNT && strcmp(argv[1], backend_names[id]) != 0)
        id++;
    if (id == BACKEND_COUNT) {
        fputs("Usage: patterns [cuda|hip|emulator [COUNT [FIRST]]]\n", stderr);
        return EXIT_USAGE;
    }
    const uint64_t count = argc > 2 ? strtoull(argv[2], NULL, 10) : 1000;
    const uint64_t first = argc > 3 ? strtoull(argv[3], NULL, 10) : 0;
    char folder[PATH_MAX];
    TEXT_SET(folder, "%s/modules", getenv("GPUGAUGE_BIN") ? getenv("GPUGAUGE_BIN") : ".");
    if (setenv("GPUGAUGE_MODULE_DIR", folder, 0) != 0)
        return EXIT_CANNOT_RUN;

    static struct targets targets;
    struct error error;
    const char *wanted =
        id == BACKEND_EMULATOR ? "sm_90,gfx90a,gfx942,gfx950,gfx1100,gfx1201" : NULL;
    if (!targets_select(id, "device", wanted, &targets, &error))
        return (int)error_report(&error);
    bool agree = true;
    for (size_t i = 0; i < targets.count; i++)
        agree = try_device(&targets.items[i], first, first + count) && agree;
    return agree ? EXIT_OK : EXIT_CHECK_FAILED;
}
