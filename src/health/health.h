/* `gpugauge check`: gathers evidence on each GPU of a node, and judges it. */
#ifndef GPUGAUGE_HEALTH_HEALTH_H
#define GPUGAUGE_HEALTH_HEALTH_H

#include <stdio.h>

#include "device/loader.h"
#include "measure/settings.h"
#include "plan/sweep.h"

enum scope {
    SCOPE_EACH_GPU,      /* all side by side */
    SCOPE_ONE_AT_A_TIME, /* since they share something */
    SCOPE_NODE,          /* once, by the first GPU, while the others wait */
};

extern const struct part_info {
    const char *name;
    enum scope scope;
    bool is_series;         /* for as long as the user wants */
    bool compares_siblings; /* GPUs of one model must be about equally fast in it */
} parts[PART_COUNT];

/* A benchmark's duty, with its options parsed. */
struct task {
    enum part part;
    const struct benchmark *benchmark;
    struct sweep sweep;
    struct settings settings;
};

struct node;

struct examination {
    enum backend_id backend;
    const char *devices;      /* as in --device */
    const struct task *tasks; /* in the order of their parts */
    size_t task_count;
    double timeout; /* for how long a GPU may give no sign of life */
    const volatile sig_atomic_t *stop;

    void *listener;
    /* Is asked about each GPU as it is found. A refusal ends the examination. */
    bool (*accepts)(void *listener, const struct device *device, struct error *error);
    /* `now` is NULL as a part begins. */
    void (*goes_on)(void *listener, const struct device *device, enum part part,
                    const struct moment *now, double duration);
    /* Is given what is known so far: every few seconds, at a signal, and when a GPU is given up. */
    void (*keeps)(void *listener, const struct node *node);
};

/* What is known of one GPU. One without a name stands for GPUs that could not be listed. */
struct evidence {
    struct device device;
    bool has_opened;
    struct gpu_records records[2]; /* before and after the tests */
    double reading_seconds[2];     /* when, on the host's clock */
    size_t readings;
    struct report report;
    size_t part_ends[PART_COUNT]; /* in the report, of the parts that have results */
    bool has_draft;               /* the report's last result is of a series that has not ended */
    /* What ended the examination early, and in which part. EXIT_OK if nothing did. */
    struct error trouble;
    enum part part;
    bool was_interrupted; /* its process got a signal to stop, perhaps as the only one */
};

struct node {
    struct evidence *gpus;
    size_t count;
    size_t offered; /* by the runtimes */
    size_t listed;  /* of those, the ones that were asked for */
    size_t hidden;  /* those that a setting keeps from it; they are not missing */
};

/* Each GPU gets a process, and the caller's touches none, so this returns even if a driver does
 * not. Fails for bad usage or a lack of the host's resources. Call node_free either way. */
bool node_examine(const struct examination *examination, struct node *node, struct error *error);
void node_free(struct node *node);

/* The name of the results that hold verdicts, in the place of a benchmark's. */
#define CHECK_RESULT "check"

/* Copies each GPU's results into the report, behind one with its verdict. A node with fewer GPUs
 * than `expected` gets a verdict of its own. */
bool node_judge(const struct node *node, uint64_t expected, struct report *report,
                struct error *error);

enum exit_status verdicts_exit_status(const struct report *report);
void verdicts_print(FILE *stream, const struct report *report);
/* One line of at most LINE_WIDTH characters: the gravest problem, or what is unknown of healthy
 * GPUs. */
void verdicts_print_briefly(FILE *stream, const struct report *report);

#endif
