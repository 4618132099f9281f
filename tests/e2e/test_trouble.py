"""A screen never looks fine when it is not: the strip, turns, empty data and stale states."""

import random
import shutil

import numpy as np
import pytest

from support.daemon import STOPPED_CLOCK
from support.tiles import bounds, picture, where

CRIT, WARN, GREEN = "#ff5d5d", "#f5b342", "#3ecf9a"
PAGES = [{"op": "stat", "id": "here", "value": 1, "page": "a"},
         {"op": "stat", "id": "away", "value": 1, "crit": 5, "warn": 3, "page": "b"}]
DOCKER = """\
NAMES     STATUS
web       Up 3 hours (healthy)
db        Up 3 hours (unhealthy)
worker    Exited (1) 2 hours ago
cache     Restarting (1) 5 seconds ago
proxy     Up 2 days
"""


@pytest.fixture
def wall(start):
    return start(*STOPPED_CLOCK, size="800x480")


def foot(daemon):
    """The rows that the strip has, when there is one."""
    return daemon.pixels()[440:]


def has_strip(daemon, tile="here"):
    _, y, _, h = bounds(daemon, tile)
    return y + h < 450


def judged(daemon, name):
    reply = daemon.ok("get", id=name)
    return reply.get("shown"), reply["severity"]


def random_tile(rng):
    """A healthy widget, and an update that turns one of its values critical."""
    count = rng.choice([1, 3, 12, 70])
    names, chosen = [f"host-{n}" for n in range(count)], rng.randrange(count)
    op = rng.choice(["stat", "bar", "gauge", "chart", "table", "table", "status", "timeline",
                     "named", "named", "named", "slider", "heatmap"])
    if op == "table":
        width = rng.choice([2, 5, 14])
        column = rng.randrange(1, width)
        rows = [[name] + [10] * (width - 1) for name in names]
        worse = [list(row) for row in rows]
        worse[chosen][column] = 95
        return {"op": op, "rows": rows, "column": {str(column + 1): {"crit": 90}}}, {"rows": worse}
    if op in ("status", "timeline"):
        return ({"op": op, "rows": [[name, "up"] for name in names]},
                {"name": names[chosen], "value": "down"})
    if op == "named":
        op = rng.choice(["stat", "bar", "gauge", "chart", "bars", "pie"])
        return ({"op": op, "rows": [[name, 10] for name in names], "crit": 90},
                {"rows": [[name, 95 if n == chosen else 10] for n, name in enumerate(names)]})
    return {"op": op, "value": 10, "crit": 90}, {"value": 95}


def random_wall(rng):
    """Commands for a healthy screen, and one more that makes a value critical."""
    layouts = ["grid", "grid", "row", "column"]
    pages = [None, *"abc"[:rng.randint(0, 3)]]
    commands = [{"op": "theme", "name": rng.choice(["dark", "light", "glass", "mono", "paper"]),
                 "layout": rng.choice(layouts), "columns": rng.choice([None, None, 1, 3])}]
    groups, worse = [None], []

    def place(name):
        group = rng.choice(groups)
        return {"id": name, "group": group, "page": None if group else rng.choice(pages),
                "label": rng.choice([None, None, ""]), "plate": rng.choice([None] * 4 + [False]),
                "span": rng.choice([None] * 5 + [[2, 2]]), "grow": rng.choice([None] * 5 + [0, 3]),
                "cell": rng.choice([None] * 9 + [[rng.randint(1, 4), rng.randint(1, 4)]])}
    for number in range(rng.randint(0, 4)):
        commands.append({"op": "group", "layout": rng.choice(layouts), **place(f"g{number}")})
        groups.append(f"g{number}")
    for number in range(rng.choice([1, 3, 8, 30])):
        tile, update = random_tile(rng)
        commands.append(tile | place(f"t{number}"))
        worse.append({"op": "set", "id": f"t{number}", **update})
    return commands, rng.choice(worse)


