"""A touch that is meant for one thing never reaches another, and a disabled control takes none."""

import pytest

from support.daemon import STOPPED_CLOCK, wait_for
from support.tiles import picture

# Where these are in a dialog on this screen.
OK = {"x": 300, "y": 190}
DIGIT = {"x": 240, "y": 160}


@pytest.fixture
def screen(start):
    daemon = start(*STOPPED_CLOCK, size="480x320")
    daemon.ok("toggle", id="lamp", value=False)
    return daemon


def asking(daemon, **fields):
    client = daemon.connect()
    client.ok("ask", text="Sure?", **fields)
    return client


def outcomes(client):
    return [event["outcome"] for event in client.events()]


def changes(listener):
    return [(event["id"], event["value"]) for event in listener.events()]


def tap_twice(daemon, place):
    assert "warning" not in daemon.ok("tap", **place)
    daemon.advance(0.2)
    assert "pressed nothing" in daemon.ok("tap", **place)["warning"]
    daemon.advance(1)


def test_a_double_tap_answers_one_dialog_and_flips_nothing(screen):
    listener, first, second = screen.subscriber(), asking(screen), asking(screen)
    tap_twice(screen, OK)
    assert (outcomes(first), outcomes(second)) == (["answered"], [])
    tap_twice(screen, OK)
    assert outcomes(second) == ["answered"] and not listener.events()
    screen.ok("tap", **OK)
    assert screen.ok("get", id="lamp")["shown"] == "On"


def test_a_double_tap_does_not_answer_the_dialog_that_it_opened(screen):
    screen.ok("tap", **OK)
    client = asking(screen)
    screen.advance(0.2)
    screen.ok("tap", **OK)
    assert not outcomes(client)
    screen.advance(1)
    screen.ok("tap", **OK)
    assert outcomes(client) == ["answered"]


@pytest.mark.parametrize("cover", [
    [{"op": "toast", "text": "Saved"}],
    [{"op": "set", "id": "lamp", "page": "b"},
     {"op": "button", "id": "next", "page": "a", "show": "b"}]], ids=["toast", "page"])
def test_a_double_tap_does_not_reach_what_it_uncovered(screen, cover):
    screen.batch(cover)
    listener = screen.subscriber("change")
    tap_twice(screen, {"x": 240, "y": 275})
    assert not changes(listener)
    screen.batch([{"op": "tap", "x": 240, "y": 275}] * 2)
    assert changes(listener) == [("lamp", True), ("lamp", False)]


def test_typing_renews_the_timeout(screen):
    client = asking(screen, input="pin", timeout=5)
    for digit in "4711":
        screen.advance(4)
        screen.ok("tap", part=digit)
    screen.ok("tap", part="enter")
    assert client.events()[0]["value"] == "4711"


@pytest.mark.parametrize("end", ["timeout", "client"])
def test_the_rest_of_a_pin_goes_nowhere_when_its_dialog_goes(screen, end):
    before = screen.pixels()
    listener, client = screen.subscriber(), asking(screen, input="pin", timeout=5)
    screen.ok("tap", **DIGIT)
    if end == "timeout":
        screen.advance(5)
    else:
        client.close()
    wait_for(lambda: (screen.pixels() == before).all())
    for _ in range(5):
        screen.advance(2)
        screen.ok("tap", **DIGIT)
    assert not listener.events()
    screen.advance(3)
    screen.ok("tap", **DIGIT)
    assert [event["event"] for event in listener.events()] == ["down", "up", "change"]


def test_a_tap_by_name_reaches_that_object_or_nothing(screen):
    listener = screen.subscriber("change", "tap")
    screen.ok("button", id="cover", x=100, y=100, w=280, h=120)
    assert 'under "cover"' in screen.refused("tap", id="lamp")["message"]
    screen.batch([{"op": "remove", "id": "cover"},
                  {"op": "toast", "text": "A notice over the middle " * 30},
                  {"op": "tap", "id": "lamp"}])
    client = asking(screen, options=["Yes"])
    assert "under a dialog" in screen.refused("tap", id="lamp")["message"]
    assert changes(listener) == [("lamp", True)] and not outcomes(client)


