# shellcheck shell=bash
# Stored runs with figures that a test chooses, as another tool might write them.

# made_up FOLDER ROW...: a ROW is "setting benchmark variant bytes metric timer unit figure", with - for no size
# and "failed" for no figure. Five repeats lie within $SPREAD (1%) of the figure. $FACTS holds more of run.csv.
made_up() {
    mkdir -p "$1"
    printf 'key,value\nformat,1\nstate,complete\n%s\n' "${FACTS:-board,p3767-0005}" >"$1/run.csv"
    printf '%s\n' "${@:2}" | awk -v spread="${SPREAD:-0.01}" -v repeats="${REPEATS:-5}" '
        BEGIN { OFS = ","; print "setting,benchmark,variant,bytes,metric,timer,unit,repeat,status,samples,median,flags" }
        { for (r = 1; r <= repeats; r++)
            print $1, $2, $3, $4 == "-" ? "" : $4, $5, $6, $7, r, $8 == "failed" ? "failed,," : "ok,9," $8 * (1 + (r - 3) * spread / 2), $9 }
    ' >"$1/repeats.csv"
}

# usual FOLDER CALL_NS COPY_GB_PER_S [ROW]...
usual() {
    made_up "$1" "${SETTING:-MAXN/max} launch null-kernel - call host ns $2" \
        "${SETTING:-MAXN/max} launch null-kernel - device ${TIMER:-cupti} ns 900" \
        "${SETTING:-MAXN/max} memcpy d2d 1048576 bandwidth host GB/s 20" \
        "${SETTING:-MAXN/max} memcpy d2d 67108864 bandwidth host GB/s $3" "${@:4}"
}

# observed FOLDER SETTING GPU_MHZ EMC_MHZ
observed() {
    [ -f "$1/settings.csv" ] || echo setting,mode,gpu_hz,emc_hz,cpu_hz,idle_w >"$1/settings.csv"
    echo "$2,${2%/*},${3}000000,${4}000000,," >>"$1/settings.csv"
}

# Leaves ./before and ./after with six boards, b1 to b6. After a new L4T all call 20% slower, and b4 has a slow memory clock.
upgraded_rack() {
    local number
    for number in 1 2 3 4 5 6; do
        FACTS=$'board,p3767-0005\nl4t,36.3.0' usual "before/b$number" $((5000 + 10 * number)) 40
        FACTS=$'board,p3767-0005\nl4t,36.4.4' usual "after/b$number" $((6000 + 12 * number)) $((number == 4 ? 28 : 40))
        observed "before/b$number" MAXN/max 1020 3199
        observed "after/b$number" MAXN/max 1020 $((number == 4 ? 2133 : 3199))
    done
}
