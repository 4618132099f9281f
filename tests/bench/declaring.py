"""What declarations, saves after taps and page transitions cost: declaring.py BUILD [WORD...]"""

import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import Daemon, memory_kib, processor_ms, running

CLOCK = "--clock", "2026-01-15T12:00:00Z"
Command = dict[str, Any]


def cost_ms(daemon: Daemon, work: Callable[[], object]) -> float:
    before = processor_ms(daemon)
    work()
    return float(processor_ms(daemon) - before)


def stats(count: int, label: str) -> list[Command]:
    return [{"op": "stat", "id": f"host/{n}", "group": f"rack {n // 10}", "label": label,
             "unit": "%", "warn": 80, "value": None, "source": "hosts"} for n in range(count)]


def declare(build: str) -> None:
    """The display is off, so that the figures are of declaring, and not of the frame after it."""
    costs: dict[tuple[str, int], list[float]] = {}
    with running(build, *CLOCK) as daemon:
        daemon.ok("display", power=False)
        for _ in range(15):
            for count in 100, 1000:
                for case, commands in (("new", stats(count, "a")), ("unchanged", stats(count, "a")),
                                       ("edited", stats(count, "b")), ("dropped", [])):
                    costs.setdefault((case, count), []).append(cost_ms(
                        daemon, lambda: daemon.ok("declare", owner="bench", commands=commands)))
    for case in "new", "unchanged", "edited", "dropped":
        few, many = (statistics.median(costs[case, count]) for count in (100, 1000))
        print(f"Declaring 1,000 {case} objects: {many:.1f} ms, {many / few:.1f} times what 100 "
              f"cost; the target is 15")


def taps(build: str) -> None:
    """A panel with charts, where somebody taps every three seconds for two hours."""
    def written() -> int:
        counters = Path(f"/proc/{daemon.process.pid}/io").read_text().split()
        return int(counters[counters.index("wchar:") + 1])

    minutes = 120
    with running(build, "--state", "{folder}/state", *CLOCK, size="480x320") as daemon:
        daemon.batch([{"op": "toggle", "id": "lamp", "value": False}, *(
            {"op": "chart", "id": f"c{n}", "values": [i / 7 for i in range(720)]}
            for n in range(4))])
        daemon.ok("save")
        first = written()
        for _ in range(minutes * 20):
            daemon.ok("tap", id="lamp")
            daemon.advance(3)
        print(f"Endless taps write {(written() - first) / minutes / 1e6:.3f} MB a minute, with a "
              f"state of {first / 1e3:.0f} kB; the target is 0.3")


def transition(build: str) -> None:
    """Two pages of twelve charts at 1920x1080. A cut composes one of them once."""
    def turn(kind: str, page: str) -> None:
        daemon.batch([{"op": "show", "page": page, "transition": kind}, {"op": "sync"}])

    with running(build, *CLOCK) as daemon:
        daemon.batch([{"op": "chart", "id": f"{page}{n}", "page": page,
                       "values": [i * (n + 3) % 17 for i in range(120)]}
                      for page in "ab" for n in range(12)])
        turn("none", "b")
        cut = statistics.median(cost_ms(daemon, lambda: turn("none", page)) for page in "abababab")
        for kind, page in ("fade", "a"), ("slide", "b"):
            resting = memory_kib(daemon.process.pid, "Pss")
            first = cost_ms(daemon, lambda: turn(kind, page))
            frame = statistics.median(cost_ms(daemon, lambda: daemon.advance(1 / 60))
                                      for _ in range(30))
            peak = memory_kib(daemon.process.pid, "Pss")
            daemon.advance(1)
            kept = memory_kib(daemon.process.pid, "Pss")
            print(f"A {kind}: {first / cut:.1f} cuts to begin, and {frame / cut:.2f} a frame "
                  f"({frame:.1f} ms); {(peak - resting) / 1024:.1f} MiB while it lasts, and "
                  f"{(kept - resting) / 1024:.1f} after")


def main(build: str, *words: str) -> None:
    for case in declare, taps, transition:
        if not words or case.__name__ in words:
            case(build)


if __name__ == "__main__":
    main(*sys.argv[1:])
