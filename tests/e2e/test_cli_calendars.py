"""format=ics, against python3-recurring-ical-events and, where they differ, RFC 5545."""

import datetime
import json
import random
import re
import warnings
from pathlib import Path
from zoneinfo import ZoneInfo

import icalendar
import pytest
import pytz
import recurring_ical_events
from dateutil.rrule import rrulestr

SHARED = Path(__file__).parents[3] / "shared/data/calendars"
ZONES = ["Europe/Berlin", "America/Los_Angeles", "Australia/Sydney"]
DAYS = "MO TU WE TH FR SA SU".split()
BERLIN = "TZID=Europe/Berlin"
OUTLOOK_ZONE = """BEGIN:VTIMEZONE
TZID:Customized Time Zone
BEGIN:STANDARD
DTSTART:16010101T030000
TZOFFSETFROM:+0200
TZOFFSETTO:+0100
RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=10
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:+0100
TZOFFSETTO:+0200
RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE
"""


def event(*lines, title="x", uid=None):
    return "\n".join(["BEGIN:VEVENT", f"UID:{uid or title}", f"SUMMARY:{title}", *lines,
                      "END:VEVENT\n"])


def calendar(*parts):
    return "BEGIN:VCALENDAR\nVERSION:2.0\n" + "".join(parts) + "END:VCALENDAR\n"


def read(cli, text, *options, zone="Europe/Berlin", since="2026-01-01", until="2027-01-01"):
    """The rows, and the warning."""
    cli.env["TZ"] = zone
    done = cli.run("--print", "table", "t", "file=-", "format=ics", f"since={since}",
                   f"until={until}", *options, stdin=text)
    return json.loads(done.stdout)["rows"], done.stderr.decode()


def starts(cli, *parts, **settings):
    rows, warning = read(cli, calendar(*parts), **settings)
    assert not warning
    return [row[0] for row in rows]


def second_opinion(text, zone, since, until):
    """Rows of start, end and title, written as scanout writes them."""
    def write(time):
        if not isinstance(time, datetime.datetime):
            return time.isoformat()
        time = time if time.tzinfo else time.replace(tzinfo=ZoneInfo(zone))
        return time.astimezone(datetime.timezone.utc).astimezone(ZoneInfo(zone)).isoformat()

    def end_of(each):
        """By RFC 5545, 3.6.1, a date with no end lasts a day."""
        start, end = each["DTSTART"].dt, each["DTEND"].dt
        return end + datetime.timedelta(start == end and not isinstance(end, datetime.datetime))

    def midnight(date):
        return pytz.timezone(zone).localize(datetime.datetime.fromisoformat(date))

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found = recurring_ical_events.of(icalendar.Calendar.from_ical(text)).between(
            midnight(since), midnight(until))
    return sorted([write(each["DTSTART"].dt), write(end_of(each)), str(each["SUMMARY"])]
                  for each in found if each.get("STATUS") != "CANCELLED")


def compare(cli, text, zone, since, until):
    rows, warning = read(cli, text, zone=zone, since=since, until=until)
    assert not warning
    assert sorted(row[:3] for row in rows) == second_opinion(text, zone, since, until)
    return rows


@pytest.mark.parametrize("name", [path.name for path in sorted(SHARED.glob("*.ics"))])
def test_calendars_of_a_peer(cli, name):
    text = (SHARED / name).read_text()
    year = int(re.search(r"BEGIN:VEVENT.*?DTSTART[^\n]*:(\d{4})", text, re.DOTALL)[1])
    # The second opinion takes a list of cities for no zone, and then misses an UNTIL in UTC.
    known = re.sub('"Amsterdam, [^"]*"', "Europe/Amsterdam", text)
    known = known if "VCALENDAR" in known else calendar(known + "\n")
    for zone in ZONES:
        period = {"since": f"{year - 1}-12-01", "until": f"{year + 2}-01-01"}
        rows, warning = read(cli, text, zone=zone, **period)
        assert rows and not warning
        assert sorted(row[:3] for row in rows) == second_opinion(known, zone, **period)


