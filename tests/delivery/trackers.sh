# shellcheck shell=bash disable=SC2016
# What export writes and the example workflows, given to other people's checkers; and the workflows' own steps.

# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"
# shellcheck source=tests/programs/fetch.sh
. "$ROOT/tests/programs/fetch.sh"

# runs/measured has every built-in case, and runs/odd has awkward text, a failed row and rows with no interval.
make_runs() {
    jm 0 run quick -o runs/measured --repeats 2
    FACTS=$'board,"a ""b"" \\ \té}"' REPEATS=1 usual runs/odd 5000 failed 'MAXN/max host copy - power sensor W 7' \
        'MAXN/max host copy - energy sensor J 2' 'MAXN/max program app - missed host count 0' \
        'MAXN/max program app - rate host frames/s 30' 'MAXN/max kernel k - share cupti % 12'
}

# The package is only unpacked, since installing it would start a server.
test_promtool_accepts_the_metrics() {
    fetch prometheus from_debian prometheus
    make_runs
    for run in runs/*; do
        jm 0 export "$run" --to prometheus -o exported
        has exported/jetmark.prom 'jetmark_time_seconds{'
        exits 0 "$CACHE/prometheus/usr/bin/promtool" check metrics <exported/jetmark.prom
    done
}

# The rules are those of Bencher's bmf.json and of github-action-benchmark's custom formats.
test_the_json_has_the_shape_that_each_tracker_reads() {
    make_runs
    for run in runs/*; do
        jm 0 export "$run" --to bencher -o exported
        jm 0 export "$run" --to github -o exported
        jm 0 export "$run" --to csv -o exported
        exits 0 python3 - <<'END'
import csv, json, math

def load(name):
    return json.load(open("exported/" + name, encoding="utf-8"))

def is_number(value):
    return type(value) in (int, float) and math.isfinite(value)

rows = {"{setting} {case} {metric} ({timer})".format(**row): row
        for row in csv.DictReader(open("exported/history.csv", encoding="utf-8")) if row["status"] == "ok"}
bencher = load("bencher.json")
assert bencher.keys() == rows.keys()
for name, measures in bencher.items():
    (metric,) = measures.values()
    assert set(metric) <= {"value", "lower_value", "upper_value"} and all(map(is_number, metric.values()))
    assert metric["value"] == float(rows[name]["median"])
for file, belongs in ("smaller", lambda unit: unit in ("ns", "J")), ("bigger", lambda unit: unit.endswith("/s")):
    entries = load(file + "-is-better.json")
    assert entries and sorted(e["name"] for e in entries) == sorted(n for n in rows if belongs(rows[n]["unit"]))
    for entry in entries:
        row = rows[entry.pop("name")]
        assert entry.pop("value") == float(row["median"]) and entry.pop("unit") == row["unit"]
        assert set(entry) <= {"range", "extra"} and all(type(text) is str for text in entry.values())
END
    done
}

test_actionlint_accepts_the_workflows() {
    fetch actionlint from_conda actionlint=1.7.12 shellcheck
    printf 'self-hosted-runner:\n  labels: [jetson]\n' >lint.yaml
    PATH=$CACHE/actionlint/bin:$PATH exits 0 actionlint -config-file lint.yaml "$ROOT"/examples/workflows/*.yml
}

# job WORKFLOW: runs its scripts in order as a runner would, and prints their exit statuses.
job() {
    rm -f step-* summary outputs
    : >variables
    awk '/^ *run: \|$/ { file = "step-" ++count; next } !/^          / { file = "" } file { print >file }' \
        "$ROOT/examples/workflows/$1.yml"
    for step in step-*; do
        local status=0
        mapfile -t variables <variables
        env HOME="$PWD/home" PATH="$PWD/bin:$PATH" GITHUB_ENV=variables GITHUB_STEP_SUMMARY=summary GITHUB_OUTPUT=outputs \
            GITHUB_SHA="${GITHUB_SHA_OF_TEST:-0123456789abcdef}" \
            GITHUB_RUN_ATTEMPT=1 "${variables[@]}" bash -e "$step" >&2 || status=$?
        echo $status
    done | paste -sd' '
}

# on_path SHELL_WORDS: jetmark on an empty sysroot, with those words after its arguments if it is told to run.
on_path() {
    mkdir -p bin home root
    printf '#!/bin/sh\n[ "$1" != run ] || set -- "$@" %s\nexec "%s" --sysroot "%s" "$@"\n' "$1" "$JETMARK" "$PWD/root" >bin/jetmark
    chmod +x bin/jetmark
}

# Its figure is printed by a program, so that no verdict depends on this machine's speed.
test_the_nightly_job_keeps_a_history_and_fails_on_a_slow_night() {
    config c.ini '[program]' "metric = 'latency:ms=(.+)'" '[power]' 'idle_time = 0'
    on_path '-- cat figure'
    echo 10 >figure
    for night in 1 2 3 4 5 6; do same "$(CONFIG=c.ini GITHUB_RUN_ID=$night job nightly)" '0 0 0 0'; done
    echo 13 >figure
    same "$(CONFIG=c.ini GITHUB_RUN_ID=7 job nightly)" '0 1 0 0'
    same "$(cat outputs)" run=yes
    has summary 'FAIL: program/cat latency is 30.0% slower.'
    same "$(cd home/jetmark-history/baseline && echo *)" '1-1 2-1 3-1 4-1 5-1'
    same "$(cells results/history.csv median metric=latency | uniq -c | xargs)" '6 10000000 1 13000000'
    has results/trend/report.html 'worse at 7-1'
}

test_the_pull_request_job_fails_a_slower_build() {
    on_path ''
    git init -q robot
    for speed in 30 25; do
        printf '#!/bin/sh\necho %s FPS\n' $speed >robot/source
        git -C robot add source
        git -C robot -c user.name=test -c user.email=test@example.org commit -qm "$speed FPS"
    done
    # As on JetPack 4.
    printf '#!/bin/sh\necho glibc 2.27\n' >bin/getconf
    chmod +x bin/getconf
    METRIC=$(grep -oP "METRIC: '\K[^']+" "$ROOT/examples/workflows/pull-request.yml")
    same "$(GITHUB_SERVER_URL=file://$PWD GITHUB_REPOSITORY=robot BASE_SHA=$(git -C robot rev-parse HEAD^) \
        GITHUB_SHA_OF_TEST=$(git -C robot rev-parse HEAD) METRIC=$METRIC BUILD_COMMAND='install source detector' PROGRAM=detector \
        job pull-request)" '0 0 1 0'
    [ ! -e outputs ]
    same "$(head -n 1 summary)" 'FAIL: program/detector speed is 20.0% slower.'
    has results/junit.xml '<failure'
}
