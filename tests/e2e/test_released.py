"""Scripts keep working: all that each release offered is tried against today's programs."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from support.daemon import TIMEOUT
from support.release import RESET, checksum, exchange, read_lines, try_command

ROOT = Path(__file__).parents[2]
RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("released/*/ops.json"))
PAGES = [page for release in RELEASES for page in sorted(release.glob("manual/*.txt"))]
SHELL_FUNCTIONS = """
is() { got=$(cat); [ "$got" = "$1" ] || { echo "got: $got" >&2; return 99; }; }
alone() { SCANOUT_SOCKET=alone scanoutd --output headless "$@"; }
"""

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def released_commands(release):
    """Each op by itself, and then with each value of each of its fields."""
    ops = json.loads((release / "ops.json").read_text())
    bases = {command["op"]: command for command in ops["commands"]}
    return [*bases.values(), *({**bases[op], **entry["with"], entry["field"]: value}
                               for entry in ops["fields"]
                               for op in entry["ops"] for value in entry["values"])]


def as_words(command):
    """The command as a line of a batch. Its op comes first."""
    op, *fields = command.items()
    return shlex.join([op[1], *(f"{name}={value}" if isinstance(value, str) and "\n" not in value
                                else f"{name}:={json.dumps(value)}" for name, value in fields)])


def differences(old, new, varies, path="", exact=True):
    """What `new` lacks of `old`. It may have more members, and other values where they vary."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old:
            if name in new:
                yield from differences(old[name], new[name], varies, f"{path}.{name}",
                                       exact and name not in varies)
            else:
                yield f"{path}.{name} is gone"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new)):
            yield from differences(*pair, varies, f"{path}[{index}]", exact)
    elif kind_of(old) != kind_of(new) or isinstance(old, list) or (exact and old != new):
        yield f"{path} was {old!r}, and is {new!r}"


def kind_of(value):
    return float if type(value) is int else type(value)


def run_shell(script, daemon, folder, *options):
    env = {**daemon.env, "PATH": f"{daemon.build}:{os.environ['PATH']}"}
    return subprocess.run(["sh", *options, "-c", script], cwd=folder, env=env, text=True,
                          errors="replace", stdin=subprocess.DEVNULL, capture_output=True,
                          timeout=TIMEOUT)


@each_release
def test_the_daemon_takes_each_field_of_each_op(start_plain, release):
    daemon = start_plain()
    replies = ((command, try_command(daemon, command)) for command in released_commands(release))
    assert [(command, reply) for command, reply in replies if not reply["ok"]] == []


@each_release
def test_set_takes_each_field_of_each_object(start_plain, release):
    daemon = start_plain()
    # One value a field is enough here, as the other test has tried them all.
    commands = {(command["op"], *command): command for command in released_commands(release)}
    objects = {op for op, *names in commands if "z" in names}
    for command in commands.values():
        if command["op"] in objects:
            daemon.batch([*RESET, {**command, "id": "a"}, {**command, "id": "a", "op": "set"}])


@each_release
def test_the_cli_takes_each_field_of_each_op(start_plain, release):
    lines = "".join(as_words(command) + "\n" for command in released_commands(release))
    start_plain().cli("--print", "batch", stdin=lines.encode())


@each_release
def test_replies_errors_and_events_keep_their_members(start_plain, release):
    daemon = start_plain()
    pairs = zip(read_lines(release / "requests.jsonl"), read_lines(release / "replies.jsonl"),
                strict=True)
    assert [(request["send"], difference) for request, old in pairs for difference in
            differences(old, exchange(daemon, request), ["message", *request.get("varies", [])])
            ] == []


@each_release
def test_pixels_without_antialiasing_stay(start_plain, release):
    daemon = start_plain()
    assert [entry["draw"] for entry in read_lines(release / "pixels.jsonl")
            if checksum(daemon, entry["draw"]) != entry["crc"]] == []


@each_release
def test_flags_output_and_exit_statuses(start_plain, tmp_path, release):
    daemon, failures = start_plain(), []
    for line in (release / "commands.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            status, command = line.split(" ", 1)
            done = run_shell(SHELL_FUNCTIONS + command, daemon, tmp_path)
            if done.returncode != int(status):
                failures.append(f"{line}\n  gave {done.returncode}: {done.stderr}")
    assert not failures, "\n".join(failures)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parents[1].name}-{page.stem}")
def test_the_manuals_examples_run(start_plain, tmp_path, page):
    Image.linear_gradient("L").convert("RGB").save(tmp_path / "photo.jpg")
    (tmp_path / "client").symlink_to(ROOT / "client")
    done = run_shell(page.read_text(), start_plain(size="1280x720"), tmp_path, "-e")
    assert done.returncode == 0 and '"ok":false' not in done.stdout, done.stderr


def test_a_lost_or_changed_member_is_noticed():
    old = {"a": 1, "b": [{"c": "x"}], "age": 0}
    assert not list(differences(old, {**old, "age": 0.5, "more": 1}, ["age"]))
    for change in [{"a": 2}, {"a": True}, {"b": []}, {"b": [{}]}, {"age": None}]:
        assert list(differences(old, {**old, **change}, ["age"])), change
