"""What the benchmarks share: timing, and printing a Markdown table."""

import time
from collections.abc import Callable, Iterable, Sequence
from statistics import median, quantiles


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return (time.perf_counter() - start) * 1000


def median_and_p99(times: Sequence[float]) -> tuple[float, float]:
    return median(times), quantiles(times, n=100)[-1]