@pytest.mark.parametrize("size", ["128x64", "250x122", "320x240", "480x800", "1280x720"])
def test_any_value_that_turns_critical_changes_the_screen(start, size):
    daemon, rng, hidden = start(*STOPPED_CLOCK, size=size), random.Random(size), 0
    for scene in range(30 if size in ("480x800", "1280x720") else 60):
        commands, worse = random_wall(rng)
        daemon.batch([{"op": "remove", "match": "*"}, *commands, {"op": "sync"}])
        daemon.advance(rng.choice([0, 5, 8, 21]))
        healthy = daemon.pixels()
        hidden += not bounds(daemon, worse["id"])[2]
        daemon.batch([worse])
        assert judged(daemon, worse["id"])[1] == "crit"
        changed = daemon.pixels()
        assert not np.array_equal(changed, healthy), (scene, commands, worse)
        if commands[0]["name"] == "dark":
            red = changed[..., 0].astype(int) - changed[..., 1:].max(axis=-1)
            assert red.max() > 40, (scene, commands, worse)
    assert 2 < hidden < scene - 2, "the scenes have tiles both in sight and out of it"


@pytest.mark.parametrize("change, color", [
    ({"value": 9}, CRIT), ({"value": "soon"}, WARN), ({"ttl": 1, "age": 5}, WARN),
    ({"value": 9, "ttl": 1, "age": 5}, CRIT)])
def test_the_strip_comes_and_goes_with_trouble_on_another_page(wall, change, color):
    wall.batch(PAGES)
    healthy = wall.pixels()
    wall.ok("set", id="away", **change)
    assert where(foot(wall), color).any() and has_strip(wall)
    for hide, show in [({"op": "set", "id": "away", "visible": False}, {"visible": True}),
                       ({"op": "theme", "strip": False}, {"strip": None})]:
        wall.batch([hide])
        assert np.array_equal(wall.pixels(), healthy)
        wall.batch([hide | show])
        assert has_strip(wall)
    wall.ok("show", page="b")
    assert not has_strip(wall, "away")
    wall.batch([{"op": "show", "page": "a"}, {"op": "set", "id": "away", "value": 4, "ttl": None}])
    assert np.array_equal(wall.pixels(), healthy), "a warning is for the tabs alone"


def test_the_strip_follows_the_value_the_label_and_the_count(wall):
    wall.batch(PAGES)
    seen = set()
    for change in [{"value": 9}, {"value": 8}, {"label": "Lag"}, {"page": "c"},
                   {"id": "third", "value": 7, "crit": 5, "page": "b"}]:
        wall.ok("stat", **{"id": "away", **change})
        seen.add(foot(wall).tobytes())
    assert len(seen) == 5


def test_time_alone_brings_the_strip(wall):
    wall.batch([PAGES[0], {"op": "stat", "id": "backup", "value": "2026-01-15T11:00:00Z",
                           "as": "ago", "crit": "2h", "page": "b"}])
    wall.advance(3500)
    frames = wall.stats()["frames"]
    assert not has_strip(wall)
    wall.ok("advance", by=200)
    assert wall.stats()["frames"] == frames + 1 and where(foot(wall), CRIT).any()


def test_a_healthy_screen_has_no_strip_and_draws_no_frame(wall):
    wall.batch([*PAGES, {"op": "status", "id": "s", "name": "db", "value": "up", "page": "b"},
                {"op": "table", "id": "t", "rows": [[n] for n in range(200)], "page": "b"}])
    frames = wall.stats()["frames"]
    for _ in range(5):
        wall.advance(3600)
    assert wall.stats()["frames"] == frames and not has_strip(wall)


def test_a_problem_shows_until_it_is_removed_or_expires(wall):
    wall.batch(PAGES)
    healthy = wall.pixels()
    wall.ok("problem", id="p", text="feed \x1b[2Jis down", owner="me")
    assert where(foot(wall), WARN).any() and has_strip(wall)
    assert wall.cli("health", status=1).stdout == b"problem: p: feed ?[2Jis down\n"
    wall.ok("remove", owner="me")
    assert np.array_equal(wall.pixels(), healthy)
    wall.ok("problem", id="p", text="late", ttl=60)
    assert has_strip(wall)
    wall.advance(61)
    assert np.array_equal(wall.pixels(), healthy) and wall.cli("health").stdout == b""


