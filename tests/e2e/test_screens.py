"""Several screens, a cap on frames, and the picture as a panel gets it."""

import numpy as np
import pytest

from support import panel
from support.daemon import STOPPED_CLOCK

SECOND = "--screen", "headless", "--size", "200x300"
PAGES = [{"op": "rect", "id": color, "page": color, "w": "100%", "h": "100%", "color": color}
         for color in ("blue", "red")]


def test_each_screen_has_its_own_size_page_and_power(start, tmp_path):
    daemon = start("--state", tmp_path / "state", *SECOND)
    daemon.batch([*PAGES, {"op": "show", "page": "red", "screen": 2},
                  {"op": "display", "power": False, "screen": 1}])
    for _ in range(2):
        assert [(screen["width"], screen["page"], screen["power"])
                for screen in daemon.ok("info")["screens"]] == [(160, "blue", False),
                                                                (200, "red", True)]
        assert (daemon.pixels() == (0, 0, 255)).all()
        assert (daemon.pixels(screen=2) == np.full((300, 200, 3), (255, 0, 0))).all()
        daemon.stop()
        daemon = start("--state", tmp_path / "state", *SECOND)
    assert "only 1, 2" in daemon.refused("read", screen=3)["message"]


def test_each_screen_s_canvas_is_saved(start, tmp_path):
    daemon = start("--state", tmp_path / "state", *SECOND)
    daemon.ok("circle", x="50%", y="90%", r=9)
    before = daemon.pixels(screen=2)
    daemon.stop()
    assert before[270].any()
    assert (start("--state", tmp_path / "state", *SECOND).pixels(screen=2) == before).all()


def test_a_touch_turns_the_page_of_its_own_screen_and_moves_a_control_on_all(start):
    daemon = start(*SECOND)
    daemon.batch([{"op": "tabs", "id": "tabs", "pages": ["a", "b"]}, {"op": "toggle", "id": "t"},
                  {"op": "show", "page": "a"}])
    before, listener = daemon.pixels(), daemon.subscriber("change")
    daemon.ok("tap", id="tabs", part="b", screen=2)
    assert [screen["page"] for screen in daemon.ok("info")["screens"]] == ["a", "b"]
    assert (daemon.pixels() == before).all()
    daemon.ok("tap", id="t", screen=2)
    assert (daemon.pixels() != before).any()
    assert [event["screen"] for event in listener.events()] == [2, 2]


def test_max_fps_holds_frames_back(start):
    daemon = start(*STOPPED_CLOCK, "--max-fps", "0.1")
    frames = daemon.stats()["frames"]
    for second in range(1, 31):
        daemon.batch([{"op": "pixel", "x": second}, {"op": "advance", "by": 1}])
        if second % 10 == 0:
            assert daemon.stats()["frames"] == frames + second // 10


@pytest.mark.parametrize("name, rotation", [("rgb565", 90), ("mono-msb", 180), ("gray8", 270),
                                            ("bgr888", 0)])
def test_a_panel_screenshot_has_the_bytes_that_the_panel_got(start, tmp_path, name, rotation):
    daemon = start("--format", name, "--rotate", rotation, output=f"file:{tmp_path}/panel")
    daemon.batch([{"op": "fill", "color": "conic-gradient(red, white, navy)"},
                  {"op": "display", "brightness": 0.7}, {"op": "sync"}])
    rows = np.fromfile(tmp_path / "panel", np.uint8).reshape(120, -1)
    wanted = np.floor(panel.channels(rows, name, 160) * 255 / panel.levels(name) + 0.5)
    assert (daemon.pixels(panel=True) == wanted).all()
    assert (daemon.pixels(panel=True, x=5, y=7, w=9, h=3) == wanted[7:10, 5:14]).all()
