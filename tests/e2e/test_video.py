"""Frames in shared memory, as any client sends them."""

import fcntl
import json
import os
import socket

import numpy as np
import pytest

from support.daemon import b64
from support.pictures import encode, noise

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


@pytest.mark.parametrize("fields, seconds", [({}, 5), ({"ttl": 60}, 60)])
def test_a_video_whose_client_is_gone_turns_stale(timed, fields, seconds):
    client = timed.connect()
    with memory_with(noise(160, 120)) as memory:
        attach(client, memory, **fields)
    client.close()
    fresh = timed.pixels()
    timed.advance(seconds - 0.5)
    assert not timed.ok("get", id="v")["stale"]
    timed.advance(1)
    assert timed.ok("get", id="v")["stale"] and (timed.pixels() != fresh).any()


def test_frames_and_pictures_take_each_other_s_place(daemon):
    picture, frame = noise(160, 120, seed=1), noise(160, 120, seed=2)
    daemon.ok("image", id="v", data=b64(encode(picture)))
    for ending in {"buffer": None}, {"data": b64(encode(picture))}:
        with memory_with(frame) as memory:
            assert attach(daemon, memory, op="set")["ok"]
        assert (daemon.pixels() == frame).all()
        daemon.ok("set", id="v", **ending)
        assert (daemon.pixels() == picture).all()
        assert daemon.refused("set", id="v", buffer=0)["code"] == "not_found"


@pytest.mark.parametrize("op", ["image", "video", "qr"])
def test_a_tile_that_waits_for_its_source_shows_its_label_and_note(start, op):
    daemon, seen = start(size="400x200"), set()
    for fields in {}, {"label": "Door"}, {"note": "connection refused"}:
        daemon.ok(op, id="v", tile=True, source="a", **fields)
        seen.add(daemon.pixels().tobytes())
    assert len(seen) == 3
