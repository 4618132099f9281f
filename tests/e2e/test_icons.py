"""Icons: by name, as emoji and from loaded images, alone and on widgets."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from support.daemon import b64
from support.pictures import drawn, encode, flat, ink
from support.tiles import WIDGETS, bounds, picture, where

PINK = "#ff00c8"


@pytest.fixture
def daemon(start):
    return start(size="640x400")


def pink_box(pixels):
    return ink(where(pixels, PINK)[..., None])


def load(daemon, name, color):
    daemon.ok("load", name=name, data=b64(encode(flat(64, 64, color))))


@pytest.mark.parametrize("name", ["wifi", "wb_sunny", "WB-Sunny", "3d_rotation"])
def test_a_name_draws_the_font_s_ligature(daemon, name):
    path = subprocess.check_output(["fc-match", "-f", "%{file}", "Material Icons"], text=True)
    expected = Image.new("L", (640, 400))
    ImageDraw.Draw(expected).text((30, 20 + 192), name.lower().replace("-", "_"), 255,
                                  ImageFont.truetype(path, 192), anchor="ls")
    ours = drawn(daemon, "icon", name=name, x=30, y=20, w=192)[..., 0]
    assert np.abs(ours - np.array(expected, float)).sum() < 0.08 * np.sum(expected)


def test_an_emoji_keeps_its_colours_and_its_box(daemon):
    pixels = drawn(daemon, "icon", name="🍎", x=100, y=100, h=100)
    x0, y0, x1, y1 = ink(pixels)
    assert 100 <= min(x0, y0) and max(x1, y1) <= 200 and x1 - x0 > 70
    red, green, _ = pixels[150, 150]
    assert red > 180 and green < 120


@pytest.mark.parametrize("command", [dict(op="icon", name="thermostt"),
                                     dict(op="stat", id="a", icon="thermostt"),
                                     dict(op="group", id="a", icon="thermostt"),
                                     dict(op="text", id="a", text="", tile=True, icon="thermostt")])
def test_an_unknown_name_is_refused_with_the_nearest(daemon, command):
    error = daemon.refused(**command)
    assert error["code"] == "not_found" and '"thermostat"' in error["message"]
    assert daemon.ok("list")["ids"] == []


@pytest.mark.parametrize("widget", {each["op"]: each for each in WIDGETS}.values(),
                         ids=lambda widget: widget["op"])
def test_every_widget_shows_its_icon(daemon, widget):
    daemon.ok("stat", id="other")
    plain = {name: value for name, value in widget.items() if name not in ("crit", "ttl")}
    daemon.ok(**plain, id="a", icon="square", icon_color=PINK)
    x0, y0, x1, y1 = pink_box(picture(daemon, "a"))
    assert x1 - x0 >= 6 and abs((x1 - x0) - (y1 - y0)) <= 1
    daemon.ok("set", id="a", icon=None)
    assert not where(picture(daemon, "a"), PINK).any()


def test_a_centred_stat_has_it_large_between_label_and_value(daemon):
    daemon.ok("stat", id="other")
    daemon.ok("stat", id="a", value=88, color="#00ff00", icon="square", icon_color=PINK)
    small = pink_box(picture(daemon, "a"))
    daemon.ok("set", id="a", align="center")
    x0, y0, x1, y1 = pink_box(picture(daemon, "a"))
    assert x1 - x0 > 3 * (small[2] - small[0]) and y0 > small[3]
    assert abs(x0 + x1 - bounds(daemon, "a")[2]) <= 2
    assert y1 < ink(where(picture(daemon, "a"), "#00ff00")[..., None])[1]


def test_a_loaded_image_comes_before_the_font_and_is_followed(daemon):
    daemon.ok("stat", id="a", value=1, icon="home")
    daemon.ok("sync")
    load(daemon, "home", (255, 0, 200))
    assert where(daemon.pixels(), PINK).sum() > 1000
    load(daemon, "home", (0, 255, 0))
    daemon.ok("unload", name="home")
    daemon.ok("stat", id="a", value=2)
    assert where(daemon.pixels(), "#00ff00").sum() > 1000


def test_a_tile_takes_the_theme_s_colour_and_fills_its_room(daemon):
    daemon.ok("theme", text=PINK)
    daemon.ok("icon", id="a", name="square", tile=True)
    x0, y0, x1, y1 = pink_box(daemon.pixels())
    assert y1 - y0 > 200 and abs(x0 + x1 - 640) <= 2


@pytest.mark.parametrize("name, style", [
    ("weather-sunny", "weather-sunny"), ("mdi:home", "home"),
    ("Weather_Partly_Cloudy", "weather-partly-?cloudy"),
    ("weather-partlycloudy", "weather-partly-?cloudy")])
def test_material_design_icons_are_found_by_their_glyph_s_name(daemon, name, style):
    """The package's style sheet, which the daemon never reads, gives each name's character."""
    sheet = Path("/usr/share/fonts-materialdesignicons-webfont/css/materialdesignicons.css")
    code = re.search(rf'mdi-{style}::?before {{\s*content: "\\(\w+)"', sheet.read_text())[1]
    path = subprocess.check_output(["fc-match", "-f", "%{file}", "Material Design Icons"],
                                   text=True)
    expected = Image.new("L", (640, 400))
    ImageDraw.Draw(expected).text((30, 20 + 168), chr(int(code, 16)), 255,
                                  ImageFont.truetype(path, 192), anchor="ls")
    ours = drawn(daemon, "icon", name=name, x=30, y=20, w=192)[..., 0]
    assert np.abs(ours - np.array(expected, float)).sum() < 0.12 * np.sum(expected)


def test_weather_that_an_old_font_lacks_has_the_nearest_icon(daemon):
    assert drawn(daemon, "icon", name="weather-snowy-rainy", w=96).any()
    assert "weather-sunny" in daemon.refused("icon", name="weather-suny")["message"]
