#include "measure/experiment.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "device/numa.h"
#include "plan/support.h"

/* A look at the other processes takes about 0.2 ms. */
#define SECONDS_BETWEEN_LOOKS 0.1

/* A variant's preparation, the clearing of the output, what a tuning adds, the shape, and
 * the steps beside that. */
struct bound_steps {
    struct step items[3 * MAX_STEPS + 1];
    size_t count;
    struct sequence sequence; /* of the items */
    double timed_share;       /* of the variant's work */
};

static void *address_of(const struct experiment *experiment, size_t id, uint64_t offset)
{
    const uint64_t slides_from = experiment->plan->buffers[id].slides_from;
    if (slides_from > 0 && offset >= slides_from)
        offset += experiment->verified_launches % SLIDE_PLACES * SLIDE_BYTES;
    return experiment->buffers[id] ? (char *)experiment->buffers[id] + offset : NULL;
}

static bool bind_steps(const struct experiment *experiment, const struct step *steps, size_t count,
                       bool in_graph, struct bound_steps *bound, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct step *step = &bound->items[bound->count++];
        *step = steps[i];
        for (size_t slot = 0; slot < LAUNCH_BUFFERS; slot++)
            step->memory.buffer[slot] =
                address_of(experiment, step->buffer_ids[slot], step->offsets[slot]);
        step->memory.tally = experiment->buffers[BUFFER_TALLY];
        if (!experiment->backend->bind(experiment->plan->geometry, step, in_graph, error))
            return false;
    }
    return true;
}

static bool run_steps(struct experiment *experiment, const struct steps *steps, struct error *error)
{
    struct bound_steps bound;
    bound.count = 0;
    const struct sequence sequence = {.steps = bound.items, .count = steps->count, .observed = 1};
    return steps->count == 0 ||
           (bind_steps(experiment, steps->items, steps->count, false, &bound, error) &&
            experiment->backend->run(experiment->session, sequence, NULL, error));
}

static struct steps clear_output(const struct plan *plan)
{
    struct steps steps = {.count = 0};
    for (uint8_t buffer = BUFFER_RECORD; buffer <= (uint8_t)BUFFER_TALLY; buffer++)
        if (plan->buffers[buffer].bytes > 0)
            step_zero(plan, &steps, front_of(buffer, plan->buffers[buffer].bytes));
    return steps;
}

static bool fits(const struct plan *plan, enum place place, uint64_t free_bytes,
                 struct error *error)
{
    const uint64_t needed = plan_bytes_in(plan, place);
    return needed <= free_bytes ||
           BLAME(
               error, memory_is_shared(plan->geometry) ? CULPRIT_NEIGHBOUR : CULPRIT_OTHER,
               "too little %s memory: these options ask for %s, and %s is free; try a smaller size",
               place == PLACE_PEER ? "peer" : "device", format_bytes(needed).text,
               format_bytes(free_bytes).text);
}

/* The kernel would rather end a process than refuse it memory. */
static bool fits_host(const struct plan *plan, struct error *error)
{
    const uint64_t needed =
        saturating_add(plan_bytes_in(plan, PLACE_PINNED), plan_bytes_in(plan, PLACE_PAGEABLE));
    const uint64_t total = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return needed <= total / 2 ||
           FAIL(
               error, EXIT_CANNOT_RUN,
               "these options ask for %s of host memory, more than half of all; try a smaller size",
               format_bytes(needed).text);
}

static struct session *owner_of(const struct experiment *experiment, size_t buffer)
{
    return experiment->plan->buffers[buffer].place == PLACE_PEER ? experiment->peer_session
                                                                 : experiment->session;
}

static bool is_pooled(const struct experiment *experiment, size_t id)
{
    return experiment->pool && experiment->plan->buffers[id].place == PLACE_DEVICE;
}

