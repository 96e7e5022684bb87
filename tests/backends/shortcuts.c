#include "shortcuts.h"

#include <string.h>

#include "base/arithmetic.h"
#include "kernel/support.h"

struct span {
    void *start;
    size_t bytes;
};

/* A write that is put off until something needs it. Most are replaced before that. No promise
 * overlaps the source or the target of another, so they can be kept in any order. */
static struct promise {
    struct span target;
    void *source; /* NULL for zeroes */
} promises[8];

/* Of memory that has not changed since, and that no promise will change. */
static struct digest {
    struct span span;
    uint64_t checksum;
} digests[8];

static size_t promise_count, digest_count;
static const struct backend *plain;

static bool are_same(struct span a, struct span b)
{
    return a.start == b.start && a.bytes == b.bytes;
}

static bool overlap(struct span a, struct span b)
{
    const uintptr_t distance = (uintptr_t)b.start - (uintptr_t)a.start;
    return distance < a.bytes || -distance < b.bytes;
}

static void keep_promises(void)
{
    for (const struct promise *promise = promises; promise < promises + promise_count; promise++)
        if (promise->source)
            memcpy(promise->target.start, promise->source, promise->target.bytes);
        else
            memset(promise->target.start, 0, promise->target.bytes);
    promise_count = digest_count = 0;
}

static void before_using(struct span span)
{
    bool matters = false;
    for (const struct promise *promise = promises; promise < promises + promise_count; promise++)
        matters |= overlap(span, promise->target) ||
                   (promise->source &&
                    overlap(span, (struct span){promise->source, promise->target.bytes}));
    for (size_t i = 0; i < digest_count; i++)
        matters |= overlap(span, digests[i].span);
    if (matters)
        keep_promises();
}

/* Where the content of the span really is, or NULL if it is zeroes. */
static void *content_of(struct span span)
{
    for (size_t i = 0; i < promise_count; i++) {
        if (are_same(span, promises[i].target))
            return promises[i].source;
        if (overlap(span, promises[i].target))
            keep_promises();
    }
    return span.start;
}

static void promise_write(struct span target, void *source)
{
    for (size_t i = 0; i < promise_count; i++)
        if (are_same(target, promises[i].target))
            promises[i] = promises[--promise_count];
    before_using(target);
    if (promise_count == COUNT_OF(promises))
        keep_promises();
    promises[promise_count++] = (struct promise){target, source};
}

static bool copy(struct span target, void *from)
{
    const struct span source = {content_of((struct span){from, target.bytes}), target.bytes};
    if (source.start && overlap(source, target))
        return source.start == target.start;
    promise_write(target, source.start);
    return true;
}

static void zero(struct span span)
{
    if (span.bytes >= MIB) {
        promise_write(span, NULL);
        return;
    }
    before_using(span);
    memset(span.start, 0, span.bytes);
}

static uint64_t checksum_of(struct span span)
{
    span.start = content_of(span);
    if (!span.start)
        return 0;
    for (size_t i = 0; i < digest_count; i++)
        if (are_same(span, digests[i].span))
            return digests[i].checksum;
    const struct vector *vectors = span.start;
    uint64_t checksum = 0;
    for (size_t i = 0; i < span.bytes / VECTOR_BYTES; i++)
        checksum += weighted_words(vectors[i], i);
    if (digest_count < COUNT_OF(digests))
        digests[digest_count++] = (struct digest){span, checksum};
    return checksum;
}

bool take_shortcut(const struct step *step)
{
    void *const *buffers = step->memory.buffer;
    if (step->kind == STEP_COPY)
        return step->copy_bytes >= MIB &&
               copy((struct span){buffers[COPY_TO], (size_t)step->copy_bytes}, buffers[COPY_FROM]);
    struct span_args args;
    memcpy(&args, step->args, sizeof args);
    const struct span span = {buffers[0], (size_t)args.vectors * VECTOR_BYTES};
    if (strcmp(step->name, "support_zero") == 0) {
        zero(span);
        return true;
    }
    if (strcmp(step->name, "support_digest") != 0)
        return false;
    const uint64_t checksum = checksum_of(span);
    before_using((struct span){step->memory.tally, sizeof *step->memory.tally});
    step->memory.tally->checksum += checksum;
    return true;
}

static bool release(struct session *session, enum place place, void *buffer, struct error *error)
{
    keep_promises();
    return plain->release(session, place, buffer, error);
}

static void close_session(struct session *session)
{
    keep_promises();
    plain->close(session);
}

static bool read_back(struct session *session, void *host, const void *buffer, size_t bytes,
                      struct error *error)
{
    before_using((struct span){(void *)buffer, bytes});
    return plain->read(session, host, buffer, bytes, error);
}

static bool write_buffer(struct session *session, void *buffer, const void *host, size_t bytes,
                         struct error *error)
{
    before_using((struct span){buffer, bytes});
    return plain->write(session, buffer, host, bytes, error);
}

static bool run(struct session *session, struct sequence sequence, const char *range,
                struct error *error)
{
    keep_promises();
    return plain->run(session, sequence, range, error);
}

static bool count_range(struct session *session, struct sequence sequence, size_t range,
                        struct error *error)
{
    keep_promises();
    return plain->count_range(session, sequence, range, error);
}

const struct backend *ready_for_shortcuts(const struct backend *emulator)
{
    static struct backend ready;
    plain = emulator;
    ready = *emulator;
    ready.release = release;
    ready.close = close_session;
    ready.read = read_back;
    ready.write = write_buffer;
    ready.run = run;
    ready.count_range = count_range;
    return &ready;
}
