"""scanout run in the background, on a screen file that a test edits."""

import os
import signal
import socket
import subprocess
import threading
import uuid
from pathlib import Path

from support.cli import read_line
from support.daemon import TIMEOUT, wait_for


def marked_processes(mark):
    """Every live process that has this in its environment, as all that run starts does."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if mark.encode() in (folder / "environ").read_bytes():
                found.append(int(folder.name))
        except OSError:
            pass
    return found


class Run:
    def __init__(self, daemon, path, *options, env=None):
        self.path, self.mark = path, uuid.uuid4().hex
        self.log_path = daemon.folder / f"run-{self.mark}.log"
        env = {**daemon.env, "PATH": f"{daemon.build}:{os.environ['PATH']}", "MARK": self.mark,
               **(env or {})}
        with self.log_path.open("wb") as log:
            self.process = subprocess.Popen([daemon.build / "scanout", "run", path, *options],
                                            env=env, stdin=subprocess.PIPE, stderr=log,
                                            stdout=subprocess.PIPE, bufsize=0)

    def advance(self, step):
        """With --clock, moves run's clock on by a duration, or sets it to a time."""
        self.process.stdin.write(f"{step}\n".encode())
        assert read_line(self.process.stdout) == f"{step}\n", self.log()

    def advance_until(self, step, condition):
        """Moves the clock on in steps, for what waits an unknown time, such as a retry."""
        return self.until(lambda: condition() or self.advance(step))

    def log(self):
        return self.log_path.read_text()

    def until(self, condition):
        """Waits for the condition, and fails early and with the log if run has ended."""
        def check():
            assert self.process.poll() is None
            return condition()

        try:
            return wait_for(check, 60)
        except AssertionError as error:
            raise AssertionError(self.log()) from error

    def after(self, action, outcome="reloaded"):
        """Does something to the file, and waits until run has said what came of it."""
        before = self.log().count(outcome)
        action()
        self.until(lambda: self.log().count(outcome) > before)

    def save(self, text, outcome="reloaded"):
        self.after(lambda: self.path.write_text(text), outcome)

    def hang_up(self):
        self.after(lambda: self.process.send_signal(signal.SIGHUP))

    def descendants(self):
        return [pid for pid in marked_processes(self.mark) if pid != self.process.pid]

    def stop(self):
        """Ends it. A crash, a leak or a command that outlives it fails the test."""
        if self.process.returncode is None:
            self.process.terminate()
            assert self.process.wait(TIMEOUT) == 0, self.log()
        self.process.stdin.close()
        self.process.stdout.close()
        wait_for(lambda: not self.descendants())


def problems(daemon):
    return sorted(command["text"] for command in daemon.ok("dump")["commands"]
                  if command["op"] == "problem")


def state(daemon, name):
    """What `get` answers for an object, or {} while there is none."""
    return daemon.ask({"op": "get", "id": name})


def shown(daemon, name):
    return state(daemon, name).get("shown")


def is_stale(daemon, name):
    return state(daemon, name).get("stale")


def note(daemon, name):
    return state(daemon, name).get("object", {}).get("note")


class Relay:
    """Stands between clients and a daemon, so that a test can send them events of its own."""

    def __init__(self, daemon, path):
        self.path, self.subscribers = path, []
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(str(path))
        self.listener.listen()
        threading.Thread(target=self._accept, args=[daemon.path], daemon=True).start()

    def _accept(self, target):
        while True:
            try:
                client, server = self.listener.accept()[0], socket.socket(socket.AF_UNIX)
            except OSError:
                return
            server.connect(str(target))
            for ends in (client, server), (server, client):
                threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, sink):
        try:
            while data := source.recv(1 << 16):
                if b'"subscribe"' in data:
                    self.subscribers.append(source)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
        except OSError:
            pass

    def emit(self, line):
        wait_for(lambda: self.subscribers)[-1].sendall(line.encode() + b"\n")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
