"""send, batch, feed and events, against a real daemon."""

import io
import json
import re
import select
import signal
import socket

import numpy as np
import pytest
from PIL import Image

from support.cli import Background, is_printable, read_line, stored
from support.daemon import TIMEOUT, b64, wait_for

TEXTS = ["file=/x", "-- No entries --", "%s%n", "$(id)", "\x1b]0;x\x07\x1b[2J", "--help",
         '","op":"quit', "a\\nb", "x:=1", "# c"]


def stat(name, **fields):
    return json.dumps({"op": "stat", "id": name, **fields})


def ids(daemon):
    return sorted(daemon.ok("list")["ids"])


def places(done):
    return sorted(int(line.split(b":")[2]) for line in done.stderr.splitlines())


def restart(daemon, start):
    """Another daemon, which answers at the socket of one that has stopped."""
    successor = start()
    daemon.path.symlink_to(successor.path)
    return successor


def test_send_takes_any_layout(daemon, tmp_path):
    pretty = json.dumps([{"op": "stat", "id": "c"}, {"op": "stat", "id": "d"}], indent=2)
    (tmp_path / "f").write_text(f"\ufeff{stat('a')}{stat('b')}\n\n{pretty}\n[]", newline="\r\n")
    done = daemon.cli("send", tmp_path / "f", "-", stdin=b'{\n"op": "stat",\n"id": "e }"\n}')
    assert ids(daemon) == ["a", "b", "c", "d", "e }"] and done.stdout + done.stderr == b""


def test_send_errors_carry_their_lines_and_the_rest_runs(daemon, tmp_path):
    lines = [stat("a"), '{"op":"quiet"}', '{"op":"rcet"}', "nonsense", '{"op":"stat","id":"x"',
             stat("b"), "[", stat("c") + ",", '{"op":"quiet"},', '{"op":"set","id":"no"}', "]",
             "{", '  "op": "stat",', "  oops", "}", '[{"op":"ping"},', "7]", stat("d")]
    done = daemon.cli("send", stdin="\n".join(lines).encode(), status=1)
    assert places(done) == [3, 4, 5, 10, 14, 17] and ids(daemon) == ["a", "b", "c", "d"]
    done = daemon.cli("send", tmp_path / "absent", "-", stdin=stat("e").encode(), status=1)
    assert b"absent: No such file" in done.stderr and "e" in ids(daemon)
    assert b"UTF-16" in daemon.cli("send", stdin=stat("f").encode("utf-16"), status=1).stderr


@pytest.mark.parametrize("cut", ['{"op":"stat","id":"x","value":[1,{"a":"b"}]}',
                                 '[{"op":"stat","id":"x"},{"op":"stat","id":"y"}]'])
def test_send_runs_the_lines_after_one_that_is_cut_anywhere(cli, cut):
    good = [stat("a"), f"[{stat('b')}]", json.dumps({"id": "c", "op": "stat"}, indent=2)]
    # A lone bracket is how a batch of several lines starts.
    for end in range(1 + cut.startswith("["), len(cut)):
        for lines in [[cut[:end], *good], [cut[:end], *good[::-1]], [cut[:end], *good[1:], good[0]],
                      [*good[:2], cut[:end], good[2]], [cut[:end]] * 20 + good]:
            done = cli.run("--print", "send", stdin="\n".join(lines), status=1)
            assert sorted(re.findall(rb'"id":"(.)"', done.stdout)) == [b"a", b"b", b"c"], lines
            assert len(set(places(done))) == lines.count(cut[:end]), lines


def test_send_does_not_hold_back_the_line_after_a_cut_one(daemon):
    with Background(daemon.build / "scanout", "send", env=daemon.env) as send:
        send.stdin.write(b'{"op":"stat","value":\n' + stat("a").encode() + b"\n")
        assert "stdin:1:" in read_line(send.stderr)
        wait_for(lambda: ids(daemon) == ["a"])


def test_send_takes_pretty_json_that_is_not_indented(cli):
    paint = {"type": "linear", "from": [0, 0], "to": [1, 1], "stops": ["red", "blue"]}
    batch = [{"op": "fill", "color": paint}, {"rows": [["op"], [1]], "op": "table", "id": "t"}]
    for value in [batch, *batch]:
        for text in [json.dumps(value, indent=0), json.dumps(value, separators=(",\n", ":\n"))]:
            assert cli.printed("send", stdin=text) == value
    cut = json.dumps(batch, indent=0).removesuffix("]")
    assert "ends too soon" in cli.fault("send", stdin=cut)


