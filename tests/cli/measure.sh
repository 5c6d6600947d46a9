# shellcheck shell=bash
# What a run measures when nothing goes wrong.

everything() {
    config all.ini '[query]' '[launch]' 'variants = startup, null-*, spin-100us, batch-100' '[memcpy]' 'sizes = 4K, 1M' '[memory]' 'sizes = 64K' '[host]' 'sizes = 16K, 64K'
}

test_every_case_is_measured_and_drawn() {
    everything
    jm 0 run all.ini -o run --label 'first try'
    same "$(distinct run/summary.csv status)" ok
    same "$(distinct run/summary.csv benchmark)" 'host launch memcpy memory query'
    same "$(distinct run/summary.csv timer)" 'cupti host'
    same "$(distinct run/repeats.csv repeat)" '1 2'
    same "$(distinct run/repeats.csv samples benchmark=memcpy)" 3
    same "$(distinct run/summary.csv metric variant=null-kernel)" 'call device rate round_trip sync'
    same "$(distinct run/summary.csv metric variant=saxpy-pinned-x16)" \
        'cpu_read cpu_write cycle kernel launch sync to_device to_host'
    same "$(distinct run/repeats.csv samples variant=startup) $(distinct run/repeats.csv flags variant=startup)" '1 one-off'
    same "$(fact run state) $(fact run label) $(fact run cupti) $(fact run gpu_runtime)" 'complete first try 24 test-double'
    for plot in launch memcpy-h2d memory-x16-64KiB host; do
        xmllint --noout "run/plots/$plot.svg"
    done
    same "$(grep -c '<figcaption>' run/report.html)" "$(find run/plots -name '*.svg' | wc -l)"
    lacks run/report.html 'http'
    has out 'Launching an empty kernel'
    has out 'Fastest memory'
    has out 'test double, not from a GPU'
    lacks out $'\033'
    lacks err $'\033'
}

test_device_time_is_the_sum_of_a_samples_own_records() {
    config c.ini '[launch]' 'variants = null-kernel' '[memory]' 'variants = add-pinned-x16' 'sizes = 64K'
    JETMARK_DOUBLE=kernel-ns=700 jm 0 run c.ini -o run
    same "$(cells run/summary.csv median metric=device)" 700
    same "$(cells run/summary.csv median metric=kernel)" 11200
}

test_copies_count_each_byte_once() {
    config c.ini '[memcpy]' 'variants = h2d-pinned, both-pinned' 'sizes = 1M'
    jm 0 run c.ini -o run --repeats 1
    for pair in h2d-pinned:1048576 both-pinned:2097152; do
        time_ns=$(cells run/repeats.csv median "variant=${pair%:*}" metric=round_trip)
        rate=$(cells run/repeats.csv median "variant=${pair%:*}" metric=bandwidth timer=host)
        holds "($time_ns * $rate / ${pair#*:} - 1) ^ 2 < 1e-10"
    done
}

test_host_times_are_taken_before_cupti_starts() {
    config c.ini '[launch]' 'variants = batch-100, spin-100us'
    JETMARK_DOUBLE="log=$PWD/log" jm 0 run c.ini -o run --repeats 1
    # On either side, so many launches find the cost of tracing.
    local probes=51
    same "$(sed '/subscribe/q' log | grep -c do_nothing)" $((401 + probes))
    # One tries the timer, and one follows each of two flushes.
    same "$(sed '1,/subscribe/d' log | grep -c do_nothing)" $((3 + probes))
}

test_each_repeat_is_a_fresh_process() {
    config c.ini '[launch]' 'variants = null-kernel'
    JETMARK_DOUBLE="log=$PWD/log" jm 0 run c.ini -o run --repeats 3
    same "$(grep -c '^process' log)" 3
}

