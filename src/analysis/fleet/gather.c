/* What is kept of one GPU's run: its figures, and the problems that its results have. */
#include "analysis/fleet/fleet.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

#include "base/array.h"
#include "health/verdict.h"

enum { SHORT_SWEEP = 8 };

struct visit {
    struct fleet *fleet;
    const struct gpu_run *run;
    size_t file, gpu;
    size_t position; /* among the GPU's figures in this file */
    struct error *error;
};

/* A partition or a cut-down GPU has its name in common with the whole one, but not its units. */
static bool find_model(struct fleet *fleet, const struct device *device, size_t *number,
                       struct error *error)
{
    struct fleet_model model = {.emulated = device->geometry.emulated};
    TEXT_SET(model.name, "%s", device->name);
    if (device->geometry.units > 0 && !model.emulated)
        TEXT_APPEND(model.name, " (%" PRIu32 " %ss)", device->geometry.units,
                    unit_name(&device->geometry));
    if (!dictionary_number(&fleet->model_keys, model.name, number, error))
        return false;
    if (*number < fleet->model_count)
        return true;
    struct fleet_model *added = APPEND(fleet->models, fleet->model_count);
    if (added)
        *added = model;
    return added || FAIL_NO_MEMORY(error);
}

static bool find_gpu(struct visit *visit)
{
    struct fleet *fleet = visit->fleet;
    const struct device *device = visit->run->device;
    const struct report *report = visit->run->report;
    size_t model = 0;
    if (!find_model(fleet, device, &model, visit->error))
        return false;
    /* A UUID is the same GPU under any host name, and each container has a name of its own. */
    char key[MESSAGE_SIZE];
    TEXT_SET(key, "%zu" KEY_GAP "%s" KEY_GAP "%s", model,
             device->uuid[0] != '\0' ? "" : report->host, device_identity(device).text);
    if (!dictionary_number(&fleet->gpu_keys, key, &visit->gpu, visit->error))
        return false;
    const bool is_new = visit->gpu == fleet->gpu_count;
    if (is_new && !APPEND(fleet->gpus, fleet->gpu_count))
        return FAIL_NO_MEMORY(visit->error);
    fleet->models[model].gpu_count += is_new;
    struct fleet_gpu *kept = &fleet->gpus[visit->gpu];
    if (!is_new && fleet_is_later(fleet, kept->file, visit->file))
        return true;

    const bool asked_for_all =
        strcasecmp(report->gpus.asked, "all") == 0 && !report->gpus.is_masked;
    *kept = (struct fleet_gpu){.model = model,
                               .identity = device_identity(device),
                               .file = visit->file,
                               .host = fleet_keep(fleet, report->host, visit->error),
                               .driver = fleet_keep(fleet, device->driver, visit->error),
                               .pci = fleet_keep(fleet, device->pci, visit->error),
                               .condition = run_condition(visit->run),
                               .asked_for_all = asked_for_all,
                               .counted_all = asked_for_all && report->gpus.found > 0};
    return kept->host && kept->driver && kept->pci;
}

static bool add_value(struct visit *visit, struct span sweep, const struct result *result,
                      const struct figure *figure)
{
    struct fleet *fleet = visit->fleet;
    const size_t model = fleet->gpus[visit->gpu].model;
    char key[FIGURE_KEY_SIZE];
    figure_key(figure, key);
    TEXT_APPEND(key, KEY_GAP "%zu", model);
    size_t number = 0;
    if (!dictionary_number(&fleet->figure_keys, key, &number, visit->error))
        return false;
    const bool is_new = number == fleet->figure_count;
    const char *doubt =
        result->doubt[0] != '\0' ? fleet_keep(fleet, result->doubt, visit->error) : NULL;
    struct fleet_value *value = APPEND(fleet->values, fleet->value_count);
    if (!value || (is_new && !APPEND(fleet->figures, fleet->figure_count)) ||
        (result->doubt[0] != '\0' && !doubt))
        return FAIL_NO_MEMORY(visit->error);
    *value = (struct fleet_value){.figure = (uint32_t)number,
                                  .gpu = (uint32_t)visit->gpu,
                                  .file = (uint32_t)visit->file,
                                  .allowance = (float)fmin(figure->allowance, 1000),
                                  .value = figure->estimate.value,
                                  .doubt = doubt};
    /* Files are read in any order, and the first of the list names the figure. */
    if (!is_new && visit->file >= fleet->figures[number].file)
        return true;
    fleet->figures[number] = (struct fleet_figure){
        .model = model,
        .label = figure->label,
        .quantity = figure->quantity,
        .is_one_of_many = sweep.count > SHORT_SWEEP && result->finding_count == 0,
        .is_optional = result->is_optional,
        .file = visit->file,
        .position = visit->position,
    };
    TEXT_SET(fleet->figures[number].benchmark, "%s", result->benchmark);
    return true;
}

static void note_unknown(struct fleet_gpu *gpu, const char *subject)
{
    char items[MESSAGE_SIZE];
    char wanted[MESSAGE_SIZE];
    TEXT_SET(items, ", %s, ", gpu->unknown);
    TEXT_SET(wanted, ", %s, ", subject);
    if (!strstr(items, wanted))
        TEXT_JOIN(gpu->unknown, ", ", "%s", subject);
}

