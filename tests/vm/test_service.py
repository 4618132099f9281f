"""The package and its units under a real systemd. The tests share one boot, and run in order."""

import contextlib
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest


from support import panel
from vm.rig import Rig, boot, eventually

pytestmark = pytest.mark.xdist_group("systemd")

HERE = Path(__file__).parent
MEMBER = "setpriv --reuid 1500 --regid 1500 --groups scanout"
STRANGER = "setpriv --reuid 1501 --regid 1501 --clear-groups"
SCENE = """batch <<END
fill color='linear-gradient(135deg, #123, teal)'
gauge cpu 42 x=40 y=40 w=300 h=240
button go x=440 y=340 w=300 h=200
END"""


class ServiceRig(Rig):
    def log(self):
        return self.run("journalctl --no-pager -n 40 -u scanout.service")

    def screenshot(self):
        """Turned as the monitor is, since some tests leave --rotate in the settings."""
        return panel.turned(super().screenshot(), self.info()["rotation"])

    def property(self, name):
        return self.run(f"systemctl show --value -p {name} scanout.service").strip()

    def await_restart(self, signal):
        pid = self.property("MainPID")
        self.run(f"kill -{signal} {pid}")
        eventually(lambda: self.property("MainPID") not in ("0", pid), self.log)


@pytest.fixture(scope="module")
def rig(plain_build, package, tmp_path_factory):
    guest = boot(plain_build, tmp_path_factory.mktemp("systemd"), systemd=True)
    try:
        rig = ServiceRig(guest)
        # The host's list of packages, since it is the host's /usr that meets the dependencies.
        status = Path("/var/lib/dpkg/status").read_text()
        (guest.out / "status").write_text(re.sub(r"(?m)^Package: scanout\n(.+\n)*\n", "", status))
        rig.run(f"""mkdir -p /var/lib/dpkg/{{info,updates}} /var/log; cp status /var/lib/dpkg
            echo 1 >/var/lib/dpkg/info/format
            rm -f /usr/local/bin/scanout* /usr/sbin/policy-rc.d; umount -l /src
            dpkg -i /build/{package.name}""")
        rig.load("bochs")
        rig.open_console()
        yield rig
    finally:
        guest.close()


def test_another_user_is_refused_with_advice(rig):
    status, printed = rig.guest.attempt(f"{STRANGER} scanout fill")
    assert status != 0 and "group" in printed and "scanout" in printed
    assert rig.property("ActiveState") == "inactive"


def test_a_member_starts_the_daemon_by_drawing(rig):
    rig.run(f"{MEMBER} scanout {SCENE}")
    rig.await_picture()
    status = rig.run(f"cat /proc/{rig.property('MainPID')}/status")
    assert re.search(rf"Uid:\s+{rig.run('id -u scanout').strip()}\s", status)
    assert re.search(r"CapEff:\s+0+\n", status)
    assert "warning" not in rig.log()


def test_it_is_hardened(rig):
    rating = rig.run("systemd-analyze security scanout.service | tail -n 1")
    assert float(re.search(r": (\d+\.\d)", rating)[1]) <= 2.5


def test_no_key_stops_it_and_the_vt_can_be_left(rig):
    pid = rig.property("MainPID")
    rig.guest.press("r", "m", "ret", "ctrl-c", "ctrl-backslash", "ctrl-z", "alt-f1")
    rig.assert_console_works()
    rig.guest.press("alt-f8")
    rig.await_picture()
    assert rig.property("MainPID") == pid


def test_after_sigkill_it_comes_back_with_its_saved_scene(rig):
    rig.run("scanout save")
    picture = rig.await_picture()
    rig.run("scanout fill color=red; scanout sync")
    rig.await_restart("KILL")
    rig.await_picture(picture)
    rig.guest.press("alt-f1")
    rig.assert_console_works()
    rig.guest.press("alt-f8")
    rig.await_picture(picture)


def test_the_picture_returns_with_the_driver_through_udevd(rig):
    rig.unbind()
    rig.await_info(connected=False)
    rig.bind()
    rig.await_picture()


def test_udevs_calibration_matrix_is_applied(rig):
    rig.run("""mkdir -p /etc/udev/rules.d
        echo 'ATTRS{name}=="test touch screen", ENV{LIBINPUT_CALIBRATION_MATRIX}="0 1 0 -1 0 1"' \
            >/etc/udev/rules.d/90-touch.rules
        udevadm control --reload""")
    rig.listen()
    rig.plug_touch_screen()
    eventually(lambda: rig.finger(0, (0.25, 0.7)) or rig.finger(0, None) or rig.events("tap"))
    assert rig.events("tap")[0] == {"event": "tap", "x": 560, "y": 449, "id": "go"}
    rig.reap("events", "TERM")


