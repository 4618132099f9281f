"""Draws on the display that scanoutd owns.

    from scanout import Screen

    Screen().gauge("cpu", 42, label="CPU")
"""

from ._errors import CommandError, DaemonError, Error, ValueWarning
from ._events import Event, Events
from ._screen import Batch, Screen

__version__ = "0.3.0"
__all__ = ["Batch", "CommandError", "DaemonError", "Error", "Event", "Events", "Screen",
           "ValueWarning"]
