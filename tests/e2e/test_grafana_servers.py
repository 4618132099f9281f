"""Dashboards against the real Prometheus, node_exporter and VictoriaMetrics."""

import json
import math
import re
import time

import pytest

from support import prometheus as servers
from support.daemon import wait_for
from support.prometheus import NODE_EXPORTER_FULL, OUR_DASHBOARD, all_panels, filled, first_page

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("prometheus")]

# Over so short a window every tile has a step of 15 s, and a $__rate_interval of a minute.
WINDOW = 600


@pytest.fixture(scope="module")
def exporter():
    with servers.node_exporter() as exporter:
        yield exporter


@pytest.fixture(scope="module")
def prometheus(tmp_path_factory, exporter):
    history = servers.history_of(exporter, int(time.time()) - 5, WINDOW + 120, 20)
    with servers.prometheus(tmp_path_factory.mktemp("prometheus"),
                            lambda address: {"node": (exporter.address, "/metrics")}, "2s",
                            history) as server:
        wait_for(lambda: server.result("count_over_time(up[1m]) > 1"), 90)
        yield server


def show(start, server, path, now):
    clock = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(now))
    daemon = start("--clock", clock, size="1920x1080")
    done = daemon.cli("run", "--once", "--clock", clock, f"--window={WINDOW}s", path,
                      env=server.env)
    assert done.stderr == b""
    return daemon


def readings(tile):
    if "figures" in tile:
        return {one["name"]: one["last"] for one in tile["figures"] if one["last"] is not None}
    value = tile["object"].get("value")
    return {} if value is None else {"": float(value)}


def compare(daemon, server, exporter, panels, now):
    """Returns how many readings there were."""
    count = 0
    for panel in panels:
        expected, is_one = {}, panel["type"] in ("stat", "gauge")
        for target in panel["targets"]:
            for series in server.result(filled(target, exporter, "1m"), time=now):
                name = "" if is_one else re.sub(
                    r"{{\s*(\w+)\s*}}", lambda match: series["metric"].get(match[1], ""),
                    target["legendFormat"])
                if math.isfinite(float(series["value"][1])):
                    expected[name] = float(series["value"][1])
        tile = daemon.ok("get", id=f"panel-{panel['id']}")
        assert readings(tile) == pytest.approx(expected, rel=1e-6), panel["title"]
        count += len(expected)
    return count


def test_our_dashboard_on_prometheus(start, prometheus, exporter):
    now, board = int(time.time()) - 3, json.loads(OUR_DASHBOARD.read_text())
    daemon = show(start, prometheus, OUR_DASHBOARD, now)
    assert compare(daemon, prometheus, exporter, first_page(board), now) >= 14
    query = filled(board["panels"][3]["targets"][0], exporter, "1m")
    figures = {one["name"]: one for one in daemon.ok("get", id="panel-4")["figures"]}
    for series in prometheus.result(query, start=math.ceil(now / 15) * 15 - WINDOW, end=now,
                                    step=15):
        values = [float(value) for _, value in series["values"]]
        one = figures[series["metric"]["mode"]]
        values += [one["last"]] if now % 15 else []
        assert one["max"] == pytest.approx(max(values))
        # The legend weighs each point by the time for which it held.
        assert one["mean"] == pytest.approx(sum(values) / len(values), abs=max(values) / 20)


@pytest.mark.skipif(not NODE_EXPORTER_FULL.exists(), reason="it is not part of the project")
def test_node_exporter_full(start, prometheus, exporter):
    now, board = int(time.time()) - 3, json.loads(NODE_EXPORTER_FULL.read_text())
    daemon = show(start, prometheus, NODE_EXPORTER_FULL, now)
    assert compare(daemon, prometheus, exporter, first_page(board), now) >= 20
    tiles = {one["id"]: one for one in daemon.scene() if one.get("id", "").startswith("panel-")}
    assert set(tiles) == {f"panel-{one['id']}" for one in all_panels(board)} and len(tiles) == 125
    assert not [one for one in tiles.values() if one["op"] == "text" or one.get("note")]


def test_our_dashboard_on_victoria_metrics(start, exporter, tmp_path):
    # It holds back the last 30 seconds, in which samples may still arrive.
    now, board = int(time.time()) - 300, json.loads(OUR_DASHBOARD.read_text())
    history = servers.history_of(exporter, now + 60, WINDOW + 180, 20, OUR_DASHBOARD.read_text())
    with servers.victoria_metrics(tmp_path, history) as server:
        wait_for(lambda: server.result("node_uname_info", time=now, nocache=1))
        daemon = show(start, server, OUR_DASHBOARD, now)
        assert compare(daemon, server, exporter, first_page(board), now) >= 14
