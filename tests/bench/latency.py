"""How long one client waits while another does its worst: latency.py BUILD [WORD...]

One process pings every 2 ms, while another sends a case's line again and again. Only the cases
whose names hold one of the words are run. "CPU" is the most that the daemon's loop worked
during any one ping, which unlike the other columns does not grow on a busy machine. "A tile" is
the longest that a third client waited for its update to reach the display, and the exit status is 1
if that misses the target. "A pixel" is the longest that a fourth waited to paint on the canvas.
"""

import itertools
import math
import multiprocessing
import random
import sys
import time

import numpy as np
from PIL import Image

from harness import b64, encode, line, noise, running

SECONDS = 3
TILE_TARGET_MS = 250
FULL_HD, ULTRA_HD = "1920x1080", "3840x2160"


def gradients():
    return [{"op": "fill", "color": f"{kind}-gradient(red, gold 30%, #00f8)"}
            for kind in ("linear", "radial", "conic")]


def photo():
    picture = Image.fromarray(noise(500, 375)).resize((8000, 6000), Image.BICUBIC)
    data = b64(encode(picture, "JPEG", quality=92))
    return [{"op": "image", "data": b64(encode(picture, "JPEG", quality=90)), "w": "100%"},
            {"op": "load", "name": "photo", "data": data},
            {"op": "image", "name": "photo", "w": "100%", "h": "100%"},
            {"op": "unload", "name": "photo"}]


def scribble(count):
    rng = random.Random(1)
    return [[rng.randrange(1920), rng.randrange(1080)] for _ in range(count)]


def wave(count):
    return [[round(n * 1920 / count, 3), round(540 + 500 * math.sin(n / 300), 1)]
            for n in range(count)]


def mesh(count, reach):
    rng = random.Random(1)
    centers = [(rng.randint(-900, 900), rng.randint(-500, 500)) for _ in range(count)]
    return {"op": "mesh", "stroke": "white", "polygons": [
        {"points": [[x + rng.randint(-reach, reach), y + rng.randint(-reach, reach),
                     rng.randrange(99)] for _ in range(3)]} for x, y in centers]}


def texts(alphabet, size_bytes=65536, **fields):
    """Several, so that no cache holds the next."""
    rng = random.Random(1)
    return [{"op": "text", **fields, "text": "".join(rng.choices(alphabet, k=size_bytes)).encode()
             [:size_bytes].decode(errors="ignore")} for _ in range(8)]


def then_clear(commands):
    return [list(commands), {"op": "sync"}, {"op": "dump"}, {"op": "clear"}]


def tall_table():
    return {"op": "table", "id": "t", "rows": [[f"row {n}", n, n * 7] for n in range(10_000)]}


def updates(*objects, **fields):
    """Makes the objects, and then changes them 2,000 times in one batch."""
    changes = [{"op": "set", "id": objects[n % len(objects)]["id"],
                **{name: value(n) for name, value in fields.items()}} for n in range(2000)]
    return [*objects, changes]


