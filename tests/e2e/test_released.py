"""A program that follows the last release's manual keeps working: see released/README.md."""

import json
import os
import re
import shlex
import subprocess
import zlib
from pathlib import Path

import pytest

from support.daemon import STOPPED_CLOCK, TIMEOUT
from support.manual import run_examples

RELEASE = Path(__file__).parent / "released/0.2.0"
REFERENCE = json.loads((RELEASE / "reference.json").read_text())
OPS = {name: entry for name, entry in REFERENCE.items() if "example" in entry}
PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC"
STOPS = ["red", [1, "blue"]]
# For each kind of field, the forms that the manual gives for it.
FORMS = {
    "boolean": [True, False, "true", "yes", "no", "ON", "off", 1, 0],
    "number": [1, " .5"],
    "integer": [1, "2"],
    "length": [40, "2.5", "30%"],
    "duration": [90, "500ms", "90s", "5m", "1h"],
    "angle": [45, "-400"],
    "weight": [1, 1000, "thin", "bold", "black"],
    "text": ["a b", "42"],
    "name": ["box"],
    "base64": [PNG],
    "path": ["M0 0h9v9z", "m1,1 C2 2 3 3 4 1 S6 6 7 1 Q8 8 9 1 T11 1 A3 3 0 0 1 15 5 L1 9Z"],
    "colour": ["#123", "#1234", "#112233", "#11223344", "rgb(1,2,3)", "rgba(1,2,3,0.5)",
               "hsl(120,50%,50%)", "oklch(0.7 0.1 200)", "Teal", "transparent", "none"],
    "paint": ["#123", "none", "linear-gradient(to right, red, blue 80%)",
              "radial-gradient(red, blue)", "conic-gradient(red, blue)",
              {"type": "linear", "from": [0, 0], "to": [9, 9], "stops": STOPS, "extend": "pad"},
              {"type": "radial", "center": [5, 5], "r": 9, "stops": STOPS, "extend": "repeat"},
              {"type": "conic", "center": [5, 5], "angle": 9, "stops": STOPS, "extend": "reflect"},
              {"type": "pattern", "image": "logo", "anchor": [1, 1]}],
    "reading": [42, "-1.5", "93%", "88.3 °C", "", "N/A", "nan", "-"],
    "sample": [1, "61 17", [1, None], "N/A"],
    "text or number": ["word", 42, "93%"],
    "point": [[1, 2], "1,50%"],
    "2 x integer": [[2, 1], "1,2"],
    "4 x length": [[0, 0, 90, 90], "0,0,50%,50%"],
    "4 x number": [[0, 0, 24, 24], "0,0,24,24"],
    "6 x number": [[1, 0, 0, 1, 2, 2], "1,0,0,1,0,0"],
    "list of length": [[8, 4], "8,4"],
    "list of number": [[1, 2], "1,2"],
    "list of name": [["a", "b"], "a,b"],
    "list of reading": [[1, None], "1,2"],
    "list of point": [[[0, 0], [9, 0], ["5%", 9]], "0,0 9,0 5,9"],
    "list of polygon": [[{"points": [[0, 0, 0], [9, 0, 1], [0, 9, 1]], "color": "red",
                          "stroke": "blue"}]],
    "list of sample": [[1, None, 3], [[1, 2], [3, 4]], "1 2 3", "1 2\n3 4"],
    "list of text": [["in", "out"], "in,out"],
    "list of text or number": [["a", 1], "a,b", "a\nb"],
    "list of row": [[["a", 1], ["b", None]]],
    "list of colour": [["red", None], "red,blue"],
    "list of mapping": ["1=up:ok,*=down:crit", [{"value": "1", "text": "up", "look": "off"}]],
}
# The reference listed these among the shared fields, but they did nothing, and are refused.
OUTLINE = ["stroke", "thickness", "cap", "join", "dash"]
IDLE_FIELDS = {"fill": OUTLINE, "flood": [*OUTLINE, "spin"], "mesh": ["cap", "join", "dash"],
               "image": ["color"], "video": ["color"]}
