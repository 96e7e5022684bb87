#include "result/proof.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/array.h"
#include "counters/map.h"
#include "device/architecture.h"
#include "result/verdict.h"

/* A prediction of one counter for one workload. */
struct check {
    struct result *result;
    const struct variant_result *variant;
    struct counter_result *counter;
};

struct checks {
    struct check *items;
    size_t count;
};

bool report_validates(const struct report *report)
{
    for (size_t i = 0; i < report->count; i++)
        if (report->results[i].validates)
            return true;
    return false;
}

/* What a workload with wrong output has moved proves nothing. */
static bool is_evidence(const struct result *result)
{
    return result->validates && result->verified && result->status != STATUS_ERROR;
}

static struct counter_result *counter_in(const struct variant_result *variant, const char *name)
{
    for (size_t i = 0; variant && i < variant->counter_count; i++)
        if (strcmp(variant->counters[i].name, name) == 0)
            return &variant->counters[i];
    return NULL;
}

static bool gather(struct report *report, const char *name, struct checks *checks)
{
    for (struct result *result = report->results; result < report->results + report->count;
         result++)
        for (size_t v = 0; is_evidence(result) && v < result->variant_count; v++) {
            struct counter_result *counter = counter_in(&result->variants[v], name);
            struct check *check = counter ? APPEND(checks->items, checks->count) : NULL;
            if (check)
                *check = (struct check){result, &result->variants[v], counter};
            else if (counter)
                return false;
        }
    return true;
}

/* One workload must move it further than another can. */
static bool is_covered(const struct checks *checks)
{
    double moved = 0, control = INFINITY;
    for (size_t i = 0; i < checks->count; i++) {
        moved = fmax(moved, checks->items[i].counter->low);
        control = fmin(control, checks->items[i].counter->high);
    }
    return moved > control;
}

static bool is_dead(const struct checks *checks)
{
    for (size_t i = 0; i < checks->count; i++)
        if (checks->items[i].counter->low > 0 && checks->items[i].counter->measured != 0)
            return false;
    return true;
}

/* Whether the reading would be wrong on this chip, if it disagrees. */
static bool is_binding(const struct counter_result *counter, const struct geometry *geometry,
                       bool never_counts)
{
    return !basis_is_advisory(counter->basis, geometry) || isnan(counter->measured) ||
           (counter->basis == BASIS_FLOOR && counter->measured < counter->low) ||
           (counter->basis == BASIS_OBSERVED && never_counts);
}

static double distance_from_range(const struct counter_result *counter)
{
    return isnan(counter->measured)
               ? INFINITY
               : fmax(counter->low - counter->measured, counter->measured - counter->high);
}

/* The power of two by which all readings are off, or 1. Profilers make such errors by counting
 * lanes for warps, or a part of a chip. A wide range would fit some factor by chance. */
static double common_factor(const struct checks *checks)
{
    double least = 0, most = INFINITY;
    for (size_t i = 0; i < checks->count; i++) {
        const struct counter_result *counter = checks->items[i].counter;
        if (counter->measured >= 1 && counter->high == 0)
            return 1;
        /* A reading may have been rounded to a whole number. */
        least = fmax(least, (counter->measured - 1) / counter->high);
        most = fmin(most, (counter->measured + 1) / counter->low);
    }
    const double factor = exp2(ceil(log2(least)));
    return least > 0 && factor <= most && most < 2 * least ? factor : 1;
}

static void tell_error(const struct checks *checks, const struct check *worst, size_t wrong,
                       struct counter_proof *proof)
{
    const struct counter_result *counter = worst->counter;
    if (isnan(counter->measured)) {
        TEXT_SET(proof->cause, "it has no value for %s", worst->variant->name);
        return;
    }
    const bool is_high = counter->measured > counter->high;
    const double bound = is_high ? counter->high : counter->low;
    const double factor = common_factor(checks);
    if (factor != 1)
        TEXT_SET(proof->cause, "too %s by a factor of %g; ", is_high ? "high" : "low",
                 fmax(factor, 1 / factor));
    else if (proof->standing != STANDING_DEAD && bound > 0)
        TEXT_SET(proof->cause, "too %s by %s%s%%, in %zu of %zu workloads; ",
                 is_high ? "high" : "low", counter->low < counter->high ? "at least " : "",
                 format_number(100 * distance_from_range(counter) / bound).text, wrong,
                 checks->count);
    TEXT_APPEND(proof->cause, "%s gives %s instead of %s", worst->variant->name,
                format_number(counter->measured).text, describe_prediction(counter).text);
}

