# shellcheck shell=bash disable=SC2016,SC2119
# --find-frames on real GStreamer, against counts that are taken without its tracers.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

SENT_COUNT=120
CAMERA="videotestsrc name=camera is-live=true num-buffers=$SENT_COUNT ! video/x-raw,width=64,height=48,framerate=30/1"
LEAKY="$CAMERA ! queue leaky=downstream max-size-buffers=2 ! videoconvert ! identity name=slow sleep-time=60000"
STRICT_SINK='fakesink sync=true max-lateness=20000000'
BRIEF="videotestsrc is-live=true num-buffers=20 ! video/x-raw,width=64,height=48,framerate=30/1"

# launcher PIPELINE: makes ./app, a wrapper. The registry is made first, or the scan would eat into a short window.
launcher() {
    export GST_REGISTRY=$PWD/registry
    gst-inspect-1.0 fakesink >/dev/null
    script app "gst-launch-1.0 -q $1"
}

is_within_5_percent() {
    holds "$1 > 0.95 * $2 && $1 < 1.05 * $2"
}

# agrees_with_count RECEIVED_COUNT RATE
agrees_with_count() {
    echo "rate $(figure rate) for $2; dropped $(figure dropped)% for $1 of $SENT_COUNT received"
    is_within_5_percent "$(figure rate)" "$2"
    is_within_5_percent "$(figure dropped)" "(100 - 100 * $1 / $SENT_COUNT)"
    has out 'The stage slow limits the pipeline'
    lacks run/program.log GST_TRACER
}

# The sink has written a file for each buffer. Like jetmark, this leaves out the first.
agrees_with_files() {
    local times_s
    times_s=$(stat -c %.9Y frame-* | sort -n)
    agrees_with_count "$(wc -l <<<"$times_s")" \
        "$(awk 'NR == 2 { first = $1 } END { print (NR - 2) / ($1 - first) }' <<<"$times_s")"
}

test_a_slow_element_behind_a_leaky_queue() {
    # shellcheck disable=SC2086
    untraced 0 run --find-frames -- gst-launch-1.0 -q $LEAKY ! multifilesink location=frame-%d
    agrees_with_files
    same "$(grep -c 'The stage slow limits the pipeline' run/report.html)" 1
}

# With QoS off, no record tells of them. The sink prints a line for each buffer that it renders.
test_buffers_that_a_sink_discards_as_late_are_no_frames() {
    local sink rendered_count sent_count=210
    for sink in "$STRICT_SINK" "$STRICT_SINK qos=true" "rtpvrawpay mtu=60000 ! $STRICT_SINK"; do
        launcher "${CAMERA/=$SENT_COUNT/=$sent_count} ! queue ! identity sleep-time=50000 ! $sink silent=false -v"
        sed -i 's/ -q / /' app
        untraced 0 run --find-frames --deadline 100ms --max-pause 1min -- ./app
        holds "$(figure missed) > 0.9 * $sent_count"
        rendered_count=$(grep -c 'last-message = chain' run/program.log)
        holds "$(figure rate) < 2"
        is_within_5_percent "$(figure dropped)" "(100 - 100 * $rendered_count / $sent_count)"
        lacks run/program.log GST_PERFORMANCE
    done
}

test_a_sink_that_renders_next_to_nothing_does_not_drop_out() {
    launcher "$CAMERA ! tee name=t t. ! queue ! fakesink t. ! queue ! identity sleep-time=50000 ! $STRICT_SINK name=late"
    untraced 3 run --find-frames --skip 2s --duration 1s -- ./app
    has out 'nearly every buffer came too late for late'
}

test_from_a_wrapper_under_sudo() {
    need_root
    need_user
    chmod 777 .
    launcher "$LEAKY ! multifilesink location=frame-%d"
    SUDO_UID=65534 SUDO_GID=65534 GST_DEBUG=GST_STATES:4 GST_DEBUG_FILE=$PWD/debug untraced 0 run --find-frames -- ./app
    agrees_with_files
    same "$(stat -c %u debug frame-0 | paste -sd' ')" '65534 65534'
    has debug 'completed state change to PLAYING'
}

test_from_python() {
    local received_count per_s latency_ns
    untraced 0 run --find-frames -- /usr/bin/python3 "$ROOT/tests/programs/gst_count.py" "$LEAKY ! fakesink name=sink"
    read -r _ received_count per_s latency_ns <count
    agrees_with_count "$received_count" "$per_s"
    is_within_5_percent "$(figure end_to_end_p50)" "$latency_ns"
}

test_the_users_own_settings_still_work() {
    launcher "$BRIEF ! fakesink"
    GST_DEBUG=GST_STATES:4 untraced 0 run --find-frames --ready 'completed state change to PAUSED' -- ./app
    has run/program.log 'completed state change to PLAYING'
    lacks run/program.log GST_TRACER
    GST_DEBUG=GST_TRACER:7 GST_TRACERS=latency GST_DEBUG_FILE=own.log untraced 0 run --find-frames -- ./app
    has own.log 'latency, src-element-id=(string)0x'
    finds_none -E 'buffer, thread-id=.guint64.[0-9]' own.log
    has out 'reaches fakesink0.'
}

