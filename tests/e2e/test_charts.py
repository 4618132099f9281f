"""What a chart does with its series: how they come, and how they are drawn and judged."""

import numpy as np
import pytest

from support.charts import COLORS, NOW, PLAIN_THEME, dataset, extent, figures, of_color
from support.daemon import STOPPED_CLOCK

RED, GREEN, BLUE = COLORS[:3]
PRICES = "time,price\n" + "".join(f"2026-01-15T{hour:02}:00Z,{hour + 100}\n"
                                  for hour in range(6, 24))


@pytest.fixture
def screen(start):
    daemon = start(*STOPPED_CLOCK, size="640x360")
    daemon.ok("theme", **PLAIN_THEME)
    return daemon


def chart(daemon, **fields):
    daemon.ok("chart", id="w", **fields)
    return daemon.pixels()


def shown(daemon):
    reply = daemon.ok("get", id="w")
    return reply["shown"], reply["severity"]


def runs(mask):
    """The first index and the end of each stretch that is set."""
    return np.flatnonzero(np.diff(np.concatenate([[0], mask, [0]]))).reshape(-1, 2)


@pytest.mark.parametrize("theme", ["dark", "mono"])
def test_short_dips_show_among_crowded_bars(start, theme):
    screen = start(size="160x90")
    screen.ok("theme", name=theme)
    values = [1] * 8640
    steady = chart(screen, style="bars", values=values)
    for at in 1000, 4000, 7000:
        values[at:at + 2] = 0, 0
    darker = (steady.astype(int) - chart(screen, values=values)).max(axis=-1) > 100
    assert len(runs(darker.sum(axis=0) > 20)) == 3


@pytest.mark.parametrize("style", ["area", "bars"])
def test_a_stack_that_alternates_shows_both_series(screen, style):
    pixels = chart(screen, style=style, stack=True, fill=1, colors=COLORS, legend="none",
                   values=[[100, 0], [0, 100]] * 2500).astype(int)
    red, green = pixels[..., 0] > pixels[..., 1] + 100, pixels[..., 1] > pixels[..., 0] + 100
    assert red.sum() == pytest.approx(green.sum(), rel=0.2) and red.sum() > 30000


def test_a_stack_has_no_hole_where_a_lower_series_has_a_gap(screen):
    pixels = chart(screen, stack=True, colors=COLORS, legend="none",
                   values=[[5, 5]] * 3 + [[None, 5]] * 2 + [[5, 5]] * 3)
    inked = pixels.sum(axis=-1) > 40
    left, _, right, bottom = extent(inked)
    for x in range(left + 4, right - 4):
        assert inked[np.argmax(inked[:, x]):bottom - 1, x].all(), x
    assert len(runs(of_color(pixels, RED).any(axis=0))) == 2


def test_six_areas_are_filled(screen):
    pixels = chart(screen, values=[[1, 2, 3, 4, 5, 6]] * 2, min=0, colors=COLORS, legend="none")
    _, top, _, bottom = extent(pixels.max(axis=-1) > 0)
    assert bottom - top > 150 and (pixels[top + 2:bottom - 2, 320].max(axis=-1) > 10).all()


def test_a_total_stays_out_of_the_stack(screen):
    def tops(**total):
        pixels = chart(screen, stack=True, max=50, colors=COLORS, legend="none", series="a,b,Total",
                       values=[[10, 10, 24]] * 2, override={"Total": total})
        return [extent(of_color(pixels, color))[1] for color in (RED, GREEN, BLUE)]

    a, b, total = tops(stack=False)
    assert (b - total) / (a - b) == pytest.approx(0.4, abs=0.05)
    assert (b - tops(stack=True)[2]) / (a - b) == pytest.approx(2.4, abs=0.1)


def test_a_mirrored_series_is_below_zero_and_reads_as_it_is(screen):
    pixels = chart(screen, style="bars", series="In,Out", values=[[4, 2]], colors=COLORS,
                   legend="none",
                   crit=3, override={"/^out/i": {"mirror": True, "crit": 1}, "In": {"crit": 9}})
    up, down = extent(of_color(pixels, "#0000ff") | of_color(pixels, RED)), extent(of_color(pixels,
                                                                                            GREEN))
    assert shown(screen) == ("4, 2", "crit")
    assert up[0] == down[0] and up[3] == down[1]
    assert up[3] - up[1] == pytest.approx(2 * (down[3] - down[1]), abs=2)


