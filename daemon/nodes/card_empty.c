/* What a card shows when it has no value, no rows or no payload. */

#include "format/format.h"
#include "nodes/card.h"

static uint32_t placeholder_color(const struct card *card) {
	const struct placeholder *placeholder = &card->context->verdict->placeholder;
	if (placeholder->color) {
		return card_tint(card, placeholder->color);
	}
	return card_severity_color(
		card, placeholder->look == LOOK_OFF ? SEVERITY_MISSING : card->context->verdict->severity);
}

static struct text_style placeholder_style(const struct card *card, double most) {
	double size = (card->context->verdict->placeholder.is_default ? 1.15 : 1.45) * card->font_size;
	struct text_style style = card_style(card, fmax(fmin(size, most), MIN_FONT_SIZE), CARD_MEDIUM);
	style.tabular = false;
	return style;
}

double card_placeholder_width(const struct card *card) {
	struct text_style style = placeholder_style(card, INFINITY);
	return card_text_width(card, &style, card->context->verdict->placeholder.text);
}

void card_draw_placeholder(const struct card *card, struct rect room, enum text_align align) {
	struct text_style style = placeholder_style(card, 0.8 * room.h);
	struct label label = {style, card->context->verdict->placeholder.text, align, room.w};
	struct paint paint = paint_solid(placeholder_color(card));
	if (card_text_width(card, &label.style, label.text) > room.w && room.h >= 2.4 * MIN_FONT_SIZE) {
		card_paragraph(card, label, room, paint);
		return;
	}
	card_text(card, label,
	          (struct point){room.x + room.w * align / 2,
	                         room.y + (room.h + card_cap_height(card, &style)) / 2},
	          paint);
}

void card_draw_nothing(const struct card *card) {
	struct rect body = card->body;
	if (card->context->verdict->placeholder.shows) {
		card_draw_placeholder(card, body, card->strip ? TEXT_RIGHT : TEXT_CENTER);
		return;
	}
	struct text_style style = card_style(card, fmin(2 * card->font_size, body.h), 0);
	struct point at = {body.x + body.w / 2, body.y + (body.h + card_cap_height(card, &style)) / 2};
	card_text(card, (struct label){style, FORMAT_DASH, TEXT_CENTER, body.w}, at,
	          paint_solid(card->colors.muted));
}

bool card_draw_blank(struct draw_context *context) {
	if (context->tile && !context->checking) {
		struct card card;
		card_open(&card, context, SEVERITY_OK);
		card_draw_nothing(&card);
	}
	return true;
}
