"""After any commands, a partial repaint equals a full one, a replayed dump and a restore."""

import random
import shutil

import numpy as np
import pytest

from support.daemon import STOPPED_CLOCK
from support.random_scene import random_command

SIZE = "320x240"
BACKDROP = {"op": "clear", "color": "linear-gradient(#234, #000)"}
RESET = [BACKDROP, {"op": "theme", "name": None, "accent": None, "layout": None},
         {"op": "show", "page": None}]


def depth(commands):
    parents = {command.get("id"): command.get("group") for command in commands}
    return max((len(list(ancestors(parents, name))) for name in parents), default=0)


def ancestors(parents, name):
    while name := parents[name]:
        yield name


@pytest.mark.parametrize("seed, steps", [(1, 400), pytest.param(2, 1200, marks=pytest.mark.slow)])
def test_every_way_to_a_scene_gives_the_same_pixels(start, tmp_path, seed, steps):
    """The output has had nothing but damage; a screenshot and the others paint it all afresh."""
    rng, path = random.Random(seed), tmp_path / "panel"
    daemon = start(*STOPPED_CLOCK, "--state", tmp_path / "state", output=f"file:{path}", size=SIZE)
    twin = start(*STOPPED_CLOCK, size=SIZE)
    daemon.ok(**BACKDROP)
    panel = np.memmap(path, np.uint8, "r", shape=(240, 320, 4))[:, :, 2::-1]
    applied = moves = deepest = 0
    for step in range(1, steps + 1):
        command = random_command(rng)
        accepted = daemon.ask(command)["ok"]
        applied += accepted
        moves += accepted and command["op"] == "set" and "group" in command
        daemon.ok("sync")
        assert (panel == daemon.pixels()).all(), (step, command)
        commands = daemon.ok("dump", images=True)["commands"]
        deepest = max(deepest, depth(commands))
        twin.batch(RESET + commands)
        assert (panel == twin.pixels()).all(), (step, command)
        if step % 50 == 0:
            daemon.ok("save")
            copy = shutil.copytree(tmp_path / "state", tmp_path / f"copy{step}")
            restored = start(*STOPPED_CLOCK, "--state", copy, size=SIZE)
            assert (panel == restored.pixels()).all(), step
            restored.stop()
    assert applied > 0.6 * steps and moves > steps / 20 and deepest >= 3
