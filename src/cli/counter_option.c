#include "cli/counter_option.h"

#include <math.h>
#include <string.h>

#include "analysis/judge/numeral.h"
#include "base/arithmetic.h"
#include "cli/values.h"

enum { PART_SIZE = 256 };

/* Numbers may be pasted from a profiler or from gpugauge's tables: "268,435,456". */
static bool read_number(const char *start, const char *end, double *value)
{
    char part[PART_SIZE];
    struct numeral numeral;
    if (!copy_trimmed(part, sizeof part, start, (size_t)(end - start)) ||
        numeral_read(part, LONE_MARK_AS_ENGLISH, &numeral))
        return false;
    *value = numeral.value;
    return true;
}

static bool read_tolerance(const char *text, double expected, double *tolerance)
{
    const char *end = text + strcspn(text, "%");
    const bool is_share = end[0] == '%';
    if (!read_number(text, end, tolerance) || (is_share && end[1 + strspn(end + 1, " ")] != '\0'))
        return false;
    *tolerance = is_share ? expected * *tolerance / 100 : *tolerance;
    return true;
}

static bool read_expectation(const char *text, struct user_counter *counter)
{
    static const char *const signs[] = {"+-", "+/-", "\xc2\xb1"};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        const char *sign = strstr(text, signs[i]);
        if (sign)
            return read_number(text, sign, &counter->expected) &&
                   read_tolerance(sign + strlen(signs[i]), counter->expected, &counter->tolerance);
    }
    return read_number(text, text + strlen(text), &counter->expected);
}

bool counter_option_take(struct settings *settings, const char *text, struct error *error)
{
    struct user_counter counter = {.expected = NAN};
    const char *name_end = text + strcspn(text, "=");
    if (!copy_trimmed(counter.name, sizeof counter.name, text, (size_t)(name_end - text)) ||
        counter.name[0] == '\0' || counter.name[0] == '-' || strpbrk(counter.name, ", "))
        return FAIL(error, EXIT_USAGE,
                    "--counter: give one name of up to %zu characters, and repeat the option for "
                    "more",
                    sizeof counter.name - 1);
    if (name_end[0] == '=' && !read_expectation(name_end + 1, &counter))
        return FAIL(error, EXIT_USAGE,
                    "--counter: '%.64s' is not a value such as 4096, 4096+-16 or 4096+-2%%",
                    name_end + 1);
    for (size_t i = 0; i < settings->extra_counter_count; i++) {
        struct user_counter *earlier = &settings->extra_counters[i];
        if (strcmp(earlier->name, counter.name) != 0)
            continue;
        if (!isnan(earlier->expected) && !isnan(counter.expected))
            return FAIL(error, EXIT_USAGE,
                        "--counter: %s has two values; a value holds for every variant, so run one "
                        "at a time with --variant",
                        counter.name);
        *earlier = isnan(counter.expected) ? *earlier : counter;
        return true;
    }
    if (settings->extra_counter_count == MAX_EXTRA_COUNTERS)
        return FAIL(error, EXIT_USAGE, "--counter: at most %d are allowed", MAX_EXTRA_COUNTERS);
    settings->extra_counters[settings->extra_counter_count++] = counter;
    return true;
}
