#include "program/profile.h"

#include "program/kernel_name.h"
#include "program/launch.h"
#include "protocol/names.h"
#include "protocol/trace_file.h"
#include "util/folder.h"
#include "util/paths.h"
#include "util/text.h"
#include "util/user.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    LONGEST_NOTE_BYTES = 4000
};

struct kernel {
    char *name;
    struct trace_sums sums;
};

static void kernel_free(gpointer data)
{
    g_free(((struct kernel *)data)->name);
    g_free(data);
}

static void add_kernel(struct profile *profile, GHashTable *by_name, const char *symbol,
                       const struct trace_sums *sums)
{
    g_autofree char *name = kernel_name_demangle(symbol);
    struct kernel *kernel = g_hash_table_lookup(by_name, name);
    if (!kernel) {
        kernel = g_new0(struct kernel, 1);
        g_ptr_array_add(profile->kernels, kernel);
        kernel->name = g_steal_pointer(&name);
        g_hash_table_insert(by_name, kernel->name, kernel);
    }
    trace_sums_add(&kernel->sums, sums);
    profile->total_ns += (double)sums->total_ns;
}

static void note_gap(struct profile *profile, const struct trace_file *file, bool was_cut_off)
{
    bool lacks_last = file->last_launch_id > file->last_record_id;
    if (profile->incomplete)
        return;
    if (file->dropped)
        profile->incomplete = g_strdup_printf(
            "%" G_GUINT64_FORMAT
            " records were dropped or had no times; have the program wait for the GPU before it exits",
            file->dropped);
    else if (lacks_last && file->state == TRACE_FINISHED && !(was_cut_off && file->last_record_id))
        profile->incomplete = g_strdup("records stopped before the launches did; if the program uses CUPTI "
                                       "or a profiler itself, switch that off");
    else if (lacks_last && file->state != TRACE_FINISHED)
        profile->incomplete = g_strdup("a process ended without its exit handlers, so its last kernels are "
                                       "missing; have it wait for the GPU and 0.1 s more");
}

/* `may_rise` says that the traced execution was not root's, and could be. */
static char *why_refused(const struct trace_file *file, bool may_rise)
{
    bool has_crashed = file->state == TRACE_STARTING;
    const char *reason =
        has_crashed ? "the tracer crashed as it started, perhaps because CUPTI needs root" : file->refusal;
    bool root_may_help = has_crashed || file->state == TRACE_NEEDS_ROOT;
    return g_strconcat(reason, may_rise && root_may_help ? "; use sudo and --trace-as-root" : "", NULL);
}

/* The program could write to this file, so nothing in it is trusted. */
static void take_file(struct profile *profile, GHashTable *by_name, struct trace_file *file,
                      const struct program *program, bool may_rise)
{
    file->refusal[sizeof file->refusal - 1] = '\0';
    file->names[sizeof file->names - 1] = '\0';
    if (file->state < TRACE_RUNNING && !profile->unavailable)
        profile->unavailable = why_refused(file, may_rise);
    note_gap(profile, file, program->duration_ns > 0);
    double busy_ns = (double)file->busy_ns;
    for (uint64_t i = 0; i < MIN(file->entry_count, TRACE_MOST_ENTRIES); i++) {
        struct trace_entry *entry = &file->entries[i];
        if (profile->execution.frames.last_end_ns > file->pending_after_ns)
            trace_sums_add(&entry->sums, &entry->pending);
        else
            busy_ns -= (double)entry->pending.total_ns;
        if (entry->name_at < TRACE_NAME_BYTES && entry->sums.calls)
            add_kernel(profile, by_name, file->names + entry->name_at, &entry->sums);
    }
    profile->busy_ns += fmax(busy_ns, 0);
    if (profile->activity)
        activity_take_file(profile->activity, file, (struct trace_events *)(void *)(file + 1));
}

static int longest_first(gconstpointer a, gconstpointer b)
{
    uint64_t x = (*(const struct kernel *const *)a)->sums.total_ns;
    uint64_t y = (*(const struct kernel *const *)b)->sums.total_ns;
    return (x < y) - (x > y);
}

