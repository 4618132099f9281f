"""Saved state: it comes back whole, or is set aside."""

import io
import json
import random
import resource
import shutil
import signal
import stat
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.daemon import STOPPED_CLOCK, TIMEOUT, b64, wait_for

FIXTURES = Path(__file__).parent / "state"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "state"


def png(color):
    file = io.BytesIO()
    Image.new("RGB", (4, 4), color).save(file, "png")
    return b64(file.getvalue())


def full_scene():
    return [
        {"op": "fill", "color": "linear-gradient(navy, teal)"},
        {"op": "rect", "x": 150, "y": 110, "w": 10, "h": 10, "color": "gold"},
        {"op": "theme", "name": "light", "area": [0, 20, 140, 100]},
        {"op": "load", "name": "dots", "format": "gray", "w": 2, "h": 1, "data": "AP8="},
        {"op": "load", "name": "old", "data": png("lime")},
        {"op": "rect", "id": "tiled", "w": "5%", "h": 8,
         "color": {"type": "pattern", "image": "dots"}},
        {"op": "image", "id": "named", "x": 10, "name": "old"},
        {"op": "unload", "name": "old"},
        {"op": "image", "id": "own", "x": 20, "data": png("red")},
        {"op": "chart", "id": "load", "values": [1, None, 2.5], "page": "b"},
        {"op": "log", "id": "log", "values": ["é \"quoted\""], "page": "a"},
        {"op": "show", "page": "b"},
    ]


def tree_scene():
    """What format 2 added."""
    return [
        {"op": "group", "id": "outer", "layout": "row", "page": "b", "label": ""},
        {"op": "group", "id": "inner", "group": "outer", "plate": True, "label": ""},
        {"op": "toggle", "id": "lamp", "group": "inner", "value": True, "owner": "/a.scanout"},
        {"op": "chart", "id": "timed", "page": "a", "values": [1, 2], "times": [1e9, 1e9 + 60]},
        {"op": "status", "id": "hosts", "page": "a", "rows": [["a", 1]], "map": "1=up:ok"},
        {"op": "display", "brightness": 0.5, "idle": 600},
    ]


def declared_scene():
    """What format 3 added. It is one declaration, whose objects are on page c."""
    times = [1768478400 - 120, 1768478400 - 60]
    return [
        {"op": "page", "id": "c", "for": "20s", "order": -1, "days": "mon-sun"},
        {"op": "show", "home": "c", "after": 90, "transition": "none"},
        {"op": "problem", "id": "trouble", "text": "Saved", "visible": False},
        *({"page": "c", **command} for command in [
            {"op": "stat", "id": "fed", "source": "x", "value": 3, "stale": True, "age": 60},
            {"op": "stat", "id": "pair", "rows": [["a", 1], ["b", 2]], "empty": "None:ok"},
            {"op": "qr", "id": "blank", "source": "y", "tile": True},
            {"op": "toggle", "id": "handled", "value": False, "handled": True, "enabled": False},
            {"op": "chart", "id": "net", "series": "in,out", "values": [[1, 2], [3, 4]],
             "times": times, "legend": "max", "override": {"out": {"mirror": True}}},
            {"op": "timeline", "id": "up", "name": "web", "value": "up", "window": "1h"},
            {"op": "heatmap", "id": "heat", "series": "a,b", "values": [[1, 2], [3, 4]]},
            {"op": "bars", "id": "disks", "rows": [["/", 40], ["/srv", 70]]},
            {"op": "pie", "id": "power", "rows": [["Oven", 600], ["Fridge", 90]]},
            {"op": "status", "id": "expected", "rows": [["db", "up"]], "expect": "db"},
            {"op": "items", "id": "shop", "rows": [["Milk"], ["Tea"]], "check": True},
            {"op": "agenda", "id": "family", "rows": [["2026-01-16T10:15", "", "Train"]]},
            {"op": "calendar", "id": "month", "rows": [["2026-01-20", "", "Party"]]}])]


def set_up_format(daemon, number):
    """What the fixture of that format was saved from, under STOPPED_CLOCK from format 3 on."""
    daemon.batch(full_scene() + tree_scene() * (number > 1))
    if number == 2:
        daemon.ok("set", id="timed", timed=False)  # Then, times gave a chart no time axis.
    if number > 2:
        daemon.ok("declare", owner="/c.scanout", commands=declared_scene())


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def set_aside(folder):
    return [files(path) for path in folder.glob("aside-*")]


def saved(start, folder, commands=None):
    daemon = start("--state", folder)
    daemon.batch([*(commands or full_scene()), {"op": "save"}])
    return daemon


