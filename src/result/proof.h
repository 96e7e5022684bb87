/* The verdict on each of a vendor's counters, from its readings in all workloads. */
#ifndef GPUGAUGE_RESULT_PROOF_H
#define GPUGAUGE_RESULT_PROOF_H

#include "counters/vendor_counter.h"
#include "result/describe.h"

enum standing {
    STANDING_RIGHT,
    STANDING_WRONG,
    STANDING_DEAD,      /* it counts nothing in any workload */
    STANDING_DIFFERS,   /* from a prediction that need not hold on this chip */
    STANDING_UNDECIDED, /* it was not collected, has too few digits, or was disturbed */
    STANDING_ABSENT,    /* from this chip, or from this profiler */
    STANDING_UNCOVERED, /* no workload moves it beyond a control */
    STANDING_COUNT,
};

extern const char *const standing_names[STANDING_COUNT];

struct counter_proof {
    char name[COUNTER_NAME_SIZE];
    const struct vendor_counter *row; /* NULL if gpugauge does not know it on this chip */
    enum standing standing;
    enum verdict verdict;
    bool is_known_failure;
    bool may_be_disturbed; /* other work on the GPU could explain all that disagrees */
    bool was_read_again;
    /* Of a right one: the smallest share by which it could be too low, or too high, and be noticed.
     * The second may be infinite. */
    double shows_less, shows_more;
    char cause[MESSAGE_SIZE]; /* of any other standing; it may be empty */
    struct result *result;    /* that shows the cause, or else the first that ran */
};

struct proof {
    struct geometry geometry; /* whose counters these are */
    const char *source;       /* the profiler; empty if it gave nothing */
    size_t workloads;
    /* At any look. Counters are read long after their own workload's look. */
    bool had_company;
    bool is_partial;                /* some workloads have failed to run */
    struct counter_proof *counters; /* the caller frees them */
    size_t count;
};

struct proof_request {
    const struct counter_patterns *asked; /* NULL: those that the results predict */
    const struct counter_patterns *known_failures;
    const struct counter_patterns *read_again; /* optional: whose first reading disagreed */
};

/* Whether `gpugauge validate` made these results. */
bool report_validates(const struct report *report);

/* The proof points into the report. Fails only for a lack of memory. */
bool proof_make(struct report *report, const struct proof_request *request, struct proof *proof,
                struct error *error);
/* Stores each verdict in the report as a finding, and gives the results their statuses. */
void proof_record(const struct proof *proof);

/* Replaces each reading in `report` that disagrees by one in `again` that agrees. Wrong
 * output in `again` fails the same result in `report`, and its company counts there too. */
void adopt_agreeing_readings(struct report *report, const struct report *again);

/* The larger of the two shares. */
double smallest_error_shown(const struct counter_proof *counter);
/* "exact", "1.2%", or "-40%" where no excess would show. */
struct phrase describe_sensitivity(const struct counter_proof *counter);
/* "program", "floor", "Hopper" or "assumed": where the prediction comes from. */
const char *basis_label(const struct proof *proof, enum basis basis);
/* Why the counter has its standing. */
struct sentence describe_grounds(const struct proof *proof, const struct counter_proof *counter);
/* The whole verdict, without the counter's name. */
struct sentence describe_proof(const struct proof *proof, const struct counter_proof *counter);
/* How many counters have each standing. */
struct sentence describe_totals(const struct proof *proof);

#endif
