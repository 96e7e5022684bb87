/* Kernels that each repeat one thing, and do so little else that all of it can be told in advance.
 * None needs what an earlier kernel left in a cache, so a profiler may replay each one alone. */
#include "arithmetic.cuh"
#include "global.cuh"
#include "on_chip.cuh"
#include "stalls.cuh"
