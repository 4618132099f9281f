"""The Python module, installed by pip outside the checkout, against a real daemon."""

import importlib
import inspect
import io
import math
import shutil
import subprocess
import sys
import typing
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.cli import stored
from support.daemon import TIMEOUT, Daemon, wait_for

SOURCE = Path(__file__).parents[2] / "client/python"

pytestmark = pytest.mark.xdist_group("python")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    shutil.copytree(SOURCE, folder / "source")
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-index",
                    "--no-build-isolation", "--no-compile", "--target", folder / "site",
                    folder / "source"], check=True, timeout=TIMEOUT)
    shutil.rmtree(folder / "source")
    return folder / "site"


@pytest.fixture(scope="module")
def scanout(site):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        module = importlib.import_module("scanout")
    assert site in Path(module.__file__).parents
    return module


@pytest.fixture
def screen(scanout, start_plain):
    daemon = start_plain()
    with scanout.Screen(daemon.path) as opened:
        opened.daemon = daemon
        yield opened


def test_the_generated_methods_are_current(plain_build):
    generated = (plain_build / "manual/ops.py").read_text()
    assert (SOURCE / "scanout/_ops.py").read_text() == generated, "run make python-ops"


def test_it_draws_with_no_other_package(site, start_plain):
    daemon = start_plain()
    program = "from scanout import Screen; Screen().gauge('cpu', 42, label='CPU')"
    subprocess.run([sys.executable, "-S", "-W", "error", "-c", program], cwd=site, env=daemon.env,
                   check=True, timeout=TIMEOUT)
    assert stored(daemon, "cpu") == {"op": "gauge", "id": "cpu", "value": 42, "label": "CPU"}


@pytest.mark.slow
def test_mypy_knows_its_types(site, tmp_path):
    (tmp_path / "user.py").write_text("""from scanout import Screen
with Screen().batch() as batch:
    batch.chart("c", [1.5, None], label="C", ttl=60)
    batch.gauge(42)
""")
    done = subprocess.run(["mypy", "--strict", "user.py"], cwd=tmp_path, text=True,
                          env={"PYTHONPATH": str(site), "PATH": "/usr/bin:/usr/local/bin"},
                          capture_output=True, timeout=TIMEOUT)
    assert done.stdout.startswith("user.py:4: error") and "Found 1 error" in done.stdout


def test_pythons_values(screen, tmp_path):
    for sample in [1, math.nan, np.float32(2.5), None, Decimal("3"), math.inf]:
        screen.chart("one", sample)
    assert stored(screen.daemon, "one")["values"] == [[1], [None], [2.5], [None], [3], [None]]
    screen.chart("two", values=np.array([[1, math.nan], [3, 4]]), ttl=timedelta(minutes=2))
    assert stored(screen.daemon, "two")["values"] == [[1, None], [3, 4]]
    assert screen.get("two")["object"]["ttl"] == 120
    screen.table("t", rows=(row for row in [("a\udcff", math.nan)]), label="T")
    screen.set("t", label=None)
    assert stored(screen.daemon, "t") == {"op": "table", "id": "t", "rows": [["a?", None]]}
    screen.clear()
    Image.new("RGB", (4, 4), "red").save(tmp_path / "p.png")
    screen.image(data=tmp_path / "p.png")
    screen.send("image", data=(tmp_path / "p.png").read_bytes(), x=4)
    picture = Image.open(io.BytesIO(screen.png(w=9, h=4))).convert("RGB")
    assert [picture.getpixel((x, 2)) for x in (1, 6, 8)] == [(255, 0, 0), (255, 0, 0), (0, 0, 0)]
    with pytest.raises(TypeError):
        screen.stat("s", object())


def test_errors_are_exceptions(scanout, screen, tmp_path):
    for fields, code, field in [({"r": -3}, "bad_value", "r"), ({"r": math.nan}, "bad_value", "r"),
                                ({"r": 3, "colour": "red"}, "unknown_field", "colour")]:
        with pytest.raises(scanout.CommandError, match=field) as caught:
            screen.circle(**fields)
        assert (caught.value.code, caught.value.field) == (code, field)
    assert screen.info()["width"] == 160
    with pytest.raises(scanout.DaemonError, match="start scanoutd"):
        scanout.Screen(tmp_path / "none", wait=0).ping()


def test_a_batch_is_one_frame(scanout, screen):
    frames = screen.daemon.stats()["frames"]
    with screen.batch() as batch:
        batch.fill(color="red")
        with screen.batch():
            screen.rect("r", w=9, h=9, color="blue")
        colour = screen.read(x=2, y=2)
        assert screen.daemon.stats()["frames"] == frames
    assert screen.daemon.stats()["frames"] == frames + 1 and colour["color"] == "#0000ff"
    with pytest.raises(ZeroDivisionError), screen.batch():
        screen.clear()
        screen.stat("s", 1 / 0)
    with pytest.raises(scanout.CommandError) as caught, screen.batch():
        screen.clear()
        screen.circle(r=-1)
    assert caught.value.index == 1 and screen.list()["ids"] == ["r"]


def test_threads_get_their_own_replies(screen):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: screen.ping(seq=n)["seq"], range(200))) == list(range(200))


def test_commands_and_events_outlast_a_restart(scanout, plain_build, tmp_path):
    first = Daemon(plain_build, tmp_path)
    with scanout.Screen(first.path) as screen, screen.events("stale", timeout=0.05) as events:
        def stale_ids(name):
            for attempt in range(1000):
                screen.stat(f"{name}{attempt}", 1, ttl=1, age=2)
                if found := [(event.name, event.id[0]) for event in events]:
                    return set(found)

        assert list(events) == [] and stale_ids("a") == {("stale", "a")}
        first.kill()
        second = Daemon(plain_build, tmp_path)
        try:
            assert stale_ids("b") - {("stale", "a")} == {("stale", "b")}
        finally:
            second.stop()


def test_ask_returns_the_answer_or_none(screen):
    with ThreadPoolExecutor() as pool:
        for part, wanted in ("OK", "OK"), ("Cancel", None):
            answer = pool.submit(screen.ask, "Sure?")
            wait_for(lambda: screen.daemon.ask({"op": "tap", "part": part})["ok"])
            assert answer.result(TIMEOUT) == wanted


def test_it_has_the_version_of_the_programs(scanout, site, plain_build):
    for program in "scanout", "scanoutd", "scanout-runner":
        words = subprocess.check_output([plain_build / program, "--version"], text=True).split()
        assert words[1] == scanout.__version__
    assert (site / f"scanout-{scanout.__version__}.dist-info").exists()


def test_its_type_hints_can_be_evaluated(scanout):
    for name in scanout.__all__:
        kind = getattr(scanout, name)
        for member in [kind, *dict(inspect.getmembers(kind, inspect.isfunction)).values()]:
            typing.get_type_hints(member)
    assert typing.get_type_hints(scanout.Screen.timeline)["return"] == dict[str, typing.Any]
