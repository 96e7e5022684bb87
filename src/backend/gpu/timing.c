/* Times the observed steps, and watches for what would spoil the time. */
#include "backend/gpu/runtime.h"

#include <string.h>

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/text.h"

/* The first probe must outlast the host's queueing of two events and the first round, and of each
 * further step. The device's time then holds no wait for the host. */
enum { PROBE_CYCLES = 360000, CYCLES_TO_QUEUE_A_STEP = 20000 };
enum { BRIEF_PROBE_CYCLES = 120000, BRIEF_SECOND_PROBE_CYCLES = 30000 };
/* A stream that holds about so many makes the host wait. */
enum { MOST_QUEUED_STEPS = 1000 };
/* On Hopper, a copy of 16 bytes to the GPU does not start the engine, and one of 4 KiB does. */
#define LEAD_IN_BYTES (64 * KIB)

/* A GPU that is ours answers a ping in a few microseconds; a context switch takes longer. */
#define LONGEST_OWN_PING 50e-6
/* Pings without a pause cost a kernel that stores 1.5% of its bandwidth. */
#define PAUSE_BETWEEN_PINGS 100e-6
/* How far the length of a turn can be off. The part that fell into the pause is missed, and the
 * wait includes about as much in which the kernel still or already ran. */
#define DOUBT_PER_TURN PAUSE_BETWEEN_PINGS

#ifdef GPU_WITHOUT_PINGS
#define TAKES_TURNS false
#else
#define TAKES_TURNS true
#endif

struct step gpu_clock_probe(const struct session *session, size_t slot, uint64_t cycles)
{
    const struct clock_probe_args args = {cycles};
    struct step launch;
    memset(&launch, 0, sizeof launch);
    TEXT_SET(launch.name, "support_clock_probe");
    launch.kernel = kernel_named(launch.name);
    launch.blocks = 1;
    launch.threads = 1;
    memcpy(launch.args, &args, sizeof args);
    launch.args_size = sizeof args;
    launch.memory.buffer[0] = &session->clock_readings[slot];
    return launch;
}

static bool is_timed_by_host(struct sequence sequence)
{
    return sequence.manner.timer == TIMED_BY_HOST;
}

static bool is_pending(struct session *session, gpu_event event, bool *pending, struct error *error)
{
    const gpu_status status = GPU(EventQuery)(event);
    *pending = status == GPU(ErrorNotReady);
    return *pending || gpu_check(session, status, "waiting for a kernel", error);
}

struct wait {
    double seen;   /* until the event was last seen pending */
    double unseen; /* from then until it was seen complete */
};

/* An event on an idle stream completes only while the GPU runs this process's context, and needs
 * no compute unit. Since only the seen wait is evidence, a host thread that loses its CPU cannot
 * raise a false alarm. */
static bool ping(struct session *session, struct wait *wait, struct error *error)
{
    if (!GPU_CALL(session, GPU(EventRecord)(session->ping, session->side_stream), error))
        return false;
    const double sent = host_seconds();
    wait->seen = 0;
    for (bool pending = true; pending;) {
        const double now = host_seconds();
        if (!is_pending(session, session->ping, &pending, error))
            return false;
        if (pending)
            wait->seen = now - sent;
    }
    wait->unseen = host_seconds() - sent - wait->seen;
    return true;
}

/* Adds the turns of others to the timing, until the event has happened. */
static bool watch_until(struct session *session, gpu_event end, struct timing *timing,
                        struct error *error)
{
    for (bool running = TAKES_TURNS; running;) {
        bool before_start = false;
        struct wait wait;
        if (!is_pending(session, session->start, &before_start, error) ||
            !ping(session, &wait, error))
            return false;
        const double next_ping = host_seconds() + PAUSE_BETWEEN_PINGS;
        do {
            if (!is_pending(session, end, &running, error))
                return false;
        } while (running && host_seconds() < next_ping);

        if (wait.seen <= LONGEST_OWN_PING)
            continue;
        const bool within_launch = !before_start && running;
        timing->away_seconds += within_launch ? wait.seen : 0;
        timing->lost_seconds += wait.unseen + DOUBT_PER_TURN + (within_launch ? 0 : wait.seen);
    }
    return true;
}

static double clock_hz(const struct session *session, struct clock_reading reading)
{
    return (double)reading.cycles / (double)reading.ticks * session->steady_clock_hz;
}

static bool drain(struct session *session, struct error *error)
{
    return GPU_CALL(session, GPU(StreamSynchronize)(session->queues[MAIN_QUEUE]), error);
}

static bool time_on_host(struct session *session, struct sequence sequence, struct timing *timing,
                         struct error *error)
{
    if (!watch_until(session, session->start, timing, error) || !drain(session, error))
        return false;
    const double start = host_seconds();
    const bool ran = gpu_enqueue_observed(session, sequence, error) && drain(session, error);
    timing->seconds = host_seconds() - start;
    return ran;
}

/* A ping crosses the link too, and would wait behind a kernel that fills it. So the GPU is watched
 * only before and after such a kernel. */
