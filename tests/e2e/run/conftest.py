import subprocess
from pathlib import Path

import pytest

from support.daemon import STOPPED_CLOCK
from support.screen_file import Run
from support.servers import Broker, WebServer


@pytest.fixture
def wall(tmp_path):
    return tmp_path / "wall.scanout"


@pytest.fixture
def run(wall):
    """Starts scanout run on a file with that text. Each must exit cleanly when the test ends."""
    runs = []

    def launch(daemon, text, *options, path=wall, env=None):
        if text is not None:
            path.write_text(text)
        runs.append(Run(daemon, path, *options, env=env))
        return runs[-1]

    yield launch
    for each in runs:
        each.stop()


@pytest.fixture
def driven(run):
    """The same, with run's clock stopped until the test moves it."""
    return lambda daemon, text, *options, **settings: run(daemon, text, *STOPPED_CLOCK, *options,
                                                          **settings)


@pytest.fixture
def web():
    with WebServer() as server:
        yield server


@pytest.fixture
def broker(tmp_path_factory):
    with Broker(tmp_path_factory.mktemp("broker")) as server:
        yield server


@pytest.fixture
def hanging_lookup(tmp_path):
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", tmp_path / "lookup.so",
                    Path(__file__).with_name("hanging_lookup.c")], check=True)
    return tmp_path / "lookup.so"
