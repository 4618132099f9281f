"""Still images: every format against another decoder, fitting, shrinking and refusals."""

import io
import struct
from pathlib import Path

import cairo
import numpy as np
import pytest
from PIL import Image, ImageOps

from support.daemon import b64
from support.pictures import (CHANNELS, GREY, GREY_ALPHA, PALETTE, RGB, RGBA, animation, cropped,
                              difference, drawn, encode, flat, ink, noise, over, png_chunk,
                              png_file, png_of_samples, quadrants)

PNGSUITE = Path(__file__).parents[3] / "shared/data/pngsuite"
TEAL = (0, 128, 128)


def show(daemon, file, **fields):
    return drawn(daemon, "image", data=b64(file), **fields)


def pillow_shows(file):
    return np.array(ImageOps.exif_transpose(Image.open(io.BytesIO(file))).convert("RGB"))


def random_png(rng, kind, depth, interlaced, keyed):
    """A file, and the RGBA that the PNG specification gives for it."""
    top = 2 ** depth - 1
    samples = rng.integers(0, top + 1, (*rng.integers(1, 24, 2), CHANNELS[kind]))
    if kind == PALETTE:
        table = rng.integers(0, 256, (top + 1, 4), np.uint8)
        chunks = png_chunk(b"PLTE", table[:, :3].tobytes())
        if keyed:
            chunks += png_chunk(b"tRNS", table[:, 3].tobytes())
        else:
            table[:, 3] = 255
        return png_of_samples(samples, depth, kind, interlaced, chunks), table[samples[..., 0]]
    rgba, chunks = np.full((*samples.shape[:2], 4), 255.0), b""
    rgba[..., :3] = samples[..., :3 if kind in (RGB, RGBA) else 1] * 255 / top
    if kind in (GREY_ALPHA, RGBA):
        rgba[..., 3] = samples[..., -1] * 255 / top
    elif keyed:
        chunks = png_chunk(b"tRNS", samples[0, 0].astype(">u2").tobytes())
        rgba[(samples == samples[0, 0]).all(axis=2), 3] = 0
    return png_of_samples(samples, depth, kind, interlaced, chunks), rgba.round()


def test_every_kind_of_png(daemon):
    rng = np.random.default_rng(4)
    depths = {GREY: (1, 2, 4, 8, 16), PALETTE: (1, 2, 4, 8), RGB: (8, 16), GREY_ALPHA: (8, 16),
              RGBA: (8, 16)}
    for case in [(kind, depth, interlaced, keyed) for kind in depths for depth in depths[kind]
                 for interlaced in (False, True) for keyed in (False, True)]:
        file, rgba = random_png(rng, *case)
        screen = show(daemon, file, background="teal")
        assert difference(screen[:len(rgba), :rgba.shape[1]], over(rgba, TEAL)) <= 1, case


def cairo_shows(path):
    source = cairo.ImageSurface.create_from_png(str(path))
    width, height = source.get_width(), source.get_height()
    target = cairo.ImageSurface(cairo.FORMAT_RGB24, width, height)
    context = cairo.Context(target)
    context.set_source_rgb(*(channel / 255 for channel in TEAL))
    context.paint()
    context.set_source_surface(source)
    context.paint()
    return np.array(target.get_data()).reshape(height, width, 4)[..., 2::-1]


@pytest.mark.skipif(not PNGSUITE.is_dir(), reason="PngSuite is not beside the repository")
def test_pngsuite(daemon):
    """Pillow has its own decoder. It mishandles 16 bits and grey keys, which Cairo judges."""
    paths = sorted(PNGSUITE.glob("[!x]*.png"))
    assert paths
    for path in paths:
        file, image = path.read_bytes(), Image.open(path)
        if path.stem.endswith("16") or (image.mode == "L" and "transparency" in image.info):
            expected = cairo_shows(path)
        else:
            expected = over(np.array(image.convert("RGBA")), TEAL)
        screen = show(daemon, file, background="teal")
        assert difference(screen[:image.height, :image.width], expected) <= 1, path.name


@pytest.mark.parametrize("kind, mode, options", [
    ("JPEG", "RGB", {}),
    ("JPEG", "RGB", {"progressive": True, "subsampling": 0}),
    ("JPEG", "L", {}),
    ("JPEG", "CMYK", {}),
    ("WEBP", "RGB", {}),
    ("WEBP", "RGB", {"lossless": True}),
    ("GIF", "P", {"interlace": True}),
    ("GIF", "P", {"interlace": False}),
])
def test_formats_draw_as_pillow_shows_them(daemon, kind, mode, options):
    file = encode(Image.fromarray(noise(61, 43)).convert(mode), kind, **options)
    assert difference(show(daemon, file, x=5, y=7)[7:50, 5:66], pillow_shows(file)) <= 1


