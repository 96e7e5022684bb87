/* A benchmark's own options, and their values at one point of a sweep. */
#ifndef GPUGAUGE_PLAN_PARAMETERS_H
#define GPUGAUGE_PLAN_PARAMETERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "result/result.h"

enum option_type {
    OPTION_SIZE,    /* bytes; a range doubles */
    OPTION_AMOUNT,  /* a count that is often large; a range doubles */
    OPTION_NUMBER,  /* a range counts up */
    OPTION_SECONDS, /* likewise, and "2m" are minutes */
    OPTION_CHOICE,  /* the value is the index of the choice */
    OPTION_SET,     /* the value has a bit per choice, and a list is one value */
    OPTION_TEXT,    /* taken as it is typed, and never swept */
    OPTION_FLAG,    /* for commands only */
};

static inline bool counts_up(enum option_type type)
{
    return type == OPTION_NUMBER || type == OPTION_SECONDS;
}

struct option_spec {
    const char *name;
    enum option_type type;
    uint64_t min, max;
    const char *help;           /* ends with "(default: ...)" */
    const char *const *choices; /* ends with NULL */
    const char *placeholder;    /* for the value in --help; NULL: from the type */
    /* Optional: refuses a text that no GPU could take, before one is looked for. */
    bool (*check)(const char *text, struct error *error);
};

/* Rows of an option table. */
#define RANGE_OPTION(name, type, min, max, help)                                                   \
    {                                                                                              \
        name, type, min, max, help, NULL, NULL, NULL                                               \
    }
#define CHOICE_OPTION(name, choices, help)                                                         \
    {                                                                                              \
        name, OPTION_CHOICE, 0, 0, help, choices, NULL, NULL                                       \
    }
#define SET_OPTION(name, choices, help)                                                            \
    {                                                                                              \
        name, OPTION_SET, 0, 0, help, choices, NULL, NULL                                          \
    }
#define CHECKED_TEXT_OPTION(name, placeholder, check, help)                                        \
    {                                                                                              \
        name, OPTION_TEXT, 0, 0, help, NULL, placeholder, check                                    \
    }
#define TEXT_OPTION(name, placeholder, help) CHECKED_TEXT_OPTION(name, placeholder, NULL, help)
#define FLAG_OPTION(name, help)                                                                    \
    {                                                                                              \
        name, OPTION_FLAG, 0, 0, help, NULL, NULL, NULL                                            \
    }

/* Records the value that is really used. */
static inline uint64_t parameter_use(struct parameters *parameters, size_t option, uint64_t value)
{
    parameters->used[option] = true;
    return parameters->value[option] = value;
}

/* The user's value, or else the default. */
static inline uint64_t parameter_or(struct parameters *parameters, size_t option, uint64_t fallback)
{
    return parameter_use(parameters, option,
                         parameters->given[option] ? parameters->value[option] : fallback);
}

#define OPTION_BIT(option) (1U << (option))

/* Whether no option is swept but those whose OPTION_BIT is in `options`. */
static inline bool sweeps_only(const struct parameters *parameters, uint32_t options)
{
    for (uint32_t option = 0; option < MAX_OPTIONS; option++)
        if (parameters->swept[option] && !(options & OPTION_BIT(option)))
            return false;
    return true;
}

static inline bool is_in_sweep(const struct parameters *parameters)
{
    return !sweeps_only(parameters, 0);
}

/* Records a value that follows from the host, so that results with other such values still match.
 */
static inline void parameter_fit(struct parameters *parameters, size_t option, uint64_t value)
{
    parameters->fitted[option] = true;
    parameter_use(parameters, option, value);
}

static inline const char *parameter_text_or(struct parameters *parameters, size_t option,
                                            const char *fallback)
{
    parameters->used[option] = true;
    return parameters->text[option] =
               parameters->given[option] ? parameters->text[option] : fallback;
}

static inline void parameter_give(struct parameters *parameters, size_t option, uint64_t value)
{
    parameters->given[option] = true;
    parameters->value[option] = value;
}

#endif
