# shellcheck shell=bash
# health: the verdict on figures that others published.

# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"

# streamed BOARD GPU_MHZ EMC_MHZ GB_PER_S
streamed() {
    rm -rf run
    FACTS=board,$1 made_up run "M/max bandwidth copy-device 67108864 bandwidth cupti GB/s $4"
    observed run M/max "$2" "$3"
}

test_published_bandwidths_are_normal_and_55_percent_of_them_low() {
    while read -r module gpu_mhz emc_mhz figures; do
        for figure in $figures; do
            streamed "$module" "$gpu_mhz" "$emc_mhz" "$figure"
            jm 0 health run --format csv
            same "$figure $(cells out verdict unit=GB/s)" "$figure normal"
            streamed "$module" "$gpu_mhz" "$emc_mhz" "$(awk "BEGIN { print 0.55 * $figure }")"
            jm 1 health run
            matches out '^LOW: Memory bandwidth'
        done
    done <<'END'
p3767-0005 408 2133 39.3
p3767-0005 612 2133 62.5
p3767-0005 918 3199 95.5
p3767-0003 1020 3199 92.0
p3448-0000 921 1600 15.7 13.7
p2888-0004 1377 2133 113.9
p3767-0000 612 2133 60.3
p3767-0000 612 3199 65.0
p3767-0000 408 3199 43.3
p3767-0000 918 3199 88.5 91.6
p3701-0005 408 2133 80.3
p3701-0005 612 3199 124.4
p3701-0005 816 3199 169.6
p3701-0005 1300 3199 188.5 187.47 182.72 182.62 166.22 164.47 159.9 189.7 152.8
p3834-0008 1575 4266 258.23 250.32 233.69 236.10 212
END
}

test_with_no_basis_it_says_unknown() {
    streamed p9999-0000 900 3199 5
    jm 0 health run
    matches out '^UNKNOWN'
    streamed p3767-0005 918 3199 500
    jm 0 health run --format csv
    same "$(distinct out verdict)" unknown
}

test_published_matrix_products_are_normal_and_a_tenth_of_the_peak_low() {
    while read -r module gpu_mhz figure status verdict; do
        rm -rf run
        FACTS=board,$module made_up run "M/max compute gemm-fp16-4096 - throughput cupti GFLOP/s $figure"
        observed run M/max "$gpu_mhz" 3199
        jm "$status" health run --format csv
        same "$module $figure $(cells out verdict case=compute/gemm-fp16-4096)" "$module $figure $verdict"
    done <<'END'
p3767-0005 918 7960 0 normal
p3767-0005 1020 7960 0 normal
p3767-0005 1020 10910 0 normal
p3767-0005 612 3980 0 normal
p3767-0005 918 5540 0 normal
p3767-0005 1020 4540 0 normal
p3767-0005 1020 1670 1 low
p3701-0005 1300 33400 0 normal
p3701-0005 1300 15000 1 low
p3834-0008 1575 110600 0 normal
END
}

test_normal_needs_every_rate_that_the_gpu_has() {
    local rates=('M/max bandwidth copy-device 67108864 bandwidth cupti GB/s 20' 'M/max compute fp32 - throughput cupti GFLOP/s 230')
    FACTS=board,p3448-0000 made_up nano "${rates[@]}"
    observed nano M/max 921 1600
    jm 0 health nano
    matches out '^NORMAL'
    made_up orin "${rates[0]/%20/60}" "${rates[1]/%230/1200}"
    observed orin M/max 612 2133
    jm 0 health orin
    has out 'UNKNOWN: FP16 matrix product cannot be judged: not measured.'
}

# unlisted SOC BUS_BITS_BY_CUDA GB_PER_S
unlisted() {
    rm -rf run
    FACTS=$(printf '%s\n' board,p9999-0000 module,p9999-0000 "soc,$1" "cuda_says_bus_bits,$2" gpu_multiprocessors,8) \
        made_up run "M/max bandwidth copy-device 67108864 bandwidth cupti GB/s $3" 'M/max compute fp32 - throughput cupti GFLOP/s 2000' \
        'M/max compute gemm-fp16-4096 - throughput cupti GFLOP/s 9000'
    printf '%s\n' setting,gpu_hz,emc_hz,gpu_multiprocessors M/max,1e9,3199e6,8 >run/settings.csv
}

test_an_unlisted_module_goes_by_what_the_device_reports_or_is_unknown() {
    unlisted tegra234 128 90
    jm 0 health run
    matches out '^NORMAL'
    unlisted tegra234 128 9
    jm 1 health run
    unlisted tegra234 0 9
    jm 0 health run
    matches out '^UNKNOWN: Memory bandwidth .* memory bus is not known'
}

test_the_usual_configs_have_its_cases_and_it_takes_no_options_for_a_stored_run() {
    for name in quick default full health; do
        jm 0 list $name --format csv
        for case in launch/null-kernel bandwidth/copy-device/64MiB compute/fp32 compute/gemm-fp16-4096; do has out $case; done
    done
    streamed p3767-0005 918 3199 95
    jm 2 health run --repeats 3
}

test_what_could_not_be_judged_is_never_normal() {
    launch='M/max launch null-kernel - round_trip host ns 20000'
    fp32='M/max compute fp32 - throughput cupti GFLOP/s 1800'
    for row in 'GB/s failed' 'GB/s 500' 'MB/s 20000'; do
        made_up run "$launch" "$fp32" "M/max bandwidth copy-device 67108864 bandwidth cupti $row"
        observed run M/max 918 3199
        jm 0 health run
        matches out '^UNKNOWN: Memory bandwidth cannot be judged'
        rm -r run
    done
    made_up run "$launch"
    jm 0 health run
    matches out '^UNKNOWN'
}

test_a_slow_cpu_is_no_fault_and_heat_in_any_setting_is_said() {
    made_up run {A/max,B/max,A/cpu115}' '{'bandwidth copy-device 67108864 bandwidth cupti GB/s 95','compute '{'fp32 - throughput cupti GFLOP/s 1800','gemm-fp16-4096 - throughput cupti GFLOP/s 7900'}} \
        'A/cpu115 launch null-kernel - round_trip host ns 2e5'
    printf '%s\n' setting,gpu_hz,emc_hz,flags {A/max,A/cpu115},918e6,3199e6, B/max,918e6,3199e6,hot >run/settings.csv
    jm 0 health run
    matches out '^NORMAL.*held back by heat in B/max'
}

test_the_reference_tables_are_read_as_numbers_or_refused() {
    mkdir bin
    cp -rL "$BUILD"/double/{jetmark,share} bin
    streamed p3767-0005 918 3199 50
    sed -i 's/,/;/g; s/\([0-9]\)\.\([0-9]\)/\1,\2/g' bin/share/reference/expected.csv
    sed -i 's/\(published\|arithmetic\|baseline\);.*/\1;cut/' bin/share/reference/expected.csv
    JETMARK=bin/jetmark jm 1 health run
    has out '94.0 GB/s is expected'
    sed -i 's/0,92/most/' bin/share/reference/expected.csv
    JETMARK=bin/jetmark jm 0 health run
    matches out '^UNKNOWN'
    has err 'expected.csv:5'
    echo Total,,,132 >>bin/share/reference/modules.csv
    JETMARK=bin/jetmark jm 0 health run
    matches err 'modules.csv:[0-9]+: the source is empty'
}
