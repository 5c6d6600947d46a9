# Shared by every script here: reads a plot's CSV file and sets the style.
#
#     gnuplot -c plots/SCRIPT.gp RUN PLOT [png|narrow] > picture.svg
#
# draws RUN/plots/PLOT.csv; `narrow` lays it out for a phone. The script may set row_height for a plot with a row for
# each category, or foot for tall labels under the axis. If it also sets bar_half, half a bar's thickness in rows, and
# draws by that, then on a phone long names go above their bars. It finds these afterwards:
#   narrow, names_above                   whether it is for a phone, and whether the names went above
#   first_row_edge                        where the axis of rows begins
#   data                                  the file
#   STATS_min_x, STATS_max_y, ...         the extent of its points
#   series_count, series_name[i]          the key
#   tick_count, tick_at[i], tick_text[i]  named positions
#   goal_x, goal_y                        where its rows `limit` put a line, or 0
#   origin                                where bars begin: 1 for ratios, else 0
#   of(i, n), marked(n)                   column n of series i's points, or of the marks; NaN in other rows

if (plot_argument eq "") {
    exit error "name the plot: gnuplot -c SCRIPT.gp RUN PLOT draws RUN/plots/PLOT.csv"
}

# A name that starts with < or | would be a command to gnuplot.
folder = run_argument[1:1] eq "/" ? run_argument : "./" . run_argument
data = folder . "/plots/" . plot_argument . ".csv"

narrow = format_argument eq "narrow"

set encoding utf8
set datafile separator ","
set datafile commentschars ""

array series_name[1000]
array series_colour[1000]
array tick_at[1000]
array tick_text[1000]
series_count = 0; tick_count = 0; log_x = 0; log_y = 0; by_verdict = 0; origin = 0; goal_x = 0; goal_y = 0
title_text = ""; subtitle_text = ""; x_label = ""; y_label = ""
name_pixels = 0; tick_pixels = 0; mark_letters = 0; last_row = 0

most(a, b) = a > b ? a : b
least(a, b) = a < b ? a : b
# A step of 1, 2 or 5 that gives at most five ticks, or four on a phone, for an axis that may be short.
decade_under(x) = 10.0 ** floor(log10(x))
step_over(span) = (unit = decade_under(span / 4.0), unit * (span / unit <= 4.5 ? 1 : span / unit <= 9 ? 2 : span / unit <= 22 ? 5 : 10))
nice_step(span) = step_over(narrow ? 1.15 * span : span)
is(role) = strcol(1) eq role
# The apostrophe is there to keep spreadsheets from running the cell.
plain(cell) = cell[1:1] eq "'" && strstrt("=+-@", cell[2:2]) > 0 ? cell[2:*] : cell
# 5.2 finds a text by bytes, and may cut by letters. So what it finds is only the furthest that the text can be.
place(s, part, at) = at <= 1 || s[at:at + strlen(part) - 1] eq part ? at : place(s, part, at - 1)
swap_at(s, from, to, at) = swap(s[1:at - 1], from, to) . to . swap(s[at + strlen(from):*], from, to)
swap(s, from, to) = strstrt(s, from) == 0 ? s : swap_at(s, from, to, place(s, from, strstrt(s, from)))
text(unused) = swap(swap(plain(strcol(7)), "，", ","), "；", ";")
# A text's width in the widest of the usual fonts, where capitals and digits take more than the rest.
pixels(s) = sum [letter = 1:strlen(s)] (strstrt("abcdefghijklnopqrstuvxyz_ /-.,:", s[letter:letter]) ? 6.7 : 8.8)
learn(unused) = is("point") ? 0 : \
    is("title") ? (title_text = text(0), 0) : \
    is("subtitle") ? (subtitle_text = text(0), 0) : \
    is("x_label") ? (x_label = text(0), 0) : \
    is("y_label") ? (y_label = text(0), 0) : \
    is("log_x") ? (log_x = 1) : \
    is("log_y") ? (log_y = 1) : \
    is("by_verdict") ? (by_verdict = 1) : \
    is("from_one") ? (origin = 1) : \
    is("limit") ? (goal_x = most(goal_x, column(3)), goal_y = most(goal_y, column(4))) : \
    is("mark") ? (mark_letters = most(mark_letters, strlen(text(0))), last_row = most(last_row, column(3))) : \
    is("series") ? (series_count = series_count + 1, series_name[series_count] = text(0), \
        series_colour[series_count] = valid(3) ? int(column(3)) : 0, name_pixels = most(name_pixels, pixels(text(0)))) : \
    is("tick") ? (tick_count = tick_count + 1, tick_at[tick_count] = column(3), tick_text[tick_count] = text(0), \
        tick_pixels = most(tick_pixels, pixels(text(0)))) : 0
