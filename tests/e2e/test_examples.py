"""The example dashboards, under a locale that writes decimal commas."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.cli import stored
from support.daemon import TIMEOUT, wait_for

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


def memory_percent():
    sizes = dict(line.split()[:2] for line in Path("/proc/meminfo").read_text().splitlines())
    return 100 - 100 * int(sizes["MemAvailable:"]) / int(sizes["MemTotal:"])


def disk_percent():
    usage = shutil.disk_usage("/")
    return 100 * usage.used / (usage.used + usage.free)


def test_monitor(start, run):
    daemon = start(size="640x360")
    assert run(daemon, "monitor.sh", "3", "0.05") == ""
    assert len(daemon.ok("list")["ids"]) == 9
    assert stored(daemon, "memory")["value"] == pytest.approx(memory_percent(), abs=20)
    assert stored(daemon, "disk")["value"] == pytest.approx(disk_percent(), abs=3)
    assert float(stored(daemon, "load")["value"]) == pytest.approx(os.getloadavg()[0], abs=3)
    history = stored(daemon, "history")["values"]
    assert len(history) == 3 and all(len(pair) == 2 and 0 <= sum(pair) <= 101 for pair in history)
    assert stored(daemon, "cpu")["value"] == pytest.approx(sum(history[-1]), abs=1)
    assert np.array(stored(daemon, "network")["values"]).min() >= 0
    table = stored(daemon, "busiest")
    assert table["columns"] == ["PID", "%CPU", "%MEM", "COMMAND"] and table["rows"]


def test_oled(start, run):
    daemon = start("--mono", size="128x64")
    assert run(daemon, "oled.sh", "1") == ""
    assert stored(daemon, "host")["text"] == os.uname().nodename
    percent = int(stored(daemon, "disk")["text"].rstrip("%"))
    assert percent == pytest.approx(disk_percent(), abs=3)
    screen = daemon.pixels()
    assert set(np.unique(screen)) == {0, 255}
    assert np.count_nonzero(screen[56, 28:96, 0]) == percent * 68 // 100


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


def test_slideshow(daemon, run, tmp_path):
    assert "no picture" in run(daemon, "slideshow.sh", ".", status=1)
    Image.new("RGB", (40, 30), "red").save(tmp_path / "a.png")
    Image.new("RGB", (40, 30), "blue").save(tmp_path / "b $(id) 1.5.PNG")
    (tmp_path / "c.jpg").write_text("not a picture")
    (tmp_path / "notes.txt").write_text("nor this")
    assert run(daemon, "slideshow.sh", ".", "0", "2").count("skipped") == 2
    assert stored(daemon, "caption")["text"] == "b $(id) 1.5"
    wait_for(lambda: daemon.ok("read", x=80, y=20)["color"] == "#0000ff")


def test_slideshow_shows_pictures_that_the_cli_converts(daemon, run):
    assert run(daemon, "slideshow.sh", EXAMPLES / "photos", "0", "1") == ""
    assert stored(daemon, "caption")["text"] == "noon"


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
