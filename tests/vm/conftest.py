"""One boot serves all the tests of the group `guest`. Each finds it with no display driver."""

import contextlib

import pytest

from vm.rig import Rig, boot


def booted(build, out):
    guest = boot(build, out)
    guest.run("cp /build/scanout{,d,-runner} /build/vm/gadget /usr/local/bin")
    return contextlib.closing(guest)


@pytest.fixture(scope="session")
def guest(plain_build, tmp_path_factory):
    with booted(plain_build, tmp_path_factory.mktemp("guest")) as guest:
        yield guest


@pytest.fixture
def own_rig(plain_build, tmp_path):
    """A boot of its own, for a test after which the kernel cannot be put back as it was."""
    with booted(plain_build, tmp_path) as guest:
        yield Rig(guest)


@pytest.fixture
def rig(guest):
    rig = Rig(guest)
    (guest.out / "daemon").write_text("")
    yield rig
    try:
        if "daemon" in rig.running():
            rig.stop()
    finally:
        for name in rig.running():
            rig.reap(name, "KILL")
        rig.run("""timeout 10 chvt 1
            for device in /sys/module/{bochs,virtio_gpu,cirrus}/drivers/*/*[0-9]; do
                [ ! -e $device ] || echo ${device##*/} >${device%/*}/unbind
            done
            for console in $(grep -l frame /sys/class/vtconsole/*/name); do
                echo 0 >${console%/*}/bind
            done
            modprobe -ra bochs virtio_gpu cirrus vfb vgem""")
