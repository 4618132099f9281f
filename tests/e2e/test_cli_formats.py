"""file= in each format, for each kind of widget."""

import json
import os
import random
import subprocess

import pytest

DOCKER = """\
CONTAINER ID   IMAGE       CREATED       STATUS                 PORTS                NAMES
0c1d2e3f4a5b   caddy:2     4 days ago    Up 4 days              0.0.0.0:80->80/tcp   proxy
9a8b7c6d5e4f   borg:1.4    3 weeks ago   Up 2 hours (healthy)                        vault
"""
SYSTEMCTL = """\
  UNIT          LOAD   ACTIVE SUB     DESCRIPTION
  atd.service   loaded active running Deferred execution scheduler
● sync.service  loaded failed failed  Copy the photos
  dbus.service  loaded active running D-Bus System Message Bus

LOAD   = Reflects whether the unit definition was properly loaded.
SUB    = The low-level unit activation state, values depend on unit type.
3 loaded units listed.
"""
TOWNS = [["town", "sales"], ["Graz", "12"], ["Bad Ischl", "3"]]


def read(cli, op, text, *options):
    return cli.printed(op, "x", "file=-", *options, stdin=text)


def table(cli, text, *options):
    command = read(cli, "table", text, *options)
    return [command["columns"], *command["rows"]]


def test_cells_may_be_empty_or_hold_spaces(cli):
    assert table(cli, DOCKER, "format=words") == [
        ["CONTAINER ID", "IMAGE", "CREATED", "STATUS", "PORTS", "NAMES"],
        ["0c1d2e3f4a5b", "caddy:2", "4 days ago", "Up 4 days", "0.0.0.0:80->80/tcp", "proxy"],
        ["9a8b7c6d5e4f", "borg:1.4", "3 weeks ago", "Up 2 hours (healthy)", "", "vault"]]


def test_marks_and_legends_are_no_cells(cli):
    assert table(cli, SYSTEMCTL, "format=words", "pick=unit,SUB,5") == [
        ["UNIT", "SUB", "DESCRIPTION"], ["atd.service", "running", "Deferred execution scheduler"],
        ["sync.service", "failed", "Copy the photos"],
        ["dbus.service", "running", "D-Bus System Message Bus"]]


@pytest.mark.parametrize("options", [[], ["format=words"]])
@pytest.mark.parametrize("text", [
    "| town | sales |\n|:--|--:|\n| Graz | 12 |\n| Bad Ischl | 3 |\n",
    "town | sales\n--- | ---\nGraz | 12\nBad Ischl | 3\n",
    "   town    | sales \n-----------+-------\n Graz      |    12\n Bad Ischl |     3\n(2 rows)\n",
    "+-----------+-------+\n| town      | sales |\n+-----------+-------+\n| Graz      |    12 |\n"
    "| Bad Ischl |     3 |\n+-----------+-------+\n2 rows in set (0.00 sec)\n",
    "┌───────────┬───────┐\n│   town    │ sales │\n├───────────┼───────┤\n│ Graz      │ 12    │\n"
    "│ Bad Ischl │ 3     │\n└───────────┴───────┘\n",
], ids=["markdown", "markdown-open", "psql", "mysql", "box"])
def test_ruled_tables(cli, text, options):
    assert table(cli, text, *options) == TOWNS


@pytest.mark.parametrize("text", [
    "town       sales\n---------  -----\nGraz       12\nBad Ischl  3\n",
    "     town sales\n     Graz    12\nBad Ischl     3\n",
    "town\tsales\nGraz\t12\nBad Ischl\t3\n",
], ids=["underlined", "right-aligned", "tabs"])
def test_aligned_tables(cli, text):
    assert table(cli, text, "format=words") == TOWNS


def test_seeded_tables_come_back_from_their_alignment(cli):
    chance = random.Random(12)
    words = ["up", "3", "days", "é", "東京", "0.5", "a-b", "(ok)"]

    def pad(cell, width, right):
        room = " " * (width - len(cell) - 2 * cell.count("東京"))
        return room + cell if right else cell + room

    for _ in range(60):
        count = chance.randint(3, 6)
        header = [f"COLUMN{'X' * i}" + chance.choice(["", " ID"]) for i in range(count)]
        rows = [[" ".join(chance.choices(words, k=chance.randint(row == 0 or i == 0, 3)))
                 for i in range(count)] for row in range(chance.randint(1, 8))]
        sides = [i > 0 and chance.random() < 0.3 for i in range(count)]
        widths = [max(len(row[i]) + 2 * row[i].count("東京") for row in [header, *rows])
                  for i in range(count)]
        text = "".join("   ".join(map(pad, row, widths, sides)) + "\n" for row in [header, *rows])
        assert table(cli, text, "format=words") == [header, *rows], text


