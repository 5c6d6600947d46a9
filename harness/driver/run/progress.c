#include "run/progress.h"

#include "util/clock.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    BAR_CELLS = 20,
    USUAL_COLUMNS = 80
};
#define REDRAW_NS (100 * NS_PER_MS)

void progress_start(struct progress *progress, double total_ns)
{
    *progress = (struct progress){.visible = isatty(STDERR_FILENO) && !text_equal(g_getenv("TERM"), "dumb"),
                                  .start_ns = clock_now_ns(),
                                  .total_ns = total_ns};
}

/*
 * The time that work takes for each unit of its estimate. A fiftieth of the whole is counted as done on time,
 * so the pace starts at 1 and moves to the observed one as work is done.
 */
static double pace(const struct progress *progress, int64_t now_ns)
{
    double prior_ns = progress->total_ns / 50;
    double elapsed_ns = (double)(now_ns - progress->start_ns);
    return (elapsed_ns + prior_ns) / (progress->done_ns + prior_ns);
}

static unsigned terminal_columns(void)
{
    struct winsize window;
    bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1;
    return is_known ? window.ws_col : USUAL_COLUMNS;
}

void progress_show(struct progress *progress, const char *what)
{
    int64_t now_ns = clock_now_ns();
    if (!progress->visible || now_ns - progress->drawn_ns < REDRAW_NS)
        return;
    progress->drawn_ns = now_ns;
    double share = fmin(progress->done_ns / progress->total_ns, 1);
    int filled_cells = (int)(share * BAR_CELLS);
    int64_t left_ns = (int64_t)((1 - share) * progress->total_ns * pace(progress, now_ns));
    g_autoptr(GString) line = g_string_new("[");
    for (int cell = 0; cell < BAR_CELLS; cell++)
        g_string_append_c(line, cell < filled_cells ? '#' : '.');
    g_string_append_printf(line, "] %2.0f%%  %s left  %s", floor(share * 100), time_left_text(left_ns).text,
                           what);
    /* A line that reached the last column could wrap, and then the next would not replace it. */
    g_string_truncate(line, terminal_columns() - 1);
    status_line(line->str);
}

void progress_finish(struct progress *progress)
{
    progress->visible = false;
    status_line("");
}
