"""Small panels, paper and backlights. QEMU has none, so its cards and some folders stand in."""

import json

import numpy as np
import pytest

from vm.rig import eventually

pytestmark = pytest.mark.xdist_group("guest")

TWO_CORNERS = """scanout batch <<END
rect x=0 y=0 w=10 h=10 color=white
rect x=630 y=470 w=10 h=10 color=white
END
scanout sync"""


def test_one_tiles_update_reaches_the_driver_as_a_clip_within_that_tile(rig):
    """The call is judged, since Linux 6.12.122 sends virtio's whole buffer whatever the clips."""
    rig.load("virtio_gpu")
    rig.start(faults="trace")
    rig.run("for id in a b c d; do scanout stat $id 10; done; scanout sync")
    for name in "a", "d":
        rig.await_picture()
        before = len(rig.traced("dirty"))
        rig.run(f"scanout stat {name} 27; scanout sync")
        rig.await_picture()
        left, top, width, height = json.loads(rig.run(f"scanout get {name}"))["bounds"]
        (clip,), = rig.traced("dirty")[before:]
        x0, y0, x1, y1 = map(int, clip.split(","))
        assert left <= x0 < x1 <= left + width and top <= y0 < y1 <= top + height


def test_a_flip_carries_the_damage_of_its_own_frame_alone(rig):
    rig.load("cirrus")
    rig.start("--format xrgb8888", faults="trace")
    rig.draw()
    rig.run("for x in 0 600; do scanout rect x=$x y=20 w=10 h=10; scanout sync; done")
    rig.await_picture()
    assert rig.traced("flip")[-2:] == [["0,20,10,30"], ["600,20,610,30"]]


def test_a_panel_on_spi_gets_its_own_format_and_distant_changes_one_by_one(rig):
    """As panel-mipi-dbi, which states no depth and sends the box around the clips of a call."""
    rig.load("cirrus")
    rig.start(faults="spi,no-depth,trace")
    rig.draw()
    rig.run(TWO_CORNERS)
    assert rig.info()["format"] == "rgb565"
    rig.await_picture(tolerance=16)
    assert sorted(rig.traced("dirty")[-2:]) == [["0,0,10,10"], ["630,470,640,480"]]


def test_paper_is_mono_and_its_one_slow_modeset_stalls_nobody(rig):
    rig.load("virtio_gpu")
    rig.run("touch /run/slow-modeset")
    try:
        rig.start(faults="spi,driver=repaper,trace")
        eventually(lambda: rig.traced("modeset"), rig.log)
        rig.run("scanout fill color=gray; scanout ping")
    finally:
        rig.run("rm /run/slow-modeset")
    rig.run("scanout sync")
    rig.run(TWO_CORNERS)
    assert rig.traced("dirty")[-1] == ["0,0,10,10", "630,470,640,480"]
    eventually(lambda: rig.monitor()[475, 635].all())
    picture = rig.monitor()
    assert set(np.unique(picture)) == {0, 255} and abs(picture.mean() - 128) < 8
    calls = rig.traced("dirty")
    rig.run("scanout display power=false; scanout fill color=white; scanout sync")
    assert (rig.monitor() == picture).all() and rig.traced("dirty") == calls
    rig.run("scanout display power=true; scanout sync")
    rig.await_color((255, 255, 255))
    assert len(rig.traced("modeset")) == 1


def test_paper_on_two_buffers_gets_only_what_changed(rig):
    rig.load("cirrus")
    rig.start("--format xrgb8888 --palette spectra6", faults="trace")
    rig.draw()
    rig.run("for x in 0 600; do scanout rect x=$x y=20 w=10 h=10 color=red; scanout sync; done")
    flips = rig.traced("flip")
    rig.run("scanout rect x=0 y=20 w=10 h=10 color=red; scanout sync")
    assert rig.traced("flip") == flips and flips[-1] == ["600,20,610,30"]
    rig.run("scanout screenshot panel=true /out/panel.png")
    eventually(lambda: np.array_equal(rig.monitor(), rig.guest.picture("panel.png")))


@pytest.mark.parametrize("degrees", [0, 90])
def test_a_tap_follows_the_shifted_picture(rig, degrees):
    """A dot is drawn on the screen, and tapped wherever the monitor shows it."""
    rig.load("bochs")
    rig.start(f"--rotate {degrees} --clock 2026-01-15T12:00:00Z")
    rig.run("scanout display shift=16; scanout rect x=200 y=150 w=1 h=1 color=lime")
    rig.listen()
    places = set()
    for count in 1, 2:
        rig.run("scanout advance by=5m; scanout sync; scanout screenshot panel=true /out/panel.png")
        picture = rig.guest.picture("panel.png")
        eventually(lambda: np.array_equal(rig.monitor(), picture))
        (row, column), = np.argwhere(picture.any(axis=2)).tolist()
        places.add((row, column))
        rig.guest.tap(column, row)
        tap = rig.await_events(count, "tap")[-1]
        assert (tap["x"], tap["y"]) == (200, 150)
    assert len(places) == 2


@pytest.fixture
def lamps(rig):
    rig.run("""mount -t tmpfs backlight /sys/class/backlight; cd /sys/class/backlight
        mkdir panel switch; echo 0 | tee {panel,switch}/bl_power switch/{,max_}brightness
        echo 200 >panel/max_brightness; echo 150 >panel/brightness""")

    def await_lamp(name, level, power):
        command = f"cd /sys/class/backlight/{name}; cat brightness bl_power"
        eventually(lambda: rig.run(command) == f"{level}\n{power}\n", lambda: rig.run(command))
    yield await_lamp
    rig.run("umount /sys/class/backlight")


def test_a_backlight_is_used_and_put_back_and_no_crash_leaves_it_dark(rig, lamps):
    rig.load("bochs")
    rig.start("--output fbdev")
    rig.draw()
    for change, level, power in ("power=0", 0, 4), ("power=1", 150, 0), ("brightness=0.25", 50, 0):
        rig.run(f"scanout display {change}")
        lamps("panel", level, power)
    rig.await_picture()
    rig.stop()
    lamps("panel", 150, 0)
    rig.start("--output fbdev")
    rig.run("scanout display power=false")
    lamps("panel", 0, 4)
    rig.reap("daemon", "KILL")
    rig.start("--output fbdev")
    lamps("panel", 200, 0)


def test_a_named_lamp_that_is_only_a_switch(rig, lamps):
    rig.load("bochs")
    rig.start("--backlight switch")
    rig.run("scanout fill color=white; scanout display brightness=0.5")
    rig.await_color((128, 128, 128))
    rig.run("scanout display power=false")
    lamps("switch", 0, 4)
    lamps("panel", 150, 0)
    rig.stop()
    lamps("switch", 0, 0)
