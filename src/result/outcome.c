#include "result/outcome.h"

static void add_counters(struct outcome *outcome, const struct variant_result *variant)
{
    for (size_t i = 0; i < variant->counter_count; i++) {
        const struct counter_result *counter = &variant->counters[i];
        outcome->agreeing += counter->agrees == TRISTATE_YES;
        outcome->differing += counter->agrees == TRISTATE_NO && counter->advisory;
        outcome->disagreeing += counter->agrees == TRISTATE_NO && !counter->advisory;
        outcome->unjudged += counter->agrees == TRISTATE_UNKNOWN;
    }
}

void outcome_add(struct outcome *outcome, const struct result *results, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct result *result = &results[i];
        outcome->statuses[result->status]++;
        outcome->ran += result->status != STATUS_SKIPPED;
        outcome->passed += result->status == STATUS_OK && result->verified;
        outcome->unproven += result->status == STATUS_OK && result_is_unproven(result);
        for (size_t v = 0; v < result->variant_count; v++)
            add_counters(outcome, &result->variants[v]);
    }
}

struct judgement outcome_judge(const struct outcome *outcome)
{
    for (enum status status = STATUS_FAILED; status >= STATUS_ERROR; status--)
        if (outcome->statuses[status] > 0)
            return (struct judgement){status_names[status], VERDICT_FAIL};
    if (outcome->disagreeing > 0)
        return (struct judgement){"counters disagree", VERDICT_FAIL};
    if (outcome->statuses[STATUS_INCONCLUSIVE] > 0)
        return (struct judgement){status_names[STATUS_INCONCLUSIVE], VERDICT_NOTE};
    if (outcome->ran == 0)
        return (struct judgement){status_names[STATUS_SKIPPED], VERDICT_NONE};
    if (outcome->passed < outcome->ran)
        return (struct judgement){"not verified", VERDICT_NOTE};
    return outcome->unproven > 0 ? (struct judgement){"not proven", VERDICT_NOTE}
                                 : (struct judgement){status_names[STATUS_OK], VERDICT_PASS};
}

enum verdict outcome_counter_grade(const struct outcome *outcome)
{
    return outcome->disagreeing > 0 ? VERDICT_FAIL
           : outcome->differing > 0 ? VERDICT_NOTE
                                    : VERDICT_PASS;
}
