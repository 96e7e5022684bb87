#include "findings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "device/pcie.h"
#include "plan/link.h"
#include "result/conclusion.h"

const char *const host_link_variants[] = {"to-device",  "to-host", "both",
                                          "small-copy", "load",    NULL};

#define SUBJECT "host link"
/* From this size on, the start of a copy takes a few percent of its time at most. */
#define LONG_COPY_BYTES (16 * MIB)
/* Packet headers leave at most about 90% of a link. Under the first of these shares something holds
 * it back. Under the second it is faulty, and under the third even if a link of half the speed lies
 * between it and the host, as it may where those cannot be seen. */
#define USUAL_SHARE 0.7
#define LEAST_SHARE 0.5
#define LEAST_SHARE_OF_HIDDEN_PATH (1.0 / 3)
/* Where the slot cannot be seen, the host may be two steps behind the GPU: a generation or half the
 * lanes each. That leaves a quarter of the GPU's best link. A third step leaves an eighth. */
#define LEAST_SHARE_OF_HIDDEN_SLOT 0.2
/* The share that copies must reach where not even the link's own speed is known to be their
 * limit. */
#define LEAST_SHARE_OF_ANY_PATH (LEAST_SHARE_OF_HIDDEN_SLOT * USUAL_SHARE)
/* A difference that is worth a remark. */
#define CLEARLY_LESS 0.9

struct run {
    struct result *results;
    size_t count;
};

struct setting {
    uint64_t memory, by;
    enum distance distance;
};

static const struct setting usual_setting = {.memory = PINNED, .by = BY_ENGINE};
static const struct setting by_kernel = {.memory = PINNED, .by = BY_KERNEL};
static const struct setting pageable = {.memory = PAGEABLE, .by = BY_ENGINE};
static const char *const way_names[WAY_COUNT] = {"to device", "to host", "both ways"};

static bool has_setting(const struct result *result, struct setting setting)
{
    const uint64_t *value = result->point.value;
    return result->status == STATUS_OK && value[MEASURE] == BANDWIDTH &&
           value[MEMORY] == setting.memory && value[BY] == setting.by &&
           value[NUMA] == setting.distance;
}

static uint64_t size_of(const struct result *result)
{
    return result->point.value[SIZE];
}

/* The result with the largest size up to `most`, or NULL. */
static struct result *largest(struct run run, struct setting setting, uint64_t most)
{
    struct result *found = NULL;
    for (struct result *result = run.results; result < run.results + run.count; result++)
        if (has_setting(result, setting) && size_of(result) <= most &&
            (!found || size_of(result) > size_of(found)))
            found = result;
    return found;
}

static double figure_of(const struct result *result, size_t variant, enum metric_kind kind)
{
    return result ? result_figure(result, host_link_variants[variant], kind) : NAN;
}

static double bandwidth_of(const struct result *result, enum way way)
{
    return figure_of(result, way, METRIC_BANDWIDTH);
}

/* What the link has shown that it can do, in long copies of any size. */
static double best_bandwidth(struct run run, enum way way)
{
    double best = NAN;
    for (const struct result *result = run.results; result < run.results + run.count; result++)
        if (has_setting(result, usual_setting) && size_of(result) >= LONG_COPY_BYTES)
            best = fmax(best, bandwidth_of(result, way));
    return best;
}

/* The bandwidth of a result's fastest direction. NAN unless it is a long copy of pinned memory. */
static double one_way_bandwidth(const struct result *result)
{
    if (result->status != STATUS_OK || result->point.value[MEMORY] != PINNED ||
        size_of(result) < LONG_COPY_BYTES)
        return NAN;
    return fmax(fmax(bandwidth_of(result, INWARD), bandwidth_of(result, OUTWARD)),
                bandwidth_of(result, BOTH_WAYS) / 2);
}

/* NULL if there is no such copy. */
static struct result *fastest_long_copy(struct run run)
{
    struct result *found = NULL;
    for (struct result *result = run.results; result < run.results + run.count; result++)
        if (one_way_bandwidth(result) > (found ? one_way_bandwidth(found) : 0))
            found = result;
    return found;
}