static bool watch_before(struct session *session, struct sequence sequence, struct timing *timing,
                         struct error *error)
{
    return !sequence.manner.fills_link || (gpu_record(session, session->start, MAIN_QUEUE, error) &&
                                           watch_until(session, session->start, timing, error));
}

static bool needs_lead_in(struct sequence sequence)
{
    return observed_step(sequence)->kind == STEP_COPY && !is_timed_by_host(sequence);
}

/* An engine takes over from the clock probe after up to 7 us on Hopper, which changes from one
 * sample to the next. So each engine makes a short copy before the time starts. That brings bytes
 * from the wrong place, so it cannot hide a timed copy that does not arrive. */
static bool lead_in(struct session *session, struct sequence sequence, struct error *error)
{
    struct step copies[QUEUE_COUNT];
    const size_t count = (size_t)smaller(sequence.observed, QUEUE_COUNT);
    for (size_t i = 0; i < count; i++) {
        struct step *copy = &copies[i];
        *copy = observed_step(sequence)[i];
        copy->copy_bytes = smaller(copy->copy_bytes / 2, LEAD_IN_BYTES);
        copy->memory.buffer[COPY_FROM] = (char *)copy->memory.buffer[COPY_FROM] + copy->copy_bytes;
    }
    sequence.steps = copies;
    sequence.count = sequence.observed = count;
    sequence.manner.repeats = 1;
    return gpu_enqueue_observed(session, sequence, error);
}

/* Only kernels rest during a turn; copy engines go on, at a pace that cannot be known. And where
 * no pings go out during the steps, a turn just before or after stands for any number. */
static void doubt_copies(struct sequence sequence, struct timing *timing)
{
    for (size_t i = 0; i < sequence.observed; i++)
        if (observed_step(sequence)[i].kind == STEP_COPY) {
            timing->lost_seconds += timing->away_seconds;
            timing->away_seconds = 0;
        }
    if ((is_timed_by_host(sequence) || sequence.manner.fills_link) && timing->lost_seconds > 0)
        timing->lost_seconds = timing->seconds;
}

static bool seconds_until(struct session *session, gpu_event event, double *seconds,
                          struct error *error)
{
    float milliseconds = 0;
    const bool known =
        GPU_CALL(session, GPU(EventElapsedTime)(&milliseconds, session->start, event), error);
    *seconds = (double)milliseconds * 1e-3;
    return known;
}

static bool read_times(struct session *session, struct sequence sequence, struct timing *timing,
                       struct error *error)
{
    bool known = is_timed_by_host(sequence) ||
                 seconds_until(session, session->stop, &timing->seconds, error);
    for (size_t queue = 0; known && gpu_uses_both_queues(sequence) && queue < QUEUE_COUNT; queue++)
        known = seconds_until(session, session->ends[queue], &timing->queue_seconds[queue], error);
    return known;
}

bool gpu_time(struct session *session, struct sequence sequence, struct timing *timing,
              struct error *error)
{
    const uint64_t further_rounds =
        is_timed_by_host(sequence) ? 0 : sequence_rounds(sequence) - 1 + needs_lead_in(sequence);
    const uint64_t further_steps = further_rounds * sequence.observed;
    if (further_steps + sequence.observed > MOST_QUEUED_STEPS && !sequence.manner.in_graph)
        return FAIL(error, EXIT_CANNOT_RUN,
                    "the GPU can time up to %d launches in a stream; try fewer", MOST_QUEUED_STEPS);
    const bool is_brief = sequence.manner.is_brief;
    const struct step before =
        gpu_clock_probe(session, 0,
                        (is_brief ? BRIEF_PROBE_CYCLES : PROBE_CYCLES) +
                            smaller(further_steps, MOST_QUEUED_STEPS) * CYCLES_TO_QUEUE_A_STEP);
    const struct step after =
        gpu_clock_probe(session, 1, is_brief ? BRIEF_SECOND_PROBE_CYCLES : PROBE_CYCLES);
    bool in_time = false;
    memset(timing, 0, sizeof *timing);
    const bool queued =
        gpu_begin(session, sequence, error) && watch_before(session, sequence, timing, error) &&
        gpu_enqueue(session, &before, error) &&
        (!needs_lead_in(sequence) || lead_in(session, sequence, error)) &&
        gpu_record(session, session->start, MAIN_QUEUE, error) &&
        (is_timed_by_host(sequence) ? time_on_host(session, sequence, timing, error)
                                    : gpu_enqueue_observed(session, sequence, error)) &&
        gpu_record(session, session->stop, MAIN_QUEUE, error) &&
        is_pending(session, session->start, &in_time, error) &&
        gpu_enqueue(session, &after, error) &&
        (!sequence.manner.fills_link || drain(session, error)) &&
        watch_until(session, session->stop, timing, error);

    struct clock_reading readings[2];
    if (!gpu_finish(session, sequence, queued, error) ||
        !read_times(session, sequence, timing, error) ||
        !gpu_read(session, readings, session->clock_readings, sizeof readings, error))
        return false;
    timing->clock_before_hz = clock_hz(session, readings[0]);
    timing->clock_after_hz = clock_hz(session, readings[1]);
    timing->late = !in_time && !is_timed_by_host(sequence);
    doubt_copies(sequence, timing);
    return true;
}
