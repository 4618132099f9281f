"""Text: shaping, order, fallback, boxes and paints."""

import json
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from support.pictures import cropped, difference, drawn, ink

PROSE = "The quick brown fox jumps over the lazy dog"


@pytest.fixture
def daemon(start):
    return start(size="400x200")


def text(daemon, words, **fields):
    return drawn(daemon, "text", **{"text": words, "x": 10, "y": 10, "size": 24, **fields})


def measure(daemon, words, **fields):
    return daemon.ok("measure", **{"text": words, "size": 24, **fields})


def pieces(pixels):
    """The patches of ink that blank columns part, from left to right."""
    edges = np.flatnonzero(np.diff(pixels.any(axis=(0, 2)), prepend=False, append=False))
    return [cropped(pixels[:, start:end]) for start, end in edges.reshape(-1, 2)]


def same_pieces(a, b):
    return len(a) == len(b) and all(map(np.array_equal, a, b))


def test_glyphs_and_kerning_match_pillow(daemon):
    path = subprocess.check_output(["fc-match", "-f", "%{file}", "Inter:regular"], text=True)
    font, words = ImageFont.truetype(path, 64), "AVATo 47"
    expected = Image.new("L", (400, 200))
    ImageDraw.Draw(expected).text((10, 100), words, 255, font, anchor="ls")
    ours = text(daemon, words, y=100, size=64, valign="baseline")[..., 0]
    assert np.abs(ours - np.array(expected, float)).sum() < 0.12 * np.sum(expected)
    assert measure(daemon, words, size=64)["w"] == pytest.approx(font.getlength(words), abs=1)


@pytest.mark.parametrize("words", ["0x10", "9f3x2k", "a->b", "a<-b", "a=>b", "2 x 3", "2*3", "<=>"])
def test_the_font_s_contextual_forms_do_not_replace_characters(daemon, words):
    apart = "\u200a\u200c".join(words)
    assert same_pieces(pieces(text(daemon, words, size=64)), pieces(text(daemon, apart, size=64)))


def test_the_colon_of_a_time_is_centred_on_the_digits(daemon):
    def lowest_ink(words):
        screen = text(daemon, words, size=100, valign="baseline", y=150)
        left = 10 + measure(daemon, words[0], size=100)["w"]
        return ink(screen[:, left + 5:left + 20])[3]
    assert lowest_ink("0:0") < 145 and lowest_ink("o:o") >= 150


def test_large_digits_are_close_together_and_keep_their_places(start):
    daemon = start(size="900x400")

    def spans(value):
        daemon.ok("stat", id="a", value=value, label="", color="#ff0000")
        screen = daemon.pixels()
        red = (screen[..., 0] > 128) & (screen[..., 1] < 40)
        edges = np.flatnonzero(np.diff(red.any(axis=0), prepend=False, append=False))
        return edges.reshape(-1, 2), red.any(axis=1).sum()

    (two, one, point, five), height = spans("21.5")
    # With Inter's own tabular spacing, these gaps are 0.32 and 0.38 of the digits' height.
    assert one[0] - two[1] < 0.27 * height and point[0] - one[1] < 0.34 * height
    for value in "20.5", "24.5", "44.5", "11.5":
        others, _ = spans(value)
        assert len(others) == 4 and np.array_equal(others[2:], [point, five]), value


def test_composed_and_decomposed_accents_give_the_same_pixels(daemon):
    for composed, decomposed in [("Café Ångström", "Cafe\u0301 A\u030angstro\u0308m"),
                                 ("Việt", "Vie\u0323\u0302t"), ("Việt", "Vie\u0302\u0323t"),
                                 ("한", "\u1112\u1161\u11ab"), ("が", "か\u3099")]:
        for font in "Inter", "monospace":
            assert np.array_equal(text(daemon, composed, font=font),
                                  text(daemon, decomposed, font=font)), composed


