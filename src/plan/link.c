#include "plan/link.h"

#include <math.h>

#include "base/arithmetic.h"
#include "plan/support.h"

#define PAGE_BYTES (4 * KIB)

enum { MOST_COPIES_IN_A_ROW = 32, ALLOCATION_ALIGNMENT = 256 };
enum { COPY_BLOCK = 512 };
/* Both ways at once, more loads in flight than the link needs can hold up the stores. The first of
 * these grids has 160 KiB in flight each way, which just fills PCIe 5. The second has 120 KiB,
 * which is better where the host is slower than its link. */
static const uint32_t narrow_grids[] = {40, 30};
enum { NARROW_BLOCK = 64 };

const char *const copier_names[] = {[BY_ENGINE] = "engine", [BY_KERNEL] = "kernel", NULL};

uint64_t link_usual_bytes(const struct geometry *geometry)
{
    return 128 * geometry->sample_cycles;
}

/* To start and stop the GPU's timer takes nearly as long as a small copy, so short copies share
 * that. Pageable ones are timed on the host, which waits for each. */
struct copy_row link_row(const struct geometry *geometry, uint64_t copy_bytes, enum copier copier,
                         enum place far_end)
{
    const uint64_t enough = divide_up(link_usual_bytes(geometry) / 8, copy_bytes);
    const bool is_queued = copier == BY_ENGINE && far_end != PLACE_PAGEABLE;
    return (struct copy_row){copy_bytes,
                             is_queued ? (uint32_t)smaller(enough, MOST_COPIES_IN_A_ROW) : 1};
}

/* Each copy is aligned as a program's own buffer is. So two may overlap a little, but each has
 * bytes that no other one brings, and no gap is left. */
static uint64_t advance_in(struct copy_row row)
{
    return row.copy_bytes - row.copy_bytes % smaller(row.copy_bytes, ALLOCATION_ALIGNMENT);
}

/* The first part is padded to whole pages, so that the second starts on one as a program's own
 * buffer does. Otherwise a kernel's stores over PCIe can be a third slower. */
static uint64_t second_part(const struct plan *plan)
{
    return divide_up(plan->buffers[OWN_END].bytes, 2 * PAGE_BYTES) * PAGE_BYTES;
}

static uint64_t part_bytes(const struct plan *plan)
{
    return plan->buffers[OWN_END].bytes - second_part(plan);
}

static struct extent sent_by(const struct plan *plan, uint8_t end)
{
    return front_of(end, part_bytes(plan));
}

static struct extent received_by(const struct plan *plan, uint8_t end)
{
    return (struct extent){.buffer = end, .offset = second_part(plan), .bytes = part_bytes(plan)};
}

static struct step_spec copy_of(struct extent from, struct extent to)
{
    return (struct step_spec){.copy_bytes = from.bytes,
                              .buffers = {[COPY_FROM] = from.buffer, [COPY_TO] = to.buffer},
                              .offsets = {[COPY_FROM] = from.offset, [COPY_TO] = to.offset}};
}

static void step_copy(struct steps *steps, struct extent from, struct extent to)
{
    const struct step_spec copy = copy_of(from, to);
    steps_add(steps, &copy);
}

/* Kernels may not reach the far end, so its data is made here and copied there. */
void plan_link(struct plan *plan, struct buffer far_end, struct copy_row row)
{
    far_end.bytes = row.copy_bytes + (row.copies - 1) * advance_in(row);
    far_end.bytes += rounded_up(far_end.bytes, PAGE_BYTES);
    plan_data_buffer(plan, OWN_END, far_end.bytes);
    far_end.bytes += (uint64_t)(SLIDE_PLACES - 1) * SLIDE_BYTES;
    plan_buffer(plan, FAR_END, far_end);
    step_copy(&plan->setup, received_by(plan, OWN_END), sent_by(plan, FAR_END));
    plan->headline = METRIC_BANDWIDTH;
    plan->max_seconds = 0.05;
}

/* Both ends start as zeroes, and what arrives at the far end comes back to be checked. Clearing
 * that end takes as long as the copy. So an engine's target slides, and only its front is cleared,
 * which also wakes the link. */
static void verify_arrival(struct plan *plan, struct variant *variant, enum way way,
                           enum copier copier)
{
    const struct extent here = received_by(plan, OWN_END);
    const struct extent there = received_by(plan, FAR_END);
    step_zero(plan, &variant->prepare, here);
    if (way != OUTWARD)
        step_digest(plan, &variant->digest, here);
    if (way == INWARD)
        return;
    struct extent zeroes = here;
    if (copier == BY_ENGINE) {
        plan->buffers[FAR_END].slides_from = there.offset;
        zeroes.bytes = smaller(here.bytes, link_usual_bytes(plan->geometry));
    }
    step_copy(&variant->prepare, zeroes, there);
    step_copy(&variant->digest, there, here);
    step_digest(plan, &variant->digest, here);
}

