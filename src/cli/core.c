#include "config.h"

#include "cli/core.h"

#include <errno.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/commands.h"

static const struct command {
    const char *name, *summary;
    enum exit_status (*run)(int argc, char **argv);
} commands[] = {
    {"run", "Run the benchmarks", command_run},
    {"check", "Test whether each GPU is healthy", command_check},
    {"devices", "List the devices, or why a back end is unusable", command_devices},
    {"list", "List the benchmarks", command_list},
    {"validate", "Test whether a profiler's counters are right", command_validate},
    {"judge", "Check a profiler's counters against the predictions", command_judge},
    {"compare", "Find regressions between two result files", command_compare},
    {"fleet", "Find the slow GPUs among many", command_fleet},
    {"report", "Write results as a page of HTML with plots", command_report},
    {"export", "Convert results for other tools", command_export},
};

static bool refuse_command(void *context, const char *text, struct error *error)
{
    (void)context;
    return FAIL(error, EXIT_USAGE, "there is no command '%.64s'; see --help", text);
}

static enum exit_status without_command(int argc, char **argv)
{
    char summary[2048] = "Check and measure a GPU with controlled experiments.\vCommands:\n";
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        TEXT_APPEND(summary, "  %-9s %s\n", commands[i].name, commands[i].summary);
    TEXT_APPEND(summary, "\nSee 'gpugauge COMMAND --help' and gpugauge(1).");
    const struct command_syntax syntax = {
        .operands = "COMMAND [ARG...]", .summary = summary, .take_operand = refuse_command};
    struct error error;
    if (arguments_parse(&syntax, argc < 2 ? argc : 2, argv, NULL, &error))
        error_set(&error, EXIT_USAGE, "a command is missing; try 'gpugauge run', or see --help");
    return error_report(&error);
}

static enum exit_status run_gpugauge(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < COUNT_OF(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0) {
            static char name[NAME_SIZE];
            TEXT_SET(name, "%s %s", program_invocation_short_name, commands[i].name);
            argv[1] = name;
            return commands[i].run(argc - 1, argv + 1);
        }
    return without_command(argc, argv);
}

static enum exit_status run_benchmark(const char *name, int argc, char **argv)
{
    const struct benchmark *benchmark = benchmark_named(name);
    if (benchmark)
        return command_bench(benchmark, argc, argv);
    struct error error;
    error_set(&error, EXIT_CANNOT_RUN, "the installed gpugauge lacks %s; reinstall it", name);
    return error_report(&error);
}

static int run_program(const char *benchmark_name, int argc, char **argv)
{
    return program_finish(benchmark_name ? run_benchmark(benchmark_name, argc, argv)
                                         : run_gpugauge(argc, argv));
}

const struct core gpugauge_core = {.version = PACKAGE_VERSION, .run_program = run_program};
