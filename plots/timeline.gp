# Sensors over time, with a mark where each setting begins.
#     gnuplot -c timeline.gp RUN time-power > picture.svg
run_argument = ARG1; plot_argument = ARG2; format_argument = ARG3
load ARG0[1:strlen(ARG0) - strlen("timeline.gp")] . "common.gp"

top = STATS_max_y > 0 ? STATS_max_y * 1.15 : 1
set xrange [0 : STATS_max_x > 0 ? STATS_max_x : 1]
if (narrow) { set xtics nice_step(STATS_max_x > 0 ? STATS_max_x : 1) }
set yrange [STATS_min_y < 0 ? STATS_min_y : 0 : top]
set grid ytics linetype 1 linecolor rgb "#e3e7eb"
plot data using (marked(3)):(0):(0):(top) notitle with vectors nohead linecolor rgb "#999999", \
    for [i = 1:series_count] data using (of(i, 3)):(of(i, 4)) title series_name[i] with lines linestyle i, \
    data using (marked(3)):(0):(text(0)) notitle with labels left rotate by 90 offset 0.8, 0.3 font sprintf("sans-serif,%d", narrow ? 11 : 10)
