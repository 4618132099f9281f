"""FIELD:=, from=, each=, let and include."""

import json
import os

import pytest

from support.cli import stored
from support.screen_file import is_stale, note, problems, shown


@pytest.fixture
def data(tmp_path):
    """Replaces data.json, or another file, as a program that renames a new one into place."""
    def write(value, name="data.json"):
        (tmp_path / "new").write_text(value if isinstance(value, str) else json.dumps(value))
        os.replace(tmp_path / "new", tmp_path / name)

    return write


def ids(daemon):
    return {name for name in daemon.ok("list")["ids"] if not name.startswith("problem-")}


def test_any_field_follows_the_sources_that_it_names(daemon, run, data):
    data({"v": 91, "name": "Disk", "limit": 90, "icon": "storage"})
    running = run(daemon, """
        source s file=data.json
        source late file=late.json
        gauge g value:=$s.v label:=$s.name crit:=$s.limit unit=%
        table t rows:='[[$s.name, $s.v]]' 2.crit:=$s.limit 2.bar=true
        stat both value:='$s.v + $late.v' label:=$late.name
        icon i name:=$s.icon tile=true
        stat plain value:=1.5 label='$s.name'
        theme name:='if $s.v > 90 then "light" else null end'
        """)
    running.until(lambda: [daemon.ask({"op": "get", "id": name}).get("severity")
                           for name in "gt"] == ["crit", "crit"])
    running.until(lambda: stored(daemon, "i").get("name") == "storage")
    running.until(lambda: "'light'" in str(daemon.ok("dump")))
    assert stored(daemon, "g")["label"] == "Disk" and stored(daemon, "plain")["label"] == "$s.name"
    assert not stored(daemon, "both").get("value") and "label" not in stored(daemon, "both")
    assert "cannot read late.json" in note(daemon, "both")
    data({"v": 5})
    data({"v": 1, "name": "Sum"}, "late.json")
    running.until(lambda: shown(daemon, "both") == "6" and not note(daemon, "both"))
    assert not {"label", "crit"} & set(stored(daemon, "g")), "null is the default"
    running.until(lambda: "'light'" not in str(daemon.ok("dump")) and not problems(daemon))


@pytest.mark.parametrize("expression, expected", [
    ('{a: [1, 2], b: [3], c: 4} | rows | tojson', '[{"a":1,"b":3},{"a":2,"b":null}]'),
    ('"2026-07-01" | date("%a %d")', "Wed 01"),
    ('"2026-07-01T03:30Z" | date("%d %H:%M")', "30 20:30"),
    ('"2026-07-01T03:30" | date("%d %H:%M")', "01 03:30"),
    ('[1782876600, 1782876600000] | map(date("%H:%M")) | join(" ")', "20:30 20:30"),
    ('now | date("%F %R")', "2026-01-15 04:00"),
    ('[0, 63, "95", 7] | map(wmo_text) | tojson', '["Clear","Rain","Thunderstorm",null]'),
    ('[(0 | wmo_icon, wmo_icon(0)), (71 | wmo_icon)] | join(" ")',
     "weather-sunny weather-night weather-snowy"),
    ('1 < 2 # a comment', "true"),
])
def test_added_functions(daemon, wall, expression, expected):
    wall.write_text(f"stat s as=text value:='{expression}'")
    daemon.cli("run", "--once", "--clock", "2026-01-15T12:00Z", wall,
               env={"TZ": "America/Los_Angeles"})
    assert shown(daemon, "s") == expected


def test_dates_and_weather_follow_the_locale(start_plain, wall, german):
    """glibc leaks a little when LOCPATH is set, so this runs without sanitizers."""
    daemon = start_plain(env={"LOCPATH": german["LOCPATH"]})
    wall.write_text("""theme locale=de_DE
        stat s value:='"\\("2026-03-01" | date("%A %B")) \\(3 | wmo_text)"'""")
    daemon.cli("run", "--once", wall)
    assert shown(daemon, "s") == "Sonntag März Bedeckt"