def test_problems_that_do_not_fit_come_round(wall):
    wall.batch([PAGES[0], *({"op": "problem", "id": f"p{n}", "text": f"{n} " + "long words " * 7}
                            for n in range(3))])
    seen = set()
    for _ in range(6):
        seen.add(foot(wall).tobytes())
        wall.advance(8)
    assert len(seen) == 3


def test_with_no_tiles_it_is_a_mark_that_takes_no_touch(wall):
    wall.ok("button", id="b", x=0, y=0, w="100%", h="100%")
    before = wall.pixels()
    wall.ok("problem", id="p", text="a long account of what went wrong")
    ys, xs = np.nonzero((wall.pixels() != before).any(axis=-1))
    assert xs.min() > 750 and ys.min() > 430
    listener = wall.subscriber("tap")
    wall.ok("tap", x=int(xs.mean()), y=int(ys.mean()))
    assert [event["id"] for event in listener.events()] == ["b"]


def test_a_tab_carries_the_worst_mark_of_its_page(wall):
    wall.batch([{"op": "theme", "layout": "column", "strip": False}, *PAGES,
                {"op": "tabs", "id": "tabs"}])
    for value, colors in [(4, [WARN]), (9, [CRIT]), (1, [])]:
        wall.ok("set", id="away", value=value)
        first, second = np.array_split(picture(wall, "tabs"), 2, axis=1)
        assert [color for color in (WARN, CRIT) if where(second, color).any()] == colors
        assert not where(first, WARN).any() and not where(first, CRIT).any()


@pytest.mark.parametrize("cycle", [3, 5, 10, 20])
def test_all_tiles_come_round_while_pages_cycle(start, cycle):
    daemon = start(*STOPPED_CLOCK, size="128x64")
    daemon.batch([*({"op": "stat", "id": f"s{n}", "value": n, "page": "a"} for n in range(16)),
                  {"op": "stat", "id": "other", "page": "b"}, {"op": "show", "cycle": cycle}])
    seen = set()
    for _ in range(45):
        replies = daemon.batch({"op": "get", "id": f"s{n}"} for n in range(16))["results"]
        seen |= {n for n, reply in enumerate(replies) if reply["bounds"][2]}
        daemon.advance(1)
    assert seen == set(range(16))


def test_all_rows_come_round_while_pages_cycle(start):
    daemon = start(*STOPPED_CLOCK, size="400x480")
    colors = [f"#{n + 100:02x}ff00" for n in range(120)]
    daemon.batch([{"op": "table", "id": "t", "rows": [["█████████ of a long row"]] * 120,
                   "row_colors": colors, "page": "a"},
                  {"op": "stat", "id": "other", "page": "b"}, {"op": "show", "cycle": 20}])
    seen = set()
    for _ in range(70):
        pixels = daemon.pixels()
        seen |= set(pixels[(pixels[..., 1] == 255) & (pixels[..., 2] == 0)][:, 0])
        daemon.advance(4)
    assert seen >= set(range(100, 220))


@pytest.mark.parametrize("label", [None, ""])
@pytest.mark.parametrize("rows, bad", [(60, (59, 1)), (2, (0, 29))])
def test_a_table_counts_a_critical_cell_that_it_leaves_out(wall, label, rows, bad):
    cells = [[1000] * 30 for _ in range(rows)]
    wall.batch([{"op": "theme", "strip": False}, {"op": "table", "id": "t", "label": label,
                "rows": cells, "column": {str(bad[1] + 1): {"crit": 2000}}}])
    assert not where(wall.pixels(), CRIT).any()
    cells[bad[0]][bad[1]] = 3000
    wall.ok("table", id="t", rows=cells)
    assert where(wall.pixels(), CRIT).any() and not has_strip(wall, "t")
    wall.ok("theme", strip=None)
    assert has_strip(wall, "t")


def test_a_group_says_which_turn_is_on(wall):
    wall.batch([{"op": "theme", "strip": False},
                {"op": "group", "id": "g", "x": 0, "y": 0, "w": 300, "h": 90},
                *({"op": "stat", "id": f"s{n}", "value": 1, "crit": 5, "group": "g"}
                  for n in range(18))])
    top = bounds(wall, "s0")[1]
    first = wall.pixels()[:top]
    wall.ok("set", id="s17", value=9)
    assert where(wall.pixels()[:top], CRIT).any() and not where(first, CRIT).any()
    wall.ok("set", id="s17", value=1)
    wall.advance(5)
    assert not np.array_equal(wall.pixels()[:top], first)


