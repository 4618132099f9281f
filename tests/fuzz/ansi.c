/* Terminal escape codes: none may come through, and the spans must cover their line. */

#include <string.h>

#include "protocol/ansi.h"
#include "protocol/utf8.h"
#include "tests/fuzz/rig.h"

static void check_line(const char *text, size_t bytes) {
	struct ansi_span spans[4];
	struct ansi_line line = {malloc(bytes), bytes, spans, ARRAY_LENGTH(spans)};
	ansi_render_line(&line, text);
	REQUIRE(strlen(line.text) == line.length && !ansi_has_escapes(line.text));
	REQUIRE(utf8_valid_length(line.text, line.length) == line.length);
	const char *covered = line.text;
	for (size_t i = 0; i < line.span_count; i++) {
		REQUIRE(spans[i].text == covered && spans[i].length > 0);
		covered += spans[i].length;
	}
	REQUIRE(covered == line.text + line.length);
	free(line.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	char *text = strndup((const char *)data, size);
	check_line(text, 1 + size % 40);
	check_line(text, 8 * size + 1);
	bool valid = utf8_valid_length(text, strlen(text)) == strlen(text);
	size_t length = ansi_strip(text, strlen(text) + 1, text);
	REQUIRE(strlen(text) == length && !strchr(text, '\033'));
	REQUIRE(!valid || (utf8_valid_length(text, length) == length && !ansi_has_escapes(text)));
	free(text);
	return 0;
}
