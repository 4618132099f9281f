"""Formats, rotation, dithering and --direct, by the bytes of a file that stands for a panel."""

import os
import subprocess

import numpy as np
import pytest

from support import panel
from support.daemon import wait_for

WIDTH, HEIGHT = 75, 43
PADDING = 0xa5


class Panel:
    def __init__(self, start, folder, *options, name="xrgb8888", padding=8):
        self.name, self.path = name, folder / "panel"
        self.used = panel.row_bytes(name, WIDTH)
        self.path.write_bytes(bytes([PADDING]) * (self.used + padding) * HEIGHT)
        self.daemon = start("--format", name, "--stride", self.used + padding, *options,
                            size=f"{WIDTH}x{HEIGHT}", output=f"file:{self.path}")

    def rows(self):
        self.daemon.ok("sync")
        rows = np.fromfile(self.path, np.uint8).reshape(HEIGHT, -1)
        assert (rows[:, self.used:] == PADDING).all()
        return rows

    def channels(self):
        return panel.channels(self.rows(), self.name, WIDTH)


def draw(daemon):
    """Two frames, of which the second has damage that starts in the middle of a byte."""
    daemon.ok("fill", color="linear-gradient(100deg, red, #0f0, blue, white)")
    daemon.ok("sync")
    daemon.ok("rect", x=3, y=5, w=11, h=7, color="#fff8")
    daemon.ok("circle", x=29, y=27, r=11, feather=6, color="black")


@pytest.mark.parametrize("name", panel.LAYOUTS)
def test_every_format_at_every_rotation(start, tmp_path_factory, name):
    for degrees in (0, 90, 180, 270):
        screen = Panel(start, tmp_path_factory.mktemp("p"), "--rotate", degrees, "--dither", "none",
                       name=name, padding=5)
        draw(screen.daemon)
        wanted = panel.ideal(panel.turned(screen.daemon.pixels(), degrees), name)
        # Grey is weighed in 256ths, and rounded before it is quantized.
        slack = {"gray8": 0.6, "mono": 0.005, "mono-msb": 0.005}.get(name, 0)
        assert np.abs(screen.channels() - wanted).max() <= 0.5 + slack
        assert screen.daemon.ok("info")["format"] == name
        if name.startswith("x"):
            assert (panel.words(screen.rows(), name, WIDTH) >> 24 == 0xff).all()


@pytest.mark.parametrize("name", ["rgb565", "rgb332", "mono"])
def test_dithering_is_the_default_and_is_tied_to_position(start, tmp_path, name):
    screen = Panel(start, tmp_path, name=name)
    screen.daemon.ok("fill", color="linear-gradient(to right, #606060, #707070)")
    before = screen.channels()
    panel.assert_dithered(before, panel.ideal(screen.daemon.pixels(), name))
    screen.daemon.ok("rect", id="cover", x=13, y=7, w=21, h=9)
    assert (screen.channels() != before).any()
    screen.daemon.ok("remove", id="cover")
    assert (screen.channels() == before).all()


def test_dithering_leaves_black_white_and_primaries_exact(start, tmp_path):
    screen = Panel(start, tmp_path, name="rgb565")
    for color, word in {"white": 0xffff, "red": 0xf800, "lime": 0x7e0, "blue": 0x1f,
                        "black": 0}.items():
        screen.daemon.ok("fill", color=color)
        assert (panel.words(screen.rows(), "rgb565", WIDTH) == word).all()


def test_mono_at_any_depth(start, tmp_path):
    screen = Panel(start, tmp_path, "--mono", name="rgb565")
    draw(screen.daemon)
    assert set(panel.words(screen.rows(), "rgb565", WIDTH).flat) == {0, 0xffff}


def test_direct_gives_the_same_bytes(start, tmp_path_factory):
    copied, direct = (Panel(start, tmp_path_factory.mktemp("p"), *options)
                      for options in ([], ["--direct"]))
    assert (direct.rows() == copied.rows()).all()
    draw(copied.daemon)
    draw(direct.daemon)
    direct.daemon.ok("display", power=False)
    direct.daemon.ok("display", power=True)
    assert (direct.rows() == copied.rows()).all()
    assert (direct.daemon.pixels() == copied.daemon.pixels()).all()


def test_only_damage_is_stored(start, tmp_path):
    """On a panel with deferred I/O, storing even the same bytes costs a transfer."""
    screen = Panel(start, tmp_path)
    screen.rows()
    with screen.path.open("r+b") as file:
        file.write(b"mark")
    screen.daemon.ok("rect", x=40, y=30, w=5, h=5)
    assert screen.rows()[0, :4].tobytes() == b"mark"


def test_brightness_and_power_change_the_panel_alone(start, tmp_path):
    screen = Panel(start, tmp_path)
    screen.daemon.ok("fill", color="#c86432")
    screen.daemon.ok("display", brightness=0.5)
    assert (screen.channels() == (100, 50, 25)).all()
    screen.daemon.ok("display", power=False)
    wait_for(lambda: not screen.channels().any())
    assert screen.daemon.ok("read")["color"] == "#c86432"
    screen.daemon.ok("fill", color="#3264c8")
    screen.daemon.ok("display", power=True, brightness=1)
    assert (screen.channels() == (50, 100, 200)).all()


@pytest.mark.parametrize("options", [[], ["--direct"]])
def test_a_file_that_is_cut_short_is_no_crash(start, tmp_path, options):
    screen = Panel(start, tmp_path, *options, padding=0)
    screen.rows()
    os.truncate(screen.path, 0)
    screen.daemon.ok("fill", color="red")
    wait_for(lambda: screen.path.stat().st_size and screen.daemon.ok("info")["connected"])
    screen.daemon.ok("fill", color="blue")
    assert (screen.channels() == (0, 0, 255)).all()
    assert "cut short" in screen.daemon.log()


def test_no_device_is_opened(start, tmp_path):
    for daemon in (start(), Panel(start, tmp_path, "--keys").daemon):
        daemon.ok("sync")
        folder = f"/proc/{daemon.process.pid}/fd"
        targets = [os.readlink(f"{folder}/{fd}") for fd in os.listdir(folder) if int(fd) > 2]
        assert targets and not [target for target in targets if target.startswith("/dev/")]


@pytest.mark.parametrize("options, advice", [
    ("--output file:a --size 10x10 --stride 39", "10 pixels of xrgb8888 take 40 bytes"),
    ("--output file:a --size 10x10 --stride 42 --direct", "a stride that 4 divides"),
    ("--output file:.", "not a plain file"),
    ("--output file:missing/a", "No such file"),
    ("--output file:panel", "another scanoutd"),
])
def test_options_that_can_never_work(build, start, tmp_path, options, advice):
    Panel(start, tmp_path).rows()
    done = subprocess.run([build / "scanoutd", *options.split(), "--", "true"], cwd=tmp_path,
                          capture_output=True, text=True, timeout=120)
    assert done.returncode == 1 and advice in done.stderr
