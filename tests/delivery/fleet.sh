# shellcheck shell=bash
# The playbook against three fixture boards behind SSH servers on loopback: plain, rebooting and down.

declare -A PORTS=([plain]=22301 [rebooting]=22302 [down]=22303)

serve() {
    /usr/sbin/sshd -f /dev/null -h "$WORK/key" -p "${PORTS[$1]}" -o ListenAddress=127.0.0.1 -o "PidFile=$WORK/$1.pid" \
        -o "AuthorizedKeysFile=$WORK/key.pub" -o StrictModes=no -o PasswordAuthentication=no -o 'Subsystem=sftp internal-sftp'
}

# Ends the server and its connections.
switch_off() {
    [ -f "$WORK/$1.pid" ] || return 0
    pkill -KILL -P "$(pgrep -d, -P "$(cat "$WORK/$1.pid")" || echo 0),$(cat "$WORK/$1.pid")" sshd || true
    kill "$(cat "$WORK/$1.pid")"
}

# Until the test's folder is removed.
be_the_hardware() {
    while [ -d "$WORK" ]; do
        sleep 0.3
        [ -e rebooting/fixture/going-down ] || continue
        sleep 3
        switch_off rebooting
        sleep 2
        serve rebooting
        "$WORK/rebooting/fixture/boot" >>boots.log 2>&1 || true
    done
}

inventory() {
    echo '[jetsons]'
    for name in plain rebooting down; do
        printf '%s ansible_port=%s jetmark_sysroot=%s jetmark_work=%s jetmark_prefix=%s' $name "${PORTS[$name]}" "$WORK/$name"{,-work,-prefix}
        [ $name != rebooting ] || printf ' %s' jetmark_allow_reboot=true "jetmark_options=\"['--modes', '25W,7W']\""
        echo
    done
    printf '%s\n' '[jetsons:vars]' ansible_host=127.0.0.1 ansible_become=false ansible_python_interpreter=/usr/bin/python3 \
        "ansible_ssh_private_key_file=$WORK/key" "ansible_ssh_common_args=-o UserKnownHostsFile=$WORK/known -o StrictHostKeyChecking=accept-new" \
        "jetmark_make_options=['NVCC=', 'CFLAGS=-O0']" jetmark_poll_s=1 "jetmark_config=$WORK/c.ini"
}

test_the_playbook_is_lint_clean() {
    cd "$ROOT/configs/fleet" || return
    HOME=$WORK XDG_CACHE_HOME=$WORK/.cache ansible-lint -q --offline playbook.yml wait.yml inventory.yml </dev/null 2>&1 | cat
}

test_three_boards() {
    need_root
    mkdir -p /run/sshd results/fleet-baselines
    ssh-keygen -q -t ed25519 -N '' -f key
    cp -a "$BUILD/boards/nano" plain
    cp -a "$BUILD/boards/orin_nano_super" rebooting
    config c.ini '[sweep]' 'probe_time = 0' '[power]' 'idle_time = 0' '[host]' 'variants = read' 'sizes = 16K, 64K'
    # A baseline that no board could keep up with.
    exits 0 "$BUILD/no-cuda/jetmark" run c.ini -o results/fleet-baselines/plain --sysroot plain --repeats 8
    sed -i 's/\(,ok,[0-9]*,\)[0-9.]*/\1999999/' results/fleet-baselines/plain/repeats.csv
    sed -i 's/^repeats = 2/repeats = 8/' c.ini
    inventory >inventory.ini
    trap 'switch_off plain; switch_off rebooting' EXIT
    serve plain
    serve rebooting
    be_the_hardware &
    HOME=$WORK ANSIBLE_REMOTE_TMP=$WORK/remote ansible-playbook -i inventory.ini "$ROOT/configs/fleet/playbook.yml" -e jetmark_round=1 \
        -e "jetmark_here=$BUILD/no-cuda/jetmark" </dev/null 2>&1 | cat >out || true
    cd results/fleet-1 || fail "$(tail -n 40 out)"
    [ -f junit.xml ] || fail "$(tail -n 40 "$WORK/out")"
    trap 'grep -A4 ^fatal "$WORK/out"; tail "$WORK/boots.log" >&2' ERR
    same "$(xmllint --xpath 'concat(count(//*[@name="plain"]//failure), count(//*[@name="rebooting"]//skipped), count(//*[@name="down"]//error))' junit.xml)" 211
    same "$(distinct runs/rebooting/summary.csv setting) $(grep -c '^reboot' "$WORK/rebooting/fixture/log")" '25W/dynamic 7W/dynamic 2'
    has "$WORK/rebooting/var/lib/nvpmodel/status" pmode:0001
    matches report.html 'Orin Nano 8 GB .* against Jetson Nano'
    has check/report.html 'No new run: down.'
    matches "$WORK/out" 'localhost .*failed=1'
}

# The double plays each GPU, in place of what the playbook would install; its kernels take the time that is given.
test_health_across_a_rack_names_the_odd_board_out() {
    need_root
    mkdir -p /run/sshd
    ssh-keygen -q -t ed25519 -N '' -f key
    echo '[jetsons]' >inventory.ini
    for pair in arm-1:1400000 arm-2:1900000 arm-3:1420000; do
        name=${pair%:*}
        cp -a "$BUILD/boards/orin_nano_super" "$name"
        mkdir -p "$name-prefix/bin"
        printf '#!/bin/sh\nJETMARK_DOUBLE=kernel-ns=%s exec "%s" "$@" --only bandwidth --repeats 1\n' "${pair#*:}" "$JETMARK" >"$name-prefix/bin/jetmark"
        chmod +x "$name-prefix/bin/jetmark"
        printf '%s ansible_port=%s jetmark_sysroot=%s jetmark_work=%s jetmark_prefix=%s\n' "$name" "${PORTS[plain]}" "$WORK/$name"{,-work,-prefix} >>inventory.ini
    done
    inventory | sed -n '/vars/,$p' | sed "s/^jetmark_make_options=.*/jetmark_make_options=['--version']/" >>inventory.ini
    trap 'switch_off plain' EXIT
    serve plain
    HOME=$WORK ANSIBLE_REMOTE_TMP=$WORK/remote ansible-playbook -i inventory.ini "$ROOT/configs/fleet/playbook.yml" -e jetmark_round=1 \
        -e jetmark_config=health -e "jetmark_here=$BUILD/no-cuda/jetmark" </dev/null 2>&1 | cat >out || true
    # The double can play a healthy bandwidth alone, and NORMAL takes every rate.
    has out 'arm-1: UNKNOWN: FP32 arithmetic cannot be judged'
    has out 'arm-2 stands out among 3 boards of its kind: Memory bandwidth is 70.6 GB/s'
    same "$(grep -c 'stands out' out)" 1
    matches out 'localhost .*failed=1'
    xmllint --noout results/fleet-1/junit.xml
}
