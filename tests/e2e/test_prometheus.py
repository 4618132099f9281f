"""format=prometheus: answers that we wrote, and those of a real Prometheus that scrapes itself."""

import json
import time
from pathlib import Path

import pytest

from support.cli import stored
from support.daemon import wait_for
from support.prometheus import matrix, prometheus, vector
from support.tiles import picture, where

EXAMPLES = Path(__file__).parents[2] / "client/examples"


def show(daemon, op, answer, *fields, status=0):
    answer = answer if type(answer) is bytes else json.dumps(answer).encode()
    done = daemon.cli(op, "x", "file=-", "format=prometheus", *fields, stdin=answer, status=status)
    return done.stderr.decode() if status else daemon.ok("get", id="x")


def printed(cli, op, answer, *fields):
    return cli.printed(op, "x", "file=-", "format=prometheus", *fields, stdin=json.dumps(answer))


def points(step, count, ago=0):
    end = int(time.time()) - ago
    return [(end - step * n, 1) for n in reversed(range(count))]


@pytest.mark.parametrize("op", ["stat", "gauge", "status"])
def test_a_range_that_ended_long_ago_is_missing(daemon, op):
    limits = ["map=1=up:ok"]
    assert show(daemon, op, matrix(({"job": "a"}, points(15, 9))), *limits)["severity"] == "ok"
    for count in 1, 9:
        old = matrix(({"job": "a"}, points(15, count, ago=1800)))
        assert show(daemon, op, old, *limits)["severity"] == "missing"


@pytest.mark.parametrize("member, note", [({"warnings": ["store 2 is down"]}, "store 2 is down"),
                                          ({"isPartial": True}, "partial")])
def test_the_tile_says_that_an_answer_is_partial(daemon, member, note):
    assert note in show(daemon, "stat", vector(({}, 5), **member))["object"]["note"]
    assert not show(daemon, "stat", vector(({}, 5)))["object"].get("note")


@pytest.mark.parametrize("op", ["status", "table"])
@pytest.mark.parametrize("label", ["service", "instance", "job"])
def test_a_name_does_not_depend_on_the_other_series(cli, op, label):
    labels = {"__name__": "probe_success", "instance": "probe:9115", "job": "web", "service": "api"}
    alone = printed(cli, op, vector((labels, 0)))["rows"]
    assert "api" in str(alone)
    assert printed(cli, op, vector((labels, 0), ({**labels, label: "db"}, 0)))["rows"][:1] == alone


def test_series_with_one_name_are_told_apart(cli):
    answer = vector(({"job": "a", "mode": "x"}, 1), ({"job": "a", "mode": "y"}, 0),
                    ({"job": "b", "mode": "x", "value": "kept"}, "+Inf"))
    assert printed(cli, "status", answer, "by=job")["rows"] == [["a x", 1], ["a y", 0],
                                                                ["b", "+Inf"]]
    assert "exported_value" in printed(cli, "table", answer)["columns"]
    assert "they have job, mode" in cli.fault("status", "x", "file=-", "format=prometheus",
                                              "by=jbo",
                                              stdin=json.dumps(answer))


def test_each_series_has_its_own_step(cli):
    fast, slow, ended = points(15, 20), points(60, 5, ago=52), points(15, 9, ago=45)
    answer = matrix(({"job": "fast"}, fast), ({"job": "slow"}, slow), ({"job": "ended"}, ended))
    assert dict(printed(cli, "status", answer)["rows"]) == {"fast": 1, "slow": 1, "ended": None}
    assert {one["name"]: (one["start"], one["step"], one["values"])
            for one in printed(cli, "chart", answer)["datasets"]} == {
        "fast": (fast[0][0], 15, [1] * 20), "slow": (slow[0][0], 60, [1] * 5),
        "ended": (ended[0][0], 15, [1] * 9 + [None])}


def test_series_of_one_point_keep_their_own_times(cli):
    first, second = points(0, 1, ago=40), points(0, 1, ago=3)
    answer = matrix(({"job": "a"}, first), ({"job": "b"}, second))
    assert printed(cli, "status", answer)["rows"] == [["a", 1], ["b", 1]]
    assert [one["start"] for one in printed(cli, "chart", answer)["datasets"]] == [
        first[0][0], second[0][0]]


@pytest.mark.parametrize("op", ["stat", "status", "chart", "table"])
def test_a_result_of_null_is_empty(daemon, op):
    answer = {"status": "success", "data": {"resultType": "matrix", "result": None}}
    assert show(daemon, op, answer)["severity"] == "missing"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its second target is its own port, at a missing path."""
    with prometheus(tmp_path_factory.mktemp("prometheus"), lambda address: {
            "prometheus": (address, "/metrics"), "broken": (address, "/none")}) as server:
        wait_for(lambda: b'"2"]' in server.answer("count(count_over_time(up[1m]) > 20)"), 90)
        yield server


def ask(server, query, is_range):
    now = int(time.time())
    return server.answer(query, **(dict(start=now - 3, end=now, step=1) if is_range else {}))


def real(test):
    return pytest.mark.slow(pytest.mark.xdist_group("prometheus")(test))


@real
@pytest.mark.parametrize("is_range", [False, True], ids=["query", "query_range"])
def test_each_widget_shows_the_answer(start, server, is_range):
    daemon, up = start(size="640x360"), ask(server, "up", is_range)
    total = ask(server, "sum(up) * 1536", is_range)
    assert show(daemon, "stat", total, "as=bytes")["shown"] == "1.5 KiB"
    status = show(daemon, "status", up, "map=1=up:ok,0=down:crit")
    assert (status["shown"], status["severity"]) == ("1 down, 1 up", "crit")
    assert where(picture(daemon, "x"), "#ff5d5d").mean() > 0.02
    table = show(daemon, "table", up, "by=job")["object"]
    assert (table["columns"], sorted([job, float(value)] for job, value in table["rows"])) == (
        ["job", "Value"], [["broken", 0], ["prometheus", 1]])
    figures = show(daemon, "chart", up, "window=1m", "by=job")["figures"]
    assert {one["name"]: (one["last"], one["sum"]) for one in figures} == {
        "broken": (0, 0), "prometheus": (1, 4 if is_range else 1)}


@real
def test_errors_are_refused_and_an_empty_result_is_missing(daemon, server):
    show(daemon, "stat", server.answer("vector(5)"))
    assert "parse error" in show(daemon, "stat", server.answer("sum("), status=1)
    assert "2 series" in show(daemon, "stat", server.answer("up"), status=1)
    assert daemon.ok("get", id="x")["shown"] == "5"
    for op in "stat", "status", "chart":
        for is_range in False, True:
            assert show(daemon, op, ask(server, "nothing", is_range))["severity"] == "missing"


@real
def test_the_example(start, server):
    daemon = start(size="1280x720")
    done = daemon.cli("run", "--once", EXAMPLES / "prometheus.scanout", env=server.env)
    assert done.stderr == b""
    assert daemon.ok("get", id="targets")["shown"] == "1 down, 1 up"
    assert stored(daemon, "series")["value"] > 100 and stored(daemon, "handlers")["rows"]
    assert daemon.ok("get", id="memory")["figures"][0]["last"] > 1e6
