"""What stays, what goes and what shows when run, the daemon or a source stops and starts."""

import os
import subprocess
import time

import pytest

from support.cli import stored
from support.daemon import Daemon, wait_for
from support.screen_file import is_stale, note, problems, shown

PANEL = """
toggle heater value=off on='echo "$SCANOUT_VALUE" >>seen'
stat backup value=OK
chart load exec='echo 1' every=1h
"""


def ids(daemon):
    return set(daemon.ok("list")["ids"])


@pytest.mark.parametrize("restarted", ["run", "daemon", "both"])
def test_live_values_stay(build, run, tmp_path, restarted):
    def start():
        return Daemon(build, tmp_path, "--state", tmp_path / "state", size="640x360")

    daemon = start()
    running = run(daemon, PANEL)
    running.until(lambda: stored(daemon, "load").get("values"))
    daemon.batch([{"op": "tap", "id": "heater"}, {"op": "set", "id": "backup", "value": "FAILED"},
                  {"op": "chart", "id": "load", "value": 9}])
    running.until(lambda: (tmp_path / "seen").exists() and not running.descendants())
    running.hang_up()
    if restarted != "daemon":
        running.stop()
    if restarted != "run":
        daemon.stop()
        daemon = start()
    if restarted != "daemon":
        running = run(daemon, None)
    try:
        running.until(lambda: stored(daemon, "load").get("values") == [[1], [9], [1]])
        assert stored(daemon, "heater")["value"] is True and shown(daemon, "backup") == "FAILED"
        assert not problems(daemon) and (tmp_path / "seen").read_text() == "on\n"
    finally:
        running.stop()
        daemon.stop()


def test_a_group_that_one_file_drops_keeps_the_members_of_others(daemon, run, tmp_path):
    first = run(daemon, "group net label=Network\nstat a 1 group=net")
    first.until(lambda: stored(daemon, "a"))
    second = run(daemon, "stat b 2 group=net", path=tmp_path / "b")
    second.until(lambda: stored(daemon, "b"))
    daemon.ok("stat", id="c", group="net")
    first.save("stat a 1")
    assert ids(daemon) == {"a", "b", "c", "net"}


def test_the_later_of_two_claims_is_refused_by_name(daemon, run, wall, tmp_path):
    running = run(daemon, "stat a 1")
    running.until(lambda: stored(daemon, "a"))
    (tmp_path / "other").write_text("stat b 2\nstat a 3")
    (tmp_path / "link").symlink_to(wall)
    for path in wall, tmp_path / "link", tmp_path / "other":
        assert str(wall).encode() in daemon.cli("run", path, status=1).stderr
    assert b"other:2: " in daemon.cli("run", "--once", tmp_path / "other", status=1).stderr
    assert ids(daemon) == {"a"} and shown(daemon, "a") == "1"


@pytest.mark.parametrize("way", ["rename", "link"])
def test_a_file_under_another_name_takes_over(daemon, run, wall, tmp_path, way):
    running = run(daemon, "fill color=navy\nchart c exec='echo 1' every=1h\nstat gone")
    running.until(lambda: stored(daemon, "c").get("values"))
    running.stop()
    wall.write_text("fill color=navy\nchart c exec='echo 1' every=1h")
    wall.rename(tmp_path / "new") if way == "rename" else (tmp_path / "new").symlink_to(wall)
    running = run(daemon, None, path=tmp_path / "new")
    running.until(lambda: stored(daemon, "c").get("values") == [[1], [1]])
    assert len(ids(daemon)) == 2 and stored(daemon, "c")["owner"] == str(tmp_path / "new")


def test_whatever_stops_working_shows(start, driven, tmp_path):
    daemon = start(size="640x360")
    running = driven(daemon, """
        every 1h exit 3
        stat follower exec='echo 1'
        image photo file=missing.png tile=true label=Photo
        stat fine exec='echo 2' every=1h
        toggle lamp off on='touch ran'
        """)
    running.until(lambda: len(problems(daemon)) == 3 and shown(daemon, "fine") == "2")
    assert problems(daemon) == ["follower: the command ended",
                                "photo: cannot read missing.png: No such file or directory",
                                "wall.scanout line 2: exit 3"]
    running.until(lambda: is_stale(daemon, "follower") and note(daemon, "photo"))
    assert daemon.ok("get", id="photo")["bounds"][2] > 0 and not is_stale(daemon, "fine")
    running.process.kill()
    running.process.wait()
    daemon.cli("health", status=1)
    assert is_stale(daemon, "fine") and "wall.scanout is not running" in problems(daemon)
    daemon.ask({"op": "tap", "id": "lamp"})
    assert stored(daemon, "lamp")["value"] is False


