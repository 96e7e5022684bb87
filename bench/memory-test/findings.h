/* From the kernels' record to errors and speeds. */
#ifndef GPUGAUGE_BENCH_MEMORY_TEST_FINDINGS_H
#define GPUGAUGE_BENCH_MEMORY_TEST_FINDINGS_H

#include "args.h"
#include "plan/plan.h"

enum { SHOWN_ERRORS = 8 };

struct state {
    uint64_t launches;
    uint64_t wrong_words;
    uint32_t wrong_bits;
    struct wrong_word {
        uint64_t offset;
        uint32_t found, written;
    } lowest[SHOWN_ERRORS];
    size_t lowest_count;
    /* The shortest time that each region took, to write and to check; 0 if it was not timed. */
    uint64_t ticks[2][REGIONS];
};

bool memory_test_inspect(const struct plan *plan, size_t variant, const void *record, bool timed,
                         struct error *error);
void memory_test_explain(const struct plan *plan, struct result *result);

#endif