static bool take_from_pool(struct experiment *experiment, struct error *error)
{
    uint64_t offsets[ALL_BUFFERS] = {0};
    if (!pool_reserve(experiment->pool, experiment->backend, experiment->session,
                      pool_layout(experiment->plan, offsets), error))
        return false;
    for (size_t id = 0; id < ALL_BUFFERS; id++)
        if (experiment->plan->buffers[id].bytes > 0 && is_pooled(experiment, id))
            experiment->buffers[id] = experiment->pool->start + offsets[id];
    return true;
}

/* Kept memory that does not fit is freed first, so that the host never holds both. */
static bool reuse_or_allocate(struct experiment *experiment, size_t id, struct error *error)
{
    const struct buffer *buffer = &experiment->plan->buffers[id];
    struct pool *pool = experiment->pool;
    if (pool) {
        experiment->buffers[id] = pool_take_pinned(pool, buffer);
        if (!pool_keep_pinned(pool, experiment->backend, experiment->session, NULL, buffer, error))
            return false;
    }
    return experiment->buffers[id] ||
           experiment->backend->allocate(owner_of(experiment, id), buffer->place, buffer->bytes,
                                         &experiment->buffers[id], error);
}

static bool release(struct experiment *experiment, size_t id, struct error *error)
{
    const struct buffer *buffer = &experiment->plan->buffers[id];
    if (experiment->pool && buffer->place == PLACE_PINNED)
        return pool_keep_pinned(experiment->pool, experiment->backend, experiment->session,
                                experiment->buffers[id], buffer, error);
    return experiment->backend->release(owner_of(experiment, id), buffer->place,
                                        experiment->buffers[id], error);
}

static bool allocate(struct experiment *experiment, size_t id, struct error *error)
{
    const struct buffer *buffer = &experiment->plan->buffers[id];
    struct numa_policy before;
    if (buffer->is_on_node && !numa_bind(buffer->node, &before, error))
        return false;
    const bool allocated = reuse_or_allocate(experiment, id, error);
    if (!buffer->is_on_node)
        return allocated;
    numa_restore(&before);
    const char *start = experiment->buffers[id];
    return allocated && numa_check(start + buffer->bytes / 2, buffer->node, error);
}

static bool write_content(struct experiment *experiment, size_t id, struct error *error)
{
    const struct buffer *buffer = &experiment->plan->buffers[id];
    void *bytes = calloc((size_t)buffer->bytes, 1);
    if (!bytes)
        return FAIL_NO_MEMORY(error);
    const bool written =
        buffer->content(experiment->plan, bytes, error) &&
        experiment->backend->write(owner_of(experiment, id), experiment->buffers[id], bytes,
                                   (size_t)buffer->bytes, error);
    free(bytes);
    return written;
}

static size_t variant_index(const struct experiment *experiment, const struct trial *trial)
{
    return (size_t)(trial->variant - experiment->plan->variants);
}

bool experiment_set_up(struct experiment *experiment, struct error *error)
{
    const struct plan *plan = experiment->plan;
    for (size_t i = 0; i < ALL_BUFFERS; i++)
        if (plan->buffers[i].content && !write_content(experiment, i, error))
            return false;
    const struct steps clear = clear_output(plan);
    return run_steps(experiment, &clear, error) && run_steps(experiment, &plan->setup, error);
}

void experiment_find_references(struct experiment *experiment)
{
    for (size_t i = 0; experiment->benchmark->reference && i < experiment->trial_count; i++) {
        struct trial *trial = &experiment->trials[i];
        trial->checksum =
            experiment->benchmark->reference(experiment->plan, variant_index(experiment, trial));
    }
}

bool experiment_yield(const char *sign, struct error *error)
{
    error_set(error, EXIT_INCONCLUSIVE, "%s, so the test gave way", sign);
    error->culprit = CULPRIT_NEIGHBOUR;
    return false;
}

/* A job shows a tenth of a second before it can take memory, so a run that yields looks before
 * every launch. */
static bool mind_company(struct experiment *experiment, double seconds, struct error *error)
{
    struct company_watch *company = experiment->company;
    const bool yields = experiment->plan->geometry->yields_to_jobs;
    company_look(company, yields ? 0 : seconds);
    experiment->had_company |= company->is_present == TRISTATE_YES;
    return !(yields && company->has_grown) ||
           experiment_yield("a job has started on the GPU", error);
}

