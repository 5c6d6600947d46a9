#include "program/gst_logs.h"

#include "program/gst_line.h"
#include "util/bounds.h"
#include "util/clock.h"
#include "util/error.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    MOST_LOGS = 256,
    PIECE_BYTES = 65536,
    MOST_UNREAD_BYTES = 128 << 20,
    LEAST_FREE_BYTES = 1 << 20
};

struct log_file {
    struct gst_log_origin origin;
    int fd;
    off_t read_bytes;
    off_t freed_bytes;
    GString *unfinished;
};

struct gst_logs {
    gst_logs_take *take;
    void *context;
    uid_t owner;
    char *path;
    DIR *folder;
    GArray *files;     /* struct log_file */
    int64_t looked_ns; /* when the last look began */
    const char *loss;
    char piece[PIECE_BYTES + 1];
};

static bool free_start(int fd, off_t size_bytes)
{
    return fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, size_bytes) == 0;
}

static bool can_free_parts_of_files(const char *parent)
{
    g_autofree char *path = g_build_filename(parent, "jetmark-gst-XXXXXX", NULL);
    int fd = g_mkstemp(path);
    if (fd < 0)
        return false;
    unlink(path);
    bool can_free = free_start(fd, PIECE_BYTES);
    close(fd);
    return can_free;
}

