/* A folder may hold many runs of each GPU, and none of a GPU that has dropped off its bus. This
 * decides which runs still count, and which GPUs are absent. */
#include "analysis/fleet/fleet.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/array.h"

#define DAY 86400.0
/* A value that is older than the rest by more than this says too little about the GPU today. */
#define MOST_DAYS_BEHIND 30
/* A scheduler's tasks, one for each GPU of a host, start within this time. */
#define SECONDS_OF_A_ROUND 300

struct member {
    struct fleet_gpu *gpu;
    double seconds; /* of its newest file */
    bool is_gone;
};

/* The GPUs of one model on one host, the most recently measured first. */
struct node {
    struct member *members;
    size_t count, present;
    bool has_problem;
};

static int newest_first(const void *first, const void *second)
{
    return ORDER(((const struct member *)second)->seconds, ((const struct member *)first)->seconds);
}

static int node_order(const struct fleet_gpu *a, const struct fleet_gpu *b)
{
    return a->model != b->model ? ORDER(a->model, b->model) : strcmp(a->host, b->host);
}

static int by_node_and_newest(const void *first, const void *second)
{
    const int order =
        node_order(((const struct member *)first)->gpu, ((const struct member *)second)->gpu);
    return order != 0 ? order : newest_first(first, second);
}

static bool name_gpu(struct fleet *fleet, const struct fleet_gpu *gpu, const char *what,
                     struct error *error)
{
    const struct fleet_problem problem = {TROUBLE_INCONCLUSIVE, gpu->file, NONE, NULL, NULL};
    return fleet_add_problem(fleet, problem, error, "%s %s: %s", gpu->host, gpu->identity.text,
                             what);
}

/* The present is the time since which a quarter of the GPUs, and at least two, have been measured.
 * With the very latest time, one repaired GPU or one wrong clock would outdate all the others. */
static bool drop_outdated(struct fleet *fleet, struct member *members, struct error *error)
{
    const size_t count = fleet->gpu_count;
    SORT(members, count, newest_first);
    const double present = members[count > 4 ? (count - 1) / 4 : count > 1].seconds;
    const double oldest = present - MOST_DAYS_BEHIND * DAY;
    size_t kept = 0;
    for (size_t i = 0; i < fleet->value_count; i++)
        if (fleet->files[fleet->values[i].file].seconds >= oldest)
            fleet->values[kept++] = fleet->values[i];
    fleet->value_count = kept;

    for (const struct member *member = members; member < members + count; member++) {
        struct label what = {"its newest file has no date"};
        member->gpu->is_outdated = member->seconds < oldest;
        if (isfinite(member->seconds))
            TEXT_SET(what.text, "its newest file is %.0f days older than the rest",
                     (present - member->seconds) / DAY);
        TEXT_APPEND(what.text, "; run it again, or remove its files if the GPU is gone");
        if (member->gpu->is_outdated && !name_gpu(fleet, member->gpu, what.text, error))
            return false;
    }
    return true;
}

static bool is_replaced(const struct node *node, const struct member *member)
{
    for (const struct member *later = node->members; later < member; later++)
        if (member->gpu->pci[0] != '\0' && strcmp(later->gpu->pci, member->gpu->pci) == 0 &&
            later->seconds - member->seconds > SECONDS_OF_A_ROUND)
            return true;
    return false;
}

/* Whether a later run had all the GPUs that the host still has. */
static bool was_passed_over(const struct node *node, const struct member *member)
{
    const struct member *latest = node->members;
    size_t round = 0;
    while (round < node->count && !(latest->seconds - latest[round].seconds > SECONDS_OF_A_ROUND))
        round++;
    for (const struct member *later = latest; later->seconds > member->seconds; later++)
        if (later->gpu->counted_all)
            return true;
    return member >= &latest[round] &&
           (2 * round > node->count || (round > 1 && latest->gpu->asked_for_all));
}

static bool name_missing(struct fleet *fleet, struct node *node, struct error *error)
{
    for (struct member *member = node->members; member < node->members + node->count; member++) {
        const bool is_missing = !is_replaced(node, member) && was_passed_over(node, member);
        member->is_gone = is_missing || is_replaced(node, member);
        node->present += !member->is_gone;
        node->has_problem |= is_missing;
        if (is_missing && !member->gpu->is_outdated &&
            !name_gpu(fleet, member->gpu,
                      "is missing from the latest run on its host; if it was taken out on purpose, "
                      "remove its files",
                      error))
            return false;
    }
    return true;
}

