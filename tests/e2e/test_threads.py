"""Every kind of thread at work at once, under ThreadSanitizer."""

import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.daemon import Daemon, b64
from support.machine import require_amd64
from support.pictures import animation, encode, noise
from support.random_scene import random_command

pytestmark = pytest.mark.slow


def heavy_frames(rng):
    return [{"op": "polygon", "id": f"heavy{n}", "color": "conic-gradient(#f004, #00f2)",
             "points": [[rng.randrange(800), rng.randrange(800)] for _ in range(30)]}
            for n in range(4)]


def pictures(rng):
    photo = b64(encode(noise(640, 480, seed=rng.randrange(99)), "JPEG", quality=95))
    film = b64(animation([noise(300, 300, seed=n) for n in range(2)], "GIF"))
    return [{"op": "image", "id": "photo", "data": photo, "w": "100%", "z": -1, "animate": 0.2},
            {"op": "image", "id": "film", "data": film}, {"op": "theme", "name": "glass"}]


def saves_and_screenshots(rng):
    return [{"op": "fill", "color": f"linear-gradient({rng.randrange(360)}deg, red, blue)"},
            {"op": rng.choice(["save", "screenshot"])}]


def test_no_data_race(plain_build, tmp_path):
    require_amd64("ThreadSanitizer cannot start under some Arm kernels")

    def work(commands):
        rng, client = random.Random(1), daemon.connect()
        for _ in range(8):
            client.batch([*commands(rng), {"op": "sync"}])
            for _ in range(10):
                client.ask(random_command(rng))
        client.close()

    build = plain_build / "tsan"
    assert b"__tsan_init" in subprocess.check_output(["nm", "-D", build / "scanoutd"])
    daemon = Daemon(build, tmp_path, "--threads", 3, "--rotate", 90, "--state", tmp_path / "state",
                    size="800x600", output=f"file:{tmp_path}/panel")
    try:
        with ThreadPoolExecutor() as clients:
            list(clients.map(work, [heavy_frames, pictures, saves_and_screenshots]))
        assert daemon.memory_kib("Threads") >= 5
    finally:
        daemon.stop()
