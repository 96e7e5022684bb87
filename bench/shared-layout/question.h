/* What the options ask: some accesses to a layout, and what to hold them against. */
#ifndef GPUGAUGE_BENCH_SHARED_LAYOUT_QUESTION_H
#define GPUGAUGE_BENCH_SHARED_LAYOUT_QUESTION_H

#include "notation.h"
#include "plan/plan.h"
#include "search.h"

enum { INDEX, OP, WIDTH, TILE, ELEMENT, ACCESS, PAD, SWIZZLE, LAYOUT, ROUNDS, BLOCKS };
enum { VARIANTS = 2 };

struct question {
    bool has_tile; /* or else one request, by --index */
    struct traffic {
        struct accesses accesses;
        struct layout layout;
    } variants[VARIANTS];
    struct notation notation;   /* of the given layout */
    struct proposals proposals; /* for a tile */
    bool improves;              /* the control has the best proposal, not the given layout */
};

/* What a plan keeps, so that the search runs once. */
struct state {
    struct proposals proposals;
    uint64_t checksums[VARIANTS];
};

/* Completes the plan's parameters, and searches. Free the question even after a failure. */
bool question_ask(struct plan *plan, struct question *question, struct error *error);
/* Gives the question of a finished plan again. Fails only if memory is out. */
bool question_recall(const struct plan *plan, struct question *question, struct error *error);
void question_free(struct question *question);

/* The words of shared memory that both variants claim: whole warps of them. */
uint32_t question_words(const struct question *question);
/* How often a launch makes each request. */
double repeats_of_request(const struct plan *plan);
/* The requests with which a launch fills shared memory and reads it back, free of conflicts. */
double framing_requests(const struct plan *plan, const struct question *question);

bool has_tma(const struct geometry *geometry);
bool knows_all_groups(const struct accesses *accesses);
/* The cost, summed over all accesses. */
struct cost traffic_cost(const struct accesses *accesses, const struct layout *layout);

#endif
