#include "cli/values.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/arithmetic.h"
#include "base/text.h"

#define DIGITS "0123456789"
#define BLANKS " \t\r\n"

enum { ITEM_SIZE = 128 };

static bool refuse(const struct option_spec *option, const char *text, const char *problem,
                   struct error *error)
{
    char allowed[MESSAGE_SIZE / 2] = "";
    for (size_t i = 0; option->choices && option->choices[i]; i++)
        TEXT_APPEND(allowed, "%s%s", i > 0 ? ", " : "", option->choices[i]);
    if (option->type == OPTION_SET)
        TEXT_APPEND(allowed, ", all");
    else if (option->type == OPTION_SIZE)
        TEXT_SET(allowed, "%s to %s", format_bytes(option->min).text,
                 format_bytes(option->max).text);
    else if (!option->choices)
        TEXT_SET(allowed, "%s to %s", format_number((double)option->min).text,
                 format_number((double)option->max).text);
    return FAIL(error, EXIT_USAGE, "--%s: '%.64s' %s; allowed: %s", option->name, text, problem,
                allowed);
}

bool copy_trimmed(char *item, size_t size, const char *text, size_t length)
{
    for (; length > 0 && strchr(BLANKS, text[0]); length--)
        text++;
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        length--;
    text_format(item, size, "%.*s", (int)smaller(length, size), text);
    return length < size;
}

