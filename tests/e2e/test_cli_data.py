"""Data as other programs export it, through file= and feed."""

import datetime
import gzip
import io
import json
import zipfile

import pytest

from support.cli import stored
from support.screen_file import Run

NOON = 1768478400  # 2026-01-15T12:00Z
WRAPPED = {"count": 2, "results": [{"name": "a", "state": "up"}, {"name": "b", "state": "down"}]}
FORECAST = {"latitude": 52.5, "hourly": {"time": ["2026-01-15T12:00", "2026-01-15T13:00"],
                                         "temp": [1.5, -0.5], "rain": [0, None]}}
WEATHER = {"weather": [{"main": "Rain"}], "a.b": {"c": 7}, "tags": ["x", "y"], "Temp": 3}
SENSORS = """entity_id,state,last_changed
sensor.hall,20.0,2026-01-15T12:00:00.000Z
sensor.hall,unavailable,2026-01-15T13:00:00.000Z
sensor.freezer,-18.9,2026-01-15T13:30:00.000Z
sensor.freezer,-19.0,2026-01-15T12:30:00.000Z
"""
NOTES = "#group,false,false,true,false,false,true,true\n#default,_result,,,,,,\n"
INFLUX_HEADER = ",result,table,_start,_time,_value,_field,room\n"
INFLUX_HALL = (",,0,2026-01-15T06:00:00Z,2026-01-15T12:00:00Z,20.1,temp,hall\n"
               ",,0,2026-01-15T06:00:00Z,2026-01-15T13:00:00Z,20.2,temp,hall\n")
INFLUX_ATTIC = ",,1,2026-01-15T06:00:00Z,2026-01-15T12:00:00Z,9,temp,attic\n"


@pytest.fixture(autouse=True)
def in_utc(cli):
    cli.env["TZ"] = "UTC"


def read(cli, op, data, options=""):
    if not isinstance(data, (str, bytes)):
        data, options = json.dumps(data), options + " format=json"
    command = cli.printed(op, "x", "file=-", *options.split(), stdin=data)
    return {name: value for name, value in command.items() if name not in ("op", "id")}


def fed(cli, op, text, options, status=0):
    done = cli.run("--print", "feed", op, "x", *options.split(), stdin=text, status=status)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr.decode()


@pytest.mark.parametrize("start", ["", "Price list\n", "Prices, March\n\n"])
@pytest.mark.parametrize("separator", ";\t|")
def test_a_csv_files_separator_is_found(cli, separator, start):
    rows = [["Dish", "Price"], ["Tea", "2,40"], ["Salt, fine", "0,10"], ["Cake", ""]]
    (cli.folder / "a.CSV").write_text(start + "".join(separator.join(r) + "\r\n" for r in rows))
    table = cli.printed("table", "t", "file=a.CSV")
    assert [table["columns"], *table["rows"]] == rows


def test_lists_inside_cells_are_not_taken_for_columns(cli):
    assert read(cli, "table", "id,ports\n1,2;3\n4,5;6\n7,8;9\n", "format=csv")["rows"][0] == [
        "1", "2;3"]


@pytest.mark.parametrize("data, options", [
    (WRAPPED, "pick=results"), (WRAPPED, "pick=results.name,results.state"),
    ({"data": {"page": WRAPPED}}, "pick=data.page.results"), ([WRAPPED], "pick=0.results"),
    ({"name": ["a", "b"], "state": ["up", "down"]}, ""),
    ({"n": 1, "t": {"name": ["a", "b"], "state": ["up", "down"]}}, "pick=t.name,t.state")])
def test_rows_are_found_wherever_they_are(cli, data, options):
    rows = [["a", "up"], ["b", "down"]]
    assert read(cli, "table", data, options) == {"columns": ["name", "state"], "rows": rows}
    assert read(cli, "status", data, options) == {"rows": rows}


@pytest.mark.parametrize("data, path, value", [
    (WEATHER, "weather.0.main", "Rain"), (WEATHER, "a.b.c", "7"), (WEATHER, "tags", "x, y"),
    (WEATHER, "temp", "3"), (WEATHER, "tags.1", "y"), (WEATHER, "weather.1.main", None),
    (WEATHER, "humidity", None), ([WEATHER, {}], "0.Temp", "3"), ([5, 6, 7], "2", "7"),
    ({**{f"k{n}": n for n in range(2000)}, "last": 1}, "last", "1")], ids=range(10))