def random_rule(chance):
    frequency = chance.choice(["DAILY", "WEEKLY", "WEEKLY", "MONTHLY", "MONTHLY", "YEARLY"])
    parts = [f"FREQ={frequency}", f"INTERVAL={chance.choice([1, 1, 2, 3, 5])}",
             "WKST=" + chance.choice(["MO", "SU"])]
    days = chance.sample(DAYS, chance.randint(1, 4))
    is_long = frequency in ("MONTHLY", "YEARLY")
    parts += chance.choice([
        [], ["BYDAY=" + ",".join(days)],
        *([[f"BYDAY={chance.choice([1, 2, 4, -1, -2])}{days[0]}"],
           [f"BYMONTHDAY={chance.choice([1, 13, 29, 31, -1, -3])}"],
           ["BYDAY=" + ",".join(days), f"BYSETPOS={chance.choice([1, 3, -1])}"],
           [f"BYDAY={days[0]}", "BYMONTHDAY=8,9,10,11,12,13,14"]] if is_long else []),
        *([[f"BYYEARDAY={chance.choice([1, 60, 366, -1])}"],
           [f"BYWEEKNO={chance.choice([2, 20, -2])}", f"BYDAY={days[0]}"]]
          if frequency == "YEARLY" else [])])
    if chance.random() < 0.3 and "NO=" not in "".join(parts) and "YEARDAY" not in parts[-1]:
        parts.append("BYMONTH=" + ",".join(map(str, [3, *chance.sample(range(4, 13), 2)])))
    return ";".join(parts)


def random_event(chance, number):
    """Its start is one of its rule's times, since RFC 5545 leaves any other undefined."""
    rule = random_rule(chance)
    start = datetime.datetime(2024, 1, 1, chance.choice([0, 4, 9, 18, 23]), 30)
    start += datetime.timedelta(days=chance.randrange(900))
    times = list(rrulestr(rule + ";UNTIL=20290101", dtstart=start).xafter(start, 40, inc=True))
    if not times:
        return ""
    kind = chance.choice([";VALUE=DATE", "", "Z", *(f";TZID={zone}" for zone in ZONES)])

    def line(name, time):
        written = time.strftime("%Y%m%d" if "DATE" in kind else "%Y%m%dT%H%M%S")
        return f"{name}:{written}Z" if kind == "Z" else f"{name}{kind}:{written}"

    length = datetime.timedelta(days=chance.randint(1, 3)) if "DATE" in kind else (
        datetime.timedelta(minutes=25))
    rule += chance.choice(["", f";COUNT={chance.randint(1, 40)}",
                           f";UNTIL={times[-1]:%Y%m%d}" if "DATE" in kind else ""])
    lines = [line("DTSTART", times[0]), line("DTEND", times[0] + length), f"RRULE:{rule}"]
    changed = chance.sample(times, min(3, len(times)))
    text = event(*lines, *(line("EXDATE", time) for time in changed[1:]), title=f"e{number}")
    moved = changed[0] + datetime.timedelta(days=chance.randint(-9, 9))
    return text + event(line("RECURRENCE-ID", changed[0]), line("DTSTART", moved),
                        line("DTEND", moved + length), title=f"moved {number}", uid=f"e{number}")


@pytest.mark.parametrize("zone", ZONES)
def test_seeded_rules(cli, zone):
    chance = random.Random(zone)
    text = calendar(*(random_event(chance, number) for number in range(70)))
    rows, warning = read(cli, text, zone=zone, since="2025-11-20", until="2027-02-10")
    # The second opinion loses some occurrences on the first and last days that it is asked for.
    expected = [row for row in second_opinion(text, zone, "2025-11-10", "2027-02-20")
                if "2025-11-20" <= row[0] < "2027-02-10"]
    assert not warning and len(rows) > 800
    assert sorted(row[:3] for row in rows if row[0] >= "2025-11-20") == expected


