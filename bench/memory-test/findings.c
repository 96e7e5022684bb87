#include "findings.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "result/describe.h"
#include "result/floors.h"

static uint64_t joined(struct vector halves)
{
    return (uint64_t)halves.y << 32 | halves.x;
}

static int by_offset(const void *first, const void *second)
{
    const struct wrong_word *one = first;
    const struct wrong_word *other = second;
    return (one->offset > other->offset) - (one->offset < other->offset);
}

static void note_errors(const struct memory_record *record, struct state *notes)
{
    struct wrong_word words[ZONES * EXAMPLES_PER_ZONE];
    size_t count = 0;
    for (size_t zone = 0; zone < ZONES; zone++) {
        notes->wrong_words += record->wrong_words[zone];
        for (size_t i = 0; i < EXAMPLES_PER_ZONE; i++) {
            const struct vector example = record->examples[zone][i];
            if (example.z != example.w)
                words[count++] = (struct wrong_word){.offset = joined(example) * WORD_BYTES,
                                                     .found = example.z,
                                                     .written = example.w};
        }
    }
    qsort(words, count, sizeof *words, by_offset);
    for (size_t i = 0; i < count && notes->lowest_count < SHOWN_ERRORS; i++)
        notes->lowest[notes->lowest_count++] = words[i];
    for (uint32_t bit = 0; bit < 32; bit++)
        notes->wrong_bits |= (uint32_t)(record->bit_was_wrong[bit] != 0) << bit;
}

static void note_times(const struct memory_record *record, struct state *notes)
{
    for (size_t pass = 0; pass < PASSES; pass++)
        for (size_t region = 0; region < REGIONS; region++) {
            const uint64_t start = joined(record->ticks[pass][region]);
            const uint64_t end = joined(record->ticks[pass][region + 1]);
            uint64_t *shortest = &notes->ticks[pass % 2][region];
            if (start > 0 && end > start && (*shortest == 0 || end - start < *shortest))
                *shortest = end - start;
        }
}

bool memory_test_inspect(const struct plan *plan, size_t variant, const void *record, bool timed,
                         struct error *error)
{
    struct state *seen = plan->state;
    seen->launches++;
    if (timed)
        note_times(record, seen);
    note_errors(record, seen);
    return seen->wrong_words == 0 ||
           FAIL(error, EXIT_CHECK_FAILED,
                "wrong output from the memory: %s wrong word%s with the %s pattern and "
                "--seed=%" PRIu64 "; if this repeats, the GPU needs repair",
                format_number((double)seen->wrong_words).text, seen->wrong_words == 1 ? "" : "s",
                plan->variants[variant].name, plan->parameters.seed);
}

static void show_wrong_words(const struct state *notes, struct result *result)
{
    static const char *const headings[] = {"offset", "written", "read", "wrong bits"};
    struct picture *picture =
        result_add_picture(result, (uint32_t)notes->lowest_count + 1, COUNT_OF(headings));
    if (!picture)
        return;
    TEXT_SET(picture->title, "The first wrong words, by their offset in the tested memory:");
    for (size_t column = 0; column < COUNT_OF(headings); column++)
        TEXT_SET(picture_cell(picture, 0, column)->text, "%s", headings[column]);
    for (size_t i = 0; i < notes->lowest_count; i++) {
        const struct wrong_word *word = &notes->lowest[i];
        const uint64_t values[] = {word->offset, word->written, word->found,
                                   word->written ^ word->found};
        for (size_t column = 0; column < COUNT_OF(values); column++)
            TEXT_SET(picture_cell(picture, i + 1, column)->text, "0x%08" PRIx64, values[column]);
    }
}

static void judge_words(const struct plan *plan, const struct state *notes, struct result *result)
{
    const uint64_t bytes = plan->buffers[TESTED].bytes;
    struct finding *wrong =
        result_add_finding(result, "memory", "wrong words", (double)notes->wrong_words, "");
    wrong->expected = 0;
    /* A wrong checksum without a located error is no pass either. */
    wrong->verdict = notes->wrong_words > 0 ? VERDICT_FAIL
                     : result->verified     ? VERDICT_PASS
                                            : VERDICT_UNKNOWN;
    if (notes->lowest_count > 0) {
        TEXT_SET(wrong->text, "first at offset 0x%" PRIx64 ", in the bits 0x%08" PRIx32,
                 notes->lowest[0].offset, notes->wrong_bits);
        show_wrong_words(notes, result);
    }

    struct finding *tested = result_add_finding(result, "memory", "tested", (double)bytes, "B");
    TEXT_SET(tested->text, "%s of the free memory",
             describe_amount((double)bytes / (double)plan->geometry->free_bytes, "share").text);
    tested->verdict = VERDICT_PASS;
    if (!exceeds_caches(plan->geometry, bytes)) {
        tested->verdict = VERDICT_UNKNOWN;
        TEXT_SET(tested->text, "that is so little that the caches may have held it");
        if (plan->geometry->yields_to_jobs && others_hold_memory(plan->geometry)) {
            result_set_status(result, STATUS_INCONCLUSIVE,
                              "another process holds the GPU's memory");
            result->culprit = CULPRIT_NEIGHBOUR;
        }
    } else if (memory_is_shared(plan->geometry) && bytes <= plan->geometry->free_bytes / 4 * 3) {
        /* A pass must not stand for the memory that was left to a job. */
        tested->verdict = bytes < plan->geometry->free_bytes / 4 ? VERDICT_UNKNOWN : VERDICT_NOTE;
        TEXT_APPEND(tested->text, ", since others use the memory too");
    }
}

