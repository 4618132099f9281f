"""From sRGB to the signals of other colour spaces, by the standards' own definitions."""

from typing import Any, Sequence

import numpy as np

# The x and y of red, green and blue, by the code points of ITU-T H.273.
PRIMARIES = {1: [(0.64, 0.33), (0.30, 0.60), (0.15, 0.06)],
             9: [(0.708, 0.292), (0.170, 0.797), (0.131, 0.046)],
             12: [(0.680, 0.320), (0.265, 0.690), (0.150, 0.060)]}
PQ, HLG = 16, 18


def to_xyz(primaries: int) -> Any:
    columns = np.array([(x, y, 1 - x - y) for x, y in PRIMARIES[primaries]]).T
    return columns * np.linalg.solve(columns, np.array([0.3127, 0.3290, 0.3583]) / 0.3290)


def signal_of(color: Sequence[int], primaries: int, transfer: int, curve: str = "video") -> Any:
    """Three values from 0 to 1. White is 203 cd/m² in HDR. SDR's curve is "video" or "srgb"."""
    code = np.array(color) / 255
    light = code ** 2.4 if curve == "video" else ((code + 0.055) / 1.055) ** 2.4
    light = np.linalg.solve(to_xyz(primaries), to_xyz(1) @ light)
    if transfer == PQ:
        power = (light * 203 / 10000) ** (2610 / 16384)
        return ((3424 + 2413 * 32 * power) / (4096 + 2392 * 32 * power)) ** (2523 / 32)
    if transfer == HLG:
        scene = (light * 203 / 1000) ** (1 / 1.2)
        bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
        return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
    return light ** (1 / 2.4) if curve == "video" else 1.055 * light ** (1 / 2.4) - 0.055
