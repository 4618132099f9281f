"""The agenda and the month, under a driven clock, and the screen's words in other languages."""

import calendar
import random
import re
import subprocess
from datetime import date, datetime, time, timedelta, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from support.tiles import where

DAEMON = Path(__file__).parents[2] / "daemon"
FAMILY = [
    ["2026-12-31T20:00+01:00", "2027-01-01T01:00+01:00", "Party", "Next door", "Anna"],
    ["2026-12-30T13:45+01:00", "2026-12-30T14:30+01:00", "Dentist", None, "Anna"],
    ["2026-12-22", "2027-01-05", "Holidays", "", "Kids"],
    ["2027-01-02", None, "Birthday"],
    ["2026-12-29", "2026-12-30", "Over"],
]


@pytest.fixture
def at(start):
    def launch(moment, zone="Europe/Berlin"):
        return start("--clock", moment, size="480x480", env={"TZ": zone})
    return launch


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    """Only the parts that the daemon reads, since the rules for sorting take seconds to build."""
    folder = tmp_path_factory.mktemp("locales")
    for name in ("de_DE", "fr_FR", "es_ES", "en_US"):
        parts = {"LC_CTYPE": "POSIX", "LC_NUMERIC": name, "LC_TIME": name}
        source = "".join(f'{part}\ncopy "{of}"\nEND {part}\n' for part, of in parts.items())
        subprocess.run(["localedef", "-c", "--quiet", "-f", "UTF-8", folder / f"{name}.UTF-8"],
                       input=source.encode())
    return str(folder)


@pytest.fixture
def abroad(start_plain, locales):
    """glibc leaks a little when LOCPATH is set, so these daemons have no sanitizers."""
    def launch(moment):
        return start_plain("--clock", moment, size="480x480",
                           env={"TZ": "Europe/Berlin", "LOCPATH": locales})
    return launch


def listed(daemon):
    return [tuple(event.values()) for event in daemon.ok("get", id="a")["events"]]


def test_an_agenda_moves_on_over_the_new_year(at):
    daemon = at("2026-12-30T14:05:00+01:00")
    daemon.ok("agenda", id="a", rows=FAMILY)
    assert listed(daemon) == [
        ("Today", "All day", "Holidays", "day 9 of 14"),
        ("Today", "Now", "Dentist", "until 14:30"),
        ("Tomorrow", "20:00", "Party", "until Fri 1 Jan 01:00 · Next door"),
        ("Sat 2 Jan", "All day", "Birthday", "")]
    daemon.advance(34 * 3600)
    assert listed(daemon) == [
        ("Today", "All day", "Holidays", "day 11 of 14"),
        ("Today", "Now", "Party", "until 01:00 · Next door"),
        ("Tomorrow", "All day", "Birthday", "")]
    daemon.ok("agenda", id="a", days=1)
    assert len(listed(daemon)) == 2


def expected_entries(events, now, zone):
    """The day, time and title of each event that is not over, by Python's own zones."""
    today = now.astimezone(zone).date()
    entries = []
    for index, (start, end) in enumerate(events):
        whole = not isinstance(start, datetime)
        if whole:
            start, end = (datetime.combine(day, time(), zone) for day in (start, end))
        first = start.astimezone(zone)
        last = (end - timedelta(seconds=1)).astimezone(zone).date()
        if end.timestamp() > now.timestamp():
            day = max(first.date(), today)
            all_day = whole or first.date() < today < last
            name = {0: "Today", 1: "Tomorrow"}.get((day - today).days, f"{day:%a %-d %b}")
            when = "All day" if all_day else "Now" if start <= now else f"{first:%H:%M}"
            entries.append(((day, not all_day, start.timestamp(), not whole, index),
                            (name, when, str(index))))
    return [entry for _, entry in sorted(entries)]


@pytest.mark.parametrize("name, first", [
    ("Europe/Berlin", "2026-03-28"), ("Europe/Berlin", "2026-10-24"),
    ("America/New_York", "2026-12-30"), ("America/Santiago", "2026-04-03"),
    ("America/Santiago", "2026-09-04")])
def test_an_agenda_is_right_over_midnight_and_changes_of_the_clocks(at, name, first):
    zone, rng = ZoneInfo(name), random.Random(first)
    now = datetime.fromisoformat(first).replace(hour=6, tzinfo=timezone.utc)
    events = []
    for _ in range(14):
        start = now + timedelta(hours=rng.randrange(80))
        events.append((start, start + timedelta(hours=rng.choice([1, 2, 9, 50])))
                      if rng.random() < 0.7 else
                      (start.date(), start.date() + timedelta(days=rng.choice([1, 3]))))
    rows = [[start.isoformat(), end.isoformat(), str(i)] for i, (start, end) in enumerate(events)]
    daemon = at(now.isoformat(), name)
    daemon.ok("agenda", id="a", rows=rows)
    for hour in range(72):
        daemon.advance(3600)
        now += timedelta(hours=1)
        assert [entry[:3] for entry in listed(daemon)] == expected_entries(events, now, zone)
        if hour % 6 == 0:
            by_itself = daemon.pixels()
            daemon.ok("agenda", id="a", rows=rows)
            assert np.array_equal(by_itself, daemon.pixels())


