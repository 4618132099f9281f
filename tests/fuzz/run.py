"""Runs one fuzzer from its seeds: run.py BUILD NAME [LIBFUZZER-OPTION...]

A file in seeds/NAME holds one seed, or several with a line of "====" between any two. An input that
once found a fault stays there. What a run learns or finds goes to BUILD/corpus and BUILD/found.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
NAMES = sorted(path.stem for path in HERE.glob("*.c") if path.stem != "rig")


def saved_state(folder):
    """The state that a release wrote, in the form that state.c takes."""

    manifest, parts = (folder / "manifest.json").read_bytes(), []
    for name in re.findall(rb"[0-9a-f]{16}\.\w+", manifest):
        parts.append((folder / name.decode()).read_bytes())
        manifest = manifest.replace(name, b"@%d" % len(parts))
    return b"\n--\n".join([manifest, *parts])


def seeds(name):
    found = [seed for path in sorted((HERE / "seeds" / name).iterdir())
             for seed in path.read_bytes().removesuffix(b"\n").split(b"\n====\n")]
    states = sorted(HERE.parent.glob("e2e/state/format-*")) if name == "state" else []
    return [*found, *map(saved_state, states)]


def command(build, name, work):
    """Lays out the seeds in `work`, and returns the fuzzer's command."""
    corpus, found = work / "corpus" / name, work / "found"
    for folder in corpus, found:
        folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(name)):
        (corpus / f"seed-{number}").write_bytes(seed)
    # Leaks are looked for once, at the end: a look after each input takes longer than the input.
    return [build / f"fuzz-{name}", corpus, f"-dict={HERE}/words.dict", "-max_len=4096",
            "-timeout=60", "-detect_leaks=0", f"-artifact_prefix={found}/{name}-"]


if __name__ == "__main__":
    build = Path(sys.argv[1])
    environment = {"UBSAN_OPTIONS": "print_stacktrace=1", **os.environ}
    sys.exit(subprocess.run([*command(build, sys.argv[2], build), *sys.argv[3:]],
                            env=environment).returncode)
