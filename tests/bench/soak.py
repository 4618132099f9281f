"""Mixed work from many clients, and whether it leaves anything behind: soak.py BUILD SECONDS

Fails if a reply is wrong, or if memory or descriptors have grown from the run's second quarter to
its last. The first is left for the caches to fill.
"""

import json
import os
import random
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from harness import animation, b64, encode, line, noise, random_command, running

SAMPLES, ROWS = 300, 15
ALLOWED_GROWTH_KIB = 1024
WORDS = ["backup", "finished", "שלום", "Привет", "漢字", "🙂", "🚀", "warning:", "disk", "é"]


def words(rng, count):
    return " ".join(rng.choice([*WORDS, str(rng.random())]) for _ in range(count))


def dashboard(daemon, client, rng):
    client.batch([
        {"op": "gauge", "id": "cpu", "value": rng.randrange(100), "animate": 0.2, "ttl": 0.15},
        {"op": "chart", "id": "net", "value": [rng.random(), rng.random()], "interval": 0.1},
        {"op": "log", "id": "journal", "value": words(rng, 6)},
        {"op": "table", "id": "top", "rows": [[words(rng, 1), rng.random()] for _ in range(9)]},
        {"op": "clock", "id": "time", "format": "%T",
         "timezone": rng.choice(["Asia/Tokyo", "Europe/Paris"])}])


def wall(daemon, client, rng):
    client.batch([
        {"op": "theme", "name": rng.choice(["glass", *["dark"] * 9])},
        {"op": "stat", "id": "rate", "group": f"g{rng.randrange(3)}", "value": time.time(),
         "rate": True, "trend": True, "icon": rng.choice(["wifi", "🙂"])},
        {"op": "chart", "id": "day", "value": rng.random(), "window": 20},
        {"op": "status", "id": "hosts", "name": f"h{rng.randrange(30)}", "value": rng.random()},
        {"op": "text", "id": "rich", "tile": True, "markup": "markdown", "shadow": True,
         "text": f"- **{words(rng, 2)}** {words(rng, 2)}"}])


def panel(daemon, client, rng):
    other = daemon.connect()
    client.batch([{"op": "slider", "id": "dimmer", "x": 0, "y": 0, "w": 300, "h": 200, "z": 99},
                  {"op": "tap", "x": 150, "y": 170, "to": [rng.randrange(300), 0]},
                  {"op": "toast", "text": words(rng, 2), "ttl": 0.2}])
    other.ok("ask", text=words(rng, 3), input="pin")
    other.ask({"op": "tap", "part": "1"})
    other.close()


def camera(daemon, client, rng):
    daemon.cli("video", "door", "file=-", "format=rgb", "size=64x48", "w=200",
               stdin=rng.randbytes(64 * 48 * 3 * 3))


def cron_job(daemon, client, rng):
    daemon.cli("stat", "temperature", rng.randrange(99), "unit=°C")


def scene(daemon, client, rng):
    reply = client.ask([random_command(rng) for _ in range(3)])
    assert "applied" in reply, reply


def notices(daemon, client, rng):
    client.ok("text", id=f"notice-{rng.random()}", text=words(rng, 12), w=300, ttl=1,
              size=rng.randint(9, 80), y=rng.randrange(400), weight=rng.randint(1, 9) * 100,
              font=rng.choice([None, "serif", f"missing {rng.random()}"]),
              overflow=rng.choice(["wrap", "scroll", "ellipsis"]))


def slides(daemon, client, rng):
    size = rng.randint(20, 500), rng.randint(20, 400)
    pixels = noise(*size, seed=rng.getrandbits(32))
    kind = rng.choice(["PNG", "JPEG", "WEBP", "GIF"])
    data = animation([pixels[:60, :60], ~pixels[:60, :60]], duration=100, loop=0) \
        if kind == "GIF" else encode(pixels, kind)
    name = f"slide-{rng.random()}"
    client.ok("load", name=name, data=b64(data))
    client.ok("image", id="slide", name=name, x=400, w=200, h=150, animate=0.3)
    client.ok("unload", name=name)


