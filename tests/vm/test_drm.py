"""Cards, by what their monitors show."""

import numpy as np
import pytest

from support import panel
from vm.rig import SECOND_FRAME, eventually

pytestmark = pytest.mark.xdist_group("guest")

NOBODY = "setpriv --reuid nobody --regid nogroup --clear-groups"
# A step of a 5-bit channel, and QEMU's own way of widening it.
WITHIN_16_BITS = 16


def draw_small_changes(rig):
    """Each buffer must get what was drawn into the other, and the last of a burst must show."""
    rig.run("""for x in 1 2 3; do scanout rect x=${x}00 y=20 w=50 h=50; scanout sync; done
        seq -f '{"op":"rect","x":%g,"y":400,"w":1,"h":9}' 2 2 400 | scanout send""")


@pytest.mark.parametrize("card, options", [
    ("bochs", ""), ("bochs", "--direct"), ("virtio_gpu", ""), ("virtio_gpu", "--direct"),
    ("cirrus", "--output drm:/dev/dri/card0 --format xrgb8888"),
])
def test_the_monitor_equals_the_screenshot(rig, card, options):
    rig.load(card)
    rig.start(options)
    assert rig.info()["output"] == "drm"
    rig.draw()
    rig.await_picture()
    rig.run("echo text | tee /dev/tty0 >/dev/tty1")
    draw_small_changes(rig)
    rig.await_picture()
    assert "warning" not in rig.log()


@pytest.mark.parametrize("faults", ["no-atomic", "one-buffer", "no-flips", "busy-flips",
                                    "no-atomic,busy-flips"])
def test_lesser_drivers(rig, faults):
    """Under another name, virtio_gpu gets two buffers and page flips."""
    rig.load("virtio_gpu")
    rig.start(faults=f"{faults},driver=flipping")
    rig.draw()
    draw_small_changes(rig)
    rig.await_picture()
    assert all(f"fault: {fault}" in rig.log() for fault in faults.split(","))


@pytest.mark.parametrize("faults", [None, "no-depth,only-565"])
def test_a_card_that_prefers_16_bits_or_takes_no_more(rig, faults):
    """Its mode is the one on the kernel's command line, though it prefers 1024x768."""
    rig.load("cirrus")
    rig.start(faults=faults)
    rig.draw()
    assert rig.info()["format"] == "rgb565"
    screen = rig.await_picture(tolerance=WITHIN_16_BITS)
    assert screen.shape == (480, 640, 3)
    panel.assert_dithered(rig.monitor() >> (3, 2, 3), panel.ideal(screen, "rgb565"))


@pytest.mark.parametrize("faults", ["small-modes", "small-modes,no-atomic"])
def test_a_refused_mode_gives_way_to_a_lesser_one(rig, faults):
    rig.load("bochs")
    rig.start(faults=faults)
    rig.await_info(width=640, connected=True)
    rig.draw()
    rig.await_picture()
    assert "refused 800x600" in rig.log()


def test_failed_commits_are_retried(rig):
    rig.load("bochs")
    rig.start(faults="outage")
    rig.run("touch /run/outage")
    rig.draw()
    rig.await_log("cannot set the mode")
    rig.run("rm /run/outage")
    rig.await_picture()


def test_a_bad_link_gets_a_new_modeset(rig):
    rig.load("bochs")
    rig.start(faults="bad-link")
    rig.draw()
    rig.run("touch /run/bad-link; echo change >/sys/class/drm/card0/uevent")
    eventually(lambda: rig.log().count("showing") == 2, rig.log)
    assert "lost its link" in rig.log()
    rig.await_picture()


@pytest.mark.parametrize("options, degrees", [("", 90), ("--rotate 180", 180)])
def test_the_panels_orientation_is_the_default_rotation(rig, options, degrees):
    rig.load("bochs")
    rig.start(options, faults="right-side-up")
    rig.draw()
    rig.await_picture(panel.turned(rig.screenshot(), degrees))


@pytest.mark.parametrize("output", ["auto", "fbdev"])
def test_a_display_that_comes_late_and_is_bound_again(rig, output):
    rig.start(f"--output {output}")
    rig.await_info(connected=False, width=1280)
    rig.await_log("waiting for a display")
    rig.run("""scanout fill color=teal; scanout rect x=10 y=10 w=30 h=30 color=gold
        scanout circle dot x=50% y=50% r=100 feather=50 color=red; scanout sync""")
    rig.load("bochs")
    rig.await_info(connected=True, width=800, height=600)
    picture = rig.await_picture()
    assert tuple(picture[300, 400]) == (255, 0, 0) and tuple(picture[20, 20]) == (255, 215, 0)
    rig.unbind()
    rig.await_info(connected=False)
    rig.run(SECOND_FRAME)
    rig.bind()
    rig.await_picture()


def test_one_driver_replaces_another(rig):
    """As a card's own driver replaces simpledrm. The first card here has no outputs at all."""
    rig.run("modprobe vgem")
    rig.load("cirrus")
    rig.start()
    rig.run("scanout fill color=teal; scanout circle dot x=50% y=50% r=100 color=red")
    assert rig.await_picture(tolerance=WITHIN_16_BITS).shape == (480, 640, 3)
    assert rig.run("ls -l /proc/$(</run/daemon.pid)/fd").count("/dev/dri") == 1
    rig.run("modprobe virtio_gpu")
    rig.unbind()
    rig.card = "virtio_gpu"
    rig.await_info(connected=True, width=800)
    rig.await_picture()


