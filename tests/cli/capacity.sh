# shellcheck shell=bash
# jetmark run capacity, on the double. The fixtures have a few hundred MiB above their reserve, and no more is taken.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"
# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"

MIB=1048576
RESERVE=512
CONTEXT=256

# ram SPARE_MIB [FREE_MIB]: an Orin Nano with that much available above the reserve, once CUDA has its context.
ram() {
    orin_without_rails
    mkdir -p board/proc/{self,pressure} board/sys/fs/cgroup
    printf '%s kB\n' "MemTotal: $((7620 * 1024))" "MemFree: $(((RESERVE + CONTEXT + ${2:-$1}) * 1024))" \
        "MemAvailable: $(((RESERVE + CONTEXT + $1) * 1024))" >board/proc/meminfo
    printf '%s\n' 'pswpin 0' 'pswpout 0' >board/proc/vmstat
    echo 'some avg10=0.00 avg60=0.00 avg300=0.00 total=500' >board/proc/pressure/memory
    printf '%s\n' '[run]' 'repeats = 1' 'governor_limit = 0' '[sweep]' 'probe_time = 0' '[capacity]' >c.ini
}

# fill SCRIPT [STATUS [OPTION]...]
fill() {
    rm -rf run log
    JETMARK_DOUBLE="ram=$PWD/board log=$PWD/log context=$((CONTEXT * MIB)) $1" on_board "${2:-0}" run "${CONFIG:-c.ini}" -o run "${@:3}"
}

# found METRIC: its MiB and its flags.
found() {
    local flags
    flags=$(cells run/repeats.csv flags "metric=$1" | sed -E 's/ ?(one-off|unpinned)//g; s/^ //')
    echo "$(($(cells run/repeats.csv median "metric=$1") / MIB))${flags:+ $flags}"
}

# In MiB, of all that the double saw.
most_held() {
    awk -v mib=$MIB '$1 == "held" && $2 > most { most = $2 } END { print most / mib }' log
}

least_available() {
    awk -v mib=$MIB '$1 == "held" && (least == "" || $4 < least) { least = $4 } END { print least / mib }' log
}

all_was_freed() {
    same "$(awk '$1 == "held" { last = $2 } END { print last }' log)" 0
}

test_the_reserve_stops_it_and_the_figure_is_at_least() {
    ram 90 10
    remember
    fill ''
    same "$(found total), $(found block), $(found reserve)" "90 at-least, 90 at-least, $RESERVE"
    same "$(least_available)" $RESERVE
    same "$(awk '$1 == "held" { print $6 }' log | sort -u)" 1000
    has out 'The GPU can have at least 90.0 MiB now, and at least 90.0 MiB in one block.'
    has out '80.0 MiB was page cache'
    all_was_freed
    as_found
}

test_fragmented_memory_gives_a_smaller_block() {
    ram 200
    fill "memory-bytes=$((71 * MIB)) block-bytes=$((23 * MIB))"
    same "$(found total), $(found block)" '70, 22'
    has out 'The GPU can have 70.0 MiB now, and 22.0 MiB in one block.'
    has out 'fragmented'
    has out 'vm.compact_memory=1'
    all_was_freed
}

test_counts_that_miss_the_gpus_memory_do_not_let_it_run_on() {
    ram 0
    JETMARK_DOUBLE="memory-bytes=$((400 * MIB))" on_board 0 run c.ini -o run
    same "$(found total)" "$CONTEXT at-least"
}

# The limit is the context and 300 MiB, of which 128 are its reserve, 132 are in use, and 30 of those are idle cache.
test_a_containers_limit_is_kept_to() {
    ram 400
    echo '0::/robot.slice/app' >board/proc/self/cgroup
    folder=board/sys/fs/cgroup/robot.slice
    mkdir -p $folder/app
    echo max >$folder/app/memory.max
    echo $(((300 + CONTEXT) * MIB)) >$folder/memory.max
    echo $((132 * MIB)) >$folder/memory.current
    printf '%s\n' 'active_file 0' "inactive_file $((30 * MIB))" >$folder/memory.stat
    fill "charged=$PWD/$folder/memory.current"
    same "$(found total), $(found reserve), $(most_held)" '70 at-least container-limit, 128, 70'
    has out 'short of the limit of this container'
    echo $((480 * MIB)) >$folder/memory.max
    CONFIG=capacity fill '' 3
    has err 'only 378 MiB of memory is left under the limit of this container'
    [ ! -e log ]
}

