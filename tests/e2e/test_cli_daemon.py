"""One command at a time: finding the daemon, queries, pictures and mesh steps."""

import fcntl
import io
import json
import os
import pty
import re
import shutil
import signal
import socket
import struct
import subprocess
import tempfile
import termios

import numpy as np
import pytest
from PIL import Image

from support.cli import Background, is_printable, read_line, stored
from support.daemon import TIMEOUT, wait_for


def test_success_is_silent_and_a_refusal_is_not(daemon):
    done = daemon.cli("rect", "w=10", "h=10", "color=teal")
    assert done.stdout + done.stderr == b""
    assert daemon.cli("read", "x=5", "y=5", "color").stdout == b"#008080\n"
    done = daemon.cli("circle", "r=-3", status=1)
    assert (done.stdout, done.stderr) == (b"", b"scanout: r must be 0 or more, got -3\n")
    assert b"nothing" in daemon.cli("set", "nothing", "1", status=1).stderr
    assert daemon.cli("quiet").stdout == b""


def test_queries_print_json_or_one_bare_result(daemon):
    daemon.batch([{"op": "stat", "id": "a b", "value": 3.5}, {"op": "stat", "id": "c\x1b[2J"}])
    assert json.loads(daemon.cli("info").stdout)["height"] == 120
    assert daemon.cli("info", "width").stdout == b"160\n"
    assert daemon.cli("info", "limits.line").stdout == b"33554432\n"
    assert daemon.cli("get", "a b", "object.value").stdout == b"3.5\n"
    assert daemon.cli("list", "ids").stdout == b"a b\nc?[2J\n"
    assert is_printable(daemon.cli("list").stdout)
    assert b'did you mean "width"' in daemon.cli("info", "widht", status=1).stderr


def test_output_that_cannot_be_written_fails(daemon):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([daemon.build / "scanout", "info"], env=daemon.env, stdout=full,
                              stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"No space left" in done.stderr


@pytest.mark.parametrize("words", ["send <&-", "feed stat s <&-", "info >&-"])
def test_a_closed_standard_stream_is_an_error_and_not_the_socket(daemon, words):
    done = subprocess.run(["sh", "-c", f'exec "$0" {words}', daemon.build / "scanout"],
                          env=daemon.env, capture_output=True, timeout=TIMEOUT)
    assert done.returncode == 1 and b"Bad file descriptor" in done.stderr


def test_a_named_socket_has_no_fallback(start, tmp_path):
    users = {"XDG_RUNTIME_DIR": str(tmp_path)}
    user = start()
    (tmp_path / "scanout.sock").symlink_to(user.path)
    user.cli("ping", env={**users, "SCANOUT_SOCKET": ""})
    absent = str(tmp_path / "absent")
    assert absent.encode() in user.cli("ping", env={**users, "SCANOUT_SOCKET": absent},
                                       status=3).stderr
    user.cli("--socket", absent, "ping", env=users, status=3)
    user.cli(f"--socket={user.path}", "ping", env={"SCANOUT_SOCKET": absent})


def test_no_daemon_and_waiting_for_one(cli, daemon):
    for words in ["ping", "send", "batch", "events", "preview", "feed stat s", "--wait 30ms ping"]:
        assert b"no daemon at" in cli.run(*words.split(), status=3).stderr
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(cli.path))
    with Background(cli.program, "--wait", "2m", "stat", "s", "1", env=cli.env) as waiting:
        cli.run("ping", status=3)
        cli.path.unlink()
        cli.path.symlink_to(daemon.path)
        assert waiting.finish() == 0
    assert stored(daemon, "s")["value"] == "1"


def test_a_daemon_that_never_answers_times_out(cli):
    big = json.dumps({"op": "text", "text": "x" * (4 << 20)})
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(cli.path))
        # The first clients connect and wait for a reply, and the rest find the queue full.
        server.listen(6)
        for words, stdin in [("ping", ""), ("send", '{"op":"ping"}'), ("send", big),
                             ("batch", "ping"), ("feed stat s", "1"), ("events", ""),
                             ("preview", "")] * 2:
            done = cli.run("--timeout=20ms", *words.split(), stdin=stdin, status=3)
            assert b"has not answered in 0.02 s" in done.stderr, words
    assert "needs a duration" in cli.fault("ping", "--timeout=-1", status=2)


