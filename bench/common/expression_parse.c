#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "expression.h"

struct binary_operator {
    const char *symbol;
    int precedence;
    enum operation operation;
};

/* A symbol stands before any that it starts with. */
static const struct binary_operator binary_operators[] = {
    {.symbol = "||", .precedence = 1, .operation = OPERATION_OR},
    {.symbol = "&&", .precedence = 2, .operation = OPERATION_AND},
    {.symbol = "|", .precedence = 3, .operation = OPERATION_BIT_OR},
    {.symbol = "^", .precedence = 4, .operation = OPERATION_BIT_XOR},
    {.symbol = "&", .precedence = 5, .operation = OPERATION_BIT_AND},
    {.symbol = "==", .precedence = 6, .operation = OPERATION_EQUAL},
    {.symbol = "!=", .precedence = 6, .operation = OPERATION_NOT_EQUAL},
    {.symbol = "<<", .precedence = 8, .operation = OPERATION_SHIFT_LEFT},
    {.symbol = ">>", .precedence = 8, .operation = OPERATION_SHIFT_RIGHT},
    {.symbol = "<=", .precedence = 7, .operation = OPERATION_LESS_OR_EQUAL},
    {.symbol = ">=", .precedence = 7, .operation = OPERATION_GREATER_OR_EQUAL},
    {.symbol = "<", .precedence = 7, .operation = OPERATION_LESS},
    {.symbol = ">", .precedence = 7, .operation = OPERATION_GREATER},
    {.symbol = "+", .precedence = 9, .operation = OPERATION_ADD},
    {.symbol = "-", .precedence = 9, .operation = OPERATION_SUBTRACT},
    {.symbol = "*", .precedence = 10, .operation = OPERATION_MULTIPLY},
    {.symbol = "/", .precedence = 10, .operation = OPERATION_DIVIDE},
    {.symbol = "%", .precedence = 10, .operation = OPERATION_REMAINDER},
};

/* Each function that reads leaves what it has read as the last node. */
struct parser {
    struct scanner *scanner;
    struct expression *expression;
    struct error *error;
    int nesting;
};

static uint8_t last_node(const struct parser *parser)
{
    return (uint8_t)(parser->expression->count - 1);
}

static enum integer_type type_of(const struct node *nodes, const struct node *node)
{
    const enum integer_type first = nodes[node->operands[0]].type;
    const enum integer_type second = nodes[node->operands[1]].type;
    const enum operation operation = node->operation;
    if (operation == OPERATION_NUMBER || operation == OPERATION_VARIABLE)
        return node->type;
    if (operation == OPERATION_CHOOSE)
        return (enum integer_type)larger(second, nodes[node->operands[2]].type);
    if (operation == OPERATION_NEGATE || operation == OPERATION_COMPLEMENT ||
        operation == OPERATION_SHIFT_LEFT || operation == OPERATION_SHIFT_RIGHT)
        return first;
    if (operation == OPERATION_NOT || operation == OPERATION_AND || operation == OPERATION_OR ||
        (operation >= OPERATION_LESS && operation <= OPERATION_NOT_EQUAL))
        return TYPE_INT;
    return (enum integer_type)larger(first, second);
}

static void add_node(struct parser *parser, struct node node, size_t at)
{
    struct expression *expression = parser->expression;
    node.type = type_of(expression->nodes, &node);
    node.at = (uint8_t)at;
    expression->nodes[expression->count++] = node;
}

static bool read_number(struct parser *parser)
{
    struct scanner *scanner = parser->scanner;
    const char *start = scan_rest(scanner);
    const bool binary = start[0] == '0' && tolower((unsigned char)start[1]) == 'b' &&
                        (start[2] == '0' || start[2] == '1');
    char *end = NULL;
    errno = 0;
    const int64_t number = binary ? strtoll(start + 2, &end, 2) : strtoll(start, &end, 0);
    if (errno == ERANGE)
        return SCAN_FAIL(scanner, parser->error, "the number does not fit 63 bits");
    const bool is_unsigned = tolower((unsigned char)*end) == 'u';
    const size_t longs = (size_t)smaller(strspn(end, "lL"), 2);
    end += is_unsigned + longs;
    if (isalnum((unsigned char)*end) || *end == '.' || *end == '_' ||
        (is_unsigned && number > UINT32_MAX))
        return SCAN_FAIL(scanner, parser->error,
                         "expected an int, an unsigned int or a long, such as 33, 0x1f, 7u or 1L");

    struct node node = {.operation = OPERATION_NUMBER, .number = number};
    if (is_unsigned || number > INT32_MAX)
        node.type = is_unsigned || start[0] == '0' ? TYPE_UNSIGNED : TYPE_LONG;
    if (longs > 0 || number > UINT32_MAX)
        node.type = TYPE_LONG;
    add_node(parser, node, scanner->at);
    scan_advance(scanner, (size_t)(end - start));
    return true;
}

/* CUDA and HIP make threadIdx.x unsigned. */
static bool read_thread_index(struct parser *parser, size_t at)
{
    struct scanner *scanner = parser->scanner;
    if (!scan_symbol(scanner, ".") || !scan_word(scanner, "x")) {
        const char *name = parser->expression->variables->names[0];
        scanner->at = at;
        return SCAN_FAIL(scanner, parser->error,
                         "only threadIdx.x is known, as the %s; in blocks that are 16 wide, for "
                         "example, write %s %% 16 for x and %s / 16 for y",
                         name, name, name);
    }
    add_node(parser, (struct node){.operation = OPERATION_VARIABLE, .type = TYPE_UNSIGNED}, at);
    return true;
}

