"""Fits the rule of reference/tokens.csv, and tests it with each source left out in turn: token_rule.py RESULTS.csv

The file has the columns model, kind, size_gib, gen_tps, assumed_sms, assumed_gpu_mhz and source.
"""

import csv
import statistics
import sys
from typing import NamedTuple

LOW_SHARE = 0.6


class Result(NamedTuple):
    name: str
    source: str
    streaming: float  # GB for each multiprocessor and GHz
    fixed: float  # 1 / GHz
    seconds: float


def read(path: str) -> list[Result]:
    results = []
    with open(path, newline="") as file:
        for row in csv.DictReader(file):
            if row["kind"] != "dense":
                continue
            ghz = float(row["assumed_gpu_mhz"]) / 1e3
            streaming = float(row["size_gib"]) * 2**30 / 1e9 / int(row["assumed_sms"]) / ghz
            repository = row["source"].split()[0]
            results.append(Result(row["model"], repository, streaming, 1 / ghz, 1 / float(row["gen_tps"])))
    return results


def fit(results: list[Result]) -> tuple[float, float]:
    """The least absolute relative error of the time, by reweighted least squares."""
    points = [(result.streaming / result.seconds, result.fixed / result.seconds) for result in results]
    weights = [1.0] * len(points)
    a = b = 0.0
    for _ in range(200):
        xx = sum(w * x * x for w, (x, y) in zip(weights, points, strict=True))
        xy = sum(w * x * y for w, (x, y) in zip(weights, points, strict=True))
        yy = sum(w * y * y for w, (x, y) in zip(weights, points, strict=True))
        sum_x = sum(w * x for w, (x, y) in zip(weights, points, strict=True))
        sum_y = sum(w * y for w, (x, y) in zip(weights, points, strict=True))
        determinant = xx * yy - xy * xy
        a = (sum_x * yy - sum_y * xy) / determinant
        b = (sum_y * xx - sum_x * xy) / determinant
        weights = [1 / max(abs(a * x + b * y - 1), 1e-4) for x, y in points]
    return a, b


def share_of_rule(result: Result, rule: tuple[float, float]) -> float:
    return (rule[0] * result.streaming + rule[1] * result.fixed) / result.seconds


def main() -> None:
    results = read(sys.argv[1])
    a, b = fit(results)
    print(f"all {len(results)}: {1 / a:.2f} bytes for each multiprocessor and clock, {b * 1e9:.3g} clocks a token")
    shares = []
    for source in sorted({result.source for result in results}):
        rule = fit([result for result in results if result.source != source])
        own = [(share_of_rule(result, rule), result.name) for result in results if result.source == source]
        error = statistics.median(abs(1 / share - 1) for share, _ in own)
        print(f"without {source}: {len(own)} results, median error {error:.1%}")
        shares += own
    print(f"median error over all: {statistics.median(abs(1 / share - 1) for share, _ in shares):.1%}")
    print("low:", ", ".join(f"{name} ({share:.2f})" for share, name in shares if share < LOW_SHARE))
    print("not low at a quarter of their speed:", sum(share / 4 >= LOW_SHARE for share, _ in shares))


if __name__ == "__main__":
    main()
