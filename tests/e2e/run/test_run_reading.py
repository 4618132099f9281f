"""What a screen file may say, judged by run --check and --print with no daemon."""

import json

import pytest

from support.cli import is_printable


def printed(cli, text):
    (cli.folder / "w").write_bytes(text.encode())
    lines = cli.run("run", "--print", "w").stdout.splitlines()
    return {command.get("id", command["op"]): command for command in map(json.loads, lines)}


def mistakes(cli, text):
    (cli.folder / "w").write_bytes(text if isinstance(text, bytes) else text.encode())
    done = cli.run("run", "--check", "w", status=1)
    assert not done.stdout and is_printable(done.stderr)
    return done.stderr.decode()


def test_check_runs_nothing_and_needs_no_daemon(cli):
    (cli.folder / "w").write_text("stat a exec='touch ran' every=1\nevery 1 touch ran\n"
                                  "image p file=later.png\nat 7:00 mon-fri display power=on\n")
    done = cli.run("run", "--check", "w")
    assert not done.stdout + done.stderr and not (cli.folder / "ran").exists()


def test_defaults(cli):
    found = printed(cli, """
        stat fast exec=x every=2s
        stat slow exec=x every=1m
        stat long exec=x every=1m timeout=10m
        stat own exec=x every=1m ttl=1h order=-5
        stat stream exec=x
        text words exec=x every=1m group=low
        """)
    ttl = {name: found[name].get("ttl") for name in ("fast", "slow", "long", "own", "stream")}
    assert ttl == {"fast": 14, "slow": 180, "long": 662, "own": "1h", "stream": None}
    orders = [float(found[name]["order"]) for name in [*ttl, "words"]]
    assert orders == [1, 2, 3, -5, 5, 6]
    assert found["words"]["expire"] == "stale"


def test_a_file_as_people_save_it(cli):
    clean = "stat a label='A b' exec='echo 1' every=5s\nclock c\n"
    expected = printed(cli, clean)
    for text in ["\ufeff" + clean.replace("\n", "\r\n"), clean.replace("\n", "\r"), clean.strip(),
                 "#!/usr/bin/scanout run\n\n" + clean.replace(" every", " \\\n\tevery"),
                 clean.replace("stat", "  scanout STAT").replace("5s", "5S # often")]:
        assert printed(cli, text) == expected, text