def painter(daemon, client, rng):
    client.batch([{"op": "fill", "color": f"linear-gradient({rng.random()}turn, navy, teal)"},
                  {"op": "circle", "x": 99, "y": 99, "r": rng.randrange(99)},
                  {"op": "flood", "x": 99, "y": 99, "color": "gold"},
                  {"op": "qr", "text": words(rng, 3), "w": 200}, {"op": "sync"}])


def inspector(daemon, client, rng):
    client.ok(rng.choice(["screenshot", "dump", "list", "read", "info", "save"]))


def vandal(daemon, client, rng):
    """Says something careless, and hangs up without a look at the answer."""
    other = daemon.connect()
    other.write(rng.choice([
        b'{"op":"text","text":"half a li', b"[" * 99, rng.randbytes(2000), b" " * (1 << 20),
        line({"op": "subscribe"}), line({"op": "screenshot", "format": "rgb"}) * 3,
        line({"op": "image", "data": b64(encode(noise(99, 99))[:999])})]))
    other.close()


def listener(daemon, client, rng):
    client.write({"op": "subscribe", "seq": 1})
    while "seq" not in json.loads(client.lines.readline()):
        pass


# Each is a client, with the seconds that it rests between rounds.
CLIENTS = [(dashboard, 0.1), (cron_job, 0.3), (slides, 0.5), (painter, 1), (inspector, 0.5),
           (wall, 0.3), (panel, 1), (camera, 1), (vandal, 0.1),
           *[(scene, 0.4)] * 4, *[(notices, 1)] * 4, *[(listener, 2)] * 20]


def serve(daemon, client, work, rest, seed, end):
    rng = random.Random(seed)
    while time.monotonic() < end:
        work(daemon, client, rng)
        time.sleep(rng.uniform(0, 2 * rest))


def descriptors(daemon):
    return len(os.listdir(f"/proc/{daemon.process.pid}/fd"))


def watch(daemon, seconds):
    """Returns the samples, and prints the median of each stretch of them."""
    samples, start = [], time.monotonic()
    print(f"{'seconds':>8}{'commands':>10}{'frames':>9}{'RSS KiB':>9}{'charged':>9}{'fds':>5}")
    for number in range(1, SAMPLES + 1):
        time.sleep(max(start + seconds * number / SAMPLES - time.monotonic(), 0))
        stats = daemon.ok("info")["stats"]
        samples.append((daemon.memory_kib(), stats["memory"] >> 10, descriptors(daemon)))
        if number % (SAMPLES // ROWS) == 0:
            print("{:8.0f}{:10}{:9}{:9}{:9}{:5}".format(
                time.monotonic() - start, stats["commands"], stats["frames"],
                *medians(samples[-SAMPLES // ROWS:])), flush=True)
    return samples


def medians(samples):
    return [statistics.median_low(column) for column in zip(*samples)]


def main(build, seconds):
    with running(build, "--memory", "64M", "--state", "{folder}/state", "--autosave", "20s",
                 size="800x480") as daemon, ThreadPoolExecutor(len(CLIENTS)) as pool:
        end = time.monotonic() + seconds
        jobs = [pool.submit(serve, daemon, daemon.connect(), work, rest, seed, end)
                for seed, (work, rest) in enumerate(CLIENTS)]
        samples = watch(daemon, seconds)
        for job in jobs:
            job.result()
    quarter = SAMPLES // 4
    early, late = medians(samples[quarter:2 * quarter]), medians(samples[-quarter:])
    resident, charged, files = (after - before for before, after in zip(early, late))
    print(f"Growth: {resident} KiB resident, {charged} KiB charged, {files} descriptors")
    return max(resident, charged) > ALLOWED_GROWTH_KIB or files > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], float(sys.argv[2])))
