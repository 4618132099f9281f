"""Two monitors on one card."""

import json

import numpy as np
import pytest

from vm.rig import eventually

pytestmark = pytest.mark.xdist_group("guest")


def await_pictures(rig, *screens):
    for screen in screens:
        rig.run(f"scanout screenshot screen={screen} /out/screenshot.png")
        wanted = rig.guest.picture("screenshot.png")
        assert len(np.unique(wanted)) > 20, "a blank picture proves nothing"
        eventually(lambda: np.array_equal(rig.guest.monitor("virtio_gpu", screen - 1), wanted),
                   rig.log)


def test_each_shows_its_own_page_and_outlasts_the_other(rig):
    def screens():
        answers = [json.loads(rig.run(f"scanout info screen={screen}")) for screen in (1, 2)]
        return [(each["connected"], each["width"], each["page"]) for each in answers]

    rig.load("virtio_gpu")
    first, second = (name.removeprefix("card0-") for name in
                     rig.run("cd /sys/class/drm; ls -dv card0-*").split())
    rig.plug("on", f"card0-{second}")
    rig.start(f"--output drm:{first} --screen drm:{second} --size 640x480")
    rig.run(f"""scanout gauge a 42 page=a; scanout chart b values='1 5 2' page=b
        scanout show page=a screen=1; scanout show page=b screen={second}""")
    eventually(lambda: screens() == [(True, 800, "a"), (True, 640, "b")], rig.log)
    await_pictures(rig, 1, 2)
    for gone, left, name, status in (second, 1, "a", "on"), (first, 2, "b", "detect"):
        rig.plug("off", f"card0-{gone}")
        eventually(lambda: [each[0] for each in screens()] == [left == 1, left == 2], rig.log)
        rig.run(f"scanout set {name} 7")
        await_pictures(rig, left)
        rig.plug(status, f"card0-{gone}")
        eventually(lambda: all(each[0] for each in screens()), rig.log)
        await_pictures(rig, 1, 2)
    assert rig.log().count("showing") == 4, "a screen was set up again when the other went"
