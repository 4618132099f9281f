"""The commands of a screen file, well behaved and not."""

import signal
from pathlib import Path

import pytest

from support.cli import is_printable, stored
from support.daemon import Daemon
from support.screen_file import Relay

STUBBORN = """trap '' TERM; setsid sh -c 'trap "" TERM; sleep 999 & sleep 999' & sleep 999"""


def value(daemon, name):
    return stored(daemon, name).get("value")


def note(daemon, name):
    return stored(daemon, name).get("note")


def lines(path):
    return path.read_text().splitlines() if path.exists() else []


def test_once_reads_each_output_as_its_widget_would(daemon, wall, tmp_path):
    (tmp_path / "number").write_text("42\n")
    wall.write_text(r"""
        gauge g exec='cat number' every=1h
        chart c exec='echo 1 2; echo 3 4' every=1h
        log l exec='echo a; echo b' every=1h
        log quiet exec=true every=1h
        table t exec='printf "A,B\r\n1,2\r\n"' format=csv every=1h
        text x exec='echo "$SCANOUT_ID"; echo "{\"op\":1}"; cat' every=1h
        button b exec='echo on' every=1h
        stat f exec='echo 1; echo 2; exec sleep 999'
        every 1h scanout stat "by-$(echo task)" 7 | cat # The shell gets this as it is typed.
        every 1h 'scanout stat quoted 8'
        """)
    env = {"SCANOUT_SOCKET": "", "PATH": f"{daemon.build}:/usr/bin:/bin"}
    for _ in range(2):
        assert not daemon.cli("run", "--once", wall, "--socket", daemon.path, env=env).stderr
    values = {name: value(daemon, name) for name in ["g", "b", "f", "by-task", "quoted"]}
    assert values == {"g": 42, "b": "on", "f": "2", "by-task": "7", "quoted": "8"}
    assert stored(daemon, "c")["values"] == [[1, 2], [3, 4]] * 2
    assert stored(daemon, "l")["values"] == ["a", "b"] * 2
    assert stored(daemon, "t")["rows"] == [["1", "2"]]
    assert stored(daemon, "x")["text"] == 'x\n{"op":1}'
    wall.write_text("stat s exec=false every=1h")
    assert b":1: exit 1" in daemon.cli("run", "--once", wall, status=1).stderr


def test_a_failure_keeps_the_value_and_renews_nothing(daemon, run, tmp_path):
    script = tmp_path / "script"
    script.write_text("echo 5")
    running = run(daemon, "gauge g exec='. ./script' every=100ms ttl=1h")
    running.until(lambda: value(daemon, "g") == 5)
    (tmp_path / "next").write_text(r"echo 6; printf 'token=\033[2Jsecret\n' >&2; exit 7")
    (tmp_path / "next").rename(script)
    running.until(lambda: note(daemon, "g") == "exit 7")
    daemon.ok("set", id="g", age="2h")
    failures = running.log().count("secret")
    running.until(lambda: running.log().count("secret") > failures + 1)
    assert value(daemon, "g") == 5 and daemon.ok("get", id="g")["stale"]
    assert "secret" not in str(daemon.ok("dump")) and is_printable(running.log_path.read_bytes())
    assert running.log().count("exit 7") == 1 and f"{running.path}:1: token=" in running.log()
    script.write_text("echo 8")
    running.until(lambda: value(daemon, "g") == 8)
    assert note(daemon, "g") is None


def test_a_hostile_command_harms_its_own_tile_alone(daemon, run, tmp_path):
    (tmp_path / "stubborn").write_text(STUBBORN)
    running = run(daemon, r"""
        stat hangs exec='. ./stubborn' every=1h timeout=0.3
        stat stops exec='kill -STOP $$' every=1h timeout=0.3
        stat floods exec=yes every=1h
        stat shouts exec='yes >&2' every=1h timeout=0.3
        stat forks exec='setsid sleep 999 & (sleep 999 &); echo 1' every=1h
        stat crashes exec='kill -KILL 0' every=1h
        stat missing exec=./missing every=1h
        stat silent exec=true every=1h
        stat binary exec='printf "a\0b"' every=1h
        gauge rubbish exec='printf "\377\033[2J<html>"' every=1h
        image picture exec='echo "<html>"' every=1h
        stat endless-line exec='cat /dev/zero'
        chart stream exec='yes 1'
        chart good exec='echo 1' every=100ms
        """)
    expected = {"hangs": "timed out", "stops": "timed out", "floods": "over 4 MiB of output",
                "shouts": "timed out", "crashes": "exit 137", "missing": "exit 127",
                "silent": "no output"}
    running.until(lambda: {name: note(daemon, name) for name in expected} == expected)
    running.until(lambda: note(daemon, "binary") and note(daemon, "rubbish"))
    running.until(lambda: value(daemon, "forks") == "1" and stored(daemon, "stream").get("values"))
    running.until(lambda: len(stored(daemon, "good").get("values", [])) >= 5)
    running.until(lambda: not any(command_line(pid).startswith(b"sleep")
                                  for pid in running.descendants()))
    assert note(daemon, "good") is None and running.log().count(": y\n") <= 30
    assert is_printable(running.log_path.read_bytes())


