#include "protocol/ansi.h"

#include <string.h>

#include "protocol/macros.h"
#include "protocol/utf8.h"

#define ESCAPE '\033'
#define TAB_COLUMNS 8
#define MAX_PARAMETERS 32

/* The numbers and the final letter of a control sequence, such as "1;31m". */
struct sequence {
	char command; /* 0 for any other kind of escape code. */
	int count;
	int parameters[MAX_PARAMETERS];
	bool after_colon[MAX_PARAMETERS];
};

static const char *skip_range(const char *text, char low, char high) {
	while (*text >= low && *text <= high) {
		text++;
	}
	return text;
}

/* U+0080 to U+009F each stand for an escape and a letter. */
static bool is_c1_control(const char *text) {
	return text[0] == '\xc2' && ((unsigned char)text[1] & 0xe0) == 0x80;
}

static bool starts_escape(const char *text) {
	return *text == ESCAPE || is_c1_control(text);
}

/* A title or a link runs to a bell or a terminator. One that has none ends with its line. */
static const char *skip_string(const char *text) {
	while (*text && *text != '\a' && *text != '\n' && !starts_escape(text)) {
		text++;
	}
	return text + (*text == '\a');
}

static const char *scan_sequence(const char *text, struct sequence *sequence) {
	int last = 0;
	for (; *text >= '0' && *text <= ';'; text++) {
		if (*text <= '9') {
			sequence->parameters[last] = MIN(sequence->parameters[last] * 10 + *text - '0', 99999);
		} else if (last + 1 < MAX_PARAMETERS) {
			sequence->after_colon[++last] = *text == ':';
		}
	}
	sequence->count = last + 1;
	/* A sequence with more before its letter is a private one, such as "?25l". */
	const char *letter = skip_range(text, ' ', '?');
	if (*letter < '@' || *letter > '~') {
		return letter;
	}
	sequence->command = letter == text ? *letter : '\0';
	return letter + 1;
}

/* Returns the end of the escape code that starts at `text`. */
static const char *scan_escape(const char *text, struct sequence *sequence) {
	*sequence = (struct sequence){0};
	char introducer = (char)((unsigned char)text[1] - 0x40);
	if (*text == ESCAPE) {
		const char *last = skip_range(text + 1, ' ', '/');
		if (*last < '0' || *last > '~') {
			return last;
		}
		if (last > text + 1) {
			return last + 1;
		}
		introducer = *last;
	}
	if (introducer == '[') {
		return scan_sequence(text + 2, sequence);
	}
	return strchr("]PX^_", introducer) ? skip_string(text + 2) : text + 2;
}

static struct ansi_color rgb_color(int red, int green, int blue) {
	return (struct ansi_color){ANSI_RGB,
	                           MIN(red, 255) << 16 | MIN(green, 255) << 8 | MIN(blue, 255)};
}

/* After the palette come a cube of 6 by 6 by 6 colours, and then 24 greys. */
static struct ansi_color indexed_color(int index) {
	static const int levels[] = {0, 95, 135, 175, 215, 255};
	if (index < 16) {
		return (struct ansi_color){ANSI_PALETTE, index};
	}
	if (index < 232) {
		index -= 16;
		return rgb_color(levels[index / 36], levels[index / 6 % 6], levels[index % 6]);
	}
	int grey = 8 + 10 * (index - 232);
	return rgb_color(grey, grey, grey);
}

/* Reads "5;N" or "2;R;G;B" from parameter `first` on. Returns how many parameters it took. */
static int take_color(const struct sequence *sequence, int first, struct ansi_color *color) {
	const int *numbers = sequence->parameters + first;
	int left = sequence->count - first;
	if (left >= 2 && numbers[0] == 5) {
		*color = indexed_color(numbers[1]);
		return 2;
	}
	if (left >= 4 && numbers[0] == 2) {
		/* The form with colons may have a colour space before the red. */
		int red = left >= 5 && sequence->after_colon[first + 4] ? 2 : 1;
		*color = rgb_color(numbers[red], numbers[red + 1], numbers[red + 2]);
		return red + 3;
	}
	return left;
}

static void apply_code(struct ansi_style *style, int code) {
	static const unsigned attributes[10] = {
		[1] = ANSI_BOLD,      [2] = ANSI_DIM,     [3] = ANSI_ITALIC,
		[4] = ANSI_UNDERLINE, [7] = ANSI_INVERSE, [9] = ANSI_STRIKE,
	};
	int tens = code / 10, digit = code % 10;
	struct ansi_color *color = tens == 3 || tens == 9 ? &style->foreground : &style->background;
	if (code == 0) {
		*style = (struct ansi_style){0};
	} else if (tens == 0) {
		style->attributes |= attributes[digit];
	} else if (tens == 2) {
		style->attributes &= ~(attributes[digit] | (digit == 2 ? ANSI_BOLD : 0));
	} else if (code == 39 || code == 49) {
		*color = (struct ansi_color){0};
	} else if ((tens == 3 || tens == 4 || tens == 9 || tens == 10) && digit < 8) {
		*color = indexed_color(digit + (tens >= 9 ? 8 : 0));
	}
}

static void apply_sequence(struct ansi_style *style, const struct sequence *sequence) {
	for (int i = 0; sequence->command == 'm' && i < sequence->count; i++) {
		int code = sequence->parameters[i];
		struct ansi_color underline;
		if (sequence->after_colon[i]) {
			continue;
		}
		if (code == 38 || code == 48 || code == 58) {
			i += take_color(sequence, i + 1,
			                code == 38   ? &style->foreground
			                : code == 48 ? &style->background
			                             : &underline);
		} else {
			apply_code(style, code);
		}
	}
}

