/* Passes for the CUDA back end with two GPUs. The emulator in $EMULATOR does the work; times,
 * states and failures follow the script. Each observed launch adds a line to ./launches. */
#include "config.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "counters/map.h"
#include "node.h"
#include "script.h"
#include "shortcuts.h"

extern struct backend table __asm__("gpugauge_backend");
static const struct backend *emulator;
static struct device gpu;
static uint64_t timed_launches;
/* By the GPUs' indices. */
static const struct session *sessions[MAX_DEVICES];
static const struct session *last_peer;

static bool note(const char *purpose, const struct step *launch, struct error *error)
{
    FILE *file = fopen("launches", "a");
    if (file)
        fprintf(file, "%s %s %" PRIu32 "\n", purpose, launch->name, launch->threads);
    return (file && fclose(file) == 0) || FAIL(error, EXIT_CANNOT_RUN, "cannot write ./launches");
}

static bool note_text(const char *purpose, const char *text, struct error *error)
{
    struct step step = {.threads = 0};
    TEXT_SET(step.name, "%s", text);
    return note(purpose, &step, error);
}

static bool list(struct device devices[MAX_DEVICES], size_t *count, struct error *error)
{
    void *module = dlopen(getenv("EMULATOR"), RTLD_NOW | RTLD_LOCAL);
    emulator = module ? dlsym(module, "gpugauge_backend") : NULL;
    if (!emulator || emulator == &table)
        return FAIL(error, EXIT_CANNOT_RUN, "EMULATOR does not name the emulator's module");
    emulator = ready_for_shortcuts(emulator);
    node_borrow(emulator, &table);
    if (!script_check(error))
        return false;
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible && strstr(visible, "GPU-abc") && !note_text("sees", visible, error))
        return false;
    if (scripted("fabricless"))
        return BLAME(error, CULPRIT_GPU, "the fabric is not ready; start its manager");
    if (scripted("driverless"))
        return FAIL(error, EXIT_CANNOT_RUN, "the driver is broken");
    if (scripted("libraryless")) {
        error_set(error, EXIT_NO_GPU, "its library is missing");
        error->has_unseen_gpus = true;
        return false;
    }
    while (scripted("deaf"))
        nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
    if (!emulator->list(devices, count, error))
        return false;
    for (size_t i = 0; scripted("instinct") && i < *count; i++)
        if (strcmp(devices[i].geometry.architecture, "gfx90a") == 0)
            devices[0] = devices[i];
    devices[0].geometry.emulated = false;
    devices[0].geometry.known = !scripted("unknown");
    if (scripted("turing"))
        TEXT_SET(devices[0].geometry.architecture, "sm_75");
    devices[0].geometry.pin_bandwidth = scripted("pins") || scripted("gpus") ? 100e9 : 0;
    *count = scripted("single") ? 1 : 2;
    node_shape(&devices[0].geometry, count);
    for (uint32_t i = 0; i < *count; i++) {
        devices[i] = (struct device){.index = i, .geometry = devices[0].geometry};
        /* A node's GPUs are of one model. */
        TEXT_SET(devices[i].name, "Scripted %" PRIu32, scripted("gpus") ? 0 : i);
        TEXT_SET(devices[i].uuid, "GPU-abc%" PRIu32, i);
        TEXT_SET(devices[i].pci, "0000:%" PRIu32 "b:00.0", i + 3);
    }
    return true;
}

static bool open_card(struct device *device, struct session **session, struct error *error)
{
    gpu = *device;
    script_choose_gpu(gpu.index);
    if (scripted("dead") && gpu.index == 0)
        return BLAME(error, CULPRIT_GPU, "the card has fallen off the bus");
    if (scripted("exclusive"))
        return BLAME(error, CULPRIT_NEIGHBOUR, "the GPU is in exclusive use");
    const bool opened = (!pair_stage.has_begun || note_text("pairs: open", device->uuid, error)) &&
                        emulator->open(device, session, error);
    sessions[device->index] = *session;
    if (scripted("tenant"))
        device->geometry.free_bytes = scripted_number("tenant") * MIB;
    return opened;
}

static bool find_path(const struct device *device, const struct device *peer,
                      struct peer_path *path, struct error *error)
{
    (void)device, (void)peer, (void)error;
    pair_stage.has_begun = true;
    *path = (struct peer_path){.is_direct = scripted("linked"),
                               .likeness = scripted("linked") ? PATH_DEDICATED : PATH_SHARED,
                               .kind = "a bridge"};
    return true;
}

static bool pair(struct session *session, struct session *peer, bool *direct, struct error *error)
{
    last_peer = peer;
    return emulator->pair(session, peer, direct, error);
}

/* In the process that has all GPUs open. */
static bool time_pair(struct session *session, struct sequence sequence, struct timing *timing,
                      struct error *error)
{
    static uint64_t copies[MAX_DEVICES];
    uint32_t index = 0;
    while (sessions[index] != session)
        index++;
    pair_stage.copies++;
    for (uint32_t end = 0; end < MAX_DEVICES; end++) {
        script_choose_gpu(end);
        const bool takes_part = sessions[end] == session || sessions[end] == last_peer;
        while (takes_part && scripted("stalls"))
            pause();
        if (takes_part && scripted("snaps"))
            return BLAME(error, CULPRIT_GPU, "the link has failed");
    }
    script_choose_gpu(index);
    const double bandwidth = ++copies[index] <= scripted_number("stutters") ? 25e9 : 100e9;
    *timing = (struct timing){.seconds = (double)observed_step(sequence)->copy_bytes / bandwidth,
                              .clock_before_hz = 2e6,
                              .clock_after_hz = 2e6};
    return note("pairs:", observed_step(sequence), error) &&
           node_run(emulator, session, sequence, error);
}

