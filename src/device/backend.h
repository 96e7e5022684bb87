/* The table of functions that a back-end module exports. A back end knows no benchmark. */
#ifndef GPUGAUGE_DEVICE_BACKEND_H
#define GPUGAUGE_DEVICE_BACKEND_H

#include <stddef.h>

#include "base/error.h"
#include "device/device.h"
#include "device/records.h"
#include "kernel/abi.h"

/* Raise with any change to this header or to those that it includes. */
enum { BACKEND_ABI = 8 };

enum { KERNEL_NAME_SIZE = 64, MAX_DEVICES = 128 };

/* Where a buffer lies. A kernel can use pinned memory, and a peer's if the access is direct. */
enum place { PLACE_DEVICE, PLACE_PEER, PLACE_PINNED, PLACE_PAGEABLE };

enum step_kind { STEP_KERNEL, STEP_COPY };
/* The buffers of a copy. */
enum { COPY_FROM, COPY_TO };
/* Steps on one queue run in order, and the queues run side by side. */
enum queue { MAIN_QUEUE, SECOND_QUEUE, QUEUE_COUNT };

/* How a kernel is launched. All zeroes is the plain way; each other way needs its FEATURE. */
struct launch_mode {
    bool is_dependent;       /* it may start before the kernel ahead of it on its queue has ended */
    bool is_cooperative;     /* all of its blocks run at once, and can wait for each other */
    uint32_t cluster_blocks; /* so many do that, and reach each other's shared memory; or 0 */
};

struct step {
    enum step_kind kind;
    enum queue queue;
    char name[KERNEL_NAME_SIZE];        /* the kernel's, or "copy" */
    const struct kernel_entry *kernel;  /* the back end's own, once the step is bound */
    uint8_t buffer_ids[LAUNCH_BUFFERS]; /* the plan's names for the buffers */
    uint64_t offsets[LAUNCH_BUFFERS];   /* in bytes, into each */
    struct memory memory;               /* the addresses of those, once they are allocated */
    uint64_t copy_bytes;

    uint32_t blocks, threads, shared_bytes;
    uint32_t args_size;
    uint64_t args[KERNEL_ARGS_WORDS];
    uint64_t persisting_bytes; /* of the first buffer, pinned in L2 for this launch alone */
    /* Each repeat starts so much further into a kernel's first buffer, or into both of a copy. */
    uint64_t advance_bytes;
    struct launch_mode mode;
};

static inline struct step step_in_round(const struct step *step, uint32_t round)
{
    struct step moved = *step;
    const size_t buffers = step->kind == STEP_COPY ? 2 : 1;
    for (size_t i = 0; step->advance_bytes > 0 && i < buffers; i++)
        moved.memory.buffer[i] = (char *)step->memory.buffer[i] + round * step->advance_bytes;
    return moved;
}

enum timer {
    TIMED_BY_DEVICE,
    TIMED_BY_HOST, /* which does part of the work, as in a copy of pageable memory */
    /* The device gives the time. The cycles are those between the kernel's own clock readings,
     * summed over its warps. */
    TIMED_BY_KERNEL,
};

/* How the observed steps of a sequence run. All zeroes is once, in a stream. */
struct manner {
    enum timer timer;
    bool in_graph;    /* made before the time starts, and launched as one; only for kernels */
    uint32_t repeats; /* of all of them, one time after another; 0 is the same as 1 */
    bool is_brief;   /* it takes microseconds, and only its cycles count; so the probes are short */
    bool fills_link; /* a kernel uses memory across the link, and so holds up all other traffic */
};

/* The last `observed` steps are timed or counted as one. Those before them define the state of
 * memory and caches, and run in order on the main queue. */
struct sequence {
    const struct step *steps;
    size_t count, observed;
    struct manner manner;
};

/* The first of them. */
static inline const struct step *observed_step(struct sequence sequence)
{
    return &sequence.steps[sequence.count - sequence.observed];
}

static inline uint32_t sequence_rounds(struct sequence sequence)
{
    return sequence.manner.repeats > 1 ? sequence.manner.repeats : 1;
}

/* Of a kernel, with a step's threads, shared memory and cluster size. */
struct occupancy {
    uint32_t registers;       /* of a thread; 0 on the emulator */
    uint32_t resident_blocks; /* that the whole GPU runs at once */
};

struct timing {
    double seconds;
    double queue_seconds[QUEUE_COUNT]; /* until each queue ended; 0 unless both had steps */
    double clock_before_hz, clock_after_hz;
    /* While the GPU served someone else: the part of `seconds` that is known to be theirs, and how
     * much more of the sequence may have been. */
    double away_seconds, lost_seconds;
    bool late; /* the timer ran before the launch was queued, or a tool held it up */
    /* Where others were not seen at work but cannot be ruled out: why, and what to try. */
    const char *suspicion;
};