SHELL_FUNCTIONS = """
is() { got=$(cat); [ "$got" = "$1" ] || { echo "got: $got" >&2; return 99; }; }
holds() { got=$(cat); echo "$got" | jq -se "$1" >/dev/null || { echo "$got" >&2; return 99; }; }
alone() { SCANOUT_SOCKET=alone scanoutd --output headless "$@"; }
wire() { printf '%s\\n' "$@" | socat -t 60 - "UNIX:$SCANOUT_SOCKET"; }
"""


def forms_of(kind):
    if "|" in kind:
        return kind.removeprefix("list of ").split("|")
    if kind == "object":
        return [{"Use": {name: form}} for name, kind in REFERENCE["column"]["fields"].items()
                for form in forms_of(kind)]
    limits = re.search(r" (from |above )?([-+\de]+)(?:,? to ([-+\de]+))?$", kind)
    if not limits:
        return FORMS[kind]
    plain = kind[:limits.start()]
    ends = [float(end) for end in (limits[1] != "above " and limits[2], limits[3]) if end]
    return FORMS[plain] + (ends if plain in ("number", "integer", "length", "duration") else [])


def commands_of(op):
    """The op with each form of each of its fields, beside those that it requires."""
    entry, fields = OPS[op], {}
    for table in entry.get("shares", []):
        fields |= REFERENCE[f"{table} fields"]["fields"]
    fields |= entry.get("fields", {})
    fields = {name: kind for name, kind in fields.items() if name not in IDLE_FIELDS.get(op, [])}
    needed = [*entry.get("required", []), *({"id"} & fields.keys())]
    base = {"op": op, **{name: forms_of(fields[name])[0] for name in needed}}
    return [{**base, name: form} for name, kind in fields.items() for form in forms_of(kind)]


def as_words(command):
    op, *fields = command.items()
    return shlex.join([op[1], *(f"{name}={value}" if isinstance(value, str) and "\n" not in value
                                else f"{name}:={json.dumps(value)}" for name, value in fields)])


def test_each_field_takes_each_form_of_its_kind(start_plain):
    """`--print` checks a command with the decoder that the daemon has too."""
    commands = [command for op in OPS for command in commands_of(op)]
    settings = [{**command, "op": "set"} for command in commands
                if "object" in OPS[command["op"]].get("shares", [])]
    lines = sorted({as_words(command) + "\n" for command in commands + settings})
    printed = start_plain().cli("--print", "batch", stdin="".join(lines).encode()).stdout
    assert len(json.loads(printed)) > 5000


def test_the_references_examples_are_taken(start_plain):
    daemon = start_plain()
    for entry in OPS.values():
        words = shlex.split(entry["example"])
        if not any(word.startswith("file=") for word in words):
            daemon.cli("--print", *words)


@pytest.mark.parametrize("page", sorted(RELEASE.glob("manual/*.txt")), ids=lambda page: page.stem)
def test_the_manuals_examples_give_their_results(start_plain, tmp_path, page):
    run_examples(page, start_plain(size="1280x720"), tmp_path)


def test_flags_statuses_replies_and_screen_file_lines(start_plain, tmp_path):
    daemon, failures = start_plain(*STOPPED_CLOCK), []
    env = {**daemon.env, "PATH": f"{daemon.build}:{os.environ['PATH']}"}
    for line in (RELEASE / "commands.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            status, command = line.split(" ", 1)
            done = subprocess.run(["sh", "-c", SHELL_FUNCTIONS + command], cwd=tmp_path, env=env,
                                  text=True, errors="replace", stdin=subprocess.DEVNULL,
                                  capture_output=True, timeout=TIMEOUT)
            if done.returncode != int(status):
                failures.append(f"{line}\n  gave {done.returncode}: {done.stderr}")
    assert not failures, "\n".join(failures)


def test_pixels_without_antialiasing_stay(start_plain):
    daemon = start_plain()
    for entry in map(json.loads, (RELEASE / "pixels.jsonl").read_text().splitlines()):
        daemon.batch([{"op": "clear"}, {"op": "load", "name": "logo", "data": PNG},
                      {**entry["draw"], "aa": False}])
        assert zlib.crc32(daemon.pixels().tobytes()) == entry["crc"], entry["draw"]
