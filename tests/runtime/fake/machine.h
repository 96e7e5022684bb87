/* Two GPUs and a host, in simulated time. Work is done when it is queued, and its end is worked out
 * then, so a test takes no real time and always has the same outcome. */
#ifndef GPUGAUGE_TESTS_RUNTIME_FAKE_MACHINE_H
#define GPUGAUGE_TESTS_RUNTIME_FAKE_MACHINE_H

#include "backend/gpu/runtime.h"

enum { FAKE_DEVICES = 2, FAKE_MEMORY_BYTES = 1 << 20, FAKE_RESIDENT_BLOCKS = 4 };

/* What each call, and each look at the clock, costs the host. */
#define CALL_SECONDS 1e-6
/* To instantiate a graph, and again to upload it. */
#define GRAPH_SECONDS 2e-3
/* Bytes a second. Without peer access, a copy between GPUs goes through the host. */
#define DIRECT_RATE 100e6
#define HOST_RATE 25e6

/* From `first` on, `count` spans of that length. */
struct spans {
    double first, seconds, period;
    unsigned count;
};

struct fake_gpu {
    double clock_hz;
    double clock_drop_hz; /* after each kernel but the clock probe */
    struct spans turns;   /* of another process: kernels and events wait, copies go on */
    bool reaches_peer;

    bool peer_enabled;
    size_t used_bytes;
};

struct fake_machine {
    double now;
    struct fake_gpu gpus[FAKE_DEVICES];
    struct spans stalls;    /* in which the host thread has no CPU */
    bool kernels_fill_link; /* as time_steps tells the runtime */
    bool launches_block;    /* as with CUDA_LAUNCH_BLOCKING */
    double engine_wait;     /* before the first copy of a stream, and one that follows a kernel */
    uint64_t lost_bytes;    /* copies of this size do not arrive */

    gpu_status last_error;
    char calls[256]; /* a word for each of the first launches, calls on graphs, and timing events */
    int graphs;      /* that have not been destroyed */
    unsigned pings;  /* events that were recorded on a stream that never had work */
};

extern struct fake_machine fake;

/* A checked fixture: both GPUs are open, at 1 GHz, and the time is 0. */
extern struct session *sessions[FAKE_DEVICES];
void fake_begin(void);
void fake_end(void);

/* A kernel that runs for so many cycles. */
struct step spin_step(uint64_t cycles);
struct step copy_step(void *to, void *from, uint64_t bytes, enum queue queue);
void *allocate(struct session *session, enum place place, uint64_t bytes);
/* Times the last `observed` steps, which must succeed. */
struct timing time_steps(struct session *session, const struct step *steps, size_t count,
                         size_t observed);

#endif
