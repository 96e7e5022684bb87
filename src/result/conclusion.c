#include "result/conclusion.h"

#include <stdarg.h>
#include <string.h>

void result_conclude(struct result *result, const char *format, ...)
{
    char sentence[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    TEXT_JOIN(result->conclusion, " ", "%s", sentence);
}

/* A counter that is judged later can overturn a conclusion. */
static bool result_is_concluded(const struct result *result)
{
    return result->conclusion[0] != '\0' &&
           (result->status == STATUS_OK || result_is_only_slow(result));
}

bool conclusion_tells(const struct result *result, const struct finding *finding)
{
    return finding->table[0] == '\0' && finding->verdict == VERDICT_NONE &&
           result_is_concluded(result);
}

struct sentence describe_conclusions(const struct result *results, size_t count)
{
    struct sentence all = {""};
    for (const struct result *result = results; result < results + count; result++)
        if (result_is_concluded(result))
            TEXT_JOIN(all.text, " ", "%s", result->conclusion);
    return all;
}

struct sentence describe_main_conclusion(const struct result *results, size_t count)
{
    struct sentence all = describe_conclusions(results, count);
    char *full_stop = strstr(all.text, ". ");
    if (full_stop)
        full_stop[1] = '\0';
    return all;
}
