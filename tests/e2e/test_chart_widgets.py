"""timeline, heatmap, bars and pie, and what bars and gauges do with limits and rows."""

import os
import shutil

import numpy as np
import pytest

from support.charts import COLORS, NOW, PLAIN_THEME, dataset, extent, figures, of_color
from support.daemon import STOPPED_CLOCK

RED, GREEN, BLUE, YELLOW = COLORS[:4]
OPS = ["chart", "timeline", "heatmap", "bars", "pie", "bar", "gauge"]


@pytest.fixture
def screen(start):
    daemon = start(*STOPPED_CLOCK, size="640x360")
    daemon.ok("theme", **PLAIN_THEME, accent=BLUE, warn=YELLOW, crit=RED)
    return daemon


def draw(daemon, op, **fields):
    daemon.ok(op, id="w", **fields)
    return daemon.pixels()


def shown(daemon):
    reply = daemon.ok("get", id="w")
    return reply["shown"], reply["severity"]


def test_a_timeline_remembers_what_a_status_takes(screen):
    for state, seconds in ("up", 1800), ("down", 900), ("Up 2 minutes", 900):
        screen.ok("timeline", id="w", window="1h", rows=[["web", state], ["db", "up"]])
        screen.advance(seconds)
    assert [row["share"] for row in figures(screen).values()] == [0.75, 1]
    pixels = screen.pixels()
    left, _, right, _ = extent(pixels.max(axis=-1) > 20)
    red = extent(of_color(pixels, RED))
    assert ((red[0] - left) / (right - left), (red[2] - left) / (right - left)) == pytest.approx(
        (0.5, 0.75), abs=0.01)
    screen.ok("timeline", id="w", name="db", value="failed")
    assert shown(screen)[1] == "crit" and figures(screen)["db"]["share"] < 1


def test_a_timeline_judges_its_history_by_its_fields_of_now(screen):
    reply = screen.ok("timeline", id="w", series="a", values=[1, 0, 1, 1],
                      times=[NOW - 40, NOW - 30, NOW - 20, NOW - 10])
    assert "map" in str(reply["warning"]) and shown(screen)[1] == "unknown"
    screen.ok("timeline", id="w", map="1=up:ok,0=down:crit")
    assert shown(screen) == ("1 up", "ok") and figures(screen)["a"]["share"] == 0.75


@pytest.mark.parametrize("op", ["timeline", "bars", "pie", "chart"])
def test_each_name_ages_by_itself(screen, op):
    screen.ok(op, id="w", ttl=60, crit=5, name="db", value=1)
    for _ in range(3):
        screen.ok(op, id="w", name="web", value=1)
        assert shown(screen)[1] == "ok"
        screen.advance(30)
    screen.ok(op, id="w", name="web", value=1)
    assert shown(screen)[1] == "unknown" and "stale" in shown(screen)[0]


def test_a_timeline_does_not_count_the_time_when_nothing_came(screen):
    screen.ok("timeline", id="w", window="1d", ttl=60, value="down")
    screen.advance(3600)
    screen.ok("timeline", id="w", value="up")
    screen.advance(60)
    assert figures(screen)[""]["share"] == 0.5


def test_polled_states_say_nothing_of_a_power_cut(start, tmp_path):
    def poll(state, *clock):
        daemon = start(*clock, "--state", tmp_path / "state")
        for _ in range(6):
            daemon.ok("timeline", id="w", window="1d", name="web", value=state)
            daemon.advance(60)
        return daemon

    poll("up", *STOPPED_CLOCK).stop()
    later = poll("down", "--clock", "2026-01-15T18:00:00Z")
    assert figures(later)["web"]["share"] == 0.5
    later.advance(3600)
    assert figures(later)["web"]["share"] == 0.5


def test_buckets_are_sorted_by_size_and_taken_apart(screen):
    screen.ok("theme", text="#ffffff")
    totals = {"+Inf": 15, "1": 1, "10": 15, "2.5": 11}
    pixels = draw(screen, "heatmap", unit="s",
                  datasets=[dataset(le, [n] * 9) for le, n in totals.items()])
    assert [(name, row["last"]) for name, row in figures(screen).items()] == [
        ("more", 0), ("10 s", 4), ("2.5 s", 10), ("1 s", 1)]
    light = pixels[60:, 310].astype(int).sum(axis=-1)
    shades = [int(light[y]) for y in np.flatnonzero(np.diff(light) > 0) + 1]
    assert len(shades) == 3 and shades[1] > shades[0] > shades[2]
    screen.ok("heatmap", id="w", cumulative=False)
    assert [row["last"] for row in figures(screen).values()] == [15, 15, 11, 1]


