# shellcheck shell=bash disable=SC2016,SC2034
# The manual's example, and the rules that keep benchmarks out of the harness.

copy_sources() {
    cp -r "$ROOT"/{Makefile,mk,scripts,harness,benchmarks,examples,tests,configs,plots,docs} .
    mkdir -p results/baselines
}

test_a_benchmark_takes_one_folder_or_file_and_one_line() {
    copy_sources
    eval "$(grep -o 'cp -r examples/[^`]*' docs/adding-a-benchmark.md)"
    grep -o 'GPU_BENCHMARK(clear[^`]*' docs/adding-a-benchmark.md >>benchmarks/table.h
    scripts/check-includes
        sed 's/clear_benchmark/wipe_benchmark/' examples/clear/clear.c >benchmarks/wipe.c
    echo 'GPU_BENCHMARK(wipe, "The same in one file, with no view")' >>benchmarks/table.h
    make -s -j2 WERROR=1 NVCC= CFLAGS=-O0 build/double/jetmark build/double/jetmark-worker build/unit/test_views >/dev/null
    JETMARK=$PWD/build/double/jetmark

    jm 0 run --only clear --repeats 3 -o clear
    same "$(distinct clear/summary.csv status) $(distinct clear/summary.csv variant)" 'ok pieces whole'
    matches out 'in 64 calls +[0-9.]+ [nµm]?s +[0-9.]+ GB/s'
    has clear/plots/clear-bandwidth.svg 'Clearing device memory'
    has clear/report.html 'How should I clear a buffer?'
    jm 0 advise clear --format csv
    has out ",clear/pieces/1MiB,time,ns,$(cells clear/summary.csv median case=clear/pieces/1MiB metric=time),"

        jm 0 run --only wipe --repeats 2 -o wipe
    matches out 'wipe.* [nµm]s'
    xmllint --noout wipe/plots/wipe.svg

    exits 0 tests/run build build/unit/test_views
    sed -i 's|clear/whole/1MiB|clear/hole/1MiB|' benchmarks/clear/view.c
    exits 1 tests/run build build/unit/test_views
    has out clear/hole/1MiB
}

# breaks FILE LINE FINDING: with that line added to the file, the check has that finding.
breaks() {
    mkdir -p "${1%/*}"
    [ ! -e "$1" ] || cp "$1" kept
    echo "$2" >>"$1"
    exits 1 scripts/check-includes
    matches err "$3"
    if [ -e kept ]; then mv kept "$1"; else rm "$1"; fi
}

test_each_include_rule_can_fail() {
    copy_sources
    exits 0 scripts/check-includes
    breaks harness/driver/store/new.c '#include "plan/config.h"' 'store/new.c:1: may not include'
    breaks harness/common/util/new.c '#include "driver/files/csv.h"' 'util/new.c:1: may not include'
    breaks harness/driver/cli/new.c '#include "measure/bench.h"' 'cli/new.c:1: may not include'
    breaks harness/driver/cli/new.c '#include "../../worker/say.h"' 'cli/new.c:1: includes .* no file'
    breaks harness/worker/new.c '#include "benchmarks/loop/loop.h"' 'worker/new.c:1: may not include'
    breaks harness/driver/new/new.c '' 'driver/new: is not in the table'
    breaks docs/architecture.md '| `harness/gone` | |' 'harness/gone: is in the table'
    breaks harness/driver/store/row.c '#include "store/series.h"' '^ +harness/driver/store/series$'
    breaks harness/worker/measure/new.c '#include <cuda_runtime_api.h>' 'measure/new.c:1: may not see CUDA'
    breaks benchmarks/new/view.c '#include <cupti.h>' 'new/view.c:1: may not see CUDA'
    breaks benchmarks/new/view.c '#include "gpu/gpu.h"' 'new/view.c:1: may not include'
    breaks benchmarks/new/new.c '#include "view/view.h"' 'new/new.c:1: may not include'
    for string in memcpy 'launch/null-*' 'loop:p50' 'see [alloc]' 'a, memory/%s' program; do
        breaks harness/driver/report/new.c "result_find('\"', \"$string\");" 'report/new.c:1: names a benchmark'
    done
    echo 'f("/sys/kernel/debug", "out of memory", "memory");  ' >harness/driver/report/new.c
    exits 0 scripts/check-includes
}