@pytest.mark.parametrize("rule", [
    "FREQ=HOURLY;INTERVAL=7;BYDAY=MO,SA", "FREQ=MINUTELY;INTERVAL=50;BYHOUR=9,17;BYMONTHDAY=5",
    "FREQ=SECONDLY;INTERVAL=20;BYHOUR=9;BYMINUTE=0,59;BYYEARDAY=5,200",
    "FREQ=DAILY;BYHOUR=9,20;BYMINUTE=0,30;BYSETPOS=1,-1;COUNT=9",
    "FREQ=HOURLY;BYMINUTE=0,15;BYMONTH=1;COUNT=70", "FREQ=WEEKLY;BYDAY=MO,WE,FR;BYSETPOS=1,-1"])
def test_several_times_a_day(cli, rule):
    """The second opinion keeps one a day, so these are held to the library that is under it."""
    start = datetime.datetime(2026, 1, 5, 9)
    expected = rrulestr(rule, dtstart=start).between(start, datetime.datetime(2027, 1, 1), True)
    assert starts(cli, event("DTSTART:20260105T090000Z", f"RRULE:{rule}"), zone="UTC") == [
        time.isoformat() + "+00:00" for time in expected]


def test_the_start_counts_as_the_first_time_even_if_the_rule_lacks_it(cli):
    """RFC 5545, 3.3.10. The second opinion gives one more."""
    assert starts(cli, event("DTSTART;VALUE=DATE:20260106", "RRULE:FREQ=WEEKLY;BYDAY=MO;COUNT=2")
                  ) == ["2026-01-06", "2026-01-12"]


def test_skipped_and_repeated_times(cli):
    """RFC 5545, 3.3.5. The second opinion takes the later of two equal times."""
    assert starts(cli, event(f"DTSTART;{BERLIN}:20260329T023000",
                             f"RDATE;{BERLIN}:20261025T023000")) == [
        "2026-03-29T03:30:00+02:00", "2026-10-25T02:30:00+02:00"]


def test_a_day_of_duration_follows_the_wall_and_hours_do_not(cli):
    """RFC 5545, 3.3.6. For the second opinion a day is 24 hours."""
    start = f"DTSTART;{BERLIN}:20260328T120000"
    rows, _ = read(cli, calendar(event(start, "DURATION:P1D", title="a"),
                                 event(start, "DURATION:PT24H", title="b")))
    assert [row[1] for row in rows] == ["2026-03-29T12:00:00+02:00", "2026-03-29T13:00:00+02:00"]


def test_this_and_future(cli):
    """RFC 5545, 3.8.4.4. The second opinion changes only the one."""
    rows, _ = read(cli, calendar(
        event(f"DTSTART;{BERLIN}:20260312T100000", "DURATION:PT1H", "RRULE:FREQ=WEEKLY;COUNT=6"),
        event(f"RECURRENCE-ID;RANGE=THISANDFUTURE;{BERLIN}:20260319T100000", "DURATION:PT2H",
              "DTSTART:20260320T140000Z", title="later", uid="x"),
        event(f"RECURRENCE-ID;{BERLIN}:20260326T100000", f"DTSTART;{BERLIN}:20260326T080000",
              title="once", uid="x"),
        event(f"RECURRENCE-ID;RANGE=THISANDFUTURE;{BERLIN}:20260409T100000", "STATUS:CANCELLED",
              uid="x")))
    assert [(row[0][5:16], row[1][11:16], row[2]) for row in rows] == [
        ("03-12T10:00", "11:00", "x"), ("03-20T15:00", "17:00", "later"),
        ("03-26T08:00", "08:00", "once"), ("04-03T15:00", "17:00", "later")]


def test_the_highest_sequence_wins(cli):
    """RFC 5545, 3.8.7.4. The second opinion keeps both versions of an event that moved."""
    def change(day, sequence):
        return event("RECURRENCE-ID;VALUE=DATE:20260210", f"DTSTART;VALUE=DATE:202602{day}",
                     f"SEQUENCE:{sequence}")
    assert starts(cli, change(12, 5), change(11, 4), event("DTSTART;VALUE=DATE:20260101"),
                  event("DTSTART;VALUE=DATE:20260203", "SEQUENCE:2", "RRULE:FREQ=WEEKLY;COUNT=2")
                  ) == ["2026-02-03", "2026-02-12"]


