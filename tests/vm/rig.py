"""The daemon in the guest, and the ways to judge it from outside."""

import json
import os
import platform
import time

import numpy as np
import pytest

from vm import guest as machine

PATIENCE = 60
CONSOLE_RED = (170, 0, 0)
FIRST_FRAME = "scanout fill color=navy; scanout sync"
# Asymmetric, so that no rotation or mirror of it looks the same.
SECOND_FRAME = """scanout batch <<END
fill color='linear-gradient(135deg, #123, gold 60%, teal)'
circle x=30% y=40% r=120 feather=60 color=crimson
END
scanout sync"""


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def boot(build, out, systemd=False):
    if platform.machine() != "x86_64":
        pytest.skip("the guest runs the host's programs, so the host must be x86-64")
    if reason := machine.obstacle():
        unavailable(f"the guest cannot run: {reason}")
    return machine.Guest(build, out, systemd)


def eventually(condition, account=lambda: "timed out"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, account()
        time.sleep(0.1)
    return result


class Rig:
    def __init__(self, guest):
        self.guest, self.run, self.card = guest, guest.run, None

    def load(self, card):
        self.card = card
        self.run(f"modprobe {card}")

    def unbind(self):
        self.run(f"""device=$(echo /sys/module/{self.card}/drivers/*/*[0-9])
            echo "${{device##*/}}" | tee /run/unbound >"${{device%/*}}/unbind" """)

    def bind(self):
        self.run(f"cat /run/unbound >/sys/module/{self.card}/drivers/*/bind")

    def plug(self, status, connector="card0-*-1"):
        """Forces the connector `on` or `off`, or with `detect` stops forcing it."""
        self.run(f"""cd /sys/class/drm/{connector}; echo {status} >status
            echo change >device/uevent""")

    def spawn(self, name, command, redirections=""):
        """Starts it in the background. What it prints goes to /out/NAME."""
        self.run(f"""rm -f /run/{name}.*; : >/out/{name}
            (set +e; sh -c 'echo $$ >/run/{name}.pid; exec "$@"' - {command} {redirections}
             echo $? >/run/{name}.status) >>/out/{name} 2>&1 &
            until [ -s /run/{name}.pid ]; do sleep 0.05; done""")

    def reap(self, name, signal=None):
        """Gives the exit status of something that was spawned."""
        kill = f"kill -{signal} $(</run/{name}.pid) 2>/dev/null || true" if signal else ""
        return int(self.run(f"""{kill}
            until [ -s /run/{name}.status ]; do sleep 0.05; done
            cat /run/{name}.status; rm /run/{name}.*"""))

    def running(self):
        return self.run("cd /run; for name in *.pid; do [ ! -e $name ] || echo ${name%.pid}; done"
                        ).split()

    def start(self, options="", faults=None, wrapper=""):
        if faults:
            wrapper = f"env LD_PRELOAD=/build/vm/faults.so FAULTS={faults} {wrapper}"
        self.spawn("daemon", f"{wrapper} scanoutd --socket /run/scanout.sock {options}")
        assert self.guest.attempt(f"scanout --wait {PATIENCE} ping")[0] == 0, self.log()

    def stop(self):
        assert self.reap("daemon", "TERM") == 0, self.log()

    def log(self):
        return self.guest.read("daemon")

    def traced(self, kind):
        """The calls of that kind that the fault `trace` has logged, each as its list of clips."""
        calls = [line.split()[1:] for line in self.log().splitlines() if line.startswith("trace:")]
        return [sorted(call[1:]) for call in calls if call[0] == kind]

    def await_log(self, text):
        eventually(lambda: text in self.log(), self.log)

    def info(self):
        return json.loads(self.run("scanout info"))

    def await_info(self, **wanted):
        eventually(lambda: wanted.items() <= self.info().items(), self.log)

    def screenshot(self):
        self.run("scanout screenshot /out/screenshot.png")
        return self.guest.picture("screenshot.png")

    def monitor(self):
        return self.guest.monitor(self.card)

    def await_picture(self, wanted=None, tolerance=0):
        """Waits until the monitor shows it; by default, the daemon's own screenshot."""
        wanted = (self.screenshot() if wanted is None else wanted).astype(int)
        assert len(np.unique(wanted[::7, ::7])) > 2, "a blank picture proves nothing"

        def shown():
            found = self.monitor()
            return found.shape == wanted.shape and np.abs(found - wanted).max() <= tolerance
        eventually(shown, lambda: f"see {self.guest.out}/monitor.ppm\n{self.log()}")
        return wanted

    def await_color(self, color):
        eventually(lambda: np.abs(self.monitor() - np.array(color)).max(axis=2).mean() < 8,
                   lambda: f"see {self.guest.out}/monitor.ppm\n{self.log()}")

    def draw(self):
        self.run(FIRST_FRAME)
        self.run(SECOND_FRAME)

    def open_console(self):
        """Stands for a shell on tty1: a red screen that records what is typed."""
        self.run(r"printf '\e[41m\e[2J' >/dev/tty1")
        self.spawn("typed", "cat", "</dev/tty1")

    def assert_console_works(self):
        """And that it was typed nothing since it was last asked."""
        self.await_color(CONSOLE_RED)
        self.guest.press("o", "k", "ret")
        assert eventually(lambda: self.guest.read("typed")) == "ok\n"
        (self.guest.out / "typed").write_text("")

    def listen(self):
        """Starts collecting events, and returns once they flow."""
        self.spawn("events", "scanout events --json")
        stir = "scanout display brightness=0.999; scanout display brightness=1"
        eventually(lambda: self.run(stir) or self.guest.read("events"))

    def events(self, *kinds):
        lines = self.guest.read("events").split("\n")[:-1]
        events = [json.loads(line) for line in lines if line.startswith("{")]
        return [event for event in events if event.get("event") in kinds]

    def await_events(self, count, *kinds):
        eventually(lambda: len(self.events(*kinds)) >= count, lambda: self.guest.read("events"))
        return self.events(*kinds)

    def plug_touch_screen(self):
        self.run("modprobe uinput; rm -f /run/fingers; mkfifo /run/fingers")
        self.spawn("gadget", "/build/vm/gadget touch-screen", "<>/run/fingers")

    def finger(self, slot, at):
        """Puts it down at those shares of the touch screen's axes, or with None lifts it."""
        place = at and "ABS_MT_POSITION_X {:.0f} ABS_MT_POSITION_Y {:.0f}".format(
            *(100 + 1000 * share for share in at))
        self.run(f"echo ABS_MT_SLOT {slot} ABS_MT_TRACKING_ID {slot if at else -1} {place or ''} "
                 "SYN_REPORT 0 >/run/fingers")