def test_black_ink_darkens_a_cmyk_jpeg(daemon):
    file = encode(Image.new("CMYK", (16, 16), (255, 0, 128, 128)), "JPEG", quality=100)
    assert difference(show(daemon, file)[8, 8], (0, 127, 63)) <= 2


def test_webp_alpha(daemon):
    rgba = noise(30, 20, 4)
    screen = show(daemon, encode(rgba, "WEBP", lossless=True), background="teal")
    assert difference(screen[:20, :30], over(rgba, TEAL)) <= 2


@pytest.mark.parametrize("kind, options", [
    ("JPEG", {"quality": 95, "subsampling": 0}), ("PNG", {}), ("WEBP", {"lossless": True})])
def test_all_eight_orientations_come_out_upright(daemon, kind, options):
    stored = np.array(Image.fromarray(noise(8, 6)).resize((96, 72), Image.BICUBIC))
    for tag in range(1, 9):
        exif = Image.Exif()
        exif[0x112] = tag
        file = encode(stored, kind, exif=exif.tobytes(), **options)
        upright = pillow_shows(file)
        height, width = upright.shape[:2]
        assert (width, height) == ((72, 96) if tag > 4 else (96, 72))
        assert difference(show(daemon, file)[:height, :width], upright) <= 1, tag
        # Halved, and far enough off the screen for a crop to be taken.
        large = encode(stored.repeat(8, 0).repeat(8, 1), kind, exif=exif.tobytes(), **options)
        screen = show(daemon, large, x=-40, y=-20, w=4 * width, h=4 * height)
        assert difference(screen, upright.repeat(4, 0).repeat(4, 1)[20:140, 40:200]) <= 8, tag


def test_orientation_after_a_png_s_pixels_and_in_an_animation(daemon):
    stored, exif = quadrants(40, 20), Image.Exif()
    exif[0x112] = 6
    png = encode(stored)
    late = png[:-12] + png_chunk(b"eXIf", exif.tobytes()[6:]) + png[-12:]
    moving = animation([stored, 255 - stored], "WEBP", exif=exif.tobytes(), lossless=True)
    for file in late, moving:
        assert np.array_equal(cropped(show(daemon, file)), np.rot90(stored, -1))


@pytest.mark.parametrize("kind, options", [
    ("PNG", {}), ("JPEG", {"quality": 98}), ("WEBP", {"lossless": True}), ("GIF", {})])
def test_stripes_shrink_to_an_even_grey(daemon, kind, options):
    upright = np.tile(np.array([0, 255], np.uint8), (360, 180))
    for stripes in upright, upright.T.copy(), upright ^ upright.T:
        file = encode(stripes, kind, **options)
        for side in 240, 180, 131, 120, 107, 72, 31, 7:
            screen = show(daemon, file, w=side, h=side)[:side, :side]
            assert difference(screen, 127.5) <= 3, side


def test_halving_and_quartering_take_exact_means(daemon):
    pixels = noise(120, 80)
    for factor in 2, 4:
        width, height = 120 // factor, 80 // factor
        means = pixels.reshape(height, factor, width, factor, 3).mean(axis=(1, 3))
        screen = show(daemon, encode(pixels), w=width, h=height)
        assert difference(screen[:height, :width], means) <= 0.5


def test_the_colour_of_transparent_pixels_never_shows(daemon):
    pixels = flat(40, 40, (255, 0, 0, 0))
    pixels[:, ::2] = 0, 255, 0, 255
    for side in 13, 110:
        screen = show(daemon, encode(pixels), w=side, h=side)
        assert screen[..., 1].any() and not screen[..., 0].any()


def test_enlarging_is_smooth_unless_nearest(daemon):
    pixels = noise(8, 6)
    smooth = Image.fromarray(pixels).resize((160, 120), Image.BILINEAR)
    assert difference(show(daemon, encode(pixels), w=160, h=120), smooth) <= 3
    blocks = show(daemon, encode(pixels), w=160, h=120, filter="nearest")
    assert np.array_equal(blocks, pixels.repeat(20, 0).repeat(20, 1))


def test_nearest_shrinking_picks_pixels(daemon):
    pixels = noise(90, 60)
    screen = show(daemon, encode(pixels), w=30, h=20, filter="nearest")
    assert np.array_equal(screen[:20, :30], pixels[1::3, 1::3])


