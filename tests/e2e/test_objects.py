"""Objects: merging, stacking, pages, and damage that misses nothing."""

import numpy as np

from support.daemon import b64


def color(daemon, x=0, y=0):
    return daemon.ok("read", x=x, y=y)["color"]


def square(daemon, name, paint, **fields):
    daemon.ok("rect", id=name, w=10, h=10, color=paint, **fields)


def load(daemon, name, rgb):
    daemon.ok("load", name=name, format="rgb", w=1, h=1, data=b64(bytes(rgb)))


def test_the_same_op_merges_and_another_replaces(daemon):
    square(daemon, "a", "red", z=3)
    daemon.ok("rect", id="a", x=5, z=None, seq=1)
    daemon.ok("set", id="a", h="20")
    assert daemon.ok("get", id="a")["object"] == {
        "op": "rect", "id": "a", "x": 5, "w": 10, "h": 20, "color": "#ff0000"}
    daemon.ok("circle", id="a", r=2)
    assert daemon.ok("get", id="a")["object"] == {"op": "circle", "id": "a", "r": 2}
    assert color(daemon, 9, 9) == "#000000"


def test_objects_stack_by_z_then_by_creation_above_the_canvas(daemon):
    square(daemon, "z", "red")
    square(daemon, "a", "lime")
    daemon.ok("fill", color="blue")
    square(daemon, "z", "red", x=0)
    assert (color(daemon), color(daemon, 20)) == ("#00ff00", "#0000ff")
    daemon.ok("set", id="z", z=1)
    assert color(daemon) == "#ff0000"
    daemon.ok("set", id="z", visible=False)
    assert color(daemon) == "#00ff00"
    daemon.ok("remove", id="a")
    assert color(daemon) == "#0000ff"


def test_remove_list_and_clear(daemon):
    for name in ["disk1", "cpu", "disk2", "disk*"]:
        square(daemon, name, "red")
    assert daemon.ok("list", match="disk?")["ids"] == ["disk1", "disk2", "disk*"]
    daemon.ok("remove", id="disk*")
    daemon.ok("remove", id="never there")
    assert daemon.ok("list")["ids"] == ["disk1", "cpu", "disk2"]
    daemon.ok("remove", match="disk*")
    assert daemon.ok("list")["ids"] == ["cpu"]
    daemon.ok("clear", color="#ffffff80")
    assert daemon.ok("list")["ids"] == [] and (daemon.pixels() == 128).all()


def test_pages(daemon):
    assert daemon.ok("info")["page"] is None
    square(daemon, "b", "blue", page="b")
    square(daemon, "a", "red", page="a")
    square(daemon, "always", "lime", x=20)
    for show, page, paint in [(None, "a", "#ff0000"), ("b", "b", "#0000ff"),
                              ("empty", "empty", "#000000")]:
        daemon.ok("show", page=show)
        assert daemon.ok("info")["page"] == page
        assert (color(daemon), color(daemon, 20)) == (paint, "#00ff00")


def test_a_page_that_was_emptied_gives_way_to_one_that_has_objects(daemon):
    for empty in [{"op": "clear"}, {"op": "remove", "id": "a"},
                  {"op": "set", "id": "a", "page": "b"}]:
        daemon.ok("clear")
        square(daemon, "a", "red", page="a")
        daemon.batch([{"op": "show", "page": "a"}, empty])
        square(daemon, "b", "blue", page="b")
        assert (daemon.ok("info")["page"], color(daemon)) == ("b", "#0000ff")
        square(daemon, "again", "lime", page="a")
        assert color(daemon) == "#00ff00"


def test_showing_a_page_that_has_no_object_warns(daemon):
    square(daemon, "a", "red", page="alarms")
    assert "warning" not in daemon.ok("show", page="alarms")
    assert '"alarms"' in daemon.ok("show", page="alrms")["warning"]
    reply = daemon.batch([{"op": "ping"}, {"op": "show", "page": "x"}])
    assert [warning["index"] for warning in reply["warnings"]] == [1]
    assert b"no object is on the page" in daemon.cli("show", "page=alrms").stderr


