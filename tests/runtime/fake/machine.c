#include "machine.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/text.h"
#include "kernel/registry.h"

enum { ON_HOST = -1, NOWHERE = -2 };

/* A stream, and when its work ends; or an event, and when it happens. */
struct fake_mark {
    double time;
    int device;
    bool had_work, is_copying;
    struct fake_graph *capture;
};

struct fake_graph {
    double seconds;
    bool is_uploaded;
};

struct allocation {
    char *start;
    size_t bytes;
    int device;
};

struct fake_machine fake;
struct session *sessions[FAKE_DEVICES];

static int current;
static struct fake_mark marks[32];
static size_t mark_count;
static struct allocation allocations[16];

static void spin(void)
{
}
REGISTER_KERNEL(spin, spin, struct clock_probe_args, 1, 0)
REGISTER_KERNEL(support_clock_probe, spin, struct clock_probe_args, 1, 0)

/* When work that starts at `time` ends, if it rests during the spans. */
static double end_of(double time, double work, struct spans spans)
{
    for (unsigned i = 0; i < spans.count; i++) {
        const double from = spans.first + i * spans.period;
        if (time + work < from)
            break;
        if (time < from + spans.seconds) {
            work -= fmax(from - time, 0);
            time = from + spans.seconds;
        }
    }
    return time + work;
}

double host_seconds(void)
{
    fake.now = end_of(fake.now, CALL_SECONDS, fake.stalls);
    return fake.now;
}

/* Every call ends here. */
static gpu_status answer(gpu_status status)
{
    (void)host_seconds();
    if (status != fakeSuccess && status != fakeErrorNotReady)
        fake.last_error = status;
    return status;
}

static void note(const char *call)
{
    TEXT_APPEND(fake.calls, "%s ", call);
}

static struct fake_graph *create_graph(double seconds)
{
    struct fake_graph *graph = calloc(1, sizeof *graph);
    ck_assert(graph);
    graph->seconds = seconds;
    fake.graphs++;
    return graph;
}

static struct allocation *allocation_at(const void *address)
{
    for (struct allocation *entry = allocations; entry < allocations + COUNT_OF(allocations);
         entry++)
        if ((uintptr_t)address - (uintptr_t)entry->start < entry->bytes)
            return entry;
    return NULL;
}

static int device_of(const void *address)
{
    const struct allocation *entry = allocation_at(address);
    return entry ? entry->device : NOWHERE;
}

static gpu_status reserve(void **buffer, size_t bytes, int device)
{
    const size_t used = device == ON_HOST ? 0 : fake.gpus[device].used_bytes;
    if (bytes > FAKE_MEMORY_BYTES - used)
        return answer(fakeErrorMemoryAllocation);
    struct allocation *entry = allocations;
    while (entry->start)
        ck_assert(++entry < allocations + COUNT_OF(allocations));
    *entry = (struct allocation){.start = calloc(1, bytes), .bytes = bytes, .device = device};
    if (device != ON_HOST)
        fake.gpus[device].used_bytes += bytes;
    *buffer = entry->start;
    return answer(fakeSuccess);
}

static void discard(struct allocation *entry)
{
    if (entry->device != ON_HOST)
        fake.gpus[entry->device].used_bytes -= entry->bytes;
    free(entry->start);
    *entry = (struct allocation){.start = NULL};
}

static gpu_status release(void *buffer, int device)
{
    if (device_of(buffer) != device)
        return answer(fakeErrorInvalidValue);
    discard(allocation_at(buffer));
    return answer(fakeSuccess);
}

static gpu_status create_mark(struct fake_mark **mark)
{
    ck_assert_uint_lt(mark_count, COUNT_OF(marks));
    *mark = &marks[mark_count++];
    **mark = (struct fake_mark){.device = current};
    return answer(fakeSuccess);
}

/* NOLINTBEGIN(readability-identifier-naming) */
gpu_status fakeGetLastError(void)
{
    const gpu_status status = fake.last_error;
    fake.last_error = fakeSuccess;
    return status;
}

gpu_status fakeSetDevice(int device)
{
    current = device;
    return answer(fakeSuccess);
}

