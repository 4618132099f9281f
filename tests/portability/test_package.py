"""What the package holds. tests/vm/test_service.py installs it."""

import subprocess

import pytest

from support.machine import readelf, require_tools
from support.make import ROOT


@pytest.fixture(scope="module")
def root(package, tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    subprocess.run(["dpkg-deb", "-x", package, folder], check=True)
    return folder


@pytest.mark.parametrize("name", ["scanout", "scanoutd"])
def test_the_programs_are_hardened_and_stripped(root, name):
    described = readelf(root / "usr/bin" / name, "--all")
    for mark in "(Position-Independent", "GNU_RELRO", "BIND_NOW", "__stack_chk_fail", "printf_chk":
        assert mark in described
    assert ".symtab" not in described


def test_it_holds_the_manual_with_its_pictures(root):
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("docs/images/*")]
    for page in pages:
        assert (root / "usr/share/doc/scanout" / page.relative_to(ROOT)).is_file()
    assert (root / "usr/share/man/man8/scanoutd.8.gz").is_file()


def test_it_holds_every_unit(root):
    wanted = {path.name.removesuffix(".in") for pattern in ("*.service.in", "*.socket")
              for path in (ROOT / "systemd").glob(pattern)}
    assert {path.name for path in root.rglob("scanout*")} >= wanted > {"scanout.socket"}


def test_the_copyright_file_grants_no_licence(root):
    assert "No licence has been chosen" in (root / "usr/share/doc/scanout/copyright").read_text()


def test_lintian_finds_no_error(package):
    require_tools("lintian")
    done = subprocess.run(["lintian", package], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