/* Marks the nodes of a host whose run without a GPU is not settled. */
static bool host_has_run_again(const struct fleet_problem *problem, double seconds,
                               struct node *nodes, size_t count)
{
    size_t ran = 0;
    size_t waiting = 0;
    for (struct node *node = nodes; node < nodes + count; node++) {
        if (strcmp(node->members->gpu->host, problem->remedy) != 0)
            continue;
        for (size_t i = 0; i < node->count; i++)
            if (node->members[i].seconds > seconds + SECONDS_WITHIN_JOB)
                ran++;
            else
                waiting += !node->members[i].is_gone;
        node->has_problem |= waiting > 0;
    }
    return ran > 0 && waiting == 0;
}

static bool gpu_has_run_again(const struct fleet *fleet, const struct fleet_problem *problem)
{
    for (const char *topic = problem->remedy; strchr(topic, KEY_GAP[0]);
         topic = strchr(topic, KEY_GAP[0]) + 1) {
        const size_t file = fleet_topic_file(fleet, problem->gpu, topic);
        if (file == NONE || !fleet_is_later(fleet, file, problem->file))
            return false;
    }
    return true;
}

static void drop_settled(struct fleet *fleet, struct node *nodes, size_t node_count)
{
    size_t kept = 0;
    for (size_t i = 0; i < fleet->problem_count; i++) {
        const struct fleet_problem problem = fleet->problems[i];
        const bool is_settled =
            problem.remedy &&
            (problem.gpu != NONE ? gpu_has_run_again(fleet, &problem)
                                 : host_has_run_again(&problem, fleet->files[problem.file].seconds,
                                                      nodes, node_count));
        if (is_settled)
            continue;
        fleet->problems[kept++] = problem;
        if (problem.kind == TROUBLE_SLOW)
            fleet->gpus[problem.gpu].is_slow = true;
    }
    fleet->problem_count = kept;
}

/* A host that started with too few GPUs has no earlier run to miss them from. One with at most half
 * as many as the largest is probably built that way, unless more hosts are larger. */
static bool name_short_hosts(struct fleet *fleet, const struct node *nodes, size_t count,
                             struct error *error)
{
    size_t largest = 0;
    size_t as_large = 0;
    for (size_t i = 0; i < count; i++)
        largest = (size_t)larger(largest, nodes[i].present);
    for (size_t i = 0; i < count; i++)
        as_large += 2 * nodes[i].present > largest;
    for (const struct node *node = nodes; node < nodes + count; node++) {
        const struct fleet_gpu *gpu = node->members->gpu;
        const struct fleet_problem problem = {TROUBLE_INCONCLUSIVE, NONE, NONE, NULL, NULL};
        if (node->present < largest && !node->has_problem &&
            (2 * node->present > largest || 2 * as_large >= count) &&
            !fleet_add_problem(fleet, problem, error,
                               "%s: has results of %zu %s, where other hosts have %zu", gpu->host,
                               node->present, fleet->models[gpu->model].name, largest))
            return false;
    }
    return true;
}

static bool judge_nodes(struct fleet *fleet, struct member *members, struct node *nodes,
                        struct error *error)
{
    size_t count = 0;
    SORT(members, fleet->gpu_count, by_node_and_newest);
    for (size_t i = 0; i < fleet->gpu_count; i++) {
        if (i == 0 || node_order(members[i - 1].gpu, members[i].gpu) != 0)
            nodes[count++].members = &members[i];
        nodes[count - 1].count++;
    }
    for (size_t i = 0; i < count; i++)
        if (!name_missing(fleet, &nodes[i], error))
            return false;
    drop_settled(fleet, nodes, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && nodes[end].members->gpu->model == nodes[first].members->gpu->model)
            end++;
        if (!name_short_hosts(fleet, &nodes[first], end - first, error))
            return false;
    }
    return true;
}

bool fleet_judge_absence(struct fleet *fleet, struct error *error)
{
    struct member *members = calloc(fleet->gpu_count + 1, sizeof *members);
    struct node *nodes = calloc(fleet->gpu_count + 1, sizeof *nodes);
    for (size_t i = 0; members && i < fleet->gpu_count; i++)
        members[i] = (struct member){.gpu = &fleet->gpus[i],
                                     .seconds = fleet->files[fleet->gpus[i].file].seconds};
    const bool done = members && nodes ? drop_outdated(fleet, members, error) &&
                                             judge_nodes(fleet, members, nodes, error)
                                       : FAIL_NO_MEMORY(error);
    free(members);
    free(nodes);
    return done;
}
