"""`at` lines, with run's wall clock driven by libfaketime. tests/unit/test_schedule.c has more."""

import os
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from support.cli import stored

OFFICE = """
stat mode value=none
at 07:00 mon-fri display power=true
at 20:00 display power=false
at 00:00 set mode value=midnight
at 02:30 set mode value=night
at 10:00 Sat,Sunday set mode value=weekend
at 12:00 text lunch text=Lunch ttl=1h
"""


class Clock:
    """A wall clock in Berlin that goes on from whatever it is set to."""

    def __init__(self, path):
        libraries = sorted(Path("/usr/lib").glob("*/faketime/libfaketime.so.1"))
        assert libraries, "libfaketime is missing: run `make deps check`"
        self.path = path
        self.env = {"LD_PRELOAD": str(libraries[0]), "FAKETIME_TIMESTAMP_FILE": str(path),
                    "FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1",
                    "NO_FAKE_STAT": "1", "TZ": "Europe/Berlin"}

    def set(self, text):
        moment = datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Europe/Berlin"))
        self.path.with_suffix(".new").write_text(
            f"{moment.timestamp() - datetime.now().timestamp():+.3f}\n")
        os.replace(self.path.with_suffix(".new"), self.path)


@pytest.fixture
def clock(tmp_path):
    return Clock(tmp_path / "clock")


def state(daemon):
    return daemon.ok("info")["power"], stored(daemon, "mode").get("value")


def test_a_boot_in_1970_and_the_jumps_after_it(start_plain, run, clock):
    daemon = start_plain()
    clock.set("1970-01-01 01:00:20")
    running = run(daemon, OFFICE, env=clock.env)
    running.until(lambda: state(daemon) == (False, "midnight"))
    for moment, expected in [("2027-03-26 12:30", (True, "night")),  # A Friday.
                             ("2027-03-27 11:00", (False, "weekend")),
                             ("2027-03-28 01:59:58", (False, "midnight")),
                             (None, (False, "night"))]:  # The clocks skip 02:30.
        if moment:
            clock.set(moment)
            running.hang_up()
        if moment != "2027-03-28 01:59:58":
            running.until(lambda: state(daemon) == expected)
        running.until(lambda: bool(stored(daemon, "lunch")) == (expected == (True, "night")))


def test_saving_replays_only_the_lines_that_it_touches(start_plain, run, clock):
    daemon = start_plain()
    clock.set("2027-06-01 22:00")
    running = run(daemon, OFFICE, env=clock.env)
    running.until(lambda: state(daemon) == (False, "night"))
    daemon.ok("display", power=True)
    running.save(OFFICE.replace("value=none", "value=none label=Mode"))
    assert state(daemon) == (True, "night")
    running.save(OFFICE.replace("20:00", "21:00"))
    assert state(daemon) == (False, "night")
    running.save("stat mode value=none")
    assert state(daemon) == (True, "none")
