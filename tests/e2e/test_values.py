"""The ways to write a value, judged by what `get` gives back."""

import colorsys
import json
import random
from pathlib import Path

import pytest
from PIL import ImageColor

from support.pictures import drawn

ACCEPTED_STRINGS = Path(__file__).parents[3] / "shared/data/json-accept"


def stored(daemon, field, value, op="rect"):
    needs = {"rect": {"w": 1, "h": 1}, "arc": {"r": 1}}.get(op, {})
    daemon.ok(op, id=op, **{**needs, field: value})
    return daemon.ok("get", id=op)["object"].get(field)


def test_scalars_may_be_strings(daemon):
    for field, value, meaning in [
        ("x", "42", 42), ("x", " .5", 0.5), ("x", "-1e2", -100), ("x", "+3 ", 3), ("x", "8px", 8),
        ("x", "50%", "50%"), ("aa", "false", False), ("aa", "TRUE", True),
        ("cap", "Round", "round"), ("ttl", "500ms", 0.5), ("ttl", "90s", 90), ("ttl", "5m", 300),
        ("ttl", "2h", 7200), ("clip", "0,0,100,50", [0, 0, 100, 50]),
        ("clip", ["1", 2, "30%", 4], [1, 2, "30%", 4]), ("dash", 4, [4]), ("x", None, None),
        ("dash", "none", []),
    ]:
        assert stored(daemon, field, value) == meaning, (field, value)
    assert stored(daemon, "points", "0,0 5,0  5 5", "polygon") == [[0, 0], [5, 0], [5, 5]]
    assert stored(daemon, "text", 42, "text") == "42"


def test_numbers_come_back_exactly(daemon):
    rng = random.Random(1)
    for number in [0.1, 1 / 3, 1e-300, *(rng.uniform(-1e6, 1e6) for _ in range(50))]:
        assert stored(daemon, "z", number) == number


def test_colour_forms(daemon):
    for text, meaning in [
        ("#f80", "#ff8800"), ("#f808", "#ff880088"), ("#1E90FF", "#1e90ff"),
        ("#11223344", "#11223344"), ("rgb(30, 144, 255)", "#1e90ff"),
        ("rgba(0,0,0,.5)", "#00000080"), ("rgb(100% 0% 0% / 50%)", "#ff000080"),
        ("hsl(120, 100%, 25%)", "#008000"), ("transparent", "#00000000"), ("NONE", "none"),
        (" RebeccaPurple ", "#663399"),
    ]:
        assert stored(daemon, "color", text) == meaning, text


def test_none_is_a_colour_in_a_gradient_too(daemon):
    line = {"type": "linear", "from": [0, 0], "to": [0, 120]}
    pictures = []
    for paint in ["linear-gradient(red, transparent)", "linear-gradient(red, none)",
                  {**line, "stops": ["red", "none"]}, {**line, "stops": ["red", [1, "none"]]}]:
        daemon.batch([{"op": "clear", "color": "blue"}, {"op": "fill", "color": paint}])
        pictures.append(daemon.pixels())
    assert all((picture == pictures[0]).all() for picture in pictures)


def test_every_css_name_agrees_with_pillow(daemon):
    for name in list(ImageColor.colormap):
        assert stored(daemon, "color", name) == "#%02x%02x%02x" % ImageColor.getrgb(name), name


def test_hsl_agrees_with_colorsys(daemon):
    rng = random.Random(2)
    for _ in range(100):
        h, s, light = rng.randint(-400, 800), rng.randint(0, 100), rng.randint(0, 100)
        got = ImageColor.getrgb(stored(daemon, "color", f"hsl({h}, {s}%, {light}%)"))
        model = colorsys.hls_to_rgb(h % 360 / 360, light / 100, s / 100)
        assert all(abs(a - 255 * b) <= 0.501 for a, b in zip(got, model)), (h, s, light)


def test_a_percentage_is_of_its_own_axis(daemon):
    daemon.ok("rect", id="r", x="10%", y="10%", w="50%", h="50%")
    assert daemon.ok("get", id="r")["bounds"] == [16, 12, 80, 60]
    daemon.ok("clear")
    daemon.ok("circle", x="50%", y="50%", r="25%", aa=False)
    lit = daemon.pixels()[:, :, 0] > 0
    assert (lit.any(axis=0).sum(), lit.any(axis=1).sum()) == (60, 60)