static enum gpu_use gpu_use_in(const struct profile *profile, guint file_count,
                               const struct device_watch *devices)
{
    if (profile->kernels->len)
        return GPU_USE_WORKED;
    if (profile->execution.failure || profile->execution.frames.failure)
        return GPU_USE_UNKNOWN;
    if (devices->saw_dla || devices->saw_gpu_untraced)
        return GPU_USE_OPENED;
    if (file_count)
        return profile->unavailable || profile->incomplete ? GPU_USE_OPENED : GPU_USE_IDLE;
    if (devices->saw_gpu)
        return GPU_USE_OPENED;
    return devices->was_blind ? GPU_USE_UNKNOWN : GPU_USE_UNOPENED;
}

static const char *why_no_file(enum gpu_use use, const struct device_watch *devices)
{
    if (devices->saw_gpu_in_service)
        return "the service has the GPU, and jetmark traces only what it starts itself";
    if (use == GPU_USE_UNOPENED)
        return "no process of the program opened the GPU";
    return "no process started CUDA with the tracer; if the program uses the GPU, its CUDA is too old to "
           "load one, it clears its environment, or its user cannot read " TRACE_LIBRARY;
}

/* Of kernels that are sorted, the last that there is room for takes in all after it. */
static void pool_least_kernels(GPtrArray *kernels)
{
    if (kernels->len <= PROFILE_MOST_KERNELS)
        return;
    struct kernel *others = kernels->pdata[PROFILE_MOST_KERNELS - 1];
    for (guint i = PROFILE_MOST_KERNELS; i < kernels->len; i++)
        trace_sums_add(&others->sums, &((struct kernel *)kernels->pdata[i])->sums);
    g_ptr_array_set_size(kernels, PROFILE_MOST_KERNELS);
    text_assign(&others->name, "all other kernels");
}

static void gather(struct profile *profile, const struct folder *folder, const struct execution_spec *spec,
                   bool may_rise)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) names = folder_list(folder->path);
    size_t file_bytes = sizeof(struct trace_file) + (profile->activity ? sizeof(struct trace_events) : 0);
    for (guint i = 0; i < names->len; i++) {
        g_autoptr(GString) content = folder_read(folder, names->pdata[i], file_bytes, NULL);
        if (content && content->len == file_bytes)
            take_file(profile, by_name, (struct trace_file *)(void *)content->str, spec->program, may_rise);
        else
            text_assign(&profile->incomplete, "a process had no room for its trace; free some space in /tmp");
        unlinkat(folder->fd, names->pdata[i], 0);
    }
    profile->gpu_use = gpu_use_in(profile, names->len, spec->devices);
    if (!names->len)
        profile->unavailable = g_strdup(why_no_file(profile->gpu_use, spec->devices));
    g_ptr_array_sort(profile->kernels, longest_first);
    pool_least_kernels(profile->kernels);
    if (profile->activity)
        activity_settle(profile->activity);
}

struct profile *profile_take(struct execution_spec spec)
{
    const struct program *program = spec.program;
    struct profile *profile = g_new0(struct profile, 1);
    profile->kernels = g_ptr_array_new_with_free_func(kernel_free);
    if (program_has_frames(program))
        profile->activity = activity_new();
    g_autofree char *library = paths_helper(TRACE_LIBRARY);
    if (!g_file_test(library, G_FILE_TEST_EXISTS))
        profile->unavailable =
            g_strdup("jetmark was built without CUPTI; install JetPack's cuda-cupti-dev and build it again");
    else if (!text_empty(g_getenv(TRACE_LIBRARY_VARIABLE)))
        profile->unavailable =
            g_strdup("another profiler is attached through " TRACE_LIBRARY_VARIABLE "; run without it");
    g_autofree char *path = profile->unavailable ? NULL : g_dir_make_tmp("jetmark-XXXXXX", NULL);
    g_autoptr(Folder) folder = path ? folder_open(path, FOLDER_EXISTING, NULL) : NULL;
    struct user user;
    bool is_sudo = user_behind_sudo(&user);
    if (folder && (!is_sudo || program->trace_as_root || fchown(folder->fd, user.uid, user.gid) == 0)) {
        const char *variables[] = {TRACE_LIBRARY_VARIABLE,
                                   library,
                                   TRACE_FOLDER_VARIABLE,
                                   path,
                                   profile->activity ? TRACE_EVENTS_VARIABLE : NULL,
                                   "1",
                                   NULL};
        struct device_watch devices = {0};
        spec.variables = variables;
        spec.devices = &devices;
        spec.as_root = program->trace_as_root;
        profile->execution = execution_run(&spec);
        gather(profile, folder, &spec, geteuid() != 0 || (is_sudo && !program->trace_as_root));
    } else if (!profile->unavailable) {
        profile->unavailable = g_strdup("no folder for the trace can be made; check /tmp");
    }
    if (path)
        rmdir(path);
    return profile;
}

