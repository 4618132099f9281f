"""Dashboards that we wrote, imported and shown against a server of our own."""

import json
import os

import pytest

from support.cli import is_printable, stored
from support.prometheus import Recorder, holding
from support.screen_file import Run
from support.tiles import picture, where


def panel(number, kind, *queries, defaults={}, overrides=[], **members):
    """A query is its PromQL, or a target."""
    targets = [{"refId": "ABCDEF"[i], **(query if type(query) is dict else {"expr": query})}
               for i, query in enumerate(queries)]
    return {"id": number, "type": kind, "title": f"Panel {number}", "targets": targets,
            "fieldConfig": {"defaults": defaults, "overrides": overrides}, **members}


def dashboard(*panels, variables=[], **members):
    return {"title": "Test", "panels": panels, "templating": {"list": variables},
            "time": {"from": "now-1h", "to": "now"}, **members}


def steps(base, *pairs, mode="absolute"):
    return {"mode": mode, "steps": [{"color": base, "value": None},
                                    *({"value": value, "color": color} for value, color in pairs)]}


def override(matcher, options, properties):
    return {"matcher": {"id": matcher, "options": options},
            "properties": [{"id": name, "value": value} for name, value in properties.items()]}


def rows_of(query):
    return {"expr": query, "format": "table", "instant": True}


class Wall:
    """A daemon, and a server that has `series` and `labels`."""

    def __init__(self, daemon, folder, server, series, labels):
        self.daemon, self.path, self.server = daemon, folder / "d.json", server
        self.series, self.labels = series, labels

    def show(self, board, *words):
        self.path.write_text(json.dumps(board))
        return self.daemon.cli("run", "--once", self.path, *words,
                               env=self.server.env).stderr.decode()

    def get(self, number, member="shown"):
        return self.daemon.ok("get", id=f"panel-{number}").get(member)

    def table(self, number):
        table = self.get(number, "object")
        return [table["columns"], *[[str(cell) if cell not in (None, "") else None for cell in row]
                                    for row in table["rows"]]]

    def queries(self):
        return {request["query"] for request in self.server.asked()}


@pytest.fixture
def wall(start, tmp_path):
    series, labels = {}, {}
    with Recorder(holding(series, labels)) as server:
        yield Wall(start(size="1280x720"), tmp_path, server, series, labels)


def test_units(wall):
    cases = [("percentunit", 0.425, "42.5 %"), ("percent", 42, "42 %"), ("bytes", 1536, "1.5 KiB"),
             ("decbytes", 1500, "1.5 kB"), ("kbytes", 2048, "2 MiB"), ("bps", 2e6, "2 Mb/s"),
             ("Bps", 2e6, "2 MB/s"), ("ms", 1500, "1.5 s"), ("s", 0.25, "250 ms"),
             ("short", 1500, "1.5 k"), ("celsius", 21, "21 °C"), ("suffix:pods", 3, "3 pods"),
             ("bool_on_off", 0, "Off"), ("currencyUSD", 12, "$12"), ("kwatt", 1500, "1.5 MW")]
    wall.series.update({unit: [({}, value)] for unit, value, _ in cases})
    assert wall.show(dashboard(*(panel(n, "stat", unit, defaults={"unit": unit})
                                 for n, (unit, _, _) in enumerate(cases)))) == ""
    assert [wall.get(n) for n in range(len(cases))] == [shown for _, _, shown in cases]