static void add_cell(struct result *owner, enum way way, const char *name, double value,
                     const char *unit)
{
    if (!isnan(value))
        result_add_cell(owner, "host copy", way_names[way], name, value, unit);
}

/* How many times as long a copy takes than a usual one of about its size. */
static double cost_of(struct run run, struct setting setting, enum way way)
{
    const struct result *changed = largest(run, setting, UINT64_MAX);
    const struct result *usual = changed ? largest(run, usual_setting, size_of(changed)) : NULL;
    return usual && size_of(usual) == size_of(changed)
               ? bandwidth_of(usual, way) / bandwidth_of(changed, way)
               : NAN;
}

static void tabulate(struct run run, struct result *usual, double capacity)
{
    const struct setting far = {.memory = PINNED, .by = BY_ENGINE, .distance = FAR};
    const struct result *small = largest(run, usual_setting, smaller(64 * KIB, size_of(usual) - 1));
    struct phrase small_name = {""};
    if (small)
        TEXT_SET(small_name.text, "%s costs", format_bytes(size_of(small)).text);
    for (enum way way = 0; way < WAY_COUNT; way++) {
        const double bandwidth = bandwidth_of(usual, way);
        add_cell(usual, way, "by engine", bandwidth, "B/s");
        add_cell(usual, way, "of link", bandwidth / capacity / (way == BOTH_WAYS ? 2 : 1), "share");
        add_cell(usual, way, "by kernel", bandwidth_of(largest(run, by_kernel, UINT64_MAX), way),
                 "B/s");
        add_cell(usual, way, "pageable costs", cost_of(run, pageable, way), "ratio");
        add_cell(usual, way, "far node costs", cost_of(run, far, way), "ratio");
        add_cell(usual, way, small_name.text, bandwidth / bandwidth_of(small, way), "ratio");
    }
}

static struct finding *add_fact(struct result *owner, const char *name, double value,
                                const char *unit)
{
    return result_add_cell(owner, "link", SUBJECT, name, value, unit);
}

static void remark(struct finding *finding, enum verdict verdict, const char *text)
{
    finding->verdict = verdict;
    TEXT_SET(finding->text, "%s", text);
}

/* Judges the generation or the width. `of_card` is the least that the card may be built for. */
static void judge_training(struct result *owner, const char *name, uint32_t trained,
                           uint32_t of_gpu, uint32_t of_card, uint32_t of_slot)
{
    struct finding *finding = add_fact(owner, name, trained, "");
    const uint32_t possible = (uint32_t)smaller(of_gpu, of_slot > 0 ? of_slot : of_gpu);
    finding->expected = possible > 0 ? (double)possible : NAN;
    if (possible == 0)
        remark(finding, VERDICT_UNKNOWN, "the driver does not tell what the GPU allows");
    else if (trained < possible && trained >= of_card)
        remark(finding, VERDICT_NOTE, "a card of this size may be wired with no more lanes");
    else if (trained < possible && of_slot == 0)
        remark(finding, VERDICT_UNKNOWN,
               "the GPU allows more, but what its slot allows cannot be seen from here");
    else if (trained < possible)
        remark(finding, VERDICT_FAIL,
               "the link trained below what both ends allow; reseat the GPU, and check the riser "
               "and the BIOS settings");
    else if (trained < of_gpu)
        remark(finding, VERDICT_NOTE, "the GPU allows more than its slot does");
    else
        finding->verdict = VERDICT_PASS;
}

static struct phrase name_of(struct pcie_link link)
{
    struct phrase name;
    TEXT_SET(name.text, "PCIe %" PRIu32 " x%" PRIu32, link.generation, link.width);
    return name;
}

