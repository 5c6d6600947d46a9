# shellcheck shell=bash
# export. tests/delivery/trackers.sh gives the same formats to other people's checkers.

# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"

# Two runs whose names go against their dates. The newer has a row that failed and one with no better direction.
history() {
    FACTS=$'board,b\nstarted,2026-03-01T12:00:00+02:00\nlabel,first' usual runs/z 5000 40
    FACTS=$'board,b\nstarted,2026-03-02T10:00:00Z\nlabel,second' usual runs/a 6000 failed 'MAXN/max host copy 4096 power sensor W 7'
}

test_csv_is_one_table_in_time_order() {
    history
    jm 0 export runs --to csv
    same "$(head -n 1 out)" date,board,setting,case,metric,timer,unit,status,repeats,median,ci_low,ci_high,run,label,valid,flags
    same "$(sed -n 2p out)" 2026-03-01T10:00:00Z,b,MAXN/max,launch/null-kernel,call,host,ns,ok,5,5000,4951.034,5049.198,z,first,yes,
    same "$(cells out median metric=call | paste -sd' ')" '5000 6000'
    matches out ',memcpy/d2d/64MiB,bandwidth,host,GB/s,failed,5,,,,a,second,no,$'
    same "$(wc -l <out)" 10
    mv out printed
    jm 0 export runs --to csv -o folder
    cmp printed folder/history.csv
}

test_bencher_gets_the_newest_runs_figures() {
    history
    jm 0 export runs --to bencher
    has err 'the newest, runs/a'
    has out '"MAXN/max launch/null-kernel call (host)": {"latency": {"value": 6000, "lower_value": 5941.24, "upper_value": 6059.038}},'
    has out '"MAXN/max memcpy/d2d/1MiB bandwidth (host)": {"throughput-gb-s": {"value": 20,'
    has out '{"watts": {"value": 7,'
    lacks out 64MiB
}

test_github_gets_a_file_for_each_direction() {
    history
    jm 0 export runs --to github -o folder
    same "$(grep -oP '"value": \K\d+' folder/smaller-is-better.json | paste -sd' ')" '6000 900'
    same "$(paste -sd' ' folder/bigger-is-better.json)" \
        '[   {"name": "MAXN/max memcpy/d2d/1MiB bandwidth (host)", "unit": "GB/s", "value": 20, "range": "± 0.196", "extra": "median of 5 repeats"} ]'
    made_up times 'default launch null-kernel - call host ns 5000'
    jm 0 export times --to github -o folder
    same "$(cat folder/bigger-is-better.json)" '[]'
}

test_prometheus_gets_base_units() {
    history
    jm 0 export runs --to prometheus
    has out 'jetmark_time_seconds{board="b",setting="MAXN/max",case="launch/null-kernel",metric="call",timer="host"} 6e-06'
    matches out '^jetmark_ci_low_time_seconds\{.*"call".*\} 5\.9412[0-9]*e-06$'
    matches out '^jetmark_bandwidth_bytes_per_second\{.*1MiB.*\} 2e\+10$'
    has out 'jetmark_failed_rows{board="b"} 1'
    has out 'jetmark_start_time_seconds{board="b"} 1772445600'
    lacks out 64MiB
}

test_a_label_or_a_name_stays_text() {
    FACTS=$'board,"b\\"",x=""1"\nlabel,"=cmd|x,""y"""' made_up '@run,1' 'default launch null-kernel - call host ns 5000'
    jm 0 export '@run,1' --to csv
    has out ',"b\"",x=""1",default,'
    has out ",\"'@run,1\",\"'=cmd|x,\"\"y\"\"\""
    jm 0 export '@run,1' --to prometheus
    has out 'jetmark_failed_rows{board="b\\\",x=\"1"} 0'
}

test_bad_usage_writes_nothing() {
    history
    jm 2 export runs --to xml -o folder
    has err 'csv, bencher, github or prometheus'
    jm 2 export runs -o folder
    echo broken >runs/a/repeats.csv
    jm 2 export runs --to csv -o folder
    has err runs/a/repeats.csv
    [ ! -e folder ] || fail 'it wrote a folder'
}