def test_send_prints_results_in_order_however_many(daemon):
    count = 20000
    text = "".join(f'{{"op":"read","seq":{n}}}\n{{"op":"pixel"}}\n' for n in range(count))
    done = daemon.cli("send", stdin=text.encode() + b'{"op":"nope"}', status=1)
    assert [json.loads(line)["seq"] for line in done.stdout.splitlines()] == list(range(count))
    assert places(done) == [2 * count + 1]


@pytest.mark.parametrize("words, good, bad", [
    (["send", "--atomic"], stat("a") + f"\n[{stat('b')}]\n", ["{", '{"op":"circle","r":-1}']),
    (["batch"], "stat a\nstat b\n", ["stat 'c", "circle r=-1"]),
], ids=["send", "batch"])
def test_one_frame_or_nothing(daemon, words, good, bad):
    for line in bad:
        assert places(daemon.cli(*words, stdin=(good + line).encode(), status=1)) == [3]
    assert ids(daemon) == []
    frames = daemon.stats()["frames"]
    daemon.cli(*words, stdin=good.encode())
    assert ids(daemon) == ["a", "b"] and daemon.stats()["frames"] == frames + 1


def test_send_streams_a_pipe_and_outlives_an_idle_restart(start):
    daemon = start()
    with Background(daemon.build / "scanout", "send", env=daemon.env) as send:
        send.stdin.write(stat("a").encode() + b'\n{"op":"nope"}\n{"op":')
        assert "stdin:2:" in read_line(send.stderr) and ids(daemon) == ["a"]
        daemon.stop()
        successor = restart(daemon, start)
        send.stdin.write(b'"stat","id":"b"}')
        wait_for(lambda: ids(successor) == ["b"])
        successor.stop()
        send.stdin.write(stat("c").encode())
        assert send.wait(TIMEOUT) == 3


def test_dump_into_send_rebuilds_the_scene(start):
    source, png = start(), io.BytesIO()
    Image.radial_gradient("L").resize((20, 20)).save(png, "PNG")
    source.batch([
        {"op": "theme", "name": "light"}, {"op": "load", "name": "n", "data": b64(png.getvalue())},
        {"op": "image", "id": "i", "name": "n", "z": 1},
        {"op": "chart", "id": "c", "values": [1, None, 3, 2], "page": "p"},
        {"op": "text", "id": "t", "text": '"commands":[ ] }', "y": 90, "color": "red"},
        {"op": "show", "page": "p"}])
    dump = source.cli("dump", "images=true").stdout
    for text in [dump, json.dumps(json.loads(dump), indent=2).encode(),
                 source.cli("dump", "commands", "images=true").stdout]:
        copy = start()
        copy.cli("send", stdin=text)
        assert np.array_equal(copy.pixels(), source.pixels())


def test_text_stays_text(daemon):
    for text in TEXTS:
        daemon.cli("text", "t", "text=" + text)
        daemon.cli("stat", "s", "value=" + text)
        daemon.cli("feed", "text", "ft", stdin=text.encode())
        daemon.cli("feed", "stat", "fs", stdin=text.encode())
        assert [stored(daemon, "t")["text"], stored(daemon, "s")["value"],
                stored(daemon, "ft")["text"], stored(daemon, "fs")["value"]] == [text] * 4
    daemon.cli("text", "t", "text=" + TEXTS[4])
    assert is_printable(daemon.cli("get", "t", "object.text").stdout + daemon.cli("dump").stdout)
    daemon.cli("feed", "log", "l", stdin="\n".join(TEXTS).encode())
    assert stored(daemon, "l")["values"] == TEXTS


def test_a_fed_log_shows_no_escapes(daemon):
    def shown(line):
        daemon.ok("clear")
        daemon.cli("feed", "log", "l", stdin=line)
        return daemon.pixels()

    assert np.array_equal(shown(b"\x1b[2K\x1b(Bred\x1b[0m"), shown(b"red"))
    assert not np.array_equal(shown(b"%s%n"), shown(b"%s"))