void profile_free(struct profile *profile)
{
    execution_clear(&profile->execution);
    g_free(profile->unavailable);
    g_free(profile->incomplete);
    g_ptr_array_unref(profile->kernels);
    g_clear_pointer(&profile->activity, activity_free);
    g_free(profile);
}

static char *variant_of(const struct profile *profile, const struct kernel *kernel)
{
    g_autofree char *plain = kernel_name_short(kernel->name, false);
    guint namesakes = 0;
    for (guint i = 0; !strchr(plain, '.') && i < profile->kernels->len; i++) {
        g_autofree char *other =
            kernel_name_short(((const struct kernel *)profile->kernels->pdata[i])->name, false);
        namesakes += text_equal(other, plain);
    }
    return kernel_name_short(kernel->name, namesakes > 1);
}

/* How many frames the work is shared among, as the rate counts them; NaN if there are none. */
static double frames_of_slowest_name(const struct frames *frames)
{
    double count = NAN;
    for (guint i = 0; frames->kinds && i < frames->kinds->len; i++) {
        const struct frame_figures *kind = &g_array_index(frames->kinds, struct frame_figures, i);
        if (kind->count)
            count = fmin(count, (double)kind->count);
    }
    return count;
}

/* A total grows with the time that is measured, so it is gated only for a whole execution. */
static const char *gated_metric(const struct program *program)
{
    if (program->frame)
        return "per_frame";
    return program_leaves_out_startup(program) ? "mean" : "total";
}

void profile_rows(const struct profile *profile, const struct program *program, const char *setting,
                  int repeat, GArray *rows)
{
    bool is_partial = profile->incomplete || profile->execution.failure;
    double frames = program->frame ? frames_of_slowest_name(&profile->execution.frames) : NAN;
    const char *gated = gated_metric(program);
    for (guint i = 0; i < profile->kernels->len; i++) {
        const struct kernel *kernel = profile->kernels->pdata[i];
        double calls = (double)kernel->sums.calls;
        double total_ns = (double)kernel->sums.total_ns;
        double share = total_ns / fmax(profile->total_ns, 1);
        const struct {
            const char *metric;
            const char *unit;
            double value;
        } figures[] = {{"total", "ns", total_ns},
                       {"calls", "count", calls},
                       {"mean", "ns", total_ns / calls},
                       {"min", "ns", (double)kernel->sums.min_ns},
                       {"max", "ns", (double)kernel->sums.max_ns},
                       {"share", "%", 100 * share},
                       {"per_frame", "ns", total_ns / frames},
                       {"calls_per_frame", "count", calls / frames}};
        g_autofree char *variant = variant_of(profile, kernel);
        g_autofree char *note = g_strndup(kernel->name, LONGEST_NOTE_BYTES);
        for (size_t f = 0; f < G_N_ELEMENTS(figures) && !isnan(figures[f].value); f++) {
            struct row row =
                row_make(row_key_make(setting, KERNEL_BENCHMARK, variant, 0, figures[f].metric, "cupti"),
                         figures[f].unit, repeat);
            row.samples = calls;
            row.median = figures[f].value;
            if (is_partial)
                flags_add(&row.flags, FLAG_PARTIAL);
            if (100 * share < MINOR_PERCENT)
                flags_add(&row.flags, FLAG_MINOR);
            if (!text_equal(figures[f].metric, gated))
                flags_add(&row.flags, FLAG_DETAIL);
            row.note = f ? "" : g_intern_string(note);
            g_array_append_val(rows, row);
        }
    }
}
