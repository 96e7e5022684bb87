/* The verdict on a counter, for people. */
#include <math.h>

#include "result/proof.h"
#include "result/verdict.h"

const char *const standing_names[STANDING_COUNT] = {[STANDING_RIGHT] = "right",
                                                    [STANDING_WRONG] = "wrong",
                                                    [STANDING_DEAD] = "dead",
                                                    [STANDING_DIFFERS] = "different",
                                                    [STANDING_UNDECIDED] = "not judged",
                                                    [STANDING_ABSENT] = "absent",
                                                    [STANDING_UNCOVERED] = "not covered"};

/* Rounded up, so that it promises no more than holds. */
static struct phrase percentage(const char *sign, double share)
{
    const double steps = share < 0.1 ? 10 : 1;
    struct phrase phrase;
    TEXT_SET(phrase.text, "%s%g%%", sign, fabs(ceil(100 * share * steps - 1e-9)) / steps);
    return phrase;
}

struct phrase describe_sensitivity(const struct counter_proof *counter)
{
    if (counter->standing != STANDING_RIGHT)
        return (struct phrase){"-"};
    if (smallest_error_shown(counter) == 0)
        return (struct phrase){"exact"};
    return isfinite(counter->shows_more) ? percentage("", smallest_error_shown(counter))
                                         : percentage("-", counter->shows_less);
}

const char *basis_label(const struct proof *proof, enum basis basis)
{
    if (basis == BASIS_PROGRAM || basis == BASIS_FLOOR)
        return basis_names[basis];
    return proof->geometry.vendor == VENDOR_AMD ? "assumed" : "Hopper";
}

static void append_basis(const struct proof *proof, enum basis basis, struct sentence *sentence)
{
    const bool is_amd = proof->geometry.vendor == VENDOR_AMD && !proof->geometry.emulated;
    const char *other = is_amd ? "is assumed" : "was seen on Hopper";
    if (basis == BASIS_PROGRAM)
        TEXT_APPEND(sentence->text, "; the prediction follows from the program");
    else if (basis == BASIS_FLOOR)
        TEXT_APPEND(sentence->text,
                    "; the lower bound follows from the program, and the upper one %s", other);
    else
        TEXT_APPEND(sentence->text, "; the prediction %s", other);
    if (is_amd)
        TEXT_APPEND(sentence->text, "; it has been seen on no hardware");
}

struct sentence describe_grounds(const struct proof *proof, const struct counter_proof *counter)
{
    struct sentence sentence;
    if (counter->standing != STANDING_RIGHT)
        TEXT_SET(sentence.text, "%s", counter->cause);
    else if (smallest_error_shown(counter) == 0)
        TEXT_SET(sentence.text, "an error of 1 would show");
    else if (isinf(counter->shows_more))
        TEXT_SET(sentence.text, "only a reading that is over %s too low would show",
                 percentage("", counter->shows_less).text);
    else
        TEXT_SET(sentence.text, "an error beyond %s would show",
                 describe_sensitivity(counter).text);
    if (counter->standing == STANDING_RIGHT && counter->was_read_again)
        TEXT_APPEND(sentence.text,
                    "; but it agreed only when read again, as can happen beside a display");
    if (counter->standing <= STANDING_DIFFERS)
        append_basis(proof, counter->row->basis, &sentence);
    return sentence;
}

struct sentence describe_proof(const struct proof *proof, const struct counter_proof *counter)
{
    struct sentence sentence;
    TEXT_SET(sentence.text, "%s%s: %s", standing_names[counter->standing],
             counter->is_known_failure && counter->verdict != VERDICT_PASS ? " (a known failure)"
                                                                           : "",
             describe_grounds(proof, counter).text);
    return sentence;
}

struct sentence describe_totals(const struct proof *proof)
{
    size_t counts[STANDING_COUNT] = {0}, known = 0, cured = 0;
    for (size_t i = 0; i < proof->count; i++) {
        const struct counter_proof *counter = &proof->counters[i];
        counts[counter->standing]++;
        *(counter->verdict == VERDICT_PASS ? &cured : &known) += counter->is_known_failure;
    }
    char text[MESSAGE_SIZE] = "";
    for (enum standing standing = 0; standing < STANDING_COUNT; standing++)
        if (counts[standing] > 0)
            TEXT_JOIN(text, ", ", "%zu %s", counts[standing], standing_names[standing]);
    TEXT_APPEND(text, ".");
    if (known > 0)
        TEXT_APPEND(text, " Known failures: %zu.", known);
    if (cured > 0)
        TEXT_APPEND(text, " Named as known failures, but right: %zu.", cured);
    struct sentence sentence;
    TEXT_SET(sentence.text, "Counters: %s", text);
    return sentence;
}
