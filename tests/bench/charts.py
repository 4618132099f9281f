"""What charts cost, in processor time and in memory: charts.py BUILD [WORD...]"""

import ctypes
import random
import statistics
import sys
import time

from harness import Daemon, line, memory_kib, processor_ms, running

NOW = 1768478400
CLOCK = ("--clock", "2026-01-15T12:00:00Z")
SAMPLES = 1000
ROUNDS = 9
WIDTH, HEIGHT = 1920, 1080
# A little smaller than the plot of a chart that fills the screen beside its legend.
PLOT_WIDTH, PLOT_HEIGHT = 1300, 800


def wander(rng: random.Random) -> list[float]:
    """From 0 to 100, around a level of its own, as a host's load does."""
    level, offset, values = rng.uniform(10, 90), 0.0, []
    for _ in range(SAMPLES):
        offset = 0.9 * offset + rng.gauss(0, 1)
        values.append(round(min(max(level + offset, 0), 100), 3))
    return values


def replace_ms(daemon: Daemon, series: list[list[float]], fields: dict[str, object]) -> float:
    """All the daemon's work, from reading the JSON to the packed frame."""
    datasets = [{"name": f"host-{index}", "start": NOW - 15 * (SAMPLES - 1), "step": 15,
                 "values": values}
                for index, values in enumerate(series)]
    message = line([{"op": "chart", "id": "c", "window": 15 * SAMPLES, "min": 0, "max": 100,
                     "style": "line", "datasets": datasets, **fields}, {"op": "sync"}])
    before = processor_ms(daemon)
    assert daemon.ask(message)["ok"]
    return float(processor_ms(daemon) - before)


def cairo_ms(series: list[list[float]]) -> float:
    """Strokes alone, one pixel wide and with the cheapest joins. Building paths is not timed."""
    cairo = ctypes.CDLL("libcairo.so.2")
    cairo.cairo_image_surface_create.restype = cairo.cairo_create.restype = ctypes.c_void_p
    number, argb32, bevel = ctypes.c_double, 0, 2
    surface = ctypes.c_void_p(cairo.cairo_image_surface_create(argb32, WIDTH, HEIGHT))
    context = ctypes.c_void_p(cairo.cairo_create(surface))
    cairo.cairo_set_line_width(context, number(1))
    cairo.cairo_set_line_join(context, bevel)
    cairo.cairo_set_source_rgb(context, number(0.3), number(0.6), number(1))
    seconds = 0.0
    for values in series:
        for index, value in enumerate(values):
            cairo.cairo_line_to(context, number(index * PLOT_WIDTH / SAMPLES),
                                number(value * PLOT_HEIGHT / 100))
        before = time.process_time()
        cairo.cairo_stroke(context)
        seconds += time.process_time() - before
    assert cairo.cairo_status(context) == 0
    cairo.cairo_destroy(context)
    cairo.cairo_surface_destroy(surface)
    return 1000 * seconds


def speed(build: str) -> bool:
    rng, met = random.Random(1), True
    cases: list[tuple[str, dict[str, object]]] = [("with a legend", {}),
                                                  ("all in colour", {"legend": "none"})]
    for name, fields in cases:
        rounds = []
        with running(build, *CLOCK) as daemon:
            for _ in range(ROUNDS):
                series = [wander(rng) for _ in range(100)]
                rounds.append((replace_ms(daemon, series[:10], fields),
                               replace_ms(daemon, series, fields),
                               cairo_ms(series)))
        few, many, cairo = (statistics.median(column) for column in zip(*rounds))
        print(f"Replacing and drawing 100 series of {SAMPLES} samples, {name}: {many:.0f} ms. "
              f"That is {many / few:.1f} times 10 series (target: under 12), and "
              f"{many / cairo:.2f} of Cairo's strokes alone (target: under 1)")
        met &= many < 12 * few and many < cairo
    return met


def day(build: str) -> bool:
    """Three days of 256 stacked series in a window of one, with a sample of each every 15 s."""
    rng, peaks = random.Random(1), []
    rows = [line({"op": "chart", "id": "c",
                  "value": [rng.randrange(100) for _ in range(256)]}).strip()
            for _ in range(240)]
    hour = b"[" + b",".join(b'{"op":"advance","by":15},' + row for row in rows[:24]) + b"]\n"
    with running(build, *CLOCK, size="800x480") as daemon:
        daemon.ok("chart", id="c", window="1d", stack=True, visible=False)
        for _ in range(3):
            used = []
            for _ in range(240):
                assert daemon.ask(hour)["ok"]
                used.append(daemon.stats()["memory"])
            peaks.append(max(used) / 2**20)
        daemon.batch([{"op": "chart", "id": "c", "visible": True}, {"op": "sync"}])
        pss = memory_kib(daemon.process.pid, "Pss") / 1024
    print("A day of 256 series holds at most " + ", ".join(f"{peak:.1f}" for peak in peaks) +
          f" MiB of the budget on three days in a row; drawn, the daemon has {pss:.1f} MiB PSS")
    return bool(peaks[2] < 1.05 * peaks[1])


if __name__ == "__main__":
    chosen = [part for part in (speed, day) if part.__name__ in sys.argv[2:] or not sys.argv[2:]]
    sys.exit(not all([part(sys.argv[1]) for part in chosen]))
