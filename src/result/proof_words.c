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
    TEXT_SET(phrase.text, "%s%g%%", sign, ceil(100 * share * steps - 1e-9) / steps);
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

struct sentence describe_proof(const struct proof *proof, const struct counter_proof *counter)
{
    struct sentence sentence;
    TEXT_SET(sentence.text, "%s%s", standing_names[counter->standing],
             counter->is_known_failure && counter->verdict != VERDICT_PASS ? " (a known failure)"
                                                                           : "");
    if (counter->standing == STANDING_RIGHT && smallest_error_shown(counter) == 0)
        TEXT_APPEND(sentence.text, ": any error would show");
    else if (counter->standing == STANDING_RIGHT)
        TEXT_APPEND(sentence.text, ": an error beyond %s would show",
                    describe_sensitivity(counter).text);
    else if (counter->standing == STANDING_ABSENT)
        TEXT_APPEND(sentence.text, ": this chip or this profiler does not have it");
    else
        TEXT_APPEND(sentence.text, ": %s", counter->cause);
    if (counter->standing <= STANDING_DIFFERS)
        append_basis(proof, counter->row->basis, &sentence);
    return sentence;
}
