"""How the command line and a batch's lines become JSON. No daemon is needed."""

import base64
import json

import pytest

from support.cli import is_printable


@pytest.mark.parametrize("words, fields", [
    (["rect", "w=10", "h=50%", "x= .5", "aa=false"], dict(w=10, h="50%", x=0.5, aa=False)),
    (["text", "text=42"], dict(text="42")),
    (["text", "text=a=b:=c"], dict(text="a=b:=c")),
    (["text", "text="], dict(text="")),
    (["text", b"text=a\xffb"], dict(text="a\ufffdb")),
    (["stat", "7", "3.50"], dict(id="7", value="3.50")),
    (["stat", "id=a=b", "-5"], dict(id="a=b", value="-5")),
    (["stat", "--", "--id"], dict(id="--id")),
    (["gauge", "g", "label=G", "42"], dict(id="g", label="G", value=42)),
    (["bar", "b", " 19%"], dict(id="b", value=" 19%")),
    (["bar", "b", ""], dict(id="b", value="")),
    (["bar", "b", "N/A"], dict(id="b", value="N/A")),
    (["chart", "c", "1.5 - 7"], dict(id="c", value="1.5 - 7")),
    (["set", "c", "color:=null"], dict(id="c", color=None)),
    (["line", "points:=\n[[0, 0],\n [1, 2]]\n"], dict(points=[[0, 0], [1, 2]])),
])
def test_words_become_fields(cli, words, fields):
    assert cli.printed(*words) == {"op": words[0], **fields}


@pytest.mark.parametrize("words, status, message", [
    ([], 2, "give an op"),
    (["circel"], 2, 'did you mean "circle"'),
    (["previw"], 2, 'did you mean "preview"'),
    (["ping", "--sokcet=x"], 2, 'did you mean "--socket"'),
    (["ping", "--socket"], 2, "needs a PATH"),
    (["ping", "--socket", "x" * 200], 2, "107 bytes at most"),
    (["ping", "--wait", "soon"], 2, "needs a duration"),
    (["ping", "--atomic"], 2, "goes with send"),
    (["send", "--atomic=1"], 2, "takes no value"),
    (["stat", "s", "hello"], 2, 'write value="hello"'),
    (["stat", "s", "1,5"], 2, "decimal comma"),
    (["stat", "s", "1", "2"], 2, "is not FIELD=VALUE"),
    (["theme", "light"], 2, "as in scanout theme name=light"),
    (["theme", "font=Noto", "Sans"], 2, "needs quotes"),
    (["screenshot", "file=s.png"], 2, "write scanout screenshot FILE"),
    (["rect", "w:=[\nNaN\n]"], 2, ": NaN\n"),
    (["text", "t", "hello"], 2, "write text="),
    (["rect", "w", "=", "1"], 2, "no field before its ="),
    (["rect", "w=1", "w=2"], 2, "w is given twice"),
    (["rect", 'w:=1,"op":"quit"'], 2, "w:= needs JSON"),
    (["rect", "w:="], 2, "it is empty"),
    (["rect", "file=x"], 2, "rect takes no file"),
    (["set", "s", "file=x"], 2, "the object's own op"),
    (["text", "text=a", "file=x"], 2, "only one of them"),
    (["text", "file="], 2, "file= is empty"),
    (["table", "t", "format=csv"], 2, "add file="),
    (["feed"], 2, "needs an op and an id"),
    (["feed", "rect", "r"], 2, "no value or text"),
    (["feed", "text"], 2, "needs an id"),
    (["feed", "stat", "s", "1"], 2, "from standard input"),
    (["preview", "format=png"], 2, "takes only"),
    (["batch", "a", "b"], 2, "one file"),
    (["rect", "colour=red"], 1, 'did you mean "color"'),
    (["circle", "r=-3"], 1, "0 or more"),
    (["circle"], 1, "needs r"),
    (["feed", "stat", "s", "ttl=never"], 1, "a duration"),
    (["image", "file=absent.png"], 1, "absent.png: No such file"),
    (["image", "file=."], 1, "Is a directory"),
    (["image", "file=-"], 1, "stdin: it is empty"),
])
def test_mistakes_are_explained(cli, words, status, message):
    assert message in cli.fault(*words, status=status)


