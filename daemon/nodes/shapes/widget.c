#include "nodes/widgets/widget.h"
#include "nodes/shapes/ops.h"
#include "render/paint.h"

bool widget_is_tile(const struct record *record) {
	return !record_find(record, F_X) && !record_find(record, F_Y) && !record_find(record, F_W) &&
	       !record_find(record, F_H);
}

/* A tile has its place on the screen from the grid, wherever `origin` is. */
static struct rect find_rect(struct draw_context *context, bool tile) {
	if (!tile) {
		return draw_stand_upright(context, resources_box(context->resources, context->record));
	}
	struct rect rect =
		context->view ? context->view->rect : rect_from_box(context->resources->theme.area);
	struct point zero = draw_origin(context);
	context->upright = draw_is_y_up(context);
	return (struct rect){rect.x - zero.x, rect.y - zero.y, rect.w, rect.h};
}

bool prepare_widget(struct draw_context *context) {
	const struct record *record = context->record;
	struct widget_view *view = context->view;
	bool tile = widget_is_tile(record);
	if (!view && !(widget_check(record, context->error) &&
	               fonts_check(context->resources->fonts, context->error))) {
		return false;
	}
	struct rect rect = find_rect(context, tile);
	struct draw_paint paint;
	if (!draw_place(context, rect_center(rect), (struct point){rect.x, rect.y}) ||
	    !draw_reaches(context, (struct point){rect.x + rect.w, rect.y + rect.h}) ||
	    !draw_paint_init(&paint, context, record_get(record, F_WIDGET_COLOR), rect)) {
		return false;
	}
	if (view) {
		view->rect = rect;
		view->pen = context->pen;
		view->paint = record_find(record, F_WIDGET_COLOR) ? &paint.pen.paint : NULL;
		view->tile = tile;
		draw_changes_in(context, widget_draw(context->drawing, view));
		view->paint = NULL;
	} else if (!tile) {
		context->work = draw_pixels_in(context, rect);
	}
	draw_paint_finish(&paint);
	return true;
}
