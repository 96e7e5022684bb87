#include "result/variation.h"

#include "base/arithmetic.h"
#include "base/array.h"

int parameter_order(const struct parameter *a, const struct parameter *b)
{
    int order = strcmp(a->name, b->name);
    if (order == 0)
        order = strcmp(a->text, b->text);
    return order != 0 ? order : ORDER(a->number, b->number);
}

const struct varied *variation_find(const struct variation *variation, const char *name)
{
    for (size_t i = 0; i < variation->count; i++)
        if (strcmp(variation->items[i].first->name, name) == 0)
            return &variation->items[i];
    return NULL;
}

static void add_parameter(struct variation *all, const struct parameter *parameter)
{
    const struct varied *known = variation_find(all, parameter->name);
    const size_t i = known ? (size_t)(known - all->items) : all->count;
    if (i == COUNT_OF(all->items))
        return;
    if (!known)
        all->items[all->count++].first = parameter;
    all->items[i].differs |= parameter_order(all->items[i].first, parameter) != 0;
    all->items[i].points++;
}

struct variation variation_of(const struct result *results, size_t count, const char *among)
{
    struct variation all = {.count = 0};
    size_t points = 0;
    for (const struct result *point = results; point < results + count; point++) {
        if (among ? !result_parameter(point, among) : point->parameter_count == 0)
            continue;
        points++;
        for (size_t i = 0; i < point->parameter_count; i++)
            add_parameter(&all, &point->parameters[i]);
    }
    for (size_t i = 0; i < all.count; i++)
        all.items[i].is_fixed = !all.items[i].differs && all.items[i].points == points;
    return all;
}

void describe_fixed(const struct variation *variation, char text[PARAMETERS_TEXT_SIZE])
{
    struct result fixed = {.parameter_count = 0};
    for (size_t i = 0; i < variation->count; i++)
        if (variation->items[i].is_fixed)
            fixed.parameters[fixed.parameter_count++] = *variation->items[i].first;
    describe_parameters(&fixed, text);
}
