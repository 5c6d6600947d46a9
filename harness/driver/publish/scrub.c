#include "publish/scrub.h"

#include "board/sysfs.h"
#include "util/text.h"

#include <pwd.h>
#include <string.h>
#include <sys/stat.h>

/* Stock accounts and host names, which name nobody and are also words of a report. */
#define EVERYBODYS \
    "root nvidia jetson ubuntu tegra tegra-ubuntu localhost linux user host cuda nano orin xavier thor"

/* A path outside the system's folders. It ends where a regular expression's syntax would begin. */
#define PATH_PATTERN                                                          \
    "(?<![\\w.)*/\\]])(?:~|\\\\?/(?!(?:sys|etc|usr|dev|proc)\\\\?/)[\\w.-]+)" \
    "(?:\\\\?/(?:[^\\s'\",;:()\\[\\]{}|*+?$\\\\]|\\\\[./-])*)+"
/* In a regular expression the dots of these may be escaped. */
#define MAIL_PATTERN "(?<![/\\w.+-])[\\w.+-]+@[\\w-]+(?:\\\\?\\.[\\w-]+)*"
#define IP_PATTERN "(?<![0-9A-Za-z])\\d{1,3}(?:\\\\?\\.\\d{1,3}){3}(?![0-9A-Za-z])"
/* Who logs in where, in a URL. */
#define URL_PATTERN "(?<=://)(?:\\S*@)?(?:[\\w:-]|\\\\?\\.)+"
#define UUID_PATTERN "GPU-[0-9a-f-]{36}"
#define MAC_PATTERN "\\b(?:[0-9a-f]{2}:){5}[0-9a-f]{2}\\b"
#define SERIAL_PATTERN "\\b1[0-9]{12}\\b"

#define PRIVATE_PATTERNS                                                                          \
    URL_PATTERN "|" PATH_PATTERN "|" MAIL_PATTERN "|" UUID_PATTERN "|" MAC_PATTERN "|" IP_PATTERN \
                "|" SERIAL_PATTERN

struct scrubber {
    GRegex *regex;
    GHashTable *numbers; /* of the names that had something private in them */
};

bool scrub_drops_key(const char *key)
{
    return g_regex_match_simple(
        "^(host|user|owner|login|node|machine)_?(name|id)?$|serial|uuid|(^|_)(mac|ip|path|dir|home|pci)($|_)|"
        "^(command|config_sha256|program_arguments|program_sha256|return_to_mode)$",
        key, 0, 0);
}

static void learn(GString *pattern, const char *name)
{
    g_autofree char *valid = text_one_line(name);
    g_autofree char *lower = g_ascii_strdown(valid, -1);
    if (strlen(valid) < 3 || text_has_word(EVERYBODYS, lower))
        return;
    g_autofree char *escaped = g_regex_escape_string(valid, -1);
    g_string_append_printf(pattern, "|(?<![A-Za-z0-9])%s(?![A-Za-z0-9])", escaped);
}

static void learn_from_facts(GString *pattern, const struct facts *facts)
{
    g_autoptr(GRegex) home = g_regex_new("/(?:home|Users)/([^/\\s'\"]+)", 0, 0, NULL);
    for (guint i = 0; i < MIN(facts->by_key->keys->len, 1000); i++) {
        const char *key = facts->by_key->keys->pdata[i];
        g_autoptr(GMatchInfo) match = NULL;
        g_autofree char *user = g_regex_match(home, dictionary_get(facts->by_key, key), 0, &match)
                                    ? g_match_info_fetch(match, 1)
                                    : NULL;
        learn(pattern, user);
        if (scrub_drops_key(key) && strlen(dictionary_get(facts->by_key, key)) < 65 &&
            !strchr(dictionary_get(facts->by_key, key), ' ') &&
            !text_equal(key, fact_key(FACT_RETURN_TO_MODE)))
            learn(pattern, dictionary_get(facts->by_key, key));
    }
}

struct scrubber *scrubber_new(const char *path, const struct facts *facts)
{
    g_autoptr(GString) pattern = g_string_new(PRIVATE_PATTERNS);
    g_autofree char *serial = sysfs_text("/proc/device-tree/serial-number");
    struct stat info;
    const struct passwd *owner = stat(path, &info) == 0 ? getpwuid(info.st_uid) : NULL;
    learn(pattern, owner ? owner->pw_name : NULL);
    learn(pattern, g_get_host_name());
    learn(pattern, g_get_user_name());
    learn(pattern, g_getenv("SUDO_USER"));
    learn(pattern, serial);
    learn_from_facts(pattern, facts);
    struct scrubber *scrubber = g_new(struct scrubber, 1);
    scrubber->numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    scrubber->regex = g_regex_new(pattern->str, G_REGEX_CASELESS, 0, NULL);
    if (!scrubber->regex)
        scrubber->regex = g_regex_new(".+", 0, 0, NULL);
    return scrubber;
}

void scrubber_free(struct scrubber *scrubber)
{
    g_regex_unref(scrubber->regex);
    g_hash_table_unref(scrubber->numbers);
    g_free(scrubber);
}

static char *replace_private(const struct scrubber *scrubber, const char *text, const char *replacement)
{
    return g_regex_replace_literal(scrubber->regex, text, -1, 0, replacement, 0, NULL);
}

char *scrub(const struct scrubber *scrubber, const char *text)
{
    g_autofree char *line = text_for_display(text);
    return replace_private(scrubber, line, "[removed]");
}

char *scrub_pattern(const struct scrubber *scrubber, const char *pattern, const char *wildcard)
{
    g_autofree char *valid = g_utf8_make_valid(pattern, -1);
    return replace_private(scrubber, valid, wildcard);
}

const char *scrub_name(const struct scrubber *scrubber, const char *name)
{
    g_autofree char *scrubbed = replace_private(scrubber, name, "removed");
    if (text_equal(scrubbed, name))
        return g_intern_string(name);
    /* Two names must stay two. A checksum of the original would let a guess at it be confirmed. */
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(scrubber->numbers, name));
    if (!number) {
        number = g_hash_table_size(scrubber->numbers) + 1;
        g_hash_table_insert(scrubber->numbers, g_strdup(name), GUINT_TO_POINTER(number));
    }
    g_autofree char *numbered = g_strdup_printf("%s-%u", scrubbed, number);
    return g_intern_string(numbered);
}