def test_other_rows_of_a_heat_map_are_in_natural_order(screen):
    screen.ok("heatmap", id="w", rows=[["cpu10", 1], ["cpu2", 95], ["cpu1", 3]], crit=90)
    assert list(figures(screen)) == ["cpu1", "cpu2", "cpu10"] and shown(screen) == ("cpu2", "crit")


def bar_lengths(pixels):
    lengths = of_color(pixels, BLUE, 128).sum(axis=1)
    edges = np.flatnonzero(np.diff(np.concatenate([[0], lengths > 0, [0]]))).reshape(-1, 2)
    return np.array([lengths[first:end].max() for first, end in edges])


@pytest.mark.parametrize("op, fields, shares", [
    ("bars", {"rows": [["b", "500 W"], ["a", "2 kW"], ["c", "1 kW"]]}, [1, 0.5, 0.25]),
    ("bars", {"rows": [["b", 10], ["a", 40]], "sort": "none", "max": 50}, [0.2, 0.8]),
    ("bars", {"rows": [["b10", "50%"], ["b9", "25%"]], "sort": "name"}, [0.25, 0.5]),
    ("bars", {"rows": [["a", 30], ["b", -10]]}, [0.75, 0.25]),
    ("bar", {"rows": [["b", 20], ["a", 70]]}, [0.2, 0.7])])
def test_bars_are_as_long_as_their_values(screen, op, fields, shares):
    screen.ok("theme", track=GREEN)
    pixels = draw(screen, op, **fields)
    left, _, right, _ = extent(pixels.max(axis=-1) > 128)
    assert bar_lengths(pixels) / (right - left) == pytest.approx(shares, abs=0.01)


@pytest.mark.parametrize("op", ["bars", "timeline", "gauge"])
def test_rows_that_do_not_fit_come_round_and_are_announced(start, op):
    screen = start(*STOPPED_CLOCK, size="320x240")
    screen.ok("theme", crit=RED)
    rows = [[f"n{i}", 1] for i in range(60)]
    calm = draw(screen, op, rows=rows, crit=90, **({"sort": "none"} if op == "bars" else {}))
    rows[-1][1] = 95
    assert not np.array_equal(draw(screen, op, rows=rows), calm)
    reds = []
    for _ in range(8):
        screen.advance(8)
        reds.append(of_color(screen.pixels()[50:200], RED).any())
    assert any(reds) and not all(reds)


def test_a_pie_s_slices_have_their_shares_and_small_ones_are_joined(screen):
    rows = [["b", 30], ["a", 50], ["c", 14]] + [[f"small {i}", 1] for i in range(6)]
    screen.ok("theme", accent=YELLOW)
    pixels = draw(screen, "pie", rows=rows, colors=[GREEN, RED, BLUE])
    ring = pixels[:, :extent(of_color(pixels[:, :330], RED))[2]]
    inked = (ring.max(axis=-1) > 150).sum()
    assert [of_color(ring, color, 150).sum() / inked
            for color in (RED, GREEN, BLUE)] == pytest.approx(
        [0.5, 0.3, 0.14], abs=0.015)
    assert np.array_equal(pixels, draw(screen, "pie", rows=rows[:3] + [["Other", 6]]))


@pytest.mark.parametrize("fields", [{"rows": [["a", 1], ["b", "-2 W"]]}, {"name": "a", "value": -2},
                                    {"datasets": [dataset("a", [1, -2])]}])
def test_a_pie_refuses_a_negative_value(daemon, fields):
    assert "negative value -2" in daemon.refused("pie", id="w", **fields)["message"]


@pytest.mark.parametrize("limits, warn, crit", [
    ({"warn": 50, "crit": 75}, (50, 75), (75, 100)), ({"warn": 30, "crit": 10}, (10, 30), (0, 10)),
    ({"warn": "0..60", "crit": "0..90"}, (60, 90), (90, 100))])