def test_arabic_joins(daemon):
    assert len(pieces(text(daemon, "سلم", size=48))) == 1
    assert len(pieces(text(daemon, "س\u200cل\u200cم", size=48))) == 3
    final_medial_initial = "\u202d\ufee2\ufee0\ufeb3"
    assert np.array_equal(text(daemon, "سلم", size=48), text(daemon, final_medial_initial, size=48))


@pytest.mark.parametrize("logical, visual", [
    ("ab אב 12 גד", "abדג12בא"),
    ("אב 12 ab גד", "דגab12בא"),
    ("אב (ג) 3.5", "3.5(ג)בא"),
])
def test_mixed_directions_are_in_order(daemon, logical, visual):
    style = {"font": "DejaVu Sans", "size": 44}
    expected = [cropped(text(daemon, letter, **style)) for letter in visual]
    assert same_pieces(pieces(text(daemon, logical, **style)), expected)


def test_right_to_left_lines_wrap_in_reading_order(daemon):
    assert np.array_equal(text(daemon, "אבג דהו זחט", w=100, align="right"),
                          text(daemon, "אבג דהו\nזחט", w=100, align="right"))


def test_cjk_wraps_between_ideographs_but_not_before_a_full_stop(daemon):
    assert np.array_equal(text(daemon, "天地玄黄宇宙洪荒。日月", w=100),
                          text(daemon, "天地玄黄\n宇宙洪\n荒。日月"))
    assert not np.array_equal(text(daemon, "天"), text(daemon, "地")), "these are empty boxes"


def test_thai_wraps_between_words(daemon):
    words = ["วันนี้", "อากาศ", "ดี", "มาก", "เรา", "จะ", "ไป", "เที่ยว", "ทะเล"]
    assert not np.array_equal(text(daemon, "ก"), text(daemon, "ข")), "these are empty boxes"
    for width in range(90, 200, 11):
        assert np.array_equal(text(daemon, "".join(words), w=width),
                              text(daemon, "\u200b".join(words), w=width)), width


def test_private_characters_come_from_icon_fonts(daemon):
    for icon, font in ("\uf001", "FontAwesome"), ("\ue0a0", "PowerlineSymbols"):
        own = cropped(text(daemon, icon, font=font, size=60))
        for style in {}, {"font": "monospace"}, {"weight": "bold"}:
            assert np.array_equal(cropped(text(daemon, icon, size=60, **style)), own), style
    # A family that is asked for by name keeps its own private glyphs.
    assert not np.array_equal(text(daemon, "\uf001", font="DejaVu Sans"), text(daemon, "\uf001"))


def test_escape_codes_are_not_drawn(daemon):
    coded = "\033[1;32mok\033(B\033[m \033]8;;http://a\033\\link\033]8;;\033\\"
    assert np.array_equal(text(daemon, coded), text(daemon, "ok link"))


def test_emoji_are_in_colour(daemon):
    for emoji, strongest in ("🟥", 0), ("✅", 1), ("🔵", 2), ("❤\ufe0f", 0):
        for size in 12, 48, 160:
            picture = cropped(text(daemon, emoji, size=size))
            means = picture.mean(axis=(0, 1))
            assert means.argmax() == strongest and np.ptp(means) > 50, emoji
            assert 0.9 * size < picture.shape[1] < 1.3 * size
    assert not np.ptp(text(daemon, "❤ 1 # ©"), axis=2).any()


def test_emoji_sequences_are_one_picture(daemon):
    width = measure(daemon, "😀")["w"]
    for sequence in "👩\u200d👩\u200d👧", "👍🏽", "🇫🇷", "1\ufe0f\u20e3":
        assert measure(daemon, sequence)["w"] == width, sequence
        assert measure(daemon, sequence * 3, w=10)["lines"] == 3, sequence