test_so_is_that_of_cgroup_v1_whose_usage_misses_the_gpu() {
    ram 400
    echo '4:memory:/docker/1234' >board/proc/self/cgroup
    mkdir board/sys/fs/cgroup/memory
    echo $((490 * MIB)) >board/sys/fs/cgroup/memory/memory.limit_in_bytes
    echo $((102 * MIB)) >board/sys/fs/cgroup/memory/memory.usage_in_bytes
    fill ''
    same "$(found total), $(most_held)" '260 at-least container-limit, 260'
}

test_memory_that_another_process_takes_midway_is_left_to_it() {
    ram 200
    fill "midway=$((64 * MIB)) rival=$((120 * MIB))"
    same "$(found total), $(found block), $(least_available)" "80 at-least, 80 at-least, $RESERVE"
    # This one takes more than is left, so the figure is less than was held.
    ram 200
    fill "midway=$((64 * MIB)) rival=$((170 * MIB))"
    same "$(found total), $(found block), $(most_held)" '30 at-least memory-taken, 30 at-least memory-taken, 64'
    all_was_freed
}

test_the_first_sign_of_swapping_or_pressure_stops_it() {
    for sign in swaps:swapped stalls:memory-pressure; do
        ram 400 10
        fill "midway=$((64 * MIB)) ${sign%:*}"
        same "$(found total), $(found block), $(most_held)" "64 at-least ${sign#*:}, 64 at-least ${sign#*:}, 64"
        has out 'It stopped early'
    done
}

test_with_nothing_to_spare_it_takes_nothing() {
    ram 0
    fill ''
    same "$(found total), $(most_held)" '0 at-least, 0'
    has out 'No memory could be taken safely.'
    rm board/proc/meminfo
    fill '' 3
    has run/summary.csv 'does not say how much memory is available'
    lacks log held
}

test_the_stock_config_starts_nothing_without_room_and_every_worker_volunteers() {
    ram -1
    CONFIG=capacity fill '' 3 --allow-busy
    has err 'only 767 MiB of memory is available'
    [ ! -e log ]
    [ ! -e run ]
    ram 80
    CONFIG=capacity fill ''
    same "$(found total), $(least_available)" "80 at-least, $RESERVE"
    same "$(awk '$1 == "held" { print $6 }' log | sort -u)" 1000
}

# The sizes in MiB that were held after the pieces had been freed.
block_tries() {
    awk -v mib=$MIB '$1 == "held" && !$2 { freed = 1 } $1 == "held" && $2 && freed { print $2 / mib }' log | paste -sd' '
}

test_the_block_is_approached_in_tries_within_the_unused_memory() {
    ram 100
    fill ''
    same "$(block_tries)" '26 52 78 100 100'
    # 208 MiB are free, of which the kernel is left 128.
    ram 100 -304
    fill ''
    same "$(block_tries), $(found block)" '26 52 78 80 80, 80 at-least'
}

test_a_block_that_an_alarm_cut_short_gives_no_largest_model() {
    ram 140
    fill "midway=$((70 * MIB)) in-one-block swaps"
    same "$(block_tries), $(found total), $(found block)" '36 72, 140 at-least, 64 at-least swapped'
    has out 'the largest model is not known'
    stored 5200 5000
    sed -i '/,block,/s/$/at-least swapped/' run/repeats.csv
    jm 0 advise run
    has out "run 'jetmark run capacity' again"
    lacks out 'up to'
}

test_memory_that_does_not_hold_what_was_written_fails() {
    ram 10
    fill wrong=fill_pattern 3
    same "$(distinct run/repeats.csv status)" failed
    has run/repeats.csv 'wrong result'
}

test_a_card_has_a_reserve_of_its_own() {
    config c.ini '[capacity]'
    JETMARK_DOUBLE="board=discrete card-bytes=$((276 * MIB))" jm 0 run c.ini -o run --repeats 1
    same "$(found total), $(found block), $(found reserve)" '20 at-least, 20 at-least, 256'
    lacks out 'The rest of'
}

