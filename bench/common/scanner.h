/* A place in the text of an option, for the readers of expressions, tiles and accesses. */
#ifndef GPUGAUGE_BENCH_COMMON_SCANNER_H
#define GPUGAUGE_BENCH_COMMON_SCANNER_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { MAX_TEXT_LENGTH = 256 };

struct scanner {
    const char *option, *text;
    size_t at; /* never at white space */
};

/* Refuses a text that is longer than MAX_TEXT_LENGTH. */
bool scan_start(struct scanner *scanner, const char *option, const char *text, struct error *error);

const char *scan_rest(const struct scanner *scanner);
void scan_advance(struct scanner *scanner, size_t length);
/* The length of the name that comes next; 0 if something else does. */
size_t scan_name_length(const struct scanner *scanner);

/* Each moves on only if what it looks for comes next. Letters match in either case. */
bool scan_symbol(struct scanner *scanner, const char *symbol);
bool scan_word(struct scanner *scanner, const char *word);
/* A decimal number; one that is too large gives UINT32_MAX. */
bool scan_count(struct scanner *scanner, uint32_t *count);

/* Sets a usage error that names the option and the place, and is false. */
#define SCAN_FAIL(scanner, error, ...) (scan_error((scanner), (error), __VA_ARGS__), false)
void scan_error(const struct scanner *scanner, struct error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
