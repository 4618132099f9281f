"""What scanout run itself costs, with 12 tiles that each run a command every second.

Usage: run_cost.py BUILD. Its commands and their guards come and go, and are not counted.
"""

import statistics
import sys
import time
from pathlib import Path

from harness import Run, memory_kib, running

SECONDS, TARGET_KIB = 15, 2048
LINES = ["stat load{} exec='cut -d\" \" -f1 /proc/loadavg' every=1s",
         "gauge level{} exec='echo 42' every=1s",
         "chart history{} exec='cut -d\" \" -f1-3 /proc/loadavg' every=1s",
         "table disks{} exec='df -P /' format=words every=1s"]


def processor_seconds(pid: int) -> float:
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def main(build: str) -> None:
    with running(build) as daemon:
        path = daemon.folder / "bench.scanout"
        path.write_text("\n".join(line.format(number) for number in range(3) for line in LINES))
        run = Run(daemon, path)
        run.until(lambda: daemon.ask({"op": "get", "id": "disks2"}).get("object", {}).get("rows"))
        pid, sizes = run.process.pid, []
        start = processor_seconds(pid)
        for _ in range(SECONDS * 10):
            time.sleep(0.1)
            sizes.append([memory_kib(pid, name) for name in ("Pss", "Anonymous", "Rss")])
        used = processor_seconds(pid) - start
        assert not run.log(), run.log()
        run.stop()
    pss, anonymous, rss = (statistics.median_low(column) for column in zip(*sizes))
    print(f"PSS {pss} KiB, and at most {max(sizes)[0]}; the target is {TARGET_KIB}")
    print(f"RSS {rss} KiB, of which {anonymous} are not from files")
    print(f"Processor: {100 * used / SECONDS:.2f}% of one")


if __name__ == "__main__":
    main(sys.argv[1])
