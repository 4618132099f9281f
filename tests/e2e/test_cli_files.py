"""Tables and polygon files, as people really have them."""

import csv
import io
import random
import subprocess

import pytest

PEOPLE = [["Name", "Load"], ["a", "1"], ["b c", "2.5"]]


def table(cli, text, *options):
    command = cli.printed("table", "t", "file=-", *options, stdin=text)
    return [command["columns"], *command["rows"]]


@pytest.mark.parametrize("text, options", [
    ("Name,Load\na,1\nb c,2.5", "format=csv"),
    ('\ufeff"Name","Load"\r\n"a",1\r\n"b c",2.5\r\n', "format=csv"),
    ("Name,Load\ra,1\rb c,2.5\r", "format=CSV"),
    ('\n\nName, Load,\n,,\na ,1,\n  \n "b c" , 2.5,\n\n', "format=csv"),
    ("Servers\nAs of today,\n\nName,Load\na,1\nb c,2.5\n", "format=csv"),
    ("Made by,me\nName,Load\na,1\nb c,2.5\n", "format=csv skip=1"),
    ("Name;Load\na;1\nb c;2.5\n", "separator=;"),
    ("sep=;\nName;Load\na;1\nb c;2.5\n", "format=csv"),
    ('Name\tLoad\na\t1\n"b c"\t2.5\n', ""),
    ("Name\tLoad\na\t1\nb c\t2.5\n", "format=csv separator=tab"),
])
def test_one_table_in_many_spellings(cli, text, options):
    assert table(cli, text, *options.split()) == PEOPLE


@pytest.mark.parametrize("dialect, option", [("excel", "format=csv"), ("excel-tab", "format=tsv")])
def test_what_a_csv_library_writes_comes_back(cli, dialect, option):
    chance = random.Random(5)
    rows = [[chance.choice('a"é') + "".join(chance.choices('ab ,;"\n\t', k=chance.randrange(6)))
             + chance.choice('z",') for _ in range(4)] for _ in range(300)]
    text = io.StringIO()
    csv.writer(text, dialect).writerows(rows)
    assert table(cli, text.getvalue(), option) == rows


def test_ragged_rows_one_column_and_stray_quotes(cli):
    assert table(cli, "a,b\n1\n1,2,3\n,2\n", "format=csv") == [
        ["a", "b", ""], ["1", "", ""], ["1", "2", "3"], ["", "2", ""]]
    assert table(cli, "Name\nx\ny\n", "format=csv") == [["Name"], ["x"], ["y"]]
    assert table(cli, 'a,b\n5" disk,"Tosca" tonight', "format=csv")[1] == [
        '5" disk', '"Tosca" tonight']
    assert table(cli, 'a\tb\n"open\t007')[1] == ['"open', "007"]
    assert table(cli, "a,b\n", "format=csv") == [["a", "b"]]


def test_a_files_name_gives_its_format_and_columns_replace_the_header(cli):
    (cli.folder / "T.CSV").write_text("a,1\nb,2\n")
    assert cli.printed("table", "t", "file=T.CSV", "columns=K,V")["rows"] == [
        ["a", "1"], ["b", "2"]]
    assert cli.printed("table", "t", "file=-", "format=words", "columns=PID,Command",
                       stdin=" 1 init  splash\n")["rows"] == [["1", "init  splash"]]


@pytest.mark.parametrize("text, expected", [
    ("  PID %CPU COMMAND\n    1  0.0 init  splash \n\n  812 31.4 a, b\n",
     [["PID", "%CPU", "COMMAND"], ["1", "0.0", "init  splash"], ["812", "31.4", "a, b"]]),
    ("Filesystem Use% Mounted on\n/dev/sdb1   93% /media/My Disk\n",
     [["Filesystem", "Use%", "Mounted on"], ["/dev/sdb1", "93%", "/media/My Disk"]]),
    ("Sys. de fichiers Uti% Monté sur\n/dev/sda1         43% /\n",
     [["Sys. de fichiers", "Uti%", "Monté sur"], ["/dev/sda1", "43%", "/"]]),
    ("Filesystem 1K-blocks Use% Mounted on\n/dev/mapper/long\n     9 1% /\n",
     [["Filesystem", "1K-blocks", "Use%", "Mounted on"], ["/dev/mapper/long", "9", "1%", "/"]]),
    ("        total used\nMem:     7800  900\nSwap:       0\n",
     [["", "total", "used"], ["Mem:", "7800", "900"], ["Swap:", "0", ""]]),
    ("\x1b[1;4m PID CMD\x1b[0m\n\x1b[32m   1 init\x1b[m\n", [["PID", "CMD"], ["1", "init"]]),
    ("        total  used\nMem:     23Gi 1.2Gi\nSwap:      0B\n",
     [["", "total", "used"], ["Mem:", "23Gi", "1.2Gi"], ["Swap:", "0B", ""]]),
    ("NAME STATUS\nweb not running\ndb up 3 days\n",
     [["NAME", "STATUS"], ["web", "not running"], ["db", "up 3 days"]]),
    ("host 1m 5m\nweb 0.4 0.7\n", [["host", "1m", "5m"], ["web", "0.4", "0.7"]]),
    ("Name age\nBob 3\n", [["Name", "age"], ["Bob", "3"]]),
    ("Busiest processes today\n\nPID CMD\n1 init\n", [["PID", "CMD"], ["1", "init"]]),
])
def test_words(cli, text, expected):
    assert table(cli, text, "format=words") == expected