@pytest.mark.parametrize("aa", [True, False])
def test_measure_agrees_with_what_is_drawn(daemon, aa):
    for words, fields in [("HÉg H", {}), ("HÉg\nHÉg HH", {}), (PROSE, {"w": 150}), ("H שלום H", {}),
                          ("H😀天H", {"weight": "bold"})]:
        for size in 9, 16, 30:
            box = measure(daemon, words, size=size, aa=aa, **fields)
            x0, y0, x1, y1 = ink(text(daemon, words, size=size, aa=aa, **fields))
            bearing = size / 8 + 2
            assert 9 <= x0 <= 10 + bearing and -1 <= 10 + box["w"] - x1 <= bearing, (words, size)
            assert 8 <= y0 <= 10 + size / 2 and -1 <= 10 + box["h"] - y1 <= size / 2, (words, size)
            assert measure(daemon, words, size=size, aa=aa, **{**fields, "w": box["w"]}) == box


def test_alignment_about_the_anchor_and_within_a_box(daemon):
    box = measure(daemon, "HIH")
    origin = np.array(ink(text(daemon, "HIH", x=0, y=0))[:2])
    for align, across in ("left", 0), ("center", 0.5), ("right", 1):
        for valign, down in ("top", 0), ("middle", 0.5), ("bottom", 1):
            for w, h in (0, 0), (120, 70):
                sides = {"w": w, "h": h} if w else {}
                screen = text(daemon, "HIH", x=200, y=100, align=align, valign=valign, **sides)
                corner = 200 + (w - box["w"]) * across, 100 + (h - box["h"]) * down
                assert difference(ink(screen)[:2], origin + corner) <= 1, (align, valign, w)
    assert ink(text(daemon, "HIH", y=100, valign="baseline"))[3] == 100


def test_wrap(daemon):
    assert np.array_equal(text(daemon, "one two three-four", w=110),
                          text(daemon, "one two\nthree-\nfour"))
    assert ink(text(daemon, "W" * 30, w=150))[2] <= 160
    line = measure(daemon, "one")["h"]
    assert np.array_equal(text(daemon, "1\n2\n3", w=99, h=2.9 * line), text(daemon, "1\n2"))


def test_line_breaks_tabs_and_controls(daemon):
    assert np.array_equal(text(daemon, "a\r\nb\n"), text(daemon, "a\nb"))
    assert measure(daemon, "a\n\nb\n")["lines"] == 3
    assert np.array_equal(text(daemon, "a\x07b\u200b\ufeff"), text(daemon, "ab"))
    assert np.array_equal(text(daemon, "ab\tc", font="monospace"),
                          text(daemon, "ab      c", font="monospace"))
    assert not text(daemon, "").any()


def test_clip_cuts_at_the_box(daemon):
    expected = np.zeros((200, 400, 3), np.uint8)
    expected[10:30, 10:100] = text(daemon, PROSE)[10:30, 10:100]
    assert np.array_equal(text(daemon, PROSE, w=90, h=20, overflow="clip"), expected)


def test_a_tilted_box_cuts_along_its_own_sides(daemon):
    box = {"x": 0, "y": 0, "w": 120, "h": 40, "transform": [0.8, 0.6, -0.6, 0.8, 100, 20]}
    inside = drawn(daemon, "rect", **box) / 255
    whole = text(daemon, "MMMMM", size=60, x=0, y=0, transform=box["transform"])
    cut = text(daemon, "MMMMM", size=60, overflow="clip", **box)
    assert np.abs(cut - whole * inside).sum() < 0.03 * cut.sum()


def test_ellipsis(daemon):
    style = {"font": "monospace", "size": 20}  # 12.04 pixels a character.
    assert np.array_equal(text(daemon, PROSE, w=100, overflow="ellipsis", **style),
                          text(daemon, "The qui…", **style))
    assert np.array_equal(text(daemon, PROSE, w=130, h=50, overflow="ellipsis", **style),
                          text(daemon, "The quick\nbrown fox…", **style))
    assert np.array_equal(text(daemon, "fits", w=100, overflow="ellipsis"), text(daemon, "fits"))
    dots = pieces(text(daemon, "…", size=44))
    hebrew = pieces(text(daemon, "אבגדהוזחטיכלמנסע", size=44, w=200, overflow="ellipsis"))
    assert same_pieces(hebrew[:len(dots)], dots)