def test_every_weather_icon_exists(daemon, wall):
    wall.write_text("stat s each='[range(100) | wmo_icon(0, 1) | values] | unique[]' icon:=.")
    assert not daemon.cli("run", "--once", wall).stderr and len(ids(daemon)) >= 10


def test_now_is_evaluated_again_each_minute(daemon, driven):
    running = driven(daemon, """stat s value:='now | date("%M")' as=text""")
    running.until(lambda: shown(daemon, "s") == "00")
    running.advance("3m")
    running.until(lambda: shown(daemon, "s") == "03")


def test_an_expression_that_fails_or_never_ends_harms_its_own_tile_alone(daemon, driven, data):
    data({"v": 1, "w": "hunter2"})
    running = driven(daemon, """
        source s file=data.json
        stat loops value:='$s | until(false; .)'
        stat grows value:='$s | "xxxxxxxx" | until(false; . + .)'
        stat fails value:='$s.w + 1'
        stat several value:='$s[]'
        stat halts value:='$s | halt_error'
        stat reads value:='$s | input'
        stat colour value:=$s.v color:=$s.w
        stat copies each='range(1e9)'
        stat good value:=$s.v
        """)
    running.until(lambda: shown(daemon, "good") == "1" and note(daemon, "colour"))
    assert note(daemon, "loops") == "an expression takes too long"
    assert note(daemon, "grows") in ("an expression takes too much memory",
                                     "an expression takes too long")
    assert {note(daemon, name) for name in ["fails", "several", "halts", "reads"]} == {
        "an expression failed"}
    assert shown(daemon, "colour") == "1" and "copies: an expression failed" in problems(daemon)
    assert "hunter2" not in str(daemon.ok("dump")) and ":5: value: " in running.log()
    data({"v": 2, "w": 7})
    running.until(lambda: shown(daemon, "fails") == "8" and not note(daemon, "fails"))
    assert shown(daemon, "good") == "2" and not is_stale(daemon, "fails")
    data({"v": 3, "w": "red"})
    running.until(lambda: note(daemon, "fails") and not note(daemon, "colour"))
    assert is_stale(daemon, "fails") and stored(daemon, "colour")["color"] == "#ff0000"


def test_copies_come_and_go_in_order_with_their_members(start, run, data):
    daemon = start(size="1280x720")
    data([{"name": "b/1", "load": 2, "disks": ["x"]}, {"name": "a%", "load": 1, "disks": []}])
    running = run(daemon, """
        source hosts file=data.json
        group host each='$hosts[]' key=.name layout=row
        chart load group=host value:=.load
        group more group=host
        stat disk group=more each='$host.disks[]' value:='"\\($host.name) \\($disk)"'
        stat last 1
        """)
    running.until(lambda: shown(daemon, "host/b%2F1/disk/x") == "b/1 x")
    assert ids(daemon) == {"last", "host/b%2F1/disk/x", *(
        f"host/{key}{member}" for key in ["b%2F1", "a%25"] for member in ["", "/load", "/more"])}
    assert stored(daemon, "host/b%2F1/disk/x")["group"] == "host/b%2F1/more"
    assert [stored(daemon, name)["label"] for name in ["host/a%25", "host/a%25/load"]] == [
        "a%", "load"]

    def order(*names):
        places = [stored(daemon, name)["order"] for name in names]
        return places == sorted(set(places))

    assert order("host/b%2F1", "host/a%25", "last")
    data([{"name": "c", "load": 7, "disks": []}, {"name": "a%", "load": 3, "disks": []}])
    running.until(lambda: stored(daemon, "host/a%25/load").get("values") == [[1], [3]])
    running.until(lambda: stored(daemon, "host/c/load").get("values") == [[7]])
    assert order("host/c", "host/a%25", "last") and "host/b%2F1" not in ids(daemon)


