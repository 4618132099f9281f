"""Panels with few inks: palettes, dithering, and what electronic paper is sent."""

import subprocess

import numpy as np
import pytest
from PIL import Image, ImageFilter

from support import panel
from support.daemon import STOPPED_CLOCK, b64
from support.pictures import encode, flat

BLACK, WHITE, RED, YELLOW = (0, 0, 0), (255, 255, 255), (255, 0, 0), (255, 255, 0)
GREEN, BLUE = (0, 255, 0), (0, 0, 255)
INKS = {
    "--mono": {BLACK, WHITE},
    "--palette=gray4": {(85 * i,) * 3 for i in range(4)},
    "--palette=gray16": {(17 * i,) * 3 for i in range(16)},
    "--palette=bwr": {BLACK, WHITE, RED},
    "--palette=spectra6": {BLACK, WHITE, RED, YELLOW, GREEN, BLUE},
    "--palette=ACeP7": {BLACK, WHITE, RED, YELLOW, GREEN, BLUE, (255, 128, 0)},
    "--palette=black, rgb(255, 204, 0),#FFF": {BLACK, WHITE, (255, 204, 0)},
}
LUMA = [0.299, 0.587, 0.114]


def colors(pixels):
    return set(map(tuple, np.unique(pixels.reshape(-1, 3), axis=0).tolist()))


def photo(width=160, height=120):
    """Smooth, with every hue, from shadows to highlights."""
    y, x = np.mgrid[:height, :width]
    hues = np.dstack([np.sin(x / 25 + 2.1 * channel) for channel in range(3)])
    light = (20 + 215 * y / height)[..., None]
    return np.uint8(light + 0.6 * hues * np.minimum(light, 255 - light))


def blurred(pixels):
    return np.array(Image.fromarray(pixels).filter(ImageFilter.GaussianBlur(4)), float)[8:-8, 8:-8]


@pytest.mark.parametrize("option", INKS)
def test_a_picture_keeps_its_tone_in_the_inks_alone(start, option):
    daemon = start(option)
    daemon.ok("image", id="photo", data=b64(encode(photo())))
    shown = daemon.pixels(panel=True)
    assert colors(shown) <= INKS[option] and len(colors(shown)) >= min(len(INKS[option]), 6)
    error = blurred(shown) - blurred(photo())
    assert np.abs(error @ LUMA).max() < 8 and np.abs(error @ LUMA).mean() < 2
    if GREEN in INKS[option]:
        assert np.abs(error).mean() < 4


def test_a_picture_is_diffused_and_a_fill_has_a_pattern(start):
    def is_periodic(daemon):
        shown = daemon.pixels(panel=True)
        assert abs(shown.mean() - 100) < 6
        return (shown[8:, 8:] == shown[:-8, :-8]).all()

    grey = b64(encode(flat(160, 120, (100, 100, 100))))
    for option in "--mono", "--palette=spectra6":
        daemon, ordered = start(option), start(option, "--dither=ordered")
        assert daemon.ok("fill", color="#646464") and is_periodic(daemon)
        assert daemon.ok("image", data=grey) and not is_periodic(daemon)
        assert colors(daemon.pixels(panel=True)) == {BLACK, WHITE}
        assert ordered.ok("image", data=grey) and is_periodic(ordered)


def test_a_picture_s_clear_parts_stay_clear(start):
    daemon = start("--palette=bwr")
    logo = flat(80, 80, (128, 128, 128, 255))
    logo[:, :40, 3] = 0
    daemon.ok("clear", color="red")
    daemon.ok("image", data=b64(encode(logo)))
    shown = daemon.pixels(panel=True)
    assert colors(shown[:80, :40]) == {RED} and colors(shown[:80, 40:80]) == {BLACK, WHITE}


@pytest.mark.parametrize("option, behind, color, ink", [
    ("--palette=spectra6", WHITE, "#d03040", RED), ("--palette=spectra6", WHITE, "#777", BLACK),
    ("--palette=gray4", WHITE, "#606060", (85, 85, 85)), ("--mono", WHITE, "#444", BLACK),
    ("--mono", WHITE, "orange", BLACK), ("--mono", BLACK, "red", WHITE)])
def test_text_and_lines_take_one_ink_and_never_vanish(start, option, behind, color, ink):
    daemon = start(option, size="400x400")
    shapes = [("text", {"text": "Hello", "size": 14}), ("text", {"text": "g", "size": 300}),
              ("icon", {"name": "home", "w": 40}),
              ("line", {"points": [[3, 9], [150, 70]], "thickness": 0.4}),
              ("rect", {"y": 10.5, "w": 100, "h": 1})]
    for op, fields in shapes:
        covered = []
        for paint in color, "#%02x%02x%02x" % ink:
            daemon.ok("clear", color="#%02x%02x%02x" % behind)
            daemon.ok(op, color=paint, **fields)
            covered.append(daemon.pixels(panel=True))
        assert colors(covered[0]) == {behind, ink} and (covered[0] == covered[1]).all(), op


