#include "client/runner/formats/html.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "protocol/utf8.h"

#define FIRST_LATIN_1 0xa0
#define REPLACEMENT_CHARACTER 0xfffd

/* The names of the characters from FIRST_LATIN_1 on. */
static const char latin_1_names[] =
	"nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn "
	"sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave "
	"Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml "
	"ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN "
	"szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave "
	"iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute "
	"ucirc uuml yacute thorn yuml";

static const struct entity {
	const char *name;
	uint16_t codepoint;
} entities[] = {{"quot", 0x22},     {"amp", 0x26},     {"lt", 0x3c},       {"gt", 0x3e},
                {"OElig", 0x152},   {"oelig", 0x153},  {"Scaron", 0x160},  {"scaron", 0x161},
                {"Yuml", 0x178},    {"fnof", 0x192},   {"circ", 0x2c6},    {"tilde", 0x2dc},
                {"ensp", 0x2002},   {"emsp", 0x2003},  {"thinsp", 0x2009}, {"zwnj", 0x200c},
                {"zwj", 0x200d},    {"lrm", 0x200e},   {"rlm", 0x200f},    {"ndash", 0x2013},
                {"mdash", 0x2014},  {"lsquo", 0x2018}, {"rsquo", 0x2019},  {"sbquo", 0x201a},
                {"ldquo", 0x201c},  {"rdquo", 0x201d}, {"bdquo", 0x201e},  {"dagger", 0x2020},
                {"Dagger", 0x2021}, {"bull", 0x2022},  {"hellip", 0x2026}, {"permil", 0x2030},
                {"prime", 0x2032},  {"Prime", 0x2033}, {"lsaquo", 0x2039}, {"rsaquo", 0x203a},
                {"oline", 0x203e},  {"frasl", 0x2044}, {"euro", 0x20ac},   {"image", 0x2111},
                {"weierp", 0x2118}, {"real", 0x211c},  {"trade", 0x2122},  {"larr", 0x2190},
                {"uarr", 0x2191},   {"rarr", 0x2192},  {"darr", 0x2193},   {"harr", 0x2194},
                {"minus", 0x2212},  {"infin", 0x221e}, {"asymp", 0x2248},  {"ne", 0x2260},
                {"le", 0x2264},     {"ge", 0x2265},    {"hearts", 0x2665}, {"apos", 0x27},
                {"Delta", 0x394},   {"Omega", 0x3a9},  {"alpha", 0x3b1},   {"beta", 0x3b2},
                {"gamma", 0x3b3},   {"delta", 0x3b4},  {"mu", 0x3bc},      {"pi", 0x3c0},
                {"sigma", 0x3c3},   {"omega", 0x3c9}};

/* Browsers read the control characters from 0x80 on as Windows-1252 has them, and feeds rely on it.
 */
static const uint16_t windows_1252[32] = {
	0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
	0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
	0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178};

static const char block_tags[] =
	"address article aside blockquote br caption center dd details div dl dt figcaption figure "
	"footer h1 h2 h3 h4 h5 h6 header hr iframe img li main nav ol p pre section summary table "
	"tbody "
	"td tfoot th thead tr ul body head html";
static const char inline_tags[] =
	"a abbr audio b bdi bdo big button cite code del em font i input ins kbd label link mark meta "
	"nobr noscript picture q s samp small source span strike strong sub sup svg path time tt u var "
	"video wbr";

/* The place of a word in a list that spaces separate, or -1. */
static int find_word(const char *list, const char *word, size_t length,
                     int (*compare)(const char *, const char *, size_t)) {
	for (int place = 0; *list; place++) {
		size_t own = strcspn(list, " ");
		if (own == length && compare(list, word, length) == 0) {
			return place;
		}
		list += own + (list[own] == ' ');
	}
	return -1;
}

static size_t count_alphanumerics(const char *text) {
	size_t length = 0;
	while (isalnum((unsigned char)text[length])) {
		length++;
	}
	return length;
}

static uint32_t find_entity(const char *name, size_t length) {
	for (size_t i = 0; i < ARRAY_LENGTH(entities); i++) {
		if (strncmp(entities[i].name, name, length) == 0 && !entities[i].name[length]) {
			return entities[i].codepoint;
		}
	}
	int place = find_word(latin_1_names, name, length, strncmp);
	return place < 0 ? 0 : FIRST_LATIN_1 + place;
}

