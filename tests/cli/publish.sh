# shellcheck shell=bash
# publish, and run --like.

# shellcheck source=tests/pages/runs.sh
. "$ROOT/tests/pages/runs.sh"

# A run of the CPU's cases by the worker that has no CUDA in it, so nothing in it is a double's.
real_run() {
    config c.ini '[host]' 'variants = read' 'sizes = 16K, 64K' '[power]' 'idle_time = 0'
    JETMARK=$BUILD/no-cuda/jetmark jm 0 run c.ini -o "$1" "${@:2}"
}

test_a_baseline_holds_nothing_private() {
    real_run run --label 'marguerite on robot-lab-7, see /home/marguerite/notes.txt or m@example.org, MARGUERITE at 10.1.2.3:/mnt/example.org/x'
    sed -i 's/^sysroot,yes/sysroot,no/; s|^command,.*|command,jetmark run /home/marguerite/c.ini|' run/run.csv
    printf 'hostname,robot-lab-7\nserial_number,1421022012345\n' >>run/run.csv
    sed -i '2s|$|cannot open /home/marguerite/x on robot-lab-7|; 2s/,,cannot/,throttled,cannot/' run/repeats.csv
    echo '# by marguerite' >>run/config.ini
    echo marguerite >run/program.log
    jm 0 publish run
    has out 'It is marked: throttled'
    set -- results/baselines/*/
    finds_none -rliE 'marguerite|10\.1\.2\.3|robot-lab|1421022|example.org' results
    (cd "$1" && sha256sum --quiet -c SHA256SUMS)
    diff <(cut -d, -f1-11 run/repeats.csv) <(cut -d, -f1-11 "$1/repeats.csv")
    matches results/baselines/README.md '^\| \[.*\]\(\./.*/report.html\) .*\| throttled \|$'
    has results/baselines/index.html '<a href="./'
    jm 2 publish run
    has err 'never overwritten'
    echo 'x,y' >>"$1/run.csv"
    jm 0 publish run -o results/baselines/second
    same "$(grep -c 'edited' results/baselines/README.md)" 1
}

test_samples_are_thinned_and_a_strangers_readme_is_kept() {
    usual run 5000 40
    {
        echo setting,benchmark,variant,bytes,metric,timer,unit,repeat,index,value
        seq -f 'MAXN/max,launch,null-kernel,,call,host,ns,1,0,%g' 9000
    } >run/samples.csv
    mkdir baselines
    echo mine >baselines/README.md
    jm 0 publish run -o baselines/a
    same "$(cells baselines/a/samples.csv value | sed -n '1p;$p;$=' | paste -sd' ')" '1 8991 900'
    same "$(cat baselines/README.md)" mine
}

test_a_contributor_gets_a_place_among_jetsons_and_a_summary() {
    FACTS='board,a large GPU' made_up large 'default compute fp32 - throughput cupti GFLOP/s 60000'
    FACTS=board,p3701-0005 made_up agx 'MAXN/max compute fp32 - throughput cupti GFLOP/s 5200' 'MODE_15W/max compute fp32 - throughput cupti GFLOP/s 600'
    FACTS=board,p3767-0000 made_up nx '25W/max compute fp32 - throughput cupti GFLOP/s 1800'
    jm 0 publish large -o baselines/large
    has baselines/index.html 'jetmark has not measured a Jetson yet'
    jm 0 publish agx -o baselines/agx
    has out 'It is the first Jetson in the list'
    jm 0 publish nx -o baselines/nx
    has out 'FP32 arithmetic, 1.80 TFLOP/s: place 2 of 3'
    has baselines/index.html 'AGX Orin 64 GB MAXN/max leads in FP32 arithmetic (5.20 TFLOP/s)'
    matches baselines/nx/summary.md '^# Orin NX 16 GB$'
    has baselines/nx/summary.md '| 25W/max | 1.80 TFLOP/s |'
    sed '/^## Published by others/,$d' baselines/README.md >own
    sed '1,/^## Published by others/d' baselines/README.md >others
    lacks own github.com
    lacks others report.html
    has others '| 39.3 GB/s | PyTorch adds two arrays | [branes-ai/graphs](https://github.com/branes-ai/graphs) |'
}

test_what_is_not_real_or_not_finished_is_refused() {
    for pair in 'sysroot,yes:--sysroot' 'gpu_runtime,test-double:test double'; do
        FACTS=board,b$'\n'${pair%:*} usual run 5000 40
        jm 2 publish run
        has err "${pair#*:}"
    done
    usual run 5000 40
    sed -i s/complete/paused/ run/run.csv
    jm 2 publish run
    has err unfinished
    [ ! -e results ]
}

test_like_repeats_a_config_and_lists_what_differs() {
    real_run theirs --repeats 3
    sed -i 's/^kernel,.*/kernel,4.9.337-tegra/; s|^command,.*|command,jetmark run -o stolen --allow-reboot -- touch pwned|' theirs/run.csv
    jm 0 run --like theirs -o ours
    cmp theirs/config.ini ours/config.ini
    matches out '^- Linux .*, not 4.9.337-tegra'
    [ ! -e stolen ]
    [ ! -e pwned ]
    for key in 'program = touch pwned' 'output = stolen' 'allow_reboot = yes' 'sysroot = /'; do
        sed "s|^\[run\]|&\n$key|" ours/config.ini >theirs/config.ini
        jm 2 run --like theirs
        has err 'unknown key'
    done
}

test_every_copied_file_is_scrubbed_and_no_page_shows_a_password() {
    printf '#!/bin/sh\necho took 5\n' >app
    chmod +x app
    config c.ini '[power]' 'idle_time = 0'
    JETMARK=$BUILD/no-cuda/jetmark jm 0 run c.ini -o run --metric 'latency:ms=took (\d+)|/home/marguerite/x at 10.1.2.3' \
        --label 'on rtsp://admin:hunter2@cam/1' -- ./app 'rtsp://admin:hunter2@cam/1'
    has run/config.ini marguerite
    has run/report.html 'rtsp://admin:'
    finds_none -l hunter2 out run/report.html run/plots/*
    sed -i 's/^sysroot,yes/sysroot,no/' run/run.csv
    jm 0 publish run
    finds_none -rlE 'marguerite|10\.1\.2\.3|hunter2' results
}
