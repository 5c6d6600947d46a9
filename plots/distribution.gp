# The share of samples at or under each time.
#     gnuplot -c distribution.gp RUN launch > picture.svg
run_argument = ARG1; plot_argument = ARG2; format_argument = ARG3
load ARG0[1:strlen(ARG0) - strlen("distribution.gp")] . "common.gp"

set logscale x
set xrange [STATS_min_x / 1.2 : STATS_max_x * 1.2]
set xtics (1)
do for [decade = -3:7] {
    set xtics add (10.0 ** decade)
    if (STATS_max_x / STATS_min_x < (narrow ? 50 : 300)) { set xtics add (2 * 10.0 ** decade, 5 * 10.0 ** decade) }
}
set yrange [0:101]
set ytics 25
set grid linetype 1 linecolor rgb "#e3e7eb"
plot for [i = 1:series_count] data using (of(i, 3)):(of(i, 4)) title series_name[i] with lines linestyle i dashtype i
