/* Whether the figures are normal, and if not, why. */
#ifndef GPUGAUGE_BENCH_HOST_LINK_FINDINGS_H
#define GPUGAUGE_BENCH_HOST_LINK_FINDINGS_H

#include "plan/plan.h"

enum { MEASURE, MEMORY, BY, NUMA, SIZE };
enum { BANDWIDTH, LATENCY };
enum { PINNED, PAGEABLE };
/* The value of NUMA. Memory whose node is not known counts as near. */
enum distance { NEAR, FAR, ON_OTHER_NODE };

/* One for each enum way, then the small copy and the load; ends with NULL. */
extern const char *const host_link_variants[];

void host_link_explain(const struct plan *plan, struct result *result);
void host_link_conclude(struct result *results, size_t count);

#endif
