#include "analysis/report/shape.h"

#include <inttypes.h>

#include "base/array.h"
#include "base/dictionary.h"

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
static bool find_axis(struct span sweep, struct sweep_shape *shape, struct error *error)
{
    const char *working_set = sweep.results->about.size_option;
    size_t best = 0;
    for (size_t i = 0; i < shape->all.count; i++) {
        const struct parameter *parameter = shape->all.items[i].first;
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
static bool splits_curves(const struct about *about, const struct varied *item, const char *axis)
{
    const char *name = item->first->name;
    const bool is_level_on_axis = about->level_option && strcmp(about->size_option, axis) == 0 &&
                                  strcmp(about->level_option, name) == 0;
    return item->first->is_swept && !item->is_fixed && strcmp(name, axis) != 0 && !is_level_on_axis;
}

bool sweep_shape_find(struct span sweep, struct sweep_shape *shape, struct error *error)
{
    const struct about *about = &sweep.results->about;
    *shape = (struct sweep_shape){.all = variation_of(sweep.results, sweep.count, NULL),
                                  .axis = "",
                                  .findings_per_point = about->point_finding != NULL};
    for (size_t i = 0; i < sweep.count; i++)
        shape->findings_per_point |= sweep.index[i].repeats_finding;
    if (!find_axis(sweep, shape, error))
        return false;
    const struct variation on_axis = variation_of(sweep.results, sweep.count, shape->axis);
    for (size_t i = 0; i < on_axis.count; i++)
        if (splits_curves(about, &on_axis.items[i], shape->axis))
            shape->splitters[shape->splitter_count++] = on_axis.items[i].first->name;
    return true;
}

static void append_parameter(struct label *label, const struct parameter *parameter, bool is_named)
{
    TEXT_JOIN(label->text, " ", "%s%s%s", is_named ? parameter->name : "", is_named ? "=" : "",
              describe_value(parameter).text);
}

struct label shape_differences(const struct sweep_shape *shape, const struct sweep_shape *other)
{
    struct label label = {""};
    for (const struct varied *own = shape->all.items; own < shape->all.items + shape->all.count;
         own++) {
        const struct varied *twin = variation_find(&other->all, own->first->name);
        if (own->is_fixed &&
            !(twin && twin->is_fixed && parameter_order(own->first, twin->first) == 0))
            append_parameter(&label, own->first, true);
    }
    return label;
}

struct label label_naming_peer(struct label label, const struct result *result)
{
    if (result->device.geometry.has_peer)
        TEXT_JOIN(label.text, " ", "(peer: GPU %" PRIu32 ")", result->device.peer.index);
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
