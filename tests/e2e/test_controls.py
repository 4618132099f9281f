"""Buttons, toggles, sliders, steppers, choices and tabs, worked by `tap`."""

import itertools

import numpy as np
import pytest

from support.cli import Background, read_line, stored
from support.daemon import STOPPED_CLOCK, wait_for
from support.tiles import bounds, picture


@pytest.fixture
def screen(start):
    return start(*STOPPED_CLOCK, size="480x320")


def changes(listener):
    return [event["value"] for event in listener.events()]


def value(daemon, name):
    return stored(daemon, name).get("value")


def track_y(daemon, name):
    _, y, _, h = bounds(daemon, name)
    return y + h - 40


def test_a_tap_changes_a_toggle_and_a_script_sends_no_event(screen):
    listener = screen.subscriber("change")
    screen.cli("toggle", "t", "off", "map=on=Open")
    off = picture(screen, "t")
    screen.ok("tap", id="t")
    assert listener.events() == [{"event": "change", "id": "t", "value": True, "previous": False}]
    assert screen.ok("get", id="t")["shown"] == "Open" and (picture(screen, "t") != off).any()
    screen.ok("set", id="t", value="off")
    assert (picture(screen, "t") == off).all() and not listener.events()
    screen.ok("set", id="t", value="unavailable")
    assert screen.ok("get", id="t")["severity"] == "missing"


def test_a_slider_follows_the_finger_past_its_ends_in_steps(screen):
    screen.ok("slider", id="s", min=10, max=21, step=2.5, value=10)
    listener, y = screen.subscriber("change"), track_y(screen, "s")
    screen.ok("tap", id="s")
    screen.ok("tap", x=150, y=y, to=[479, 0])
    screen.ok("tap", x=400, y=y, to=[0, 319])
    assert changes(listener) == [15, 12.5, 21, 20, 10]


def test_a_script_does_not_move_a_control_that_is_held(screen):
    screen.ok("slider", id="s", value=0)
    screen.ok("tap", id="s", hold=5)
    held = picture(screen, "s")
    screen.ok("set", id="s", value=99)
    assert (picture(screen, "s") == held).all()
    screen.advance(5)
    assert value(screen, "s") == 50


@pytest.mark.parametrize("command", [
    {"op": "remove", "id": "s"}, {"op": "clear"}, {"op": "show", "page": "b"},
    {"op": "stat", "id": "s", "page": "a"}, {"op": "tap", "x": 1, "y": 1}])
def test_nothing_stays_held_when_its_control_goes(screen, command):
    stepper = {"op": "stepper", "id": "s", "page": "a", "value": 5}
    screen.batch([stepper, {"op": "stat", "id": "other", "page": "b"}])
    before = screen.pixels()
    screen.batch([{"op": "tap", "id": "s", "part": "+", "hold": 60}, command, {"op": "sync"}])
    screen.advance(1)
    screen.batch([stepper, {"op": "show", "page": "a"}])
    screen.advance(1)
    assert value(screen, "s") == 5 and (screen.pixels() == before).all()


def test_a_stepper_repeats_while_it_is_held_and_stops_at_its_end(screen):
    screen.ok("stepper", id="s", min=0, max=0.6, step=0.1, value=0.05)
    listener = screen.subscriber("change")
    screen.ok("tap", id="s", part="+", hold=5)
    screen.advance(0.4)
    assert changes(listener) == [0.1]
    for _ in range(12):
        screen.advance(0.11)
    assert changes(listener) == [0.2, 0.3, 0.4, 0.5, 0.6]
    screen.advance(5)
    screen.ok("tap", id="s", part="-")
    assert changes(listener) == [0.5]


def test_a_choice_takes_its_options_and_warns_of_others(screen):
    assert "none of the options" in screen.ok("choice", id="c", options="a,b", value="x")["warning"]
    screen.ok("tap", id="c", part="B")
    assert value(screen, "c") == "b"
    assert screen.refused("tap", id="c", part="x")["code"] == "not_found"
    assert "twice" in screen.refused("choice", id="c", options="a,A")["message"]


def test_tabs_buttons_and_swipes_turn_the_page(screen):
    def page_after(**tap):
        screen.ok("tap", **tap)
        return screen.ok("info")["page"]
    screen.batch([{"op": "theme", "layout": "column"},
                  {"op": "tabs", "id": "bar", "pages": ["z", "a", "m"]},
                  {"op": "button", "id": "home", "page": "m", "show": "z"},
                  *({"op": "stat", "id": f"s{page}", "page": page} for page in "za")])
    assert bounds(screen, "bar")[3] < 70
    left, right = {"x": 400, "y": 200, "to": [100, 210]}, {"x": 100, "y": 200, "to": [400, 190]}
    ways = {"id": "bar", "part": "m"}, {"id": "home"}, left
    assert [page_after(**way) for way in ways] == list("mzz")
    screen.ok("show", swipe=True)
    assert [page_after(**way) for way in (right, left, left, left, right)] == list("zamma")
    assert "not on the screen" in screen.refused("tap", id="home")["message"]