def test_an_edited_source_that_fails_shows_a_dash(daemon, run):
    running = run(daemon, "source s exec='echo 1' every=1h\nstat a value:=$s\n"
                          "stat b exec='echo 2' every=1h\nstat c exec='echo 3' every=1h")
    running.until(lambda: [shown(daemon, name) for name in "abc"] == ["1", "2", "3"])
    running.save("source s exec=false every=1h\nstat a value:=$s\n"
                 "stat b exec=false every=1h\nstat c exec='echo 3' every=2h")
    running.until(lambda: note(daemon, "a") == note(daemon, "b") == "exit 1")
    assert [daemon.ok("get", id=name)["severity"] for name in "abc"] == ["missing", "missing", "ok"]


def test_an_action_that_is_edited_while_it_runs_goes_on(start, run, tmp_path):
    daemon = start(size="640x360")
    text = "toggle t off on='touch began; until [ -e go ]; do sleep 0.01; done; touch done'"
    running = run(daemon, text)
    running.until(lambda: stored(daemon, "t"))
    daemon.ok("tap", id="t")
    running.until((tmp_path / "began").exists)
    running.save(text.replace("done'", "edited'"))
    (tmp_path / "go").touch()
    running.until(lambda: (tmp_path / "done").exists() and not running.descendants())
    running.hang_up()
    assert stored(daemon, "t")["value"] is True
    (tmp_path / "began").unlink()
    (tmp_path / "go").unlink()
    daemon.ok("tap", id="t")
    running.until((tmp_path / "began").exists)
    running.stop()
    wait_for(lambda: stored(daemon, "t")["value"] is True)  # It was cut short, so it goes back.


def test_touching_a_file_after_saving_it_does_not_hold_up_the_reload(daemon, run, wall):
    running = run(daemon, "stat a 1")
    running.until(lambda: stored(daemon, "a"))
    running.after(lambda: subprocess.run(["sh", "-c", 'echo stat a 2 >"$0"; touch -cm "$0"', wall]))
    assert shown(daemon, "a") == "2"


def test_a_swapped_config_map_restarts_no_unchanged_command(daemon, run, tmp_path):
    def publish(version):
        folder = tmp_path / f"..{version}"
        folder.mkdir()
        (folder / "word").write_text(f"w{version}")
        (folder / "w").write_text(f"stat version {version}\nstat word exec='cat word' every=100ms\n"
                                  f"stat f exec='echo x >>{tmp_path}/starts; echo 1; sleep 999'")
        (tmp_path / "..new").symlink_to(folder.name)
        (tmp_path / "..new").rename(tmp_path / "..data")

    publish(1)
    (tmp_path / "w").symlink_to("..data/w")
    running = run(daemon, None, path=tmp_path / "w")
    running.until(lambda: shown(daemon, "f") == "1")
    running.after(lambda: publish(2))
    running.until(lambda: shown(daemon, "version") == "2" and shown(daemon, "word") == "w2")
    assert (tmp_path / "starts").read_text() == "x\n"


def test_a_file_is_as_old_as_its_last_change(daemon, run, tmp_path):
    (tmp_path / "old").write_text("5")
    os.utime(tmp_path / "old", (time.time() - 30 * 86400,) * 2)
    running = run(daemon, """stat watched file=old ttl=1h
                             stat polled file=old every=1m
                             stat kernel file=/proc/sys/kernel/pid_max every=1m ttl=5s""")
    running.until(lambda: all(stored(daemon, name).get("value")
                              for name in ["watched", "polled", "kernel"]))
    assert is_stale(daemon, "watched") and not is_stale(daemon, "polled")
    assert daemon.ok("get", id="watched")["age"] == pytest.approx(30 * 86400, abs=100)
    assert daemon.ok("get", id="kernel")["age"] < 60
    (tmp_path / "old").touch()
    running.until(lambda: not is_stale(daemon, "watched"))


def test_what_another_client_removes_comes_back_with_the_next_data(daemon, driven):
    running = driven(daemon, "stat s exec='echo 1' every=1m label=S")
    running.until(lambda: shown(daemon, "s") == "1")
    daemon.ok("clear")
    running.advance("1m")
    running.until(lambda: shown(daemon, "s") == "1" and stored(daemon, "s")["label"] == "S")