@pytest.mark.parametrize("before, part, meanwhile", [
    ({"op": "choice", "id": "c", "options": "Off,Heat"}, "Off",
     {"op": "set", "id": "c", "options": "Boost,Heat"}),
    ({"op": "stat", "id": "c", "page": "a"}, None, {"op": "show", "page": "b"}),
    ({"op": "toggle", "id": "c"}, None, {"op": "set", "id": "c", "enabled": False})],
    ids=["options", "page", "disabled"])
def test_a_finger_that_is_down_takes_nothing_that_comes_under_it(screen, before, part, meanwhile):
    screen.batch([{"op": "clear"}, {"op": "stat", "id": "other", "page": "b"}, before,
                  {"op": "show", "page": "a"}])
    listener = screen.subscriber("change", "tap")
    screen.batch([{"op": "tap", "id": "c", "part": part, "hold": 1}, meanwhile, {"op": "sync"}])
    screen.advance(1)
    assert not listener.events()


CONTROLS = [{"op": "toggle", "value": True}, {"op": "slider", "value": 9},
            {"op": "stepper", "value": 9}, {"op": "choice", "options": "a,b", "value": "b"},
            {"op": "button"}, {"op": "tabs", "pages": "a,b"},
            {"op": "items", "rows": [["a"]], "check": True}]


def assert_disables(screen, control, fields, and_back):
    screen.batch([{"op": "clear"}, {**control, "id": "c"}])
    listener, enabled = screen.subscriber("change", "tap"), picture(screen, "c")
    screen.ok("set", id="c", **fields)
    screen.batch([{"op": "clear"}, *screen.scene()])
    assert picture(screen, "c").max() < enabled.max() * 0.8
    assert "disabled" in screen.ok("tap", id="c")["warning"]
    screen.batch({"op": "tap", "x": x, "y": y} for x in (40, 240, 440) for y in (30, 60, 170, 270))
    assert not listener.events()
    screen.batch([{"op": "set", "id": "c", **and_back}, {"op": "tap", "id": "c"}])
    assert len(listener.events()) == 1


@pytest.mark.parametrize("control", CONTROLS, ids=lambda control: control["op"])
def test_a_disabled_control_is_dimmed_and_takes_no_touch(screen, control):
    assert_disables(screen, control, {"enabled": False}, {"enabled": None})


@pytest.mark.parametrize("control, word", [
    *((control, "unavailable") for control in CONTROLS[:4]), (CONTROLS[0], " Unavailable"),
    (CONTROLS[2], "unknown")], ids=lambda it: it["op"] if "op" in it else it)
def test_so_is_one_that_is_unavailable(screen, control, word):
    assert_disables(screen, control, {"value": word}, {"value": control["value"]})


def test_a_slider_that_turns_unavailable_under_the_finger_stays_so(screen):
    screen.batch([{"op": "clear"}, {"op": "slider", "id": "s", "value": 0},
                  {"op": "tap", "id": "s", "hold": 1},
                  {"op": "set", "id": "s", "value": "unavailable"}])
    screen.advance(1)
    assert screen.ok("get", id="s")["severity"] == "missing"


def test_a_stepper_waits_for_its_source(screen):
    screen.ok("stepper", id="heat", source="thermostat", min=5, max=30)
    assert "disabled" in screen.ok("tap", id="heat", part="+")["warning"]
    screen.batch([{"op": "set", "id": "heat", "value": 20},
                  {"op": "tap", "id": "heat", "part": "+"}])
    assert screen.ok("get", id="heat")["shown"] == "21"


