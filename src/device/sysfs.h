/* Reads the small text files of sysfs. A path or pattern is given as a printf format. */
#ifndef GPUGAUGE_DEVICE_SYSFS_H
#define GPUGAUGE_DEVICE_SYSFS_H

#include <glob.h>
#include <stdint.h>

/* What a back end puts before /sys, /proc and /dev. Tests build it with folders of their own. */
#ifndef SYSTEM_ROOT
#define SYSTEM_ROOT ""
#endif

/* Empty where the file cannot be read. The last newline is dropped. */
struct sysfs_file {
    char text[4096];
};

struct sysfs_file sysfs_read(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* NAN where the file holds no whole number. */
double sysfs_number(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The value of the line "name value", or 0. */
uint64_t sysfs_property(const struct sysfs_file *file, const char *name);

/* The paths that match, which may be none. Free them with globfree. */
glob_t sysfs_find(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
