/* The seeded data, the shuffle, and the sums that references are made of. */
#include <stdlib.h>

#include "base/parallel.h"
#include "random.h"
#include "suite.h"

START_TEST(a_shuffle_is_a_permutation)
{
    static const uint64_t counts[] = {1, 2, 3, 31, 32, 33, 1000, 4096, 65537};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const struct shuffle shuffle = shuffle_of(counts[i], data_key(i, 0));
        bool *seen = calloc((size_t)counts[i], sizeof *seen);
        uint64_t distinct = 0;
        for (uint64_t index = 0; seen && index < counts[i]; index++) {
            const uint64_t place = shuffled(shuffle, index);
            if (place < counts[i] && !seen[place])
                distinct += seen[place] = true;
        }
        free(seen);
        ck_assert_uint_eq(distinct, counts[i]);
    }
}
END_TEST

static const uint64_t large_counts[] = {MIB, 3 * MIB + 1, GIB, 5 * GIB + 7, 256 * GIB};

/* Chi-squared with 63 degrees of freedom passes 130 once in a million times. */
static void assert_even(const uint64_t bins[64], uint64_t total)
{
    const double expected = (double)total / 64;
    double chi_squared = 0;
    for (size_t i = 0; i < 64; i++)
        chi_squared += pow((double)bins[i] - expected, 2) / expected;
    ck_assert_double_lt(chi_squared, 130);
}

/* A pattern in places or in strides would let caches, banks or prefetchers help. */
START_TEST(neighbours_scatter_over_the_whole_range)
{
    enum { DRAWS = 16384 };
    const uint64_t count = large_counts[_i];
    const struct shuffle shuffle = shuffle_of(count, data_key(1, 1));
    uint64_t regions[64] = {0};
    uint64_t low_bits[64] = {0};
    uint64_t strides[64] = {0};
    for (uint64_t index = 0; index < DRAWS; index++) {
        const uint64_t place = shuffled(shuffle, index);
        regions[place * 64 / count]++;
        low_bits[place % 64]++;
        strides[(shuffled(shuffle, index + 1) + count - place) % count * 64 / count]++;
    }
    assert_even(regions, DRAWS);
    assert_even(low_bits, DRAWS);
    assert_even(strides, DRAWS);
}
END_TEST

/* A warp waits for its slowest lane, so even a few second steps would show in a kernel's time. */
START_TEST(a_shuffle_takes_one_step_at_any_count)
{
    enum { DRAWS = 16384 };
    static const uint64_t counts[] = {MIB + 1, 17 * MIB, 22369621, 4 * GIB + 1};
    const struct shuffle shuffle = shuffle_of(counts[_i], data_key(1, 1));
    uint64_t past_end = 0;
    for (uint64_t index = 0; index < DRAWS; index++)
        past_end += shuffle_step(shuffle, index) >= counts[_i];
    ck_assert_uint_lt(past_end, DRAWS / 500);
}
END_TEST

START_TEST(another_seed_gives_another_order)
{
    const struct shuffle first = shuffle_of(4096, data_key(1, 0));
    const struct shuffle second = shuffle_of(4096, data_key(2, 0));
    uint64_t equal = 0;
    for (uint64_t index = 0; index < 4096; index++)
        equal += shuffled(first, index) == shuffled(second, index);
    ck_assert_uint_lt(equal, 16);
}
END_TEST

/* Constant or repeating data could be compressed on its way from DRAM. */
START_TEST(data_is_varied_in_every_bit_and_far_out)
{
    const uint64_t key = data_key(1, 0);
    uint64_t ones[32] = {0};
    uint64_t repeats = 0;
    for (uint64_t index = 0; index < 4096; index++) {
        const uint32_t word = data_word(key, index);
        for (size_t bit = 0; bit < 32; bit++)
            ones[bit] += word >> bit & 1;
        repeats += word == data_word(key, index + 1) || word == data_word(key, index + 16 * GIB) ||
                   word == data_word(data_key(1, 1), index);
    }
    ck_assert_uint_eq(repeats, 0);
    for (size_t bit = 0; bit < 32; bit++)
        ck_assert(ones[bit] > 1800 && ones[bit] < 2300);
}
END_TEST

START_TEST(a_digest_sees_a_flipped_bit_and_a_misplaced_word)
{
    uint64_t state = 1;
    for (int trial = 0; trial < 1000; trial++) {
        const uint64_t index = random_magnitude(&state, 0, 64 * GIB);
        const struct vector value = data_vector(1, index);
        const uint64_t term = weighted_words(value, index);
        struct vector flipped = value;
        flipped.z ^= UINT32_C(1) << random_below(&state, 32);
        const struct vector swapped = {value.y, value.x, value.z, value.w};
        ck_assert(term != weighted_words(flipped, index) && term != weighted_words(swapped, index));
        ck_assert(term != weighted_words(value, index ^ UINT64_C(1) << random_below(&state, 29)));
    }
}
END_TEST

static uint64_t sum_of_squares(const void *context, uint64_t first, uint64_t end)
{
    (void)context;
    uint64_t sum = 0;
    for (uint64_t i = first; i < end; i++)
        sum += i * i + 1;
    return sum;
}

START_TEST(a_parallel_sum_has_every_term_once)
{
    static const uint64_t counts[] = {0, 1, MIB, 5 * MIB + 3};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        ck_assert_uint_eq(parallel_sum(sum_of_squares, NULL, counts[i]),
                          sum_of_squares(NULL, 0, counts[i]));
    /* The terms are 1, 2 and 5. */
    ck_assert_uint_eq(parallel_ring_sum(sum_of_squares, NULL, 3, 3 * TIB + 2), 8 * TIB + 3);
    ck_assert_uint_eq(parallel_ring_sum(sum_of_squares, NULL, TIB, 3), 8);
}
END_TEST

START_TEST(sizes_saturate_instead_of_wrapping)
{
    ck_assert_uint_eq(saturating_multiply(4 * GIB, 4 * GIB), UINT64_MAX);
    ck_assert_uint_eq(saturating_add(UINT64_MAX, 1), UINT64_MAX);
    ck_assert_uint_eq(power_of_two_above(UINT64_MAX), UINT64_MAX);
    ck_assert_uint_eq(power_of_two_above(4 * GIB + 1), 8 * GIB);
    ck_assert_uint_eq(divide_up(UINT64_MAX, 2), UINT64_C(1) << 63);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_shuffle_is_a_permutation);
    tcase_add_loop_test(tests, neighbours_scatter_over_the_whole_range, 0, COUNT_OF(large_counts));
    tcase_add_loop_test(tests, a_shuffle_takes_one_step_at_any_count, 0, 4);
    tcase_add_test(tests, another_seed_gives_another_order);
    tcase_add_test(tests, data_is_varied_in_every_bit_and_far_out);
    tcase_add_test(tests, a_digest_sees_a_flipped_bit_and_a_misplaced_word);
    tcase_add_test(tests, a_parallel_sum_has_every_term_once);
    tcase_add_test(tests, sizes_saturate_instead_of_wrapping);
}
