"""At start, what was edited in the --scene file wins. The rest comes from the saved state."""

import json

import pytest

from support.cli import stored
from support.daemon import b64


@pytest.fixture
def boot(start, tmp_path):
    """Stops the daemon before, and starts one with these commands as its scene file."""
    running = []

    def restart(*commands):
        for daemon in running:
            daemon.stop()
        (tmp_path / "scene").write_text("\n".join(map(json.dumps, commands)))
        running.append(start("--state", tmp_path / "state", "--scene", tmp_path / "scene"))
        return running[-1]

    return restart


def test_edits_win_and_clients_keep_the_rest(boot):
    daemon = boot({"op": "chart", "id": "c", "label": "Old", "unit": "W", "warn": 5},
                  {"op": "stat", "id": "gone", "value": 0}, {"op": "stat", "id": "s", "value": 0},
                  {"op": "theme", "name": "light", "accent": "red"})
    daemon.batch([{"op": "chart", "id": "c", "values": [1, 2], "unit": "kW"},
                  {"op": "stat", "id": "gone", "value": 1}, {"op": "stat", "id": "s", "value": 7},
                  {"op": "stat", "id": "theirs"}, {"op": "theme", "font": "serif"}])
    edited = [{"op": "chart", "id": "c", "label": "New", "unit": "W"},
              {"op": "stat", "id": "s", "value": 0}, {"op": "stat", "id": "added"},
              {"op": "theme", "accent": "lime"}]
    for _ in range(2):
        daemon = boot(*edited)
        chart = stored(daemon, "c")
        assert (chart["label"], chart["unit"], chart["values"]) == ("New", "kW", [[1], [2]])
        assert "warn" not in chart and stored(daemon, "s")["value"] == 7
        assert daemon.ok("list")["ids"] == ["c", "s", "theirs", "added"]
        assert daemon.scene()[0] == {"op": "theme", "font": "serif", "accent": "#00ff00"}
        daemon.ok("save")


def test_an_edit_of_data_of_the_canvas_or_of_an_op_wins(boot):
    def scene(word, color, op):
        return [{"op": "fill", "color": color}, {"op": "log", "id": "l", "values": [word]},
                {"op": "load", "name": "n", "format": "gray", "w": 1, "h": 1,
                 "data": b64(word[0].encode())}, {"op": op, "id": "o"},
                {"op": "show", "page": word}]
    boot(*scene("old", "red", "bar")).batch([{"op": "log", "id": "l", "value": "more"},
                                             {"op": "pixel", "color": "blue"}])
    daemon = boot(*scene("old", "red", "bar"))
    assert stored(daemon, "l")["values"] == ["old", "more"]
    assert daemon.ok("read")["color"] == "#0000ff"
    daemon = boot(*scene("new", "lime", "gauge"))
    assert stored(daemon, "l")["values"] == ["new"] and stored(daemon, "o")["op"] == "gauge"
    assert daemon.ok("read")["color"] == "#00ff00" and daemon.ok("info")["page"] == "new"
    assert daemon.scene()[0]["data"] == b64(b"n")


def test_a_new_line_stacks_where_the_file_has_it(boot):
    backdrop = {"op": "rect", "id": "backdrop", "w": 9, "h": 9, "color": "red"}
    boot(backdrop).ok("save")
    assert boot(backdrop, {"op": "pixel", "id": "p"}).ok("read")["color"] == "#ffffff"


def test_without_the_file_all_that_was_saved_stays(boot, start, tmp_path):
    first = boot({"op": "stat", "id": "s"})
    first.ok("ping")
    first.stop()
    assert start("--state", tmp_path / "state").ok("list")["ids"] == ["s"]


def test_a_file_in_batch_syntax_gets_advice(start, tmp_path):
    (tmp_path / "scene").write_text("# Tiles\ngauge cpu 42\nclock time\n")
    daemon = start("--scene", tmp_path / "scene")
    daemon.ok("ping")
    assert daemon.log().count("scanout run") == 1