@pytest.mark.parametrize("ending", ["save and kill", "stop", "quit"])
def test_everything_comes_back(start, folder, ending):
    daemon = start("--state", folder)
    daemon.batch(full_scene())
    picture, dump = daemon.pixels(), daemon.scene()
    if ending == "stop":
        daemon.stop()
    elif ending == "quit":
        daemon.ok("quit")
    else:
        daemon.ok("save")
        daemon.kill()
    again = start("--state", folder)
    assert (again.pixels() == picture).all() and again.scene() == dump
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {0o600}


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("format-*")), ids=lambda path: path.name)
def test_every_format_keeps_opening(start, folder, fixture):
    shutil.copytree(fixture, folder)
    number = int(fixture.name.removeprefix("format-"))
    clock = STOPPED_CLOCK if number > 2 else ()
    daemon, fresh = start(*clock, "--state", folder), start(*clock)
    set_up_format(fresh, number)

    def lasting(client):
        """Without the times that samples took from the clock."""
        return [{**command, "data": None, "times": command.get("id") == "load" or
                 command.get("times")}
                for command in client.scene()], client.ok("info")["brightness"]
    assert lasting(daemon) == lasting(fresh)
    assert abs(daemon.pixels().astype(int) - fresh.pixels()).max() <= 2
    assert not set_aside(folder)
    if number > 2:
        for client in daemon, fresh:
            client.batch([{"op": "theme", "area": None}, {"op": "show", "page": "c"}])
        assert abs(daemon.pixels().astype(int) - fresh.pixels()).max() <= 2
        daemon.ok("set", id="handled", value=True)
        assert daemon.ok("declare", owner="/c.scanout", commands=declared_scene())["made"] == []
        assert daemon.ok("get", id="handled")["object"]["value"] is True


def test_the_format_that_is_written_has_a_fixture(start, folder):
    saved(start, folder)
    number = json.loads((folder / "manifest.json").read_text())["format"]
    assert json.loads((FIXTURES / f"format-{number}/manifest.json").read_text())["format"] == number


def test_what_has_a_ttl_starts_expired(start, folder):
    saved(start, folder, [{"op": "stat", "id": "s", "value": 1, "ttl": "1h", "age": 600},
                          {"op": "stat", "id": "timeless", "value": 1},
                          {"op": "pixel", "id": "p", "ttl": "1h"}]).stop()
    daemon = start("--state", folder)
    daemon.ok("stat", id="s", label="No value", ttl="1h")
    assert daemon.ok("list")["ids"] == ["s", "timeless"]
    assert [daemon.ok("get", id=name)["stale"] for name in ("s", "timeless")] == [True, False]
    assert 599 <= daemon.ok("get", id="s")["age"] < 3600
    daemon.ok("set", id="s", value=1)
    assert not daemon.ok("get", id="s")["stale"]


def test_the_canvas_stays_top_left_at_another_size_and_loses_nothing(start, folder):
    daemon = saved(start, folder, [{"op": "fill", "color": "linear-gradient(90deg, black, white)"},
                                   {"op": "pixel", "x": 159, "y": 119, "color": "red"},
                                   {"op": "pixel", "id": "middle", "x": "50%", "color": "lime"}])
    before = daemon.pixels()
    daemon.stop()
    small = start("--state", folder, size="40x30")
    small.ok("pixel", y=1, color="blue")
    small.stop()
    after = start("--state", folder, size="256x200").pixels()
    assert (after[2:120, :160] == before[2:]).all()
    assert after[1, 0].tolist() == [0, 0, 255] and after[0, 128].tolist() == [0, 255, 0]
    assert abs(after[150, :, 0] - np.arange(256)).max() <= 1


def test_only_changed_parts_are_written_and_old_ones_go(start, folder):
    daemon = saved(start, folder)
    (folder / "notes.txt").write_text("mine")
    before = {path.name: path.stat().st_mtime_ns for path in folder.iterdir()}
    daemon.batch([{"op": "set", "id": "load", "value": 3}, {"op": "save"}])
    after = {path.name: path.stat().st_mtime_ns for path in folder.iterdir()}
    written = {Path(name).suffix for name in after if after[name] != before.get(name)}
    assert written <= {".json", ".jsonl"} and ".jsonl" in written and len(after) == len(before)


def last_save_time(daemon):
    """In seconds since the start."""
    info = daemon.ok("info")
    return info["save"] and round(info["uptime"] - info["save"]["age"])


