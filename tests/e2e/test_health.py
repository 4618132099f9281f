"""What a fleet can ask about a screen, and what a listener is told."""

import json
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from support.daemon import TIMEOUT, wait_for
from support.machine import require_tools


def test_info_has_ages_and_the_count_of_stale_objects(timed):
    timed.batch([*({"op": "stat", "id": f"s{n}", "value": n, "ttl": 10 * n} for n in (1, 2, 9)),
                 {"op": "sync"}])
    assert timed.cli("health").stdout == b""
    timed.advance(25)
    assert timed.ok("info")["stats"]["stale"] == 2
    assert timed.cli("health", status=1).stdout.startswith(b"stale values: 2 ")
    timed.batch([{"op": "set", "id": "s1", "value": 1}, {"op": "remove", "id": "s2"},
                 {"op": "sync"}])
    timed.advance(4)
    info = timed.ok("info")
    assert (info["uptime"], info["frame_age"], info["save"]) == (29, 4, None)
    assert info["stats"]["stale"] == 0


@pytest.mark.slow
def test_promtool_accepts_the_metrics(start, tmp_path):
    require_tools("promtool")
    daemon = start("--state", tmp_path / "state", "--screen", "headless")
    daemon.batch([{"op": "stat", "id": "s", "value": 1, "ttl": 1, "age": 5}, {"op": "sync"},
                  {"op": "save"}])
    metrics = daemon.cli("health", "--prometheus").stdout
    assert b"\nscanout_stale_objects 1\n" in metrics and b'connected{screen="2"} 1\n' in metrics
    subprocess.run(["promtool", "check", "metrics"], input=metrics, check=True, timeout=TIMEOUT)


def test_a_dump_keeps_ages(start, timed):
    timed.batch([{"op": "stat", "id": "a", "value": 1, "ttl": 60}, {"op": "stat", "id": "b"}])
    timed.advance(50)
    copy = start("--clock", "2026-01-15T12:00:50Z")
    copy.cli("send", stdin=timed.cli("dump").stdout)
    copy.advance(11)
    assert [(copy.ok("get", id=name)["age"], copy.ok("get", id=name)["stale"])
            for name in "ab"] == [(61, True), (61, False)]


def test_a_subscriber_that_has_ended_its_input_gets_events_until_it_closes(daemon):
    def descriptors():
        return len(list(Path(f"/proc/{daemon.process.pid}/fd").iterdir()))
    daemon.ok("ping")
    before = descriptors()
    listener = daemon.subscriber("tap")
    listener.socket.shutdown(socket.SHUT_WR)
    for x in 3, 4:
        daemon.cli("tap", f"x={x}", "y=4")
        assert json.loads(listener.lines.readline()) == {"event": "tap", "x": x, "y": 4}
    listener.close()
    wait_for(lambda: descriptors() == before)


def test_sighup_is_logged(daemon):
    daemon.ok("ping")
    daemon.process.send_signal(signal.SIGHUP)
    assert daemon.process.wait(TIMEOUT) == 0 and "SIGHUP" in daemon.log()
