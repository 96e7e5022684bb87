#include "terminal/proof_table.h"

#include <string.h>

#include "base/arithmetic.h"
#include "result/verdict.h"
#include "terminal/grid.h"
#include "terminal/table.h"

#define SMALL_ERROR 0.02

/* Those that stand for all others in a table. */
static const enum basis bases[] = {BASIS_PROGRAM, BASIS_FLOOR, BASIS_OBSERVED};

static bool is_judged(const struct counter_proof *counter)
{
    return counter->standing <= STANDING_DIFFERS;
}

static void add_count(struct grid *grid, size_t count)
{
    grid_number(grid, count > 0 ? format_count(count).text : "-");
}

/* GROUP_COUNT stands for all. */
static void add_group(struct grid *grid, const struct proof *proof, enum counter_group group)
{
    size_t judged = 0, right = 0, strict = 0, of_basis[BASIS_COUNT] = {0};
    for (const struct counter_proof *counter = proof->counters;
         counter < proof->counters + proof->count; counter++) {
        if (!is_judged(counter) || (group != GROUP_COUNT && counter->row->group != group))
            continue;
        judged++;
        right += counter->standing == STANDING_RIGHT;
        strict +=
            counter->standing == STANDING_RIGHT && smallest_error_shown(counter) <= SMALL_ERROR;
        of_basis[counter->row->basis == BASIS_HINT ? BASIS_OBSERVED : counter->row->basis]++;
    }
    if (judged == 0)
        return;
    grid_row(grid);
    grid_text(grid, group == GROUP_COUNT ? "all" : group_infos[group].name);
    add_count(grid, judged);
    grid_number(grid, format_count(right).text);
    add_count(grid, strict);
    for (size_t i = 0; i < COUNT_OF(bases); i++)
        add_count(grid, of_basis[bases[i]]);
}

static void print_groups(FILE *stream, const struct proof *proof)
{
    struct grid grid = {.stands_apart = true};
    grid_row(&grid);
    grid_text(&grid, "counters of");
    grid_number(&grid, "judged");
    grid_number(&grid, "right");
    grid_number(&grid, "to 2%");
    for (size_t i = 0; i < COUNT_OF(bases); i++)
        grid_number(&grid, basis_label(proof, bases[i]));
    for (enum counter_group group = 0; group <= GROUP_COUNT; group++)
        add_group(&grid, proof, group);
    grid_print(&grid, stream);
}

static void print_counters(FILE *stream, const struct proof *proof)
{
    struct grid grid = {.stands_apart = true, .keeps_rows_whole = true};
    grid_row(&grid);
    grid_text(&grid, "counter");
    grid_text(&grid, "is");
    grid_number(&grid, "to");
    grid_text(&grid, "basis");
    for (const struct counter_proof *counter = proof->counters;
         counter < proof->counters + proof->count; counter++) {
        grid_row(&grid);
        grid_text(&grid, counter->name);
        grid_text(&grid, standing_names[counter->standing]);
        grid_number(&grid, describe_sensitivity(counter).text);
        grid_text(&grid, is_judged(counter) ? basis_label(proof, counter->row->basis) : "-");
    }
    grid_print(&grid, stream);
}

static void print_legend(FILE *stream, const struct proof *proof, bool lists_all)
{
    const struct geometry *geometry = &proof->geometry;
    const char *other = basis_label(proof, BASIS_OBSERVED);
    char text[2 * MESSAGE_SIZE];
    TEXT_SET(text, "%s",
             lists_all ? "\"to\" is the smallest error that would show."
                       : "\"to 2%\": an error of 2% would show. --verbose lists each counter.");
    if (geometry->emulated)
        TEXT_APPEND(text, " These are the counts of a model, and nothing was measured.");
    else
        TEXT_APPEND(text,
                    " A prediction follows from the program, or only its lower bound does "
                    "(\"floor\"), or it %s.",
                    geometry->vendor == VENDOR_AMD ? "is assumed" : "was seen on Hopper");
    if (!geometry->emulated && geometry->vendor == VENDOR_AMD)
        TEXT_APPEND(text, " None has been seen on AMD hardware.");
    if (basis_is_advisory(BASIS_OBSERVED, geometry))
        TEXT_APPEND(text, " On this GPU, one marked \"%s\" can only find a dead counter.", other);
    fputc('\n', stream);
    text_print_wrapped(stream, 0, "%s", text);
}

/* These have no reading to tell of, so many can share a paragraph. */
static bool is_told_alike(const struct counter_proof *counter, const struct counter_proof *other)
{
    return !is_judged(counter) && counter->standing == other->standing &&
           counter->is_known_failure == other->is_known_failure &&
           strcmp(counter->cause, other->cause) == 0;
}

static void print_problem(FILE *stream, const struct proof *proof, size_t index)
{
    const struct counter_proof *counter = &proof->counters[index];
    for (size_t i = 0; i < index; i++)
        if (is_told_alike(counter, &proof->counters[i]))
            return;
    struct paragraph paragraph = paragraph_on(stream, 2);
    char words[COUNTER_NAME_SIZE + sizeof(struct sentence)];
    TEXT_SET(words, "%s", counter->name);
    size_t names = 1;
    for (size_t i = index + 1; i < proof->count; i++)
        if (is_told_alike(counter, &proof->counters[i])) {
            TEXT_APPEND(words, ",");
            paragraph_add_words(&paragraph, words);
            TEXT_SET(words, " %s", proof->counters[i].name);
            names++;
        }
    TEXT_APPEND(words, " %s %s.", names > 1 ? "are each" : "is",
                describe_proof(proof, counter).text);
    paragraph_add_words(&paragraph, words);
    fputc('\n', stream);
}

void proof_print(FILE *stream, const struct proof *proof, bool lists_all)
{
    struct phrase title;
    TEXT_SET(title.text, "%zu workloads%s%s", proof->workloads,
             proof->source[0] != '\0' ? ", counted by " : "", proof->source);
    table_print_device(stream, title.text, proof->counters->result, 1);
    (lists_all ? print_counters : print_groups)(stream, proof);
    bool any_judged = false;
    for (size_t i = 0; i < proof->count; i++)
        any_judged |= is_judged(&proof->counters[i]);
    if (any_judged)
        print_legend(stream, proof, lists_all);
    fputc('\n', stream);
    for (size_t i = 0; i < proof->count; i++)
        if (proof->counters[i].standing != STANDING_RIGHT || proof->counters[i].was_read_again)
            print_problem(stream, proof, i);
    text_print_wrapped(stream, 0, "%s", describe_totals(proof).text);
}
