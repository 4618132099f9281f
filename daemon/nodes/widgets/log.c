#include <string.h>

#include "base/budget.h"
#include "format/format.h"
#include "nodes/card.h"
#include "nodes/widgets/log/lines.h"
#include "protocol/json_writer.h"

/* Type is as large as lets the longest line fit, and at least this many columns and lines. */
#define WANTED_COLUMNS 42
#define WANTED_LINES 10
/* In ems: a character of a monospace font, and the step from one line to the next. */
#define COLUMN_WIDTH 0.61
#define LINE_PITCH 1.55
#define MAX_LINES 500
#define LISTED_BYTES (256 << 10)

static void destroy_log(void *state) {
	if (state) {
		lines_finish(state);
		budget_free(state);
	}
}

static bool append_cell(struct lines *lines, struct budget *budget, const struct value *cell) {
	return lines_append(lines, budget, format_verbatim(cell, (char[NUMBER_TEXT_BYTES]){0}));
}

/* Gathers an update's lines apart from the log, so that running out of memory changes nothing. */
static bool collect(struct lines *added, const struct node_change *change, size_t capacity) {
	const struct value *all = record_find(change->update, F_LINES);
	const struct value *one = record_find(change->update, F_LINE);
	bool several = all || (one && one->kind == VALUE_TEXT && strchr(value_text(one), '\n'));
	bool complete = lines_resize(added, change->budget, several ? capacity : 1);
	if (all) {
		value_for_each(cell, all) {
			complete = complete && append_cell(added, change->budget, cell);
		}
	}
	return complete && (!one || append_cell(added, change->budget, one));
}

static bool update_log(void **state, const struct node_change *change) {
	struct lines *lines = *state ? *state : budget_calloc(change->budget, 1, sizeof *lines);
	size_t capacity = (size_t)record_number(change->record, F_HISTORY);
	bool replaces = record_mentions(change->update, F_LINES);
	struct lines added = {0};
	if (lines && !replaces) {
		added.style = lines->style;
	}
	if (!lines || !collect(&added, change, capacity) ||
	    !lines_resize(lines, change->budget, capacity)) {
		lines_finish(&added);
		destroy_log(*state ? NULL : lines);
		return error_no_memory(change->error);
	}
	if (replaces) {
		lines_clear(lines);
	}
	lines_move(lines, &added);
	lines->was_given = replaces ? record_find(change->update, F_LINES) != NULL : lines->was_given;
	*state = lines;
	return true;
}

/* How many lines go in the first command. */
static size_t count_listed(const struct lines *lines) {
	size_t count = 0;
	for (size_t bytes = 0; count < lines->count && bytes < LISTED_BYTES; count++) {
		bytes += strlen(lines_at(lines, count)->text);
	}
	return count;
}

static bool encode_next_line(struct buffer *out, const void *state, size_t *position) {
	const struct lines *lines = state;
	*position = *position ? *position : count_listed(lines);
	if (*position == lines->count) {
		return false;
	}
	json_put_string(out, fields[F_LINE].name, lines_at(lines, (*position)++)->text);
	return true;
}

static void encode_log(struct buffer *out, const void *state, double now, double wall) {
	const struct lines *lines = state;
	if (lines->count || lines->was_given) {
		json_open(out, fields[F_LINES].name, '[');
		for (size_t i = 0, count = count_listed(lines); i < count; i++) {
			json_put_string(out, NULL, lines_at(lines, i)->text);
		}
		json_close(out, ']');
	}
}

/* It takes one of a few sizes, so that a new line seldom changes it. */
static double choose_size(const struct card *card, const struct lines *lines) {
	static const double scales[] = {1.8, 1.4, 1.1, 0.9, 0.8};
	size_t columns = WANTED_COLUMNS, i = 0;
	for (size_t age = MIN(lines->count, 3 * WANTED_LINES); age > 0; age--) {
		columns = MAX(columns, lines_at(lines, lines->count - age)->columns);
	}
	double fits = fmin(card->body.w / (COLUMN_WIDTH * (double)columns),
	                   fmax(card->body.h / (LINE_PITCH * WANTED_LINES), 0.9 * card->font_size));
	while (i + 1 < ARRAY_LENGTH(scales) && scales[i] * card->font_size > fits) {
		i++;
	}
	return card_value_size(card, fmax(scales[i] * card->font_size, MIN_FONT_SIZE));
}

static bool draw_log(struct draw_context *context) {
	const struct lines *lines = context->state;
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	if (!lines || lines->count == 0) {
		card_draw_nothing(&card);
		return true;
	}
	struct rect body = card.body;
	uint32_t palette[TEXT_PALETTE_COLORS];
	struct label label = {card_value_style(&card, choose_size(&card, lines), 0),
	                      .max_width = body.w, .palette = card_palette(&card, palette)};
	label.style.family = "monospace";
	label.style.markup = TEXT_ANSI;

	bool roomy = card.padding > 5;
	double size = label.style.size, pitch = round(size * (roomy ? LINE_PITCH : 1.1));
	double first = card_cap_height(&card, &label.style) + (roomy ? round(0.35 * size) : 0);
	size_t count = (size_t)CLAMP(floor((body.h - first) / pitch) + 1, 0, MAX_LINES);
	if (count > 2) {
		pitch = fmin(floor((body.h - first) / (double)(count - 1)), 1.2 * pitch);
	}
	count = MIN(count, lines->count);

	uint32_t color = theme_mix(card.colors.text, card.colors.muted, context->stale ? 0 : 0.4);
	for (size_t i = 0; i < count; i++) {
		char text[LINE_SHOWN_BYTES];
		label.text = line_render(lines_at(lines, lines->count - count + i), text);
		card_text(&card, label, (struct point){body.x, body.y + first + (double)i * pitch},
		          card_value_paint(&card, color));
	}
	return true;
}

static void judge_log(struct verdict *verdict, struct draw_context *context) {
	const struct lines *lines = context->state;
	if (!lines || !lines->count) {
		verdict->content = lines && lines->was_given ? CONTENT_MISSING : CONTENT_ABSENT;
	}
}

const struct node_type log_type = {
	.update = update_log,
	.encode = encode_log,
	.encode_next = encode_next_line,
	.destroy = destroy_log,
	.judge = judge_log,
	.draw = draw_log,
	.least_size = {104, 56}, /* Several words on several lines. */
};
