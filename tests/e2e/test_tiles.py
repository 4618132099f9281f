"""Many widgets on one screen: where they go, and what an update costs."""

import itertools
import random

import numpy as np
import pytest

from support.daemon import STOPPED_CLOCK
from support.tiles import WIDGETS, bounds, dashboard, where


@pytest.mark.parametrize("size, options", [
    ("320x240", ["--format", "rgb565"]), ("800x480", []), ("1080x1920", []),
    pytest.param("3840x2160", [], marks=pytest.mark.slow)])
def test_tiles_keep_apart_and_their_contents_keep_off_their_edges(start_plain, size, options):
    daemon = start_plain(*options, size=size)
    daemon.ok("theme", background="#0000ff", tile="#000000")
    for count in [1, 2, 5, 9, 20]:
        widgets = dashboard(count)
        daemon.batch(widgets)
        pixels = daemon.pixels()
        covered = np.zeros(pixels.shape[:2], bool)
        for widget in widgets:
            x, y, w, h = bounds(daemon, widget["id"])
            tile = pixels[y:y + h, x:x + w]
            assert w >= 55 and h >= 26 and not covered[y:y + h, x:x + w].any()
            covered[y:y + h, x:x + w] = True
            # No plate and no background has this much green, so this is the contents.
            ink = tile[..., 1] > 60
            assert ink.any() and not (ink[0].any() or ink[-1].any()), (count, widget["label"])
            assert not (ink[:, 0].any() or ink[:, -1].any()), (count, widget["label"])
        assert covered.mean() > 0.8 and where(pixels[~covered], "#0000ff").all()


def test_the_layout_does_not_depend_on_who_ran_first(start):
    daemon = start(*STOPPED_CLOCK, size="640x360")  # The table shows its rows in turns.
    widgets = [widget for widget in dashboard(9) if widget["op"] != "clock"]
    daemon.batch(widgets)
    expected = daemon.pixels()
    daemon.ok("clear")
    for widget in reversed(widgets):
        daemon.batch([widget, {"op": "sync"}])
    assert np.array_equal(daemon.pixels(), expected)
    first = bounds(daemon, "t00")[:2]
    daemon.ok("set", id="t08", order=-1)
    assert bounds(daemon, "t08")[:2] == first


@pytest.mark.slow
def test_one_gauge_of_twelve_repaints_little(start_plain):
    daemon = start_plain(size="1920x1080")
    daemon.batch({"op": "gauge", "id": f"g{i}", "value": 0, "crit": 90} for i in range(12))

    def presented(value):
        before = daemon.stats()["pixels_presented"]
        daemon.ok("gauge", id="g5", value=value)
        return daemon.stats()["pixels_presented"] - before
    for value in [100, 42, 43]:
        assert 0 < presented(value) < 1920 * 1080 / 10
        assert presented(value) == 0


def test_tiles_that_do_not_fit_take_turns(start):
    daemon = start("--mono", *STOPPED_CLOCK, size="128x64")
    daemon.batch({"op": "stat", "id": f"s{i}", "value": i} for i in range(9))
    turns = []
    for _ in range(9):
        turns.append({i for i in range(9) if bounds(daemon, f"s{i}")[2]})
        daemon.advance(5)
    assert 0 < len(turns[0]) < 9 and not turns[0] & turns[1]
    assert set().union(*turns) == set(range(9))


AWKWARD = [
    dict(op="stat", value="word " * 3000, label="label " * 3000, unit="é" * 500),
    dict(op="stat", value="several words " * 40),
    dict(op="gauge", value=-1.7e308, min=-1.7e308, max=1.7e308, decimals=10, unit="a long unit"),
    dict(op="bar", value=5e-324, si=True, label=""),
    dict(op="chart", values=[1.7e308, -1.7e308, 5e-324, None, 0]),
    dict(op="chart", values=[1, 2], min=1e308),
    dict(op="chart", values=[1, 2], min=1, max=1 + 2e-16 + 1e-16, style="bars"),
    dict(op="chart", values=[list(range(16))] * 3 + [[]], series=["x" * 99] * 16, style="bars"),
    dict(op="chart", values=[[i % 2, i % 3] for i in range(400)], history=400),
    dict(op="table", rows=[["cell " * 300] * 64, [], [1e300] * 64], columns=[None]),
    dict(op="table", rows=[[]] * 10000),
    dict(op="log", values=["", "\x1b", "x" * 65536]),
    dict(op="clock", format="%", date="%5é%n%t"),
    dict(op="button", label="", value="", ttl=1, age=1e300),
]


@pytest.mark.parametrize("theme", ["dark", "mono"])
def test_any_widget_stays_in_any_box(start, theme):
    daemon = start(size="260x200")
    daemon.ok("theme", name=theme)
    daemon.ok("fill", color="#ff00ff")
    rng = random.Random(5)
    lengths = [0, 1, 3, 8, 13, 20, 29, 45, 70, 120, 180]
    for widget, _ in itertools.product(WIDGETS + AWKWARD, range(5)):
        w, h = rng.choice(lengths + [240]), rng.choice(lengths)
        daemon.batch([{"op": "remove", "id": "w"}, dict(widget, id="w", x=10, y=10, w=w, h=h)])
        touched = ~where(daemon.pixels(), "#ff00ff")
        assert touched[10:10 + h, 10:10 + w].sum() == touched.sum()
        assert touched.any() or min(w, h) <= 1 or not widget.get("label", "w"), (widget, w, h)
