"""What the machine that runs the tests has, and what a program was built for."""

import functools
import os
import platform
import re
import shutil
import subprocess

import pytest


def unavailable(reason):
    """For what `make deps test` provides: CI fails without it, and anywhere else the test skips."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require_tools(*names):
    if missing := [name for name in names if not shutil.which(name)]:
        unavailable(f"{', '.join(missing)} missing: run `make deps test`")


def is_amd64():
    return platform.machine() == "x86_64"


def require_amd64(reason):
    if not is_amd64():
        pytest.skip(f"only on amd64, since {reason}")


def readelf(program, *options):
    return subprocess.check_output(["readelf", "-W", *options, program], text=True,
                                   env={**os.environ, "LC_ALL": "C"})


def linked_libraries(program):
    """Their short names, as in "cjson", without those of the C library."""
    names = re.findall(r"\(NEEDED\).*\[lib([a-z_]+)", readelf(program, "-d"))
    return set(names) - {"c", "m"}


@functools.cache
def sanitizer_obstacle(build):
    """ASan cannot start in the small address space of some Arm kernels. Gives its reason, or ""."""
    if is_amd64() or not (build / "scanout").exists():
        return ""
    done = subprocess.run([build / "scanout", "--version"], capture_output=True, text=True)
    failed = done.returncode and "AddressSanitizer" in done.stderr
    return f"ASan cannot start on this machine: {done.stderr.splitlines()[0]}" if failed else ""
