#include "store/row.h"

#include "files/csv.h"
#include "protocol/protocol.h"
#include "store/case_name.h"
#include "util/text.h"

#include <math.h>

struct row_key row_key_make(const char *setting, const char *benchmark, const char *variant, uint64_t bytes,
                            const char *metric, const char *timer)
{
    return (struct row_key){g_intern_string(setting), g_intern_string(benchmark),
                            g_intern_string(variant), bytes,
                            g_intern_string(metric),  g_intern_string(timer)};
}

guint row_key_hash(gconstpointer key)
{
    const struct row_key *k = key;
    const uint64_t parts[] = {(uintptr_t)k->setting, (uintptr_t)k->benchmark, (uintptr_t)k->variant, k->bytes,
                              (uintptr_t)k->metric,  (uintptr_t)k->timer};
    uint64_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        hash = (hash ^ (hash >> 32) ^ parts[i]) * UINT64_C(0x9E3779B97F4A7C15);
    return (guint)(hash >> 32);
}

gboolean row_key_equal(gconstpointer a, gconstpointer b)
{
    const struct row_key *x = a;
    const struct row_key *y = b;
    return x->setting == y->setting && x->benchmark == y->benchmark && x->variant == y->variant &&
           x->bytes == y->bytes && x->metric == y->metric && x->timer == y->timer;
}

struct row row_make(struct row_key key, const char *unit, int repeat)
{
    return (struct row){
        key, g_intern_string(unit), repeat, STATUS_OK, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, {0}, ""};
}

const char *status_name(enum status status)
{
    static const char *const names[] = {STATUS_WORDS};
    return names[status];
}

void row_put_key(GString *out, const struct row_key *key, const char *unit)
{
    csv_put_text(out, key->setting);
    csv_put_text(out, key->benchmark);
    csv_put_text(out, key->variant);
    csv_put_number(out, key->bytes ? (double)key->bytes : NAN);
    csv_put_text(out, key->metric);
    csv_put_text(out, key->timer);
    csv_put_text(out, unit);
}

void row_put(GString *out, const struct row *row)
{
    bool ok = row->status == STATUS_OK;
    g_autofree char *name = case_name(row->key.benchmark, row->key.variant, row->key.bytes);
    row_put_key(out, &row->key, row->unit);
    csv_put_number(out, row->repeat);
    csv_put_text(out, status_name(row->status));
    csv_put_number(out, ok ? row->samples : NAN);
    csv_put_number(out, ok ? row->median : NAN);
    csv_put_text(out, name);
    const double spread[] = {row->min, row->p99, row->max, row->step, row->gpu_hz, row->emc_hz};
    for (size_t i = 0; i < G_N_ELEMENTS(spread); i++)
        csv_put_number(out, ok ? spread[i] : NAN);
    csv_put_text(out, flags_text(row->flags));
    csv_put_text(out, row->note);
    csv_end_row(out);
}