def test_a_gauge_shows_its_limits_on_the_dial(screen, limits, warn, crit):
    left, top, right, _ = extent(of_color(draw(screen, "gauge", value=100), BLUE))
    x, y = (left + right) / 2, top + (right - left) / 2
    pixels = draw(screen, "gauge", value=40, **limits)
    for color, expected in (YELLOW, warn), (RED, crit):
        ys, xs = np.nonzero(of_color(pixels, color, 100))
        values = 50 + np.degrees(np.arctan2(xs + 0.5 - x, y - ys - 0.5)) / 2.7
        assert (values.min(), values.max()) == pytest.approx(expected, abs=1)


def test_a_gauge_shows_several_values_until_it_is_given_one(screen):
    one = draw(screen, "gauge", value=100)
    assert np.array_equal(draw(screen, "gauge", rows=[["a", 100]]), one)
    dials = of_color(draw(screen, "gauge", rows=[["a", 100], ["b", 100], ["c", 100]]), BLUE)
    assert np.count_nonzero(np.diff(dials.any(axis=0))) in (2, 4, 6)
    assert shown(screen)[0] == "a 100, b 100, c 100"
    assert np.array_equal(draw(screen, "gauge", value=100), one)


@pytest.mark.parametrize("op", OPS)
def test_states_survive_a_restart_and_turn_stale(start, tmp_path, op):
    options = (*STOPPED_CLOCK, "--state", tmp_path / "state")
    first = start(*options, size="320x200")
    first.ok(op, id="w", set="x", rows=[["a", "5 W"], ["b", "95 W"]], crit=90)
    first.ok(op, id="w", set="y", rows=[["a", "7 W"]])
    before = first.pixels()
    first.stop()
    second = start(*options, size="320x200")
    assert np.array_equal(second.pixels(), before) and shown(second)[1] == "crit"
    second.ok(op, id="w", stale=True)
    assert not np.array_equal(second.pixels(), before) and shown(second)[1] == "crit"


@pytest.mark.parametrize("op", OPS)
def test_no_rows_are_no_data(screen, op):
    screen.ok(op, id="w", rows=[["a", 1]], crit=5)
    screen.ok(op, id="w", datasets=[])
    assert shown(screen) == ("No data", "missing")
    screen.ok(op, id="w", empty="Nothing:ok")
    assert shown(screen) == ("Nothing", "ok")


AWKWARD = [
    {"rows": [["x" * 300, 1e308], ["", 5e-324], ["é" * 90, None], ["word", "w" * 500]], "crit": 1},
    {"datasets": [dataset(str(i), [i % 7, None, 0, i], step=1 + i % 3) for i in range(256)],
     "warn": 200},
    {"datasets": [{"times": [-1e11, NOW, NOW, 1e11], "values": [1, 1e308, 0, 1e-300]}]},
    {"rows": [["a", 0], ["b", 0]]},
]


@pytest.mark.parametrize("theme", ["dark", "mono"])
@pytest.mark.parametrize("op", OPS[:5] + ["gauge"])
def test_awkward_data_stays_in_any_box(start, theme, op):
    daemon = start(*STOPPED_CLOCK, size="340x260")
    daemon.ok("theme", name=theme, strip=False)
    for fields in AWKWARD:
        daemon.ok(op, id="w", x=10, y=10, w=1, h=1, **fields)
        for w, h in (1, 1), (3, 200), (320, 4), (30, 30), (128, 64), (320, 26), (100, 240), (320,
                                                                                             240):
            pixels = draw(daemon, op, w=w, h=h).copy()
            assert theme != "mono" or ((pixels == 0) | (pixels == 255)).all()
            pixels[10:10 + h, 10:10 + w] = pixels[0, 0]
            assert (pixels == pixels[0, 0]).all(), (w, h)
        daemon.ok("remove", id="w")


def test_the_example_shows_every_kind_however_old_its_files(start, pytestconfig, tmp_path):
    for name in "charts.scanout", "charts.json":
        copy = shutil.copy(pytestconfig.rootpath / "client/examples" / name, tmp_path)
        os.utime(copy, (1e9, 1e9))
    daemon = start(size="1920x1080")
    daemon.cli("run", "--once", tmp_path / "charts.scanout")
    readings = {id: daemon.ok("get", id=id)["shown"] for id in daemon.ok("list")["ids"]}
    assert readings["services"] == "1 down, 5 up" and readings["memory"].endswith("30 GiB")
    assert readings["disks"].startswith("db-1 /data 94 %") and len(readings) == 8
    assert "–" not in "".join(readings.values())
