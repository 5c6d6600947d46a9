# shellcheck shell=bash
# Whatever goes wrong becomes a labelled row or the named fallback, and never a number.

# try SCRIPT STATUS [OPTION]...: a few cases of each benchmark, under one of the double's scripts.
try() {
    config c.ini 'case_limit = 600ms' '[launch]' 'variants = null-kernel, spin-100us' \
        '[memcpy]' 'variants = h2d-pinned, d2h-pinned' 'sizes = 4K, 16K' \
        '[memory]' 'variants = add-managed-x1, saxpy-managed-x1' 'sizes = 64K' '[host]' 'variants = read' 'sizes = 16K'
    rm -rf run
    JETMARK_DOUBLE=$1 jm "$2" run c.ini -o run --repeats 1 "${@:3}"
    same "$(cells run/repeats.csv case | wc -l)" 32
    is_empty "$(cells_if_any run/repeats.csv median status=failed)"
    is_empty "$(cells_if_any run/summary.csv median status=failed)"
}

failed() {
    same "$(distinct run/summary.csv case status=failed)" "$1"
    cells run/summary.csv note status=failed >notes
    finds_none -vF -- "$2" notes
}

test_failed_allocation() {
    try alloc-fails=16384 3
    failed 'memcpy/d2h-pinned/16KiB memcpy/h2d-pinned/16KiB' 'out of memory'
}

test_corrupted_copy() {
    try corrupt-copy=4096 3
    failed 'memcpy/d2h-pinned/4KiB memcpy/h2d-pinned/4KiB' 'wrong result'
}

test_wrong_result() {
    try wrong=saxpy 3
    failed memory/saxpy-managed-x1/64KiB 'wrong result in 8 of 16384'
}

test_kernel_that_computes_nothing() {
    try idle=add_vectors 3
    failed memory/add-managed-x1/64KiB 'wrong result in 16384 of 16384'
}

test_checking_kernel_that_computes_nothing() {
    try idle=count_matches 3
    failed 'memcpy/h2d-pinned/16KiB memcpy/h2d-pinned/4KiB' 'only 0 of'
}

test_gpu_that_computes_nothing() {
    try idle=all 3
    same "$(distinct run/summary.csv benchmark status=ok)" host
    has out 'reports success but kernels compute nothing'
}

test_wrong_architecture() {
    try wrong-arch 3
    same "$(distinct run/summary.csv benchmark status=ok)" host
    has out 'wrong architecture'
    has out 'make CUDA_ARCHS=87'
}

test_crash() {
    try crash=spin_for 3
    failed launch/spin-100us 'crashed'
}

test_crash_while_opening_the_gpu() {
    try crash=store_value 3
    same "$(distinct run/summary.csv benchmark status=ok)" host
    has out 'while opening the GPU'
}

test_hang() {
    try hang=spin_for 3
    failed launch/spin-100us 'hung and was killed'
}

test_sticky_error_gets_a_new_worker() {
    try sticky=spin_for 3
    failed launch/spin-100us 'illegal memory access'
}

test_cupti_that_does_not_start_falls_back_to_events() {
    for fault in refuse:'needs root' crash:crashed busy:'another profiler' silent:'recorded 0 kernels'; do
        try "cupti=${fault%%:*}" 0
        same "$(distinct run/summary.csv timer) $(distinct run/summary.csv status)" 'events host ok'
        has err "${fault#*:}"
        has run/run.csv timer_fallback
    done
}

test_fallback_is_said_once_with_a_sudo_line_that_works() {
    config 'my config.ini' '[launch]' 'variants = null-kernel'
    JETMARK_DOUBLE=cupti=refuse jm 0 run 'my config.ini' -o run --repeats 3
    same "$(grep -c 'CUDA events' err)" 1
    line=$(sed -n -E 's/.*to get CUPTI: *(sudo )?//p' err)
    same "$line" "$JETMARK --sysroot $WORK/.root run 'my config.ini' --repeats 3"
    exits 0 sh -c "$line"
    same "$(distinct results/*/summary.csv timer)" 'cupti host'
}

test_timer_cupti_does_not_fall_back() {
    for fault in refuse crash; do
        try cupti=$fault 3 --timer cupti
        same "$(distinct run/summary.csv status timer=cupti) $(distinct run/summary.csv status timer=host)" 'failed ok'
        lacks run/repeats.csv ,events,
    done
}

test_timer_events_leaves_cupti_alone() {
    try "cupti=crash log=$PWD/log" 0 --timer events
    lacks log subscribe
}

test_bad_records_fail_only_the_device_rows() {
    for fault in drop:dropped lose:'recorded 0 kernels' untimed:'no times' stretch:'took the host'; do
        try "cupti-${fault%%:*}=spin_for" 3
        failed launch/spin-100us "${fault#*:}"
        same "$(distinct run/summary.csv timer status=failed)" cupti
    done
    try cupti-lose=copies 3
    same "$(distinct run/summary.csv benchmark status=failed)" memcpy
}

test_no_gpu() {
    for JETMARK in "$BUILD/double/jetmark" "$BUILD/no-cuda/jetmark"; do
        export JETMARK_DOUBLE=driver=none
        rm -rf run
        jm 0 run quick -o run --repeats 1
        has err 'no GPU'
        has err 'baselines/h100/report.html'
        same "$(distinct run/summary.csv benchmark status=ok)" host
        test -s run/plots/host.svg
        jm 3 run --only launch/null-kernel -o named
        matches err 'no NVIDIA driver|without a CUDA toolkit'
        test ! -e named
        config c.ini '[launch]' '[host]'
        jm 3 run c.ini
    done
}

test_each_cause_of_no_gpu_has_its_remedy() {
    JETMARK_DOUBLE=driver=old jm 3 run --only launch
    has err 'driver supports CUDA 11.4 but jetmark was built with 12.6'
    JETMARK_DOUBLE=driver=denied jm 3 run --only launch
    has err 'video and render'
}

test_a_resume_without_the_right_to_cupti_spoils_nothing() {
    config c.ini '[launch]' 'variants = null-kernel' '[power]' 'idle_time = 0'
    jm 0 run c.ini -o run --repeats 3
    sed -i '/^default,launch,null-kernel,,[^,]*,[^,]*,[^,]*,3,/d' run/repeats.csv run/samples.csv
    sed -i '$d' run/finished.csv
    sed -i 's/^state,.*/state,running/' run/run.csv
    JETMARK_DOUBLE=cupti=refuse jm 3 run --resume run
    has err 'CUPTI needs root'
    jm 0 run --resume run
    same "$(distinct run/summary.csv status timer=cupti) $(distinct run/summary.csv repeats timer=cupti)" 'ok 3'
}
