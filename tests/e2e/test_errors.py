"""Every refusal names its cause, changes nothing, and leaves the connection usable."""

import json

import pytest

CASES = [
    (b'{"op":"ping"', "bad_json", None, ""),
    (b"{", "bad_json", None, "jq -c"),
    (b"{", "bad_json", None, "scanout send"),
    (b'{"op":"fill"} {"op":"fill"}', "bad_json", None, ""),
    (b"fill color=red", "bad_json", None, ""),
    (b'"fill"', "bad_json", None, "JSON object"),
    (b'{"op":"text","text":"a\\u0000b"}', "bad_json", None, "NUL"),
    (b'{"op":"text","text":"a\x00b"}', "bad_json", None, "NUL"),
    (b'{"op":"text","text":"\\uZZZZ"}', "bad_json", None, ""),
    (b'{"op":"text","text":"caf\xe9"}', "bad_json", None, "UTF-8"),
    (b"[" * 17 + b"]" * 17, "limit", None, "16"),
    (b'{"op":"circle","r":1e999}', "bad_value", "r", ""),
    (b'{"op":"circle","r":1,"r":2}', "bad_value", "r", "twice"),
    (b'{"OP":"ping"}', "missing_field", "op", "lower case"),
    ({"op": "cirlce"}, "unknown_op", "op", 'did you mean "circle"'),
    ({"op": "rect", "w": 1, "h": 1, "colour": "red"}, "unknown_field", "colour", '"color"'),
    ({"op": "flood", "id": "a"}, "unknown_field", "id", ""),
    ({"op": "rect", "w": 1}, "missing_field", "h", "rect needs h"),
    ({"op": "rect", "w": 1, "h": 1, "ttl": 5}, "missing_field", "id", "ttl needs an id"),
    ({"op": "gauge", "value": 1}, "missing_field", "id", ""),
    ({"op": "gauge", "id": "g", "x": 1}, "missing_field", "y", ""),
    ({"op": "image"}, "missing_field", "data", "data or name"),
    ({"op": "load", "name": "a", "data": "AAAA", "format": "rgb"}, "missing_field", "w", ""),
    ({"op": "remove"}, "missing_field", "id", "match"),
    ({"op": "show"}, "missing_field", "page", "cycle"),
    ({"op": "circle", "r": -3}, "bad_value", "r", "r must be 0 or more, got -3"),
    ({"op": "circle", "r": "1,5"}, "bad_value", "r", "decimal comma"),
    ({"op": "circle", "r": "nan"}, "bad_value", "r", ""),
    ({"op": "circle", "r": 5, "feather": 6}, "bad_value", "feather", "no more than r"),
    ({"op": "circle", "r": 5, "falloff": "sqared"}, "bad_value", "falloff", '"squared"'),
    ({"op": "fill", "color": "ornage"}, "bad_value", "color", '"orange"'),
    ({"op": "fill", "color": "ff8800"}, "bad_value", "color", "starts with #"),
    ({"op": "fill", "color": "linear-gradient(red)"}, "bad_value", "color", "second colour"),
    ({"op": "fill", "color": {"type": "linear", "stops": ["red", "blue"]}},
     "missing_field", "color", "from"),
    ({"op": "fill", "color": f"conic-gradient({'red,' * 64}red)"}, "limit", "color", "64"),
    ({"op": "fill", "opacity": 2}, "bad_value", "opacity", "0 to 1"),
    ({"op": "fill", "clip": [0, 0, 1, 5, 9]}, "bad_value", "clip", "decimal comma"),
    ({"op": "polygon", "points": "0,0 5,0 5"}, "bad_value", "points", ""),
    ({"op": "polygon", "points": [0, 0, 5, 0, 5, 5]}, "bad_value", "points", "[[0,0],[5,0]]"),
    ({"op": "fill", "transform": "rotate(45)"}, "bad_value", "transform", "1,0,0,1,0,0"),
    ({"op": "fill", "color": '{"type":"linear"}'}, "bad_value", "color", "color:=JSON"),
    ({"op": "circle", "r": 1, "fill": "red"}, "unknown_field", "fill", 'mean "color"'),
    ({"op": "chart", "id": "c", "values": "1,2,3"}, "bad_value", "values", "by spaces"),
    ({"op": "table", "id": "t", "rows": [{"a": 1}]}, "bad_value", "rows", "arrays of cells"),
    ({"op": "path", "d": "M0 0 L5"}, "bad_value", "d", "ends too soon"),
    ({"op": "path", "d": "M0 0h1v1", "viewbox": "0,0,0,0"}, "bad_value", "viewbox", ""),
    ({"op": "read", "x": 160}, "bad_value", "x", "160x120"),
    ({"op": "read", "y": -1}, "bad_value", "y", "160x120"),
    ({"op": "screenshot", "w": 0}, "bad_value", "w", ""),
    ({"op": "screenshot", "scale": 256}, "limit", "scale", "megapixels"),
    ({"op": "pixel", "x": 1000001}, "limit", None, "1000000"),
    ({"op": "rect", "w": 9, "h": 9, "transform": "1e6,0,0,1,0,0"}, "limit", None, "1000000"),
    ({"op": "pixel", "id": "x" * 129}, "limit", "id", "128"),
    ({"op": "set", "id": "bxo", "x": 1}, "not_found", "id", 'did you mean "box"'),
    ({"op": "set", "id": "box", "r": 1}, "unknown_field", "r", "rect"),
    ({"op": "set", "id": "box", "w": None}, "missing_field", "w", ""),
    ({"op": "circle", "id": "box"}, "missing_field", "r", ""),
    ({"op": "get", "id": "other"}, "not_found", "id", "other"),
    ({"op": "unload", "name": "logo"}, "not_found", "name", "logo"),
    ({"op": "fill", "color": {"type": "pattern", "image": "logo"}}, "not_found", "color", "logo"),
    ({"op": "image", "data": "/etc/hostname.png"}, "bad_value", "data", "opens no paths"),
    ({"op": "image", "data": "PGh0bWw+PC9odG1sPg=="}, "bad_image", "data", "HTML"),
    ({"op": "save"}, "unsupported", None, "--state"),
]


def test_refusals(daemon):
    daemon.ok("fill", color="linear-gradient(teal, navy)")
    daemon.ok("rect", id="box", x=9, y=9, w=40, h=30)
    picture, objects = daemon.pixels(), daemon.scene()
    for command, code, field, words in CASES:
        line = command if isinstance(command, bytes) else json.dumps(command).encode()
        error = daemon.ask(line + b"\n").get("error", {})
        assert (error.get("code"), error.get("field")) == (code, field), (command, error)
        assert words in error["message"], (command, error)
        assert (daemon.pixels() == picture).all() and daemon.scene() == objects, command


@pytest.mark.parametrize("name", ["\x1b[2J", "%s%n", "é" * 100, "\u009b1m"])
def test_a_name_comes_back_as_harmless_text(daemon, name):
    daemon.write({"op": name})
    line = daemon.lines.readline().decode()
    assert json.loads(line)["error"]["code"] == "unknown_op"
    assert line[:-1].isprintable()
