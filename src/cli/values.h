/* Option values as people type them. Every failure is EXIT_USAGE and names the option. */
#ifndef GPUGAUGE_CLI_VALUES_H
#define GPUGAUGE_CLI_VALUES_H

#include "plan/sweep.h"

/* Without the blanks at its ends. False if it does not fit. */
bool copy_trimmed(char *item, size_t size, const char *text, size_t length);

/* One number, size or choice, within the option's range. */
bool parse_value(const struct option_spec *option, const char *text, uint64_t *value,
                 struct error *error);

/* Values and ranges between commas. A range is A..B, A..B:STEP or A..B:xFACTOR. */
bool parse_list(const struct option_spec *option, const char *text, struct value_list *list,
                struct error *error);

/* A plain decimal such as "0.5", within [min, max], with `unit` allowed after it. */
bool parse_decimal(const char *option, const char *text, const char *unit, double min, double max,
                   double *value, struct error *error);
/* Likewise for a time: "2.5", "2.5s" or "10m". */
bool parse_seconds(const char *option, const char *text, double min, double max, double *seconds,
                   struct error *error);
/* "2.5" or "2.5%" gives 0.025. */
bool parse_percentage(const char *name, const char *text, double *share, struct error *error);

#endif
