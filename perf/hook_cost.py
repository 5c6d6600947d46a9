"""What the library behind --find-frames costs a loop, turned on and off within one process.

    jetmark run --repeats 1 --find-frames -- python3 perf/hook_cost.py LOOPS.py OUT.csv

LOOPS.py defines WORKLOADS, a dictionary from names to functions that each return a function for one frame.
The library records nothing while the window in jetmark's file is shut, so this shuts and opens it in turn.
"""

import mmap
import os
import runpy
import statistics
import struct
import sys
import time
from collections.abc import Callable

SHUT = struct.pack("q", 2**63 - 1)
WARM_UP_FRAMES = 10
TURNS = 150


def frame_ns(frame: Callable[[], object]) -> int:
    start_ns = time.perf_counter_ns()
    frame()
    return time.perf_counter_ns() - start_ns


def slowdown(frame: Callable[[], object], shared: mmap.mmap) -> float:
    """The median ratio of a watched frame to the unwatched one beside it. Each goes first in every second turn."""
    window_open = shared[:8]
    for _ in range(WARM_UP_FRAMES):
        frame()
    ratios = []
    for turn in range(TURNS):
        times_ns = {}
        for window in (window_open, SHUT) if turn % 2 else (SHUT, window_open):
            shared[:8] = window
            times_ns[window] = frame_ns(frame)
        ratios.append(times_ns[window_open] / times_ns[SHUT])
    shared[:8] = window_open
    return statistics.median(ratios)


def main() -> None:
    workloads = runpy.run_path(sys.argv[1])["WORKLOADS"]
    with open(os.environ["JETMARK_WAIT_FILE"], "r+b") as file, open(sys.argv[2], "w") as out:
        shared = mmap.mmap(file.fileno(), 8)
        print("workload,slower_percent", file=out)
        for name, make in workloads.items():
            print(f"{name},{100 * (slowdown(make(), shared) - 1):.2f}", file=out, flush=True)


main()
