"""The example panel and a long list, worked by QEMU's tablet, by its keyboard and by a knob."""

import json

import numpy as np
import pytest

from support import panel
from support.daemon import STOPPED_CLOCK
from vm.rig import eventually

pytestmark = pytest.mark.xdist_group("guest")


LONG_LIST = json.dumps({"op": "items", "id": "shop", "check": True,
                        "rows": [[f"Row {number}"] for number in range(200)]})


def start(rig, options):
    rig.load("bochs")
    rig.start(f"{options} {' '.join(STOPPED_CLOCK)}")
    rig.run("scanout run --once /src/client/examples/panel.scanout")
    rig.listen()
    wait(rig, 1)


def wait(rig, seconds):
    """A person who has seen the screen change needs a moment to aim."""
    rig.run(f"scanout sync; scanout advance by={seconds}; scanout sync")


def show_list(rig):
    rig.run(f"scanout clear; echo '{LONG_LIST}' | scanout send")
    wait(rig, 1)


def ticks(rig, count):
    def rows():
        return [int(event["key"].split()[1]) for event in rig.events("change") if "key" in event]
    eventually(lambda: len(rows()) >= count, lambda: rig.guest.read("events"))
    return rows()


def changes(rig, count):
    return [(event["id"], event["value"]) for event in rig.await_events(count, "change")]


def open_pin_pad(rig):
    before = rig.screenshot()
    rig.spawn("ask", "scanout ask text=PIN input=pin digits=4")
    eventually(lambda: (rig.screenshot() != before).any())


def answer(rig):
    eventually(lambda: rig.guest.read("ask"))
    assert rig.reap("ask") == 0

    return rig.guest.read("ask")


def find_keys(screen):
    """The centres of the keypad's keys, row by row. They have its commonest colour."""
    def centres(is_set):
        edges = np.flatnonzero(np.diff(is_set.astype(int)))
        return [(start + end) // 2 for start, end in edges.reshape(-1, 2) if end - start > 20]
    height, width = screen.shape[:2]
    middle = screen[height // 3:2 * height // 3, 2 * width // 5:3 * width // 5].reshape(-1, 3)
    colors, counts = np.unique(middle, axis=0, return_counts=True)
    face = (screen == colors[counts.argmax()]).all(axis=2)
    columns, rows = centres(face.sum(axis=0) > 60), centres(face.sum(axis=1) > 60)
    assert (len(columns), len(rows)) == (3, 4)
    return [(x, y) for y in rows for x in columns]


@pytest.mark.parametrize("degrees", [0, 90])
def test_taps_and_drags(rig, degrees):
    def touch(x, y, down):
        row, column = np.argwhere((under == (int(y), int(x))).all(axis=2))[0]
        rig.guest.touch(int(column), int(row), down)

    def tap(x, y):
        touch(x, y, True)
        touch(x, y, False)

    def within(name, across, down):
        x, y, w, h = json.loads(rig.run(f"scanout get {name}"))["bounds"]
        return x + across * w, y + down * h

    start(rig, f"--rotate {degrees}")
    under = panel.turned(np.dstack(np.indices(rig.screenshot().shape[:2])), degrees)
    tap(*within("hall", 0.5, 0.5))
    # On an upright screen, the stepper's buttons are under its value.
    tap(*within("heat", 0.85, 0.82 if degrees else 0.55))
    touch(*within("dimmer", 0.5, 0.85), True)
    assert changes(rig, 3) == [("hall", True), ("heat", 22), ("dimmer", 50)]
    # A drag that leaves the slider keeps it.
    touch(*within("porch", 0.5, 0.5), True)
    touch(*within("porch", 0.5, 0.5), False)
    assert changes(rig, 4)[3:] == [("dimmer", 100)]
    tap(*within("pages", 0.85, 0.5))
    rig.await_info(page="Alarm")
    open_pin_pad(rig)
    keys = find_keys(rig.screenshot())
    wait(rig, 1)
    for index in 3, 6, 10, 2, 11:
        tap(*keys[index])
    assert answer(rig) == "4703\n"
    rig.await_picture(panel.turned(rig.screenshot(), degrees))

    def touch_and_wait(x, y, down):
        count = len(rig.events("down", "move", "up"))
        touch(x, y, down)
        rig.await_events(count + 1, "down", "move", "up")

    show_list(rig)
    tap(300, 480)
    first, = ticks(rig, 1)
    for y in 480, 400, 300, 200:
        touch_and_wait(300, y, True)
    touch_and_wait(300, 200, False)
    tap(300, 200)
    assert ticks(rig, 2) == [first, first], "the row went with the finger, and no drag ticked one"
    touch_and_wait(300, 500, True)
    wait(rig, 0.05)
    touch_and_wait(300, 100, True)
    touch_and_wait(300, 100, False)
    wait(rig, 5)
    tap(300, 200)
    assert ticks(rig, 3)[2] > first + 20, "thrown rows roll on"
    rig.await_picture(panel.turned(rig.screenshot(), degrees))


def test_arrow_keys_and_enter_alone(rig):
    def press(keys):
        rig.guest.press(*keys.split())

    start(rig, "--keys")
    press("down down ret")
    press("down ret right right ret")
    press("right right ret")
    assert changes(rig, 4) == [("kitchen", False), ("dimmer", 61), ("dimmer", 62), ("heat", 22)]
    press("right right ret")
    rig.await_info(page="Climate")
    open_pin_pad(rig)
    press("down down ret left ret down ret down ret down right ret")
    assert answer(rig) == "3258\n"

    show_list(rig)
    press("down down down ret down ret up up ret")
    assert ticks(rig, 3) == [1, 2, 0]
    press("down " * 20 + "ret")
    assert ticks(rig, 4)[3] == 20


@pytest.mark.parametrize("axis, turns", [("REL_X", [1, 2, -1]), ("ABS_X", [23, 0, 1, 0])])
def test_a_knob_is_the_keys_left_and_right(rig, axis, turns):
    rig.run("modprobe uinput; rm -f /run/knob; mkfifo /run/knob")
    rig.spawn("gadget", f"/build/vm/gadget knob {axis}", "<>/run/knob")
    eventually(lambda: "test knob: knob" in rig.guest.attempt("scanoutd --probe")[1])
    start(rig, "--keys")
    rig.run("".join(f"echo {axis} {turn} SYN_REPORT 0 >/run/knob;" for turn in turns))
    first = "right" if axis == "REL_X" else "left"
    keys = [event["key"] for event in rig.await_events(4, "key")]
    assert keys == [first, "right", "right", "left"]