def test_paths(cli, data, path, value):
    assert read(cli, "stat", data, f"pick={path}") == {"value": value}


def test_a_path_is_followed_in_each_row_and_a_slip_gets_the_nearest_name(cli):
    assert read(cli, "table", [WEATHER, {"Temp": 4}], "pick=Temp,weather.0.main")["rows"] == [
        ["3", "Rain"], ["4", ""]]
    assert b'did you mean "count"' in cli.run("--print", "stat", "x", "file=-", "format=json",
                                              "pick=cuont", stdin=json.dumps(WRAPPED)).stderr


@pytest.mark.parametrize("options", [
    "", "pick=hourly", "pick=hourly.time,hourly.temp,hourly.rain", "pick=hourly.temp,hourly.rain",
    "pick=temp,rain"])
def test_parallel_arrays_make_a_chart(cli, options):
    assert read(cli, "chart", FORECAST, options) == {
        "series": ["temp", "rain"], "times": [NOON, NOON + 3600],
        "values": [[1.5, 0], [-0.5, None]]}


@pytest.mark.parametrize("options", ["", "by=entity_id", "by=1 pick=2", "pick=last_changed,state"])
def test_a_series_for_each_sensor(cli, options):
    assert read(cli, "chart", SENSORS, "format=csv " + options) == {"datasets": [
        {"name": "sensor.freezer", "times": [NOON + 1800, NOON + 5400], "values": [-19, -18.9]},
        {"name": "sensor.hall", "times": [NOON, NOON + 3600], "values": [20, None]}]}


@pytest.mark.parametrize("op", ["status", "stat"])
def test_the_latest_value_of_each_sensor(cli, op):
    assert read(cli, op, SENSORS, "format=csv by=entity_id") == {
        "rows": [["sensor.freezer", "-18.9"], ["sensor.hall", "unavailable"]]}


def test_series_with_no_times_or_with_several_columns(cli):
    assert read(cli, "chart", "k,v\na,1\nb,2\nb,3\n", "format=csv by=k") == {
        "series": ["a", "b"], "values": [[1, 2], [None, 3]]}
    chart = read(cli, "chart", f"ts,nic,in,out\n{NOON},eth0,1,2\n", "format=csv by=nic")
    assert [(each["name"], each["values"]) for each in chart["datasets"]] == [
        ("eth0 in", [1]), ("eth0 out", [2])]


def test_remarks_do_not_cut_a_series(cli):
    text = f"time,value,sky\n{NOON},1,clear\n{NOON + 60},2,cloudy\n"
    assert "by=" in cli.fault("chart", "c", "file=-", "format=csv", stdin=text)
    assert read(cli, "chart", text, "format=csv pick=value")["values"] == [[1], [2]]


@pytest.mark.parametrize("notes", ["", NOTES, NOTES.upper()], ids=range(3))
def test_influx(cli, notes):
    hall = notes + INFLUX_HEADER + INFLUX_HALL
    times = {"times": [NOON, NOON + 3600], "values": [20.1, 20.2]}
    assert read(cli, "chart", hall, "format=csv") == {"datasets": [{"name": "temp", **times}]}
    assert read(cli, "chart", f"{hall}\n{notes}{INFLUX_HEADER}{INFLUX_ATTIC}", "format=csv") == {
        "datasets": [{"name": "attic", "times": [NOON], "values": [9]}, {"name": "hall", **times}]}


@pytest.mark.parametrize("header", ["date,n\n", "day,n\n", "Tag,n\n", ""])
def test_dates_of_eight_digits(cli, header):
    assert read(cli, "chart", header + "20260116,2\n20260115.0,1\n", "format=csv")["times"] == [
        NOON - 43200, NOON + 43200]


@pytest.mark.parametrize("scale", [1, 1000, 10 ** 9])
@pytest.mark.parametrize("heading", ["ts", "epoch", "created_at", "lastSeen", "time_ms", "Zeit"])
def test_epochs(cli, heading, scale):
    times = [NOON, NOON + 60, NOON + 120]
    chart = read(cli, "chart", [{heading: time * scale, "n": 1} for time in times])
    assert (chart["series"], chart["times"]) == (["n"], times)