def test_one_file_gives_a_live_screen_that_outlasts_both_services(rig):
    def await_ticks():
        """Its value changes twice, so it is no saved one, and then the monitor must follow."""
        seen = set()
        eventually(lambda: seen.add(rig.guest.attempt("scanout get tick shown")) or
                   sum(status == 0 for status, _ in seen) > 2, rig.log)
        eventually(lambda: np.array_equal(rig.screenshot(), rig.monitor()))

    unit = "scanout-screen@lobby.service"
    rig.run(f"""scanout clear; mkdir -p /etc/scanout
        echo "stat tick exec='date +%s' every=3s" >/etc/scanout/lobby.scanout
        echo "stat user exec='id -u' every=1h" >>/etc/scanout/lobby.scanout
        systemctl enable --now {unit}""")
    await_ticks()
    assert int(rig.run("scanout get user object.value")) > 0
    rig.await_restart("KILL")
    await_ticks()
    rig.run(f"kill -KILL $(systemctl show --value -p MainPID {unit}); scanout clear")
    await_ticks()
    rig.run(f"scanout remove user; systemctl reload {unit}")
    eventually(lambda: rig.guest.attempt("scanout get user")[0] == 0)
    assert rig.guest.attempt(f"echo stta >>/etc/scanout/lobby.scanout; systemctl reload {unit}")[0]
    rig.run(f"systemctl disable --now {unit}; rm -r /etc/scanout; scanout clear")
    rig.run(f"scanout {SCENE}")


def test_options_come_from_etc_default_and_the_watchdog_restarts_it(rig):
    rig.run("""echo 'SCANOUT_OPTIONS="--rotate 90"' >>/etc/default/scanout
        mkdir /run/systemd/system/scanout.service.d
        printf '[Service]\nWatchdogSec=10\nTimeoutAbortSec=1\nLimitCORE=0\n' \
            >/run/systemd/system/scanout.service.d/quick.conf
        systemctl daemon-reload; systemctl restart scanout""")
    rig.await_info(width=600, height=800)
    fed = rig.property("WatchdogTimestampMonotonic")
    eventually(lambda: rig.property("WatchdogTimestampMonotonic") != fed)
    rig.await_restart("STOP")
    assert "Watchdog timeout" in rig.log()
    rig.run("rm -r /run/systemd/system/scanout.service.d; systemctl daemon-reload")


def test_the_example_unit_draws(rig):
    rig.run("""cp /usr/share/scanout/examples/scanout-dashboard.service /etc/systemd/system
        systemctl enable --now scanout.service scanout-dashboard.service""")
    rig.await_info(page="menu")
    rig.run("systemctl disable --now scanout-dashboard.service; rm /etc/systemd/system/scanout-d*")


def test_stopping_brings_the_console_back(rig):
    rig.run("systemctl stop scanout.service")
    rig.assert_console_works()
    assert rig.property("Result") == "success"


@pytest.mark.parametrize("output", ["drm", "fbdev"])
def test_the_console_works_after_sigkill_with_no_restart(rig, output):
    rig.run(f"""mkdir -p /run/systemd/system/scanout.service.d
        printf '[Service]\nRestart=no\n' >/run/systemd/system/scanout.service.d/once.conf
        echo 'SCANOUT_OPTIONS="--output {output}"' >>/etc/default/scanout
        systemctl daemon-reload""")
    rig.await_picture()
    rig.run("systemctl kill --signal KILL scanout.service")
    eventually(lambda: rig.property("ActiveState") == "failed")
    rig.guest.press("alt-f1")
    rig.assert_console_works()


def test_the_guides_remedy_for_a_machine_with_no_vt(rig):
    rig.run("""printf 'StandardInput=null\nTTYPath=\n' \
            >>/run/systemd/system/scanout.service.d/once.conf
        echo 'SCANOUT_OPTIONS="--no-vt"' >>/etc/default/scanout
        systemctl daemon-reload""")
    rig.await_picture()
    assert rig.run("fgconsole") == "1\n"


