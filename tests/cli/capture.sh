# shellcheck shell=bash disable=SC2119
# jetmark capture, and the captures that owners have sent.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
JETMARK=$BUILD/double/jetmark-stepped

# answers SYSROOT: all that a capture must reproduce.
answers() {
    "$JETMARK" info --format csv --sysroot "$1"
    "$JETMARK" doctor --format csv --sysroot "$1" | cut -d, -f1,2 || true
    "$JETMARK" run c.ini --modes all --clocks dynamic,max,gpu-scan,emc-max --dry-run --sysroot "$1"
}

unpack() {
    rm -rf unpacked
    mkdir unpacked
    tar -xzf "$1" -C unpacked
}

test_a_capture_answers_as_its_board_and_changes_nothing() {
    for name in $BOARDS; do
        board "$name" locked
        on_board 0 capture -o "$name.tar.gz"
        as_found
        is_empty "$(cat board/fixture/writes)"
        unpack "$name.tar.gz"
        diff <(answers board 2>&1) <(answers unpacked/board 2>&1)
    done
    same "$(stat -c %a unpacked/board/sys/devices/system/cpu/cpufreq/policy0/cpuinfo_cur_freq)" 400
    same "$(readlink unpacked/board/proc/device-tree)" /sys/firmware/devicetree/base
    on_board 2 capture -o thor.tar.gz
    has err 'already exists'
}

test_a_capture_has_the_last_sweep_and_no_names() {
    board orin_nx
    printf '1421022012345\0' >board/sys/firmware/devicetree/base/serial-number
    printf 'Robot of alice, 1421022012345\0' >board/sys/firmware/devicetree/base/model
    echo '# built by alice' >>board/etc/nv_tegra_release
    mkdir -p board/home/alice board/dev
    {
        echo '# tuned by Alice Liddell'
        sed 's/NAME=10W.*/NAME=alice_10W > # a@b.example/; /NAME=EMC/a HOOK /home/alice/hook' board/etc/nvpmodel/board.conf
    } >board/home/alice/my.conf
    ln -sf /home/alice/my.conf board/etc/nvpmodel.conf
    install -m 660 /dev/null board/dev/nvmap
    echo 'refuse 0 sys/kernel/debug/bpmp/debug/clk/emc/mrq_rate_locked' >board/fixture/bad-file
    on_board 3 run c.ini -o alice --clocks emc2133
    SUDO_USER=alice follow_advice 0 capture
    unpack board.tar.gz
    has unpacked/board/capture/changes.log 'write 1 to /sys/kernel/debug/bpmp/debug/clk/emc/mrq_rate_locked, which read 0: refused'
    has unpacked/board/capture/doctor.txt '40W is in force'
    has unpacked/board/usr/sbin/nvpmodel.txt 'NV Power Mode: 40W'
    matches unpacked/board/capture/files.txt '^0660 .* /dev/nvmap'
    gzip -dc board.tar.gz >whole
    exits 1 grep -aiE 'alice|1421022012345|b.example' whole
    rm unpacked/board/var/lib/nvpmodel/status
    exits 0 "$JETMARK" info --sysroot unpacked/board --format csv
    same "$(cells out value key=mode)" 40W
}

# Each folder of tests/captures is an unpacked capture. Its facts must be those that the board itself gave.
test_each_capture_reads_as_it_did_on_its_board() {
    board orin_nx
    on_board 0 capture
    unpack board.tar.gz
    shopt -s nullglob
    for capture in unpacked/board "$ROOT"/tests/captures/*/; do
        exits 0 "$JETMARK" info --sysroot "$capture" --format csv
        for key in module l4t modes mode mode_in_force clocks_locked {gpu,emc,cpu}_steps_mhz power_total; do
            same "$key $(cells out value "key=$key")" "$key $(cells "$capture/capture/info.csv" value "key=$key")"
        done
        exits 0 "$JETMARK" run c.ini --modes all --clocks dynamic,max --dry-run --sysroot "$capture"
    done
}
