"""`at` lines, with run's clock driven. tests/unit/test_schedule.c has more."""

from support.cli import stored
from support.screen_file import shown

OFFICE = """
stat mode value=none
at 07:00 mon-fri display power=true
at 20:00 display power=false
at 00:00 set mode value=midnight
at 02:30 set mode value=night
at 10:00 Sat,Sunday set mode value=weekend
at 12:00 text lunch text=Lunch ttl=1h
"""
BERLIN = {"TZ": "Europe/Berlin"}


def state(daemon):
    return daemon.ok("info")["power"], stored(daemon, "mode").get("value")


def test_a_boot_in_1970_and_the_jumps_after_it(daemon, run):
    running = run(daemon, OFFICE, "--clock", "1970-01-01T01:00:20", env=BERLIN)
    running.until(lambda: state(daemon) == (False, "midnight"))
    for step, expected in [("2027-03-26T12:30", (True, "night")),  # A Friday.
                           ("2027-03-27T11:00", (False, "weekend")),
                           ("2027-03-28T01:59:58", (False, "midnight")),
                           ("2s", (False, "night"))]:  # The clocks skip 02:30.
        running.advance(step)
        running.until(lambda: state(daemon) == expected)
        running.until(lambda: bool(stored(daemon, "lunch")) == (expected == (True, "night")))


def test_saving_replays_only_the_lines_that_it_touches(daemon, run):
    running = run(daemon, OFFICE, "--clock", "2027-06-01T22:00", env=BERLIN)
    running.until(lambda: state(daemon) == (False, "night"))
    daemon.ok("display", power=True)
    running.save(OFFICE.replace("value=none", "value=none label=Mode"))
    assert state(daemon) == (True, "night")
    running.save(OFFICE.replace("20:00", "21:00"))
    assert state(daemon) == (False, "night")
    running.save("stat mode value=none")
    assert state(daemon) == (True, "none")


def test_lines_that_are_deleted_while_run_is_down_are_undone(daemon, wall):
    wall.write_text("stat mode value=none label=Day\nat 20:00 display power=false\n"
                    "at 20:00 set mode label=Night value=night\nat 20:00 text note text=Closed")
    daemon.cli("run", "--once", wall)
    assert state(daemon) == (False, "night") and stored(daemon, "note")
    wall.write_text("stat mode value=none label=Day")
    daemon.cli("run", "--once", wall)
    assert state(daemon) == (True, "none") and stored(daemon, "mode")["label"] == "Day"
    assert not stored(daemon, "note")


def test_what_a_line_sets_holds_while_data_comes(daemon, driven, tmp_path):
    running = driven(daemon, """stat a label=Day exec='echo >>runs; wc -l <runs' every=1m
                                at 06:00 set a label=Day
                                at 12:01 set a label=Night""", env={"TZ": "UTC"})
    for count, label in ("1", "Day"), ("2", "Night"), ("3", "Night"):
        running.until(lambda: shown(daemon, "a") == count)
        assert stored(daemon, "a")["label"] == label
        running.advance("1m")


def test_an_object_that_a_line_removes_stays_away_until_another_brings_it(daemon, driven):
    running = driven(daemon, """stat a exec='echo 1' every=1m label=A
                                at 12:01 remove a
                                at 12:03 stat a""", env={"TZ": "UTC"})
    running.until(lambda: shown(daemon, "a") == "1")
    running.advance("1m")
    running.until(lambda: not stored(daemon, "a"))
    running.advance("1m")
    running.hang_up()
    assert not stored(daemon, "a")
    running.advance("1m")
    running.until(lambda: shown(daemon, "a") == "1" and stored(daemon, "a").get("label") == "A")


def test_a_line_that_sets_a_control_runs_its_action(daemon, driven, tmp_path):
    seen = tmp_path / "seen"
    running = driven(daemon, """toggle t off on='echo "$SCANOUT_VALUE" >>seen; test ! -e broken' \\
                                       timeout=1h
                                at 06:00 toggle t value=off
                                at 12:01 toggle t value=on
                                at 12:02 set t value=no""", env={"TZ": "UTC"})
    running.until(seen.exists)
    running.advance("1m")
    running.until(lambda: seen.read_text().endswith("on\n"))
    running.hang_up()
    running.until(lambda: not running.descendants())
    (tmp_path / "broken").touch()
    running.advance("1m")
    running.until(lambda: stored(daemon, "t").get("note") == "exit 1")
    assert seen.read_text().split() == ["off", "on", "off"] and stored(daemon, "t")["value"] is True


def test_a_day_of_lines_that_is_caught_up_acts_once(daemon, driven, tmp_path):
    """There are so many that the daemon's replies to them cannot arrive in one piece."""
    seen = tmp_path / "seen"
    lines = [f"at {hour:02}:{minute:02} set t value=on"
             for hour in range(10) for minute in range(0, 60, 3)]
    running = driven(daemon, "\n".join(["toggle t off on='echo $SCANOUT_VALUE >>seen' timeout=1h",
                                        *lines, "at 12:01 set t value=off"]), env={"TZ": "UTC"})
    running.until(seen.exists)
    running.until(lambda: not running.descendants())
    running.advance("1m")
    running.until(lambda: seen.read_text().endswith("off\n"))
    assert seen.read_text().split() == ["on", "off"]
