#include "board/remedy.h"

#include "board/sysfs.h"
#include "util/paths.h"
#include "util/shell.h"

#include <string.h>
#include <unistd.h>

/* The first release of L4T with each version of CUDA, as package names spell it. */
static const struct {
    const char *l4t;
    const char *cuda;
} TOOLKITS[] = {{"32.1", "10-0"}, {"32.4", "10-2"}, {"34", "11-4"}, {"36", "12-2"},
                {"36.4", "12-6"}, {"38", "13-0"},   {"39", "13-2"}, {"40", NULL}};

enum confinement remedy_confinement(void)
{
    if (g_getenv("SNAP"))
        return CONFINED_IN_SNAP;
    bool is_container = sysfs_exists("/.dockerenv") || sysfs_exists("/run/.containerenv") ||
                        (!sysfs_root() && g_getenv("container"));
    return is_container ? CONFINED_IN_CONTAINER : CONFINED_NOT;
}

const char *remedy_sudo(void)
{
    bool is_plain_root = geteuid() == 0 && !g_getenv("SUDO_UID");
    g_autofree char *sudo = g_find_program_in_path("sudo");
    return is_plain_root && (!sudo || remedy_confinement()) ? "" : "sudo ";
}

char *remedy_jetmark(const char *program, const char *first_word, ...)
{
    GString *line = g_string_new(NULL);
    g_autofree char *self = paths_self();
    shell_append(line, program ? program : self);
    va_list args;
    va_start(args, first_word);
    for (const char *word = first_word; word; word = va_arg(args, const char *))
        shell_append(line, word);
    va_end(args);
    if (sysfs_root()) {
        shell_append(line, "--sysroot");
        shell_append(line, sysfs_root());
    }
    return g_string_free(g_string_prepend(line, remedy_sudo()), FALSE);
}

/* An image comes without package lists, and an old board's are stale. */
char *remedy_install(const char *packages, bool again)
{
    const char *sudo = remedy_sudo();
    bool has_apt = sysfs_root() ? !sysfs_exists(NIXOS_PROGRAMS) : sysfs_exists("/usr/bin/apt-get");
    if (!has_apt || remedy_confinement() == CONFINED_IN_SNAP)
        return g_strdup_printf("add to this system what Ubuntu calls %s", packages);
    return g_strdup_printf("%sapt-get update && %sapt-get install %s%s", sudo, sudo,
                           again ? "--reinstall " : "", packages);
}

char *remedy_toolkit(const char *l4t)
{
    const char *cuda = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(TOOLKITS) && strverscmp(l4t, TOOLKITS[i].l4t) >= 0; i++)
        cuda = TOOLKITS[i].cuda;
    if (remedy_confinement() == CONFINED_IN_CONTAINER)
        return g_strdup("build jetmark in an image that has nvcc and CUPTI, such as l4t-jetpack");
    if (!cuda)
        return g_strdup(
            "if this machine has an NVIDIA GPU, install the CUDA toolkit for its driver and run make again");
    /* JetPack 4's releases divide the toolkit into packages in different ways. */
    g_autofree char *packages =
        strverscmp(l4t, "34") < 0
            ? g_strdup_printf("cuda-toolkit-%s", cuda)
            : g_strdup_printf("cuda-nvcc-%s cuda-cudart-dev-%s cuda-cupti-dev-%s", cuda, cuda, cuda);
    g_autofree char *install = remedy_install(packages, false);
    return g_strconcat(install, g_str_has_prefix(install, "add ") ? ", and run make again" : " && make",
                       NULL);
}

char *remedy_missing(const char *package)
{
    return remedy_confinement() ? g_strdup("run jetmark on the host, outside any container or snap")
                                : remedy_install(package, true);
}

const char *remedy_nvpmodel_packages(void)
{
    g_autofree char *release = sysfs_text("/etc/nv_tegra_release");
    return release && g_str_has_prefix(release, "# R32") ? "nvidia-l4t-tools nvidia-l4t-configs"
                                                         : "nvidia-l4t-nvpmodel";
}

bool remedy_setting_is_deployed(void)
{
    return sysfs_exists("/var/lib/jetmark-setting.mode");
}

const char *remedy_before_switch(bool is_deployed, bool is_locked)
{
    if (is_deployed)
        return UNDO_SETTING ", and then: ";
    return is_locked ? "reboot, since locked clocks may forbid a switch, and then: " : "";
}
