"""Plays a GStreamer pipeline, and writes to ./count what its elements `camera` and `sink` saw.

The line holds the buffers sent, the buffers received, their rate, and their median latency in ns.
"""

import importlib
import statistics
import sys
import time
from pathlib import Path
from typing import Any

importlib.import_module("gi").require_version("Gst", "1.0")
Gst = importlib.import_module("gi.repository.Gst")

sent_ns: dict[int, int] = {}
received_ns: dict[int, int] = {}


def note(_pad: Any, info: Any, times_ns: dict[int, int]) -> Any:
    times_ns[info.get_buffer().pts] = time.monotonic_ns()
    return Gst.PadProbeReturn.OK


Gst.init(None)
pipeline = Gst.parse_launch(" ".join(sys.argv[1:]))
pipeline.get_by_name("camera").get_static_pad("src").add_probe(Gst.PadProbeType.BUFFER, note, sent_ns)
pipeline.get_by_name("sink").get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, note, received_ns)
pipeline.set_state(Gst.State.PLAYING)
pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS | Gst.MessageType.ERROR)
pipeline.set_state(Gst.State.NULL)

ends_ns = sorted(received_ns.values())
per_s = (len(ends_ns) - 1) * 1e9 / (ends_ns[-1] - ends_ns[0])
latency_ns = statistics.median([end_ns - sent_ns[stamp] for stamp, end_ns in received_ns.items()][1:])
Path("count").write_text(f"{len(sent_ns)} {len(ends_ns)} {per_s:.3f} {latency_ns:.0f}\n")
