"""The screen files that scanout new prints."""

import re

import pytest

KINDS = ["weather", "machine", "grafana", "panel", "sign"]


@pytest.mark.parametrize("kind", KINDS)
def test_each_stands_alone_and_says_how_to_run_it(cli, kind):
    text = cli.run("new", kind).stdout.decode()
    name = re.search(r"^#.*scanout run (\w+\.scanout)", text, re.MULTILINE)[1]
    (cli.folder / name).write_text(text)
    assert cli.run("run", "--check", name).stderr == b""
    assert not re.search(r"\bfile=|\binclude |[ '\"]\./", re.sub("(?m)^#.*", "", text))


def test_the_kinds_are_listed(cli):
    assert re.findall(r"(?m)^\w+", cli.run("--complete", "new", "").stdout.decode()) == KINDS
    for words in [], ["wether"]:
        assert "|".join(KINDS) in cli.run("new", *words, status=2).stderr.decode()