static void fail_link(struct finding *finding, struct pcie_link trained, const char *shortfall,
                      struct pcie_link possible, const char *advice)
{
    finding->verdict = VERDICT_FAIL;
    TEXT_SET(finding->text, "it trained to %s, %s %s; %s", name_of(trained).text, shortfall,
             name_of(possible).text, advice);
}

/* The least that the card may allow. */
static struct pcie_link link_of_card(const struct pcie_state *link)
{
    /* A card that reports fewer than 16 lanes already tells how it is wired. */
    const bool may_be_halved = link->may_lack_lanes && link->gpu.width == 16;
    return (struct pcie_link){link->gpu.generation, may_be_halved ? 8 : link->gpu.width};
}

static void judge_all_training(struct result *usual, const struct pcie_state *link)
{
    const struct pcie_link card = link_of_card(link);
    judge_training(usual, "generation", link->trained.generation, link->gpu.generation,
                   card.generation, link->slot.generation);
    judge_training(usual, "width", link->trained.width, link->gpu.width, card.width,
                   link->slot.width);
    struct finding *carries = add_fact(usual, "carries", pcie_bandwidth(link->trained), "B/s");
    if (pcie_bandwidth(link->slot) == 0 && !link->is_laptop &&
        carries->value < pcie_bandwidth(card) * LEAST_SHARE_OF_HIDDEN_SLOT)
        fail_link(carries, link->trained, "under a quarter of the GPU's", card,
                  "an older host does not explain that, so have the GPU reseated");
    if (link->degraded_uplink.generation > 0)
        fail_link(result_add_finding(usual, SUBJECT, "switch's uplink", NAN, ""),
                  link->degraded_uplink, "and both its ends allow", link->possible_uplink,
                  "check the switch's cable or riser, and the BIOS settings");
}

/* The copy engines may be busy clearing memory that another process has just freed. A kernel then
 * still shows what the link can do. */
static double best_by_any_means(struct run run, enum way way)
{
    return fmax(best_bandwidth(run, way), bandwidth_of(largest(run, by_kernel, UINT64_MAX), way));
}

/* The figure by which the link is judged. NAN without long copies. */
static double weaker_bandwidth(struct run run)
{
    return isnan(fmax(best_bandwidth(run, INWARD), best_bandwidth(run, OUTWARD)))
               ? NAN
               : fmin(best_by_any_means(run, INWARD), best_by_any_means(run, OUTWARD));
}

/* The way from the GPU to the host. */
struct path {
    double capacity;    /* of the GPU's own link */
    double slowest;     /* of the links that are seen */
    double least_share; /* of that, which copies must reach */
};

static struct path pcie_path(const struct pcie_state *link, double fastest_copy)
{
    const double capacity = pcie_bandwidth(link->trained);
    /* A link that the copies outrun is made up, as by a hypervisor or Thunderbolt. */
    const bool is_seen = link->upstream_bandwidth >= fastest_copy;
    return (struct path){
        .capacity = capacity,
        .slowest = is_seen ? fmin(capacity, link->upstream_bandwidth) : capacity,
        .least_share = is_seen && !link->is_virtual ? LEAST_SHARE : LEAST_SHARE_OF_HIDDEN_PATH,
    };
}

static void judge_speed(struct run run, struct result *usual, struct path path)
{
    const double weaker = weaker_bandwidth(run);
    if (isnan(weaker))
        return;
    struct finding *finding = add_fact(usual, "reaches", weaker / path.capacity, "share");
    finding->expected = path.slowest / path.capacity * path.least_share;
    finding->is_too_slow = finding->value < finding->expected;
    if (finding->is_too_slow)
        remark(finding, VERDICT_FAIL,
               "copies of every size are far slower than the link; look for link errors, for other "
               "traffic on the same switch, and at the IOMMU settings");
    else if (weaker < path.slowest * LEAST_SHARE)
        remark(finding, VERDICT_UNKNOWN,
               "this is a fault, or a slower link lies on the way to the host, which cannot be "
               "seen from here");
    else if (path.slowest < path.capacity)
        remark(finding, VERDICT_NOTE, "a slower link lies between the GPU's slot and the host");
    else if (weaker < path.capacity * USUAL_SHARE)
        remark(finding, VERDICT_NOTE,
               "slower than the usual 80 to 90%, but no fault; a shared switch, an IOMMU or the "
               "host's memory may hold it back");
    else
        finding->verdict = VERDICT_PASS;
}

