#include "render/icon.h"

#include "nodes/card.h"
#include "nodes/shapes/shape.h"
#include "nodes/weather.h"

#define DEFAULT_SIDE 48

/* A side that is not given is as long as the other. */
static struct rect placed_box(struct draw_context *context) {
	struct rect box = draw_box(context);
	bool has_w = record_find(context->record, F_W), has_h = record_find(context->record, F_H);
	double side = has_w ? box.w : has_h ? box.h : DEFAULT_SIDE;
	return draw_stand_upright(context, (struct rect){box.x, box.y, side, has_h ? box.h : side});
}

static bool prepare_icon(struct draw_context *context) {
	const char *name = record_text(context->record, F_ICON_NAME);
	if (!context->dry_run && !draw_check_icon(context, name, "name")) {
		return false;
	}
	struct card card;
	if (context->tile) {
		card_open(&card, context, SEVERITY_OK);
	}
	struct rect box = context->tile ? card.body : placed_box(context);
	struct draw_paint paint;
	struct value themed;
	const struct value *color = card_shape_paint(context, &themed);
	if (context->tile && color == &themed) {
		themed.color = weather_icon_color(&card, name, themed.color);
	}
	if (!draw_place(context, rect_center(box), (struct point){box.x, box.y}) ||
	    !draw_paint_init(&paint, context, color, box)) {
		return false;
	}
	paint.pen.aliased |= context->mono;
	if (context->dry_run || (context->tile && context->checking)) {
		context->work = box_area(draw_project(context, box));
	} else {
		draw_icon(context, &paint.pen, name, box);
	}
	draw_paint_finish(&paint);
	return draw_outline_rect(context, box, 0);
}

/* It is as high as a title, which it is likely to stand beside. */
static struct point measure_icon(struct draw_context *context) {
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	double side = round(1.25 * card_title_size(&card));
	return card_size_around(&card, (struct point){side, side});
}

const struct node_type icon_type = {
	.measure = measure_icon, .keeps_size = true, .draw = prepare_icon};
