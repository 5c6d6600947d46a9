# shellcheck shell=bash disable=SC2016
# The manual says what is so.

test_its_links_and_quoted_messages_exist() {
    cd "$ROOT" || return
    while IFS=: read -r page target; do
        [ -e "$(dirname "$page")/$target" ] || fail "$page links to $target"
    done < <(grep -oP '\]\(\K(?!http)[^)#]+' ./*.md docs/*.md docs/*/*.md)
    sources=$(find harness -name '*.[ch]' -exec cat {} + | tr -d '\n' | sed 's/" *"//g')
    while read -r message; do
        [[ $sources == *"$message"* ]] || fail "no source says: $message"
    done < <(grep -oP '^\| `\K[^`]+' docs/troubleshooting.md)
}

test_the_table_of_metrics_is_the_workers() {
    "$ROOT/scripts/metric-table" "$BUILD/double/jetmark-worker" >made
    grep -oE '^\| [a-z]+ \| `[a-z0-9_]+` \|[^|]*\|[^|]*\|' "$ROOT/docs/reference.md" | diff made -
}