def test_a_purge_leaves_nothing(rig):
    rig.run("scanout save")
    files = [path for path in rig.run("dpkg -L scanout").split() if "scanout" in path]
    assert "/usr/bin/scanoutd" in files
    rig.run("""mkdir -p /usr/lib/python3/dist-packages/scanout/__pycache__
        dpkg --purge scanout""")
    rig.assert_console_works()
    assert not rig.run(f"""for path in {' '.join(files)}; do [ ! -e $path ] || echo $path; done
        find /etc /var /run -name '*scanout*' ! -path '/run/systemd/*'""")


def test_an_upgrade_from_the_release_keeps_settings_and_state(rig, package, plain_build):
    """The old package has the release's scripts, units and saved state, with today's programs."""
    old = shutil.copytree(HERE / "released", rig.guest.out / "released")
    subprocess.run(["chmod", "-R", "go-w,a+rX", old], check=True)
    (old / "usr/bin").mkdir()
    for program in "scanout", "scanoutd":
        (old / "usr/bin" / program).symlink_to(f"/build/{program}")
    subprocess.run(["dpkg-deb", "--root-owner-group", "-b", old, f"{old}.deb"], check=True)
    shutil.copytree(HERE.parent / "e2e/state/format-2", rig.guest.out / "format-2")
    rig.run("""rm -rf /run/systemd/system/scanout.service.d; dpkg -i released.deb
        cp -RT format-2 /var/lib/scanout
        echo 'SCANOUT_OPTIONS="--rotate 90"' >>/etc/default/scanout
        systemctl enable --now scanout.service; scanout stat unsaved 7""")
    kept = "cat /etc/default/scanout; stat -c %i /run/scanout.sock; scanout list"
    before, pid = rig.run(kept), rig.property("MainPID")
    assert {"tiled", "unsaved"} <= set(re.findall(r"\w+", before))

    rig.run(f"dpkg -i /build/{package.name} </dev/null")
    assert rig.property("MainPID") not in ("0", pid)
    assert rig.run(f"readlink /proc/{rig.property('MainPID')}/exe") == "/usr/bin/scanoutd\n"
    assert rig.run(kept) == before
    assert rig.run("systemctl is-enabled scanout.service scanout.socket") == "enabled\n" * 2
    assert "aside" not in rig.run("ls /var/lib/scanout")
    rig.await_info(width=600, height=800, brightness=0.5)
    rig.run("scanout display brightness=1")
    rig.await_picture()


def test_state_that_root_has_copied_in_is_taken_over(rig):
    rig.run("systemctl stop scanout.service; chown -R root: /var/lib/scanout")
    assert "unsaved" in rig.run("scanout list; scanout save")


@contextlib.contextmanager
def read_only_var(rig, preparation):
    """The service must stop without failure there, and without having been restarted."""
    rig.run(f"""systemctl stop scanout.service; {preparation}
        mount --bind /var /var; mount -o remount,bind,ro /var; systemctl start scanout.service""")
    try:
        yield
        assert rig.property("NRestarts") == "0", rig.log()
        rig.run("systemctl stop scanout.service")
        assert rig.property("Result") == "success", rig.log()
    finally:
        rig.run("systemctl stop scanout.service; umount -R /var")


def test_a_read_only_var_shows_the_saved_scene(rig):
    with read_only_var(rig, ":"):
        assert "unsaved" in rig.run("scanout list; scanout stat new 1")
        status, printed = rig.guest.attempt("scanout save")
        assert status and "Read-only file system" in printed


@pytest.mark.parametrize("setting", ["", 'SCANOUT_STATE=""'])
def test_a_read_only_var_needs_no_folders(rig, setting):
    with read_only_var(rig, f"""rm -rf /var/lib/scanout /var/cache/scanout
                                echo '{setting}' >>/etc/default/scanout"""):
        rig.run(f"scanout {SCENE}")
        rig.await_picture()
        assert rig.guest.attempt("scanout save")[0]


def test_the_guides_recipe_keeps_state_on_another_partition(rig):
    with read_only_var(rig, """sed -i /^SCANOUT_STATE/d /etc/default/scanout
                               mkdir -p /data/scanout /var/lib/scanout"""):
        rig.run("""systemctl stop scanout.service
            echo '/data/scanout /var/lib/scanout none bind 0 0' >>/etc/fstab
            systemctl daemon-reload; scanout stat kept 1; systemctl restart scanout.service""")
        assert "kept" in rig.run("scanout list; ls /data/scanout/manifest.json")
