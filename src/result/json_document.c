#include "result/json_document.h"

#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"

/* A result with the most samples that a run can take weighs a quarter of this. */
#define MOST_WEIGHT (96 * MIB)

static size_t count_line_breaks(const char *text, size_t start, size_t end)
{
    size_t count = 0;
    for (size_t i = start; i < end; i++)
        count += text[i] == '\n';
    return count;
}

static bool refuse_truncated(const struct input *input, struct error *error)
{
    return FAIL(error, EXIT_USAGE, "%s: is truncated: the JSON breaks off in line %zu", input->path,
                1 + count_line_breaks(input->text, 0, input->length));
}

static bool refuse_weight(const struct input *input, const char *part, struct error *error)
{
    return FAIL(error, EXIT_USAGE, "%s: has far more data %s than gpugauge ever writes",
                input->path, part);
}

static json_t *parse(const char *text, size_t length, json_error_t *cause)
{
    return json_loadb(text, length,
                      JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL | JSON_DECODE_ANY, cause);
}

/* `earlier_lines` come before the error in the file, and were not in what was parsed. */
static bool refuse_syntax(const struct input *input, const json_error_t *cause,
                          size_t earlier_lines, struct error *error)
{
    return FAIL(error, EXIT_USAGE, "%s: is not valid JSON in line %zu: %s", input->path,
                earlier_lines + (size_t)cause->line, cause->text);
}

static bool parse_whole(struct document *document, struct error *error)
{
    const struct input *input = document->input;
    json_error_t cause;
    document->root = parse(input->text, input->length, &cause);
    document->result_count = json_array_size(json_object_get(document->root, "results"));
    if (document->root)
        return true;
    const bool breaks_off = json_error_code(&cause) == json_error_premature_end_of_input ||
                            (size_t)cause.position >= input->length;
    return breaks_off ? refuse_truncated(input, error) : refuse_syntax(input, &cause, 0, error);
}

static bool parse_without_results(struct document *document, struct error *error)
{
    const struct input *input = document->input;
    const struct text_span gap = document->results;
    const size_t length = input->length - (gap.end - gap.start);
    char *text = malloc(length);
    if (!text)
        return FAIL_NO_MEMORY(error);
    memcpy(text, input->text, gap.start);
    memcpy(text + gap.start, input->text + gap.end, length - gap.start);
    json_error_t cause;
    document->root = parse(text, length, &cause);
    free(text);
    if (document->root)
        return true;
    const size_t gap_end = (size_t)cause.position > gap.start ? gap.end : gap.start;
    return refuse_syntax(input, &cause, count_line_breaks(input->text, gap.start, gap_end), error);
}

bool document_parse(const struct input *input, struct document *document, struct error *error)
{
    *document = (struct document){.input = input};
    const char first = input->text[strspn(input->text, " \t\r\n")];
    if (first != '{' && first != '[')
        return FAIL(error, EXIT_USAGE, "%s: is not JSON; results are saved with --output=FILE.json",
                    input->path);
    const struct text_outline outline = outline_of(input->text);
    if (outline.weight <= MOST_WEIGHT)
        return parse_whole(document, error);
    if (outline.breaks_off)
        return refuse_truncated(input, error);
    if (outline.weight - outline.results.weight > MOST_WEIGHT)
        return refuse_weight(input, "outside .results", error);
    document->results = outline.results;
    document->result_count = outline.result_count;
    return parse_without_results(document, error);
}

json_t *document_next_result(const struct document *document, struct result_cursor *cursor,
                             struct error *error)
{
    const struct input *input = document->input;
    const size_t index = cursor->index++;
    if (document->results.start == 0)
        return json_incref(json_array_get(json_object_get(document->root, "results"), index));
    const struct text_span span =
        outline_element(input->text, document->results.start + cursor->offset);
    cursor->offset += span.end + 1 - span.start;
    if (span.weight > MOST_WEIGHT) {
        refuse_weight(input, "in one result", error);
        return NULL;
    }
    json_error_t cause;
    json_t *result = parse(input->text + span.start, span.end - span.start, &cause);
    if (!result)
        refuse_syntax(input, &cause, count_line_breaks(input->text, 0, span.start), error);
    return result;
}
