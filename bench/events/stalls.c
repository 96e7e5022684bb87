/* The workloads that run for a given number of cycles. */
#include "workload.h"

/* In samples, so that all that follows is less than one in a hundred. */
enum { LENGTH = 4 };
/* The cycles that a warp may need to start, to end its last round and to add to the checksum; and
 * those that a profiler may count around a launch. */
enum { MOST_AROUND_A_WARP = 32768, MOST_AROUND_A_LAUNCH = 131072 };

#define STALL_ROW(id, name, stall, threads, share)                                                 \
    {name, STALL_##stall, EVENT_STALL_##stall, threads, share},
static const struct row {
    const char *name;
    enum stall stall;
    enum event event;
    uint32_t threads;
    double share;
} rows[] = {STALL_WORKLOADS(STALL_ROW){.name = "idle", .threads = WORKLOAD_THREADS}};

static uint32_t threads_of(const struct plan *plan, const struct row *row)
{
    return (uint32_t)smaller(row->threads, plan->geometry->max_unit_threads);
}

/* The idle kernel has more, so that the count of blocks differs between workloads. */
static uint32_t unit_blocks_of(const struct row *row)
{
    return row->share > 0 ? 1 : 2;
}

static uint32_t pitch_of(const struct row *row)
{
    return row->stall == STALL_SHARED_QUEUE ? SHARED_PITCH : WORD_BYTES;
}

/* No time passes on the emulator. */
static uint32_t cycles_of(const struct plan *plan, const struct row *row)
{
    return row->share == 0 || plan->geometry->emulated
               ? 0
               : (uint32_t)(LENGTH * plan->geometry->sample_cycles);
}

static void take_census(const struct plan *plan, struct variant *variant, const struct row *row)
{
    struct bounds *events = variant->census.events;
    const double cycles = cycles_of(plan, row);
    /* In a full queue, one round takes long. */
    const bool queues = row->stall == STALL_SHARED_QUEUE || row->stall == STALL_GLOBAL_QUEUE;
    const double longest = cycles + (queues ? 8 : 1) * MOST_AROUND_A_WARP;
    const double blocks = events[EVENT_BLOCKS].least, warps = workload_warps(variant);
    if (row->share > 0)
        leave_open(variant, EVENT_INSTRUCTIONS, EVENT_ATOMIC_CONFLICTS);
    events[EVENT_CYCLES] = (struct bounds){cycles, longest + MOST_AROUND_A_LAUNCH};
    events[EVENT_UNIT_CYCLES] = (struct bounds){blocks * cycles, blocks * longest};
    events[EVENT_WARP_CYCLES] = (struct bounds){warps * cycles, warps * longest};
    /* One warp of each block keeps the others at the barrier. */
    const double waiting = row->stall == STALL_BARRIER ? warps - blocks : warps;
    const double stalled = row->share * waiting * cycles;
    for (enum event event = EVENT_STALL_BARRIER; event < EVENT_COUNT; event++)
        events[event] = event == row->event ? (struct bounds){stalled, waiting * longest}
                                            : (struct bounds){0, warps * longest - stalled};
}

static bool add_row(struct plan *plan, const struct row *row, struct error *error)
{
    const uint32_t threads = threads_of(plan, row);
    const struct stall_args args = {.salt = workload_salt(plan), .cycles = cycles_of(plan, row)};
    struct variant *variant = workload_add_shaped(plan, row->name, 0, unit_blocks_of(row), threads);
    plan->buffers[DATA].bytes =
        larger(plan->buffers[DATA].bytes, (uint64_t)plan->geometry->units * threads * GLOBAL_PITCH);
    take_census(plan, variant, row);
    const struct step_spec launch = {
        .buffers = {DATA}, .shared_bytes = threads * pitch_of(row), WITH_ARGS(args)};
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
    uint64_t sum = 0;
    for (uint32_t thread = 0; thread < threads_of(plan, &rows[index]); thread++)
        sum += weighted(thread * pitch_of(&rows[index]) + workload_salt(plan), thread);
    return sum * plan->geometry->units * unit_blocks_of(&rows[index]);
}

const struct workload_kind stall_workloads = {plan_rows, reference};
