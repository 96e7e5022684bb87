/* Copies between two buffers at the ends of a link. Each has two parts: what it sends, and room
 * for what it receives. */
#ifndef GPUGAUGE_KERNEL_LINK_H
#define GPUGAUGE_KERNEL_LINK_H

#include <stdint.h>

enum { OWN_END, FAR_END };
enum { LINK_LOADS_IN_FLIGHT = 4 };

struct link_copy_args {
    uint64_t vectors;     /* in each part */
    uint64_t second_part; /* its first vector */
};

#endif