def test_files_supply_payloads(cli):
    data = bytes(range(256))
    (cli.folder / "a b").write_bytes(data)
    assert base64.b64decode(cli.printed("image", "file=a b")["data"]) == data
    assert cli.printed("text", "file=-", stdin="\ufeffa\r\n\r\nb\r\n\r\n")["text"] == "a\n\nb"
    assert cli.printed("log", "l", "file=-", stdin="a, b\n")["values"] == ["a, b"]
    lines = [str(n) for n in range(10050)]
    assert cli.printed("log", "l", "file=-", stdin="\n".join(lines))["values"] == lines[50:]
    assert "is empty" in cli.fault("text", "file=-", stdin=" \n")
    assert "UTF-16" in cli.fault("text", "file=-", stdin="hi".encode("utf-16"))
    assert "32 MiB" in cli.fault("image", "file=-", stdin=bytes(33 << 20))


def test_batch_lines_are_split_as_by_a_shell_that_expands_nothing(cli):
    text = "\ufeff" + r"""
        # A comment, and it's no quote.
        fill color=#123 # another
        scanout text text="$HOME `id` \"q\" \\ \n *" \
            x=1
        text text='a\'" b"\ c\#C:\dir
        line points:='[[0, 0],
                       [1, 1]]'
        stat '#' ''
    """.replace("\n", "\r\n")
    assert cli.printed("batch", stdin=text) == [
        {"op": "fill", "color": "#123"},
        {"op": "text", "text": '$HOME `id` "q" \\ \\n *', "x": 1},
        {"op": "text", "text": "a\\ b c#C:\\dir"},
        {"op": "line", "points": [[0, 0], [1, 1]]},
        {"op": "stat", "id": "#", "value": ""},
    ]


def test_batch_faults_name_their_lines(cli):
    message = cli.fault("batch", stdin="ping\ntext text='a\nb'\nrcet\n\ncircle r=-1\ninfo width")
    assert [line.split(":")[2] for line in message.splitlines()] == ["4", "6", "7"]
    assert "stdin:2: a ' is not closed" in cli.fault(
        "batch", stdin="ping\ntext text=it's\ntext text=it's\n")
    assert cli.run("--print", "batch", stdin="# nothing\n").stdout == b""


def test_nothing_reaches_the_terminal_as_an_escape(cli):
    nasty = "\x1b]0;title\x07\x9b2J\x7f"
    for words, stdin in [(["text", "text=" + nasty], ""), (["text", f'text:="{nasty}"'], ""),
                         (["send"], f'{{"op":"text","text":"{nasty}"}}'),
                         (["feed", "text", "t"], nasty)]:
        output = cli.run("--print", *words, stdin=stdin).stdout
        assert is_printable(output) and json.loads(output)["text"] == nasty
    for words, status in [([nasty], 2), (["--" + nasty], 2), (["stat", "s", nasty], 2),
                          (["fill", nasty + "=1"], 1), (["fill", "color=" + nasty], 1),
                          (["image", "file=" + nasty], 1), (["send"], 1), (["batch"], 1),
                          (["mesh", "file=-"], 1), (["help", nasty], 2)]:
        assert is_printable(cli.run("--print", *words, stdin=nasty, status=status).stderr)
    assert is_printable(cli.run("--socket", nasty, "ping", status=3).stderr)


def test_help(cli):
    overview = cli.run("help").stdout
    assert overview == cli.run("--help").stdout == cli.run("-h").stdout
    page = cli.run("help", "circle").stdout.decode()
    assert page == cli.run("circle", "--help").stdout.decode()
    assert "required" in page and "linear|squared; default linear" in page
    assert "scanout circle x=50%" in page
    assert b"--watch" in cli.run("help", "preview").stdout
    assert cli.run("--version").stdout.startswith(b"scanout 0.")
