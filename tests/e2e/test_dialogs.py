"""ask and toast."""

import socket

import pytest

from support.cli import Background
from support.daemon import STOPPED_CLOCK, TIMEOUT, wait_for
from support.tiles import bounds


@pytest.fixture
def screen(start):
    return start(*STOPPED_CLOCK, size="480x320")


def asking(daemon, **fields):
    client = daemon.connect()
    client.ok("ask", **{"text": "Sure?", **fields})
    return client


def press(daemon, *parts):
    daemon.batch({"op": "tap", "part": part} for part in parts)


@pytest.mark.parametrize("words, parts, status, output", [
    ([], ["OK"], 0, b"OK\n"), ([], ["Cancel"], 1, b""),
    (["options=Tea,Black coffee"], ["black coffee"], 0, b"Black coffee\n"),
    (["options=Tea"], ["cancel"], 1, b""),
    (["input=pin", "digits=4"], [*"01", "enter", "9", "backspace", *"234", "enter"], 0, b"0123\n"),
    (["input=number"], ["enter", *"-1.2.5", "enter"], 0, b"-1.25\n"),
])
def test_the_command_prints_the_answer(screen, words, parts, status, output):
    with Background(screen.build / "scanout", "ask", "text=Sure?", *words, env=screen.env) as ask:
        wait_for(lambda: screen.pixels().any())
        press(screen, *parts)
        assert (ask.wait(TIMEOUT), ask.stdout.read(), ask.stderr.read()) == (status, output, b"")
    assert not screen.pixels().any()


def test_a_dialog_shields_the_tiles_and_moves_none_and_a_second_waits(screen):
    screen.ok("toggle", id="t", value=False)
    place, before, listener = bounds(screen, "t"), screen.pixels(), screen.subscriber()
    first, second = asking(screen), asking(screen, options=["x"], seq=7)
    screen.ok("tap", x=30, y=30)
    assert bounds(screen, "t") == place and screen.ok("list")["ids"] == ["t"]
    assert screen.refused("tap", part="x")["code"] == "not_found"
    press(screen, "OK", "x")
    assert first.events() == [{"event": "answer", "outcome": "answered", "value": "OK"}]
    assert second.events() == [{"event": "answer", "seq": 7, "outcome": "answered", "value": "x"}]
    assert (screen.pixels() == before).all() and not listener.events()


def test_a_dialog_goes_with_its_client_or_its_timeout_but_not_with_a_clear(screen):
    client = asking(screen)
    client.socket.shutdown(socket.SHUT_WR)
    screen.ok("clear")
    assert screen.pixels().any()
    client.close()
    wait_for(lambda: not screen.pixels().any())
    client = asking(screen, timeout=30)
    screen.advance(30)
    assert client.events() == [{"event": "answer", "outcome": "timeout"}]


def test_a_pin_reaches_no_other_client_event_screenshot_dump_state_or_log(start, tmp_path):
    def traces(pin):
        state = tmp_path / pin
        daemon = start(*STOPPED_CLOCK, "--verbose", "--state", state, size="480x320")
        daemon.ok("button", id="b")
        listener, owner, seen = daemon.subscriber(), asking(daemon, input="pin"), []
        for digit in pin:
            daemon.ok("tap", part=digit, hold=1)
            seen += [daemon.pixels().tobytes(), daemon.pixels(panel=True).tobytes()]
            daemon.advance(1)
            daemon.ok("save")
            seen += [daemon.pixels().tobytes(), daemon.ok("dump"), daemon.ok("list"),
                     {path.name: path.read_bytes() for path in state.iterdir()}]
        press(daemon, "enter")
        assert owner.events()[0]["value"] == pin
        return seen, listener.events(), daemon.log().replace(str(daemon.folder), "")

    first = traces("4711")
    assert first == traces("9025") and first[1] == []
    assert first[0][2] != first[0][8], "the dots do show"


def test_toasts_queue_and_go_by_themselves(screen):
    def shown_alone(text):
        screen.ok("toast", text=text)
        pixels = screen.pixels()
        screen.advance(4)
        return pixels
    first, second = shown_alone("First"), shown_alone("The second")
    screen.batch([{"op": "toast", "text": "First", "ttl": 1},
                  {"op": "toast", "text": "The second"}])
    for seconds, wanted in (0.9, first), (0.2, second), (3.8, second), (0.3, 0):
        screen.advance(seconds)
        assert (screen.pixels() == wanted).all()
    assert first.any() and (first != second).any()


@pytest.mark.parametrize("size", ["128x64", "64x128", "3840x2160"])
def test_every_key_can_be_reached_on_any_screen(start, size):
    daemon = start(size=size)
    client = asking(daemon, input="pin", text="A question that is far too long " * 9)
    press(daemon, *"1234567890", "enter")
    assert client.events()[0]["value"] == "1234567890"


def test_refusals(screen):
    assert "not both" in screen.refused("ask", text="x", input="pin", options=["a"])["message"]
    assert "input=pin" in screen.refused("ask", text="x", digits=4)["message"]
    assert "no dialog" in screen.refused("tap", part="OK")["message"]
    assert screen.refused("tap", x=1)["code"] == "missing_field"
    reply = screen.ask([{"op": "toast", "text": "x"}] * 33)
    assert (reply["applied"], reply["error"]["code"]) == (32, "limit")
