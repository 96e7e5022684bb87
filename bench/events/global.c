/* The workloads on global memory. */
#include <math.h>

#include "device/architecture.h"
#include "workload.h"

/* So that the first access, which may miss, is far less than one in a hundred. */
enum { REPEATS = 512 };
/* A stream is so many times the traffic that any launch may have. */
enum { TIMES_THE_BACKGROUND = 128 };
enum { MOST_FOR_A_STEP = 96 };

#define GLOBAL_ROW(id, name, access, pitch, features) {name, access, pitch, features},
static const struct row {
    const char *name;
    enum global_access access;
    uint32_t pitch, features;
} rows[] = {GLOBAL_WORKLOADS(GLOBAL_ROW)};

static const enum event instruction_of[] = {[LOAD_THROUGH_L1] = EVENT_LOADS,
                                            [LOAD_PAST_L1] = EVENT_LOADS,
                                            [LOAD_STREAM] = EVENT_LOADS,
                                            [LOAD_GENERIC] = EVENT_GENERIC_LOADS,
                                            [COPY_ASYNC] = EVENT_ASYNC_COPIES,
                                            [COPY_BULK] = EVENT_BULK_COPIES,
                                            [STORE_AGAIN] = EVENT_STORES,
                                            [STORE_STREAM] = EVENT_STORES,
                                            [STORE_GENERIC] = EVENT_GENERIC_STORES,
                                            [REDUCE] = EVENT_REDUCTIONS,
                                            [FETCH_AND_ADD] = EVENT_ATOMICS};

static bool is_stream(const struct row *row)
{
    return row->access == LOAD_STREAM || row->access == STORE_STREAM;
}

static bool writes(const struct row *row)
{
    return row->access >= STORE_AGAIN;
}

/* What all threads span in one step. */
static uint64_t step_bytes(const struct plan *plan, const struct row *row)
{
    return (uint64_t)plan->geometry->units * WORKLOAD_THREADS * row->pitch;
}

static struct global_args args_of(const struct plan *plan, const struct row *row)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t stream_bytes =
        larger(eviction_bytes(geometry), TIMES_THE_BACKGROUND * geometry->background_bytes);
    return (struct global_args){
        .key = plan_key(plan, DATA),
        .advance = is_stream(row) ? step_bytes(plan, row) : 0,
        .steps = is_stream(row) ? (uint32_t)divide_up(stream_bytes, step_bytes(plan, row))
                                : workload_amount(geometry, REPEATS, 8),
        .pitch = row->pitch};
}

static struct extent extent_of(const struct plan *plan, const struct row *row)
{
    return front_of(DATA, step_bytes(plan, row) * (is_stream(row) ? args_of(plan, row).steps : 1));
}

/* Of all steps, and of those in which an address is new. */
struct traffic {
    double lines, sectors;
    double new_lines, new_sectors;
};

static struct traffic traffic_of(const struct plan *plan, const struct row *row)
{
    const struct geometry *geometry = plan->geometry;
    const double bytes = (double)step_bytes(plan, row), steps = args_of(plan, row).steps;
    const double lines = bytes / fmax(row->pitch, geometry->line_bytes);
    const double sectors = bytes / fmax(row->pitch, geometry->sector_bytes);
    const double new_steps = is_stream(row) ? steps : 1;
    return (struct traffic){lines * steps, sectors * steps, lines * new_steps, sectors * new_steps};
}

static void count_exactly(struct variant *variant, enum event event, double count)
{
    count_between(variant, event, count, count);
}

/* The share of the new data that no cache can hold. When a profiler repeats a kernel alone, the
 * end of its stream is still there. Hopper drops that before the stream comes back to it. */
static double sure_misses(const struct plan *plan, const struct row *row)
{
    if (row->access != LOAD_STREAM)
        return 0;
    return is_observed_chip(plan->geometry)
               ? 0.99
               : 1 - (double)plan->geometry->last_level_bytes / (double)extent_of(plan, row).bytes;
}

static void count_reads(const struct plan *plan, struct variant *variant, const struct row *row)
{
    struct traffic traffic = traffic_of(plan, row);
    if (row->access == LOAD_THROUGH_L1 || row->access == LOAD_GENERIC) {
        /* L1 is empty when a kernel starts. */
        count_exactly(variant, EVENT_L1_HITS, traffic.sectors - traffic.new_sectors);
        traffic.lines = traffic.new_lines;
        traffic.sectors = traffic.new_sectors;
    }
    count_exactly(variant,
                  row->access == COPY_BULK    ? EVENT_BULK_SECTORS
                  : row->access == COPY_ASYNC ? EVENT_ASYNC_SECTORS
                                              : EVENT_L1_MISSES,
                  traffic.sectors);
    count_exactly(variant, EVENT_L2_READ_LINES, traffic.lines);
    count_exactly(variant, EVENT_L2_READ_SECTORS, traffic.sectors);
    /* A profiler may have emptied L2. It then fetches up to a line for a sector, and a split L2
     * does so in each of its halves. */
    const double line_sectors = (double)plan->geometry->line_bytes / plan->geometry->sector_bytes;
    const double most_misses = fmin(traffic.sectors, 2 * line_sectors * traffic.new_lines);
    const double least_misses = sure_misses(plan, row) * traffic.new_sectors;
    count_between(variant, EVENT_L2_READ_MISSES, least_misses, most_misses);
    count_between(variant, EVENT_L2_READ_HITS, traffic.sectors - most_misses,
                  traffic.sectors - least_misses);
}