/* As in sleep(1). Returns 0 for anything else. */
static uint64_t seconds_in(const char *suffix)
{
    static const struct {
        const char *suffix;
        uint64_t seconds;
    } units[] = {{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcasecmp(suffix, units[i].suffix) == 0)
            return units[i].seconds;
    return 0;
}

/* As in coreutils: K, Ki and KiB are 1024, KB is 1000. Returns 0 for anything else. */
static uint64_t unit_of(const char *suffix, bool bytes)
{
    static const char prefixes[] = "KMGTPE";
    if (suffix[0] == '\0' || (bytes && strcasecmp(suffix, "B") == 0))
        return 1;
    const char *prefix = strchr(prefixes, toupper((unsigned char)suffix[0]));
    const char *rest = suffix + 1;
    const bool decimal = bytes && strcasecmp(rest, "B") == 0;
    const bool binary =
        rest[0] == '\0' || strcasecmp(rest, "i") == 0 || (bytes && strcasecmp(rest, "iB") == 0);
    if (!prefix || !(decimal || binary))
        return 0;
    uint64_t unit = 1;
    for (const char *power = prefixes; power <= prefix; power++)
        unit *= decimal ? 1000 : 1024;
    return unit;
}

/* In integers throughout, so that no size is off by a rounding. Returns the problem, or NULL. */
static const char *read_quantity(const char *text, enum option_type type, uint64_t *value)
{
    const bool bytes = type == OPTION_SIZE;
    const size_t whole_digits = strspn(text, DIGITS);
    const char *fraction = text + whole_digits + (text[whole_digits] == '.');
    const size_t fraction_digits = strspn(fraction, DIGITS);
    const char *suffix = fraction + fraction_digits;
    suffix += strspn(suffix, " ");
    const uint64_t unit = type == OPTION_SECONDS ? seconds_in(suffix) : unit_of(suffix, bytes);
    if (whole_digits + fraction_digits == 0 || unit == 0)
        return bytes                    ? "is not a size such as 64MiB"
               : type == OPTION_SECONDS ? "is not a time such as 90, 10m or 2h"
                                        : "is not a whole number without a sign";
    if (fraction_digits == 3 && unit == 1)
        return "is ambiguous: write no separator between thousands";

    uint64_t whole = 0;
    for (size_t i = 0; i < whole_digits; i++)
        whole = saturating_add(saturating_multiply(whole, 10), (uint64_t)(text[i] - '0'));
    uint64_t part = 0;
    bool exact = true;
    for (size_t i = fraction_digits; i > 0; i--) {
        part += (uint64_t)(fraction[i - 1] - '0') * unit;
        exact &= part % 10 == 0;
        part /= 10;
    }
    *value = saturating_add(saturating_multiply(whole, unit), part);
    return exact || (bytes && unit > 1) ? NULL : "is not a whole number";
}

static bool parse_item(const struct option_spec *option, const char *text, size_t length,
                       uint64_t *value, struct error *error)
{
    char item[ITEM_SIZE];
    if (!copy_trimmed(item, sizeof item, text, length))
        return refuse(option, item, "is too long", error);
    if (option->choices) {
        for (*value = 0; option->choices[*value]; (*value)++)
            if (strcasecmp(item, option->choices[*value]) == 0)
                return true;
        return refuse(option, item, "is unknown", error);
    }
    const char *problem = read_quantity(item, option->type, value);
    if (!problem && (*value < option->min || *value > option->max))
        problem = "is out of range";
    return !problem || refuse(option, item, problem, error);
}

bool parse_value(const struct option_spec *option, const char *text, uint64_t *value,
                 struct error *error)
{
    return parse_item(option, text, strlen(text), value, error);
}

/* NAN unless the text starts with a plain decimal. `suffix` is then the rest of `item`. */
static double read_decimal(const char *text, char item[ITEM_SIZE], const char **suffix)
{
    const bool fits = copy_trimmed(item, ITEM_SIZE, text, strlen(text));
    char *end = item;
    const double value = strtod(item, &end);
    *suffix = end + strspn(end, " ");
    return fits && end > item && end == item + strspn(item, DIGITS ".") ? value : NAN;
}

bool parse_decimal(const char *option, const char *text, const char *unit, double min, double max,
                   double *value, struct error *error)
{
    char item[ITEM_SIZE];
    const char *suffix = NULL;
    *value = read_decimal(text, item, &suffix);
    return ((suffix[0] == '\0' || strcmp(suffix, unit) == 0) && *value >= min && *value <= max) ||
           FAIL(error, EXIT_USAGE,
                "--%s: '%.64s' is not a number from %.15g to %.15g%s, such as 2.5", option, item,
                min, max, unit);
}

bool parse_seconds(const char *option, const char *text, double min, double max, double *seconds,
                   struct error *error)
{
    char item[ITEM_SIZE];
    const char *suffix = NULL;
    const double number = read_decimal(text, item, &suffix);
    *seconds = number * (double)seconds_in(suffix);
    return (seconds_in(suffix) > 0 && *seconds >= min && *seconds <= max) ||
           FAIL(error, EXIT_USAGE,
                "--%s: '%.64s' is not a time from %.15g to %.15g s, such as 2.5 or 10m", option,
                item, min, max);
}

static bool append(const struct option_spec *option, uint64_t value, struct value_list *list,
                   struct error *error)
{
    if (list->count == MAX_POINTS)
        return FAIL(error, EXIT_USAGE, "--%s: a sweep may have at most %d points", option->name,
                    MAX_POINTS);
    list->values[list->count++] = value;
    return true;
}

/* A range goes up by `step`, or where that is 0, by `factor`. */
static bool parse_progression(const struct option_spec *option, const char *text, uint64_t *step,
                              double *factor, struct error *error)
{
    struct option_spec as_step = *option;
    as_step.min = 1;
    *step = !text && counts_up(option->type);
    *factor = 2;
    if (!text)
        return true;
    text += strspn(text, BLANKS);
    return tolower((unsigned char)text[0]) == 'x'
               ? parse_decimal(option->name, text + 1, "", 1.01, 1024, factor, error)
               : parse_value(&as_step, text, step, error);
}

static bool append_range(const struct option_spec *option, const char *item, const char *dots,
                         struct value_list *list, struct error *error)
{
    const char *colon = strchr(dots, ':');
    uint64_t first = 0;
    uint64_t last = 0;
    uint64_t step = 0;
    double factor = 0;
    if (dots[2] == '.')
        return refuse(option, item, "is not a range such as 2..8", error);
    if (!parse_item(option, item, (size_t)(dots - item), &first, error) ||
        !parse_item(option, dots + 2, strcspn(dots + 2, ":"), &last, error) ||
        !parse_progression(option, colon ? colon + 1 : NULL, &step, &factor, error))
        return false;
    if (first > last)
        return refuse(option, item, "runs backwards", error);
    for (uint64_t value = first; value <= last;) {
        if (!append(option, value, list, error))
            return false;
        value = step > 0 ? value + step
                         : larger(value + 1, (uint64_t)fmin((double)value * factor, 0x1p63));
    }
    return true;
}

static bool append_item(const struct option_spec *option, const char *item, struct value_list *list,
                        struct error *error)
{
    const char *dots = option->choices ? NULL : strstr(item, "..");
    uint64_t value = 0;
    if (dots)
        return append_range(option, item, dots, list, error);
    if (option->choices && strcasecmp(item, "all") == 0) {
        for (; option->choices[value]; value++)
            if (!append(option, value, list, error))
                return false;
        return true;
    }
    return parse_value(option, item, &value, error) && append(option, value, list, error);
}

bool parse_list(const struct option_spec *option, const char *text, struct value_list *list,
                struct error *error)
{
    list->count = 0;
    if (option->type == OPTION_TEXT) {
        list->text = text;
        if (text[0] == '\0' || strlen(text) >= VALUE_SIZE)
            return FAIL(error, EXIT_USAGE, "--%s: give from 1 to %d characters", option->name,
                        VALUE_SIZE - 1);
        return (!option->check || option->check(text, error)) && append(option, 0, list, error);
    }
    for (const char *at = text;; at++) {
        const size_t length = strcspn(at, ",");
        char item[ITEM_SIZE];
        if (!copy_trimmed(item, sizeof item, at, length))
            return refuse(option, item, "is too long", error);
        if (at > text && at[0] == '0' && strspn(at, DIGITS) == 3)
            return refuse(option, text, "is ambiguous: commas separate values, not thousands",
                          error);
        if (!append_item(option, item, list, error))
            return false;
        at += length;
        if (*at == '\0')
            break;
    }
    if (option->type == OPTION_SET) {
        uint64_t bits = 0;
        for (size_t i = 0; i < list->count; i++)
            bits |= UINT64_C(1) << (list->values[i] % 64);
        list->values[0] = bits;
        list->count = 1;
    }
    return true;
}

bool parse_percentage(const char *name, const char *text, double *share, struct error *error)
{
    double percent = 0;
    if (!parse_decimal(name, text, "%", 0, 1000, &percent, error))
        return false;
    *share = percent / 100;
    return true;
}
