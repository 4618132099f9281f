"""Usage: record.py TREE FOLDER. Records in FOLDER what the release that is built in TREE offers."""

import json
import re
import sys
import tempfile
from pathlib import Path

from support.daemon import Daemon
from support.release import PNG, checksum, exchange, read_lines, try_command

STOPS = ["red", [1, "blue"]]
# Values to try for each kind of field. Those that the release refuses for an op are left out.
VALUES = {
    "boolean": [True, False, "true", "no", "ON", 1, 0],
    "number": [1, 0.5, " .5", -2],
    "integer": [1, "2"],
    "length": [40, "2.5", "30%", -3],
    "duration": [90, "500000ms", "90s", "5m", "2h", 0],
    "angle": [45, "-400"],
    "weight": [1, 1000, "thin", "bold", "black"],
    "text": ["a b", "", 42, True],
    "name": ["box", "logo", "Inter", "UTC"],
    "base64": [PNG],
    "path": ["M0 0h9v9z", "m1,1 C2 2 3 3 4 1 S6 6 7 1 Q8 8 9 1 T11 1 A3 3 0 0 1 15 5 L1 9Z"],
    "colour": ["#123", "#1234", "#112233", "#11223344", "rgb(1,2,3)", "rgba(1,2,3,0.5)",
               "hsl(120,50%,50%)", "Teal", "transparent", "none"],
    "paint": ["#123", "teal", "none", "linear-gradient(to right, red, blue 80%)",
              "radial-gradient(red, blue)", "conic-gradient(red, blue)",
              {"type": "linear", "from": [0, 0], "to": [9, 9], "stops": STOPS, "extend": "pad"},
              {"type": "radial", "center": [5, 5], "r": 9, "stops": STOPS, "extend": "repeat"},
              {"type": "conic", "center": [5, 5], "angle": 9, "stops": STOPS, "extend": "reflect"},
              {"type": "pattern", "image": "logo", "anchor": [1, 1]}],
    "reading": [42, "-1.5", "93%", "", "N/A", "nan", "-", "null"],
    "sample": [1, "61 17", [1, None], "N/A", ""],
    "text or number": ["word", 42, "", "93%", "1,234", "a=b", True],
    "2 x integer": [[2, 1], "1,2"],
    "4 x length": [[0, 0, 90, 90], "0,0,50%,50%"],
    "4 x number": [[0, 0, 24, 24], "0,0,24,24"],
    "6 x number": [[1, 0, 0, 1, 2, 2], "1,0,0,1,0,0"],
    "list of length": [[8, 4], "8,4", []],
    "list of point": [[[0, 0], [9, 0], ["5%", 9]], "0,0 9,0 5,9"],
    "list of polygon": [[{"points": [[0, 0, 0], [9, 0, 1], [0, 9, 1]], "color": "red",
                          "stroke": "blue"}]],
    "list of sample": [[1, None, 3], [[1, 2], [3, 4]], "1 2 3", "1 2\n3 4", []],
    "list of text": [["in", "out"], "in,out"],
    "list of text or number": [["a", 1], "a,b", "a\nb", []],
    "list of row": [[["a", 1], ["b", None]], []],
    "list of colour": [["red", None], "red,blue"],
}
# What an op needs beyond its required fields, and what a field needs beside it.
NEEDS = {"image": {"name": "logo"}, "load": {"name": "logo"}, "unload": {"name": "logo"},
         "remove": {"id": "box"}, "show": {"page": "a"}, "display": {"power": True}}
BOX = {"x": 1, "y": 1, "w": 90, "h": 90}
RAW = {"format": "gray", "w": 1, "h": 1, "data": "AA=="}
# These end the daemon or silence it, or need a state folder: commands.txt has them.
LEFT_OUT = {"quit", "quiet", "save"}