def test_this_machines_ps_and_df(cli):
    def read(*command):
        output = subprocess.check_output(command, env={**cli.env, "LC_ALL": "C"})
        return table(cli, output, "format=words")

    header, *rows = read("ps", "aux")
    assert header[1] == "PID" and header[10:] == ["COMMAND"]
    assert rows and all(row[1].isdigit() and row[10] for row in rows)
    header, row = read("df", "-h", "/")
    assert header[4:] == ["Use%", "Mounted on"] and row[5] == "/"


@pytest.mark.parametrize("text, options, status, message", [
    ("Name;Load\na;1,5\nb;2,5\n", "", 1, "give separator=';'"),
    ("a,b\tc\nd,e\tf\n", "format=csv", 1, "give format=tsv"),
    ("Name,Load\na,1\n", "", 1, "give format=csv"),
    ("PID  CMD\n1    init\n", "", 1, "give format=words"),
    ("Name,Load\na,1\n", "format=words", 1, "give format=csv"),
    ('a,b\n1,2\n"3,4\n5,6\n', "format=csv", 1, "stdin:3: the quote"),
    ("a,b\n1,2\nbüro,3\n".encode("latin-1"), "format=csv", 1, "stdin:3: not valid UTF-8"),
    ("a\tb\n".encode("utf-16"), "", 1, "UTF-16"),
    ("\n,,\n", "format=csv", 1, "no rows"),
    ("Disk report\nName Size Use\nsda 1G 5%\n", "format=words", 1, "give skip=N"),
    ("total 12\n-rw-r--r-- 1 a\n", "format=words", 1, "give skip=N"),
    ("a,b\n" + "x," * 70, "format=csv", 1, "stdin:2: 70 cells"),
    ("a\n" * 10002, "", 1, "10000 rows"),
    ("a", "format=xls", 2, "tsv, csv, words, json, prometheus"),
    ("a", "separator=ab", 2, "one ASCII character"),
    ("a", "format=words separator=,", 2, "goes with format=csv"),
    ("a", "skip=-1", 2, "number of lines"),
], ids=range(17))
def test_doubtful_tables_name_the_cause(cli, text, options, status, message):
    assert message in cli.fault("table", "t", "file=-", *options.split(), stdin=text, status=status)


def test_a_lone_line_is_one_sample_of_a_chart_with_several_series(daemon):
    for series, samples in ("in,out", [[61, 17]]), ("in", [[61], [17]]):
        daemon.cli("chart", "c", "file=-", f"series={series}", stdin=b"61 17\n")
        assert daemon.ok("get", id="c")["object"]["values"] == samples


def test_polygon_files_are_parted_by_any_white_space(cli):
    expected = {"op": "mesh", "stroke": "white", "polygons": [
        {"points": [[0, 300, 500.2], [-10, 2, 0.5], [1, 2, 3]]}, {"points": [[4, 5, 6]]}]}
    words = "2 1 3 0 300 500.2 -1e1 +2 .5 1 2 3 2 1 4 5 6".split()
    for text in [" ".join(words), "\ufeff" + "\r\n\r\n".join(words), "\t".join(words) + "\n\n"]:
        assert cli.printed("mesh", "file=-", stdin=text) == expected
    assert cli.printed("mesh", "file=-", "stroke=red", stdin=text)["stroke"] == "red"
    assert cli.printed("mesh", "file=-", "wireframe=no", stdin=text)["stroke"] == "white"
    assert "stroke" not in cli.printed("mesh", "file=-", "wireframe=yes", "color=red", stdin=text)


@pytest.mark.parametrize("text, message", [
    ("two\n", 'stdin:1: expected the count of polygons, from 0 to 100000, got "two"'),
    ("2\n1 1 0 0 0\n\n", "stdin:2: expected the number of polygon 2 of 2, but the file ends"),
    ("1\n\n7 2.5\n", "stdin:3: expected the vertex count of polygon 7"),
    ("1\n1 2\n0 0 0\n0 0", "stdin:4: expected z of vertex 2 of polygon 1, but the file ends"),
    ("1\n1 1 0 1,5 0", 'stdin:2: expected y of vertex 1 of polygon 1, got "1,5": write a decimal'),
    ("1\n1 1 0 nan 0", 'got "nan"'),
    ("1\n1 1 0 0 0\n2 1 0 0 0", "stdin:3: expected the end of the file"),
], ids=range(7))
def test_a_bad_polygon_file_gets_its_line_and_what_was_expected(cli, text, message):
    assert message in cli.fault("mesh", "file=-", stdin=text)
