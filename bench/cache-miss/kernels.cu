/* A read that misses every cache waits for DRAM, which has a fraction of L2's bandwidth. The two
 * variants are the same code, going round a buffer. Only the size of that buffer differs. */
#include "kernel/stream_read.cuh"

KERNEL(cache_miss_provoked, struct stream_args)
{
    report_checksum(memory, read_run(memory.buffer[0], args, block_index(), LOAD_BYPASS_L1));
}

KERNEL(cache_miss_control, struct stream_args)
{
    report_checksum(memory, read_run(memory.buffer[0], args, block_index(), LOAD_BYPASS_L1));
}
