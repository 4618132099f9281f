#include "images/qr.h"
#include "nodes/card.h"
#include "nodes/shapes/shape.h"

#define DEFAULT_MODULE_PIXELS 4

static bool add_qr(struct draw_context *context, const struct qr *qr, struct rect box) {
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

static bool add_placed(struct draw_context *context, const struct qr *qr) {
	struct rect box = draw_box(context);
	int least = qr_least_side(qr);
	enum field_id side = record_find(context->record, F_W) ? F_W : F_H;
	box.w = box.h = record_find(context->record, side) ? draw_length(context, side)
	                                                   : least * DEFAULT_MODULE_PIXELS;
	if (box.w < least) {
		return error_set(
			context->error, ERROR_BAD_VALUE, fields[side].name,
			"%s must be %d or more for this text, which is a pixel for each module, got %g",
			fields[side].name, least, box.w);
	}
	return add_qr(context, qr, draw_stand_upright(context, box));
}

/* A code with less than a pixel for each module could not be read, so a dash stands for it. */
static bool add_tile(struct draw_context *context, const struct qr *qr) {
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	struct rect body = card.body;
	double least = qr_least_side(qr), side = floor(fmin(body.w, body.h) / least) * least;
	if (side < least) {
		card_draw_nothing(&card);
		return true;
	}
	return add_qr(context, qr,
	              (struct rect){round(body.x + (body.w - side) / 2),
	                            round(body.y + (body.h - side) / 2), side, side});
}

static bool prepare_qr(struct draw_context *context) {
	struct qr qr;
	if (!qr_init(&qr, context->resources->budget, record_text(context->record, F_TEXT),
	             context->error)) {
		return false;
	}
	bool added = context->tile ? add_tile(context, &qr) : add_placed(context, &qr);
	qr_finish(&qr);
	return added;
}

const struct node_type qr_type = {
	.measure = card_measure_square, .keeps_size = true, .draw = prepare_qr};
