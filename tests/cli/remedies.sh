# shellcheck shell=bash disable=SC2119
# Advice must work where it is printed.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
JETMARK=$BUILD/double/jetmark-stepped

# read_only FOLDER STATUS ARGUMENT...: runs jetmark where that folder is mounted read-only.
read_only() {
    need_root
    unshare -m true || skip 'cannot make a mount namespace'
    # shellcheck disable=SC2016
    exits "$2" unshare -m sh -c 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"' "$1" "$JETMARK" "${@:3}" --sysroot board
}

test_each_release_gets_its_own_toolkit() {
    for pair in tx2:cuda-toolkit-10-0 nano:cuda-toolkit-10-2 xavier_nx:cuda-nvcc-11-4 orin_nx:cuda-nvcc-12-6 \
        thor:cuda-nvcc-13-0 orin_nano_jp72:cuda-nvcc-13-2; do
        board "${pair%:*}"
        exits 3 "$BUILD/no-cuda/jetmark" doctor --sysroot board
        matches out "fix: .*apt-get install ${pair#*:} .*&& make"
        exits 3 "$BUILD/no-cuda/jetmark" run c.ini --sysroot board
        has err "apt-get install ${pair#*:} "
    done
}

test_a_container_is_sent_to_the_host() {
    board orin_nx
    touch board/.dockerenv
    rm board/etc/nvpmodel.conf board/usr/sbin/nvpmodel board/usr/bin/jetson_clocks
    exits 3 "$BUILD/no-cuda/jetmark" doctor --sysroot board
    lacks out nvidia-l4t
    lacks out cuda-nvcc
    has out 'fix: sudo jetson_clocks  # on the host'
    read_only board/sys 3 run c.ini -o run --clocks dynamic
    has err '/sys is read-only here; nothing was changed. Sweep on the host'
    [ ! -e run ]
}

test_a_host_that_lacks_a_program_is_told_its_package() {
    board orin_nx
    rm board/usr/bin/jetson_clocks
    sweep 3 --clocks max
    has err 'apt-get install --reinstall nvidia-l4t-tools'
    "$JETMARK" doctor --sysroot board >out || true
    has out '--clocks gpu-max+cpu-max'
    sweep 0 --clocks gpu-max+cpu-max
}

test_a_read_only_system_is_not_told_to_use_another_output() {
    board orin_nano_super
    read_only board/var 3 run c.ini -o run --clocks max
    has err 'leave out --modes and --clocks'
    read_only board/etc 3 run c.ini -o second --modes 7W --allow-reboot
    has err 'leave out --allow-reboot'
    read_only board/etc 5 run c.ini -o third --modes 7W
    lacks err 'let jetmark do the rest'
    read_only board/var 0 run c.ini -o fourth
}

test_a_folder_that_can_be_entered_but_not_listed_is_no_obstacle() {
    need_root
    need_user
    config c.ini '[host]' 'variants = copy' 'sizes = 4KiB'
    mkdir -p home/mine
    chmod 777 home/mine
    chmod 711 home
    exits 0 as_user "$JETMARK" run c.ini -o "$PWD/home/mine/run" --sysroot home/mine
    [ -s home/mine/run/summary.csv ]
}
