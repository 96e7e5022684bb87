#include "analysis/sweep_index.h"

#include <assert.h>

#include "base/array.h"
#include "base/dictionary.h"
#include "base/text.h"
#include "result/variation.h"

static_assert(MAX_PARAMETERS < 32, "each parameter needs a bit");

struct entry {
    const struct result *result;
    const struct parameter *size;
    struct point_index *index;
    /* Its parameters, without a choice that has only one value in the sweep. That says nothing of a
     * point, even where others lack it. */
    const struct parameter *own[MAX_PARAMETERS];
    size_t count;
};

const struct parameter *main_size(const struct result *result)
{
    return result->about.size_option ? result_parameter(result, result->about.size_option) : NULL;
}

/* How many parameters at the start are the same in both. */
static size_t common_start(const struct entry *a, const struct entry *b)
{
    size_t same = 0;
    while (same < a->count && same < b->count && parameter_order(a->own[same], b->own[same]) == 0)
        same++;
    return same;
}

static int by_parameters(const void *first, const void *second)
{
    const struct entry *a = first;
    const struct entry *b = second;
    const size_t same = common_start(a, b);
    if (same == a->count || same == b->count)
        return ORDER(a->count, b->count);
    return parameter_order(a->own[same], b->own[same]);
}

/* In sorted order, a point first differs from an earlier one either where it differs from its
 * neighbour, or before that, where its neighbour does too. So one pass each way finds all. */
static void mark_telling(const struct entry *sorted, size_t count, bool backwards)
{
    uint32_t telling = 0;
    for (size_t i = 1; i < count; i++) {
        const struct entry *entry = &sorted[backwards ? count - 1 - i : i];
        const struct entry *previous = backwards ? entry + 1 : entry - 1;
        const uint32_t bit = UINT32_C(1) << common_start(entry, previous);
        telling = (telling & (bit - 1)) | bit;
        for (size_t p = 0; p < entry->count; p++)
            entry->index->telling_parameters |= (telling >> p & 1)
                                                << (entry->own[p] - entry->result->parameters);
    }
}

/* 0 for two points of one curve. */
static int curve_order(const struct entry *a, const struct entry *b)
{
    int order = ORDER(a->count, b->count);
    for (size_t i = 0; order == 0 && i < a->count; i++)
        if (a->own[i] != a->size || b->own[i] != b->size)
            order = parameter_order(a->own[i], b->own[i]);
    return order;
}

static int by_curve_and_size(const void *first, const void *second)
{
    const struct entry *a = first;
    const struct entry *b = second;
    const int order = curve_order(a, b);
    return order != 0 ? order : by_parameters(a, b);
}

static void link_sizes(const struct entry *sorted, size_t count, bool backwards)
{
    const struct result *neighbour = NULL;
    for (size_t i = 1; i < count; i++) {
        const struct entry *entry = &sorted[backwards ? count - 1 - i : i];
        const struct entry *previous = backwards ? entry + 1 : entry - 1;
        if (curve_order(entry, previous) != 0)
            neighbour = NULL;
        else if (by_parameters(entry, previous) != 0)
            neighbour = previous->result;
        *(backwards ? &entry->index->larger : &entry->index->smaller) = neighbour;
    }
}

static void note_repeat(const struct entry *first, const struct entry *later,
                        const struct finding *finding)
{
    later->index->repeats_finding |= strcmp(finding->table, LEVELS_TABLE) != 0;
    if (finding->better == NO_DIRECTION)
        return;
    first->index->findings_point = first->result;
    later->index->findings_point = later->result;
}

static bool place_findings(const struct entry *sorted, size_t count, struct error *error)
{
    struct dictionary names = {0}; /* with the first point that has each, counted from 1 */
    bool done = true;
    for (size_t i = 0; i < count; i++) {
        const struct entry *entry = &sorted[i];
        entry->index->findings_point = sorted[0].result;
        for (size_t f = 0; done && f < entry->result->finding_count; f++) {
            const struct finding *finding = &entry->result->findings[f];
            char name[sizeof finding->table + sizeof finding->subject + sizeof finding->name];
            TEXT_SET(name, "%s" KEY_GAP "%s" KEY_GAP "%s", finding->table, finding->subject,
                     finding->name);
            struct word *word = dictionary_add(&names, name, error);
            done = word != NULL;
            if (done && word->value == 0)
                word->value = i + 1;
            if (done && word->value != i + 1)
                note_repeat(&sorted[word->value - 1], entry, finding);
        }
    }
    dictionary_free(&names);
    return done;
}

bool sweep_index_build(const struct result *results, size_t count, struct point_index *index,
                       struct error *error)
{
    struct entry *entries = calloc(count, sizeof *entries);
    if (!entries)
        return FAIL_NO_MEMORY(error);
    const struct variation all = variation_of(results, count, NULL);
    for (size_t i = 0; i < count; i++) {
        entries[i] = (struct entry){
            .result = &results[i], .size = main_size(&results[i]), .index = &index[i]};
        for (size_t p = 0; p < results[i].parameter_count; p++) {
            const struct parameter *parameter = &results[i].parameters[p];
            const struct varied *item = variation_find(&all, parameter->name);
            if (!item || item->differs || parameter->text[0] == '\0')
                entries[i].own[entries[i].count++] = parameter;
        }
    }
    SORT(entries, count, by_parameters);
    mark_telling(entries, count, false);
    mark_telling(entries, count, true);
    const bool done = place_findings(entries, count, error);
    SORT(entries, count, by_curve_and_size);
    link_sizes(entries, count, false);
    link_sizes(entries, count, true);
    free(entries);
    return done;
}
