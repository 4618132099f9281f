#include <string.h>

#include "format/translation.h"
#include "nodes/controls/keypad.h"
#include "nodes/controls/options.h"
#include "nodes/controls/panel.h"

#define PART_CLOSE (LIMIT_OPTIONS + 1)
#define VEIL 0xa8000000

/* The text, and under it a room for the answers. */
struct dialog {
	struct card card;
	struct label text;
	double width, text_height;
	double close_side; /* 0 if it has a Cancel button instead. */
};

static void open_dialog(struct dialog *dialog, struct draw_context *context) {
	struct card *card = &dialog->card;
	panel_init(card, context);
	if (!card->colors.mono) {
		card_fill(card, context->rect, 0, paint_solid(VEIL));
	}
	bool has_keypad = record_find(context->record, F_INPUT);
	dialog->text = (struct label){
		card_style(card, (card->padding > 2 ? 1.25 : 1) * card->font_size, CARD_BOLD),
		record_text(context->record, F_TEXT), TEXT_CENTER};
	dialog->text.style.tabular = false;
	dialog->width =
		fmin((has_keypad ? 15.5 : 23) * card->font_size, card->body.w - 2 * card->padding);
	dialog->close_side =
		has_keypad || record_find(context->record, F_OPTIONS) ? round(1.4 * card->font_size) : 0;
	double room = fmax(dialog->width - 2 * dialog->close_side, 1);
	double height = panel_measure_text(card, &dialog->text.style, dialog->text.text, room).y;
	dialog->text_height =
		fmin(height, fmax((has_keypad ? 0.16 : 0.55) * card->body.h, 1.25 * card->font_size));
}

/* Draws all but the answers, which want that height, and returns their room. */
static struct rect draw_frame(const struct dialog *dialog, double space, double height) {
	const struct card *card = &dialog->card;
	struct rect inner = {
		.w = dialog->width,
		.h = round(fmin(dialog->text_height + space + height, card->body.h - 2 * card->padding))};
	inner.x = card->body.x + floor((card->body.w - inner.w) / 2);
	inner.y = card->body.y + floor((card->body.h - inner.h) / 2);
	panel_draw_plate(card, rect_inflate(inner, card->padding), 1.3 * card->radius);
	double side = dialog->close_side, top = dialog->text_height + space;
	card_paragraph(card, dialog->text,
	               (struct rect){inner.x + side, inner.y + floor(space / 3),
	                             fmax(inner.w - 2 * side, 1), dialog->text_height},
	               paint_solid(card->colors.text));
	if (side > 0) {
		struct rect rect = rect_inflate(
			(struct rect){inner.x + inner.w - side, inner.y, side, side}, floor(card->padding / 2));
		uint32_t color = part_draw(
			card, (struct control_part){PART_CLOSE, "cancel", rect, card->radius}, FACE_NONE);
		part_draw_sign(card, SIGN_CROSS, rect_center(rect), 0.6 * side, color);
	}
	return (struct rect){inner.x, inner.y + round(top), inner.w, inner.h - round(top)};
}

static void draw_with_options(const struct dialog *dialog) {
	const struct card *card = &dialog->card;
	struct option_list options = {2,
	                              {"Cancel", "OK"},
	                              .current = 1,
	                              .face = FACE_PLAIN,
	                              .current_face = FACE_ACCENT,
	                              .style = card_style(card, 1.1 * card->font_size, CARD_MEDIUM),
	                              .gap = floor(card->padding / 2) + 1};
	if (record_find(card->record, F_OPTIONS)) {
		options_set_names(&options, record_find(card->record, F_OPTIONS));
		options.current = -1;
	} else {
		options.captions[0] = translate(&card->context->resources->locale, "Cancel");
	}
	int columns = options_columns(card, &options, dialog->width),
		rows = (options.count + columns - 1) / columns;
	options_draw(card, &options,
	             draw_frame(dialog, 2 * card->padding,
	                        rows * (3 * card->font_size + options.gap) - options.gap));
}

static bool draw_ask(struct draw_context *context) {
	struct dialog dialog;
	open_dialog(&dialog, context);
	if (record_find(context->record, F_INPUT)) {
		double height = keypad_aspect(context->record) * dialog.width;
		keypad_draw(&dialog.card, context->state,
		            draw_frame(&dialog, floor(dialog.card.padding / 2), height));
	} else {
		draw_with_options(&dialog);
	}
	return true;
}

static struct control_reaction use_ask(const struct control_input *input) {
	const struct target *target = input->target;
	if (target->part != PART_CLOSE && record_find(input->record, F_INPUT)) {
		return keypad_use(input->state, input);
	}
	if (record_find(input->record, F_OPTIONS) ? target->part != PART_CLOSE
	                                          : strcmp(target->name, "OK") == 0) {
		value_put_data(input->new_value, VALUE_TEXT, F_WORD, target->name, strlen(target->name));
	}
	return (struct control_reaction){.closes = true};
}

static bool check_ask(const struct node_change *change) {
	const struct value *input = record_find(change->record, F_INPUT);
	if (input && record_find(change->record, F_OPTIONS)) {
		return error_set(change->error, ERROR_BAD_VALUE, "input",
		                 "ask has options or input, not both");
	}
	if (record_find(change->record, F_DIGITS) && !(input && input->keyword == DIALOG_PIN)) {
		return error_set(change->error, ERROR_BAD_VALUE, "digits", "digits goes with input=pin");
	}
	return options_check(change, F_OPTIONS);
}

static bool create_keypad(void **state, const struct node_change *change) {
	return (*state = budget_calloc(change->budget, 1, sizeof(struct keypad)));
}

static void destroy_keypad(void *state) {
	explicit_bzero(state, sizeof(struct keypad));
	budget_free(state);
}

const struct node_type ask_type = {
	.check = check_ask,
	.update = create_keypad,
	.destroy = destroy_keypad,
	.input = use_ask,
	.draw = draw_ask,
};
