"""How many bytes the live view sends for a tile's update, against a whole frame: view.py BUILD"""

import statistics
import sys

from harness import running
from support.view import View

TARGET = 20


def main(build):
    with running(build) as daemon:
        daemon.batch([*({"op": kind, "id": f"{kind}{i}", "value": 10 * i + 5}
                        for kind in ("stat", "gauge", "bar") for i in range(4)), {"op": "sync"}])
        with View(daemon.build, daemon.env) as view:
            whole, passed = view.follow(), True
            for kind in "stat", "gauge", "bar":
                sizes = []
                for step in range(21):
                    daemon.batch([{"op": kind, "id": f"{kind}1", "value": 20 + step * 7 % 31},
                                  {"op": "sync"}])
                    sizes.append(view.follow())
                size = statistics.median(sizes)
                print(f"A {kind} of 12 tiles sends {size} bytes, 1/{whole / size:.0f} of the "
                      f"frame's {whole}; the target is 1/{TARGET}")
                passed &= whole > TARGET * size
    return passed


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
