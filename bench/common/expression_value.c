/* Nodes are evaluated in order. A fault travels with the value, so that one in a branch which C
 * would not evaluate does no harm. */
#include <inttypes.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "expression.h"

struct value {
    int64_t number;
    const char *fault; /* or NULL */
    uint8_t at;        /* of the fault */
};

static const char overflow[] = "the value does not fit 64 bits";

static int64_t converted(int64_t number, enum integer_type type)
{
    return type == TYPE_UNSIGNED ? (uint32_t)number : number;
}

static struct value good(int64_t number)
{
    return (struct value){.number = number};
}

static struct value faulty(const struct node *node, const char *fault)
{
    return (struct value){.fault = fault, .at = node->at};
}

/* An unsigned result keeps its low bits, as in C. */
static struct value checked(const struct node *node, bool overflowed, const int64_t *number)
{
    return overflowed && node->type != TYPE_UNSIGNED ? faulty(node, overflow) : good(*number);
}

static struct value divided(const struct node *node, int64_t a, int64_t b)
{
    if (b == 0)
        return faulty(node, "division by zero");
    if (a == INT64_MIN && b == -1)
        return faulty(node, overflow);
    return good(node->operation == OPERATION_DIVIDE ? a / b : a % b);
}

static struct value shifted(const struct node *node, int64_t a, int64_t bits)
{
    if (bits < 0 || bits > (node->type == TYPE_LONG ? 63 : 31))
        return faulty(node, node->type == TYPE_LONG ? "the shift is outside 0 to 63"
                                                    : "the shift is outside 0 to 31");
    if (node->operation == OPERATION_SHIFT_RIGHT)
        return good(a < 0 ? ~(~a >> bits) : a >> bits);
    const int64_t moved = (int64_t)((uint64_t)a << bits);
    return checked(node, (moved < 0 ? ~(~moved >> bits) : moved >> bits) != a, &moved);
}

static struct value value_of(const struct node *nodes, const struct node *node,
                             const struct value *values, const int64_t *variables)
{
    const enum operation operation = node->operation;
    if (operation <= OPERATION_VARIABLE)
        return good(operation == OPERATION_NUMBER ? node->number : variables[node->number]);
    const struct value first = values[node->operands[0]];
    const struct value second = operation <= OPERATION_NOT ? good(0) : values[node->operands[1]];
    if (first.fault)
        return first;
    if (operation == OPERATION_CHOOSE)
        return first.number ? second : values[node->operands[2]];
    if (operation == (first.number ? OPERATION_OR : OPERATION_AND))
        return good(first.number != 0);
    if (second.fault)
        return second;

    const enum integer_type common =
        (enum integer_type)larger(nodes[node->operands[0]].type, nodes[node->operands[1]].type);
    const int64_t a = converted(first.number, common);
    const int64_t b = converted(second.number, common);
    int64_t result = 0;
    switch (operation) {
    case OPERATION_NEGATE:
        return checked(node, __builtin_sub_overflow(INT64_C(0), first.number, &result), &result);
    case OPERATION_COMPLEMENT:
        return good(~first.number);
    case OPERATION_NOT:
        return good(!first.number);
    case OPERATION_MULTIPLY:
        return checked(node, __builtin_mul_overflow(a, b, &result), &result);
    case OPERATION_DIVIDE:
    case OPERATION_REMAINDER:
        return divided(node, a, b);
    case OPERATION_ADD:
        return checked(node, __builtin_add_overflow(a, b, &result), &result);
    case OPERATION_SUBTRACT:
        return checked(node, __builtin_sub_overflow(a, b, &result), &result);
    case OPERATION_SHIFT_LEFT:
    case OPERATION_SHIFT_RIGHT:
        return shifted(node, first.number, second.number);
    case OPERATION_LESS:
        return good(a < b);
    case OPERATION_LESS_OR_EQUAL:
        return good(a <= b);
    case OPERATION_GREATER:
        return good(a > b);
    case OPERATION_GREATER_OR_EQUAL:
        return good(a >= b);
    case OPERATION_EQUAL:
        return good(a == b);
    case OPERATION_NOT_EQUAL:
        return good(a != b);
    case OPERATION_BIT_AND:
        return good(a & b);
    case OPERATION_BIT_XOR:
        return good(a ^ b);
    case OPERATION_BIT_OR:
        return good(a | b);
    case OPERATION_AND:
    case OPERATION_OR:
    case OPERATION_NUMBER: /* these three have returned above */
    case OPERATION_VARIABLE:
    case OPERATION_CHOOSE:
        break;
    }
    return good(second.number != 0);
}

bool expression_value(const struct expression *expression, const int64_t variables[MAX_VARIABLES],
                      int64_t *value, struct error *error)
{
    struct value values[MAX_TEXT_LENGTH];
    struct value last = good(0);
    for (size_t i = 0; i < expression->count; i++) {
        const struct node *node = &expression->nodes[i];
        last = value_of(expression->nodes, node, values, variables);
        last.number = converted(last.number, node->type);
        values[i] = last;
    }
    *value = last.number;
    if (!last.fault)
        return true;

    char where[MESSAGE_SIZE] = "";
    const char *const *names = expression->variables->names;
    for (size_t i = 0; names[i]; i++)
        if (i == 0 || expression_uses(expression, i))
            TEXT_APPEND(where, "%s%s %" PRId64, i > 0 ? ", " : "", names[i], variables[i]);
    struct scanner place = expression->source;
    place.at = last.at;
    return SCAN_FAIL(&place, error, "%s for %s", last.fault, where);
}