def test_the_right_axis_has_its_own_range_and_unit(screen):
    pixels = chart(screen, style="line", unit="°C", max=40, crit=35, colors=COLORS, legend="none",
                   series="t,p", values=[[0, 0], [20, 1000]],
                   override={"p": {"axis": "right", "unit": "hPa", "max": 1000}})
    first, second = extent(of_color(pixels, RED, 120)), extent(of_color(pixels, GREEN, 120))
    assert second[3] - second[1] == pytest.approx(2 * (first[3] - first[1]), abs=8)
    assert shown(screen) == ("20 °C, 1000 hPa", "ok")


def test_on_a_log_scale_powers_of_ten_are_evenly_apart(screen):
    mask = of_color(chart(screen, scale="log", style="points", colors=COLORS, legend="none",
                          values=[0.01, 0.1, 1, 10, 100]), RED)
    heights = runs(mask.any(axis=1)).mean(axis=1)
    assert len(heights) == 5 and np.ptp(np.diff(heights)) <= 1.5


def test_steps_hold_each_value_until_the_next(screen):
    mask = of_color(chart(screen, style="steps", window="100m", colors=COLORS, legend="none",
                          times=[NOW - 6000, NOW - 4500], values=[1, 3]), RED)
    left, top, right, bottom = extent(mask)
    middle = (top + bottom) // 2
    high, low = mask[:middle].any(axis=0).sum(), mask[middle:].any(axis=0).sum()
    assert high == pytest.approx(3 * low, rel=0.1) and right - left > 500 and mask[middle].sum() < 8


def test_dash_fill_and_visible(screen):
    pixels = chart(screen, values=[[1, 2, 99]] * 2, colors=COLORS, legend="none", min=0, crit=50,
                   override={"1": {"fill": 1}, "2": {"dash": True, "fill": False},
                             "3": {"visible": False}})
    assert of_color(pixels, RED).sum() > 30000 and not of_color(pixels, BLUE).any()
    assert len(runs(of_color(pixels, GREEN).any(axis=0))) > 10
    assert of_color(pixels, GREEN, 10).any(axis=1).sum() < 8
    assert shown(screen) == ("1, 2", "ok")


@pytest.mark.parametrize("window", [[], ["window=24h"], ["window=3h", "ahead=11h"]])
def test_a_forecast_reads_the_value_now_and_shows_the_future(screen, window):
    screen.cli("chart", "w", "file=-", "format=csv", "style=points", "colors=red", "legend=none",
               "crit=113", *window, stdin=PRICES.encode())
    assert shown(screen) == ("112", "ok")
    assert len(runs(of_color(screen.pixels(), RED).any(axis=0))) >= 11
    screen.advance(3599)
    assert shown(screen) == ("112", "ok")
    screen.advance(1)
    assert shown(screen) == ("113", "crit")


def test_a_forecast_that_turns_critical_on_another_page_is_announced(screen):
    screen.ok("theme", text="#ffffff")
    screen.ok("stat", id="s", value=1, page="a")
    screen.ok("chart", id="w", page="b", crit=5, times=[NOW, NOW + 600, NOW + 1200],
              values=[1, 9, 1])
    screen.ok("show", page="a")
    calm = screen.pixels()
    screen.advance(600)
    assert not np.array_equal(screen.pixels(), calm)


def test_a_forecast_that_has_run_out_has_no_reading(screen):
    chart(screen, window="1d", ahead="1d", times=[NOW, NOW + 3600], values=[1, 2])
    screen.advance(3 * 3600)
    assert shown(screen) == ("–", "missing")


def test_a_reading_that_is_overdue_stays_so_in_a_dump(screen):
    chart(screen, interval=10, rows=[["a", 1]])
    screen.advance(15)
    dump = screen.scene()
    assert shown(screen) == ("–", "missing")
    screen.batch([{"op": "remove", "id": "w"}, *dump])
    assert shown(screen) == ("–", "missing")