def test_list_and_remove_take_an_owner(daemon):
    for name, owner in ("a", "one"), ("b", "two"), ("c", "one"), ("d", None):
        square(daemon, name, "red", owner=owner)
    assert daemon.ok("list", owner="one")["ids"] == ["a", "c"]
    daemon.ok("remove", id="b", owner="one")
    daemon.ok("remove", owner="one")
    assert daemon.ok("list")["ids"] == ["b", "d"]


def test_a_note_shows_and_renews_nothing(timed):
    timed.ok("stat", id="s", value=1, ttl="1m")
    plain = timed.pixels()
    timed.advance(50)
    timed.ok("set", id="s", note="exit 7")
    assert (timed.pixels() != plain).any()
    timed.advance(20)
    assert timed.ok("get", id="s")["stale"]


def test_loading_a_name_again_updates_its_users_and_unloading_spares_them(start):
    daemon = start()
    load(daemon, "flag", [255, 0, 0])
    daemon.ok("image", id="picture", name="flag", w=10, h=10)
    square(daemon, "tiled", {"type": "pattern", "image": "flag"}, x=20)
    load(daemon, "flag", [0, 0, 255])
    assert (color(daemon, 5, 5), color(daemon, 25)) == ("#0000ff", "#0000ff")
    daemon.ok("unload", name="flag")
    daemon.ok("set", id="picture", x=1)
    assert daemon.refused("image", name="flag")["code"] == "not_found"
    twin = start()
    twin.batch(daemon.ok("dump", images=True)["commands"])
    assert color(twin, 5, 5) == "#0000ff" and (twin.pixels() == daemon.pixels()).all()
    daemon.ok("remove", match="*")
    assert daemon.ok("dump", images=True)["commands"] == []


def test_the_theme_s_background_never_hides_a_painted_canvas(daemon):
    daemon.ok("theme", name="light")
    daemon.ok("stat", id="s", value=1)
    assert daemon.pixels()[0, 0].min() > 200
    daemon.ok("fill", color="maroon")
    assert color(daemon) == "#800000"
    daemon.ok("theme", background="navy")
    assert color(daemon) == "#000080"


def test_the_theme_s_background_keeps_to_the_tiles_area(daemon):
    daemon.ok("theme", name="light", area="0,25%,100%,75%")
    daemon.ok("stat", id="s", value=1)
    pixels = daemon.pixels()
    assert not pixels[:30].any() and pixels[30].min() > 200


def test_an_update_presents_what_changed_and_no_more(daemon):
    square(daemon, "a", "red", x=50, y=50)
    before = daemon.stats()
    square(daemon, "a", "red", x=50, y=50)
    daemon.ok("set", id="a", ttl="1h")
    assert daemon.stats()["frames"] == before["frames"]
    daemon.ok("set", id="a", color="blue")
    assert daemon.stats()["pixels_presented"] == before["pixels_presented"] + 100


def test_direct_draws_the_same_pixels_and_refuses_objects(start, tmp_path):
    direct, usual = start("--direct", output=f"file:{tmp_path / 'panel'}"), start()
    for daemon in direct, usual:
        daemon.batch([{"op": "fill", "color": "radial-gradient(gold, navy)"},
                      {"op": "circle", "x": 50, "y": 50, "r": 40, "feather": 30, "color": "red"},
                      {"op": "flood", "x": 159, "tolerance": 30, "color": "#0f08"}])
    panel = np.fromfile(tmp_path / "panel", np.uint8).reshape(120, 160, 4)[:, :, 2::-1]
    assert (panel == usual.pixels()).all() and (panel == direct.pixels()).all()
    assert direct.refused("pixel", id="a")["code"] == "unsupported"


def test_an_object_expires_even_while_the_display_is_off(timed):
    timed.ok("display", power=False)
    listener = timed.connect()
    listener.ok("subscribe", events="stale")
    timed.ok("stat", id="s", value=1, ttl="1m")
    square(timed, "a", "red", ttl="1m")
    timed.advance(60)
    assert listener.read() == {"event": "stale", "id": "s"}
    assert timed.ok("info")["stats"]["objects"] == 1
