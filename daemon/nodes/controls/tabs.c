#include <stdio.h>
#include <string.h>

#include "nodes/controls/options.h"
#include "nodes/mark.h"
#include "render/pages.h"

/* So many always get a tab each. More do only while each has this many ems, or room for its name.
 */
#define FEW_TABS 5
#define LEAST_WIDTH 6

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
	for (int i = 0; i < tabs.count; i++) {
		tabs.marks[i] = draw_page_severity(context, tabs.names[i]);
	}
	return tabs;
}

static bool are_legible(const struct card *card, const struct option_list *tabs, struct rect room) {
	double em = tabs->style.size, rows = fmax(floor(room.h / (1.5 * em + tabs->gap)), 1);
	double least = tabs->icons ? 2 * em : fmin(0.7 * options_widest(card, tabs), LEAST_WIDTH * em);
	return tabs->count <= FEW_TABS || room.w / ceil(tabs->count / rows) >= least;
}

/* It turns to the next page that way, and carries the worst mark of all the pages there. */
static void draw_arrow(const struct card *card, const struct option_list *tabs, struct rect rect,
                       int direction) {
	int current = MAX(tabs->current, 0), next = (current + direction + tabs->count) % tabs->count;
	enum severity worst = SEVERITY_OK;
	for (int i = current + direction; i >= 0 && i < tabs->count; i += direction) {
		worst = MAX(worst, tabs->marks[i]);
	}
	struct control_part part = {next + 1, tabs->names[next], rect, 0.8 * card->radius};
	uint32_t color = part_draw(card, part, FACE_PLAIN);
	struct point at = rect_center(rect);
	double cap = card_cap_height(card, &tabs->style), side = mark_size(cap);
	if (severity_is_alarm(worst)) {
		mark_draw(
			card, worst,
			(struct point){round(at.x - direction * 0.7 * side - side / 2), round(at.y + cap / 2)},
			cap, card->colors.mono ? color : card_severity_color(card, worst));
		at.x += direction * 0.7 * side;
	}
	part_draw_sign(card, direction > 0 ? SIGN_AFTER : SIGN_BEFORE, at, cap, color);
}

/* For more pages than fit: the current one and its number, between two arrows. */
static void draw_current_tab(const struct card *card, const struct option_list *tabs,
                             struct rect room) {
	struct rect arrow = {room.x, room.y, floor(fmin(4 * tabs->style.size, room.w / 4)), room.h};
	draw_arrow(card, tabs, arrow, -1);
	arrow.x += room.w - arrow.w;
	draw_arrow(card, tabs, arrow, 1);
	if (tabs->current >= 0) {
		char text[LIMIT_NAME_BYTES + 32];
		snprintf(text, sizeof text, "%d/%d  %s", tabs->current + 1, tabs->count,
		         tabs->names[tabs->current]);
		options_draw_caption(
			card, (struct rect){room.x + arrow.w, room.y, room.w - 2 * arrow.w, room.h}, NULL,
			(struct label){tabs->style, text}, tabs->marks[tabs->current], card->colors.text);
	}
}

static bool draw_tabs(struct draw_context *context) {
	struct card card;
	struct option_list tabs = open_tabs(&card, context);
	card_draw_plate(&card, paint_solid(card.colors.tile));
	part_dim_if_disabled(&card);
	struct rect room = rect_inflate(context->rect, -inset_of(&card));
	(are_legible(&card, &tabs, room) ? options_draw : draw_current_tab)(&card, &tabs, room);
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
