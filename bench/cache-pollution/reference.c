#include "args.h"
#include "base/arithmetic.h"
#include "base/parallel.h"
#include "plan/support.h"
#include "pollution.h"

static uint64_t sum_gathers(const void *context, uint64_t first, uint64_t end)
{
    const struct plan *plan = context;
    const uint64_t *value = plan->parameters.value;
    const uint64_t table_key = plan_key(plan, HOT);
    const uint64_t stream_key = plan_key(plan, STREAM);
    const uint32_t words = (uint32_t)(value[HOT_SIZE] / WORD_BYTES);
    uint64_t sum = 0;
    for (uint64_t element = first; element < end; element++) {
        const uint32_t streamed = fold(data_vector(stream_key, element));
        uint32_t total = streamed;
        for (uint32_t i = 0; i < value[LOOKUPS]; i++)
            total += data_word(table_key, lookup_place(streamed, i, words));
        sum += weighted(total, element);
    }
    return sum;
}

/* What one lane adds up on its way once round the chain, starting from row 0. */
static uint64_t walk_checksum(struct shuffle order)
{
    uint64_t start = 0;
    while (chain_node(order, start) != 0)
        start++;
    uint64_t sum = 0;
    for (uint64_t done = 0; done < order.count; done += LOADS_PER_READING) {
        const uint64_t reached = smaller(done + LOADS_PER_READING, order.count);
        sum += weighted(
            (uint32_t)(chain_node(order, start + done + 1) + chain_node(order, start + reached)),
            done);
    }
    return sum;
}

/* A policy changes no result, so all variants have the same checksum. */
uint64_t pollution_reference(const struct plan *plan, size_t variant)
{
    (void)variant;
    const uint64_t *value = plan->parameters.value;
    if (value[WORKLOAD] == GATHER)
        return parallel_sum(sum_gathers, plan, value[STREAM_SIZE] / VECTOR_BYTES);

    const struct shuffle order = plan_chain_order(plan, HOT);
    const uint64_t first_read = order.count * (order.count - 1) / 2; /* every row is named once */
    const uint64_t of_block =
        (first_read + value[ROUNDS] * walk_checksum(order)) * plan->geometry->warp;
    return value[BLOCKS] * of_block + stream_checksum(plan, STREAM, value[STREAM_SIZE],
                                                      value[BLOCKS] * value[ROUNDS] * value[BURST]);
}