def test_dates_with_slashes_and_the_year_first(cli):
    assert read(cli, "chart", "2026/01/15 12:00,1\n", "format=csv")["times"] == [NOON]


def test_a_counter_is_no_time(cli):
    text = f"rx_bytes,format\n{NOON},1\n{NOON + 7},2\n{NOON + 900},3\n"
    assert read(cli, "chart", text, "format=csv")["series"] == ["rx_bytes", "format"]


@pytest.mark.parametrize("header", ["when,sold\n", ""])
@pytest.mark.parametrize("labels", [["Mon", "Tue", "Wed"], ["2024", "2025", "2026"]])
def test_words_or_years_name_the_samples(cli, header, labels):
    chart = read(cli, "chart", header + "".join(f"{label},5\n" for label in labels), "format=csv")
    assert (chart["labels"], chart["values"]) == (labels, [[5]] * 3)


def test_timezone_is_for_times_with_no_offset(cli):
    text = "time,n\n2026-01-15 21:00,1\n2026-01-15T13:00Z,2\n2026-01-16,3\n"
    options = "format=csv timezone=Asia/Tokyo"
    assert read(cli, "chart", text, options)["times"] == [NOON, NOON + 3600, NOON + 43200]
    assert [row[0] for row in read(cli, "table", text, options)["rows"]] == [
        "2026-01-15 21:00+09:00", "2026-01-15T13:00Z", "2026-01-16"]
    assert "unknown timezone" in cli.fault("stat", "s", "file=-", "timezone=Mars", status=2)


@pytest.mark.parametrize("encoding", ["windows-1252", "UTF-16", "cp850"])
def test_encodings(cli, encoding):
    text = "Büro\r\nGrüße\r\n".encode(encoding)
    assert read(cli, "table", text, f"encoding={encoding}") == {"columns": ["Büro"],
                                                                "rows": [["Grüße"]]}
    assert read(cli, "text", text, f"encoding={encoding}") == {"text": "Büro\nGrüße"}


def test_packed_files_name_the_program_that_unpacks_them(cli):
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    for data, program in (workbook.getvalue(), "xlsx2csv"), (gzip.compress(b"a,b"), "zcat"):
        for op in "table", "chart", "text":
            message = cli.fault(op, "x", "file=-", stdin=data)
            assert program in message and "iconv" not in message


@pytest.mark.parametrize("output, fields", [
    ('{"token": s3cret}', "stat x format=json"), ("s3cret,b\n1,2", "stat x format=csv pick=c"),
    ("s3cret,b\n1,2", "stat x format=csv"), ('"s3cret,b\n1', "table x format=csv"),
    ("a\n1\ns3cret", "chart x format=csv"), ("time,a\ns3cret,1", "chart x format=csv"),
    ("s3cret", "gauge x"), ("s3cret", "chart x"), ("s3cret", "stat x format=prometheus"),
    ("<s3cret>", "items x format=feed"), ("s3cret", "agenda x")], ids=range(11))
def test_bad_output_is_never_quoted_on_the_screen(daemon, tmp_path, output, fields):
    (tmp_path / "output").write_text(output)
    (tmp_path / "a.scanout").write_text(f"{fields} exec='cat output' every=1h\n")
    run = Run(daemon, tmp_path / "a.scanout")
    try:
        run.until(lambda: stored(daemon, "x").get("note"))
        assert "s3cret" not in json.dumps(daemon.ok("dump"))
    finally:
        run.stop()


def test_long_numbers_keep_their_digits(cli):
    digits = 9921020321007113
    assert read(cli, "stat", {"id": digits}, "pick=id") == {"value": str(digits)}
    assert cli.printed("table", "t", f"rows:=[[{digits}]]")["rows"] == [[digits]]
    assert fed(cli, "stat", f'{{"id":{digits}}}', "pick=id")[0][0]["value"] == str(digits)


