"""The screen, and batches of commands for it."""

import base64
import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Optional, Union

from ._connection import Connection, socket_paths
from ._errors import CommandError, DaemonError, ValueWarning
from ._events import Events
from ._ops import Ops
from ._values import Reply, Value, encode_command

# The batches that this thread or task has open.
_open_batches: ContextVar[dict["Screen", "Batch"]] = ContextVar("batches", default={})


class Batch(Ops):
    """Commands that wait to be sent as one frame. Each one's reply is filled in then."""

    def __init__(self) -> None:
        self.commands: list[dict[str, Any]] = []
        self.replies: list[Reply] = []

    def _run(self, command: dict[str, Any]) -> Reply:
        self.commands.append(command)
        self.replies.append({})
        return self.replies[-1]


class Screen(Ops):
    """The daemon's screen, with a method for each op. Threads may share one.

    `path` is the socket, by default the one that the command line would use. A command waits up to
    `wait` seconds for a daemon that is starting or restarting, and `timeout` for its answer.
    """

    def __init__(self, path: Union[str, os.PathLike[str], None] = None, *, wait: float = 5,
                 timeout: Optional[float] = 60) -> None:
        self._connection = Connection(socket_paths(os.fspath(path) if path else None), timeout)
        self._wait = wait
        self._lock = threading.Lock()

    def _ask(self, message: Any) -> Reply:
        with self._lock:
            reply = self._connection.ask(message, self._wait)
        if "warning" in reply:
            warnings.warn(reply["warning"], ValueWarning, stacklevel=5)
        return reply

    def _run(self, command: dict[str, Any]) -> Reply:
        if batch := _open_batches.get().get(self):
            return batch._run(command)
        reply = self._ask(command)
        if not reply["ok"]:
            raise CommandError(reply)
        return reply

    @contextmanager
    def batch(self) -> Iterator[Batch]:
        """Sends the block's commands when it ends, as one frame. An exception drops them all.

        The commands may be given to the batch or to the screen. A batch in a batch joins it.
        """
        if outer := _open_batches.get().get(self):
            yield outer
            return
        batch = Batch()
        token = _open_batches.set({**_open_batches.get(), self: batch})
        try:
            yield batch
        finally:
            _open_batches.reset(token)
        reply = self._ask(batch.commands) if batch.commands else {"ok": True}
        results = reply.get("results") or [{"ok": True}] * len(batch.commands) * reply["ok"]
        for waiting, result in zip(batch.replies, results):
            waiting.update(result)
        if not reply["ok"]:
            raise CommandError(reply)

    def events(self, *names: str, timeout: Optional[float] = None) -> Events:
        """The events from now on: those of these names, or all.

        With `timeout`, iteration stops after that many seconds without one, and can be resumed.
        """
        connection = Connection(self._connection.paths, self._connection.timeout)
        return Events(connection, names, self._wait, timeout)

    def ask(self, text: str, **fields: Value) -> Union[str, float, None]:
        """Shows a dialog, and waits. The answer is None after a cancel or a `timeout`."""
        connection = Connection(self._connection.paths, self._connection.timeout)
        try:
            reply = connection.ask(encode_command("ask", {"text": text, **fields}), self._wait)
            if not reply["ok"]:
                raise CommandError(reply)
            answer: Union[str, float, None] = connection.read(None).get("value")
            return answer
        except ConnectionError as error:
            raise DaemonError(f"the daemon went away before the answer: {error}") from error
        finally:
            connection.close()

    def png(self, **fields: Value) -> bytes:
        """The screen as a PNG file. The fields are those of `screenshot`."""
        reply = self._ask(encode_command("screenshot", fields))
        if not reply["ok"]:
            raise CommandError(reply)
        return base64.b64decode(reply["data"])

    def close(self) -> None:
        """Closes the connection. The picture stays, and another command opens it again."""
        with self._lock:
            self._connection.close()

    def __enter__(self) -> "Screen":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
