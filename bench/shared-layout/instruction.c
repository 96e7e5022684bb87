#include "instruction.h"

#include "base/arithmetic.h"

const char *const op_names[] = {"load",        "store",       "ldmatrix",    "stmatrix",
                                "ldmatrix.x1", "ldmatrix.x2", "ldmatrix.x4", "stmatrix.x1",
                                "stmatrix.x2", "stmatrix.x4", NULL};

static const struct instruction choices[] = {
    {OP_LOAD, 0},     {OP_STORE, 0},    {OP_LDMATRIX, 4}, {OP_STMATRIX, 4}, {OP_LDMATRIX, 1},
    {OP_LDMATRIX, 2}, {OP_LDMATRIX, 4}, {OP_STMATRIX, 1}, {OP_STMATRIX, 2}, {OP_STMATRIX, 4}};

_Static_assert(COUNT_OF(op_names) == COUNT_OF(choices) + 1, "each choice has a name");

struct instruction instruction_of_choice(size_t choice)
{
    return choices[choice];
}

const char *instruction_name(struct instruction instruction)
{
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i].op == instruction.op && choices[i].matrices == instruction.matrices)
            return op_names[i];
    return op_names[instruction.op];
}

bool scan_instruction(struct scanner *scanner, struct instruction *instruction)
{
    for (size_t op = 0; op <= OP_STMATRIX; op++)
        if (scan_word(scanner, op_names[op])) {
            *instruction = choices[op];
            return true;
        }
    return false;
}

/* None of these suffixes changes the addresses: .trans only moves data between the lanes. */
static bool skip_suffix(struct scanner *scanner)
{
    static const char *const suffixes[] = {"sync", "aligned", "m8n8", "trans", "shared", "b16"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (scan_word(scanner, suffixes[i])) {
            (void)scan_symbol(scanner, "::cta");
            return true;
        }
    return false;
}

static uint32_t scan_matrices(struct scanner *scanner)
{
    if (scan_word(scanner, "x1"))
        return 1;
    if (scan_word(scanner, "x2"))
        return 2;
    return scan_word(scanner, "x4") ? 4 : 0;
}

bool read_suffixes(struct scanner *scanner, struct instruction *instruction, struct error *error)
{
    uint32_t matrices = 0;
    while (instruction->matrices > 0 && scan_symbol(scanner, ".")) {
        if (skip_suffix(scanner))
            continue;
        if (matrices > 0 || (matrices = scan_matrices(scanner)) == 0)
            return SCAN_FAIL(scanner, error,
                             "expected one of x1, x2 and x4, with or without .trans; only the "
                             "m8n8.b16 form of %s is known",
                             op_names[instruction->op]);
        instruction->matrices = matrices;
    }
    return true;
}
