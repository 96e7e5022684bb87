/* Finds the result files, and reads them on several threads. */
#include "analysis/fleet/fleet.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <pthread.h>
#include <sys/stat.h>

#include "analysis/standing.h"
#include "base/arithmetic.h"
#include "base/array.h"
#include "base/parallel.h"

enum { MAX_READERS = 16 };

static const struct fleet_problem unreadable = {TROUBLE_UNREADABLE, NONE, NONE, NULL, NULL};

static bool is_compressed(const char *path)
{
    static const char *const patterns[] = {"*.json.gz",  "*.json.bz2", "*.json.xz", "*.json.zst",
                                           "*.json.lz*", "*.json.zip", "*.json.z"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], path, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static bool add_path(struct fleet *fleet, const char *path, struct error *error)
{
    if (is_compressed(path))
        return fleet_add_problem(fleet, unreadable, error, "%s: is compressed; unpack it first",
                                 path);
    struct fleet_file *added = APPEND(fleet->files, fleet->file_count);
    if (added)
        added->path = fleet_keep(fleet, path, error);
    return (added && added->path) || FAIL_NO_MEMORY(error);
}

struct folders {
    const char **paths;
    size_t count;
    struct dictionary seen; /* links can lead back */
};

static bool add_folder(struct fleet *fleet, struct folders *folders, const char *path,
                       const struct stat *status, struct error *error)
{
    char key[48];
    TEXT_SET(key, "%ju:%ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    if (dictionary_find(&folders->seen, key))
        return true;
    const char **added = APPEND(folders->paths, folders->count);
    if (added)
        *added = fleet_keep(fleet, path, error);
    return (added && *added && dictionary_add(&folders->seen, key, error)) || FAIL_NO_MEMORY(error);
}

static bool take_entry(struct fleet *fleet, struct folders *folders, const char *path,
                       struct error *error)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        return add_folder(fleet, folders, path, &status, error);
    if (fnmatch("*.json", path, FNM_CASEFOLD) != 0 && !is_compressed(path))
        return true;
    /* Opening a pipe could wait for ever. */
    if (exists && !S_ISREG(status.st_mode))
        return fleet_add_problem(fleet, unreadable, error, "%s: is not a file", path);
    return add_path(fleet, path, error);
}

static bool list_folder(struct fleet *fleet, struct folders *folders, const char *folder,
                        struct error *error)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return fleet_add_problem(fleet, unreadable, error, "%s: cannot read it: %s", folder,
                                 strerror(errno));
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    bool done = true;
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX + sizeof entries[i]->d_name + 1];
        TEXT_SET(path, "%s%s%s", folder, slash, entries[i]->d_name);
        done = done && (entries[i]->d_name[0] == '.' || take_entry(fleet, folders, path, error));
        free(entries[i]);
    }
    free(entries);
    return done;
}

static bool find_files(struct fleet *fleet, const char *path, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return add_path(fleet, path, error);
    const size_t known = fleet->file_count + fleet->problem_count;
    struct folders folders = {.count = 0};
    bool done = add_folder(fleet, &folders, path, &status, error);
    for (size_t i = 0; done && i < folders.count; i++)
        done = list_folder(fleet, &folders, folders.paths[i], error);
    free(folders.paths);
    dictionary_free(&folders.seen);
    return done &&
           (fleet->file_count + fleet->problem_count > known ||
            fleet_add_problem(fleet, unreadable, error, "%s: has no file named *.json", path));
}

/* The lock guards all of this and the fleet. Parsing, which takes the time, needs none. */
struct queue {
    struct fleet *fleet;
    pthread_mutex_t lock;
    size_t next;
    bool failed;
    struct error *error;
};

static bool add_source(struct fleet *fleet, const struct source *source, size_t file,
                       struct error *error)
{
    fleet->files_read++;
    for (size_t i = 0; i < source->run_count; i++)
        if (!fleet_add_run(fleet, &source->runs[i], file, error))
            return false;
    return true;
}

static void *read_files(void *argument)
{
    struct queue *queue = argument;
    struct fleet *fleet = queue->fleet;
    pthread_mutex_lock(&queue->lock);
    while (!queue->failed && queue->next < fleet->file_count) {
        const size_t file = queue->next++;
        pthread_mutex_unlock(&queue->lock);
        struct source source = {.run_count = 0};
        struct error cause;
        const bool loaded = source_load(fleet->files[file].path, &source, &cause);
        if (loaded)
            source_revise_statuses(&source);
        pthread_mutex_lock(&queue->lock);
        if (!loaded && cause.status != EXIT_USAGE) {
            *queue->error = cause;
            queue->failed = true;
        }
        queue->failed =
            queue->failed ||
            !(loaded ? add_source(fleet, &source, file, queue->error)
                     : fleet_add_problem(fleet, unreadable, queue->error, "%s", cause.message));
        source_free(&source);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

bool fleet_read(struct fleet *fleet, const char *const *paths, size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!find_files(fleet, paths[i], error))
            return false;

    struct queue queue = {.fleet = fleet, .lock = PTHREAD_MUTEX_INITIALIZER, .error = error};
    const uint64_t readers = smaller(smaller(usable_cpus(), MAX_READERS), fleet->file_count);
    pthread_t threads[MAX_READERS];
    size_t started = 0;
    while (started + 1 < readers &&
           pthread_create(&threads[started], NULL, read_files, &queue) == 0)
        started++;
    read_files(&queue);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    return !queue.failed;
}
