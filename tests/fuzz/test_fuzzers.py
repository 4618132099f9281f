"""Each fuzzer, briefly: its seeds, which include all that it ever found, and a few mutations."""

import subprocess

import pytest

from fuzz.run import NAMES, command
from support.machine import sanitizer_obstacle

# One input of `table` is read in 98 ways, one of `stream` in 8, and one of `calendar` is expanded.
RUNS = {name: {"table": 300, "stream": 1000, "calendar": 1000}.get(name, 3000) for name in NAMES}


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_fuzzer(plain_build, tmp_path, name):
    if reason := sanitizer_obstacle(plain_build / "asan"):
        pytest.skip(reason)
    done = subprocess.run([*command(plain_build / "fuzz", name, tmp_path), "-seed=1",
                           f"-runs={RUNS[name]}"], capture_output=True, timeout=900)
    log = done.stderr.decode(errors="replace")
    assert done.returncode == 0 and f"Done {RUNS[name]} runs" in log, log[-6000:]
