#include "base/module_folder.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "module_dir.h"

static bool holds_core(const char *folder)
{
    char core[PATH_MAX];
    TEXT_SET(core, "%s/" CORE_MODULE, folder);
    return access(core, F_OK) == 0;
}

static bool find_near_program(char folder[PATH_MAX])
{
    static const char *const places[] = {"modules", MODULE_DIR_FROM_BIN};
    char program[PATH_MAX];
    /* A program with capabilities can be hard-linked into a folder that its user controls. */
    if (getauxval(AT_SECURE) || !realpath("/proc/self/exe", program))
        return false;
    *strrchr(program, '/') = '\0';
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        text_format(folder, PATH_MAX, "%s/%s", program, places[i]);
        if (holds_core(folder))
            return true;
    }
    return false;
}

static bool find_users_choice(char folder[PATH_MAX])
{
    const char *choice = secure_getenv("GPUGAUGE_MODULE_DIR");
    text_format(folder, PATH_MAX, "%s", choice ? choice : "");
    return folder[0] != '\0';
}

void find_core_folder(char folder[PATH_MAX])
{
    if (!find_near_program(folder) && !(find_users_choice(folder) && holds_core(folder)))
        text_format(folder, PATH_MAX, "%s", MODULE_DIR);
}

void find_backend_folder(char folder[PATH_MAX])
{
    if (!find_users_choice(folder))
        find_core_folder(folder);
}
