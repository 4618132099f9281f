"""`declare`: what changed in a declaration is applied, and everything else stays as it is."""

import io
import json
import random

import pytest
from PIL import Image

from support.cli import stored
from support.daemon import STOPPED_CLOCK, b64, wait_for

A, B = "/etc/a.scanout", "/etc/b.scanout"


def ask(client, *commands, owner=A, **fields):
    return client.ask({"op": "declare", "owner": owner, "commands": list(commands), **fields})


def declare(client, *commands, **fields):
    reply = ask(client, *commands, **fields)
    assert reply["ok"], reply
    return reply


def stat(name, **fields):
    return {"op": "stat", "id": name, **fields}


def group(name, **fields):
    return {"op": "group", "id": name, **fields}


def ids(client):
    return sorted(client.ok("list")["ids"])


def problems(client):
    return [command["text"] for command in client.scene() if command["op"] == "problem"]


def png(color):
    file = io.BytesIO()
    Image.new("RGB", (4, 4), color).save(file, "png")
    return b64(file.getvalue())


@pytest.fixture
def boot(start, tmp_path):
    """Stops the daemon before, and starts one on the same saved state."""
    running = []

    def restart(*options):
        if running:
            running[-1].stop()
        running.append(start(*STOPPED_CLOCK, "--state", tmp_path / "state", *options))
        return running[-1]

    return restart


@pytest.mark.parametrize("restarts", [False, True])
def test_live_values_stay_and_edits_apply(boot, restarts):
    screen = [{"op": "toggle", "id": "heater", "value": False}, stat("backup", value="OK"),
              {"op": "log", "id": "log", "values": ["start"]}, stat("typed", value=1, unit="W")]
    daemon = boot()
    declare(daemon, *screen)
    daemon.ok("tap", id="heater")
    daemon.ok("set", id="backup", value="FAILED")
    daemon.ok("set", id="log", value="more")
    daemon.advance(100)
    if restarts:
        daemon = boot("--clock", "2026-01-15T12:01:40Z")
    screen[1]["label"], screen[3] = "Backup", stat("typed", value=2)
    declare(daemon, *screen)
    assert stored(daemon, "heater")["value"] is True
    assert stored(daemon, "backup") == stat("backup", value="FAILED", label="Backup", owner=A)
    assert daemon.ok("get", id="backup")["age"] == 100
    assert stored(daemon, "log")["values"] == ["start", "more"]
    assert stored(daemon, "typed") == stat("typed", value=2, owner=A)


def test_a_dropped_group_stays_for_the_members_of_others(daemon):
    declare(daemon, stat("a", group="net"), group("net", label="Net", group="outer"), stat("keep"))
    declare(daemon, stat("b", group="net"), owner=B)
    daemon.ok("stat", id="script", group="net")
    declare(daemon, stat("keep"))
    assert ids(daemon) == ["b", "keep", "net", "script"] and stored(daemon, "net") == group("net")
    daemon.ok("remove", id="script")
    declare(daemon, owner=B)
    assert ids(daemon) == ["keep"]


def test_a_group_that_is_only_named_stands_where_its_first_member_does(daemon):
    for order in 3, 7:
        declare(daemon, stat("a", group="net", order=order), stat("c", group="net", order=9),
                stay=True)
        declare(daemon, stat("b", group="net", order=1), owner=B, stay=True)
        assert stored(daemon, "net") == group("net", order=order)
    declare(daemon)
    declare(daemon, owner=B)
    assert ids(daemon) == []


def test_a_group_that_a_script_set_up_outlives_declared_members(daemon):
    daemon.ok("group", id="net", label="Mine")
    declare(daemon, stat("a", group="net"))
    declare(daemon)
    assert ids(daemon) == ["net"]


