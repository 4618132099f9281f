"""Runs the examples of a page of the manual."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from PIL import Image

from support.daemon import TIMEOUT

ROOT = Path(__file__).parents[2]


def examples(page):
    return re.findall(r"^```(sh|conf|python)\n(.*?)^```$", page.read_text(), re.M | re.S)


def as_command(language, example):
    """In a shell's line, "# → TEXT" says what it prints."""
    def check(line):
        return f'got=$({line[1]}); [ "$got" = {shlex.quote(line[2])} ] || echo "got $got" >&2'

    script = re.sub(r"(?m)^(.*?) +# → (.*)", check, example)
    return {"sh": ["sh", "-ec", script], "python": [sys.executable, "-c", example],
            "conf": ["sh", "-c", 'printf %s "$0" >conf; scanout run --check conf',
                     example]}[language]


def run_examples(page, daemon, folder):
    """They run in order, in one folder, and none may fail or warn."""
    Image.linear_gradient("L").convert("RGB").save(folder / "photo.jpg")
    (folder / "client").symlink_to(ROOT / "client")
    env = {**daemon.env, "PATH": f"{daemon.build}:{os.environ['PATH']}",
           "PYTHONPATH": ROOT / "client/python"}
    for language, example in examples(page):
        done = subprocess.run(as_command(language, example), cwd=folder, env=env, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT,
                              errors="replace")
        assert (done.returncode, done.stderr) == (0, ""), example
        assert '"ok":false' not in done.stdout, example
