# Speed against watts. The first series is a line through the settings that no other beats, and the others are
# settings. A row `limit` draws a goal: upright at its x, or level at its y if x is 0.
#     gnuplot -c pareto.gp RUN pareto-launch-null-kernel > picture.svg
run_argument = ARG1; plot_argument = ARG2; format_argument = ARG3
load ARG0[1:strlen(ARG0) - strlen("pareto.gp")] . "common.gp"

span = STATS_max_x > STATS_min_x ? STATS_max_x - STATS_min_x : 1
left = least(STATS_min_x, goal_x > 0 ? goal_x : STATS_min_x) - span * 0.1; right = most(STATS_max_x, goal_x) + span * 0.1
left = most(left, 0)
top = most(STATS_max_y, goal_y) * 1.15
set xrange [left : right]
set yrange [0 : top]
set xtics nice_step((right - left) / 1.5)
set grid linetype 1 linecolor rgb "#e3e7eb"
limit(n) = is("limit") && column(3) + column(4) > 0 ? column(n) : NaN
plot data using (of(1, 3)):(of(1, 4)) title series_name[1] with linespoints linecolor rgb "#999999" linewidth 2 pointtype 7 pointsize 0.3, \
    for [i = 2:series_count] data using (of(i, 3)):(of(i, 4)) title series_name[i] with points \
        linecolor rgb colour(i, i - 1) pointtype markers[(i - 2) % 8 + 1] linewidth 2 \
        pointsize (series_name[i] eq "recommended" ? 2 : 0.9) * dot, \
    data using (limit(3) > 0 ? limit(3) : left):(limit(3) > 0 ? 0 : limit(4)):(limit(3) > 0 ? 0 : right - left):(limit(3) > 0 ? top : 0) \
        notitle with vectors nohead linecolor rgb "#D55E00" dashtype 2 linewidth 1.5, \
    data using (marked(3)):(marked(4)):(text(0)) notitle with labels left offset 0.7, -0.5 font "sans-serif,11"
