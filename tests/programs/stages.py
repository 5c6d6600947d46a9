"""Two stages in two processes, numbered with NVIDIA's nvtx package. Every fifth frame is dropped between them.

It writes to ./clock how many nanoseconds each frame took from end to end.
"""

import multiprocessing
import time

import nvtx


def detect(queue):
    with open("clock", "w") as clock:
        for number, start_ns in iter(queue.get, None):
            with nvtx.annotate("detect", domain="vision", payload=float(number)):
                time.sleep(0.008)
                end_ns = time.monotonic_ns()
            clock.write(f"{end_ns - start_ns}\n")


def grab(queue):
    for number in range(100):
        handle = nvtx.start_range("grab", payload=number)
        start_ns = time.monotonic_ns()
        time.sleep(0.004)
        nvtx.end_range(handle)
        if number % 5 != 4:
            queue.put((number, start_ns))
        time.sleep(0.01)
    queue.put(None)


if __name__ == "__main__":
    frames = multiprocessing.Queue()
    detector = multiprocessing.Process(target=detect, args=(frames,))
    detector.start()
    grab(frames)
    detector.join()