stats data using (learn(0)) nooutput
stats data using (is("point") ? $3 : NaN):(is("point") ? $4 : NaN) nooutput

of(i, n) = is("point") && column(2) == i ? column(n) : NaN
marked(n) = is("mark") ? column(n) : NaN

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness. By verdict, the series
# are worse, unclear, better and same.
array colours[7] = [0x0072B2, 0xE69F00, 0x009E73, 0xD55E00, 0x56B4E9, 0xCC79A7, 0x444444]
if (by_verdict) { colours[1] = 0xD55E00; colours[2] = 0xC4C4C4; colours[4] = 0x777777 }
colour(i, otherwise) = series_colour[i] < 0 ? 0x8C959F : colours[((series_colour[i] ? series_colour[i] : otherwise) - 1) % 7 + 1]
# A PNG has twice the pixels, and its markers do not grow by themselves.
dot = format_argument eq "png" ? 2 : 1
array markers[8] = [7, 5, 9, 13, 11, 15, 6, 4]
do for [i = 1:series_count] {
    alike = 0
    do for [j = 1:i - 1] { alike = alike + (colour(j, j) == colour(i, i)) }
    dashes = alike % 4 + 1
    set style line i linecolor rgb colour(i, i) pointtype markers[(i - 1) % 8 + 1] \
        dashtype dashes linewidth 2 pointsize 0.6 * dot
}

# The layout is in pixels. gnuplot's own guesses at the width of text let labels run into each other.
if (!exists("row_height")) { row_height = 0 }
if (!exists("foot")) { foot = 0 }
if (!exists("bar_half")) { bar_half = 0 }
width = narrow ? 360.0 : 640.0
mark_pixels = 7.4 * mark_letters
names_above = narrow && row_height > 0 && bar_half > 0 && tick_pixels + mark_pixels > 150
first_row_edge = 0.4
if (names_above) {
    bar_pixels = 1.5 * bar_half * row_height
    row_height = bar_pixels + 23
    bar_half = bar_pixels / 2 / row_height
    first_row_edge = 0.3
}

# On a phone, a text that is too long for one line is broken at a blank. Elsewhere it is set smaller.
letters_in(size) = narrow ? int(590 / size) : 1000
break_at(s, at, limit) = at <= 1 ? limit : s[at:at] eq " " ? at : break_at(s, at - 1, limit)
line_end(s, size) = strlen(s) <= letters_in(size) ? strlen(s) : break_at(s, letters_in(size), letters_in(size))
after_line(s, size) = s[line_end(s, size) + 1:*]
line_count(s, size) = strlen(s) == 0 ? 0 : 1 + line_count(after_line(s, size), size)
line_of(s, size, n) = n == 1 ? s[1:line_end(s, size)] : line_of(after_line(s, size), size, n - 1)
fitted(words, size) = sprintf("sans-serif,%d", narrow ? size : least(size, 1000 / most(strlen(words), 1)))
title_size = narrow ? 15 : 17
label_size = narrow ? 12 : 13
title_lines = most(line_count(title_text, title_size), 1)
subtitle_lines = most(line_count(subtitle_text, 12), 1)
x_label_lines = most(line_count(x_label, label_size), 1)
above = 56.0 + 19 * (title_lines - 1) + 15 * (subtitle_lines - 1)
if (narrow && y_label ne "") { above = above + 15 * line_count(y_label, label_size) + 4 }