@pytest.mark.parametrize("theme", ["dark", "light", "mono"])
@pytest.mark.parametrize("fields", [
    {"op": "stat", "value": 95, "crit": 90}, {"op": "gauge", "value": 95, "crit": 90},
    {"op": "bar", "value": 95, "crit": 90}, {"op": "chart", "value": 95, "crit": 90},
    {"op": "status", "rows": [["db", 95]], "crit": 90},
    {"op": "table", "rows": [["db", 95]], "column": {"2": {"crit": 90}}}], ids=lambda f: f["op"])
def test_a_critical_tile_that_turns_stale_stays_marked(wall, theme, fields):
    wall.batch([{"op": "theme", "name": theme}, {**fields, "id": "t", "ttl": 60}])
    live = wall.pixels()
    wall.advance(61)
    stale = wall.pixels()
    relaxed = {"column": None} if fields["op"] == "table" else {"crit": 99}
    wall.ok("set", id="t", **relaxed)
    assert not np.array_equal(stale, live) and not np.array_equal(stale, wall.pixels())
    red = stale[..., 0].astype(int) - stale[..., 1:].max(axis=-1)
    assert theme == "mono" or (red > 90).sum() > 50


@pytest.mark.parametrize("op, nothing", [("table", {"rows": []}), ("status", {"rows": []}),
                                         ("stat", {"rows": []}), ("stat", {"value": None}),
                                         ("gauge", {"value": None})])
def test_empty_data_says_so(wall, op, nothing):
    wall.ok(op, id="t", source="s", empty="No alerts:ok")
    assert judged(wall, "t")[1] == "missing" and not where(wall.pixels(), GREEN).any()
    wall.ok(op, id="t", **nothing)
    assert judged(wall, "t") == ("No alerts", "ok") and where(wall.pixels(), GREEN).any()
    wall.ok("set", id="t", empty="Opens at 9:00")
    assert judged(wall, "t") == ("Opens at 9:00", "missing")
    wall.ok("set", id="t", empty=None)
    assert judged(wall, "t") == ("No data", "missing") and wall.cli("health").stdout == b""
    wall.ok("set", id="t", **({"column": {"1": {"warn": 1}}} if op == "table" else {"warn": 1}))
    assert wall.cli("health", status=1).stdout == b"no data: t\n"
    wall.batch([PAGES[0], {"op": "set", "id": "t", "empty": "Gone:crit", "page": "b"}])
    assert judged(wall, "t") == ("Gone", "crit") and where(foot(wall), CRIT).any()


def test_a_log_is_empty_once_it_is_given_no_lines(wall):
    wall.ok("log", id="t", source="s", empty="No errors:ok")
    assert not where(wall.pixels(), GREEN).any()
    wall.ok("log", id="t", values=[])
    assert where(wall.pixels(), GREEN).any()
    wall.ok("log", id="t", value="disk failed")
    assert not where(wall.pixels(), GREEN).any()


def test_a_limit_on_a_column_that_the_table_lacks(wall):
    wall.ok("table", id="t", columns=["Host", "Use"], rows=[["db", 99]],
            column={"Used": {"crit": 90}})
    assert wall.ok("get", id="t")["reason"] == "no column Used"
    assert judged(wall, "t")[1] == "unknown" and where(wall.pixels(), WARN).any()
    assert wall.cli("health", status=1).stdout == b"unknown: t: no column Used\n"
    wall.ok("table", id="t", column={"Used": {"crit": None, "align": "left"}})
    assert judged(wall, "t")[1] == "ok"


