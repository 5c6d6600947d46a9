# shellcheck shell=bash
# Fetches the toolchains that stand in for each JetPack, once, into $CACHE. Nothing is installed on the machine.

CACHE=${JETMARK_TOOLCHAINS:-${XDG_CACHE_HOME:-$HOME/.cache}/jetmark-toolchains}
mkdir -p "$CACHE"

# cached NAME COMMAND...: runs the command, with the folder to fill as its first argument, unless it has been.
cached() {
    [ ! -e "$CACHE/$1.done" ] || return 0
    echo "fetching $1"
    rm -rf "${CACHE:?}/$1"
    "$2" "$CACHE/$1" "${@:3}"
    touch "$CACHE/$1.done"
}

fetch_micromamba() {
    mkdir -p "$1"
    curl -fsSL https://conda.anaconda.org/conda-forge/linux-64/micromamba-2.0.5-0.tar.bz2 | tar -xj -C "$1" bin/micromamba
}

from_conda() {
    local micromamba
    if ! micromamba=$(command -v micromamba); then
        cached micromamba fetch_micromamba
        micromamba=$CACHE/micromamba/bin/micromamba
    fi
    if ! "$micromamba" create -q -y -r "$CACHE/conda" --override-channels -c conda-forge -p "$@" >"$CACHE/conda.log"; then
        cat "$CACHE/conda.log"
        return 1
    fi
}

# A private apt, so that Debian 11, non-free and arm64 never reach the machine's own lists.
private_apt() {
    local mirror=http://deb.debian.org/debian
    mkdir -p "$1"/{lists/partial,cache/archives/partial,empty}
    printf 'deb [arch=%s] %s %s\n' amd64,arm64 $mirror 'bookworm main non-free' amd64 $mirror 'bullseye non-free' >"$1/sources.list"
    : >"$1/status"
    cat >"$1/apt.conf" <<END
Dir::Etc::SourceList "$1/sources.list"; Dir::Etc::SourceParts "$1/empty";
Dir::State::Lists "$1/lists"; Dir::State::status "$1/status"; Dir::Cache "$1/cache";
APT::Architectures { "amd64"; "arm64"; }; APT::Sandbox::User "$(id -un)";
END
    apt-get -qq -c "$1/apt.conf" update
}

# from_debian FOLDER PACKAGE...: unpacks them, but for the large CUDA libraries that jetmark does not link.
from_debian() {
    cached apt private_apt
    mkdir -p "$1/debs"
    (cd "$1/debs" && apt-get -qq -c "$CACHE/apt/apt.conf" download "${@:2}")
    for deb in "$1"/debs/*.deb; do
        dpkg-deb --fsys-tarfile "$deb" | tar -x -C "$1" --exclude='lib*blas*' --exclude='libnpp*' --exclude='libcu[fs][fpo]*' --exclude='libcurand*'
    done
    rm -r "$1/debs"
}

# debian_cuda FOLDER VERSION RELEASE
debian_cuda() {
    from_debian "$1" {nvidia-cuda-toolkit,nvidia-cuda-dev,libcupti-dev,libcupti"$2",libcudart11.0}/"$3"
    local profile=$1/usr/lib/nvidia-cuda-toolkit/bin/nvcc.profile
    rm -f "$profile"
    # shellcheck disable=SC2016
    printf '%s\n' 'NVVMIR_LIBRARY_DIR = $(_HERE_)/../libdevice' 'PATH += $(_HERE_):$(_HERE_)/../../../bin:' \
        'INCLUDES += "-I$(_HERE_)/../../../include"' >"$profile"
}

conda_cuda() {
    from_conda "$1" "cuda-version=$2" cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-cupti-dev cuda-driver-dev
}

# arm_wheels FOLDER PACKAGE...: NVIDIA's own libraries for Arm servers, which JetPack 7 uses too, gathered in FOLDER/lib.
arm_wheels() {
    python3 -m pip download -q --disable-pip-version-check --no-deps --only-binary :all: --platform manylinux2014_aarch64 \
        --platform manylinux_2_25_aarch64 -d "$1/wheels" "${@:2}"
    for wheel in "$1"/wheels/*.whl; do python3 -m zipfile -e "$wheel" "$1"; done
    mkdir "$1/lib"
    mv "$1"/nvidia/*/lib/lib* "$1/lib/"
    rm -r "$1/wheels"
}

fetch_toolchains() {
    {
        cached apt private_apt
        cached cuda-11.8 debian_cuda 11.8 bookworm
    } &
    local slow=$!
    cached cuda-12.2 conda_cuda 12.2
    cached cuda-12.6 conda_cuda 12.6
    cached cuda-10.0 from_conda cudatoolkit=10.0
    cached cuda-10.2 from_conda cudatoolkit=10.2
    cached oldest from_conda gcc_impl_linux-64=7.5 gxx_impl_linux-64=7.5 sysroot_linux-64=2.17 libhwloc=1.11.13 \
        glib=2.56 make=4.2.1
    cached arm-cuda-12.6 arm_wheels nvidia-cuda-runtime-cu12==12.6.77 nvidia-cuda-cupti-cu12==12.6.80
    cached arm-cuda-13.0 arm_wheels nvidia-cuda-runtime==13.0.96 nvidia-cuda-cupti==13.0.85
    cached gnuplot-5.2 from_conda gnuplot=5.2.7
    until [ -e "$CACHE/apt.done" ] || ! kill -0 $slow 2>/dev/null; do sleep 1; done
    cached cuda-11.2 debian_cuda 11.2 bullseye
    cached arm64 from_debian {libglib2.0-0,libglib2.0-dev,libpcre2-8-0,libhwloc15,libhwloc-dev,libudev1,libcmocka0,libcmocka-dev}:arm64
    wait $slow
}
