#include <stdio.h>
#include <string.h>

#include "format/translation.h"
#include "nodes/controls/parts.h"
#include "nodes/widgets/reading.h"

/* The switch's size, in label heights. */
#define SWITCH_WIDTH 3.0
#define SWITCH_HEIGHT 1.6

/* Otherwise it has no value, or a word such as "unavailable". */
static bool has_position(const struct value *value) {
	return value && value->kind == VALUE_BOOLEAN;
}

static bool is_on(const struct value *value) {
	return has_position(value) && value->boolean;
}

/* "On" or "Off", as `map` renames them. */
static struct shown show_position(const struct draw_context *context) {
	struct {
		struct value head;
		char text[8];
	} word = {{sizeof word, VALUE_TEXT}};
	word.head.length = stpcpy(word.text, is_on(context->value) ? "On" : "Off") - word.text;
	struct format format = reading_format(context);
	struct shown shown;
	format_show(&format, has_position(context->value) ? &word.head : context->value, &shown);
	if (has_position(context->value) && strcmp(shown.text, word.text) == 0) {
		const struct locale *locale = &context->resources->locale;
		snprintf(shown.text, sizeof shown.text, "%s",
		         is_on(context->value) ? translate(locale, "On") : translate(locale, "Off"));
	}
	return shown;
}

/* With no value, the knob stands in the middle. */
static void draw_switch(const struct card *card, struct rect rect) {
	const struct theme *colors = &card->colors;
	const struct value *value = card->context->value;
	uint32_t knob = !is_on(value)  ? colors->muted
	                : colors->mono ? colors->tile | OPAQUE_BLACK
	                               : 0xffffffff;
	if (colors->mono && !is_on(value)) {
		card_outline(card, rect, rect.h / 2, colors->text);
	} else {
		card_fill(card, rect, rect.h / 2,
		          paint_solid(is_on(value) ? part_accent(card) : colors->track));
	}
	double margin = fmax(round(rect.h / 8), 2), side = rect.h - 2 * margin;
	double x =
		rect.x + margin + round((rect.w - rect.h) * (has_position(value) ? is_on(value) : 0.5));
	card_fill(card, (struct rect){x, rect.y + margin, side, side}, side / 2, paint_solid(knob));
}

static void draw_plate(struct card *card) {
	struct draw_context *context = card->context;
	struct theme *colors = &card->colors;
	if (!colors->mono && card->severity != SEVERITY_CRIT) {
		double tint = (is_on(context->value) && !context->disabled ? 0.22 : 0) +
		              (context->pressed_part ? 0.12 : 0);
		colors->tile = theme_mix(colors->tile, part_accent(card), tint);
	}
	card_draw_plate(card, paint_solid(colors->tile));
	if (colors->mono && context->pressed_part) {
		card_outline(card, rect_inflate(context->rect, -1), card->radius, colors->text);
	}
}

/* The line under the label: why the value cannot be trusted, or else the position. */
static void draw_status(const struct card *card, const struct shown *shown, struct point at,
                        double width) {
	const char *note = record_text(card->record, F_NOTE);
	note = note && *note ? note : card->context->stale ? "stale" : NULL;
	struct label label = {card_style(card, card->font_size, 0), note ? note : shown->text,
	                      TEXT_LEFT, width};
	card_text(card, label, at,
	          note ? paint_solid(card->colors.warn)
	               : reading_paint(card, shown, paint_solid(card->colors.muted)));
}

/*
 * The label, and the status where there is room, stand on the foot of the rect or in its middle.
 * The status has that opacity even if the rest is dimmed, since it may say why.
 */
static void draw_words(const struct card *card, const struct shown *shown, struct rect room,
                       bool centred, double opacity) {
	struct text_style style = card_value_style(
		card, card_value_size(card, (card->strip ? 1 : 1.3) * card->font_size), CARD_BOLD);
	double wanted = card_text_width(card, &style, card_label(card));
	style.size = fmax(floor(style.size * CLAMP(room.w / fmax(wanted, 1), 0.75, 1)), MIN_FONT_SIZE);
	style.tabular = false;
	double cap = card_cap_height(card, &style), line = round(1.45 * card->font_size);
	line = room.h >= cap + line ? line : 0;
	double foot = room.y + (centred ? (room.h + cap + line) / 2 : room.h);
	card_text(card, (struct label){style, card_label(card), TEXT_LEFT, room.w},
	          (struct point){room.x, foot - line}, paint_solid(card->colors.text));
	card->context->pen.opacity = opacity;
	if (line > 0) {
		draw_status(card, shown, (struct point){room.x, foot}, room.w);
	}
}

static bool draw_toggle(struct draw_context *context) {
	struct shown shown = show_position(context);
	struct card card;
	card_init(&card, context, shown.severity);
	draw_plate(&card);
	double opacity = context->pen.opacity;
	part_dim_if_disabled(&card);
	struct rect body = card.body;
	bool is_tall = body.h >= 5.5 * card.font_size && !context->natural;
	double scale = is_tall ? fmax(card.font_size, fmin(body.h, body.w) / 8) : card.font_size;
	double side = round(fmin(2.3 * scale, body.h)), line = is_tall ? side : body.h;
	struct rect track = {.w = round(fmin(SWITCH_WIDTH * scale, 0.45 * body.w))};
	track.h = round(fmin(track.w * SWITCH_HEIGHT / SWITCH_WIDTH, body.h));
	track.x = body.x + body.w - track.w;
	track.y = body.y + floor((line - track.h) / 2);
	draw_switch(&card, track);

	double indent = card.icon && (is_tall || body.w >= 4 * side) ? round(1.25 * side) : 0;
	if (indent > 0) {
		card_icon(&card, card.icon,
		          (struct rect){body.x, body.y, fmin(side, body.w - track.w), line},
		          is_on(context->value) ? part_accent(&card) : card.colors.muted);
	}
	struct rect beside = {body.x + indent, body.y, body.w - indent - track.w - card.padding / 2,
	                      body.h};
	draw_words(&card, &shown, is_tall ? body : beside, !is_tall, opacity);
	part_add_whole(&card);
	return true;
}

static struct point measure_toggle(struct draw_context *context) {
	struct card card;
	card_init(&card, context, SEVERITY_OK);
	struct text_style style =
		card_value_style(&card, card_value_size(&card, 1.3 * card.font_size), CARD_BOLD);
	double others = (SWITCH_WIDTH + 1 + (card.icon ? 3 : 0)) * card.font_size;
	return card_size_around(
		&card, (struct point){card_text_width(&card, &style, card_label(&card)) + others,
	                          style.size + 1.3 * card.font_size});
}

static struct control_reaction use_toggle(const struct control_input *input) {
	value_put_boolean(input->new_value, F_SWITCH, !is_on(input->value));
	return (struct control_reaction){0};
}

static void describe_toggle(struct buffer *out, struct draw_context *context) {
	struct shown shown = show_position(context);
	reading_describe(out, &shown);
}

static void judge_toggle(struct verdict *verdict, struct draw_context *context) {
	struct shown shown = show_position(context);
	verdict_add_shown(verdict, NULL, &shown);
}

const struct node_type toggle_type = {
	.judge = judge_toggle,
	.describe = describe_toggle,
	.measure = measure_toggle,
	.keeps_size = true,
	.input = use_toggle,
	.draw = draw_toggle,
};
