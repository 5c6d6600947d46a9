# shellcheck shell=bash
# The benchmarks beyond launch, memcpy and memory: what each counts, and that each notices a wrong result.

all_of_them() {
    config c.ini '[launch]' 'variants = graph-*, poll-flag, resident, args-*, idle-10ms' '[bandwidth]' 'sizes = 4K, 512K' \
        '[latency]' 'sizes = 4K, 4M' '[compute]' 'variants = fp*, *-256, *fp16-4096' '[alloc]' 'sizes = 4K, 64K' \
        '[loop]' 'variants = *1khz' '[contention]' 'sizes = 512K' '[conv]' 'variants = depthwise-256, 3x3-64' '[stress]' 'sizes = 512K'
}

test_every_case_verifies_and_is_drawn() {
    all_of_them
    jm 0 run c.ini -o run --repeats 1
    same "$(distinct run/summary.csv metric status=skipped benchmark=loop)" 'p99 p999 wake_p99 work_p99'
    same "$(distinct run/summary.csv variant status=skipped benchmark=compute)" 'gemm-fp16-4096 gemm-fp8-256'
    same "$(distinct run/summary.csv status benchmark=bandwidth) $(distinct run/summary.csv status benchmark=launch)" 'ok ok'
    for plot in launch-ladder bandwidth-device bandwidth-kinds latency compute roofline alloc loop; do
        xmllint --noout "run/plots/$plot.svg"
    done
    matches <(cells run/summary.csv note variant=gpu-1khz metric=p50) SCHED_
}

test_a_nano_skips_what_it_lacks() {
    all_of_them
    JETMARK_DOUBLE=board=nano jm 0 run c.ini -o run --repeats 1 --timer events --only 'alloc/*/4K' --only 'bandwidth/read-*/4K' --only 'compute/*int8-256'
    same "$(distinct run/summary.csv variant status=skipped)" 'gemm-int8-256 pool read-malloc read-registered registered'
}

test_bytes_and_operations_are_counted_as_documented() {
    config c.ini '[bandwidth]' 'variants = *-device' 'sizes = 1M' '[latency]' 'sizes = 4K' '[compute]' 'variants = fp*, gemm-int8-256'
    JETMARK_DOUBLE=kernel-ns=4096 jm 0 run c.ini -o run --repeats 1
    # 2 multiprocessors of 1024 threads do one round of 512 multiply-adds.
    same "$(cells run/summary.csv median timer=cupti | paste -sd' ')" '256 256 512 768 512 0.5 0.5 512 1024 8192'
}

test_the_prefetching_copy_runs_one_block_on_a_multiprocessor() {
    config c.ini '[bandwidth]' 'variants = copy-prefetch-device' 'sizes = 4K, 512K'
    # All but the last block on each of 2 multiprocessors prefetch.
    for board in orin:0 nano:32769 discrete:83969; do
        name=${board%:*}
        JETMARK_DOUBLE="board=$name shape=prefetching_copy log=$PWD/$name.log" jm 0 run c.ini -o "$name" --repeats 1
        same "$(grep blocks "$name.log" | sort -u)" "32 blocks of 1024, ${board#*:} shared, 30720 prefetches"
    done
    same "$(cells orin/summary.csv note timer=cupti | paste -sd,)" 'the plain copy,'
}

test_each_wrong_result_is_noticed() {
    all_of_them
    while read -r script case; do
        rm -rf run
        JETMARK_DOUBLE=$script jm 3 run c.ini -o run --repeats 1 --only "$case"
        same "$script $(distinct run/summary.csv status)" "$script failed"
    done <<'END'
wrong=stream_read bandwidth/read-device/512K
wrong=stream_write bandwidth/write-pinned/4K
wrong=stream_copy bandwidth/copy-managed/4K
wrong=stream_triad bandwidth/triad-device/512K
wrong=cached_read bandwidth/read-device/4K
idle=cached_write bandwidth/write-device/4K
idle=cached_copy bandwidth/copy-device/4K
idle=cached_triad bandwidth/triad-device/4K
wrong=prefetching_copy bandwidth/copy-prefetch-device/512K
idle=cached_copy bandwidth/copy-prefetch-device/4K
idle=stream_copy contention/copy-alone
idle=chase_chain latency/device/4K
idle=fma_fp32 compute/fp32
wrong=fma_fp16 compute/fp16
blas=wrong compute/gemm-fp16-256
blas=wrong compute/gemm-fp16-random-256
blas=wrong compute/gemm-int8-random-256
blas=wrong compute/gemm-bf16-256
blas=wrong compute/gemm-tf32-256
cudnn=wrong conv/depthwise-256
idle=read_shared bandwidth/read-shared
idle=stream_copy stress
idle=fill_pattern alloc/device/4K
wrong=add_one loop/gpu-1khz
idle=graphs launch/graph-100
idle=wait_and_echo launch/resident
END
}

