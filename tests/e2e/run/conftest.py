import pytest

from support.screen_file import Run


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
