"""What each widget shows, judged from its pixels."""

import math

import numpy as np
import pytest

from support.daemon import wait_for
from support.tiles import bounds, picture, where

TILE, TEXT, TRACK = "#171b23", "#eef1f6", "#272d39"
ACCENT, SECOND, WARN, CRIT = "#4c9aff", "#3ecf9a", "#f5b342", "#ff5d5d"


@pytest.fixture
def screen(start):
    return start(size="400x300")


def shown(screen, op, **fields):
    """The screen with this widget alone."""
    screen.ok("clear")
    screen.ok(op, **{"id": "w", **fields})
    return screen.pixels()


def extent(mask):
    """The left, top, right and bottom of what is set, all included."""
    ys, xs = np.nonzero(mask)
    return xs.min(), ys.min(), xs.max(), ys.max()


@pytest.mark.parametrize("op", ["stat", "bar", "gauge", "chart"])
def test_missing_values_and_percentages(screen, op):
    missing = shown(screen, op, value=None)
    for spelling in ["", "N/A", "null", "nan"]:
        assert np.array_equal(shown(screen, op, value=spelling), missing), spelling
    assert not where(missing, TEXT).any() and not where(missing, ACCENT).any()
    left, top, right, bottom = extent(where(missing[70:], "#8d97a8"))
    assert right - left > 3 * (bottom - top), "a dash is wide and flat"
    assert np.array_equal(shown(screen, op, value=" 19%"), shown(screen, op, value=19, unit="%"))


def test_the_id_is_the_default_label(screen):
    plain = shown(screen, "stat", id="cpu", value=1)
    assert np.array_equal(plain, shown(screen, "stat", id="other", label="cpu", value=1))
    assert not np.array_equal(plain, shown(screen, "stat", id="other", value=1))


def test_digits_keep_their_places(screen):
    def unit_starts(value):
        return extent(where(shown(screen, "stat", value=value, unit="H", label=""), "#8d97a8"))[0]
    assert unit_starts(111) == unit_starts(808) != unit_starts(11)


