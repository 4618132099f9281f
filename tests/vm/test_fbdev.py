"""Framebuffers: by the monitor where there is one, and on vfb by their bytes."""

import numpy as np
import pytest

from support import panel
from vm.rig import eventually

pytestmark = pytest.mark.xdist_group("guest")

# vfb has red in the low bits, and at one bit a pixel 1 is black.
VFB_FORMATS = {1: "mono", 8: "rgb332", 16: "bgr565", 24: "bgr888", 32: "xbgr8888"}
WIDTH, HEIGHT = 331, 240


def set_mode(rig, depth, virtual_width=WIDTH, virtual_height=HEIGHT):
    rig.run(f"fbset -rgba 0,0,0,0 -g {WIDTH} {HEIGHT} {virtual_width} {virtual_height} {depth}")


def memory(rig, rows=HEIGHT):
    stride = int(rig.run("fbset -i | sed -n 's/ *LineLength *: //p'"))
    rig.run(f"dd if=/dev/fb0 of=/out/fb bs={stride * rows} count=1 status=none")
    return np.fromfile(rig.guest.out / "fb", np.uint8).reshape(rows, stride)


def colors(rig):
    return np.array(rig.run("gadget colors").split(), int).reshape(256, 3)


@pytest.mark.parametrize("options", ["", "--direct"])
def test_the_monitor_equals_the_screenshot(rig, options):
    rig.load("bochs")
    rig.start(f"--output fbdev {options}")
    assert rig.info()["output"] == "fbdev"
    rig.draw()
    picture = rig.await_picture()
    rig.run("echo text | tee /dev/tty0 >/dev/tty1; echo '<0>kernel text' >/dev/kmsg; sleep 0.5")
    assert (rig.monitor() == picture).all()


def test_sixteen_bits_are_within_dithering(own_rig):
    """Linux 6.12 hangs in unbinding this driver, once its framebuffer has been mapped."""
    rig = own_rig
    rig.load("cirrus")
    rig.start("--output fbdev:/dev/fb0")
    rig.draw()
    screen = rig.await_picture(tolerance=16)
    panel.assert_dithered(rig.monitor() >> (3, 2, 3), panel.ideal(screen, "rgb565"))
    rig.stop()
    rig.start("--output fbdev --direct")
    rig.await_log("leave --direct out")


def test_every_depth_as_fbset_changes_it_under_us(rig):
    rig.load("vfb")
    set_mode(rig, 32)
    rig.start()
    rig.draw()
    rig.run("scanout rect w=9 h=9 color=red; scanout rect x=9 w=9 h=9")
    screen = rig.screenshot()
    for depth, name in VFB_FORMATS.items():
        set_mode(rig, depth)
        rig.await_info(format=name, connected=True)
        rig.run("scanout sync")
        rows = memory(rig)
        found = panel.channels(~rows if depth == 1 else rows, name, WIDTH)
        if depth >= 24:
            assert (found == screen).all()
        else:
            panel.assert_dithered(found, panel.ideal(screen, name))
    assert rows[0, :4].tolist() == [255, 0, 0, 255]


def test_the_mode_and_palette_return_after_a_vt_switch(rig):
    rig.load("vfb")
    set_mode(rig, 8)
    rig.start()
    entries = np.arange(256, dtype=np.uint8)[None]
    wanted = panel.channels(entries, "rgb332", 256)[0] * 255 / panel.levels("rgb332")
    assert np.abs(colors(rig) - wanted).max() <= 1
    rig.run("fgconsole >/run/ours; chvt 1")
    set_mode(rig, 16)
    assert np.abs(colors(rig) - wanted).max() > 1
    rig.run("chvt $(</run/ours)")
    eventually(lambda: np.abs(colors(rig) - wanted).max() <= 1)
    rig.await_info(format="rgb332", width=WIDTH)


def test_directcolor_gets_a_ramp(rig):
    rig.load("vfb")
    set_mode(rig, 32)
    rig.start(faults="directcolor")
    assert (colors(rig) == np.arange(256)[:, None]).all()


def test_the_visible_page_is_not_the_first(rig):
    rig.load("vfb")
    set_mode(rig, 32, WIDTH + 21, 3 * HEIGHT)
    rig.run(f"gadget pan 0 {2 * HEIGHT}")
    rig.start()
    rig.run("scanout sync")
    rig.run(r"head -c 2M /dev/zero | tr '\0' Z >/dev/fb0")
    rig.draw()
    rows = memory(rig, 3 * HEIGHT)
    assert (panel.channels(rows[2 * HEIGHT:], "xbgr8888", WIDTH) == rig.screenshot()).all()
    assert (rows[:2 * HEIGHT] == ord("Z")).all() and (rows[:, 4 * WIDTH:] == ord("Z")).all()


def test_a_second_daemon_waits_its_turn(rig):
    rig.load("vfb")
    rig.start()
    printed = rig.run("scanoutd -- scanout info connected")
    assert "probably by another scanoutd" in printed and printed.endswith("false\n")


def test_quit_can_keep_the_picture(rig):
    rig.load("bochs")
    rig.open_console()
    rig.start("--output fbdev")
    rig.draw()
    picture = rig.await_picture()
    rig.run("scanout quit keep=true")
    assert rig.reap("daemon") == 0
    rig.run("echo text >/dev/tty0; sleep 0.5")
    assert (rig.monitor() == picture).all()
    rig.guest.press("alt-f1")
    rig.assert_console_works()
    eventually(lambda: rig.guest.attempt("grep -qs scanout /proc/[0-9]*/comm")[0])
