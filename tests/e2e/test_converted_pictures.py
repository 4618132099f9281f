"""Pictures that the CLI converts with vipsthumbnail."""

import base64
import io
import subprocess

import numpy as np
import pytest
from PIL import Image

from support.color_spaces import signal_of
from support.icc import wide_profile, wide_to_srgb
from support.pictures import cropped, difference, encode, flat, ink, quadrants
from support.video import ffmpeg

DISC = (b'<?xml version="1.0"?>\n<!-- a logo -->\n<svg xmlns="http://www.w3.org/2000/svg" '
        b'viewBox="0 0 24 24"><circle cx="12" cy="12" r="12" fill="white"/></svg>')


def sent(cli, *words, stdin):
    return Image.open(io.BytesIO(base64.b64decode(cli.printed(*words, stdin=stdin)["data"])))


@pytest.mark.parametrize("suffix", ["heic", "avif", "jxl", "tif", "bmp"])
def test_each_format_is_drawn(daemon, tmp_path, suffix):
    source, path = tmp_path / "a.png", tmp_path / f"a.{suffix}"
    pixels = quadrants(320, 240)
    Image.fromarray(pixels).save(path if suffix == "bmp" else source)
    if suffix != "bmp":
        subprocess.run(["vips", "copy", source, path], check=True, capture_output=True)
    daemon.cli("image", f"file={path}", "w=100%", "h=100%")
    most = 16 if suffix == "jxl" else 8  # Debian 13's JPEG XL encoder loses more.
    assert difference(daemon.pixels()[30::60, 40::80], pixels[60::120, 80::160]) <= most


def test_an_svg_is_as_sharp_as_the_screen(start):
    daemon = start(size="600x400")
    ys, xs = np.mgrid[:400, :400]
    depth = 200 - np.hypot(xs - 199.5, ys - 199.5)

    def check():
        screen = cropped(daemon.pixels())[..., 0]
        assert (screen[depth > 1] == 255).all() and not screen[depth < -1].any()

    daemon.cli("image", "id=logo", "file=-", "h=100%", stdin=DISC)
    check()
    daemon.cli("image", "id=logo", "file=-", stdin=DISC + b"\n")
    check()
    daemon.cli("clear")
    daemon.cli("image", "file=-", stdin=DISC)
    assert ink(daemon.pixels()) == (0, 0, 24, 24)


def test_a_batch_asks_for_the_screen_s_size_too(start, tmp_path):
    daemon = start(size="300x200")
    (tmp_path / "a.svg").write_bytes(DISC)
    daemon.cli("batch", stdin=f"rect w=1 h=1\nimage id=a file={tmp_path}/a.svg w=50%\n".encode())
    data = daemon.ok("dump")["commands"][-1]["data"]
    assert Image.open(io.BytesIO(base64.b64decode(data))).size == (150, 150)


@pytest.mark.parametrize("words, size", [
    ([], (400, 200)), (["w=100"], (100, 50)), (["h=5%"], (108, 54)), (["w=900"], (400, 200)),
    (["w=50", "h=50"], (50, 25)), (["w=50", "h=50", "fit=cover"], (50, 50)),
    (["w=50", "h=70", "fit=stretch"], (50, 70))])
def test_no_more_pixels_are_sent_than_show(cli, words, size):
    file = encode(quadrants(400, 200), "TIFF")
    assert sent(cli, "image", "file=-", *words, stdin=file).size == size


def test_a_tiff_is_turned_upright(cli):
    file = encode(quadrants(40, 20), "TIFF", tiffinfo={0x112: 6})
    assert np.array_equal(sent(cli, "image", "file=-", stdin=file), np.rot90(quadrants(40, 20), -1))


def test_a_colour_profile_survives(daemon):
    file = encode(flat(20, 20, (190, 70, 60)), "TIFF", icc_profile=wide_profile())
    daemon.cli("image", "file=-", stdin=file)
    assert difference(daemon.pixels()[9, 9], wide_to_srgb((190, 70, 60))) <= 2


