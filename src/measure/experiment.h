/* A plan on a device. Every launch of a variant goes through here, and is verified. */
#ifndef GPUGAUGE_MEASURE_EXPERIMENT_H
#define GPUGAUGE_MEASURE_EXPERIMENT_H

#include "measure/company.h"
#include "measure/pool.h"
#include "measure/settings.h"
#include "plan/benchmark.h"

/* A variant that runs. */
struct trial {
    const struct variant *variant;
    size_t shape;
    double setting;    /* of its tuning */
    uint64_t checksum; /* the reference's */
    size_t position;   /* among the result's variants */
};

struct experiment {
    const struct backend *backend;
    struct session *session, *peer_session;
    const struct settings *settings;
    const struct benchmark *benchmark;
    struct plan *plan;
    struct company_watch *company;
    bool had_company;  /* at any look */
    struct pool *pool; /* optional: where device buffers come from */
    void *buffers[ALL_BUFFERS];
    void *record; /* the host's copy of BUFFER_RECORD */
    struct trial trials[MAX_VARIANTS];
    size_t trial_count;
    uint64_t verified_launches;
    uint64_t shared_launches; /* timed ones, during which the GPU served someone else */
};

struct sample {
    struct timing timing;
    uint64_t cycles; /* that the kernel timed itself, over all warps */
    uint32_t throttle;
    bool ignores_clock; /* as its work does */
};

/* Allocates and fills the buffers. Call experiment_end even if this fails. */
bool experiment_begin(struct experiment *experiment, struct error *error);
/* Fills them anew. */
bool experiment_set_up(struct experiment *experiment, struct error *error);
/* Frees the buffers. The experiment can then begin again. */
bool experiment_end(struct experiment *experiment, struct error *error);
/* Notes the GPU's state and company in the result. */
void experiment_record_state(struct experiment *experiment, struct result *result);
/* Fails so that the GPU is left to a job, of which `sign` tells. */
bool experiment_yield(const char *sign, struct error *error);
/* Works out each trial's checksum on the host. */
void experiment_find_references(struct experiment *experiment);

/* Each fails with EXIT_CHECK_FAILED if the output of that very launch is wrong. */
bool trial_run(struct experiment *experiment, const struct trial *trial, struct error *error);
bool trial_time(struct experiment *experiment, const struct trial *trial, struct sample *sample,
                struct error *error);
bool trial_count(struct experiment *experiment, const struct trial *trial, size_t range,
                 struct error *error);

#endif
