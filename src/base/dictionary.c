#include "base/dictionary.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int by_text(const void *first, const void *second)
{
    return strcmp(((const struct word *)first)->text, ((const struct word *)second)->text);
}

struct word *dictionary_find(const struct dictionary *dictionary, const char *text)
{
    struct word *const *found = tfind(&(struct word){.text = text}, &dictionary->tree, by_text);
    return found ? *found : NULL;
}

struct word *dictionary_add(struct dictionary *dictionary, const char *text, struct error *error)
{
    struct word *word = dictionary_find(dictionary, text);
    if (word)
        return word;
    const size_t size = strlen(text) + 1;
    word = malloc(sizeof *word + size);
    if (word)
        *word = (struct word){.text = memcpy(word + 1, text, size), .number = dictionary->count};
    if (!word || !tsearch(word, &dictionary->tree, by_text)) {
        free(word);
        (void)FAIL_NO_MEMORY(error);
        return NULL;
    }
    dictionary->count++;
    return word;
}

bool dictionary_number(struct dictionary *dictionary, const char *text, size_t *number,
                       struct error *error)
{
    const struct word *word = dictionary_add(dictionary, text, error);
    if (word)
        *number = word->number;
    return word != NULL;
}

void dictionary_free(struct dictionary *dictionary)
{
    tdestroy(dictionary->tree, free);
    *dictionary = (struct dictionary){0};
}