@pytest.mark.parametrize("cover, reaches", [
    ({"op": "rect", "w": 480, "h": 320}, False),
    ({"op": "stat", "x": 100, "y": 100, "w": 300, "h": 150}, False),
    ({"op": "rect", "w": 480, "h": 320, "z": -1}, True),
    ({"op": "rect", "w": 480, "h": 320, "visible": False}, True),
    ({"op": "rect", "w": 480, "h": 320, "color": "none", "stroke": "red"}, True)])
def test_a_covered_button_does_not_get_the_touch(screen, cover, reaches):
    screen.batch([{"op": "button", "id": "b"}, {**cover, "id": "cover"}])
    listener = screen.subscriber("tap")
    screen.ok("tap", x=240, y=160)
    assert [event["id"] for event in listener.events()] == ["b" if reaches else "cover"]


def test_a_finger_that_leaves_a_toggle_changes_nothing(screen):
    screen.batch([{"op": "toggle", "id": name, "group": "g", "value": False} for name in "ab"])
    x, y, w, h = bounds(screen, "b")
    screen.ok("tap", id="a", to=[x + w // 2, y + h // 2])
    assert (value(screen, "a"), value(screen, "b")) == (False, False)


def test_follow_prints_values_and_events_keeps_four_columns(daemon):
    daemon.batch([{"op": "toggle", "id": "t"}, {"op": "choice", "id": "c", "options": ["a b"]}])
    with Background(daemon.build / "scanout", "follow", "t", env=daemon.env) as follow, \
            Background(daemon.build / "scanout", "events", "events=change",
                       env=daemon.env) as events:
        # Each poll is a command too, beside the two objects and the two subscriptions.
        polls = itertools.count()
        wait_for(lambda: daemon.ok("info")["stats"]["commands"] - next(polls) == 4)
        for name in "tct":
            daemon.ok("tap", id=name)
        assert [read_line(follow.stdout) for _ in range(2)] == ["on\n", "off\n"]
        assert read_line(events.stdout) == "change - - t\n"


def test_a_value_that_a_person_set_is_saved(start, tmp_path):
    daemon = start("--state", tmp_path / "state", "--mono")
    daemon.batch([{"op": "toggle", "id": "t"}, {"op": "tap", "id": "t"}])
    daemon.stop()
    assert value(start("--state", tmp_path / "state"), "t") is True


def test_an_idle_screen_turns_off_and_the_touch_that_wakes_it_presses_nothing(screen):
    screen.batch([{"op": "toggle", "id": "t", "value": False}, {"op": "display", "idle": "5m"}])
    for seconds, power in (200, True), (299, True), (2, False):
        if seconds == 299:
            screen.ok("tap", x=0, y=0)
        screen.advance(seconds)
        assert screen.ok("info")["power"] == power
    screen.ok("tap", id="t")
    assert screen.ok("info")["power"] and value(screen, "t") is False


@pytest.mark.parametrize("words, shown, severity", [
    ("slider b 127 max=254", "50 %", "ok"), ("slider b 60", "60 %", "ok"),
    ("stepper b 2 max=3 step=1", "67 %", "ok"), ("slider b -20 min=-80 max=0", "75 %", "ok"),
    ("slider b 0.5 max=1", "50 %", "ok"), ("slider b 1.5 min=0.5 max=2", "150 %", "ok"),
    ("slider b value=50% max=254", "50 %", "ok"), ("slider b 0 max=254 map=0=Off", "Off", "ok"),
    ("slider b 127 max=254 crit=200", "50 %", "ok"),
    ("slider b 230 max=254 crit=200", "91 %", "crit"),
    ("slider b 127 max=254 crit=80%", "50 %", "ok"),
    ("slider b 230 max=254 crit=80%", "91 %", "crit")])
def test_a_percentage_is_a_share_of_the_range(screen, words, shown, severity):
    assert screen.cli(*words.split(), "as=percent").stderr == b""
    reply = screen.ok("get", id="b")
    assert (reply["shown"], reply["severity"]) == (shown, severity)


def test_a_percentage_steps_in_the_ranges_own_terms(screen):
    screen.cli("stepper", "b", "value=50%", "max=254", "as=percent")
    screen.ok("tap", id="b", part="+")
    assert value(screen, "b") == 128


@pytest.mark.parametrize("count", [3, 30])
def test_a_tab_carries_its_pages_worst_mark(screen, count):
    def is_marked():
        red, green, _ = picture(screen, "bar").astype(int).transpose(2, 0, 1)
        return np.flatnonzero((red > green + 80).any(axis=0))
    pages = [f"{number:02} Rack" for number in range(count)]
    screen.batch([{"op": "theme", "layout": "column"}, {"op": "tabs", "id": "bar"},
                  *({"op": "stat", "id": page, "page": page, "value": 1, "crit": 5}
                    for page in pages)])
    assert not len(is_marked())
    screen.ok("set", id=pages[-1], value=9)
    assert is_marked().min() > 320
    screen.ok("tap", x=430, y=bounds(screen, "bar")[1] + 10)
    assert screen.ok("info")["page"] == pages[2 if count == 3 else 1]
    screen.ok("set", id=pages[-1], value=1)
    assert not len(is_marked())
