"""Groups, rows and columns: where tiles go with no coordinates."""

import numpy as np
import pytest

from support.daemon import STOPPED_CLOCK, b64
from support.tiles import bounds, picture, where

TILE = "#171b23"


def stat(name, **fields):
    return {"op": "stat", "id": name, "value": 1, **fields}


def group(name, **fields):
    return {"op": "group", "id": name, "label": "", **fields}


def contains(outer, inner):
    return all(outer[i] <= inner[i] and inner[i] + inner[i + 2] <= outer[i] + outer[i + 2]
               for i in (0, 1))


def ink_height(pixels):
    """The height of what is written in the theme's text colour."""
    return np.ptp(np.flatnonzero((pixels.min(axis=2) > 200).any(axis=1))) + 1


@pytest.fixture
def screen(start):
    return start(*STOPPED_CLOCK, size="800x480")


SECTIONS = [
    {"op": "theme", "layout": "column"},
    group("top", layout="row", grow=0, order=1),
    {"op": "text", "id": "title", "group": "top", "text": "Edge", "plate": False},
    {"op": "clock", "id": "now", "group": "top", "label": "", "plate": False, "order": 1},
    group("key", layout="row", order=2),
    *[stat(f"key{n}", group="key") for n in range(3)],
    group("low", layout="row", grow=2, order=3, label="Low"),
    {"op": "chart", "id": "chart", "group": "low", "values": [1, 3, 2]},
    group("side", group="low", layout="column", plate=True),
    *[{"op": "bar", "id": f"bar{n}", "group": "side", "value": 40} for n in range(2)],
]


@pytest.mark.parametrize("size, options", [
    ("128x64", ["--mono"]), ("320x240", []), ("1280x720", []), ("1280x720", ["--rotate", 90]),
    pytest.param("3840x2160", [], marks=pytest.mark.slow)])
def test_members_keep_inside_their_groups_and_apart_and_all_get_seen(start, size, options):
    daemon = start(*STOPPED_CLOCK, *options, size=size)
    daemon.batch(SECTIONS)
    info, seen = daemon.ok("info"), set()
    for _ in range(24):
        boxes = {each["id"]: bounds(daemon, each["id"]) for each in SECTIONS[1:]}
        boxes[None] = [0, 0, info["width"], info["height"]]
        covered = np.zeros((info["height"], info["width"]), bool)
        for each in SECTIONS[1:]:
            x, y, w, h = box = boxes[each["id"]]
            assert not w or contains(boxes[each.get("group")], box), each
            if w and each["op"] != "group":
                assert not covered[y:y + h, x:x + w].any(), each
                covered[y:y + h, x:x + w] = True
                seen.add(each["id"])
        if len(seen) == 8:
            return
        daemon.advance(5)
    pytest.fail(f"only {seen} were shown")


@pytest.mark.parametrize("layout, axis, side", [("row", 2, "w"), ("column", 3, "h")])
def test_grow_shares_what_a_fixed_side_leaves(screen, layout, axis, side):
    screen.batch([{"op": "theme", "layout": layout},
                  stat("a"), stat("b", grow=3), stat("c", **{side: 100})])
    a, b, c = (bounds(screen, name) for name in "abc")
    gap = b[axis - 2] - a[axis - 2] - a[axis]
    assert c[axis] == 100 and abs(b[axis] - 3 * a[axis]) <= 2 * gap + 3
    assert a[5 - axis] == b[5 - axis] == c[5 - axis]


def test_grow_0_follows_the_content(screen):
    screen.batch([{"op": "theme", "layout": "row"}, stat("z"),
                  {"op": "text", "id": "t", "tile": True, "grow": 0, "text": "Hi"}])
    short, rest = bounds(screen, "t")[2], bounds(screen, "z")[2]
    screen.ok("set", id="t", text="Hi to everybody")
    grown = bounds(screen, "t")[2] - short
    assert short < 200 and grown > short / 2 and bounds(screen, "z")[2] == rest - grown


def test_ids_sort_with_numbers_as_numbers_after_order(screen):
    names = ["first", "web-2", "web-10", "web-10a"]
    screen.batch([{"op": "theme", "layout": "row"}, *map(stat, names[:0:-1]),
                  stat("first", order=-1), stat("a", order=0.5)])
    lefts = [bounds(screen, name)[0] for name in [*names, "a"]]
    assert lefts == sorted(set(lefts))