key_columns = most(1, int((width - 20) / (name_pixels + 52.0)))
key_rows = name_pixels > 0 ? (series_count + key_columns - 1) / key_columns : 0
below = 50 + foot + 15 * (x_label_lines - 1) + (key_rows ? 8 : 0) + 19 * key_rows
# gnuplot gives the key no more rows than would fit beside the plot, and draws the other entries off the picture.
row_count = last_row + 0.6 - first_row_edge
if (row_height > 0 && key_rows > 1 && row_height * row_count < 22 * key_rows) {
    bar_pixels = 2 * bar_half * row_height
    row_height = 22.0 * key_rows / row_count
    bar_half = bar_pixels / 2 / row_height
}
height = above + below + (row_height > 0 ? row_height * row_count : narrow ? 210 : 250)
if (format_argument eq "png") {
    set terminal pngcairo size 2 * width, 2 * height noenhanced font "sans-serif,13" fontscale 1.5 linewidth 2 background rgb "white"
} else {
    set terminal svg size width, height dynamic noenhanced font "sans-serif,13" background rgb "white"
}
do for [n = 1:title_lines] {
    set label line_of(title_text, title_size, n) at screen 10 / width, 1 - (19 * n - 3) / height font fitted(title_text, title_size)
}
do for [n = 1:subtitle_lines] {
    set label line_of(subtitle_text, 12, n) at screen 10 / width, 1 - (19 * title_lines + 15 * n + 3) / height \
        font fitted(subtitle_text, 12) textcolor rgb "#57606a"
}
set tmargin at screen 1 - above / height
set bmargin at screen below / height
left_edge = names_above ? 20 : row_height > 0 ? 20 + tick_pixels : narrow ? 58 : 76
right_edge = width - (row_height > 0 ? 20 + mark_pixels : 26)
set lmargin at screen left_edge / width
set rmargin at screen right_edge / width
x_label_middle = narrow ? 0.5 : most(0.5, least((left_edge + right_edge) / 2, width - 10 - 0.54 * pixels(x_label)) / width)
do for [n = 1:x_label_lines] {
    set label line_of(x_label, label_size, n) at screen x_label_middle, (below - foot - 22 - 15 * n) / height \
        center font fitted(x_label, label_size)
}
if (narrow) {
    do for [n = 1:line_count(y_label, label_size)] {
        set label line_of(y_label, label_size, n) at screen 10 / width, 1 - (19 * title_lines + 15 * (subtitle_lines + n) + 8) / height \
            font fitted(y_label, label_size)
    }
} else {
    set label y_label at screen 14 / width, (below + 125) / height center rotate by 90 font fitted(y_label . y_label, 13)
}
if (names_above) {
    do for [i = 1:tick_count] {
        # A tick's text is a format, in which a percent sign is doubled.
        set label swap(tick_text[i], "%%", "%") at graph 0, first tick_at[i] - bar_half - 8.0 / row_height \
            offset 0.4, 0 front font "sans-serif,12"
        tick_text[i] = " "
    }
}
set border 3 linecolor rgb "#777777"
set tics nomirror out scale 0.5 font "sans-serif,12" textcolor rgb "#1b1f24"
set xtics offset 0, 0.3
set key at screen 10 / width, (4 + 19 * key_rows) / height top left vertical maxrows most(key_rows, 1) \
    Left reverse samplen 2 font "sans-serif,12"
if (narrow && name_pixels > 290) { set key font "sans-serif,11" }
if (!key_rows) { unset key }
if (log_x) { set logscale x }
if (log_y) { set logscale y }
set format x "%.9g"
set format y "%.9g"

# A name along the foot that would run into the one before it is left out. trend.gp's axis is the longest: 2 more
# than its ticks span.
if (row_height == 0 && !log_x && tick_count > 1) {
    free_from = -1e9
    do for [i = 1:tick_count] {
        middle = tick_at[i] * (right_edge - left_edge - 22) / (tick_at[tick_count] - tick_at[1] + 2)
        if (middle - tick_pixels / 2.0 < free_from) { tick_text[i] = " " } else { free_from = middle + tick_pixels / 2.0 }
    }
}

# On a phone, so is every second size, or two in three.
if (narrow && log_x && tick_count > 1) {
    spacing = (right_edge - left_edge) / (tick_count - 0.5)
    stride = ceil((tick_pixels + 4) / spacing)
    do for [i = 1:tick_count] { if ((i - 1) % stride) { tick_text[i] = " " } }
}
