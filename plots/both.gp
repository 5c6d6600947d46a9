# Draws a plot twice, for a wide screen and then for a phone. Starting gnuplot takes longer than drawing does.
#     gnuplot -c both.gp plots/bars.gp RUN PLOT > two-pictures
script_to_call = ARG1; run_to_draw = ARG2; plot_to_draw = ARG3
call script_to_call run_to_draw plot_to_draw "svg"
reset
call script_to_call run_to_draw plot_to_draw "narrow"