def test_what_is_held_is_refused_to_others_by_name(daemon):
    holder = daemon.connect()
    declare(holder, stat("cpu", value=1), stay=True)
    error = ask(daemon, stat("new"), stat("cpu", value=2), owner=B)["error"]
    assert (error["code"], error["index"]) == ("conflict", 1)
    assert "cpu" in error["message"] and A in error["message"]
    error = ask(daemon, stat("other"), stay=True)["error"]
    assert error["code"] == "conflict" and A in error["message"]
    declare(daemon, stat("cpu"), check=True)
    assert ids(daemon) == ["cpu"] and stored(daemon, "cpu")["value"] == 1
    declare(holder, stat("cpu", value=3), stay=True)
    holder.close()
    wait_for(lambda: ask(daemon, stat("cpu", value=3), owner=B)["ok"])


def test_a_renamed_file_takes_over_and_the_old_declaration_goes_whole(boot):
    daemon = boot()
    declare(daemon, stat("cpu", value=0), stat("old", group="g", source="x"), stay=True)
    declare(daemon, stat("apart"), {"op": "theme", "accent": "red"}, owner="/third")
    daemon.ok("set", id="cpu", value=57)
    daemon = boot()
    declare(daemon, stat("cpu", value=0), owner=B)
    assert ids(daemon) == ["apart", "cpu"]
    assert stored(daemon, "cpu") == stat("cpu", value=57, owner=B)
    declare(daemon, stat("fresh"))
    assert ids(daemon) == ["apart", "cpu", "fresh"]


def test_every_fault_is_found_and_nothing_changes(daemon):
    declare(daemon, stat("kept", value=1), {"op": "theme", "name": "light"})
    before = daemon.scene()
    commands = [stat("fine"), {"op": "clock", "id": "c", "timezone": "Mars/Base"},
                {"op": "theme", "locale": "xx_XX"}, stat("i", icon="no-such-icon-at-all"),
                group("g", group="h"), stat("m", group="fine"),
                {"op": "image", "id": "p", "data": b64(b"no picture")}, {"op": "ping"},
                {"op": "fill"}, {"op": "gauge", "id": "fine"}, {"op": "text", "id": "t"},
                {"op": "image", "id": "n", "name": "unloaded"},
                {"op": "show", "screen": 2, "cycle": 5}, group("h", group="g")]
    reply = ask(daemon, *commands)
    assert sorted(error["index"] for error in reply["errors"]) == list(range(1, len(commands) - 1))
    reply = ask(daemon, stat("a", colour="red"), stat("b"), {"op": "stta"})
    assert [error["index"] for error in reply["errors"]] == [0, 2]
    declare(daemon, stat("other"), check=True)
    assert daemon.scene() == before


def test_limits_are_found_first(daemon):
    deep = [group(f"g{n}", group=f"g{n + 1}") for n in range(8)]
    assert ask(daemon, *deep)["error"]["code"] == "limit"
    many = [{"op": "pixel", "id": f"p{n}"} for n in range(10001)]
    assert ask(daemon, *many)["error"]["code"] == "limit" and ids(daemon) == []
    declare(daemon, *deep[1:])


def test_warnings_have_their_index(daemon):
    reply = declare(daemon, stat("a", page="one"), {"op": "show", "page": "won"})
    assert [warning["index"] for warning in reply["warnings"]] == [1]
    assert "warnings" not in declare(daemon, {"op": "show", "page": "two"}, stat("b", page="two"))


def test_groups_turn_inside_out_and_change_their_op(daemon):
    declare(daemon, stat("s", group="inner"), group("inner", group="outer"))
    daemon.ok("set", id="s", value=5)
    declare(daemon, stat("s", group="outer"), group("outer", group="inner"))
    assert [(c["id"], c.get("group")) for c in daemon.scene()] == [
        ("inner", None), ("outer", "inner"), ("s", "outer")]
    declare(daemon, stat("outer"), stat("s"))
    assert ids(daemon) == ["outer", "s"] and stored(daemon, "s")["value"] == 5


