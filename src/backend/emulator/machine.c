/* Runs threads as fibers, and hands their accesses to the model warp by warp. */
#include "backend/emulator/machine.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "backend/lookup.h"
#include "base/arithmetic.h"

struct session *machine;

static bool map_blocks(struct session *session, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!session->residents[i]) {
            void *block = mmap(NULL, sizeof(struct block), PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
            if (block == MAP_FAILED)
                return false;
            session->residents[i] = block;
        }
    return true;
}

void machine_release_blocks(struct session *session)
{
    for (uint32_t i = 0; i < MAX_RESIDENT_BLOCKS && session->residents[i]; i++)
        munmap(session->residents[i], sizeof(struct block));
}

uint32_t machine_cluster_blocks(void)
{
    return (uint32_t)larger(machine->launch->mode.cluster_blocks, 1);
}

void machine_yield(enum thread_state state)
{
    machine->current->state = state;
    swapcontext(machine->current->context, &machine->scheduler);
}

void machine_fault(const char *cause)
{
    machine->fault = cause;
    for (;;)
        machine_yield(THREAD_DONE);
}

/* A fiber goes on to the next new thread when one ends, so most kernels need only one. */
static void run_new_threads(void)
{
    const struct step *launch = machine->launch;
    struct block *block = machine->block;
    ucontext_t *own_context = &block->fibers[block->started];
    while (block->started < launch->threads) {
        struct thread *thread = machine->current = &block->threads[block->started++];
        thread->context = own_context;
        thread->is_early = launch->mode.is_dependent;
        thread->traced = thread->consumed = thread->loads_in_flight = 0;
        ((emulated_kernel *)launch->kernel->function)(launch->memory, launch->args);
        thread->state = THREAD_DONE;
    }
}

static void start_fiber(void)
{
    if (getcontext(&machine->block->fibers[machine->block->started]) != 0) {
        machine->fault = "the host cannot switch between threads";
        return;
    }
    ucontext_t *fiber = &machine->block->fibers[machine->block->started];
    fiber->uc_stack.ss_sp = machine->block->stacks[machine->block->started];
    fiber->uc_stack.ss_size = STACK_BYTES;
    fiber->uc_link = &machine->scheduler;
    makecontext(fiber, run_new_threads, 0);
    swapcontext(&machine->scheduler, fiber);
}

static const struct access *next_access(const struct thread *thread)
{
    return thread->consumed < thread->traced ? &thread->trace[thread->consumed] : NULL;
}

/* Lanes whose next access is at the same site form one request. The earliest site in the source
 * goes first, so that lanes meet again after a branch or a loop. */
static bool take_request(struct thread *lanes, struct request *request)
{
    const struct access *first = NULL;
    for (uint32_t lane = 0; lane < machine->geometry.warp; lane++) {
        const struct access *next = next_access(&lanes[lane]);
        if (next && (!first || next->site < first->site))
            first = next;
    }
    for (uint32_t lane = 0; first && lane < machine->geometry.warp; lane++) {
        const struct access *next = next_access(&lanes[lane]);
        const bool joins = next && next->site == first->site && next->width == first->width &&
                           next->policy == first->policy;
        request->lanes[lane] = joins ? next : NULL;
        lanes[lane].consumed += joins;
    }
    request->first = first;
    return first != NULL;
}

static void count_traces(void)
{
    const uint32_t threads = machine->launch->threads;
    for (bool any = true; any;) {
        any = false;
        for (uint32_t first = 0; first < threads; first += machine->geometry.warp) {
            struct request request;
            if (take_request(&machine->block->threads[first], &request)) {
                model_request(machine->model, machine->block->index, &request);
                any = true;
            }
        }
    }
    for (uint32_t i = 0; i < threads; i++)
        machine->block->threads[i].traced = machine->block->threads[i].consumed = 0;
}

static uint32_t threads_in(enum thread_state state)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < machine->launch->threads; i++)
        count += machine->block->threads[i].state == state;
    return count;
}

static void resume_threads_in(enum thread_state state)
{
    for (uint32_t i = 0; i < machine->launch->threads && !machine->fault; i++)
        if (machine->block->threads[i].state == state) {
            machine->current = &machine->block->threads[i];
            swapcontext(&machine->scheduler, machine->current->context);
        }
}

/* Lets the warp go on if all of its lanes have arrived. */
static void meet(struct thread *lanes)
{
    const uint32_t warp = machine->geometry.warp;
    const size_t bytes = lanes->offered_bytes;
    for (uint32_t lane = 0; lane < warp; lane++)
        if (lanes[lane].state != THREAD_AT_RENDEZVOUS || lanes[lane].offered_bytes != bytes)
            return;
    for (uint32_t lane = 0; lane < warp; lane++)
        memcpy(lanes->gathered + lane * bytes, lanes[lane].offered, bytes);
    for (uint32_t lane = 0; lane < warp; lane++) {
        if (lanes[lane].gathered != lanes->gathered)
            memcpy(lanes[lane].gathered, lanes->gathered, warp * bytes);
        lanes[lane].state = THREAD_READY;
    }
}

