/* The emulated device: the blocks that are running, and their threads. */
#ifndef GPUGAUGE_BACKEND_EMULATOR_MACHINE_H
#define GPUGAUGE_BACKEND_EMULATOR_MACHINE_H

#include <ucontext.h>

#include "backend/emulator/access.h"
#include "backend/emulator/memory.h"
#include "backend/emulator/model.h"
#include "kernel/emulator/primitives.h"

enum {
    MAX_BLOCK_THREADS = 1024,
    MAX_SHARED_BYTES = 227 * 1024,
    MAX_RESIDENT_BLOCKS = 16,
    STACK_BYTES = 64 * 1024,
    /* While events are counted, a thread runs this many accesses ahead of the others at most. */
    TRACE_LENGTH = 32,
    MAX_LOADS_IN_FLIGHT = 32,
};

enum thread_state {
    THREAD_READY,
    THREAD_AT_RENDEZVOUS,
    THREAD_AT_BARRIER,
    /* From here on, the rest of its own block cannot let the thread go on. */
    THREAD_AT_CLUSTER_BARRIER,
    THREAD_AT_GRID_BARRIER,
    THREAD_DONE,
};

struct thread {
    enum thread_state state;
    ucontext_t *context;
    bool is_early; /* the kernel ahead may still be running */
    struct access trace[TRACE_LENGTH];
    size_t traced, consumed;
    uint64_t in_flight[MAX_LOADS_IN_FLIGHT]; /* what the loads since its last wait returned */
    size_t loads_in_flight;
    /* At a rendezvous: what it brings, and where it wants what all lanes bring. */
    const void *offered;
    size_t offered_bytes;
    unsigned char *gathered;
};

struct block {
    uint32_t index, started;
    bool is_running;
    struct thread threads[MAX_BLOCK_THREADS];
    unsigned char shared[MAX_SHARED_BYTES];
    ucontext_t fibers[MAX_BLOCK_THREADS];
    unsigned char stacks[MAX_BLOCK_THREADS][STACK_BYTES];
};

struct session {
    struct geometry geometry;
    const struct session *direct_peer; /* whose memory its kernels can use, or NULL */
    struct model *model;               /* NULL unless events are being counted */
    const struct count_request *request;

    const struct step *launch;
    const char *fault;                            /* why the launch failed, or NULL */
    struct block *residents[MAX_RESIDENT_BLOCKS]; /* each is mapped when it is first needed */
    struct block *block;
    struct thread *current;
    ucontext_t scheduler;
};

/* The session whose kernel is running. */
extern struct session *machine;

void machine_release_blocks(struct session *session);
bool machine_occupancy(struct session *session, const struct step *launch,
                       struct occupancy *occupancy, struct error *error);
bool machine_launch(struct session *session, const struct step *launch, struct error *error);

/* Of the running launch. As on a GPU, a block without a cluster is one of its own. */
uint32_t machine_cluster_blocks(void);
/* For the primitives: suspend the running thread, or end the launch. */
void machine_yield(enum thread_state state);
_Noreturn void machine_fault(const char *cause);

#endif
