/* Typed fields of a parsed document. A field that is absent or null reads as unknown; the first
 * that is wrong fails the whole reading, and is named by its path as jq writes it. */
#ifndef GPUGAUGE_RESULT_JSON_FIELD_H
#define GPUGAUGE_RESULT_JSON_FIELD_H

#include <jansson.h>

#include "result/result.h"

struct reading {
    const char *path;
    struct error *error;
    bool failed;
};

/* A field points to its parent, which must outlive it. */
struct field {
    json_t *json; /* NULL if absent */
    struct reading *reading;
    const struct field *parent;
    const char *key; /* NULL in an array */
    size_t index;
};

void field_refuse(const struct field *field, const char *problem);
void field_no_memory(const struct field *field);

/* JSON_TRUE stands for both truth values, and JSON_REAL for every number. */
struct field field_typed(struct field field, json_type type);
struct field field_member(const struct field *parent, const char *key, json_type type);
struct field field_element(const struct field *parent, size_t index, json_type type);
void field_require(const struct field *parent, const char *key);
/* Refuses the field if it has more than `most` entries. */
bool field_fits(const struct field *field, size_t count, size_t most);
/* The size of an array or object, or 0 if it is refused for having more than `most`. */
size_t field_count(const struct field *field, size_t most);

/* A name that does not fit is refused, since two could become one. Prose is cut. */
void field_copy_name(const struct field *field, const char *name, char *buffer, size_t size);
void field_name(const struct field *parent, const char *key, char *buffer, size_t size);
void field_prose(const struct field *parent, const char *key, char *buffer, size_t size);
#define FIELD_NAME(parent, key, array) field_name((parent), (key), (array), sizeof(array))
#define FIELD_PROSE(parent, key, array) field_prose((parent), (key), (array), sizeof(array))

/* NAN if absent. */
double field_number(const struct field *parent, const char *key);
double field_positive(const struct field *parent, const char *key);
/* 0 if absent. */
uint64_t field_whole(const struct field *parent, const char *key, uint64_t most);
enum tristate field_tristate(const struct field *parent, const char *key);

#endif
