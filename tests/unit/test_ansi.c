/* Terminal escape codes. */

#include <string.h>

#include "check.h"
#include "protocol/ansi.h"
#include "protocol/macros.h"

static void test_stripping_keeps_all_but_the_codes(void) {
	static const char *const cases[][2] = {
		{"\033[1;32mok\033(B\033[m\n\tnext", "ok\n\tnext"},
		{"\033]8;;http://x\033\\link\033]8;;\033\\", "link"},
		{"\033]0;no end\nnext", "\nnext"},
		{"20 °C\302\2330m", "20 °C"},
		{"cut\033", "cut"},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		char text[64];
		snprintf(text, sizeof text, "%s", cases[i][0]);
		CHECK(ansi_has_escapes(text));
		size_t length = ansi_strip(text, sizeof text, text);
		CHECK_THAT(strcmp(text, cases[i][1]) == 0 && length == strlen(text), "case %zu", i);
		CHECK(!ansi_has_escapes(text));
	}
	char small[5];
	CHECK(ansi_strip(small, sizeof small, "a\033[1mé€b") == 3 && strcmp(small, "aé") == 0);
}

static void test_a_line_is_as_a_terminal_leaves_it(void) {
	static const char *const cases[][2] = {
		{"\033[1;31mred\033[0m.", "red."},
		{"a\033]0;title\ab", "ab"},
		{"\033(B\033[?25lx\0337", "x"},
		{"a\tb\té\tc", "a       b       é       c"},
		{"10%\r100%\r", "100%"},
		{"10%\033[2K\033[1G100%", "100%"},
		{"copy 10%\033[3D99%", "copy 99%"},
		{"é\bx\b\b\by", "y"},
		{"done\033[K", "done"},
		{"bell\a\177\377", "bell"},
		{"cut \033[3", "cut "},
		{"\033é", "é"},
		{"%s%n $(id) <b>", "%s%n $(id) <b>"},
	};
	char text[64];
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		ansi_render_line(&(struct ansi_line){text, sizeof text}, cases[i][0]);
		CHECK_THAT(strcmp(text, cases[i][1]) == 0, "case %zu gave %s", i, text);
	}
	ansi_render_line(&(struct ansi_line){text, 5}, "aé€b");
	CHECK(strcmp(text, "aé") == 0);
}

static void test_colours(void) {
	static const struct {
		const char *text;
		struct ansi_style style;
	} cases[] = {
		{"\033[1;31mx", {{ANSI_PALETTE, 1}, {0}, ANSI_BOLD}},
		{"\033[1;3;92;44m\033[22;39mx", {{0}, {ANSI_PALETTE, 4}, ANSI_ITALIC}},
		{"\033[97m\033[mx", {{0}}},
		{"\033[38;5;9;48;5;244mx", {{ANSI_PALETTE, 9}, {ANSI_RGB, 0x808080}}},
		{"\033[38;5;208mx", {{ANSI_RGB, 0xff8700}}},
		{"\033[38;2;1;2;3;4mx", {{ANSI_RGB, 0x010203}, {0}, ANSI_UNDERLINE}},
		{"\033[38:2::1:2:3mx", {{ANSI_RGB, 0x010203}}},
		{"\033[4:3;58;5;1mx", {{0}, {0}, ANSI_UNDERLINE}},
		{"\033[>4;1mx", {{0}}},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		struct ansi_reader reader = {cases[i].text};
		struct ansi_span span;
		CHECK(ansi_read_span(&reader, &span) && span.length == 1 && *span.text == 'x');
		CHECK_THAT(memcmp(&span.style, &cases[i].style, sizeof span.style) == 0, "case %zu", i);
		CHECK(!ansi_read_span(&reader, &span));
	}
}

static void test_a_lines_spans_cover_it(void) {
	char text[64];
	struct ansi_span spans[2];
	struct ansi_line line = {text, sizeof text, spans, ARRAY_LENGTH(spans)};
	ansi_render_line(&line, "\033[34mold\r\033[32mo\033[32mk\033[0m disk \033[31mfull");
	CHECK(strcmp(text, "ok disk full") == 0 && line.span_count == 2);
	CHECK(spans[0].length == 2 && spans[0].style.foreground.value == 2);
	CHECK(spans[1].text == text + 2 && spans[1].length == 10);
	CHECK(line.style.foreground.value == 1);
}

int main(void) {
	test_stripping_keeps_all_but_the_codes();
	test_a_line_is_as_a_terminal_leaves_it();
	test_colours();
	test_a_lines_spans_cover_it();
}
