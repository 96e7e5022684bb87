#include "result/json_field.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

void field_refuse(const struct field *field, const char *problem)
{
    struct reading *reading = field->reading;
    if (reading->failed)
        return;
    char place[MESSAGE_SIZE / 2] = "";
    for (; field->parent; field = field->parent) {
        char inner[sizeof place];
        memcpy(inner, place, sizeof place);
        if (field->key)
            TEXT_SET(place, ".%.64s%s", field->key, inner);
        else
            TEXT_SET(place, "[%zu]%s", field->index, inner);
    }
    reading->failed = true;
    error_set(reading->error, EXIT_USAGE, "%s: %s %s", reading->path, place, problem);
}

void field_no_memory(const struct field *field)
{
    field->reading->failed = !FAIL_NO_MEMORY(field->reading->error);
}

struct field field_typed(struct field field, json_type type)
{
    static const char *const problems[] = {
        [JSON_OBJECT] = "must be an object",   [JSON_ARRAY] = "must be an array",
        [JSON_STRING] = "must be a string",    [JSON_REAL] = "must be a number",
        [JSON_TRUE] = "must be true or false",
    };
    if (!field.json)
        return field;
    const json_type found = json_is_number(field.json)    ? JSON_REAL
                            : json_is_boolean(field.json) ? JSON_TRUE
                                                          : json_typeof(field.json);
    if (found != type && !(found == JSON_NULL && field.key))
        field_refuse(&field, problems[type]);
    if (found != type)
        field.json = NULL;
    return field;
}

struct field field_member(const struct field *parent, const char *key, json_type type)
{
    return field_typed(
        (struct field){json_object_get(parent->json, key), parent->reading, parent, key, 0}, type);
}

struct field field_element(const struct field *parent, size_t index, json_type type)
{
    return field_typed(
        (struct field){json_array_get(parent->json, index), parent->reading, parent, NULL, index},
        type);
}

void field_require(const struct field *parent, const char *key)
{
    const json_t *json = json_object_get(parent->json, key);
    if (!json || json_is_null(json) || (json_is_string(json) && json_string_length(json) == 0))
        field_refuse(&(struct field){NULL, parent->reading, parent, key, 0}, "is missing");
}

bool field_fits(const struct field *field, size_t count, size_t most)
{
    if (count <= most)
        return true;
    struct phrase problem;
    TEXT_SET(problem.text, "has more than %zu entries", most);
    field_refuse(field, problem.text);
    return false;
}

size_t field_count(const struct field *field, size_t most)
{
    const size_t count = json_array_size(field->json) + json_object_size(field->json);
    return field_fits(field, count, most) ? count : 0;
}

/* Cuts between characters, so that the text stays UTF-8. False if it had to cut. */
static bool copy_text(const char *text, char *buffer, size_t size)
{
    size_t length = strnlen(text, size - 1);
    while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    memcpy(buffer, text, length);
    buffer[length] = '\0';
    return text[length] == '\0';
}

void field_copy_name(const struct field *field, const char *name, char *buffer, size_t size)
{
    if (copy_text(name, buffer, size))
        return;
    struct phrase problem;
    TEXT_SET(problem.text, "is longer than %zu bytes", size - 1);
    field_refuse(field, problem.text);
}

void field_name(const struct field *parent, const char *key, char *buffer, size_t size)
{
    const struct field field = field_member(parent, key, JSON_STRING);
    field_copy_name(&field, field.json ? json_string_value(field.json) : "", buffer, size);
}

void field_prose(const struct field *parent, const char *key, char *buffer, size_t size)
{
    const struct field field = field_member(parent, key, JSON_STRING);
    copy_text(field.json ? json_string_value(field.json) : "", buffer, size);
}

double field_number(const struct field *parent, const char *key)
{
    const struct field field = field_member(parent, key, JSON_REAL);
    return field.json ? json_number_value(field.json) : NAN;
}

double field_positive(const struct field *parent, const char *key)
{
    const double value = field_number(parent, key);
    /* Within these, no ratio of two figures overflows. */
    if (value < 1e-100 || value > 1e100)
        field_refuse(&(struct field){NULL, parent->reading, parent, key, 0},
                     value > 1 ? "is too large" : "must be above 0");
    return value;
}

uint64_t field_whole(const struct field *parent, const char *key, uint64_t most)
{
    const struct field field = field_member(parent, key, JSON_REAL);
    const double value = json_number_value(field.json);
    if (value >= 0 && value <= (double)most && value == floor(value))
        return (uint64_t)value;
    field_refuse(&field,
                 value > (double)most ? "is too large" : "must be a whole number from 0 up");
    return 0;
}

enum tristate field_tristate(const struct field *parent, const char *key)
{
    const struct field field = field_member(parent, key, JSON_TRUE);
    if (!field.json)
        return TRISTATE_UNKNOWN;
    return json_is_true(field.json) ? TRISTATE_YES : TRISTATE_NO;
}
