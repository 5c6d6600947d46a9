#include "cli/commands.h"

#include "plan/plan.h"
#include "util/text.h"

/* A NULL-terminated list. A wildcard would miss those that must be asked for by name. */
static GPtrArray *names_of_all(const GPtrArray *catalog)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < catalog->len; i++)
        g_ptr_array_add(names, ((struct known_benchmark *)catalog->pdata[i])->name);
    g_ptr_array_add(names, NULL);
    return names;
}

enum exit_status command_list(const struct invocation *invocation, GError **error)
{
    const char *name = invocation->operands[0];
    char *const *only = invocation->values[OPTION_ONLY];
    g_autoptr(Config) config = name ? config_load(name, error) : config_parse("", "", error);
    g_autoptr(GPtrArray) catalog = config ? catalog_load(error) : NULL;
    if (!catalog)
        return EXIT_BAD_INPUT;
    config->was_named = true;
    g_autoptr(GPtrArray) everything = names_of_all(catalog);
    g_autoptr(Plan) plan =
        plan_make(catalog, config, only || name ? only : (char **)everything->pdata, error);
    if (!plan)
        return EXIT_BAD_INPUT;
    g_autoptr(Document) document = document_for_stdout(invocation->format);
    struct table *table = document_table(document, "case,needs,what");
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct planned_case *planned = plan->cases->pdata[i];
        table_text(table, planned->name);
        table_text(table, planned->variant->needs_gpu ? "gpu" : "cpu");
        table_text(table, planned->variant->summary);
    }
    g_autoptr(GString) unbuilt = g_string_new(NULL);
    for (guint i = 0; i < catalog->len; i++) {
        const struct known_benchmark *benchmark = catalog->pdata[i];
        if (!benchmark->is_built)
            text_append_item(unbuilt, ", ", "%s", benchmark->name);
    }
    if (unbuilt->len)
        notice("not built, for want of a CUDA toolkit: %s", unbuilt->str);
    document_print(document, error);
    return EXIT_DONE;
}