def test_new_objects_are_saved_soon_and_values_at_the_autosave(start, folder):
    daemon = start(*STOPPED_CLOCK, "--state", folder)

    def expect(seconds, saved_at, **command):
        daemon.ok(**command or {"op": "ping"})
        daemon.advance(seconds)
        wait_for(lambda: last_save_time(daemon) == saved_at)

    expect(1, None, op="stat", id="s", value="first")
    expect(1, 2)
    expect(30, 2, op="stat", id="another")
    expect(30, 62)
    expect(100, 62, op="stat", id="s", value="second")
    expect(100, 62, op="text", id="notice", text="It would not outlast a restart", ttl=5)
    assert not any(b"second" in data for data in files(folder).values())
    expect(700, 962)
    assert any(b"second" in data for data in files(folder).values())


def test_a_small_change_rewrites_a_small_part_of_the_canvas(start, folder):
    daemon = start("--state", folder, size="160x640")
    daemon.batch([{"op": "fill", "color": "conic-gradient(red, blue)"}, {"op": "save"}])
    before = set(folder.glob("*.png"))
    daemon.batch([{"op": "rect", "y": 200, "w": 9, "h": 9}, {"op": "save"}])
    assert len(before) == 10 and len(set(folder.glob("*.png")) - before) == 1


@pytest.mark.parametrize("fill", [
    lambda n: {"op": "log", "id": "l", "history": 10000, "value": f"{n:1000}"},
    lambda n: {"op": "status", "id": "s", "name": f"host {n}", "value": f"{n:x>24000}"},
    lambda n: {"op": "chart", "id": f"c{n}", "history": 3000, "values": [[n + 1 / 3] * 16] * 3000},
], ids=["log", "status", "charts"])
@pytest.mark.slow
def test_whatever_is_accepted_is_saved_and_restored(start_plain, folder, fill):
    options = *STOPPED_CLOCK, "--state", folder, "--memory", "16M"
    daemon = start_plain(*options)
    # With a stopped clock each line gets a frame, so the first ones go in batches.
    count = next((n for n in range(0, 10000, 50)
                  if not daemon.ask(list(map(fill, range(n, n + 50))))["ok"]), 10000)
    count = next((n for n in range(count, 10000) if not daemon.ask(fill(n))["ok"]), 10000)

    assert count > 10 and daemon.ok("info")["stats"]["memory"] > 8 << 20
    daemon.ok("save")
    first = files(folder)
    daemon.stop()
    again = start_plain(*options)
    again.ok("save")
    assert not set_aside(folder) and files(folder) == first


@pytest.mark.slow
def test_send_takes_a_dump_that_is_larger_than_a_line(start_plain):
    source, copy = (start_plain("--memory", "400M") for _ in range(2))
    for first in range(0, 10000, 500):
        source.batch({"op": "log", "id": "l", "history": 10000, "value": f"{n:4000}" * (n % 99 > 0)}
                     for n in range(first, first + 500))
    copy.cli("send", stdin=source.cli("dump").stdout)
    assert copy.scene() == source.scene() and len(copy.scene()) > 9000


@pytest.mark.parametrize("how", ["deleted", "moved", "replaced", "emptied"])
@pytest.mark.parametrize("ending", ["save", "quit"])
def test_saving_follows_the_path_when_the_folder_goes(start, folder, how, ending):
    daemon = saved(start, folder)
    picture = daemon.pixels()
    if how == "emptied":
        for path in folder.iterdir():
            path.unlink()
    elif how == "deleted":
        shutil.rmtree(folder)
    else:
        folder.rename(folder.with_suffix(".bak"))
    if how == "replaced":
        folder.mkdir()
    daemon.ok(ending)
    daemon.kill()
    assert (start("--state", folder).pixels() == picture).all()


def test_a_folder_that_cannot_be_made_again_is_not_said_to_hold_a_save(start, tmp_path):
    (tmp_path / "disk").mkdir()
    daemon = saved(start, tmp_path / "disk/state")
    shutil.rmtree(tmp_path / "disk")
    assert "no earlier save" in daemon.refused("save")["message"]
    assert b"failing saves" in daemon.cli("health", status=1).stdout
    (tmp_path / "disk").mkdir()
    daemon.ok("save")
    daemon.cli("health")