test_a_wrapper_that_replaces_gst_debug_is_told_the_remedy() {
    script app 'export GST_DEBUG=3' "gst-launch-1.0 -q $BRIEF ! fakesink"
    untraced 3 run --find-frames -- ./app
    has out 'as in GST_DEBUG=3,$GST_DEBUG'
    sed -i 's/GST_DEBUG=3/&,$GST_DEBUG/' app
    untraced 0 run --find-frames -- ./app
}

test_elements_that_change_the_count_on_purpose_give_no_share_dropped() {
    local rest
    for rest in 'videorate ! video/x-raw,framerate=15/1 ! fakesink' 'tee name=t ! queue ! fakesink t. ! queue ! fakesink'; do
        launcher "$BRIEF ! $rest"
        untraced 0 run --find-frames -- ./app
        is_empty "$(cells_if_any run/repeats.csv median metric=dropped)"
    done
}

test_packets_are_not_frames() {
    launcher "$BRIEF ! rtpvrawpay mtu=500 ! fakesink"
    untraced 0 run --find-frames -- ./app
    has out 'reaches rtpvrawpay0.'
    same "$(figure p50 samples)" 18
    same "$(figure dropped)" 0
}

test_a_slow_sink_is_named_and_one_that_waits_for_the_clock_is_not() {
    launcher "${BRIEF/is-live=true/} ! videoconvert ! queue ! fakesink sync=true"
    untraced 0 run --find-frames -- ./app
    lacks out 'limits the pipeline'
    launcher "$BRIEF ! videoconvert ! queue ! fdsink name=sluggish | while [ -n \"\$(head -c 9216 | md5sum | grep -v ^d41d8)\" ]; do sleep 0.08; done"
    sed -i 's/num-buffers=20/num-buffers=40/' app
    untraced 0 run --find-frames -- ./app
    matches out 'stage (is )?sluggish'
}

# peak_kib FRAME_COUNT: of jetmark, which is the parent of the program's supervisor.
peak_kib() {
    script app "gst-launch-1.0 -q fakesrc num-buffers=$1 sizetype=2 sizemax=1 datarate=1000 format=time ! queue ! identity sleep-time=100 ! fakesink" \
        'sleep 0.3' 'read -r _ _ _ jetmark _ </proc/$PPID/stat' 'grep VmHWM /proc/$jetmark/status >peak'
    untraced 0 run --find-frames --max-pause 10s -- ./app
    awk '{ print $2 }' peak
}

test_ten_times_the_frames_take_no_more_memory() {
    local few_kib many_kib
    few_kib=$(peak_kib 3000)
    many_kib=$(peak_kib 30000)
    echo "$few_kib KiB, then $many_kib KiB"
    same "$(figure p50 samples)" 29998
    holds "$many_kib < $few_kib + 600"
}

test_frames_that_videorate_makes_up_are_refused() {
    launcher "$CAMERA ! queue leaky=2 max-size-buffers=1 ! identity sleep-time=100000 ! videorate ! video/x-raw,framerate=30/1 ! fakesink"
    untraced 3 run --find-frames --duration 1.5s -- ./app
    has out drop-only=true
}

test_the_plugin_scanner_of_a_first_start_is_no_pipeline() {
    launcher "$BRIEF ! fakesink"
    rm registry
    untraced 0 run --find-frames --max-pause 1min -- ./app
    [ -s registry ]
    same "$(figure p50 samples)" 18
}

test_a_sink_behind_a_depayloader_counts() {
    launcher "$CAMERA,format=I420 ! jpegenc ! rtpjpegpay ! rtpjpegdepay ! queue leaky=2 max-size-buffers=1 ! identity sleep-time=100000 ! fakesink"
    untraced 0 run --find-frames --duration 2s -- ./app
    holds "$(figure rate) < 11"
}

test_behind_an_appsink_the_programs_own_loop_counts_or_the_verdict_says_that_it_cannot() {
    local camera="$CAMERA ! appsink drop=true max-buffers=1"
    launcher "$camera"
    script with_loop './app &' "$BUILD/double/toy-loop address 0 200 100000"
    untraced 0 run --find-frames --skip 0.5s --duration 2s -- ./with_loop
    holds "$(figure rate) < 11"
    untraced 0 run --repeats 2 --find-frames --skip 0.5s --duration 1s -- ./app
    jm 0 advise run --min-rate 10
    has out appsink
}

test_an_appsink_does_not_stand_for_a_program_whose_loop_has_stopped() {
    script app "gst-launch-1.0 -q $CAMERA ! appsink drop=true max-buffers=1 &" \
        "$BUILD/double/toy-loop address 0 8 100000" 'sleep 3'
    untraced 3 run --find-frames --skip 0.5s --duration 1.5s -- ./app
    has out 'no frames were found'
}
