"""Lists, and the scrolling that tables share with them."""

import numpy as np
import pytest

from support.daemon import STOPPED_CLOCK

X = 200
ROWS = [[f"Row {number}"] for number in range(200)]


@pytest.fixture
def screen(start):
    return start(*STOPPED_CLOCK, size="480x320")


@pytest.fixture
def shop(screen):
    screen.ok("items", id="shop", rows=ROWS, check=True)
    screen.ok("sync")
    screen.listener = screen.subscriber("change")
    return screen


def ticked(daemon):
    return daemon.ok("get", id="shop")["object"]["done"]


def row_at(shop, y):
    """The number of the row that a tap there ticks. A second tap takes the tick back."""
    shop.batch([{"op": "tap", "x": X, "y": y}] * 2)
    on, off = shop.listener.events()
    assert on["key"] == off["key"]
    return int(on["key"].split()[1])


def row_height(shop):
    rows = [row_at(shop, y) for y in range(100, 260)]
    return rows.count(rows[0] + 1)


def test_a_tap_ticks_a_row_and_sends_its_key(screen):
    listener = screen.subscriber("change")
    screen.ok("items", id="shop", check=True, columns=["Done", "id", "Name"],
              rows=[["false", 7, "Milk"], ["true", 8, "Tea"]])
    before = screen.pixels()
    screen.ok("tap", id="shop", part="7")
    assert listener.events() == [
        {"event": "change", "id": "shop", "key": "7", "value": True, "previous": False}]
    assert ticked(screen) == ["7", "8"] and (screen.pixels() != before).any()
    screen.ok("set", id="shop", key="7", value=False)
    assert (screen.pixels() == before).all() and not listener.events()
    screen.ok("set", id="shop", rows=[[True, 7, "Milk"], [None, 8, "Tea"]])
    assert ticked(screen) == ["7"]


def test_ticks_stay_with_their_rows_through_new_data_and_a_restart(start, tmp_path):
    daemon = start("--state", tmp_path / "state", size="480x320")
    daemon.ok("items", id="shop", check=True, rows=[["Milk"], ["Tea"], ["Milk"], ["Jam"]])
    daemon.batch({"op": "tap", "id": "shop", "part": key} for key in ("Milk#2", "Tea", "Jam"))
    daemon.ok("set", id="shop", rows=[["Eggs"], ["Milk"], ["Milk"], ["Tea"]])
    assert ticked(daemon) == ["Milk#2", "Tea"]
    before = daemon.pixels()
    daemon.stop()
    assert (start("--state", tmp_path / "state", size="480x320").pixels() == before).all()


def test_refusals(shop):
    assert shop.refused("set", id="shop", key="No such", value=True)["code"] == "not_found"
    assert shop.refused("set", id="shop", value=True)["field"] == "key"
    assert "not both" in shop.refused("set", id="shop", rotate=5)["message"]
    assert "in sight" in shop.refused("tap", id="shop", part="Row 150")["message"]


def test_rows_follow_the_finger_pixel_for_pixel_and_a_scroll_is_no_tick(shop):
    before = shop.pixels()
    shop.ok("tap", x=X, y=250, to=[X, 177], hold=1)
    assert (shop.pixels()[80:200, 20:400] == before[153:273, 20:400]).all()
    shop.advance(5)
    assert (shop.pixels()[80:200, 20:400] == before[153:273, 20:400]).all()
    assert not shop.listener.events()


@pytest.mark.parametrize("rows", [ROWS, ROWS[:4]], ids=["long", "short"])
@pytest.mark.parametrize("to", [(X, 115), (X, 85), (X + 60, 100), (X, 300)])
def test_no_drag_ticks(shop, rows, to):
    shop.batch([{"op": "set", "id": "shop", "rows": rows},
                {"op": "tap", "x": X, "y": 100, "to": to}])
    assert not shop.listener.events()
    shop.ok("tap", x=X, y=100, to=[X + 3, 103])
    assert len(shop.listener.events()) == 1, "a shaky tap does"


@pytest.mark.parametrize("size", ["480x320", "800x480", "480x800"])
def test_rows_stay_the_size_of_a_finger(start, size):
    daemon = start(*STOPPED_CLOCK, size=size)
    daemon.batch([{"op": "items", "id": "shop", "rows": ROWS, "check": True, "size": 9,
                   "x": 0, "y": 0, "w": 400, "h": 300}])
    daemon.listener = daemon.subscriber("change")
    assert row_height(daemon) >= 40


def throw(daemon):
    daemon.ok("tap", x=X, y=280, to=[X, 80], over=0.125)
    for _ in range(4):
        daemon.advance(0.03125)


def test_thrown_rows_roll_on_slow_down_and_come_to_rest(shop):
    height, first = row_height(shop), row_at(shop, 100)
    throw(shop)
    shop.advance(4)
    frames = shop.stats()["frames"]
    shop.advance(4)
    assert shop.stats()["frames"] == frames
    # 200 pixels under the finger, and then 1600 pixels a second that decay over 0.4 seconds.
    assert row_at(shop, 100) - first == pytest.approx((200 + 1600 * 0.4) / height, abs=1.2)


def test_a_touch_stops_rolling_rows_and_ticks_none(shop):
    throw(shop)
    shop.advance(0.1)
    shop.ok("tap", x=X, y=150)
    stopped = shop.pixels()
    shop.advance(4)
    assert (shop.pixels() == stopped).all() and not shop.listener.events()