@pytest.mark.parametrize("behind", [0, 3600])
def test_a_restored_age_follows_a_clock_that_is_set_late(start, folder, behind):
    daemon = start(*STOPPED_CLOCK, "--state", folder)
    daemon.ok("stat", id="s", value=1, ttl=60)
    daemon.stop()
    for days in 0, 3:
        daemon = start("--clock", f"2026-01-15T{12 - behind // 3600}:00:22Z", "--state", folder)
        assert daemon.ok("get", id="s")["age"] == (None if behind else 22)
        daemon.ok("advance", wall=1768478400 + days * 86400 - (not days) * 9000)
        daemon.ok("save")
        age = daemon.ok("get", id="s")["age"]
        daemon.stop()
    assert age == 3 * 86400


def test_power_brightness_and_idle_come_back(start, folder):
    saved(start, folder, [{"op": "display", "power": False, "brightness": 0.4, "idle": 300}]).kill()
    info = start("--state", folder).ok("info")
    assert (info["power"], info["brightness"], info["idle"]) == (False, 0.4, 300)


@pytest.mark.parametrize("dark", [{"power": False}, {"brightness": 0}])
@pytest.mark.parametrize("repeated", [False, True])
def test_restored_darkness_ends_unless_a_script_asks_again(start, folder, dark, repeated):
    def is_dark():
        return daemon.ok("info").items() >= dark.items()
    daemon = start(*STOPPED_CLOCK, "--state", folder)
    daemon.ok("display", **dark)
    daemon.stop()
    daemon = start("--clock", "2026-01-15T22:00:00Z", "--state", folder)
    if repeated:
        daemon.ok("display", **dark)
    daemon.advance(4 * 3600 - 1)
    assert is_dark()
    daemon.advance(2)
    assert is_dark() == repeated


def test_a_full_disk_is_an_io_error_and_the_last_save_stands(start, folder):
    daemon = saved(start, folder)
    before = files(folder)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (20000, resource.RLIM_INFINITY))
    daemon.ok("load", name="a", format="gray", w=1, h=1, data="AA==")
    daemon.ok("load", name="big", format="gray", w=200, h=200, data=b64(bytes(40000)))
    error = daemon.refused("save")
    assert error["code"] == "io" and "too large" in error["message"]
    assert files(folder) == before
    daemon.ok("unload", name="big")
    daemon.ok("save")


def test_two_daemons_cannot_share_a_folder(start, build, folder, tmp_path):
    start("--state", folder)
    second = subprocess.run([build / "scanoutd", "--output", "headless", "--state", folder,
                             "--socket", tmp_path / "s"], capture_output=True, timeout=TIMEOUT)
    assert second.returncode == 1 and b"another scanoutd" in second.stderr


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def from_the_future(path):
    path.write_text(json.dumps({**json.loads(path.read_text()), "format": 99}))


@pytest.mark.parametrize("pattern, damage, cause", [
    ("*.jsonl", Path.unlink, "No such file"), ("manifest.json", Path.unlink, "No such file"),
    ("manifest.json", lambda path: path.write_bytes(b""), "not a manifest"),
    ("manifest.json", lambda path: path.write_bytes(bytes(200)), "not a manifest"),
    ("manifest.json", from_the_future, "format 99"),
])
def test_damaged_state_is_set_aside_whole(start, folder, pattern, damage, cause):
    saved(start, folder).stop()
    damage(next(folder.glob(pattern)))
    damaged = files(folder)
    daemon = start("--state", folder)
    [problem] = daemon.scene()
    assert problem["op"] == "problem" and cause in problem["text"] and cause in daemon.log()
    daemon.batch([{"op": "pixel", "id": "a"}, {"op": "save"}])
    assert set_aside(folder) == [damaged]


@pytest.mark.parametrize("band", [0, 1, 2])
def test_a_damaged_band_costs_that_band_alone(start, folder, band):
    daemon = start(*STOPPED_CLOCK, "--state", folder, size="160x150")
    daemon.batch([{"op": "fill", "color": "navy"}, {"op": "theme", "strip": False},
                  {"op": "line", "points": "0,0 159,149", "color": "gold"},
                  {"op": "circle", "id": "c", "x": 99, "y": 9, "r": 5}])
    expected = daemon.pixels().copy()
    daemon.stop()
    flip_a_bit(folder / json.loads((folder / "manifest.json").read_text())["canvases"][0][band])
    damaged = files(folder)
    rows = expected[64 * band:64 * band + 64]
    rows[(rows[..., 2] < 128)] = [0, 0, 128]
    start("--state", folder, size="160x150").kill()  # A second power cut, before any save.
    daemon = start(*STOPPED_CLOCK, "--state", folder, size="160x150")
    assert (daemon.pixels() == expected).all() and damaged in set_aside(folder)
    assert b"set aside in aside-" in daemon.cli("health", status=1).stdout
    daemon.advance(86400)
    daemon.cli("health")


