"""The answers of a real Prometheus, which scrapes itself on the loopback address."""

import json
import os
import socket
import subprocess
import time
from pathlib import Path

import pytest

from support.cli import Background, stored
from support.daemon import TIMEOUT, wait_for
from support.machine import require_tools
from support.tiles import picture, where

EXAMPLES = Path(__file__).parents[2] / "client/examples"

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("prometheus")]


def query(env, *arguments):
    return subprocess.run([EXAMPLES / "prometheus.sh", *arguments], env={**os.environ, **env},
                          capture_output=True, timeout=TIMEOUT).stdout


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The environment that reaches it. Its second target is its own port, at a missing path."""
    require_tools("prometheus", "curl")
    folder = tmp_path_factory.mktemp("prometheus")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    (folder / "config").write_text(json.dumps({
        "global": {"scrape_interval": "250ms"},
        "scrape_configs": [{"job_name": job, "metrics_path": path,
                            "static_configs": [{"targets": [address]}]}
                           for job, path in [("prometheus", "/metrics"), ("broken", "/none")]]}))
    env = {"PROMETHEUS": f"http://{address}", "no_proxy": "127.0.0.1"}
    with Background("prometheus", f"--config.file={folder}/config", "--log.level=error",
                    f"--storage.tsdb.path={folder}/data", f"--web.listen-address={address}"):
        wait_for(lambda: b'"2"]' in query(env, "count(count_over_time(up[1m]) > 20)"), 90)
        yield env


def show(daemon, op, answer, *fields, status=0):
    done = daemon.cli(op, "x", "file=-", "format=prometheus", *fields, stdin=answer, status=status)
    return done.stderr.decode() if status else daemon.ok("get", id="x")


@pytest.mark.parametrize("span", [[], ["4"]], ids=["query", "query_range"])
def test_each_widget_shows_the_answer(start, server, span):
    daemon, up = start(size="640x360"), query(server, "up", *span)
    assert show(daemon, "stat", query(server, "sum(up) * 1536", *span), "as=bytes")[
        "shown"] == "1.5 KiB"
    status = show(daemon, "status", up, "map=1=up:ok,0=down:crit")
    assert (status["shown"], status["severity"]) == ("1 down, 1 up", "crit")
    assert where(picture(daemon, "x"), "#ff5d5d").mean() > 0.02
    table = show(daemon, "table", up)["object"]
    assert (table["columns"], sorted(table["rows"])) == (
        ["job", "Value"], [["broken", "0"], ["prometheus", "1"]])
    chart = show(daemon, "chart", up, "window=1m", "style=line")["object"]
    assert chart["series"] == ["broken", "prometheus"]
    assert chart["values"] == [[0, 1]] * (5 if span else 1)
    assert 0 <= time.time() - chart["times"][-1] < 60


def test_errors_are_refused_and_an_empty_result_is_missing(daemon, server):
    show(daemon, "stat", query(server, "vector(5)"))
    assert "parse error" in show(daemon, "stat", query(server, "sum("), status=1)
    assert "2 series" in show(daemon, "stat", query(server, "up"), status=1)
    assert daemon.ok("get", id="x")["shown"] == "5"
    for op in "stat", "status", "chart":
        for span in [], ["4"]:
            assert show(daemon, op, query(server, "nothing", *span))["severity"] == "missing"


def test_the_example(start, server):
    daemon = start(size="1280x720")
    assert daemon.cli("run", "--once", EXAMPLES / "prometheus.scanout", env=server).stderr == b""
    assert daemon.ok("get", id="targets")["shown"] == "1 down, 1 up"
    assert stored(daemon, "series")["value"] > 100 and stored(daemon, "handlers")["rows"]
