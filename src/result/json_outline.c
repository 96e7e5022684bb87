#include "result/json_outline.h"

#include <string.h>

#define BLANKS " \t\r\n"

/* What Jansson allocates for each, rounded up. Every value but the first of its container follows a
 * comma. Text is held twice while it is read. */
enum { CONTAINER_BYTES = 256, STRING_BYTES = 80, VALUE_BYTES = 48, COPIES_OF_TEXT = 3 };

/* The position after the string that starts at `at`. */
static size_t skip_string(const char *text, size_t at)
{
    for (at++; text[at] != '\0' && text[at] != '"'; at++)
        at += text[at] == '\\' && text[at + 1] != '\0';
    return at + (text[at] == '"');
}

struct text_span outline_element(const char *text, size_t start)
{
    struct text_span span = {start, start, VALUE_BYTES};
    for (size_t depth = 0; text[span.end] != '\0';) {
        const char c = text[span.end];
        const bool closes = c == ']' || c == '}';
        if (depth == 0 && (closes || c == ','))
            break;
        const bool opens = c == '[' || c == '{';
        const size_t length = c == '"' ? skip_string(text, span.end) - span.end : 1;
        depth = depth + opens - closes;
        span.weight += opens      ? CONTAINER_BYTES
                       : c == '"' ? STRING_BYTES
                       : c == ',' ? VALUE_BYTES
                                  : 0;
        span.weight += (unsigned char)c > ' ' ? (uint64_t)length * COPIES_OF_TEXT : 0;
        span.end += length;
    }
    return span;
}

/* The position after `word` and the blanks before it, or 0 if it does not follow. */
static size_t after(const char *text, size_t at, const char *word)
{
    at += strspn(text + at, BLANKS);
    return strncmp(text + at, word, strlen(word)) == 0 ? at + strlen(word) : 0;
}

/* Returns where the array ends. */
static size_t outline_results(const char *text, size_t start, struct text_outline *outline)
{
    outline->results = (struct text_span){start, start, 0};
    for (bool more = !after(text, start, "]"); more; outline->result_count++) {
        const struct text_span element = outline_element(text, start);
        outline->results.end = element.end;
        outline->results.weight += element.weight;
        more = text[element.end] == ',';
        start = element.end + 1;
    }
    outline->weight += outline->results.weight;
    return outline->results.end + strspn(text + outline->results.end, BLANKS);
}

struct text_outline outline_of(const char *text)
{
    struct text_outline outline = {.weight = 0};
    size_t at = after(text, 0, "{");
    for (bool more = true; more; at += more) {
        const size_t key_end = outline.results.start == 0 ? after(text, at, "\"results\"") : 0;
        const size_t colon_end = key_end > 0 ? after(text, key_end, ":") : 0;
        const size_t array = colon_end > 0 ? after(text, colon_end, "[") : 0;
        if (array > 0) {
            at = outline_results(text, array, &outline);
            at += text[at] != '\0';
        }
        const struct text_span rest = outline_element(text, at);
        outline.weight += rest.weight;
        at = rest.end;
        more = text[at] == ',';
    }
    outline.breaks_off = after(text, 0, "{") > 0 && text[at] == '\0';
    return outline;
}