@pytest.mark.parametrize("text, lines", [
    ("copy 10%\rcopy 100%\ndone\r\n", ["copy 100%", "done"]),
    ("start\n\r 10%\r100%\r    \r\nend", ["start", "100%", "end"]),
    ("\r1 MB\r2 MB", ["2 MB"]),
    ("a 1\x1b[2K\x1b[1Ga 2\x1b[Ga 3\x1b[1K\n", ["a 3"]),
    ("\x1b[32ma 1\ra 2\r\x1b[0m\n\x1b[1mb\x1b[m\n", ["\x1b[32ma 2\x1b[0m", "\x1b[1mb\x1b[m"]),
    ("no\rnewline\rat all\r", ["no", "newline", "at all"]),
    ("a\n" + "step\r" * 300000 + "b\n", ["a", "b"]),
], ids=range(7))
def test_a_progress_meter_leaves_its_last_step_in_a_log(cli, text, lines):
    assert cli.printed("log", "l", "file=-", stdin=text)["values"] == lines
    fed = cli.run("--print", "feed", "log", "l", stdin=text).stdout.splitlines()
    assert [json.loads(line)["value"] for line in fed] == lines


def test_an_empty_cell_between_tabs_is_a_gap(daemon):
    text, samples = b"1\t2\t3\n\t4\n5\t \t6\t\n", [[1, 2, 3], [None, 4], [5, None, 6]]
    daemon.cli("chart", "a", "file=-", stdin=text)
    daemon.cli("feed", "chart", "b", stdin=text)
    assert stored(daemon, "a")["values"] == stored(daemon, "b")["values"] == samples


def test_feed_warns_of_bad_lines_and_goes_on(daemon):
    lines = b"\xef\xbb\xbf1\r\nwhat\n\n 19%\r1,5\n" + b"9" * (3 << 20) + b"\nnope\n4"
    done = daemon.cli("feed", "chart", "c", "label=C", stdin=lines, status=1)
    assert places(done) == [2, 5, 6, 7] and b"decimal comma" in done.stderr
    chart = stored(daemon, "c")
    daemon.ok("chart", id="expected", values=[1, "", "19%", 4])
    assert chart["label"] == "C" and chart["values"] == stored(daemon, "expected")["values"]
    daemon.cli("feed", "text", "t", stdin=b"a\xff\x00b\xc3\n")
    assert stored(daemon, "t")["text"] == "a\ufffd\ufffdb\ufffd"


def test_feed_reconnects_with_its_fields_and_the_lines_that_waited(start):
    daemon = start()
    with Background(daemon.build / "scanout", "feed", "log", "l", "label=L",
                    env=daemon.env) as feed:
        wait_for(lambda: stored(daemon, "l").get("label") == "L")
        feed.stdin.write(b"one\n")
        wait_for(lambda: stored(daemon, "l").get("values") == ["one"])
        daemon.stop()
        assert "went away" in read_line(feed.stderr)
        feed.stdin.write(b"two\nthree\n")
        successor = restart(daemon, start)
        wait_for(lambda: stored(successor, "l").get("values") == ["two", "three"])
        assert stored(successor, "l")["label"] == "L"
        successor.stop()
        feed.stdin.write(b"lost\n")
        assert feed.finish() == 3


def test_events_of_a_real_daemon_end_when_their_reader_does(daemon):
    with Background(daemon.build / "scanout", "events", "events=stale", env=daemon.env) as events:
        # The widget keeps going stale until the subscription is in place.
        with Background(daemon.build / "scanout", "feed", "stat", "a b", "ttl=1ms",
                        env=daemon.env) as feed:
            wait_for(lambda: feed.stdin.write(b"1\n")
                     and select.select([events.stdout], [], [], 0)[0])
        assert read_line(events.stdout) == "stale - - a b\n"
        events.stdout.close()
        assert events.wait(TIMEOUT) in (0, -signal.SIGPIPE)


@pytest.mark.parametrize("words", [["events"], ["events", "--json"], ["subscribe"]], ids=" ".join)
def test_events_are_lines_and_subscribe_again_after_a_restart(cli, words):
    cases = [({"event": "tap", "x": 3, "y": 4, "id": "a\n\x1b b"}, "tap 3 4 a?? b\n"),
             ({"event": "down", "x": 0, "y": 0}, "down 0 0 -\n"),
             ({"event": "key", "key": "enter"}, "key - - enter\n")]
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(cli.path))
        server.listen()
        server.settimeout(TIMEOUT)
        with Background(cli.program, *words, env=cli.env) as events:
            for event, line in cases:
                with server.accept()[0] as connection:
                    assert json.loads(connection.recv(4096)) == {"op": "subscribe"}
                    connection.sendall(b'{"ok":true}\n' + json.dumps(event).encode() + b"\n")
                    got = read_line(events.stdout)
                    assert got == line if words == ["events"] else json.loads(got) == event