def test_keyed_parts_change_key_by_key(daemon):
    table = {"op": "table", "id": "t",
             "column": {"a.b": {"warn": 1, "crit": 2}, "c": {"unit": "W"}}}
    declare(daemon, table)
    daemon.ok("set", id="t", column={"a.b": {"warn": 5}, "theirs": {"bar": True}})
    declare(daemon, {**table, "column": {"a.b": {"warn": 1}, "d": {"unit": "V"}}})
    assert stored(daemon, "t")["column"] == {"a.b": {"warn": 5}, "theirs": {"bar": True},
                                             "d": {"unit": "V"}}


def test_a_null_is_declared_so_its_field_is_reset_when_it_leaves(daemon):
    computed = stat("s", label=None, value=None)
    declare(daemon, computed, {"op": "log", "id": "l", "value": None})
    assert stored(daemon, "s") == stat("s", owner=A) and not stored(daemon, "l").get("values")
    daemon.ok("set", id="s", label="Computed", value=3)
    declare(daemon, computed)
    assert stored(daemon, "s")["label"] == "Computed"
    declare(daemon, stat("s", value=None))
    assert stored(daemon, "s") == stat("s", value=3, owner=A)


def test_settings_that_leave_are_reset_even_after_a_restart(boot):
    daemon = boot()
    pages = [stat("a", page="a"), stat("b", page="b")]
    declare(daemon, *pages, {"op": "display", "power": None, "brightness": 0.2, "idle": 60},
            {"op": "theme", "name": "light"}, {"op": "theme", "accent": "red"},
            {"op": "show", "page": "b"}, {"op": "load", "name": "logo", "data": png("red")})
    daemon.ok("display", power=False)
    daemon.ok("theme", font="serif")
    daemon = boot()
    declare(daemon, *pages, {"op": "theme", "name": "light"})
    info = daemon.ok("info")
    assert (info["power"], info["brightness"], info["page"]) == (True, 1, "a") and not info["idle"]
    assert [c for c in daemon.scene() if c["op"] != "stat"] == [
        {"op": "theme", "name": "light", "font": "serif"}]


def test_a_missing_object_is_made_again_and_spared_ones_stay(boot):
    daemon = boot()
    declare(daemon, stat("s", value=1), group("host/a", group="all"),
            stat("host/a/x", group="host/a"))
    daemon.ok("set", id="host/a/x", value=7)
    daemon.ok("remove", id="s")
    assert declare(daemon, stat("s", value=1), spare=["host/"])["made"] == [0]
    assert declare(daemon, spare=["host/a", "host/a/x", "s", "al"])["made"] == []
    assert ids(daemon) == ["all", "host/a", "host/a/x", "s"] and stored(daemon, "s")["value"] == 1
    daemon = boot()
    declare(daemon, stat("host/a/x", group="host/a"), group("host/a", group="all"))
    assert stored(daemon, "host/a/x")["value"] == 7
    declare(daemon)
    assert ids(daemon) == []


def test_objects_stack_in_the_order_of_their_commands(daemon):
    def square(name, color):
        return {"op": "rect", "id": name, "w": 9, "h": 9, "color": color}
    red, blue = square("red", "red"), square("blue", "blue")
    for commands, color in ([red], "#ff0000"), ([blue, red], "#ff0000"), ([red, blue], "#0000ff"):
        declare(daemon, *commands)
        assert daemon.ok("read")["color"] == color
    daemon.batch([square("theirs", "lime")])
    declare(daemon, square("new", "white"), blue, red)
    assert daemon.ok("read")["color"] == "#00ff00"


def test_a_live_value_that_no_longer_suits_does_not_block_an_edit(daemon):
    declare(daemon, {"op": "slider", "id": "s", "min": 0})
    daemon.ok("set", id="s", max=10)
    declare(daemon, {"op": "slider", "id": "s", "min": 50})
    assert stored(daemon, "s") == {"op": "slider", "id": "s", "min": 50, "owner": A}