def test_a_monitor_that_is_unplugged(rig):
    rig.load("bochs")
    rig.plug("off")
    rig.start("--size 800x600")
    rig.await_log("no monitor is connected")
    for _ in range(2):
        rig.await_info(connected=False)
        rig.draw()
        rig.plug("detect")
        rig.await_picture()
        rig.plug("off")


def test_auto_moves_to_each_better_display_and_back(own_rig):
    """From a framebuffer to a composite output, then to a television that is switched on late.

    Afterwards the kernel's console stays tied to the second framebuffer.
    """
    rig = own_rig
    rig.run("modprobe vfb; fbset -g 320 240 320 240 32")
    rig.start(faults="composite")
    rig.run("scanout fill color=teal; scanout circle dot x=50% y=50% r=100 color=red")
    assert rig.info()["output"] == "fbdev"
    rig.load("cirrus")
    rig.await_info(output="drm", width=640)
    rig.load("bochs")
    rig.await_info(width=800)
    rig.plug("off", "card1-*")
    rig.await_info(name="Composite-1", width=640, connected=True)
    rig.plug("detect", "card1-*")
    # Linux 6.12 forgets the EDID of a connector that was forced off, and then prefers another size.
    preferred = rig.run("head -n 1 /sys/class/drm/card1-*/modes")
    rig.await_info(name="Virtual-1", width=int(preferred.split("x")[0]), connected=True)
    rig.await_picture()
    rig.card = "cirrus"
    rig.unbind()
    for status, output in ("off", "fbdev"), ("detect", "drm"):
        rig.plug(status, "card1-*")
        rig.await_info(output=output)
    rig.card = "bochs"
    rig.await_picture()


def test_a_dark_monitor_stays_dark_when_replugged_and_a_tap_wakes_it(rig):
    def is_lit():
        return rig.run("cd /sys/class/drm/card0-*; cat enabled dpms").split() == ["enabled", "On"]

    rig.load("bochs")
    rig.start(faults="trace")
    rig.draw()
    rig.run("scanout display power=false")
    eventually(lambda: not is_lit())
    modesets = len(rig.traced("modeset"))
    for status in "off", "detect", "off":
        rig.plug(status)
        rig.await_info(connected=status == "detect")
        assert not is_lit()
    assert len(rig.traced("modeset")) == modesets
    rig.guest.tap(100, 100)
    rig.await_info(power=True)
    rig.plug("detect")
    rig.await_picture()


def test_an_unprivileged_daemon_waits_for_permission_and_for_another_master(rig):
    rig.load("bochs")
    rig.spawn("master", "sleep 1000", "</dev/dri/card0")
    rig.run("chmod 1777 /run; chgrp video /dev/dri/card0; chmod 660 /dev/dri/card0")
    rig.run("chmod 666 /dev/fb0")
    rig.start("--size 800x600 --no-vt", wrapper=NOBODY)
    rig.await_log("join the group video")
    rig.run("chmod 666 /dev/dri/card0; chmod 755 /run")
    rig.await_log("held by another program")
    rig.draw()
    assert not rig.info()["connected"], "it fell back to the busy card's fbdev"
    status, printed = rig.guest.attempt("scanoutd --probe")
    assert status == 1 and "held by another program" in printed
    rig.reap("master", "TERM")
    rig.await_picture()


def test_probe_and_choosing_a_connector(rig):
    status, printed = rig.guest.attempt("scanoutd --probe")
    assert status == 1 and "There is no /dev/dri/card*" in printed
    rig.run("modprobe vgem; modprobe bochs")
    rig.load("virtio_gpu")
    printed = rig.run("scanoutd --probe")
    for text in ("card0 is not a card with outputs", "card1: bochs-drm, atomic", "Tablet: touch",
                 "800x600@", "(default)", "800x600, 32 bits (xrgb8888), stride 3200"):
        assert text in printed
    connector = rig.run("cd /sys/class/drm; echo card2-*").split()[0].removeprefix("card2-")
    assert f"{connector}: connected" in printed
    rig.start(f"--output drm:{connector.lower()} --size 123x45")
    rig.draw()
    rig.await_picture()
    assert "has no mode of 123x45" in rig.log()


def test_a_command_inherits_no_device(rig):
    rig.load("bochs")
    printed = rig.run("scanoutd --keys -- sh -c 'ls -l /proc/$$/fd; scanout info output'")
    assert printed.endswith("drm\n")
    assert printed.count("-> /dev/") == printed.count("-> /dev/null")


def test_an_idle_daemon_never_wakes(rig):
    rig.load("bochs")
    rig.start()
    rig.draw()
    rig.await_picture()
    count = "grep ^voluntary /proc/$(</run/daemon.pid)/status"
    before, after = rig.run(f"sleep 0.5; {count}; sleep 2; {count}").splitlines()
    assert before == after


def test_the_test_pattern(rig):
    rig.load("bochs")
    rig.start()
    rig.run("sh /src/client/examples/test-pattern.sh")
    picture = rig.await_picture()
    assert np.array_equal(picture[50, 100::200], [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255] * 3])