@pytest.mark.parametrize("nothing", [None, "", "unknown"])
def test_a_toggle_goes_back_to_having_no_value_and_can_still_be_switched(screen, nothing):
    screen.batch([{"op": "clear"}, {"op": "toggle", "id": "t"}])
    fresh = picture(screen, "t")
    screen.batch([{"op": "tap", "id": "t"}, {"op": "set", "id": "t", "value": nothing}])
    assert screen.ok("get", id="t")["severity"] == "missing"
    assert (picture(screen, "t") == fresh).all()
    screen.ok("tap", id="t")
    assert screen.ok("get", id="t")["shown"] == "On"


def test_a_control_whose_handler_is_gone_takes_no_touch(screen):
    def hold():
        client = screen.connect()
        client.ok("declare", owner="file", stay=True,
                  commands=[{"op": "button", "id": "b", "handled": True}])
        return client
    listener, holder = screen.subscriber("tap"), hold()
    holder.close()
    wait_for(lambda: "warning" in screen.ok("tap", id="b"))
    listener.events()
    screen.ok("tap", id="b")
    assert not listener.events()
    holder = hold()
    screen.ok("tap", id="b")
    assert len(listener.events()) == 1


@pytest.mark.parametrize("control", [CONTROLS[0], CONTROLS[-1]], ids=["toggle", "items"])
def test_a_touch_does_not_make_a_stale_control_look_fresh(screen, control):
    screen.batch([{**control, "id": "c"}, {"op": "advance", "by": 60},
                  {"op": "set", "id": "c", "stale": True}])
    listener = screen.subscriber("change")
    screen.ok("tap", id="c")
    reply = screen.ok("get", id="c")
    assert listener.events() and (reply["stale"], reply["age"]) == (True, 60)


def finger(daemon, x, y, steps=("down", "up")):
    daemon.batch({"op": "tap", "x": x, "y": y, "finger": step} for step in steps)


@pytest.mark.parametrize("change", [
    {"op": "show", "page": "b"}, {"op": "remove", "id": "a"},
    {"op": "set", "id": "a", "rows": [[name] for name in "hgfedcba"]}],
    ids=["page", "layout", "rows"])
def test_a_finger_does_not_press_what_has_only_just_come(screen, change):
    screen.batch([{"op": "theme", "layout": "row"}, {"op": "toggle", "id": "b", "page": "b"},
                  {"op": "items", "id": "a", "page": "a", "check": True,
                   "rows": [[name] for name in "abcdefgh"]},
                  {"op": "set", "id": "lamp", "page": "a"}, {"op": "show", "page": "a"},
                  {"op": "sync"}])
    screen.advance(1)
    listener = screen.subscriber("change")
    screen.batch([change, {"op": "sync"}])
    screen.advance(0.3)
    finger(screen, 100, 160)
    assert not listener.events()
    screen.advance(0.3)
    finger(screen, 100, 160)
    assert len(listener.events()) == 1


def test_a_finger_does_not_answer_a_dialog_that_has_only_just_opened(screen):
    client = asking(screen)
    finger(screen, **OK)
    assert not outcomes(client)
    screen.advance(1)
    finger(screen, **OK)
    assert outcomes(client) == ["answered"]


@pytest.mark.parametrize("end", [{"op": "advance", "by": 30}, {"op": "tap", "finger": "cancel"}])
def test_a_clients_finger_that_is_lost_presses_nothing(screen, end):
    listener = screen.subscriber("change", "up")
    finger(screen, 240, 160, ["down"])
    screen.batch([end, {"op": "sync"}])
    finger(screen, 240, 160, ["up"])
    assert [event["event"] for event in listener.events()] == ["up"]


def test_keys_renew_a_keypad_and_go_nowhere_once_it_has_gone(screen):
    listener, client = screen.subscriber(), asking(screen, input="pin", timeout=5)
    for key in "47":
        screen.advance(4)
        screen.ok("tap", key=key)
    assert not outcomes(client)
    screen.advance(5)
    screen.batch({"op": "tap", "key": key} for key in ["1", "1", "enter"])
    assert outcomes(client) == ["timeout"] and not listener.events()
    screen.advance(3)
    screen.ok("tap", key="Enter")
    assert listener.events() == [{"event": "key", "key": "enter"}]
