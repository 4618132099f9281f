"""Editing a screen file while it runs."""

import os
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image

from support.cli import stored
from support.screen_file import problems

STAYS = "the screen stays as it was"
FIRST = """
stat gone 1
gauge cpu 42 label=CPU warn=70
chart load exec='echo run >>"$COUNT"; echo 7' every=1h
"""
SECOND = """
chart load label=Load exec='echo run >>"$COUNT"; echo 7' every=1h
gauge cpu 42 label=CPU
clock new
"""


def ids(daemon):
    return set(daemon.ok("list")["ids"])


def git(folder, *words):
    subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words],
                   cwd=folder, check=True, capture_output=True)


def in_place(folder):
    (folder / "w").write_text(FIRST)
    return folder / "w", lambda: (folder / "w").write_text(SECOND)


def by_rename(folder):
    (folder / "w").write_text(FIRST)
    (folder / "new").write_text(SECOND)
    return folder / "w", lambda: (folder / "new").rename(folder / "w")


def with_backup(folder):
    (folder / "w").write_text(FIRST)
    return folder / "w", lambda: [(folder / "w").rename(folder / "w~"),
                                  (folder / "w").write_text(SECOND)]


def by_git_pull(folder):
    origin = folder / "origin"
    git(folder, "init", "origin")
    (origin / "w").write_text(FIRST)
    git(origin, "add", "w")
    git(origin, "commit", "-m", "First")
    git(folder, "clone", "origin", "clone")
    (origin / "w").write_text(SECOND)
    git(origin, "commit", "-am", "Second")
    return folder / "clone/w", lambda: git(folder / "clone", "pull")


def by_changed_link(folder):
    (folder / "first").write_text(FIRST)
    (folder / "second").write_text(SECOND)
    (folder / "w").symlink_to("first")
    (folder / "next").symlink_to("second")
    return folder / "w", lambda: (folder / "next").rename(folder / "w")


def behind_a_link(folder):
    (folder / "real").mkdir()
    (folder / "real/w").write_text(FIRST)
    (folder / "w").symlink_to("real/w")
    return folder / "w", lambda: (folder / "real/w").write_text(SECOND)


@pytest.mark.parametrize("way", [in_place, by_rename, with_backup, by_git_pull, by_changed_link,
                                 behind_a_link])
def test_saving_applies_the_difference(daemon, run, tmp_path, way):
    path, edit = way(tmp_path)
    count = tmp_path / "count"
    daemon.ok("stat", id="anothers", value=5)
    running = run(daemon, None, path=path, env={"COUNT": str(count)})
    running.until(lambda: stored(daemon, "load").get("values"))
    daemon.ok("chart", id="load", value=8)
    daemon.ok("set", id="cpu", unit="%")
    frames = daemon.stats()["frames"]
    running.after(edit)
    assert daemon.stats()["frames"] == frames + 1
    assert ids(daemon) == {"anothers", "load", "cpu", "new"}
    cpu, load = stored(daemon, "cpu"), stored(daemon, "load")
    assert "warn" not in cpu and (cpu["value"], cpu["unit"], cpu["order"]) == (42, "%", 2)
    assert load["label"] == "Load" and load["values"] == [[7], [8]]
    assert count.read_text() == "run\n"


def test_a_changed_link_to_a_folder_moves_the_commands_too(daemon, run, tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "w").write_text("stat s exec='cat name' every=1h")
        (tmp_path / name / "name").write_text(name)
    (tmp_path / "current").symlink_to("a")
    (tmp_path / "next").symlink_to("b")
    running = run(daemon, None, path=tmp_path / "current/w")
    running.until(lambda: stored(daemon, "s").get("value") == "a")
    (tmp_path / "next").rename(tmp_path / "current")
    running.until(lambda: stored(daemon, "s").get("value") == "b")
    assert stored(daemon, "s")["owner"] == str(tmp_path / "current/w")