gpu_status fakeDeviceReset(void)
{
    for (size_t i = 0; i < mark_count; i++)
        if (marks[i].device == current)
            marks[i].device = NOWHERE;
    for (size_t i = 0; i < COUNT_OF(allocations); i++)
        if (allocations[i].start && allocations[i].device == current)
            discard(&allocations[i]);
    return answer(fakeSuccess);
}

gpu_status fakeDeviceCanAccessPeer(int *possible, int device, int peer)
{
    *possible = device != peer && fake.gpus[device].reaches_peer;
    return answer(fakeSuccess);
}

gpu_status fakeDeviceEnablePeerAccess(int peer, unsigned flags)
{
    struct fake_gpu *gpu = &fake.gpus[current];
    if (peer == current || flags != 0 || !gpu->reaches_peer)
        return answer(fakeErrorPeerAccessUnsupported);
    const gpu_status status = gpu->peer_enabled ? fakeErrorPeerAccessAlreadyEnabled : fakeSuccess;
    gpu->peer_enabled = true;
    return answer(status);
}

gpu_status fakeDeviceDisablePeerAccess(int peer)
{
    struct fake_gpu *gpu = &fake.gpus[current];
    const bool was_enabled = gpu->peer_enabled && peer != current;
    gpu->peer_enabled = false;
    return answer(was_enabled ? fakeSuccess : fakeErrorInvalidValue);
}

gpu_status fakeStreamCreateWithFlags(gpu_stream *stream, unsigned flags)
{
    return flags == fakeStreamNonBlocking ? create_mark(stream) : answer(fakeErrorInvalidValue);
}

gpu_status fakeStreamSynchronize(gpu_stream stream)
{
    ck_assert(!stream->capture);
    fake.now = fmax(fake.now, stream->time);
    return answer(stream->device == NOWHERE ? fakeErrorInvalidResourceHandle : fakeSuccess);
}

gpu_status fakeStreamWaitEvent(gpu_stream stream, gpu_event event, unsigned flags)
{
    stream->time = fmax(stream->time, event->time);
    return answer(flags == 0 ? fakeSuccess : fakeErrorInvalidValue);
}

gpu_status fakeEventCreateWithFlags(gpu_event *event, unsigned flags)
{
    return flags == GPU_EVENT_FLAGS ? create_mark(event) : answer(fakeErrorInvalidValue);
}

gpu_status fakeEventRecord(gpu_event event, gpu_stream stream)
{
    if (stream->device != current || event->device != current)
        return answer(fakeErrorInvalidResourceHandle);
    event->time = stream->time = end_of(fmax(fake.now, stream->time), 0, fake.gpus[current].turns);
    if (sessions[current] &&
        (event == sessions[current]->start || event == sessions[current]->stop))
        note(event == sessions[current]->start ? "start" : "stop");
    fake.pings += !stream->had_work;
    return answer(fakeSuccess);
}

gpu_status fakeEventQuery(gpu_event event)
{
    return answer(event->time <= fake.now ? fakeSuccess : fakeErrorNotReady);
}

gpu_status fakeEventElapsedTime(float *milliseconds, gpu_event start, gpu_event stop)
{
    *milliseconds = (float)((stop->time - start->time) * 1e3);
    return fakeEventQuery(stop);
}

gpu_status fakeMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    *total_bytes = FAKE_MEMORY_BYTES;
    *free_bytes = FAKE_MEMORY_BYTES - fake.gpus[current].used_bytes;
    return answer(fakeSuccess);
}

gpu_status fakeMalloc(void **buffer, size_t bytes)
{
    return reserve(buffer, bytes, current);
}

gpu_status fakeMallocHost(void **buffer, size_t bytes)
{
    return reserve(buffer, bytes, ON_HOST);
}

gpu_status fakeFree(void *buffer)
{
    return release(buffer, current);
}

gpu_status fakeFreeHost(void *buffer)
{
    return release(buffer, ON_HOST);
}

gpu_status fakeMemcpy(void *to, const void *from, size_t bytes, int kind)
{
    if (kind != fakeMemcpyDeviceToHost || device_of(from) != current)
        return answer(fakeErrorInvalidValue);
    memcpy(to, from, bytes);
    return answer(fakeSuccess);
}

