"""Lines of JSON on the daemon's socket."""

import json
import os
import socket
import time
from typing import Any, Optional

from ._errors import DaemonError
from ._values import Reply

RETRY_SECONDS = 0.1


def socket_paths(path: Optional[str]) -> list[str]:
    """Where the command line would look, in order."""
    chosen = path or os.environ.get("SCANOUT_SOCKET")
    folder = os.environ.get("XDG_RUNTIME_DIR")
    return [chosen] if chosen else [f"{folder}/scanout.sock"] * bool(folder) + ["/run/scanout.sock"]


class Connection:
    """Opens when it is first needed, and again after the daemon has gone away."""

    def __init__(self, paths: list[str], timeout: Optional[float]) -> None:
        self.paths, self.timeout = paths, timeout
        self._socket: Optional[socket.socket] = None
        self._input = bytearray()
        self._process = 0

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None
        self._input.clear()

    __del__ = close

    def _connect(self, path: str) -> Optional[socket.socket]:
        attempt = socket.socket(socket.AF_UNIX)
        try:
            attempt.settimeout(self.timeout)
            attempt.connect(path)
            return attempt
        except OSError as error:
            attempt.close()
            if isinstance(error, (FileNotFoundError, ConnectionError, BlockingIOError)):
                return None
            advice = "; join the group scanout" if isinstance(error, PermissionError) else ""
            raise DaemonError(f"cannot connect to {path}: {error}{advice}") from error

    def _open(self, deadline: float) -> socket.socket:
        self.close()
        while True:
            for path in self.paths:
                if opened := self._connect(path):
                    self._socket, self._process = opened, os.getpid()
                    return opened
            if time.monotonic() >= deadline:
                raise DaemonError(f"no daemon at {' or '.join(self.paths)}: start scanoutd")
            time.sleep(RETRY_SECONDS)

    def _write(self, line: bytes, wait: float) -> None:
        # A forked child must not share its parent's replies.
        if self._socket and self._process == os.getpid():
            try:
                self._socket.settimeout(self.timeout)
                return self._socket.sendall(line, socket.MSG_NOSIGNAL)
            except ConnectionError:
                pass  # No whole line arrived, so sending it again cannot run it twice.
        self._open(time.monotonic() + wait).sendall(line, socket.MSG_NOSIGNAL)

    def read(self, timeout: Optional[float]) -> Reply:
        """The next line. Raises socket.timeout, or else an OSError if the daemon has gone."""
        scanned = 0
        while (end := self._input.find(b"\n", scanned)) < 0:
            scanned = len(self._input)
            if not self._socket:
                raise ConnectionResetError("it is closed")
            self._socket.settimeout(timeout)
            if not (data := self._socket.recv(1 << 16)):
                raise ConnectionResetError("it closed the connection")
            self._input += data
        line: Reply = json.loads(self._input[:end])
        del self._input[:end + 1]
        return line

    def ask(self, message: Any, wait: float) -> Reply:
        # A lone surrogate, as from a file name that is not UTF-8, becomes a question mark.
        line = json.dumps(message, ensure_ascii=False).encode(errors="replace") + b"\n"
        try:
            self._write(line, wait)
            return self.read(self.timeout)
        except BaseException as error:
            self.close()  # Or the next command would get this one's reply.
            if isinstance(error, OSError) and not isinstance(error, DaemonError):
                raise DaemonError(f"the daemon did not answer: {error}") from error
            raise
