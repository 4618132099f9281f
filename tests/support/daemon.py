"""A real scanoutd on a private socket, and clients for it."""

import base64
import json
import os
import socket
import subprocess
import time

import numpy as np

TIMEOUT = 120
STOPPED_CLOCK = ("--clock", "2026-01-15T12:00:00Z")


def wait_for(condition, timeout=30):
    """Polls until the condition gives something true, and returns that."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.005)
    return result


def b64(data):
    return base64.b64encode(data).decode()


class Client:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.socket.settimeout(TIMEOUT)
        self.lines = self.socket.makefile("rb")

    def close(self):
        self.lines.close()
        self.socket.close()

    def write(self, message):
        """Sends bytes as they are, and anything else as a line of JSON."""
        raw = isinstance(message, bytes)
        self.socket.sendall(message if raw else json.dumps(message).encode() + b"\n")

    def read(self):
        line = self.lines.readline()
        assert line, "the daemon closed the connection"
        return json.loads(line.decode())

    def ask(self, message):
        self.write(message)
        return self.read()

    def ok(self, op, **fields):
        """Runs a command that must succeed, and returns its reply."""
        reply = self.ask({"op": op, **fields})
        assert reply["ok"], reply
        return reply

    def refused(self, op, **fields):
        """Runs a command that must fail, and returns its error."""
        reply = self.ask({"op": op, **fields})
        assert not reply["ok"], reply
        return reply["error"]

    def batch(self, commands):
        reply = self.ask(list(commands))
        assert reply["ok"], reply
        return reply

    def pixels(self, **fields):
        """The screen, as an array of [y, x, channel]."""
        shot = self.ok("screenshot", format="rgb", **fields)
        data = np.frombuffer(base64.b64decode(shot["data"]), np.uint8)
        return data.reshape(shot["height"], shot["width"], 3)

    def scene(self):
        """The dump, without the ages, which change by themselves."""
        return [{name: value for name, value in command.items() if name != "age"}
                for command in self.ok("dump", images=True)["commands"]]

    def events(self):
        """The events that have come by now, on a connection that has subscribed or asked."""
        self.write({"op": "ping"})
        return list(iter(self.read, {"ok": True}))

    def advance(self, seconds):
        """Moves a stopped clock on, and waits for the frame."""
        self.batch([{"op": "advance", "by": seconds}, {"op": "sync"}])

    def stats(self):
        """The counters, once all that came before is on the display."""
        self.ok("sync")
        return self.ok("info")["stats"]


class Daemon(Client):
    """The process, which is also a first connection to it."""

    def __init__(self, build, folder, *options, size="160x120", output="headless", env=None):
        self.build, self.folder = build, folder
        self.path, self.log_path = folder / "s", folder / "log"
        self.env = {**os.environ, "SCANOUT_SOCKET": str(self.path), **(env or {})}
        command = [build / "scanoutd", "--output", output, "--size", size, *map(str, options)]
        with self.log_path.open("wb") as log:
            self.process = subprocess.Popen(command, env=self.env, stderr=log)
        wait_for(self._connected)
        if str(output).startswith("file:"):
            # The socket is bound first, so only a reply shows that the file has been made.
            self.ok("ping")

    def _connected(self):
        assert self.process.poll() is None, self.log()
        try:
            super().__init__(self.path)
        except (FileNotFoundError, ConnectionRefusedError):
            return False
        return True

    def connect(self):
        return Client(self.path)

    def subscriber(self, *events):
        client = self.connect()
        client.ok("subscribe", events=events or None)
        return client

    def log(self):
        return self.log_path.read_text(errors="replace")

    def cli(self, *words, stdin=b"", status=0, env=None):
        """Runs scanout, which must exit with `status`. Its output comes back as bytes."""
        done = subprocess.run([self.build / "scanout", *map(str, words)], input=stdin,
                              env={**self.env, **(env or {})}, capture_output=True,
                              timeout=TIMEOUT)
        assert done.returncode == status, done.stderr.decode(errors="replace")
        return done

    def memory_kib(self, name="VmRSS"):
        """A figure from /proc/PID/status, such as VmHWM for the peak."""
        with open(f"/proc/{self.process.pid}/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith(name + ":"))

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.close()

    def stop(self):
        """Ends the daemon. A crash, a leak or a sanitizer's report fails the test."""
        if self.lines.closed and self.process.returncode is not None:
            return
        self.close()
        self.process.terminate()
        try:
            assert self.process.wait(TIMEOUT) == 0, self.log()
        finally:
            self.process.kill()
