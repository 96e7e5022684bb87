/* The parts that the check judges itself. Their findings have the part's name as their subject. */
#ifndef GPUGAUGE_HEALTH_JUDGING_H
#define GPUGAUGE_HEALTH_JUDGING_H

#include "health/health.h"

/* The name of the one finding that sums up a part. */
#define PART_SUMMARY "part"
/* What stands between "healthy" and the parts that are unknown. */
#define BEFORE_GAPS ", but not all is known of: "

/* It needs the GPU's state in `verdict`. */
void judge_records(const struct evidence *gpu, struct result *verdict);
/* `loaded` is a result of PART_LOAD. */
void judge_load(const struct result *loaded, struct result *verdict);
/* Holds the speeds of one part against those of the node's other GPUs of the same model. */
void judge_siblings(const struct node *node, const struct evidence *gpu, enum part part,
                    struct result *verdict);

/* The results that a GPU has for a part. */
struct part_results {
    const struct result *first;
    size_t count;
};

struct part_results results_of_part(const struct evidence *gpu, enum part part);

/* Fails a finding on the speed in `measured`, unless another process had the GPU open. */
void blame_slowness(struct finding *finding, const struct result *measured);

/* A finding that has only a text. */
void add_remark(struct result *verdict, enum part part, const char *name, enum verdict grade,
                const char *text);

#endif
