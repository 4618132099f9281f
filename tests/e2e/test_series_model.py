"""Figures, stacks and shares of random series, against plain arithmetic on all their samples."""

import random

import numpy as np
import pytest

from support.charts import (COLORS, NOW, PLAIN_THEME, extent, figures, is_thinned, of_color,
                            send_in_pieces)
from support.daemon import STOPPED_CLOCK

STEP = 10


@pytest.fixture
def screen(start):
    daemon = start(*STOPPED_CLOCK, size="400x240")
    daemon.ok("theme", **PLAIN_THEME)
    return daemon


def random_times(rng, count):
    """Bursts, usual steps and a few gaps, up to now."""
    pauses, burst = [], False
    for _ in range(count - 1):
        burst ^= rng.random() < 0.01
        pauses.append(rng.randint(16, 200) if rng.random() < 0.003 else
                      1 if burst else rng.randint(8, 15))
    return [NOW - int(age) for age in np.cumsum([0] + pauses)[::-1]]


def held(times):
    """How long each sample holds: until the next, or before a gap for one step."""
    return np.array([pause if pause <= 1.5 * STEP else STEP for pause in np.diff(times)] + [STEP])


def random_numbers(rng, times):
    """High in bursts, so that a mean of the samples is far from the mean over time."""
    return [None if rng.random() < 0.01 else rng.uniform(0, 9) + 500 * (weight == 1)
            - 9000 * (rng.random() < 0.001) for weight in held(times)]


def model_figures(times, values, start):
    kept = [(value, weight) for time, value, weight in zip(times, values, held(times))
            if value is not None and time >= start]
    numbers, weights = np.array(kept).T
    return {"min": numbers.min(), "max": numbers.max(), "sum": numbers.sum(),
            "mean": np.average(numbers, weights=weights), "last": values[-1]}


@pytest.mark.parametrize("seed, count, stack", [(1, 300, False), (2, 900, True), (3, 7000, False),
                                                (4, 7000, "percent")])
def test_figures(screen, start, seed, count, stack):
    rng = random.Random(seed)
    series = {name: (times := random_times(rng, count), random_numbers(rng, times))
              for name in "abc"}
    send_in_pieces(screen, dict(op="chart", id="w", window="2d", stack=stack), series, step=STEP)
    assert is_thinned(screen) == (count > 5000)
    copy = start(*STOPPED_CLOCK, size="400x240")
    copy.batch(screen.scene())
    assert np.array_equal(copy.pixels(), screen.pixels()) and copy.scene() == screen.scene()
    for daemon in screen, copy:
        for name, found in figures(daemon).items():
            expected = model_figures(*series[name], 0)
            assert {key: found[key] for key in expected} == pytest.approx(expected, rel=1e-9)


def test_figures_follow_a_window_that_moves_over_thinned_samples(screen):
    times = list(range(NOW - 9000 * STEP, NOW + 1, STEP))
    values = [i + 5000 * (i % 1500 == 7) for i in range(len(times))]
    send_in_pieces(screen, dict(op="chart", id="w", window=90000), {"a": (times, values)})
    assert is_thinned(screen)
    for elapsed in range(11003, 80000, 11003):
        screen.advance(11003)
        found, expected = figures(screen)["a"], model_figures(times, values, times[0] + elapsed)
        # The summary at the window's start stands for up to nine samples.
        assert expected["min"] - 9 <= found["min"] <= expected["min"]
        assert found["max"] == expected["max"]
        assert found["mean"] == pytest.approx(expected["mean"], rel=1e-3)
        assert found["sum"] == pytest.approx(expected["sum"], rel=1e-3)


def plot_box(screen, command):
    """Where the plot is, from a series that fills it."""
    screen.ok(**{**command, "id": "w", "style": "area", "fill": 1},
              datasets=[{"times": [NOW - command["window"], NOW], "values": [1e9, 1e9]}])
    left, top, right, bottom = extent(of_color(screen.pixels(), COLORS[0]))
    screen.ok("remove", id="w")
    return left + 1, top + 1, right - 1, bottom


@pytest.mark.parametrize("seed, count, stack, style", [
    (1, 240, True, "area"), (2, 240, "percent", "area"), (3, 48, True, "bars"),
    (4, 48, "percent", "bars"), (5, 7200, True, "area"), (6, 7200, "percent", "bars"),
    (7, 240, True, "steps")])
