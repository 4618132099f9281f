"""client/examples/gallery.sh, which uses every kind of shape and paint through the CLI."""

import os
import subprocess

import numpy as np
from PIL import Image

from support.daemon import TIMEOUT


def draw_gallery(daemon, root):
    subprocess.run([root / "client/examples/gallery.sh"], check=True, timeout=TIMEOUT,
                   env={**daemon.env, "PATH": f"{daemon.build}:{os.environ['PATH']}"})
    return daemon.pixels()


def test_the_pattern_moves_with_its_polygon(start, pytestconfig):
    pixels = draw_gallery(start(size="1280x720"), pytestconfig.rootpath)
    first, second = pixels[540:610, 55:125], pixels[540:610, 55 + 137:125 + 137]
    assert np.array_equal(first, second)
    assert len(np.unique(first.reshape(-1, 3), axis=0)) == 2


def test_it_scales_to_the_screen(start, pytestconfig):
    large = draw_gallery(start(size="1280x720"), pytestconfig.rootpath)
    small = draw_gallery(start(size="640x480"), pytestconfig.rootpath)
    halved = np.asarray(Image.fromarray(large).reduce(2)).astype(int)
    assert np.abs(small[60:420] - halved).mean() < 2


def test_every_kernel_set_draws_it_alike(start, pytestconfig):
    best, scalar = (start(size="640x360", env={"SCANOUT_SIMD": name}) for name in ("", "scalar"))
    assert scalar.ok("info")["simd"] == "scalar"
    assert np.array_equal(draw_gallery(best, pytestconfig.rootpath),
                          draw_gallery(scalar, pytestconfig.rootpath))