static bool release(struct session *session, enum place place, void *buffer, struct error *error)
{
    const struct step freeing = {.name = "memory"};
    return (place != PLACE_PINNED || note("unpin", &freeing, error)) &&
           (place != PLACE_DEVICE || timed_launches == 0 || note("release", &freeing, error)) &&
           emulator->release(session, place, buffer, error);
}

static bool run(struct session *session, struct sequence sequence, const char *range,
                struct error *error)
{
    return (!range || note(range, observed_step(sequence), error)) &&
           node_run(emulator, session, sequence, error);
}

/* A shell has its background jobs ignore SIGINT. */
static void interrupt(void)
{
    struct sigaction action;
    sigaction(SIGINT, NULL, &action);
    raise(action.sa_handler == SIG_IGN ? SIGTERM : SIGINT);
}

/* As in a driver call that never returns, while the user keeps asking the program to stop. */
static void hang(void)
{
    for (int i = 0; i < 100; i++) {
        raise(SIGTERM);
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
    abort();
}

static bool time_launch(struct session *session, struct sequence sequence, struct timing *timing,
                        struct error *error)
{
    const struct step *launch = observed_step(sequence);
    if (pair_stage.has_begun)
        return time_pair(session, sequence, timing, error);
    const uint64_t number = ++timed_launches;
    if (scripted_at("crash", number))
        return BLAME(error, CULPRIT_GPU, "the launch crashed");
    if (!note("time", launch, error) || !node_run(emulator, session, sequence, error))
        return false;
    *timing = scripted_timing(launch, number);
    node_time(sequence, timing);
    if (scripted("leisurely"))
        nanosleep(&(struct timespec){.tv_nsec = 21000000}, NULL);
    launch->memory.tally->cycles += scripted_cycles(&gpu.geometry, sequence);
    launch->memory.tally->checksum += scripted_at("corrupt", number);
    if (scripted_at("interrupt", number))
        interrupt();
    if (scripted_at("timeout", number)) {
        raise(SIGTERM);
        raise(SIGTERM);
    }
    if (scripted_at("hang", number))
        hang();
    return true;
}

/* Only a metric that leads a plain sum has a counterpart in the emulator. The others read 0. */
static const char *emulated_name(const char *metric)
{
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
        struct formula formula;
        if (nvidia_formula(&gpu.geometry, counter, &formula) && !formula.per &&
            strcmp(formula.terms[0].name, metric) == 0)
            return counter_infos[counter].name;
    }
    return NULL;
}

static bool count(struct session *session, const struct count_request *request, struct error *error)
{
    static uint64_t readings;
    const struct step pass = {.name = "all"};
    if (!note("count", &pass, error))
        return false;
    if (scripted("refused"))
        return FAIL(error, EXIT_NO_GPU, "the driver allows only root to read them");
    const char *emulated[MAX_READINGS];
    for (size_t i = 0; i < request->name_count; i++)
        emulated[i] =
            emulated_name(request->names[i]) ? emulated_name(request->names[i]) : "l1_hits";
    struct count_request translated = *request;
    translated.names = emulated;
    if (!emulator->count(session, &translated, error))
        return false;
    const bool doubled = scripted("doubled") || scripted_at("glitch", ++readings);
    for (size_t i = 0; i < request->name_count; i++) {
        const char *name = request->names[i];
        const bool of_dram = strstr(name, "dram__") != NULL;
        request->lacking[i] = scripted("lacking") || (scripted("nodram") && of_dram);
        double factor = doubled && !strstr(name, "warps_launched") ? 2 : 1;
        /* Error correction that is kept in the DRAM itself, as on a T4. */
        if (scripted("gddr") && of_dram)
            factor = 1.25;
        if (scripted("stuck") || !emulated_name(name))
            factor = 0;
        for (size_t range = 0; range < request->range_count; range++)
            request->values[range * request->name_count + i] *= factor;
    }
    return true;
}

static bool count_range(struct session *session, struct sequence sequence, size_t range,
                        struct error *error)
{
    const struct step *launch = observed_step(sequence);
    static uint64_t launches;
    if (scripted_at("stumble", ++launches))
        return BLAME(error, CULPRIT_GPU, "the launch crashed");
    if (!emulator->count_range(session, sequence, range, error))
        return false;
    launch->memory.tally->checksum += scripted_at("miscount", launches);
    return true;
}

static void read_throttle(struct session *session, struct gpu_state *state)
{
    (void)session;
    state->throttle_known = true;
    state->throttle = scripted_throttle();
}

static void read_state(struct session *session, struct gpu_state *state)
{
    (void)session;
    state->temperature = 320;
    state->power = 250;
    state->power_limit = state->default_power_limit = 300;
    state->ecc = TRISTATE_YES;
    state->mig = TRISTATE_NO;
    node_read_state(state);
}

static void read_link(struct session *session, struct pcie_state *link)
{
    (void)session;
    const struct pcie_link best = {.generation = 5, .width = 16};
    *link = (struct pcie_state){.trained = best, .gpu = best, .slot = best};
    if (scripted("gen3"))
        link->trained.generation = 3;
}

__attribute__((visibility("default"))) struct backend table = {
    .abi = BACKEND_ABI,
    .version = PACKAGE_VERSION,
    .counter_source = "script",
    .list = list,
    .open = open_card,
    .pair = pair,
    .find_path = find_path,
    .release = release,
    .run = run,
    .time = time_launch,
    .count = count,
    .count_range = count_range,
    .read_throttle = read_throttle,
    .read_state = read_state,
    .read_link = read_link,
    .read_company = node_read_company,
    .read_link_traffic = node_read_link_traffic,
    .read_records = node_read_records,
    .find_lost = node_find_lost,
};
