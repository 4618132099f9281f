/* The text panel. */

#include <ctype.h>
#include <string.h>

#include "client/runner/grafana/panel.h"
#include "client/runner/grafana/template.h"
#include "protocol/utf8.h"

#define MAX_TEXT_BYTES 4000

/* Moves past a tag, and past the contents of one that are not for reading. */
static const char *skip_tag(struct importer *importer, const char *at, struct buffer *out) {
	bool is_closing = at[1] == '/';
	const char *start = at + 1 + is_closing;
	char *name = (char *)importer_format(importer, "%.*s", (int)strcspn(start, " \t\n/>"), start);
	for (char *letter = name; *letter; letter++) {
		*letter = (char)tolower((unsigned char)*letter);
	}
	if (!is_closing && is_one_of(name, "img iframe script video svg")) {
		importer_note(importer, "the <%s> in its text", name);
	}
	if (!is_closing && is_one_of(name, "script style")) {
		at = strcasestr(at, importer_format(importer, "</%s", name)) ?: at;
	}
	if (is_one_of(name, "br p div li tr h1 h2 h3 h4 h5 h6") && out->length &&
	    out->data[out->length - 1] != '\n') {
		buffer_append_text(out, "\n");
	}
	const char *end = strchrnul(at, '>');
	return end + (*end != '\0');
}

static const char *without_tags(struct importer *importer, const char *text) {
	struct buffer out = {0};
	while (*text) {
		if (*text == '<' && (isalpha((unsigned char)text[1]) || text[1] == '/' || text[1] == '!') &&
		    strchr(text, '>')) {
			text = skip_tag(importer, text, &out);
		} else {
			buffer_append(&out, text, *text != '\r');
			text++;
		}
	}
	return importer_keep(importer, &out);
}

void convert_text(struct panel *panel) {
	struct importer *importer = panel->importer;
	const cJSON *options =
		json_at(panel->json, "options.content") ? json_at(panel->json, "options") : panel->json;
	const char *content = text_at(options, "content");
	int length = (int)utf8_valid_length(content, strnlen(content, MAX_TEXT_BYTES));
	if (content[length]) {
		importer_note(importer, "its text after the first %d bytes", MAX_TEXT_BYTES);
	}
	content = importer_format(importer, "%.*s", length, content);
	if (!is_one_of(text_at(options, "mode"), "code text")) {
		content = without_tags(importer, content); /* Markdown reads the entities that are left. */
		line_set(&panel->line, "markup", "markdown");
	}
	line_set_template(&panel->line, "text", content);
}
