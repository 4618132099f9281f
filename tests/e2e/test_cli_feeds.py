"""format=feed, against python3-feedparser."""

import datetime
import html
import json
import re

import feedparser
import pytest

from support.cli import is_printable

DATE = "Thu, 15 Jan 2026 12:30:00 GMT"


def rss(*items, version="2.0", start=""):
    return (f'{start}<rss version="{version}" xmlns:dc="http://purl.org/dc/elements/1.1/" '
            'xmlns:content="http://purl.org/rss/1.0/modules/content/" '
            'xmlns:media="http://search.yahoo.com/mrss/"><channel><title>The Post</title>'
            "<image><title>Logo</title></image>\n"
            + "".join(f"<item>{item}</item>\n" for item in items) + "</channel></rss>")


def atom(*entries):
    return ('<feed xmlns="http://www.w3.org/2005/Atom"><title>The Post</title>'
            + "".join(f"<entry>{entry}</entry>" for entry in entries) + "</feed>")


def rdf(namespace):
    return (f'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{namespace}"'
            ' xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>The Post</title>'
            "</channel><image><title>Logo</title></image><item><title>One</title>"
            "<link>http://a.test/1</link><dc:date>2026-01-15T12:00+01:00</dc:date></item>"
            "</rdf:RDF>")


def read(cli, text, *options):
    cli.env["TZ"] = "UTC"
    done = cli.run("--print", "table", "t", "file=-", "format=feed", *options, stdin=text)
    assert is_printable(done.stdout)
    return json.loads(done.stdout)["rows"], done.stderr.decode()


def plain(detail):
    if not detail:
        return ""
    text = detail.value
    if "html" in detail.type:
        text = html.unescape(re.sub("<[^>]*>", "", re.sub(r"</?(p|br|div)\b[^>]*>", " ", text)))
    return " ".join(text.split())


def second_opinion(text):
    feed = feedparser.parse(text.encode() if isinstance(text, str) else text)
    rows = []
    for entry in feed.entries:
        time = entry.get("published_parsed") or dict.get(entry, "updated_parsed")
        time = time and datetime.datetime(*time[:6], tzinfo=datetime.timezone.utc)
        summary = entry.get("summary_detail") or entry.get("content", [None])[0]
        rows.append([time.isoformat() if time else "", plain(entry.title_detail), plain(summary),
                     entry.get("link", ""), feed.feed.title])
    return sorted(rows, key=lambda row: row[0], reverse=True)


def encoded(name, title):
    start = f"<?xml version='1.0' encoding=\"{name}\"?>"
    return rss(f"<title>{title}</title>", start=start).encode(name)


