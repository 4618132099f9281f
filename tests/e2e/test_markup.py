"""Styled text: Markdown, terminal colours, italics and shadows."""

import numpy as np
import pytest

from support.pictures import cropped, drawn, ink
from support.tiles import where


@pytest.fixture
def daemon(start):
    return start(size="480x240")


def text(daemon, words, **fields):
    return drawn(daemon, "text", **{"text": words, "x": 10, "y": 10, "size": 30, **fields})


def markdown(daemon, words, **fields):
    return text(daemon, words, markup="markdown", **fields)


def span(color, words):
    return f'<span color="{color}">{words}</span>'


def box_of(pixels, color):
    return ink(where(pixels, color)[..., None])


@pytest.mark.parametrize("source, fields", [
    ("Soup", {}), ("**Soup**", {"weight": "bold"}), ("*Soup*", {"italic": True}),
    ("***Soup***", {"italic": True, "weight": "bold"}), (span("gold", "Soup"), {"color": "gold"}),
    ("\ufeffS&#111;up\r\n", {})])
def test_a_span_looks_like_a_text_with_that_field(daemon, source, fields):
    assert np.array_equal(markdown(daemon, source), text(daemon, "Soup", **fields))


def test_without_the_field_text_stays_text(daemon):
    source = "# **a** `b` <b>"
    escaped = "".join("\\" + c if c in "#*`<>" else c for c in source)
    assert np.array_equal(text(daemon, source), markdown(daemon, escaped))
    assert not np.array_equal(text(daemon, source), markdown(daemon, source))


def test_italics_lean(daemon):
    stem = cropped(text(daemon, "I", size=120, italic=True))[..., 0] > 127
    assert np.flatnonzero(stem[2]).mean() - np.flatnonzero(stem[-3]).mean() > 8


def test_code_has_one_width_and_a_strike_crosses_the_gaps(daemon):
    def width(words):
        return daemon.ok("measure", text=words, markup="markdown")["w"]
    assert width("`iiii`") == width("`WWWW`") and width("iiii") < width("WWWW")
    assert cropped(markdown(daemon, "~~i i i~~")).any(axis=2).all(axis=1).any()


def test_headings_are_larger_and_list_items_hang(daemon):
    heights = [len(cropped(markdown(daemon, marks + " H"))) for marks in ("#", "##", "")]
    assert heights[0] > heights[1] > heights[2]
    item = markdown(daemon, f"- {span('red', 'HHHHH')} {span('lime', 'HHHHH')}", w=200)
    first, second = box_of(item, "#ff0000"), box_of(item, "#00ff00")
    assert second[1] > first[3] and first[0] == second[0] > ink(item)[0] + 10


def test_letters_join_and_lines_wrap_across_spans(daemon):
    for start, end in (("مر", "حبا بالعالم"), ("AV", "AToo long for one line"),
                       ("ภาษ", "าไทยง่าย")):
        styled = markdown(daemon, start + span("white", end), w=110)
        assert np.array_equal(styled, text(daemon, start + end, w=110))


def test_directions_are_ordered_across_spans(daemon):
    pixels = markdown(daemon, f"a {span('red', 'שלום')} {span('lime', 'עולם')} {span('blue', 'b')}")
    red, green, blue = (box_of(pixels, color) for color in ("#ff0000", "#00ff00", "#0000ff"))
    assert green[2] < red[0] and red[2] < blue[0]


def test_terminal_colours_are_the_theme_s(daemon):
    daemon.ok("theme", crit="#ff00c8")
    source = "\x1b[31mH\x1b[38;2;1;200;3mH\x1b[0mH"
    pixels = text(daemon, source, markup="ansi")
    lefts = [box_of(pixels, color)[0] for color in ("#ff00c8", "#01c803", "#ffffff")]
    assert lefts == sorted(lefts)
    assert np.array_equal(text(daemon, source), text(daemon, "HHH"))


def test_a_shadow_is_soft_and_under_the_letters(daemon):
    fields = dict(background="#c0c0c0", size=100, x=60, y=40)
    plain, shaded = text(daemon, "H", **fields), text(daemon, "H", shadow=True, **fields)
    assert (shaded[where(plain, "#ffffff")] == 255).all() and (shaded <= plain).all()
    around = shaded[where(plain, "#c0c0c0")][:, 0]
    assert around.min() < 130 and len(set(around)) > 40


def test_a_japanese_sentence_wraps_in_a_stat(daemon):
    daemon.ok("stat", id="a", x=0, y=0, w=300, h=240, color="#ff00c8",
              value="本日は晴天なり。午後から雨が降るでしょう。傘をお持ちください。")
    pixels = daemon.pixels()
    rows = ((pixels[..., 0] > 150) & (pixels[..., 1] < 40)).any(axis=1)
    assert np.count_nonzero(np.diff(rows.astype(int)) == 1) >= 3


def test_a_table_reads_markup_in_its_cells_alone(daemon):
    def table(cell, **fields):
        daemon.ok("clear")
        daemon.ok("table", id="t", label="**t**", columns=["*a*"], rows=[[cell]], size=30, **fields)
        return daemon.pixels()
    bold = table("Soup", column={"1": {"weight": "bold"}})
    assert np.array_equal(table("**Soup**", markup="markdown"), bold)
    assert np.array_equal(table("\033[1mSoup", markup="ansi"), bold)
    assert not np.array_equal(table("**Soup**"), bold)
    assert where(table(span("#ff0000", "Soup"), markup="markdown"), "#ff0000").any()


@pytest.mark.parametrize("source, plain", [
    ("Open 9:00~12:00, 13:00~18:00", None), ("~5 to ~7 km, a\\~b", "~5 to ~7 km, a~b"),
    ("4&euro; &frac12; &Auml; &nosuch;", "4€ ½ Ä &nosuch;")])
def test_tildes_and_entities_show_as_they_are_meant(daemon, source, plain):
    assert np.array_equal(markdown(daemon, source), text(daemon, plain or source))