def test_copies_outlive_a_failure_of_their_source_and_a_restart(daemon, run, data, tmp_path):
    data([{"k": "a", "v": 1}, {"k": "b", "v": 2}])
    text = "source s file=data.json\nchart c each='$s[]' key=.k value:=.v"
    running = run(daemon, text)
    running.until(lambda: stored(daemon, "c/b").get("values"))
    (tmp_path / "data.json").unlink()
    running.until(lambda: is_stale(daemon, "c/a") and note(daemon, "c/a"))
    running.stop()
    running = run(daemon, text)
    running.until(lambda: "cannot read" in running.log() and len(problems(daemon)) == 1)
    assert ids(daemon) == {"c/a", "c/b"} and is_stale(daemon, "c/a")
    data([{"k": "a", "v": 5}])
    running.until(lambda: ids(daemon) == {"c/a"} and not is_stale(daemon, "c/a"))
    assert stored(daemon, "c/a")["values"] == [[1], [5]]


def test_keys_that_cannot_tell_copies_apart_are_a_problem(daemon, run):
    running = run(daemon, """
        stat twice each='"a", "b", "a"'
        toggle control each='{}, {}'
        chart history each='{}, {}'
        stat placed each='{}, {}'
        """)
    running.until(lambda: len(problems(daemon)) == 3)
    assert ids(daemon) == {"twice/a", "twice/b", "placed/0", "placed/1"}
    assert problems(daemon) == ["control: each needs key=", "history: each needs key=",
                                "twice: a key is repeated"]


def test_a_copy_gives_its_key_to_commands_and_never_pastes_it(start, run, data, tmp_path):
    daemon = start(size="640x360")
    data(["$(touch x)"])
    running = run(daemon, """source s file=data.json
        button b each='$s[]' on='echo "$SCANOUT_KEY" >key' exec='echo "$SCANOUT_KEY"' every=1h""")
    running.until(lambda: shown(daemon, "b/$(touch x)") == "$(touch x)")
    daemon.ok("tap", id="b/$(touch x)")
    running.until(lambda: (tmp_path / "key").exists() and (tmp_path / "key").read_text())
    assert (tmp_path / "key").read_text() == "$(touch x)\n" and not (tmp_path / "x").exists()


def test_a_tile_is_as_old_as_its_oldest_source(timed, driven, web):
    web.pages.update({"/fast": "1", "/slow": "2"})
    running = driven(timed, f"""
        source fast url={web.url}/fast every=1m
        source slow url={web.url}/slow every=1h
        stat sum value:='$fast + $slow'
        stat one value:=$slow label:='"\\($fast)"'
        """)
    running.until(lambda: shown(timed, "sum") == "3")
    web.pages["/fast"] = "2"
    running.advance("1m")
    running.until(lambda: shown(timed, "sum") == "4")
    assert timed.ok("get", id="sum")["age"] == 60 and stored(timed, "sum")["ttl"] == 10800
    del web.pages["/fast"]
    running.advance("1m")
    running.until(lambda: note(timed, "sum") == "not found (404)")
    assert not is_stale(timed, "sum")
    running.advance("2m")
    running.until(lambda: is_stale(timed, "sum"))
    assert not is_stale(timed, "one") and not note(timed, "one")


def test_old_data_is_not_renewed_while_an_expression_on_its_way_fails(timed, driven, web):
    web.pages["/"] = {"items": [1]}
    running = driven(timed, f"""
        source s url={web.url} every=1m
        let first:='$s.items | map(.) | .[0]'
        stat derived value:=$first
        stat copy each='$s.items[]' value:=.
        stat narrowed from='$s.items | map(.)' value:='.[0]'
        """)
    names = ["derived", "copy/1", "narrowed"]
    running.until(lambda: [shown(timed, name) for name in names] == ["1"] * 3)
    timed.advance(170)
    web.pages["/"] = {"error": "try later"}
    running.advance("1m")
    running.until(lambda: all(note(timed, name) == "an expression failed" for name in names))
    timed.advance(20)
    assert all(is_stale(timed, name) for name in names)
    web.pages["/"] = {"items": [1]}
    running.advance("1m")
    running.until(lambda: not any(is_stale(timed, name) or note(timed, name) for name in names))


