"""The NEON kernels give the scalar set's bytes, under emulation."""

import os
import shutil
import subprocess

import pytest


@pytest.mark.slow
def test_neon_matches_scalar(plain_build, pytestconfig):
    for tool in "aarch64-linux-gnu-gcc", "qemu-aarch64":
        if not shutil.which(tool):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{tool} is missing")
    program = plain_build / "neon" / "test_kernels"
    subprocess.run(["make", f"BUILD={plain_build}", program], cwd=pytestconfig.rootpath, check=True)
    done = subprocess.run(["qemu-aarch64", program], capture_output=True, text=True, timeout=600)
    assert (done.returncode, done.stdout) == (0, "neon\n"), done.stderr
