/* The kernels of bench-compute with two faulty compute units. One takes 20% longer in any launch of
 * two laps or more. The other gets one sum wrong, in the last lap of a launch over 40 ms long,
 * or on the emulator in the fourth lap. */
#include "../../bench/compute/registers.cuh"

#if defined(__CUDACC__)
enum { SLOW_UNIT = 7, WRONG_UNIT = 5 };
#define IS_LATE(lap, started) (((lap) + 1 == args.laps) & (steady_ticks() - (started) > 40000000))
#define PASS_TIME()
#else
enum { SLOW_UNIT = 1, WRONG_UNIT = 1 };
#define IS_LATE(lap, started) ((lap) == 3)
#define PASS_TIME() emulated_ticks++
#endif

/* A vector kernel's sum is off in its last bit, and a matrix kernel's by one. */
DEVICE uint32_t flipped_bits(enum number number, bool is_matrix)
{
    if (!is_matrix || number == INT8)
        return 1;
    return number == FP64 ? (uint32_t)(bits_of_double(1) >> 32) : bits_of_float(1);
}

#define TAMPER(number, lap, started, sum)                                                          \
    do {                                                                                           \
        const uint32_t strikes =                                                                   \
            (uint32_t)(unit_id() == WRONG_UNIT) & (thread_index() == 77) & IS_LATE(lap, started);  \
        (sum) ^= -strikes & flipped_bits(number, sizeof(sum) == WORD_BYTES);                       \
        if (unit_id() == SLOW_UNIT && (lap) > 0 && (lap) + 1 == args.laps) {                       \
            const uint64_t now = start_together();                                                 \
            const uint64_t until = now + (now - (started)) * args.laps / (lap) / 5;                \
            while (thread_index() == 0 && steady_ticks() < until)                                  \
                PASS_TIME();                                                                       \
            barrier();                                                                             \
        }                                                                                          \
    } while (0)

#include "../../bench/compute/kernels.cu"
