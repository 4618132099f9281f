#include <string.h>

#include "nodes/controls/options.h"
#include "nodes/widgets/reading.h"
#include "protocol/quantity.h"

static struct option_list list_options(const struct record *record, const struct value *value) {
	struct option_list options = {.icons = record_find(record, F_ICONS),
	                              .map = record_find(record, F_MAP),
	                              .face = FACE_PLAIN,
	                              .current_face = FACE_ACCENT};
	char digits[NUMBER_TEXT_BYTES];
	options_set_names(&options, record_find(record, F_OPTIONS));
	options.current = options_find(&options, value ? format_verbatim(value, digits) : NULL);
	return options;
}

static struct option_list open_choice(struct card *card, struct draw_context *context) {
	struct option_list options = list_options(context->record, context->value);
	card_open(card, context, SEVERITY_OK);
	options.style =
		card_value_style(card, card_value_size(card, 1.15 * card->font_size), CARD_MEDIUM);
	options.gap = ceil(context->sizes->gap / 2);
	return options;
}

static bool draw_choice(struct draw_context *context) {
	struct card card;
	struct option_list options = open_choice(&card, context);
	part_dim_if_disabled(&card);
	struct rect room = card.body;
	int columns = options_columns(&card, &options, room.w),
		rows = (options.count + columns - 1) / columns;
	room.h = fmin(room.h, round(rows * 3.6 * options.style.size));
	room.y += floor((card.body.h - room.h) / 2);
	options_draw(&card, &options, room);
	return true;
}

static struct point measure_choice(struct draw_context *context) {
	struct card card;
	struct option_list options = open_choice(&card, context);
	return card_size_around(&card, options_measure(&card, &options));
}

static struct control_reaction use_choice(const struct control_input *input) {
	const char *name = input->target->name;
	value_put_data(input->new_value, VALUE_TEXT, F_WORD, name, strlen(name));
	return (struct control_reaction){0};
}

static bool check_choice(const struct node_change *change) {
	const struct value *value = record_find(change->record, F_WORD);
	char digits[NUMBER_TEXT_BYTES];
	const char *text = value ? format_verbatim(value, digits) : "";
	if (!quantity_is_missing(text) && list_options(change->record, value).current < 0) {
		error_set(change->warning, ERROR_BAD_VALUE, "value", "\"%.40s\" is none of the options",
		          text);
	}
	return options_check(change, F_OPTIONS);
}

static void describe_choice(struct buffer *out, struct draw_context *context) {
	struct reading reading = reading_of_field(context, F_WORD);
	reading_describe(out, &reading.shown);
}

const struct node_type choice_type = {
	.check = check_choice,
	.describe = describe_choice,
	.measure = measure_choice,
	.keeps_size = true,
	.input = use_choice,
	.draw = draw_choice,
};
