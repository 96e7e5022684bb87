/* The programs share all their code, in the module core.so. This is its one entry. */
#ifndef GPUGAUGE_CLI_CORE_H
#define GPUGAUGE_CLI_CORE_H

struct core {
    const char *version; /* stays first, so that any version can read it */
    /* The whole of bench-NAME, or of gpugauge if the name is NULL. Returns the exit status. */
    int (*run_program)(const char *benchmark_name, int argc, char **argv);
};

extern __attribute__((visibility("default"))) const struct core gpugauge_core;

#endif