def test_the_timeout_does_not_count_while_nothing_is_asked(cli):
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(cli.path))
        server.listen()
        with Background(cli.program, "--timeout=1ms", "send", env=cli.env) as send:
            with pytest.raises(subprocess.TimeoutExpired):
                send.wait(0.1)
            assert send.finish() == 0


@pytest.mark.parametrize("words, stdin, members, printed", [
    ("stat s 1", "", {}, ["warning: odd?"]),
    ("send", '\n{"op":"ping"}', {}, ["stdin:2: warning: odd?"]),
    ("batch", "ping\n\nping\nping", {"applied": 3, "warnings": [
        {"index": 1, "message": "a"}, {"index": 2, "message": "b"}]},
     ["stdin:3: warning: a", "stdin:4: warning: b"]),
    ("feed text t", "a\nb\n", {}, ["stdin:1: warning: odd?"]),
], ids=["op", "send", "batch", "feed"])
def test_a_warning_goes_to_stderr_with_status_0(cli, words, stdin, members, printed):
    reply = json.dumps({"ok": True, "warning": "odd\x1b", **members}).encode() + b"\n"
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(cli.path))
        server.listen()
        server.settimeout(TIMEOUT)
        with Background(cli.program, *words.split(), env=cli.env) as client:
            client.stdin.write(stdin.encode())
            client.stdin.close()
            with server.accept()[0] as connection, connection.makefile("rb") as requests:
                for _ in requests:
                    connection.sendall(reply)
            assert client.wait(TIMEOUT) == 0 and client.stdout.read() == b""
            assert client.stderr.read().decode().splitlines() == ["scanout: " + p for p in printed]


def test_a_user_who_may_not_open_the_socket_gets_advice(plain_build):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:
        os.chmod(folder, 0o755)
        server.bind(folder + "/s")
        server.listen()
        os.chmod(folder + "/s", 0)
        program = shutil.copy(plain_build / "scanout", folder)
        done = subprocess.run([program, "--socket", folder + "/s", "ping"], capture_output=True,
                              user=None if os.getuid() else 65534, timeout=TIMEOUT)
    assert done.returncode == 1 and b"join the scanout group" in done.stderr


@pytest.mark.parametrize("answer, status, message", [
    (b"", 3, b"closed the connection"),
    (b"HTTP/1.1 400 \x1b[2J\n", 3, b"not scanoutd's"),
    (b'{"ok":false,"error":{"message":"a\\u001b[2J\xff"}}\n', 1, b"a?[2J?"),
    (b'{"ok":true,"width":9,"height":9,"data":"AAAA"}\n', 1, b"not of the size"),
], ids=range(4))
def test_odd_answers(cli, answer, status, message):
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(cli.path))
        server.listen()
        server.settimeout(TIMEOUT)
        with Background(cli.program, "preview", env=cli.env) as client:
            with server.accept()[0] as connection:
                connection.recv(4096)
                connection.sendall(answer)
            assert client.finish() == status and message in client.stderr.read()