/* NULL if none will do. Memory comes before /tmp, where a write may have to wait for a memory card. */
static char *make_folder(void)
{
    const char *const parents[] = {g_getenv("TMPDIR"), "/dev/shm", "/tmp"};
    for (size_t i = 0; i < G_N_ELEMENTS(parents); i++) {
        if (!parents[i] || !g_path_is_absolute(parents[i]) || !can_free_parts_of_files(parents[i]))
            continue;
        g_autofree char *path = g_build_filename(parents[i], "jetmark-gst-XXXXXX", NULL);
        if (g_mkdtemp(path))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static void log_file_clear(gpointer data)
{
    struct log_file *file = data;
    close(file->fd);
    g_string_free(file->unfinished, TRUE);
}

struct gst_logs *gst_logs_open(const struct user *user, gst_logs_take *take, void *context, GError **error)
{
    struct gst_logs *logs = g_new0(struct gst_logs, 1);
    logs->take = take;
    logs->context = context;
    logs->owner = user ? user->uid : geteuid();
    logs->looked_ns = clock_now_ns();
    logs->files = g_array_new(FALSE, FALSE, sizeof(struct log_file));
    g_array_set_clear_func(logs->files, log_file_clear);
    logs->path = make_folder();
    int fd = logs->path ? open(logs->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
    logs->folder = fd >= 0 ? fdopendir(fd) : NULL;
    if (logs->folder && (!user || fchown(fd, user->uid, user->gid) == 0))
        return logs;
    error_set(error, EXIT_INCOMPLETE,
              "cannot make a folder for GStreamer's records in /dev/shm or /tmp; set TMPDIR to a folder on "
              "tmpfs or ext4");
    gst_logs_free(logs);
    return NULL;
}

void gst_logs_free(struct gst_logs *logs)
{
    g_array_unref(logs->files);
    if (logs->folder)
        closedir(logs->folder);
    if (logs->path)
        rmdir(logs->path);
    g_free(logs->path);
    g_free(logs);
}

/* The folder is the user's, so a name in it may lead anywhere. Only a plain file of that user is taken. */
static int open_log(const struct gst_logs *logs, const char *name)
{
    int fd = openat(dirfd(logs->folder), name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == logs->owner &&
        status.st_nlink == 1)
        return fd;
    close(fd);
    return -1;
}

static void add_log(struct gst_logs *logs, const char *name)
{
    if (logs->files->len == MOST_LOGS) {
        logs->loss = "more than 256 processes started GStreamer; measure one that keeps running";
        return;
    }
    struct log_file file = {.origin = {logs->files->len, (uint32_t)g_ascii_strtoull(name, NULL, 10)},
                            .fd = open_log(logs, name)};
    if (file.fd < 0)
        return;
    file.unfinished = g_string_new(NULL);
    g_array_append_val(logs->files, file);
}

/* A log loses its name at once, so that it goes with its last user however jetmark ends. */
static void find_new_logs(struct gst_logs *logs)
{
    rewinddir(logs->folder);
    for (const struct dirent *entry = readdir(logs->folder); entry; entry = readdir(logs->folder)) {
        if (entry->d_name[0] == '.')
            continue;
        add_log(logs, entry->d_name);
        unlinkat(dirfd(logs->folder), entry->d_name, 0);
    }
}

/* The piece is empty if nothing could be read. */
static size_t read_piece(struct gst_logs *logs, int fd, off_t from_bytes, off_t until_bytes)
{
    ssize_t got_bytes =
        pread(fd, logs->piece, (size_t)MIN(until_bytes - from_bytes, PIECE_BYTES), from_bytes);
    size_t size_bytes = (size_t)MAX(got_bytes, 0);
    logs->piece[size_bytes] = '\0';
    return size_bytes;
}

/* A log's last line tells how long GStreamer had been running when the file was last written. */
static int64_t find_start_ns(struct gst_logs *logs, int fd, const struct stat *status)
{
    int64_t now_ns = clock_now_ns();
    double written_s = (double)status->st_mtim.tv_sec + (double)status->st_mtim.tv_nsec / NS_PER_S;
    double age_ns = (double)g_get_real_time() * NS_PER_US - written_s * NS_PER_S;
    /* It was empty at the last look, which bounds the error if the date has been set since. */
    double most_age_ns = (double)(now_ns - logs->looked_ns);
    int64_t written_ns = now_ns - (int64_t)CLAMP(age_ns, 0, most_age_ns);

    read_piece(logs, fd, MAX(status->st_size - PIECE_BYTES, 0), status->st_size);
    g_auto(GStrv) lines = g_strsplit(logs->piece, "\n", -1);
    int64_t elapsed_ns = 0;
    for (char **line = lines; *line; line++) {
        int64_t line_ns = gst_line_read(*line).elapsed_ns;
        elapsed_ns = MAX(elapsed_ns, line_ns);
    }
    return written_ns - elapsed_ns;
}

static void take_piece(const struct gst_logs *logs, struct log_file *file, size_t size_bytes)
{
    const char *rest = logs->piece;
    const char *end = rest + size_bytes;
    while (rest < end) {
        const char *line_break = memchr(rest, '\n', (size_t)(end - rest));
        const char *part_end = line_break ? line_break : end;
        if (file->unfinished->len < LIMIT_LINE_BYTES)
            g_string_append_len(file->unfinished, rest, part_end - rest);
        if (!line_break)
            return;
        g_string_append_c(file->unfinished, '\n');
        logs->take(file->unfinished->str, &file->origin, logs->context);
        g_string_truncate(file->unfinished, 0);
        rest = line_break + 1;
    }
}

static void read_log(struct gst_logs *logs, struct log_file *file)
{
    struct stat status;
    if (fstat(file->fd, &status) != 0 || status.st_size <= file->read_bytes)
        return;
    if (!file->read_bytes)
        file->origin.start_ns = find_start_ns(logs, file->fd, &status);
    if (status.st_size - file->read_bytes > MOST_UNREAD_BYTES) {
        logs->loss =
            "GStreamer wrote its log faster than jetmark could read it; lower GST_DEBUG, or mark the "
            "frames for --frame";
        file->read_bytes = status.st_size;
    }
    while (file->read_bytes < status.st_size) {
        size_t size_bytes = read_piece(logs, file->fd, file->read_bytes, status.st_size);
        if (!size_bytes)
            break;
        file->read_bytes += (off_t)size_bytes;
        take_piece(logs, file, size_bytes);
    }
    if (file->read_bytes - file->freed_bytes >= PIECE_BYTES && free_start(file->fd, file->read_bytes))
        file->freed_bytes = file->read_bytes;
}

/* GStreamer does not say when it could not write a line. */
static bool is_full(const struct gst_logs *logs)
{
    struct statvfs status;
    if (fstatvfs(dirfd(logs->folder), &status) != 0 || !status.f_blocks)
        return false;
    return (uint64_t)status.f_bavail * status.f_frsize < LEAST_FREE_BYTES;
}

void gst_logs_read(struct gst_logs *logs)
{
    int64_t began_ns = clock_now_ns();
    find_new_logs(logs);
    if (logs->files->len && is_full(logs))
        logs->loss = "there was no room for GStreamer's records; set TMPDIR to a folder with free space";
    for (guint i = 0; i < logs->files->len; i++)
        read_log(logs, &g_array_index(logs->files, struct log_file, i));
    logs->looked_ns = began_ns;
}

const char *gst_logs_folder(const struct gst_logs *logs)
{
    return logs->path;
}

bool gst_logs_exist(const struct gst_logs *logs)
{
    return logs->files->len > 0;
}

const char *gst_logs_loss(const struct gst_logs *logs)
{
    return logs->loss;
}