enum { MAX_RANGES = 256 };

/* Starting to count costs far more than a launch, so many sequences share a request. */
struct count_request {
    const char *const *names; /* the vendor's */
    size_t name_count, range_count;
    /* Called for each pass that the names need. It must hand the same sequences to count_range
     * every time, with the ranges in order. */
    bool (*replay)(void *context, struct error *error);
    void *context;

    bool *lacking; /* for each name: starts as false, and is set if this chip has no such counter */
    double *values; /* name_count for each range */
};

/* The other processes that have a GPU open, whether they work or not. The processes in which
 * `gpugauge check` tests the node's other GPUs are not among them. */
struct company {
    uint32_t processes; /* at least so many */
    uint64_t bytes;     /* of the GPU's memory that they are known to hold */
};

/* One open device. Several can be open at once. */
struct session;

struct backend {
    uint32_t abi;
    const char *version;        /* of gpugauge: kernels and their arguments must match too */
    const char *counter_source; /* "cupti", "emulator", or NULL with `count` */

    /* Fails with EXIT_NO_GPU where the machine has none of this kind. */
    bool (*list)(struct device devices[MAX_DEVICES], size_t *count, struct error *error);
    /* The driver's own list, for which no runtime starts. Its devices are only good for reading
     * their records. NULL where `list` touches no GPU either. */
    bool (*list_passively)(struct device devices[MAX_DEVICES], size_t *count, struct error *error);
    /* Also completes the geometry. Close the session even if this fails. */
    bool (*open)(struct device *device, struct session **session, struct error *error);
    void (*close)(struct session *session);

    /* Lets two devices reach each other's memory. Without direct access, copies go through the
     * host. Both may be the same session. A session has one such partner at a time. */
    bool (*pair)(struct session *session, struct session *peer, bool *direct, struct error *error);
    /* Opens neither device. `path` starts as zeroes. NULL where devices have no links to test. */
    bool (*find_path)(const struct device *device, const struct device *peer,
                      struct peer_path *path, struct error *error);

    /* For PLACE_PEER, pass the peer's session. */
    bool (*allocate)(struct session *session, enum place place, uint64_t bytes, void **buffer,
                     struct error *error);
    bool (*release)(struct session *session, enum place place, void *buffer, struct error *error);
    bool (*read)(struct session *session, void *host, const void *buffer, size_t bytes,
                 struct error *error);
    bool (*write)(struct session *session, void *buffer, const void *host, size_t bytes,
                  struct error *error);

    /* Finds a step's kernel, and fails if the step does not suit it or the open device. The calls
     * below take only bound steps. */
    bool (*bind)(const struct geometry *geometry, struct step *step, bool in_graph,
                 struct error *error);
    bool (*occupancy)(struct session *session, const struct step *step, struct occupancy *occupancy,
                      struct error *error);

    /* Each of these returns once the steps have ended. `range` names the observed ones for a
     * profiler, or is NULL. */
    bool (*run)(struct session *session, struct sequence sequence, const char *range,
                struct error *error);
    /* NULL where there is no time to measure. */
    bool (*time)(struct session *session, struct sequence sequence, struct timing *timing,
                 struct error *error);
    /* EXIT_NO_GPU: counters cannot be had here. Both are NULL where they never can. */
    bool (*count)(struct session *session, const struct count_request *request,
                  struct error *error);
    /* Only for the request's `replay` to call. */
    bool (*count_range)(struct session *session, struct sequence sequence, size_t range,
                        struct error *error);

    /* These leave alone what they cannot read, and may be NULL. The first is quick. */
    void (*read_throttle)(struct session *session, struct gpu_state *state);
    void (*read_state)(struct session *session, struct gpu_state *state);
    /* An idle link drops to a low speed, so this is asked straight after copies. */
    void (*read_link)(struct session *session, struct pcie_state *link);
    /* Call it only while this process has the GPU open. It is quick enough to call before each
     * launch. False where the driver does not tell. May be NULL. */
    bool (*read_company)(const struct device *device, struct company *company);
    /* What crosses the host link now, both ways, in B/s. It takes some tens of milliseconds. NAN
     * where the driver does not tell. May be NULL. */
    double (*read_link_traffic)(struct session *session);
    /* It needs no session, since a GPU with bad records may not open. Some readings
     * hold up the driver for a while, and are taken only if that is allowed. */
    void (*read_records)(const struct device *device, bool may_stall_jobs,
                         struct gpu_records *records);
    /* The GPUs that the driver has and `list` left out, unless they belong to other jobs. `lost`
     * starts as zeroes. Returns how many there are. May be NULL. */
    size_t (*find_lost)(const struct device *listed, size_t count, struct lost_gpu *lost,
                        size_t capacity);
};

C_LINKAGE __attribute__((visibility("default"))) const struct backend gpugauge_backend;

#endif
