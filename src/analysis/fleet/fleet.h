/* Many result files, reduced to one number for each GPU and figure. gpugauge-fleet(1) has the
 * rules. read.c and gather.c fill a fleet; absence.c and speeds.c judge it; print.c and cause.c
 * show it. */
#ifndef GPUGAUGE_ANALYSIS_FLEET_FLEET_H
#define GPUGAUGE_ANALYSIS_FLEET_FLEET_H

#include <stdio.h>

#include "analysis/figure.h"
#include "base/dictionary.h"
#include "result/standard.h"

enum { FEWEST_GPUS = 3 }; /* that must have a figure before it is compared */

/* Three healthy H200s differ by up to about 4%. */
#define DEFAULT_OUTLIER_THRESHOLD 0.05

struct fleet_file {
    const char *path;
    double seconds; /* when its run started; -INFINITY if it does not say */
};

struct fleet_model {
    char name[320];
    bool emulated;
    size_t gpu_count;
};

struct fleet_gpu {
    size_t model;
    struct identity identity;
    /* The next fields come from its newest file. */
    size_t file;
    const char *host, *driver, *pci;
    struct condition condition;
    bool asked_for_all; /* the run asked for every GPU of the host, and none was masked */
    bool counted_all;   /* it also recorded how many it found */
    bool has_trouble;   /* a problem names that file, and so explains what the GPU lacks */
    size_t skips;       /* its results that were skipped */
    char unknown[96];   /* the subjects of findings that could not be read or judged */

    bool is_outdated; /* all its files are far older than the rest */
    /* Counts of figures. */
    size_t compared, uncompared;
    size_t required;   /* of the compared ones, those that every host can measure */
    size_t current;    /* of the required ones, those in the newest run of their benchmark */
    size_t lacking;    /* that other GPUs of its model have */
    size_t ahead;      /* far better than on nearly all other GPUs */
    const char *doubt; /* why a slow figure need not be the GPU's fault */
    bool is_slow;      /* against the other GPUs, or by a finding */
    double worst;      /* cost ratio among the slow figures */
};

struct fleet_figure {
    size_t model;
    char benchmark[NAME_SIZE];
    struct label label;
    struct quantity quantity;
    bool is_one_of_many; /* a point of a long sweep, which the table leaves out */
    bool is_optional;
    size_t file, position; /* where it is first seen */
    size_t gpu_count;
    struct standard standard; /* of its costs, if it has FEWEST_GPUS */
};

/* One figure on one GPU. */
struct fleet_value {
    uint32_t figure, gpu, file;
    float allowance;
    double value;
    const char *doubt; /* of its result, or NULL */
    bool is_slow;
};

enum trouble {
    TROUBLE_SLOW,
    TROUBLE_FAILED,
    TROUBLE_INCONCLUSIVE,
    TROUBLE_UNREADABLE,
    TROUBLE_KINDS
};

#define NONE SIZE_MAX

struct fleet_problem {
    enum trouble kind;
    size_t file, gpu; /* either may be NONE */
    const char *text;
    /* Later runs settle it. With a GPU, they must measure these topics, each of which ends with
     * KEY_GAP. Without one, this is the host, all of whose GPUs must run. NULL if none can. */
    const char *remedy;
};

/* Start from all zeroes. */
struct fleet {
    struct fleet_file *files;
    struct fleet_model *models;
    struct fleet_gpu *gpus;
    struct fleet_figure *figures;
    struct fleet_value *values;
    struct fleet_problem *problems;
    size_t file_count, files_read, model_count, gpu_count, figure_count, value_count, problem_count;
    struct dictionary model_keys, gpu_keys, figure_keys;
    /* A topic is a benchmark or one of its findings. Its value is the newest file in which a GPU
     * has all of the benchmark measured, or has the finding with a pass. */
    struct dictionary topics;
    struct dictionary texts; /* owns all that the fleet points to */
};

/* Finds *.json in folders and reads every file, on all CPUs. What cannot be read becomes a
 * problem; only a lack of memory fails. */
bool fleet_read(struct fleet *fleet, const char *const *paths, size_t count, struct error *error);
bool fleet_add_run(struct fleet *fleet, const struct gpu_run *run, size_t file,
                   struct error *error);
/* Drops what is settled or too old, and names the GPUs that are absent. */
bool fleet_judge_absence(struct fleet *fleet, struct error *error);
/* Leaves each GPU's newest value of each figure, and names those that are slow or lacking. */
bool fleet_judge_speeds(struct fleet *fleet, double threshold, struct error *error);
/* `brief` leaves out what passes. */
bool fleet_print(FILE *stream, struct fleet *fleet, bool brief, struct error *error);
/* From how the GPU's state differs from that of the others of its model. */
bool fleet_likely_cause(const struct fleet *fleet, const struct fleet_gpu *gpu,
                        struct sentence *causes, struct error *error);

/* A copy that lasts as long as the fleet, or NULL if memory is out. */
const char *fleet_keep(struct fleet *fleet, const char *text, struct error *error);
/* The order of the files in their list decides between equal times. */
bool fleet_is_later(const struct fleet *fleet, size_t file, size_t other);
/* `topic` ends at the first KEY_GAP, if it has one. NONE if the GPU has never measured it. */
size_t fleet_topic_file(const struct fleet *fleet, size_t gpu, const char *topic);
bool fleet_note_topic(struct fleet *fleet, size_t gpu, const char *topic, size_t file,
                      struct error *error);
/* Takes the kind, the file and the GPU from `problem`, and copies its remedy. */
bool fleet_add_problem(struct fleet *fleet, struct fleet_problem problem, struct error *error,
                       const char *format, ...) __attribute__((format(printf, 4, 5)));
bool fleet_gpu_is_compared(const struct fleet_gpu *gpu);
enum exit_status fleet_status(const struct fleet *fleet);
void fleet_free(struct fleet *fleet);

#endif
