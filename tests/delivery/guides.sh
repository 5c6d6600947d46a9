# shellcheck shell=bash disable=SC2016,SC2119
# The commands that the manual shows, in order. Those for a GPU or a Jetson run on the double and a fixture board.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"

# A jetmark whose configs have the shipped cases at small sizes, with no waiting.
install_a_brief_jetmark() {
    mkdir -p bin lib/share
    cp "$BUILD"/double/{jetmark,jetmark-worker,libjetmark-*.so} lib
    cp -rL "$BUILD"/share/* lib/share
    mkdir results
    cp -r lib/share/baselines results
    for file in lib/share/configs/*.ini results/baselines/h100/config.ini; do
        sed -i -E '/^(probe_time|cool_limit|settle_limit|governor_limit|idle_time|load_time|interval) /d; s/^(warmup|sample_time) = [^#]*/\1 = 0 /
            s/^repeats = [0-9]+/repeats = 2/; s/^sizes = .*/sizes = 64KiB/; s|/[0-9]+MiB|/64KiB|g' "$file"
        for pair in run:'governor_limit = 0' sweep:'probe_time = 0\ncool_limit = 0' power:'idle_time = 0\nload_time = 700ms\ninterval = 5ms'; do
            grep -q "^\[${pair%%:*}\]" "$file" || echo "[${pair%%:*}]" >>"$file"
            sed -i "/^\[${pair%%:*}\]/a ${pair#*:}" "$file"
        done
    done
    # The double is low in health and noisy, which is 1, and a mode of the board needs a reboot, which is 5.
    cat >bin/jetmark <<END
#!/bin/bash
words=("\${@/#10s/300ms}")
"$PWD/lib/jetmark" --sysroot "$PWD/board" "\${words[@]/#\/var\//var/}"
case "\$1 \$?" in *\ 0 | 'run 5' | 'health 1' | 'doctor 1' | 'check 1' | 'ab 1' | 'advise 1' | 'tune 1') ;; *) exit 1 ;; esac
END
    printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
    printf '#!/bin/sh\nexec "%s" push 0\n' "$BUILD/double/node" >node.sh
    printf '#!/bin/sh\nexec "%s" push 30\n' "$BUILD/double/node" | tee frames100 >frames103
    echo 'import os; os.execv("frames100", ["frames100"])' >model.py
    chmod +x bin/* node.sh frames10?
}

# follow PAGE LEAST_COUNT
follow() {
    "$BUILD/double/node" push 1 || skip 'no NVTX headers'
    board orin_nano_super
    install_a_brief_jetmark
    sed -n -E 's/--frame frame/--frame detect/; s/^    ((sudo )?jetmark .*)/\1/p' "$ROOT/$1" >commands
    holds "$(wc -l <commands) >= $2"
    while read -r line <&3; do
        # A run on a fixture cannot be published, so the H100's stands in for it.
        if [[ $line == 'jetmark publish'* ]]; then
            rm -r "${line##* }"
            cp -r "$ROOT/results/baselines/h100" "${line##* }"
        fi
        PATH=$PWD/bin:$PATH exits 0 bash -c "$line"
    done 3<commands
    rm -f board/var/lib/jetmark/parked
    as_found
}

# Blocks marked sh are the ones that need no GPU and no root. On a busy machine a check may well say 1.
test_the_commands_that_need_no_gpu() {
    mkdir build root
    printf '#!/bin/sh\n"%s" --sysroot "%s" "$@" || [ "$1$?" = check1 ]\n' "$BUILD/no-cuda/jetmark" "$PWD/root" >build/jetmark
    chmod +x build/jetmark
    sed -n '/^```sh$/,/^```$/{/^```/!p}' "$ROOT/README.md" "$ROOT"/docs/*.md "$ROOT"/docs/guides/*.md >commands
    holds "$(wc -l <commands) >= 10"
    PATH=$PWD/build:$PATH exits 0 bash -e commands
}

test_the_readme() { follow README.md 5; }
test_health() { follow docs/guides/health.md 1; }
test_memory() { follow docs/guides/memory.md 2; }
test_setting() { follow docs/guides/setting.md 3; }
test_boards() { follow docs/guides/boards.md 3; }
test_publish() { follow docs/guides/publish.md 5; }

test_regressions() {
    mkdir history
    cp -r "$ROOT/results/baselines/h100" history/1
    cp -r history/1 history/2
    follow docs/guides/regressions.md 8
}

test_the_lines_of_pandas() {
    sed -n '/^```python$/,/^```$/{/^```/!p}' "$ROOT/docs/reference.md" >table.py
    (cd "$ROOT" && /usr/bin/python3 "$WORK/table.py") >out
    has out h2d-registered
}