def test_a_stream_of_json_values(cli):
    text = '{"t": 21.5, "h": 40}\n{\n "t": 22,\n "h": 41\n}\n{"t": oops}\n{"h": 42}'
    commands, errors = fed(cli, "chart", text, "format=json pick=t,h", status=1)
    assert [(each["series"], each["value"]) for each in commands] == [
        (["t", "h"], values) for values in ([21.5, 40], [22, 41], [None, 42])]
    assert "stdin:6: not valid JSON" in errors
    commands, _ = fed(cli, "stat", '{"t": 3}\noffline\n', "pick=t")
    assert [each["value"] for each in commands] == ["3", None]
    commands, _ = fed(cli, "log", '{"at": 1, "say": "hi"}', "format=json pick=say")
    assert commands[0]["value"] == "hi"
    commands, _ = fed(cli, "status", '{"web": "up", "db": "down"}', "format=json")
    assert commands[0]["rows"] == [["web", "up"], ["db", "down"]]


def test_a_stream_of_rows_under_a_header(cli):
    header = "procs ---cpu---\n r  us sy\n"
    commands, _ = fed(cli, "chart", f"{header} 1   5  2\n{header} 0  17  3\n",
                      "format=words skip=1 pick=us,sy")
    assert [each["value"] for each in commands] == [[5, 2], [17, 3]]
    commands, _ = fed(cli, "gauge", "a;7\nb;8\n", "separator=; pick=2")
    assert [each["value"] for each in commands] == ["7", "8"]


def test_keyed_fields_of_any_op(cli):
    words = ["In.mirror=true", "/^a=b.c/.color=red", "2.visible:=false"]
    fields = {"In": {"mirror": True}, "/^a=b.c/": {"color": "red"}, "2": {"visible": False}}
    assert cli.printed("chart", "c", *words)["override"] == fields
    assert 'did you mean "mirror"' in cli.fault("chart", "c", "In.miror=true")
    assert b"In.axis=" in cli.run("--complete", "chart", "c", "In.a").stdout
    assert b"In.axis=right" in cli.run("--complete", "chart", "c", "In.axis=r").stdout
    assert b"mirror" in cli.run("help", "chart").stdout


def test_set_reaches_a_charts_series(daemon):
    daemon.cli("chart", "c", "series=In,Out")
    daemon.cli("set", "c", "In.mirror=true", "Out.decimals=1")
    assert daemon.ok("get", id="c")["object"]["override"] == {"In": {"mirror": True},
                                                              "Out": {"decimals": 1}}


def test_records_go_by_their_headings_or_else_in_order(cli):
    day = str(datetime.date(2026, 1, 15))
    assert read(cli, "agenda", [{"Title": "Tea", "id": 4, "start": day}])["rows"] == [
        [day, "", "Tea", "", ""]]
    assert read(cli, "agenda", f"When,To,What\n{day},,Tea\n", "format=csv pick=When,To,What")[
        "rows"] == [[day, "", "Tea", "", ""]]
    assert read(cli, "items", "Milk, 2 l\r\n\r\nEggs, 6\r\n") == {
        "columns": ["title"], "rows": [["Milk, 2 l"], ["Eggs, 6"]]}
    assert read(cli, "items", [{"done": True, "x": 1, "title": "Tea"}], "pick=done,title") == {
        "columns": ["title", "done"], "rows": [["Tea", "true"]]}
    assert read(cli, "items", [{"id": 7, "name": "Tea", "aisle": 2}]) == {
        "columns": ["title", "id"], "rows": [["Tea", "7"]]}


def test_a_timeline_takes_states_with_or_without_times(cli):
    assert read(cli, "timeline", "web up\ndb down\n") == {"rows": [["web", "up"], ["db", "down"]]}
    expected = {"datasets": [{"name": "db", "times": [NOON], "values": ["up"]},
                             {"name": "web", "times": [NOON], "values": ["down"]}]}
    for text in (f"time,db,web\n{NOON},up,down\n",
                 f"time,host,state\n{NOON},web,down\n{NOON},db,up\n"):
        assert read(cli, "timeline", text, "format=csv") == expected


def test_one_state_alone(cli):
    assert fed(cli, "timeline", "not ready\n", "")[0][0]["value"] == "not ready"
    assert fed(cli, "timeline", '{"up": 1, "n": 2}', "pick=up")[0][0]["value"] == "1"
    assert read(cli, "status", {"state": "up"}, "name=web pick=state") == {"name": "web",
                                                                           "value": "up"}