def test_a_slow_conversion_holds_up_its_own_picture_alone(daemon, run, tmp_path):
    (tmp_path / "p.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">'
                                    '<rect width="1" height="1" fill="red"/></svg>')
    (tmp_path / "vipsthumbnail").write_text(f"""#!/bin/sh
        echo "$@" >{tmp_path}/arguments; until [ -e {tmp_path}/go ]; do sleep 0.01; done
        exec /usr/bin/vipsthumbnail "$@" """)
    (tmp_path / "vipsthumbnail").chmod(0o755)
    running = run(daemon, """chart c exec='test -e arguments && echo 1' every=100ms
                             image p exec='cat p.svg' every=1h w=50% h=50%""",
                  env={"PATH": f"{tmp_path}:/usr/bin:/bin"})
    running.until(lambda: len(stored(daemon, "c").get("values", [])) >= 2)
    (tmp_path / "go").touch()
    running.until(lambda: daemon.ok("read", x=40, y=30)["color"] == "#ff0000")
    assert "80x60" in (tmp_path / "arguments").read_text()


def command_line(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    except OSError:
        return b""


@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT", "deleted"])
def test_no_command_outlives_run_or_its_line(daemon, run, tmp_path, ending):
    (tmp_path / "stubborn").write_text(STUBBORN)
    running = run(daemon, "stat s exec='. ./stubborn'")
    running.until(lambda: sum(command_line(pid).startswith(b"sleep")
                              for pid in running.descendants()) == 3)
    if ending == "deleted":
        running.save("stat s")
        running.until(lambda: not running.descendants())
    else:
        running.process.send_signal(getattr(signal, ending))
        assert running.process.wait() == (0 if ending == "SIGINT" else -9)
    running.stop()


def test_commands_are_spread_out_and_never_run_twice_at_once(daemon, run, tmp_path):
    # Field 22 is when the command's guard was forked, in hundredths of a second.
    started = "cut -d\" \" -f22 /proc/$PPID/stat >>starts; echo 1"
    running = run(daemon, "every 100ms echo in >>turns; sleep 0.25; echo out >>turns\n" +
                  "".join(f"stat s{i} exec='{started}' every=1h\n" for i in range(30)))
    running.until(lambda: len(lines(tmp_path / "starts")) == 30)
    starts = sorted(map(int, lines(tmp_path / "starts")))
    assert starts[-1] - starts[0] >= 60
    running.until(lambda: len(lines(tmp_path / "turns")) >= 6)
    assert lines(tmp_path / "turns")[:6] == ["in", "out"] * 3


def test_a_followed_command_is_restarted_and_half_a_line_is_dropped(daemon, run):
    running = run(daemon, "chart c exec='echo 10; printf 2; exit 3'")
    running.until(lambda: len(stored(daemon, "c").get("values", [])) >= 2)
    running.until(lambda: note(daemon, "c") == "exit 3")
    assert stored(daemon, "c")["values"][:2] == [[10], [10]]


def test_the_whole_screen_returns_after_the_daemon_restarts(build, run, tmp_path):
    (tmp_path / "word").write_text("hello")
    size = "640x480"  # On a smaller screen the tiles would take turns by the clock.
    first = Daemon(build, tmp_path, size=size)
    running = run(first, """
        theme name=light
        stat fixed 1 group=g
        stat polled exec='echo 2' every=1h
        stat followed exec='echo 3; echo x >>starts; exec sleep 999'
        text read file=word group=g
        every 1h scanout stat made 4
        at 00:00 display brightness=0.5
        """)

    def is_whole(daemon):
        names = ["fixed", "polled", "followed", "made"]
        return ([value(daemon, name) for name in names] == ["1", "2", "3", "4"]
                and stored(daemon, "read").get("text") == "hello")

    running.until(lambda: is_whole(first) and lines(tmp_path / "starts"))
    picture = first.pixels()
    running.after(first.kill, "went away")
    second = Daemon(build, tmp_path, size=size)
    try:
        running.until(lambda: is_whole(second))
        assert (second.pixels() == picture).all() and second.ok("info")["brightness"] == 0.5
        assert lines(tmp_path / "starts") == ["x"]
    finally:
        second.stop()


def test_a_stopped_daemon_does_not_keep_run_from_ending(daemon, run, tmp_path):
    running = run(daemon, "stat s exec='while :; do echo 1; echo >>ticks; sleep 0.05; done'")
    running.until(lambda: value(daemon, "s"))
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        ticks = len(lines(tmp_path / "ticks"))
        running.until(lambda: len(lines(tmp_path / "ticks")) > ticks + 3)
        running.stop()
    finally:
        daemon.process.send_signal(signal.SIGCONT)


def test_on_runs_one_at_a_time_and_gets_nothing_from_the_event(daemon, run, tmp_path):
    taps, tap = tmp_path / "taps", '{"event":"tap","x":1,"y":1,"id":"%s","value":"$(touch x)"}'
    with Relay(daemon, tmp_path / "relay") as relay:
        running = run(daemon, """
            button 'a $(b)' on='echo "$SCANOUT_ID=$SCANOUT_VALUE" >>taps; until [ -e go ]; do
                sleep 0.01; done' exec='cat taps 2>/dev/null | wc -l' every=1h
            button fails on='test -e go'
            """, "--socket", relay.path)
        running.until(lambda: value(daemon, "a $(b)") == "0")
        relay.emit(tap % "a $(b)")
        running.until(lambda: lines(taps))
        for name in ["a $(b)", "a $(b)", "unknown", "a $(b)", "fails"]:
            relay.emit(tap % name)
        running.until(lambda: note(daemon, "fails") == "exit 1")
        assert len(lines(taps)) == 1
        (tmp_path / "go").touch()
        running.until(lambda: value(daemon, "a $(b)") == "2")
        relay.emit(tap % "fails")
        running.until(lambda: not note(daemon, "fails"))
        assert lines(taps) == ["a $(b)="] * 2
        running.stop()
