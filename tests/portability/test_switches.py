"""The make switches, and the smallest build that they give."""

import json
import os
import re
import shlex
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from support.daemon import TIMEOUT, Daemon, b64
from support.machine import linked_libraries, unavailable
from support.make import ROOT, attempt_make, make

SWITCHES = re.findall(r"^SWITCHES \+= (\w+)", (ROOT / "mk/switches.mk").read_text(), re.M)
SHAPES = {"fill", "clear", "pixel", "rect", "circle", "ellipse", "arc", "line", "polygon", "path",
          "flood", "mesh"}
CLOCK = "--clock", "2026-01-01T12:00:00Z"
PAINTS = ["linear-gradient(135deg, red, #0f08 40%, blue)", "radial-gradient(white, navy)",
          "conic-gradient(gold, teal, gold)", {"type": "pattern", "image": "dots"}]


@pytest.fixture(scope="module")
def smallest(plain_build):
    if not (plain_build / "smallest/scanoutd").exists():
        unavailable("there is no smallest build: run `make smallest`")
    return plain_build / "smallest"


@pytest.fixture
def small(smallest, tmp_path):
    daemon = Daemon(smallest, tmp_path, *CLOCK, size="320x240")
    yield daemon
    daemon.stop()


@pytest.fixture(scope="module")
def scratch(plain_build, smallest, tmp_path_factory):
    """A build folder that has every object already, so that a configuration costs only its link."""
    folder = tmp_path_factory.mktemp("switches")
    for build in smallest, plain_build:
        shutil.copytree(build / "obj", folder / "obj", dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("tests", "version.o"))
    return folder


def configuration(program):
    """The switches that --version calls on, and those that it calls off."""
    lines = subprocess.check_output([program, "--version"], text=True).splitlines()
    assert re.fullmatch(r"scanoutd [\d.]+", lines[0])
    lists = dict(line.split(": ") for line in lines[1:])
    return tuple(set(lists[name].upper().split()) - {"NOTHING"} for name in ("with", "without"))


def test_the_default_is_everything(plain_build):
    assert configuration(plain_build / "scanoutd") == (set(SWITCHES), set())


def test_the_smallest_links_three_libraries(smallest):
    assert configuration(smallest / "scanoutd") == (set(), set(SWITCHES))
    assert linked_libraries(smallest / "scanoutd") == {"cjson", "drm", "event_core"}


def test_the_cli_links_one_library_in_any_build(plain_build):
    assert linked_libraries(plain_build / "scanout") == {"cjson"}


@pytest.mark.parametrize("line, switch", [
    ("rect r w:=.a h=1", "JQ"), ("image i url=http://127.0.0.1/", "HTTP"),
    ("path p file=w format=ics", "ICAL"), ("path p file=w format=feed", "FEED")])
def test_the_smallest_runner_runs_commands_and_names_what_it_lacks(small, tmp_path, line, switch):
    assert linked_libraries(small.build / "scanout-runner") == {"cjson", "event_core"}
    (tmp_path / "w").write_text("path p exec='echo M0 0H9V9H0z' every=1h color=red")
    small.cli("run", "--once", tmp_path / "w")
    assert small.ok("read", x=4, y=4)["color"] == "#ff0000"
    (tmp_path / "w").write_text(line)
    done = small.cli("run", "--once", tmp_path / "w", status=1)
    assert f"WITH_{switch}=yes" in done.stderr.decode()


def test_the_smallest_draws_the_right_pixels(small):
    small.ok("fill", color="linear-gradient(to right, black, #ff0000)")
    small.ok("rect", id="r", x=10, y=20, w=30, h=40, color="#00ff80")
    wanted = np.zeros((240, 320, 3))
    wanted[:, :, 0] = (np.arange(320) + 0.5) / 320 * 255
    wanted[20:60, 10:40] = (0, 255, 128)
    assert np.abs(small.pixels() - wanted).max() <= 1.5


def test_the_smallest_has_every_paint(small, start_plain):
    full = start_plain(size="320x240")
    for paint in PAINTS:
        for daemon in small, full:
            daemon.ok("load", name="dots", format="gray", w=2, h=1, data=b64(b"\x20\xe0"))
            daemon.ok("circle", x=160, y=120, r=100, color=paint)
        assert np.array_equal(small.pixels(), full.pixels()), paint


