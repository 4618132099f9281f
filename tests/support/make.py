"""Runs the project's Makefile, apart from any make that runs the tests."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
TIMEOUT = 1800


def attempt_make(build, *arguments, env=None, **settings):
    """Gives the finished process. Unless `stdout` is given, all that it printed is in stdout."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    folder = build.relative_to(ROOT) if build.is_relative_to(ROOT) else build
    return subprocess.run(["make", "-s", f"BUILD={folder}", *map(str, arguments)], cwd=ROOT,
                          env={**own, **(env or {})}, timeout=TIMEOUT, text=True,
                          **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **settings})


def make(build, *arguments, **settings):
    """The same for a goal that must succeed. Gives what it printed."""
    done = attempt_make(build, *arguments, **settings)
    assert done.returncode == 0, done.stdout
    return done.stdout