gpu_status fakeMemcpyAsync(void *to, const void *from, size_t bytes, int kind, gpu_stream stream)
{
    if (kind != fakeMemcpyDefault || stream->device != current || !to || !from)
        return answer(fakeErrorInvalidValue);
    if (bytes != fake.lost_bytes)
        memcpy(to, from, bytes);
    const int source = device_of(from);
    const int target = device_of(to);
    const bool direct = source >= 0 && target >= 0 && fake.gpus[source].peer_enabled;
    stream->time = fmax(fake.now, stream->time) + (stream->is_copying ? 0 : fake.engine_wait) +
                   (double)bytes / (direct ? DIRECT_RATE : HOST_RATE);
    stream->had_work = stream->is_copying = true;
    /* The host itself moves pageable memory. */
    if (source == NOWHERE || target == NOWHERE)
        fake.now = stream->time;
    return answer(fakeSuccess);
}

static gpu_status launch_as(const char *way, bool is_valid, void **arguments, gpu_stream stream)
{
    const struct memory *memory = arguments[0];
    const struct clock_probe_args *args = arguments[1];
    struct fake_gpu *gpu = &fake.gpus[current];
    struct clock_reading *reading = memory->buffer[0];
    if (stream->device != current || (reading && device_of(reading) != current))
        return answer(fakeErrorInvalidResourceHandle);
    if (!is_valid)
        return answer(fakeErrorInvalidValue);
    const double seconds = (double)args->cycles / gpu->clock_hz;
    note(reading ? "probe" : way);
    if (stream->capture) {
        stream->capture->seconds += seconds;
        return answer(fakeSuccess);
    }
    if (reading)
        *reading = (struct clock_reading){args->cycles, (uint64_t)llround(seconds * 1e9)};
    else
        gpu->clock_hz -= gpu->clock_drop_hz;
    stream->time = end_of(fmax(fake.now, stream->time), seconds, gpu->turns);
    stream->had_work = true;
    stream->is_copying = false;
    if (fake.launches_block)
        fake.now = stream->time;
    return answer(fakeSuccess);
}

gpu_status fakeLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                            size_t shared_bytes, gpu_stream stream)
{
    return launch_as("plain", kernel && grid.x * block.x == 1 && shared_bytes == 0, arguments,
                     stream);
}

gpu_status fakeLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                       size_t shared_bytes, gpu_stream stream)
{
    ck_assert_msg(grid.x <= FAKE_RESIDENT_BLOCKS, "the grid would hang");
    return launch_as("cooperative", kernel && block.x == 1 && shared_bytes == 0, arguments, stream);
}

gpu_status fakeStreamBeginCapture(gpu_stream stream, int mode)
{
    note("capture");
    stream->capture = create_graph(0);
    return answer(mode == fakeStreamCaptureModeThreadLocal ? fakeSuccess : fakeErrorInvalidValue);
}

gpu_status fakeStreamEndCapture(gpu_stream stream, fakeGraph_t *graph)
{
    note("captured");
    *graph = stream->capture;
    stream->capture = NULL;
    return answer(fakeSuccess);
}

gpu_status fakeGraphInstantiateWithFlags(fakeGraphExec_t *launchable, fakeGraph_t graph,
                                         unsigned flags)
{
    *launchable = create_graph(graph->seconds);
    fake.now += GRAPH_SECONDS;
    return answer(flags == 0 ? fakeSuccess : fakeErrorInvalidValue);
}

gpu_status fakeGraphUpload(fakeGraphExec_t graph, gpu_stream stream)
{
    stream->time = fmax(fake.now, stream->time) + (graph->is_uploaded ? 0 : GRAPH_SECONDS);
    graph->is_uploaded = true;
    return answer(fakeSuccess);
}

gpu_status fakeGraphLaunch(fakeGraphExec_t graph, gpu_stream stream)
{
    note("graph");
    const gpu_status status = fakeGraphUpload(graph, stream);
    stream->time += graph->seconds;
    return status;
}

gpu_status fakeGraphDestroy(fakeGraph_t graph)
{
    free(graph);
    fake.graphs--;
    return answer(fakeSuccess);
}

