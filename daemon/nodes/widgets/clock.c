#include "nodes/widgets/clock_face.h"
#include "nodes/widgets/readout.h"
#include "protocol/json_writer.h"

/* In ems of the time. */
#define SPACE_BESIDE 0.6
#define SPACE_BELOW 0.22

/* The time and the date on an open card. */
struct clock_text {
	struct clock_face face;
	struct readout time;
	struct label date;
};

/* With neither a plate nor a label, a clock is a screen's headline, and fills its room. */
static void enlarge_if_bare(const struct card *card, struct clock_text *text) {
	if (!card->plated && !card->context->on_plate && !card->context->natural &&
	    !*card_label(card) && !card_value_size(card, 0)) {
		struct readout *time = &text->time;
		double widest = 0.9 * card->body.w * time->size / fmax(readout_measure(card, time).x, 1);
		time->size = fmax(time->size, floor(fmin(widest, 0.7 * card->body.h)));
	}
}

static void open_clock(struct card *card, struct clock_text *text, struct draw_context *context) {
	card_open(card, context, SEVERITY_OK);
	draw_changes_in(context, clock_face_read(&text->face, context->record,
	                                         &context->resources->locale, context->wall));
	text->time = readout_in_body(card, reading_of_word(text->face.time));
	enlarge_if_bare(card, text);
	double size = fmax(card->font_size, 0.2 * text->time.size);
	text->date =
		(struct label){card_style(card, size, 0), text->face.date, text->time.align, card->body.w};
	text->date.style.tabular = false;
}

/* The height that the date takes under the time. */
static double date_height(const struct clock_text *text) {
	return text->date.style.size + SPACE_BELOW * text->time.size;
}

/* The width that the date takes beside the time. */
static double date_width(const struct card *card, const struct clock_text *text) {
	return *text->date.text ? card_text_width(card, &text->date.style, text->face.brief_date) +
	                              ceil(SPACE_BESIDE * card->font_size)
	                        : 0;
}

/* The date goes beside the time where that lets the time be larger than having it below does. */
static bool is_low(const struct card *card, const struct clock_text *text) {
	struct readout beside = text->time;
	beside.size = fmin(beside.size, card->body.h);
	double size_below = card->body.h - date_height(text);
	return size_below < 0.8 * beside.size && !card->strip &&
	       readout_measure(card, &beside).x + date_width(card, text) <= card->body.w;
}

static void draw_date_beside(const struct card *card, struct clock_text *text) {
	struct readout *time = &text->time;
	time->room = card->body;
	time->size =
		fmin(time->size, card->context->natural && !record_find(card->record, F_WIDGET_SIZE)
	                         ? card_title_size(card)
	                         : card->body.h);
	double taken = date_width(card, text),
		   spare = card->body.w - taken - readout_measure(card, time).x;
	/* The time is at the outer edge, and the date on its inner side. */
	bool date_first = time->align == TEXT_RIGHT;
	time->room.x += date_first ? taken : floor(spare * time->align / 2);
	time->room.w -= taken;
	time->align = date_first ? TEXT_RIGHT : TEXT_LEFT;
	struct rect box = readout_draw(card, time);
	text->date.align = TEXT_LEFT;
	text->date.text = text->face.brief_date;
	double x = date_first ? box.x - taken : box.x + box.w + ceil(SPACE_BESIDE * card->font_size);
	card_text(card, text->date, (struct point){x, box.y + box.h}, paint_solid(card->colors.muted));
}

/* A date that cannot be whole is left out, unless it was asked for. */
static bool fit_date(const struct card *card, struct clock_text *text) {
	struct label *date = &text->date;
	if (0.85 * card_text_width(card, &date->style, date->text) > date->max_width) {
		date->text = text->face.brief_date;
	}
	double width = card_text_width(card, &date->style, date->text);
	if (width > date->max_width) {
		date->style.size = floor(date->style.size * date->max_width / width);
	}
	bool whole = date->style.size >= MIN_FONT_SIZE;
	date->style.size = fmax(date->style.size, MIN_FONT_SIZE);
	return width > 0 && card->body.h >= 3.4 * date->style.size &&
	       (whole || record_find(card->record, F_DATE_FORMAT));
}

static void draw_date_below(const struct card *card, struct clock_text *text) {
	struct rect body = card->body;
	double line = date_height(text);
	readout_keep_above(&text->time, body.y + body.h - line);
	struct rect box = readout_draw(card, &text->time);
	/* The date's descenders need room under its baseline. */
	double lowest = body.y + body.h - (card->plated ? 0 : 0.15 * text->date.style.size);
	struct point at = {body.x + body.w * text->time.align / 2, fmin(box.y + box.h + line, lowest)};
	card_text(card, text->date, at, paint_solid(card->colors.muted));
}

static bool draw_clock(struct draw_context *context) {
	struct card card;
	struct clock_text text;
	open_clock(&card, &text, context);
	if (is_low(&card, &text)) {
		draw_date_beside(&card, &text);
	} else if (fit_date(&card, &text)) {
		draw_date_below(&card, &text);
	} else {
		readout_draw(&card, &text.time);
	}
	return true;
}

/* It is one line, as in a title bar, unless its `size` is too large for that to look right. */
static struct point measure_clock(struct draw_context *context) {
	struct card card;
	struct clock_text text;
	open_clock(&card, &text, context);
	text.time.size = card_value_size(&card, card_title_size(&card));
	struct point size = readout_measure(&card, &text.time);
	double width = date_width(&card, &text);
	if (width == 0 || text.time.size < 2.5 * card.font_size) {
		return card_size_around(&card, (struct point){size.x + width, 1.2 * size.y});
	}
	width = card_text_width(&card, &text.date.style, text.date.text);
	return card_size_around(&card,
	                        (struct point){fmax(size.x, width), size.y + date_height(&text)});
}

static bool check_clock(const struct node_change *change) {
	return clock_face_check(change->record, change->error);
}

static void describe_clock(struct buffer *out, struct draw_context *context) {
	struct clock_face face;
	clock_face_read(&face, context->record, &context->resources->locale, context->wall);
	json_put_string(out, "shown", face.time);
	json_put_string(out, "date", face.date);
}

const struct node_type clock_type = {
	.check = check_clock,
	.describe = describe_clock,
	.measure = measure_clock,
	.draw = draw_clock,
};