@pytest.mark.parametrize("line, advice", [
    ("guage a", 'did you mean "gauge"'),
    ("stat a exce=x", 'did you mean "exec"'),
    ("stat a lable=x", 'did you mean "label"'),
    ("stat a warn=high", "warn"),
    ("stat a exec=", "exec= is empty"),
    ("stat a exec=x exec=y", "twice"),
    ("stat a exec=cat /proc/loadavg", "quotes"),
    ("stat a every=5s", "needs exec="),
    ("stat a exec=x every=0", "duration"),
    ("stat a exec=x every=often", "duration"),
    ("stat a exec=x timeout=5", "with every="),
    ("stat a 5 exec=x", "only one"),
    ("stat a exec=x file=y", "not both"),
    ("stat a file=-", "no standard input"),
    ("stat a owner=me", "owner"),
    ("stat label=A", "needs id"),
    ("stat first", 'line 1 has the id "first"'),
    ("table a exec=x", "add every="),
    ("clock a exec=x", "no value"),
    ("circle a", "needs r"),
    ("theme on=x", "on="),
    ("clear", "leave out clear"),
    ("set first 3", "own line"),
    ("quit", "no place"),
    ("at 24:00 display power=on", "23:59"),
    ("at 7am display power=on", "23:59"),
    ("at 07:00 mo-fr display power=on", "mon-fri"),
    ("at 07:00 sat,sun", "an op"),
    ("at 07:00 display power=dim", "power"),
    ("at 07:00 stat a exec=x", "once"),
    ("at 07:00 fill color=red", "an id"),
    ("every 5m", "a command"),
    ("every often x", "duration"),
    ("stat a label='open", "not closed"),
    ("stat \x1b[2J a\x1b=1", "no field"),
    ("sorce s exec=x", 'did you mean "source"'),
    ("source s ulr=x", 'did you mean "url"'),
    ("source s", "needs exec="),
    ("source 1s exec=x", "start with a letter"),
    ("source ENV exec=x", "word of jq"),
    ("let if=1", "word of jq"),
    ("let wx=1", 'line 2 has the name "wx"'),
    ("let a:=$a", "depends on itself"),
    ("stat a value:=$xw.t", "did you mean $wx?"),
    ("stat a value:='.a |'", "syntax error"),
    ("stat a value:='(1'", "a ) is missing"),
    ("stat a value:='1) | (2'", "closes nothing"),
    ("stat a value:='$wx | lenght'", 'did you mean "length"'),
    ("stat a value:='$wx | wmo_ikon'", 'did you mean "wmo_icon"'),
    ("stat a value:='$wx | date'", "number of arguments"),
    ("stat a value:=$wx | length", "quotes"),
    ("stat a lable:=$wx", 'did you mean "label"'),
    ("stat a label=A label:=$wx", "twice"),
    ("stat id:=$wx", "and not :="),
    ("stat a url=ftp://h/", "starts with http"),
    ("stat a url=hoem:t", "no server hoem"),
    ("stat a url=mqtt://h", "no topic"),
    ("stat a url=mqtt://h/a#", "topic is not valid"),
    ("stat a url=mqtt://h/a every=1m", "leave out every="),
    ("stat a url=http://h header=Accept", "Accept: "),
    ("stat a token=t", "needs url="),
    ("stat a file=x format=xls", "format"),
    ("stat a exec:=$wx.command", "no source's data"),
    ("stat a each='$wx[]' file:=.", "no source's data"),
    ("toggle a on:=$wx", "no source's data"),
    ("server s url:=$wx", "no source's data"),
    ("stat a url:=$wx.link", "scheme or the host"),
    ('stat a url:=\'"http://h\\($wx)/"\'', "scheme or the host"),
    ('stat a url:=\'"http://h/" + $wx\'', "scheme or the host"),
    ('stat a url=http://h header:=\'"\\($wx): 1"\'', "header's name"),
    ("stat a query='up{job=\"$jbo\"}'", "query: $jbo is not defined"),
    ("toggle a send=mqtt://h/#", "no wildcard"),
    ("toggle a send=http://h on=x", "not both"),
    ("toggle a body=1", "needs send="),
    ("stat a key=.", "needs each="),
    ("stat a-b each=1", "letters, digits and _"),
    ("when '$wx'", "an op"),
    ("when '$wx ==' show page=A", "syntax error"),
    ("include nothing", "No such file"),
    ("include w", "already"),
    # Only a daemon can find these.
    ("clock c timezone=Mars/Olympus", "Mars/Olympus"),
    ("stat a icon=no_such_icon", "no_such_icon"),
    ("stat a each='$wx[]' icon=no_such_icon", "no_such_icon"),
    ("theme locale=xx_XX", "xx_XX"),
    ("bar c min=5 max=2", "max"),
    ("image c name=nothing", "nothing"),
    ("at 9:00 set first x=1", "x"),
    ("when '$wx' clock c timezone=Mars/Olympus", "Mars/Olympus"),
])
def test_a_mistake_names_its_line_and_cause(cli, line, advice):
    message = mistakes(cli, f"stat first\nsource wx file=wx.json\n{line}\n")
    assert message.startswith("scanout: w:3: ") and advice in message and message.count("\n") == 1


def test_every_mistake_is_listed_and_limits_are_named(cli):
    listed = mistakes(cli, "a\nclock c\nb\n").splitlines()
    assert [line.split(":")[2] for line in listed] == ["1", "3"]
    assert mistakes(cli, "nonsense\n" * 9999).count("\n") == 20
    assert "limit of 500" in mistakes(cli, "every 1h true\n" * 501)
    assert "limit of 10000" in mistakes(cli, "".join(f"stat s{i}\n" for i in range(10001)))
    assert "empty" in mistakes(cli, "") and "UTF-16" in mistakes(cli, "clock c".encode("utf-16"))
    assert b"No such file" in cli.run("run", "missing", status=1).stderr
    assert b"regular file" in cli.run("run", ".", status=1).stderr


@pytest.mark.parametrize("line", ["stat a exec=x", "every 1m x", "at 07:00 display power=on"])
def test_batch_refuses_what_is_for_run(cli, line):
    done = cli.run("--print", "batch", stdin=line, status=1)
    assert not done.stdout
