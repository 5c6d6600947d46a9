#include "protocol/flags.h"

#include "util/text.h"

_Static_assert(FLAG_COUNT < 64, "a set of flags is 64 bits");

static const struct flag_meaning MEANINGS[FLAG_COUNT] = {
#define FLAG(name, word, gate, ranking, goal, health, brief, finding, remedy) \
    {word, {WEIGHT_##gate, WEIGHT_##ranking, WEIGHT_##goal, WEIGHT_##health}, brief, finding, remedy},
#include "protocol/flag_table.h"
#undef FLAG
};

const struct flag_meaning *flag_meaning(enum flag flag)
{
    return &MEANINGS[flag];
}

static void add_foreign_word(struct flags *flags, const char *word)
{
    flags_add(flags, FLAG_FOREIGN);
    if (text_has_word(flags->foreign_words, word))
        return;
    g_autoptr(GString) words = g_string_new(flags->foreign_words);
    text_append_item(words, " ", "%s", word);
    flags->foreign_words = g_intern_string(words->str);
}

void flags_merge(struct flags *flags, struct flags more)
{
    flags->bits |= more.bits;
    if (!more.foreign_words || more.foreign_words == flags->foreign_words)
        return;
    g_auto(GStrv) words = text_split(more.foreign_words, " ");
    for (char **word = words; *word; word++)
        add_foreign_word(flags, *word);
}

struct flags flags_without(struct flags flags, struct flags others)
{
    flags.bits &= ~others.bits;
    if (!flags_has(flags, FLAG_FOREIGN))
        flags.foreign_words = NULL;
    return flags;
}

struct flags flags_weighing(struct flags flags, enum purpose purpose, enum weight weight)
{
    struct flags others = {0};
    for (enum flag flag = 0; flags.bits >> flag; flag++)
        if (MEANINGS[flag].weights[purpose] != weight)
            flags_add(&others, flag);
    return flags_without(flags, others);
}

bool flags_weigh(struct flags flags, enum purpose purpose, enum weight weight)
{
    return flags_any(flags_weighing(flags, purpose, weight));
}

enum flag flags_first(struct flags flags)
{
    enum flag flag = 0;
    while (flag < FLAG_COUNT && !flags_has(flags, flag))
        flag++;
    return flag;
}

static enum flag flag_named(const char *word)
{
    for (enum flag flag = 0; flag < FLAG_COUNT; flag++)
        if (flag != FLAG_FOREIGN && text_equal_nocase(word, MEANINGS[flag].word))
            return flag;
    return FLAG_FOREIGN;
}

struct flags flags_parse(const char *words)
{
    struct flags flags = {0};
    if (text_empty(words))
        return flags;
    g_auto(GStrv) each = text_split(words, " ");
    for (char **word = each; *word; word++) {
        enum flag flag = flag_named(*word);
        if (flag == FLAG_FOREIGN)
            add_foreign_word(&flags, *word);
        else
            flags_add(&flags, flag);
    }
    return flags;
}

const char *flags_text(struct flags flags)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (enum flag flag = 0; flag < FLAG_COUNT; flag++)
        if (flags_has(flags, flag) && flag != FLAG_FOREIGN)
            text_append_item(words, " ", "%s", MEANINGS[flag].word);
    if (flags.foreign_words)
        text_append_item(words, " ", "%s", flags.foreign_words);
    return g_intern_string(words->str);
}
