"""The programs, the unit tests and the package, built for 32-bit Arm and run under qemu-user."""

import subprocess

import numpy as np
import pytest
from PIL import Image

from support.machine import readelf, require_amd64, require_tools
from support.make import ROOT, make

pytestmark = pytest.mark.xdist_group("armhf")

# Failing each allocation in turn takes minutes under emulation, and is the same on any processor.
PROGRAMS = sorted({path.stem for path in (ROOT / "tests/unit").glob("test_*.c")} -
                  {"test_allocations"})


@pytest.fixture(scope="module")
def armhf(plain_build):
    require_amd64("the cross compiler is installed there alone")
    require_tools("arm-linux-gnueabihf-gcc", "qemu-arm")
    make(plain_build, "armhf")
    return plain_build / "armhf"


def emulated(armhf, program):
    return ["qemu-arm", "-L", armhf / "sysroot", armhf / program]


@pytest.mark.parametrize("program", PROGRAMS)
def test_unit_program(armhf, program):
    done = subprocess.run(emulated(armhf, f"unit/{program}"), capture_output=True, cwd=ROOT,
                          timeout=900)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    assert program != "test_kernels" or b"neon" in done.stdout


def test_it_draws_what_this_machine_draws(armhf, plain_build, tmp_path):
    def gallery(*daemon):
        subprocess.run([*daemon, "--output", "headless", "--screenshot", tmp_path / "g.png", "--",
                        ROOT / "client/examples/gallery.sh"], check=True, timeout=600,
                       env={"PATH": f"{plain_build}:/usr/bin:/bin"})
        return np.asarray(Image.open(tmp_path / "g.png"), int)

    native = gallery(plain_build / "scanoutd")
    assert len(np.unique(native)) > 200
    assert np.abs(gallery(*emulated(armhf, "scanoutd")) - native).max() <= 1


def test_the_package_cross_builds(armhf, tmp_path):
    """The sysroot is not in dpkg's database, so the two steps that read that are left out."""
    require_tools("dh")
    sysroot = (armhf / "sysroot").resolve()
    (tmp_path / "dpkg-shlibdeps").symlink_to("/bin/true")
    switches = "WITH_ALL=no", "WITH_SYSTEMD=yes"
    make(tmp_path, "deb", "DEB_ARCH=armhf", *switches, "DEB_FLAGS=--no-check-builddeps", env={
        "PATH": f"{tmp_path}:/usr/bin:/bin", "DEB_BUILD_OPTIONS": "noopt",
        "DEB_CFLAGS_APPEND": f"--sysroot={sysroot}", "PKG_CONFIG": "pkg-config",
        "PKG_CONFIG_SYSROOT_DIR": sysroot,
        "PKG_CONFIG_LIBDIR": sysroot / "usr/lib/arm-linux-gnueabihf/pkgconfig"})
    package, = tmp_path.glob("armhf/scanout_*_armhf.deb")
    subprocess.run(["dpkg-deb", "-x", package, tmp_path / "root"], check=True)
    program = tmp_path / "root/usr/bin/scanoutd"
    assert ".symtab" not in readelf(program, "-S")
    assert subprocess.check_output(emulated(armhf, program) + ["--version"]).startswith(b"scanoutd")