def string_literals():
    """Escapes of every kind, and JSONTestSuite's strings where a copy lies beside the project."""
    yield from [rb'"\"\\\/\b\f\n\r\t"', rb'"\ud834\udd1e"', rb'"\uDBFF\uDFFF"', rb'"\uffff"',
                rb'"\u0012"', rb'"\\u0000"', rb'"\u0000"', '"π€𝄞\u2028\x7f"'.encode(), b'""']
    for path in sorted(ACCEPTED_STRINGS.glob("*.json")):
        text = path.read_bytes().strip()
        yield text[1:-1].strip() if text.startswith(b"[") else text


def test_strings_come_back_as_they_went_in(daemon):
    for literal in string_literals():
        text = json.loads(literal)
        reply = daemon.ask(b'{"op":"text","id":"t","text":' + literal + b"}\n")
        if "\0" in text:
            assert "NUL" in reply["error"]["message"]
        else:
            assert reply["ok"], (literal, reply)
            assert daemon.ok("get", id="t")["object"]["text"] == text


@pytest.mark.parametrize("spelling", ["M1.5.5L10-2e0 20 20z", "m 1.5,.5 l 8.5,-2.5 10,22 Z",
                                      "M15e-1 .5 10-2 20 20"])
def test_minified_paths_equal_their_polygon(daemon, spelling):
    daemon.ok("polygon", points=[[1.5, 0.5], [10, -2], [20, 20]])
    polygon = daemon.pixels()
    daemon.batch([{"op": "clear"}, {"op": "path", "d": spelling}])
    assert polygon.any() and (daemon.pixels() == polygon).all()


def test_a_long_number_keeps_its_digits_in_the_dump_and_over_a_restart(start, tmp_path):
    order = 9921020321007113
    daemon = start("--state", tmp_path / "state")
    daemon.ok("table", id="t", rows=[['a"1\\', 1.5e300, order, -7, -order]])
    daemon.ok("stat", id="s", value=order, **{"as": "text"})
    daemon.stop()
    daemon = start("--state", tmp_path / "state")
    assert daemon.ok("get", id="s")["shown"] == str(order)
    assert daemon.ok("get", id="t")["object"]["rows"] == [
        ['a"1\\', 1.5e300, str(order), -7, str(-order)]]


def test_a_band_is_checked(daemon):
    daemon.ok("gauge", id="g", value=17, warn="18..24")
    assert daemon.ok("get", id="g")["severity"] == "warn"
    for band in ("24..18", "..", "a..b", "1...5"):
        assert daemon.refused("gauge", id="g", warn=band)["field"] == "warn"


@pytest.mark.parametrize("unit", ["מעלות", "درجة"])
@pytest.mark.parametrize("number", ["−3", "-3", "+$3"])
def test_a_sign_stays_before_its_digits_in_right_to_left_text(start, number, unit):
    """Unicode's isolates force the order that is wanted."""
    daemon = start(size="240x60")
    assert (drawn(daemon, "text", text=f"{number} {unit}") ==
            drawn(daemon, "text", text=f"\u2066{number}\u2069 {unit}")).all()


def test_a_ticker_moves_at_its_speed(timed):
    timed.ok("text", id="t", text="I" + " " * 20 + "x" * 40, x=0, overflow="scroll", speed=10)
    before = timed.pixels()
    timed.advance(2.05)
    assert before[:, 20:].any() and (timed.pixels()[:, :-20] == before[:, 20:]).all()


@pytest.mark.parametrize("words, severity", [
    ([], "unknown"), (["2.si=true"], "ok"), (["/^cpu/i.si=true", "2.crit=0.2"], "crit")])
def test_millicores_are_judged_only_when_m_is_known_to_be_milli(daemon, words, severity):
    top = b"NAME   CPU(cores)  MEMORY\nweb-1  38m         410Mi\nweb-2  250m        1Gi\n"
    daemon.cli("table", "t", "file=-", "format=words", "2.crit=2", stdin=top)
    daemon.cli("set", "t", "3.crit=2e9", *words)
    assert daemon.ok("get", id="t")["severity"] == severity


def test_a_limit_on_the_time_left_is_reached_with_no_new_value(timed):
    timed.cli("stat", "c", "value=2026-02-15T12:00Z", "as=until", "warn=30d", "crit=7d")
    for days, severity in ((0, "ok"), (2, "warn"), (23, "crit"), (30, "crit")):
        timed.advance(days * 86400)
        assert timed.ok("get", id="c")["severity"] == severity


def test_keys_cannot_pile_up_past_their_limits(daemon):
    daemon.ok("table", id="t", column={"/a{200}/": {"warn": 1}})
    assert daemon.refused("table", id="t", column={"/b{200}/": {"warn": 1}})["code"] == "limit"
