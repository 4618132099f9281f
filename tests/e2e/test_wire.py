"""Lines, replies, batches, and clients that do not wait for their answers."""

import json
import socket
import threading

import pytest

from support.daemon import wait_for

RED = {"op": "fill", "color": "red"}


def color(daemon, x=0, y=0):
    return daemon.ok("read", x=x, y=y)["color"]


def lines(*commands):
    return b"".join(json.dumps(command).encode() + b"\n" for command in commands)


@pytest.mark.parametrize("text", [
    b'{"op":"fill","color":"red"}\r\n',
    b'\xef\xbb\xbf{"op":"fill","color":"red"}\n',
    b'\n\r\n  \t\n{"op":"fill","color":"red"}\n\n',
    b'{"op":"fill","color":"red"}',
    b' { "color" : "RED" , "op" : "Fill" } \n',
], ids=["crlf", "bom", "blank lines", "no newline", "spaces and case"])
def test_a_line_as_people_send_it_gets_one_reply(daemon, text):
    client = daemon.connect()
    client.write(text)
    client.socket.shutdown(socket.SHUT_WR)
    assert client.lines.read() == b'{"ok":true}\n'
    assert color(daemon) == "#ff0000"


def test_a_line_may_arrive_a_byte_at_a_time(daemon):
    other = daemon.connect()
    for byte in '\ufeff{"op":"ping","seq":"é"}\n'.encode():
        daemon.write(bytes([byte]))
        other.ok("ping")
    assert daemon.read() == {"ok": True, "seq": "é"}


def test_replies_keep_their_order_and_echo_seq(daemon):
    ops = ["ping", "nonsense", "sync", "fill", "screenshot"]
    daemon.write(lines(*({"op": ops[i % 5], "seq": i} for i in range(100))))
    replies = [daemon.read() for _ in range(100)]
    assert [reply["seq"] for reply in replies] == list(range(100))
    assert [reply["ok"] for reply in replies] == [i % 5 != 1 for i in range(100)]


def test_quiet_stops_only_the_replies_with_no_news(daemon):
    daemon.write(lines({"op": "quiet"}, RED, [RED, RED], {**RED, "seq": 1}, {"op": "read"},
                       {"op": "circle"}, {"op": "sync"}, RED, {"op": "ping"}, {"op": "list"}))
    assert daemon.read() == {"ok": True, "seq": 1}
    assert daemon.read() == {"ok": True, "color": "#ff0000"}
    assert daemon.read()["error"]["code"] == "missing_field"
    assert [daemon.read(), daemon.read()] == [{"ok": True}] * 2
    assert daemon.read() == {"ok": True, "ids": []}
    assert daemon.connect().ask(RED) == {"ok": True}


def test_a_batch_counts_what_it_applied(daemon):
    assert daemon.ask([]) == {"ok": True, "applied": 0}
    assert daemon.ask([RED, {"op": "pixel"}]) == {"ok": True, "applied": 2}


@pytest.mark.parametrize("fault, code", [
    ({"op": "circle", "r": -1}, "bad_value"),
    ({"op": "circle", "r": 5, "feather": 6}, "bad_value"),
    ({"op": "cirle"}, "unknown_op"),
    ({"op": "rect", "w": 1}, "missing_field"),
    ({"op": "line", "points": "0,0 2000000,0"}, "limit"),
    ({"op": "save"}, "unsupported"),
    (7, "bad_json"),
])
def test_a_fault_that_needs_no_state_refuses_the_whole_batch(daemon, fault, code):
    reply = daemon.ask([RED, fault, RED])
    assert (reply["ok"], reply["applied"]) == (False, 0)
    assert (reply["error"]["code"], reply["error"]["index"]) == (code, 1)
    assert color(daemon) == "#000000"


def test_a_fault_of_state_skips_that_command_alone(daemon):
    reply = daemon.ask([{"op": "set", "id": "gone", "x": 1}, RED,
                        {"op": "image", "data": "bm90IGFuIGltYWdl"},
                        {"op": "rect", "id": "no size"}, {"op": "pixel", "x": 1}])
    assert (reply["ok"], reply["applied"]) == (False, 2)
    assert [(error["index"], error["code"]) for error in reply["errors"]] == [
        (0, "not_found"), (2, "bad_image"), (3, "missing_field")]
    assert reply["error"] == reply["errors"][0]
    assert (color(daemon), color(daemon, 1)) == ("#ff0000", "#ffffff")


def test_queries_in_a_batch_see_the_commands_before_them(daemon):
    read = {"op": "read"}
    reply = daemon.ask([read, RED, read, {"op": "get", "id": "a"},
                        {"op": "pixel", "id": "a", "color": "blue"}, read, {"op": "sync"}])
    assert [slot.get("color") for slot in reply["results"]] == [
        "#000000", None, "#ff0000", None, None, "#0000ff", None]
    assert [slot["ok"] for slot in reply["results"]] == [True] * 3 + [False] + [True] * 3


def test_a_long_batch_is_one_frame_and_is_never_seen_half_done(start):
    daemon = start(size="640x480")
    wash = {"op": "fill", "color": "radial-gradient(red, #f008)"}
    before = daemon.stats()["frames"]
    daemon.write([wash] * 60 + [{"op": "fill", "color": "blue"}])
    watcher, seen = daemon.connect(), set()
    wait_for(lambda: seen.add(color(watcher)) or "#0000ff" in seen)
    assert seen <= {"#000000", "#0000ff"}
    assert daemon.read()["applied"] == 61
    assert daemon.stats()["frames"] == before + 1


def test_a_client_that_closes_at_once_has_every_command_drawn(daemon):
    client = daemon.connect()
    client.write(lines(*({"op": "pixel", "x": i % 160, "y": i // 160} for i in range(19200))))
    client.close()
    wait_for(lambda: color(daemon, 159, 119) == "#ffffff")
    assert daemon.pixels().min() == 255


@pytest.mark.slow
def test_a_client_that_never_reads_runs_on_and_hears_what_it_missed(daemon):
    client, count = daemon.connect(), 4000
    commands = lines(*({"op": "ping", "seq": f"{i:1000}"} for i in range(count)), RED)
    writer = threading.Thread(target=client.write, args=[commands])
    writer.start()
    wait_for(lambda: color(daemon) == "#ff0000")
    writer.join()
    answered = 0
    while "event" not in (reply := client.read()):
        assert int(reply["seq"]) == answered
        answered += 1
    assert reply == {"event": "dropped", "count": count + 1 - answered}
    assert client.ask({"op": "ping", "seq": "last"}) == {"ok": True, "seq": "last"}


def test_the_picture_outlives_its_client(daemon):
    client = daemon.connect()
    client.ok("rect", id="kept", w=5, h=5, color="lime")
    client.close()
    assert color(daemon) == "#00ff00"