@pytest.mark.parametrize("part, lost", [("*.jsonl", "log"), ("*.image", "own")])
def test_a_damaged_line_or_image_costs_its_object_alone(start, folder, part, lost):
    commands = [c for c in full_scene() if c["op"] not in ("load", "unload") and
                c.get("id") not in ("tiled", "named")]
    daemon = saved(start, folder, commands)
    whole = daemon.scene()
    daemon.stop()
    [path] = folder.glob(part)
    path.write_bytes(path.read_bytes().replace(b"quoted", b"quotes").replace(b"IDAT", b"IDAS"))
    daemon = start("--state", folder)
    assert daemon.scene()[:-2] == [c for c in whole if c.get("id") != lost][:-1]
    daemon.batch([*commands, {"op": "save"}])
    daemon.stop()
    assert lost in start("--state", folder).ok("list")["ids"] and len(set_aside(folder)) == 1


def test_state_that_no_longer_fits_is_kept_too(start, folder):
    big = {"op": "load", "name": "big", "format": "gray", "w": 2000, "h": 2000,
           "data": b64(bytes(4000000))}
    saved(start, folder, [big, {"op": "pixel", "id": "small"}]).stop()
    whole = files(folder)
    daemon = start("--state", folder, "--memory", "2M")
    assert daemon.ok("list")["ids"] == ["small", "saved-state"] and "memory" in daemon.log()
    assert set_aside(folder) == [whole]


@pytest.fixture(scope="module")
def ends_in_restore(tmp_path_factory):
    """A library that ends the daemon as it decodes the canvas, in the way that $ENDING says."""
    library = tmp_path_factory.mktemp("preload") / "ending.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, FIXTURES / "ending.c"], check=True)
    return library


@pytest.mark.parametrize("ending, counts", [("crash", True), ("abort", True), ("outside", False)])
def test_only_its_own_failures_count_against_the_state(start_plain, plain_build, folder, tmp_path,
                                                       ends_in_restore, ending, counts):
    saved(start_plain, folder).stop()

    def fail_to_start(number):
        done = subprocess.run(
            [plain_build / "scanoutd", "--output", "headless", "--state", folder, "--socket", "s"],
            env={"LD_PRELOAD": str(ends_in_restore), "ENDING": ending, "SIGNAL": str(int(number))},
            cwd=tmp_path, timeout=TIMEOUT)
        assert done.returncode < 0

    for _ in range(2):
        fail_to_start(signal.SIGKILL)
        daemon = start_plain("--state", folder)
        assert daemon.ok("list")["ids"]
        daemon.stop()
    for number in [signal.SIGABRT, signal.SIGABRT] + [signal.SIGKILL] * 2 * (not counts):
        fail_to_start(number)
    assert ("tiled" in start_plain("--state", folder).ok("list")["ids"]) != counts
    assert len(set_aside(folder)) == counts


def generation(number):
    """A scene whose canvas, image and objects each tell its number."""
    noise = random.Random(number).randbytes(96 * 96 * 3 - 1)
    return [{"op": "load", "name": "noise", "format": "rgb", "w": 96, "h": 96,
             "data": b64(bytes([number]) + noise)},
            {"op": "image", "name": "noise"}, {"op": "image", "id": "i", "name": "noise", "x": 100},
            *({"op": "pixel", "id": f"p{i}", "y": 110, "z": number} for i in range(20))]


@pytest.mark.slow
def test_a_kill_during_a_save_leaves_the_old_scene_or_the_new(start_plain, folder):
    rng, outcomes, current = random.Random(6), [0, 0], 0
    daemon = saved(start_plain, folder, generation(0))
    began = time.monotonic()
    daemon.batch([*generation(255), {"op": "save"}])
    daemon.batch([*generation(0), {"op": "save"}])
    window = (time.monotonic() - began) / 2
    for number in range(1, 201):
        daemon.batch(generation(number))
        daemon.write({"op": "save"})
        time.sleep(rng.uniform(0, window))
        daemon.kill()
        daemon = start_plain("--state", folder)
        row = daemon.pixels()[0, :, 0]
        found = {row[0], row[100], *(command["z"] for command in daemon.ok("dump")["commands"][1:])}
        assert found in ({current}, {number}) and len(daemon.ok("list")["ids"]) == 21
        # The window follows the time that a save takes, so that kills fall on both sides.
        outcomes[number in found] += 1
        window *= 0.9 if number in found else 1.1
        current = int(found.pop())
    assert not set_aside(folder) and min(outcomes) > 20
