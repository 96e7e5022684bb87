#include "analysis/fleet/fleet.h"

#include <stdarg.h>

#include "base/array.h"

bool fleet_is_later(const struct fleet *fleet, size_t file, size_t other)
{
    const int order = ORDER(fleet->files[file].seconds, fleet->files[other].seconds);
    return order != 0 ? order > 0 : file > other;
}

static struct label topic_key(size_t gpu, const char *topic)
{
    struct label key;
    TEXT_SET(key.text, "%zu %.*s", gpu, (int)strcspn(topic, KEY_GAP), topic);
    return key;
}

size_t fleet_topic_file(const struct fleet *fleet, size_t gpu, const char *topic)
{
    size_t number = 0;
    return dictionary_find(&fleet->topic_keys, topic_key(gpu, topic).text, &number)
               ? fleet->topic_files[number]
               : NONE;
}

bool fleet_note_topic(struct fleet *fleet, size_t gpu, const char *topic, size_t file,
                      struct error *error)
{
    size_t number = 0;
    if (!dictionary_number(&fleet->topic_keys, topic_key(gpu, topic).text, &number, error))
        return false;
    const bool is_new = number == fleet->topic_count;
    if (is_new && !APPEND(fleet->topic_files, fleet->topic_count))
        return FAIL_NO_MEMORY(error);
    if (is_new || fleet_is_later(fleet, file, fleet->topic_files[number]))
        fleet->topic_files[number] = file;
    return true;
}

bool fleet_add_problem(struct fleet *fleet, struct fleet_problem problem, struct error *error,
                       const char *format, ...)
{
    struct fleet_problem *added = APPEND(fleet->problems, fleet->problem_count);
    if (!added)
        return FAIL_NO_MEMORY(error);
    *added = problem;
    added->remedy = problem.remedy ? strdup(problem.remedy) : NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&added->text, format, arguments) < 0)
        added->text = NULL;
    va_end(arguments);
    return (added->text && (added->remedy || !problem.remedy)) || FAIL_NO_MEMORY(error);
}

bool fleet_gpu_is_compared(const struct fleet_gpu *gpu)
{
    return gpu->compared > 0 && gpu->uncompared + gpu->lacking + gpu->ahead == 0 && !gpu->doubt;
}

enum exit_status fleet_status(const struct fleet *fleet)
{
    bool troubles[TROUBLE_KINDS] = {false};
    for (size_t i = 0; i < fleet->problem_count; i++)
        troubles[fleet->problems[i].kind] = true;
    for (size_t i = 0; i < fleet->gpu_count; i++) {
        troubles[TROUBLE_FAILED] |= fleet->gpus[i].is_slow;
        troubles[TROUBLE_INCONCLUSIVE] |= !fleet_gpu_is_compared(&fleet->gpus[i]);
    }
    if (troubles[TROUBLE_FAILED])
        return EXIT_CHECK_FAILED;
    if (troubles[TROUBLE_UNREADABLE])
        return EXIT_USAGE;
    return troubles[TROUBLE_INCONCLUSIVE] ? EXIT_INCONCLUSIVE : EXIT_OK;
}

void fleet_free(struct fleet *fleet)
{
    for (size_t i = 0; i < fleet->file_count; i++)
        free(fleet->files[i].path);
    for (size_t i = 0; i < fleet->gpu_count; i++) {
        free(fleet->gpus[i].host);
        free(fleet->gpus[i].driver);
        free(fleet->gpus[i].pci);
    }
    for (size_t i = 0; i < fleet->problem_count; i++) {
        free(fleet->problems[i].text);
        free(fleet->problems[i].remedy);
    }
    for (size_t i = 0; i < fleet->doubt_count; i++)
        free(fleet->doubts[i]);
    dictionary_free(&fleet->model_keys);
    dictionary_free(&fleet->gpu_keys);
    dictionary_free(&fleet->figure_keys);
    dictionary_free(&fleet->topic_keys);
    free(fleet->files);
    free(fleet->models);
    free(fleet->gpus);
    free(fleet->figures);
    free(fleet->values);
    free(fleet->problems);
    free(fleet->topic_files);
    free(fleet->doubts);
}
