# Curves with 95% intervals, such as bandwidth against size.
#     gnuplot -c curves.gp RUN memcpy-h2d > picture.svg
run_argument = ARG1; plot_argument = ARG2; format_argument = ARG3
load ARG0[1:strlen(ARG0) - strlen("curves.gp")] . "common.gp"

if (tick_count) {
    set xtics (tick_text[1] tick_at[1])
    do for [i = 2:tick_count] { set xtics add (tick_text[i] tick_at[i]) }
    unset mxtics
}
if (narrow && !tick_count && !log_x && STATS_max_x > STATS_min_x) { set xtics nice_step(STATS_max_x - STATS_min_x) }
margin = log_x ? 0 : (STATS_max_x > STATS_min_x ? (STATS_max_x - STATS_min_x) / 30.0 : 1)
set xrange [log_x ? STATS_min_x / 1.4 : STATS_min_x - margin : log_x ? STATS_max_x * 1.4 : STATS_max_x + margin]
# The range follows the medians, so that one wide interval cannot flatten every curve.
set yrange [log_y ? STATS_min_y / 1.5 : 0 : STATS_max_y > 0 ? STATS_max_y * (log_y ? 1.5 : 1.12) : 1]
if (log_y && STATS_max_y / STATS_min_y < 100) {
    set ytics (1)
    do for [decade = -3:9] { set ytics add (10.0 ** decade, 2 * 10.0 ** decade, 5 * 10.0 ** decade) }
}
set grid linetype 1 linecolor rgb "#e3e7eb"
set clip one
set clip two
plot for [i = 1:series_count] data using (of(i, 3)):(of(i, 5)):(0):(of(i, 6) - of(i, 5)) \
        notitle with vectors nohead linestyle i linewidth 1, \
    for [i = 1:series_count] data using (of(i, 3)):(of(i, 4)) title series_name[i] with linespoints linestyle i