def test_a_mistake_changes_nothing_and_names_its_line(daemon, run, wall):
    running = run(daemon, "theme accent=red\nstat a 1\nstat b 2 group=g\n")
    running.until(lambda: stored(daemon, "b"))
    before = daemon.scene()

    def without_problems():
        return [command for command in daemon.scene() if command["op"] != "problem"]

    # Only the daemon can find all but the first.
    for bad in ["stat c lable=C", "bar c min=5 max=2", "clock c timezone=Mars/Olympus",
                "stat c x=5", "image c name=nothing", "group c group=c", "at 9:00 set a x=1"]:
        running.save(f"theme name=light\nstat a 9\n{bad}\n", STAYS)
        assert running.log().splitlines()[-2].startswith(f"scanout: {wall}:3: "), bad
        assert without_problems() == before
        assert problems(daemon) == ["wall.scanout has a mistake on line 3"]
    running.after(wall.unlink, STAYS)
    assert without_problems() == before and problems(daemon) == ["wall.scanout cannot be used"]
    running.save("stat a 9")
    assert ids(daemon) == {"a"} and "accent" not in str(daemon.ok("dump"))


@pytest.mark.parametrize("mistake", ["bar b min=5 max=2", "bar b mni=5"])
def test_with_a_mistake_at_the_start_it_waits_for_a_mend(daemon, run, wall, mistake):
    wall.write_text(f"stat a 1\n{mistake}\n")
    assert f"{wall}:2: ".encode() in daemon.cli("run", "--once", wall, status=1).stderr
    assert not ids(daemon)
    running = run(daemon, None)
    running.until(lambda: problems(daemon) == ["wall.scanout has a mistake on line 2"])
    assert b"mistake on line 2" in daemon.cli("health", status=1).stdout
    running.save("stat a 1")
    assert ids(daemon) == {"a"}


def test_a_half_written_file_is_never_shown(daemon, run, wall, tmp_path):
    (tmp_path / "n").write_text("0")
    running = run(daemon, "stat a 1\nstat b 2\nstat n file=n\n")
    running.until(lambda: stored(daemon, "n"))
    with wall.open("w") as writer:
        writer.write("stat a 3")
        writer.flush()
        running.process.send_signal(signal.SIGHUP)
        # Each of these shows that run has looked at its files once more.
        for number in "123":
            (tmp_path / "n").write_text(number)
            running.until(lambda: stored(daemon, "n").get("value") == number)
        assert stored(daemon, "a")["value"] == "1" and "reloaded" not in running.log()
        writer.write("0\nstat b 4\n")
        running.after(writer.close)
    assert ids(daemon) == {"a", "b"} and stored(daemon, "a")["value"] == "30"


def test_the_difference_holds_across_restarts(daemon, run, wall, tmp_path):
    wall.write_text("theme accent=red\nstat gone\nchart c warn=1 exec='echo 1' every=1h\n"
                    "stat s exec='echo 5' every=1h\nfill color=blue\n")
    (tmp_path / "other").write_text("stat anothers 1")
    daemon.cli("run", "--once", tmp_path / "other")
    daemon.cli("run", "--once", wall)
    wall.write_text("chart c exec='echo 1' every=2h\nstat s\n")
    daemon.cli("run", "--once", f"{tmp_path}/./../{tmp_path.name}//{wall.name}")
    assert ids(daemon) == {"anothers", "c", "s"} and "accent" not in str(daemon.ok("dump"))
    assert stored(daemon, "c")["values"] == [[1], [1]] and "warn" not in stored(daemon, "c")
    assert stored(daemon, "s").get("value") is None, "nothing keeps it fresh any more"


def test_an_edit_sends_only_what_it_changed(daemon, run, tmp_path):
    (tmp_path / "lines").write_text("one")
    text = "chart c 1\nstat s 2\nlog l file=lines\ntable t\n"
    running = run(daemon, text)
    running.until(lambda: stored(daemon, "t") and stored(daemon, "l").get("values"))
    daemon.batch([{"op": "set", "id": "s", "value": 3}, {"op": "log", "id": "l", "value": "two"}])
    running.save("clock first\n" + text.replace("s 2", "s 2 label=S"))
    assert stored(daemon, "c")["values"] == [[1]] and stored(daemon, "c")["order"] == 2
    assert stored(daemon, "s")["value"] == 3 and stored(daemon, "l")["values"] == ["one", "two"]


