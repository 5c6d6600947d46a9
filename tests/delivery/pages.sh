# shellcheck shell=bash disable=SC2119
# Each kind of page in a real browser, at the width of a laptop and of a phone.
# For a new kind, make the page and call looks_right on it.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
# shellcheck source=tests/pages/runs.sh
. "$ROOT/tests/pages/runs.sh"
# shellcheck source=tests/programs/soaking.sh
. "$ROOT/tests/programs/soaking.sh"
# shellcheck source=tests/programs/tuning.sh
. "$ROOT/tests/programs/tuning.sh"

# inspect PAGE...: leaves a line in ./faults for each thing that is wrong with them, and what was opened in ./seen.
inspect() {
    local page query='' kind path
    for page in "$@"; do query+="&page=$(realpath -e "$page")"; done
    # Chromium's sandbox refuses root, and the pages are the test's own.
    HOME=$WORK timeout 300 chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --no-first-run \
        --disable-background-networking --allow-file-access-from-files --user-data-dir="$WORK/.browser" \
        --dump-dom "file://$ROOT/tests/pages/inspect.html?$query" 2>browser.log |
        sed -n '/<pre id="findings">/,/<\/pre>/{s/.*<pre id="findings">//;/<\/pre>/!p}' >findings
    sed -n 's/^seen //p' findings >seen
    same "$(grep -c ' at 1366 px' seen) $(grep -c ' at 390 px' seen)" "$# $#"
    sed -n 's/^fault //p' findings >faults
    while read -r kind path; do
        [ "$kind" != file ] || [ -f "$path" ] || echo "the link to $path lands nowhere" >>faults
    done <findings
}

looks_right() {
    inspect "$@"
    [ ! -s faults ] || fail "$(head -n 20 faults)"
    lacks seen 'with 0 plots'
}

test_a_run() {
    jm 0 report "$ROOT/results/baselines/h100" -o h100
    config c.ini '[launch]' 'variants = null-*' '[memcpy]' 'sizes = 4K, 1M' '[memory]' 'sizes = 64K' '[power]' 'idle_time = 0'
    jm 0 run c.ini -o double
    looks_right {h100,double}/report.html
}

test_a_sweep() {
    board orin_nano_super
    brief 'cases = launch' 'load_time = 700ms' 'interval = 5ms'
    sweep 0 --modes 15W,25W,MAXN_SUPER --clocks dynamic,max
    three_boards
    jm 0 report nx
    looks_right {run,nx}/report.html
}

test_a_programs_run() {
    config c.ini '[power]' 'idle_time = 0'
    jm 0 run c.ini -o run -- "$BUILD/double/app" 10
    looks_right run/report.html
}

test_frames_with_an_account_and_in_stages() {
    need_nvtx
    once
    JETMARK_DOUBLE='cupti=pageable call-ns=5000' measure 0 account --frame frame --max-pause 1min -- "$BUILD/double/launcher" work busy
    untraced 0 staged --stage grab --stage infer --stage show --max-pause 1min -- "$BUILD/double/stages"
    has account/report.html 'the GPU works for'
    looks_right {account,staged}/report.html
}

test_a_soak_and_a_log() {
    soak_board
    jm 0 run soak.ini --sysroot board -o soaked --ambient 22 --duration 5s "${SPEED[@]}" -- "$ROOT/tests/programs/heating" 30
    tegrastats 0 900 '80 - 40 * exp(-t / 200)' >t.log
    jm 0 report t.log -o logged --ambient 22
    looks_right {soaked,logged}/report.html
}

test_language_models() {
    untraced 0 speed -- cat "$ROOT/tests/programs/llama-bench.md"
    FACTS=$'board,p3767-0005\nsoc,tegra234' made_up room '25W/max capacity device - total host bytes 6000000000' \
        '25W/max capacity device - block host bytes 5000000000'
    jm 0 report room
    inspect {speed,room}/report.html
    [ ! -s faults ] || fail "$(head -n 20 faults)"
}

test_comparisons() {
    three_boards
    jm 0 compare nx agx thor -o boards
    jm 0 compare 'nx:*' 'agx:*' 'The one on my desk, in its case=thor:*' -o settings
    jm 0 compare nx:15W/max nx:25W/max -o change
    jm 0 compare "$ROOT/results/baselines/h100" thor -o far-apart
    looks_right {boards,settings,change,far-apart}/report.html
}

test_many_settings_with_long_names() {
    local settings=() mhz
    for mhz in $(seq 330 60 1290); do
        settings+=("MODE_15W/gpu$mhz+emc2133+cpu1728 $mhz 2133 $((mhz / 12)) $((2 * mhz)) $((13 * mhz)) 20000 $((mhz / 30 + mhz % 7))")
    done
    made_up_board many p3701-0005 16 VDD_GPU_SOC+VDD_CPU_CV+VIN_SYS_5V0 "${settings[@]}"
    three_boards
    jm 0 report many
    jm 0 compare 'many:*gpu3*' 'thor:*' -o some
    looks_right {many,some}/report.html
}

test_checks() {
    upgraded_rack
    jm 1 check before/b4 after/b4 -o one
    jm 0 check before/b1 before/b2 -o same
    rm -r after/b6
    cp -r after/b1 'after/The robot in the corner of the second hall'
    jm 1 check before after -o rack
    config c.ini '[power]' 'idle_time = 0'
    jm 1 ab c.ini -o ab --metric 'latency:ms=(.+)' -- echo 10.0 --vs echo 12.0
    looks_right {one,same,rack,ab}/report.html
}

test_a_trend() {
    for i in 1 2 3 4 5 6 7 8; do
        FACTS=board,p3767-0005$'\n'started,2026-01-0$i usual "runs/$i" $((i < 5 ? 5000 : 9000)) 40
    done
    jm 0 trend runs -o trend
    looks_right trend/report.html
}

test_a_tuning_run() {
    orin
    tune 0 t.ini -o tuned --deadline 27ms --max-watts 15 --budget 6
    looks_right tuned/report.html
}

test_the_list_of_baselines() {
    three_boards
    jm 0 publish "$ROOT/results/baselines/h100" -o before/baselines
    mkdir after
    cp -r before/baselines after
    for run in nx agx thor; do jm 0 publish $run -o after/baselines; done
    looks_right {before,after}/baselines/index.html
}

test_each_check_can_fail() {
    local labels='<text x="9" y="20">one</text><text x="15" y="22">other</text><text x="620" y="50">too far right</text>' picture
    picture=$(base64 -w0 <<<"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 640 99'>$labels</svg>")
    cat >bad.html <<EOF
<!DOCTYPE html>
<p style="width: 420px; height: 900px"><a href="#gone">a</a> <a href="gone.html">b</a></p>
<p class="verdict">Too far down.</p>
<pre style="overflow: auto; width: 20px">A line that does not fit.</pre>
<img alt="plot" width="300" src="data:image/svg+xml;base64,$picture">
EOF
    inspect bad.html
    has faults '390 px: the page scrolls sideways'
    lacks faults '1366 px: the page scrolls sideways'
    has faults 'a &lt;pre&gt; scrolls sideways'
    has faults "'one' overlaps 'other'"
    has faults "'too far right' is cut off"
    has faults '390 px: text is only 7.5 px high'
    has faults 'the link #gone lands nowhere'
    has faults 'gone.html lands nowhere'
    same "$(grep -c 'the verdict is not on the first screen' faults)" 2
}