def output_of(*command):
    path = os.environ["PATH"] + ":/usr/sbin:/sbin"
    return subprocess.check_output(command, env={"PATH": path, "LC_ALL": "C"}, text=True)


def test_this_machines_ps_with_spaces_in_a_column(cli):
    text = output_of("ps", "-eo", "pid,lstart,comm")
    header, *rows = table(cli, text, "format=words")
    assert header == ["PID", "STARTED", "COMMAND"]
    assert [[pid, *started.split(), name] for pid, started, name in rows] == [
        line.strip().split(None, 6) for line in text.splitlines()[1:]]


def test_this_machines_free(cli):
    header, memory, swap = table(cli, output_of("free", "-k"), "format=words")
    assert header[:3] == ["", "total", "used"] and swap[0] == "Swap:" and swap[-1] == ""
    with open("/proc/meminfo") as meminfo:
        assert memory[:2] == ["Mem:", meminfo.readline().split()[1]]


def test_this_machines_lsblk_agrees_with_its_json(cli):
    command = ["lsblk", "-al", "-o", "NAME,FSTYPE,SIZE,LABEL,TYPE,MOUNTPOINT"]
    devices = json.loads(output_of(*command, "-J"))["blockdevices"]
    if not devices:
        pytest.skip("this machine shows no block devices")
    expected = [[value or "" for value in device.values()] for device in devices]
    assert table(cli, output_of(*command), "format=words")[1:] == expected
    assert table(cli, output_of(*command, "-J"), "format=json")[1:] == expected


def test_this_machines_ip_agrees_with_its_json(cli):
    text = output_of("ip", "-br", "addr")
    rows = read(cli, "table", text, "format=words", "columns=Name,State,Addresses")["rows"]
    links = json.loads(output_of("ip", "-j", "-br", "addr"))
    assert [(name.split("@")[0], state) for name, state, _ in rows] == [
        (link["ifname"], link["operstate"]) for link in links]
    for row, link in zip(rows, links):
        assert all(address["local"] in row[2] for address in link["addr_info"])
    assert "columns=" in cli.fault("table", "t", "file=-", "format=words", stdin=text)


@pytest.mark.parametrize("text", [
    '[{"town": "Graz", "sales": 12}, {"sales": 3, "town": "Bad Ischl"}]',
    '{"town": "Graz", "sales": 12}\n{"town": "Bad Ischl",\n "sales": 3}\n',
    '\ufeff{"items": [{"town": "Graz", "sales": 12},\r\n{"town": "Bad Ischl", "sales": 3}]}',
    '[["town", "sales"], ["Graz", 12], ["Bad Ischl", 3]]',
], ids=["array", "lines", "wrapped", "lists"])
def test_json_tables(cli, text):
    assert table(cli, text, "format=json") == TOWNS


def test_json_keeps_digits_and_flattens_objects(cli):
    text = '[{"id": 9007199254740993, "v": 1.10, "disk": {"used": null}}, {"tags": ["a", true]}]'
    assert table(cli, text, "format=json") == [
        ["id", "v", "disk.used", "tags"], ["9007199254740993", "1.10", "", ""],
        ["", "", "", "a, true"]]


@pytest.mark.parametrize("text, options", [
    ("web,up\ndb,down\n", "format=csv"),
    ("host,state\nweb,up\ndb,down\n", "format=csv"),
    ("State,Host\nup,web\ndown,db\n", "format=csv"),
    ("```csv\nhost,state\nweb,up\ndb,down\n```\n", "format=csv"),
    ('```json\n{"web": "up", "db": "down"}\n```', "format=json"),
    ("web\xa0up\ndb\xa0\xa0down\n", ""),
    ("web up\ndb down\n", ""),
    ("web\tup\ndb\tdown\n", ""),
    ('{"web": "up", "db": "down"}', "format=json"),
    ('[{"n": "web", "x": 1, "s": "up"}, {"n": "db", "s": "down"}]', "format=json pick=n,s"),
])
def test_a_status_takes_pairs(cli, text, options):
    assert read(cli, "status", text, *options.split())["rows"] == [["web", "up"], ["db", "down"]]


