# shellcheck shell=bash
# `make test` takes a sample of the costly cases, drawn by SEED. `make test-thorough` takes them all.

# every_other 0|1 WORD...: one half of the words or the other; with THOROUGH, all.
every_other() {
    local word place=$(($1 + ${SEED:-1}))
    for word in "${@:2}"; do
        if [ -n "${THOROUGH:-}" ] || ((place % 2)); then echo "$word"; fi
        place=$((place + 1))
    done
}
