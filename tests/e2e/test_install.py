"""make install and make demo, and what is generated from the table of ops."""

import json
import os
import pty
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from PIL import Image

from support.cli import Background, Cli, stored
from support.daemon import TIMEOUT, wait_for
from support.machine import linked_libraries, readelf
from support.make import ROOT, attempt_make, make

pytestmark = pytest.mark.xdist_group("install")


def make_built(build, *arguments, **settings):
    """Runs a rule on what is already built."""
    return make(build, "-o", "all", *arguments, **settings)


@pytest.fixture(scope="module")
def prefix(plain_build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make_built(plain_build, "install", f"prefix={folder}")
    return folder


@pytest.fixture
def installed_env(prefix, tmp_path):
    return {"PATH": f"{prefix}/bin:/usr/bin:/bin", "HOME": str(tmp_path), "TERM": "xterm",
            "SCANOUT_SOCKET": str(tmp_path / "s")}


def reference_examples():
    text = (ROOT / "docs/reference.md").read_text()
    return [shlex.split(line) for line in re.findall(r"^    scanout (.*)", text, re.M)]


def test_the_installed_copy_runs_outside_the_checkout(prefix, installed_env, tmp_path):
    subprocess.run(["scanoutd", "--output", "headless", "--size", "640x360", "--screenshot",
                    "board.png", "--", prefix / "share/scanout/examples/departures.sh"],
                   env=installed_env, cwd=tmp_path, check=True, timeout=TIMEOUT)
    pixels = np.array(Image.open(tmp_path / "board.png").convert("RGB"))
    assert (pixels == (0xff, 0x5c, 0x5c)).all(axis=2).any(), "a cancelled train is red"


@pytest.mark.parametrize("name, size, shown", [
    ("wall", "1920x1080", {"served": "99.95 %", "hosts": "crit", "ports": "crit"}),
    ("hall", "1280x800", {"outside": "10°", "coming": "ok"}),
    ("hall-upright", "540x960", {"outside": "10°", "photo": None}),
    ("charts", "1920x1080", {}), ("sign", "1280x720", {}),
    ("menu", "1280x720", {"menu": "ok"}), ("panel", "800x480", {"heat": "21.5°"}),
    ("machine", "1280x720", {"ram": "ok", "up": "ok", "top": "ok", "df": None}),
    ("oled", "128x64", {"memory": "ok"}), ("slideshow", "640x360", {"slide": None})])
def test_each_installed_screen_file_draws(start_plain, prefix, name, size, shown):
    """Those that need a server are run against real ones, by other tests."""
    daemon = start_plain(size=size)
    env = {"PATH": f"{prefix}/bin:/usr/bin:/bin"}
    done = daemon.cli("run", "--once", prefix / f"share/scanout/examples/{name}.scanout", env=env)
    assert not done.stderr
    for each in daemon.ok("list")["ids"]:
        answer = daemon.ok("get", id=each)
        if answer["object"]["op"] != "button":
            assert answer.get("severity") not in ("missing", "unknown"), answer
        assert shown.pop(each, None) in (answer.get("shown"), answer.get("severity"), None)
        if answer["object"]["op"] == "image":
            assert min(answer["bounds"][2:]) > 50
    assert not shown


def test_uninstall_removes_all_that_install_made(plain_build, tmp_path):
    stage = tmp_path / "a stage"
    make_built(plain_build, "install", f"DESTDIR={stage}", "prefix=/opt/s")
    assert f"{stage}" not in (stage / "opt/s/share/man/man1/scanout.1").read_text()
    assert (stage / "opt/s/share/scanout/schema.json").stat().st_mode & 0o777 == 0o644
    make_built(plain_build, "uninstall", f"DESTDIR={stage}", "prefix=/opt/s")
    assert [path for path in stage.rglob("*") if path.is_file()] == []
    assert not list(stage.rglob("scanout"))


def installed_files(stage):
    return {f"/{path.relative_to(stage)}" for path in stage.rglob("*") if path.is_file()}


@pytest.mark.parametrize("arguments, env", [(["PREFIX=/opt/x"], {}), ([], {"PREFIX": "/opt/x"})],
                         ids=["argument", "environment"])
def test_prefix_in_capitals_moves_everything(plain_build, tmp_path, arguments, env):
    printed = make_built(plain_build, "install", f"DESTDIR={tmp_path}", *arguments, env=env)
    files = installed_files(tmp_path)
    assert "/opt/x/bin/scanoutd" in files and all(name.startswith("/opt/x/") for name in files)
    unit = (tmp_path / "opt/x/lib/systemd/system/scanout.service").read_text()
    assert "ExecStart=/opt/x/bin/scanoutd " in unit and not re.search(r"@\w+@", unit)
    assert "systemd does not look in /opt/x/lib/systemd/system" in printed


def test_each_folder_can_be_moved(plain_build, tmp_path):
    printed = make_built(plain_build, "install-strip", f"DESTDIR={tmp_path}", "BINDIR=/b",
                         "MANDIR=/m", "DATADIR=/d", "DOCDIR=/o", "unitdir=/etc/systemd/system")
    assert installed_files(tmp_path) >= {
        "/b/scanout", "/m/man1/scanout.1", "/d/scanout/schema.json", "/o/docs/kiosk.md",
        "/etc/systemd/system/scanout.socket"}
    assert not printed and ".symtab" not in readelf(tmp_path / "b/scanoutd", "-S")


@pytest.mark.parametrize("folder", ["PREFIX=~/x", "prefix=x", "BINDIR=bin"])
def test_a_relative_folder_is_refused(plain_build, tmp_path, folder):
    done = attempt_make(plain_build, "-o", "all", "install", f"DESTDIR={tmp_path}/", folder)
    assert done.returncode and "must be an absolute path" in done.stdout
    assert not os.listdir(tmp_path)


def test_the_cli_links_libc_and_cjson_alone(plain_build):
    assert linked_libraries(plain_build / "scanout") == {"cjson"}


def test_demo_writes_a_picture_and_previews_it(plain_build, tmp_path):
    for program in ["scanout", "scanoutd", "scanout-runner"]:
        shutil.copy(plain_build / program, tmp_path)
    master, slave = pty.openpty()
    with open(tmp_path / "terminal", "wb") as log, open(master, "rb") as screen:
        with Background("cat", stdin=screen, stdout=log) as reader:
            with open(slave, "wb") as terminal:
                make_built(tmp_path, "demo", "OUTPUT=headless", stdout=terminal)
            reader.wait(TIMEOUT)
    assert (tmp_path / "terminal").read_text().count("▀") > 1000
    picture = Image.open(tmp_path / "demo.png")
    assert picture.size == (1280, 720) and len(picture.getcolors(1 << 20)) > 200


def test_the_reference_page_is_current(plain_build):
    generated = (plain_build / "manual/reference.md").read_text()
    assert (ROOT / "docs/reference.md").read_text() == generated, "run make reference"


def test_every_ops_example_works(daemon, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (8, 8), "red").save("photo.jpg")
    examples = reference_examples()
    overview = daemon.cli("help").stdout.decode()
    assert len(examples) > 40 and all(f"\n  {words[0]} " in overview for words in examples)
    for words in examples:
        daemon.cli(*["--print"] * (words[0] in ("subscribe", "save", "quit", "advance", "ask")),
                   *words)
    assert stored(daemon, "cpu")["value"] == 57


@pytest.mark.parametrize("page", ["man1/scanout.1", "man7/scanout-protocol.7", "man8/scanoutd.8"])
def test_man_pages_render_cleanly_and_miss_nothing(prefix, page):
    done = subprocess.run(["groff", "-man", "-ww", "-Tutf8", "-P-cbou", page],
                          cwd=prefix / "share/man", capture_output=True, text=True, check=True)
    assert not done.stderr and not re.search(r"@\w+@", done.stdout)
    names = {words[0] for words in reference_examples()} if "scanoutd" not in page else set()
    if "protocol" not in page:
        usage = subprocess.check_output([prefix / "bin" / Path(page).stem, "--help"], text=True)
        names |= set(re.findall(r"--[a-z-]+", usage))
    assert names and names <= set(re.findall(r"[\w-]+", done.stdout))


def test_the_schema_agrees_with_the_decoder(prefix, plain_build, tmp_path):
    schema = json.loads((prefix / "share/scanout/schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    cli = Cli(plain_build, tmp_path)
    (tmp_path / "photo.jpg").write_bytes(b"any")
    stops = ["red", [0.5, "blue"]]
    good = [cli.printed(*words) for words in reference_examples()] + [
        {"op": "circle", "id": "c", "x": None, "seq": 3}, {"op": "flood", "connect": 8},
        {"op": "fill", "color": {"type": "radial", "center": [1, "5%"], "r": 3, "stops": stops}},
        {"op": "chart", "id": "c", "values": [1, [2, None]]}]
    validator.validate(good)
    cli.run("--print", "send", stdin=json.dumps(good))
    for bad in [{}, 7, {"op": "rcet"}, {"op": "circle"}, {"op": "circle", "r": -1},
                {"op": "circle", "r": "1,5"}, {"op": "ping", "x": 1}, {"op": "stat"},
                {"op": "fill", "cap": "flat"}, {"op": "fill", "clip": [1, 2, 3]},
                {"op": "fill", "color": {"type": "linear", "stops": stops}},
                {"op": "set", "id": "a", "nope": 1}, {"op": "flood", "tolerance": 1.5},
                {"op": "mesh", "polygons": [{"points": [[1, 2]]}]}]:
        assert not validator.is_valid(bad) and not validator.is_valid([bad]), bad
        cli.fault("send", stdin=json.dumps(bad))


def test_candidates_for_completion(cli):
    def candidates(*words):
        output = cli.run("--complete", *words).stdout.decode()
        return [line.split("\t")[0] for line in output.splitlines()]

    assert candidates("--wait", "1", "p") == ["pixel", "polygon", "path", "problem", "pie", "page",
                                              "ping", "preview"]
    assert candidates("feed", "te") == ["text"] and candidates("help", "fe") == ["feed"]
    assert candidates("feed", "chart", "c", "sty") == ["style="]
    assert sorted(candidates("set", "cpu", "val")) == ["valign=", "value=", "values="]
    assert candidates("rect", "aa=") == ["aa=true", "aa=false"]
    assert candidates("table", "t", "format=w") == ["format=words"]
    assert candidates("mesh", "--s") == ["--socket", "--step"]
    assert candidates("send", "") == candidates("--socket", "") == [":files"]


@pytest.mark.parametrize("shell, setup", [
    ("bash --norc", "source {}/bash-completion/completions/scanout"),
    ("zsh -f", "fpath+=({}/zsh/site-functions); autoload compinit; compinit -u -D"),
    ("fish --no-config", "source {}/fish/vendor_completions.d/scanout.fish"),
], ids=["bash", "zsh", "fish"])
def test_tab_completes_in_a_real_shell(prefix, installed_env, tmp_path, shell, setup):
    (tmp_path / "note.txt").write_text("hello")
    keys = "scanout --pri\ttex\tali\tce\tfile=no\t >out; exit\n"
    with Background("script", "-qc", shell, "/dev/null", env=installed_env, cwd=tmp_path,
                    stdout=subprocess.DEVNULL) as terminal:
        terminal.stdin.write(f"{setup.format(prefix / 'share')}; touch ready\n".encode())
        wait_for((tmp_path / "ready").exists)
        terminal.stdin.write(keys.encode())
        terminal.wait(TIMEOUT)
    assert json.loads((tmp_path / "out").read_text()) == {
        "op": "text", "align": "center", "text": "hello"}
