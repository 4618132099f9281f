"""The examples that fetch their data, against servers on the loopback address."""

import json
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from support.cli import stored
from support.screen_file import problems, shown

EXAMPLES = Path(__file__).parents[3] / "client/examples"
UTC = {"TZ": "UTC"}


def forecast():
    """An answer in the form of Open-Meteo's, for the week of the stopped clock."""
    hours = [datetime(2026, 1, 15) + timedelta(hours=hour) for hour in range(168)]
    return {"current": {"temperature_2m": -1.4, "relative_humidity_2m": 60, "weather_code": 0,
                        "wind_speed_10m": 4.8, "is_day": 0},
            "hourly": {"time": [f"{hour:%Y-%m-%dT%H:%M}" for hour in hours],
                       "temperature_2m": [hour.hour - 5 for hour in hours],
                       "precipitation": [hour.hour % 3 / 2 for hour in hours]},
            "daily": {"time": [f"{hour:%Y-%m-%d}" for hour in hours[::24]],
                      "weather_code": [3, 71, 61, 0, 2, 95, 45],
                      "temperature_2m_max": [1, -0.2, 3, 4, 5, 6, 7],
                      "temperature_2m_min": [-9.2, -17.7, 0, 1, 2, 3, 4]}}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.scanout")), ids=lambda path: path.stem)
def test_every_example_passes_the_check(cli, path):

    assert not cli.run("run", "--check", path).stderr


def test_the_wall_reads_its_samples(start):
    daemon = start(size="1920x1080")
    assert not daemon.cli("run", "--once", EXAMPLES / "wall.scanout").stderr
    assert shown(daemon, "hosts") == "2 down, 1 slow, 27 up"
    assert shown(daemon, "uptime") == "45 d 0 h"
    assert stored(daemon, "latency")["series"] == ["p50", "p95", "p99"]


def test_the_weather_needs_only_a_place(start, driven, web):
    daemon = start("--clock", "2026-01-15T12:00Z", size="1280x720", env=UTC)
    web.pages.update({
        "/v1/search": {"results": [{"name": "São Paulo", "latitude": -23.5, "longitude": -46.6}]},
        "/v1/forecast": forecast()})
    running = driven(daemon, None, "place=São Paulo", f"geocoding={web.url}",
                     f"forecasts={web.url}", path=EXAMPLES / "weather.scanout")
    running.until(lambda: shown(daemon, "day/5") == "7° / 4°")
    assert shown(daemon, "day/0") == "0° / -18°" and stored(daemon, "day/0")["label"] == "Friday"
    now = stored(daemon, "now")
    assert (now["label"], now["icon"]) == ("São Paulo: Clear", "weather-night")
    assert daemon.ok("get", id="next")["figures"][0]["last"] == 7
    search, fetch = (request.path for request in web.requests)
    assert search.endswith("name=S%C3%A3o%20Paulo") and "latitude=-23.5&longitude=-46.6" in fetch
    assert not running.log()


def test_the_zigbee_panel_needs_only_an_address(start, driven, broker):
    daemon = start(size="800x480")
    exposes = {"Hall lamp": [{"type": "light", "features": [{"property": "state"}]}],
               "garden/shed": [{"type": "numeric", "property": "temperature"}],
               "Door": [{"type": "binary", "property": "contact"}]}
    broker.publish("zigbee2mqtt/bridge/devices", [
        {"friendly_name": "Coordinator", "definition": None},
        *({"friendly_name": name, "definition": {"exposes": items}}
          for name, items in exposes.items())], retain=True)
    for name, message in [("Hall lamp", {"state": "OFF"}), ("garden/shed", {"temperature": 4}),
                          ("Door", {"contact": False})]:
        broker.publish(f"zigbee2mqtt/{name}", message, retain=True)
    running = driven(daemon, None, f"broker={broker.url}", path=EXAMPLES / "zigbee.scanout")
    names = ["lamp/Hall lamp", "room/garden%2Fshed", "door/Door"]
    running.until(lambda: [shown(daemon, name) for name in names] == ["Off", "4.0 °C", "Open"])
    assert broker.connections() == 1 and not problems(daemon)
    with broker.listen("zigbee2mqtt/+/set") as listener:
        daemon.ok("tap", id=names[0])
        assert listener.next() == 'zigbee2mqtt/Hall lamp/set {"state":"ON"}'
        broker.publish("zigbee2mqtt/Hall lamp", {"state": "OFF"})
        running.until(lambda: shown(daemon, names[0]) == "Off")
        broker.publish("zigbee2mqtt/marker/set", "x")
        assert listener.next().endswith(" x"), "a message moves the control, and is not sent back"


def test_home_assistant_against_a_stand_in(start, driven, web):
    daemon = start(size="800x480")
    lamp = {"entity_id": "light.desk", "state": "off", "attributes": {"friendly_name": "Desk"}}

    def switch(handler):
        assert json.loads(web.requests[-1].body) == {"entity_id": "light.desk"}
        lamp["state"] = handler.path.rpartition("_")[2]
        handler.answer([])

    web.pages.update({"/api/services/light/turn_on": switch, "/api/states": [
        lamp, {"entity_id": "light.gone", "state": "unavailable", "attributes": {}},
        {"entity_id": "sensor.bath", "state": "21.46", "attributes": {
            "device_class": "temperature", "unit_of_measurement": "°C", "friendly_name": "Bath"}}]})
    running = driven(daemon, None, f"address={web.url}", path=EXAMPLES / "home-assistant.scanout",
                     env={"HA_TOKEN": "t"})
    running.until(lambda: shown(daemon, "room/sensor.bath") == "21.5 °C")
    running.until(lambda: shown(daemon, "light/light.desk") == "Off")
    daemon.ok("tap", id="light/light.desk")
    running.until(lambda: web.count("/api/states") == 2)
    assert lamp["state"] == "on" and shown(daemon, "light/light.desk") == "On"
    assert {request.headers["Authorization"] for request in web.requests} == {"Bearer t"}