def test_an_image_goes_in_and_a_screenshot_comes_out(daemon, tmp_path):
    noise = np.random.default_rng(1).integers(0, 256, (120, 160, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "in.png")
    daemon.cli("image", f"file={tmp_path}/in.png")
    daemon.cli("screenshot", tmp_path / "out.png")
    assert np.array_equal(Image.open(tmp_path / "out.png").convert("RGB"), noise)
    part = Image.open(io.BytesIO(daemon.cli("screenshot", "x=8", "w=4", "h=2").stdout))
    assert np.array_equal(part.convert("RGB"), noise[:2, 8:12])
    assert daemon.cli("screenshot", "-", "format=rgb").stdout == noise.tobytes()
    assert b"cannot write" in daemon.cli("screenshot", tmp_path / "no/x.png", status=1).stderr
    daemon.cli("screenshot", tmp_path / "out.png", "scale=0", status=1)
    assert Image.open(tmp_path / "out.png").size == (160, 120)


def half_blocks(output):
    """The pixels that a terminal would show for a preview."""
    rows = []
    for line in output.decode().splitlines():
        colors, upper, lower = {}, [], []
        for match in re.finditer(r"\x1b\[(38|48);2;(\d+);(\d+);(\d+)m|▀", line):
            if match[1]:
                colors[match[1]] = [int(channel) for channel in match.groups()[1:]]
            else:
                upper.append(colors["38"])
                lower.append(colors["48"])
        rows += [upper, lower]
    return np.array(rows)


def test_a_preview_is_the_screen_averaged_down(daemon):
    daemon.ok("fill", color="conic-gradient(red, lime, blue, red)")
    screen = daemon.pixels()
    means = screen.reshape(30, 4, 40, 4, 3).mean(axis=(1, 3))
    for size in [{"COLUMNS": "40", "LINES": "99"}, {"COLUMNS": "999", "LINES": "16"}]:
        assert abs(half_blocks(daemon.cli("preview", env=size).stdout) - means).max() <= 0.5
    assert np.array_equal(half_blocks(daemon.cli("preview", "x=70", "w=20", "h=10").stdout),
                          screen[:10, 70:90])


def test_watch_redraws_changed_rows_outlives_a_restart_and_restores_the_terminal(start):
    daemon = start()
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 16, 40, 0, 0))
    with open(master, "rb", 0) as screen, open(slave, "wb") as terminal:
        os.set_blocking(master, False)

        def until(marker):
            seen = bytearray()
            wait_for(lambda: seen.extend(screen.read(1 << 16) or b"") or re.search(marker, seen))
            return bytes(seen)

        program = daemon.build / "scanout"
        with Background(program, "screenshot", env=daemon.env, stdout=terminal) as refused:
            assert refused.finish() == 2
        with Background(program, "preview", "--watch", env=daemon.env, stdout=terminal) as watch:
            assert until(rb"\[15;1H.*\[0m").count("▀".encode()) == 40 * 15
            daemon.ok("rect", y=16, w=160, h=8, color="red")
            assert re.findall(rb"\[(\d+);1H", until(rb"255;0;0m.*\[0m")) == [b"3"]
            daemon.stop()
            until(b"Waiting for the daemon")
            restarted = start()
            daemon.path.symlink_to(restarted.path)
            restarted.ok("fill", color="blue")
            until(b"0;0;255m")
            watch.send_signal(signal.SIGINT)
            until(rb"\[\?25h\x1b\[\?1049l")
            assert watch.finish() == 0


def test_mesh_steps_add_a_polygon_for_each_enter(daemon, tmp_path):
    path = tmp_path / "mesh.txt"
    path.write_text("2\n7 3  -70 -50 9  0 50 9  0 -50 9\n8 3  -30 -50 1  70 50 1  70 -50.5 1\n")
    with Background(daemon.build / "scanout", "mesh", f"file={path}", "--step",
                    env=daemon.env) as steps:
        steps.stdin.write(b"\n")
        assert [read_line(steps.stdout) for _ in range(4)] == [
            "polygon 7 (1 of 2):\n", "  -70 -50 9\n", "  0 50 9\n", "  0 -50 9\n"]
        first = daemon.pixels()
        assert first[100, 70].any() and not first[100, 140].any()
        steps.stdin.write(b"\n")
        assert steps.wait(TIMEOUT) == 0 and b"70 -50.5 1\n" in steps.stdout.read()
    stepped = daemon.pixels()
    assert stepped[100, 140].any() and np.array_equal(stepped[105, 70], first[105, 70])
    daemon.ok("clear")
    daemon.cli("mesh", f"file={path}")
    assert np.array_equal(daemon.pixels(), stepped)
    assert b"needs file=PATH" in daemon.cli("mesh", "file=-", "--step", status=2).stderr


def test_a_files_polygon_seen_edge_on_shows_as_its_boundary(daemon):
    daemon.cli("mesh", "file=-", stdin=b"1  1 3  0 30 500.2  0 0 100.2  0 0 500.2")
    rows, columns = np.nonzero((daemon.pixels() == 255).all(axis=2))
    assert len(set(columns)) == 1 and 30 <= len(set(rows)) <= 31
