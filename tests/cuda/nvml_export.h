/* What a fake NVML library needs. The layouts are written out again from nvml.h, so that a mistake
 * in the back end's own shows. */
#ifndef GPUGAUGE_TESTS_CUDA_NVML_EXPORT_H
#define GPUGAUGE_TESTS_CUDA_NVML_EXPORT_H

enum { SUCCESS = 0, NOT_SUPPORTED = 3, NO_PERMISSION = 4, GPU_IS_LOST = 15, WRONG_VERSION = 25 };

struct process_info {
    unsigned pid;
    unsigned long long bytes;
    unsigned gpu_instance, compute_instance;
};

struct memory_info {
    unsigned version;
    unsigned long long total, reserved, free, used;
};

struct field_info {
    unsigned field, scope;
    long long times[2];
    int type, status;
    union {
        unsigned number;
        double widest;
    } value;
};

struct sram_info {
    unsigned version;
    unsigned long long aggregate[3], since_reset[3], by_unit[5];
    unsigned threshold_exceeded;
};

/* Declares a function for dlsym to find, and starts its definition. */
#define EXPORT(...)                                                                                \
    __attribute__((visibility("default"), used)) int __VA_ARGS__;                                  \
    int __VA_ARGS__

#endif
