#include "client/runner/formats/feed_text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "client/command/input.h"
#include "client/data/encoding.h"
#include "client/runner/formats/html.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

#define DECLARATION_BYTES 200

/* XML names its encoding by a mark of UTF-16, or in its declaration. */
static struct encoding declared_encoding(const char *bytes, size_t length) {
	if (length >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)) {
		return (struct encoding){"UTF-16"};
	}
	struct encoding encoding = {""};
	char start[DECLARATION_BYTES];
	snprintf(start, sizeof start, "%.*s", (int)MIN(length, sizeof start - 1), bytes);
	const char *declaration = words_skip_space(start), *name = strstr(declaration, "encoding");
	if (strncmp(declaration, "<?xml", 5) == 0 && name && name < strchrnul(declaration, '>')) {
		sscanf(name, "encoding%*[ =]%*[\"']%47[-A-Za-z0-9_.:]", encoding.name);
	}
	/* A declaration that could be read as ASCII is not in UTF-16, whatever it says. */
	bool is_utf = strncasecmp(encoding.name, "utf", 3) == 0;
	return is_utf ? (struct encoding){""} : encoding;
}

static bool is_xml_character(uint32_t codepoint) {
	return codepoint < ' ' ? codepoint == '\t' || codepoint == '\n'
	                       : codepoint != 0xfffe && codepoint != 0xffff;
}

static const char *mend_reference(struct buffer *out, const char *at) {
	uint32_t codepoint;
	size_t size = html_read_reference(at, &codepoint);
	char reference[16];
	codepoint = !size ? '&' : is_xml_character(codepoint) ? codepoint : ' ';
	snprintf(reference, sizeof reference, "&#%u;", codepoint);
	buffer_append_text(out, reference);
	return at + MAX(size, 1);
}

/* The end of a tag such as <br> or <img ...>, which HTML does not close. NULL for any other. */
static const char *skip_void_tag(const char *at) {
	static const char *const names[] = {"br", "hr", "img", NULL};
	const char *name = at + 1 + (at[1] == '/');
	if (!isalpha((unsigned char)*name) || words_take_any(&name, names) < 0 ||
	    !strchr(" \t\n/>", *name)) {
		return NULL;
	}
	name += strcspn(name, "<>");
	return *name == '>' ? name + 1 : NULL;
}

static const char *mend_bracket(struct buffer *out, const char *at) {
	const char *after = skip_void_tag(at);
	unsigned char next = at[1];
	bool opens_tag = isalpha(next) || next == '_' || (next && strchr("/!?", next));
	buffer_append_text(out, after ? " " : opens_tag ? "<" : "&lt;");
	return after ? after : at + 1;
}

/* Returns false if some bytes were not UTF-8. */
static bool mend(struct buffer *out, const char *at) {
	bool is_valid = true;
	for (const char *cdata_end = at; *at;) {
		if (at >= cdata_end && strncmp(at, "<![CDATA[", 9) == 0) {
			cdata_end = strstr(at, "]]>") ?: strchr(at, '\0');
		}
		if (at >= cdata_end && (*at == '&' || *at == '<')) {
			at = *at == '&' ? mend_reference(out, at) : mend_bracket(out, at);
			continue;
		}
		uint32_t codepoint;
		size_t size = utf8_decode(at, strnlen(at, 4), &codepoint);
		html_append_character(out, !size ? 0xfffd : is_xml_character(codepoint) ? codepoint : ' ');
		is_valid &= size > 0;
		at += MAX(size, 1);
	}
	return is_valid;
}

bool feed_text_prepare(struct buffer *out, const struct data_request *request, const char *bytes,
                       size_t length, struct fault *fault) {
	/* An encoding that the user or the server named goes first, and has been converted already. */
	struct encoding encoding = *encoding_of(request).name || !length
	                               ? (struct encoding){""}
	                               : declared_encoding(bytes, length);
	struct buffer converted = {0}, text = {0};
	bool valid = *encoding.name
	                 ? encoding_convert(&converted, encoding.name, bytes, length, fault) &&
	                       input_as_text(&text, converted.data, converted.length, fault)
	                 : input_as_text(&text, bytes, length, fault);
	if (valid && !mend(out, words_skip_space(text.data))) {
		data_warn(request,
		          "some of it is not valid UTF-8: give the encoding, as in encoding=windows-1252");
	}
	buffer_finish(&converted);
	buffer_finish(&text);
	return valid && (!out->failed || fault_no_memory(fault));
}
