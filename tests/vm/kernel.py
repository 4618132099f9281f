"""Debian's kernel for the guest: downloaded and unpacked into ~/.cache, never installed.

`make deps test` runs this file, so that the tests need no network.
"""

import fcntl
import lzma
import os
import re
import shutil
import subprocess
import tempfile
import zlib
from pathlib import Path

# The first that apt knows. Both are Linux 6.12: the one on Debian 12, the other on Debian 13.
PACKAGES = ["linux-image-6.12-amd64", "linux-image-amd64"]
BOOT_MODULES = ["virtio_pci", "9pnet_virtio", "9p", "overlay", "virtio_input", "evdev"]
MODULES = BOOT_MODULES + ["bochs", "virtio_gpu", "cirrus", "vfb", "vgem", "uinput", "autofs4"]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "scanout"
TREE = CACHE / f"kernel-{zlib.crc32(' '.join(PACKAGES + MODULES).encode()):08x}"
# depmod and modprobe are not on an ordinary user's path.
TOOLS = os.environ["PATH"] + ":/usr/sbin:/sbin"


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True,
                          env={**os.environ, "PATH": TOOLS, "LC_ALL": "C"}, **options).stdout


def unpack(work):
    """Keeps the image, and only the modules that the guest loads."""
    found = re.search(r"Depends: (linux-image-\S+)", run("apt-cache", "depends", *PACKAGES))
    if not found:
        raise FileNotFoundError(f"apt knows no {' or '.join(PACKAGES)}")
    run("apt-get", "-qq", "-o", "APT::Sandbox::User=root", "download", found[1], cwd=work)
    full, slim = work / "full", work / "slim"
    run("dpkg-deb", "-x", next(work.glob("*.deb")), full)
    if not (full / "lib").exists():
        (full / "lib").symlink_to("usr/lib")
    modules = next((full / "lib/modules").iterdir())
    run("depmod", "-b", full, modules.name)
    needed = run("modprobe", "-d", full, "-S", modules.name, "--show-depends", "-a", *MODULES)
    for source in map(Path, [*re.findall(r"insmod (\S+)", needed), *modules.glob("modules.*")]):
        target = slim / source.relative_to(full)
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.suffix == ".xz":  # An emulated processor would take seconds to unpack them.
            target.with_suffix("").write_bytes(lzma.decompress(source.read_bytes()))
        else:
            shutil.copy(source, target)
    run("depmod", "-b", slim, modules.name)
    shutil.copy(next((full / "boot").glob("vmlinuz-*")), slim / "vmlinuz")
    return slim


def fetch():
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not TREE.exists():
            with tempfile.TemporaryDirectory(dir=CACHE) as work:
                unpack(Path(work)).rename(TREE)


if __name__ == "__main__":
    try:
        fetch()
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"cannot fetch the guest's kernel: {error}")
