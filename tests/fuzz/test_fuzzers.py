"""Each fuzzer, briefly: its seeds, which include all that it ever found, and a few mutations."""

import subprocess

import pytest

from fuzz.run import NAMES, command

RUNS = {"line": 2000, "state": 500, "paint": 5000, "path": 2000}


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_fuzzer(plain_build, tmp_path, name):
    runs = RUNS.get(name, 20000)
    done = subprocess.run([*command(plain_build / "fuzz", name, tmp_path), "-seed=1",
                           f"-runs={runs}"], capture_output=True, timeout=900)
    log = done.stderr.decode(errors="replace")
    assert done.returncode == 0 and f"Done {runs} runs" in log, log[-6000:]
