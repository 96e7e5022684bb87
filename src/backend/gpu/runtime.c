/* Sessions, and the steps that they run. */
#include "backend/gpu/runtime.h"

#include <stdlib.h>

#include "device/host_memory.h"
#include "device/sysfs.h"

static bool create_stream(struct session *session, gpu_stream *stream, struct error *error)
{
    return GPU_CALL(session, GPU(StreamCreateWithFlags)(stream, GPU(StreamNonBlocking)), error);
}

static bool create_event(struct session *session, gpu_event *event, struct error *error)
{
    return GPU_CALL(session, GPU(EventCreateWithFlags)(event, GPU_EVENT_FLAGS), error);
}

bool gpu_open(struct device *device, struct session **opened, struct error *error)
{
    struct session *session = (struct session *)calloc(1, sizeof *session);
    *opened = session;
    if (!session)
        return FAIL_NO_MEMORY(error);
    session->device = *device;

    size_t free_bytes = 0;
    size_t total_bytes = 0;
    void *readings = NULL;
    const bool done =
        gpu_select(session, error) && create_stream(session, &session->queues[MAIN_QUEUE], error) &&
        create_stream(session, &session->side_stream, error) &&
        create_stream(session, &session->queues[SECOND_QUEUE], error) &&
        create_event(session, &session->start, error) &&
        create_event(session, &session->stop, error) &&
        create_event(session, &session->ping, error) &&
        create_event(session, &session->handover, error) &&
        create_event(session, &session->ends[MAIN_QUEUE], error) &&
        create_event(session, &session->ends[SECOND_QUEUE], error) &&
        gpu_allocate(session, PLACE_DEVICE, 2 * sizeof(struct clock_reading), &readings, error) &&
        GPU_CALL(session, GPU(MemGetInfo)(&free_bytes, &total_bytes), error);
    session->clock_readings = (struct clock_reading *)readings;
    device->geometry.free_bytes =
        host_memory_free_bytes(SYSTEM_ROOT, &device->geometry, free_bytes);
    return done;
}

void gpu_close(struct session *session)
{
    struct error ignored; /* nothing is left to do about a failure */
    /* Ends this process's context, which frees all that it holds and clears a sticky error. It
     * is no reset of the GPU. */
    if (session && session->queues[MAIN_QUEUE] && gpu_select(session, &ignored))
        (void)GPU_CALL(session, GPU(DeviceReset)(), &ignored);
    free(session);
}

bool gpu_kernel(const struct session *session, const struct step *step, const void **kernel,
                struct error *error)
{
    kernel_function *function = NULL;
    const bool found = kernel_find(&session->device.geometry, step, &function, error);
    *kernel = __extension__(const void *) function;
    return found;
}

static bool enqueue_kernel(struct session *session, const struct step *step, struct error *error)
{
    const void *kernel = NULL;
    void *arguments[] = {(void *)&step->memory, (void *)step->args};
    const dim3 grid = {step->blocks, 1, 1};
    const dim3 block = {step->threads, 1, 1};
    return gpu_kernel(session, step, &kernel, error) &&
           gpu_check(session,
                     GPU(LaunchKernel)(kernel, grid, block, arguments, step->shared_bytes,
                                       session->queues[step->queue]),
                     step->name, error);
}

bool gpu_enqueue(struct session *session, const struct step *step, struct error *error)
{
    if (step->kind == STEP_KERNEL)
        return enqueue_kernel(session, step, error);
    return gpu_check(session,
                     GPU(MemcpyAsync)(step->memory.buffer[COPY_TO], step->memory.buffer[COPY_FROM],
                                      (size_t)step->copy_bytes, GPU(MemcpyDefault),
                                      session->queues[step->queue]),
                     "a copy", error);
}

bool gpu_begin(struct session *session, struct sequence sequence, struct error *error)
{
    const struct step *observed = observed_step(sequence);
    bool queued = gpu_select(session, error);
    for (const struct step *step = observed; step < observed + sequence.observed; step++) {
        const void *kernel = NULL;
        if (step->kind == STEP_KERNEL)
            queued = queued && gpu_kernel(session, step, &kernel, error) &&
                     vendor_before_launch(session, step, kernel, error);
    }
    for (const struct step *step = sequence.steps; queued && step < observed; step++)
        queued = gpu_enqueue(session, step, error);
    return queued;
}

bool gpu_record(struct session *session, gpu_event event, enum queue queue, struct error *error)
{
    return GPU_CALL(session, GPU(EventRecord)(event, session->queues[queue]), error);
}

static bool wait_for(struct session *session, gpu_event event, enum queue queue,
                     struct error *error)
{
    return GPU_CALL(session, GPU(StreamWaitEvent)(session->queues[queue], event, 0), error);
}

static bool fork_queues(struct session *session, struct error *error)
{
    return gpu_record(session, session->handover, MAIN_QUEUE, error) &&
           wait_for(session, session->handover, SECOND_QUEUE, error);
}

static bool join_queues(struct session *session, struct error *error)
{
    return gpu_record(session, session->ends[MAIN_QUEUE], MAIN_QUEUE, error) &&
           gpu_record(session, session->ends[SECOND_QUEUE], SECOND_QUEUE, error) &&
           wait_for(session, session->ends[SECOND_QUEUE], MAIN_QUEUE, error);
}

bool gpu_uses_both_queues(struct sequence sequence)
{
    bool uses_second = false;
    for (size_t i = 0; i < sequence.observed; i++)
        uses_second |= observed_step(sequence)[i].queue != MAIN_QUEUE;
    return uses_second;
}

bool gpu_enqueue_observed(struct session *session, struct sequence sequence, struct error *error)
{
    const bool forks = gpu_uses_both_queues(sequence);
    bool queued = !forks || fork_queues(session, error);
    for (size_t i = 0; queued && i < sequence.observed; i++)
        queued = gpu_enqueue(session, &observed_step(sequence)[i], error);
    return queued && (!forks || join_queues(session, error));
}

bool gpu_finish(struct session *session, struct sequence sequence, bool queued, struct error *error)
{
    const struct step *observed = observed_step(sequence);
    struct error later; /* the first error is the one to report */
    bool ran = queued;
    /* After a failure the main queue may not be waiting for the other. */
    for (size_t queue = 0; queue < (queued ? 1U : (size_t)QUEUE_COUNT); queue++)
        ran &= gpu_check(session, GPU(StreamSynchronize)(session->queues[queue]), observed->name,
                         ran ? error : &later);
    for (size_t i = 0; i < sequence.observed; i++)
        ran &= vendor_after_launch(session, &observed[i], ran ? error : &later);
    return ran;
}

bool gpu_run(struct session *session, struct sequence sequence, const char *range,
             struct error *error)
{
    bool queued = gpu_begin(session, sequence, error);
    if (range)
        vendor_mark_range(range);
    queued = queued && gpu_enqueue_observed(session, sequence, error);
    const bool ran = gpu_finish(session, sequence, queued, error);
    if (range)
        vendor_mark_range(NULL);
    return ran;
}