def test_each_op_works_as_in_the_full_build_or_names_its_switch(small, start_plain, tmp_path):
    full = start_plain(*CLOCK, size="320x240")
    Image.new("RGB", (8, 8), "red").save(tmp_path / "photo.jpg")
    examples = re.findall(r"^    scanout (.*)", (ROOT / "docs/reference.md").read_text(), re.M)
    drawn, refused = set(), {}
    for words in map(shlex.split, examples):
        printed = subprocess.run([small.build / "scanout", "--print", *words], cwd=tmp_path,
                                 stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT)
        if printed.returncode or words[0] in ("subscribe", "quiet", "save", "quit", "ask"):
            continue
        command = json.loads(printed.stdout)
        reply = small.ask(command)
        if reply["ok"]:
            assert full.ask(command)["ok"], words
            assert np.array_equal(small.pixels(), full.pixels()), words
            drawn.add(words[0])
        elif reply["error"]["code"] != "not_found":
            assert reply["error"]["code"] == "unsupported", (words, reply)
            refused[words[0]] = re.search(r"WITH_(\w+)=yes", reply["error"]["message"])[1]
    assert drawn >= SHAPES
    widgets = ["stat", "bar", "gauge", "chart", "log", "table", "clock", "button"]
    assert refused.items() >= {"qr": "QR", "image": "JPEG", "load": "JPEG", "screenshot": "PNG",
                               **dict.fromkeys(["text", "measure", *widgets], "TEXT")}.items()


@pytest.mark.parametrize("kind", ["png", "jpeg", "webp", "gif"])
def test_a_codec_that_is_left_out_names_its_switch(small, tmp_path, kind):
    Image.new("RGB", (8, 8), "red").save(tmp_path / f"a.{kind}")
    error = small.refused("image", data=b64((tmp_path / f"a.{kind}").read_bytes()))
    assert error["code"] == "unsupported" and f"WITH_{kind.upper()}=yes" in error["message"]


@pytest.mark.parametrize("option, switch", [("--state", "STATE"), ("--screenshot", "PNG")])
def test_an_option_that_is_left_out_names_its_switch(smallest, tmp_path, option, switch):
    done = subprocess.run([smallest / "scanoutd", "--output", "headless", option, tmp_path / "x",
                           "--", "true"], capture_output=True, text=True, timeout=TIMEOUT)
    assert done.returncode == 1 and f"WITH_{switch}=yes" in done.stderr
    assert not os.listdir(tmp_path)


@pytest.mark.xdist_group("switches")
@pytest.mark.parametrize("switch", SWITCHES)
def test_each_switch_can_be_off_alone(plain_build, scratch, switch):
    text = (ROOT / "mk/switches.mk").read_text()
    in_runner = re.search(rf"^{switch}\.sources = .*client/runner", text, re.M)
    program = "scanout-runner" if in_runner else "scanoutd"
    make(scratch, f"WITH_{switch}=no", "LDFLAGS=-s", scratch / "scanoutd", scratch / program)
    dependents = re.findall(rf"^(\w+)\.needs = {switch}$", text, re.M)
    assert configuration(scratch / "scanoutd")[1] == {switch, *dependents}
    assert linked_libraries(scratch / program) < linked_libraries(plain_build / program)


@pytest.mark.xdist_group("switches")
def test_install_takes_what_was_built(scratch, tmp_path):
    make(scratch, "WITH_ALL=no", "WITH_PNG=1")
    make(scratch, "install", f"PREFIX={tmp_path}")
    assert configuration(tmp_path / "bin/scanoutd")[0] == {"PNG"}
    assert not (tmp_path / "lib/systemd").exists(), "its units would wait for a notification"


@pytest.mark.parametrize("arguments, advice", [
    (["WITH_JPG=no"], "there is no switch WITH_JPG; the switches are WITH_ALL WITH_TEXT"),
    (["WITH_JPEG=maybe"], 'WITH_JPEG must be yes or no, got "maybe"'),
    (["WITH_ALL=no", "WITH_STATE=yes"], "WITH_STATE=yes needs WITH_PNG=yes"),
])
def test_a_mistaken_switch_stops_make(tmp_path, arguments, advice):
    done = attempt_make(tmp_path, *arguments)
    assert done.returncode and advice in done.stdout and not os.listdir(tmp_path)


def test_the_manual_lists_every_switch():
    rows = re.findall(r"^\| `WITH_(\w+)`", (ROOT / "docs/building.md").read_text(), re.M)
    assert sorted(rows) == sorted(SWITCHES)
