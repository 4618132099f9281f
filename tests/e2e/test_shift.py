"""display shift: the picture wanders over the panel. tests/vm/test_panels.py has real touches."""

import numpy as np
import pytest

from support import panel
from support.daemon import STOPPED_CLOCK

WIDTH, HEIGHT = 203, 131


def moved(screen, x, y):
    padded = np.pad(screen, [(9, 9), (9, 9), (0, 0)], "edge")
    return padded[9 - y:9 - y + len(screen), 9 - x:9 - x + screen.shape[1]]


@pytest.mark.parametrize("degrees, pixels", [(0, 1), (90, 3), (180, 2), (270, 4)])
def test_the_picture_visits_every_offset_whole(start, tmp_path, degrees, pixels):
    daemon = start(*STOPPED_CLOCK, "--rotate", degrees, size=f"{WIDTH}x{HEIGHT}",
                   output=f"file:{tmp_path}/panel")
    daemon.ok("theme", name="light")
    daemon.ok("display", shift=pixels)
    reach, path = range(-pixels, pixels + 1), []
    for step in range((2 * pixels + 1) ** 2):
        daemon.advance(60)
        # A second frame at each offset, which repaints only a part.
        daemon.batch([{"op": "stat", "id": name, "value": step} for name in "ab"])
        daemon.ok("sync")
        rows = np.fromfile(tmp_path / "panel", np.uint8).reshape(HEIGHT, -1)
        shown, screen = panel.channels(rows, "xrgb8888", WIDTH), daemon.pixels()
        assert (shown == daemon.pixels(panel=True)).all()
        upright = panel.turned(shown, -degrees)
        (dx, dy), = [(x, y) for x in reach for y in reach if (upright == moved(screen, x, y)).all()]
        path.append((dx, dy))
        assert tuple(upright[0, 0]) == tuple(upright[-1, -1]) == (0xe9, 0xec, 0xf2)
    assert len(set(path)) == (pixels + 1) ** 2 and np.abs(np.diff(path, axis=0)).max() == 1
    daemon.ok("display", shift=0)
    assert (daemon.pixels(panel=True) == panel.turned(daemon.pixels(), degrees)).all()


def test_tiles_keep_further_from_the_edges_than_the_picture_moves(start):
    daemon = start(*STOPPED_CLOCK, "--mono", size="128x64")
    daemon.ok("display", shift=8)
    daemon.ok("stat", id="a", value=99, crit=90)
    lit = daemon.pixels().any(axis=2).sum()
    for _ in range(20):
        daemon.advance(60)
        assert daemon.pixels(panel=True).any(axis=2).sum() == lit > 0


def test_it_is_saved_and_wakes_the_daemon_once_a_minute(start, tmp_path):
    first = start("--state", tmp_path)
    first.ok("display", shift=4)
    first.stop()
    daemon = start(*STOPPED_CLOCK, "--state", tmp_path)
    frames = daemon.stats()["frames"]
    for _ in range(18):
        daemon.advance(10)
    assert daemon.stats()["frames"] == frames + 3


def test_direct_cannot_shift(start):
    assert start("--direct").refused("display", shift=2)["code"] == "unsupported"