static bool uses_link(const struct plan *plan)
{
    return plan_bytes_in(plan, PLACE_PINNED) > 0 || plan_bytes_in(plan, PLACE_PAGEABLE) > 0 ||
           plan_bytes_in(plan, PLACE_PEER) > 0;
}

void experiment_record_state(struct experiment *experiment, struct result *result)
{
    const struct backend *backend = experiment->backend;
    const uint32_t seen = result->state.throttle;
    if (backend->read_link && plan_bytes_in(experiment->plan, PLACE_PINNED) > 0)
        backend->read_link(experiment->session, &result->link);
    if (backend->read_throttle)
        backend->read_throttle(experiment->session, &result->state);
    if (backend->read_state)
        backend->read_state(experiment->session, &result->state);
    result->state.throttle |= seen;

    company_look(experiment->company, 0);
    result->had_company = experiment->company->is_present;
    if (experiment->had_company ||
        (result->had_company == TRISTATE_UNKNOWN && others_hold_memory(experiment->plan->geometry)))
        result->had_company = TRISTATE_YES;
    if (result->had_company == TRISTATE_YES && uses_link(experiment->plan))
        TEXT_SET(result->doubt, "another process had the GPU open, and may have used the link");
}

bool experiment_begin(struct experiment *experiment, struct error *error)
{
    const struct plan *plan = experiment->plan;
    if (!mind_company(experiment, 0, error) ||
        !fits(plan, PLACE_DEVICE, plan->geometry->free_bytes, error) ||
        !fits(plan, PLACE_PEER, plan->geometry->peer_free_bytes, error))
        return false;
    if (!fits_host(plan, error))
        return false;
    experiment->record = malloc((size_t)plan->buffers[BUFFER_RECORD].bytes + 1);
    if (!experiment->record)
        return FAIL_NO_MEMORY(error);
    if (experiment->pool && !take_from_pool(experiment, error))
        return false;
    for (size_t i = 0; i < ALL_BUFFERS; i++)
        if (plan->buffers[i].bytes > 0 && !is_pooled(experiment, i) &&
            !allocate(experiment, i, error))
            return false;
    return experiment_set_up(experiment, error);
}

bool experiment_end(struct experiment *experiment, struct error *error)
{
    bool released = true;
    for (size_t i = 0; i < ALL_BUFFERS; i++)
        if (experiment->buffers[i] && !is_pooled(experiment, i))
            released &= release(experiment, i, error);
    memset(experiment->buffers, 0, sizeof experiment->buffers);
    free(experiment->record);
    experiment->record = NULL;
    return released;
}

static bool may_go_on(struct experiment *experiment, struct error *error)
{
    return (!*experiment->settings->stop || FAIL(error, EXIT_CANNOT_RUN, "interrupted")) &&
           mind_company(experiment, SECONDS_BETWEEN_LOOKS, error);
}

static bool bind_trial(const struct experiment *experiment, const struct trial *trial,
                       struct bound_steps *bound, struct error *error)
{
    const struct variant *variant = trial->variant;
    const size_t count = 1 + variant->beside.count;
    struct steps before = clear_output(experiment->plan);
    struct step observed[1 + MAX_STEPS];
    observed[0] = variant->shapes[trial->shape];
    memcpy(&observed[1], variant->beside.items, variant->beside.count * sizeof *observed);
    bound->count = 0;
    bound->timed_share =
        variant->tuning ? variant->tuning->arrange(trial->setting, &before, observed) : 1;
    bound->sequence = (struct sequence){.steps = bound->items,
                                        .count = variant->prepare.count + before.count + count,
                                        .observed = count,
                                        .manner = variant->work.manner};
    if (variant->work.is_one_repeat)
        bound->timed_share *= sequence_rounds(bound->sequence);
    return bind_steps(experiment, variant->prepare.items, variant->prepare.count, false, bound,
                      error) &&
           bind_steps(experiment, before.items, before.count, false, bound, error) &&
           bind_steps(experiment, observed, count, variant->work.manner.in_graph, bound, error);
}