/* Until the block has ended, or waits for other blocks. */
static void run_block(void)
{
    const uint32_t threads = machine->launch->threads;
    while (!machine->fault) {
        if (machine->model)
            count_traces();
        const enum thread_state state = machine->block->threads[0].state;
        if (state > THREAD_AT_BARRIER && threads_in(state) == threads) {
            machine->block->is_running = state != THREAD_DONE;
            return;
        }
        for (uint32_t first = 0; first < threads; first += machine->geometry.warp)
            meet(&machine->block->threads[first]);
        if (threads_in(THREAD_READY) > 0) {
            resume_threads_in(THREAD_READY);
        } else if (threads_in(THREAD_AT_BARRIER) == threads) {
            if (machine->model)
                model_count(machine->model, COUNTER_BARRIERS, threads / machine->geometry.warp);
            resume_threads_in(THREAD_AT_BARRIER);
        } else {
            machine->fault = threads_in(THREAD_AT_RENDEZVOUS) > 0
                                 ? "only some lanes reached an instruction of the whole warp"
                                 : "only some threads reached a barrier";
        }
    }
}

static void start_block(struct block *block, uint32_t index)
{
    const uint32_t threads = machine->launch->threads;
    machine->block = block;
    block->index = index;
    block->is_running = true;
    /* As on a GPU, shared memory starts out as rubbish. */
    memset(block->shared, 0xa5, machine->launch->shared_bytes);
    for (block->started = 0; block->started < threads && !machine->fault;)
        start_fiber();
    if (machine->model)
        model_count(machine->model, COUNTER_WARPS, threads / machine->geometry.warp);
    run_block();
}

/* Lets the blocks go on if all of them have arrived. */
static bool pass(enum thread_state barrier, struct block **blocks, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (blocks[i]->threads[0].state != barrier)
            return false;
    for (uint32_t i = 0; i < count; i++) {
        machine->block = blocks[i];
        resume_threads_in(barrier);
        run_block();
    }
    return true;
}

/* Each block runs as far ahead of the next as it may, so that a missing barrier shows. */
static void run_together(uint32_t first_index, uint32_t count)
{
    struct block **blocks = machine->residents;
    const uint32_t cluster = machine_cluster_blocks();
    for (uint32_t i = 0; i < count; i++)
        blocks[i]->is_running = false;
    for (uint32_t i = 0; i < count; i++)
        start_block(blocks[i], first_index + i);
    for (bool passed = true; passed && !machine->fault;) {
        passed = pass(THREAD_AT_GRID_BARRIER, blocks, count);
        for (uint32_t first = 0; first < count; first += cluster)
            passed |= pass(THREAD_AT_CLUSTER_BARRIER, blocks + first, cluster);
    }
    for (uint32_t i = 0; i < count && !machine->fault; i++)
        if (blocks[i]->is_running)
            machine->fault = "only some blocks reached a barrier";
}

/* The units are few and small, so one block or one cluster always fits, up to the fixed limit. */
bool machine_occupancy(struct session *session, const struct step *launch,
                       struct occupancy *occupancy, struct error *error)
{
    (void)error;
    const struct geometry *geometry = &session->geometry;
    const uint64_t cluster = larger(launch->mode.cluster_blocks, 1);
    const uint64_t per_unit = smaller(geometry->max_unit_threads / larger(launch->threads, 1),
                                      geometry->shared_bytes / larger(launch->shared_bytes, 1));
    const uint64_t blocks =
        smaller(larger(larger(per_unit, 1) * geometry->units, cluster), MAX_RESIDENT_BLOCKS);
    *occupancy = (struct occupancy){.resident_blocks = (uint32_t)(blocks - blocks % cluster)};
    return true;
}

bool machine_launch(struct session *session, const struct step *launch, struct error *error)
{
    const uint32_t together = blocks_together(launch);
    struct occupancy occupancy;
    if (!machine_occupancy(session, launch, &occupancy, error) ||
        !blocks_fit(launch, occupancy, error))
        return false;
    if (!map_blocks(session, together))
        return FAIL_NO_MEMORY(error);
    machine = session;
    machine->launch = launch;
    machine->fault = NULL;
    if (launch->blocks == 0 || launch->threads == 0 || launch->threads > MAX_BLOCK_THREADS ||
        launch->threads % machine->geometry.warp != 0 ||
        launch->shared_bytes > machine->geometry.shared_bytes)
        machine->fault = "the launch shape is impossible";
    if (machine->model)
        model_begin_launch(machine->model, memory_address(machine, launch->memory.buffer[0], 1),
                           launch->persisting_bytes);
    for (uint32_t first = 0; first < launch->blocks && !machine->fault; first += together)
        run_together(first, together);
    return !machine->fault || FAIL(error, EXIT_CANNOT_RUN, "%s failed on the emulator: %s",
                                   launch->name, machine->fault);
}