static size_t length_before_escape(const char *text) {
	const char *end = text + strcspn(text, "\033\xc2");
	while (*end && !starts_escape(end)) {
		end += 1 + strcspn(end + 1, "\033\xc2");
	}
	return end - text;
}

bool ansi_read_span(struct ansi_reader *reader, struct ansi_span *span) {
	while (starts_escape(reader->next)) {
		struct sequence sequence;
		reader->next = scan_escape(reader->next, &sequence);
		apply_sequence(&reader->style, &sequence);
	}
	*span = (struct ansi_span){reader->next, length_before_escape(reader->next), reader->style};
	reader->next += span->length;
	return span->length > 0;
}

bool ansi_has_escapes(const char *text) {
	return text[length_before_escape(text)];
}

static bool is_continuation(char byte) {
	return ((unsigned char)byte & 0xc0) == 0x80;
}

size_t ansi_strip(char *out, size_t bytes, const char *text) {
	struct ansi_reader reader = {text};
	size_t length = 0;
	for (struct ansi_span span; ansi_read_span(&reader, &span);) {
		size_t taken = MIN(span.length, bytes - 1 - length);
		while (taken && taken < span.length && is_continuation(span.text[taken])) {
			taken--;
		}
		memmove(out + length, span.text, taken);
		length += taken;
		if (taken < span.length) {
			break;
		}
	}
	out[length] = '\0';
	return length;
}

/* Where the next character of a line goes. */
struct cursor {
	size_t column;
	size_t back; /* How many characters it replaces. */
	bool full;
};

static void move_back(struct ansi_line *line, struct cursor *cursor) {
	for (; cursor->back && cursor->column; cursor->back--, cursor->column--) {
		do {
			line->length--;
		} while (is_continuation(line->text[line->length]));
	}
	while (line->span_count &&
	       line->spans[line->span_count - 1].text >= line->text + line->length) {
		line->span_count--;
	}
	cursor->back = 0;
	cursor->full = cursor->full && cursor->column > 0;
}

static void start_span(struct ansi_line *line) {
	size_t count = line->span_count;
	if (count < line->max_spans &&
	    (!count || memcmp(&line->spans[count - 1].style, &line->style, sizeof line->style) != 0)) {
		line->spans[line->span_count++] =
			(struct ansi_span){line->text + line->length, 0, line->style};
	}
}

static void put_character(struct ansi_line *line, struct cursor *cursor, const char *character,
                          size_t size) {
	if (cursor->back) {
		move_back(line, cursor);
	}
	bool tab = *character == '\t';
	if (tab) {
		character = "        ";
		size = TAB_COLUMNS - cursor->column % TAB_COLUMNS;
	}
	cursor->full = cursor->full || line->length + size >= line->bytes;
	if (!cursor->full) {
		start_span(line);
		memcpy(line->text + line->length, character, size);
		line->length += size;
		cursor->column += tab ? size : 1;
	}
}

/* Most text is printable ASCII, which goes in a run at a time. Returns the end of the run. */
static const char *put_ascii(struct ansi_line *line, struct cursor *cursor, const char *text) {
	const char *end = skip_range(text, ' ', '~');
	if (cursor->back) {
		move_back(line, cursor);
	}
	size_t length = end - text,
		   taken = cursor->full ? 0 : MIN(length, line->bytes - 1 - line->length);
	if (taken) {
		start_span(line);
		memcpy(line->text + line->length, text, taken);
		line->length += taken;
		cursor->column += taken;
	}
	cursor->full |= taken < length;
	return end;
}

/* How many characters a control sequence moves back over, or erases. */
static size_t distance_back(const struct sequence *sequence, size_t column) {
	size_t number = sequence->parameters[0];
	switch (sequence->command) {
	case 'D':
		return MAX(number, 1);
	case 'G':
		return number <= 1 ? column : 0;
	case 'K':
		return number > 0 ? column : 0;
	default:
		return 0;
	}
}

void ansi_render_line(struct ansi_line *line, const char *text) {
	const char *end = text + strlen(text);
	struct cursor cursor = {0};
	line->length = line->span_count = 0;
	while (text < end) {
		if (*text >= ' ' && *text <= '~') {
			text = put_ascii(line, &cursor, text);
			continue;
		}
		if (starts_escape(text)) {
			struct sequence sequence;
			text = scan_escape(text, &sequence);
			apply_sequence(&line->style, &sequence);
			cursor.back += distance_back(&sequence, cursor.column);
			cursor.back = MIN(cursor.back, cursor.column);
			continue;
		}
		uint32_t codepoint = 0;
		size_t size = utf8_decode(text, end - text, &codepoint);
		if (codepoint == '\r' || codepoint == '\b') {
			cursor.back = codepoint == '\r' ? cursor.column : cursor.back + 1;
		} else if (size && (codepoint == '\t' || !utf8_is_control(codepoint))) {
			put_character(line, &cursor, text, size);
		}
		text += MAX(size, 1);
	}
	line->text[line->length] = '\0';
	for (size_t i = 0; i < line->span_count; i++) {
		bool last = i + 1 == line->span_count;
		const char *stop = last ? line->text + line->length : line->spans[i + 1].text;
		line->spans[i].length = stop - line->spans[i].text;
	}
}
