/* Where the modules are: the core that the programs share, and the back ends. */
#ifndef GPUGAUGE_BASE_MODULE_FOLDER_H
#define GPUGAUGE_BASE_MODULE_FOLDER_H

#include <limits.h>

#define CORE_MODULE "core.so"

/* Beside the program in a build tree, relative to it in a moved prefix, else as configured. A
 * program that was copied away from all of these takes GPUGAUGE_MODULE_DIR. */
void find_core_folder(char folder[PATH_MAX]);
/* GPUGAUGE_MODULE_DIR, or else the folder of the core. */
void find_backend_folder(char folder[PATH_MAX]);

#endif
