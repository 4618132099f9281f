"""The benchmark builds, and finds that Cairo draws the same pictures. Its times are not judged."""

import os
import subprocess

import pytest


@pytest.mark.slow
def test_every_workload_runs(plain_build, pytestconfig):
    root = pytestconfig.rootpath
    build = os.path.relpath(plain_build, root)
    done = subprocess.run(["make", f"BUILD={build}", "bench-workloads", "BENCH=--rounds 1"],
                          cwd=root, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert "over the 11 with a target" in done.stdout
