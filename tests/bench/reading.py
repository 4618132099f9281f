"""What ten times as much data costs to read: reading.py BUILD

Time is the processor time of scanout --print, less that for the smallest input of the kind. Each
is the least of five runs. It fails if ten times the data takes 15 times as long.
"""

import datetime
import json
import random
import resource
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

RUNS = 5
MOST_RATIO = 15
RULES = ["WEEKLY;BYDAY=MO,TH;COUNT=20", "MONTHLY;BYDAY=-1FR", "YEARLY", "WEEKLY;INTERVAL=2"]


def calendar(count: int) -> str:
    """Ten years of appointments, of which every fifth repeats."""
    chance, events = random.Random(1), []
    for number in range(count):
        day = datetime.date.today() + datetime.timedelta(days=chance.randint(-3300, 350))
        rule = f"RRULE:FREQ={chance.choice(RULES)}\n" if number % 5 == 0 else ""
        events.append(f"BEGIN:VEVENT\nUID:{chance.random()}\nSUMMARY:Appointment {number}\n"
                      f"DTSTART;TZID=Europe/Berlin:{day:%Y%m%d}T{chance.randint(10, 20)}0000\n"
                      f"DURATION:PT1H\nDESCRIPTION:{'words ' * 10}\n{rule}END:VEVENT\n")
    return "BEGIN:VCALENDAR\n" + "".join(events) + "END:VCALENDAR\n"


def feed(count: int) -> str:
    return "<rss><channel>" + "".join(
        f"<item><title>Headline {number}</title><pubDate>15 Jan 2026 12:{number % 60:02} GMT"
        f"</pubDate><description>{'&lt;b&gt;word&lt;/b&gt; ' * 9}</description></item>"
        for number in range(count)) + "</channel></rss>"


def sensors(count: int) -> str:
    return "entity_id,state,ts\n" + "".join(
        f"s{number % (count // 100 + 1)},{number % 97},{1768478400 + number}\n"
        for number in range(count))


def objects(count: int) -> str:
    return json.dumps([{"name": f"n{number}", "disk": {"used": number}} for number in range(count)])


CASES: list[tuple[str, Callable[[int], str], int, str]] = [
    ("events of a calendar", calendar, 500, "agenda a format=ics"),
    ("items of a feed", feed, 500, "table t format=feed"),
    ("samples of sensors", sensors, 2000, "chart c format=csv by=entity_id"),
    ("latest of sensors", sensors, 20000, "status s format=csv by=entity_id"),
    ("objects of JSON", objects, 1000, "table t format=json"),
]


def milliseconds(program: Path, words: str, text: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return (usage.ru_utime + usage.ru_stime) * 1000

    times = []
    for _ in range(RUNS):
        before = used()
        subprocess.run([program, "--print", *words.split(), "file=-"], input=text.encode(),
                       capture_output=True, check=True)
        times.append(used() - before)
    return min(times)


def main() -> int:
    program, status = Path(sys.argv[1]) / "scanout", 0
    for name, make, count, words in CASES:
        start, few, many = (milliseconds(program, words, make(n)) for n in (1, count, 10 * count))
        ratio = (many - start) / (few - start)
        print(f"{name:22} {count:6}: {few:6.1f} ms {10 * count:7}: {many:6.1f} ms "
              f"(1: {start:4.1f} ms) {ratio:5.1f} times")
        status |= ratio >= MOST_RATIO
    return status


if __name__ == "__main__":
    sys.exit(main())
