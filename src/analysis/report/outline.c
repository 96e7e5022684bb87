#include "analysis/report/outline.h"

#include "base/arithmetic.h"
#include "base/array.h"
#include "base/dictionary.h"

/* Only a UUID means the same on every host. */
static bool number_gpu(struct dictionary *gpus, const struct gpu_run *run, size_t *number,
                       struct error *error)
{
    const struct device *device = run->device;
    char key[sizeof(struct identity) + sizeof device->name + sizeof run->report->host + 8];
    TEXT_SET(key, "%s" KEY_GAP "%s" KEY_GAP "%s" KEY_GAP "%d", device_identity(device).text,
             device->name, device->uuid[0] != '\0' ? "" : run->report->host,
             device->geometry.emulated);
    return dictionary_number(gpus, key, number, error) &&
           (*number < MAX_PAGE_GPUS ||
            FAIL(error, EXIT_USAGE, "a page shows at most %d GPUs; for more, use 'gpugauge fleet'",
                 MAX_PAGE_GPUS));
}

static const char *short_name(const struct sources *sources, const char *path)
{
    for (size_t i = 0; i < sources->count; i++) {
        const char *other = sources->items[i].runs->path;
        if (strcmp(other, path) != 0 && strcmp(basename(other), basename(path)) == 0)
            return path;
    }
    return basename(path);
}

static bool find_runs(const struct sources *sources, struct outline *outline, struct error *error)
{
    struct dictionary gpus = {0};
    bool done = true;
    for (size_t i = 0; done && i < sources->count; i++)
        for (size_t r = 0; done && r < sources->items[i].run_count; r++) {
            const struct gpu_run *run = &sources->items[i].runs[r];
            struct page_run *added = APPEND(outline->runs, outline->run_count);
            done = added ? number_gpu(&gpus, run, &added->gpu, error) : FAIL_NO_MEMORY(error);
            if (!done)
                break;
            added->run = run;
            added->file = short_name(sources, run->path);
            if (added->gpu == outline->gpu_count)
                outline->gpus[outline->gpu_count++] = run->device;
        }
    dictionary_free(&gpus);
    return done;
}

static bool add_sweep(struct topic *topic, const struct page_run *run, struct span span,
                      struct error *error)
{
    struct page_sweep *sweep = APPEND(topic->sweeps, topic->count);
    if (!sweep)
        return FAIL_NO_MEMORY(error);
    *sweep = (struct page_sweep){.span = span, .gpu = run->gpu, .file = run->file};
    topic->longest = (size_t)larger(topic->longest, span.count);
    /* A result that did not run has no variants, by which to tell an unknown benchmark's kind. */
    for (size_t i = 0; i < span.count; i++)
        if (!topic->name || span.results[i].about.kind == KIND_EFFECT) {
            topic->name = span.results[i].benchmark;
            topic->about = span.results[i].about;
        }
    return sweep_shape_find(span, &sweep->shape, error);
}

static void tell_sweeps_apart(struct topic *topic)
{
    const struct page_sweep *first[MAX_PAGE_GPUS] = {NULL};
    size_t counts[MAX_PAGE_GPUS] = {0};
    for (struct page_sweep *sweep = topic->sweeps; sweep < topic->sweeps + topic->count; sweep++) {
        if (counts[sweep->gpu]++ == 0)
            first[sweep->gpu] = sweep;
        sweep->differences = shape_differences(&sweep->shape, &first[sweep->gpu]->shape);
    }
    for (struct page_sweep *sweep = topic->sweeps; sweep < topic->sweeps + topic->count; sweep++)
        if (counts[sweep->gpu] == 1)
            sweep->file = "";
}

bool outline_build(const struct sources *sources, struct outline *outline, struct error *error)
{
    struct dictionary names = {0};
    bool done = find_runs(sources, outline, error);
    for (size_t r = 0; done && r < outline->run_count; r++)
        for (struct span span = {0}; done && run_next_benchmark(outline->runs[r].run, &span);) {
            size_t number = 0;
            done = dictionary_number(&names, span.results->benchmark, &number, error) &&
                   (number < outline->topic_count ||
                    APPEND(outline->topics, outline->topic_count) || FAIL_NO_MEMORY(error)) &&
                   add_sweep(&outline->topics[number], &outline->runs[r], span, error);
        }
    dictionary_free(&names);
    for (size_t i = 0; done && i < outline->topic_count; i++)
        tell_sweeps_apart(&outline->topics[i]);
    return done;
}

void outline_free(struct outline *outline)
{
    for (size_t i = 0; i < outline->topic_count; i++)
        free(outline->topics[i].sweeps);
    free(outline->topics);
    free(outline->runs);
}
