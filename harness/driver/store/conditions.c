#include "store/conditions.h"

#include "store/row.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

static const char *const FIGURES[] = {"gpu_hz",
                                      "emc_hz",
                                      "cpu_hz",
                                      "idle_w",
                                      "temperature_c",
                                      "cpu_cores",
                                      "gpu_multiprocessors",
                                      "peak_gb_per_s",
                                      "dla_hz",
                                      "over_current_per_s",
                                      "requested_mode_id",
                                      "requested_gpu_hz",
                                      "requested_emc_hz",
                                      "requested_cpu_hz",
                                      NULL};

struct conditions conditions_unknown(void)
{
    return (struct conditions){.hz = {NAN, NAN, NAN},
                               .idle_w = NAN,
                               .temperature_c = NAN,
                               .cpu_cores = NAN,
                               .gpu_multiprocessors = NAN,
                               .peak_gb_per_s = NAN,
                               .dla_hz = NAN,
                               .over_current_per_s = NAN,
                               .note = "",
                               .limits = "",
                               .mode_id = NAN,
                               .requested_hz = {NAN, NAN, NAN}};
}

struct side_file *conditions_file(const char *run)
{
    return side_file_load(run, "settings.csv", (const char *[]){"setting", "gpu_hz", "emc_hz", NULL},
                          FIGURES);
}

struct conditions conditions_read(const struct side_file *file, guint row)
{
    struct conditions seen = {.failed = text_equal_nocase(side_file_text(file, row, "status"), "failed"),
                              .flags = flags_parse(side_file_text(file, row, "flags")),
                              .note = g_intern_string(side_file_text(file, row, "note")),
                              .limits = g_intern_string(side_file_text(file, row, "limits"))};
    double *figures[] = {&seen.hz[DOMAIN_GPU],
                         &seen.hz[DOMAIN_EMC],
                         &seen.hz[DOMAIN_CPU],
                         &seen.idle_w,
                         &seen.temperature_c,
                         &seen.cpu_cores,
                         &seen.gpu_multiprocessors,
                         &seen.peak_gb_per_s,
                         &seen.dla_hz,
                         &seen.over_current_per_s,
                         &seen.mode_id,
                         &seen.requested_hz[DOMAIN_GPU],
                         &seen.requested_hz[DOMAIN_EMC],
                         &seen.requested_hz[DOMAIN_CPU]};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        *figures[i] = side_file_number(file, row, FIGURES[i]);
    return seen;
}

void conditions_put(GString *out, const struct setting *setting, const struct conditions *conditions)
{
    const char *slash = strrchr(setting->name, '/');
    csv_put_text(out, setting->name);
    csv_put_text(out, setting->mode ? setting->mode->name : slash ? "unknown" : "");
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        csv_put_number(out, round(conditions->hz[domain]));
    csv_put_number(out, conditions->idle_w);
    csv_put_number(out, setting->mode ? (double)setting->mode->id : NAN);
    csv_put_text(out, slash ? slash + 1 : "found");
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        csv_put_number(out, setting->fixed_hz[domain] ? (double)setting->fixed_hz[domain] : NAN);
    csv_put_text(out, status_name(conditions->failed ? STATUS_FAILED : STATUS_OK));
    csv_put_number(out, conditions->temperature_c);
    csv_put_number(out, conditions->failed ? NAN : conditions->cpu_cores);
    csv_put_number(out, conditions->failed ? NAN : conditions->gpu_multiprocessors);
    csv_put_number(out, conditions->peak_gb_per_s);
    csv_put_number(out, round(conditions->dla_hz));
    csv_put_number(out, round(10 * conditions->over_current_per_s) / 10);
    csv_put_text(out, conditions->limits);
    csv_put_text(out, flags_text(conditions->flags));
    csv_put_text(out, conditions->note);
    csv_end_row(out);
}
