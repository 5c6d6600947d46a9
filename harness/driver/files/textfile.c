#include "files/textfile.h"

#include "util/bounds.h"
#include "util/error.h"
#include "util/units.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_all(int fd, const char *path, size_t limit_bytes, textfile_take *take, void *context,
                     GError **error)
{
    char chunk[16384];
    for (size_t total_bytes = 0; total_bytes <= limit_bytes;) {
        ssize_t got = read(fd, chunk, sizeof chunk);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return fail(error, EXIT_BAD_INPUT, "cannot read %s: %s; check the path", path, g_strerror(errno));
        take(chunk, (size_t)MAX(got, 0), context);
        total_bytes += (size_t)MAX(got, 0);
    }
    return fail(error, EXIT_BAD_INPUT, "%s grew past %s while it was read; try again", path,
                size_text(limit_bytes).text);
}

static bool check_file(int fd, const char *path, size_t limit_bytes, GError **error)
{
    struct stat info;
    if (fd < 0 || fstat(fd, &info) != 0)
        return fail(error, EXIT_BAD_INPUT, "cannot read %s: %s; check the path and its permissions", path,
                    g_strerror(errno));
    if (!S_ISREG(info.st_mode))
        return fail(error, EXIT_BAD_INPUT, "%s is not a plain file; name a file on disk", path);
    if ((uint64_t)info.st_size > limit_bytes)
        return fail(error, EXIT_BAD_INPUT, "%s is larger than the limit of %s; split it or name another file",
                    path, size_text(limit_bytes).text);

    return true;
}

bool textfile_read_in_pieces(const char *path, size_t limit_bytes, textfile_take *take, void *context,
                             GError **error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for ever. */
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool ok =
        check_file(fd, path, limit_bytes, error) && read_all(fd, path, limit_bytes, take, context, error);
    if (fd >= 0)
        close(fd);
    return ok;
}

static void append_piece(const char *bytes, size_t size_bytes, void *content)
{
    g_string_append_len(content, bytes, (gssize)size_bytes);
}

char *textfile_read(const char *path, size_t limit_bytes, GError **error)
{
    GString *content = g_string_new(NULL);
    bool ok = textfile_read_in_pieces(path, limit_bytes, append_piece, content, error);
    size_t size_bytes = content->len;
    char *raw = g_string_free(content, !ok);
    return ok ? textfile_decode(path, raw, size_bytes, error) : NULL;
}

/* Our files start with ASCII, so a NUL among the first two bytes gives UTF-16 away even with no mark. */
static const char *utf16_flavour(const char *raw, size_t size_bytes)
{
    if (size_bytes < 2)
        return NULL;
    if (memcmp(raw, "\xff\xfe", 2) == 0 || (raw[0] && !raw[1]))
        return "UTF-16LE";
    if (memcmp(raw, "\xfe\xff", 2) == 0 || (!raw[0] && raw[1]))
        return "UTF-16BE";
    return NULL;
}

/* Runs before any conversion, so that an oversized file is refused without a second copy of it. */
static bool check_lines(const char *path, const char *raw, size_t size_bytes, size_t unit_bytes,
                        GError **error)
{
    size_t line = 1;
    size_t start = 0;
    for (size_t at = 0; at < size_bytes; at++) {
        if (at - start > LIMIT_LINE_BYTES * unit_bytes)
            return fail(error, EXIT_BAD_INPUT,
                        "%s:%zu: the line is longer than the limit of %d bytes; shorten it", path, line,
                        LIMIT_LINE_BYTES);
        bool crlf = raw[at] == '\r' && at + unit_bytes < size_bytes && raw[at + unit_bytes] == '\n';
        if (raw[at] == '\0' && unit_bytes == 1)
            return fail(error, EXIT_BAD_INPUT,
                        "%s:%zu: holds a NUL byte, so it is not text; save it as UTF-8", path, line);
        if (raw[at] != '\n' && (raw[at] != '\r' || crlf))
            continue;
        start = at + 1;
        if (line++ > LIMIT_LINES)
            return fail(error, EXIT_BAD_INPUT, "%s has more than the limit of %d lines; split it", path,
                        LIMIT_LINES);
    }
    return true;
}

static void normalise(char *text)
{
    const char *from = text;
    while (g_str_has_prefix(from, "\xef\xbb\xbf"))
        from += 3;
    if (from == text && !strpbrk(text, "\r\xc2"))
        return;
    char *to = text;
    for (; *from; from++) {
        if (from[0] == '\xc2' && from[1] == '\xa0') { /* a no-break space */
            *to++ = ' ';
            from++;
        } else if (*from != '\r') {
            *to++ = *from;
        } else if (from[strspn(from, "\r")] != '\n') {
            *to++ = '\n';
        } else {
            from += strspn(from, "\r") - 1;
        }
    }
    *to = '\0';
}

/* A file cut off inside a UTF-8 character is still UTF-8; the stump is dropped. */
static bool accept_as_utf8(char *raw, size_t size_bytes)
{
    const char *end;
    if (g_utf8_validate(raw, (gssize)size_bytes, &end))
        return true;
    gssize left = raw + size_bytes - end;
    if (left < 2 || g_utf8_get_char_validated(end, left) != (gunichar)-2)
        return false;
    raw[end - raw] = '\0';
    return true;
}

char *textfile_decode(const char *path, char *raw, size_t size_bytes, GError **error)
{
    g_autofree char *owned = raw;
    const char *encoding = utf16_flavour(raw, size_bytes);
    if (!encoding) {
        /* A power cut can leave the end of a file as zeros. */
        while (size_bytes && raw[size_bytes - 1] == '\0')
            size_bytes--;
    }
    if (!check_lines(path, raw, size_bytes, encoding ? 2 : 1, error))
        return NULL;
    if (!encoding && accept_as_utf8(raw, size_bytes)) {
        normalise(raw);
        return g_steal_pointer(&owned);
    }
    gsize text_bytes = 0;
    char *text = g_convert(raw, (gssize)size_bytes, "UTF-8", encoding ? encoding : "WINDOWS-1252", NULL,
                           &text_bytes, NULL);
    if (!text || strlen(text) != text_bytes) {
        g_free(text);
        error_set(error, EXIT_BAD_INPUT, "%s is not text in UTF-8, UTF-16 or Latin-1; save it as UTF-8",
                  path);
        return NULL;
    }
    normalise(text);
    return text;
}
