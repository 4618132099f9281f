/* Rows of a widget that take turns, and where the card says so. */

#include "nodes/card.h"

static double label_size(const struct card *card) {
	return fmax(floor(0.85 * card->font_size), MIN_FONT_SIZE);
}

struct turns card_take_turn(const struct card *card, size_t count, double seconds) {
	double remaining;
	unsigned turn = turns_count_at(card->context->seconds_in_sight, seconds, &remaining);
	if (count < 2) {
		return (struct turns){.count = 1};
	}
	draw_changes_in(card->context, remaining);
	return (struct turns){.turn = turn % count, .count = count};
}

bool card_make_room_for_turns(struct card *card) {
	struct rect *body = &card->body;
	double size = label_size(card), height = round(1.2 * size);
	if (card->aside.w >= 2.2 * size) {
		return false;
	}
	if (body->h >= 6 * height) {
		body->h -= height;
		card->aside = (struct rect){body->x, body->y + body->h + 2, body->w, height};
	} else {
		double width = fmin(TURNS_GUTTER + TURNS_DIGIT_WIDTH + 1, body->w / 2);
		body->w -= width;
		card->aside = (struct rect){body->x + body->w, body->y, width, fmax(body->h, width + 1)};
	}
	return true;
}

void card_draw_turns(const struct card *card, const struct turns *turns) {
	if (turns->count > 1 || turns->left_out) {
		struct draw_context context = *card->context;
		struct theme colors = card->colors;
		context.theme = &colors;
		context.pen = card_pen(card, paint_solid(colors.muted));
		turns_draw(&context, turns, card->aside, label_size(card));
	}
}
