#include "board/identity.h"

#include "board/reference.h"
#include "board/sysfs.h"
#include "util/text.h"
#include "util/units.h"

#include <string.h>

/* Its device tree has no such number. */
#define TX1_MODULE "p2180-1000"

/* The first match, rewritten with its groups; NULL if there is none. */
static char *extract(const char *text, const char *pattern, const char *result)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return text && g_regex_match(regex, text, 0, &match) ? g_match_info_expand_references(match, result, NULL)
                                                         : NULL;
}

static char *device_tree(const char *name)
{
    char *text = sysfs_text("/proc/device-tree/%s", name);
    return text ? text : sysfs_text("/sys/firmware/devicetree/base/%s", name);
}

static void add_module(GString *modules, const char *module)
{
    if (module && !text_has_word(modules->str, module))
        text_append_item(modules, " ", "%s", module);
}

/*
 * An entry is carrier+module, or on old device trees the module alone. One tree may serve several modules. A
 * kit that was flashed as a smaller module names that after "-as-", and that one counts.
 */
static char *modules_of(const char *compatible)
{
    GString *modules = g_string_new(NULL);
    g_autofree char *emulated = extract(compatible, "-as-(p\\d{4}-\\d{4})", "\\1");
    add_module(modules, emulated);
    g_auto(GStrv) entries = text_split(compatible, " ");
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *known =
            extract(*entry, "p(2180|3448|3310|3489|3636|2888|3668|3701|3767|3834)-\\d{4}", "\\0");
        add_module(modules, known);
    }
    if (!modules->len && g_regex_match_simple("nvidia,(jetson-cv|p2371-2180)", compatible, 0, 0))
        add_module(modules, TX1_MODULE);
    g_autofree char *other = modules->len ? NULL : extract(compatible, "\\+(p\\d{4}-\\d{4})", "\\1");
    add_module(modules, other);
    return g_string_free(modules, FALSE);
}

static char *l4t_from_package(void)
{
    g_autofree char *path = sysfs_path("/var/lib/dpkg/status");
    g_autofree char *content = NULL;
    if (!g_file_get_contents(path, &content, NULL, NULL))
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(content, -1);
    return extract(valid, "Package: nvidia-l4t-core\\n(?:.+\\n)*?Version: (\\d+\\.\\d+(?:\\.\\d+)?)", "\\1");
}

void identity_facts(struct facts *facts)
{
    g_autofree char *compatible = device_tree("compatible");
    g_autofree char *soc = extract(compatible, "tegra(210|186|194|23[4x]|264)", "\\0");
    g_autofree char *modules = soc ? modules_of(compatible) : NULL;
    g_autofree char *module = text_empty(modules) ? NULL : g_strndup(modules, strcspn(modules, " "));
    g_autofree char *model = soc ? device_tree("model") : NULL;
    g_autofree char *release = sysfs_text("/etc/nv_tegra_release");
    g_autofree char *l4t = extract(release, "^# R(\\d+) \\(release\\), REVISION: (\\d+\\.\\d+)", "\\1.\\2");
    if (!l4t && soc)
        l4t = l4t_from_package();
    facts_set(facts, FACT_MODEL, model);
    facts_set(facts, FACT_MODULE, module);
    facts_set(facts, FACT_MODULES, modules);
    g_autofree char *emulator = extract(compatible, "(p\\d{4}-\\d{4})-as-", "\\1");
    facts_set(facts, FACT_EMULATED_BY, emulator);
    facts_set(facts, FACT_SOC, text_equal(soc, "tegra23x") ? "tegra234" : soc);
    facts_set(facts, FACT_L4T, l4t);
    /* CUDA's bus width is wrong on several Jetsons, and no file gives it. */
    facts_set_number(facts, FACT_MEMORY_BUS_BITS, reference_module(module ? module : "")->bus_bits);
}
