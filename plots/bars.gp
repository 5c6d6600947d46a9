# One figure across settings or runs, with 95% intervals. `jetmark report RUN --plot CASE:METRIC` makes the data
# for any metric.
#     gnuplot -c bars.gp RUN across-launch-null-kernel-round_trip-host > picture.svg
run_argument = ARG1; plot_argument = ARG2; format_argument = ARG3
row_height = 24; bar_half = 0.38
load ARG0[1:strlen(ARG0) - strlen("bars.gp")] . "common.gp"

set ytics (tick_text[1] tick_at[1]) scale 0
do for [i = 2:tick_count] { set ytics add (tick_text[i] tick_at[i]) }
set yrange [last_row + 0.6 : first_row_edge]
left = STATS_min_y < 0 ? STATS_min_y * 1.15 : 0
right = most(STATS_max_y > 0 ? STATS_max_y * 1.15 : (left < 0 ? -left / 10 : 1), goal_x * 1.1)
if (origin) {
    room = most(STATS_max_y, 1) - least(STATS_min_y, 1)
    left = most(least(STATS_min_y - room / 10, 0.8), 0); right = most(STATS_max_y + room / 10, 1.2)
    set format x "%.3g×"
    set arrow from 1, graph 0 to 1, graph 1 nohead front linecolor rgb "#444444"
}
if (goal_x > 0) { set arrow from goal_x, graph 0 to goal_x, graph 1 nohead front linecolor rgb "#444444" dashtype 2 }
set xrange [left : right]
set xtics nice_step(right - left)
set grid xtics linetype 1 linecolor rgb "#e3e7eb"
set style fill solid 1 noborder
set clip one
set clip two
plot for [i = 1:series_count] data using (of(i, 4)):(of(i, 3)):(origin):(of(i, 4)):(of(i, 3) - bar_half):(of(i, 3) + bar_half) \
        title series_name[i] with boxxyerror linestyle i, \
    for [i = 1:series_count] data using (of(i, 5)):(of(i, 3)):(of(i, 6) - of(i, 5)):(0) \
        notitle with vectors nohead linecolor rgb "black" linewidth 1.5, \
    data using (right):(marked(3)):(text(0)) notitle with labels left offset 0.6, 0.05 font "sans-serif,12"