def test_a_short_last_row_keeps_to_the_columns(screen):
    screen.batch([{"op": "theme", "columns": 3}, *(stat(f"s{n}") for n in range(5))])
    boxes = [bounds(screen, f"s{n}") for n in range(5)]
    for edge in (lambda box: box[0]), (lambda box: box[0] + box[2]):
        assert {edge(box) for box in boxes[3:]} <= {edge(box) for box in boxes[:3]}


def test_an_empty_group_is_a_spacer(screen):
    screen.batch([{"op": "theme", "layout": "row"}, {"op": "group", "id": "a"}, stat("b")])
    assert bounds(screen, "b")[0] >= 400 and np.ptp(picture(screen, "a"), axis=(0, 1)).max() == 0


def test_naming_a_missing_group_makes_it_and_removing_it_takes_its_members(screen):
    screen.batch([stat("a", group="inner"), group("inner", group="outer"), stat("other")])
    assert screen.ok("get", id="outer")["object"] == {"op": "group", "id": "outer"}
    screen.ok("remove", id="outer")
    assert screen.ok("list")["ids"] == ["other"]


@pytest.mark.parametrize("hide", [{"visible": False}, {"page": "b"}, {"opacity": 0}])
def test_members_follow_their_group(screen, hide):
    screen.batch([{"op": "pixel", "id": "first", "page": "a"}, group("inner", group="outer"),
                  {"op": "rect", "id": "r", "group": "inner", "w": 50, "h": 50, "color": "red"},
                  stat("s", group="inner", color="red", z=1)])
    assert where(screen.pixels(), "#ff0000").sum() > 500
    screen.ok("set", id="outer", **hide)
    assert not where(screen.pixels(), "#ff0000").any()


def test_a_group_with_no_member_on_the_page_takes_no_room(screen):
    screen.batch([stat("a", page="a"), stat("b", page="b", group="g")])
    assert bounds(screen, "a")[2] > 700 and bounds(screen, "g") == [0, 0, 0, 0]


def test_a_group_that_expires_takes_its_members(screen):
    screen.batch([group("g", ttl="1m"), stat("a", group="g"), stat("b")])
    shared = bounds(screen, "b")
    screen.advance(60)
    assert screen.ok("list")["ids"] == ["b"] and bounds(screen, "b")[2] > shared[2]


def test_a_member_with_x_or_y_is_placed_against_its_group(screen):
    screen.batch([{"op": "theme", "layout": "row"}, stat("a"), group("g"),
                  {"op": "rect", "id": "r", "group": "g", "x": "50%", "y": 10, "w": 20, "h": 30}])
    for _ in range(2):
        x, y, w, _ = bounds(screen, "g")
        assert np.allclose(bounds(screen, "r"), [x + w / 2, y + 10, 20, 30], atol=1)
        screen.ok("set", id="a", grow=3)


@pytest.mark.parametrize("shape", [
    {"op": "text", "text": "Hi"}, {"op": "qr", "text": "Hi"}, {"op": "image", "name": "white"},
    {"op": "path", "d": "M0 0h2v2h-2z"}])
def test_a_shape_as_a_tile_is_fitted_to_its_room(screen, shape):
    screen.ok("load", name="white", format="gray", w=1, h=1, data=b64(b"\xff"))
    screen.batch([{"op": "theme", "layout": "row"}, {**shape, "id": "t", "tile": True}, group("u")])
    lit = screen.pixels().min(axis=2) > 200
    x, y, w, h = bounds(screen, "t")
    assert lit[y:y + h, x:x + w].sum() == lit.sum() and ink_height(picture(screen, "t")) > 50


def test_a_plated_group_has_the_only_background(screen):
    screen.batch([group("g", layout="row"), stat("a", group="g"), stat("b", group="g")])

    def plate_runs():
        row = where(screen.pixels()[-40], TILE).astype(int)
        return np.count_nonzero(np.diff(row) == 1)
    assert plate_runs() == 2
    screen.ok("set", id="g", plate=True)
    assert plate_runs() == 1
    screen.batch([group("g", plate=None), stat("a", plate=False), stat("b", plate=False)])
    assert plate_runs() == 0


def test_neighbours_share_their_value_s_size_unless_one_has_its_own(screen):
    screen.batch([{"op": "theme", "layout": "row"}, stat("a", value=11), stat("b", value=1111),
                  stat("c", value=11, size=30)])
    a, b, c = (ink_height(picture(screen, name)) for name in "abc")
    assert a == b > 30 > c > 18


def test_placed_widgets_share_their_label_size_and_corner_radius(screen):
    screen.batch([stat("a", label="Same", x=0, y=0, w=200, h=130),
                  stat("b", label="Same", x=300, y=0, w=480, h=440)])
    assert np.array_equal(picture(screen, "a")[:35, :70], picture(screen, "b")[:35, :70])