@pytest.mark.parametrize("until, count", [
    ("20260107T090000Z", 3), ("20260107T085959Z", 2), ("20260107", 3), ("20260107T100000", 3)])
def test_until_includes_its_time(cli, until, count):
    assert len(starts(cli, event(f"DTSTART;{BERLIN}:20260105T100000",
                                 f"RRULE:FREQ=DAILY;UNTIL={until}"))) == count


def test_exceptions_and_extra_dates_in_any_form(cli):
    rows, _ = read(cli, calendar(event(
        f"DTSTART;{BERLIN}:20260105T003000", "RRULE:FREQ=DAILY;COUNT=6",
        "EXDATE:20260105T233000Z,20260106T233000Z", "EXDATE;VALUE=DATE:20260108",
        "EXDATE;TZID=America/New_York:20260108T183000", f"RDATE;{BERLIN}:20260110T003000",
        "RDATE;VALUE=PERIOD:20260201T110000Z/PT3H,20260202T110000Z/20260202T120000Z")))
    assert [(row[0][5:16], row[1][11:16]) for row in rows] == [
        ("01-05T00:30", "00:30"), ("01-10T00:30", "00:30"), ("02-01T12:00", "15:00"),
        ("02-02T12:00", "13:00")]


def test_a_long_line_of_exceptions_loses_none(cli):
    days = [datetime.date(2025, 1, 1) + datetime.timedelta(days=n) for n in range(729)]
    assert starts(cli, event("DTSTART;VALUE=DATE:20250101", "RRULE:FREQ=DAILY",
                             "EXDATE;VALUE=DATE:" + ",".join(f"{day:%Y%m%d}" for day in days))
                  ) == ["2026-12-31"]


@pytest.mark.parametrize("zone", [*ZONES, "Pacific/Kiritimati", "America/Santiago"])
def test_whole_days_are_the_same_everywhere(cli, zone):
    rows, _ = read(cli, calendar(
        event("DTSTART;VALUE=DATE:20260906", title="one"),
        event("DTSTART:20251230", "DTEND:20260102", title="three"),
        event("DTSTART;VALUE=DATE:20251231", "DTEND;VALUE=DATE:20260101", title="over"),
        event("DTSTART:20260930T220000Z", "DTEND:20261001T220000Z",
              "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE", title="outlook")), zone=zone)
    assert [row[:3] for row in rows] == [["2025-12-30", "2026-01-02", "three"],
                                         ["2026-09-06", "2026-09-07", "one"],
                                         ["2026-10-01", "2026-10-02", "outlook"]]


@pytest.mark.parametrize("name", [
    "Customized Time Zone", "W. Europe Standard Time", "Romance Standard Time",
    '"(UTC+01:00) Amsterdam, Berlin, Bern, Rome, Stockholm, Vienna"',
    "/mozilla.org/20050126_1/Europe/Berlin"])
def test_zones_by_other_names(cli, name):
    assert starts(cli, event(f"DTSTART;TZID={name}:20260327T090000", "RRULE:FREQ=WEEKLY;COUNT=2"),
                  OUTLOOK_ZONE, zone="UTC") == ["2026-03-27T08:00:00+00:00",
                                                "2026-04-03T07:00:00+00:00"]


def test_floating_times_and_the_calendars_own_zone(cli):
    floating, home = event("DTSTART:20260701T090000"), "X-WR-TIMEZONE:America/New_York\n"
    assert starts(cli, floating) == ["2026-07-01T09:00:00+02:00"]
    assert starts(cli, home, floating) == ["2026-07-01T15:00:00+02:00"]
    assert read(cli, calendar(home, floating), "timezone=Asia/Tokyo")[0][0][0] == (
        "2026-07-01T02:00:00+02:00")
    weekly = event("DTSTART:20260303T010000Z", "DTEND:20260303T020000Z",
                   "RRULE:FREQ=WEEKLY;BYDAY=MO;COUNT=3")
    for zone in ZONES:
        assert len(compare(cli, calendar(home, weekly), zone, "2026-01-01", "2027-01-01")) == 3


