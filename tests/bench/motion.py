"""What a frame of motion costs, against Cairo composing it in memory: motion.py BUILD [WORD...]

scanout's figure is the daemon's processor time, on one thread, from the command to the frame in a
file. Each is the median of rounds that alternate with the peer's. The exit status is 1 for a miss.
"""

import fcntl
import io
import os
import socket
import statistics
import sys
import time

import cairo
import numpy as np
from PIL import Image

from harness import b64, encode, line, noise, processor_ms, running

ROUNDS, FRAMES = 15, 8
CLOCK = "--clock", "2026-01-15T12:00:00Z"
SYNC = {"op": "sync"}
NEXT_FRAME = line([{"op": "advance", "by": 1 / 60}, SYNC])
WHOLE = {"w": "100%", "h": "100%"}


def photo(width, height, seed):
    return Image.fromarray(noise(width // 12, height // 12, seed=seed)).resize(
        (width, height), Image.BICUBIC)


def jpeg(picture):
    return encode(picture, "JPEG", quality=85)


def surface_of(picture):
    pixels = np.array(picture.convert("RGBA"))[..., [2, 1, 0, 3]].copy()
    return cairo.ImageSurface.create_for_data(pixels, cairo.FORMAT_RGB24, *picture.size)


def new_context(width, height):
    return cairo.Context(cairo.ImageSurface(cairo.FORMAT_RGB24, width, height))


def paint(context, surface, scale=1, alpha=1):
    context.identity_matrix()
    context.scale(scale, scale)
    context.set_source_surface(surface)
    context.get_source().set_filter(cairo.FILTER_BILINEAR)
    context.get_source().set_extend(cairo.EXTEND_PAD)
    context.paint_with_alpha(alpha)


def race(*contestants, frames=FRAMES):
    """Each is a clock in ms, and a function that makes one frame. Returns their medians."""
    times = [[] for _ in contestants]
    for _ in range(ROUNDS):
        for (clock, frame), kept in zip(contestants, times):
            start = clock()
            for _ in range(frames):
                frame()
            kept.append((clock() - start) / frames)
    return [statistics.median(kept) for kept in times]


def ours(daemon, frame):
    return lambda: processor_ms(daemon), frame


def theirs(frame):
    return lambda: time.thread_time() * 1000, frame


def cross_fade(build, width, height, *options):
    with running(build, *CLOCK, "--threads", 1, *options, size=f"{width}x{height}") as daemon:
        info = daemon.ok("info")
        pictures = [photo(info["width"], info["height"], seed) for seed in (1, 2)]
        for picture in pictures:
            daemon.batch([{"op": "image", "id": "slide", "data": b64(jpeg(picture)), **WHOLE,
                           "animate": 4}, SYNC])
        context, (old, new) = new_context(*pictures[0].size), map(surface_of, pictures)
        return race(ours(daemon, lambda: daemon.ask(NEXT_FRAME)),
                    theirs(lambda: (paint(context, old), paint(context, new, alpha=0.4))))


def start_zoom(daemon, picture):
    daemon.batch([{"op": "image", "id": "slide", "data": b64(jpeg(picture)), **WHOLE}, SYNC])
    daemon.batch([{"op": "set", "id": "slide", "transform": [1.2, 0, 0, 1.2, -190, -100],
                   "animate": 3}, {"op": "advance", "by": 0.5}, SYNC])


def zoom(build):
    with running(build, *CLOCK, "--threads", 1) as daemon:
        picture = photo(1920, 1080, 1)
        start_zoom(daemon, picture)
        context, surface = new_context(1920, 1080), surface_of(picture)
        return race(ours(daemon, lambda: daemon.ask(NEXT_FRAME)),
                    theirs(lambda: paint(context, surface, 1.1)))


def new_jpeg(build, width, height):
    """The peer is libjpeg, at the smallest of its scales that covers the screen."""
    data = jpeg(photo(width, height, 1))
    lines = iter([line([{"op": "image", "id": "slide", "data": b64(data + bytes(n)), **WHOLE,
                         "fit": "cover"}, SYNC]) for n in range(ROUNDS)])

    def decode():
        picture = Image.open(io.BytesIO(data))
        picture.draft("RGB", (1920, 1080))
        picture.load()
    with running(build, "--threads", 1) as daemon:
        return race(ours(daemon, lambda: daemon.ask(next(lines))), theirs(decode), frames=1)


def video(build):
    surface = surface_of(photo(1280, 720, 1))
    memory = os.memfd_create("frame", os.MFD_ALLOW_SEALING)
    os.write(memory, surface.get_data())
    fcntl.fcntl(memory, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK)
    with running(build, "--threads", 1) as daemon:
        socket.send_fds(daemon.socket, [line({"op": "video", "id": "v", "pixels": [1280, 720],
                                              **WHOLE})], [memory])
        assert daemon.read()["ok"]
        frame = line([{"op": "video", "id": "v", "buffer": 0}, SYNC])
        context = new_context(1920, 1080)
        return race(ours(daemon, lambda: daemon.ask(frame)),
                    theirs(lambda: paint(context, surface, 1.5)))


def glass(build):
    def updates(daemon, theme):
        daemon.batch([{"op": "theme", "name": theme},
                      {"op": "image", "id": "i", "data": b64(jpeg(photo(1920, 1080, 1))), **WHOLE},
                      *({"op": "gauge", "id": f"g{n}", "value": 50} for n in range(12)), SYNC])
        lines = [line([{"op": "set", "id": "g5", "value": value}, SYNC]) for value in (42, 67)]
        return ours(daemon, lambda: daemon.ask(lines.reverse() or lines[0]))
    with running(build) as clear, running(build) as plain:
        return race(updates(clear, "glass"), updates(plain, "dark"), frames=40)


def threads(build):
    def heavy(daemon):
        start_zoom(daemon, photo(1920, 1080, 1))
        daemon.batch({"op": "circle", "id": f"c{n}", "x": f"{n * 8}%", "y": "50%", "r": "45%",
                      "color": "conic-gradient(#f008, #00f4)"} for n in range(12))
        return lambda: time.perf_counter() * 1000, lambda: daemon.ask(NEXT_FRAME)
    with running(build, *CLOCK, "--threads", 2) as two, \
            running(build, *CLOCK, "--threads", 1) as one:
        return race(heavy(two), heavy(one))


CASES = [
    ("A cross-fade of two photos", "Cairo", 1.2, lambda build: cross_fade(build, 1920, 1080)),
    ("The same to RGB565", "Cairo", 0.9,
     lambda build: cross_fade(build, 1920, 1080, "--format", "rgb565")),
    ("The same, turned by 90°", "Cairo", 0.6,
     lambda build: cross_fade(build, 1920, 1080, "--rotate", 90)),
    ("The same at 4K", "Cairo", 1.2, lambda build: cross_fade(build, 3840, 2160)),
    ("A photo slowly zooming", "Cairo", 1, zoom),
    ("A new JPEG of 4000x3000", "libjpeg", 1 / 1.4, lambda build: new_jpeg(build, 4000, 3000)),
    ("A new JPEG of 1920x1080", "libjpeg", 1 / 1.4, lambda build: new_jpeg(build, 1920, 1080)),
    ("A 720p video frame, shown at 1080p", "Cairo", 1, video),
    ("A tile's update over glass", "the dark theme", 0.5, glass),
    ("A heavy frame on two threads, in wall time", "one thread", 1.6, threads),
]


def main(build, *words):
    print("| Motion | scanout | Against | Times as fast | Target |\n|---|--:|--:|--:|--:|")
    missed = False
    for name, peer, target, measure in CASES:
        if not words or any(word in name for word in words):
            own, other = measure(build)
            missed |= other / own < target
            print(f"| {name} | {own:.2f} ms | {peer}: {other:.2f} ms | {other / own:.2f} | "
                  f"{target:.2f}{', **missed**' * (other / own < target)} |", flush=True)
    return missed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
