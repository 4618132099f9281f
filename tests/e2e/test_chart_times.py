"""When a chart's samples were, and its time axis."""

import subprocess

import numpy as np
import pytest

from support.cli import Background, stored
from support.daemon import STOPPED_CLOCK, Daemon, wait_for

NOW = 1768478400
LINE = {"op": "chart", "id": "c", "style": "line", "colors": ["#00ff00"], "min": 0, "max": 100}


@pytest.fixture
def screen(start):
    return start(*STOPPED_CLOCK, size="640x360")


def green(daemon):
    pixels = daemon.pixels()[60:].astype(int)
    return pixels[..., 1] - pixels[..., 0] > 100


def extent(mask):
    found = np.flatnonzero(mask.any(axis=0))
    return found[0], found[-1]


def test_a_sample_has_the_time_of_its_arrival_less_its_age(screen):
    screen.cli("chart", "c", "5", "interval=1m", "age=10m")
    assert stored(screen, "c")["times"][0] == NOW - 600


def test_a_file_keeps_all_its_samples(daemon):
    daemon.cli("chart", "c", "file=-", stdin=subprocess.check_output(["seq", "361"]))
    assert len(stored(daemon, "c")["values"]) == 361


def test_times_give_a_time_axis_unless_told_not_to(screen):
    sent = {**LINE, "style": "points", "values": [50] * 3, "times": [NOW - 400, NOW - 300, NOW]}
    for timed, share in (None, 0.25), (False, 0.5):
        screen.ok(**sent, timed=timed)
        left, right = extent(green(screen))
        assert green(screen)[:, round(left + share * (right - left))].any()


def test_four_bars_take_the_whole_width(screen):
    screen.ok(**{**LINE, "style": "bars"}, values=[50] * 4)
    left, right = extent(green(screen))
    assert left < 100 and right > 580


def test_the_window_moves_on_by_itself(screen):
    screen.ok(**LINE, window="1h", values=[50] * 61,
              times=[NOW - 60 * n for n in range(60, -1, -1)])
    left, right = extent(green(screen))
    screen.advance(900)
    assert extent(green(screen)) == pytest.approx((left, right - (right - left) / 4), abs=3)


def test_a_jump_of_the_clock_keeps_each_sample_s_age(screen):
    for _ in range(30):
        screen.batch([{"op": "advance", "by": 60}, {**LINE, "window": "1h", "value": 50}])
    before = extent(green(screen))
    screen.ok("advance", wall=NOW + 400 * 86400)
    assert extent(green(screen)) == pytest.approx(before, abs=1)
    assert stored(screen, "c")["times"][-1] == NOW + 400 * 86400


def test_times_survive_a_dump_and_a_restart(start, tmp_path):
    daemon = start(*STOPPED_CLOCK, "--state", tmp_path / "state")
    daemon.ok(**LINE, window="1d", values=[1, 2, 3], times=[NOW - 5000, NOW - 70.5, NOW - 3])
    dump = daemon.cli("dump").stdout
    daemon.stop()
    later = "--clock", "2026-01-15T15:00:00Z"
    copy, restored = start(*later), start(*later, "--state", tmp_path / "state")
    copy.cli("send", stdin=dump)
    for each in copy, restored:
        assert stored(each, "c")["times"] == [NOW - 5000, NOW - 70.5, NOW - 3]


def test_a_feed_over_a_restart_puts_each_sample_at_its_time(build, tmp_path):
    first = Daemon(build, tmp_path)
    with Background(build / "scanout", "feed", "chart", "c", "interval=1s", env=first.env) as feed:
        feed.stdin.write(b"1\n")
        wait_for(lambda: stored(first, "c"))
        first.stop()
        feed.stdin.write(b"2\n3\n4\n")
        second = Daemon(build, tmp_path)
        try:
            wait_for(lambda: [4] in stored(second, "c").get("values", []))
            assert stored(second, "c")["values"] == [[2], [3], [4]]
        finally:
            second.stop()


@pytest.mark.slow
def test_a_day_fed_every_second_is_bounded_and_keeps_its_spike(start_plain):
    daemon = start_plain(*STOPPED_CLOCK, size="640x360")
    daemon.ok(**LINE, window="1d")
    memory = []
    for hour in range(48):
        daemon.batch(command for second in range(3600) for command in (
            {"op": "advance", "by": 1},
            {"op": "chart", "id": "c", "value": 95 if (hour, second) == (35, 3599) else 10}))
        memory.append(daemon.stats()["memory"])
    assert max(memory[24:]) < 1.1 * max(memory[:24])
    assert len(str(daemon.scene())) < 300_000
    left, right = extent(green(daemon))
    assert np.mean(extent(green(daemon)[:60])) == pytest.approx((left + right) / 2, abs=4)

    # A pixel is about 150 seconds wide, so ten minutes move the picture a few times.
    frames = daemon.stats()["frames"]
    for _ in range(600):
        daemon.advance(1)
    assert 2 <= daemon.stats()["frames"] - frames <= 8