def test_one_value_for_each_name_gathers_a_history(screen):
    for rows in [["a", 1], ["b", 10]], [["b", 20], ["a", 2]], [["a", 6], ["c", 7]]:
        screen.advance(60)
        chart(screen, window="10m", rows=rows)
    found = figures(screen)
    assert [(name, row["mean"], row["last"]) for name, row in found.items()] == [
        ("a", 3, 6), ("b", 15, None), ("c", 7, 7)]
    assert shown(screen) == ("6, –, 7", "ok")
    screen.advance(601)
    chart(screen, rows=[["c", 8]])
    assert list(figures(screen)) == ["a", "c"]
    chart(screen, name="a")
    assert list(figures(screen)) == ["c"]


def test_names_that_come_and_go_never_fill_a_chart(screen):
    screen.batch(command for turn in range(8) for command in (
        {"op": "advance", "by": 1},
        {"op": "chart", "id": "w", "window": "1d",
         "rows": [[f"{turn}-{i}", 1] for i in range(100)]}))
    assert len(figures(screen)) == 256 and figures(screen)["7-99"]["last"] == 1


def test_only_the_new_part_of_a_window_need_be_sent(screen):
    chart(screen, window="1h", datasets=[dataset("a", [1, 2, 3]), dataset("b", [5, 5, 5])])
    screen.advance(120)
    pieces = chart(screen, keep_before=NOW, datasets=[dataset("a", [4, 5, 6], end=NOW + 120)])
    assert np.array_equal(pieces, chart(screen, datasets=[
        dataset("a", [1, 2, 4, 5, 6], end=NOW + 120), dataset("b", [5, 5, None])]))
    assert shown(screen)[0] == "6, –"


def test_sets_are_updated_apart_and_share_their_fields(screen):
    chart(screen, override={"Rx": {"unit": "W"}, "Tx": {"unit": "V"}, "eth1": {"unit": "A"}})
    chart(screen, set="Tx", datasets=[dataset("eth0", [1])])
    chart(screen, set="Rx", datasets=[dataset("eth0", [2]), dataset("eth1", [3])])
    chart(screen, set="Tx", datasets=[dataset("eth0", [4])])
    assert shown(screen)[0] == "2 W, 3 A, 4 V"
    chart(screen, set="Rx", datasets=[])
    assert shown(screen)[0] == "4 V"


@pytest.mark.parametrize("form", ["columns", "datasets"])
def test_a_series_keeps_its_colour_as_others_come_and_go(screen, start, form):
    def color_of_highest(daemon, **values):
        data = ({"series": list(values), "values": [list(values.values())] * 2} if form == "columns"
                else {"datasets": [dataset(name, [value] * 2) for name, value in values.items()]})
        column = chart(daemon, style="line", legend="none", min=0, max=10, **data)[:, 320]
        return tuple(column[np.argmax(column.max(axis=-1) > 0) + 2])

    first = color_of_highest(screen, a=1, b=2, c=9)
    assert color_of_highest(screen, c=9, d=1) == first
    copy = start(*STOPPED_CLOCK, size="640x360")
    copy.batch(screen.scene())
    assert color_of_highest(copy, e=3, f=2, g=4, c=9) == first
    assert color_of_highest(copy, e=9, c=1) != first


def test_in_a_crowd_the_largest_and_the_critical_are_coloured(start):
    screen = start(*STOPPED_CLOCK, size="960x540")

    def is_colored(**fields):
        column = chart(screen, style="line", min=0, max=41, label="", **fields, datasets=[
            dataset(f"pod-{i}", [i, i]) for i in range(1, 41)]).astype(int)[:, 300]
        lines = runs(column.max(axis=-1) > 30)
        assert len(lines) == 40
        return [np.ptp(column[first:end], axis=-1).max() > 60 for first, end in lines[::-1]]

    screen.ok("theme", **{**PLAIN_THEME, "muted": "#ffffff", "text": "#ffffff", "warn": "#000000"})
    colored = is_colored(x=0, y=0, w=960, h=540, timed=False)
    assert colored == sorted(colored) and 4 <= sum(colored) <= 8
    assert is_colored(override={"pod-3": {"warn": 1}}, timed=False)[2]