static void find_sensitivity(const struct checks *checks, struct counter_proof *proof)
{
    proof->shows_less = 1;
    proof->shows_more = INFINITY;
    for (size_t i = 0; i < checks->count; i++) {
        const struct counter_result *counter = checks->items[i].counter;
        if (counter->low > 0) {
            proof->shows_less = fmin(proof->shows_less, 1 - counter->low / counter->measured);
            proof->shows_more = fmin(proof->shows_more, counter->high / counter->measured - 1);
        }
    }
}

/* One that fails the counter is worse than any that does not. */
static bool is_worse(const struct counter_result *counter, const struct counter_result *other)
{
    if (counter->advisory != other->advisory)
        return other->advisory;
    return distance_from_range(counter) > distance_from_range(other);
}

/* Other work cannot make a counter miss all of its events, or a launch. */
static bool others_can_cause(const struct counter_result *counter, enum counter_group group)
{
    const bool counts_launches = group == GROUP_OCCUPANCY && counter->basis == BASIS_PROGRAM;
    return counter->measured > (counts_launches ? counter->high : 0);
}

static void weigh_readings(const struct checks *checks, const struct proof *whole,
                           struct counter_proof *proof)
{
    const bool never_counts = is_dead(checks);
    const struct check *worst = NULL, *undecided = NULL;
    size_t wrong = 0, explained = 0;
    for (const struct check *check = checks->items; check < checks->items + checks->count;
         check++) {
        struct counter_result *counter = check->counter;
        undecided = !undecided && counter->agrees == TRISTATE_UNKNOWN ? check : undecided;
        if (counter->agrees != TRISTATE_NO)
            continue;
        wrong++;
        explained += others_can_cause(counter, proof->row->group);
        counter->advisory = !is_binding(counter, &whole->geometry, never_counts);
        worst = !worst || is_worse(counter, worst->counter) ? check : worst;
    }
    if (worst) {
        proof->standing = worst->counter->advisory ? STANDING_DIFFERS
                          : never_counts           ? STANDING_DEAD
                                                   : STANDING_WRONG;
        proof->result = worst->result;
        /* To give another process its turn, a GPU runs code that saves the kernel's state. */
        proof->may_be_disturbed =
            explained == wrong &&
            (group_infos[proof->row->group].neighbours_disturb || whole->had_company);
        tell_error(checks, worst, wrong, proof);
    } else if (undecided) {
        proof->standing = STANDING_UNDECIDED;
        if (isnan(undecided->counter->measured))
            TEXT_SET(proof->cause, "the profile has no launch of %s; it may be cut short",
                     undecided->variant->kernel);
        else
            TEXT_SET(proof->cause,
                     "the profile has too few digits; use the profiler's own file, in base units");
    } else {
        proof->standing = STANDING_RIGHT;
        find_sensitivity(checks, proof);
    }
}

