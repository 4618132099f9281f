#include "nodes/controls/parts.h"
#include "nodes/controls/range.h"
#include "nodes/widgets/readout.h"

enum {
	PART_MINUS = 1,
	PART_PLUS
};

/* A key that can go no further fades. */
static void draw_key(const struct card *card, int number, struct rect rect, bool at_end) {
	struct control_part part = {number, number == PART_PLUS ? "+" : "-", rect,
	                            fmin(rect.w, rect.h) / 2, TARGET_REPEATING};
	uint32_t color = part_draw(card, part, FACE_PLAIN);
	if (at_end && !card->colors.mono) {
		color = theme_mix(color, card->colors.track, 0.7);
	}
	part_draw_sign(card, number == PART_PLUS ? SIGN_PLUS : SIGN_MINUS, rect_center(rect),
	               0.32 * fmin(rect.w, rect.h), color);
}

static bool draw_stepper(struct draw_context *context) {
	struct reading reading = range_reading(context);
	struct card card;
	card_open(&card, context, reading.shown.severity);
	part_dim_if_disabled(&card);
	struct readout readout = readout_in_body(&card, reading);
	struct rect body = card.body, key = body;
	readout.align = TEXT_CENTER;
	readout.room = body;
	/* In a narrow tile the keys go under the number, so that they stay large enough for a finger.
	 */
	if (body.w < 1.5 * body.h) {
		key.w = floor((body.w - context->sizes->gap) / 2);
		key.h = round(fmin(0.45 * body.h, key.w));
		key.y += body.h - key.h;
		readout.room.h -= key.h + round(card.padding / 2);
	} else {
		key.w = key.h =
			round(fmin(fmin(body.h, 0.235 * body.w), fmax(4.2 * card.font_size, body.h / 2)));
		key.y += floor((body.h - key.h) / 2);
		readout.room.x += round(1.15 * key.w);
		readout.room.w -= 2 * round(1.15 * key.w);
	}
	readout_draw(&card, &readout);
	struct range range = range_of(context->record);
	draw_key(&card, PART_MINUS, key, reading.shown.number <= range.min);
	key.x += body.w - key.w;
	draw_key(&card, PART_PLUS, key, reading.shown.number >= range.max);
	return true;
}

static struct point measure_stepper(struct draw_context *context) {
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	return card_size_around(&card, (struct point){13 * card.font_size, 2.8 * card.font_size});
}

static struct control_reaction use_stepper(const struct control_input *input) {
	range_put_value(input, input->target->part == PART_PLUS ? 1 : -1);
	return (struct control_reaction){0};
}

const struct node_type stepper_type = {
	.check = range_check,
	.describe = range_describe,
	.judge = range_judge,
	.measure = measure_stepper,
	.keeps_size = true,
	.input = use_stepper,
	.draw = draw_stepper,
};
