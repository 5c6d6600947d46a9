# shellcheck shell=bash disable=SC2119
# Installing, by each route, for an ordinary user who has no checkout. These build the committed source.

# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"
# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"
# shellcheck source=tests/programs/tuning.sh
. "$ROOT/tests/programs/tuning.sh"

clone() {
    need_root
    chmod 777 "$WORK"
    git -c safe.directory='*' clone -q "file://$ROOT" source
    chown -R 65534 source
}

# works JETMARK...
works() {
    rm -rf source
    mkdir -m 777 elsewhere && cd elsewhere || return
    exits 0 as_user "$@" run quick --repeats 2
    xmllint --noout results/*/plots/host.svg
    has results/*/report.html '<img'
}

# answers JETMARK: the commands that need more of the installation than a run does.
answers() {
        FACTS=board,p3448-0000 made_up nano 'MAXN/max bandwidth copy-device 67108864 bandwidth cupti GB/s 20' \
        'MAXN/max compute fp32 - throughput cupti GFLOP/s 230'
    observed nano MAXN/max 921 1600
    exits 0 as_user "$1" health nano
    has out 'NORMAL: this Jetson Nano'

    exits 1 as_user "$1" ab --metric 'speed:fps=(\d+)' -- echo 100 --vs echo 80
    cp "$BUILD/double/node" "$BUILD/double/libdouble.so" .
    once
    LD_LIBRARY_PATH=$PWD exits 0 as_user "$1" run p.ini -o frames --frame detect -- ./node push 20
    holds "$(cells frames/summary.csv median metric=p50) >= 1e6"
    JETMARK=$1
    orin
    tune 0 t.ini -o tuned --deadline 1s --budget 1
    exits 0 systemd-analyze verify tuned/deploy/jetmark-setting.service
}

test_make_install_and_uninstall() {
    clone
    as_user make -s -C source install NVCC= CFLAGS=-O0 PREFIX="$WORK/my prefix" >/dev/null
    cp -r source/{Makefile,mk,benchmarks} .
    works "$WORK/my prefix/bin/jetmark"
    has err 'my prefix/share/jetmark/baselines/h100/report.html'
    answers "$WORK/my prefix/bin/jetmark"
    MANWIDTH=200 man --warnings -l "$WORK/my prefix/share/man/man1/jetmark.1" >page 2>warnings
    is_empty "$(cat warnings)"
    for word in --allow-reboot health ab tune --frame; do matches page "^ +(jetmark )?$word\b"; done
    # shellcheck source=/dev/null
    . "$WORK/my prefix/share/bash-completion/completions/jetmark"
    for pair in 'ch:check' 'run qu:quick' 'run --timer e:events' 'check --st:--strict' he:health a:'advise ab' tu:tune 'run --fr:--frame --frame-line'; do
        read -ra COMP_WORDS <<<"jetmark ${pair%:*}"
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) _jetmark
        same "${COMPREPLY[*]}" "${pair#*:}"
    done
    make -s -C "$WORK" uninstall NVCC= PREFIX="$WORK/my prefix"
    is_empty "$(find "$WORK/my prefix" -type f)"
}

test_the_package() {
    clone
    as_user make -s -C source deb CFLAGS=-O0 >/dev/null
    matches <(dpkg-deb -f source/build/jetmark_*.deb Depends) 'libc6.*libglib2.0.*libhwloc'
    apt-get install -s ./source/build/jetmark_*.deb >/dev/null
    dpkg-deb -x source/build/jetmark_*.deb unpacked
    works "$WORK/unpacked/usr/bin/jetmark"
        answers "$WORK/unpacked/usr/bin/jetmark"
    exits 3 as_user "$WORK/unpacked/usr/bin/jetmark" run p.ini -o waits --find-frames -- true
    has waits/summary.csv 'no wait for the GPU was seen'

}

# The real apt, on an empty system of its own. It looks a package up only once it has the lock.
test_missing_packages_wait_for_another_installer() {
    need_root
    mkdir -p etc/apt/{apt.conf.d,preferences.d} var/lib/{dpkg,apt/lists/partial} var/cache/apt/archives/partial
    touch etc/apt/sources.list var/lib/dpkg/status
    echo "Dir \"$WORK\";" >apt.conf
    read -r _ < <(python3 -uc 'import fcntl, time
lock = open("var/lib/dpkg/lock-frontend", "w")
fcntl.lockf(lock, fcntl.LOCK_EX)
print("locked")
time.sleep(3)')
    APT_CONFIG=$WORK/apt.conf exits 1 "$ROOT/scripts/need-packages" no-such-package
    has err 'Unable to locate package no-such-package'
    has err 'sudo apt-get install no-such-package'
}

test_the_conda_route() {
    command -v micromamba >/dev/null || skip 'no micromamba'
    clone
    # The environment is made by whoever runs the tests, and only used by the ordinary user.
    micromamba create -q -y -r "$WORK/conda" -f source/environment.yml >/dev/null
    environment=(env CONDA_PREFIX="$WORK/conda/envs/jetmark" PATH="$WORK/conda/envs/jetmark/bin:$PATH")
    as_user "${environment[@]}" PKG_CONFIG_LIBDIR="$WORK/conda/envs/jetmark/lib/pkgconfig" \
        make -s -C source install CFLAGS=-O0 PREFIX="$WORK/prefix" >/dev/null
    same "$(ldd prefix/lib/jetmark/jetmark-worker | grep -cE "lib(glib|hwloc).*$WORK/conda")" 2
    works "${environment[@]}" "$WORK/prefix/bin/jetmark"
}