@pytest.mark.parametrize("primaries, transfer", [(1, 13), (12, 13), (9, 13), (9, 16), (9, 18)])
def test_an_avif_s_own_colour_tags_are_followed(daemon, tmp_path, primaries, transfer):
    colors = [(224, 48, 48), (60, 160, 90), (128, 128, 128)]
    signals = [np.round(255 * signal_of(color, primaries, transfer, "srgb")) for color in colors]
    Image.fromarray(np.uint8([signals]).repeat(32, 0).repeat(32, 1)).save(tmp_path / "a.png")
    ffmpeg("-i", tmp_path / "a.png", "-vf", "scale=out_range=full,format=yuv444p", "-crf", 0,
           "-cpu-used", 8, "-color_primaries", 1, "-color_trc", 13, "-colorspace", "smpte170m",
           "-color_range", "pc", tmp_path / "a.avif")
    head, box, rest = (tmp_path / "a.avif").read_bytes().partition(b"colrnclx")
    daemon.cli("image", "file=-", stdin=head + box + bytes([0, primaries, 0, transfer]) + rest[4:])
    assert difference(daemon.pixels()[16, 16:96:32], colors) <= 7


@pytest.mark.parametrize("prologue", [
    b"<!-- " + b"All rights reserved. " * 500 + b"-->\n",
    b'\xef\xbb\xbf<?xml version="1.0"?>\r\n<!-- <html> \xc2\xa9 ' + b"-> " * 600 + b"-->\r\n",
    b'\n<?xml version="1.0"?><!DOCTYPE svg [<!-- it\'s long -->'
    + b"".join(b'<!ENTITY e%d "<g></g>">\n' % i for i in range(300)) + b"]>"], ids=range(3))
def test_an_svg_may_have_a_long_prologue(cli, prologue):
    file = prologue + DISC[DISC.index(b"<svg"):]
    assert sent(cli, "image", "file=-", stdin=file).getpixel((12, 12)) == (255, 255, 255, 255)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_more_than_108_megapixels(start_plain, kind):
    daemon = start_plain()
    file = encode(Image.new("L" if kind == "JPEG" else "1", (12000, 9100), 255), kind)
    daemon.cli("image", "file=-", "w=100%", "h=100%", "fit=cover", stdin=file)
    assert daemon.pixels().min() > 250


def test_a_file_longer_than_a_line(cli):
    file = encode(flat(4000, 3000, (0, 0, 255)), "TIFF")
    assert len(file) > 32 << 20
    assert sent(cli, "image", "file=-", "w=40", stdin=file).size == (40, 30)


def test_a_file_s_name_is_never_an_option(cli):
    for name in "--version", "-o x.png", "a.svg[scale=9]", "$(touch x).svg":
        (cli.folder / name).write_bytes(DISC)
        assert sent(cli, "image", f"file={name}", stdin=b"").size == (24, 24)
    assert len(list(cli.folder.iterdir())) == 4


def test_an_svg_reaches_no_other_file(cli):
    other = cli.folder / "other.png"
    other.write_bytes(encode(flat(8, 8, (255, 0, 0))))
    inline = "data:image/png;base64," + base64.b64encode(other.read_bytes()).decode()
    for address in "other.png", str(other), other.as_uri(), inline:
        (cli.folder / "a.svg").write_text(
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="8" height="8"><image width="8" height="8" xlink:href="{address}"/></svg>')
        assert np.any(sent(cli, "image", "file=a.svg", stdin=b"")) == (address == inline)


def test_refusals_name_their_cause(cli):
    assert "cannot read this SVG" in cli.fault("image", "file=-", stdin=DISC[:-20])
    cli.env["PATH"] = str(cli.folder)
    assert "libvips-tools" in cli.fault("image", "file=-", stdin=DISC)


def test_what_the_daemon_decodes_is_sent_as_it_is(cli):
    cli.env["PATH"] = str(cli.folder)
    files = [encode(quadrants(8, 8), kind) for kind in ("PNG", "JPEG", "WEBP", "GIF")]
    for file in *files, encode(quadrants(8, 8), "WEBP", lossless=True), b"<html><svg/>":
        assert base64.b64decode(cli.printed("image", "file=-", stdin=file)["data"]) == file
    raw = cli.printed("load", "name=a", "format=gray", "w=2", "h=1", "file=-", stdin=b"BM")
    assert base64.b64decode(raw["data"]) == b"BM"