/* The bytes of the blocks that run at one time. A launch takes about so much longer, to fill the
 * GPU and to drain it, and the time of a region is blurred by as much. */
static uint64_t bytes_under_way(const struct geometry *geometry)
{
    return (uint64_t)geometry->units * geometry->max_unit_threads * THREAD_VECTORS * VECTOR_BYTES;
}

static struct memory_floor floor_for(const struct plan *plan, struct memory_floor floor,
                                     uint64_t bytes)
{
    floor.bandwidth *= (double)bytes / (double)(bytes + bytes_under_way(plan->geometry));
    return floor;
}

static void hold_to_floor(struct finding *finding, struct memory_floor floor)
{
    finding->better = HIGHER_IS_BETTER;
    if (isnan(floor.bandwidth)) {
        finding->verdict = VERDICT_UNKNOWN;
        TEXT_APPEND(finding->text, "not judged: %s", floor.basis);
        return;
    }
    finding->is_too_slow = finding->value < floor.bandwidth;
    finding->verdict = finding->is_too_slow ? VERDICT_FAIL : VERDICT_PASS;
    finding->expected = floor.bandwidth;
    TEXT_APPEND(finding->text, "the floor is that of %s", floor.basis);
}

struct regions {
    size_t count;
    uint64_t bytes; /* of each */
    double bandwidths[REGIONS];
};

/* In little memory, the kernels' regions are joined until the blur is a few percent of each. */
static struct regions regions_of(const struct plan *plan)
{
    struct regions regions = {.count = REGIONS, .bytes = plan->buffers[TESTED].bytes / REGIONS};
    while (regions.count > 1 && regions.bytes / 16 < bytes_under_way(plan->geometry)) {
        regions.count /= 2;
        regions.bytes *= 2;
    }
    return regions;
}

/* The clock's rate is not needed: the regions share out the bandwidth that was measured. */
static bool share_out(double bandwidth, const struct state *notes, struct regions *regions)
{
    double ticks[REGIONS] = {0};
    double mean = 0;
    for (size_t i = 0; i < REGIONS; i++) {
        if (notes->ticks[0][i] == 0 || notes->ticks[1][i] == 0)
            return false;
        const double both = (double)(notes->ticks[0][i] + notes->ticks[1][i]);
        ticks[i * regions->count / REGIONS] += both;
        mean += both / (double)regions->count;
    }
    for (size_t i = 0; i < regions->count; i++)
        regions->bandwidths[i] = bandwidth * mean / ticks[i];
    return true;
}

static void show_regions(const struct regions *regions, double floor, struct result *result)
{
    struct picture *picture = result_add_picture(result, 2, (uint32_t)regions->count + 1);
    if (!picture)
        return;
    TEXT_SET(picture->title, "Bandwidth by region:");
    TEXT_SET(picture_cell(picture, 0, 0)->text, "from");
    TEXT_SET(picture_cell(picture, 1, 0)->text, "GB/s");
    for (size_t i = 0; i < regions->count; i++) {
        struct picture_cell *cell = picture_cell(picture, 1, i + 1);
        TEXT_SET(picture_cell(picture, 0, i + 1)->text, "%s",
                 format_bytes(regions->bytes * i).text);
        TEXT_SET(cell->text, "%s", format_number(regions->bandwidths[i] / 1e9).text);
        cell->marked = regions->bandwidths[i] < floor;
    }
}

static void judge_regions(const struct regions *regions, struct memory_floor floor,
                          struct result *result)
{
    size_t slowest = 0;
    for (size_t i = 0; i < regions->count; i++)
        if (regions->bandwidths[i] < regions->bandwidths[slowest])
            slowest = i;
    struct finding *finding =
        result_add_finding(result, "memory", "slowest region", regions->bandwidths[slowest], "B/s");
    if (finding->value < floor.bandwidth)
        TEXT_SET(finding->text, "from %s to %s; ", format_bytes(regions->bytes * slowest).text,
                 format_bytes(regions->bytes * (slowest + 1)).text);
    hold_to_floor(finding, floor);
    show_regions(regions, floor.bandwidth, result);
}

static void judge_speed(const struct plan *plan, const struct state *notes, struct result *result)
{
    double best = 0;
    for (size_t i = 0; i < result->variant_count; i++)
        best = fmax(best, result->variants[i].metrics[METRIC_BANDWIDTH].estimate.value);
    if (best == 0 || !exceeds_caches(plan->geometry, plan->buffers[TESTED].bytes))
        return;
    const struct memory_floor floor =
        memory_floor(&result->device, &result->state, best, result->variants[0].clock_hz);
    hold_to_floor(result_add_finding(result, "memory", "bandwidth", best, "B/s"),
                  floor_for(plan, floor, plan->buffers[TESTED].bytes));

    struct regions regions = regions_of(plan);
    if (regions.count == 1)
        return;
    if (share_out(best, notes, &regions)) {
        judge_regions(&regions, floor_for(plan, floor, regions.bytes), result);
        return;
    }
    struct finding *missing = result_add_finding(result, "memory", "slowest region", NAN, "");
    missing->verdict = VERDICT_UNKNOWN;
    TEXT_SET(missing->text, "not judged: the launches were disturbed");
}

void memory_test_explain(const struct plan *plan, struct result *result)
{
    const struct state *seen = plan->state;
    if (seen->launches == 0)
        return;
    judge_words(plan, seen, result);
    judge_speed(plan, seen, result);
}