test_managed_memory_on_each_kind_of_board() {
    config c.ini '[memory]' 'variants = saxpy-*-x1' 'sizes = 64K'
    JETMARK_DOUBLE=board=nano jm 0 run c.ini -o nano
    same "$(distinct nano/summary.csv variant status=skipped)" saxpy-registered-x1
    is_empty "$(distinct nano/summary.csv median status=skipped)"
    same "$(distinct nano/summary.csv note variant=saxpy-managed-prefetch-x1)" '"stream attach, since prefetch is unsupported"'
    JETMARK_DOUBLE=board=discrete jm 0 run c.ini -o discrete
    same "$(distinct discrete/summary.csv note variant=saxpy-managed-prefetch-x1)" prefetch
}

test_a_size_that_does_not_fit_is_skipped_not_shrunk() {
    config c.ini 'memory_budget = 1M' '[memcpy]' 'variants = d2d' 'sizes = 64K, 256K, 1M'
    jm 0 run c.ini -o run
    same "$(distinct run/summary.csv bytes status=skipped)" 1048576
    same "$(distinct run/summary.csv bytes flags=fits-l2)" 65536
    has out 'memory budget of 1MiB'
    jm 3 run c.ini -o none --only memcpy/d2d/1MiB
    has err 'every case was skipped'
}

test_managed_memory_stays_under_256_mib() {
    config c.ini 'memory_budget = 4G' '[memory]' 'variants = add-managed-x1' 'sizes = 128M'
    jm 3 run c.ini -o run
    has run/summary.csv '256MiB of managed memory'
}

test_a_case_too_slow_for_the_limit_is_skipped() {
    config c.ini 'case_limit = 7ms' '[launch]' 'variants = spin-100us, startup'
    JETMARK_DOUBLE=slow=spin_for jm 0 run c.ini -o run
    same "$(distinct run/summary.csv status variant=spin-100us)" skipped
}

test_the_stored_config_gives_the_same_cases() {
    everything
    jm 0 run all.ini -o run --only 'memcpy/h2d-*/1M' --only launch/null-kernel --only host/read/16MiB --repeats 1
    jm 0 run run/config.ini -o again
    same "$(distinct again/summary.csv case)" \
        'host/read/16MiB launch/null-kernel memcpy/h2d-pageable/1MiB memcpy/h2d-pinned/1MiB memcpy/h2d-registered/1MiB'
    cmp run/config.ini again/config.ini
}

test_report_is_made_again_from_two_files() {
    config c.ini '[host]' 'sizes = 16K, 64K'
    jm 0 run c.ini -o run
    mkdir bare
    cp run/run.csv run/repeats.csv bare
    jm 0 report bare -o drawn
    cmp run/summary.csv drawn/summary.csv
    cmp run/plots/host.svg drawn/plots/host.svg
    gnuplot -c "$ROOT/plots/curves.gp" run host >by-hand.svg
    diff <(grep -o '<text>.*' by-hand.svg) <(grep -o '<text>.*' run/plots/host.svg)
    has by-hand.svg '<text>'
    jm 0 report run --format csv
    cmp out run/summary.csv
}

test_without_gnuplot_the_csvs_are_still_written() {
    need_user
    config c.ini '[host]' 'variants = read' 'sizes = 16K, 64K'
    exits 0 as_user env PATH=/nonexistent "$JETMARK" run c.ini -o run --sysroot .
    has err 'apt-get install gnuplot-nox'
    same "$(distinct run/summary.csv status)" ok
    has run/report.html 'no plots'
}

test_a_terminal_gets_a_progress_bar() {
    command script -qec true /dev/null >/dev/null || skip "no terminal can be made here"
    config c.ini '[host]' 'variants = read' 'sizes = 16K'
    TERM=xterm script -qec "$JETMARK run c.ini -o run --sysroot ." /dev/null >screen
    matches screen '\[[#.]{20}\] +[0-9]+% +[0-9]+ s left'
    has screen $'\033[1m'
    NO_COLOR=1 TERM=xterm script -qec "$JETMARK report run" /dev/null >screen
    lacks screen $'\033[1m'
}
