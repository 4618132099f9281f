"""Runs each page's examples, in order, against a daemon of its own; and checks its links."""

import os
import re
import shlex
import subprocess
import sys

from pathlib import Path

import pytest
from PIL import Image

from support.daemon import TIMEOUT

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", filter(examples, PAGES), ids=lambda page: page.name)
def test_examples_run(start_plain, plain_build, tmp_path, page):
    daemon = start_plain(size="1280x720")
    Image.linear_gradient("L").convert("RGB").save(tmp_path / "photo.jpg")
    (tmp_path / "client").symlink_to(ROOT / "client")
    env = {**daemon.env, "PATH": f"{plain_build}:{os.environ['PATH']}",
           "PYTHONPATH": ROOT / "client/python"}
    for language, example in examples(page):
        done = subprocess.run(as_command(language, example), cwd=tmp_path, env=env, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT,
                              errors="replace")
        assert (done.returncode, done.stderr) == (0, ""), example
        assert '"ok":false' not in done.stdout, example


def test_the_readme_shows_the_file_that_the_demo_runs():
    assert examples(PAGES[0])[0] == ("conf", (ROOT / "client/examples/machine.scanout").read_text())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)
