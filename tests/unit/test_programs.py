"""Runs each C test program in this folder."""

import subprocess
from pathlib import Path

import pytest

PROGRAMS = sorted(path.stem for path in Path(__file__).parent.glob("test_*.c"))


@pytest.mark.parametrize("program", PROGRAMS)
def test_program(build, program, pytestconfig):
    done = subprocess.run([build / "unit" / program], capture_output=True, timeout=600,
                          cwd=pytestconfig.rootpath)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
