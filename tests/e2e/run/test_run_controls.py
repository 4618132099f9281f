"""on= for controls."""

from support.cli import stored


def lines(path):
    return path.read_text().splitlines() if path.exists() else []


def test_the_latest_value_wins_and_is_never_pasted_into_the_command(start, run, tmp_path):
    daemon = start(size="640x360")
    running = run(daemon, """
        choice c options='a,b,$(touch x)' on='echo "$SCANOUT_VALUE" >>seen
            until [ -e go ]; do sleep 0.01; done'
        toggle t on='echo "$SCANOUT_VALUE" >>switched'
        """)
    running.until(lambda: stored(daemon, "c"))
    daemon.ok("tap", id="c", part="a")
    running.until(lambda: lines(tmp_path / "seen"))
    daemon.batch([*({"op": "tap", "id": "c", "part": part} for part in ["b", "$(touch x)"]),
                  {"op": "tap", "id": "t"}])
    running.until(lambda: lines(tmp_path / "switched") == ["on"])
    (tmp_path / "go").touch()
    running.until(lambda: lines(tmp_path / "seen") == ["a", "$(touch x)"])
    assert not (tmp_path / "x").exists()


def test_only_values_that_the_line_allows_are_passed(start, run, tmp_path):
    daemon = start(size="640x360")
    running = run(daemon, """
        choice  c options=a,b on='echo "$SCANOUT_VALUE" >>seen'
        stepper s max=5 value=4 on='echo "$SCANOUT_VALUE" >>seen'
        """)
    running.until(lambda: stored(daemon, "s"))
    daemon.batch([{"op": "choice", "id": "c", "options": ["rm"]}, {"op": "tap", "id": "c"},
                  {"op": "set", "id": "s", "max": 99, "value": 50},
                  {"op": "tap", "id": "s", "part": "+"}])
    running.until(lambda: all("refused" in stored(daemon, name).get("note", "") for name in "cs"))
    daemon.batch([{"op": "set", "id": "s", "value": 4}, {"op": "tap", "id": "s", "part": "+"}])
    running.until(lambda: lines(tmp_path / "seen"))
    assert lines(tmp_path / "seen") == ["5"]


def test_a_control_goes_back_when_its_command_fails(start, run):
    daemon = start(size="640x360")
    running = run(daemon, """stepper s value=1 on='[ "$SCANOUT_VALUE" -lt 3 ] || exit 7'""")
    running.until(lambda: stored(daemon, "s"))
    daemon.ok("set", id="s", value=2)
    daemon.ok("tap", id="s", part="+")
    running.until(lambda: stored(daemon, "s").get("note") == "exit 7")
    assert stored(daemon, "s")["value"] == 2
