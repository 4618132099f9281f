"""The example hall.scanout, with its calendars, feed and forecast on a web server."""

import functools
import json
import re
import shutil
import threading
from datetime import datetime, timezone
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "client/examples"
NOW = "2026-12-30T14:05:00Z"


@pytest.fixture
def screen_file(tmp_path):
    """The example as its comments say to change it. The forecast has Open-Meteo's ISO times."""
    shutil.copytree(EXAMPLES / "samples", tmp_path, dirs_exist_ok=True)
    forecast = json.loads((tmp_path / "forecast.json").read_text())
    midnight = datetime(2026, 12, 30, tzinfo=timezone.utc).timestamp()
    for part, form in (("hourly", "%FT%H:%M"), ("daily", "%F")):
        forecast[part]["time"] = [datetime.fromtimestamp(midnight + second, timezone.utc)
                                  .strftime(form) for second in forecast[part]["time"]]
    (tmp_path / "forecast.json").write_text(json.dumps(forecast))
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        text = re.sub(r"(forecast\.json) .*", r"\1", (EXAMPLES / "hall.scanout").read_text())
        text = text.replace("file=samples/", f"url=http://127.0.0.1:{server.server_port}/")
        (tmp_path / "hall.scanout").write_text(text)
        yield tmp_path / "hall.scanout"
        server.shutdown()


def show(start, path, *words, now=NOW, size="1280x800"):
    daemon = start("--clock", now, size=size, env={"TZ": "UTC"})
    assert not daemon.cli("run", "--once", "--clock", now, path, *words).stderr
    return daemon


def test_it_shows_all_that_the_server_has(start, screen_file):
    daemon = show(start, screen_file)
    events = daemon.ok("get", id="coming")["events"]
    assert [tuple(event.values()) for event in events[:6]] == [
        ("Today", "All day", "School holidays", "day 9 of 14"),
        ("Today", "Now", "Dentist", "until 14:30"),
        ("Today", "17:00", "Football practice", "Park sports hall"),
        ("Tomorrow", "07:00", "Bins out: paper, glass", ""),
        ("Tomorrow", "20:00", "New Year’s Eve dinner", ""),
        ("Sat 2 Jan", "10:15", "Train to the coast", "Platform 4")]
    assert daemon.ok("get", id="month")["days"]["2026-12-31"] == 3
    assert daemon.ok("get", id="outside")["shown"] == "10°"
    saturday = daemon.ok("get", id="day/2")
    assert (saturday["object"]["label"], saturday["object"]["icon"]) == ("Sat", "weather-snowy")
    assert saturday["shown"].split() == ["2°", "−4°"]
    assert "10.3" in json.dumps(daemon.ok("get", id="hours")["shown"])
    assert "Night trains" in json.dumps(daemon.ok("get", id="news")["object"]["rows"][0])
    assert len(daemon.ok("get", id="shop")["object"]["rows"]) == 12
    daemon.cli("health")


def test_its_samples_fill_it_on_any_day(start):
    daemon = show(start, EXAMPLES / "hall.scanout", "look=paper", now="2031-07-09T23:30:00Z",
                  size="800x480")
    assert len(daemon.ok("get", id="coming")["events"]) > 10
    assert daemon.ok("get", id="day/0")["object"]["label"] == "Thu"
    assert daemon.ok("get", id="hours")["severity"] == "ok"
