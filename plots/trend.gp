# One figure from run to run, with a line at each change.
#     gnuplot -c trend.gp FOLDER trend-launch-null-kernel-call-host > picture.svg
run_argument = ARG1; plot_argument = ARG2; format_argument = ARG3
load ARG0[1:strlen(ARG0) - strlen("trend.gp")] . "common.gp"

room = (STATS_max_y - STATS_min_y) * 0.3 + STATS_max_y * 0.02
low = STATS_min_y > 2.5 * room ? STATS_min_y - 2.5 * room : 0
high = STATS_max_y + room
set xrange [0 : most(STATS_max_x, tick_count ? tick_at[tick_count] : 0) + 1]
set yrange [low : high]
if (STATS_max_x < 10) { set xtics 1 }
do for [i = 1:tick_count] {
    if (i == 1) { set xtics (tick_text[i] tick_at[i]) } else { set xtics add (tick_text[i] tick_at[i]) }
}
set rmargin at screen 1 - 48 / width
set grid ytics linecolor rgb "#dddddd" dashtype solid
set clip one
set clip two
unset key
plot data using (of(1, 3)):(of(1, 5)):(0):(of(1, 6) - of(1, 5)) with vectors nohead linecolor rgb "#9ccbe8", \
    data using (of(1, 3)):(of(1, 4)) with points linestyle 1 pointsize STATS_records > 150 ? 0.2 : 0.5, \
    data using (marked(3)):(low):(0):(high - low) with vectors nohead linecolor rgb "#D55E00" linewidth 1.5, \
    data using (marked(4) == 0 ? $3 : NaN):(low):(text(0)) with labels left rotate by 90 offset -0.7, 0.3 font "sans-serif,11", \
    data using (is("note") ? $3 : NaN):(low):(text(0)) with labels center offset 0, -1.7 font "sans-serif,12" textcolor rgb "#57606a"
