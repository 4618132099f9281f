"""A real kernel with real display drivers, in QEMU. It has no network.

The guest sees the host's /usr, the checkout as /src and the build as /build; what it writes there
stays in the guest. /out is shared. It has three cards, each with a monitor, and starts with no
driver loaded for any. KVM is not used even where it opens: under some hypervisors the kernel hangs.
"""

import json
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from vm import kernel

HERE = Path(__file__).resolve().parent
TIMEOUT = 180
WIDTH, HEIGHT = 800, 600
CARDS = {
    # Scans its memory out directly.
    "bochs": f"bochs-display,xres={WIDTH},yres={HEIGHT}",
    # Shows only what it is told has changed. A test can force its second connector on.
    "virtio_gpu": f"virtio-gpu-pci,max_outputs=2,xres={WIDTH},yres={HEIGHT}",
    # The same, and it prefers 16 bits. The kernel's command line chooses its mode.
    "cirrus": "cirrus-vga",
}
PROGRAMS = ["qemu-system-x86_64", "busybox", "cpio", "depmod", "fbset", "chvt", "udevadm"]
HOST_FILES = ["/etc/passwd", "/etc/group", "/etc/fonts", "/etc/ld.so.cache", "/etc/os-release",
              "/etc/alternatives", "/var/cache/fontconfig"]
KERNEL_OPTIONS = ("console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests "
                  "vfb.vfb_enable=1 vfb.videomemorysize=16777216 cirrus.modeset=1 "
                  "video=VGA-1:640x480")
AGENT_UNIT = """[Unit]
After=basic.target
[Service]
ExecStart=/src/tests/vm/agent
"""


def obstacle():
    """Why the guest can't run here, or None."""
    missing = [name for name in PROGRAMS if not shutil.which(name, path=kernel.TOOLS)]
    if missing:
        return f"{', '.join(missing)} missing: run `make deps test`"
    if not Path("/usr/lib64/ld-linux-x86-64.so.2").exists():
        return "it runs the host's programs, so the host must be x86-64 with a merged /usr"
    return None if kernel.TREE.exists() else "its kernel is missing: run `make deps test`"


def build_initrd(work):
    root = work / "root"
    shutil.copytree(kernel.TREE / "lib", root / "lib")
    for folder in ("bin", "dev", "proc", "sys", "payload/etc/systemd/system"):
        (root / folder).mkdir(parents=True)
    shutil.copy(shutil.which("busybox"), root / "bin")
    shutil.copy(HERE / "init", root)
    (root / "boot-modules").write_text("\n".join(kernel.BOOT_MODULES) + "\n")
    payload = root / "payload"
    present = [name[1:] for name in HOST_FILES if Path(name).exists()]
    kernel.run("cp", "-RH", "--preserve=timestamps", "--parents", *present, payload, cwd="/")
    (payload / "etc/machine-id").write_text("0" * 31 + "1\n")
    (payload / "etc/systemd/system/agent.service").write_text(AGENT_UNIT)
    # Drivers are loaded when a test says so, and not by udevd.
    (payload / "etc/modprobe.d").mkdir()
    (payload / "etc/modprobe.d/cards.conf").write_text("".join(f"blacklist {c}\n" for c in CARDS))
    kernel.run("sh", "-c", "find . | cpio -o -H newc -R 0:0 --quiet >../initrd", cwd=root)
    return work / "initrd"


def listen(path):
    server = socket.socket(socket.AF_UNIX)
    server.bind(str(path))
    server.listen()
    server.settimeout(TIMEOUT)
    return server


def accept(server):
    with server:
        link = server.accept()[0]
    link.settimeout(TIMEOUT)
    return link.makefile("rw")


class Guest:
    def __init__(self, build, out, systemd=False):
        self.out = out
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder)
            agent, qmp = listen(work / "agent"), listen(work / "qmp")
            self.qemu = subprocess.Popen(self._command(build, work, systemd),
                                         stdin=subprocess.DEVNULL)
            try:
                self.qmp, self.agent = accept(qmp), accept(agent)
                self._call("qmp_capabilities")
                assert self.agent.readline().strip() == "ready", self.read("kernel.log")
            except BaseException:
                self.close()
                raise

    def _command(self, build, work, systemd):
        options = KERNEL_OPTIONS + " systemd.unit=agent.service systemd.show_status=0" * systemd
        command = ["qemu-system-x86_64", "-accel", "tcg", "-cpu", "max", "-m", "1024",
                   "-nodefaults", "-nic", "none", "-display", "none", "-no-reboot",
                   "-kernel", kernel.TREE / "vmlinuz", "-initrd", build_initrd(work),
                   "-append", options, "-serial", f"file:{self.out}/kernel.log",
                   "-serial", f"unix:{work}/agent", "-qmp", f"unix:{work}/qmp",
                   "-device", "virtio-tablet-pci"]
        for name, device in CARDS.items():
            command += ["-device", f"{device},id={name}"]
        shares = {"usr": "/usr", "src": HERE.parents[1], "build": build, "out": self.out}
        for tag, path in shares.items():
            command += ["-virtfs", f"local,path={path},mount_tag={tag},security_model=none,"
                        f"multidevs=remap,readonly={'off' if tag == 'out' else 'on'}"]
        return command

    def close(self):
        self.qemu.kill()
        self.qemu.wait()

    def _call(self, name, **arguments):
        print(json.dumps({"execute": name, "arguments": arguments}), file=self.qmp, flush=True)
        for reply in map(json.loads, self.qmp):
            assert "error" not in reply, reply
            if "return" in reply:
                return
        raise ConnectionError("QEMU has stopped")

    def attempt(self, script):
        """Runs it as root in `bash -e`, in /out. Gives its status and all that it printed."""
        (self.out / "script").write_text(script)
        print(file=self.agent, flush=True)
        status = self.agent.readline()
        assert status, self.read("kernel.log")
        return int(status), self.read("printed")

    def run(self, script):
        status, printed = self.attempt(script)
        assert status == 0, printed
        return printed

    def read(self, name):
        return (self.out / name).read_text(errors="replace")

    def picture(self, name):
        with Image.open(self.out / name) as image:
            return np.asarray(image.convert("RGB"))

    def monitor(self, card, head=0):
        """What the card's monitor shows, as an array of [y, x, channel]."""
        self._call("screendump", filename=f"{self.out}/monitor.ppm", device=card, head=head)
        return self.picture("monitor.ppm")

    def touch(self, x, y, down):
        """Puts the tablet's pen at that pixel of a monitor."""
        events = [{"type": "abs", "data": {"axis": axis, "value": int((at + 0.5) * 32768 / size)}}
                  for axis, at, size in (("x", x, WIDTH), ("y", y, HEIGHT))]
        events.append({"type": "btn", "data": {"down": down, "button": "left"}})
        self._call("input-send-event", events=events)

    def tap(self, x, y):
        self.touch(x, y, True)
        self.touch(x, y, False)

    def press(self, *chords):
        """Types each of them, as in press("alt-f2", "a", "ret")."""
        for chord in chords:
            keys = [{"type": "qcode", "data": key} for key in chord.split("-")]
            self._call("send-key", keys=keys, **{"hold-time": 10})
            time.sleep(0.05)