/* Slowness is settled by a later pass of the same finding, which need not be in every run. */
static bool add_finding(struct visit *visit, const struct result *result,
                        const struct finding *finding)
{
    struct fleet_gpu *gpu = &visit->fleet->gpus[visit->gpu];
    struct label topic;
    if (finding->verdict == VERDICT_UNKNOWN && gpu->file == visit->file)
        note_unknown(gpu, finding->subject);
    if (finding->verdict != VERDICT_PASS && finding->verdict != VERDICT_FAIL)
        return true;
    TEXT_SET(topic.text, "%s %s %s" KEY_GAP, result->benchmark, finding->subject, finding->name);
    if (finding->verdict == VERDICT_PASS)
        return fleet_note_topic(visit->fleet, visit->gpu, topic.text, visit->file, visit->error);
    const struct fleet_problem slow = {TROUBLE_SLOW, visit->file, visit->gpu, NULL, topic.text};
    return !is_measured(result) ||
           fleet_add_problem(visit->fleet, slow, visit->error, "%s: %s", result->benchmark,
                             describe_finding(finding).text);
}

static bool add_sweep(struct visit *visit, struct span sweep)
{
    struct fleet_gpu *gpu = &visit->fleet->gpus[visit->gpu];
    bool is_whole = true;
    for (const struct result *result = sweep.results; result < sweep.results + sweep.count;
         result++) {
        gpu->skips += result->status == STATUS_SKIPPED && gpu->file == visit->file;
        is_whole &= is_measured(result) || result->status == STATUS_SKIPPED;
        for (size_t i = 0; i < result->finding_count; i++)
            if (!add_finding(visit, result, &result->findings[i]))
                return false;
        for (size_t i = 0; is_measured(result) && i < figure_count(result); i++) {
            const struct figure figure = figure_at(sweep, result, i);
            visit->position++;
            if (!isnan(figure.estimate.value) && !add_value(visit, sweep, result, &figure))
                return false;
        }
    }
    return !is_whole || fleet_note_topic(visit->fleet, visit->gpu, sweep.results->benchmark,
                                         visit->file, visit->error);
}

static enum trouble trouble_of(const struct result *result)
{
    const bool is_emulated = result->device.geometry.emulated && result->verified;
    if (device_is_absent(&result->device) ||
        (result->status >= STATUS_ERROR && !is_measured(result)))
        return TROUBLE_FAILED;
    return result->status == STATUS_SKIPPED || is_measured(result) || is_emulated
               ? TROUBLE_KINDS
               : TROUBLE_INCONCLUSIVE;
}

static bool add_problem(struct visit *visit, enum trouble kind, const char *remedy,
                        const char *what)
{
    const struct device *device = visit->run->device;
    const bool has_gpu = visit->gpu != NONE;
    if (has_gpu && visit->fleet->gpus[visit->gpu].file == visit->file)
        visit->fleet->gpus[visit->gpu].has_trouble = true;
    return fleet_add_problem(visit->fleet,
                             (struct fleet_problem){kind, visit->file, visit->gpu, NULL, remedy},
                             visit->error, "%s %s: %s", visit->run->report->host,
                             has_gpu                   ? device_identity(device).text
                             : device->name[0] != '\0' ? device->name
                                                       : "without a GPU",
                             what);
}

/* One problem, which names the first result that has the trouble. */
static bool add_trouble(struct visit *visit, enum trouble kind)
{
    char what[2 * MESSAGE_SIZE] = "";
    char remedy[4 * MESSAGE_SIZE] = "";
    size_t count = 0;
    for (struct span sweep = {0}; run_next_benchmark(visit->run, &sweep);) {
        const size_t before = count;
        for (const struct result *result = sweep.results; result < sweep.results + sweep.count;
             result++) {
            if (trouble_of(result) != kind || count++ > 0)
                continue;
            char why[MESSAGE_SIZE];
            describe_unmeasured(result, why);
            TEXT_SET(what, "%s: %s",
                     label_with_peer(figure_label(sweep, result, NULL), result).text, why);
        }
        if (count > before)
            TEXT_APPEND(remedy, "%s" KEY_GAP, sweep.results->benchmark);
    }
    if (count > 1)
        TEXT_APPEND(what, "; %zu results in all", count);
    if (visit->gpu == NONE)
        TEXT_SET(remedy, "%s", visit->run->report->host);
    /* No later run settles a GPU's failure: faulty memory need not fail every time. */
    const bool stays = kind == TROUBLE_FAILED && visit->gpu != NONE;
    return count == 0 || add_problem(visit, kind, stays ? NULL : remedy, what);
}

bool fleet_add_run(struct fleet *fleet, const struct gpu_run *run, size_t file, struct error *error)
{
    struct visit visit = {.fleet = fleet, .run = run, .file = file, .gpu = NONE, .error = error};
    fleet->files[file].seconds = fmax(report_start(run->report), -INFINITY);
    if (device_is_absent(run->device))
        return add_trouble(&visit, TROUBLE_FAILED);
    /* A passive check has no figures, and does not know all that makes up a model. */
    const struct span passive = run_benchmark(run, PASSIVE_CHECK_RESULT);
    if (passive.count > 0)
        return passive.results->status != STATUS_FAILED ||
               fleet_add_problem(
                   fleet, (struct fleet_problem){TROUBLE_FAILED, file, NONE, NULL, NULL}, error,
                   "%s %s: %s: failed: %s", run->report->host, device_identity(run->device).text,
                   PASSIVE_CHECK_RESULT, passive.results->reason);
    if (!find_gpu(&visit) || !add_trouble(&visit, TROUBLE_FAILED) ||
        !add_trouble(&visit, TROUBLE_INCONCLUSIVE))
        return false;
    char reached[4 * MESSAGE_SIZE] = "";
    for (struct span sweep = {0}; run_next_benchmark(run, &sweep);) {
        TEXT_APPEND(reached, "%s" KEY_GAP, sweep.results->benchmark);
        if (!add_sweep(&visit, sweep))
            return false;
    }
    return !run->report->interrupted ||
           add_problem(&visit, TROUBLE_INCONCLUSIVE, reached, "the run was interrupted");
}
