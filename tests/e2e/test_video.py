"""Frames in shared memory, and the player that fills it."""

import fcntl
import http.server
import json
import os
import socket
import subprocess
import threading
import time

import numpy as np
import pytest
from PIL import Image

from support.cli import Background
from support.daemon import TIMEOUT, wait_for
from support.machine import require_tools
from support.pictures import encode, noise
from support.screen_file import Run

WHOLE = {"w": "100%", "h": "100%"}


def memory_with(pixels, seals=fcntl.F_SEAL_SHRINK):
    memory = open(os.memfd_create("frame", os.MFD_ALLOW_SEALING), "r+b", buffering=0)
    fill(memory, pixels)
    fcntl.fcntl(memory, fcntl.F_ADD_SEALS, seals)
    return memory


def fill(memory, pixels):
    opaque = np.full(pixels.shape[:2], 255, np.uint8)
    os.pwrite(memory.fileno(), np.dstack([pixels[..., ::-1], opaque]).tobytes(), 0)


def attach(client, memory, **fields):
    command = {"op": "video", "id": "v", "pixels": [160, 120], **WHOLE, **fields}
    socket.send_fds(client.socket, [json.dumps(command).encode() + b"\n"], [memory.fileno()])
    return client.read()


def test_frames_show_exactly_and_outlive_their_client(start, tmp_path):
    daemon = start(output=f"file:{tmp_path}/panel")
    panel = np.memmap(tmp_path / "panel", np.uint8, "r", shape=(120, 160, 4))[:, :, 2::-1]
    first, second = noise(160, 120, seed=1), noise(160, 120, seed=2)
    client = daemon.connect()
    with memory_with(first) as memory:
        assert attach(client, memory)["ok"]
        assert client.ok("sync") and (panel == first).all()
        fill(memory, second)
        client.ok("video", id="v", buffer=0)
        with pytest.raises(PermissionError):
            memory.truncate(0)
    client.close()
    assert daemon.ok("sync") and (panel == second).all()


def test_memory_that_could_fault_is_refused(daemon, tmp_path):
    with memory_with(noise(160, 120), 0) as unsealed, memory_with(noise(160, 119)) as short, \
            (tmp_path / "plain").open("w+b") as plain:
        assert "F_SEAL_SHRINK" in attach(daemon, unsealed)["error"]["message"]
        assert "F_SEAL_SHRINK" in attach(daemon, plain)["error"]["message"]
        assert "smaller" in attach(daemon, short)["error"]["message"]
    assert "memfd" in daemon.refused("video", id="v", pixels=[1, 1])["message"]
    assert daemon.refused("video", id="v", buffer=1)["code"] == "not_found"
    assert daemon.ok("list")["ids"] == []


def test_frames_count_against_the_budget_and_are_not_saved(start, tmp_path):
    daemon = start("--memory", "8M", "--state", tmp_path / "state")
    with memory_with(noise(1280, 1000)) as memory:
        assert attach(daemon, memory, pixels=[1280, 1000])["ok"]
        assert attach(daemon, memory, pixels=[1280, 1000], buffer=1)["error"]["code"] == "limit"
    daemon.ok("save")
    assert sum(path.stat().st_size for path in (tmp_path / "state").iterdir()) < 1000
    daemon.ok("remove", id="v")
    assert daemon.stats()["memory"] < 1 << 20


def test_late_and_hidden_frames_are_never_painted(daemon):
    with memory_with(noise(160, 120)) as memory:
        attach(daemon, memory)
        frames = daemon.stats()["frames"]
        daemon.batch([{"op": "video", "id": "v", "buffer": 0}] * 50)
        daemon.batch([{"op": "sync"}])
        daemon.ok("set", id="v", visible=False)
        assert daemon.stats()["frames"] == frames + 2
        for _ in range(5):
            daemon.ok("video", id="v", buffer=0)
            assert daemon.stats()["frames"] == frames + 2


def test_raw_frames_need_no_ffmpeg(daemon):
    frames, words = [noise(160, 120, seed=seed) for seed in range(3)], (
        "video", "v", "file=-", "format=rgb", "size=160x120")
    daemon.cli(*words, stdin=b"".join(frame.tobytes() for frame in frames), env={"PATH": ""})
    assert (daemon.pixels() == frames[-1]).all()
    assert b"inside frame 1" in daemon.cli(*words, stdin=b"abc", status=1).stderr
    assert b"size=WxH" in daemon.cli(*words[:3], status=2).stderr
    assert b"Debian: ffmpeg" in daemon.cli("video", "v", f"file={__file__}", env={"PATH": ""},
                                           status=1).stderr


def shows(daemon, color):
    return abs(daemon.pixels(x="50%", y="50%", w=1, h=1)[0, 0].astype(int) - color).max() < 12


@pytest.fixture
def film(tmp_path):
    """Red and then blue, in H.264, under a name that looks like an option and a protocol."""
    require_tools("ffmpeg")
    frames = b"".join(bytes(color) * 320 * 240 * 5 for color in [(255, 0, 0), (0, 0, 255)])
    subprocess.run(["ffmpeg", "-v", "error", "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "320x240",
                    "-r", "20", "-i", "-", "-c:v", "libx264", "-pix_fmt", "yuv420p",
                    tmp_path / "-i concat:a.mp4"], input=frames, check=True, timeout=TIMEOUT)
    return "-i concat:a.mp4"


@pytest.mark.slow
def test_a_file_loops_and_comes_back_after_a_clear(daemon, film, tmp_path):
    with Background(daemon.build / "scanout", "video", "v", f"file={film}", "w=100%", "h=100%",
                    env=daemon.env, cwd=tmp_path):
        for _ in range(2):
            for color in (255, 0, 0), (0, 0, 255), (255, 0, 0):
                wait_for(lambda: shows(daemon, color))
            daemon.ok("clear")


@pytest.mark.slow
def test_a_screen_file_plays_a_video_in_a_tile(daemon, film, tmp_path):
    (tmp_path / "door.scanout").write_text(f"video door tile=true fit=cover file='{film}'\n")
    running = Run(daemon, tmp_path / "door.scanout")
    try:
        for color in (255, 0, 0), (0, 0, 255):
            running.until(lambda: shows(daemon, color))
    finally:
        running.stop()


@pytest.mark.slow
def test_a_stream_that_drops_turns_stale_and_returns(daemon):
    require_tools("ffmpeg")
    camera = {"color": "lime"}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if camera["color"] else 503)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            while color := camera["color"]:
                jpeg = encode(Image.new("RGB", (160, 120), color), "JPEG")
                self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n"
                                 b"Content-Length: %d\r\n\r\n"
                                 % len(jpeg) + jpeg + b"\r\n")
                time.sleep(0.03)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, Background(
            daemon.build / "scanout", "video", "v", "ttl=500ms",
            f"file=http://127.0.0.1:{server.server_port}/", env={**daemon.env, "no_proxy": "*"}):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        wait_for(lambda: shows(daemon, (0, 255, 0)))
        camera["color"] = None
        wait_for(lambda: daemon.ok("get", id="v")["stale"])
        camera["color"] = "blue"
        wait_for(lambda: shows(daemon, (0, 0, 255)))
        camera["color"] = None
        server.shutdown()
