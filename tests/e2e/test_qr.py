"""QR codes, read back from screenshots by zbarimg."""

import base64
import subprocess

import numpy as np
import pytest

from support.pictures import cropped, drawn, ink


def scan(daemon, folder, binary=True):
    path = folder / "screen.png"
    path.write_bytes(base64.b64decode(daemon.ok("screenshot")["data"]))
    command = ["zbarimg", "--quiet", "--nodbus", "--raw", "--oneshot", *["-Sbinary"] * binary, path]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("text", [
    "https://example.org/a?b=c&d=%20", "WIFI:T:WPA;S:Café ☕;P:two\nlines;;", "0123456789" * 30,
    "x" * 2953, "é" * 1476 + "x"], ids=["url", "utf8", "digits", "longest", "longest-utf8"])
def test_it_reads_back(start, tmp_path, text):
    daemon = start(size="640x640")
    daemon.ok("qr", x=20.3, y=30.6, w=600, text=text)
    assert scan(daemon, tmp_path) == text


@pytest.mark.parametrize("text", ["WIFI:T:WPA;S:Büro;P:secret123;;", "Café", "Привет", "天気"])
def test_a_reader_need_not_guess_the_encoding(start, tmp_path, text):
    daemon = start(size="320x320")
    daemon.ok("qr", x=20, y=20, w=280, text=text)
    assert scan(daemon, tmp_path, binary=False) == text


@pytest.mark.parametrize("fields", [
    {"origin": "bottom-left"}, {"transform": [0.94, 0.34, -0.34, 0.94, 90, 0]}, {"color": "navy"}])
def test_it_reads_back_wherever_it_is(start, tmp_path, fields):
    daemon = start(size="320x320")
    daemon.ok("qr", x=20, y=20, w=200, text="scanout", **fields)
    assert scan(daemon, tmp_path) == "scanout"


def test_modules_are_whole_pixels_inside_a_quiet_zone(daemon):
    screen = drawn(daemon, "qr", x=10, y=5, w=100, text="A")
    assert ink(screen) == (10, 5, 110, 105) and set(np.unique(screen)) == {0, 255}
    dark = 255 - cropped(screen)
    # The smallest code has 21 modules, and 4 on each side make 29: 3 pixels each.
    assert ink(dark) == (18, 18, 81, 81)
    code = cropped(dark)
    assert np.array_equal(code, code[::3, ::3].repeat(3, 0).repeat(3, 1))


def test_y_up_does_not_mirror_it(daemon):
    code = cropped(drawn(daemon, "qr", w=90, text="scanout"))
    screen = drawn(daemon, "qr", w=90, text="scanout", origin="bottom-left")
    assert np.array_equal(screen[30:, :90], code)


def test_refusals(daemon):
    assert daemon.refused("qr", text="")["code"] == "bad_value"
    assert "2953" in daemon.refused("qr", text="x" * 2954)["message"]
    assert "29" in daemon.refused("qr", text="A", w=28)["message"]
