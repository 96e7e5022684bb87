#include "words.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static const char known_words[] =
    "a4000 aborts advice aged arrives boost brake capped clock clockless copier correcting "
    "corrupt crash crawling dead deaf display doubled driverless drowsy exclusive fabricless "
    "fades favours frames frozen frugal game gddr gen3 glitch gpus hang hidden hot hungry idle "
    "impatient impossible inforom instinct interrupt joins killed lacking laptop late latecomer "
    "leisurely libraryless lingers linked locked lodger lonely lopsided lowered lucky masked "
    "miscount "
    "miscounts mps mute mx150 neighbour newcomer nobrake nodram noecc noisy oneengine opaque "
    "peaking pending picoseconds pins recovery refused replays rtx3090 sagging seed seizes sickens "
    "simmers single "
    "sliced slowdram slowregion sluggish snaps stalls straggler stranger stuck stumble stutters "
    "swells "
    "tenant timeout turing uncorrected unknown unmappable uplink vanished visitor wakes weak "
    "wobbly worn wrongsum ";

static struct phrase own_label;

/* Gives the length of the next word, and moves `text` to it. */
static size_t next_word(const char **text)
{
    *text += strspn(*text, " ");
    return strcspn(*text, " ");
}

static bool is_label(const char *word, size_t length)
{
    return strncmp(word, "gpu", 3) == 0 && length == 4 + strspn(word + 3, "0123456789") &&
           word[length - 1] == ':';
}

/* What follows the word in `text`, or NULL. */
static const char *after(const char *text, const char *word, size_t word_length)
{
    bool holds_here = true;
    for (size_t length = next_word(&text); length > 0; text += length, length = next_word(&text))
        if (is_label(text, length))
            holds_here = strncmp(text, own_label.text, length) == 0;
        else if (holds_here && strcspn(text, "= ") == word_length &&
                 strncmp(text, word, word_length) == 0)
            return text + word_length;
    return NULL;
}

static const char *script(void)
{
    return getenv("SCRIPT") ? getenv("SCRIPT") : "";
}

/* A test may expect the very status that a refusal gives, so the mark of lib.sh is left too. */
static bool is_known(const char *word, size_t length)
{
    if (after(known_words, word, length))
        return true;
    FILE *mark = fopen(".failed", "w");
    if (mark)
        (void)fclose(mark);
    return false;
}

bool script_check(struct error *error)
{
    const char *text = script();
    for (size_t length = next_word(&text); length > 0; text += length, length = next_word(&text))
        if (!is_label(text, length) && !is_known(text, strcspn(text, "= ")))
            return FAIL(error, EXIT_CANNOT_RUN, "SCRIPT has the unknown word '%.*s'", (int)length,
                        text);
    return true;
}

void script_choose_gpu(uint32_t index)
{
    TEXT_SET(own_label.text, "gpu%" PRIu32 ":", index);
}

bool scripted(const char *word)
{
    return is_known(word, strlen(word)) && after(script(), word, strlen(word));
}

uint64_t scripted_number(const char *word)
{
    const char *rest = scripted(word) ? after(script(), word, strlen(word)) : "";
    return rest && rest[0] == '=' ? strtoull(rest + 1, NULL, 10) : 0;
}

bool scripted_at(const char *word, uint64_t launch)
{
    return scripted_number(word) == launch;
}
