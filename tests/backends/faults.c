/* The emulator with one fault, at the first chance in a benchmark's own kernel. $FAULT is `flip`
 * (one bit of one value), `drop` (one update) or `crash` (the launch). */
#include "faults.h"

#include <stdlib.h>
#include <string.h>

#include "backend/emulator/machine.h"

static bool strikes(const char *fault)
{
    static bool struck;
    if (struck || strncmp(machine->launch->name, "support_", strlen("support_")) == 0)
        return false;
    const char *wanted = getenv("FAULT");
    if (wanted && strcmp(wanted, "crash") == 0)
        machine_fault("the test asked for it");
    struck = !wanted || strcmp(wanted, fault) == 0;
    return wanted && struck;
}

uint32_t faulty_word(uint32_t value)
{
    return strikes("flip") ? value ^ 1 : value;
}

struct vector faulty_vector(struct vector value)
{
    value.x = faulty_word(value.x);
    return value;
}

const void *faulty_pointer(const void *value)
{
    return strikes("flip") ? (const char *)value + 1 : value;
}

bool update_arrives(void)
{
    return !strikes("drop");
}

#undef memory_copy

/* With FAULT=copy=N, the Nth copy loses its last byte. */
bool memory_copy(void *to, const void *from, uint64_t bytes, struct error *error)
{
    static unsigned long copies;
    static const char word[] = "copy=";
    const char *wanted = getenv("FAULT");
    const bool loses = wanted && strncmp(wanted, word, strlen(word)) == 0 &&
                       strtoul(wanted + strlen(word), NULL, 10) == ++copies;
    return sound_memory_copy(to, from, bytes - loses, error);
}
