"""Pages: their order and times, timetables, visits, the way home, and transitions."""

from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from support.daemon import STOPPED_CLOCK

BERLIN = ZoneInfo("Europe/Berlin")
COLORS = {"a": (255, 0, 0), "b": (0, 0, 255), "c": (0, 255, 0)}


def fill(page, **fields):
    return {"op": "rect", "id": page, "page": page, "w": "100%", "h": "100%",
            "color": "rgb(%d %d %d)" % COLORS.get(page, (9, 9, 9)), **fields}


def page(name, **fields):
    return {"op": "page", "id": name, **{key.rstrip("_"): value for key, value in fields.items()}}


def showing(daemon):
    daemon.ok("sync")
    return daemon.ok("info")["page"]


def each_second(daemon, count):
    """The page in the middle of each of the next seconds."""
    names = []
    for _ in range(count):
        daemon.ok("sync")
        daemon.advance(0.5)
        names.append(showing(daemon) or "-")
        daemon.advance(0.5)
    return "".join(names)


def visit(daemon, name, time):
    daemon.ok("show", page=name, **{"for": time})


@pytest.fixture
def abc(timed):
    timed.batch([*map(fill, "abc"), {"op": "sync"}])
    return timed


def test_pages_cycle_in_their_order_and_for_their_time(abc):
    abc.batch([page("c", order=-1, for_="3s"), page("a", order=2), {"op": "show", "cycle": 2}])
    assert each_second(abc, 10) == "cccbbaaccc"
    abc.batch([page("b", enabled=False), page("c", for_=None)])
    assert each_second(abc, 6) == "aaccaa"
    abc.ok("show", page="b")
    assert each_second(abc, 3) == "bbb"


def test_numbers_in_names_sort_as_numbers(timed):
    timed.batch([*map(fill, ("10", "9", "p")), {"op": "show", "cycle": 1}])
    assert each_second(timed, 4) == "910p9"


def test_a_time_of_its_own_starts_a_cycle_unless_show_has_stopped_it(abc):
    abc.batch([page("a", for_=1), page("b", for_=2)])
    assert each_second(abc, 14) == "abbcccccccccca"
    abc.ok("show", cycle=0)
    assert each_second(abc, 3) == "bbb"


def test_a_visit_goes_back_to_the_rest_of_the_turn(abc):
    abc.batch([page("c", enabled=False), {"op": "show", "cycle": 3}])
    assert each_second(abc, 4) == "aaab"
    visit(abc, "c", 2)
    assert each_second(abc, 1) == "c"
    visit(abc, "c", "4s")
    abc.ok("show", cycle=3)
    assert "c" not in [c.get("page") for c in abc.scene() if c["op"] == "show"]
    assert each_second(abc, 8) == "ccccbbaa"
    visit(abc, "c", 2)
    abc.ok("show", page="b")
    assert each_second(abc, 4) == "bbbb"


def test_a_visit_lights_an_idle_screen_but_not_one_that_is_off(abc):
    abc.ok("display", idle=5)
    abc.advance(6)
    assert not abc.ok("info")["power"]
    visit(abc, "c", 2)
    assert abc.ok("info")["power"]
    abc.ok("display", power=False)
    visit(abc, "c", 2)
    abc.advance(2)
    assert not abc.ok("info")["power"] and showing(abc) == "a"


def test_it_returns_home_when_nobody_touches(abc):
    abc.batch([{"op": "tabs", "id": "tabs"}, {"op": "show", "home": "b", "after": 3}])
    assert each_second(abc, 2) == "bb"
    abc.ok("tap", id="tabs", part="c")
    assert each_second(abc, 2) == "cc"
    abc.ok("tap", x=80, y=119)
    assert each_second(abc, 5) == "cccbb"


def test_a_page_waits_for_its_video_but_not_for_a_dead_player(abc):
    abc.batch([{"op": "image", "id": "film", "page": "a", "tile": True, "source": "folder"},
               page("a", for_="video"), page("c", enabled=False), {"op": "show", "cycle": 2}])
    assert each_second(abc, 5) == "aaaaa"
    abc.ok("set", id="film", ended=True)
    assert each_second(abc, 1) == "b"
    abc.ok("set", id="film", ended=True)
    assert each_second(abc, 4) == "baaa"
    abc.ok("set", id="film", stale=True)
    assert each_second(abc, 6) == "abbaab"


