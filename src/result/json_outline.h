/* Where the results lie in the text of a file, found without parsing it. A parsed value can take 80
 * times the room of its text, so a large file is parsed one result at a time. */
#ifndef GPUGAUGE_RESULT_JSON_OUTLINE_H
#define GPUGAUGE_RESULT_JSON_OUTLINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The bytes from `start` up to, and without, `end`. */
struct text_span {
    size_t start, end;
    uint64_t weight; /* about the most memory that parsing them takes */
};

/* From `start` to the first comma or closing bracket that lies within no value, or to the end of
 * the text, which is a NUL. It checks no syntax. */
struct text_span outline_element(const char *text, size_t start);

struct text_outline {
    uint64_t weight;          /* of the whole text */
    struct text_span results; /* between the brackets of .results; all zeroes without them */
    size_t result_count;
    bool breaks_off;
};

struct text_outline outline_of(const char *text);

#endif