def test_it_stops_at_both_ends_and_returns_to_the_top_when_left_alone(shop):
    top = shop.pixels()
    shop.ok("tap", x=X, y=80, to=[X, 300])
    assert (shop.pixels() == top).all()
    shop.batch([{"op": "tap", "x": X, "y": 290, "to": [X, 0]}] * 60)
    assert row_at(shop, 295) == 199
    shop.advance(301)
    assert (shop.pixels() == top).all()


@pytest.mark.parametrize("rows", [
    [["New"], ["Newer"], *ROWS], ROWS[1:], ROWS[::-1], [["New"], *ROWS[:3]]],
    ids=["added", "removed", "sorted", "short"])
def test_new_data_does_not_move_the_row_under_a_finger(shop, rows):
    row = row_at(shop, 150)
    shop.ok("tap", x=X, y=150, hold=1)
    held = shop.pixels()[145:155, :440]
    shop.ok("set", id="shop", rows=rows)
    assert (shop.pixels()[145:155, :440] == held).all()
    shop.advance(1)
    assert ticked(shop) == [f"Row {row}"]


def test_a_row_that_goes_from_under_the_finger_leaves_no_tick(shop):
    row = row_at(shop, 150)
    shop.batch([{"op": "tap", "x": X, "y": 150, "hold": 1},
                {"op": "set", "id": "shop", "rows": ROWS[:row] + ROWS[row + 1:]}])
    shop.advance(1)
    assert not ticked(shop)


def test_a_scrolled_list_keeps_its_place_when_rows_come_above_it(shop):
    shop.batch([{"op": "tap", "x": X, "y": 290, "to": [X, 50]}] * 3)
    row = row_at(shop, 150)
    shop.ok("set", id="shop", rows=[["New"]] * 5 + ROWS)
    assert row_at(shop, 150) == row


def test_a_swipe_across_a_list_turns_the_page(shop):
    shop.batch([{"op": "set", "id": "shop", "page": "a"}, {"op": "stat", "id": "s", "page": "b"},
                {"op": "show", "swipe": True}, {"op": "tap", "x": 400, "y": 150, "to": [100, 170]}])
    assert shop.ok("info")["page"] == "b" and not shop.listener.events()


def test_a_list_with_no_boxes_is_tapped_as_any_widget(screen):
    listener = screen.subscriber("tap", "change")
    screen.batch([{"op": "items", "id": "news", "rows": ROWS}, {"op": "tap", "id": "news"}])
    assert [(event["event"], event["id"]) for event in listener.events()] == [("tap", "news")]


@pytest.mark.parametrize("height", [50, 300])
def test_rotate_shows_each_row_in_turn(screen, height):
    def alone(row):
        screen.ok("set", id="news", rows=[row])
        return screen.pixels()
    rows = [["First", "City news"], ["Second", ""], ["<b>Third</b>", "Sport"]]
    screen.ok("items", id="news", rotate=10, x=0, y=0, w=480, h=height)
    wanted = [alone(row) for row in rows]
    assert len({picture.tobytes() for picture in wanted}) == 3
    screen.ok("set", id="news", rows=rows)
    for index in 0, 1, 2, 0:
        assert (screen.pixels() == wanted[index]).all()
        screen.advance(10)


def test_a_time_shows_as_its_age_and_moves_on(screen):
    def shown(time):
        screen.ok("items", id="news", columns=["time", "title"], rows=[[time, "Rain"]])
        return screen.pixels()
    before, after = shown("25 min ago"), shown("26 min ago")
    assert (shown("2026-01-15T11:35:00Z") == before).all() and (before != after).any()
    screen.advance(61)
    assert (screen.pixels() == after).all()


def test_a_table_scrolls_once_touched_and_then_takes_turns_again(start):
    touched, untouched = (start(*STOPPED_CLOCK, size="480x320") for _ in range(2))
    for daemon in touched, untouched:
        daemon.ok("table", id="t", columns=["Name"], rows=ROWS)
    before = touched.pixels()
    touched.ok("tap", x=X, y=250, to=[X, 177])
    for _ in range(3):
        assert (touched.pixels()[100:180, 20:150] == before[173:253, 20:150]).all()
        touched.advance(9)
    touched.advance(9)
    untouched.advance(36)
    assert np.array_equal(touched.pixels(), untouched.pixels())


def press(daemon, keys):
    daemon.batch({"op": "tap", "key": key} for key in keys.split())


def test_a_knob_goes_into_a_list_ticks_and_leaves_it(shop):
    shop.batch([{"op": "set", "id": "shop", "rows": ROWS[:20]}, {"op": "toggle", "id": "t"}])
    press(shop, "right enter right enter " + "right " * 18 + "enter right enter")
    assert [event.get("key") for event in shop.listener.events()] == ["Row 1", "Row 19", None]


def test_the_ring_stays_on_its_row_when_new_data_comes(shop):
    press(shop, "down down down down")
    shop.ok("set", id="shop", rows=ROWS[::-1])
    press(shop, "enter")
    assert ticked(shop) == ["Row 2"]


def test_keys_scroll_a_table(screen):
    screen.ok("table", id="t", rows=ROWS)
    press(screen, "down down")
    top = screen.pixels()[:150]
    press(screen, "down " * 40)
    assert (screen.pixels()[:150] != top).any()
    press(screen, "up " * 40)
    assert (screen.pixels()[:150] == top).all()


def test_a_clients_finger_throws_the_rows_too(shop):
    shop.advance(1)
    for step, y in ("down", 280), ("move", 180), ("move", 80), ("up", 80):
        shop.batch([{"op": "advance", "by": 0.05}, {"op": "tap", "x": X, "y": y, "finger": step}])
    shop.advance(5)
    assert row_at(shop, 100) > 15