def test_shrink_takes_the_largest_size_that_fits(daemon):
    size = max(size for size in range(1, 60) if measure(daemon, PROSE, size=size)["w"] <= 300)
    assert np.array_equal(text(daemon, PROSE, size=60, w=300, overflow="shrink"),
                          text(daemon, PROSE, size=size))
    size = max(size for size in range(1, 60) if measure(daemon, PROSE, size=size, w=200)["h"] <= 99)
    assert np.array_equal(text(daemon, PROSE, size=9000, w=200, h=99, overflow="shrink"),
                          text(daemon, PROSE, size=size, w=200))
    assert measure(daemon, "Unbreakable", size=90, w=100, h=190, overflow="shrink")["lines"] == 1


def test_without_anti_aliasing_stems_are_whole_and_alike(daemon):
    for size in range(8, 25):
        screen = text(daemon, "l l l l l", size=size, aa=False, x=10.4)
        stems = pieces(screen)
        assert len(stems) == 5 and all((stem == 255).all() for stem in stems), size
        assert len({stem.shape for stem in stems}) == 1, size


def test_a_mono_screen_gets_those_same_glyphs(start, daemon):
    mono = start("--mono", size="400x200")
    assert np.array_equal(text(mono, PROSE, size=11), text(daemon, PROSE, size=11, aa=False))
    assert measure(mono, PROSE, size=11) == measure(daemon, PROSE, size=11, aa=False)


def test_small_text_is_hinted(daemon):
    for size in range(10, 20):
        top_of_the_bar = cropped(text(daemon, "E", size=size))[0, 3, 0]
        assert top_of_the_bar > 180, size


def test_weight_and_family(daemon):
    inks = [text(daemon, "Weight", weight=weight).sum() for weight in (100, 400, "bold", 900)]
    assert inks == sorted(set(inks))
    assert np.array_equal(text(daemon, PROSE, font="inter"), text(daemon, PROSE))
    assert len({measure(daemon, word, font="monospace")["w"] for word in ("iii", "WWW")}) == 1
    assert "not installed" not in daemon.log()


def test_a_missing_family_falls_back_and_is_logged_once(daemon):
    for weight in 400, 700:
        for font in "No Such Face", "/etc/passwd", "x:file=/etc/passwd":
            assert np.array_equal(text(daemon, PROSE, font=font, weight=weight),
                                  text(daemon, PROSE, weight=weight))
    assert daemon.log().count('"No Such Face" is not installed') == 1


def test_with_no_font_the_error_names_a_package(start, tmp_path):
    config = tmp_path / "fonts.conf"
    config.write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    daemon = start(env={"FONTCONFIG_FILE": str(config)})
    for op in "text", "measure":
        assert "fonts-inter" in daemon.refused(op, text="a")["message"]
    daemon.ok("rect", w=5, h=5)


def test_a_paint_shows_through_the_glyphs(daemon):
    paint = {"type": "linear", "from": [0, 0], "to": [400, 0], "stops": ["red", "blue"]}
    backdrop = drawn(daemon, "fill", color=paint)
    for size in 24, 300:
        style = {"size": size, "valign": "baseline", "y": 150}
        coverage = text(daemon, "Paint", **style) / 255
        assert difference(text(daemon, "Paint", color=paint, **style), backdrop * coverage) <= 1.5


def test_an_outline_goes_under_the_fill(daemon):
    style = {"size": 100, "x": 30}
    x0, y0, x1, y1 = ink(text(daemon, "H", **style))
    screen = text(daemon, "H", color="lime", stroke="red", thickness=10, **style)
    assert difference(ink(screen), (x0 - 5, y0 - 5, x1 + 5, y1 + 5)) <= 1
    assert difference(ink(screen[..., 1:2]), (x0, y0, x1, y1)) <= 1