gpu_status fakeGraphExecDestroy(fakeGraphExec_t graph)
{
    return fakeGraphDestroy(graph);
}
/* NOLINTEND(readability-identifier-naming) */

gpu_status vendor_launch(const struct step *launch, void **arguments, gpu_stream stream)
{
    return launch_as(launch->mode.is_dependent ? "dependent" : "clusters", true, arguments, stream);
}

bool vendor_occupancy(struct session *session, const struct step *launch,
                      struct occupancy *occupancy, struct error *error)
{
    (void)launch;
    (void)error;
    ck_assert_int_gt(session->vendor.prepared_launches, 0);
    *occupancy = (struct occupancy){.resident_blocks = FAKE_RESIDENT_BLOCKS};
    return true;
}

void vendor_mark_range(const char *name)
{
    (void)name;
}

bool vendor_failure(const struct session *session, gpu_status status, const char *call,
                    struct error *error)
{
    (void)session;
    (void)fakeGetLastError();
    return FAIL(error, EXIT_CANNOT_RUN, "%s failed with status %d", call, (int)status);
}

bool vendor_before_launch(struct session *session, const struct step *launch, struct error *error)
{
    (void)launch;
    (void)error;
    session->vendor.prepared_launches++;
    return true;
}

bool vendor_after_launch(struct session *session, const struct step *launch, struct error *error)
{
    (void)error;
    session->vendor.prepared_launches -= launch->kind == STEP_KERNEL;
    return true;
}

void fake_begin(void)
{
    fake = (struct fake_machine){.now = 0};
    mark_count = 0;
    for (uint32_t i = 0; i < FAKE_DEVICES; i++) {
        struct device device = {.ordinal = i};
        struct error error;
        ck_assert_msg(gpu_open(&device, &sessions[i], &error), "%s", error.message);
        sessions[i]->steady_clock_hz = fake.gpus[i].clock_hz = 1e9;
    }
    fake.now = 0;
}

void fake_end(void)
{
    ck_assert_int_eq(fake.last_error, fakeSuccess);
    ck_assert_int_eq(fake.graphs, 0);
    for (size_t i = 0; i < FAKE_DEVICES; i++) {
        ck_assert(!sessions[i] || sessions[i]->vendor.prepared_launches == 0);
        gpu_close(sessions[i]);
        ck_assert_uint_eq(fake.gpus[i].used_bytes, 0);
    }
    for (size_t i = 0; i < COUNT_OF(allocations); i++)
        if (allocations[i].start)
            discard(&allocations[i]);
}

struct step spin_step(uint64_t cycles)
{
    return (struct step){.name = "spin",
                         .kernel = kernel_named("spin"),
                         .blocks = 1,
                         .threads = 1,
                         .args = {cycles},
                         .args_size = sizeof(struct clock_probe_args)};
}

struct step copy_step(void *to, void *from, uint64_t bytes, enum queue queue)
{
    return (struct step){.kind = STEP_COPY,
                         .queue = queue,
                         .name = "copy",
                         .memory.buffer = {[COPY_FROM] = from, [COPY_TO] = to},
                         .copy_bytes = bytes};
}

void *allocate(struct session *session, enum place place, uint64_t bytes)
{
    void *buffer = NULL;
    struct error error;
    ck_assert_msg(gpu_allocate(session, place, bytes, &buffer, &error), "%s", error.message);
    return buffer;
}

struct timing time_steps(struct session *session, const struct step *steps, size_t count,
                         size_t observed)
{
    struct sequence sequence = {.steps = steps, .count = count, .observed = observed};
    for (size_t i = 0; i < count; i++)
        if (steps[i].kind == STEP_COPY &&
            (device_of(steps[i].memory.buffer[COPY_FROM]) == NOWHERE ||
             device_of(steps[i].memory.buffer[COPY_TO]) == NOWHERE))
            sequence.manner.timer = TIMED_BY_HOST;
    sequence.manner.fills_link = fake.kernels_fill_link;
    struct timing timing = {.seconds = 0};
    struct error error;
    ck_assert_msg(gpu_time(session, sequence, &timing, &error), "%s", error.message);
    return timing;
}
