#include "program/gst_relay.h"

#include "util/text.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    STANDARD_OUTPUT = 0,
    STANDARD_ERROR = 1
};

struct gst_relay {
    const struct user *user;
    struct program_output output;
    int stream;      /* for lines that go to no file */
    char *pattern;   /* the user's GST_DEBUG_FILE; NULL if it names no file */
    GHashTable *fds; /* by process id, or 0 for a file that all share; -1 where it could not be opened */
};

static void close_fd(gpointer fd)
{
    if (GPOINTER_TO_INT(fd) >= 0)
        close(GPOINTER_TO_INT(fd));
}

struct gst_relay *gst_relay_new(const struct user *user, struct program_output output)
{
    struct gst_relay *relay = g_new(struct gst_relay, 1);
    *relay = (struct gst_relay){.user = user,
                                .output = output,
                                .stream = STANDARD_ERROR,
                                .fds = g_hash_table_new_full(NULL, NULL, NULL, close_fd)};
    const char *pattern = g_getenv("GST_DEBUG_FILE");
    if (text_equal(pattern, "-") || text_equal(pattern, "/dev/stdout"))
        relay->stream = STANDARD_OUTPUT;
    else if (pattern && *pattern && !text_equal(pattern, "/dev/stderr"))
        relay->pattern = g_strdup(pattern);
    return relay;
}

void gst_relay_free(struct gst_relay *relay)
{
    g_hash_table_unref(relay->fds);
    g_free(relay->pattern);
    g_free(relay);
}

/* A named pipe is refused, since its reader could hold jetmark up or end it. */
static int open_file(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0666);
    struct stat status;
    if (fd < 0 || (fstat(fd, &status) == 0 && !S_ISFIFO(status.st_mode)))
        return fd;
    close(fd);
    return -1;
}

/* With no more rights than the program has. These ids are the calling thread's alone. */
static int open_file_as(const struct user *user, const char *path)
{
    int group_count = MAX(getgroups(0, NULL), 0);
    g_autofree gid_t *own_groups = g_new(gid_t, (size_t)group_count + 1);
    if (getgroups(group_count, own_groups) != group_count)
        return -1;
    const struct passwd *account = getpwuid(user->uid);
    if ((account ? initgroups(account->pw_name, user->gid) : setgroups(0, NULL)) != 0)
        return -1;
    setfsgid(user->gid);
    setfsuid(user->uid);
    /* It reports no failure, but a second call returns the id that is in force. */
    bool is_user = (uid_t)setfsuid(user->uid) == user->uid;
    int fd = is_user ? open_file(path) : -1;
    setfsuid(geteuid());
    setfsgid(getegid());
    setgroups((size_t)group_count, own_groups);
    return fd;
}

static char *with_number(const char *pattern, const char *mark, uint32_t number)
{
    g_auto(GStrv) parts = g_strsplit(pattern, mark, -1);
    g_autofree char *digits = g_strdup_printf("%u", number);
    return g_strjoinv(digits, parts);
}

static int fd_for(struct gst_relay *relay, uint32_t process_id)
{
    bool is_shared = !strstr(relay->pattern, "%p") && !strstr(relay->pattern, "%r");
    gpointer key = GUINT_TO_POINTER(is_shared ? 0 : process_id);
    gpointer known_fd;
    if (g_hash_table_lookup_extended(relay->fds, key, NULL, &known_fd))
        return GPOINTER_TO_INT(known_fd);
    g_autofree char *with_id = with_number(relay->pattern, "%p", process_id);
    g_autofree char *path = with_number(with_id, "%r", g_random_int());
    int fd = relay->user ? open_file_as(relay->user, path) : open_file(path);
    g_hash_table_insert(relay->fds, key, GINT_TO_POINTER(fd));
    return fd;
}

void gst_relay_pass(struct gst_relay *relay, uint32_t process_id, const char *line)
{
    size_t size_bytes = strlen(line);
    int fd = relay->pattern ? fd_for(relay, process_id) : -1;
    /* GStreamer too falls back on standard error. */
    if (fd < 0 || write(fd, line, size_bytes) < 0)
        relay->output.take(relay->stream, line, size_bytes, relay->output.context);
}