def test_a_bar_is_as_long_as_its_share(screen):
    left, top, right, bottom = extent(where(shown(screen, "bar", value=0)[200:], TRACK))
    for value, share in [(-5, 0.25), (0, 0.5), (8, 0.9), (1e300, 1), (-1e300, 0)]:
        row = shown(screen, "bar", value=value, min=-10, max=10)[200 + (top + bottom) // 2]
        assert abs(where(row, ACCENT).sum() - share * (right - left)) <= 3


def test_a_dial_sweeps_its_share_of_270_degrees(screen):
    left, top, right, _ = extent(where(shown(screen, "gauge", value=100), ACCENT))
    x, y = (left + right) / 2, top + (right - left) / 2
    for value in [10, 42, 75]:
        ys, xs = np.nonzero(where(shown(screen, "gauge", value=value), ACCENT))
        degrees = np.degrees(np.arctan2(xs - x, y - ys))
        # Its two round ends reach equally far, so their mean is the middle of the sweep.
        assert abs((degrees.min() + degrees.max()) / 2 - (-135 + 2.7 * value / 2)) < 1


@pytest.mark.parametrize("op", ["stat", "bar", "gauge", "chart"])
def test_warn_and_crit(screen, op):
    for warn, crit, value, color in [(70, 90, 69.9, None), (70, 90, 70, WARN), (70, 90, 90, CRIT),
                                     (20, 10, 21, None), (20, 10, 20, WARN), (20, 10, -3, CRIT),
                                     (None, 90, 95, CRIT), (70, None, 95, WARN)]:
        pixels = shown(screen, op, value=value, warn=warn, crit=crit)
        assert [c for c in (WARN, CRIT) if where(pixels, c).any()] == ([color] if color else [])


def test_mono_marks_what_it_cannot_colour(start):
    screen = start("--mono", size="128x64")
    fine, warn, crit, stale = (
        shown(screen, "stat", value=50, **fields)[..., 0]
        for fields in [{}, {"warn": 50}, {"crit": 50}, {"ttl": 1, "age": 4000}])
    assert set(np.unique([fine, warn, crit, stale])) == {0, 255}
    _, _, right, bottom = extent(fine != warn)
    assert right < 40 and bottom < 16 and warn.sum() > fine.sum(), "a mark before the label"
    assert np.array_equal(crit[16:-2, 2:-2], 255 - warn[16:-2, 2:-2])
    left, top, right, bottom = extent(fine[16:])
    assert stale[16 + (top + bottom) // 2, left:right].all(), "struck out"


@pytest.mark.parametrize("op, fields", [
    ("stat", {"value": 5}), ("gauge", {"value": 50}), ("bar", {"value": 95}),
    ("chart", {"values": [[1, 2], [3, 4]]}), ("table", {"rows": [["HHH"]], "row_colors": ["red"]}),
    ("log", {"values": ["HHH"], "color": "lime"})])
def test_a_stale_widget_is_dim_and_shows_its_age(screen, op, fields):
    live = shown(screen, op, **fields, ttl="1h")
    stale = shown(screen, op, **fields, ttl="1h", age="2h")
    assert live[50:].max() > 230 and stale[50:].max() < 170
    assert where(stale[:50, 200:], WARN).any() and not where(live, WARN).any()
    screen.ok(op, id="w", **fields)
    assert np.array_equal(screen.pixels(), live)


def test_only_a_value_keeps_a_widget_live(screen):
    live = shown(screen, "gauge", value=50, ttl="1h")
    screen.ok("gauge", id="w", ttl="200ms")

    def stale_despite_updates():
        screen.ok("gauge", id="w", label="w")
        return screen.ok("get", id="w")["stale"]
    wait_for(stale_despite_updates)
    assert where(live, ACCENT).any() and not where(screen.pixels(), ACCENT).any()


def test_the_age_counts_on_by_itself(screen):
    later = shown(screen, "stat", value=1, ttl=1, age="2h")
    screen.ok("stat", id="w", value=1, age=7199.5)
    wait_for(lambda: np.array_equal(screen.pixels(), later))


def test_bars_stand_on_zero_in_proportion(screen):
    values = [4, 8, None, -4, 2]
    mask = where(shown(screen, "chart", style="bars", values=values), ACCENT)
    edges = np.flatnonzero(np.diff(mask.any(axis=0)))
    assert len(edges) == 8 and edges[4] - edges[3] > edges[1] - edges[0], "the gap"
    four, eight, below, two = (np.flatnonzero(mask[:, x]) for x in edges[::2] + 10)
    assert four[-1] == eight[-1] == two[-1] == below[0] - 1
    assert abs(len(eight) - 2 * len(four)) <= 2 and abs(len(eight) - 4 * len(two)) <= 3
    assert abs(len(below) - len(four)) <= 1


def test_a_missing_sample_breaks_its_own_line_alone(screen):
    pixels = shown(screen, "chart", style="line", values=[[9, 1]] * 4 + [["", 1]] + [[9, 1]] * 4)
    first, second = (where(pixels[60:], color).any(axis=0) for color in (ACCENT, SECOND))
    assert np.diff(first).sum() == 4 and np.diff(second).sum() == 2
    assert abs(first.sum() / second.sum() - 6 / 8) < 0.02


def test_a_spike_among_10000_samples_shows(screen):
    values = [math.sin(i / 500) for i in range(10000)]
    values[7501] = 50
    pixels = shown(screen, "chart", style="line", history=10000, values=values).astype(int)
    blue = pixels[..., 2] - pixels[..., 0] > 60
    left, top, right, bottom = extent(blue)
    assert bottom - top > 150
    assert abs((extent(blue[:top + 50])[0] - left) / (right - left) - 0.75) < 0.02


def test_a_log_shows_its_last_lines_without_escapes(screen):
    lines = [f"line {i}" for i in range(10000)]
    coded = [f"\x1b[2K{line}\x1b[0m\r" for line in lines]
    many = shown(screen, "log", history=10000, values=coded)
    assert np.array_equal(many, shown(screen, "log", values=lines[-40:]))
    screen.ok("log", id="w", value="line 10000")
    assert not np.array_equal(many, screen.pixels())


def test_table_numbers_are_right_aligned(screen):
    pixels = shown(screen, "table", rows=[["H", 8], ["HHH", "8888"], ["HH", None], ["H"]],
                   row_colors=["red", "lime", "blue"]).astype(int)
    first, second, third = (extent(2 * pixels[..., c] - pixels.sum(axis=-1) > 80) for c in range(3))
    assert first[0] == second[0] == third[0] and abs(first[2] - second[2]) <= 1
    assert third[2] < 100 < 350 < first[2]
    assert first[3] < second[1] and second[3] < third[1]


def test_a_clock_ticks_by_itself_in_its_zone(screen):
    tokyo = shown(screen, "clock", format="%Z %z", timezone="Asia/Tokyo")
    assert np.array_equal(tokyo, shown(screen, "stat", value="JST +0900"))
    first = shown(screen, "clock", format="%S")
    wait_for(lambda: not np.array_equal(screen.pixels(), first))


@pytest.mark.parametrize("op, fields, code, field", [
    ("clock", {"timezone": "Mars/Olympus"}, "bad_value", "timezone"),
    ("clock", {"timezone": "/usr/share/zoneinfo/UTC"}, "bad_value", "timezone"),
    ("clock", {"timezone": "../zoneinfo/UTC"}, "bad_value", "timezone"),
    ("clock", {"timezone": ":UTC"}, "bad_value", "timezone"),
    ("clock", {"timezone": "Europe"}, "bad_value", "timezone"),
    ("clock", {"timezone": "leapseconds"}, "bad_value", "timezone"),
    ("clock", {"format": "%2000000000Y"}, "limit", "format"),
    ("clock", {"date": "%c" * 60}, "limit", "date"),
    ("gauge", {"min": 100}, "bad_value", "min"),
    ("chart", {"min": 5, "max": 1}, "bad_value", "max"),
    ("stat", {"x": 1, "y": 1, "w": 50}, "missing_field", "h")])
def test_refusals(daemon, op, fields, code, field):
    error = daemon.refused(op, id="w", **fields)
    assert (error["code"], error["field"]) == (code, field)
    assert daemon.ok("list")["ids"] == []


def test_themes(screen):
    screen.ok("gauge", id="w", value=50)
    x, y, _, h = bounds(screen, "w")
    assert where(screen.pixels()[y + h // 2, x + 2], TILE)
    screen.ok("theme", name="light", accent="#800080")
    light = picture(screen, "w")
    assert where(light, "#ffffff").mean() > 0.5 and where(light, "#800080").any()
    screen.ok("theme", name="mono", accent=None)
    assert set(np.unique(screen.pixels())) == {0, 255}
