#include <string.h>

#include "nodes/controls/options.h"
#include "render/pages.h"

static double inset_of(const struct card *card) {
	return card->plated ? round(card->padding / 4) : 0;
}

static struct option_list open_tabs(struct card *card, struct draw_context *context) {
	card_init(card, context, SEVERITY_OK);
	struct option_list tabs = {
		.icons = record_find(context->record, F_ICONS),
		.current_face = FACE_RAISED,
		.style = card_value_style(card, card_value_size(card, 1.1 * card->font_size), CARD_MEDIUM),
		.gap = inset_of(card),
	};
	tabs.count = pages_list(context->tree, record_find(context->record, F_PAGES), tabs.names);
	tabs.current = options_find(&tabs, pages_current(context->pages, context->tree));
	return tabs;
}

static bool draw_tabs(struct draw_context *context) {
	struct card card;
	struct option_list tabs = open_tabs(&card, context);
	card_draw_plate(&card, paint_solid(card.colors.tile));
	options_draw(&card, &tabs, rect_inflate(context->rect, -inset_of(&card)));
	return true;
}

static struct point measure_tabs(struct draw_context *context) {
	struct card card;
	struct option_list tabs = open_tabs(&card, context);
	struct point size = options_measure(&card, &tabs);
	return (struct point){size.x + 2 * inset_of(&card), size.y + 2 * inset_of(&card)};
}

static struct control_reaction use_tabs(const struct control_input *input) {
	const char *page = input->target->name;
	value_put_data(input->new_value, VALUE_TEXT, F_PAGE, page, strlen(page));
	return (struct control_reaction){.page = page};
}

static bool check_tabs(const struct node_change *change) {
	return options_check(change, F_PAGES);
}

const struct node_type tabs_type = {
	.check = check_tabs,
	.measure = measure_tabs,
	.input = use_tabs,
	.draw = draw_tabs,
	.shows_pages = true,
	.is_compact = true,
};
