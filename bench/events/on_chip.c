/* The workloads on shared, local and constant memory. */
#include "workload.h"

/* So that the loads of the kernel's arguments are less than one in a hundred. */
enum { REPEATS = 4096 };
enum { MOST_FOR_A_STEP = 16 };

#define ON_CHIP_ROW(id, name, access, pitch, features)                                             \
    {name, REPEAT_##access, EVENT_##access, pitch, features},
static const struct row {
    const char *name;
    enum on_chip_access access;
    enum event event;
    uint32_t pitch_words, features;
} rows[] = {ON_CHIP_WORKLOADS(ON_CHIP_ROW)};

static bool is_local(const struct row *row)
{
    return row->access == REPEAT_LOCAL_LOADS || row->access == REPEAT_LOCAL_STORES;
}

static struct on_chip_args args_of(const struct plan *plan, const struct row *row)
{
    const uint32_t repeats = workload_amount(plan->geometry, REPEATS, 2 * ARRAY_WORDS);
    const uint32_t words = is_local(row) ? ARRAY_WORDS : 1;
    const bool stores = row->access == REPEAT_SHARED_STORES ||
                        row->access == REPEAT_MATRIX_STORES || row->access == REPEAT_LOCAL_STORES;
    const bool adds = row->access == REPEAT_SHARED_ATOMICS;
    return (struct on_chip_args){.salt = workload_salt(plan),
                                 .stores = stores                                 ? repeats
                                           : row->access == REPEAT_CONSTANT_LOADS ? 0
                                                                                  : words,
                                 .atomics = adds ? repeats : 0,
                                 .loads = stores || adds ? words : repeats,
                                 .pitch = row->pitch_words * WORD_BYTES};
}

/* The lanes that are served together share the banks that the pitch leaves them. */
static void count_passes(const struct plan *plan, struct variant *variant, const struct row *row,
                         double requests, enum event passes, enum event conflicts)
{
    const bool stores = passes != EVENT_LOAD_PASSES;
    const uint32_t lanes = lanes_served_together(plan->geometry, stores, WORD_BYTES);
    const double groups = (double)plan->geometry->warp / lanes;
    const double ways = (double)lanes * row->pitch_words / banks_seen(plan->geometry, stores);
    count_in_each_warp(variant, passes, requests * groups * ways);
    count_in_each_warp(variant, conflicts, requests * groups * (ways - 1));
}

static void count_shared(const struct plan *plan, struct variant *variant, const struct row *row,
                         const struct on_chip_args *args)
{
    count_in_each_warp(variant,
                       row->access == REPEAT_MATRIX_STORES ? row->event : EVENT_SHARED_STORES,
                       args->stores);
    count_in_each_warp(variant, EVENT_SHARED_ATOMICS, args->atomics);
    count_in_each_warp(
        variant, row->access == REPEAT_MATRIX_LOADS ? row->event : EVENT_SHARED_LOADS, args->loads);
    count_passes(plan, variant, row, args->stores, EVENT_STORE_PASSES, EVENT_STORE_CONFLICTS);
    count_passes(plan, variant, row, args->atomics, EVENT_ATOMIC_PASSES, EVENT_ATOMIC_CONFLICTS);
    count_passes(plan, variant, row, args->loads, EVENT_LOAD_PASSES, EVENT_LOAD_CONFLICTS);
}

static bool add_row(struct plan *plan, const struct row *row, struct error *error)
{
    const struct on_chip_args args = args_of(plan, row);
    struct variant *variant = workload_add(plan, row->name, row->features);
    count_loop(variant, args.stores + args.atomics + args.loads, 1, MOST_FOR_A_STEP);
    if (row->access == REPEAT_CONSTANT_LOADS) {
        count_in_each_warp(variant, EVENT_CONSTANT_LOADS, args.loads);
    } else if (is_local(row)) {
        count_in_each_warp(variant, EVENT_LOCAL_STORES, args.stores);
        count_in_each_warp(variant, EVENT_LOCAL_LOADS, args.loads);
        /* It is up to L1 how much of local memory it passes on. */
        leave_open(variant, EVENT_L2_READ_LINES, EVENT_WRITTEN_BYTES);
    } else {
        count_shared(plan, variant, row, &args);
    }
    if (row->access != REPEAT_CONSTANT_LOADS)
        leave_open(variant, EVENT_CONSTANT_LOADS, EVENT_CONSTANT_LOADS);
    const struct step_spec launch = {.shared_bytes = WORKLOAD_THREADS * args.pitch,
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

/* Each word of an array is loaded equally often. */
static uint32_t sum_of_thread(const struct row *row, const struct on_chip_args *args,
                              uint32_t thread)
{
    if (row->access < REPEAT_LOCAL_LOADS)
        return args->loads * (thread + args->stores - 1 + args->atomics / 2 * (args->atomics - 1));
    uint32_t sum = 0;
    for (uint32_t word = 0; word < ARRAY_WORDS; word++)
        sum += is_local(row) ? thread + args->stores - ARRAY_WORDS + word : TABLE_WORD(word);
    return args->loads / ARRAY_WORDS * sum;
}

static uint64_t reference(const struct plan *plan, size_t index)
{
    const struct on_chip_args args = args_of(plan, &rows[index]);
    uint64_t sum = 0;
    for (uint32_t thread = 0; thread < WORKLOAD_THREADS; thread++)
        sum += weighted(sum_of_thread(&rows[index], &args, thread) + args.salt, thread);
    return sum * plan->geometry->units;
}

const struct workload_kind on_chip_workloads = {plan_rows, reference};