def test_transforms_and_origins(daemon):
    def blur(pixels):
        return np.array(Image.fromarray(cropped(pixels)).resize((12, 6), Image.BOX))

    plain = text(daemon, "Fg😀", size=60, x=0, y=0)
    doubled = text(daemon, "Fg😀", size=30, x=0, y=0, transform=[2, 0, 0, 2, 0, 0])
    turned = text(daemon, "Fg😀", size=60, x=0, y=0, transform=[0, 1, -1, 0, 100, 0])
    assert difference(ink(doubled), ink(plain)) <= 2
    assert difference(blur(doubled), blur(plain)) < 40
    assert difference(blur(np.rot90(turned)), blur(plain)) < 40
    assert np.array_equal(text(daemon, "Fg", y=150, origin="bottom-left"), text(daemon, "Fg", y=50))
    assert np.array_equal(text(daemon, PROSE, x=-90, y=-20, w=200, h=99, origin="center"),
                          text(daemon, PROSE, x=110, y=21, w=200, h=99))


def test_the_longest_texts_at_the_most_extreme_sizes(daemon):
    for unit in "word ", "W", "\n", "\u0301", "aא", "(א", "\u2067a", "กา":
        words = unit * (65536 // len(unit.encode()))
        for fields in {"size": 10000}, {"size": 0.01}, {"w": 99, "h": 99, "overflow": "shrink"}:
            daemon.ok("text", text=words, **fields)
    assert daemon.refused("text", text="x" * 65537)["code"] == "limit"


def test_every_character_and_any_mix_of_directions_can_be_laid_out(daemon):
    codes = [*range(1, 0xD800), *range(0xE000, 0x20000), *range(0xE0000, 0xE0200)]
    for first in range(0, len(codes), 16000):
        assert measure(daemon, "".join(map(chr, codes[first:first + 16000])), w=300)["lines"] > 1
    rng = np.random.default_rng(3)
    alphabet = list("aא م1٢,+$ \t\n()[]\u0301\u200d\u00ad🇫\ufffc\u202a\u202b\u202c\u202d\u202e"
                    "\u2066\u2067\u2068\u2069")
    daemon.batch({"op": "text", "text": "".join(rng.choice(alphabet, rng.integers(1, 60))),
                  "w": 60, "h": 60, "overflow": "ellipsis"} for _ in range(2000))


def test_a_text_that_takes_several_turns_is_drawn_whole(start):
    rows = ["".join(map(chr, range(first, first + 50))) for first in range(0x4E00, 0x5500, 50)]
    style = {"size": 16, "color": "#ffffff80"}
    reference = start(size="800x720")
    height = reference.ok("measure", text="a", size=16)["h"]
    reference.batch({"op": "text", "text": row, "y": index * height, **style}
                    for index, row in enumerate(rows))
    whole = {"op": "text", "text": "\n".join(rows), **style}
    for line in whole, [whole], {**whole, "id": "a"}:
        daemon = start(size="800x720")
        assert daemon.ask(line)["ok"]
        assert np.array_equal(daemon.pixels(), reference.pixels())


def test_caches_give_way_to_the_budget(start, daemon):
    tight = start("--memory", "2M", size="400x200")
    for size in range(100, 250, 5):
        assert np.array_equal(text(tight, "Wg@😀", size=size), text(daemon, "Wg@😀", size=size))


@pytest.mark.slow
def test_memory_stays_flat_over_100000_strings(start_plain):
    daemon = start_plain(size="400x200")
    daemon.write({"op": "quiet"})
    resident = []
    for first in range(0, 100000, 10000):
        commands = ({"op": "text", "text": f"{n * 7919} ms", "size": 8 + n * 37 % 400 / 4}
                    for n in range(first, first + 10000))
        daemon.write("".join(json.dumps(command) + "\n" for command in commands).encode())
        daemon.ok("sync")
        resident.append(daemon.memory_kib())
    assert max(resident) - resident[0] < 1024, resident


def test_measure_takes_a_text_s_paints_and_ignores_them(daemon):
    paints = {"color": "red", "stroke": "blue", "thickness": 4, "opacity": 0.5}
    assert daemon.ok("measure", text="Hi", **paints) == daemon.ok("measure", text="Hi")
