#include "backend/emulator/memory.h"

#include <stdlib.h>
#include <string.h>

#include "backend/emulator/machine.h"
#include "base/text.h"

enum { MAX_ALLOCATIONS = 64 };

static struct allocation {
    unsigned char *start; /* NULL in a free slot */
    size_t bytes;
    const struct session *owner;
    enum place place;
} allocations[MAX_ALLOCATIONS];

static struct allocation *allocation_at(const void *start)
{
    for (size_t i = 0; i < MAX_ALLOCATIONS; i++)
        if (allocations[i].start == start)
            return &allocations[i];
    return NULL;
}

static const struct allocation *allocation_around(const void *pointer, uint64_t bytes)
{
    for (size_t i = 0; i < MAX_ALLOCATIONS; i++) {
        const uintptr_t offset = (uintptr_t)pointer - (uintptr_t)allocations[i].start;
        if (offset < allocations[i].bytes && bytes <= allocations[i].bytes - offset)
            return &allocations[i];
    }
    return NULL;
}

bool memory_allocate(struct session *session, enum place place, uint64_t bytes, void **buffer,
                     struct error *error)
{
    struct allocation *allocation = allocation_at(NULL);
    if (!allocation || bytes > session->geometry.memory_bytes ||
        posix_memalign(buffer, VECTOR_BYTES, (size_t)bytes) != 0)
        return FAIL(error, EXIT_CANNOT_RUN, "the emulator cannot have %s; try a smaller size",
                    format_bytes(bytes).text);
    /* Rubbish, so that a kernel that counts on zeroes fails here too. */
    memset(*buffer, 0xa5, (size_t)bytes);
    *allocation = (struct allocation){*buffer, (size_t)bytes, session, place};
    return true;
}

static void forget(struct allocation *allocation)
{
    free(allocation->start);
    *allocation = (struct allocation){.start = NULL};
}

bool memory_release(struct session *session, enum place place, void *buffer, struct error *error)
{
    struct allocation *allocation = allocation_at(buffer);
    if (!allocation || allocation->owner != session || allocation->place != place)
        return FAIL(error, EXIT_CANNOT_RUN, "the emulator was asked to free an unknown buffer");
    forget(allocation);
    return true;
}

void memory_release_all(const struct session *session)
{
    for (size_t i = 0; i < MAX_ALLOCATIONS; i++)
        if (allocations[i].owner == session)
            forget(&allocations[i]);
}

bool memory_read(struct session *session, void *host, const void *buffer, size_t bytes,
                 struct error *error)
{
    if (memory_address(session, buffer, bytes) == 0)
        return FAIL(error, EXIT_CANNOT_RUN, "the emulator was asked to read outside its memory");
    memcpy(host, buffer, bytes);
    return true;
}

bool memory_write(struct session *session, void *buffer, const void *host, size_t bytes,
                  struct error *error)
{
    if (memory_address(session, buffer, bytes) == 0)
        return FAIL(error, EXIT_CANNOT_RUN, "the emulator was asked to write outside its memory");
    memcpy(buffer, host, bytes);
    return true;
}

bool memory_copy(void *to, const void *from, uint64_t bytes, struct error *error)
{
    if (!allocation_around(to, bytes) || !allocation_around(from, bytes))
        return FAIL(error, EXIT_CANNOT_RUN, "the emulator was asked to copy outside its memory");
    if ((uintptr_t)to - (uintptr_t)from < bytes || (uintptr_t)from - (uintptr_t)to < bytes)
        return FAIL(error, EXIT_CANNOT_RUN, "the emulator was asked to copy memory onto itself");
    memcpy(to, from, (size_t)bytes);
    return true;
}

uint64_t memory_address(const struct session *session, const void *pointer, size_t bytes)
{
    const struct allocation *allocation = allocation_around(pointer, bytes);
    if (!allocation || allocation->place == PLACE_PAGEABLE ||
        (allocation->owner != session && allocation->owner != session->direct_peer))
        return 0;
    return (uint64_t)(allocation - allocations + 1) * ALLOCATION_PITCH +
           ((uintptr_t)pointer - (uintptr_t)allocation->start);
}
