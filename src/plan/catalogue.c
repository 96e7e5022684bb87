#include "plan/benchmark.h"

#include <string.h>

/* Made from the list in Makefile.am: defines FOR_EACH_BENCHMARK. */
#include "benchmarks.h"

#define DECLARE(name) extern const struct benchmark name##_benchmark;
#define ADDRESS(name) &name##_benchmark,

FOR_EACH_BENCHMARK(DECLARE)

const struct benchmark *const all_benchmarks[] = {FOR_EACH_BENCHMARK(ADDRESS) NULL};

const struct benchmark *benchmark_named(const char *name)
{
    static const char prefix[] = "bench-";
    if (strncmp(name, prefix, strlen(prefix)) == 0)
        name += strlen(prefix);
    const struct benchmark *const *benchmark = all_benchmarks;
    while (*benchmark && strcmp((*benchmark)->name, name) != 0)
        benchmark++;
    return *benchmark;
}

/* Parameters that the benchmark does not know stay behind the others, in their order. */
static void arrange_parameters(const struct benchmark *benchmark, struct result *result)
{
    struct parameter *next = result->parameters;
    for (size_t i = 0; i < benchmark->option_count; i++) {
        const struct parameter *found = result_parameter(result, benchmark->options[i].name);
        if (!found)
            continue;
        struct parameter moved = *found;
        moved.is_size = benchmark->options[i].type == OPTION_SIZE && moved.text[0] == '\0';
        memmove(next + 1, next, (size_t)(found - next) * sizeof *next);
        *next++ = moved;
    }
}

void catalogue_annotate(struct report *report)
{
    for (struct result *result = report->results; result < report->results + report->count;
         result++) {
        const struct benchmark *benchmark = benchmark_named(result->benchmark);
        const bool has_control = result_variant(result, provoked_and_control[CONTROL]) != NULL;
        result->about = benchmark ? benchmark->about
                                  : (struct about){.kind = has_control ? KIND_EFFECT : KIND_SURVEY};
        if (benchmark)
            arrange_parameters(benchmark, result);
    }
}
