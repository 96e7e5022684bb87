/* The instructions that reach shared memory, and their names. */
#ifndef GPUGAUGE_BENCH_SHARED_LAYOUT_INSTRUCTION_H
#define GPUGAUGE_BENCH_SHARED_LAYOUT_INSTRUCTION_H

#include "../common/scanner.h"
#include "args.h"

struct instruction {
    enum shared_op op;
    uint32_t matrices; /* 1, 2 or 4; 0 for a load or a store */
};

/* The choices of --op, which end with NULL. The first ones are indexed by enum shared_op. */
extern const char *const op_names[];

struct instruction instruction_of_choice(size_t choice);
const char *instruction_name(struct instruction instruction);

/* Moves on only if the name of an instruction comes next. */
bool scan_instruction(struct scanner *scanner, struct instruction *instruction);
/* Reads what PTX writes after that name, such as ".x2.trans". */
bool read_suffixes(struct scanner *scanner, struct instruction *instruction, struct error *error);

static inline bool instruction_stores(struct instruction instruction)
{
    return instruction.op == OP_STORE || instruction.op == OP_STMATRIX;
}

#endif