def test_a_bad_row_is_reported_and_costs_no_other(at):
    daemon = at("2026-12-30T14:05:00+01:00")
    reply = daemon.ok("agenda", id="a", rows=[["soon", "", "Vague"], [], *FAMILY,
                                              ["2027-01-03", "2027-01-02", "Backwards"]])
    assert "Vague" in str(reply["warning"]) and len(listed(daemon)) == 4
    assert daemon.ok("get", id="a")["severity"] == "unknown"


def test_each_calendar_has_a_colour_which_outlasts_a_dump(at):
    daemon, twin = at("2026-12-30T14:05:00+01:00"), at("2026-12-30T14:05:00+01:00")
    for op in ("agenda", "calendar"):
        daemon.ok(op, id="a", rows=FAMILY)
        assert not where(daemon.pixels(), "#ff00c8").any()
        daemon.cli("set", "a", "kids.color=#ff00c8")
        assert where(daemon.pixels(), "#ff00c8").any()
    twin.batch(daemon.ok("dump")["commands"])
    assert np.array_equal(twin.pixels(), daemon.pixels())


@pytest.mark.parametrize("locale, first_weekday", [(None, 0), ("de_DE", 0), ("en_US", 6)])
def test_a_month_has_the_locale_s_weeks_and_counts_each_day_s_events(abroad, locale, first_weekday):
    daemon = abroad("2026-12-31T23:59:00+01:00")
    daemon.batch([dict(op="theme", locale=locale), dict(op="calendar", id="c", rows=FAMILY)])
    for year, month in ((2026, 12), (2027, 1)):
        days = daemon.ok("get", id="c")["days"]
        weeks = calendar.Calendar(first_weekday).itermonthdates(year, month)
        assert list(days) == [day.isoformat() for day in weeks]
        assert [days[str(date(2026, 12, 29) + timedelta(i))] for i in range(5)] == [2] * 5
        before = daemon.pixels()
        daemon.advance(61)
        assert np.array_equal(before, daemon.pixels()) == (month == 1)
    assert days["2027-01-04"] == 1 and days["2027-01-05"] == 0


@pytest.mark.parametrize("locale, words", [
    ("de_DE", ["Heute", "Ganztags", "Tag 9 von 14", "20:00", "Morgen", "vor 5 min"]),
    ("fr_FR", ["Aujourd’hui", "Journée", "jour 9 sur 14", "20:00", "Demain", "il y a 5 min"]),
    ("es_ES", ["Hoy", "Todo el día", "día 9 de 14", "20:00", "Mañana", "hace 5 min"]),
    ("en_US", ["Today", "All day", "day 9 of 14", "8:00 PM", "Tomorrow", "5 min ago"])])
def test_words_follow_the_locale(abroad, locale, words):
    daemon = abroad("2026-12-30T14:05:00+01:00")
    daemon.batch([dict(op="theme", locale=locale), dict(op="agenda", id="a", rows=FAMILY),
                  {"op": "stat", "id": "day", "value": "2026-12-31", "as": "day"},
                  {"op": "stat", "id": "ago", "value": "2026-12-30T13:00Z", "as": "ago"}])
    (day, when, _, detail), _, party, _ = listed(daemon)
    shown = [daemon.ok("get", id=name)["shown"] for name in ("day", "ago")]
    assert [day, when, detail, party[1], *shown] == words


def test_every_phrase_is_translated_with_the_same_conversions():
    """A translation is a format for printf, so one with other conversions would crash."""
    table = (DAEMON / "format/translation.c").read_text().split("phrases[]")[1].split("};")[0]
    rows = [re.findall(r'"([^"]*)"', row) for row in re.findall(r"{\"[^}]*}", table)]
    for row in rows:
        assert len(row) == 4 and len({tuple(re.findall(r"%z?.", text)) for text in row}) == 1, row
    used = {phrase for path in DAEMON.rglob("*.c")
            for phrase in re.findall(r'translate\([^,;]*,\s*"([^"]*)"', path.read_text())}
    untranslated = used - {row[0] for row in rows}
    assert used and not untranslated


@pytest.mark.parametrize("theme", ["dark", "paper"])
def test_both_stay_within_a_box_of_any_size(at, theme):
    daemon, rng = at("2026-12-30T14:05:00+01:00"), random.Random(4)
    daemon.ok("theme", name=theme)
    empty = daemon.pixels()
    for _ in range(40):
        w, h = (round(2 ** rng.uniform(0, 8.7)) for _ in range(2))
        daemon.ok(rng.choice(["agenda", "calendar"]), id="a", x=20, y=20, w=w, h=h, rows=FAMILY)
        changed = (daemon.pixels() != empty).any(axis=2)
        changed[20:20 + h, 20:20 + w] = False
        assert not changed.any(), (w, h)
