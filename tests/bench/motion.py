"""What a frame of motion costs, against Cairo composing it in memory: motion.py BUILD [WORD...]

scanout's figure is the daemon's processor time, on one thread, from the command to the frame in a
file. Each is the median of rounds that alternate with the peer's. The exit status is 1 for a miss.
"""

import fcntl
import io
import itertools
import os
import socket
import statistics
import sys
import time

import cairo
import numpy as np
from PIL import Image

from harness import b64, encode, line, noise, processor_ms, running

ROUNDS, FRAMES, TURN_FRAMES = 15, 8, 38
FULL_HD = 1920, 1080
ALONE = "--threads", 1
CLOCK = "--clock", "2026-01-15T12:00:00Z"
SYNC, GLASS = {"op": "sync"}, {"op": "theme", "name": "glass"}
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


def start_fade(daemon, pictures, fit="cover"):
    for picture in pictures:
        daemon.batch([{"op": "image", "id": "slide", "data": b64(jpeg(picture)), **WHOLE, "z": -1,
                       "fit": fit, "animate": 4}, SYNC])
    return ours(daemon, lambda: daemon.ask(NEXT_FRAME))


def photos(width, height):
    return [photo(width, height, seed) for seed in (1, 2)]


def cairo_fade(width, height):
    context, (old, new) = new_context(width, height), map(surface_of, photos(width, height))
    return theirs(lambda: (paint(context, old), paint(context, new, alpha=0.4)))


def cross_fade(build, *options, screen=FULL_HD, size=None, fit="cover"):
    """Cairo's photos have the screen's size, whatever the size of scanout's."""
    with running(build, *CLOCK, *options, size="x".join(map(str, screen))) as daemon:
        info = daemon.ok("info")
        return race(start_fade(daemon, photos(*size or screen), fit),
                    cairo_fade(info["width"], info["height"]))


def beside_plain_fade(build, size=FULL_HD, commands=()):
    with running(build, *CLOCK, *ALONE) as daemon, running(build, *CLOCK, *ALONE) as plain:
        daemon.batch([*commands, SYNC])
        return race(start_fade(daemon, photos(*size)), start_fade(plain, photos(*FULL_HD)))


def tiles(count, **fields):
    return [{"op": ("gauge", "stat", "bar")[n % 3], "id": f"{fields.get('page', 't')}{n}",
             "value": 20 + n * 7, **fields} for n in range(count)]


def screenshot(daemon, **box):
    return surface_of(Image.fromarray(daemon.pixels(**box)))


def move(context, first, second, x, y):
    """The second picture follows on from the first, which is moved by x or by y."""
    for surface, laps in (first, 0), (second, 1):
        context.set_source_surface(surface, x and laps * first.get_width() - x,
                                   y and laps * first.get_height() - y)
        context.paint()


def page_turn(build, kind):
    """A round is a whole transition, with the composing of both pages."""
    with running(build, *CLOCK, *ALONE) as daemon:
        daemon.batch([*tiles(12, page="a"), *tiles(6, page="b")])
        pages = [daemon.ok("show", page=name) and screenshot(daemon) for name in "ab"]
        daemon.ok("show", transition=kind)
        steps = itertools.cycle(step for name in "ab" for step in [
            line([{"op": "show", "page": name}, SYNC]), *[NEXT_FRAME] * (TURN_FRAMES - 1)])
        context = new_context(*FULL_HD)
        peer = {"fade": lambda: (paint(context, pages[0]), paint(context, pages[1], alpha=0.4)),
                "slide": lambda: move(context, *pages, 777, 0)}
        return race(ours(daemon, lambda: daemon.ask(next(steps))), theirs(peer[kind]),
                    frames=TURN_FRAMES)


def scrolling_list(build):
    with running(build, *CLOCK, *ALONE) as daemon:
        daemon.ok("items", id="list", rows=[[f"Row number {n}", n] for n in range(300)], check=True)
        picture, context = screenshot(daemon), new_context(*FULL_HD)
        daemon.ok("tap", x=900, y=1000, to=[900, 100], over=(ROUNDS * FRAMES + 10) / 60)
        daemon.advance(8 / 60)
        return race(ours(daemon, lambda: daemon.ask(NEXT_FRAME)),
                    theirs(lambda: move(context, picture, picture, 0, 333)))


def ticker(build):
    with running(build, *CLOCK, *ALONE) as daemon:
        daemon.batch([{"op": "theme", "layout": "column"}, *tiles(6, group="top"),
                      {"op": "text", "id": "z", "tile": True, "grow": 0, "overflow": "scroll",
                       "size": 80, "text": "Platform 4: the 12:40 to Leeds is on time. " * 9}])
        box = dict(zip("xywh", daemon.ok("get", id="z")["bounds"]))
        picture, context = screenshot(daemon, **box), new_context(box["w"], box["h"])
        return race(ours(daemon, lambda: daemon.ask(NEXT_FRAME)),
                    theirs(lambda: move(context, picture, picture, 777, 0)), frames=40)


