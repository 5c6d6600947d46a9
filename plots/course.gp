# A soak or a log: a panel for each series, all on one axis of time. A tick's text names the panel of its number.
#     gnuplot -c course.gp RUN course > picture.svg
run_argument = ARG1; plot_argument = ARG2; format_argument = ARG3
row_height = 76
load ARG0[1:strlen(ARG0) - strlen("course.gp")] . "common.gp"

right = STATS_max_x > 0 ? STATS_max_x : 1
array lowest[series_count]
array highest[series_count]
do for [i = 1:series_count] {
    stats [*:*][*:*] data using (of(i, 5)):(of(i, 6)) nooutput
    # A steady figure must look steady, so its noise is not stretched over the panel.
    room = most((STATS_max_y - STATS_min_x) / 8.0, most(STATS_max_y / 25.0, 1e-3))
    lowest[i] = STATS_min_x < 0 ? STATS_min_x - room : most(STATS_min_x - room, 0)
    highest[i] = STATS_max_y + room
}

set lmargin at screen 56 / width
set rmargin at screen 1 - 16 / width
set xrange [0 : right]
set xtics nice_step(right)
set grid linetype 1 linecolor rgb "#e3e7eb"
set style fill solid 0.25 noborder
unset key
if (goal_x > 0) { set arrow from goal_x, graph 0 to goal_x, graph 1 nohead front linecolor rgb "#444444" dashtype 2 }
set multiplot
do for [i = 1:series_count] {
    foot_pixels = below + row_height * (series_count - i)
    set bmargin at screen foot_pixels / height
    set tmargin at screen (foot_pixels + row_height - 24) / height
    set yrange [lowest[i] : highest[i]]
    set ytics step_over(1.15 * (highest[i] - lowest[i]))
    set format x (i == series_count ? "%.9g" : "")
    set label swap(tick_text[i], "%%", "%") at graph 0, screen (foot_pixels + row_height - 15) / height font "sans-serif,12"
    plot data using (of(i, 3)):(of(i, 5)):(of(i, 6)) with filledcurves linecolor rgb colour(1, 1), \
        data using (of(i, 3)):(of(i, 4)) with lines linecolor rgb colour(1, 1) linewidth 1.5
    unset label
}
unset multiplot
