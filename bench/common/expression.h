/* C's integer expressions in up to two variables. Where C defines the value, this is the same one.
 * An int has 64 bits here, so a product that would overflow in C still has its true value. */
#ifndef GPUGAUGE_BENCH_COMMON_EXPRESSION_H
#define GPUGAUGE_BENCH_COMMON_EXPRESSION_H

#include "scanner.h"

enum { MAX_NESTING = 32, MAX_VARIABLES = 2 };

enum operation {
    OPERATION_NUMBER,
    OPERATION_VARIABLE,
    OPERATION_NEGATE,
    OPERATION_COMPLEMENT,
    OPERATION_NOT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,
    OPERATION_REMAINDER,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_SHIFT_LEFT,
    OPERATION_SHIFT_RIGHT,
    OPERATION_LESS,
    OPERATION_LESS_OR_EQUAL,
    OPERATION_GREATER,
    OPERATION_GREATER_OR_EQUAL,
    OPERATION_EQUAL,
    OPERATION_NOT_EQUAL,
    OPERATION_BIT_AND,
    OPERATION_BIT_XOR,
    OPERATION_BIT_OR,
    OPERATION_AND,
    OPERATION_OR,
    OPERATION_CHOOSE,
};

/* Of two operands, C converts to the later type. */
enum integer_type { TYPE_INT, TYPE_UNSIGNED, TYPE_LONG };

_Static_assert(MAX_TEXT_LENGTH <= UINT8_MAX + 1, "a byte names any node and any character");

struct node {
    enum operation operation;
    enum integer_type type;
    uint8_t operands[3]; /* earlier nodes */
    uint8_t at;          /* in the text */
    int64_t number;      /* or which variable */
};

/* What the caller lets an expression use. */
struct variables {
    const char *names[MAX_VARIABLES + 1]; /* ends with NULL */
    bool first_is_thread_index;           /* so threadIdx.x stands for it too */
};

/* An expression refers to the scanner's text and to the variables. The last node is the whole
 * expression. */
struct expression {
    struct scanner source;
    const struct variables *variables;
    struct node nodes[MAX_TEXT_LENGTH]; /* each stands for at least one character */
    size_t count;
};

/* Reads as far as the expression goes. */
bool expression_read(struct scanner *scanner, const struct variables *variables,
                     struct expression *expression, struct error *error);
/* Reads the whole of an option's text. */
bool expression_parse(const char *option, const char *text, const struct variables *variables,
                      struct expression *expression, struct error *error);

bool expression_uses(const struct expression *expression, size_t variable);

/* Fails on a division by zero, a shift out of range and an overflow. */
bool expression_value(const struct expression *expression, const int64_t variables[MAX_VARIABLES],
                      int64_t *value, struct error *error);

#endif
