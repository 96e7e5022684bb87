/* Numbers texts from 0, in the order in which they are first seen. Start from all zeroes. */
#ifndef GPUGAUGE_BASE_DICTIONARY_H
#define GPUGAUGE_BASE_DICTIONARY_H

#include <stddef.h>

#include "base/error.h"

struct dictionary {
    void *tree;
    size_t count;
};

/* Between the parts of a key. No name that people choose holds it. */
#define KEY_GAP "\x1f"

struct word {
    const char *text; /* lasts as long as the dictionary */
    size_t number;
    size_t value; /* the caller's own; it starts as 0 */
};

/* Adds the text if it is new, and then `count` grows. NULL if memory is out. */
struct word *dictionary_add(struct dictionary *dictionary, const char *text, struct error *error);
/* NULL if the text was never added. */
struct word *dictionary_find(const struct dictionary *dictionary, const char *text);

/* As dictionary_add, where only the number matters. */
bool dictionary_number(struct dictionary *dictionary, const char *text, size_t *number,
                       struct error *error);

void dictionary_free(struct dictionary *dictionary);

#endif
