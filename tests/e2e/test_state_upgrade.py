"""Older state opens whole, a start that lacks something wipes nothing, and taps are saved."""

import json
import shutil
import zlib
from pathlib import Path

import pytest

from support.cli import stored
from support.daemon import STOPPED_CLOCK, wait_for

SECOND = "--screen", "headless", "--size", "200x300"
NUMBERS = {"unit": "W", "min": 0, "max": 9, "warn": 3, "crit": 5, "decimals": 1, "si": True}
OUTLINE = {"stroke": "#ff0000", "thickness": 2, "cap": "round", "join": "bevel", "dash": [1, 2]}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "state"


def write_state(folder, number, lines):
    """A folder as a release that wrote this format would have left it."""
    data = "".join(json.dumps(line) + "\n" for line in lines).encode()
    name = f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}.jsonl"
    manifest = {"format": number, "saved": 1768478400, "scene": name, "images": []}
    if number == 2:
        manifest |= {"memory": 1 << 30, "canvases": []}
    folder.mkdir()
    (folder / name).write_bytes(data)
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize("number", [1, 2])
def test_fields_that_were_ignored_are_dropped(start, folder, number):
    triangle = [{"points": [[0, 0, 0], [9, 0, 0], [0, 9, 0]]}]
    kept_and_ignored = [
        ({"op": "log", "id": "log", "values": ["a"]}, NUMBERS),
        ({"op": "table", "id": "table", "rows": [["a"]]}, NUMBERS),
        ({"op": "clock", "id": "clock"}, NUMBERS),
        ({"op": "button", "id": "button", "warn": 3}, {"min": 0, "max": 9}),
        ({"op": "fill", "id": "fill", "visible": False}, OUTLINE),
        ({"op": "mesh", "id": "mesh", "polygons": triangle, "thickness": 2},
         {"cap": "round", "join": "bevel", "dash": [1, 2]}),
        ({"op": "video", "id": "video", "tile": True}, {"color": "#ff0000"})]
    base = {"op": "fill", "color": "linear-gradient(teal, teal)", **OUTLINE}
    write_state(folder, number, [
        {"canvas": {"color": "#000000", "blank": False, "base": base}},
        *({"command": kept | ignored, "renewed": 1768478400}
          for kept, ignored in kept_and_ignored)])
    daemon = start(*STOPPED_CLOCK, "--state", folder)
    assert daemon.scene() == [kept for kept, _ in kept_and_ignored]
    assert daemon.ok("read", x=159, y=0)["color"] == "#008080" and not list(folder.glob("aside-*"))


# What the release that wrote format 2 saved after it had run SCENE, and a client had then set the
# stat to 7, added a sample, given the theme a font, shown page b and painted a blue pixel.
SCENE = [{"op": "fill", "color": "red"}, {"op": "theme", "name": "light"},
         {"op": "show", "page": "a"}, {"op": "stat", "id": "s", "value": 0, "label": "Old"},
         {"op": "chart", "id": "c", "values": [1], "page": "a"},
         {"op": "table", "id": "t", "column": {"x": {"warn": 1}}, "page": "b"},
         {"op": "stat", "id": "gone"}]


def boot(start, folder, commands, *options):
    path = folder.with_name("scene.json")
    path.write_text("\n".join(map(json.dumps, commands)))
    return start(*STOPPED_CLOCK, "--state", folder, "--scene", path, *options)


def test_what_format_2_knew_of_the_scene_file_still_tells_edits_from_live_values(start, folder):
    shutil.copytree(Path(__file__).parent / "state/scene-file-2", folder)
    edited = [*SCENE[:3], SCENE[3] | {"label": "New"}, SCENE[4],
              SCENE[5] | {"column": {"y": {"warn": 2}}}]
    for _ in range(2):
        daemon = boot(start, folder, edited)
        assert stored(daemon, "s") == {"op": "stat", "id": "s", "value": 7, "label": "New"}
        assert stored(daemon, "c")["values"] == [[1], [2]]
        assert stored(daemon, "t")["column"] == {"y": {"warn": 2}}
        assert daemon.ok("list")["ids"] == ["s", "c", "t"] and daemon.ok("info")["page"] == "b"
        assert daemon.scene()[0] == {"op": "theme", "name": "light", "font": "serif"}
        assert daemon.ok("read")["color"] == "#0000ff"
        daemon.stop()


