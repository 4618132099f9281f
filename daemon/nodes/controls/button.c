#include "nodes/controls/parts.h"
#include "nodes/widgets/readout.h"

/* A button with a colour of its own is filled with it; any other only hints at the accent. */
static struct paint face_paint(const struct card *card) {
	const struct theme *colors = &card->colors;
	bool pressed = card->context->pressed_part;
	if (colors->mono) {
		return paint_solid(pressed != (card->severity == SEVERITY_CRIT)
		                       ? card->context->theme->text
		                       : card->context->theme->tile);
	}
	if (card->context->disabled && !severity_is_alarm(card->severity)) {
		return paint_solid(colors->tile);
	}
	return card_value_paint(card, pressed ? colors->accent
	                                      : theme_mix(colors->tile, colors->accent, 0.2));
}

/* The theme's text where it stands out from the face, or else its opposite. */
static uint32_t text_color_on(const struct card *card, struct paint face) {
	uint32_t text = card->context->stale ? card->colors.muted : card->context->theme->text;
	if (face.type != PAINT_SOLID || face.color >> 24 < 0x80 ||
	    theme_is_light(face.color) != theme_is_light(card->context->theme->text)) {
		return text;
	}
	return card->context->theme->tile | 0xff000000;
}

static void draw_face(struct card *card) {
	struct paint face = face_paint(card);
	card_draw_plate(card, face);
	if (card->colors.mono) {
		card_outline(card, card->context->rect, fmax(card->radius, 3), card->context->theme->track);
	} else if (card->context->pressed_part &&
	           (card->context->paint || severity_is_alarm(card->severity))) {
		card_draw_plate(card, paint_solid(0x59000000));
	}
	card->colors.text = card->colors.muted = text_color_on(card, face);
}

/* The icon stands above the label, or before it in a low room. Returns what is left of the body. */
static struct rect draw_icon_first(const struct card *card, const char *icon) {
	struct rect body = card->body;
	if (!*card_label(card)) {
		card_icon(card, icon, rect_inflate(body, -floor(0.15 * fmin(body.w, body.h))),
		          card->colors.text);
	} else if (body.h >= 4 * card->font_size && !card->context->natural) {
		double side = round(fmin(0.45 * body.h, 0.6 * body.w));
		double top = round(fmax(0.5 * body.h - side, 0.05 * body.h));
		card_icon(card, icon, (struct rect){body.x, body.y + top, body.w, side}, card->colors.text);
		body.y += top + side;
		body.h = fmin(body.h - top - side, side);
	} else {
		double side = round(fmin(fmin(body.h, 2 * card->font_size), body.w / 3));
		card_icon(card, icon, (struct rect){body.x, body.y, side, body.h}, card->colors.text);
		body.x += 1.25 * side;
		body.w -= 1.25 * side;
	}
	return body;
}

static bool draw_button(struct draw_context *context) {
	struct card card;
	struct reading state = reading_of_field(context, F_WORD);
	card_init(&card, context, state.shown.severity);
	/* Its face shows that it can be pressed, so it has one on a group's plate too. */
	card.plated |= context->pressed_part || !record_find(context->record, F_PLATE);
	draw_face(&card);
	const char *icon = card.icon;
	card.icon = NULL;
	card_draw_heading(&card, "");
	part_dim_if_disabled(&card);

	struct rect body = icon ? draw_icon_first(&card, icon) : card.body;
	struct readout label = {
		.reading = reading_of_word(card_label(&card)),
		.room = body,
		.size = fmax(1.7 * card.font_size, fmin(0.16 * card.unit, 0.4 * body.h)),
		.align = card_align(&card, TEXT_CENTER),
		.paint = paint_solid(card.colors.text),
	};
	label.size = card_value_size(&card, fmin(label.size, fmax(0.5 * body.h, card.font_size)));
	if (record_find(context->record, F_WORD) && body.h >= 2.2 * MIN_FONT_SIZE) {
		double line = fmin(1.3 * label.size, body.h / 2);
		label.size = fmin(label.size, 0.9 * line);
		struct readout below = label;
		below.reading = state;
		below.size = fmax(0.65 * label.size, card.font_size);
		below.room = (struct rect){body.x, body.y + body.h / 2, body.w, line};
		readout_draw(&card, &below);
		label.room = (struct rect){body.x, body.y + body.h / 2 - line, body.w, line};
	}
	label.shared = true;
	readout_draw(&card, &label);
	part_add_whole(&card);
	return true;
}

static struct point measure_button(struct draw_context *context) {
	struct card card;
	card_init(&card, context, SEVERITY_OK);
	struct text_style style =
		card_value_style(&card, card_value_size(&card, card_title_size(&card)), CARD_BOLD);
	double width = card_text_width(&card, &style, card_label(&card)) + 2 * card.padding;
	width += card.icon ? 2.5 * card.font_size : 0;
	return card_size_around(&card, (struct point){width, 2 * style.size});
}

static struct control_reaction use_button(const struct control_input *input) {
	return (struct control_reaction){.tapped = true, .page = record_text(input->record, F_SHOW)};
}

static bool check_button(const struct node_change *change) {
	struct format format;
	format_init(&format, change->record, NULL, change->wall);
	format_check(&format, record_find(change->record, F_WORD), change->warning);
	return true;
}

static void describe_button(struct buffer *out, struct draw_context *context) {
	struct reading state = reading_of_field(context, F_WORD);
	reading_describe(out, &state.shown);
}

static void judge_button(struct verdict *verdict, struct draw_context *context) {
	if (record_find(context->record, F_WORD)) {
		struct reading state = reading_of_field(context, F_WORD);
		verdict_add_shown(verdict, NULL, &state.shown);
	}
}

const struct node_type button_type = {
	.judge = judge_button,
	.check = check_button,
	.describe = describe_button,
	.measure = measure_button,
	.keeps_size = true,
	.input = use_button,
	.draw = draw_button,
};
