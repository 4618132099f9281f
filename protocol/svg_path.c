#include "protocol/svg_path.h"

#include <ctype.h>
#include <string.h>

#include "protocol/number.h"
#include "protocol/words.h"

struct parser {
	const char *at;
	struct syntax_error *error;
	struct svg_segment last;
	struct svg_point start; /* Of the subpath. */
	struct svg_point base;  /* What this segment's coordinates count from. */
};

static const char *skip_separator(const char *text) {
	text = words_skip_space(text);
	return words_skip_space(text + (*text == ','));
}

static bool read_number(struct parser *parser, double base, double *number) {
	parser->at = skip_separator(parser->at);
	if (!number_scan(&parser->at, number)) {
		return syntax_expected(parser->error, parser->at, "a number");
	}
	*number += base;
	return true;
}

static bool read_point(struct parser *parser, struct svg_point *point) {
	return read_number(parser, parser->base.x, &point->x) &&
	       read_number(parser, parser->base.y, &point->y);
}

/* One character, with no separator needed after it. */
static bool read_flag(struct parser *parser, bool *flag) {
	parser->at = skip_separator(parser->at);
	if (*parser->at != '0' && *parser->at != '1') {
		return syntax_expected(parser->error, parser->at, "an arc's flag, 0 or 1");
	}
	*flag = *parser->at++ == '1';
	return true;
}

/* The control point that S and T leave out. */
static struct svg_point mirror_control(const struct svg_segment *last, char verb) {
	struct svg_point control = last->verb == verb ? last->controls[verb == 'C'] : last->to;
	return (struct svg_point){2 * last->to.x - control.x, 2 * last->to.y - control.y};
}

static bool read_segment(struct parser *parser, char verb, struct svg_segment *segment) {
	*segment = (struct svg_segment){.verb = verb, .to = parser->last.to};
	switch (verb) {
	case 'H':
		segment->verb = 'L';
		return read_number(parser, parser->base.x, &segment->to.x);
	case 'V':
		segment->verb = 'L';
		return read_number(parser, parser->base.y, &segment->to.y);
	case 'C':
		return read_point(parser, &segment->controls[0]) &&
		       read_point(parser, &segment->controls[1]) && read_point(parser, &segment->to);
	case 'S':
		segment->verb = 'C';
		segment->controls[0] = mirror_control(&parser->last, 'C');
		return read_point(parser, &segment->controls[1]) && read_point(parser, &segment->to);
	case 'Q':
		return read_point(parser, &segment->controls[0]) && read_point(parser, &segment->to);
	case 'T':
		segment->verb = 'Q';
		segment->controls[0] = mirror_control(&parser->last, 'Q');
		return read_point(parser, &segment->to);
	case 'A':
		return read_number(parser, 0, &segment->radii.x) &&
		       read_number(parser, 0, &segment->radii.y) &&
		       read_number(parser, 0, &segment->rotation_degrees) &&
		       read_flag(parser, &segment->large) && read_flag(parser, &segment->sweep) &&
		       read_point(parser, &segment->to);
	case 'Z':
		segment->to = parser->start;
		return true;
	default:
		return read_point(parser, &segment->to);
	}
}

/* Numbers with no letter before them repeat the last command; after a move, they are lines. */
static bool read_command(struct parser *parser, char *command) {
	char next = *parser->at;
	if (!*command && next != 'M' && next != 'm') {
		return syntax_expected(parser->error, parser->at, "M or m to start the path");
	}
	if (strchr("MmLlHhVvCcSsQqTtAaZz", next)) {
		*command = *parser->at++;
	} else if (isalpha((unsigned char)next) || parser->last.verb == 'Z') {
		return syntax_expected(parser->error, parser->at,
		                       "a command: M, L, H, V, C, S, Q, T, A or Z");
	} else if (parser->last.verb == 'M') {
		*command = *command == 'M' ? 'L' : 'l';
	}
	return true;
}

bool svg_path_parse(const char *text, svg_segment_fn *take, void *data,
                    struct syntax_error *error) {
	struct parser parser = {.at = words_skip_space(text), .error = error};
	for (char command = 0; *parser.at; parser.at = skip_separator(parser.at)) {
		if (!read_command(&parser, &command)) {
			return false;
		}
		parser.base = islower((unsigned char)command) ? parser.last.to : (struct svg_point){0, 0};
		struct svg_segment segment;
		if (!read_segment(&parser, (char)toupper((unsigned char)command), &segment)) {
			return false;
		}
		if (segment.verb == 'M') {
			parser.start = segment.to;
		}
		take(data, &segment);
		parser.last = segment;
	}
	return true;
}