def test_a_start_without_the_scene_file_wipes_nothing(start, folder):
    daemon = boot(start, folder, SCENE)
    daemon.batch([{"op": "set", "id": "c", "value": 2}, {"op": "pixel", "color": "blue"}])
    daemon.stop()
    daemon = start(*STOPPED_CLOCK, "--state", folder)
    daemon.ok("set", id="c", value=3)
    daemon.stop()
    daemon = boot(start, folder, SCENE)
    assert stored(daemon, "c")["values"] == [[1], [2], [3]]
    assert daemon.ok("read")["color"] == "#0000ff"


def test_a_start_with_a_screen_fewer_wipes_nothing(start, folder):
    scene = [{"op": "display", "brightness": 0.9}]
    daemon = boot(start, folder, scene, *SECOND)
    daemon.batch([{"op": "circle", "x": "50%", "y": "90%", "r": 9},
                  {"op": "show", "screen": 2, "page": "p", "swipe": True},
                  {"op": "display", "screen": 2, "brightness": 0.3, "idle": 60}])
    before = daemon.pixels(screen=2)
    daemon.stop()
    for _ in range(2):
        daemon = boot(start, folder, scene)
        daemon.batch([{"op": "pixel"}, {"op": "save"}])
        daemon.stop()
    daemon = boot(start, folder, scene, *SECOND)
    info = daemon.ok("info", screen=2)
    assert (info["page"], info["brightness"], info["idle"]) == ("p", 0.3, 60)
    assert (daemon.pixels(screen=2) == before).all() and before[270].any()


def test_a_scene_file_may_set_remove_clear_and_unload(start, folder):
    scene = [{"op": "stat", "id": "cleared"}, {"op": "clear"}, {"op": "stat", "id": "removed"},
             {"op": "remove", "id": "removed"}, {"op": "stat", "id": "s"},
             {"op": "gauge", "id": "s", "value": 1}, {"op": "set", "id": "s", "label": "Set"},
             {"op": "load", "name": "n", "format": "gray", "w": 1, "h": 1, "data": "AA=="},
             {"op": "image", "id": "i", "name": "n"}, {"op": "unload", "name": "n"},
             {"op": "log", "id": "l", "value": "a"}, {"op": "log", "id": "l", "value": "b"}]
    daemon = boot(start, folder, scene)
    first = daemon.scene()
    daemon.batch([{"op": "remove", "match": "*"}, {"op": "stat", "id": "removed"}])
    daemon.stop()
    daemon = boot(start, folder, scene)
    daemon.ok("get", id="removed")
    daemon.ok("remove", id="removed")
    assert daemon.scene() == first and "does not go" not in daemon.log()


def save_age(daemon):
    return (daemon.ok("info")["save"] or {}).get("age")


def test_a_person_s_change_outlives_a_power_cut(start, folder):
    daemon = start(*STOPPED_CLOCK, "--state", folder)
    daemon.batch([{"op": "toggle", "id": "heater", "value": False}, {"op": "save"}])
    for _ in range(3):
        daemon.ok("tap", id="heater")
        daemon.advance(1)
        wait_for(lambda: save_age(daemon) == 0)
    daemon.kill()
    assert stored(start("--state", folder), "heater")["value"] is True


def test_a_person_who_never_stops_does_not_wear_the_card_out(start, folder):
    daemon = start(*STOPPED_CLOCK, "--state", folder)
    daemon.batch([{"op": "stepper", "id": "s", "value": 0, "max": 1e6},
                  {"op": "text", "id": "ballast", "visible": False, "text": "x" * 60000},
                  {"op": "save"}])
    saves, seconds = set(), 1200
    for _ in range(seconds // 4):
        daemon.ok("tap", id="s", part="+")
        daemon.advance(4)
        saves |= {path.name for path in folder.glob("*.jsonl")}
    allowed = 300_000 * (seconds + 600) / 60
    assert 10 < len(saves) < allowed / 60000
