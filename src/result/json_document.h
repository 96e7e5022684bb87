/* The parsed text of a result file. That of a large file is parsed in pieces, so that a bad one is
 * refused early and in little memory. */
#ifndef GPUGAUGE_RESULT_JSON_DOCUMENT_H
#define GPUGAUGE_RESULT_JSON_DOCUMENT_H

#include <jansson.h>

#include "base/input_file.h"
#include "result/json_outline.h"

struct document {
    const struct input *input;
    json_t *root; /* the caller releases it; in a large file, its results are left out */
    size_t result_count;
    struct text_span results; /* all zeroes if the root has them */
};

/* Start from all zeroes. A copy keeps its place. */
struct result_cursor {
    size_t index, offset;
};

bool document_parse(const struct input *input, struct document *document, struct error *error);
/* The caller releases the result. NULL on an error. */
json_t *document_next_result(const struct document *document, struct result_cursor *cursor,
                             struct error *error);

#endif