def test_a_new_source_drops_the_old_ones_data(daemon):
    def screen(source):
        return [stat("s", source=source, trend=True), {"op": "log", "id": "l", "source": source},
                {"op": "text", "id": "t", "tile": True, "source": source},
                {"op": "image", "id": "i", "tile": True, "source": source},
                {"op": "choice", "id": "c", "options": None, "source": "same"},
                {"op": "load", "name": "logo", "source": source},
                {"op": "image", "id": "named", "w": 4, "name": "logo"}]
    declare(daemon, *screen("one"))
    empty = daemon.scene(), daemon.pixels()
    daemon.batch([{"op": "set", "id": "s", "value": 1, "note": "Slow"},
                  {"op": "set", "id": "l", "values": ["x"]}, {"op": "set", "id": "t", "text": "x"},
                  {"op": "set", "id": "i", "data": png("red")},
                  {"op": "load", "name": "logo", "data": png("lime")}, {"op": "sync"}])
    fed = daemon.scene()
    declare(daemon, *screen("one"))
    assert daemon.scene() == fed != empty[0] and daemon.ok("read")["color"] == "#00ff00"
    declare(daemon, *screen("two"))
    assert json.dumps(daemon.scene()) == json.dumps(empty[0]).replace('"one"', '"two"')
    assert (daemon.pixels() == empty[1]).all()
    daemon.ok("set", id="c", options=["x", "y"])
    daemon.ok("sync")
    daemon.ok("tap", id="c", part="y")
    assert stored(daemon, "c")["value"] == "y"


def test_stale_holds_until_the_next_value(boot):
    def state():
        reply = daemon.ok("get", id="s")
        return reply["stale"], reply["age"]
    daemon = boot()
    events = daemon.subscriber("stale")
    daemon.ok("stat", id="s", value=1)
    daemon.advance(5)
    daemon.ok("set", id="s", stale=True, note="Refused")
    assert state() == (True, 5) and events.events() == [{"event": "stale", "id": "s"}]
    daemon.ok("set", id="s", value=2, stale=True)
    daemon.ok("set", id="s", label="Still")
    assert state() == (True, None)
    daemon = boot()
    assert state() == (True, None)
    daemon.ok("set", id="s", value=2)
    assert state() == (False, 0)
    daemon.ok("set", id="s", stale=True)
    daemon.ok("set", id="s", age=0)
    assert state() == (False, 0)
    daemon.ok("set", id="s", source="one")
    assert stored(daemon, "s")["value"] == 2
    daemon.ok("set", id="s", source="two")
    assert "value" not in stored(daemon, "s")


@pytest.mark.parametrize("restarts", [False, True])
def test_a_holder_that_goes_is_missed(boot, restarts):
    screen = [stat("fed", source="x"), stat("typed", value=1),
              {"op": "toggle", "id": "lamp", "value": False, "handled": True}]
    daemon = boot()
    holder = daemon.connect()
    declare(holder, *screen, stay=True)
    holder.ok("set", id="fed", value=5)
    if restarts:
        daemon = boot()
    holder.close()
    assert wait_for(lambda: problems(daemon)) == ["a.scanout is not running"]
    assert [daemon.ok("get", id=name)["stale"] for name in ("fed", "typed")] == [True, False]
    declare(daemon, *screen)
    assert not problems(daemon) and not daemon.ok("get", id="fed")["stale"]
    assert stored(daemon, "fed")["value"] == 5 and not problems(boot())


def test_what_is_only_spared_stays_stale_until_it_is_declared(boot):
    declare(boot(), stat("host/a", source="x", value=1), stay=True)
    daemon = boot()
    declare(daemon, spare=["host/"], stay=True)
    assert daemon.ok("get", id="host/a")["stale"] and not problems(daemon)
    declare(daemon, stat("host/a", source="x", value=1), stay=True)
    assert not daemon.ok("get", id="host/a")["stale"]