static bool add_grid(const struct plan *plan, struct variant *variant, const char *kernel,
                     uint64_t most_blocks, uint32_t threads, struct error *error)
{
    const struct link_copy_args args = {part_bytes(plan) / VECTOR_BYTES,
                                        second_part(plan) / VECTOR_BYTES};
    const uint64_t blocks = smaller(most_blocks, divide_up(args.vectors, threads));
    const struct step_spec launch = {.kernel = kernel,
                                     .blocks = blocks,
                                     .threads = threads,
                                     .buffers = {OWN_END, FAR_END},
                                     WITH_ARGS(args)};
    return variant_add_shape(plan, variant, &launch, error);
}

static bool add_kernel(struct plan *plan, struct variant *variant, enum way way, const char *kernel,
                       struct error *error)
{
    const uint32_t threads = (uint32_t)smaller(COPY_BLOCK, plan->geometry->max_unit_threads);
    /* A GPU's caches may hold what an earlier launch read over the link. */
    step_evict(plan, &variant->prepare);
    bool added = add_grid(plan, variant, kernel, plan->geometry->units, threads, error);
    for (size_t i = 0; added && way == BOTH_WAYS && i < COUNT_OF(narrow_grids); i++)
        added = add_grid(plan, variant, kernel, narrow_grids[i], NARROW_BLOCK, error);
    return added;
}

/* Two copies side by side must end together, or the later one is timed partly alone. The balance is
 * the bytes timed on the main queue over those on the second. */
static double better_balance(double balance, const struct timing *timing)
{
    const double *seconds = timing->queue_seconds;
    const double lead = seconds[MAIN_QUEUE] > 0 ? seconds[SECOND_QUEUE] / seconds[MAIN_QUEUE] : 1;
    return fmin(fmax(balance * lead, 1 / MOST_BALANCE), MOST_BALANCE);
}

/* The part of the slower copy that is not timed must still arrive, so it goes first. */
static double shorten_slower_copy(double balance, struct steps *before, struct step *copies)
{
    struct step *copy = &copies[balance < 1 ? MAIN_QUEUE : SECOND_QUEUE];
    const double share = fmin(balance, 1 / balance);
    struct step rest = *copy;
    rest.queue = MAIN_QUEUE;
    rest.copy_bytes = (uint64_t)((double)copy->copy_bytes * (1 - share)) / PAGE_BYTES * PAGE_BYTES;
    copy->copy_bytes -= rest.copy_bytes;
    rest.offsets[COPY_FROM] += copy->copy_bytes;
    rest.offsets[COPY_TO] += copy->copy_bytes;
    if (rest.copy_bytes > 0)
        before->items[before->count++] = rest;
    return (1 + share) / 2;
}

/* A copy is faster once it is alone, so an adjustment falls short and a second one follows. */
static const struct tuning balance = {
    .start = 1, .rounds = 2, .better = better_balance, .arrange = shorten_slower_copy};

static struct step_spec first_of_row(struct copy_row row, struct extent from, struct extent to)
{
    struct step_spec copy = copy_of(from, to);
    copy.copy_bytes = row.copy_bytes;
    copy.advance_bytes = advance_in(row);
    return copy;
}

bool link_add_copy(struct plan *plan, struct variant *variant, struct copy_row row, enum way way,
                   const char *kernel, struct error *error)
{
    const enum place far_end = plan->buffers[FAR_END].place;
    variant->work = (struct work){
        .amounts[METRIC_BANDWIDTH] = row.copy_bytes * (way == BOTH_WAYS ? 2 : 1),
        .manner = {.timer = far_end == PLACE_PAGEABLE ? TIMED_BY_HOST : TIMED_BY_DEVICE,
                   .repeats = row.copies,
                   .fills_link = kernel != NULL},
        .is_one_repeat = true,
        .ignores_clock = true,
        .short_by_design = true,
    };
    variant->checksum_proves_label = true;
    /* Other users of the host change a copy through it by a quarter. The host also has a part in
     * the start of every copy, and does much of a pageable one. */
    const bool host_sets_pace = row.copy_bytes < 16 * MIB || far_end == PLACE_PAGEABLE;
    const bool avoids_host = far_end == PLACE_PEER && plan->geometry->peer_is_direct;
    variant->leeway = host_sets_pace ? 1 : avoids_host ? 0 : 0.3;
    verify_arrival(plan, variant, way, kernel ? BY_KERNEL : BY_ENGINE);
    if (kernel)
        return add_kernel(plan, variant, way, kernel, error);

    const struct step_spec inward =
        first_of_row(row, sent_by(plan, FAR_END), received_by(plan, OWN_END));
    struct step_spec outward =
        first_of_row(row, sent_by(plan, OWN_END), received_by(plan, FAR_END));
    if (way == BOTH_WAYS) {
        outward.queue = SECOND_QUEUE;
        steps_add(&variant->beside, &outward);
        variant->tuning = host_sets_pace ? NULL : &balance;
    }
    return variant_add_shape(plan, variant, way == OUTWARD ? &outward : &inward, error);
}

uint64_t link_reference(const struct plan *plan, enum way way)
{
    /* The far end sends what the second part of this end held at the start. */
    return (way == OUTWARD ? 0 : digest_checksum(plan, received_by(plan, OWN_END))) +
           (way == INWARD ? 0 : digest_checksum(plan, sent_by(plan, OWN_END)));
}
