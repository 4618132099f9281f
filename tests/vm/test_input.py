"""Touch and keys, from QEMU's tablet and keyboard and from a touch screen that is plugged in."""

import json

import numpy as np
import pytest

from support import panel
from vm.rig import CONSOLE_RED, eventually

pytestmark = pytest.mark.xdist_group("guest")

BUTTONS = """scanout batch <<END
button a x=0 y=0 w=50% h=50%
button b x=50% y=0 w=50% h=50%
button c x=0 y=50% w=50% h=50%
button d x=50% y=50% w=50% h=50%
END
scanout sync"""


def start(rig, options="", card="bochs"):
    rig.load(card)
    rig.start(options)
    rig.run(BUTTONS)
    rig.listen()


def taps(rig, count):
    return [event["id"] for event in rig.await_events(count, "tap")]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_tap_lands_on_the_button_that_the_monitor_shows_there(rig, degrees):
    start(rig, f"--rotate {degrees}")
    screen = rig.screenshot()
    rig.await_picture(panel.turned(screen, degrees))
    height, width = screen.shape[:2]
    under = panel.turned(np.dstack(np.indices((height, width))), degrees)
    wanted = []
    for column, row in (100, 70), (700, 90), (130, 500), (660, 530):
        rig.guest.tap(column, row)
        y, x = under[row, column]
        wanted.append({"event": "tap", "x": x, "y": y,
                       "id": "abcd"[2 * (y >= height / 2) + (x >= width / 2)]})
    assert rig.await_events(4, "tap") == wanted


@pytest.mark.parametrize("card, options, darken", [
    ("bochs", "", "power=false"), ("cirrus", "--format xrgb8888", "power=false"),
    ("bochs", "--output fbdev", "power=false"), ("bochs", "", "brightness=0")])
def test_a_tap_on_a_dark_screen_wakes_it_and_presses_nothing(rig, card, options, darken):
    start(rig, options, card)
    picture = rig.await_picture()
    rig.run(f"scanout display {darken}")
    eventually(lambda: not rig.monitor().any())
    rig.guest.tap(100, 100)
    rig.await_picture(picture)
    rig.guest.tap(700, 500)
    events = rig.await_events(4, "wake", "down", "up", "tap")
    assert [(event["event"], event.get("id")) for event in events] == [
        ("wake", None), ("down", "d"), ("up", "d"), ("tap", "d")]


def test_a_button_shows_the_press_and_a_finger_can_slide_off(rig):
    start(rig)
    picture = rig.await_picture()
    rig.guest.touch(100, 100, True)
    eventually(lambda: (rig.monitor()[:300, :400] != picture[:300, :400]).any())
    rig.guest.touch(700, 100, True)
    rig.guest.touch(700, 100, False)
    rig.await_picture(picture)
    rig.guest.tap(100, 500)
    assert taps(rig, 1) == ["c"]
    assert [event["x"] for event in rig.events("move")] == [700]


@pytest.mark.parametrize("options, keys", [("--keys", ["leftalt", "f1", "enter"]), ("", [])])
def test_nothing_is_delivered_while_another_vt_is_shown(rig, options, keys):
    rig.open_console()
    start(rig, options)
    picture = rig.await_picture()
    rig.run("fgconsole >/run/ours")
    rig.guest.press("alt-f1")
    rig.await_color(CONSOLE_RED)
    rig.guest.tap(100, 100)
    rig.assert_console_works()
    rig.run("chvt $(</run/ours)")
    rig.await_picture(picture)
    rig.guest.press("ret")
    rig.guest.tap(700, 500)
    assert taps(rig, 1) == ["d"]
    found = [event["key"] for event in rig.await_events(min(len(keys), 1), "key")]
    # The chord that switches may be read on either side of the switch.
    assert found[-1:] == keys[-1:] and set(found) <= set(keys)


def test_a_touch_screen_is_plugged_in_and_pulled_out_under_a_finger(rig):
    start(rig, "--verbose")
    picture = rig.await_picture()
    rig.plug_touch_screen()
    rig.await_log("listening to test touch screen")
    rig.finger(0, (0.25, 0.75))
    rig.finger(1, (0.75, 0.25))
    rig.finger(0, None)
    rig.finger(1, None)
    rig.finger(1, (0.75, 0.75))
    assert [event["id"] for event in rig.await_events(2, "down")] == ["c", "d"]
    eventually(lambda: (rig.monitor() != picture).any())
    rig.reap("gadget", "TERM")
    rig.await_picture(picture)
    rig.guest.tap(100, 100)
    assert taps(rig, 2) == ["c", "a"]


def test_a_touch_screen_belongs_to_the_display_that_udev_or_an_option_names(rig):
    def set_property(text):
        """Writes udev's database, and returns once the daemon has read it."""
        rig.run(f"""cd $(dirname $(grep -l 'test touch' /sys/class/input/*/name))/event*
            mkdir -p /run/udev/data; echo E:{text} >/run/udev/data/c$(<dev); echo change >uevent
            scanout ping; scanout ping""")

    def tap_c_by_finger_and_d_by_pen():
        rig.finger(0, (0.25, 0.75))
        rig.finger(0, None)
        rig.guest.tap(700, 500)

    rig.plug_touch_screen()
    start(rig)
    for text in "WL_OUTPUT=DSI-1", "LIBINPUT_IGNORE_DEVICE=1", "WL_OUTPUT=Virtual-1":
        set_property(text)
        count = len(rig.events("tap"))
        tap_c_by_finger_and_d_by_pen()
        rig.await_events(count + 1, "tap")
    assert "test touch screen: touch, for Virtual-1" in rig.guest.attempt("scanoutd --probe")[1]
    assert taps(rig, 3) == ["d", "d", "c"]
    rig.reap("events", "TERM")
    rig.stop()
    start(rig, "--touch 'qemu virtio tablet'")
    tap_c_by_finger_and_d_by_pen()
    assert taps(rig, 1) == ["d"]
    rig.run("rm -r /run/udev/data")


def test_the_touch_menu(rig):
    def tap(name):
        x, y, w, h = json.loads(rig.run(f"scanout get {name}"))["bounds"]
        # A page that has only just come takes no touch.
        rig.run("scanout sync; sleep 0.6")
        rig.guest.tap(x + w // 2, y + h // 2)

    rig.load("bochs")
    rig.start()
    rig.spawn("menu", "sh /src/client/examples/touch-menu.sh")
    rig.await_info(page="menu")
    eventually(lambda: tap("dim") or rig.info()["brightness"] == 0.3)
    tap("status")
    rig.await_info(page="status")
    tap("back")
    rig.await_info(page="menu")
    tap("sleep")
    rig.await_info(power=False)
    rig.run("kill $(</proc/$(</run/menu.pid)/task/$(</run/menu.pid)/children)")
