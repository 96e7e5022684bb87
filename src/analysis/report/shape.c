#include "analysis/report/shape.h"

#include <inttypes.h>

#include "base/arithmetic.h"
#include "base/array.h"
#include "base/dictionary.h"

static bool same_parameter(const struct parameter *a, const struct parameter *b)
{
    return a && b && a->number == b->number && strcmp(a->text, b->text) == 0 &&
           strcmp(a->name, b->name) == 0;
}

/* Among the points that have the parameter `among`, or any if that is NULL. A result that could not
 * start has none. */
static bool varies(struct span sweep, const struct parameter *parameter, const char *among)
{
    for (const struct result *point = sweep.results; point < sweep.results + sweep.count; point++)
        if ((among ? result_parameter(point, among) != NULL : point->parameter_count > 0) &&
            !same_parameter(parameter, result_parameter(point, parameter->name)))
            return true;
    return false;
}

/* Each of the sweep's parameters once. Its points need not all have the same ones. */
struct names {
    const struct parameter *items[2 * MAX_PARAMETERS];
    size_t count;
};

static struct names names_of(struct span sweep)
{
    struct names names = {.count = 0};
    for (const struct result *point = sweep.results; point < sweep.results + sweep.count; point++)
        for (size_t p = 0; p < point->parameter_count; p++) {
            size_t i = 0;
            while (i < names.count && strcmp(names.items[i]->name, point->parameters[p].name) != 0)
                i++;
            if (i == names.count && i < COUNT_OF(names.items))
                names.items[names.count++] = &point->parameters[p];
        }
    return names;
}

static bool count_values(struct span sweep, const char *name, size_t *count, struct error *error)
{
    struct dictionary values = {0};
    bool done = true;
    for (size_t i = 0; done && i < sweep.count; i++) {
        const struct parameter *own = result_parameter(&sweep.results[i], name);
        done = !own || dictionary_number(&values, format_count(own->number).text, count, error);
    }
    *count = values.count;
    dictionary_free(&values);
    return done;
}

/* Of the numbers that were swept, the one with the most values. Failing that, the working set,
 * which may follow from a swept choice. */
static bool find_axis(struct span sweep, const struct names *names, struct sweep_shape *shape,
                      struct error *error)
{
    const char *working_set = sweep.results->about.size_option;
    size_t best = 0;
    for (size_t i = 0; i < names->count; i++) {
        const struct parameter *parameter = names->items[i];
        size_t values = 0;
        if (!count_values(sweep, parameter->name, &values, error))
            return false;
        const size_t rank =
            parameter->is_swept ? values : working_set && strcmp(working_set, parameter->name) == 0;
        if (values > 1 && rank > best) {
            shape->axis = parameter->name;
            best = rank;
        }
    }
    return true;
}

/* Each value of another swept parameter has its own curve. But a curve along the working set goes
 * on through the memory levels. */
static bool splits_curves(struct span sweep, const struct parameter *parameter, const char *axis)
{
    const struct about *about = &sweep.results->about;
    const bool is_level_on_axis = about->level_option && strcmp(about->size_option, axis) == 0 &&
                                  strcmp(about->level_option, parameter->name) == 0;
    return parameter->is_swept && strcmp(parameter->name, axis) != 0 && !is_level_on_axis &&
           varies(sweep, parameter, axis);
}

static bool find_repeats(struct span sweep, struct sweep_shape *shape, struct error *error)
{
    struct dictionary names = {0};
    bool done = true;
    for (size_t i = 0; done && i < sweep.count; i++) {
        const size_t of_earlier_points = names.count;
        for (size_t f = 0; done && f < sweep.results[i].finding_count; f++) {
            const struct finding *finding = &sweep.results[i].findings[f];
            char key[sizeof finding->table + sizeof finding->subject + sizeof finding->name];
            TEXT_SET(key, "%s" KEY_GAP "%s" KEY_GAP "%s", finding->table, finding->subject,
                     finding->name);
            size_t number = 0;
            done = dictionary_number(&names, key, &number, error);
            shape->findings_per_point |=
                number < of_earlier_points && strcmp(finding->table, LEVELS_TABLE) != 0;
        }
    }
    dictionary_free(&names);
    return done;
}

bool sweep_shape_find(struct span sweep, struct sweep_shape *shape, struct error *error)
{
    *shape = (struct sweep_shape){.axis = "",
                                  .findings_per_point = sweep.results->about.point_finding != NULL};
    const struct names names = names_of(sweep);
    if (!find_axis(sweep, &names, shape, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const struct parameter *parameter = names.items[i];
        if (!varies(sweep, parameter, NULL))
            shape->fixed[shape->fixed_count++] = parameter;
        else if (splits_curves(sweep, parameter, shape->axis) &&
                 shape->splitter_count < MAX_PARAMETERS)
            shape->splitters[shape->splitter_count++] = parameter->name;
    }
    return find_repeats(sweep, shape, error);
}

void shape_describe_fixed(const struct sweep_shape *shape, char text[PARAMETERS_TEXT_SIZE])
{
    struct result fixed = {.parameter_count = shape->fixed_count};
    for (size_t i = 0; i < shape->fixed_count; i++)
        fixed.parameters[i] = *shape->fixed[i];
    describe_parameters(&fixed, text);
}

static void append_parameter(struct label *label, const struct parameter *parameter, bool is_named)
{
    TEXT_APPEND(label->text, "%s%s%s%s", label->text[0] != '\0' ? " " : "",
                is_named ? parameter->name : "", is_named ? "=" : "",
                describe_value(parameter).text);
}

struct label shape_differences(const struct sweep_shape *shape, const struct sweep_shape *other)
{
    struct label label = {""};
    for (size_t i = 0; i < shape->fixed_count; i++) {
        size_t twin = 0;
        while (twin < other->fixed_count && !same_parameter(shape->fixed[i], other->fixed[twin]))
            twin++;
        if (twin == other->fixed_count)
            append_parameter(&label, shape->fixed[i], true);
    }
    return label;
}

struct label label_naming_peer(struct label label, const struct result *result)
{
    if (result->device.geometry.has_peer)
        TEXT_APPEND(label.text, "%s(peer: GPU %" PRIu32 ")", label.text[0] != '\0' ? " " : "",
                    result->device.peer.index);
    return label;
}

struct label shape_curve_name(const struct sweep_shape *shape, const struct result *result)
{
    struct label label = {""};
    for (size_t i = 0; i < shape->splitter_count; i++) {
        const struct parameter *own = result_parameter(result, shape->splitters[i]);
        if (own)
            append_parameter(&label, own, own->text[0] == '\0');
    }
    return label_naming_peer(label, result);
}