@pytest.mark.parametrize("behind, color", [("white", "black"), ("black", "white")])
@pytest.mark.parametrize("emoji", "🙂☁🌙")
def test_an_emoji_has_a_whole_outline_on_mono(start, emoji, behind, color):
    """Every row and column that it covers on a colour screen has some ink."""
    shown = []
    for daemon, back in (start(), "magenta"), (start("--mono"), behind):
        daemon.ok("clear", color=back)
        daemon.ok("text", text=emoji + "\ufe0f", size=24, color=color, x=4, y=4, aa=False)
        pixels = daemon.pixels(panel=True).astype(int)
        shown.append(np.abs(pixels - pixels[0, 0]).max(axis=2))
    solid, inked = shown[0] > 200, shown[1] > 0
    for axis in 0, 1:
        assert inked.any(axis)[solid.any(axis)].all()
    assert solid.sum() > 50 and inked.sum() > 50


@pytest.mark.parametrize("option, crit, warn, bar", [
    ("--palette=spectra6", RED, YELLOW, BLUE), ("--palette=bwr", RED, WHITE, BLACK),
    ("--palette=gray4", BLACK, WHITE, BLACK)])
def test_paper_keeps_the_inks_that_a_palette_has(start, option, crit, warn, bar):
    daemon = start(option, size="600x200")

    def tile(name):
        x, y, w, h = daemon.ok("get", id=name)["bounds"]
        return daemon.pixels(panel=True)[y:y + h, x:x + w]

    for name, value in ("a", 99), ("b", 85):
        daemon.ok("stat", id=name, value=value, warn=80, crit=90)
    daemon.ok("bar", id="c", value=50, max=100)
    assert tuple(tile("a")[-8, 20]) == crit and tuple(tile("b")[-8, 20]) == warn
    assert colors(tile("c")) == {WHITE, BLACK, bar}
    daemon.ok("set", id="c", color="crimson")
    assert colors(tile("c")) == {WHITE, BLACK, crit}


class Paper:
    def __init__(self, start, folder, *options, name="xrgb8888"):
        self.path, self.name = folder / "panel", name
        self.daemon = start(*STOPPED_CLOCK, "--format", name, *options, size="163x120",
                            output=f"file:{self.path}")

    def pixels(self):
        self.daemon.ok("sync")
        rows = np.fromfile(self.path, np.uint8).reshape(120, -1)
        return panel.channels(rows, self.name, 163) * 255 // panel.levels(self.name)


@pytest.mark.parametrize("options, name", [
    (["--palette=spectra6", "--rotate=90"], "xrgb8888"), (["--palette=gray4"], "gray8"),
    (["--paper"], "mono")])
def test_a_partial_repaint_equals_a_full_one(start, tmp_path, options, name):
    paper = Paper(start, tmp_path, *options, name=name)
    daemon, random = paper.daemon, np.random.default_rng(1)
    daemon.ok("fill", color="linear-gradient(red, blue)")
    daemon.ok("image", id="photo", data=b64(encode(photo())), x=9, y=7, w=100)
    before = paper.pixels()
    for x, y in random.integers(0, 100, (8, 2)).tolist():
        daemon.ok("text", id="a", text="12:34 🙂", x=x, y=y, color="#f80")
        daemon.ok("circle", id="b", x=y, y=x, r=17, color="#0a58")
        daemon.ok("line", id="c", points=[[x, 0], [y, 99]], color="teal")
        assert (paper.pixels() == daemon.pixels(panel=True)).all()
    daemon.ok("remove", match="?")
    assert (paper.pixels() == before).all()


@pytest.mark.parametrize("options, name", [(["--palette=bwr"], "rgb565"), (["--paper"], "mono")])
def test_paper_is_sent_nothing_that_it_has(start, tmp_path, options, name):
    paper = Paper(start, tmp_path, *options, "--max-fps=0.01", name=name)
    daemon = paper.daemon
    scene = [{"op": "clear", "color": "white"}, {"op": "image", "data": b64(encode(photo(40, 40)))},
             {"op": "text", "id": "a", "text": "Hi", "x": 60, "y": 60, "color": "#111"}]
    daemon.batch(scene)
    daemon.advance(100)
    marked = bytes(byte ^ 0x55 for byte in paper.path.read_bytes())
    with paper.path.open("r+b") as file:
        file.write(marked)
    frames = daemon.stats()["frames"]
    for commands in (scene, [{"op": "set", "id": "a", "color": "#222"}],
                     [{"op": "display", "power": False}], [{"op": "display", "power": True}]):
        daemon.batch(commands)
        daemon.advance(100)
    assert paper.path.read_bytes() == marked and daemon.stats()["frames"] == frames
    daemon.batch(scene + [{"op": "rect", "x": 80, "y": 100, "w": 8, "h": 1, "color": "black"}])
    daemon.ok("sync")
    changed = np.frombuffer(paper.path.read_bytes(), np.uint8) != np.frombuffer(marked, np.uint8)
    assert changed.sum() == panel.row_bytes(name, 8)


@pytest.mark.parametrize("options, advice", [
    ("--palette=sepia", "gray4, gray16"), ("--palette=black,#000", "2 to 16 colours"),
    ("--palette=black,#fff8", "2 to 16 colours"), ("--palette=bwr --mono", "--mono"),
    ("--palette=bwr --direct", "--palette")])
def test_palettes_that_cannot_work(build, options, advice):
    done = subprocess.run([build / "scanoutd", "--output=headless", *options.split(), "--", "true"],
                          capture_output=True, text=True, timeout=120)
    assert done.returncode and advice in done.stderr
