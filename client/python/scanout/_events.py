"""Touches, keys and other events from the daemon."""

import math
import socket
import time
from dataclasses import dataclass, field
from typing import Any, Optional

from ._connection import RETRY_SECONDS, Connection
from ._errors import CommandError, DaemonError

ATTRIBUTES = ("id", "x", "y", "key", "value")


@dataclass(frozen=True)
class Event:
    """`name` is "tap", "key" and so on. What an event does not have is None."""

    name: str
    id: Optional[str] = None
    x: Optional[float] = None
    y: Optional[float] = None
    key: Optional[str] = None
    value: Any = None
    members: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)


class Events:
    """An iterator with a connection of its own, which outlasts restarts of the daemon."""

    def __init__(self, connection: Connection, names: tuple[str, ...], wait: float,
                 timeout: Optional[float]) -> None:
        self._connection, self._timeout = connection, timeout
        self._request = {"op": "subscribe", "events": names or None}
        self._closed = False
        self._subscribe(wait)

    def _subscribe(self, wait: float) -> None:
        reply = self._connection.ask(self._request, wait)
        if not reply["ok"]:
            self._connection.close()
            raise CommandError(reply)

    def _resubscribe(self) -> None:
        self._connection.close()
        time.sleep(RETRY_SECONDS)
        try:
            self._subscribe(0)
        except DaemonError:
            pass

    def __iter__(self) -> "Events":
        return self

    def __next__(self) -> Event:
        deadline = time.monotonic() + (math.inf if self._timeout is None else self._timeout)
        while not self._closed:
            left = max(deadline - time.monotonic(), 0.001)
            try:
                members = self._connection.read(None if self._timeout is None else left)
                known = {name: members[name] for name in ATTRIBUTES if name in members}
                return Event(members["event"], members=members, **known)
            except socket.timeout:
                break
            except OSError:
                self._resubscribe()
            if time.monotonic() >= deadline:
                break
        raise StopIteration

    def close(self) -> None:
        self._closed = True
        self._connection.close()

    def __enter__(self) -> "Events":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
