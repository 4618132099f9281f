"""Many tiles at once, grids of small cells, and tables and stats with many rows."""

import numpy as np
import pytest

from support.daemon import STOPPED_CLOCK, b64
from support.tiles import bounds, picture, where

TEXT, MUTED, ACCENT, CRIT = "#eef1f6", "#8d97a8", "#4c9aff", "#ff5d5d"


@pytest.fixture
def wall(start):
    return start(*STOPPED_CLOCK, size="1920x1080")


@pytest.fixture
def small(start):
    return start(*STOPPED_CLOCK, size="800x480")


def runs(flags, gap=1):
    """The start and the end of each stretch of set flags. A shorter gap does not end one."""
    at = np.flatnonzero(flags)
    parts = np.split(at, np.flatnonzero(np.diff(at) > gap) + 1)
    return [(part[0], part[-1] + 1) for part in parts if len(part)]


def lines(mask):
    return runs(mask.any(axis=1), 2)


def hosts(count):
    for host in range(count):
        yield {"op": "group", "id": f"H{host}", "group": "all", "layout": "row"}
        for tile in range(4):
            yield {"op": "stat", "id": f"s{host}-{tile}", "group": f"H{host}", "label": "HELL",
                   "value": 11}


def test_a_crowded_group_leaves_the_rest_of_the_screen_alone(wall):
    wall.batch([{"op": "theme", "layout": "column"}, {"op": "tabs", "id": "a"},
                {"op": "group", "id": "all", "layout": "column", "label": "", "grow": 3,
                 "page": "Hosts"},
                {"op": "table", "id": "table", "rows": [["HELL", "HELL"]]}, *hosts(2)])
    before = [picture(wall, name) for name in ("a", "table")]
    wall.batch(hosts(24))
    assert all(map(np.array_equal, before, [picture(wall, name) for name in ("a", "table")]))

    first, second = runs(where(before[1], TEXT).any(axis=0), 20)
    assert second[0] - first[1] < 450, "the columns stay near each other"
    pixels = wall.pixels()
    for host in range(24):
        x, y, w, h = bounds(wall, f"s{host}-0")
        row = pixels[y:y + h]
        (top, bottom), = lines(where(row[:, x:x + w], MUTED))
        (above, below), = lines(where(row[:, x:x + w], TEXT))
        assert above <= top and bottom <= below + 1 and bottom - top >= 10, "label beside value"
        assert where(row[:, :x], TEXT).any(), "the row's heading is at its left"


def test_neighbouring_tables_share_their_type(small):
    small.batch([{"op": "theme", "layout": "row"}, *(
        {"op": "table", "id": name, "rows": [["HELL"]] * count} for name, count in
        (("a", 1), ("b", 11)))])
    heights = [np.diff(lines(where(picture(small, name), TEXT))[0]) for name in "ab"]
    small.ok("remove", id="b")
    small.ok("stat", id="b")
    assert heights[0] == heights[1] < np.diff(lines(where(picture(small, "a"), TEXT))[0])


CELLS = {"chart": ([1, 3], [18, 7]), "a": ([1, 1], [2, 2]), "b": ([23, 1], [2, 2]),
         "tall": ([19, 3], [6, 28])}


def place_cells(daemon):
    daemon.batch([{"op": "group", "id": "g", "columns": 24, "label": ""}, *(
        {"op": "stat", "id": name, "group": "g", "value": 1, "cell": cell, "span": span}
        for name, (cell, span) in CELLS.items())])


def test_tiles_stand_in_their_cells(wall):
    place_cells(wall)
    left, top, width, height = bounds(wall, "g")
    for name, ((column, row), (columns, rows)) in CELLS.items():
        wanted = [left + (column - 1) * width / 24, top + (row - 1) * height / 30,
                  columns * width / 24, rows * height / 30]
        assert bounds(wall, name) == pytest.approx(wanted, abs=10), name
    assert where(picture(wall, "a"), TEXT).any()
    labelled = picture(wall, "a")
    wall.ok("stat", id="a", label="other")
    assert not np.array_equal(picture(wall, "a"), labelled)

    wall.ok("stat", id="late", group="g", cell=[24, 1], span=[2, 2])
    assert bounds(wall, "late")[:2] == pytest.approx([left + width / 12, top], abs=10)


def test_cells_that_would_be_illegible_give_way_to_turns_in_reading_order(start):
    daemon = start(*STOPPED_CLOCK, size="128x64")
    place_cells(daemon)
    boxes = {name: bounds(daemon, name) for name in CELLS}
    assert boxes["a"][0] < boxes["b"][0] and boxes["a"][2] >= 55
    daemon.advance(5)
    assert all(boxes[name][2] or bounds(daemon, name)[2] for name in CELLS)


