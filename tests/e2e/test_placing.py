"""Where things land: origins, viewboxes, angles, and CSS gradients over their bounds."""

import io
import math
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image

from support.daemon import b64

X, Y = np.meshgrid(np.arange(160) + 0.5, np.arange(120) + 0.5)
BOX = {"x": 20, "y": 30, "w": 120, "h": 60}
U, V = X - 80, Y - 60  # From the box's centre.


def lit_box(daemon):
    rows, columns = np.nonzero(daemon.pixels().any(axis=2))
    return [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1]


def along(degrees):
    x, y = math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))
    return (U * x + V * y) / (abs(120 * x) + abs(60 * y)) + 0.5


CSS = {
    "linear-gradient(black, white)": along(180),
    "linear-gradient(135deg, black, white)": along(135),
    "linear-gradient(to left, black, white)": along(270),
    "linear-gradient(to top right, black, white)": (U / 120 - V / 60) / 2 + 0.5,
    "linear-gradient(to right, black 25%, white 90px)": (along(90) - 0.25) * 2,
    "linear-gradient(to right, black -100%, white 200%)": (along(90) + 1) / 3,
    "repeating-linear-gradient(90deg, black, white 40px)": (X - 20) / 40 % 1,
    "radial-gradient(black, white)": np.hypot(U / 60, V / 30) / math.sqrt(2),
    "radial-gradient(closest-side, black, white)": np.hypot(U / 60, V / 30),
    "radial-gradient(closest-side, black, white 200%)": np.hypot(U / 60, V / 30) / 2,
    "radial-gradient(circle at top left, black, white)":
        np.hypot(X - 20, Y - 30) / math.hypot(120, 60),
    "conic-gradient(from 90deg, black, white)": (np.arctan2(U, -V) / math.tau - 0.25) % 1,
    "repeating-radial-gradient(circle, black 7px, white 17px, black 27px)":
        1 - abs((np.hypot(U, V) - 7) % 20 / 10 - 1),
    "repeating-radial-gradient(circle, black, white 10px, black 20px)":
        1 - abs(np.hypot(U, V) % 20 / 10 - 1),
    "repeating-conic-gradient(black -60deg, white -35deg, black -10deg)":
        1 - abs((np.degrees(np.arctan2(U, -V)) % 360 + 60) % 50 / 25 - 1),
}


@pytest.mark.parametrize("origin", ["top-left", "bottom-left"])
def test_css_gradients_lie_over_the_shape_the_right_way_up(daemon, origin):
    for paint, offsets in CSS.items():
        daemon.ok("rect", **BOX, color=paint, origin=origin)
        difference = daemon.pixels()[:, :, 0] - 255 * offsets.clip(0, 1)
        assert abs(difference[30:90, 20:140]).max() <= 2, paint


def test_a_gradient_spans_a_line_with_its_thickness_and_a_flood_s_region(daemon):
    daemon.ok("line", points="20,60 140,60", thickness=60,
              color="linear-gradient(135deg, black, white)")
    model = 255 * along(135)[30:90, 20:140]
    assert abs(daemon.pixels()[30:90, 20:140, 0] - model).max() <= 2
    daemon.ok("rect", **BOX, color="red")
    daemon.ok("flood", x=50, y=50, color="linear-gradient(135deg, black, white)")
    assert abs(daemon.pixels()[30:90, 20:140, 0] - model).max() <= 2


@pytest.mark.parametrize("command, box", [
    ({"op": "rect", "x": 10, "y": 5, "w": 30, "h": 20, "origin": "bottom-left"}, [10, 95, 30, 20]),
    ({"op": "rect", "x": 10, "y": 5, "w": 30, "h": 20, "origin": "center"}, [90, 35, 30, 20]),
    ({"op": "pixel", "x": 0, "y": 0, "origin": "bottom-left"}, [0, 119, 1, 1]),
    ({"op": "rect", "w": 10, "h": 10, "transform": "2,0,0,3,5,7", "origin": "bottom-left"},
     [5, 83, 20, 30]),
    ({"op": "fill", "clip": "10,20,30,40", "origin": "center"}, [10, 20, 30, 40]),
    ({"op": "path", "d": "M0 0h12v24H0z", "viewbox": "0,0,24,24", "x": 8, "w": 96, "h": 48},
     [32, 0, 24, 48]),
    ({"op": "path", "d": "M0 0h24v24H0z", "viewbox": "0,0,24,24"}, [20, 0, 120, 120]),
    ({"op": "path", "d": "M0 0h4v4H0z", "x": 7, "y": 9}, [7, 9, 4, 4]),
    ({"op": "mesh", "polygons": [{"points": "-1,-1,0 1,-1,0 1,1,0 -1,1,0"}],
      "viewbox": "-1,-1,2,2", "w": 60, "h": 60}, [80, 0, 60, 60]),
    ({"op": "arc", "x": 80, "y": 60, "r": 40, "end": 90, "pie": True}, [80, 20, 40, 40]),
    ({"op": "arc", "r": 40, "end": 90, "pie": True, "origin": "center"}, [80, 20, 40, 40]),
    ({"op": "arc", "x": 80, "y": 60, "r": 40, "start": 270, "end": 450, "pie": True},
     [40, 20, 80, 40]),
    ({"op": "arc", "x": 80, "y": 60, "r": 40, "start": -90, "end": -180, "pie": True},
     [40, 20, 80, 80]),
])
def test_shapes_land_where_they_should(daemon, command, box):
    daemon.ok(**command, aa=False)
    assert lit_box(daemon) == box


def test_a_pattern_is_anchored_to_its_shape(daemon):
    tile = np.random.default_rng(1).integers(1, 256, (5, 7, 3), np.uint8)
    daemon.ok("load", name="tile", format="rgb", w=7, h=5, data=b64(tile.tobytes()))
    pattern = {"type": "pattern", "image": "tile"}
    rows, columns = np.mgrid[30:90, 20:140]
    for paint, origin, (ax, ay) in [(pattern, "top-left", (20, 30)),
                                    ({**pattern, "anchor": [-3, 200]}, "top-left", (-3, 200)),
                                    (pattern, "bottom-left", (20, 90))]:
        daemon.ok("rect", **BOX, color=paint, origin=origin)
        assert (daemon.pixels()[30:90, 20:140] == tile[(rows - ay) % 5, (columns - ax) % 7]).all()


def test_screenshots_crop_scale_and_agree_with_read(daemon):
    daemon.ok("fill", color="conic-gradient(red, lime, blue)")
    screen = daemon.pixels()
    shot = daemon.ok("screenshot", x=150, y=7, w=50, h=9, scale=3)
    picture = np.array(Image.open(io.BytesIO(b64decode(shot["data"]))))
    assert (shot["width"], shot["height"]) == (30, 27)
    assert (picture == screen[7:16, 150:].repeat(3, 0).repeat(3, 1)).all()
    assert daemon.ok("read", x=33.9, y=71)["color"] == "#" + screen[71, 33].tobytes().hex()
