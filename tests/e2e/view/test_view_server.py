"""scanout view, as a web server. test_view_page.py has the page in a browser."""

import random
import select
import socket
from pathlib import Path

import numpy as np
import pytest

from support.cli import stored
from support.daemon import STOPPED_CLOCK, wait_for
from support.random_scene import random_command
from support.view import View, decode

TAP = [{"finger": "down", "x": 80, "y": 60}, {"finger": "up", "x": 80, "y": 60}]


def is_closed(connection):
    try:
        return bool(select.select([connection], [], [], 0)[0]) and not connection.recv(1)
    except ConnectionError:
        return True


def test_the_patches_add_up_to_the_screenshot(start):
    daemon, rng = start(*STOPPED_CLOCK, size="320x240"), random.Random(1)
    with View(daemon.build, daemon.env) as view:
        for _ in range(40):
            for _ in range(rng.choice([1, 1, 3, 20])):
                daemon.ask(random_command(rng))
            daemon.batch([{"op": "pixel", "id": "p", "z": 1e6, "x": rng.randrange(320),
                           "color": f"#{rng.randrange(1 << 24):06x}"}, {"op": "sync"}])
            expected = daemon.pixels()
            view.follow_until(expected)
        assert np.array_equal(decode(view.fetch("screen.png").body), expected)


def test_only_what_changed_is_sent_and_an_idle_screen_sends_nothing(start):
    daemon = start(size="1280x720")
    daemon.batch([*({"op": "stat", "id": f"s{i}", "value": i} for i in range(12)), {"op": "sync"}])
    with View(daemon.build, daemon.env, *STOPPED_CLOCK) as view:
        view.follow()
        waiting = view.send("frame?since={serial}&status={status}".format(**view.answer))
        view.fetch("")
        commands = daemon.stats()["commands"]
        view.stdin.write(b"20s\n")
        assert b"patches" not in waiting.getresponse().read()
        assert daemon.stats()["commands"] == commands + 2, "those are the test's own"
        daemon.ok("stat", id="s5", value=6)
        view.follow()
        patch, = view.answer["patches"]
        x, y, w, h = daemon.ok("get", id="s5")["bounds"]
        assert x <= patch["x"] < x + w and y <= patch["y"] < y + h
        assert np.array_equal(view.picture, daemon.pixels())


def test_panel_pictures_and_several_screens(start):
    daemon = start("--screen", "headless", "--size", "64x32", "--mono")
    daemon.ok("fill", color="linear-gradient(red, white)")
    with View(daemon.build, daemon.env) as view:
        view.follow(screen=2)
        assert len(view.answer["screens"]) == 2 and view.picture.shape == (32, 64, 3)
        panel = decode(view.fetch("screen.png?screen=2&panel=true").body)
        assert np.array_equal(panel, daemon.pixels(screen=2, panel=True))
        assert view.fetch("screen.png?screen=5").status == 400


def test_strangers_can_neither_look_nor_touch(daemon):
    daemon.ok("toggle", id="t", value=False)
    with View(daemon.build, daemon.env, "--touch") as view, View(daemon.build, daemon.env) as other:
        assert view.address.hostname == "127.0.0.1" and len(view.address.path) == 34
        token = view.address.path
        for path in ["/", "/screen.png", other.address.path, token[:-2] + "/", token[:-1] + "0/",
                     "/" + token]:
            response = view.fetch(path)
            assert (response.status, response.body) == (404, b""), path
        for headers in [{"Origin": "http://evil.example"}, {"Origin": "null"},
                        {"Origin": f"http://127.0.0.1:{other.address.port}"},
                        {"Host": f"evil.example:{view.address.port}"},
                        {"Sec_Fetch_Site": "same-site", "Sec_Fetch_Dest": "image"}]:
            assert view.fetch("screen.png", **headers).status == 403, headers
            assert view.fetch("input", TAP, **headers).status == 403, headers
        assert other.fetch("input", TAP).status == 403
        assert view.fetch("choice", {"size": "64x64", "theme": "light"}).status == 403
        view.fetch("input", [{"op": "quit"}, {"op": "remove", "id": "t"}, {"id": "t"}])
        page = view.fetch("")
        assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
        assert b"http" not in page.body, "it needs nothing from the internet"
        view.fetch("screen.png")
        assert stored(daemon, "t")["value"] is False
        assert view.fetch("input", TAP, Origin=f"http://{view.address.netloc}").status == 200
        wait_for(lambda: stored(daemon, "t")["value"] is True)