def test_fit(daemon):
    file, box = encode(quadrants(200, 100)), {"x": 20, "y": 10, "w": 60, "h": 60}
    assert ink(show(daemon, file, **box)) == (20, 25, 80, 55)
    assert ink(show(daemon, file, **box, fit="stretch")) == (20, 10, 80, 70)
    assert ink(show(daemon, file, w=50)) == (0, 0, 50, 25)
    assert ink(show(daemon, file, h=50)) == (0, 0, 100, 50)
    framed = flat(200, 100, (255, 0, 0))
    framed[:, 46:154] = 0, 255, 0
    screen = show(daemon, encode(framed), **box, fit="cover")
    assert ink(screen) == (20, 10, 80, 70) and (cropped(screen) == (0, 255, 0)).all()


def test_an_image_larger_than_the_screen_shows_its_own_pixels(daemon):
    pixels = noise(700, 500)
    screen = show(daemon, encode(pixels), x=-333, y=-222)
    assert np.array_equal(screen, pixels[222:342, 333:493])


def test_y_up_keeps_an_image_upright(daemon):
    pixels = quadrants(40, 20)
    screen = show(daemon, encode(pixels), x=10, y=5, origin="bottom-left")
    assert np.array_equal(screen[95:115, 10:50], pixels)


def test_transforms(daemon):
    pixels = noise(40, 20)
    turned = show(daemon, encode(pixels), transform=[0, 1, -1, 0, 50, 10])
    assert np.array_equal(turned[10:50, 30:50], np.rot90(pixels, -1))
    mirrored = show(daemon, encode(pixels), transform=[-1, 0, 0, 1, 40, 0])
    assert np.array_equal(mirrored[:20, :40], pixels[:, ::-1])


def test_raw_pixels(daemon):
    for name, channels in ("gray", 1), ("rgb", 3), ("rgba", 4):
        pixels = noise(7, 5, channels)
        daemon.ok("load", name="raw", format=name, w=7, h=5, data=b64(pixels.tobytes()))
        expected = over(pixels, TEAL) if channels == 4 else pixels
        assert difference(drawn(daemon, "image", "teal", name="raw")[:5, :7], expected) <= 1
    error = daemon.refused("load", name="raw", format="rgb", w=7, h=5, data=b64(bytes(100)))
    assert "105" in error["message"] and "100" in error["message"]


def test_a_pattern_repeats_from_its_anchor(daemon):
    tile = noise(7, 5)
    daemon.ok("load", name="tile", data=b64(encode(tile)))
    screen = drawn(daemon, "fill", color={"type": "pattern", "image": "tile", "anchor": [30, 41]})
    ys, xs = np.mgrid[:120, :160]
    assert np.array_equal(screen, tile[(ys - 41) % 5, (xs - 30) % 7])


def test_loading_a_name_again_updates_its_objects(daemon):
    daemon.ok("load", name="logo", data=b64(encode(flat(10, 10, (255, 0, 0)))))
    daemon.ok("image", id="a", name="logo")
    # Large enough to be decoded off the loop.
    daemon.ok("load", name="logo", data=b64(encode(flat(900, 900, (0, 0, 255)))))
    assert (daemon.pixels() == (0, 0, 255)).all()
    daemon.ok("remove", id="a")
    daemon.ok("unload", name="logo")
    assert daemon.refused("image", name="logo")["code"] == "not_found"


