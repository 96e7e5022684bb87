#include <inttypes.h>

#include "args.h"
#include "base/arithmetic.h"
#include "base/text.h"
#include "plan/benchmark.h"
#include "plan/support.h"

enum { SPACE, SHARING, THREADS, UPDATES, BLOCK };
enum { GLOBAL, SHARED };
enum { WORDS };

static const char *const spaces[] = {"global", "shared", NULL};

static const struct option_spec options[] = {
    [SPACE] = CHOICE_OPTION("space", spaces, "The memory that holds the words (default: global)"),
    [SHARING] = RANGE_OPTION(
        "sharing", OPTION_AMOUNT, 1, 64 * MIB,
        "Threads that update one word (default: all threads; a whole block for --space=shared)"),
    [THREADS] = RANGE_OPTION("threads", OPTION_AMOUNT, 32, 64 * MIB,
                             "Threads in all (default: enough to fill the device)"),
    [UPDATES] = RANGE_OPTION(
        "updates", OPTION_AMOUNT, UPDATES_PER_ROUND, MIB,
        "Atomic additions per thread (default: a fixed total, shared out among the threads)"),
    [BLOCK] = BLOCK_OPTION("256"),
};

/* The threads that can reach one word. */
static uint64_t scope_of(const struct plan *plan)
{
    const uint64_t *value = plan->parameters.value;
    return value[SPACE] == SHARED ? value[BLOCK] : value[THREADS];
}

static uint64_t sharing_of(const struct plan *plan, size_t variant)
{
    return variant == PROVOKED ? plan->parameters.value[SHARING] : 1;
}

/* A word takes one addition at a time. Of the threads [first, end), this many share the most
 * popular one. */
static uint64_t deepest_queue(uint64_t first, uint64_t end, uint64_t sharing)
{
    const uint64_t head = smaller(sharing - first % sharing, end - first);
    return larger(head, smaller(sharing, end - first - head));
}

/* A request is served in pieces, each a run of threads that ends at a multiple of `piece`. */
static uint64_t passes_of(uint64_t threads, uint64_t warp, uint64_t sharing, uint64_t piece)
{
    uint64_t passes = 0;
    for (uint64_t first = 0, end = 0; first < threads; first = end) {
        /* Threads on one word need a pass each, however they are cut up. */
        const uint64_t same_word = smaller(sharing - first % sharing, threads - first);
        const bool whole_warps = first % warp == 0 && same_word >= warp;
        end = whole_warps ? first + whole_units(same_word, warp)
                          : smaller(first - first % piece + piece, first - first % warp + warp);
        passes += deepest_queue(first, end, sharing);
    }
    return passes;
}

static double mean_passes(const struct plan *plan, uint64_t sharing, uint64_t piece)
{
    const uint64_t warp = plan->geometry->warp;
    const uint64_t scope = scope_of(plan);
    const uint64_t period = sharing * warp * (plan->geometry->sector_bytes / WORD_BYTES);
    const uint64_t repeats = scope / period, rest = scope % period;
    const uint64_t passes =
        repeats * passes_of(period, warp, sharing, piece) + passes_of(rest, warp, sharing, piece);
    return (double)passes * (double)warp / (double)scope;
}

/* Had the compiler merged a warp's atomics, the counts would not grow with the sharing. */
static void predict(const struct plan *plan, struct variant *variant, uint64_t sharing)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t *value = plan->parameters.value;
    const uint64_t requests = value[THREADS] / geometry->warp * value[UPDATES];
    const bool shared = value[SPACE] == SHARED;
    const double passes = mean_passes(plan, sharing,
                                      shared ? geometry->lanes_together[0]
                                             : sharing * geometry->sector_bytes / WORD_BYTES);
    struct prediction *trips = predict_count(
        variant, shared ? COUNTER_PASSES_PER_SHARED_ATOMIC : COUNTER_SECTORS_PER_ATOMIC, passes,
        passes / 1000);
    /* Another chip may combine the lanes that update one word. */
    if (sharing > 1)
        trips->basis = BASIS_OBSERVED;
    if (!shared)
        predict_count(variant, COUNTER_ATOMIC_REQUESTS, (double)requests, 0);
}

