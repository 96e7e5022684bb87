/* The conclusions that a person came for, in a form that every writer can show without knowing
 * the benchmark. */
#ifndef GPUGAUGE_RESULT_FINDING_H
#define GPUGAUGE_RESULT_FINDING_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum verdict {
    VERDICT_NONE,
    VERDICT_PASS,
    VERDICT_NOTE,    /* unusual, but no fault */
    VERDICT_UNKNOWN, /* it could not be read or judged */
    VERDICT_FAIL,    /* this fails the result */
    VERDICT_COUNT,
};

/* Findings that have one are compared between runs and between GPUs. */
enum direction { NO_DIRECTION, LOWER_IS_BETTER, HIGHER_IS_BETTER, DIRECTION_COUNT };

struct finding {
    char subject[128], name[64]; /* "TLB", "reach" */
    /* Findings that name the same table are shown as one: a row for each subject, a column for
     * each name. This is the heading over the subjects, or empty. */
    char table[32];
    double value, expected; /* NAN where there is none */
    char unit[16];          /* see describe_amount */
    enum direction better;
    enum verdict verdict;
    bool is_too_slow;        /* it fails for a speed, which another process can spoil */
    char text[MESSAGE_SIZE]; /* what is no number: a cause, some advice, a piece of code */
};

/* The table in which benchmarks put what they find of each level of the memory system. */
#define LEVELS_TABLE "level"

/* A grid of short texts. Its first row and its first column are headings. */
struct picture {
    char title[MESSAGE_SIZE];
    uint32_t rows, columns;
    struct picture_cell {
        char text[32];
        bool marked; /* the trouble that the picture is about */
    } * cells;       /* row after row */
};

static inline struct picture_cell *picture_cell(const struct picture *picture, size_t row,
                                                size_t column)
{
    return &picture->cells[row * picture->columns + column];
}

/* One stretch of a series over time. A number that could not be read is NAN. */
struct moment {
    double seconds; /* from the start of the series to the end of this stretch */
    double value;   /* of the result's headline metric */
    double clock_hz, temperature, power;
    uint32_t throttle; /* all enum throttle bits that were seen */
};

extern const char *const verdict_names[VERDICT_COUNT];
extern const char *const direction_names[DIRECTION_COUNT];

#endif
