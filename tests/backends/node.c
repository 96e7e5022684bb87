#include "node.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "../../bench/memory-test/args.h"
#include "base/arithmetic.h"
#include "base/text.h"
#include "kernel/support.h"
#include "script.h"

void node_shape(struct geometry *geometry, size_t *count)
{
    if (!scripted("gpus="))
        return;
    *count = (size_t)scripted_number("gpus");
    geometry->sample_cycles = 16;
    geometry->clock_hz = 2e9; /* so that its two units can keep its memory busy */
    geometry->others_hold_memory = scripted("tenant") ? TRISTATE_YES : TRISTATE_NO;
}

/* Each GPU has a process of its own, which learns here which GPU that is. */
static void forget_words_of_others(uint32_t index)
{
    char script[256];
    char own[16];
    TEXT_SET(script, "%s", getenv("SCRIPT") ? getenv("SCRIPT") : "");
    TEXT_SET(own, "gpu%" PRIu32 ":", index);
    char *colon = strchr(script, ':');
    if (colon && !strstr(script, own)) {
        *colon = '\0';
        setenv("SCRIPT", script, 1);
    }
}

/* False for a step that is left to the emulator. */
static bool run_on_host(const struct step *step)
{
    struct span_args span;
    memcpy(&span, step->args, sizeof span);
    struct vector *data = step->memory.buffer[0];
    if (strcmp(step->name, "support_zero") == 0) {
        memset(data, 0, (size_t)span.vectors * sizeof *data);
        return true;
    }
    if (strcmp(step->name, "support_digest") != 0)
        return false;
    uint64_t checksum = 0;
    for (uint64_t i = 0; i < span.vectors; i++)
        checksum += weighted_words(data[i], i);
    step->memory.tally->checksum += checksum;
    return true;
}

bool node_run(const struct backend *emulator, struct session *session, struct sequence sequence,
              struct error *error)
{
    if (!scripted("gpus="))
        return emulator->run(session, sequence, NULL, error);
    for (const struct step *step = sequence.steps; step < sequence.steps + sequence.count; step++) {
        const struct sequence alone = {.steps = step, .count = 1, .observed = 1};
        if (!run_on_host(step) && !emulator->run(session, alone, NULL, error))
            return false;
    }
    return true;
}

static void time_memory_test(const struct step *launch, struct timing *timing)
{
    struct memory_record *record = launch->memory.buffer[RECORD];
    const uint32_t extra = scripted("slowregion") ? 100 : 0;
    for (size_t pass = 0; pass < PASSES; pass++)
        for (uint32_t region = 0; region <= REGIONS; region++)
            record->ticks[pass][region].x = 1 + 100 * region + (region > 4 ? extra : 0);
    const double bytes = (double)launch->blocks * TILE_VECTORS * VECTOR_BYTES * PASSES;
    timing->seconds = bytes / (scripted("slowdram") ? 45e9 : 90e9);
}

/* ./links shows in which order the processes used their links. */
static void time_copy(const struct step *copy, struct timing *timing)
{
    FILE *file = fopen("links", "a");
    if (file) {
        fprintf(file, "%ld\n", (long)getpid());
        (void)fclose(file);
    }
    static uint64_t copies;
    const bool crawls = scripted("crawling") || ++copies <= scripted_number("drowsy");
    const double bandwidth = crawls               ? 6e9
                             : scripted("gen3")   ? 13e9
                             : scripted("uplink") ? 26e9
                                                  : 55e9;
    timing->seconds = (double)copy->copy_bytes / bandwidth;
}

/* Alone, a copy gets 50 GB/s. Side by side, that on the main queue gets 30 and the other 40. */
static void time_lopsided_copies(const struct step *copies, struct timing *timing)
{
    const double bytes[] = {(double)copies[0].copy_bytes, (double)copies[1].copy_bytes};
    const double rates[] = {30e9, 40e9};
    const double together = fmin(bytes[0] / rates[0], bytes[1] / rates[1]);
    for (size_t i = 0; i < QUEUE_COUNT; i++)
        timing->queue_seconds[i] = scripted("oneengine")
                                       ? (bytes[0] + (double)i * bytes[1]) / 50e9
                                       : together + (bytes[i] - together * rates[i]) / 50e9;
    timing->seconds = fmax(timing->queue_seconds[0], timing->queue_seconds[1]);
}

void node_time(struct sequence sequence, struct timing *timing)
{
    const struct step *launch = observed_step(sequence);
    if (!scripted("gpus="))
        return;
    timing->clock_before_hz *= 2;
    timing->clock_after_hz *= 2;
    if (strstr(launch->name, "memory_test"))
        time_memory_test(launch, timing);
    if (launch->kind == STEP_COPY)
        time_copy(launch, timing);
    if (launch->kind == STEP_COPY && sequence.observed == 2 && scripted("lopsided"))
        time_lopsided_copies(launch, timing);
    while (launch->kind == STEP_COPY && scripted("frozen"))
        pause();
    if (strstr(launch->name, "compute") && scripted("latecomer"))
        timing->lost_seconds = timing->seconds;
    if (launch->kind == STEP_COPY && scripted("killed"))
        raise(SIGKILL);
    if (launch->kind == STEP_COPY && scripted("aborts")) {
        prctl(PR_SET_DUMPABLE, 0);
        abort();
    }
    static int loads;
    const bool is_load = strstr(launch->name, "compute") && sequence.observed > 1;
    if (is_load && ++loads == 4 && scripted("impatient"))
        kill(getppid(), SIGTERM);
    if (is_load && scripted("sluggish")) {
        timing->clock_before_hz /= 5;
        timing->clock_after_hz /= 5;
        timing->seconds *= 5;
    }
    static int computations;
    if (strstr(launch->name, "compute") && scripted("miscounts"))
        launch->memory.tally->checksum += ++computations == 1;
    if (is_load && scripted("wrongsum"))
        launch->memory.tally->checksum += loads == 3;
}

void node_read_state(struct gpu_state *state)
{
    if (scripted("noecc"))
        state->ecc = TRISTATE_NO;
    if (scripted("sliced"))
        state->mig = TRISTATE_YES;
    if (scripted("lowered"))
        state->power_limit = 250;
    if (scripted("frugal"))
        state->power = 90;
}

void node_read_records(const struct device *device, struct gpu_records *records)
{
    static double earlier_readings;
    forget_words_of_others(device->index);
    if (scripted("mute"))
        return;
    double *values = records->values;
    values[RECORD_UNCORRECTED_ERRORS] = scripted("uncorrected");
    values[RECORD_CORRECTED_ERRORS] = 40 + earlier_readings * scripted("correcting");
    values[RECORD_REMAP_PENDING] = scripted("pending");
    values[RECORD_REMAP_FAILED] = scripted("unmappable");
    values[RECORD_SRAM_WORN] = scripted("worn");
    values[RECORD_NEEDS_RECOVERY] = scripted("recovery");
    values[RECORD_LINK_REPLAYS] = 9 + earlier_readings * (double)scripted_number("replays");
    TEXT_SET(records->recovery, "a reset");
    records->default_power_limit = 300;
    earlier_readings++;
}

size_t node_find_lost(const struct device *listed, size_t count, struct lost_gpu *lost,
                      size_t capacity)
{
    (void)listed;
    if (!scripted("vanished") || capacity == 0)
        return 0;
    TEXT_SET(lost->device.name, "Scripted %zu", count);
    TEXT_SET(lost->why, "the driver cannot reach it");
    return 1;
}
