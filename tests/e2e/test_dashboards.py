"""The lines of docs/dashboards.md that need cron, SSH or a broker."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.cli import Background, read_line, stored
from support.daemon import TIMEOUT, wait_for
from support.servers import Broker

GUIDE = (Path(__file__).parents[2] / "docs/dashboards.md").read_text()


def guide_line(start):
    return re.search(rf"^\$ ({re.escape(start)}.*)", GUIDE, re.M)[1]


def shell_env(daemon, *folders):
    return {**daemon.env, "PATH": ":".join(map(str, [*folders, daemon.build, os.environ["PATH"]]))}


def test_the_cron_job_needs_no_more_than_crons_environment(daemon):
    script = re.search(r"cat >dashboard.sh <<'END'\n(.*?)\nEND", GUIDE, re.S)[1]
    env = {"PATH": f"{daemon.build}:/usr/bin:/bin", "SCANOUT_SOCKET": str(daemon.path)}
    for _ in range(2):
        done = subprocess.run(["sh", "-ec", script], env=env, capture_output=True, timeout=TIMEOUT)
        assert (done.returncode, done.stdout + done.stderr) == (0, b"")
    assert stored(daemon, "disk")["value"].endswith("%") and stored(daemon, "busiest")["rows"]
    assert len(stored(daemon, "load")["values"]) == 2


def test_a_scene_travels_through_a_remote_shell(start, tmp_path):
    """In ssh's place stands what it does at the far end: a shell, with the same input."""
    here, lobby = start(), start()
    (tmp_path / "ssh").write_text(f'#!/bin/sh\nshift\nSCANOUT_SOCKET={lobby.path} sh -c "$*"\n')
    (tmp_path / "ssh").chmod(0o755)
    Image.new("RGB", (9, 9), "red").save(tmp_path / "logo.png")
    here.ok("text", id="t", text="$(id) 'a'", y=40)
    for start_of_line in ["scanout --print image", "scanout dump"]:
        subprocess.run(guide_line(start_of_line), shell=True, env=shell_env(here, tmp_path),
                       cwd=tmp_path, check=True, timeout=TIMEOUT)
    assert lobby.ok("read", x=4, y=4)["color"] == "#ff0000"
    assert np.array_equal(lobby.pixels(y=10, h=100), here.pixels(y=10, h=100))
    assert lobby.pixels(y=10, h=100).any()


@pytest.fixture
def broker(tmp_path):
    """The options that reach a Mosquitto of the test's own, on loopback."""
    with Broker(tmp_path) as server:
        yield " ".join(server.options)


@pytest.mark.slow
def test_mqtt(daemon, broker):
    env = shell_env(daemon)

    def run(line):
        subprocess.run(line.replace("-h broker", broker), shell=True, env=env, check=True,
                       timeout=TIMEOUT)

    def pipeline(start_of_line):
        left, right = guide_line(start_of_line).replace("-h broker", broker).split(" | ")
        source = Background(*left.split())
        return source, Background(*right.split(), stdin=source.stdout, env=env)

    run(guide_line("scanout --print stat queue"))
    source, send = pipeline("mosquitto_sub -h broker -t screens")
    with source, send:
        wait_for(lambda: stored(daemon, "queue").get("value") == "17")
        run("""mosquitto_pub -h broker -q 1 -t screens/lobby/x -m '{"op":"stat"'""")
        run("scanout --print stat door value=open | jq . |"
            "mosquitto_pub -h broker -q 1 -t screens/lobby/door -s")
        wait_for(lambda: stored(daemon, "door").get("value") == "open")
        assert "ends too soon" in read_line(send.stderr)
