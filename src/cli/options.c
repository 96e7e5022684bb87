#include "cli/options.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/counter_option.h"
#include "cli/values.h"
#include "measure/sampling.h"

enum {
    BACKEND,
    DEVICE_ID,
    PEER,
    VARIANT,
    SEED,
    SAMPLES,
    WARMUPS,
    MAX_TIME,
    COUNTERS,
    COUNTER,
    PROFILE,
    FORMAT,
    OUTPUT,
    QUIET,
};

static const char *const counters_modes[] = {"auto", "off", "require", NULL};
const char *const format_names[] = {"table", "json", "csv", NULL};

static const struct option_spec common_options[] = {
    [BACKEND] = CHOICE_OPTION(
        "backend", backend_names,
        "Which back end to use (default: auto, which finds real GPUs and never the emulator)"),
    [DEVICE_ID] = TEXT_OPTION("device", "ID",
                              "Which GPU to use: an index, UUID, PCI address or emulated "
                              "architecture, a list of those, or all (default: 0)"),
    [PEER] = TEXT_OPTION("peer", "ID",
                         "The other GPUs, for a benchmark on two (default: all the others)"),
    [VARIANT] = TEXT_OPTION("variant", "NAME", "Run only this variant"),
    /* Larger integers do not survive every JSON reader. */
    [SEED] = RANGE_OPTION("seed", OPTION_NUMBER, 0, (UINT64_C(1) << 53) - 1,
                          "Seed of the data and of the random orders (default: 1)"),
    [SAMPLES] = RANGE_OPTION("samples", OPTION_NUMBER, 1, MAX_SAMPLES,
                             "How many samples to take of each variant (default: until the median "
                             "is known within 0.5%)"),
    [WARMUPS] =
        RANGE_OPTION("warmups", OPTION_NUMBER, 0, MAX_SAMPLES,
                     "How often to launch each variant before the first sample (default: 2)"),
    [MAX_TIME] =
        TEXT_OPTION("max-time", "SECONDS",
                    "Stop sampling a result after this long (default: set by the benchmark)"),
    [COUNTERS] = CHOICE_OPTION("counters", counters_modes,
                               "Whether to read and check the hardware counters (default: auto, "
                               "which goes on without them where they cannot be read)"),
    [COUNTER] = TEXT_OPTION("counter", "NAME[=VALUE]",
                            "Also read this vendor counter, and check it against a value such as "
                            "4096 or 4096+-2%; may be repeated"),
    [PROFILE] =
        FLAG_OPTION("profile", "Launch each variant once and time nothing; print the commands that "
                               "check ncu or rocprofv3 against the predictions"),
    [FORMAT] = CHOICE_OPTION("format", format_names, "Format of standard output (default: table)"),
    [OUTPUT] = TEXT_OPTION("output", "FILE",
                           "Also save the results as JSON, or as CSV if FILE ends in .csv; %h "
                           "stands for the host, %d for the device and %t for the time"),
    [QUIET] = FLAG_OPTION("quiet", "Print no progress and no table"),
};

static bool take_common(void *context, size_t option, const char *text, struct error *error)
{
    struct run_options *options = context;
    struct settings *settings = &options->settings;
    const struct option_spec *spec = &common_options[option];
    uint64_t value = 0;
    if (spec->type != OPTION_TEXT && spec->type != OPTION_FLAG &&
        !parse_value(spec, text, &value, error))
        return false;
    switch (option) {
    case BACKEND:
        options->backend = (enum backend_id)value;
        break;
    case DEVICE_ID:
        options->device = text;
        break;
    case PEER:
        options->peer = text;
        break;
    case VARIANT:
        settings->variant = text;
        break;
    case SEED:
        options->sweep.seed = value;
        break;
    case SAMPLES:
        settings->samples = value;
        break;
    case WARMUPS:
        settings->warmups = value;
        break;
    case MAX_TIME:
        return parse_seconds(spec->name, text, 0.001, 86400, &settings->max_seconds, error);
    case COUNTERS:
        settings->counters = (enum counters_mode)value;
        break;
    case COUNTER:
        return counter_option_take(settings, text, error);
    case PROFILE:
        settings->profile = true;
        break;
    case FORMAT:
        options->format = (enum format)value;
        break;
    case OUTPUT:
        options->output = text;
        return text[0] != '\0' || FAIL(error, EXIT_USAGE, "--output: the file name is empty");
    default:
        options->quiet = true;
    }
    return true;
}

static const struct option_spec suite_options[] = {
    FLAG_OPTION("verbose", "Print the table of every benchmark before the summary"),
};

static bool take_verbose(void *context, size_t option, const char *text, struct error *error)
{
    (void)option, (void)text, (void)error;
    ((struct run_options *)context)->verbose = true;
    return true;
}

bool run_options_take(struct run_options *options, const char *name, const char *text,
                      struct error *error)
{
    for (size_t option = 0; option < COUNT_OF(common_options); option++)
        if (strcmp(common_options[option].name, name) == 0)
            return take_common(options, option, text, error);
    return FAIL(error, EXIT_USAGE, "there is no option --%s", name);
}

