/* Compiled once for each program. BENCHMARK is the name of its benchmark, or NULL for gpugauge.
 * The core is loaded and not linked, so that it is found in any folder without an RPATH. */
#include "config.h"

#include <dlfcn.h>
#include <string.h>

#include "base/error.h"
#include "base/module_folder.h"
#include "base/text.h"
#include "cli/core.h"

static bool load_core(const struct core **core, struct error *error)
{
    char path[PATH_MAX];
    find_core_folder(path);
    TEXT_APPEND(path, "/" CORE_MODULE);
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    *core = module ? dlsym(module, "gpugauge_core") : NULL;
    if (!*core)
        return FAIL(error, EXIT_CANNOT_RUN,
                    "cannot start: %s; reinstall gpugauge and its libraries, or name the folder "
                    "of " CORE_MODULE " in GPUGAUGE_MODULE_DIR",
                    dlerror());
    return strcmp((*core)->version, PACKAGE_VERSION) == 0 ||
           FAIL(error, EXIT_CANNOT_RUN,
                "%s belongs to another version of gpugauge; install the one for %s", path,
                PACKAGE_VERSION);
}

int main(int argc, char **argv)
{
    const struct core *core = NULL;
    struct error error;
    return load_core(&core, &error) ? core->run_program(BENCHMARK, argc, argv)
                                    : (int)error_report(&error);
}
