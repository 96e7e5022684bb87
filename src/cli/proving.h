/* What `gpugauge validate` and `gpugauge judge` share: lists of counters, and the verdicts. */
#ifndef GPUGAUGE_CLI_PROVING_H
#define GPUGAUGE_CLI_PROVING_H

#include "cli/options.h"
#include "result/proof.h"

/* Those of enum format, and one more. */
extern const char *const proof_format_names[];
enum { FORMAT_JUNIT = FORMAT_CSV + 1 };

#define JUNIT_NEEDS_STDOUT "--format=junit needs standard output; give --output a file"

#define KNOWN_FAILURE_OPTION                                                                       \
    TEXT_OPTION("known-failure", "COUNTER",                                                        \
                "Let this counter fail nothing; may be a list, have wildcards, and be repeated")

/* Adds the names in `text`, between commas or blanks. `what` names the option in a message. */
bool take_patterns(struct counter_patterns *patterns, const char *what, const char *text,
                   struct error *error);

struct proof_output {
    uint64_t format;
    bool quiet, lists_all;
};

/* Judges the counters, records that in the report, and prints the table or the JUnit XML.
 * Without a request, it only tells why there is nothing to judge. */
bool prove_and_print(struct report *report, const struct proof_request *request,
                     struct proof_output output, struct error *error);

#endif
