"""Animated images, cross-fades and scrolling text. These wait for states, and time nothing."""

import io
import time

import numpy as np
import pytest
from PIL import Image, ImageSequence

from support.daemon import b64, wait_for
from support.pictures import animation, difference, drawn, encode, flat, ink, noise

COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]
TICKER = "A ticker that is far too long for its box"


def slides(side, kind="GIF", **options):
    frames = [flat(side, side, color) for color in COLORS]
    return b64(animation(frames, kind, duration=30, lossless=True, **options))


def corner(daemon):
    return tuple(daemon.pixels(x=0, y=0, w=1, h=1)[0, 0])


def is_still(daemon):
    frames = daemon.stats()["frames"]
    time.sleep(0.2)
    return daemon.stats()["frames"] == frames


@pytest.mark.parametrize("kind", ["GIF", "WEBP"])
@pytest.mark.parametrize("side", [20, 600], ids=["on the loop", "on the worker"])
def test_an_object_loops(daemon, kind, side):
    daemon.ok("image", id="a", data=slides(side, kind, loop=0), w=20)
    for color in COLORS * 2:
        wait_for(lambda: corner(daemon) == color)
    daemon.ok("remove", id="a")
    assert not daemon.pixels().any()


@pytest.mark.parametrize("kind, options", [
    ("GIF", {}), ("GIF", {"loop": 2}), ("WEBP", {"loop": 2})])
@pytest.mark.parametrize("side", [20, 600])
def test_it_rests_on_its_last_frame(daemon, kind, options, side):
    data = slides(side, kind, **options)
    daemon.ok("image", id="a", data=data, w=10)
    wait_for(lambda: corner(daemon) == COLORS[-1] and is_still(daemon))
    # Neither the same file again nor another size starts it over.
    daemon.ok("image", id="a", data=data, w=50)
    screen = daemon.pixels()
    assert ink(screen) == (0, 0, 50, 50) and (screen[:50, :50] == COLORS[-1]).all()


def test_the_canvas_takes_the_first_frame(daemon):
    assert (drawn(daemon, "image", data=slides(20, loop=0))[:20, :20] == COLORS[0]).all()


def test_an_object_plays_a_named_animation(daemon):
    daemon.ok("load", name="slides", data=slides(20))
    daemon.ok("image", id="a", name="slides")
    wait_for(lambda: corner(daemon) == COLORS[-1])


def test_an_object_lets_go_of_an_animation_whose_name_was_reused(daemon):
    daemon.ok("load", name="slides", data=slides(1000))
    daemon.ok("image", id="a", name="slides", w=20)
    wait_for(lambda: corner(daemon) == COLORS[-1])
    canvas_bytes = 4 * 1000 * 1000
    assert daemon.stats()["memory"] > canvas_bytes
    daemon.ok("load", name="slides", data=b64(encode(flat(20, 20, (9, 9, 9)))))
    wait_for(lambda: daemon.stats()["memory"] < canvas_bytes, timeout=10)


def gif_of_patches(patches):
    """Each patch is (x, y, palette indexes, disposal). Index 3 is transparent."""
    file = b"GIF89a\x10\0\x10\0\x81\x03\0" + bytes(sum(COLORS, ())) + bytes(3)
    for x, y, indexes, disposal in patches:
        # Three-bit codes, with a clear code before each so that they never grow.
        codes = np.append(np.stack([np.full(indexes.size, 4), indexes.ravel()], 1), 5)
        packed = np.packbits(codes[:, None] >> np.arange(3) & 1, bitorder="little").tobytes()
        place = np.array([x, y, *indexes.shape[::-1]], "<u2").tobytes()
        file += b"!\xf9\x04" + bytes([disposal << 2 | 1]) + b"\x02\0\x03\0"
        file += b"," + place + b"\0\x02" + bytes([len(packed)]) + packed + b"\0"
    return file + b";"


