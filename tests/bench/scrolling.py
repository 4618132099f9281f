"""What a frame of scrolling costs as the rows grow: scrolling.py BUILD

Time is the daemon's processor time at 800x480, while a finger drags the rows for 120 frames.
"""

import sys

from harness import processor_ms, running

FRAMES = 120
WIDGETS: dict[str, dict[str, object]] = {
    "items": {"check": True},
    "table": {"columns": ["Name", "Load"], "column": {"Load": {"crit": 200}}}}


def frame_ms(build: str, op: str, count: int) -> float:
    with running(build, "--clock", "2026-01-15T12:00:00Z", size="800x480") as daemon:
        daemon.ok(op, id="rows", rows=[[f"Row {n}", n % 100] for n in range(count)], **WIDGETS[op])
        daemon.ok("tap", x=400, y=400, to=[400, 40], over=FRAMES / 60)
        daemon.ok("sync")
        before: float = processor_ms(daemon)
        for _ in range(FRAMES):
            daemon.advance(1 / 60)
        after: float = processor_ms(daemon)
        return (after - before) / FRAMES


def main(build: str) -> None:
    for op in WIDGETS:
        costs = {count: frame_ms(build, op, count) for count in (100, 1000, 10000)}
        for count, cost in costs.items():
            print(f"{op:6}{count:6} rows {cost:6.2f} ms a frame {cost / costs[100]:5.1f}x")


if __name__ == "__main__":
    main(sys.argv[1])
