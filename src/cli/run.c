/* `bench-NAME` and `gpugauge run`: from options to output. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/display.h"
#include "cli/interrupt.h"
#include "cli/options.h"
#include "cli/output_name.h"
#include "cli/recording.h"
#include "measure/suite.h"
#include "profiler/profiler.h"
#include "terminal/table.h"

struct run {
    struct run_options options;
    struct targets targets, peers;
    struct report report;
    struct profiler_job job;
    struct output_files output;
    size_t refused_devices; /* those that the options do not fit */
    struct display display;
};

static bool record_unusable(struct run *run, enum backend_id backend, const struct error *cause,
                            struct error *error)
{
    struct device none = {.index = 0};
    TEXT_SET(none.backend, "%s", backend_names[backend]);
    error_report(cause);
    return suite_record_absence(run->options.benchmarks, &none, cause, &run->report, error);
}

/* Options can fit one device and not another. That device's results then say so. */
static bool record_refusal(struct run *run, const struct device *device, size_t first,
                           const struct error *cause, struct error *error)
{
    run->refused_devices++;
    if (run->report.count > first &&
        run->report.results[run->report.count - 1].status == STATUS_ERROR)
        return true;
    const struct benchmark *const *rest = run->options.benchmarks;
    for (size_t i = first; i < run->report.count && *rest; i++)
        rest += strcmp(run->report.results[i].benchmark, (*rest)->name) == 0;
    if (!*rest)
        result_set_status(&run->report.results[run->report.count - 1], STATUS_ERROR, "%s",
                          cause->message);
    return suite_record_absence(rest, device, cause, &run->report, error);
}

static bool measure_device(struct run *run, const struct target *target, struct error *error)
{
    const struct run_options *options = &run->options;
    struct settings settings = options->settings;
    const struct profiler *profiler = profiler_for(&target->device.geometry);
    const bool uses_profiler = profiler->why_needed && !target->device.geometry.emulated &&
                               !settings.profile && settings.counters != COUNTERS_OFF;
    run->display.defers_tables = uses_profiler;
    if (uses_profiler)
        settings.counters = COUNTERS_OFF;
    const bool is_own_peer = target->device.geometry.emulated && !options->peer;
    settings.series_goes_on = display_series_goes_on;
    settings.listener = &run->display;
    const struct suite suite = {.benchmarks = options->benchmarks,
                                .sweep = &options->sweep,
                                .settings = &settings,
                                .peers = is_own_peer ? target : run->peers.items,
                                .peer_count = is_own_peer ? 1 : run->peers.count,
                                .may_be_own_peer =
                                    is_own_peer || (options->peer && run->peers.count == 1),
                                .listener = &run->display,
                                .values_are_rounded = display_values_are_rounded,
                                .point_starts = display_point_starts,
                                .benchmark_ends = display_benchmark_ends};
    const size_t first = run->report.count;
    const bool ran = suite_run(&suite, target, &run->report, error);
    display_progress(&run->display, "");
    if (!ran) {
        const struct error cause = *error;
        if (cause.status != EXIT_USAGE || run->targets.count == 1 ||
            !record_refusal(run, &target->device, first, &cause, error))
            return false;
    }
    const size_t count = run->report.count - first;
    if (count == 0)
        return true;
    if (uses_profiler) {
        struct phrase progress;
        TEXT_SET(progress.text, "counters, under %s", profiler->name);
        display_progress(&run->display, progress.text);
        profiler_run(&run->job, &run->report.results[first], count);
    }
    display_device_ends(&run->display, &run->report.results[first], count, !ran);
    return true;
}

static bool measure(struct run *run, struct error *error)
{
    const struct run_options *options = &run->options;
    struct error cause;
    const char *asked = options->device ? options->device : "0";
    const bool selected =
        targets_select(options->backend, "--device", asked, &run->targets, &cause);
    recording_note_gpus(&run->report, asked, run->targets.offered);
    if (!selected) {
        *error = cause;
        return cause.status != EXIT_USAGE && record_unusable(run, options->backend, &cause, error);
    }
    if (run->targets.broken != BACKEND_AUTO &&
        !record_unusable(run, run->targets.broken, &run->targets.why_broken, error))
        return false;
    if (run_needs_peers(options) &&
        !targets_select(options->backend, "--peer", options->peer ? options->peer : "all",
                        &run->peers, error))
        return false;
    for (size_t i = 0; options->output && i < run->targets.count; i++)
        if (!output_check(&run->output.pattern, &run->targets.items[i].device, error))
            return false;
    for (size_t i = 0; i < run->targets.count && !*options->settings.stop; i++) {
        if (i > 0 && options->output)
            output_save_so_far(&run->output, &run->report);
        if (!measure_device(run, &run->targets.items[i], error))
            return false;
    }
    if (run->display.shows_text && run->targets.count > 1 && !options->benchmarks[1] &&
        run_needs_peers(options)) {
        fputs("\n\nAll pairs\n", stdout);
        table_print_findings(stdout, run->report.results, run->report.count);
    }
    return true;
}

static enum exit_status exit_status_of(const struct run *run)
{
    const enum exit_status status = report_exit_status(&run->report);
    return run->refused_devices > 0 && status != EXIT_CHECK_FAILED ? EXIT_USAGE : status;
}

static enum exit_status execute(struct run *run)
{
    struct error error;
    struct run_options *options = &run->options;
    options->settings.stop = interrupt_watch();
    run->job = (struct profiler_job){options->benchmarks, &options->settings, &run->report};
    run->display = display_for(options, &run->report);

    const bool measured = measure(run, &error);
    enum exit_status status = measured ? exit_status_of(run) : error_report(&error);
    run->report.interrupted = *options->settings.stop != 0 || !measured;
    if (!report_is_worth_saving(&run->report) ||
        (measured && run->refused_devices > 0 && run->refused_devices == run->targets.count))
        return status;
    if (options->settings.profile && !run->report.interrupted &&
        !print_profiler_commands(&run->job, options, &error))
        status = error_report(&error);
    if (!recording_write(&run->report, &run->output, options, &error))
        return error_report_after(status, &error);
    if (!options->settings.profile)
        display_run_ends(&run->display, &run->output);
    return status;
}

enum exit_status command_bench(const struct benchmark *benchmark, int argc, char **argv)
{
    struct error error;
    struct run *run = calloc(1, sizeof *run);
    const bool ready =
        (run || FAIL_NO_MEMORY(&error)) &&
        recording_start(&run->report, &run->output, benchmark ? NULL : "run", argc, argv, &error) &&
        run_options_parse(benchmark, argc, argv, &run->options, &error) &&
        recording_prepare(&run->output, &run->options, &error);
    const enum exit_status status = ready ? execute(run) : error_report(&error);
    if (run)
        report_free(&run->report);
    free(run);
    return status;
}

enum exit_status command_run(int argc, char **argv)
{
    return command_bench(NULL, argc, argv);
}