/* For a link that may be faster than the host's memory, or of which only the best is known. */
static void judge_speed_roughly(struct run run, struct result *usual, double capacity)
{
    judge_speed(run, usual, (struct path){capacity, capacity, LEAST_SHARE_OF_ANY_PATH});
}

static double judge_coherent_links(struct run run, struct result *usual,
                                   struct coherent_links links)
{
    struct finding *active = add_fact(usual, "C2C links", links.active, "");
    active->expected = links.count;
    active->verdict = VERDICT_PASS;
    /* NVIDIA does not say whether a healthy GPU may have inactive links. */
    if (links.active < links.count)
        remark(active, VERDICT_UNKNOWN, "not all are active; see nvidia-smi c2c --status");
    add_fact(usual, "carries", links.bandwidth, "B/s");
    judge_speed_roughly(run, usual, links.bandwidth);
    return links.bandwidth;
}

/* A link is as fast for a long copy as for a short one. The host's memory need not be. */
static void judge_host(struct run run, struct result *usual)
{
    for (enum way way = INWARD; way <= OUTWARD; way++) {
        const double share = bandwidth_of(usual, way) / best_bandwidth(run, way);
        if (!(share < CLEARLY_LESS))
            continue;
        struct finding *finding = result_add_finding(usual, "host memory", way_names[way],
                                                     bandwidth_of(usual, way), "B/s");
        finding->expected = best_bandwidth(run, way);
        remark(finding, VERDICT_NOTE,
               "smaller copies reach that, so the host is slow and the link is not; see its "
               "memory and IOMMU");
    }
    if (!usual->point.used[NUMA])
        remark(result_add_finding(usual, "host memory", "NUMA node", NAN, ""), VERDICT_UNKNOWN,
               "the memory may be far from the GPU, since its node is not known or this process "
               "may not choose one");
}

/* The best reading of the run, since a link may be slow to wake. */
static struct pcie_state link_of(struct run run)
{
    struct pcie_state link = run.results->link;
    for (size_t i = 1; i < run.count; i++)
        if (pcie_bandwidth(run.results[i].link.trained) > pcie_bandwidth(link.trained))
            link = run.results[i].link;
    return link;
}

static double explain_kind(struct result *usual, enum verdict verdict, const char *text)
{
    remark(result_add_finding(usual, SUBJECT, "kind", NAN, ""), verdict, text);
    return NAN;
}

/* Returns what the link can carry one way, or NAN where that is not known to be the limit. */
static double judge_link(struct run run, struct result *usual)
{
    const struct pcie_state link = link_of(run);
    const double capacity = pcie_bandwidth(link.trained);
    const struct result *long_copy = fastest_long_copy(run);
    const double fastest = long_copy ? one_way_bandwidth(long_copy) : NAN;
    if (usual->device.geometry.is_integrated)
        return explain_kind(usual, VERDICT_NOTE,
                            "the GPU uses the host's memory, so PCIe is no limit");
    if (link.coherent.bandwidth > 0)
        return judge_coherent_links(run, usual, link.coherent);
    if (capacity > 0 && fastest > capacity)
        return explain_kind(usual, VERDICT_UNKNOWN,
                            "copies are faster than the PCIe link that is reported, so they take "
                            "another way, such as NVLink, which is not tested");
    if (capacity == 0) {
        remark(result_add_finding(usual, SUBJECT, "generation", NAN, ""), VERDICT_UNKNOWN,
               "neither the driver nor sysfs tells it");
        if (pcie_bandwidth(link.gpu) > 0 && !link.is_laptop)
            judge_speed_roughly(run, usual, pcie_bandwidth(link_of_card(&link)));
        return NAN;
    }
    /* Only long copies show whether the data takes this link, and keep it awake. */
    if (isnan(fastest))
        return NAN;
    judge_all_training(usual, &link);
    judge_speed(run, usual, pcie_path(&link, fastest));
    return capacity;
}

