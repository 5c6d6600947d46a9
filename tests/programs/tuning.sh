# shellcheck shell=bash disable=SC2119
# Helpers for tuning the program `clocked` on a fixture board.

orin() {
    board orin_nano_super
    sed -i /curr1_input/d original
    printf '%s\n' '[run]' 'repeats = 2' 'warmup = 0' 'sample_time = 0' 'governor_limit = 0' '[sweep]' 'probe_time = 0' \
        'cool_limit = 0' '[program]' 'warmup_runs = 1' 'metric = latency:us=took (\d+)' '[power]' 'idle_time = 0' \
        'load_time = 600ms' 'interval = 4ms' >t.ini
}

tune() {
    jm "$1" tune --sysroot board "${@:2}" -- "$ROOT/tests/programs/clocked"
}