def test_labels_name_the_samples(screen):
    screen.ok("theme", muted=GREEN)
    pixels = chart(screen, style="bars", label="", colors=[RED], legend="none", values=[1, 2, 3],
                   labels=["H", "H", "H"])
    bars = runs(of_color(pixels, RED).any(axis=0))
    foot = extent(of_color(pixels, RED))[3]
    words = runs(of_color(pixels[foot + 5:, bars[0, 0]:], GREEN, 60).any(axis=0)) + bars[0, 0]
    assert words.mean(axis=1) == pytest.approx(bars.mean(axis=1), abs=2)


def test_a_legend_of_figures_shows_them(screen):
    screen.ok("theme", text="#ffffff")

    def legend(figure, values):
        return chart(screen, legend=figure, values=values, min=0, max=9, style="line",
                     colors=["#000000"], series="a")

    for figure, same, other in [("min", [9, 2], [3, 4, 5]), ("max", [6, 0], [2, 4, 5]),
                                ("mean", [4], [2, 5, 6]), ("sum", [9, 3], [4]),
                                ("last", [6], [6, 2])]:
        assert np.array_equal(legend(figure, [2, 4, 6]), legend(figure, same)), figure
        assert not np.array_equal(legend(figure, [2, 4, 6]), legend(figure, other)), figure


def test_the_limits_of_a_stack_judge_its_sum(screen):
    chart(screen, stack=True, crit=10, series="a,b,all", value=[6, 5, 1],
          override={"all": {"stack": False}})
    assert shown(screen)[1] == "crit"
    chart(screen, value=[4, 5, 9])
    assert shown(screen)[1] == "ok"


@pytest.mark.parametrize("values, expected", [
    ([["12 ms", "1.5 s"]], "12 ms, 1500 ms"), (["410Mi", "1Gi"], "1024 Mi"), (["$5", "-$7"], "−$7"),
    (["19%"], "19 %")])
def test_units_that_readings_bring_survive_a_dump(screen, start, values, expected):
    chart(screen, values=values)
    screen.ok("chart", id="named", datasets=[dataset("a", np.ravel(values).tolist())])
    assert shown(screen)[0] == expected
    copy = start(*STOPPED_CLOCK, size="640x360")
    copy.batch(screen.scene())
    assert np.array_equal(copy.pixels(), screen.pixels())


def test_long_histories_survive_a_restart(start, tmp_path):
    options = (*STOPPED_CLOCK, "--state", tmp_path / "state")
    first = start(*options, size="320x200")
    first.ok("chart", id="w", window="1d", stack=True,
             datasets=[dataset(f"s{i}", [i + n % 7 for n in range(120)]) for i in range(256)])
    first.ok("chart", id="untimed", values=[1, 2, 3], interval="1m")
    before = first.scene(), first.pixels()
    assert len(before[0]) > 256
    first.stop()
    second = start(*options, size="320x200")
    assert second.scene() == before[0] and np.array_equal(second.pixels(), before[1])


@pytest.mark.parametrize("fields, code, field", [
    ({"datasets": [{"values": [1]}] * 257}, "limit", "datasets"),
    ({"rows": [[i, 1] for i in range(257)]}, "limit", "rows"),
    ({"value": [1] * 257}, "limit", "value"),
    ({"datasets": [{"times": [1], "values": [1, 2]}]}, "bad_value", "datasets"),
    ({"datasets": [{"start": 1, "values": [1]}]}, "bad_value", "datasets"),
    ({"datasets": [{"summaries": [[1]]}]}, "bad_value", "datasets"),
    ({"datasets": [], "values": [1]}, "bad_value", "datasets"),
    ({"keep_before": 5, "value": 1}, "missing_field", "datasets"),
    ({"rows": [["a", 1, 2]]}, "bad_value", "rows"),
    ({"name": "a", "value": [1, 2]}, "bad_value", "value"),
    ({"override": {"a": {"min": 5, "max": 1}}}, "bad_value", "max"),
    ({"legend": "median"}, "bad_value", "legend")])
def test_a_refusal_changes_nothing(daemon, fields, code, field):
    daemon.ok("chart", id="w", values=[7])
    before = daemon.scene()
    error = daemon.refused("chart", id="w", **fields)
    assert (error["code"], error["field"]) == (code, field) and daemon.scene() == before