size_t html_read_reference(const char *text, uint32_t *codepoint) {
	bool is_number = text[1] == '#';
	const char *name = text + 1 + is_number;
	size_t length = count_alphanumerics(name);
	if (!length || name[length] != ';') {
		return 0;
	}
	if (is_number) {
		bool is_hex = tolower((unsigned char)*name) == 'x';
		char *end;
		unsigned long number = strtoul(name + is_hex, &end, is_hex ? 16 : 10);
		bool is_character = number && number <= 0x10ffff && (number < 0xd800 || number > 0xdfff);
		*codepoint = *end != ';' ? 0 : is_character ? number : REPLACEMENT_CHARACTER;
	} else {
		*codepoint = find_entity(name, length);
	}
	return *codepoint ? name + length + 1 - text : 0;
}

bool html_is_block(const char *name, size_t length) {
	return find_word(block_tags, name, length, strncasecmp) >= 0;
}

void html_append_character(struct buffer *out, uint32_t codepoint) {
	static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
	int more = (codepoint > 0x7f) + (codepoint > 0x7ff) + (codepoint > 0xffff);
	unsigned char bytes[4] = {leads[more] | codepoint >> 6 * more};
	for (int i = 1; i <= more; i++) {
		bytes[i] = 0x80 | (codepoint >> 6 * (more - i) & 0x3f);
	}
	buffer_append(out, bytes, more + 1);
}

static const char *skip_past(const char *text, const char *mark) {
	const char *found = strcasestr(text, mark);
	return found ? found + strlen(mark) : strchr(text, '\0');
}

/* A > inside the quotes of an attribute does not end the tag. A summary may be cut inside one. */
static const char *skip_tag(const char *at) {
	for (; *at && *at != '>'; at++) {
		if (*at == '=' && (at[1] == '"' || at[1] == '\'')) {
			const char *closing = strchr(at + 2, at[1]);
			at = closing ? closing : at;
		}
	}
	return at + (*at == '>');
}

/* Only the tags of HTML count, so the headline "Vec<T> is slow" stays whole. NULL for any other. */
static const char *skip_markup(const char *at, bool *is_space) {
	const char *name = at + 1 + (at[1] == '/');
	size_t length = count_alphanumerics(name);
	if (strncmp(at, "<!--", 4) == 0) {
		return skip_past(at, "-->");
	}
	if (!name[length] || !strchr(" \t\n/>", name[length])) {
		return NULL;
	}
	int hidden = find_word("script style", name, length, strncasecmp);
	if (hidden >= 0) {
		return skip_tag(at[1] == '/' ? at : skip_past(at, hidden ? "</style" : "</script"));
	}
	*is_space = html_is_block(name, length);
	return *is_space || find_word(inline_tags, name, length, strncasecmp) >= 0 ? skip_tag(at)
	                                                                           : NULL;
}

/* Reads a character, or markup, which gives a space or 0. Returns what follows. */
static const char *read_next(const char *at, bool is_html, uint32_t *codepoint) {
	bool is_space = false;
	const char *after = is_html && *at == '<' ? skip_markup(at, &is_space) : NULL;
	if (after) {
		*codepoint = is_space ? ' ' : 0;
		return after;
	}
	size_t size = is_html && *at == '&' ? html_read_reference(at, codepoint) : 0;
	size = size ? size : utf8_decode(at, strnlen(at, 4), codepoint);
	if (!size) {
		*codepoint = REPLACEMENT_CHARACTER;
	} else if (*codepoint >= 0x80 && *codepoint < FIRST_LATIN_1) {
		*codepoint = windows_1252[*codepoint - 0x80];
	}
	return at + MAX(size, 1);
}

char *html_plain_text(const char *text, bool is_html, size_t most_bytes) {
	struct buffer out = {0};
	bool owes_space = false;
	while (*text) {
		uint32_t codepoint;
		text = read_next(text, is_html, &codepoint);
		if (codepoint == ' ' || codepoint == FIRST_LATIN_1 || utf8_is_control(codepoint)) {
			owes_space |= codepoint && out.length;
			continue;
		}
		if (out.length >= most_bytes) {
			buffer_append_text(&out, "…");
			break;
		}
		buffer_append(&out, " ", owes_space);
		html_append_character(&out, codepoint);
		owes_space = false;
	}
	buffer_append(&out, "", 1);
	return memory_check(out.failed ? NULL : out.data);
}