static void find_standing(const struct checks *checks, const struct proof *whole,
                          struct counter_proof *proof)
{
    bool has_value = false, was_asked_for = checks->count == 0;
    for (size_t i = 0; i < checks->count; i++) {
        has_value |= !isnan(checks->items[i].counter->measured);
        was_asked_for |= checks->items[i].counter->agrees == TRISTATE_NO;
    }
    if (whole->is_partial && !is_covered(checks)) {
        proof->standing = STANDING_UNDECIDED;
        TEXT_SET(proof->cause, "some workloads did not run");
    } else if (checks->count > 0 && !is_covered(checks)) {
        proof->standing = STANDING_UNCOVERED;
        TEXT_SET(proof->cause, "this GPU runs no workload that moves it");
    } else if (has_value) {
        weigh_readings(checks, whole, proof);
    } else {
        proof->standing = was_asked_for ? STANDING_ABSENT : STANDING_UNDECIDED;
        TEXT_SET(proof->cause, "%s",
                 !was_asked_for ? "the profiler did not collect it"
                 : is_observed_chip(&whole->geometry)
                     ? "this chip has it, so use a newer profiler"
                     : "this chip or this profiler does not have it");
    }
    if (proof->may_be_disturbed && group_infos[proof->row->group].neighbours_disturb &&
        whole->had_company) {
        proof->standing = STANDING_UNDECIDED;
        TEXT_APPEND(proof->cause, ", but another process had the GPU open; use an idle GPU");
    }
}

static bool has_wildcard(const char *pattern)
{
    return strpbrk(pattern, "*?[") != NULL;
}

static bool is_asked_by_name(const struct counter_patterns *asked, const char *name)
{
    for (size_t i = 0; asked && i < asked->count; i++)
        if (!has_wildcard(asked->items[i]) && pattern_names(asked->items[i], name))
            return true;
    return false;
}

/* Whoever names a counter must not take a missing verdict for a pass. */
static void give_verdict(const struct proof_request *request, const struct geometry *geometry,
                         struct counter_proof *proof)
{
    const bool was_named = !proof->row || is_asked_by_name(request->asked, proof->name);
    const enum verdict verdicts[STANDING_COUNT] = {
        [STANDING_RIGHT] = VERDICT_PASS,
        [STANDING_WRONG] = VERDICT_FAIL,
        [STANDING_DEAD] = VERDICT_FAIL,
        [STANDING_DIFFERS] = was_named ? VERDICT_UNKNOWN : VERDICT_NOTE,
        [STANDING_UNDECIDED] = VERDICT_UNKNOWN,
        [STANDING_ABSENT] =
            was_named || is_observed_chip(geometry) ? VERDICT_UNKNOWN : VERDICT_NOTE,
        [STANDING_UNCOVERED] = was_named ? VERDICT_UNKNOWN : VERDICT_NOTE};
    proof->is_known_failure = patterns_name(request->known_failures, proof->name);
    proof->was_read_again = request->read_again && patterns_name(request->read_again, proof->name);
    proof->verdict = verdicts[proof->standing];
    if (proof->is_known_failure && proof->verdict != VERDICT_PASS)
        proof->verdict = VERDICT_NOTE;
}

static struct counter_proof *add_counter(struct proof *proof, const char *name,
                                         struct result *first)
{
    struct counter_proof *counter = APPEND(proof->counters, proof->count);
    if (counter) {
        TEXT_SET(counter->name, "%s", name);
        counter->result = first;
    }
    return counter;
}

static bool prove_row(struct report *report, const struct proof_request *request,
                      const struct vendor_counter *row, struct result *first, struct proof *proof)
{
    struct checks checks = {.count = 0};
    bool done = gather(report, row->name, &checks);
    if (done && (request->asked || checks.count > 0)) {
        struct counter_proof *counter = add_counter(proof, row->name, first);
        done = counter != NULL;
        if (counter) {
            counter->row = row;
            find_standing(&checks, proof, counter);
        }
        /* So that other readers of the result count as failed only what has failed. */
        for (size_t i = 0; counter && counter->standing > STANDING_DIFFERS && i < checks.count; i++)
            checks.items[i].counter->agrees = TRISTATE_UNKNOWN;
    }
    free(checks.items);
    return done;
}

static bool add_if_unknown(const char *pattern, const struct vendor_counter *rows,
                           struct result *first, struct proof *proof)
{
    for (size_t i = 0; i < proof->count; i++)
        if (pattern_names(pattern, proof->counters[i].name))
            return true;
    while (rows->name && !pattern_names(pattern, rows->name))
        rows++;
    struct counter_proof *counter = add_counter(proof, pattern, first);
    if (counter) {
        counter->standing = STANDING_UNCOVERED;
        TEXT_SET(counter->cause, "%s",
                 rows->name ? "gpugauge predicts it only for other chips"
                            : "gpugauge predicts no such counter; --verbose without names lists "
                              "those that it does");
    }
    return counter != NULL;
}

