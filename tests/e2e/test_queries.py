"""query= in a screen file, against a server of our own that keeps what it is asked."""

import json
import threading
import time

import pytest

from support.cli import stored
from support.daemon import wait_for
from support.prometheus import Recorder, holding, vector
from support.screen_file import Run


@pytest.fixture
def serve():
    servers = []
    yield lambda respond: servers.append(Recorder(respond)) or servers[-1]
    for server in servers:
        server.__exit__()


@pytest.fixture
def screen(start, tmp_path):
    return start(size="1280x720")


@pytest.fixture
def once(screen, tmp_path):
    """Runs a file once, and gives what it wrote to standard error."""
    def run(server, text, *words, status=0):
        (tmp_path / "a.scanout").write_text(text)
        return screen.cli("run", "--once", tmp_path / "a.scanout", *words, env=server.env,
                          status=status).stderr.decode()
    return run


@pytest.fixture
def keep(screen, tmp_path):
    """Keeps a file running until the test ends."""
    runs = []

    def run(server, text):
        (tmp_path / "a.scanout").write_text(text)
        runs.append(Run(screen, tmp_path / "a.scanout", env=server.env))
        return runs[-1]
    yield run
    for one in runs:
        one.stop()


def got(daemon, name, member):
    return daemon.ask({"op": "get", "id": name}).get(member)


def figures(daemon, name):
    return {one["name"]: one for one in got(daemon, name, "figures") or []}