def start_zoom(daemon, picture):
    daemon.batch([{"op": "image", "id": "slide", "data": b64(jpeg(picture)), **WHOLE}, SYNC])
    daemon.batch([{"op": "set", "id": "slide", "transform": [1.2, 0, 0, 1.2, -190, -100],
                   "animate": 3}, {"op": "advance", "by": 0.5}, SYNC])


def zoom(build, width, height):
    with running(build, *CLOCK, *ALONE) as daemon:
        picture = photo(width, height, 1)
        start_zoom(daemon, picture)
        context, surface = new_context(*FULL_HD), surface_of(picture)
        return race(ours(daemon, lambda: daemon.ask(NEXT_FRAME)),
                    theirs(lambda: paint(context, surface, 1.1 * 1920 / width)))


def new_jpeg(build, width, height):
    """The peer is libjpeg, at the smallest of its scales that covers the screen."""
    data = jpeg(photo(width, height, 1))
    lines = iter([line([{"op": "image", "id": "slide", "data": b64(data + bytes(n)), **WHOLE,
                         "fit": "cover"}, SYNC]) for n in range(ROUNDS)])

    def decode():
        picture = Image.open(io.BytesIO(data))
        picture.draft("RGB", (1920, 1080))
        picture.load()
    with running(build, *ALONE) as daemon:
        return race(ours(daemon, lambda: daemon.ask(next(lines))), theirs(decode), frames=1)


def video(build):
    surface = surface_of(photo(1280, 720, 1))
    memory = os.memfd_create("frame", os.MFD_ALLOW_SEALING)
    os.write(memory, surface.get_data())
    fcntl.fcntl(memory, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK)
    with running(build, *ALONE) as daemon:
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
            running(build, *CLOCK, *ALONE) as one:
        return race(heavy(two), heavy(one))


def nested_tiles(build):
    def updates(daemon, count):
        groups = [{"op": "group", "id": f"g{n}", "grow": 0, "layout": "row",
                   **({"group": f"g{n - 1}"} if n else {})} for n in range(7)]
        daemon.batch([{"op": "theme", "layout": "column"}, *groups, *(
            {"op": "stat", "id": f"s{n}", "group": "g6", "value": n} for n in range(count)), SYNC])
        lines = [line([{"op": "set", "id": "s0", "value": value}, SYNC]) for value in (42, 670)]
        return ours(daemon, lambda: daemon.ask(lines.reverse() or lines[0]))
    with running(build, *CLOCK) as many, running(build, *CLOCK) as few:
        return race(updates(many, 1000), updates(few, 100), frames=4)


# The name, the peer, how many times as fast it should be, and the function with its arguments.
CASES = [
    ("A cross-fade of two 1920x1080 photos", "Cairo", 1.5, lambda build: cross_fade(build, *ALONE)),
    ("A cross-fade of 1280x720 photos", "those above", 1 / 1.2,
     lambda build: beside_plain_fade(build, size=(1280, 720))),
    ("A cross-fade under six glass tiles", "no tiles", 1 / 2,
     lambda build: beside_plain_fade(build, commands=[GLASS, *tiles(6)])),
    ("A cross-fade to RGB565", "Cairo", 1.2,
     lambda build: cross_fade(build, *ALONE, "--format", "rgb565")),
    ("Landscape photos that cover a screen turned by 90°, default threads", "Cairo", 0.9,
     lambda build: cross_fade(build, "--rotate", 90)),
    ("Landscape photos that fit within it", "Cairo", 0.9,
     lambda build: cross_fade(build, "--rotate", 90, fit="contain")),
    ("A cross-fade at 4K", "Cairo", 1.5,
     lambda build: cross_fade(build, *ALONE, screen=(3840, 2160))),
    ("A 1920x1080 photo slowly zooming", "Cairo", 1.4, lambda build: zoom(build, 1920, 1080)),
    ("A 1280x720 photo slowly zooming", "Cairo", 1.4, lambda build: zoom(build, 1280, 720)),
    ("A 720p video frame", "Cairo", 1, video),
    ("A page's fade", "Cairo", 1.2, lambda build: page_turn(build, "fade")),
    ("A page's slide", "Cairo", 1.2, lambda build: page_turn(build, "slide")),
    ("A scrolling list", "Cairo", 1.2, scrolling_list),
    ("A ticker", "Cairo", 1.2, ticker),
    ("A new JPEG of 4000x3000", "libjpeg", 1 / 1.4, lambda build: new_jpeg(build, 4000, 3000)),
    ("A new JPEG of 1920x1080", "libjpeg", 1 / 1.4, lambda build: new_jpeg(build, 1920, 1080)),
    ("A tile's update over glass", "the dark theme", 0.5, glass),
    ("An update among 1,000 tiles in seven nested groups", "100 tiles", 1 / 12, nested_tiles),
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