static bool all_checks_pass(const struct result *result)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (result->findings[i].verdict > VERDICT_PASS &&
            strcmp(result->findings[i].subject, SUBJECT) == 0)
            return false;
    return true;
}

/* `capacity` is NAN where the link is not known to be the limit. */
static void put_in_words(struct run run, struct result *usual, double capacity)
{
    const double by_engine = fmin(best_bandwidth(run, INWARD), best_bandwidth(run, OUTWARD));
    if (isnan(by_engine))
        return;
    const struct pcie_state link = link_of(run);
    struct phrase ending = {""};
    if (by_engine < CLEARLY_LESS * weaker_bandwidth(run))
        TEXT_SET(ending.text, ", but a kernel's copies reach %.3g", weaker_bandwidth(run) / 1e9);
    else if (!isnan(capacity) && all_checks_pass(usual))
        TEXT_SET(ending.text, ", which is normal");
    if (isnan(capacity))
        result_conclude(usual, "Copies between the host and the GPU reach %.3g GB/s%s.",
                        by_engine / 1e9, ending.text);
    else
        result_conclude(usual, "%s: copies reach %.3g of %.3g GB/s%s.",
                        link.coherent.bandwidth > 0 ? "C2C" : name_of(link.trained).text,
                        by_engine / 1e9, capacity / 1e9, ending.text);
    const double pageable_cost =
        fmax(cost_of(run, pageable, INWARD), cost_of(run, pageable, OUTWARD));
    if (ratio_sign(pageable_cost) > 0)
        result_conclude(usual, "Pageable memory costs up to %s.",
                        describe_ratio(pageable_cost).text);
}

static void add_latencies(struct result *result)
{
    const struct variant_result *load = result_variant(result, host_link_variants[WAY_COUNT + 1]);
    const double copy_seconds = figure_of(result, WAY_COUNT, METRIC_TIME);
    if (!isnan(copy_seconds))
        add_fact(result, "small copy", copy_seconds, "s");
    if (load && !isnan(load->metrics[METRIC_LATENCY].estimate.value))
        add_fact(result, "load", load->metrics[METRIC_LATENCY].estimate.value / load->clock_hz,
                 "s");
}

void host_link_explain(const struct plan *plan, struct result *result)
{
    const struct variant_result *both = result_variant(result, host_link_variants[BOTH_WAYS]);
    const double balance = both ? both->setting : 0;
    const double evenness = fmin(balance, 1 / balance);
    /* One remark is enough for the usual survey, in which a shorter copy has a balance too. */
    if (result->status != STATUS_OK || balance == 0 || evenness >= CLEARLY_LESS ||
        evenness <= 1 / MOST_BALANCE || size_of(result) < link_usual_bytes(plan->geometry))
        return;
    remark(
        result_add_finding(result, way_names[BOTH_WAYS], way_names[INWARD], balance / (1 + balance),
                           "share"),
        VERDICT_PASS,
        "so much of the data goes that way while both copies run, and an uneven share is no fault");
}

void host_link_conclude(struct result *results, size_t count)
{
    const struct run run = {results, count};
    struct result *usual = largest(run, usual_setting, UINT64_MAX);
    if (!isnan(fmax(bandwidth_of(usual, INWARD), bandwidth_of(usual, OUTWARD)))) {
        const double capacity = judge_link(run, usual);
        tabulate(run, usual, capacity);
        put_in_words(run, usual, capacity);
        judge_host(run, usual);
    } else if (fastest_long_copy(run)) {
        /* How the link trained does not depend on how the copies were made. */
        (void)judge_link(run, fastest_long_copy(run));
    }
    for (size_t i = 0; i < count; i++)
        add_latencies(&results[i]);
}
