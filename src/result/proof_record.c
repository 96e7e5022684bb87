/* The verdicts on counters, as findings and statuses of a result file. */
#include <math.h>

#include "device/architecture.h"
#include "result/conclusion.h"
#include "result/proof.h"

static enum status status_for(const struct proof *proof, const struct counter_proof *counter)
{
    if (counter->verdict == VERDICT_FAIL)
        return STATUS_FAILED;
    const bool profiler_is_too_old =
        counter->standing == STANDING_ABSENT && is_observed_chip(&proof->geometry);
    return profiler_is_too_old ? STATUS_ERROR : STATUS_INCONCLUSIVE;
}

void proof_record(const struct proof *proof)
{
    if (proof->count > 0)
        result_conclude(proof->counters->result, "%s", describe_totals(proof).text);
    for (const struct counter_proof *counter = proof->counters;
         counter < proof->counters + proof->count; counter++) {
        struct finding *finding = result_add_finding(counter->result, counter->name,
                                                     standing_names[counter->standing], NAN, "");
        finding->verdict = counter->verdict;
        TEXT_SET(finding->text, "%s", describe_grounds(proof, counter).text);
        if (counter->standing == STANDING_RIGHT && isfinite(smallest_error_shown(counter)))
            result_add_finding(counter->result, counter->name, "smallest error shown",
                               smallest_error_shown(counter), "share");
        if (counter->verdict >= VERDICT_UNKNOWN)
            result_set_status(counter->result, status_for(proof, counter), "%s is %s",
                              counter->name, describe_proof(proof, counter).text);
    }
}