@pytest.mark.parametrize("bad, why", [
    (event("DTSTART:20260231T100000Z"), "does not exist"),
    (event("DTSTART:tomorrow"), "does not exist"),
    (event("DTSTART:20260105", "RRULE:FREQ=DAILY", "EXDATE:soon"), "does not exist"),
    (event("LOCATION:here"), "no start"),
    (event("DTSTART;TZID=Mars:20260105T100000"), "zone is unknown"),
    (event("DTSTART:20260105", "RRULE:FREQ=SOMETIMES"), "RRULE"),
    (event("DTSTART:20260105", "RRULE:RSCALE=HEBREW;FREQ=YEARLY"), "not supported"),
    (event("DTSTART:20260105").replace("END:VEVENT\n", ""), "no END:VEVENT"),
], ids=range(8))
def test_a_bad_event_costs_no_other(cli, bad, why):
    rows, warning = read(cli, calendar(bad, event("DTSTART:20260105", title="good")))
    assert [row[2] for row in rows] == ["good"]
    assert "line 3 " in warning and why in warning


def test_rules_without_end_are_bounded(cli):
    rows, warning = read(cli, calendar(
        event("DTSTART:19700101T000000Z", "RRULE:FREQ=SECONDLY", title="tick"),
        event("DTSTART:19700101T000000Z", "RRULE:FREQ=SECONDLY;COUNT=2000000000", title="count"),
        event("DTSTART:19700101T000000Z", "RRULE:FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30"),
        event("DTSTART:20260105", title="good")))
    assert "good" in [row[2] for row in rows] and len(rows) < 2010
    assert "2 events" in warning and "too often" in warning


def test_of_too_many_the_nearest_are_kept(cli):
    today = datetime.date.today()
    text = calendar(*(event("DTSTART:20000101", "RRULE:FREQ=DAILY", title=f"e{n}")
                      for n in range(200)))
    rows, warning = read(cli, text, since="40d", until="400d")
    assert len(rows) == 10000 and "nearest to now" in warning
    for days in -20, 0, 20:
        assert [row[0] for row in rows].count(str(today + datetime.timedelta(days=days))) == 200


def test_a_private_event_is_busy(cli):
    rows, _ = read(cli, calendar(
        event("DTSTART:20260105", "RRULE:FREQ=DAILY;COUNT=2", "CLASS:PRIVATE", "LOCATION:Clinic"),
        event("RECURRENCE-ID:20260106", "DTSTART:20260107", "LOCATION:Clinic"),
        event("DTSTART:20260108", "CLASS:confidential", title="y")))
    assert [row[2:4] for row in rows] == [["Busy", ""]] * 3


def test_text_as_programs_write_it(cli):
    text = "\ufeff" + calendar("X-WR-CALNAME:Müller\\, family\n", event(
        "dtstart:20260105", "LOCATION:", "BEGIN:VALARM", "SUMMARY:alarm", "DURATION:P9D",
        "END:VALARM", title="Tea\\, cake, and\n  bün\\; $(x)")).replace("\n", "\r\n")
    split = text.encode().replace("bü".encode(), b"b\xc3\r\n\t\xbc")
    assert read(cli, split) == ([["2026-01-05", "2026-01-06", "Tea, cake, and bün; $(x)", "",
                                  "Müller, family"]], "")
    assert "END:VCALENDAR" in read(cli, text[:-17])[1]
    assert "not a calendar" in cli.fault("agenda", "a", "file=-", stdin="<html>Sign in</html>")


def test_the_plain_program_hands_over(cli):
    text = calendar(event("DTSTART:20260105"))
    (cli.folder / "a.ics").write_text(text)
    rows, period = [["2026-01-05", "2026-01-06", "x", "", ""]], "since=2026-01-01"
    assert cli.printed("agenda", "a", "file=-", period, stdin=text)["rows"] == rows
    assert cli.printed("table", "a", "file=a.ics", period)["rows"] == rows
    for path in "-", "/dev/stdin":
        batch = cli.printed("batch", path, stdin=f"ping\ncalendar a file=a.ics {period}")
        assert [command.get("rows") for command in batch] == [None, rows]
