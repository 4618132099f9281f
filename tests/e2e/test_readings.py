"""What a widget makes of a value, judged by `get` and by its pixels."""

import numpy as np
import pytest

from support.cli import stored
from support.tiles import picture, where


@pytest.fixture
def screen(start):
    return start(size="640x360")


@pytest.mark.parametrize("words, shown, severity", [
    ("value=99.9512|unit=%", "99.95 %", "ok"),
    ("value=88.3 °C|crit=80", "88.3 °C", "crit"),
    ("value=93,5|crit=90", "93.5", "crit"),
    ("value=+Inf|crit=2", "∞", "crit"),
    ("value=1234567|si=true|unit=MB", "1.23 TB", "ok"),
    ("value=12345e6", "12345e6", "ok"),
    ("value=1.2 s|warn=500|unit=ms", "1200 ms", "warn"),
    ("value=17179869184|as=bytes", "16 GiB", "ok"),
    ("value=3888123|as=duration", "45 d 0 h", "ok"),
    ("value=0|map=1=up:ok,0=down:crit", "down", "crit"),
    ("value=unavailable|unit=W", "–", "missing"),
])
def test_a_stat(daemon, words, shown, severity):
    assert daemon.cli("stat", "a", *words.split("|")).stderr == b""
    answer = daemon.ok("get", id="a")
    assert (answer["shown"], answer["severity"]) == (shown, severity)


def test_a_word_that_cannot_be_judged_does_not_look_healthy(daemon):
    assert b"warning" in daemon.cli("stat", "a", "value=hot", "crit=80").stderr
    assert daemon.ok("get", id="a")["severity"] == "unknown"


def drawn(screen, op, text):
    field = {"stat": {"value": text}, "text": {"text": text}, "table": {"rows": [[text]]}}[op]
    screen.batch([{"op": "clear"}, {"op": op, "id": "x", **field}])
    return screen.pixels()


@pytest.mark.parametrize("op", ["stat", "text", "table"])
def test_escape_codes_are_dropped(screen, op):
    coded = "\033[1;32mall\033(B \033]8;;http://a/\033\\fine\033]8;;\033\\"
    assert np.array_equal(drawn(screen, op, coded), drawn(screen, op, "all fine"))


@pytest.mark.parametrize("op", ["stat", "text", "table"])
@pytest.mark.parametrize("text", ["0x10", "9f3x2k", "a->b"])
def test_the_font_joins_and_swaps_no_characters(screen, op, text):
    """A zero-width non-joiner between the letters leaves a font nothing to combine."""
    plain, apart = (drawn(screen, op, each).astype(int) for each in (text, "\u200c".join(text)))
    swapped = drawn(screen, op, text.replace("x", "×").replace("->", "→"))
    assert abs(plain.sum() - apart.sum()) < abs(plain.sum() - swapped.sum()) / 4


def test_a_critical_tile_is_red_all_over_and_has_a_mark(screen):
    screen.ok("stat", id="a", value=1, crit=5, label="")
    healthy = picture(screen, "a").astype(int)
    screen.ok("stat", id="a", value=9)
    critical = picture(screen, "a").astype(int)
    assert (critical[..., 0] - healthy[..., 0] > 40).mean() > 0.8
    assert where(critical[:60, :60], "#ff5d5d").sum() > 50 > where(healthy, "#ff5d5d").sum()


def test_a_counter_shows_its_rate_and_a_reset_is_missing(timed):
    seen = []
    for count in 1000, 1500, 200, 210:
        timed.batch([{"op": "advance", "by": 10}, {"op": "stat", "id": "a", "value": count,
                                                   "rate": True}])
        seen.append(timed.ok("get", id="a")["shown"])
    assert seen == ["–", "50 /s", "–", "1 /s"]


def test_a_column_formats_judges_and_draws_bars(screen):
    screen.cli("table", "t", "file=-", "format=csv", "Use.bar=true", "Use.crit=90",
               stdin=b"Disk,Use\na,20%\nb,60%\n")
    assert screen.ok("get", id="t")["severity"] == "ok"
    lengths = sorted(set(where(screen.pixels(), "#4c9aff").sum(axis=1)))
    assert lengths[-1] / max(n for n in lengths if n < lengths[-1] / 2) == pytest.approx(3, abs=0.2)
    screen.ok("table", id="t", rows=[["a", "95%"]])
    assert screen.ok("get", id="t")["severity"] == "crit"


def test_rows_that_do_not_fit_take_turns(start):
    daemon = start("--clock", "2026-01-15T12:00:00Z", size="320x160")
    daemon.ok("table", id="t", rows=[[f"row {n}"] for n in range(20)],
              row_colors=[None] * 19 + ["#00ff00"])
    seen = []
    for _ in range(12):
        seen.append(where(daemon.pixels(), "#00ff00").any())
        daemon.advance(5)
    assert any(seen) and not all(seen)


def test_a_status_counts_and_answers_its_worst(daemon):
    daemon.ok("status", id="s", rows=[["a", "up"], ["b", "up"]])
    daemon.ok("status", id="s", name="c", value="down")
    answer = daemon.ok("get", id="s")
    assert (answer["shown"], answer["severity"]) == ("1 down, 2 up", "crit")
    daemon.ok("status", id="s", name="c")
    assert stored(daemon, "s")["rows"] == [["a", "up"], ["b", "up"]]


def test_a_log_shows_colours_in_the_theme_s_palette(screen):
    screen.ok("log", id="l", values=["\033[31m█ red", "█ still", "\033[0m█ plain"])
    rows = where(screen.pixels(), "#ff5d5d").any(axis=1)
    assert np.count_nonzero(np.diff(rows.astype(int)) == 1) == 2


def test_help_leaves_out_fields_that_do_nothing(cli):
    assert b"warn" in cli.run("help", "stat").stdout
    assert b"warn" not in cli.run("help", "clock").stdout
