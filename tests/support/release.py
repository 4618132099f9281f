"""The steps that record what a release offers, and later try it again: see e2e/released/."""

import json
import zlib
from contextlib import closing

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC"
# A clean scene, with the object and the image that commands may name.
RESET = [{"op": "clear"}, {"op": "load", "name": "logo", "data": PNG},
         {"op": "rect", "id": "box", "w": 9, "h": 9}]


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def try_command(daemon, command):
    """Runs one command on a clean scene and a new connection, and returns its reply."""
    with closing(daemon.connect()) as client:
        client.batch(RESET)
        return client.ask(command)


def exchange(client, request):
    """Sends a request, and returns the reply and the `events` events that it brings."""
    line = request["send"]
    client.write(line.encode() + b"\n" if isinstance(line, str) else line)
    lines = [client.read() for _ in range(request.get("replies", 1) + request.get("events", 0))]
    return sorted(lines, key=lambda line: "event" in line)


def checksum(daemon, drawing):
    daemon.batch([*RESET, {"op": "clear"}, {**drawing, "aa": False}])
    return zlib.crc32(daemon.pixels().tobytes())
