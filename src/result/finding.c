/* What a failed finding means for its result. */
#include "result/describe.h"

bool finding_excuse(struct finding *finding, enum tristate had_company)
{
    if (!finding->is_too_slow || had_company != TRISTATE_YES)
        return false;
    finding->verdict = VERDICT_UNKNOWN;
    TEXT_SET(finding->text, "too slow, but another process has the GPU open; try again alone");
    return true;
}

void result_heed_findings(struct result *result)
{
    for (size_t i = 0; i < result->finding_count; i++) {
        struct finding *finding = &result->findings[i];
        if (finding->verdict != VERDICT_FAIL)
            continue;
        if (finding_excuse(finding, result->had_company))
            result_set_status(result, STATUS_INCONCLUSIVE, "%s", describe_finding(finding).text);
        else
            result_set_status(result, STATUS_FAILED, "%s", describe_finding(finding).text);
    }
}
