# Changes in percent with their 95% intervals. A row `limit` puts the threshold of line x at y.
#     gnuplot -c intervals.gp PAGE changes > picture.svg
run_argument = ARG1; plot_argument = ARG2; format_argument = ARG3
row_height = 22; bar_half = 0.3
load ARG0[1:strlen(ARG0) - strlen("intervals.gp")] . "common.gp"

set ytics (tick_text[1] tick_at[1]) scale 0
do for [i = 2:tick_count] { set ytics add (tick_text[i] tick_at[i]) }
set yrange [last_row + 0.6 : first_row_edge]
# An interval may reach as far again as the points do, so that one wide one cannot squeeze the rest.
lowest = least(STATS_min_y, 0); highest = most(STATS_max_y, goal_y)
reach = highest - lowest
stats [*:*][*:*] data using (is("point") ? $5 : NaN):(is("point") ? $6 : NaN) name "ENDS" nooutput
left = most(least(ENDS_min_x, lowest), lowest - reach) - reach / 15.0
right = least(most(ENDS_max_y, highest), highest + reach) + reach / 15.0
set xrange [left : right]
set xtics nice_step(right - left)
set grid xtics linetype 1 linecolor rgb "#e3e7eb"
set clip one
set clip two
limit(n) = is("limit") ? column(n) : NaN
half = names_above ? bar_half : 0.5
plot data using (0):(limit(3) - half):(0):(2 * half) notitle with vectors nohead linecolor rgb "#444444", \
    data using (limit(4)):(limit(3) - half):(0):(2 * half) notitle with vectors nohead linecolor rgb "#444444" dashtype 2, \
    for [i = 1:series_count] data using (of(i, 5)):(of(i, 3)):(of(i, 6) - of(i, 5)):(0) \
        notitle with vectors nohead linecolor rgb colour(i, i) linewidth 3, \
    for [i = 1:series_count] data using (of(i, 4)):(of(i, 3)) \
        notitle with points linecolor rgb colour(i, i) pointtype 7 pointsize 0.7 * dot, \
    data using (right):(marked(3)):(text(0)) notitle with labels left offset 0.6, 0.05 font "sans-serif,12"