def test_the_layers_of_a_stack_are_as_thick_as_their_values(screen, seed, count, stack, style):
    """Each series has its own times, and is level, or missing, in each sixth of the window."""
    rng, window = random.Random(seed), 72000
    levels = [[None if rng.random() < 0.2 else rng.randint(8, 24) for _ in range(6)]
              for _ in range(4)]
    series = {}
    for name, own in zip("abcd", levels):
        step = window // count * (1 if style == "bars" else rng.choice([1, 1, 2]))
        times = range(NOW - window + (0 if style == "bars" else rng.randrange(step)), NOW, step)
        series[name] = (times, [own[(time - NOW + window) * 6 // window] for time in times])
    command = dict(op="chart", id="w", window=window, stack=stack, style=style, fill=1, max=100,
                   colors=COLORS, legend="none")
    left, top, right, bottom = plot_box(screen, command)
    send_in_pieces(screen, command, series)
    assert is_thinned(screen) == (count > 5000)
    pixels = screen.pixels()
    for sixth in range(6):
        x = round(left + (right - left) * (sixth + 0.5) / 6)
        x += int(np.argmax(pixels[bottom - 2, x:x + 4].any(axis=-1)))
        sizes = np.array([own[sixth] or 0 for own in levels], float)
        sizes *= (bottom - top) / (sizes.sum() if stack == "percent" else 100)
        for color, size, edge in zip(COLORS, sizes, np.cumsum(sizes)):
            ys = np.flatnonzero(of_color(pixels[:, x], color))
            assert len(ys) == pytest.approx(size, abs=3.5)
            assert size == 0 or bottom - ys[0] == pytest.approx(edge, abs=2.5)


@pytest.mark.parametrize("style, stack", [
    ("line", False), ("area", True), ("bars", False), ("bars", True), ("steps", False),
    ("points", False), ("area", "percent"), ("bars", "percent")])
def test_one_spike_and_one_dip_show_at_any_width(screen, style, stack):
    rng, count = random.Random(f"{style} {stack}"), 6000
    times = range(NOW - STEP * (count - 1), NOW + 1, STEP)
    spike, dip = rng.randrange(600, 2500), rng.randrange(3500, 5400)
    command = dict(op="chart", id="w", window=STEP * count, style=style, stack=stack, min=0,
                   max=100,
                   colors=COLORS, legend="none", label="", x=0, y=0, w=400, h=240)
    level = [30] * count
    spiky = [*level[:spike], 65, *level[spike + 1:dip], 3, *level[dip + 1:]]
    widths = [24, 400] + [rng.randint(25, 399) for _ in range(3)]
    shots = []
    for values in level, spiky:
        send_in_pieces(screen, command,
                       {"a": (times, values), **({"b": (times, level)} if stack else {})})
        assert is_thinned(screen)
        shots.append([screen.ok("chart", id="w", w=width) and screen.pixels() for width in widths])
    for width, calm, changed in zip(widths, *shots):
        differs = np.abs(changed.astype(int) - calm).max(axis=-1) > 60
        edge = extent(of_color(calm, COLORS[0], 120))[1]
        above, below = differs[:edge - 25], differs[edge + 40:]
        assert above.any() and below.any(), width
        assert extent(above)[0] < extent(below)[2], width


@pytest.mark.parametrize("stack", [True, "percent"])
def test_a_thinned_stack_is_no_higher_than_its_sum_ever_was(screen, stack):
    times = range(NOW - 8000 * STEP, NOW, STEP)
    command = dict(op="chart", id="w", window=8000 * STEP, stack=stack, colors=COLORS,
                   legend="none")
    send_in_pieces(screen, command, {"a": (times, [100, 0] * 4000), "b": (times, [0, 100] * 4000)})
    assert is_thinned(screen)
    line = extent(of_color(screen.pixels(), COLORS[1], 120))
    assert line[3] - line[1] <= 3 and line[2] - line[0] > 300


def model_share(times, states, start):
    ends = np.minimum(np.array(times) + held(times), NOW)
    lengths = np.maximum(ends - np.maximum(times, start), 0)
    known = sum(length for length, state in zip(lengths, states) if state is not None)
    return 1 - sum(length for length, state in zip(lengths, states) if state == "down") / known


@pytest.mark.parametrize("seed, count, change", [(1, 400, 0.05), (2, 7000, 0.01), (3, 7000, 0.7)])
def test_a_timeline_s_share(screen, start, seed, count, change):
    rng, series = random.Random(seed), {}
    for name in "ab":
        states = ["up"]
        while len(states) < count:
            states.append(rng.choice(["up", "up", "down", "slow", "off", None])
                          if rng.random() < change else states[-1])
        series[name] = (random_times(rng, count), states)
    send_in_pieces(screen, dict(op="timeline", id="w", window="2d"), series, step=STEP)
    assert is_thinned(screen) == (count > 5000)
    copy = start(*STOPPED_CLOCK, size="400x240")
    copy.batch(screen.scene())
    assert np.array_equal(copy.pixels(), screen.pixels())
    for name, (times, states) in series.items():
        for daemon in screen, copy:
            assert figures(daemon)[name]["share"] == pytest.approx(model_share(times, states, 0))

    window = (NOW - times[0]) * 2 // 3
    screen.ok("timeline", id="w", window=window)
    assert figures(screen)[name]["share"] == pytest.approx(
        model_share(times, states, NOW - window), abs=0.002)


@pytest.mark.parametrize("op, fine, failure", [("timeline", "up", "down"), ("heatmap", 1, 100)])
def test_the_shortest_failure_gets_a_pixel_at_any_width(screen, op, fine, failure):
    rng, count = random.Random(op), 6000
    screen.ok("theme", crit=COLORS[0])
    times = range(NOW - STEP * (count - 1), NOW + 1, STEP)
    values = [fine] * count
    for at in rng.randrange(20, 1000), rng.randrange(2700, 3300), rng.randrange(5000, 5980):
        values[at] = failure
    send_in_pieces(screen, dict(op=op, id="w", window=STEP * count, label="", x=0, y=0, w=400, h=90,
                                **({"crit": 50} if op == "heatmap" else {})), {"": (times, values)})
    assert is_thinned(screen)
    for width in [70, 400] + [rng.randint(71, 399) for _ in range(20)]:
        screen.ok(op, id="w", w=width)
        red = np.flatnonzero(of_color(screen.pixels(), COLORS[0]).any(axis=0))
        assert np.count_nonzero(np.diff(red) > 2) == 2, width
