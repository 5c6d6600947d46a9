# shellcheck shell=bash
# Other people's programs, fetched once into the toolchains' cache. A test skips if they cannot be had.

# shellcheck source=tests/compat/toolchains.sh
. "$ROOT/tests/compat/toolchains.sh"

from_pypi() {
    python3 -m pip install -q --disable-pip-version-check --only-binary :all: --target "$@"
}

# fetch NAME COMMAND...: as cached does. Within a condition, a command that fails would not stop that.
fetch() {
    {
        # A failure here is a reason to skip, and must not be noted as the test's.
        trap - ERR
        cached "$@"
    } >fetch.log 2>&1 &
    wait $! || skip "cannot fetch $1: $(tail -n 1 fetch.log)"
}

# Wheels suit one version of Python. fetch_wheels PACKAGE leaves their folder in $wheels.
# shellcheck disable=SC2034
fetch_wheels() {
    local name
    name=${1%%=*}-$(python3 -c 'import sys; print(sys.implementation.cache_tag)')
    fetch "$name" from_pypi "$1"
    wheels=$CACHE/$name
}
