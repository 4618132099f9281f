"""scanoutd as a process: its socket, its options, and how it starts and ends."""

import json
import os
import signal
import stat
import subprocess

import pytest
from PIL import Image

from support.daemon import TIMEOUT, Daemon


def run(build, *words, **settings):
    return subprocess.run([build / "scanoutd", "--output", "headless", *map(str, words)],
                          capture_output=True, text=True, timeout=TIMEOUT, **settings)


def test_a_live_daemon_keeps_its_socket(daemon, build):
    second = run(build, "--socket", daemon.path)
    assert second.returncode == 1 and str(daemon.path) in second.stderr
    assert daemon.connect().ok("ping")
    assert stat.S_IMODE(daemon.path.stat().st_mode) == 0o660


def test_a_dead_daemon_s_socket_is_replaced(daemon, build):
    daemon.kill()
    assert daemon.path.exists()
    Daemon(build, daemon.folder).stop()
    assert not daemon.path.exists()


def test_a_file_in_the_socket_s_place_is_left_alone(build, tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert run(build, "--socket", tmp_path / "notes").returncode == 1
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize("words, cause", [
    (["--size", "big"], "WxH"), (["--rotate", "45"], "90"), (["--memory", "lots"], "64M"),
    (["--autosave", "0"], "duration"), (["--frob"], "--frob"),
    (["--direct", "--state", "folder"], "--state"), (["--format", "rgb"], "xrgb8888"),
    (["--direct", "--rotate", "90"], "--rotate"), (["--direct", "--mono"], "--mono"),
    (["--direct", "--format", "rgb565"], "--format"),
])
def test_wrong_usage_names_its_cause(build, tmp_path, words, cause):
    done = run(build, "--socket", "s", *words, cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr


def test_quit_answers_after_the_socket_is_gone(daemon):
    daemon.ok("quit")
    assert not daemon.path.exists() and daemon.process.wait(TIMEOUT) == 0


def test_a_command_gets_a_private_socket_and_gives_its_status(build, tmp_path):
    script = f"""{build}/scanout fill color=teal; echo "$SCANOUT_SOCKET"
                 ls /proc/$$/fd > {tmp_path}/descriptors; exit 7"""
    done = run(build, "--size", "8x6", "--screenshot", tmp_path / "end.png", "--", "sh", "-c",
               script, env={**os.environ, "SCANOUT_SOCKET": str(tmp_path / "unused")})
    assert done.returncode == 7
    assert Image.open(tmp_path / "end.png").getcolors() == [(48, (0, 128, 128))]
    assert "unused" not in done.stdout and not os.path.exists(done.stdout.strip())
    # The shell keeps its own copies from 10 up.
    assert [fd for fd in (tmp_path / "descriptors").read_text().split() if len(fd) == 1] == [
        "0", "1", "2"]


def test_a_command_that_cannot_run_or_is_killed(build):
    missing = run(build, "--", "no-such-program")
    assert missing.returncode == 127 and "no-such-program" in missing.stderr
    assert run(build, "--", "sh", "-c", "kill -9 $$").returncode == 128 + signal.SIGKILL


def test_a_scene_file_is_read_as_people_write_it(start, tmp_path):
    scene = tmp_path / "scene.json"
    scene.write_bytes(b'\xef\xbb\xbf{\r\n  "op": "fill",\r\n  "color": "red"\r\n}\r\n\r\n'
                      b'{"op": "circle"}\r\n[{"op": "pixel"},\r\n {"op": "pixel", "x": 1}]')
    daemon = start("--scene", scene)
    assert daemon.pixels()[0, :3].tolist() == [[255] * 3, [255] * 3, [255, 0, 0]]
    assert f"{scene}:6: circle needs r" in daemon.log()


@pytest.mark.parametrize("indent", [None, 2])
def test_a_dump_is_a_scene_file(start, tmp_path, indent):
    first, scene = start(), tmp_path / "scene.json"
    first.batch([{"op": "theme", "name": "light"}, {"op": "circle", "id": "c", "r": 40}])
    text = json.dumps(first.ok("dump"), indent=indent)
    scene.write_text(text + '\n[{"op": "ping"},\n {"op": "circle"}]')
    second = start("--scene", scene)
    assert second.scene() == first.scene() and second.ok("list")["ids"] == ["c"]
    line = len(text.splitlines()) + 1
    assert f"{scene}:{line}: command 2 of the array: circle needs r" in second.log()


def test_a_scene_file_in_utf_16_gets_one_message(build, tmp_path):
    (tmp_path / "scene").write_text('{"op": "fill"}\n' * 3, "utf-16")
    [message] = run(build, "--scene", tmp_path / "scene", "--", "true").stderr.splitlines()
    assert "iconv" in message


def test_info(start):
    info = start("--rotate", 90, "--memory", "64M", env={"SCANOUT_SIMD": "scalar"}).ok("info")
    assert {name: info[name] for name in ["protocol", "width", "height", "output", "simd"]} == {
        "protocol": 1, "width": 120, "height": 160, "output": "headless", "simd": "scalar"}
    assert info["limits"]["memory"] == 64 << 20
    assert {"version", "refresh", "format", "connected", "power", "page"} <= set(info)