static void count_writes(const struct plan *plan, struct variant *variant, const struct row *row)
{
    const struct traffic traffic = traffic_of(plan, row);
    if (row->access == REDUCE || row->access == FETCH_AND_ADD) {
        count_exactly(variant, row->access == REDUCE ? EVENT_REDUCED_SECTORS : EVENT_ATOMIC_SECTORS,
                      traffic.sectors);
        return;
    }
    /* A store waits for nothing, so now and then the second one to a sector misses too. */
    const double most_fresh = fmin(traffic.sectors, 2 * traffic.new_sectors);
    count_between(variant, EVENT_FRESH_SECTORS, traffic.new_sectors, most_fresh);
    count_between(variant, EVENT_REWRITTEN_SECTORS, traffic.sectors - most_fresh,
                  traffic.sectors - traffic.new_sectors);
    count_exactly(variant, EVENT_L2_WRITE_LINES, traffic.lines);
    count_exactly(variant, EVENT_L2_WRITE_SECTORS, traffic.sectors);
}

static void count_dram(const struct plan *plan, struct variant *variant, const struct row *row)
{
    const double bytes = (double)extent_of(plan, row).bytes;
    const double cached = (double)plan->geometry->last_level_bytes;
    if (writes(row))
        count_between(variant, EVENT_WRITTEN_BYTES, fmax(bytes - cached, 0), bytes);
    /* A cache may fetch a line before it stores into it. */
    count_between(variant, EVENT_FETCHED_BYTES, sure_misses(plan, row) * bytes, bytes);
}

static void take_census(const struct plan *plan, struct variant *variant, const struct row *row)
{
    const double steps = args_of(plan, row).steps;
    count_in_each_warp(variant, instruction_of[row->access], steps);
    count_loop(variant, steps, 1, MOST_FOR_A_STEP);
    /* A warp asks for the signal until it has come. */
    if (row->access == COPY_BULK)
        leave_open(variant, EVENT_INSTRUCTIONS, EVENT_BRANCHES);
    /* A compiler may load an argument anew in every step. */
    leave_open(variant, EVENT_CONSTANT_LOADS, EVENT_CONSTANT_LOADS);
    (writes(row) ? count_writes : count_reads)(plan, variant, row);
    count_dram(plan, variant, row);
    /* AMD's unit for shared memory sees each generic access too. */
    if (row->access == COPY_ASYNC || row->access == COPY_BULK ||
        (plan->geometry->vendor == VENDOR_AMD &&
         (row->access == LOAD_GENERIC || row->access == STORE_GENERIC)))
        leave_open(variant, EVENT_SHARED_LOADS, EVENT_ATOMIC_CONFLICTS);
    /* The emulator makes a bulk copy of one thread's loads. */
    if (row->access == COPY_BULK && plan->geometry->emulated)
        variant->census.lanes = 0;
}

static bool add_row(struct plan *plan, const struct row *row, struct error *error)
{
    const struct global_args args = args_of(plan, row);
    const struct extent extent = extent_of(plan, row);
    struct variant *variant = workload_add(plan, row->name, row->features);
    plan->buffers[DATA].bytes = larger(plan->buffers[DATA].bytes, extent.bytes);
    (writes(row) ? step_zero : step_fill)(plan, &variant->prepare, extent);
    if (is_stream(row))
        step_evict(plan, &variant->prepare);
    if (writes(row))
        step_digest(plan, &variant->digest, extent);
    take_census(plan, variant, row);
    const bool copies = row->access == COPY_ASYNC || row->access == COPY_BULK;
    const struct step_spec launch = {.buffers = {DATA},
                                     .shared_bytes =
                                         copies ? 2 * WORKLOAD_THREADS * VECTOR_BYTES : 0,
                                     WITH_ARGS(args)};
    return workload_launch(plan, variant, launch, error);
}

static bool plan_rows(struct plan *plan, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (!add_row(plan, &rows[i], error))
            return false;
    return true;
}

static uint64_t reference(const struct plan *plan, size_t index)
{
    const struct row *row = &rows[index];
    const struct global_args args = args_of(plan, row);
    const struct extent extent = extent_of(plan, row);
    if (writes(row))
        return digest_checksum(plan, extent);
    if (row->pitch == VECTOR_BYTES)
        return stream_checksum(plan, DATA, extent.bytes, step_bytes(plan, row) * args.steps);
    uint64_t sum = 0;
    for (uint64_t word = 0; word < extent.bytes / WORD_BYTES; word += row->pitch / WORD_BYTES)
        sum += weighted(data_word(args.key, word), word);
    return sum * args.steps;
}

const struct workload_kind global_workloads = {plan_rows, reference};