test_a_result_that_all_cores_check_passes_only_when_right() {
    config c.ini '[memory]' 'variants = saxpy-registered-x1' 'sizes = 16M'
    jm 0 run c.ini -o right --repeats 1
    same "$(distinct right/summary.csv status)" ok
    JETMARK_DOUBLE=wrong=saxpy jm 3 run c.ini -o wrong --repeats 1
    matches wrong/summary.csv 'wrong result in [0-9]+ of 4194304 elements'
}

test_a_loop_tells_lateness_from_work_and_counts_misses() {
    config c.ini '[loop]' 'variants = gpu-1khz' 'sample_time = 30ms'
    JETMARK_DOUBLE=slow=add_one jm 0 run c.ini -o run --repeats 1
    figure() { cells run/repeats.csv "${2:-median}" "metric=$1"; }
    same "$(figure missed) $(figure missed_in_a_row)" "$(figure p50 samples) $(figure p50 samples)"
    holds "$(figure work_p50) >= 2e6 && $(figure wake_max) >= 2e6 && $(figure max) >= $(figure wake_max) + 2e6"
}

test_the_cpu_control_needs_no_gpu() {
    JETMARK_DOUBLE=driver=none jm 0 run quick -o run --only loop/cpu-1khz --repeats 1
    same "$(cells run/summary.csv status metric=p50)" ok
}

test_a_convolution_records_its_library_and_an_upgrade_is_named() {
    config c.ini '[conv]' 'variants = depthwise-256, 3x3-64'
    JETMARK_DOUBLE='cudnn=8201 kernel-ns=1000' jm 0 run c.ini -o old
    JETMARK_DOUBLE='cudnn=90300 kernel-ns=2000' jm 0 run c.ini -o new
    same "$(fact old cudnn) $(fact new cudnn) $(distinct new/summary.csv variant status=skipped)" '8.2.1 9.3.0 3x3-64'
    # 40 by 40 by 256 sums of 9 products.
    same "$(cells old/summary.csv median metric=throughput timer=cupti status=ok)" 7372.8
    jm 1 check old new
    has out '9.3.0, not 8.2.1'
}

test_a_convolution_takes_the_fastest_engine_and_the_older_interface_only_without_one() {
    config c.ini '[conv]' 'variants = depthwise-256'
    JETMARK_DOUBLE=slow=engine jm 0 run c.ini -o new --repeats 1
    has new/summary.csv 'cuDNN 9.3.0, the engine that it ranks 3'
    JETMARK_DOUBLE=cudnn=7605 jm 0 run c.ini -o old --repeats 1
    has old/summary.csv 'cuDNN 7.6.5, implicit GEMM'
}

test_each_way_of_sharing_is_measured_or_skipped_with_its_reason() {
    [ "$(nproc)" -ge 2 ] || skip 'needs two cores'
    config c.ini '[sharing]' 'variants = alone, *-1ms'
    JETMARK_DOUBLE=no-priorities jm 0 run c.ini -o run --repeats 1
    same "$(distinct run/summary.csv variant metric=p50 status=ok)" 'alone process-1ms stream-1ms'
    has <(cells run/summary.csv note variant=green-1ms) 'no green contexts'
    has <(cells run/summary.csv note variant=priority-1ms) 'no priorities'
    holds "$(cells run/summary.csv median variant=alone metric=p50) >= 20e3 && $(cells run/summary.csv median variant=bulk-1ms) > 0"
    echo 'sample_time = 1ms' >>c.ini
    jm 0 run c.ini -o tail --repeats 1 --only sharing/alone
    same "$(cells tail/repeats.csv samples metric=p99 status=ok)" 300
    sed -i '$d' c.ini
    JETMARK_DOUBLE=idle=spin_block jm 3 run c.ini -o idle --repeats 1 --only sharing/alone --only sharing/priority-1ms
    same "$(distinct idle/summary.csv status)" failed
}

test_cases_that_use_further_streams_follow_the_others() {
    config c.ini '[stress]' 'sizes = 512K' '[launch]' 'variants = graph-*' '[bandwidth]' 'variants = read-device' 'sizes = 4K, 8K, 16K'
    JETMARK_DOUBLE="log=$PWD/log" jm 0 run c.ini -o run --repeats 3 --timer events
    # In each process, no graph's kernel is launched after the first of stress's copies.
    same "$(awk '/^process/ { late = 0 } /stream_copy/ { late = 1; copies++ } late && /store_value/ { bad++ } END { print (copies > 0), bad + 0 }' log)" '1 0'
}

test_cudnn_is_skipped_where_it_would_not_fit_and_may_take_long_to_load() {
    config c.ini 'memory_budget = 400MiB' 'case_limit = 1ms' '[conv]' 'variants = depthwise-256'
    JETMARK_DOUBLE=cudnn=8201 jm 3 run c.ini -o small --repeats 1
    has <(cells small/summary.csv note status=skipped) 'cuDNN takes up to 1280MiB to load'
        # No machine is fast enough for that limit. The worker can say so only if it was left to finish loading.
    JETMARK_DOUBLE='cudnn=90300 cudnn-load-ms=2800' jm 3 run c.ini -o slow --repeats 1
    same "$(distinct slow/summary.csv status)" skipped
    has slow/summary.csv 'too long for a case_limit'

}
