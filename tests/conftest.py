"""Fixtures for every kind of test, and the closing count."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from support.cli import Cli
from support.daemon import STOPPED_CLOCK, Daemon
from support.machine import sanitizer_obstacle, unavailable


def pytest_addoption(parser):
    parser.addoption("--build", action="append", type=Path,
                     help="the build folder (default: build); repeat it for one with sanitizers")


def pytest_configure(config):
    """Programs inherit signals that are ignored or blocked, as they are under nohup or after &."""
    for number in signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM:
        # A handler keeps this process as it was, and the programs that it starts get the default.
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *arguments: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])


def builds(config):
    return [path.resolve() for path in config.getoption("build") or [config.rootpath / "build"]]


def builds_for(test):
    """Unit tests are cheap, and run on every build. The others run once, so that CI ends in time:
    under the sanitizers, unless they are slow or the sanitizers cannot start."""
    given = builds(test.config)
    if test.path.parent.name == "unit":
        return given
    use_plain = test.get_closest_marker("slow") or sanitizer_obstacle(given[-1])
    return given[:1] if use_plain else given[-1:]


def pytest_generate_tests(metafunc):
    if "build" in metafunc.fixturenames:
        params = [pytest.param(path, id=path.name, marks=pytest.mark.skipif(
            bool(sanitizer_obstacle(path)), reason=sanitizer_obstacle(path)))
            for path in builds_for(metafunc.definition)]
        metafunc.parametrize("build", params, scope="session")


def pytest_collection_modifyitems(items):
    """A guest's tests all go to one worker, so they start first and the short ones fill in."""
    items.sort(key=lambda item: item.path.parent.name not in ("vm", "portability"))


@pytest.fixture(scope="session")
def plain_build(pytestconfig):
    """The build without sanitizers, for tests that run once or watch memory."""
    return builds(pytestconfig)[0]


@pytest.fixture(scope="session")
def package(plain_build):
    found = sorted(plain_build.glob("scanout_*.deb"))
    if not found:
        unavailable("there is no package: run `make deps deb`")
    return found[-1]


@pytest.fixture(scope="session")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locale")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    env = {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env={**os.environ, **env}) == b",\n"
    return env


def launcher(build, folders):
    daemons = []

    def launch(*options, **settings):
        daemons.append(Daemon(build, folders.mktemp("d"), *options, **settings))
        return daemons[-1]

    yield launch
    for daemon in daemons:
        daemon.stop()


@pytest.fixture
def start(build, tmp_path_factory):
    """Starts daemons, once for each build. Each must exit cleanly when the test ends."""
    yield from launcher(build, tmp_path_factory)


@pytest.fixture
def start_plain(plain_build, tmp_path_factory):
    yield from launcher(plain_build, tmp_path_factory)


@pytest.fixture
def daemon(start):
    return start()


@pytest.fixture
def timed(start):
    """A daemon whose clock stands still until `advance` moves it."""
    return start(*STOPPED_CLOCK)


@pytest.fixture
def cli(build, tmp_path_factory):
    return Cli(build, tmp_path_factory.mktemp("c"))


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        def count(*kinds):
            return sum(len(reporter.stats.get(kind, [])) for kind in kinds)
        skipped = f", {count('skipped')} skipped" if count("skipped") else ""
        print(f"{count('passed')} passed, {count('failed', 'error')} failed{skipped}")
