#include "protocol/pattern.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/macros.h"
#include "protocol/utf8.h"

#define LAST_CHARACTER 0x10ffff
#define MAX_DEPTH 32

enum step_kind {
	STEP_CHARACTER, /* Takes one that is in its ranges. */
	STEP_FORK,      /* Goes on both at the next step and at its jump. */
	STEP_JUMP,
	STEP_LOOKAHEAD, /* Goes on at its jump if the steps before that match here. */
	STEP_START,
	STEP_END,
	STEP_BOUNDARY,
	STEP_MATCH,
};

struct parser {
	struct pattern *pattern;
	const char *at, *end;
	int depth;
	struct syntax_error *error;
};

static bool fail(const struct parser *parser, const char *expected) {
	return syntax_expected(parser->error, parser->at, expected);
}

static bool fail_as_too_long(const struct parser *parser) {
	return fail(parser, "a shorter pattern");
}

static bool take(struct parser *parser, const char *text) {
	size_t length = strlen(text);
	bool found = length <= (size_t)(parser->end - parser->at) && !memcmp(parser->at, text, length);
	parser->at += found ? length : 0;
	return found;
}

static bool insert_step(struct parser *parser, int index, struct pattern_step step) {
	struct pattern *pattern = parser->pattern;
	if (pattern->step_count == PATTERN_MAX_STEPS) {
		return fail_as_too_long(parser);
	}
	memmove(&pattern->steps[index + 1], &pattern->steps[index],
	        (pattern->step_count++ - index) * sizeof step);
	pattern->steps[index] = step;
	return true;
}

static bool add_step(struct parser *parser, struct pattern_step step) {
	return insert_step(parser, parser->pattern->step_count, step);
}

static bool add_range(struct parser *parser, uint32_t low, uint32_t high) {
	struct pattern *pattern = parser->pattern;
	if (pattern->range_count == PATTERN_MAX_RANGES) {
		return fail_as_too_long(parser);
	}
	pattern->ranges[pattern->range_count++] = (struct pattern_range){low, high};
	return true;
}

/* The letter of the \d, \s or \w that comes next, in either case, or 0. */
static char next_shorthand(const struct parser *parser) {
	bool found =
		parser->end - parser->at >= 2 && *parser->at == '\\' && strchr("dswDSW", parser->at[1]);
	return found ? parser->at[1] : '\0';
}

static bool parse_shorthand(struct parser *parser) {
	char letter = next_shorthand(parser), lower = (char)tolower((unsigned char)letter);
	const char *ends = lower == 'd' ? "09" : lower == 's' ? "\t\r  " : "09AZ__az";
	parser->at += 2;
	uint32_t gap = 0;
	for (; *ends; gap = ends[1] + 1, ends += 2) {
		if (!(letter == lower ? add_range(parser, ends[0], ends[1])
		                      : add_range(parser, gap, ends[0] - 1))) {
			return false;
		}
	}
	return letter == lower || add_range(parser, gap, LAST_CHARACTER);
}

static bool parse_hexadecimal(struct parser *parser, int count, uint32_t *character) {
	char digits[5] = "";
	for (int i = 0; i < count; i++) {
		if (!isxdigit((unsigned char)*parser->at)) {
			return fail(parser, "a hexadecimal digit");
		}
		digits[i] = *parser->at++;
	}
	*character = strtoul(digits, NULL, 16);
	return true;
}

static bool parse_character(struct parser *parser, uint32_t *character) {
	static const char letters[] = "fnrtv", controls[] = "\f\n\r\t\v";
	if (take(parser, "\\x") || take(parser, "\\u")) {
		return parse_hexadecimal(parser, parser->at[-1] == 'x' ? 2 : 4, character);
	}
	if (take(parser, "\\") && isalnum((unsigned char)*parser->at)) {
		const char *letter = strchr(letters, *parser->at);
		if (letter) {
			*character = (unsigned char)controls[letter - letters];
			parser->at++;
			return true;
		}
		if (strchr("0123456789ckpP", *parser->at)) {
			return fail(parser, "a plain escape, and not a backreference or a property");
		}
	}
	size_t size =
		parser->at < parser->end ? utf8_decode(parser->at, parser->end - parser->at, character) : 0;
	parser->at += size;
	return size || fail(parser, "a character");
}

static bool parse_range(struct parser *parser, bool in_class) {
	if (next_shorthand(parser)) {
		return parse_shorthand(parser);
	}
	uint32_t low, high;
	if (!parse_character(parser, &low)) {
		return false;
	}
	if (!in_class || parser->at[1] == ']' || !take(parser, "-")) {
		return add_range(parser, low, low);
	}
	if (next_shorthand(parser)) {
		return add_range(parser, low, low) && add_range(parser, '-', '-');
	}
	return parse_character(parser, &high) &&
	       (low <= high ? add_range(parser, low, high) : fail(parser, "a range that rises"));
}

