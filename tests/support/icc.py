"""ICC profiles made on the spot, and the colour arithmetic that they stand for."""

import struct

import numpy as np

from support.pictures import noise

D50 = (0.9642, 1, 0.8249)
# The XYZ of each space's red, green and blue, adapted to D50.
P3 = np.array([(0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)])
SRGB = np.array([(0.4361, 0.2225, 0.0139), (0.3851, 0.7169, 0.0971), (0.1431, 0.0606, 0.7141)])


def fixed(*numbers):
    return struct.pack(f">{len(numbers)}i", *(round(n * 65536) for n in numbers))


def profile(space, tags, kind=b"mntr"):
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(*D50), **tags}
    table, body, start = b"", b"", 132 + 12 * len(tags)
    for name, data in tags.items():
        table += name + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = (struct.pack(">III", start + len(body), 0, 0x02100000) + kind + space + b"XYZ "
              + bytes(12) + b"acsp" + bytes(28) + fixed(*D50))
    return header.ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


def gamma(exponent):
    return b"curv\0\0\0\0" + struct.pack(">IH", 1, round(exponent * 256))


def wide_profile(padding=0):
    tags = {name + b"XYZ": b"XYZ \0\0\0\0" + fixed(*xyz)
            for name, xyz in zip((b"r", b"g", b"b"), P3)}
    curves = dict.fromkeys([b"rTRC", b"gTRC", b"bTRC"], gamma(2))
    return profile(b"RGB ", {b"cprt": b"text\0\0\0\0" + noise(padding, 1, 1).tobytes(), **tags,
                             **curves})


def encoded(linear):
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def wide_to_srgb(pixels):
    return encoded((np.asarray(pixels) / 255) ** 2 @ P3 @ np.linalg.inv(SRGB))
