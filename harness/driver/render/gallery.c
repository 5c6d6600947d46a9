#include "render/gallery.h"

#include "board/remedy.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/process.h"
#include "util/text.h"

#include <string.h>

#define GNUPLOT_TIMEOUT_NS (60 * NS_PER_S)

struct gallery *gallery_new(const struct page_options *options, GError **error)
{
    struct folder *folder = folder_open_inside(options->output, "plots", error);
    if (!folder)
        return NULL;
    struct gallery *gallery = g_new(struct gallery, 1);
    *gallery = (struct gallery){.page = document_new(FORMAT_HTML),
                                .options = *options,
                                .folder = folder,
                                .gnuplot = paths_find_program("gnuplot"),
                                .unfolded = G_MAXINT};
    return gallery;
}

void gallery_free(struct gallery *gallery)
{
    document_free(gallery->page);
    folder_close(gallery->folder);
    g_free(gallery->gnuplot);
    g_free(gallery->suffix);
    g_free(gallery->subtitle);
    g_clear_error(&gallery->error);
    g_free(gallery);
}

static char *file_name(const struct gallery *gallery, const struct plot *plot, const char *ending)
{
    g_autofree char *name = g_strjoin("-", plot->name, gallery->suffix, NULL);
    return g_strjoin(".", name, ending, NULL);
}

static char *script_path(const char *script)
{
    g_autofree char *scripts = paths_data("plots");
    return g_strdup_printf("%s/%s.gp", scripts, script);
}

/* What gnuplot prints, or NULL. `picture` names it in an error. */
static GString *run_gnuplot(struct gallery *gallery, const char *const *argv, const char *picture)
{
    /* With no HOME, gnuplot runs no start-up file of the user's, which under sudo would run as root. */
    const struct process_spec spec = {.argv = argv,
                                      .environment = (char *[]){"LC_ALL=C", "HOME=/nonexistent", NULL},
                                      .directory = gallery->folder->path,
                                      .timeout_ns = GNUPLOT_TIMEOUT_NS};
    g_autoptr(ProcessResult) result = process_run(&spec, &gallery->error);
    if (result && process_succeeded(result))
        return g_string_new_len(result->output->str, (gssize)result->output->len);
    g_autofree char *end = result ? process_describe_end(result) : NULL;
    if (end)
        error_set(&gallery->error, EXIT_INCOMPLETE,
                  "gnuplot, drawing %s, %s; jetmark needs gnuplot 5.2 or later", picture, end);
    return NULL;
}

static void draw_png(struct gallery *gallery, const struct plot *plot)
{
    g_autofree char *script = script_path(plot->script);
    g_autofree char *name = file_name(gallery, plot, NULL);
    g_autofree char *picture = file_name(gallery, plot, "png");
    const char *argv[] = {gallery->gnuplot, "-c", script, "..", name, "png", NULL};
    g_autoptr(GString) png = run_gnuplot(gallery, argv, picture);
    if (png)
        folder_write_derived(gallery->folder, picture, png, &gallery->error);
}

/* Writes and returns the wide picture. The narrow one, which only a page has, goes to *narrow. */
static GString *draw_svg(struct gallery *gallery, const struct plot *plot, char **narrow)
{
    g_autofree char *both = script_path("both");
    g_autofree char *script = script_path(plot->script);
    g_autofree char *name = file_name(gallery, plot, NULL);
    g_autofree char *picture = file_name(gallery, plot, "svg");
    const char *argv[] = {gallery->gnuplot, "-c", both, script, "..", name, NULL};
    g_autoptr(GString) svg = run_gnuplot(gallery, argv, picture);
    if (!svg)
        return NULL;
    const char *second = svg->len ? strstr(svg->str + 1, "<?xml") : NULL;
    *narrow = g_strdup(second);
    if (second)
        g_string_truncate(svg, (gsize)(second - svg->str));
    return folder_write_derived(gallery->folder, picture, svg, &gallery->error) ? g_steal_pointer(&svg)
                                                                                : NULL;
}

bool gallery_keep(struct gallery *gallery, struct plot *plot)
{
    g_autofree char *name = file_name(gallery, plot, "csv");
    g_autoptr(GString) subtitle = g_string_new(gallery->is_not_real ? "Test figures, not real" : "");
    if (!text_empty(gallery->subtitle))
        text_append_item(subtitle, ". ", "%s", gallery->subtitle);
    if (plot->timer)
        text_append_item(subtitle, ", ", "%s%s", plot->timer,
                         text_equal(plot->timer, "sensor") ? "" : " timer");
    if (plot->remark)
        text_append_item(subtitle, ", ", "%s", plot->remark);
    plot_option(plot, "subtitle", subtitle->str);
    return plot->point_count && folder_write_derived(gallery->folder, name, plot->data, &gallery->error);
}

void gallery_add(struct gallery *gallery, struct plot *plot)
{
    gallery->plot_count += plot->point_count > 0;
    g_autofree char *narrow = NULL;
    g_autoptr(GString) svg =
        gallery_keep(gallery, plot) && gallery->gnuplot ? draw_svg(gallery, plot, &narrow) : NULL;
    if (!svg)
        return;
    if (gallery->options.png)
        draw_png(gallery, plot);
    if (gallery->unfolded-- == 0)
        document_fold(gallery->page, "More charts");
    document_picture(gallery->page, svg->str, narrow, plot->title, plot->caption->str);
}

void gallery_begin(struct gallery *gallery, int unfolded)
{
    gallery->unfolded = unfolded;
}

void gallery_end(struct gallery *gallery)
{
    if (gallery->unfolded < 0)
        document_unfold(gallery->page);
    gallery->unfolded = G_MAXINT;
}

bool gallery_write_page(struct gallery *gallery, GError **error)
{
    static bool has_said;
    if (!gallery->gnuplot && gallery->plot_count) {
        g_autofree char *install = remedy_install("gnuplot-nox", false);
        if (!has_said)
            notice("gnuplot is not installed, so there are no plots; every CSV is written. To draw them:\n"
                   "  %s\nand then draw it again, a run with 'jetmark report'.",
                   install);
        has_said = true;
        document_text(gallery->page, "This page has no plots because gnuplot was not installed.");
    }
    g_autoptr(GString) html = document_render(gallery->page);
    if (!folder_write_derived(gallery->options.output, "report.html", html, error))
        return false;
    return !gallery->error ||
           fail(error, (enum exit_status)gallery->error->code, "%s", gallery->error->message);
}
