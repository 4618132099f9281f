"""What the benchmarks that are written in Python share."""

import contextlib
import json
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.daemon import Daemon, b64  # noqa: E402
from support.pictures import animation, encode, noise  # noqa: E402
from support.random_scene import random_command  # noqa: E402
from support.screen_file import Run  # noqa: E402

__all__ = ["Daemon", "Run", "animation", "b64", "encode", "line", "memory_kib", "noise",
           "processor_ms", "random_command", "running"]


@contextlib.contextmanager
def running(build, *options, size="1920x1080"):
    """A daemon that packs every frame into a file in memory, as it would for a display."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
        folder = Path(name)
        options = [str(option).replace("{folder}", name) for option in options]
        daemon = Daemon(Path(build).resolve(), folder, *options, size=size,
                        output=f"file:{folder}/screen")
        try:
            yield daemon
        finally:
            daemon.stop()


def line(message):
    return json.dumps(message, separators=(",", ":"), ensure_ascii=False).encode() + b"\n"


def memory_kib(pid, name):
    """A figure from /proc/PID/smaps_rollup, such as Pss."""
    with open(f"/proc/{pid}/smaps_rollup") as sizes:
        return next(int(entry.split()[1]) for entry in sizes if entry.startswith(name + ":"))


def processor_ms(daemon):
    """Of all its threads. The clock's id is what clock_getcpuclockid makes of a process's."""
    return time.clock_gettime(~daemon.process.pid << 3 | 2) * 1000
