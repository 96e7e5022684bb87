/* A /sys and /dev of the test's own, under ROOT in a fresh working folder. */
#ifndef GPUGAUGE_TESTS_AMD_FAKE_SYSTEM_H
#define GPUGAUGE_TESTS_AMD_FAKE_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

#define ROOT "root"
#define CARD "/sys/bus/pci/drivers/amdgpu/0000:0a:00.0"
#define SENSORS CARD "/hwmon/hwmon3"

enum { GPU_ID = 24248, CARD_LOCATION = 0x0a00 };

/* A checked fixture. */
void fake_system_begin(void);
void fake_system_end(void);

/* Paths are below ROOT. The text gets a newline. */
void put_file(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

void put_bytes(const char *path, const void *bytes, size_t size);

struct fake_node {
    uint32_t number, location, version, units, warp, dies, device_id;
};

/* Node 2 gets GPU_ID. */
void put_node(struct fake_node node);
enum { DATA_CACHE = 9, INSTRUCTION_CACHE = 10 };
void put_caches(uint32_t node, unsigned count, unsigned level, unsigned kib, unsigned type);

/* `occupancy` is negative on a family that does not report it. */
void put_process(unsigned pid, uint32_t gpu_id, int occupancy);

#endif