def test_each_kind_of_widget_gets_its_form(screen, serve, once):
    server = serve(holding({
        "one": [({}, 5)], "load": [({"host": "a"}, 1), ({"host": "b"}, 2)],
        "used": [({"host": "b"}, 30)], "ramp": [({}, lambda time: time // 60 % 2)]}))
    assert once(server, """
        stat one query=one
        stat many query=load
        stat mean query=ramp reduce=max window=1h
        chart net window=1h In.query=load In.label='{{host}} in' Out.query=one Out.mirror=true
        table hosts Load.query=load Used.query=used Used.as=bytes
        source load query=load
        stat sum value:='[$load[].value] | add'
        """) == ""
    assert [got(screen, name, "shown") for name in ("one", "mean", "sum")] == ["5", "1", "3"]
    assert stored(screen, "many")["rows"] == [["a", 1], ["b", 2]]
    assert {name: one["last"] for name, one in figures(screen, "net").items()} == {
        "a in": 1, "b in": 2, "Out": 5}
    assert stored(screen, "hosts")["columns"] == ["host", "Load", "Used"]
    assert stored(screen, "hosts")["column"] == {"Load": {"as": "number"}, "Used": {"as": "bytes"}}
    assert [row[2] and float(row[2]) for row in stored(screen, "hosts")["rows"]][1] == 30
    assert {request["method"] for request in server.requests} == {"POST"}


def test_variables_and_copies(screen, serve, once):
    server = serve(holding({}, {"instance": ["a.b", 'x"} or up{y="']}))
    once(server, """
        source hosts query='label_values(up{job="$job"}, instance)'
        let job=node
        let none:=null
        group host each='$hosts[]'
        stat load group=host query='load{instance="$host"}'
        stat all query='load{instance=~"$hosts"}'
        stat blind query='blind{instance="$none"}'
        """, "job=db")
    assert server.requests[0]["match[]"] == 'up{job="db"}'
    assert {request["query"] for request in server.asked()} == {
        'load{instance="a.b"}', r'load{instance="x\"} or up{y=\""}',
        r'load{instance=~"(a\\.b|x\"\\} or up\\{y=\")"}'}
    assert "$none has no value" in stored(screen, "blind")["note"]


def test_the_step_suits_the_width_and_the_scrape_interval(screen, serve, once):
    server = serve(holding({}))
    once(server, """
        theme layout=row
        let scrape_interval=1m
        chart wide grow=7 window=7d query='wide[$__interval]'
        chart narrow window=7d query='narrow[$__interval]'
        chart hour window=1h query='hour[$__rate_interval] $__range'
        """)
    steps = {request["query"]: request["step"] for request in server.requests if "step" in request}
    assert steps == {"wide[10m]": "600", "narrow[1h]": "3600", "hour[4m] 1h": "60"}


def test_only_the_new_part_of_a_window_is_asked_for(screen, serve, keep):
    series = {"x": [({"n": "stays"}, lambda time: time), ({"n": "goes"}, 1)]}
    server = serve(holding(series))
    run = keep(server, "chart c window=1h query=x every=200ms")
    run.until(lambda: len(figures(screen, "c")) == 2)
    run.until(lambda: len(server.asked()) > 4)
    del series["x"][1]
    run.until(lambda: figures(screen, "c")["goes"]["last"] is None)
    first, *later = [int(one["end"]) - int(one["start"])
                     for one in server.requests if "step" in one]
    assert first == 3600 and max(later, default=0) <= 120
    stays = figures(screen, "c")["stays"]
    assert stays["last"] == pytest.approx(time.time(), abs=30)
    assert stays["max"] - stays["min"] == pytest.approx(3600, abs=30)


def test_a_chart_keeps_its_past_and_gets_it_again_if_it_is_lost(screen, serve, keep):
    series = {"x": [({"n": "a"}, lambda time: time)]}
    server = serve(holding(series))
    run = keep(server, "chart c window=1h query=x every=100ms")

    def span():
        one = figures(screen, "c").get("a")
        return one and one["max"] - one["min"] > 3500
    run.until(lambda: len(server.asked()) > 4 and span())
    screen.ok("remove", id="c")
    run.until(span)
    asked = len(server.asked())
    run.until(lambda: len(server.asked()) > asked + 4)
    series.clear()
    run.until(lambda: figures(screen, "c")["a"]["last"] is None)
    one = figures(screen, "c")["a"]
    assert one["max"] - one["min"] > 3400


def test_few_requests_are_in_flight(screen, serve, once):
    running, peaks, four = [], [], threading.Event()

    def respond(request):
        running.append(request)
        peaks.append(len(running))
        if len(running) == 4:
            threading.Timer(0.2, four.set).start()
        four.wait(30)
        running.remove(request)
        return vector(({}, request["query"]))
    once(serve(respond), "".join(f"stat s{n} query={n}\n" for n in range(20)))
    assert max(peaks) == 4
    assert [got(screen, f"s{n}", "shown") for n in range(20)] == list(map(str, range(20)))


def test_a_hidden_chart_is_asked_for_when_it_is_next(screen, serve, keep):
    server = serve(holding({name: [({}, 1)] for name in "abcd"}))
    run = keep(server, """
        show cycle=1h
        chart a page=1 query=a every=100ms
        chart b page=2 query=b every=100ms
        chart c page=3 query=c every=100ms
        chart d page=3 query=d every=100ms crit=5
        """)
    run.until(lambda: min(len(server.asked(name)) for name in "abd") > 3)
    assert not server.asked("c")
    screen.cli("health")
    screen.ok("show", page="2", cycle=3600)
    run.until(lambda: figures(screen, "c"))


def test_a_page_that_is_picked_is_asked_for_at_once(screen, serve, keep):
    server = serve(holding({name: [({}, 1)] for name in "ab"}))
    run = keep(server, "chart a page=1 query=a every=1h\nchart b page=2 query=b every=1h")
    run.until(lambda: figures(screen, "a"))
    assert not server.asked("b")
    screen.ok("show", page="2")
    run.until(lambda: figures(screen, "b"))


def test_trouble_shows_and_passes(screen, serve, keep):
    answers = {"A": vector(({}, 1)), "B": vector(({}, 2))}
    server = serve(lambda request: answers[request["query"]])
    run = keep(server, "stat s A.query=A B.query=B every=100ms timeout=500ms")
    run.until(lambda: stored(screen, "s").get("rows"))
    refusal = json.dumps({"status": "error", "error": "1:5: parse error near secret"}).encode()
    for answer, note in [((502, b"<html>"), "server error"), ((400, refusal), "query refused"),
                         ((200, b"<html>"), "not an answer")]:
        answers["B"] = answer
        run.until(lambda: note in stored(screen, "s").get("note", ""))
        assert "secret" not in json.dumps(screen.scene())
    run.until(lambda: got(screen, "s", "stale"))
    assert run.log().count("parse error") == 1
    answers["B"] = vector(({}, 2), isPartial=True)
    run.until(lambda: stored(screen, "s").get("note") == "partial answer")
    answers["B"] = vector(({}, 2))
    run.until(lambda: not stored(screen, "s").get("note") and not got(screen, "s", "stale"))


def test_a_silent_server_delays_no_other(screen, serve, keep):
    released = threading.Event()
    silent = serve(lambda request: released.wait(60) and vector())
    server = serve(holding({"up": [({}, 1)]}))
    run = keep(server, f"server slow url={silent.url} token=abc\n" + "".join(
        f"stat s{n} server=slow query=up timeout=500ms\n"
        for n in range(40)) + "stat fine query=up")
    run.until(lambda: got(screen, "fine", "shown") == "1")
    wait_for(lambda: all(stored(screen, f"s{n}").get("note") == "timed out" for n in range(40)))
    released.set()
    assert silent.requests[0]["authorization"] == "Bearer abc"
    assert server.requests[0]["authorization"] is None


@pytest.mark.parametrize("words, message", [
    ("query=up reduce=avg", "reduce takes"), ("query=up step=soon", "step needs a duration"),
    ("query=up samples=0", "samples needs"), ("query='label_values(up{a=\"b\"})'", "malformed"),
    ("query='up{a=\"$nobody\"}'", "nobody"), ("query='up{a=\"$ENV\"}'", "ENV")])
def test_check_finds_mistakes(cli, words, message):
    (cli.folder / "a.scanout").write_text(f"stat s {words}")
    assert message in cli.run("run", "--check", "a.scanout", status=1).stderr.decode()