static bool add_variant(struct plan *plan, size_t index, struct error *error)
{
    const uint64_t *value = plan->parameters.value;
    const bool shared = value[SPACE] == SHARED;
    struct variant *variant = plan_add_variant(plan, provoked_and_control[index]);
    if (!shared) {
        plan_buffer(plan, WORDS, (struct buffer){.bytes = value[THREADS] * WORD_BYTES});
        step_zero(plan, &variant->prepare, front_of(WORDS, plan->buffers[WORDS].bytes));
        step_digest(plan, &variant->digest, front_of(WORDS, plan->buffers[WORDS].bytes));
    }
    variant->work.amounts[METRIC_RATE] = value[THREADS] * value[UPDATES];
    predict(plan, variant, sharing_of(plan, index));

    const struct contention_args args = {plan_key(plan, WORDS), (uint32_t)sharing_of(plan, index),
                                         (uint32_t)(value[UPDATES] / UPDATES_PER_ROUND)};
    char kernel[KERNEL_NAME_SIZE];
    TEXT_SET(kernel, "atomic_contention_%s_%s", variant->name, spaces[value[SPACE]]);
    const struct step_spec launch = {.kernel = kernel,
                                     .blocks = value[THREADS] / value[BLOCK],
                                     .threads = (uint32_t)value[BLOCK],
                                     .shared_bytes =
                                         shared ? (uint32_t)value[BLOCK] * WORD_BYTES : 0,
                                     .buffers = {WORDS},
                                     WITH_ARGS(args)};
    return variant_add_shape(plan, variant, &launch, error);
}

static bool make_plan(struct plan *plan, struct error *error)
{
    const struct geometry *geometry = plan->geometry;
    const bool shared = parameter_or(&plan->parameters, SPACE, GLOBAL) == SHARED;
    uint32_t block = 0;
    if (!plan_block(plan, BLOCK, 256, &block, error))
        return false;
    const uint64_t resident = filling_blocks(geometry, block) * block;
    /* Only a full unit keeps its shared memory busy. In L2, a few words fall unevenly on the
     * slices, and differently in every run. */
    const uint64_t usual_threads =
        shared ? resident : larger(resident, l2_resident_bytes(geometry) / WORD_BYTES) / 2;
    /* The control's pace in L2 does not depend on how many threads a unit holds. */
    const uint64_t usual_total = shared ? resident * geometry->sample_cycles / 64
                                        : geometry->units * geometry->sample_cycles / 2;
    uint64_t threads = 0;
    uint64_t updates = 0;
    if (!plan_multiple(plan, options, THREADS, usual_threads, block, &threads, error) ||
        !plan_multiple(plan, options, UPDATES, usual_total / threads + UPDATES_PER_ROUND / 2,
                       UPDATES_PER_ROUND, &updates, error))
        return false;
    const uint64_t sharing = parameter_or(&plan->parameters, SHARING, scope_of(plan));
    if (sharing > scope_of(plan))
        return FAIL(error, EXIT_USAGE, "--sharing: with this --%s it may be from 1 to %" PRIu64,
                    options[shared ? BLOCK : THREADS].name, scope_of(plan));
    plan->headline = METRIC_RATE;
    plan->max_seconds = 0.3;
    TEXT_SET(plan->provoked_text, "Having %s threads update one word of %s memory",
             format_number((double)sharing).text, spaces[shared]);
    TEXT_SET(plan->control_text, "giving each a word of its own");
    return add_variant(plan, PROVOKED, error) && add_variant(plan, CONTROL, error);
}

static uint64_t reference(const struct plan *plan, size_t variant)
{
    const uint64_t *value = plan->parameters.value;
    const uint64_t key = plan_key(plan, WORDS);
    const uint64_t sharing = sharing_of(plan, variant);
    const uint64_t scope = scope_of(plan);
    const uint64_t updates = value[UPDATES];
    uint64_t checksum = 0;
    uint32_t word = 0;
    for (uint64_t thread = 0; thread < value[THREADS]; thread++) {
        const uint64_t place = thread % scope;
        word += (uint32_t)(data_word(key, thread) * updates + updates * (updates - 1) / 2);
        if ((place + 1) % sharing == 0 || place + 1 == scope) {
            checksum += weighted(word, thread - place + place / sharing);
            word = 0;
        }
    }
    return checksum;
}

const struct benchmark atomic_contention_benchmark = {
    .name = "atomic-contention",
    .about = {.kind = KIND_EFFECT,
              .summary = "Atomics on one address, against atomics on distinct ones",
              .advice =
                  "Atomics on one address take turns: combine within the warp first, or spread "
                  "them over copies in separate cache lines. Shared memory speeds up a busy 32-bit "
                  "integer, which is what this measures; a float can be slower there."},
    WITH_OPTIONS(options),
    .variants = provoked_and_control,
    .plan = make_plan,
    .reference = reference,
};
