"""The example scripts, under a locale that writes decimal commas."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support.cli import stored
from support.daemon import TIMEOUT

EXAMPLES = Path(__file__).parents[2] / "client/examples"

pytestmark = pytest.mark.xdist_group("examples")


@pytest.fixture
def run(german, tmp_path):
    def run_example(daemon, name, *arguments, stdin=None, status=0):
        env = {**daemon.env, **german, "PATH": f"{daemon.build}:{os.environ['PATH']}"}
        done = subprocess.run([EXAMPLES / name, *arguments], env=env, cwd=tmp_path, input=stdin,
                              capture_output=True, text=True, timeout=TIMEOUT)
        assert done.returncode == status, done.stderr
        return done.stderr

    return run_example


def test_departures(start, run):
    daemon = start(size="640x360")
    assert run(daemon, "departures.sh") == ""
    assert len(stored(daemon, "departures")["rows"]) == 7
    data = {"station": "$(id)", "departures": [
        {"time": "10:05", "line": "B", "to": 'a "b"', "platform": 2, "delay": 3},
        {"time": "09:00", "line": "A", "to": "file=/x", "cancelled": True}]}
    assert run(daemon, "departures.sh", "-", stdin=json.dumps(data)) == ""
    assert "no data" in run(daemon, "departures.sh", "-", stdin="", status=1)
    assert stored(daemon, "station")["text"] == "$(id)"
    assert stored(daemon, "departures")["rows"] == [
        ["09:00", "A", "file=/x", None, "Cancelled"], ["10:05", "B", 'a "b"', 2, "3 min late"]]


def test_splash(daemon, run):
    daemon.ok("fill", color="teal")
    before = daemon.pixels()
    assert run(daemon, "splash.sh", "40", "it's 'late'") == ""
    assert stored(daemon, "splash-message")["text"] == "it's 'late'"
    assert stored(daemon, "splash-level")["w"] == "20%"
    assert daemon.ok("read")["color"] != "#008080"
    assert "whole number" in run(daemon, "splash.sh", "4,5", status=2)
    assert run(daemon, "splash.sh", "100") == ""
    assert np.array_equal(daemon.pixels(), before)


def test_python_on_the_bare_socket(daemon, run):
    assert run(daemon, "socket_client.py") == ""
    screen = daemon.pixels()
    assert tuple(screen[0, 0]) == pytest.approx((0x11, 0x22, 0x33), abs=1)
    assert screen[40:, :20, 2].max() > 150 and screen[40:, 140:, 0].max() > 150