def test_each_name_of_a_status_ages_by_itself(start, tmp_path):
    daemon = start(*STOPPED_CLOCK, "--state", tmp_path / "state", size="800x480")
    for name, value in ("db", "up"), ("mail", "down"), ("web", "up"):
        daemon.ok("status", id="s", name=name, value=value, ttl=60)
    daemon.advance(40)
    daemon.ok("status", id="s", name="web", value="up")
    assert judged(daemon, "s") == ("1 down, 2 up", "crit")
    before = daemon.pixels()
    daemon.advance(40)
    assert judged(daemon, "s") == ("1 stale, 1 stale, 1 up", "crit")
    assert not np.array_equal(daemon.pixels(), before)
    daemon.ok("status", id="s", name="mail")
    daemon.ok("status", id="s", name="web", value="up")
    assert daemon.cli("health", status=1).stdout == b"stale: s\n"

    daemon.ok("save")
    replayed = start(*STOPPED_CLOCK)
    replayed.batch(daemon.ok("dump")["commands"])
    restored = start(*STOPPED_CLOCK, "--state", shutil.copytree(tmp_path / "state", tmp_path / "b"))
    for copy in daemon, replayed, restored:
        copy.ok("status", id="s", name="web", value="up")
        assert judged(copy, "s") == ("1 stale, 1 up", "unknown")
    daemon.ok("status", id="s", age=0)
    assert judged(daemon, "s") == ("2 up", "ok")


def test_an_expected_name_that_is_absent_is_critical(wall):
    wall.ok("status", id="s", expect=["db", "web", "db"], source="s")
    assert judged(wall, "s")[1] == "missing", "its source has not answered yet"
    wall.ok("status", id="s", rows=[["web", "up"], ["extra", "up"]])
    assert judged(wall, "s") == ("1 missing, 2 up", "crit") and where(wall.pixels(), CRIT).any()
    wall.ok("status", id="s", name="db", value="up")
    assert judged(wall, "s") == ("3 up", "ok")
    wall.ok("status", id="s", rows=[])
    assert judged(wall, "s") == ("2 missing", "crit")


def test_what_docker_prints(wall):
    wall.cli("status", "s", "file=-", stdin=DOCKER.encode())
    assert judged(wall, "s") == ("1 unhealthy, 1 exited, 1 restarting, 2 up", "crit")


def test_usual_words(wall):
    wanted = {
        "crit": ["exited", "dead", "firing", "timeout", "Disconnected", "not running", "timed out",
                 "Exited (137) 3 days ago", "connection refused", "up, 2 failed", "Init:Error"],
        "warn": ["Up 2 seconds (health: starting)", "Restarting (1) 5 seconds ago", "Terminating"],
        "ok": ["Up About an hour", "active (running)", "active (exited)", "inactive (dead)",
               "Exited (0) 2 hours ago", "Up 2 days (Paused)", "OK 0 failed"],
        "unknown": ["running out of space", "no error", "upgrading", "backup", "deadline"],
    }
    for severity, words in wanted.items():
        for word in words:
            wall.ok("status", id="s", name="a", value=word)
            assert judged(wall, "s")[1] == severity, word


@pytest.mark.parametrize("value", ["−5° / −18°", "−5°/−18°", "192.168.100.118", "1 of 100 or 118"])
@pytest.mark.parametrize("size, count", [("800x480", 5), ("800x480", 10), ("250x122", 4)])
def test_no_digit_of_a_value_is_cut(start, size, count, value):
    """If the last digit showed nowhere, changing it would change nothing."""
    daemon = start(*STOPPED_CLOCK, size=size)
    daemon.batch([{"op": "theme", "name": "mono", "layout": "row"},
                  *({"op": "stat", "id": f"s{n}", "value": value} for n in range(count))])
    before = picture(daemon, "s0")
    daemon.ok("set", id="s0", value=value.replace("18", "17"))
    assert not np.array_equal(picture(daemon, "s0"), before)


@pytest.mark.parametrize("op", ["text", "qr", "image"])
def test_a_shape_with_no_payload_shows_its_label_and_note(wall, op):
    seen = set()
    for fields in {}, {"label": "Door"}, {"note": "connection refused"}, {"stale": True}:
        wall.ok(op, id="t", tile=True, source="s", **fields)
        seen.add(wall.pixels().tobytes())
    assert len(seen) == 4 and where(wall.pixels(), WARN).any()
    wall.ok("load", name="dot", format="rgb", w=1, h=1, data="////")
    wall.ok("set", id="t", **({"name": "dot"} if op == "image" else {"text": "hello"}))
    assert wall.pixels().tobytes() not in seen
