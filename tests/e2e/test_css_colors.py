"""The newer CSS colours and gradients."""

import pytest

from support.pictures import difference, drawn


@pytest.mark.parametrize("color, rgb", [
    ("oklch(0.628 0.2577 29.23)", (255, 0, 0)),
    ("OKLCH( 51.975% 44.215% 142.495deg )", (0, 128, 0)),
    ("oklch(0.452 0.3132 -0.26652turn)", (0, 0, 255)),
    ("oklch(100% 0 0 / 50%)", (128, 128, 128)),
    ("oklch(0.5999 0 1e300)", (128, 128, 128)),
    ("oklab(0.70167 0.27457 -0.16916)", (255, 0, 255)),
    ("linear-gradient(oklch(0.628 0.2577 29.23), oklab(0.628 0.2249 0.1258))", (255, 0, 0)),
])
def test_oklch_and_oklab(daemon, color, rgb):
    assert difference(drawn(daemon, "fill", color=color), rgb) <= 1


@pytest.mark.parametrize("color", ["oklch(0.5 0.1)", "oklch(0.5, 0.1, 20)", "oklab(1 0 0"])
def test_a_malformed_one_is_refused(daemon, color):
    assert daemon.refused("fill", color=color)["code"] == "bad_value"
