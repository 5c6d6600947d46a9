# One bar for each kind of memory, stacked from its stages.
#     gnuplot -c stages.gp RUN memory-x1-1MiB > picture.svg
run_argument = ARG1; plot_argument = ARG2; format_argument = ARG3
row_height = 30; bar_half = 0.35
load ARG0[1:strlen(ARG0) - strlen("stages.gp")] . "common.gp"

set ytics (tick_text[1] tick_at[1]) scale 0
do for [i = 2:tick_count] { set ytics add (tick_text[i] tick_at[i]) }
set yrange [tick_count + 0.6 : first_row_edge]
stats [*:*][*:*] data using (marked(4)) nooutput
right = STATS_max > 0 ? STATS_max * 1.03 : 1
set xrange [0 : right]
set xtics nice_step(right)
set grid xtics linetype 1 linecolor rgb "#e3e7eb"
set style fill solid 1 border linecolor rgb "white"
plot for [i = 1:series_count] data using (of(i, 5)):(of(i, 3)):(of(i, 5)):(of(i, 6)):(of(i, 3) - bar_half):(of(i, 3) + bar_half) \
        title series_name[i] with boxxyerror linestyle i linewidth 0.5, \
    data using (right):(marked(3)):(text(0)) notitle with labels left offset 0.6, 0.05 font "sans-serif,12"