static bool read_variable(struct parser *parser)
{
    struct scanner *scanner = parser->scanner;
    const struct variables *variables = parser->expression->variables;
    const char *const *names = variables->names;
    const size_t at = scanner->at;
    if (variables->first_is_thread_index && scan_word(scanner, "threadIdx"))
        return read_thread_index(parser, at);
    char listed[MESSAGE_SIZE] = "";
    for (int64_t i = 0; names[i]; i++) {
        if (scan_word(scanner, names[i])) {
            add_node(parser, (struct node){.operation = OPERATION_VARIABLE, .number = i}, at);
            return true;
        }
        TEXT_APPEND(listed, ", %s", names[i]);
    }
    return SCAN_FAIL(scanner, parser->error, "expected a number%s or '('", listed);
}

static bool refuse_increment(const struct parser *parser)
{
    const char *rest = scan_rest(parser->scanner);
    if (strncmp(rest, "++", 2) == 0 || strncmp(rest, "--", 2) == 0)
        return SCAN_FAIL(parser->scanner, parser->error, "'%.2s' would change a variable", rest);
    return true;
}

/* NOLINTBEGIN(misc-no-recursion): read_nested limits the depth */
static bool read_conditional(struct parser *parser);

static bool read_nested(struct parser *parser, bool (*read)(struct parser *))
{
    if (parser->nesting == MAX_NESTING)
        return SCAN_FAIL(parser->scanner, parser->error,
                         "the expression is nested more than %d deep", MAX_NESTING);
    parser->nesting++;
    const bool done = read(parser);
    parser->nesting--;
    return done;
}

static bool expect(const struct parser *parser, const char *symbol)
{
    return scan_symbol(parser->scanner, symbol) ||
           SCAN_FAIL(parser->scanner, parser->error, "expected an operator or '%s'", symbol);
}

static bool read_operand(struct parser *parser)
{
    struct scanner *scanner = parser->scanner;
    const size_t at = scanner->at;
    const char first = *scan_rest(scanner);
    if (isdigit((unsigned char)first))
        return read_number(parser);
    if (scan_symbol(scanner, "("))
        return read_nested(parser, read_conditional) && expect(parser, ")");
    if (first == '\0' || !strchr("+-~!", first))
        return read_variable(parser);

    if (!refuse_increment(parser))
        return false;
    scan_advance(scanner, 1);
    if (!read_nested(parser, read_operand))
        return false;
    struct node node = {.operation = OPERATION_NOT, .operands = {last_node(parser)}};
    if (first != '!')
        node.operation = first == '-' ? OPERATION_NEGATE : OPERATION_COMPLEMENT;
    if (first != '+')
        add_node(parser, node, at);
    return true;
}

static const struct binary_operator *next_operator(const struct scanner *scanner)
{
    for (size_t i = 0; i < COUNT_OF(binary_operators); i++) {
        const char *symbol = binary_operators[i].symbol;
        if (strncmp(scan_rest(scanner), symbol, strlen(symbol)) == 0)
            return &binary_operators[i];
    }
    return NULL;
}

static bool read_binary(struct parser *parser, int least_precedence)
{
    if (!read_operand(parser))
        return false;
    for (;;) {
        const struct binary_operator *next = next_operator(parser->scanner);
        if (!next || next->precedence < least_precedence)
            return true;
        if (!refuse_increment(parser))
            return false;
        const size_t at = parser->scanner->at;
        struct node node = {.operation = next->operation, .operands = {last_node(parser)}};
        scan_advance(parser->scanner, strlen(next->symbol));
        if (!read_binary(parser, next->precedence + 1))
            return false;
        node.operands[1] = last_node(parser);
        add_node(parser, node, at);
    }
}

static bool read_conditional(struct parser *parser)
{
    if (!read_binary(parser, 1))
        return false;
    const size_t at = parser->scanner->at;
    if (!scan_symbol(parser->scanner, "?"))
        return true;
    struct node node = {.operation = OPERATION_CHOOSE, .operands = {last_node(parser)}};
    if (!read_nested(parser, read_conditional) || !expect(parser, ":"))
        return false;
    node.operands[1] = last_node(parser);
    if (!read_nested(parser, read_conditional))
        return false;
    node.operands[2] = last_node(parser);
    add_node(parser, node, at);
    return true;
}
/* NOLINTEND(misc-no-recursion) */

bool expression_read(struct scanner *scanner, const struct variables *variables,
                     struct expression *expression, struct error *error)
{
    *expression = (struct expression){.source = *scanner, .variables = variables};
    struct parser parser = {.scanner = scanner, .expression = expression, .error = error};
    return read_conditional(&parser);
}

bool expression_parse(const char *option, const char *text, const struct variables *variables,
                      struct expression *expression, struct error *error)
{
    struct scanner scanner;
    return scan_start(&scanner, option, text, error) &&
           expression_read(&scanner, variables, expression, error) &&
           (*scan_rest(&scanner) == '\0' || SCAN_FAIL(&scanner, error, "expected an operator"));
}

bool expression_uses(const struct expression *expression, size_t variable)
{
    for (size_t i = 0; i < expression->count; i++)
        if (expression->nodes[i].operation == OPERATION_VARIABLE &&
            expression->nodes[i].number == (int64_t)variable)
            return true;
    return false;
}
