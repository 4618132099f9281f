"""Embedded ICC profiles, against colour arithmetic done here."""

import itertools
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms

from support.daemon import b64, wait_for
from support.icc import SRGB, encoded, fixed, gamma, profile, wide_profile, wide_to_srgb
from support.pictures import animation, difference, drawn, encode, flat, noise, over


def show(daemon, file, **fields):
    return drawn(daemon, "image", data=b64(file), **fields)


def gif_with_profile(pixels, icc):
    file = encode(pixels, "GIF")
    start = 13 + (3 << (file[10] & 7) + 1)
    blocks = [icc[at:at + 255] for at in range(0, len(icc), 255)]
    extension = b"!\xff\x0bICCRGBG1012" + b"".join(bytes([len(b)]) + b for b in blocks) + b"\0"
    return file[:start] + extension + file[start:]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF"])
@pytest.mark.parametrize("padding", [0, 70000], ids=["short", "in-several-segments"])
def test_a_wide_gamut_is_converted(daemon, kind, padding):
    colors = np.array([[(190, 70, 60), (90, 168, 90), (90, 100, 200), (128, 128, 128)]], np.uint8)
    pixels, icc = colors.repeat(32, 0).repeat(32, 1), wide_profile(padding)
    file = (gif_with_profile(pixels, icc) if kind == "GIF" else
            encode(pixels, kind, icc_profile=icc, lossless=True, quality=100, subsampling=0))
    assert difference(wide_to_srgb(colors), colors) > 12
    assert difference(show(daemon, file)[16, 16:128:32], wide_to_srgb(colors)) <= 3
    assert difference(show(daemon, file, w=32)[4, 4:32:8], wide_to_srgb(colors)) <= 3


def test_translucent_pixels_keep_their_alpha(daemon):
    pixels = noise(20, 20, 4) // 2 + 100
    screen = show(daemon, encode(pixels, icc_profile=wide_profile()), background="white")
    expected = np.dstack([wide_to_srgb(pixels[..., :3]), pixels[..., 3]])
    assert difference(screen[:20, :20], over(expected, (255, 255, 255))) <= 6


def test_every_frame_of_an_animation_is_converted(daemon):
    colors = (190, 70, 60), (90, 168, 90)
    file = animation([flat(9, 9, color) for color in colors], "WEBP", lossless=True, loop=1,
                     duration=20, icc_profile=wide_profile())
    daemon.ok("image", id="a", data=b64(file))
    wait_for(lambda: difference(daemon.pixels()[4, 4], wide_to_srgb(colors[1])) <= 3)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_grey_profile(daemon, kind):
    linear = profile(b"GRAY", {b"kTRC": gamma(1)})
    file = encode(Image.new("L", (16, 16), 55), kind, icc_profile=linear)
    assert difference(show(daemon, file)[8, 8], encoded(55 / 255)) <= 2


def test_a_cmyk_profile(daemon):
    """In this profile cyan ink is red, which no conversion without the profile would give."""
    def xyz(cyan, magenta, yellow, black):
        return np.array((1, 1 - cyan, 1 - cyan)) * (1 - black) @ SRGB

    grid = np.array([xyz(*inks) for inks in itertools.product((0, 1), repeat=4)])
    ramp = struct.pack(">HH", 0, 65535)
    lut = (b"mft2\0\0\0\0" + bytes([4, 3, 2, 0]) + fixed(*np.eye(3).flat) + struct.pack(">HH", 2, 2)
           + ramp * 4 + (grid * 32768).round().astype(">u2").tobytes() + ramp * 3)
    file = encode(Image.new("CMYK", (16, 16), (255, 0, 0, 0)), "JPEG", quality=100,
                  icc_profile=profile(b"CMYK", {b"A2B0": lut}, b"prtr"))
    assert difference(show(daemon, file)[8, 8], (255, 0, 0)) <= 6


def test_srgb_and_damaged_profiles_change_nothing(daemon):
    pixels, wide = noise(30, 20), wide_profile()
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for icc in srgb, b"nonsense", wide[:200], wide.replace(b"RGB ", b"Lab "):
        for kind in "PNG", "WEBP":
            file = encode(pixels, kind, icc_profile=icc, lossless=True)
            assert np.array_equal(show(daemon, file)[:20, :30], pixels)


def test_no_damage_to_a_profile_refuses_the_picture(daemon):
    rng = np.random.default_rng(2)
    for _ in range(60):
        icc = np.frombuffer(wide_profile(), np.uint8).copy()
        icc[rng.integers(0, len(icc), 3)] = rng.integers(0, 256, 3)
        daemon.ok("image", data=b64(encode(noise(4, 4), "JPEG", icc_profile=icc.tobytes())))
