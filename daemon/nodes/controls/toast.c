#include "nodes/controls/panel.h"
#include "render/view.h"

static bool draw_toast(struct draw_context *context) {
	struct card card;
	panel_init(&card, context);
	const char *icon = record_text(context->record, F_ICON);
	struct label label = {card_style(&card, 1.1 * card.font_size, CARD_MEDIUM),
	                      record_text(context->record, F_TEXT), TEXT_CENTER};
	label.style.tabular = false;
	double side = icon ? round(1.3 * label.style.size) : 0, indent = round(1.4 * side);
	struct point margin = {1.5 * card.padding, card.padding};
	struct rect body = card.body;
	struct point size = panel_measure_text(&card, &label.style, label.text,
	                                       fmax(body.w - 2 * margin.x - indent, 1));
	size.y = fmin(size.y, fmax(body.h / 2, 1.3 * label.style.size));
	struct rect plate = {.w = ceil(size.x + indent + 2 * margin.x), .h = size.y + 2 * margin.y};
	plate.x = body.x + floor((body.w - plate.w) / 2);
	plate.y = body.y + body.h - plate.h - floor(body.y);
	struct box strip = context->view->strip.box;
	if (!box_empty(strip)) {
		plate.y = fmax(fmin(plate.y, strip.y0 - plate.h - floor(card.padding / 2)), 0);
	}
	/* It is inverted, so that it stands out from whatever it covers. */
	uint32_t dark = card.colors.tile | OPAQUE_BLACK;
	card.colors.tile = card.colors.text;
	card.colors.text = card.colors.track = dark;
	panel_draw_plate(&card, plate, 2 * card.radius);
	if (icon) {
		card_icon(&card, icon, (struct rect){plate.x + margin.x, plate.y, side, plate.h}, dark);
	}
	card_paragraph(&card, label,
	               (struct rect){plate.x + margin.x + indent, plate.y + margin.y, size.x, size.y},
	               paint_solid(card.colors.text));
	part_add(&card, (struct control_part){1, NULL, plate, 2 * card.radius});
	context->area = box_around(plate);
	return true;
}

static struct control_reaction use_toast(const struct control_input *input) {
	return (struct control_reaction){.closes = true};
}

const struct node_type toast_type = {.input = use_toast, .draw = draw_toast};