FEEDS = {
    "rss 0.90": rdf("http://my.netscape.com/rdf/simple/0.9/"),
    "rss 1.0": rdf("http://purl.org/rss/1.0/"),
    "rss 0.91": rss("<title>Caf&eacute; &copy;</title><link>http://a.test/</link>", version="0.91",
                    start='<!DOCTYPE rss PUBLIC "-//Netscape Communications//DTD RSS 0.91//EN" '
                          '"rss-0.91.dtd">'),
    "rss 2.0": rss(
        "<title>Old</title><pubDate>Wed, 14 Jan 2026 08:00:00 +0100</pubDate>"
        "<guid>http://a.test/old</guid>",
        '<title>No date</title><guid isPermaLink="false">http://a.test/id</guid>',
        f"<title>New</title><link>\n http://a.test/new?a=1&amp;b=2\n</link><pubDate>{DATE}"
        "</pubDate><description>Short</description><content:encoded>Long</content:encoded>"),
    "html": rss(
        "<title><![CDATA[<b>Bold</b> &amp; plain]]></title><description><![CDATA[<p>One</p>"
        '<p title="a > b">two<br>three</p><script>alert(1)</script>]]></description>',
        "<title>&lt;i&gt;It&amp;#8217;s&lt;/i&gt; 3 &amp;lt; 4</title>",
        "<title>\n  Q&amp;A: 1 &lt; 2\n</title>"),
    "atom": atom(
        '<title type="text">&lt;b&gt; is a tag</title><updated>2026-01-16T00:00:00Z</updated>'
        '<published>2026-01-14T10:00:00.5-05:00</published><link rel="self" href="http://a.test/s"'
        '/><link href="http://a.test/1"/><source><title>Other</title></source>',
        '<title type="html">&lt;em&gt;A&lt;/em&gt; &amp;amp; B</title><summary>Sum</summary>'
        "<updated>2026-01-15T00:00:00+09:00</updated>",
        '<title type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">C <b>&amp;</b> D</div>'
        '</title><content type="html">&lt;p&gt;Body&lt;/p&gt;</content>'),
    "atom with a prefix": re.sub("<(/?)", r"<\1a:", atom("<title>T</title>")).replace(
        "xmlns", "xmlns:a"),
    "ill-formed": rss("<title>Fish & chips&nbsp;now</title><description>a<br>b</description>",
                      start="\n\n<?xml version='1.0'?>") + "<!-- cached --><div>",
    "latin-1": encoded("ISO-8859-1", "Grüße"),
    "windows": encoded("windows-1252", "“5 €”"),
    "cyrillic": encoded("koi8-r", "Новости"),
    "japanese": encoded("shift_jis", "東京の天気"),
    "utf-16": encoded("utf-16", "Grüße"),
    "bom": "\ufeff" + rss("<title>Grüße &#146;</title>").replace("\n", "\r\n"),
    "dates": rss(*(f"<title>{date}</title><pubDate>{date}</pubDate>" for date in [
        DATE, "15 Jan 2026 01:02 +0530", "Thu, 15 Jan 26 02:00:00 EST", "2026-01-15T03:00:00Z",
        "Thursday, 15 January 2026 04:00:00 PDT", "Thu, 1 Jan 2026 05:00:00 UT", "never",
        "Thu, 15 Jan 2026 06:00:00 -0000", "2026-01-15 08:00:00", "Thu Jan 15 09:00:00 PST 2026"])),
}


@pytest.mark.parametrize("name", FEEDS)
def test_feeds_as_they_are_served(cli, name):
    rows, warning = read(cli, FEEDS[name])
    assert rows and not warning
    assert rows == second_opinion(FEEDS[name])


def test_what_the_second_opinion_leaves_open(cli):
    rows, _ = read(cli, rss(
        "<title>Vec&lt;T&gt; is slow&#27;[2J</title><media:title>Photo</media:title>"
        "<pubDate>Do, 15 Jan 2026 3:00 PM CET</pubDate>",
        "<description>A &lt;b&gt;post&lt;/b&gt;</description><dc:date>2026-01-14</dc:date>",
        "<title>Local</title><pubDate>13 Jan 2026 12:00</pubDate>"), "timezone=Asia/Tokyo")
    assert [row[:2] for row in rows] == [["2026-01-15T23:00:00+09:00", "Vec<T> is slow [2J"],
                                         ["2026-01-14", "A post"],
                                         ["2026-01-13T12:00:00+09:00", "Local"]]


def test_no_entity_is_loaded_or_expanded(cli):
    (cli.folder / "secret").write_text("hunter2")
    start = '<!DOCTYPE rss [<!ENTITY a SYSTEM "secret"><!ENTITY b "bb"><!ENTITY c "&b;&b;">]>'
    assert read(cli, rss("<title>&a; &c;</title>", start=start))[0][0][1] == "&a; &c;"


def test_faults(cli):
    rows, warning = read(cli, rss("<title>One</title>", "<title>Two</b></title>"))
    assert [row[1] for row in rows] == ["One"] and "line 3" in warning
    assert "encoding=" in read(cli, rss("<title>Grüße</title>").encode("latin-1"))[1]
    assert read(cli, rss("<title>Grüße</title>").encode("cp850"), "encoding=cp850")[0][0][1] == (
        "Grüße")
    assert read(cli, rss()) == ([], "")
    for text, message in ("<html><p>502", "not a feed"), (rss()[:-20], "not valid XML"):
        assert message in cli.fault("table", "t", "file=-", "format=feed", stdin=text)