def in_berlin(start, moment, *options):
    clock = moment.astimezone(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
    return start("--clock", clock, *options, env={"TZ": "Europe/Berlin"})


def cafe(first_day):
    offer = f"{first_day + timedelta(days=1):%F}..{first_day + timedelta(days=3):%F}"
    return [*map(fill, ("breakfast", "lunch", "offer", "bar", "night")),
            page("breakfast", hours="7:00..11:30", days="Mon-Fri"),
            page("lunch", hours="11:30..14:00,6pm-8pm", days=["sat", "sunday", "tue..wed"]),
            page("offer", hours="15:00..17:00", dates=offer),
            page("bar", hours="22:00..01:30", days="fri-sat"),
            page("night", hours="02:30..03:30"), {"op": "show", "cycle": 10}]


def due_at_the_cafe(moment, first_day):
    """The same timetable, whose pages never overlap."""
    day, hour = moment.weekday(), moment.hour + moment.minute / 60
    due = {"breakfast": day < 5 and 7 <= hour < 11.5,
           "lunch": day in (1, 2, 5, 6) and (11.5 <= hour < 14 or 18 <= hour < 20),
           "offer": 1 <= (moment.date() - first_day.date()).days <= 3 and 15 <= hour < 17,
           "bar": (day in (4, 5) and hour >= 22) or (day in (5, 6) and hour < 1.5),
           "night": 2.5 <= hour < 3.5}
    return next((name for name in due if due[name]), None)


@pytest.mark.parametrize("first_day", [datetime(2027, 3, 25, tzinfo=BERLIN),
                                       datetime(2027, 10, 28, tzinfo=BERLIN)])
def test_a_week_at_a_cafe_over_a_change_of_the_clocks(start, first_day):
    daemon = in_berlin(start, first_day)
    daemon.batch(cafe(first_day))
    moment, seen = first_day.astimezone(timezone.utc), set()
    for _ in range(7 * 48):
        # Every change falls on a half hour, so look a second before each, and then at it.
        for seconds in 1799, 1:
            moment += timedelta(seconds=seconds)
            expected = due_at_the_cafe(moment.astimezone(BERLIN), first_day)
            reply = daemon.batch([{"op": "advance", "by": seconds}, {"op": "info"}])
            assert reply["results"][1]["page"] == expected, moment.astimezone(BERLIN)
            seen.add(expected)
    assert len(seen) == 6


def test_a_sign_keeps_its_timetable_over_a_boot_in_1970(start, tmp_path):
    monday = datetime(2027, 3, 22, 8, tzinfo=BERLIN)
    options = "--state", tmp_path / "state"
    daemon = in_berlin(start, monday, *options)
    daemon.batch([{"op": "pixel", "id": "logo", "color": "gold", "z": 1}, *cafe(monday),
                  {"op": "show", "transition": "fade", "home": "bar"}, {"op": "sync"}])
    daemon.advance(3)
    settings = [c for c in daemon.scene() if c["op"] in ("page", "show")]
    daemon.ok("save")
    daemon.kill()
    # 1 January 1970 was a Thursday, so by this clock it is time for breakfast.
    daemon = in_berlin(start, datetime(1970, 1, 1, 8, tzinfo=BERLIN), *options)
    assert showing(daemon) is None and daemon.pixels().sum() == 255 + 215
    assert [c for c in daemon.scene() if c["op"] in ("page", "show")] == settings
    daemon.ok("advance", wall=(monday + timedelta(days=1, hours=7.5)).timestamp())
    assert showing(daemon) == "offer"


@pytest.mark.parametrize("dates, due", [
    ("2026-01-15", True), ("2026-01-16..", False), ("..2026-01-15", True), ("12-20..01-15", True),
    ("12-20..01-14", False), ("02-29,2025-12-01 .. 2026-02-01", True), ("2025-01-15", False)])
def test_dates(timed, dates, due):
    timed.batch([fill("a"), page("a", dates=dates)])
    assert showing(timed) == ("a" if due else None)


@pytest.mark.parametrize("field, value", [
    ("dates", "2026-02-30"), ("dates", "2027-01-06..2026-12-20"), ("dates", "20.12.2026"),
    ("dates", "12-20..2027-01-06"), ("dates", "12-20.."), ("days", "t"), ("days", "mon-"),
    ("hours", "15:00"), ("hours", "9:60..10:00"), ("hours", "22:00..25:00"), ("for", "0"),
    ("for", "film")])
def test_a_bad_setting_is_refused_by_name(daemon, field, value):
    error = daemon.refused("page", id="a", **{field: value})
    assert error["field"] == field and value in error["message"]


def test_a_declaration_resets_the_settings_that_leave(timed):
    def declare(*commands):
        return timed.ok("declare", owner="sign", commands=[*commands, *map(fill, "ab")])
    reply = declare(page("b", order=-1, for_=5), page("aa", days="mon"),
                    {"op": "show", "cycle": 1, "transition": "slide"})
    assert [warning["index"] for warning in reply["warnings"]] == [1] and showing(timed) == "b"
    declare()
    assert {command["op"] for command in timed.scene()} == {"rect"} and showing(timed) == "a"


def test_clients_learn_which_page_shows_and_which_comes_next(abc):
    def sight(name):
        reply = abc.ok("sight", id=name)
        return reply["shown"], reply["soon"], reply.get("width")
    abc.batch([{"op": "stat", "id": "s", "page": "b"}, {"op": "show", "cycle": 10}, {"op": "sync"}])
    abc.advance(4)
    everything, events = abc.subscriber(), abc.subscriber("page")
    assert events.read() == {"event": "page", "page": "a", "next": "b", "in": 6}
    assert sight("s") == (False, True, None) and sight("c") == (False, False, None)
    abc.advance(6)
    visit(abc, "a", 3)
    abc.ok("sync")
    assert events.events() == [{"event": "page", "page": "b", "next": "c", "in": 10},
                               {"event": "page", "page": "a", "next": "b", "in": 3}]
    assert sight("s") == (False, True, pytest.approx(150, abs=10)) and not everything.events()


def test_a_player_learns_whether_its_picture_is_in_sight(abc):
    events = abc.subscriber("sight")
    for command, seen in [({"op": "video", "id": "v", "x": 0, "w": 9, "h": 9}, True),
                          ({"op": "set", "id": "v", "page": "b"}, False),
                          ({"op": "show", "page": "b"}, True),
                          ({"op": "display", "power": False}, False),
                          ({"op": "display", "power": True}, True)]:
        abc.batch([command, {"op": "sync"}])
        assert events.read() == {"event": "sight", "id": "v", "value": seen}
        assert abc.ok("get", id="v")["in_sight"] == seen
    abc.ok("remove", id="v")
    assert events.events() == [{"event": "sight", "id": "v", "value": False}]


@pytest.mark.parametrize("kind", ["fade", "slide"])
def test_a_transition_mixes_or_moves_two_pictures_and_gives_their_memory_back(start, kind):
    daemon = start(*STOPPED_CLOCK, size="320x240")
    daemon.batch([fill("a", y=20, color="linear-gradient(90deg, red, yellow)"), fill("b", y=20),
                  {"op": "circle", "id": "dot", "page": "b", "x": 40, "y": 90, "r": 30},
                  {"op": "rect", "id": "bar", "x": 9, "w": 50, "h": 20},
                  {"op": "show", "page": "b"}])
    after = daemon.pixels().astype(int)
    daemon.ok("show", page="a")
    before = daemon.pixels().astype(int)
    memory = daemon.stats()["memory"]
    daemon.batch([{"op": "show", "page": "b", "transition": kind}, {"op": "sync"}])
    assert (daemon.pixels() == before).all()
    for share in 5 / 32, 1 / 2:
        daemon.advance(0.15)
        edge = round(share * 320)
        slid = np.concatenate([before[:, edge:], after[:, :edge]], axis=1)
        slid[:20] = after[:20]
        expected = slid if kind == "slide" else before + share * (after - before)
        assert abs(daemon.pixels() - expected).max() <= 1.5
    daemon.ok("set", id="b", color="lime")
    assert daemon.ok("read", x=319, y=200)["color"][3:5] in ("ff", "fe")
    daemon.ok("set", id="b", color="blue")
    assert daemon.stats()["memory"] > memory + 320 * 240 * 8
    daemon.advance(0.31)
    assert (daemon.pixels() == after).all() and daemon.stats()["memory"] < memory + 50000
    frames = daemon.stats()["frames"]
    daemon.advance(5)
    assert daemon.stats()["frames"] == frames


@pytest.mark.parametrize("options", [("--max-fps", 1), ("--memory", "2M")])
def test_a_slow_screen_or_a_small_budget_turns_at_once(start, options):
    daemon = start(*STOPPED_CLOCK, *options, size="800x480")
    daemon.batch([*map(fill, "ab"), {"op": "show", "transition": "fade"}, {"op": "read"}])
    daemon.ok("show", page="b")
    assert daemon.ok("read")["color"] == "#0000ff"
