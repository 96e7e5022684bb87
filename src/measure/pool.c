#include "measure/pool.h"

#include "base/arithmetic.h"

uint64_t pool_layout(const struct plan *plan, uint64_t offsets[ALL_BUFFERS])
{
    /* As a driver would: large buffers start on a large page, and the small ones follow them. */
    const uint64_t large_page = 2 * MIB;
    const uint64_t small_page = 4 * KIB;
    uint64_t end = 0;
    for (int large = 1; large >= 0; large--)
        for (size_t id = 0; id < ALL_BUFFERS; id++) {
            const struct buffer *buffer = &plan->buffers[id];
            const uint64_t page = large ? large_page : small_page;
            if (buffer->place != PLACE_DEVICE || buffer->bytes == 0 ||
                (buffer->bytes >= large_page) != large)
                continue;
            offsets[id] = saturating_multiply(divide_up(end, page), page);
            end = saturating_add(offsets[id], buffer->bytes);
        }
    return end;
}

bool pool_release(struct pool *pool, const struct backend *backend, struct session *session,
                  struct error *error)
{
    void *start = pool->start;
    pool->start = NULL;
    pool->bytes = 0;
    return !start || backend->release(session, PLACE_DEVICE, start, error);
}

bool pool_reserve(struct pool *pool, const struct backend *backend, struct session *session,
                  uint64_t bytes, struct error *error)
{
    if (bytes <= pool->bytes)
        return true;
    void *start = NULL;
    if (!pool_release(pool, backend, session, error) ||
        !backend->allocate(session, PLACE_DEVICE, bytes, &start, error))
        return false;
    pool->start = start;
    pool->bytes = bytes;
    return true;
}

void *pool_take_pinned(struct pool *pool, const struct buffer *wanted)
{
    const struct buffer *kept = &pool->pinned_for;
    if (wanted->place != PLACE_PINNED || wanted->bytes != kept->bytes ||
        wanted->is_on_node != kept->is_on_node || wanted->node != kept->node)
        return NULL;
    void *memory = pool->pinned;
    pool->pinned = NULL;
    return memory;
}

bool pool_keep_pinned(struct pool *pool, const struct backend *backend, struct session *session,
                      void *memory, const struct buffer *buffer, struct error *error)
{
    void *older = pool->pinned;
    pool->pinned = memory;
    pool->pinned_for = *buffer;
    return !older || backend->release(session, PLACE_PINNED, older, error);
}
