#include "client/data/encoding.h"

#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "client/command/input.h"
#include "protocol/utf8.h"

/* No character takes more bytes than this in UTF-8 for each byte that it took before. */
#define MOST_GROWTH 4

struct encoding encoding_of(const struct data_request *request) {
	struct encoding encoding = {""};
	const char *name = request->options.encoding;
	if (!name && request->content_type && (name = strcasestr(request->content_type, "charset="))) {
		name += strlen("charset=");
		name += *name == '"';
	}
	if (name) {
		snprintf(encoding.name, sizeof encoding.name, "%.*s",
		         (int)MIN(strcspn(name, "\"; "), sizeof encoding.name - 1), name);
	}
	return encoding;
}

bool encoding_convert(struct buffer *out, const char *name, const char *bytes, size_t length,
                      struct fault *fault) {
	size_t room = MOST_GROWTH * length + 1;
	char *from = (char *)bytes, *start = buffer_reserve(out, room), *to = start;
	if (!start) {
		return fault_no_memory(fault);
	}
	iconv_t converter = iconv_open("UTF-8", name);
	if ((intptr_t)converter == -1) {
		fault_at(fault, 0, "unknown encoding \"%.40s\": give encoding= one that iconv -l lists",
		         name);
		return fault_brief(fault, "unknown encoding");
	}
	bool converted = !length || (iconv(converter, &from, &length, &to, &room) != (size_t)-1 &&
	                             iconv(converter, NULL, NULL, &to, &room) != (size_t)-1);
	iconv_close(converter);
	out->length += to - start;
	if (!converted) {
		fault_at(fault, input_line_at(start, to), "not valid %.40s: is encoding= right?", name);
		return fault_brief(fault, "not text in its encoding");
	}
	return true;
}

bool encoding_check_not_packed(const char *bytes, size_t length, struct fault *fault) {
	static const struct packing {
		const char *start, *inside, *kind, *advice;
	} packings[] = {
		{"PK\3\4", "xl/", "an Excel workbook", "convert it with xlsx2csv, or save it as CSV"},
		{"PK\3\4", "opendocument.spreadsheet", "an OpenDocument spreadsheet",
	     "convert it with ssconvert, or save it as CSV"},
		{"PK\3\4", "", "a ZIP archive", "unpack it with unzip -p, or a workbook with xlsx2csv"},
		{"\xd0\xcf\x11\xe0", "", "an old Office file",
	     "convert it with xls2csv, or save it as CSV"},
		{"\x1f\x8b\x08", "", "compressed", "unpack it with zcat"},
		{"%PDF-1.", "", "a PDF file", "convert it with pdftotext -layout"},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(packings); i++) {
		const struct packing *packing = &packings[i];
		size_t size = strlen(packing->start);
		if (length >= size && memcmp(bytes, packing->start, size) == 0 &&
		    memmem(bytes, length, packing->inside, strlen(packing->inside))) {
			return fault_at(fault, 0, "not text: it is %s; %s", packing->kind, packing->advice);
		}
	}
	return true;
}

bool encoding_check_utf8(const char *text, unsigned long first_line, struct fault *fault) {
	const char *end = text + utf8_valid_length(text, strlen(text));
	return !*end || fault_at(fault, first_line - 1 + input_line_at(text, end),
	                         "not valid UTF-8: give its encoding, as in encoding=windows-1252, or "
	                         "convert it with iconv");
}
