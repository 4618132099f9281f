"""Cross-fades and slides as a panel gets them, which is by other ways than a screenshot does."""

import numpy as np
import pytest
from PIL import Image, ImageFilter

from support import panel
from support.daemon import STOPPED_CLOCK, b64
from support.pictures import encode, noise

WIDTH, HEIGHT = 1100, 602
WHOLE = {"w": "100%", "h": "100%", "z": -1}
SYNC = {"op": "sync"}


def photo(seed, width=310, height=170):
    small = Image.fromarray(noise(width // 10, height // 10, seed=seed))
    return small.resize((width, height), Image.BICUBIC)


def slide(picture, **fields):
    return {"op": "image", "id": "slide", "data": b64(encode(picture)), "fit": "stretch", **WHOLE,
            **fields}


def enlarged(picture, size):
    return np.array(picture.resize(size, Image.BILINEAR), float)


def eased(time):
    return time * time * (3 - 2 * time)


@pytest.fixture
def with_panel(start, tmp_path):
    """Gives a daemon, and a function that reads its panel upright, from 0 to 255."""
    def open_panel(*options, degrees=0, name="xrgb8888"):
        daemon = start(*STOPPED_CLOCK, "--rotate", degrees, "--format", name, *options,
                       size=f"{WIDTH}x{HEIGHT}", output=f"file:{tmp_path}/panel")

        def read():
            daemon.ok("sync")
            rows = np.fromfile(tmp_path / "panel", np.uint8).reshape(HEIGHT, -1)
            levels = panel.channels(rows, name, WIDTH)
            return panel.turned(levels * 255 / panel.levels(name), -degrees)
        return daemon, read
    return open_panel


@pytest.mark.parametrize("degrees, name, error", [
    (0, "xrgb8888", 2.5), (90, "xrgb8888", 2.5), (180, "rgb888", 2.5), (0, "rgb565", 10.5)])
def test_enlarged_photos_mix_alike_before_and_after_they_are_copied(with_panel, degrees, name,
                                                                    error):
    daemon, read = with_panel(degrees=degrees, name=name)
    size = read().shape[1::-1]
    old, new = (enlarged(photo(seed), size) for seed in (1, 2))
    daemon.batch([slide(photo(1)), SYNC])
    memory = daemon.stats()["memory"]
    daemon.batch([slide(photo(2), animate=1), SYNC])
    for step in range(1, 8):
        daemon.advance(1 / 8)
        shown = read()
        assert abs(shown - (old + eased(step / 8) * (new - old))).max() <= error, step
        assert name == "rgb565" or (shown == daemon.pixels()).all()
    assert daemon.stats()["memory"] > memory + 2 * 4 * WIDTH * HEIGHT
    daemon.advance(1 / 8)
    assert abs(read() - new).max() <= error
    assert daemon.stats()["memory"] < memory + 500_000


def test_a_small_budget_gets_the_same_fade_with_no_copies(start):
    roomy, tight = (start(*STOPPED_CLOCK, "--memory", memory, size=f"{WIDTH}x{HEIGHT}")
                    for memory in ("64M", "5M"))
    for daemon in roomy, tight:
        daemon.batch([slide(photo(1)), SYNC])
        daemon.batch([slide(photo(2), animate=1), SYNC])
    for step in range(7):
        for daemon in roomy, tight:
            daemon.advance(1 / 8)
            # From here on the new photo moves, so the copy that was made of it is wrong.
            if step == 3:
                daemon.ok("set", id="slide", x=90, animate=1)
        assert (roomy.pixels() == tight.pixels()).all(), step
    assert tight.stats()["memory"] < 4 * WIDTH * HEIGHT < roomy.stats()["memory"]


def test_glass_follows_a_fade_and_what_interrupts_it(with_panel):
    daemon, read = with_panel()
    daemon.batch([{"op": "theme", "name": "glass", "tile": "#00000080"}, slide(photo(1, 60, 30)),
                  {"op": "group", "id": "plate", "plate": True, "x": 90, "y": 90, "w": 900,
                   "h": 420}, SYNC])
    pictures = [enlarged(photo(seed, 60, 30), (WIDTH, HEIGHT)) for seed in (1, 2, 3)]
    for seed in 2, 3:
        daemon.batch([slide(photo(seed, 60, 30), animate=1), SYNC])
        old, new = pictures[seed - 2:seed]
        for step in range(1, 6):
            daemon.advance(1 / 8)
            under = old + eased(step / 8) * (new - old)
            blur = Image.fromarray(under.round().astype(np.uint8)).filter(
                ImageFilter.GaussianBlur(17.5))
            shown = read()
            assert abs(shown - np.array(blur) / 2)[120:480, 120:960].max() < 4, (seed, step)
            assert abs(shown - under)[:, :88].max() <= 2.5
            assert (shown == daemon.pixels()).all()


@pytest.mark.parametrize("degrees, shift", [(0, 0), (0, 3), (270, 0)])
@pytest.mark.parametrize("kind", ["fade", "slide"])
def test_a_panel_shows_a_page_turn_as_a_screenshot_does(with_panel, kind, degrees, shift):
    daemon, read = with_panel(degrees=degrees)
    daemon.batch([*({**slide(photo(seed)), "id": name, "page": name, "y": 45}
                    for seed, name in enumerate("ab")), {"op": "display", "shift": shift}, SYNC])
    daemon.advance(130)
    for page in "ba":
        daemon.batch([{"op": "show", "transition": kind, "page": page}, SYNC])
        seen = set()
        for _ in range(7):
            daemon.advance(0.1)
            shown = read()
            assert (panel.turned(shown, degrees) == daemon.pixels(panel=True)).all()
            seen.add(shown.tobytes())
        assert len(seen) >= 6