@pytest.mark.parametrize("file, words", [
    (b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>', ["SVG", "convert"]),
    (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", ["HEIC", "convert"]),
    (b"\n<!DOCTYPE HTML>\n<title>404</title><svg/>", ["HTML", "error page"]),
    (b'{"error": "unauthorized"}', ["JSON", "error page"]),
    (encode(noise(4, 4), "BMP"), ["BMP", "convert"]),
    (b64(encode(noise(4, 4))).encode(), ["base64"]),
    (bytes(range(256)), ["PNG, JPEG, WebP or GIF"]),
], ids=["svg", "heic", "html", "json", "bmp", "base64", "binary"])
def test_a_foreign_file_is_named(daemon, file, words):
    error = daemon.refused("image", data=b64(file))
    assert error["code"] == "bad_image" and all(word in error["message"] for word in words)


def samples(side):
    pixels = noise(side, side)
    frames = [pixels, pixels[::-1]]
    return [encode(pixels), encode(pixels, "JPEG"), encode(pixels, "JPEG", progressive=True),
            encode(pixels, "WEBP"), encode(pixels, "GIF"), animation(frames),
            animation(frames, "WEBP")]


def test_a_truncated_file_is_refused_and_changes_nothing(daemon):
    for file in samples(40) + samples(300):
        for length in 14, 30, len(file) // 3, len(file) - 30:
            for op, fields in ("image", {}), ("image", {"id": "a"}), ("load", {"name": "a"}):
                error = daemon.refused(op, data=b64(file[:length]), **fields)
                assert error["code"] == "bad_image" and "cut short" in error["message"], file[:4]
    assert not daemon.pixels().any() and daemon.ok("list")["ids"] == []


def test_a_camera_frame_without_its_end_marker_is_drawn(daemon):
    file = encode(noise(40, 40), "JPEG")
    assert np.array_equal(show(daemon, file[:-2]), show(daemon, file))


def test_damaged_files_are_drawn_or_refused(daemon):
    rng = np.random.default_rng(9)
    for file in samples(24):
        for _ in range(40):
            damaged = np.frombuffer(file, np.uint8).copy()
            reach = rng.choice([min(len(file), 200), len(file)])
            damaged[rng.integers(4, reach, 2)] = rng.integers(0, 256, 2)
            reply = daemon.ask({"op": "image", "id": "a", "data": b64(damaged.tobytes()), "w": 20})
            assert reply["ok"] or reply["error"]["code"] in ("bad_image", "limit"), reply


def test_a_huge_header_is_refused_before_memory_is_taken(start_plain):
    daemon = start_plain()
    jpeg, gif = encode(noise(8, 8), "JPEG"), encode(noise(8, 8), "GIF")
    size_at = jpeg.index(b"\xff\xc0") + 5
    before = daemon.memory_kib("VmPeak")
    for file in (png_file(60000, 60000, 8, RGBA, bytes(100)),
                 jpeg[:size_at] + struct.pack(">HH", 60000, 60000) + jpeg[size_at + 4:],
                 gif[:6] + struct.pack("<HH", 60000, 60000) + gif[10:]):
        error = daemon.refused("image", data=b64(file))
        assert error["code"] == "limit" and "60000x60000" in error["message"]
    assert daemon.memory_kib("VmPeak") - before < 1024


def test_what_a_decoder_holds_counts_against_memory(start):
    daemon = start("--memory", "16M")
    pixels = flat(3000, 3000, (0, 0, 255))
    assert daemon.refused("image", data=b64(encode(pixels, "JPEG", progressive=True)),
                          w=100)["code"] == "limit"
    assert difference(show(daemon, encode(pixels, "JPEG"), w=100)[50, 50], (0, 0, 255)) <= 2


@pytest.mark.slow
def test_a_48_megapixel_jpeg_takes_under_64_mib(start_plain):
    photo = Image.fromarray(noise(1600, 1200)).resize((8000, 6000), Image.BILINEAR)
    file = encode(photo, "JPEG", quality=67)
    assert 10e6 <= len(file) < 11e6
    daemon = start_plain(size="1920x1080")
    daemon.ok("sync")
    before = daemon.memory_kib()
    daemon.ok("image", data=b64(file), w="100%", h="100%", fit="cover")
    daemon.ok("sync")
    assert daemon.memory_kib("VmHWM") - before < 64 * 1024
    expected = photo.resize((1920, 1080), Image.BILINEAR, (0, 750, 8000, 5250))
    assert np.abs(daemon.pixels() - np.array(expected, float)).mean() < 8


def test_extreme_places_and_sizes_are_drawn_or_refused(daemon):
    rng = np.random.default_rng(5)
    numbers = [0, 1e-300, 1e-6, 0.4, 1, 1, 1, 37.5, 9999, 999999]
    for index, shape in enumerate([(1, 1), (3000, 1), (2, 900), (40, 30)]):
        daemon.ok("load", name=str(index), data=b64(encode(noise(*shape))))
    for _ in range(1500):
        x, y, *matrix = rng.choice(numbers, 8) * rng.choice([-1, 1, 1], 8)
        w, h, size = rng.choice(numbers, 3)
        command = rng.choice([
            {"op": "image", "name": str(rng.integers(4)), "h": h,
             "fit": rng.choice(["contain", "cover", "stretch"])},
            {"op": "text", "text": "a 😀", "h": h, "size": size,
             "overflow": rng.choice(["clip", "shrink", "ellipsis"])},
            {"op": "qr", "text": "a"}])
        transform = rng.choice([{}, {"transform": matrix},
                                {"transform": [matrix[0], 0, 0, matrix[0], 0, 0]}])
        reply = daemon.ask({**command, **transform, "x": x, "y": y, "w": w})
        assert reply["ok"] or reply["error"]["code"] in ("bad_value", "limit"), reply
