#include "analysis/restraint.h"

static void restraint_clear(gpointer data)
{
    struct restraint *restraint = data;
    g_free(restraint->evidence);
    g_free(restraint->fix);
}

GArray *restraints_new(void)
{
    GArray *restraints = g_array_new(FALSE, FALSE, sizeof(struct restraint));
    g_array_set_clear_func(restraints, restraint_clear);
    return restraints;
}

void restraints_add(GArray *restraints, enum restraint_kind kind, const char *cause, char *evidence,
                    char *fix)
{
    guint place = 0;
    while (place < restraints->len && restraints_at(restraints, place)->kind <= kind)
        place++;
    g_array_insert_vals(restraints, place, &(struct restraint){kind, cause, evidence, fix}, 1);
}
