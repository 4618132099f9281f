"""One boot serves all the tests of the group `guest`. Each finds it with no display driver."""

import pytest

from vm.rig import Rig, boot


@pytest.fixture(scope="session")
def guest(plain_build, tmp_path_factory):
    guest = boot(plain_build, tmp_path_factory.mktemp("guest"))
    guest.run("cp /build/scanoutd /build/scanout /build/vm/gadget /usr/local/bin")
    yield guest
    guest.close()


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
