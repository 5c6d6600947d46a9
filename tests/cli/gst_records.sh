# shellcheck shell=bash disable=SC2016,SC2119
# --find-frames on records that GStreamer wrote, so that none need be installed. Of each log only the lines about
# elements, pads, links and buffers are kept. The pipelines were:
#   leaky-1.14      fakesrc ! identity name=pace (20 ms) ! queue leaky=2 max-size-buffers=1 ! identity name=slow (40 ms) ! fakesink
#   videorate-1.22  videotestsrc at 30 frames/s ! videorate to 15 frames/s ! fakesink; in colour

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

# replay LOG [SED_SCRIPT]: makes ./app, which writes that log once the time that it covers has passed.
replay() {
    sed -E "${2:-}" "$ROOT/tests/programs/gst/$1.log" >records
    script app 'sleep 0.9' 'cat records >"${GST_DEBUG_FILE%/*}/$$.1"'
}

stage() {
    cells run/repeats.csv median benchmark=stage "variant=$1" "metric=$2"
}

has_no_row() {
    is_empty "$(cells_if_any run/repeats.csv median benchmark=program "metric=$1")"
}

DEBUG_LINE='0:00:00.300000000 77 0x1 WARN                 basesrc gstbasesrc.c:1:loop: took 7 ms'

test_a_leaky_queue_before_a_slow_element() {
    replay leaky-1.14
    untraced 0 run --find-frames --deadline 50ms -- ./app
    has out 'A frame is a GStreamer buffer that reaches fakesink0.'
    holds "$(figure rate) > 24.8 && $(figure rate) < 25"
    # 24 went in and 13 came out.
    holds "$(figure dropped) > 45.8 && $(figure dropped) < 45.9"
    holds "$(figure end_to_end_p50) > 60e6 && $(figure end_to_end_p50) < 81e6"
    same "$(figure missed)" 12
    holds "$(stage slow p50) > 40e6 && $(stage slow p50) < 40.3e6"
    same "$(stage queue0 busy)" 0
    same "$(cells run/repeats.csv variant benchmark=stage metric=busy | paste -sd' ')" 'pace queue0 slow fakesink0'
    lacks run/program.log GST_TRACER
}

test_what_is_left_out_on_purpose_is_no_share_dropped() {
    replay videorate-1.22
    untraced 0 run --find-frames -- ./app
    holds "$(figure p50) > 60e6 && $(figure p50) < 73e6"
    has out 'The share dropped is not known'
    has_no_row dropped
}

test_buffers_with_no_stamps_or_one_stamp_give_a_rate_alone() {
    for stamp in 18446744073709551615 0; do
        replay leaky-1.14 "s/ buffer-pts=\(guint64\)[0-9]+/ buffer-pts=(guint64)$stamp/"
        untraced 0 run --find-frames -- ./app
        holds "$(figure rate) > 24.8 && $(figure rate) < 25"
        has_no_row dropped
        has_no_row end_to_end_p50
    done
}

test_two_processes_are_two_names() {
    replay leaky-1.14
    script both './app &' './app' 'wait'
    untraced 0 run --find-frames -- ./both
    has out 'reaches fakesink0 or fakesink0.2.'
    holds "$(figure rate) > 24.8 && $(figure rate) < 25"
}

test_a_silence_at_the_sink_is_a_stall() {
    replay leaky-1.14 's/ ts=\(guint64\)([3-9][0-9]{8}),/ ts=(guint64)1\1,/; s/^0:00:00\.([3-9])/0:00:01.\1/'
    sed -i 's/sleep 0.9/sleep 1.9/' app
    untraced 0 run --find-frames -- ./app
    is_flagged stalled
}

test_starting_gstreamer_is_not_using_it() {
    replay leaky-1.14 '/:: buffer,/d'
    untraced 3 run --find-frames -- ./app
    lacks run/repeats.csv 'stats tracer'
    replay leaky-1.14 d
    untraced 3 run --find-frames -- ./app
    has out 'its stats tracer stayed silent'
}

test_the_users_debug_lines_go_where_they_would_have() {
    replay leaky-1.14
    echo "$DEBUG_LINE" >>records
    GST_DEBUG=2 untraced 0 run --find-frames --metric 'took:ms=(?:took |buffer-size=.uint.)(\d+)' -- ./app
    has run/program.log "$DEBUG_LINE"
    same "$(figure took samples)" 1
    GST_DEBUG=2 GST_DEBUG_FILE=own.%p.log untraced 0 run --find-frames -- ./app
    same "$(cat own.[0-9]*.log)" "$DEBUG_LINE"
    lacks run/program.log basesrc
    GST_DEBUG='GST_TR*:TRACE' GST_TRACERS=stats GST_DEBUG_FILE=own.log untraced 0 run --find-frames -- ./app
    cmp own.log records
}

test_root_follows_no_link_and_writes_only_where_the_user_may() {
    need_root
    need_user
    replay leaky-1.14
    echo "$DEBUG_LINE" >>records
    mkdir -m 755 roots
    cat records records >roots/file
    echo 'ln -s "$PWD/roots/file" "${GST_DEBUG_FILE%/*}/1.1"' >>app
    chmod 777 .
    SUDO_UID=65534 SUDO_GID=65534 GST_DEBUG_FILE=$PWD/roots/debug untraced 0 run --find-frames -- ./app
    has out 'reaches fakesink0.'
    lacks out fakesink0.2
    cat records records | cmp - roots/file
    same "$(ls roots)" file
    has run/program.log "$DEBUG_LINE"
}

test_what_was_read_takes_no_room_and_nothing_is_left() {
    replay leaky-1.14
    mkdir logs
    script app 'exec 3>"${GST_DEBUG_FILE%/*}/$$.1"' 'sleep 0.9' 'cat records >&3' \
        'yes "0:00:00.600000000 77 0x1 TRACE GST_TRACER :0:: event, name=(string)tag;" | head -n 100000 >&3' \
        'until [ "$(stat -L -c %b /dev/fd/3)" -lt 512 ]; do sleep 0.05; done'
    TMPDIR=$PWD/logs untraced 0 run --find-frames --timeout 20s -- ./app
    is_empty "$(ls logs)"
}
