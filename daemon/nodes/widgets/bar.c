#include "nodes/widgets/bar.h"

#include "nodes/widgets/levels.h"
#include "nodes/widgets/readout.h"

void bar_draw_level(const struct card *card, struct rect track, double share, struct paint paint) {
	double radius = track.h < 6 ? 0 : track.h / 2;
	if (!card->colors.mono) {
		card_fill(card, track, radius, paint_solid(card->colors.track));
	} else if (track.h >= 5) {
		card_outline(card, track, radius, card->colors.track);
	} else {
		card_fill(card, (struct rect){track.x, track.y + track.h - 1, track.w, 1}, 0,
		          paint_solid(card->colors.track));
	}
	if (share > 0) {
		track.w = fmin(fmax(round(share * track.w), fmax(2 * radius, 1)), track.w);
		card_fill(card, track, radius, paint);
	}
}

struct paint bar_level_paint(const struct card *card, const struct shown *shown) {
	return reading_paint(card, shown, card_own_paint(card, card->colors.accent));
}

static void draw_level(const struct card *card, struct rect track, const struct reading *reading) {
	bar_draw_level(card, track, format_level(&reading->format, reading->shown.number),
	               bar_level_paint(card, &reading->shown));
}

static double track_height(const struct card *card) {
	return 0.063 * card->unit + 2;
}

void bar_draw_body(const struct card *card, struct reading reading) {
	struct readout readout = readout_in_body(card, reading);
	struct rect body = card->body, track = body;
	readout.paint = reading_paint(card, &reading.shown, paint_solid(card->colors.text));
	if (card->strip) {
		readout.size = 1.15 * card->font_size;
		readout.room.w = fmin(round(2.9 * card->font_size), body.w);
		readout.room.x += body.w - readout.room.w;
		track.w -= readout.room.w + round(0.3 * card->font_size);
		track.h = fmin(round(0.65 * card->font_size), body.h);
		track.y += floor((body.h - track.h) / 2);
	} else {
		track.h = fmax(3, round(fmin(track_height(card), 0.2 * body.h)));
		track.y += body.h - track.h;
		readout_keep_above(&readout, track.y - fmax(2, card->padding));
	}
	draw_level(card, track, &reading);
	readout_draw(card, &readout);
}

static void draw_one(struct draw_context *context, struct reading reading) {
	struct card card;
	card_init(&card, context, reading.shown.severity);
	/* With no room for words, or a strip that has none, it is a plain progress bar. */
	if (!context->tile && card.strip && (context->rect.h < 11 || !*card_label(&card))) {
		draw_level(&card, context->rect, &reading);
		return;
	}
	card_open(&card, context, reading.shown.severity);
	bar_draw_body(&card, reading);
}

static const struct levels_painter painter = {draw_one};

static bool draw_bar(struct draw_context *context) {
	return levels_draw(context, &painter);
}

static bool bar_hides_parts(struct draw_context *context) {
	return levels_hide_parts(context, &painter);
}

static struct point measure_bar(struct draw_context *context) {
	struct point size;
	if (levels_measure_several(context, &size)) {
		return size;
	}
	struct card card;
	struct reading reading = levels_reading(context);
	card_open(&card, context, reading.shown.severity);
	struct readout readout = readout_in_body(&card, reading);
	size = readout_measure(&card, &readout);
	return card_size_around(&card, (struct point){fmax(size.x, card.unit),
	                                              size.y + card.padding + track_height(&card)});
}

const struct node_type bar_type = {
	.check = levels_check,
	.update = levels_update,
	.encode = levels_encode,
	.encode_next = levels_encode_next,
	.destroy = levels_destroy,
	.describe = levels_describe,
	.judge = levels_judge,
	.hides_parts = bar_hides_parts,
	.measure = measure_bar,
	.keeps_size = true,
	.draw = draw_bar,
};
