"""What changes by itself: expiry, easing, spin and the carousel. And that nothing else wakes."""

import time
from pathlib import Path

import numpy as np

from support.daemon import b64, wait_for


def bounds(daemon, name):
    return daemon.ok("get", id=name)["bounds"]


def wakeups(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return next(line for line in status.splitlines() if line.startswith("voluntary_ctxt"))


def falls_asleep(daemon):
    def sleeps():
        before = wakeups(daemon)
        time.sleep(0.4)
        return wakeups(daemon) == before
    return wait_for(sleeps, timeout=10)


def test_a_shape_is_removed_when_it_expires_unless_it_should_go_stale(timed):
    daemon = timed
    daemon.ok("rect", id="kept", w=9, h=9, ttl="30s", expire="stale")
    daemon.ok("rect", id="gone", x=20, w=9, h=9, ttl="30s")
    daemon.ok("stat", id="gone too", ttl="30s", expire="remove")
    daemon.advance(29.9)
    assert len(daemon.ok("list")["ids"]) == 3 and not daemon.ok("get", id="kept")["stale"]
    daemon.advance(0.2)
    assert daemon.ok("list")["ids"] == ["kept"] and daemon.ok("get", id="kept")["stale"]
    assert 0 < daemon.pixels()[0, 0, 0] < 128 and not daemon.pixels()[:, 9:].any()
    daemon.ok("set", id="kept", ttl="1h")
    assert not daemon.ok("get", id="kept")["stale"] and daemon.pixels()[0, 0, 0] == 255


def test_only_a_value_renews_a_widget(daemon):
    daemon.ok("gauge", id="g", value=5, ttl="1h", age="2h")
    daemon.ok("gauge", id="g", label="Fan", ttl="1h")
    reply = daemon.ok("get", id="g")
    assert reply["stale"] and reply["age"] >= 7200
    daemon.ok("set", id="g", value=5)
    reply = daemon.ok("get", id="g")
    assert not reply["stale"] and reply["age"] < 3600


def test_a_dump_keeps_a_stale_widget_stale(start):
    daemon, twin = start(), start()
    daemon.ok("stat", id="s", value=3, ttl="1m", age="3h")
    twin.batch(daemon.ok("dump")["commands"])
    assert twin.ok("get", id="s")["stale"] and (twin.pixels() == daemon.pixels()).all()


def test_animate_passes_through_the_values_between_and_ends_exactly(timed):
    timed.ok("rect", id="r", w=10, h=10, color="red")
    timed.ok("set", id="r", x="50%", color="blue", animate=8)
    assert timed.ok("get", id="r")["object"] == {
        "op": "rect", "id": "r", "x": "50%", "w": 10, "h": 10, "color": "#0000ff"}
    places = []
    for _ in range(8):
        timed.advance(1)
        row = timed.pixels(h=1)[0].astype(int)
        lit = np.flatnonzero(row.any(axis=1))
        red, _, blue = row[lit[5]]
        assert abs(red + blue - 255) <= 1 and abs(blue / 255 * 80 - lit[0]) <= 1.5
        places.append(lit[0])
    assert list(lit) == list(range(80, 90)) and blue == 255
    assert places == sorted(places) and len(set(places)) > 5


def test_the_daemon_sleeps_once_an_animation_has_ended(daemon):
    daemon.ok("rect", id="r", w=10, h=10)
    daemon.ok("set", id="r", x=80, animate="20ms")
    assert falls_asleep(daemon) and bounds(daemon, "r")[0] == 80


def test_sync_does_not_wait_for_an_animation_and_a_plain_update_jumps(daemon):
    daemon.ok("rect", id="r", w=10, h=10)
    daemon.ok("set", id="r", x=100, y=100, animate="1h")
    daemon.ok("sync")
    daemon.ok("set", id="r", y=50)
    assert bounds(daemon, "r")[:2] == [0, 50]


def test_a_transform_and_a_paint_ease_from_none_and_to_it(daemon):
    daemon.ok("rect", id="in", w=10, h=10, color="none")
    daemon.ok("rect", id="out", y=20, w=10, h=10, transform=[1, 0, 0, 1, 100, 0])
    daemon.ok("set", id="in", color="white", transform=[1, 0, 0, 1, 100, 0], animate="1h")
    daemon.ok("set", id="out", color="none", transform=None, animate="1h")
    assert not daemon.pixels()[:10].any()
    assert daemon.pixels()[25, 105].tolist() == [255] * 3
    daemon.ok("set", id="in", color="red")
    assert daemon.pixels()[5, 5].tolist() == [255, 0, 0]


def test_a_new_image_cross_fades(timed):
    for name, rgb in ("red", [255, 0, 0]), ("blue", [0, 0, 255]):
        timed.ok("load", name=name, format="rgb", w=1, h=1, data=b64(bytes(rgb)))
    timed.ok("image", id="i", name="red", w=10, h=10)
    timed.ok("sync")
    timed.ok("image", id="i", name="blue", animate=4)
    seen = []
    for _ in range(4):
        timed.advance(1)
        seen.append(timed.pixels()[5, 5].astype(int))
    assert all(abs(red + blue - 255) <= 1 for red, _, blue in seen)
    assert 20 < seen[1][2] < 235 and seen[3][2] == 255


def test_spin_turns_clockwise_about_the_centre_and_a_repeat_does_not_restart_it(timed):
    hand = {"op": "arc", "id": "a", "x": 80, "y": 60, "r": 50, "start": -5, "end": 5, "pie": True,
            "spin": "20s"}
    timed.ok(**hand)
    for quarter in 1, 2, 3:
        timed.advance(5)
        timed.batch([{**hand, "opacity": 0.99}, {**hand, "opacity": 1}])
        rows, columns = np.nonzero(timed.pixels()[:, :, 0] > 128)
        angle = np.degrees(np.arctan2(columns.mean() - 79.5, 59.5 - rows.mean())) % 360
        assert abs(angle - 90 * quarter) < 2


def test_the_carousel_goes_through_the_pages_in_name_order(timed):
    for page in "cab":
        timed.ok("pixel", id=page, page=page)
    seen = ""
    for _ in range(8):
        timed.ok("show", cycle="10s")
        seen += timed.ok("info")["page"]
        timed.advance(5)
    assert seen == "aabbccaa"
    timed.ok("show", page="c")
    timed.advance(10)
    assert timed.ok("info")["page"] == "c"


def test_setting_the_wall_clock_moves_a_clock_and_expires_nothing(timed):
    timed.batch([{"op": "clock", "id": "c"}, {"op": "stat", "id": "s", "value": 1, "ttl": "1m"}])
    before = timed.pixels()
    timed.ok("advance", wall=2e9)
    assert (timed.pixels() != before).any() and not timed.ok("get", id="s")["stale"]


def test_only_a_stopped_clock_can_be_advanced(daemon):
    assert "--clock" in daemon.refused("advance", by=1)["message"]


def test_nothing_wakes_for_what_is_still_hidden_or_switched_off(daemon):
    daemon.batch([{"op": "gauge", "id": "g", "value": 5, "ttl": "1h"},
                  {"op": "show", "cycle": "50ms"},
                  {"op": "rect", "id": "spinner", "w": 9, "h": 9, "spin": 1}])
    frames = daemon.stats()["frames"]
    wait_for(lambda: daemon.ok("info")["stats"]["frames"] > frames + 3)
    daemon.ok("set", id="spinner", visible=False)
    assert falls_asleep(daemon)
    daemon.batch([{"op": "set", "id": "spinner", "visible": True},
                  {"op": "display", "power": False}])
    assert falls_asleep(daemon)
    frames = daemon.ok("info")["stats"]["frames"]
    daemon.ok("display", power=True)
    wait_for(lambda: daemon.ok("info")["stats"]["frames"] > frames + 3)