def test_thresholds_mean_what_they_do_in_grafana(wall):
    default, rising = steps("green", (80, "red")), steps("green", (70, "#EAB839"), (90, "dark-red"))
    falling, band = steps("red", (1, "green")), steps("red", (1, "green"), (2, "red"))
    share = {"max": 200, "min": 100, "thresholds": {**rising, "mode": "percentage"}}
    drawn = {"custom": {"thresholdsStyle": {"mode": "line"}}}
    cases = [("timeseries", 95, {"thresholds": default}, {}, "ok"),
             ("timeseries", 95, {"thresholds": default, **drawn}, {}, "crit"),
             ("stat", 95, {"thresholds": default}, {"colorMode": "none"}, "ok"),
             ("stat", 95, {"thresholds": default, "color": {"mode": "fixed"}}, {}, "ok"),
             ("stat", 95, {"thresholds": steps("red")}, {}, "ok"),
             ("stat", 70, {"thresholds": rising}, {}, "warn"),
             ("gauge", 90, {"thresholds": rising}, {}, "crit"),
             ("stat", 1, {"thresholds": falling}, {}, "ok"),
             ("stat", 0, {"thresholds": falling}, {}, "crit"),
             ("stat", 0, {"thresholds": steps("green", (0, "red"), (1, "green"))}, {}, "ok"),
             ("stat", 1, {"thresholds": band}, {}, "ok"),
             ("stat", 2, {"thresholds": band}, {}, "crit"),
             ("gauge", 169, share, {}, "ok"), ("bargauge", 171, share, {}, "warn")]
    wall.series.update({str(case[1]): [({}, case[1])] for case in cases})
    wall.show(dashboard(*(panel(n, kind, str(value), defaults=defaults, options=options)
                          for n, (kind, value, defaults, options, _) in enumerate(cases))))
    assert [wall.get(n, "severity") for n in range(len(cases))] == [case[-1] for case in cases]
    wall.daemon.ok("show", page="Test 2")
    assert where(picture(wall.daemon, "panel-9"), "#f2495c").any()


