#include "analysis/compare/matching.h"

#include <stdlib.h>

#include "base/dictionary.h"

/* Each key gets the count of its earlier repeats added, so that the keys of one list all differ. */
static bool number_items(struct list list, key_writer *write_key, struct dictionary *keys,
                         size_t *numbers)
{
    struct dictionary seen = {0};
    bool done = true;
    for (size_t i = 0; done && i < list.count; i++) {
        char key[FIGURE_KEY_SIZE];
        struct error error;
        write_key(list.items, i, key);
        struct word *repeats = dictionary_add(&seen, key, &error);
        TEXT_APPEND(key, KEY_GAP "%zu", repeats ? repeats->value++ : 0);
        done = repeats && dictionary_number(keys, key, &numbers[i], &error);
    }
    dictionary_free(&seen);
    return done;
}

bool match_lists(struct list old, struct list new, key_writer *write_key, struct matching *matching)
{
    const size_t most_keys = old.count + new.count + 1;
    matching->partner = calloc(most_keys, sizeof *matching->partner);
    matching->is_taken = calloc(most_keys, sizeof *matching->is_taken);
    /* The new list goes first, so that its keys are numbered by their positions. */
    struct dictionary keys = {0};
    const bool done = matching->partner && matching->is_taken &&
                      number_items(new, write_key, &keys, matching->partner) &&
                      number_items(old, write_key, &keys, matching->partner);
    for (size_t i = 0; done && i < old.count; i++)
        matching->is_taken[matching->partner[i]] = true;
    dictionary_free(&keys);
    return done;
}

void matching_free(struct matching *matching)
{
    free(matching->partner);
    free(matching->is_taken);
}
