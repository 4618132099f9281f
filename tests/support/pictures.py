"""Image files made on the spot, and ways to look at a screen's pixels."""

import io
import struct
import zlib

import numpy as np
from PIL import Image

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
         (0, 1, 1, 2)]


def encode(picture, kind="PNG", **options):
    """An array or a Pillow image, as a file's bytes."""
    file = io.BytesIO()
    image = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
    image.save(file, kind, **options)
    return file.getvalue()


def animation(frames, kind="GIF", **options):
    first, *rest = map(Image.fromarray, frames)
    return encode(first, kind, save_all=True, append_images=rest, **options)


def noise(width, height, channels=3, seed=1):
    return np.random.default_rng(seed).integers(0, 256, (height, width, channels), np.uint8)


def flat(width, height, color):
    return np.full((height, width, len(color)), color, np.uint8)


def quadrants(width, height):
    """Red and green over blue and yellow."""
    colors = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], np.uint8)
    return colors.repeat(height // 2, 0).repeat(width // 2, 1)


def png_chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def png_file(width, height, depth, kind, rows, interlaced=False, chunks=b""):
    header = struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlaced)
    return (b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", header) + chunks
            + png_chunk(b"IDAT", zlib.compress(rows)) + png_chunk(b"IEND", b""))


def png_of_samples(samples, depth, kind, interlaced, chunks=b""):
    """Any of PNG's layouts, most of which Pillow cannot write."""
    def packed(row):
        return b"\0" + np.packbits(row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1).tobytes()

    passes = [samples[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [samples]
    rows = b"".join(packed(row) for part in passes if part.size for row in part)
    return png_file(samples.shape[1], samples.shape[0], depth, kind, rows, interlaced, chunks)


def over(rgba, background):
    alpha = rgba[..., 3:] / 255
    return rgba[..., :3] * alpha + np.array(background) * (1 - alpha)


def difference(a, b):
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).max()


def ink(pixels):
    """The half-open box (x0, y0, x1, y1) around all that is not black."""
    ys, xs = np.nonzero(pixels.any(axis=2))
    assert len(xs), "nothing was drawn"
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


def cropped(pixels):
    x0, y0, x1, y1 = ink(pixels)
    return pixels[y0:y1, x0:x1]


def drawn(client, op, background="black", **fields):
    """The screen with one command's result alone on it."""
    client.ok("clear", color=background)
    client.ok(op, **fields)
    return client.pixels()