def test_a_long_table_fills_a_wide_tile_before_it_takes_turns(small):
    small.ok("table", id="t", rows=[["HELL"]] * 30, row_colors=[None] * 29 + ["lime"])
    pixels = small.pixels()
    assert len(runs(where(pixels, TEXT).any(axis=0), 30)) > 1 and where(pixels, "#00ff00").any()
    small.advance(8)
    assert np.array_equal(small.pixels(), pixels)


def test_a_menu_has_sections_and_rows_that_are_struck_out(small):
    rows = [["HOT", "HELL", ""], ["", "HELL", "x"], ["HOT", "HELL", " No"], ["ICE", "", ""],
            ["", "HELL", "0"]]

    def kinds(role):
        small.ok("table", id="t", label="", rows=rows,
                 column={"1": {"role": "section"}, "3": {"role": role}})
        pixels = small.pixels()
        found = [(top, color) for color in (ACCENT, TEXT, MUTED)
                 for top, bottom in lines(where(pixels, color)) if bottom - top > 12]
        return [color for _, color in sorted(found)]
    assert kinds("available") == [ACCENT, MUTED, TEXT, MUTED, ACCENT, MUTED]
    assert kinds("unavailable") == [ACCENT, TEXT, MUTED, TEXT, ACCENT, TEXT]
    assert len(runs(where(small.pixels(), MUTED).any(axis=0))) == 1, "a line joins its letters"


@pytest.mark.parametrize("size", ["300x200", "800x300"])
@pytest.mark.parametrize("every", [2, 5, 9])
def test_no_row_is_lost_between_sections_panes_and_turns(start, size, every):
    daemon = start(*STOPPED_CLOCK, size=size)
    daemon.ok("table", id="t", rows=[[f"S{n // every}", "███"] for n in range(45)],
              row_colors=[f"#{n + 100:02x}ff00" for n in range(45)],
              column={"1": {"role": "section"}})
    seen = set()
    for _ in range(25):
        pixels = daemon.pixels()
        seen |= set(pixels[(pixels[..., 1] == 255) & (pixels[..., 2] == 0)][:, 0])
        daemon.advance(8)
    assert seen >= set(range(100, 145))


def test_a_stat_shows_each_of_several_values(small):
    rows = [[f"web-{n}", 10 + n] for n in range(6)]
    small.ok("stat", id="s", value=5, unit="%", crit=90)
    seen = set()
    for row in rows:
        row[1] += 20
        small.ok("stat", id="s", rows=rows)
        seen.add(small.pixels().tobytes())
    assert len(seen) == 6
    small.ok("stat", id="s", rows=[["a", 1], ["b", "95%"], ["c"]])
    reply = small.ok("get", id="s")
    assert (reply["shown"], reply["severity"]) == ("a 1 %, b 95 %, c –", "crit")
    small.ok("stat", id="s", rows=[["only", 7]])
    single = small.pixels()
    small.ok("stat", id="s", value=7)
    assert np.array_equal(small.pixels(), single) and "rows" not in small.scene()[0]
    assert "3 cells" in small.refused("stat", id="s", rows=[[1, 2, 3]])["message"]


def test_text_with_no_plate_stays_legible_on_a_white_picture(small):
    small.batch([{"op": "stat", "id": "s", "value": 1, "unit": "units", "plate": False},
                 {"op": "sync"}])
    plain = small.pixels()
    small.batch([{"op": "load", "name": "white", "format": "rgb", "w": 1, "h": 1,
                  "data": b64(b"\xff" * 3)},
                 {"op": "image", "id": "photo", "name": "white", "x": 0, "y": 0, "w": 800,
                  "h": 800, "z": -1}])
    brightness = small.pixels().min(axis=-1)
    for color in TEXT, MUTED:
        ys, xs = np.nonzero(where(plain, color))
        around = brightness[ys.min():ys.max(), xs.min():xs.max()]
        assert np.median(brightness[ys, xs]) - around.min() > 70
    small.ok("remove", id="photo")
    assert np.array_equal(small.pixels(), plain)


@pytest.mark.parametrize("layout", ["row", "column", "grid"])
def test_a_group_with_grow_0_that_lacks_the_room_keeps_its_values_legible(wall, layout):
    wall.batch([{"op": "theme", "layout": "column"},
                {"op": "group", "id": "g", "grow": 0, "layout": layout},
                *({"op": "stat", "id": f"s{n}", "group": "g", "value": 11} for n in range(300))])
    (top, bottom), = lines(picture(wall, "s0").min(axis=2) > 200)
    assert bottom - top >= 7
