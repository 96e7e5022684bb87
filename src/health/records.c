/* What the driver has on record, before and after the tests. */
#include <math.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "health/judging.h"

/* PCIe allows one wrong bit in 10^12 and ECC is there to correct, so a sound GPU has a replay or a
 * corrected error now and then. DCGM's diagnostic allows this many replays in one test. */
#define STORM_PER_MINUTE 80.0

/* clang-format off */
static const struct rule {
    const char *name;
    const char *if_any;   /* what to do if it is not 0; NULL if that is no fault */
    const char *in_storm; /* likewise, if it grows as in a storm */
} rules[RECORD_COUNT] = {
    [RECORD_UNCORRECTED_ERRORS] = {.name = "uncorrected errors",
        .if_any = "reset the GPU, and replace it if they come back"},
    [RECORD_CORRECTED_ERRORS] = {.name = "corrected errors",
        .in_storm = "the memory works only thanks to ECC"},
    [RECORD_REMAP_PENDING] = {.name = "pending remaps", .if_any = "reset the GPU"},
    [RECORD_REMAP_FAILED] = {.name = "failed remaps", .if_any = "replace the GPU"},
    [RECORD_SRAM_WORN] = {.name = "SRAM alarms",
        .if_any = "its errors have passed the vendor's threshold; replace the GPU"},
    [RECORD_NEEDS_RECOVERY] = {.name = "recovery actions", .if_any = "the driver asks for "},
    [RECORD_LINK_REPLAYS] = {.name = "link replays",
        .in_storm = "reseat the GPU, and check its riser or cable"},
};
/* clang-format on */

static void judge_growth(const struct evidence *gpu, const struct rule *rule,
                         struct finding *finding)
{
    const double minutes = fmax((gpu->reading_seconds[1] - gpu->reading_seconds[0]) / 60, 1);
    const double allowed = floor(STORM_PER_MINUTE * minutes);
    finding->verdict = finding->value > allowed ? VERDICT_FAIL : VERDICT_NOTE;
    finding->expected = NAN;
    if (finding->verdict == VERDICT_FAIL)
        TEXT_SET(finding->text, "%s", rule->in_storm);
    else
        TEXT_SET(finding->text, "no fault up to %s", format_number(allowed).text);
}

/* Of the two readings, one that asks for a repair counts. */
static void judge_recovery(const struct evidence *gpu, struct finding *finding)
{
    const struct gpu_records *asking = NULL;
    for (size_t i = 0; i < smaller(gpu->readings, COUNT_OF(gpu->records)); i++)
        if (gpu->records[i].values[RECORD_NEEDS_RECOVERY] > 0 &&
            (!asking || !gpu->records[i].recovery_is_advice))
            asking = &gpu->records[i];
    if (!asking)
        return;
    TEXT_APPEND(finding->text, "%s", asking->recovery);
    if (asking->recovery_is_advice)
        finding->verdict = VERDICT_NOTE;
}

/* False if the record could not be read. */
static bool judge_record(const struct evidence *gpu, enum record record, struct result *verdict)
{
    const struct rule *rule = &rules[record];
    const struct gpu_records *latest = &gpu->records[gpu->readings > 1];
    const double before = gpu->records[0].values[record];
    const double after = gpu->readings > 1 ? latest->values[record] : NAN;
    const double value = rule->if_any ? fmax(before, after) : after - before;
    if (isnan(value))
        return latest->not_kept[record];

    char name[NAME_SIZE];
    TEXT_SET(name, "%s%s", rule->if_any ? "" : "new ", rule->name);
    struct finding *finding =
        result_add_finding(verdict, parts[PART_RECORDS].name, name, value, "");
    finding->expected = 0;
    finding->verdict = value > 0 ? VERDICT_FAIL : VERDICT_PASS;
    if (value > 0 && rule->if_any)
        TEXT_SET(finding->text, "%s", rule->if_any);
    else if (value > 0)
        judge_growth(gpu, rule, finding);
    if (record == RECORD_NEEDS_RECOVERY)
        judge_recovery(gpu, finding);
    return true;
}

void judge_records(const struct evidence *gpu, struct result *verdict)
{
    char unread[MESSAGE_SIZE] = "";
    for (enum record record = 0; record < RECORD_COUNT; record++)
        if (!judge_record(gpu, record, verdict))
            TEXT_APPEND(unread, "%s%s", unread[0] != '\0' ? ", " : "", rules[record].name);
    if (unread[0] != '\0')
        add_remark(verdict, PART_RECORDS, "not read", VERDICT_UNKNOWN, unread);
    if (verdict->state.ecc == TRISTATE_NO)
        add_remark(verdict, PART_RECORDS, "ECC", VERDICT_NOTE, "off");
}
