#include "nodes/controls/parts.h"
#include "nodes/controls/range.h"
#include "nodes/widgets/readout.h"

/* In label heights. */
#define TRACK_HEIGHT 2.4

static void draw_track(const struct card *card, struct rect track, const struct shown *shown) {
	const struct theme *colors = &card->colors;
	double radius = fmin(card->radius * 1.2, track.h / 2),
		   grip = fmin(round(0.55 * track.h), track.w / 2);
	if (colors->mono) {
		card_outline(card, track, radius, colors->track);
	} else {
		card_fill(card, track, radius, paint_solid(colors->track));
	}
	if (!isnan(shown->number)) {
		struct range range = range_of(card->record);
		struct rect level = track;
		level.w =
			grip + round(format_share(shown->number, range.min, range.max) * (track.w - grip));
		card_fill(card, level, radius,
		          reading_paint(card, shown, card_own_paint(card, colors->accent)));
		double width = fmax(round(track.h / (card->context->pressed_part ? 6 : 10)), 1);
		struct rect mark = {level.x + level.w - round((grip + width) / 2),
		                    track.y + round(track.h / 4), width, track.h - 2 * round(track.h / 4)};
		card_fill(card, mark, width / 2,
		          paint_solid(colors->mono ? colors->tile | OPAQUE_BLACK : 0xffffffff));
	}
	part_add(card, (struct control_part){1, NULL, track, radius, TARGET_SLIDING, grip / 2});
}

static bool draw_slider(struct draw_context *context) {
	struct reading reading = range_reading(context);
	struct card card;
	card_open(&card, context, reading.shown.severity);
	part_dim_if_disabled(&card);
	struct readout readout = readout_in_body(&card, reading);
	struct rect body = card.body, track = body;
	readout.paint = reading_paint(&card, &reading.shown, paint_solid(card.colors.text));
	readout.room = body;
	track.h = round(fmin(fmax(TRACK_HEIGHT * card.font_size, 0.3 * body.h), body.h));
	if (body.h >= track.h + 1.8 * card.font_size && !context->natural) {
		track.y += body.h - track.h;
		readout.room.h -= track.h + round(card.padding / 2);
		readout.size = fmin(readout.size, readout.room.h);
	} else {
		readout.size = card_value_size(&card, fmin(1.45 * card.font_size, body.h));
		readout.room.w = fmin(round(3.2 * readout.size), floor(body.w / 2));
		readout.room.x += body.w - readout.room.w;
		readout.align = TEXT_RIGHT;
		track.w -= readout.room.w + round(0.3 * card.font_size);
		track.y += floor((body.h - track.h) / 2);
	}
	readout_draw(&card, &readout);
	if (track.w >= 2 && track.h >= 2) {
		draw_track(&card, track, &reading.shown);
	}
	return true;
}

static struct point measure_slider(struct draw_context *context) {
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	return card_size_around(&card,
	                        (struct point){16 * card.font_size, TRACK_HEIGHT * card.font_size});
}

static struct control_reaction use_slider(const struct control_input *input) {
	range_put_value(input, input->steps);
	return (struct control_reaction){0};
}

const struct node_type slider_type = {
	.check = range_check,
	.describe = range_describe,
	.judge = range_judge,
	.measure = measure_slider,
	.keeps_size = true,
	.input = use_slider,
	.draw = draw_slider,
};