static bool take_own(void *context, size_t option, const char *text, struct error *error)
{
    struct run_options *options = context;
    const struct option_spec *spec = &options->benchmarks[0]->options[option];
    struct value_list *list = &options->sweep.lists[option];
    /* Whoever repeats --access means both, and must not get an answer for the second alone. */
    if (spec->type == OPTION_TEXT && list->count > 0)
        return FAIL(error, EXIT_USAGE,
                    "--%s is given twice; give it once, with commas between the items of a list",
                    spec->name);
    return parse_list(spec, text, list, error);
}

static void add_benchmark(struct run_options *options, const struct benchmark *benchmark)
{
    size_t i = 0;
    while (options->benchmarks[i] && options->benchmarks[i] != benchmark)
        i++;
    if (i < MAX_BENCHMARKS)
        options->benchmarks[i] = benchmark;
}

static bool take_name(void *context, const char *name, struct error *error)
{
    const struct benchmark *benchmark = benchmark_named(name);
    if (!benchmark)
        return FAIL(error, EXIT_USAGE, "there is no benchmark '%.64s'; see 'gpugauge list'", name);
    add_benchmark(context, benchmark);
    return true;
}

/* Keeps only the benchmarks that have the variant. */
static bool select_by_variant(struct run_options *options, struct error *error)
{
    const char *wanted = options->settings.variant;
    char known[MESSAGE_SIZE] = "";
    const bool has_several = options->benchmarks[1] != NULL;
    size_t kept = 0;
    for (size_t i = 0; options->benchmarks[i]; i++) {
        bool has_it = false;
        for (const char *const *name = options->benchmarks[i]->variants; *name; name++) {
            TEXT_JOIN(known, ", ", "%s", *name);
            has_it |= strcasecmp(*name, wanted) == 0;
        }
        if (has_it)
            options->benchmarks[kept++] = options->benchmarks[i];
    }
    options->benchmarks[kept] = NULL;
    return kept > 0 || FAIL(error, EXIT_USAGE, "--variant: '%.32s' is unknown; %s%s", wanted,
                            has_several ? "name one benchmark to see its variants" : "allowed: ",
                            has_several ? "" : known);
}

static bool check_counters(struct settings *settings, struct error *error)
{
    if (settings->profile && settings->counters == COUNTERS_REQUIRE)
        return FAIL(error, EXIT_USAGE,
                    "--counters=require cannot be used with --profile, which leaves the counters "
                    "to a profiler");
    if (settings->extra_counter_count > 0 && settings->counters == COUNTERS_OFF)
        return FAIL(error, EXIT_USAGE, "--counter cannot be read with --counters=off");
    /* A value that could not be checked must not look as if it had passed. */
    for (size_t i = 0; !settings->profile && i < settings->extra_counter_count; i++)
        if (!isnan(settings->extra_counters[i].expected))
            settings->counters = COUNTERS_REQUIRE;
    return true;
}

bool run_needs_peers(const struct run_options *options)
{
    bool needs = false;
    for (size_t i = 0; options->benchmarks[i]; i++)
        needs |= options->benchmarks[i]->needs_peer;
    return needs;
}

bool run_options_parse(const struct benchmark *benchmark, int argc, char **argv,
                       struct run_options *options, struct error *error)
{
    memset(options, 0, sizeof *options);
    options->benchmarks[0] = benchmark;
    options->sweep.seed = 1;
    options->settings.warmups = 2;

    char summary[MESSAGE_SIZE] = "Run the named benchmarks, or the standard suite, with their "
                                 "default options, and print a summary of each GPU.\v"
                                 "See gpugauge(1).";
    struct command_syntax syntax = {
        .summary = summary,
        .groups[1] = {"Common options:", common_options, COUNT_OF(common_options), take_common},
    };
    if (benchmark) {
        TEXT_SET(summary,
                 "%s.\vThe benchmark's own options also take a list (1,2,32) or a range "
                 "(16KiB..1GiB, 0..64:4, 1M..64M:x1.5). 64M and 64MiB are binary, 64MB is "
                 "decimal. See bench-%s(1).",
                 benchmark->about.summary, benchmark->name);
        syntax.groups[0] = (struct option_group){"Options of this benchmark:", benchmark->options,
                                                 benchmark->option_count, take_own};
    } else {
        syntax.operands = "[NAME...]";
        syntax.take_operand = take_name;
        syntax.groups[0] = (struct option_group){"Options of this command:", suite_options,
                                                 COUNT_OF(suite_options), take_verbose};
    }
    size_t points = 0;
    if (!arguments_parse(&syntax, argc, argv, options, error) ||
        (benchmark && !sweep_size(benchmark, &options->sweep, &points, error)))
        return false;
    const bool none_named = !options->benchmarks[0];
    for (size_t i = 0; none_named && all_benchmarks[i]; i++)
        if (!all_benchmarks[i]->only_when_named)
            add_benchmark(options, all_benchmarks[i]);
    if (options->peer && !run_needs_peers(options))
        return FAIL(error, EXIT_USAGE, "--peer has a meaning only for a benchmark on two GPUs");
    /* Such a benchmark is about all pairs. Emulated devices are no machine, and have no pairs. */
    if (benchmark && benchmark->needs_peer && !options->device &&
        options->backend != BACKEND_EMULATOR)
        options->device = "all";
    return check_counters(&options->settings, error) &&
           (!options->settings.variant || select_by_variant(options, error));
}