/* A character, a dot, a shorthand or a class in brackets. */
static bool parse_set(struct parser *parser) {
	struct pattern_step step = {STEP_CHARACTER, .first_range = parser->pattern->range_count};
	if (take(parser, ".")) {
		step.negated = true;
	} else if (take(parser, "[")) {
		step.negated = take(parser, "^");
		while (!take(parser, "]")) {
			if (parser->at == parser->end ? !fail(parser, "]") : !parse_range(parser, true)) {
				return false;
			}
		}
	} else if (!parse_range(parser, false)) {
		return false;
	}
	step.range_count = parser->pattern->range_count - step.first_range;
	return add_step(parser, step);
}

static bool parse_alternatives(struct parser *parser);

static bool parse_group(struct parser *parser) {
	struct pattern *pattern = parser->pattern;
	int start = pattern->step_count;
	bool negated = take(parser, "?!"), looks_ahead = negated || take(parser, "?=");
	if (!looks_ahead && take(parser, "?<")) {
		while (isalnum((unsigned char)*parser->at) || *parser->at == '_') {
			parser->at++;
		}
		if (!take(parser, ">")) {
			return fail(parser, "a group's name, and not a lookbehind");
		}
	} else if (!looks_ahead) {
		take(parser, "?:");
	}
	if (++parser->depth > MAX_DEPTH) {
		return fail_as_too_long(parser);
	}
	if (!parse_alternatives(parser) || !(take(parser, ")") || fail(parser, ")"))) {
		return false;
	}
	parser->depth--;
	return !looks_ahead || (add_step(parser, (struct pattern_step){STEP_MATCH}) &&
	                        insert_step(parser, start,
	                                    (struct pattern_step){STEP_LOOKAHEAD, negated,
	                                                          pattern->step_count + 1 - start}));
}

static bool parse_atom(struct parser *parser) {
	if (strchr("*+?", *parser->at)) {
		return fail(parser, "something to repeat");
	}
	if (take(parser, "^") || take(parser, "$")) {
		return add_step(parser,
		                (struct pattern_step){parser->at[-1] == '^' ? STEP_START : STEP_END});
	}
	if (take(parser, "\\b") || take(parser, "\\B")) {
		return add_step(parser, (struct pattern_step){STEP_BOUNDARY, parser->at[-1] == 'B'});
	}
	return take(parser, "(") ? parse_group(parser) : parse_set(parser);
}

/* `most` is -1 for any number. A brace that starts no count is an ordinary character. */
static bool parse_count(struct parser *parser, long *least, long *most) {
	if (take(parser, "*") || take(parser, "+") || take(parser, "?")) {
		*least = parser->at[-1] == '+';
		*most = parser->at[-1] == '?' ? 1 : -1;
		return true;
	}
	if (*parser->at != '{' || !isdigit((unsigned char)parser->at[1])) {
		return false;
	}
	char *end;
	*least = *most = strtol(parser->at + 1, &end, 10);
	if (*end == ',') {
		end++;
		*most = isdigit((unsigned char)*end) ? strtol(end, &end, 10) : -1;
	}
	parser->at = *end == '}' ? end + 1 : parser->at;
	return *end == '}';
}

/* Replaces the steps from `start` on with as many copies as the count needs. */
static bool repeat(struct parser *parser, int start, long least, long most) {
	struct pattern *pattern = parser->pattern;
	struct pattern_step body[PATTERN_MAX_STEPS];
	int length = pattern->step_count - start;
	memcpy(body, &pattern->steps[start], length * sizeof *body);
	pattern->step_count = start;
	bool fits = true;
	for (long copy = 0; fits && length && copy < (most < 0 ? MAX(least, 1) : most); copy++) {
		if (copy >= least) {
			fits =
				add_step(parser, (struct pattern_step){STEP_FORK, .jump = length + 1 + (most < 0)});
		}
		for (int i = 0; fits && i < length; i++) {
			fits = add_step(parser, body[i]);
		}
	}
	return fits && (most >= 0 || !length ||
	                add_step(parser, (struct pattern_step){STEP_FORK, .jump = -length}));
}

static bool parse_sequence(struct parser *parser) {
	while (parser->at < parser->end && !strchr("|)", *parser->at)) {
		int start = parser->pattern->step_count;
		long least, most;
		if (!parse_atom(parser)) {
			return false;
		}
		if (!parse_count(parser, &least, &most)) {
			continue;
		}
		if (most >= 0 && most < least) {
			return fail(parser, "a count that rises");
		}
		/* A lazy repeat matches the same texts as a greedy one. */
		take(parser, "?");
		if (!repeat(parser, start, least, most)) {
			return false;
		}
	}
	return true;
}