def test_stats(wall):
    wall.series.update({"wave": [({}, lambda time: time // 15 % 2 * 10)], "zero": [({}, 0)],
                        "two": [({"disk": "a"}, 1), ({"disk": "b"}, 2)],
                        "info": [({"version": "1.10"}, 1)]})
    mappings = [{"type": "value", "options": {"0": {"text": "Down: 0, really", "color": "red"}}},
                {"type": "range", "options": {"from": 1, "to": 5, "result": {"text": "Few"}}}]
    assert wall.show(dashboard(
        panel(1, "stat", "wave", options={"reduceOptions": {"calcs": ["mean"]}},
              defaults={"decimals": 0}),
        panel(2, "stat", {"expr": "two", "legendFormat": "Disk {{disk}}"}),
        panel(3, "stat", "zero", defaults={"mappings": mappings}),
        panel(4, "stat", "info", defaults={"mappings": mappings}),
        panel(5, "stat", rows_of("info"), options={"reduceOptions": {"fields": "/^version$/"}}),
        panel(6, "stat", "nothing", defaults={"noValue": "Quiet"}),
        panel(7, "piechart", {"expr": "two", "legendFormat": " "}),
        panel(8, "stat", "info", options={"graphMode": "area"}))) == ""
    assert [wall.get(n) for n in (1, 3, 4, 5, 6, 8)] == [
        "5", "Down: 0, really", "Few", "1.10", "Quiet", "1"]
    assert wall.get(3, "severity") == "crit"
    assert wall.get(2, "object")["rows"] == [["Disk a", 1], ["Disk b", 2]]
    assert [one["last"] for one in wall.get(7, "figures")] in ([1, 2], [2, 1])
    assert 50 <= len(wall.get(8, "object")["recent"]) <= 60


def test_a_chart_with_overrides(wall):
    wall.series.update({"rx": [({"device": "eth0"}, 8)], "tx": [({"device": "eth0"}, 4)]})
    assert wall.show(dashboard(panel(
        1, "timeseries", {"expr": "rx", "legendFormat": "{{device}} in"},
        {"expr": "tx", "legendFormat": "{{device}} out"}, {"expr": "hidden", "hide": True},
        options={"legend": {"calcs": ["mean", "max"]}},
        defaults={"unit": "bps", "custom": {"fillOpacity": 40, "stacking": {"mode": "normal"}}},
        overrides=[override("byRegexp", "/.*out/", {"custom.transform": "negative-Y"}),
                   override("byName", "eth0 in", {"displayName": "In", "color": {
                       "mode": "fixed", "fixedColor": "#123456"}})]))) == ""
    chart = wall.get(1, "object")
    assert chart["override"] == {"/.*out/": {"mirror": True},
                                 "eth0 in": {"label": "In", "color": "#123456"}}
    assert [(one["name"], one["mean"]) for one in wall.get(1, "figures")] in (
        [("In", 8), ("eth0 out", 4)], [("eth0 in", 8), ("eth0 out", 4)])
    assert wall.queries() == {"rx", "tx"}


def test_tables(wall):
    wall.series.update({
        "cpu": [({"__name__": "cpu", "pod": "a", "ns": "x"}, 1), ({"pod": "b", "ns": "x"}, 3)],
        "mem": [({"__name__": "mem", "pod": "b", "ns": "x"}, 6), ({"pod": "c", "ns": "y"}, 8)]})
    both = rows_of("cpu"), rows_of("mem")

    def table(number, *transformations, queries=both, **members):
        return panel(number, "table", *queries, **members, transformations=[
            {"id": name, "options": options} for name, options in transformations])
    organize = {"excludeByName": {"ns": True, "Time": True},
                "indexByName": {"Value #B": 0, "pod": 1},
                "renameByName": {"Value #A": "CPU", "Value #B": "Memory"}}
    large = {"fieldName": "Value", "config": {"id": "greater", "options": {"value": 2}}}
    ratio = {"mode": "binary", "alias": "Ratio",
             "binary": {"left": "Value #B", "operator": "/", "right": "Value #A"}}
    assert wall.show(dashboard(
        table(1, ("merge", {}), ("organize", organize),
              options={"sortBy": [{"displayName": "Memory", "desc": True}]},
              overrides=[override("byName", "Memory", {"unit": "bytes"})]),
        table(2, ("joinByField", {"byField": "pod", "mode": "inner"}), ("calculateField", ratio)),
        table(3, ("merge", {}), ("groupBy", {"fields": {
            "ns": {"operation": "groupby"},
            "Value #A": {"operation": "aggregate", "aggregations": ["sum"]}}})),
        table(4, ("reduce", {"reducers": ["max", "lastNotNull"]}),
              queries=[{"expr": "cpu", "legendFormat": "{{pod}}"}]),
        table(6, ("merge", {}), queries=[rows_of("nothing"), both[0]], defaults={
            "thresholds": steps("green", (9, "red")), "custom": {"displayMode": "color-text"}}),
        table(5, ("filterByValue", {"type": "exclude", "filters": [large]}), queries=both[:1],
              overrides=[override("byName", "ns", {"custom.hidden": True})]))) == ""
    assert wall.table(1) == [["Memory", "pod", "CPU"], ["8", "c", None], ["6", "b", "3"],
                             [None, "a", "1"]]
    assert wall.get(1, "object")["column"] == {"Memory": {"as": "bytes"}, "CPU": {"as": "number"}}
    assert wall.table(2) == [["pod", "ns 1", "Value #A", "ns 2", "Value #B", "Ratio"],
                             ["b", "x", "3", "x", "6", "2"]]
    assert wall.table(3) == [["ns", "Value #A (sum)"], ["x", "4"], ["y", None]]
    assert sorted(wall.table(4)) == [["Field", "Max", "Last *"], ["a", "1", "1"], ["b", "3", "3"]]
    assert wall.table(5) == [["pod", "Value"], ["a", "1"]]
    assert "Value #A" in wall.table(6)[0] and wall.get(6, "severity") == "ok"


def variable(name, query, kind="query", current=None, **members):
    return {"name": name, "type": kind, "query": query, "current": {"value": current}, **members}


def test_variables_follow_grafanas_rules(wall):
    wall.labels.update(job=["db", "node"], instance=["a.x:9100", "b.x:9100"])
    wall.series["top"] = [({"name": "sda"}, 1)]
    board = dashboard(panel(1, "stat", *(f"{name}{{a{operator}\"${name}\"}}" for name, operator in [
        ("job", "="), ("gone", "="), ("hosts", "=~"), ("short", "=~"), ("any", "=~"),
        ("empty", "=")])), panel(2, "stat", "[[f]](x{a='${disk}',b=~'$k'}[$i])", title="On $hosts"),
        __inputs=[{"name": "VAR_K", "type": "constant", "value": "a|b"}], variables=[
            variable("job", "label_values(job)", current="node"),
            variable("gone", "label_values(job)", current="old"),
            variable("hosts", {"query": 'label_values(up{job="$job"}, instance)'}, includeAll=True),
            variable("short", "label_values(instance)", regex="/(.*):.*/", sort=2),
            variable("any", "label_values(instance)", includeAll=True, allValue=".+"),
            variable("empty", "label_values(cluster)"),
            variable("disk", "query_result(top)", regex='/name="([^"]+)"/'),
            variable("f", "Rate : rate, irate", "custom"), variable("k", "${VAR_K}", "constant"),
            variable("i", "1m,5m", "interval", "$__auto_interval_i", auto=True, auto_count=30)])
    assert wall.show(board) == ""
    assert wall.queries() == {
        "top", 'job{a="node"}', 'gone{a="db"}', r'hosts{a=~"(a\\.x:9100|b\\.x:9100)"}',
        'short{a=~"b.x"}', 'any{a=~".+"}', 'empty{a=""}', "rate(x{a='sda',b=~'a|b'}[2m])"}
    assert wall.get(2, "object")["label"] == "On a.x:9100 + b.x:9100"
    wall.show(board, "job=given", "any=a.b")
    assert {'job{a="given"}', 'any{a=~"a.b"}'} < wall.queries()
    assert 'up{job="given"}' in [request.get("match[]") for request in wall.server.requests]


def test_repeats_follow_the_hosts(wall):
    wall.labels["instance"] = ["a", "b"]
    wall.series.update({f'up{{i="{host}"}}': [({}, n)] for n, host in enumerate("abc")})
    wall.path.write_text(json.dumps(dashboard(
        panel(1, "stat", 'up{i="$host"}', title="$host", repeat="host",
              gridPos={"x": 0, "y": 0, "w": 6, "h": 4}),
        {"type": "row", "title": "Row $host", "repeat": "host", "gridPos": {"y": 4}},
        panel(2, "stat", 'up{i="$host"}', title="In $host",
              gridPos={"x": 0, "y": 5, "w": 6, "h": 9}),
        refresh="1s", variables=[variable("host", "label_values(instance)", includeAll=True,
                                          allValue=".*")])))
    run = Run(wall.daemon, wall.path, env=wall.server.env)

    def shown():
        return {one["label"]: one.get("value") for one in wall.daemon.scene()
                if one["op"] == "stat" and "label" in one}
    run.until(lambda: shown() == {"a": 0, "b": 1, "In a": 0, "In b": 1})
    wall.labels["instance"] = ["b", "c"]
    run.until(lambda: shown() == {"b": 1, "c": 2, "In b": 1, "In c": 2})
    run.stop()


def test_old_panels_in_old_rows(wall):
    wall.series.update(x=[({}, 2048)], wave=[({}, lambda time: time // 15 % 2 * 10)])
    assert wall.show({"dashboard": {"time": {"from": "now-1h"}, "rows": [{"panels": [
        {"id": 1, "type": "singlestat", "span": 4, "format": "bytes", "valueName": "current",
         "colorValue": True, "thresholds": "1000,3000", "targets": [{"expr": "x"}],
         "colors": ["#299c46", "rgba(237, 129, 40, 0.89)", "#d44a3a"]},
        {"id": 2, "type": "singlestat", "span": 8, "decimals": 0, "targets": [{"expr": "wave"}]},
        {"id": 3, "type": "graph", "span": 12, "lines": True, "yaxes": [{"format": "bytes"}, {}],
         "thresholds": [{"op": "lt", "value": 4096, "colorMode": "critical"}],
         "seriesOverrides": [{"alias": "x", "transform": "negative-Y"}],
         "targets": [{"expr": "x", "legendFormat": "x"}]}]}]}, "meta": {}}) == ""
    assert (wall.get(1), wall.get(1, "severity"), wall.get(2)) == ("2 KiB", "warn", "5")
    assert wall.get(3, "severity") == "crit" and wall.get(3, "object")["override"]["x"]["mirror"]
    first, second, third = (wall.get(n, "bounds") for n in (1, 2, 3))
    assert first[1] == second[1] < third[1] and second[2] / first[2] == pytest.approx(2, abs=0.1)


def test_library_panels_histories_and_text(wall):
    wall.series.update(up=[({"job": "a"}, 0)], buckets=[({"le": "0.5"}, 2), ({"le": "+Inf"}, 5)])
    down = {"mappings": [{"type": "value", "options": {"0": {"text": "Down", "color": "red"}}}]}
    assert wall.show(dashboard(
        {"id": 1, "libraryPanel": {"uid": "u"}}, panel(2, "state-timeline", "up", defaults=down),
        panel(3, "status-history", "up", defaults=down),
        panel(4, "heatmap", {"expr": "buckets", "format": "heatmap"}),
        panel(5, "text", options={"mode": "html", "content": "<h1>One</h1><p>Two</p>"}),
        __elements={"u": {"uid": "u", "model": panel(9, "stat", "up", defaults=down)}})) == ""
    assert [wall.get(n, "severity") for n in (1, 2, 3)] == ["crit"] * 3
    assert {one["name"] for one in wall.get(4, "figures")} == {"0.5", "more"}
    assert wall.get(4, "object")["cumulative"]
    assert wall.get(5, "object")["text"].split() == ["One", "Two"]


def test_what_is_not_carried_over_says_so_and_asks_nothing(wall):
    cases = {
        "loki": panel(1, "timeseries", "x", datasource={"type": "loki", "uid": "l"}),
        "calculateField": panel(2, "stat", "x", transformations=[{"id": "calculateField"}]),
        "time shift": panel(3, "stat", "x", timeShift="1d"),
        "expression": panel(4, "stat", "x", {"datasource": {"type": "__expr__"}}),
        "geomap": panel(5, "geomap", "x"),
        "stdDev": panel(6, "stat", "x", options={"reduceOptions": {"calcs": ["stdDev"]}}),
        "__from": panel(7, "stat", "x @ $__from"),
        "staging": panel(9, "stat", "x", datasource={"type": "prometheus", "uid": "staging"})}
    log = wall.show(dashboard(panel(8, "stat", "fine",
                                    datasource={"type": "prometheus", "uid": "p"}),
                              *cases.values()))
    assert wall.queries() == {"fine"} and len(log.splitlines()) == len(cases)
    for cause, one in cases.items():
        tile = stored(wall.daemon, f"panel-{one['id']}")
        assert cause in tile["text"] and cause in log and tile["label"] == one["title"]


def test_rows_become_pages(wall):
    def row(title, first, count):
        return {"type": "row", "title": title, "collapsed": True, "gridPos": {"y": first},
                "panels": [
            panel(n, "stat", "x[$__range]", gridPos={"x": 0, "y": 700 + n * 12, "w": 24, "h": 12})
            for n in range(first, first + count)]}
    board = dashboard(row("Zebra, wild", 1, 3), row("Ant", 4, 2))
    wall.show(board)
    pages = sorted((one["order"], one["id"]) for one in wall.daemon.scene() if one["op"] == "page")
    assert [name for _, name in pages] == ["Zebra, wild", "Zebra, wild 2", "Ant"]
    assert wall.daemon.ok("info")["page"] == "Zebra, wild"
    wall.show(board, "--rows", "ant", "--window", "7d")
    assert [one["id"] for one in wall.daemon.scene() if one["op"] == "stat"] == ["panel-4",
                                                                                 "panel-5"]
    assert "x[7d]" in wall.queries()
    assert b'it has "Zebra, wild", "Ant"' in wall.daemon.cli("import", wall.path, "--rows", "Zebra",
                                                             status=1).stderr


@pytest.mark.parametrize("text", [
    "x' exec='touch owned' y='", 'x" exec="touch owned', "x\nevery 1s touch owned\\",
    '"\\($ENV.SECRET)\\(env.SECRET)', "$ENV ${ENV} [[ENV]] $$ENV",
    "exec=touch owned\x1b]0;\x9b"],
    ids=range(6))
def test_a_dashboard_is_only_data(wall, text):
    wall.labels["a"] = ["value"]
    quoted = json.dumps(text).replace("\\u009b", "")
    wall.path.write_text(json.dumps(dashboard(
        {"type": "row", "title": text, "gridPos": {"y": 0}},
        panel(1, "stat",
              {"expr": f"up{{a={quoted}}}", "legendFormat": "{{a}}" + text, "refId": text},
              title=text, defaults={"unit": text, "noValue": text, "mappings": [
                  {"type": "value", "options": {text: {"text": text, "color": text}}}]}),
        panel(2, "timeseries", 'up{a="$v"}', title="$v " + text, overrides=[
            override(matcher, text, {"displayName": text}) for matcher in ("byName", "byRegexp")]),
        panel(3, "table", rows_of("up"), gridPos={"h": 30}, transformations=[
            {"id": "organize", "options": {"renameByName": {"Value": text}}}]),
        panel(4, "text", options={"mode": "code", "content": "$v " + text}), panel(5, text),
        title=text, variables=[variable(text, text, "constant"),
                               variable("v", "label_values(a)", current=text)])))
    imported = wall.daemon.cli("import", wall.path)
    assert is_printable(imported.stdout) and is_printable(imported.stderr)
    wall.daemon.cli("run", "--once", wall.path, env={**wall.server.env, "SECRET": "hunter2"})
    assert os.listdir(wall.path.parent) == ["d.json"]
    assert "hunter2" not in json.dumps([wall.daemon.scene(), wall.server.requests])
    assert wall.get(1, "object")["op"] == "stat" and f"up{{a={quoted}}}" in wall.queries()
    assert wall.get(4, "object")["text"].startswith("value " + text[:10])


def test_a_variable_cannot_be_named_for_the_environment(wall):
    wall.show(dashboard(panel(1, "stat", 'up{a="$ENV"}', title="$ENV $if"), variables=[
        variable("ENV", "prod", "constant"), variable("if", "x", "constant")]))
    assert wall.queries() == {'up{a="prod"}'} and wall.get(1, "object")["label"] == "prod x"


def test_a_file_as_windows_saves_it_and_files_that_are_no_dashboard(cli):
    text = json.dumps(dashboard(panel(1, "stat", "up")), indent=1)
    clean = cli.run("import", "-", stdin=text).stdout
    assert cli.run("import", "-", stdin="\ufeff" + text.replace("\n", "\r\n")).stdout == clean
    for bad, message in [(text[:-20], "not valid JSON"), ("[1]", "not a Grafana dashboard"),
                         ('{"panels":[]}', "no panels"),
                         ('{"spec":{"elements":{},"layout":{}}}', "Classic")]:
        done = cli.run("import", "-", stdin=bad, status=1)
        assert message in done.stderr.decode() and not done.stdout