static bool inspect(struct experiment *experiment, const struct trial *trial, bool timed,
                    struct error *error)
{
    const struct plan *plan = experiment->plan;
    return !experiment->benchmark->inspect || plan->buffers[BUFFER_RECORD].bytes == 0 ||
           (experiment->backend->read(experiment->session, experiment->record,
                                      experiment->buffers[BUFFER_RECORD],
                                      (size_t)plan->buffers[BUFFER_RECORD].bytes, error) &&
            experiment->benchmark->inspect(plan, variant_index(experiment, trial),
                                           experiment->record, timed, error));
}

/* `sample` is NULL for a launch that was not timed. */
static bool verify(struct experiment *experiment, const struct trial *trial, struct sample *sample,
                   struct error *error)
{
    struct tally slots[TALLY_SLOTS];
    const bool undisturbed = sample && !sample->timing.late && sample->timing.lost_seconds == 0;
    if (!run_steps(experiment, &trial->variant->digest, error) ||
        !inspect(experiment, trial, undisturbed, error) ||
        !experiment->backend->read(experiment->session, slots, experiment->buffers[BUFFER_TALLY],
                                   sizeof slots, error))
        return false;
    experiment->verified_launches++;
    uint64_t checksum = 0;
    for (size_t i = 0; i < TALLY_SLOTS; i++) {
        checksum += slots[i].checksum;
        if (sample)
            sample->cycles += slots[i].cycles;
    }
    if (checksum != trial->checksum)
        return FAIL(error, EXIT_CHECK_FAILED,
                    "wrong output from %s: checksum %016" PRIx64 " instead of %016" PRIx64
                    "; suspect the GPU's memory, its driver, or the compiler of this build",
                    trial->variant->shapes[trial->shape].name, checksum, trial->checksum);
    return true;
}

bool trial_run(struct experiment *experiment, const struct trial *trial, struct error *error)
{
    struct bound_steps bound;
    char range[2 * NAME_SIZE];
    TEXT_SET(range, "%s.%s", experiment->benchmark->name, trial->variant->name);
    return may_go_on(experiment, error) && bind_trial(experiment, trial, &bound, error) &&
           experiment->backend->run(experiment->session, bound.sequence,
                                    experiment->settings->profile ? range : NULL, error) &&
           verify(experiment, trial, NULL, error);
}

bool trial_time(struct experiment *experiment, const struct trial *trial, struct sample *sample,
                struct error *error)
{
    const struct backend *backend = experiment->backend;
    struct bound_steps bound;
    *sample = (struct sample){.ignores_clock = trial->variant->work.ignores_clock};
    if (!may_go_on(experiment, error) || !bind_trial(experiment, trial, &bound, error))
        return false;
    const char *on_link = uses_link(experiment->plan)
                              ? company_link_suspicion(experiment->company, experiment->session)
                              : NULL;
    if (!backend->time(experiment->session, bound.sequence, &sample->timing, error))
        return false;
    if (!sample->timing.suspicion)
        sample->timing.suspicion = on_link;
    /* The time stands for all of the variant's work, at the pace of the part that was timed. */
    sample->timing.seconds /= bound.timed_share;
    experiment->shared_launches += sample->timing.lost_seconds > 0;
    struct gpu_state state = no_gpu_state;
    if (backend->read_throttle)
        backend->read_throttle(experiment->session, &state);
    sample->throttle = state.throttle;
    return verify(experiment, trial, sample, error);
}

bool trial_count(struct experiment *experiment, const struct trial *trial, size_t range,
                 struct error *error)
{
    struct bound_steps bound;
    return may_go_on(experiment, error) && bind_trial(experiment, trial, &bound, error) &&
           experiment->backend->count_range(experiment->session, bound.sequence, range, error) &&
           verify(experiment, trial, NULL, error);
}
