"""The example panel, worked by QEMU's tablet and by its keyboard."""

import json

import numpy as np
import pytest

from support import panel
from vm.rig import eventually

pytestmark = pytest.mark.xdist_group("guest")


def start(rig, options):
    rig.load("bochs")
    rig.start(options)
    rig.run("scanout run --once /src/client/examples/panel.scanout")
    rig.listen()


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
    for index in 3, 6, 10, 2, 11:
        tap(*keys[index])
    assert answer(rig) == "4703\n"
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