def test_align_and_weight_overrule_a_widget(screen):
    def ink(**fields):
        screen.ok(**stat("a", **fields))
        return np.nonzero(screen.pixels().min(axis=2) > 200)[1]
    assert ink(align="left").mean() < 300 < ink(align="center").mean() < 500
    assert ink(align="right").mean() > 500
    assert len(ink(weight="black")) > 1.5 * len(ink(weight="light"))


def nested(depth, prefix="g"):
    return [group(f"{prefix}{n}", group=f"{prefix}{n - 1}" if n else None) for n in range(depth)]


@pytest.mark.parametrize("command, code, cause", [
    (group("g0", group="g0"), "bad_value", "itself"),
    (group("g0", group="g7"), "bad_value", "itself"),
    (stat("new", group="new"), "bad_value", "itself"),
    (stat("new", group="leaf"), "bad_value", "not a group"),
    (group("g8", group="g7"), "limit", "8"),
    (group("h0", group="g6"), "limit", "8"),
    (stat("g7"), "bad_value", "member"),
    (stat("leaf", x=5), "missing_field", "needs y"),
    ({"op": "rect", "group": "g0", "w": 5, "h": 5}, "missing_field", "id"),
])
def test_bad_nesting_is_refused_and_changes_nothing(screen, command, code, cause):
    screen.batch([*nested(8), *nested(2, "h"), stat("leaf", group="g7")])
    before = screen.scene(), screen.pixels()
    error = screen.refused(**command)
    assert error["code"] == code and cause in error["message"], error
    assert screen.scene() == before[0] and np.array_equal(screen.pixels(), before[1])


BOX = {"x": 500, "y": 300, "w": 200, "h": 100}


@pytest.mark.parametrize("before, change", [
    (BOX, dict.fromkeys(BOX)), ({}, BOX), ({}, {"grow": 4}), ({}, {"group": "z"})])
def test_an_animated_change_of_place_glides_and_is_never_blank(screen, before, change):
    screen.batch([{"op": "theme", "layout": "row"}, group("z"), stat("a", **before)])
    screen.ok("sync")

    def plate():
        rows, columns = np.nonzero(where(screen.pixels(), TILE))
        return np.array([columns.min(), rows.min(), columns.max(), rows.max()])
    steps = [plate()]
    screen.ok("set", id="a", animate="3s", **change)
    assert np.array_equal(plate(), steps[0])
    for _ in range(3):
        screen.advance(1)
        steps.append(plate())
    x, y, w, h = bounds(screen, "a")
    assert steps[-1].tolist() == [x, y, x + w - 1, y + h - 1]
    moves = np.diff(steps, axis=0)
    assert moves.any(axis=1).all() and (moves * (steps[-1] - steps[0]) >= 0).all()


def test_get_in_a_long_batch_still_answers_each_tile_s_place(screen):
    commands = [each for n in range(600) for each in (stat(f"s{n}"), {"op": "get", "id": "s0"})]
    results = screen.batch(commands)["results"]
    assert results[1]["bounds"][2] > 700 and results[-1]["bounds"] == bounds(screen, "s0")


def test_sizes_that_were_measured_earlier_never_outlive_a_change(start):
    changed, fresh = (start(*STOPPED_CLOCK, size="2560x720") for _ in range(2))
    tiles = {"text": {"tile": True, "text": "Hi"}, "bar": {"value": 5}, "button": {"label": "Go"},
             "stat": {"value": "2026-01-15T11:59:55Z", "as": "ago"}, "clock": {}}
    changed.batch([{"op": "theme", "layout": "column"},
                   {"op": "group", "id": "outer", "grow": 0, "layout": "column"},
                   {"op": "group", "id": "inner", "grow": 0, "layout": "row", "group": "outer"},
                   *({"op": op, "id": op, "group": "inner", "grow": 0, **fields}
                     for op, fields in tiles.items())])
    layouts = set()
    for step in [{"op": "sync"}, {"op": "set", "id": "text", "text": "Hi to all"},
                 {"op": "advance", "by": 5000}, {"op": "theme", "size": 12},
                 {"op": "set", "id": "button", "label": "Go on and on and on and on"}]:
        changed.batch([step, {"op": "sync"}])
        fresh.batch([{"op": "clear"}, *([step] if step["op"] == "advance" else []),
                     *changed.scene()])
        found = [bounds(changed, name) for name in tiles]
        assert found == [bounds(fresh, name) for name in tiles], step
        layouts.add(str(found))
    assert len(layouts) == 5