/* If most counters read zero, the state of the GPU is the likely cause. */
static void heed_power_state(struct proof *proof)
{
    const char *hint = amd_power_hint(&proof->geometry);
    size_t dead = 0, judged = 0;
    for (size_t i = 0; i < proof->count; i++) {
        dead += proof->counters[i].standing == STANDING_DEAD;
        judged += proof->counters[i].standing <= STANDING_DIFFERS;
    }
    for (size_t i = 0; hint && 2 * dead > judged && i < proof->count; i++)
        if (proof->counters[i].standing == STANDING_DEAD) {
            proof->counters[i].standing = STANDING_UNDECIDED;
            TEXT_SET(proof->counters[i].cause, "%s%s", hint,
                     judged == dead ? "; if that is set, name no counter, so that others show it"
                                    : "");
        }
}

static struct result *survey_report(struct report *report, struct proof *proof)
{
    struct result *first = NULL;
    for (struct result *result = report->results; result < report->results + report->count;
         result++) {
        proof->had_company |= result->had_company == TRISTATE_YES;
        proof->is_partial |= !is_evidence(result) && result->status > STATUS_SKIPPED;
        for (size_t v = 0; is_evidence(result) && v < result->variant_count; v++) {
            const struct variant_result *variant = &result->variants[v];
            first = first ? first : result;
            proof->workloads += variant->kernel[0] != '\0';
            for (size_t i = 0; i < variant->counter_count && proof->source[0] == '\0'; i++)
                proof->source = variant->counters[i].source;
        }
    }
    return first;
}

bool proof_make(struct report *report, const struct proof_request *request, struct proof *proof,
                struct error *error)
{
    *proof = (struct proof){.source = ""};
    struct result *first = survey_report(report, proof);
    if (!first)
        return true;
    proof->geometry = first->device.geometry;
    proof->geometry.emulated &= !first->profiled;
    const struct vendor_counter *rows = vendor_counters_for(&proof->geometry, false);
    bool done = true;
    for (const struct vendor_counter *row = rows; done && row->name; row++)
        if (vendor_counter_is_on(row, &proof->geometry) &&
            (!request->asked || patterns_select(request->asked, row->name)))
            done = prove_row(report, request, row, first, proof);
    for (size_t i = 0; done && request->asked && i < request->asked->count; i++)
        done = add_if_unknown(request->asked->items[i], rows, first, proof);
    heed_power_state(proof);
    for (size_t i = 0; i < proof->count; i++)
        give_verdict(request, &proof->geometry, &proof->counters[i]);
    return done || FAIL_NO_MEMORY(error);
}

void adopt_agreeing_readings(struct report *report, const struct report *again)
{
    const size_t count = (size_t)smaller(report->count, again->count);
    for (size_t r = 0; r < count; r++) {
        if (again->results[r].had_company == TRISTATE_YES)
            report->results[r].had_company = TRISTATE_YES;
        if (again->results[r].status == STATUS_FAILED) {
            result_set_status(&report->results[r], STATUS_FAILED, "%s", again->results[r].reason);
            report->results[r].verified = false;
        }
    }
    for (size_t r = 0; r < count; r++)
        for (size_t v = 0; is_evidence(&again->results[r]) && v < again->results[r].variant_count;
             v++) {
            const struct variant_result *variant = &again->results[r].variants[v];
            const struct variant_result *earlier =
                result_variant(&report->results[r], variant->name);
            for (size_t i = 0; i < variant->counter_count; i++) {
                struct counter_result *old = counter_in(earlier, variant->counters[i].name);
                if (old && old->agrees == TRISTATE_NO &&
                    variant->counters[i].agrees == TRISTATE_YES)
                    *old = variant->counters[i];
            }
        }
}

double smallest_error_shown(const struct counter_proof *counter)
{
    return fmax(counter->shows_less, counter->shows_more);
}