def test_requests_have_limits_of_size_count_and_time(daemon):
    with View(daemon.build, daemon.env, "--touch", *STOPPED_CLOCK) as view:
        assert view.fetch("input", b" " * 5000).status == 413
        assert view.fetch("input", b"[{").status == 400
        assert view.fetch("", X_Long="x" * 9000).status in (400, 413)
        view.follow()
        viewer = view.send("frame?since={serial}&status={status}".format(**view.answer))
        view.fetch("")
        idle = [socket.create_connection(("127.0.0.1", view.address.port)) for _ in range(100)]
        assert view.fetch("screen.png").status == 200
        wait_for(lambda: sum(map(is_closed, idle)) >= 100 - 64)
        assert not is_closed(idle[-1])
        idle[-1].sendall(b"GET / HTTP/1.1\r\n")
        view.stdin.write(b"10s\n")
        wait_for(lambda: all(map(is_closed, idle)))
        daemon.ok("fill", color="red")
        assert b"patches" in viewer.getresponse().read()


def test_a_viewer_that_does_not_read_holds_up_nobody(start):
    daemon = start(size="800x480")
    daemon.ok("fill", color="conic-gradient(red, lime, blue, red)")
    with View(daemon.build, daemon.env) as view:
        stalled = [view.send("frame") for _ in range(5)]
        gone = view.send("frame")
        gone.close()
        for colour in "red", "blue":
            daemon.ok("circle", id="c", r=9, x=20, y=20, color=colour)
            view.follow_until(daemon.pixels())
        for connection in stalled:
            connection.close()


def test_a_viewer_never_learns_a_pin(start):
    daemon = start(size="480x320")
    asker = daemon.connect()
    with View(daemon.build, daemon.env) as view:
        def watch(digit):
            asker.ok("ask", text="PIN", input="pin")
            daemon.batch([{"op": "tap", "part": digit}, {"op": "sync"}])
            view.answer["serial"] = 0
            view.follow()
            daemon.ok("tap", part="cancel")
            asker.read()
            return view.picture.copy()

        assert np.array_equal(watch("1"), watch("9"))
        asker.ok("ask", text="PIN", input="pin")
        wait_for(lambda: daemon.batch([{"op": "tap", "key": "right"}, {"op": "sync"}]) and
                 view.fetch("screen.png").status == 409)
        view.follow()
        assert view.answer["withheld"] == "pin" and "patches" not in view.answer


def test_a_file_gets_a_daemon_of_its_own_and_a_browser(cli, tmp_path):
    (tmp_path / "w").write_text("fill color=red")
    (tmp_path / "xdg-open").write_text(f'#!/bin/sh\ncd {tmp_path}; cp "$1" new\n'
                                       'echo "$@" >words; mv new page')
    (tmp_path / "xdg-open").chmod(0o755)
    with View(cli.program.parent, cli.env, tmp_path / "w",
              desktop={"DISPLAY": ":9", "PATH": f"{tmp_path}:/usr/bin:/bin"}) as view:
        wait_for((tmp_path / "page").exists)
        opened = (tmp_path / "words").read_text().strip()
        assert view.url in (tmp_path / "page").read_text() and view.address.path not in opened
        view.follow_until(np.full((720, 1280, 3), (255, 0, 0)))
    assert not Path(opened).parent.exists()


@pytest.mark.parametrize("address, status", [("127.0.0.1:x", 2), (":70000", 2), ("a:1:2", 2)])
def test_a_bad_address_is_refused(daemon, address, status):
    assert b"--listen needs" in daemon.cli("view", "--listen", address, status=status).stderr


def test_a_port_that_is_taken_is_named(daemon):
    with View(daemon.build, daemon.env, "--listen", "127.0.0.2") as view:
        done = daemon.cli("view", "--listen", view.address.netloc, status=1)
        assert b"cannot listen on 127.0.0.2: Address already in use" in done.stderr