@pytest.mark.parametrize("op, text, options, field, value", [
    ("stat", '{"main": {"temp": 3.5, "rain": 0}}', "format=json pick=main.temp", "value", "3.5"),
    ("gauge", "Filesystem Use%\n/dev/sda1   43%\n", "format=words pick=Use%", "value", "43%"),
    ("bar", "time,level\n2026-01-02 10:00,7\n", "format=csv", "value", "7"),
    ("stat", "[]", "format=json", "value", None),
    ("text", '{"title": "Hello", "n": 1}', "format=json pick=title", "text", "Hello"),
    ("log", '{"at": "10:00", "say": "hi"}\n{"say": "bye"}', "format=json", "values",
     ["10:00  hi", "bye"]),
])
def test_other_widgets_take_their_cells(cli, op, text, options, field, value):
    assert read(cli, op, text, *options.split())[field] == value


def test_a_charts_header_names_its_series(cli):
    (cli.folder / "n.csv").write_text("in,out\n1,2\n,4\n")
    (cli.folder / "bare.csv").write_text("1\n\n3\n")
    chart = cli.printed("chart", "c", "file=n.csv")
    assert (chart["series"], chart["values"]) == (["in", "out"], [[1, 2], [None, 4]])
    assert cli.printed("chart", "c", "file=n.csv", "series=out,in")["values"] == [[2, 1], [4, None]]
    assert cli.printed("chart", "c", "file=bare.csv")["values"] == ["1", "", "3"]


def test_a_chart_warns_when_a_file_is_past_its_limit(cli):
    for options in [], ["format=csv"]:
        done = cli.run("--print", "chart", "c", "file=-", *options,
                       stdin="".join(f"{n}\n" for n in range(10003)))
        assert b"the first 3 are left out" in done.stderr
        assert len(json.loads(done.stdout)["values"]) == 10000


@pytest.mark.parametrize("op, text, options, message", [
    ("table", "Gericht;Preis, EUR\nTee;teuer, gut\n", "format=csv", "give separator=';'"),
    ("table", '[{"a": 1}]', "", "give format=json"),
    ("table", '[{"a": 1},\n{"a": }]', "format=json", "stdin:2:"),
    ("table", '[{"a": 1},\n\n3]', "format=json", "stdin:3: this row is not an object"),
    ("table", "a,b\n1,2\n", "format=csv pick=c", "its columns are: a, b"),
    ("table", "a | b\n--|--\n1 | 2 or | 3\n2|3|4\n", "", "stdin:4: this row has more bars"),
    ("table", DOCKER + "1 2 3 4 5 6 7 8 a-word-that-runs-across-two-columns-and-more\n",
     "format=words", "stdin:4: this row is not lined up"),
    ("table", "Legend=A/B\nName  Size  Kind\nab    12    x\n", "format=words", "give skip=N"),
    ("chart", "a,b\n1,2\n3,x\n", "format=csv", 'stdin:3: "x" in b is not a number'),
    ("chart", "time,a\n01/02/2024,2\n", "format=csv", 'stdin:2: "01/02/2024" is not a time'),
    ("chart", 'a\n"1,234"\n', "separator=,", "ambiguous"),
    ("chart", "1\n2\nx\n", "", "stdin:3:"),
    ("stat", "a\n1\n2\n", "format=csv", "it has 2 rows"),
    ("stat", '{"a": 1, "b": 2}', "format=json", "pick=b"),
    ("status", "a,b,c\n", "format=csv", "pick=NAME,VALUE"),
    ("stat", "<html>502</html>", "format=prometheus", "got: <html>502"),
], ids=range(16))
def test_doubt_is_refused_with_the_line_or_the_option(cli, op, text, options, message):
    assert message in cli.fault(op, "x", "file=-", *options.split(), stdin=text)


def test_words_for_a_tables_columns(cli):
    assert cli.printed("table", "t", "Use%.warn=80", "p99.9 ms.as=duration", "Use%.bar=true",
                       "Use%.crit:=null")["column"] == {
        "Use%": {"warn": 80, "bar": True, "crit": None}, "p99.9 ms": {"as": "duration"}}
    assert 'did you mean "warn"' in cli.fault("table", "t", "Use.wrn=1")
    assert "twice" in cli.fault("table", "t", "Use.warn=1", "Use.warn=2", status=2)
    assert "not both" in cli.fault("table", "t", "Use.warn=1", "column:={}", status=2)


@pytest.mark.parametrize("op", ["gauge", "bar", "stat"])
def test_a_fed_value_that_goes_missing_is_not_kept(daemon, op):
    daemon.cli("feed", op, "x", "unit=W", stdin=b"900\nunavailable\n")
    assert daemon.ok("get", id="x")["severity"] == "missing"