static bool parse_alternatives(struct parser *parser) {
	struct pattern *pattern = parser->pattern;
	int start = pattern->step_count;
	bool valid = parse_sequence(parser);
	while (valid && take(parser, "|")) {
		int jump = pattern->step_count + 1;
		valid = insert_step(parser, start,
		                    (struct pattern_step){STEP_FORK, .jump = jump + 1 - start}) &&
		        add_step(parser, (struct pattern_step){STEP_JUMP}) && parse_sequence(parser);
		if (valid) {
			pattern->steps[jump].jump = (int16_t)(pattern->step_count - jump);
		}
	}
	return valid;
}

bool pattern_is(const char *text) {
	const char *last = strrchr(text, '/');
	return *text == '/' && last > text + 1 && !last[1 + strspn(last + 1, "gimsu")];
}

bool pattern_compile(struct pattern *pattern, const char *text, struct syntax_error *error) {
	struct parser parser = {pattern, text + 1, strrchr(text, '/'), .error = error};
	pattern->step_count = pattern->range_count = 0;
	pattern->ignores_case = strchr(parser.end, 'i');
	return parse_alternatives(&parser) &&
	       (parser.at == parser.end || fail(&parser, "a ( for this )")) &&
	       add_step(&parser, (struct pattern_step){STEP_MATCH});
}

int pattern_cost(const struct pattern *pattern) {
	int cost = 0;
	for (int i = 0; i < pattern->step_count; i++) {
		cost += MAX(pattern->steps[i].range_count, 1);
	}
	return cost;
}

static bool is_letter(uint32_t character) {
	return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

static bool is_in_word(uint32_t character) {
	return is_letter(character) || (character >= '0' && character <= '9') || character == '_';
}

static bool takes(const struct pattern *pattern, const struct pattern_step *step,
                  uint32_t character) {
	uint32_t other = pattern->ignores_case && is_letter(character) ? character ^ 0x20 : character;
	const struct pattern_range *range = &pattern->ranges[step->first_range];
	for (int i = 0; i < step->range_count; i++, range++) {
		if ((character >= range->low && character <= range->high) ||
		    (other >= range->low && other <= range->high)) {
			return !step->negated;
		}
	}
	return step->negated;
}

/*
 * Finds the steps from which the pattern matches at one place in the text, given those for the
 * place after it. `before` and `after` are the characters around the place, or 0 at the ends.
 */
static void find_matching_steps(const struct pattern *pattern, uint32_t before, uint32_t after,
                                const bool *later, bool *here) {
	for (int i = pattern->step_count - 1; i >= 0; i--) {
		const struct pattern_step *step = &pattern->steps[i];
		switch ((enum step_kind)step->kind) {
		case STEP_CHARACTER:
			here[i] = later[i + 1] && after && takes(pattern, step, after);
			break;
		case STEP_FORK:
			here[i] = here[i + 1] || here[i + step->jump];
			break;
		case STEP_JUMP:
			here[i] = here[i + step->jump];
			break;
		case STEP_LOOKAHEAD:
			here[i] = here[i + 1] != step->negated && here[i + step->jump];
			break;
		case STEP_START:
			here[i] = !before && here[i + 1];
			break;
		case STEP_END:
			here[i] = !after && here[i + 1];
			break;
		case STEP_BOUNDARY:
			here[i] = (is_in_word(before) != is_in_word(after)) != step->negated && here[i + 1];
			break;
		case STEP_MATCH:
			here[i] = true;
			break;
		}
	}
}

/* The text is read from its end, so that a lookahead's answer is known when it is asked for. */
bool pattern_matches(const struct pattern *pattern, const char *text) {
	uint32_t characters[PATTERN_TEXT_BYTES + 2] = {0};
	size_t count = 0;
	for (size_t left = strnlen(text, PATTERN_TEXT_BYTES); left;) {
		size_t size = utf8_decode(text, left, &characters[++count]);
		characters[count] = size ? characters[count] : 0xfffd;
		text += MAX(size, 1);
		left -= MAX(size, 1);
	}
	bool rows[2][PATTERN_MAX_STEPS] = {0};
	for (size_t place = count + 1; place--;) {
		bool *here = rows[place % 2];
		memset(here, 0, pattern->step_count);
		/* A path that takes no character needs at most one jump back, so two passes settle it. */
		for (int pass = 0; pass < 2; pass++) {
			find_matching_steps(pattern, characters[place], characters[place + 1],
			                    rows[1 - place % 2], here);
		}
		if (here[0]) {
			return true;
		}
	}
	return false;
}
