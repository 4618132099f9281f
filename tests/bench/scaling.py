"""What ten times as much costs, in time and in memory: scaling.py BUILD [WORD...]

Time is the daemon's processor time, and memory the growth of its peak resident size. Each is the
least of three runs, with a new daemon for each. Only the cases that hold one of the words are run.
"""

import math
import random
import sys

from harness import line, processor_ms, running

RUNS = 3


def send_each(daemon, commands):
    """As lines of their own, which the daemon may show in any number of frames."""
    daemon.write(b'{"op":"quiet"}\n' + b"".join(map(line, commands)))
    daemon.ok("sync")


def shapes(daemon, count):
    rng = random.Random(1)
    send_each(daemon, [{"op": "circle", "id": f"c{rng.random()}", "x": rng.randrange(1920),
                        "y": rng.randrange(1080), "r": 12, "z": rng.randrange(9)}
                       for _ in range(count)])


def shapes_changed_and_removed(daemon, count):
    names = [f"c{number}" for number in range(count)]
    send_each(daemon, [{"op": "rect", "id": name, "w": 9, "h": 9, "x": number % 100 * 19,
                        "y": number // 100 * 10} for number, name in enumerate(names)])
    send_each(daemon, [{"op": "set", "id": name, "color": "red"} for name in names])
    send_each(daemon, [{"op": "remove", "id": name} for name in names])


def tiles(daemon, count):
    send_each(daemon, [{"op": "gauge", "id": f"g{n}", "value": n % 100} for n in range(count)])


def made_and_asked_for(command):
    def work(daemon, count):
        daemon.batch(each for n in range(count)
                     for each in ({**command, "id": f"o{n}"}, {"op": "get", "id": f"o{n}"}))
        daemon.ok("sync")
    return work


def scattered(count, **command):
    return [{**command, "id": f"o{n}-", "x": n % 100 * 19, "y": n // 100 * 10}
            for n in range(count)]


def removed_by_match(daemon, count):
    daemon.batch(scattered(count, op="rect", w=9, h=9))
    daemon.batch({"op": "remove", "match": f"o{n}-*"} for n in range(count))
    daemon.ok("sync")


def themes_over_texts(daemon, count):
    daemon.batch(scattered(count, op="text", text="Hi", size=9))
    daemon.batch({"op": "theme", "accent": f"#{n:06x}"} for n in range(count))
    daemon.ok("sync")


def moved_between_groups(daemon, count):
    for turn in range(2):
        daemon.batch({"op": "stat", "id": f"s{n}", "value": n, "group": f"g{(n + turn) % 9}"}
                     for n in range(count - 10))
        daemon.ok("sync")


def ring(count):
    turns = [2 * math.pi * number / count for number in range(count)]
    return [[round(960 + (480 + 20 * math.sin(turn * count / 9)) * math.cos(turn), 2),
             round(540 + (480 + 20 * math.sin(turn * count / 9)) * math.sin(turn), 2)]
            for turn in turns]


def polygon(daemon, count):
    send_each(daemon, [{"op": "polygon", "id": "p", "points": ring(count)}])


def stroke(daemon, count):
    send_each(daemon, [{"op": "line", "id": "l", "points": ring(count), "thickness": 2}])


def text(daemon, count):
    letters = "".join(random.Random(1).choices("etaoin shrdlu", k=count))
    send_each(daemon, [{"op": "text", "id": "t", "text": letters, "size": 7, "w": "100%"}])


def clients(daemon, count):
    crowd = [daemon.connect() for _ in range(count)]
    for turn in range(50):
        for number, client in enumerate(crowd):
            client.write({"op": "rect", "id": str(number), "x": number, "y": turn, "w": 1, "h": 9})
        assert all(client.read()["ok"] for client in crowd)
    daemon.ok("sync")


CASES = [
    ("objects, made", shapes, 1000),
    ("objects, changed and removed", shapes_changed_and_removed, 1000),
    ("tiles", tiles, 1000),
    ("rect and get, in a batch", made_and_asked_for({"op": "rect", "w": 9, "h": 9}), 1000),
    ("stat and get, in a batch", made_and_asked_for({"op": "stat", "value": 1}), 1000),
    ("remove match, in a batch", removed_by_match, 1000),
    ("themes over as many texts", themes_over_texts, 1000),
    ("tiles moved between groups", moved_between_groups, 1000),
    ("points of a polygon", polygon, 10_000),
    ("points of a line", stroke, 10_000),
    ("bytes of text", text, 6500),
    ("clients, 50 updates each", clients, 50),
]


def cost(build, work, count):
    with running(build) as daemon:
        daemon.batch([{"op": "text", "text": "Loads the fonts"}, {"op": "sync"}])
        before = processor_ms(daemon), daemon.memory_kib("VmHWM")
        work(daemon, count)
        return processor_ms(daemon) - before[0], daemon.memory_kib("VmHWM") - before[1]


def least_cost(build, work, count):
    return map(min, zip(*(cost(build, work, count) for _ in range(RUNS))))


def main(build, *words):
    print(f"{'':38}{'ms':>8}{'ten times':>11}{'ratio':>7}{'KiB':>9}{'ten times':>11}{'ratio':>7}")
    for name, work, count in CASES:
        if not words or any(word in name for word in words):
            ms, kib = least_cost(build, work, count)
            more_ms, more_kib = least_cost(build, work, count * 10)
            print(f"{count:7,} {name:30}{ms:8.1f}{more_ms:11.1f}{more_ms / ms:7.1f}"
                  f"{kib:9}{more_kib:11}{more_kib / max(kib, 4):7.1f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