def speckles():
    data = b64((noise(3840, 2160, 1) // 192 * 255).tobytes())
    return [{"op": "load", "name": "s", "format": "gray", "w": 3840, "h": 2160, "data": data},
            {"op": "image", "name": "s"}]


LATIN = "etaoin shrdlu cmfwyp"
CHINESE = [chr(code) for code in range(0x4e00, 0x9000)]
EMOJI = [chr(code) for code in range(0x1f400, 0x1f4fc)]
BOX = {"w": "100%", "h": "100%"}

CASES = {
    "nothing else": lambda: [],
    "full-screen gradients": gradients,
    "a 48-megapixel JPEG": photo,
    "gradients from 100 clients": gradients,
    "a batch of 1,000 gradients": lambda: [gradients()[:2] * 500],
    "the same, between two objects": lambda: [[
        {"op": "stat", "id": "a", "value": 1}, *gradients()[:2] * 500,
        {"op": "stat", "id": "b", "value": 2}]],
    "a polygon of 100,000 points": lambda: [{"op": "polygon", "points": scribble(100_000)}],
    "the same, aa false": lambda: [{"op": "polygon", "points": scribble(100_000), "aa": False}],
    "a stroke of 100,000 points": lambda: [{"op": "line", "points": wave(100_000)}],
    "a thick, round scribble": lambda: [
        {"op": "line", "points": scribble(20_000), "thickness": 300, "join": "round"}],
    "a mesh of 33,000 triangles": lambda: [mesh(33_000, 20)],
    "a mesh of 2,000 large triangles": lambda: [mesh(2000, 600)],
    "64 KiB of text, wrapped": lambda: texts(LATIN, **BOX, size=8),
    "64 KiB of text, shrunk": lambda: texts(LATIN, **BOX, size=200, overflow="shrink"),
    "64 KiB of text, outlined": lambda: texts(LATIN, **BOX, size=90, stroke="red"),
    "64 KiB of Chinese text": lambda: texts(CHINESE, **BOX, size=14),
    "64 KiB of emoji text": lambda: texts(EMOJI, **BOX, size=40),
    "text of size 10,000": lambda: texts(LATIN + "🙂", 40, size=10_000, valign="middle"),
    "the largest QR code": lambda: [{"op": "qr", "text": letter * 2300, "w": 1000}
                                    for letter in "ab"],
    "10,000 tiles": lambda: then_clear({"op": "gauge", "id": f"g{n}", "value": n % 100}
                                       for n in range(9999)),
    "10,000 shapes": lambda: then_clear({"op": "circle", "id": f"c{n}", "x": x, "y": y, "r": 30}
                                        for n, (x, y) in enumerate(scribble(9999))),
    "a chart of 16 x 10,000 samples": lambda: then_clear([{
        "op": "chart", "id": "c", "history": 10_000, "values": noise(16, 10_000, 1)[..., 0].tolist()
    }]),
    "a table of 10,000 rows": lambda: then_clear([tall_table()]),
    "2,000 relabels of that table": lambda: updates(tall_table(), label=str),
    "2,000 moves of two long lines": lambda: updates(
        *({"op": "line", "id": name, "points": wave(10_000)} for name in "ab"),
        transform=lambda n: [1, 0, 0, 1, n % 7, 0]),
    "a log of 10,000 long lines": lambda: then_clear([
        {"op": "log", "id": "l", "history": 10_000, "values": [LATIN * 100] * 10_000}]),
    "a 32 MiB line of pixels": lambda: [
        {"op": "load", "name": "raw", "format": "rgb", "w": 3800, "h": 2200,
         "data": b64(noise(3800, 2200, seed=seed).tobytes())} for seed in (1, 2)],
    "a screenshot at scale 7": lambda: [*gradients(), {"op": "screenshot", "scale": 7}],
    "20 screenshots in a batch": lambda: [*gradients(), [{"op": "screenshot"}] * 20],
    "4K: a flood through speckles": lambda: [
        *speckles(), {"op": "flood", "x": 9, "y": 9, "color": "red", "connect": 8}],
    "4K: screenshots": lambda: [*speckles(), {"op": "screenshot"},
                                {"op": "screenshot", "format": "rgb"}],
}
CROWDS = {"gradients from 100 clients": 100}


def hog(daemon, lines, crowd):
    """Sends whole rounds of the lines from each of a crowd, for SECONDS at least."""
    clients, end = [daemon.connect() for _ in range(crowd)], time.monotonic() + SECONDS
    while time.monotonic() < end:
        for text in lines:
            for client in clients:
                client.write(text)
            for client in clients:
                reply = client.lines.readline()
                assert reply.startswith(b'{"ok":true'), reply[:300]
        time.sleep(0 if lines else SECONDS)


def timed_ms(client, text):
    start = time.perf_counter()
    client.ask(text)
    return (time.perf_counter() - start) * 1000


def tile_update(number):
    return line([{"op": "stat", "id": "tile", "value": number}, {"op": "sync"}])


def pixel(number):
    return line({"op": "pixel"})


class Bystander(multiprocessing.Process):
    """Sends a line every 100 ms, and keeps its longest wait for the reply."""

    def __init__(self, daemon, make_line):
        super().__init__(daemon=True)
        self.client, self.make_line = daemon.connect(), make_line
        self.longest = multiprocessing.Value("d", lock=False)
        self.stopping = multiprocessing.Event()

    def run(self):
        for number in itertools.count():
            waited = timed_ms(self.client, self.make_line(number))
            self.longest.value = max(self.longest.value, waited)
            if self.stopping.wait(0.1):
                return

    def result(self):
        self.stopping.set()
        self.join()
        assert self.exitcode == 0
        return self.longest.value


def loop_ms(daemon):
    """The processor time of the daemon's loop, to the scheduler's tick."""
    with open(f"/proc/{daemon.process.pid}/schedstat") as counters:
        return int(counters.read().split()[0]) / 1e6


def measure(build, name):
    lines = [line(command) for command in CASES[name]()]
    with running(build, "--memory", "1G", size=ULTRA_HD if "4K" in name else FULL_HD) as daemon:
        daemon.ok("text", text="Loads the fonts")
        daemon.ask(tile_update(-1))
        other = multiprocessing.Process(target=hog, args=(daemon, lines, CROWDS.get(name, 1)))
        bystanders = [Bystander(daemon, tile_update), Bystander(daemon, pixel)]
        for process in other, *bystanders:
            process.start()
        waits, busiest = [], 0
        while other.is_alive():
            worked = loop_ms(daemon)
            waits.append(timed_ms(daemon, b'{"op":"ping"}\n'))
            busiest = max(busiest, loop_ms(daemon) - worked)
            time.sleep(0.002)
        longest = [bystander.result() for bystander in bystanders]
        assert other.exitcode == 0, name
    return *np.percentile(waits, [50, 99, 100]), busiest, *longest


def main(build, *words):
    print(f"{'A ping in ms, beside':34}  median     99%   worst     CPU   a tile  a pixel")
    missed = False
    for name in CASES:
        if not words or any(word in name for word in words):
            *figures, tile, painted = measure(build, name)
            print("{:34}{:8.1f}{:8.1f}{:8.1f}{:8.0f}{:9.0f}{:9.0f}{}".format(
                name, *figures, tile, painted, "  missed" if tile > TILE_TARGET_MS else ""),
                flush=True)
            missed |= tile > TILE_TARGET_MS
    return missed


if __name__ == "__main__":
    multiprocessing.set_start_method("fork")
    sys.exit(main(*sys.argv[1:]))