test_it_runs_only_when_it_is_asked_for_by_name() {
    for name in "$ROOT"/configs/*.ini; do
        jm 0 list "$name" --only '*'
        [[ $name == */capacity.ini ]] || lacks out capacity
    done
    jm 2 list --only 'cap*'
    jm 0 list
    has out capacity/device
    ram 4
    fill '' 0 --only capacity
    mv run alone
    on_board 2 run --like alone -o again
    has err 'only when it is asked for by name: jetmark run capacity'
    printf '%s\n' '[query]' 'sample_time = 0' >>alone/config.ini
    on_board 0 run --like alone -o again
    same "$(distinct again/repeats.csv benchmark)" query
}

test_a_busy_board_is_refused() {
    ram 4
    freeze "$(gpu_file device/load)" 870
    fill '' 3
    has err 'the GPU is 87% busy. Filling the memory could starve that; stop it, or give --allow-busy'
    [ ! -e run ]
    [ ! -e log ]
    freeze "$(gpu_file device/load)" 30
    fill '' 3
    has err 'the GPU is 3% busy'
}

# holder PID NAME MIB
holder() {
    mkdir -p "board/proc/$1/fd"
    echo "$1 ($2) S 1 0 0 0 0 0 0 0 0 0 0 0 0 0 20 0 1 0 $1" >"board/proc/$1/stat"
    echo "999999 $(($3 * MIB / $(getconf PAGESIZE))) 0" >"board/proc/$1/statm"
}

test_so_is_any_holder_of_the_gpu_but_the_desktop() {
    ram 4
    holder 5000002 Xorg 1
    ln -s /dev/nvhost-ctrl-gpu board/proc/5000002/fd/7
    touch board/.dockerenv
    fill ''
    has err 'cannot all be seen from inside a container'
    holder 5000001 detector 1
    ln -s /dev/nvhost-ctrl-gpu board/proc/5000001/fd/7
    fill '' 3
    has err 'the GPU is held by detector (pid 5000001). Filling'
    fill '' 0 --allow-busy
    same "$(found total)" '4 at-least'
}

test_it_says_what_holds_the_rest() {
    ram 4
    holder 5000001 gnome-shell 500
    holder 5000002 Xorg 100
    holder 5000003 planner 1024
    mkdir -p board/sys/kernel/debug/nvmap/iovmm
    echo "user planner 5000003 $((1024 * 1024))K" >board/sys/kernel/debug/nvmap/iovmm/clients
    fill ''
    matches out '^the desktop +600 MiB +close it: sudo systemctl isolate multi-user.target'
    matches out '^planner +2.00 GiB'
    matches out '^the kernel and other programs +4.10 GiB'
    lacks run/run.csv planner
}

# stored TOTAL_MIB BLOCK_MIB
stored() {
    SPREAD=0 FACTS=$'board,p3767-0005\nsoc,tegra234' made_up run "25W/max capacity device - total host bytes $(($1 * MIB)) at-least" \
        "25W/max capacity device - block host bytes $(($2 * MIB))"
    rm -f run/settings.csv
    observed run 25W/max 918 3199
}

test_advice_is_the_largest_model_that_fits_and_its_speed() {
    stored 6000 6000
    jm 0 advise run
    # 6000 MiB less 576 for the context and 512 for llama.cpp, at 4.9 bits.
    has out 'Q4_K_M: up to 8.4 B parameters, a file of 4.79 GiB, with 576 MiB for the context; expect 6.38 to 13.2 tokens/s.'
    has out 'F16: up to 2.5 B'
    has out 'a context of 4096 tokens'
    jm 0 report run
    has run/report.html 'Memory for the GPU, at least'
    stored 6000 2000
    jm 0 advise run
    has out 'Q4_K_M: up to 3.1 B'
    has out "The file's size is the real limit"
    has out 'Gemma 2 9B takes 1344 MiB'
    # Gemma 3 1B has 1.0e9 parameters and a file of 769 MiB.
    stored 6000 760
    jm 0 advise run
    has out 'Q4_K_M: up to 0.9 B'
    stored 1000 1000
    jm 0 advise run --format csv
    same "$(cells out choice topic=capacity)" none
}
