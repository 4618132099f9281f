"""preview in terminals that have graphics, which these tests play through a pty."""

import base64
import contextlib
import fcntl
import io
import os
import pty
import re
import select
import struct
import termios

import numpy as np
import pytest
from PIL import Image

from support.cli import Background
from support.daemon import TIMEOUT

KITTY = b"\x1b_Gi=31;OK\x1b\\\x1b[6;20;10t\x1b[?62;4c"
SIXEL = b"\x1b[6;20;10t\x1b[?62;4;22c"


class Terminal:
    def __init__(self, fd):
        self.fd, self.seen = fd, b""

    def read_until(self, pattern):
        """All that came up to the pattern's end."""
        while not (found := re.search(pattern, self.seen, re.DOTALL)):
            assert select.select([self.fd], [], [], TIMEOUT)[0], self.seen[-200:]
            self.seen += os.read(self.fd, 1 << 20)
        text, self.seen = self.seen[:found.end()], self.seen[found.end():]
        return text


@contextlib.contextmanager
def preview(daemon, answers, *words, size=(24, 80, 0, 0), kind="xterm"):
    outer, inner = pty.openpty()
    fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", *size))
    settings, terminal = termios.tcgetattr(inner), Terminal(outer)
    try:
        with Background(daemon.build / "scanout", "preview", *words, stdout=inner,
                        env={**daemon.env, "TERM": kind}) as process:
            terminal.questions = terminal.read_until(rb"\x1b\[c\r\x1b\[K")
            os.write(outer, answers)
            yield terminal
            if "--watch" in words:
                process.terminate()
            assert process.wait(TIMEOUT) == 0
        assert termios.tcgetattr(inner) == settings
    finally:
        os.close(outer)
        os.close(inner)


def read_sixels(terminal):
    text = terminal.read_until(rb"\x1bP[^\x1b]*\x1b\\").decode()
    width, height, body = re.search(r'q"1;1;(\d+);(\d+)(.*)\x1b', text).groups()
    pixels, palette, x, y = np.full((int(height), int(width), 3), -999.0), {}, 0, 0
    for number, color, count, mark in re.findall(r"#(\d+)(?:;2;([\d;]+))?|(?:!(\d+))?(.)", body):
        if color:
            palette[number] = [int(percent) * 2.55 for percent in color.split(";")]
        elif number:
            ink = palette[number]
        elif mark in "$-":
            x, y = 0, y + 6 * (mark == "-")
        else:
            for row in range(6):
                if ord(mark) - 63 >> row & 1:
                    pixels[y + row, x:x + int(count or 1)] = ink
            x += int(count or 1)
    assert len(palette) <= 256
    return pixels


def read_kitty(terminal):
    chunks = re.findall(rb"\x1b_G([^;]*);([^\x1b]*)", terminal.read_until(rb"m=0;[^\x1b]*\x1b\\"))
    assert all(len(data) <= 4096 and b"q=2" in keys for keys, data in chunks)
    png = base64.b64decode(b"".join(data for _, data in chunks), validate=True)
    return (dict(pair.split("=") for pair in chunks[0][0].decode().split(",")),
            np.asarray(Image.open(io.BytesIO(png)).convert("RGB")))


def screen(daemon):
    return np.asarray(Image.open(io.BytesIO(daemon.cli("screenshot").stdout)).convert("RGB"))


@pytest.fixture
def dashboard(start):
    daemon = start(size="640x358")
    daemon.cli("batch", stdin=b"gauge cpu 93 crit=90\nchart net values='1 5 2 8'\nstat room 21.5")
    return daemon


def test_kitty_gets_every_pixel(dashboard):
    for size, columns in ((24, 80, 0, 0), "0"), ((24, 40, 0, 0), "40"), ((11, 80, 800, 220), "35"):
        with preview(dashboard, KITTY, size=size) as terminal:
            keys, pixels = read_kitty(terminal)
        assert (keys["a"], keys["f"], keys["c"]) == ("T", "100", columns)
        assert np.array_equal(pixels, screen(dashboard))


def test_sixels_are_close_to_the_screen(dashboard):
    with preview(dashboard, SIXEL) as terminal:
        error = abs(read_sixels(terminal) - screen(dashboard))
    assert error.mean() < 1.5 and error.max() < 24


@pytest.mark.parametrize("answers, size", [
    (SIXEL, (24, 32, 0, 0)), (b"\x1b[?62;4c", (24, 80, 320, 480)),
    (b"\x1b[?2;0;320;1000S" + SIXEL, (24, 80, 0, 0))], ids=["narrow", "small cells", "limit"])
def test_sixels_are_averaged_down_to_fit(dashboard, answers, size):
    with preview(dashboard, answers, size=size) as terminal:
        means = screen(dashboard).reshape(179, 2, 320, 2, 3).mean(axis=(1, 3))
        assert abs(read_sixels(terminal) - means).mean() < 1.5


@pytest.mark.parametrize("answers", [b"\x1b[6;20;10t\x1b[?4;42;14c", b"\x1b[?62;4c", b""])
def test_any_other_terminal_gets_blocks(daemon, answers):
    with preview(daemon, answers, "w=8", "h=2", kind="tmux-256color") as terminal:
        assert terminal.read_until(b"\n").count("▀".encode()) == 8
    assert b"\x1b_G" not in terminal.questions


@pytest.mark.parametrize("answers", [KITTY, SIXEL], ids=["kitty", "sixel"])
def test_a_watch_follows_the_screen(daemon, answers):
    def corner(terminal):
        return (read_kitty(terminal)[1] if answers == KITTY else read_sixels(terminal))[0, 0]

    daemon.cli("fill", "color=red")
    with preview(daemon, answers, "--watch") as terminal:
        assert np.allclose(corner(terminal), [255, 0, 0])
        daemon.cli("fill", "color=blue")
        assert np.allclose(corner(terminal), [0, 0, 255])
