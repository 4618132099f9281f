/* Measuring and drawing the text on a card. */

#include <stdio.h>
#include <string.h>

#include "nodes/card.h"
#include "protocol/utf8.h"

/* More than fits on any line. The rest of a longer text is never shaped. */
#define MAX_TEXT_BYTES 1024
#define MAX_BYTES_PER_EM 24

double card_cap_height(const struct card *card, const struct text_style *style) {
	return round(label_metrics(card->context->resources->fonts, style).cap_height);
}

struct text_effects card_text_effects(const struct card *card, double size, struct paint paint,
                                      struct paint *halo) {
	const struct theme *theme = &card->colors;
	bool is_light = theme_is_light(theme->text);
	/* Text of the opposite tone stands on a fill of the widget's own, such as a red chip. */
	if (!card->on_picture ||
	    (paint.type == PAINT_SOLID && theme_is_light(paint.color) != is_light)) {
		return (struct text_effects){0};
	}
	uint32_t color = theme->mono ? theme->tile | OPAQUE_BLACK
	                 : !is_light ? 0xb0ffffff
	                 : size < 40 ? 0x90000000
	                             : 0x48000000;
	*halo = paint_solid(color);
	return (struct text_effects){
		.outline = halo,
		.stroke = {.thickness = theme->mono ? 2.5 + size / 8 : 2 + size / 40, .join = JOIN_ROUND},
		.shadow = !theme->mono && is_light,
	};
}

/* The text itself, or a copy that ends with an ellipsis after so many bytes. */
static const char *shorten(char copy[MAX_TEXT_BYTES], const char *text, double most_bytes) {
	size_t bytes = (size_t)CLAMP(most_bytes, 0, MAX_TEXT_BYTES - sizeof "…");
	if (strnlen(text, bytes + 1) <= bytes) {
		return text;
	}
	snprintf(copy, MAX_TEXT_BYTES, "%.*s…", (int)utf8_valid_length(text, bytes), text);
	return copy;
}

double card_text_width(const struct card *card, const struct text_style *style, const char *text) {
	char copy[MAX_TEXT_BYTES];
	return *text ? ceil(label_width(card->context->resources->fonts, style,
	                                shorten(copy, text, INFINITY)))
	             : 0;
}

double card_text(const struct card *card, struct label label, struct point at, struct paint paint) {
	char copy[MAX_TEXT_BYTES];
	if (!*label.text || (label.max_width < label.style.size &&
	                     label.max_width < card_text_width(card, &label.style, label.text))) {
		return 0;
	}
	label.text =
		shorten(copy, label.text, MAX_BYTES_PER_EM * (label.max_width / label.style.size + 2));
	struct pen pen = card_pen(card, paint);
	struct paint halo;
	struct text_effects effects = card_text_effects(card, label.style.size, paint, &halo);
	label.effects = &effects;
	return ceil(label_draw(card->context->drawing, &pen, card->context->resources->fonts, &label,
	                       (struct point){round(at.x), round(at.y)}));
}

/* Digits that were cut would read as another number, so a text with any may get very small. */
void card_paragraph(const struct card *card, struct label label, struct rect room,
                    struct paint paint) {
	char copy[MAX_TEXT_BYTES];
	const char *text = shorten(copy, label.text, INFINITY);
	struct fonts *fonts = card->context->resources->fonts;
	struct text_box box = {room.w, room.h, label.align, TEXT_MIDDLE, TEXT_SHRINK};
	struct error error;
	const struct text_layout *layout = text_layout_get(fonts, &label.style, &box, text, &error);
	double least = strpbrk(text, "0123456789") ? CARD_LEAST_DIGIT_SIZE : card->font_size;
	if (layout && layout->size < fmin(least, label.style.size)) {
		text_layout_unref(layout);
		label.style.size = fmin(card->font_size, label.style.size);
		box.overflow = TEXT_ELLIPSIS;
		layout = text_layout_get(fonts, &label.style, &box, text, &error);
	}
	if (layout) {
		struct pen pen = card_pen(card, paint);
		struct paint halo;
		struct text_effects effects = card_text_effects(card, layout->size, paint, &halo);
		text_layout_draw(card->context->drawing, &pen, layout, (struct point){room.x, room.y},
		                 &effects);
		text_layout_unref(layout);
	} else if (error_is_no_memory(&error)) {
		card->context->drawing->fault = DRAWING_NO_MEMORY;
	}
}
