"""How soon a camera on a hidden page shows, and what it costs meanwhile: camera.py BUILD"""

import statistics
import sys
import time

from harness import running
from support.daemon import wait_for
from support.video import Camera, counting, decoders, descendants, frame_number, player

FRAMES, RATE, ROUNDS = 55, 15, 12
# A moving test card at 720p, with the grey that numbers the frame in its middle.
SCENE = "testsrc2=s=1280x720:r=10[card];[card][in]overlay=608:336:shortest=1"


def processor_seconds(pid: int) -> float:
    return sum(time.clock_gettime(~child << 3 | 2) for child in descendants(pid))


def main(build: str) -> None:
    camera = Camera(counting(FRAMES), "-vf", SCENE, "-qp", 32, period=1 / RATE)
    with running(build) as daemon, camera:
        daemon.ok("stat", id="other", value=1, page="Home")
        daemon.ok("show", page="Home")
        with player(daemon, f"rtsp://{camera.host}/door", "page=Door") as playing:
            time.sleep(2 * FRAMES / RATE)
            before, delays = processor_seconds(playing.pid), []
            time.sleep(5)
            hidden = (processor_seconds(playing.pid) - before) / 5
            for _ in range(ROUNDS):
                start, sent = time.perf_counter(), camera.sent
                daemon.ok("show", page="Door", **{"for": 30})
                # The frame on show is one that was sent after the command.
                wait_for(lambda: (number := frame_number(daemon)) >= 0
                         and (number - sent) % FRAMES < camera.sent - sent)
                delays.append(time.perf_counter() - start)
                daemon.ok("show", page="Home")
                wait_for(lambda: not decoders(playing.pid))
                time.sleep(0.7)
    print(f"A 720p camera with a key frame every {FRAMES / RATE:.1f} s is live "
          f"{statistics.median(delays):.2f} s after `show`, at worst {max(delays):.2f}; the target "
          f"is 1. Hidden, it takes {100 * hidden:.1f} % of a processor")


if __name__ == "__main__":
    main(*sys.argv[1:])