def test_data_of_a_place_that_a_variable_has_left_is_dropped(daemon, run, data, web):
    data('"a"')
    web.pages.update({"/a": "1", "/c": "3"})
    running = run(daemon, rf"""
        source which file=data.json
        let name:=$which
        source s url:='"{web.url}/\($name)"'
        stat named value:=$s empty=Fine:ok
        stat own url:='"{web.url}/\($name)"'
        """)
    running.until(lambda: shown(daemon, "named") == shown(daemon, "own") == "1")
    data('"b"')
    running.until(lambda: note(daemon, "named") and note(daemon, "own"))
    assert {daemon.ok("get", id=name)["severity"] for name in ["named", "own"]} == {"missing"}
    data('"c"')
    running.until(lambda: shown(daemon, "named") == shown(daemon, "own") == "3")


def test_variables_and_includes(daemon, run, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/word").write_text("inner")
    (tmp_path / "parts/p").write_text("stat w file=word\nstat greeting value:='$hello + $name'")
    running = run(daemon, """let hello='Hi '\nlet name=you\ninclude parts/p
                             stat cmd exec:='"echo " + $name' every=1h""", "name=Ada")
    running.until(lambda: [shown(daemon, name) for name in ["w", "greeting", "cmd"]] ==
                  ["inner", "Hi Ada", "Ada"])
    running.after(lambda: (tmp_path / "parts/p").write_text("stat other 1"))
    assert ids(daemon) == {"other", "cmd"}
    running.after((tmp_path / "parts/p").unlink, "stays as it was")
    running.after(lambda: (tmp_path / "parts/p").write_text("\nstat x lable=1"), "stays as it was")
    assert problems(daemon) == ["p has a mistake on line 2"] and "parts/p:2: " in running.log()


def test_a_followed_command_gives_a_message_for_each_json_value(daemon, run, tmp_path):
    (tmp_path / "stream").write_text('{"v":1}{\n"v":\n2}\n{"v":3}\n')
    running = run(daemon, """
        source s exec='cat stream; exec sleep 999' format=json
        chart named value:=$s.v
        chart own exec='cat stream; exec sleep 999' format=json pick=v
        """)
    running.until(lambda: stored(daemon, "named").get("values") ==
                  stored(daemon, "own").get("values") == [[1], [2], [3]])


def test_a_chart_gathers_a_history_from_one_value_for_each_name(daemon, driven, web, tmp_path):
    web.pages["/"] = {"a": 1, "b": 2}
    (tmp_path / "row").write_text("a,b\n1,2\n")
    running = driven(daemon, f"""source s url={web.url}
        chart named from=$s
        chart own url={web.url}
        chart row exec='cat row' format=csv every=1m""")

    def sums(name):
        return [(series["name"], series["sum"])
                for series in daemon.ask({"op": "get", "id": name}).get("figures", [])]

    for count in 1, 2, 3:
        running.until(lambda: all(sums(name) == [("a", count), ("b", 2 * count)]
                                  for name in ["named", "own", "row"]))
        running.advance("1m")


def test_show_prints_one_source_and_runs_no_other(cli):
    (cli.folder / "t.csv").write_text("A;B\n1;\x1b[2J\n")
    (cli.folder / "w").write_text("source t file=t.csv\nsource first from='$t[0]'\n"
                                  "source other exec='touch ran; false' every=1h\n"
                                  "every 1 touch ran")
    done = cli.run("run", "--show", "first", "w")
    assert json.loads(done.stdout)["A"] == "1"
    assert b"\x1b" not in done.stdout and not (cli.folder / "ran").exists()
    assert b'did you mean "first"' in cli.run("run", "--show", "frist", "w", status=1).stderr
    assert b"w:3: exit 1" in cli.run("run", "--show", "other", "w", status=1).stderr
