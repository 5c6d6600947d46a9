# One frame from start to end: a row for the CUDA calls, and one for the GPU.
#     gnuplot -c frame.gp RUN frame-timeline > picture.svg
run_argument = ARG1; plot_argument = ARG2; format_argument = ARG3
row_height = 36; bar_half = 0.35
load ARG0[1:strlen(ARG0) - strlen("frame.gp")] . "common.gp"

set ytics (tick_text[1] tick_at[1], tick_text[2] tick_at[2]) scale 0
set yrange [2.6 : first_row_edge]
stats [*:*][*:*] data using (marked(4)) nooutput
right = STATS_max
set xrange [0 : right]
set xtics nice_step(right)
set grid xtics linetype 1 linecolor rgb "#e3e7eb"
# A box keeps its outline, since many are thinner than a pixel.
set style fill solid 1 border
plot for [i = 1:series_count] data using (of(i, 5)):(of(i, 3)):(of(i, 5)):(of(i, 6)):(of(i, 3) - bar_half):(of(i, 3) + bar_half) \
        title series_name[i] with boxxyerror linestyle i linewidth 0.3 dashtype 1, \
    data using (right):(marked(3)):(text(0)) notitle with labels left offset 0.6, 0.05 font "sans-serif,12"
