#include "nodes/widgets/kinds.h"
#include "nodes/widgets/readout.h"

/* A button with a colour of its own is filled with it; any other only hints at the accent. */
static struct paint face_paint(const struct card *card) {
	const struct theme *colors = &card->colors;
	bool pressed = card->view->pressed;
	if (colors->mono) {
		return paint_solid(pressed != (card->severity == SEVERITY_CRIT) ? card->view->theme->text
		                                                                : card->view->theme->tile);
	}
	return card_value_paint(card, pressed ? colors->accent
	                                      : theme_mix(colors->tile, colors->accent, 0.2));
}

/* The theme's text where it stands out from the face, or else its opposite. */
static uint32_t ink_on(const struct card *card, struct paint face) {
	uint32_t text = card->view->stale ? card->colors.muted : card->view->theme->text;
	if (face.type != PAINT_SOLID || face.color >> 24 < 0x80 ||
	    theme_is_light(face.color) != theme_is_light(card->view->theme->text)) {
		return text;
	}
	return card->view->theme->tile | 0xff000000;
}

static void draw_face(struct card *card) {
	struct paint face = face_paint(card);
	card_draw_plate(card, face);
	if (card->colors.mono) {
		card_outline(card, card->view->rect, fmax(card->radius, 3), card->view->theme->track);
	} else if (card->view->pressed && (card->view->paint || card->severity != SEVERITY_NONE)) {
		card_draw_plate(card, paint_solid(0x59000000));
	}
	card->colors.text = card->colors.muted = ink_on(card, face);
}

void button_draw(struct card *card, struct drawing *drawing, const struct widget_view *view) {
	struct reading state = widget_reading(view, F_WORD);
	card_init(card, drawing, view, state.number);
	draw_face(card);
	card_draw_heading(card, "");

	struct rect body = card->body;
	struct readout label = {
		.reading = {NAN, card_label(card), ""},
		.room = body,
		.size = fmax(1.7 * card->font_size, fmin(0.16 * card->unit, 0.4 * body.h)),
		.align = TEXT_CENTER,
		.paint = paint_solid(card->colors.text),
	};
	label.size = fmin(label.size, fmax(0.5 * body.h, card->font_size));
	if (record_find(view->record, F_WORD) && body.h >= 2.2 * CARD_MIN_FONT_SIZE) {
		double line = fmin(1.3 * label.size, body.h / 2);
		label.size = fmin(label.size, 0.9 * line);
		struct readout below = label;
		below.reading = state;
		below.size = fmax(0.65 * label.size, card->font_size);
		below.room = (struct rect){body.x, body.y + body.h / 2, body.w, line};
		readout_draw(card, &below);
		label.room = (struct rect){body.x, body.y + body.h / 2 - line, body.w, line};
	}
	readout_draw(card, &label);
}