def test_a_holder_of_nothing_live_is_not_missed(daemon):
    holder = daemon.connect()
    declare(holder, stat("typed", value=1), stay=True)
    holder.close()
    wait_for(lambda: ask(daemon, stat("typed"), owner=B, check=True)["ok"])
    assert not problems(daemon)


def test_remove_forgets_a_declaration(daemon):
    declare(daemon, stat("s", value=1), stay=True)
    daemon.ok("remove", owner=A)
    declare(daemon.connect(), stat("s", value=1), owner=B)
    assert ids(daemon) == ["s"]


def test_an_unchanged_declaration_draws_and_saves_nothing(boot):
    screen = [{"op": "theme", "name": "light"}, {"op": "display", "brightness": 0.5},
              {"op": "load", "name": "logo", "data": png("red")}, {"op": "show", "page": "p"},
              stat("s", value=1, icon="logo", group="g", page="p"), {"op": "pixel", "id": "r"}]
    daemon = boot()
    declare(daemon, *screen, stay=True)
    daemon.ok("save")
    frames = daemon.stats()["frames"]
    declare(daemon, *screen, stay=True)
    daemon.advance(3600)
    assert daemon.stats()["frames"] == frames and daemon.ok("info")["save"]["age"] == 3600


def random_screen(rng):
    """Groups that nest, named or declared, and objects of two ops with changing fields."""
    groups = rng.sample("pqrs", 4)

    def some(**choices):
        return {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.6}
    commands = [group(name, **some(label=["x", "y"], group=groups[:place] or [None]))
                for place, name in enumerate(groups) if rng.random() < 0.5]
    for name in rng.sample("abcde", rng.randint(0, 5)):
        parts = {key: {"warn": 1, **some(crit=[2, 3], unit=["W"])}
                 for key in sorted(rng.sample(["k", "k.bar", "m"], 2))}
        own = rng.choice([{"op": "table", **some(column=[parts], rows=[[["a"]], [["b"]]])},
                          {"op": "log", **some(values=[["a"], ["b", "c"]], history=[5, 9])}])
        commands.append({"id": name, **own, **some(group=groups, page="12", label="xy")})
    rng.shuffle(commands)
    return commands


def test_any_edit_gives_what_a_first_declaration_would(start):
    def state(daemon):
        return sorted(json.dumps(command, sort_keys=True) for command in daemon.scene())
    rng, edited, fresh = random.Random(22), start(), start()
    for _ in range(150):
        commands = random_screen(rng)
        fresh.batch([{"op": "remove", "owner": A}, {"op": "clear"}])
        for daemon in edited, fresh:
            declare(daemon, *commands)
        assert state(edited) == state(fresh), commands


def test_objects_that_only_have_the_owner_are_adopted(daemon):
    daemon.batch([stat("gone", owner=A), stat("fed", owner=A, value=4, unit="W"), stat("theirs")])
    declare(daemon, stat("fed", source="x"))
    assert ids(daemon) == ["fed", "theirs"]
    assert stored(daemon, "fed") == stat("fed", owner=A, value=4, source="x")


@pytest.mark.parametrize("declared, names, data", [
    ({"op": "table", "column": {"Use": {"crit": 90}}}, "columns", {"rows": [[1, 96]]}),
    ({"op": "chart"}, "series", {"values": [[1, 2], [3, 4]]})])
def test_adopted_data_keeps_the_names_that_its_source_gave(daemon, declared, names, data):
    declared = declared | {"id": "fed"}
    daemon.batch([declared | {"id": name, "owner": A, names: ["Port", "Use"]} | data
                  for name in ("fed", "plain")])
    before = stored(daemon, "fed")
    declare(daemon, declared | {"source": "x"}, declared | {"id": "plain"})
    assert stored(daemon, "fed") == before | {"source": "x"}
    assert names not in stored(daemon, "plain"), "with no source, the file must have named them"
