"""Sharing the screen and the keyboard with the text console."""

import pytest

from vm.rig import CONSOLE_RED, eventually

pytestmark = pytest.mark.xdist_group("guest")


@pytest.mark.parametrize("card, options", [
    ("bochs", ""), ("virtio_gpu", "--direct"), ("bochs", "--output fbdev")])
def test_away_and_back_and_then_sigterm(rig, card, options):
    rig.load(card)
    rig.open_console()
    rig.start(options)
    rig.draw()
    before = rig.await_picture()
    ours = int(rig.run("fgconsole"))
    rig.guest.press("r", "m", "ret", "ctrl-c", "alt-f1")
    rig.assert_console_works()
    rig.run("scanout rect w=90 h=90 color=lime; scanout sync")
    rig.await_color(CONSOLE_RED)
    rig.guest.press(f"alt-f{ours}")
    assert (rig.await_picture() != before).any()
    rig.stop()
    rig.assert_console_works()


@pytest.mark.parametrize("output, signal", [("drm", "KILL"), ("fbdev", "KILL"), ("fbdev", "SEGV")])
def test_the_console_comes_back_after_a_crash(rig, output, signal):
    rig.load("bochs")
    rig.open_console()
    rig.start(f"--output {output}")
    rig.draw()
    assert rig.reap("daemon", signal) != 0
    rig.assert_console_works()


def test_a_user_in_the_foreground_of_a_login_keeps_ctrl_c(rig):
    rig.load("bochs")
    rig.run(r"""chmod 666 /dev/dri/card0; printf '\e[41m\e[2J' >/dev/tty1
        echo 'trap : INT; scanoutd --socket /tmp/s; exec cat' >/tmp/login""")
    rig.spawn("typed", "setsid -c setpriv --reuid nobody sh /tmp/login", "</dev/tty1")
    rig.run("""export SCANOUT_SOCKET=/tmp/s; scanout --wait 60 fill color=blue""")
    rig.await_color((0, 0, 255))
    assert "warning" not in rig.guest.read("typed")
    (rig.guest.out / "typed").write_text("")
    rig.guest.press("r", "m", "ret", "ctrl-z", "ctrl-c")
    rig.assert_console_works()


def assert_refused(printed):
    assert "still get the keys" in printed and "--no-vt" in printed, printed


def test_a_user_in_the_background_of_a_login_is_refused(rig):
    rig.load("bochs")
    rig.run(r"""chmod 666 /dev/dri/card0; printf '\e[41m\e[2J' >/dev/tty1
        echo 'set -m; scanoutd --socket /tmp/s & wait $!; echo status $?; exec cat' >/tmp/login""")
    rig.spawn("typed", "setsid -c setpriv --reuid nobody sh /tmp/login", "</dev/tty1")
    eventually(lambda: "status 1" in rig.guest.read("typed"), lambda: rig.guest.read("typed"))
    assert_refused(rig.guest.read("typed"))
    (rig.guest.out / "typed").write_text("")
    rig.assert_console_works()


def test_a_user_over_ssh_is_refused_and_the_command_never_runs(rig):
    rig.load("bochs")
    rig.open_console()
    status, printed = rig.guest.attempt("""chmod 666 /dev/fb0
        setsid setpriv --reuid nobody scanoutd --socket /tmp/s --output fbdev -- echo started""")
    assert status == 1 and "started" not in printed
    assert_refused(printed)
    rig.assert_console_works()


def test_a_monitor_that_comes_late_is_refused_too(rig):
    rig.load("bochs")
    rig.open_console()
    rig.plug("off")
    rig.run("chmod 666 /dev/dri/card0")
    rig.spawn("late", "setsid setpriv --reuid nobody scanoutd --socket /tmp/s --output drm")
    rig.run("scanout --socket /tmp/s --wait 60 fill color=blue")
    rig.plug("on")
    assert rig.reap("late") == 1
    assert_refused(rig.guest.read("late"))
    rig.assert_console_works()


def test_no_vt_leaves_the_console_alone(rig):
    rig.load("bochs")
    rig.open_console()
    rig.start("--no-vt")
    rig.draw()
    rig.await_picture()
    assert rig.run("fgconsole") == "1\n"
    rig.stop()
    rig.assert_console_works()


def test_the_console_finds_the_screen_on(rig):
    rig.load("bochs")
    rig.open_console()
    rig.start()
    rig.draw()
    rig.run("scanout display power=false")
    eventually(lambda: rig.run("cat /sys/class/drm/card0-*/dpms") == "Off\n")
    rig.guest.press("alt-f1")
    rig.assert_console_works()
