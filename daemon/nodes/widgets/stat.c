#include "nodes/widgets/pairs.h"
#include "nodes/widgets/readout.h"
#include "nodes/widgets/stat_rows.h"
#include "nodes/widgets/trend.h"

/* The share of a tile's height that a trend takes at most. */
#define TREND_HEIGHT 0.32
/* The share of the body's height that a large icon takes at most. */
#define ICON_HEIGHT 0.62

static bool has_trend(const struct card *card) {
	return !record_find(card->record, F_STAT_ROWS) && record_boolean(card->record, F_TREND) &&
	       card->context->state && !card->strip;
}

/* A centred stat has its icon above its value, unless the room is too low for both. */
static bool has_large_icon(const struct card *card) {
	return card->icon && !card->strip && card->body.h >= 4 * card->font_size &&
	       card_align(card, card->alone ? TEXT_CENTER : TEXT_LEFT) == TEXT_CENTER;
}

static struct readout open_with_large_icon(struct card *card, struct reading reading) {
	const char *icon = card->icon;
	card->icon = NULL;
	card_draw_heading(card, card_label(card));
	struct rect body = card->body;
	double side = card->context->natural ? 2.4 * card->font_size : 0.45 * card->context->rect.w;
	side = round(fmin(side, ICON_HEIGHT * body.h));
	double line = fmin(body.h - side, 0.75 * side), top = round((body.h - side - line) / 2);
	card_icon(card, icon, (struct rect){body.x, body.y + top, body.w, side}, card->colors.text);
	card->body.y += side;
	card->body.h -= side;
	struct readout readout = readout_in_body(card, reading);
	readout.room = (struct rect){body.x, body.y + top + side, body.w, line};
	readout.spare_below = 0;
	readout.size = card_value_size(card, fmin(readout.size, fmax(0.5 * side, card->font_size)));
	return readout;
}

/* With no plate in a wide room, as at the top of a family's screen, the icon leads. */
static bool has_leading_icon(const struct card *card) {
	const struct draw_context *context = card->context;
	return card->icon && !card->strip && !card->plated && !context->on_plate && !context->stale &&
	       !severity_is_alarm(card->severity) && !record_find(card->record, F_NOTE) &&
	       !has_trend(card) && !context->natural && card->body.h >= 3.5 * card->font_size &&
	       !record_find(card->record, F_WIDGET_ALIGN) && card->body.w >= 1.4 * card->body.h &&
	       !record_find(card->record, F_WIDGET_SIZE);
}

/* The icon, then the value over the label, as one block in the middle of the room. */
static struct readout open_with_leading_icon(struct card *card, struct reading reading) {
	struct rect body = card->body;
	struct readout readout = readout_in_body(card, reading);
	struct label label = {card_style(card, card->font_size, 0), card_label(card), TEXT_LEFT};
	label.style.tabular = false;
	double below = *label.text ? round(1.4 * label.style.size) : 0;
	double side = round(fmin(0.62 * body.h, 0.33 * body.w)), indent = round(1.15 * side);
	readout.size = floor(fmin(0.75 * side, body.h - below));
	readout.room =
		(struct rect){body.x + indent, body.y + round((body.h - below - readout.size) / 2),
	                  body.w - indent, readout.size};
	readout.spare_below = 0;
	readout.shared = false;
	double width =
		fmax(readout_measure(card, &readout).x, card_text_width(card, &label.style, label.text));
	double shift = floor(fmax(readout.room.w - width, 0) * 0.5);
	readout.align = TEXT_LEFT;
	readout.room.x += shift;
	readout.room.w -= shift;
	label.max_width = readout.room.w;
	card_icon(card, card->icon,
	          (struct rect){body.x + shift, body.y + round((body.h - side) / 2), side, side},
	          card->colors.text);
	card_text(card, label,
	          (struct point){readout.room.x, readout.room.y + readout.room.h + 0.85 * below},
	          paint_solid(card->colors.muted));
	return readout;
}

/* The value of its only row, or NULL. */
static const struct value *only_row_value(const struct record *record) {
	const struct value *rows = record_find(record, F_STAT_ROWS);
	return rows && rows->count == 1 ? pair_value(value_first(rows)) : NULL;
}

static struct reading stat_reading(struct draw_context *context) {
	const struct value *value = only_row_value(context->target);
	if (!value) {
		return recent_reading(context);
	}
	struct format format = reading_format(context);
	struct reading reading = {format_for_value(&format, value)};
	format_show(&format, value, &reading.shown);
	draw_changes_in(context, reading.shown.redraw_in);
	return reading;
}

/* Draws all but the value and the trend. */
static struct readout open_stat(struct card *card, struct draw_context *context) {
	struct reading reading = stat_reading(context);
	card_init(card, context, reading.shown.severity);
	card_draw_plate(card, paint_solid(card->colors.tile));
	if (has_leading_icon(card)) {
		return open_with_leading_icon(card, reading);
	}
	if (has_large_icon(card)) {
		return open_with_large_icon(card, reading);
	}
	card_draw_heading(card, card_label(card));
	return readout_in_body(card, reading);
}

static bool draw_stat(struct draw_context *context) {
	if (stat_rows_find(context->target)) {
		stat_rows_draw(context);
		return true;
	}
	struct card card;
	struct readout readout = open_stat(&card, context);
	if (!has_trend(&card)) {
		readout_draw(&card, &readout);
		return true;
	}
	double top = context->rect.y + round((1 - TREND_HEIGHT) * context->rect.h);
	readout_keep_above(&readout, top - card.padding / 2);
	struct rect box = readout_draw(&card, &readout);
	trend_draw(&card, context->state, &readout.reading, fmax(top, box.y + box.h + 2));
	return true;
}

static struct point measure_stat(struct draw_context *context) {
	if (stat_rows_find(context->target)) {
		return stat_rows_measure(context);
	}
	struct card card;
	struct readout readout = open_stat(&card, context);
	struct point size = readout_measure(&card, &readout);
	size.y += has_trend(&card) ? TREND_HEIGHT * card.unit : 0;
	return card_size_around(&card, size);
}

static void judge_stat(struct verdict *verdict, struct draw_context *context) {
	const struct value *rows = record_find(context->record, F_STAT_ROWS);
	if (!rows) {
		recent_judge(verdict, context);
	} else if (rows->count > 1) {
		stat_rows_judge(verdict, context);
	} else if (rows->count == 1) {
		struct reading reading = stat_reading(context);
		verdict_add_only(verdict, only_row_value(context->record), &reading.shown);
	} else {
		verdict->content = CONTENT_EMPTY;
	}
}

static bool stat_hides_parts(struct draw_context *context) {
	return stat_rows_find(context->target) && stat_rows_hides_parts(context);
}

static void describe_stat(struct buffer *out, struct draw_context *context) {
	if (stat_rows_find(context->target)) {
		stat_rows_describe(out, context);
	} else {
		struct reading reading = stat_reading(context);
		reading_describe(out, &reading.shown);
	}
}

static bool check_stat(const struct node_change *change) {
	if (!pairs_check(record_find(change->update, F_STAT_ROWS), change->error)) {
		return false;
	}
	return reading_check(change, record_find(change->record, F_WORD));
}

const struct node_type stat_type = {
	.check = check_stat,
	.update = recent_update,
	.encode = recent_encode,
	.destroy = recent_destroy,
	.describe = describe_stat,
	.judge = judge_stat,
	.hides_parts = stat_hides_parts,
	.measure = measure_stat,
	.keeps_size = true,
	.draw = draw_stat,
};
