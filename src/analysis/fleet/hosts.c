/* A GPU that has dropped off its bus leaves no file. Only its absence shows the fault. */
#include "analysis/fleet/fleet.h"

#include "base/array.h"

/* Runs on one host with shorter pauses between their starts belong to one round. */
#define SECONDS_BETWEEN_ROUNDS 300

struct member {
    const struct fleet_gpu *gpu;
    double seconds;
};

/* The GPUs of one model on one host. */
struct node {
    const char *host;
    size_t model;
    size_t gpu_count; /* without those that were replaced or are gone */
    double oldest;    /* the earliest of the last runs of these */
    bool has_lost_gpu;
};

struct nodes {
    const struct fleet *fleet;
    struct node *items;
    size_t count;
};

static int node_order(const struct fleet_gpu *a, const struct fleet_gpu *b)
{
    return a->model != b->model ? ORDER(a->model, b->model) : strcmp(a->host, b->host);
}

static int by_node_and_newest(const void *first, const void *second)
{
    const struct member *a = first;
    const struct member *b = second;
    const int order = node_order(a->gpu, b->gpu);
    return order != 0 ? order : ORDER(b->seconds, a->seconds);
}

static bool has_address(const struct member *members, size_t count, const char *pci)
{
    for (size_t i = 0; pci[0] != '\0' && i < count; i++)
        if (strcmp(members[i].gpu->pci, pci) == 0)
            return true;
    return false;
}

/* The members are the node's GPUs, the most recently measured first. */
static bool describe_node(struct fleet *fleet, const struct member *members, size_t count,
                          struct node *node, struct error *error)
{
    size_t round = 1;
    while (round < count &&
           !(members[round - 1].seconds - members[round].seconds > SECONDS_BETWEEN_ROUNDS))
        round++;
    *node = (struct node){.host = members->gpu->host, .model = members->gpu->model};
    /* A round with only a few of the GPUs was meant for those alone, unless it asked for all.
     * One GPU may be all that a job or a container was given. */
    const bool is_whole = 2 * round > count || (round > 1 && members->gpu->ran_with_all);
    for (size_t i = 0; i < count; i++) {
        const struct fleet_gpu *gpu = members[i].gpu;
        if (i >= round && (is_whole || 2 * round == count) && has_address(members, round, gpu->pci))
            continue; /* replaced by another GPU */
        if (i < round || !is_whole) {
            node->gpu_count++;
            node->oldest = members[i].seconds;
            continue;
        }
        node->has_lost_gpu = true;
        if (!gpu->is_outdated &&
            !fleet_add_problem(fleet, TROUBLE_INCONCLUSIVE, error,
                               "%s %s: is missing from the latest run on its host; if it was taken "
                               "out on purpose, remove its files (%s)",
                               gpu->host, gpu->identity.text, fleet->paths[gpu->file]))
            return false;
    }
    return true;
}

static bool find_nodes(struct fleet *fleet, struct nodes *nodes, struct error *error)
{
    const size_t count = fleet->gpu_count;
    struct member *members = calloc(count + 1, sizeof *members);
    if (!members)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        members[i] = (struct member){&fleet->gpus[i], fleet->ages[fleet->gpus[i].file].seconds};
    SORT(members, count, by_node_and_newest);
    bool done = true;
    for (size_t first = 0, end = 0; done && first < count; first = end) {
        while (end < count && node_order(members[first].gpu, members[end].gpu) == 0)
            end++;
        struct node *node = APPEND(nodes->items, nodes->count);
        done = node ? describe_node(fleet, &members[first], end - first, node, error)
                    : FAIL_NO_MEMORY(error);
    }
    free(members);
    return done;
}

static bool has_run_again(const struct fleet_problem *problem, const void *context)
{
    const struct nodes *nodes = context;
    bool has_gpu = false;
    for (size_t i = 0; problem->remedy == REMEDY_HOST_RUN && i < nodes->count; i++) {
        if (strcmp(nodes->items[i].host, problem->host) != 0)
            continue;
        if (nodes->items[i].oldest <=
            nodes->fleet->ages[problem->file].seconds + SECONDS_WITHIN_JOB)
            return false;
        has_gpu = true;
    }
    return has_gpu;
}

static int by_model_and_largest(const void *first, const void *second)
{
    const struct node *a = first;
    const struct node *b = second;
    return a->model != b->model ? ORDER(a->model, b->model) : ORDER(b->gpu_count, a->gpu_count);
}

/* The nodes have one model, and the largest come first. Of two equally common counts, the larger
 * one is returned. */
static size_t most_common_count(const struct node *nodes, size_t count)
{
    size_t common = 0;
    for (size_t i = 0, equal = 0, most_equal = 0; i < count; i++) {
        equal = i > 0 && nodes[i].gpu_count == nodes[i - 1].gpu_count ? equal + 1 : 1;
        if (equal > most_equal) {
            most_equal = equal;
            common = nodes[i].gpu_count;
        }
    }
    return common;
}

static bool has_run_without_gpu(const struct fleet *fleet, const char *host)
{
    for (size_t i = 0; i < fleet->problem_count; i++)
        if (fleet->problems[i].remedy == REMEDY_HOST_RUN &&
            strcmp(fleet->problems[i].host, host) == 0)
            return true;
    return false;
}

static bool name_short_nodes(struct fleet *fleet, const struct node *nodes, size_t count,
                             struct error *error)
{
    const size_t common = most_common_count(nodes, count);
    const size_t largest = nodes->gpu_count;
    for (const struct node *node = nodes; node < nodes + count; node++) {
        /* A node with half as many GPUs as the largest is probably built that way. */
        const size_t expected = 2 * node->gpu_count > largest ? largest : common;
        if (node->gpu_count < expected && !node->has_lost_gpu &&
            !has_run_without_gpu(fleet, node->host) &&
            !fleet_add_problem(fleet, TROUBLE_INCONCLUSIVE, error,
                               "%s: has results of %zu %s, where other hosts have %zu", node->host,
                               node->gpu_count, fleet->models[node->model].name, expected))
            return false;
    }
    return true;
}

bool fleet_check_hosts(struct fleet *fleet, struct error *error)
{
    struct nodes nodes = {.fleet = fleet};
    bool done = find_nodes(fleet, &nodes, error);
    if (done)
        fleet_drop_problems(fleet, has_run_again, &nodes);
    SORT(nodes.items, nodes.count, by_model_and_largest);
    for (size_t first = 0, end = 0; done && first < nodes.count; first = end) {
        while (end < nodes.count && nodes.items[end].model == nodes.items[first].model)
            end++;
        done = name_short_nodes(fleet, &nodes.items[first], end - first, error);
    }
    free(nodes.items);
    return done;
}