def parse_reference(text):
    """Each op's fields, as {op: {field: (kind, is_required)}}."""
    tables, shares = {}, {}
    ops = re.findall(r"\[(\w+)\]\(#\1\)", text.split("\n## ")[0])
    for section in text.split("\n## The command line")[0].split("\n### ")[1:]:
        name = section.split("\n")[0]
        rows = re.findall(r"^\| `(\w+)` \| (.*?) \| (.*?) \|", section, re.M)
        tables[name] = {field: (kind.replace("\\|", "|"), default == "required")
                        for field, kind, default in rows}
        shares[name] = re.findall(r"\[(\w+)\]\(#\w+-fields\)", section)
    return {op: {field: entry for table in [*(f"{s} fields" for s in shares[op]), op]
                 for field, entry in tables[table].items()} for op in ops if op not in LEFT_OUT}


def values_of(kind):
    if "|" in kind:
        return kind.removeprefix("list of ").split("|")
    limits = re.search(r" (?:from |above )?(\d+)(?:,? to (\d+))?$", kind)
    plain = kind[:limits.start()] if limits else kind
    ends = [int(end) for end in limits.groups() if end] if limits and " x " not in kind else []
    values = VALUES[plain]
    return values + [end for end in ends if end not in values and not plain.startswith("list")]


def companions(op, field, fields):
    """The sets of other fields to try a field with, until one makes it acceptable."""
    yield {}
    yield {"id": "new"}
    yield {name: value for name, value in BOX.items() if name in fields and name != field}
    yield {"name": None} if op == "image" else {"id": None}
    yield RAW
    yield from ({**RAW, "data": data} for data in ["AAAA", "AAAAAA=="])


def record_field(daemon, base, field, kind, fields):
    """Yields the values that were accepted, grouped by the other fields that they needed."""
    groups = {}
    for value in values_of(kind):
        for extra in companions(base["op"], field, fields):
            if try_command(daemon, {**base, **extra, field: value})["ok"]:
                groups.setdefault(json.dumps(extra), []).append(value)
                break
    assert groups, f"{base['op']} took no value for {field}"
    for extra, values in groups.items():
        yield {"field": field, "kind": kind, "with": json.loads(extra), "values": values}


def record_ops(daemon, reference):
    bases, entries = {}, {}
    for op, fields in parse_reference(reference).items():
        required = {field: values_of(kind)[0] for field, (kind, needed) in fields.items() if needed}
        bases[op] = {"op": op, **required, **NEEDS.get(op, {})}
        for field, (kind, _) in fields.items():
            for entry in record_field(daemon, bases[op], field, kind, fields):
                entries.setdefault(json.dumps(entry), []).append(op)
    rows = [{**json.loads(entry), "ops": ops} for entry, ops in entries.items()]
    return '{"commands": [\n%s\n], "fields": [\n%s\n]}\n' % tuple(
        ",\n".join(map(json.dumps, items)) for items in [bases.values(), rows])


def record_manual(tree, folder):
    folder.mkdir(exist_ok=True)
    for page in [tree / "README.md", *(tree / "docs").glob("*.md")]:
        examples = re.findall(r"^```sh\n(.*?)^```$", page.read_text(), re.M | re.S)
        if examples:
            (folder / f"{page.stem}.txt").write_text("\n".join(examples))


def write_lines(path, values):
    path.write_text("".join(json.dumps(value) + "\n" for value in values))


def with_daemon(tree, action):
    with tempfile.TemporaryDirectory() as scratch:
        daemon = Daemon(tree / "build", Path(scratch))
        try:
            return action(daemon)
        finally:
            daemon.stop()


def main(tree, folder):
    reference = (tree / "docs/reference.md").read_text()
    (folder / "ops.json").write_text(with_daemon(tree, lambda d: record_ops(d, reference)))
    requests, drawings = read_lines(folder / "requests.jsonl"), read_lines(folder / "pixels.jsonl")
    write_lines(folder / "replies.jsonl",
                with_daemon(tree, lambda d: [exchange(d, request) for request in requests]))
    write_lines(folder / "pixels.jsonl", with_daemon(
        tree, lambda d: [{**entry, "crc": checksum(d, entry["draw"])} for entry in drawings]))
    record_manual(tree, folder / "manual")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
