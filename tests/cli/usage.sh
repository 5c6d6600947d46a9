# shellcheck shell=bash
# The command line and the config file, used rightly and wrongly.

test_help_and_version() {
    jm 0 --version
    matches out '^jetmark [0-9]+\.[0-9]+\.[0-9]+$'
    jm 0 --help
    mapfile -t commands < <(sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p' out)
    holds "${#commands[@]} >= 4"
    for command in "${commands[@]}"; do
        jm 0 "$command" --help
        has out "Usage: jetmark $command"
    done
    jm 2
    has err Usage
}

test_mistakes_on_the_command_line() {
    while IFS='|' read -r words message; do
        # shellcheck disable=SC2086 # a list of words
        jm 2 $words
        has err "$message"
    done <<'END'
runn|did you mean 'run'
run --repeat 3|did you mean '--repeats'
run quik|did you mean 'quick'
run --only launch/nul-kernel|did you mean 'launch/null-kernel'
run --only memcpy/h2d-pined/64MiB|did you mean 'memcpy/h2d-pinned/64MiB'
run --only memcpy/d2d/60MB|write it as 64MiB
run --repeats 0|--repeats: '0' is not a whole number from 1 to 1000
run --repeats|--repeats
run --timer wall|use one of auto, cupti, events
run --label a --label b|given twice
run quick host|unexpected 'host'
list --format xml|use one of text, csv, markdown
info --repeats 3|does not go with info
report|usage is: jetmark report RUN
report nowhere|nowhere is not a run
END
    test ! -e results
}

test_mistakes_in_a_config_are_placed() {
    while IFS='|' read -r text message; do
        printf '%b\n' "$text" >c.ini
        jm 2 run c.ini
        has err "$message"
    done <<'END'
[run]\nrepeets = 3|c.ini:2: unknown key 'repeets' in [run]; did you mean 'repeats'?
[run]\n\n[lanch]|c.ini:3: unknown section [lanch]; did you mean [launch]?
[memcpy]\n\nvariants = h2d-pined|c.ini:3: memcpy has no variant 'h2d-pined'; did you mean 'h2d-pinned'?
[memcpy]\nsizes = 3MB|c.ini:2: sizes: '3MB' is not a size
[memcpy]\nsizes = 64MB|c.ini:2: sizes: '64MB' is not a size
[memcpy]\nsizes = 1M..4K|runs backwards
[launch]\nsizes = 1M|have no size
[launch]\nrepeats = 2|it belongs under [run]
[run]\nwarmup = 5|write it with a unit
[run]\nseed = 1\nSeed = 2|c.ini:3: 'seed' is already given on line 2
repeats = 2|c.ini:1: a key comes before any section
[run|c.ini:1: a section heading ends with ']'
[run]\nrepeats 2|c.ini:2: cannot read 'repeats 2'
[run]|names no benchmark
[run]\nrepeats = 1000\n[memory]|the limit is 300000
END
    test ! -e results
}

test_an_existing_run_is_never_overwritten() {
    config c.ini '[host]' 'variants = read' 'sizes = 16K'
    jm 0 run c.ini -o run
    cp -r run before
    jm 2 run c.ini -o run
    has err 'never overwritten'
    diff -r before run
    jm 0 run c.ini
    jm 0 run c.ini
    same "$(find results -name run.csv | wc -l)" 2
}

test_list() {
    jm 0 list --format csv
    same "$(cells out case | grep -c ^memcpy/)" 90
    same "$(cells out case | grep -c ^memory/)" 112
    same "$(cells out needs case=host/copy/64MiB)" cpu
    jm 0 list host --format markdown
    has out '| host/copy/64MiB | cpu |'
    lacks out memcpy/
    for name in "$ROOT"/configs/*.ini; do
        jm 0 list "$name"
    done
}

test_info() {
    JETMARK_DOUBLE=board=nano jm 0 info --format csv
    same "$(cells out value key=gpu_architecture)" sm_53
    same "$(cells out value key=gpu_concurrent_managed_access)" 0
    is_empty "$(cells out value key=cuda_says_memory_khz)"
    holds "$(cells out value key=cpu_cores) >= 1"
}
