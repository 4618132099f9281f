"""Glass, and frames that several threads compose."""

import random

import numpy as np
import pytest
from PIL import Image, ImageFilter

from support.daemon import STOPPED_CLOCK, b64
from support.pictures import encode
from support.random_scene import random_command

PLATE = {"op": "group", "id": "plate", "plate": True, "x": 60, "y": 60, "w": 520, "h": 310}


def stripes(shift):
    pixels = np.zeros((432, 640, 3), np.uint8)
    pixels[:, (np.arange(640) + shift) // 80 % 2 == 0, 0] = pixels[200:, :, 2] = 255
    return Image.fromarray(pixels)


@pytest.mark.parametrize("name", [None, "photo"], ids=["canvas", "object"])
def test_glass_is_a_gaussian_blur_of_what_lies_under_it_now(start, name):
    daemon = start(size="640x432")
    daemon.batch([{"op": "theme", "name": "glass", "tile": "#00000080"}, PLATE])
    for shift in 0, 40:
        placing = {"id": name, "z": -1} if name else {}
        daemon.ok("image", data=b64(encode(stripes(shift), "PNG")), **placing)
        pixels = daemon.pixels()
        model = np.array(stripes(shift).filter(ImageFilter.GaussianBlur(14))) / 2
        assert abs(pixels[90:340, 90:550] - model[90:340, 90:550]).max() < 6
        assert (pixels[:60] == np.array(stripes(shift))[:60]).all()


def test_an_update_over_glass_repaints_no_more_than_over_a_plain_theme(start):
    def repainted(theme):
        daemon = start(size="640x432")
        daemon.batch([{"op": "theme", "name": theme}, {"op": "fill", "color": "teal"},
                      *({"op": "bar", "id": f"b{n}", "value": 5} for n in range(6))])
        before = daemon.stats()["pixels_presented"]
        daemon.ok("set", id="b2", value=6)
        return daemon.stats()["pixels_presented"] - before
    assert repainted("glass") == repainted("dark") > 0


@pytest.mark.parametrize("options", [[], ["--rotate", 90, "--format", "rgb565"]])
def test_several_threads_give_the_same_bytes_as_one(start, tmp_path, options):
    daemons = [start(*STOPPED_CLOCK, "--threads", count, *options, size="1280x720",
                     output=f"file:{tmp_path}/{count}") for count in (1, 3)]
    rng = random.Random(3)
    for turn in range(6):
        commands = [random_command(rng) for _ in range(60)] + [
            {"op": "polygon", "id": f"heavy{n}", "color": "conic-gradient(#f004, #00f2)",
             "points": [[rng.randrange(1280), rng.randrange(1280)] for _ in range(60)]}
            for n in range(8)]
        for daemon in daemons:
            for command in [*commands[:60], commands[60:], {"op": "sync"}]:
                daemon.ask(command)
        assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes(), turn
    assert daemons[1].memory_kib("Threads") >= daemons[0].memory_kib("Threads") + 2


def test_a_small_update_takes_one_thread(start):
    daemon = start("--threads", 4, size="320x240")
    for value in range(20):
        daemon.batch([{"op": "pixel", "id": "p", "x": value}, {"op": "sync"}])
    assert daemon.memory_kib("Threads") == 1