@pytest.mark.parametrize("disposal", [1, 2, 3], ids=["keep", "clear", "restore"])
def test_gif_disposal_agrees_with_pillow(daemon, disposal):
    rng = np.random.default_rng(disposal)
    file = gif_of_patches([(0, 0, rng.integers(0, 4, (16, 16)), 1),
                           (2, 3, rng.integers(0, 4, (9, 8)), disposal),
                           (7, 6, rng.integers(0, 4, (7, 9)), 1)])
    *_, last = (np.array(frame.convert("RGBA"))
                for frame in ImageSequence.Iterator(Image.open(io.BytesIO(file))))
    daemon.ok("fill", color="white")
    daemon.ok("image", id="a", data=b64(file))
    expected = np.where(last[..., 3:], last[..., :3], 255)
    wait_for(lambda: np.array_equal(daemon.pixels()[:16, :16], expected))


def test_a_long_gif_is_held_a_frame_at_a_time(start):
    daemon = start("--memory", "8M")
    frames = [flat(500, 500, (index * 6, 0, 255)) for index in range(20)]  # 20 MB as pixels.
    daemon.ok("image", id="a", data=b64(animation(frames, duration=20)), w=50)
    wait_for(lambda: corner(daemon) == (114, 0, 255))


def test_an_animation_that_lacked_memory_plays_once_there_is_some(start):
    daemon = start("--memory", "8M")
    frames = [flat(1100, 1100, color) for color in COLORS]  # Each player holds 4.6 MiB.
    data = b64(animation(frames, duration=20))
    for name in "ab":
        daemon.ok("image", id=name, data=data, w=20, visible=False)
    daemon.ok("set", id="a", visible=True)
    wait_for(lambda: corner(daemon) == COLORS[-1])
    daemon.ok("set", id="b", visible=True)
    assert is_still(daemon) and corner(daemon) == COLORS[0]
    daemon.ok("remove", id="a")
    wait_for(lambda: corner(daemon) == COLORS[-1])


def test_a_new_image_cross_fades(daemon):
    daemon.ok("image", id="a", data=b64(encode(flat(20, 20, (255, 0, 0)))))
    daemon.ok("sync")
    daemon.ok("image", id="a", data=b64(encode(flat(20, 20, (0, 0, 255)))), animate="30s")
    wait_for(lambda: corner(daemon)[2])
    red, green, blue = map(int, corner(daemon))
    assert red and not green and abs(red + blue - 255) <= 1
    daemon.ok("image", id="a", data=b64(encode(flat(20, 20, (0, 255, 0)))), animate=0.05)
    wait_for(lambda: corner(daemon) == (0, 255, 0))


def test_an_image_that_grew_ends_as_sharp_as_one_that_never_moved(daemon):
    data = b64(encode(noise(640, 480)))
    expected = drawn(daemon, "image", data=data, w=160)
    daemon.ok("clear")
    daemon.ok("image", id="a", data=data, w=10)
    daemon.ok("set", id="a", w=160, animate=0.1)
    wait_for(lambda: difference(daemon.pixels(), expected) == 0)


def test_text_scrolls_within_its_box(daemon):
    def at(shift):
        return drawn(daemon, "text", text=TICKER, x=20 - shift, y=5, size=10, clip=[20, 0, 60, 120])

    width = daemon.ok("measure", text=TICKER, size=10)["w"]
    views = {at(shift).tobytes(): shift for shift in range(width - 60)}
    daemon.ok("clear")
    daemon.ok("text", id="t", text=TICKER, x=20, y=5, w=60, size=10, overflow="scroll")
    wait_for(lambda: views.get(daemon.pixels().tobytes(), 0) > 3)


def test_text_that_fits_does_not_scroll(daemon):
    expected = drawn(daemon, "text", text="Fits", w=100, align="center")
    daemon.ok("clear")
    daemon.ok("text", id="t", text="Fits", w=100, align="center", overflow="scroll")
    assert is_still(daemon) and np.array_equal(daemon.pixels(), expected)
