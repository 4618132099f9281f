"""An independent reading of framebuffer bytes."""

import numpy as np

# name: (bits a pixel, then (shift, bits) of red, green and blue)
LAYOUTS = {
    "xrgb8888": (32, (16, 8), (8, 8), (0, 8)),
    "xbgr8888": (32, (0, 8), (8, 8), (16, 8)),
    "rgb888": (24, (16, 8), (8, 8), (0, 8)),
    "bgr888": (24, (0, 8), (8, 8), (16, 8)),
    "rgb565": (16, (11, 5), (5, 6), (0, 5)),
    "bgr565": (16, (0, 5), (5, 6), (11, 5)),
    "rgb332": (8, (5, 3), (2, 3), (0, 2)),
    "gray8": (8, (0, 8), (0, 8), (0, 8)),
    "mono": (1, (0, 1), (0, 1), (0, 1)),
    "mono-msb": (1, (0, 1), (0, 1), (0, 1)),
}


def row_bytes(name, width):
    return (width * LAYOUTS[name][0] + 7) // 8


def words(rows, name, width):
    """The number in each pixel, from an array of [y, byte]."""
    bits = LAYOUTS[name][0]
    if bits == 1:
        order = "big" if name == "mono-msb" else "little"
        return np.unpackbits(rows, axis=1, bitorder=order)[:, :width].astype(np.int64)
    pixels = rows[:, :width * bits // 8].reshape(len(rows), width, -1).astype(np.int64)
    return (pixels << 8 * np.arange(bits // 8)).sum(axis=2)


def levels(name):
    """The largest value of each channel."""
    return np.array([(1 << bits) - 1 for _, bits in LAYOUTS[name][1:]])


def channels(rows, name, width):
    shifts = np.array([shift for shift, _ in LAYOUTS[name][1:]])
    return words(rows, name, width)[..., None] >> shifts & levels(name)


def ideal(screen, name):
    """What the channels would hold if they could hold fractions."""
    if name in ("gray8", "mono", "mono-msb"):
        screen = (screen @ [0.299, 0.587, 0.114])[..., None]
    return screen / 255 * levels(name)


def turned(screen, degrees):
    """The screen as a panel shows it."""
    return np.rot90(screen, -degrees // 90)


def assert_dithered(found, wanted):
    """Each pixel is at a level next to the ideal, and over a block the errors cancel."""
    assert np.abs(found - wanted).max() < 1.01
    error = (found - wanted)[:len(found) // 8 * 8, :found.shape[1] // 8 * 8]
    blocks = error.reshape(len(error) // 8, 8, -1, 8, 3).mean(axis=(1, 3))
    assert np.abs(blocks).mean() < 0.06
