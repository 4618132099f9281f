#include "images/qr.h"
#include "nodes/shapes/ops.h"
#include "render/paint.h"

#define DEFAULT_MODULE_PIXELS 4

static bool add_qr(struct draw_context *context, const struct qr *qr) {
	struct rect box = resources_box(context->resources, context->record);
	int least = qr_least_side(qr);
	box.w = box.h = record_find(context->record, F_W) ? box.w : least * DEFAULT_MODULE_PIXELS;
	if (box.w < least) {
		return error_set(
			context->error, ERROR_BAD_VALUE, "w",
			"w must be %d or more for this text, which is a pixel for each module, got %g", least,
			box.w);
	}
	box = draw_stand_upright(context, box);
	struct point corner = {box.x, box.y};
	struct draw_paint paint;
	if (!draw_place(context, rect_center(box), corner) ||
	    !draw_paint_init(&paint, context, record_get(context->record, F_QR_COLOR), box)) {
		return false;
	}
	qr_draw(context->drawing, &paint.pen, qr, corner, box.w);
	draw_paint_finish(&paint);
	return draw_outline_rect(context, box, 0);
}

bool prepare_qr(struct draw_context *context) {
	struct qr qr;
	if (!qr_init(&qr, context->resources->budget, record_text(context->record, F_TEXT),
	             context->error)) {
		return false;
	}
	bool added = add_qr(context, &qr);
	qr_finish(&qr);
	return added;
}
