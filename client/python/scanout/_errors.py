"""What can go wrong."""

from typing import Any, Optional


class Error(Exception):
    """The base of this module's exceptions."""


class DaemonError(Error, ConnectionError):
    """The daemon cannot be reached, or went away before it answered."""


class CommandError(Error):
    """The daemon refused a command. Match on `code` and `field`: the wording can change.

    After a batch, `index` is the place of the first command that was refused, and `reply` has
    every refusal in "errors".
    """

    def __init__(self, reply: dict[str, Any]) -> None:
        super().__init__(reply)
        error = reply["error"]
        self.reply = reply
        self.message: str = error["message"]
        self.code: str = error["code"]
        self.field: Optional[str] = error.get("field")
        self.index: Optional[int] = error.get("index")

    def __str__(self) -> str:
        return self.message if self.index is None else f"command {self.index}: {self.message}"


class ValueWarning(UserWarning):
    """The daemon took a value that cannot be what was meant, such as a word on a stat with crit."""
