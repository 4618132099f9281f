"""What three everyday things cost: costs.py BUILD [WORD...]"""

import statistics
import sys
import time
from pathlib import Path

from harness import b64, encode, noise, processor_ms, running

MINUTES = 45
REFRESH_MS = 1000 / 60


def wear(build):
    """A photo on the canvas, a small rect on it each second, and a notice every 20 s."""
    def written():
        counters = Path(f"/proc/{daemon.process.pid}/io").read_text().split()
        return int(counters[counters.index("wchar:") + 1])

    with running(build, "--state", "{folder}/state", "--clock", "2026-01-15T12:00:00Z") as daemon:
        photo = b64(encode(noise(480, 270), "jpeg"))
        daemon.batch([{"op": "image", "data": photo, "w": "100%"}, {"op": "save"}])
        first = written()
        for second in range(60 * MINUTES):
            notice = [{"op": "text", "id": "n", "text": f"Notice {second}", "ttl": 10}]
            daemon.batch([{"op": "rect", "x": 900, "y": 500, "w": 40, "h": 20,
                           "color": f"#{second:06x}"}, *notice * (second % 20 == 0),
                          {"op": "advance", "by": 1}])
        daemon.ok("save")
        print(f"Saving writes {(written() - first) / MINUTES / 1e6:.3f} MB a minute over {MINUTES} "
              f"minutes, after a first save of {first / 1e6:.1f} MB; the target is 0.3")


def chart(build):
    def sample(number):
        return [(number * (series + 3)) % 101 for series in range(16)]

    with running(build) as daemon:
        daemon.batch([{"op": "chart", "id": "c", "values": list(map(sample, range(10_000)))},
                      {"op": "sync"}])
        times = []
        for number in range(45):
            before = processor_ms(daemon)
            daemon.batch([{"op": "chart", "id": "c", "value": sample(number)}, {"op": "sync"}])
            times.append(processor_ms(daemon) - before)
        print("A sample for a chart of 16 x 10,000, and its frame: "
              f"{statistics.median(times):.1f} ms of processor time")


def touch(build):
    """`tap` takes the path of a finger's events. The frames are paced at 60 a second."""
    with running(build, "--max-fps", 60, size="800x480") as daemon:
        daemon.cli("run", "--once", Path(__file__).parents[2] / "client/examples/panel.scanout")
        for name in "hall", "dimmer":
            x, y, w, h = daemon.ok("get", id=name)["bounds"]
            times = []
            for number in range(300):
                time.sleep(number % 17 / 1000)
                frames, start = daemon.stats()["frames"], time.perf_counter()
                daemon.batch([{"op": "tap", "x": x + w * (2 + number % 2) // 5, "y": y + h - 40},
                              {"op": "sync"}])
                times.append(1000 * (time.perf_counter() - start))
                assert daemon.stats()["frames"] > frames
            times.sort()
            print(f"From a touch on the {daemon.ok('get', id=name)['object']['op']} to its frame: "
                  f"median {times[150]:.1f} ms, 99% {times[296]:.1f}, worst {times[-1]:.1f}; "
                  f"the target is {REFRESH_MS + 2:.1f}")


def main(build, *words):
    for case in wear, chart, touch:
        if not words or case.__name__ in words:
            case(build)


if __name__ == "__main__":
    main(*sys.argv[1:])
