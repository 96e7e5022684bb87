/* The short cuts against the emulator itself, on random steps over spans that overlap. */
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "kernel/support.h"
#include "shortcuts.h"
#include "suite.h"

enum { SPAN_BYTES = 1 << 20, BUFFER_BYTES = 4 * SPAN_BYTES, STEPS = 150 };

struct side {
    const struct backend *backend;
    unsigned char *buffer;
    struct tally *tally;
};

static struct device devices[MAX_DEVICES];
static struct session *session;
static struct error error;

static struct side side_of(const struct backend *backend, const uint64_t *content)
{
    void *buffer = NULL;
    void *tally = NULL;
    const size_t tally_bytes = TALLY_SLOTS * sizeof(struct tally);
    ck_assert(backend->allocate(session, PLACE_DEVICE, BUFFER_BYTES, &buffer, &error));
    ck_assert(backend->allocate(session, PLACE_DEVICE, tally_bytes, &tally, &error));
    ck_assert(backend->write(session, buffer, content, BUFFER_BYTES, &error));
    memset(tally, 0, tally_bytes);
    return (struct side){backend, buffer, tally};
}

/* Mostly one of the four whole spans. */
static size_t random_offset(uint64_t seed)
{
    return mix(seed) % 8 == 0 ? SPAN_BYTES / 2 : (size_t)(mix(seed) / 8 % 4) * SPAN_BYTES;
}

static struct step random_step(const struct side *side, uint64_t seed)
{
    const size_t from = random_offset(seed + 1), to = random_offset(seed + 2);
    const uint64_t choice = mix(seed) % 16;
    const size_t bytes = mix(seed + 3) % 16 == 0 ? 4096 : SPAN_BYTES;
    struct step step = {.memory.tally = side->tally};
    if (choice < 9 && (from + bytes <= to || to + bytes <= from)) {
        step.kind = STEP_COPY;
        step.copy_bytes = bytes;
        step.memory.buffer[COPY_FROM] = side->buffer + from;
        step.memory.buffer[COPY_TO] = side->buffer + to;
        return step;
    }
    const struct span_args args = {.vectors = bytes / VECTOR_BYTES};
    step.kind = STEP_KERNEL;
    TEXT_SET(step.name, "%s", choice == 9 ? "support_zero" : "support_digest");
    step.blocks = 1;
    step.threads = 32;
    step.args_size = sizeof args;
    memcpy(step.args, &args, sizeof args);
    step.memory.buffer[0] = side->buffer + to;
    ck_assert(side->backend->bind(&devices[0].geometry, &step, false, &error));
    return step;
}

/* Gives the sum of all checksums so far. */
static uint64_t take_step(const struct side *side, uint64_t seed)
{
    const struct step step = random_step(side, seed);
    const struct sequence alone = {.steps = &step, .count = 1, .observed = 1};
    if (side->backend == &gpugauge_backend || !take_shortcut(&step))
        ck_assert_msg(side->backend->run(session, alone, NULL, &error), "%s", error.message);
    /* New content, or everything would soon be zeroes. */
    if (mix(seed + 4) % 8 == 0)
        ck_assert(side->backend->write(session, side->buffer + random_offset(seed + 5), &seed,
                                       sizeof seed, &error));
    uint64_t sum = 0;
    for (size_t i = 0; i < TALLY_SLOTS; i++)
        sum += side->tally[i].checksum;
    return sum;
}

START_TEST(checksums_and_memory_are_those_of_the_emulator)
{
    static uint64_t content[BUFFER_BYTES / sizeof(uint64_t)];
    size_t count = 0;
    ck_assert(gpugauge_backend.list(devices, &count, &error));
    ck_assert(gpugauge_backend.open(&devices[0], &session, &error));
    for (size_t i = 0; i < COUNT_OF(content); i++)
        content[i] = mix(i);
    const struct side slow = side_of(&gpugauge_backend, content);
    const struct side quick = side_of(ready_for_shortcuts(&gpugauge_backend), content);
    for (uint64_t step = 0; step < STEPS; step++) {
        const uint64_t seed = 8 * (STEPS * (uint64_t)_i + step);
        ck_assert_uint_eq(take_step(&quick, seed), take_step(&slow, seed));
    }
    ck_assert(quick.backend->read(session, content, quick.buffer, BUFFER_BYTES, &error));
    ck_assert(memcmp(content, slow.buffer, BUFFER_BYTES) == 0);
    quick.backend->close(session);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, checksums_and_memory_are_those_of_the_emulator, 0, 3);
}