def test_members_keep_their_histories_as_groups_change(daemon, run):
    running = run(daemon, "group a layout=row\ngroup b group=a\nchart c group=b")
    running.until(lambda: stored(daemon, "c"))
    daemon.ok("chart", id="c", value=1)
    for text, expected in [("group b\ngroup a group=b\nchart c group=a", "abc"),
                           ("chart c group=a", "ac"), ("stat a 1\nchart c group=d", "acd"),
                           ("chart c group=a\ngroup a", "ac"), ("chart c", "c")]:
        running.save(text)
        assert ids(daemon) == set(expected) and stored(daemon, "c")["values"] == [[1]], text
    assert set(running.log().splitlines()) == {f"scanout: {running.path}: reloaded"}


def test_an_edited_file_looks_like_a_fresh_one(start, run, tmp_path):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "p.png")
    versions = [
        "stat a 1\ntext t text=Hi x=5 y=5 color=lime\nshow page=x\ndisplay brightness=0.5",
        "fill color=navy\nrect back w=90 h=90 color=teal\ntext t text=Hi x=5 y=5\nbar a 1",
        "load name=p file=p.png\nimage i name=p w=50 h=50\nfill color=#0008\ngauge z 3\nbar a 2",
        "theme name=light\nbar a 2 group=g\ntext t text=Hi group=g\ngauge z"]
    edited = start()
    running = run(edited, "clock c")
    running.until(lambda: ids(edited))
    for text in versions:
        running.save(text)
        fresh = start()
        fresh.cli("run", "--once", running.path)
        assert np.array_equal(edited.pixels(), fresh.pixels()), text
        for name in "brightness", "page":
            assert edited.ok("info")[name] == fresh.ok("info")[name]


def test_sighup_brings_back_what_was_cleared(daemon, run):
    running = run(daemon, "clock c\nstat s exec='echo 1' every=1h\nstat f exec='echo 2; sleep 999'")
    running.until(lambda: stored(daemon, "s").get("value") and stored(daemon, "f").get("value"))
    daemon.ok("clear")
    running.hang_up()
    running.until(lambda: stored(daemon, "s").get("value") and stored(daemon, "f").get("value"))
    assert ids(daemon) == {"c", "s", "f"}


def test_files_are_sent_again_when_they_change(daemon, run, tmp_path):
    (tmp_path / "t.csv").write_text("A,B\n1,2\n")
    with (tmp_path / "log").open("w", buffering=1) as log:
        log.write("one\n")
        running = run(daemon, "table t file=t.csv\nstat late file=sub/late\nlog l file=log")
        running.until(lambda: "cannot read late" in stored(daemon, "late").get("note", ""))
        assert stored(daemon, "t")["columns"] == ["A", "B"]
        (tmp_path / "t.csv").write_text("A,C\n3,4\n")
        (tmp_path / "sub").mkdir()
        (tmp_path / "sub/late").write_text("5\n")
        log.write("two\n")
        running.until(lambda: stored(daemon, "t")["columns"] == ["A", "C"])
        running.until(lambda: stored(daemon, "l")["values"] == ["one", "two"])
        running.until(lambda: stored(daemon, "late").get("value") == "5")
    assert "note" not in stored(daemon, "late")
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "pipe").rename(tmp_path / "sub/late")
    running.until(lambda: "regular file" in stored(daemon, "late").get("note", ""))
    assert stored(daemon, "late")["value"] == "5"


def test_a_folder_is_a_slide_show(daemon, run, tmp_path):
    slides = tmp_path / "slides"
    slides.mkdir()
    for name, colour in [("2.png", "red"), ("10 $(id).png", "lime"), (".hidden.png", "white")]:
        Image.new("RGB", (8, 8), colour).save(slides / name)
    (slides / "3.txt").write_text("not a picture")
    running = run(daemon, "image p file=slides every=100ms w=100% h=100% fit=stretch")
    seen = set()

    def has_shown(*colours):
        seen.add(daemon.ok("read", x=80, y=60)["color"])
        return seen >= set(colours)

    running.until(lambda: has_shown("#ff0000", "#00ff00"))
    Image.new("RGB", (8, 8), "blue").save(slides / "new.png")
    running.until(lambda: has_shown("#0000ff"))
    assert "#ffffff" not in seen and "ttl" not in stored(daemon, "p")
