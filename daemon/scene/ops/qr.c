#include "images/qr.h"
#include "scene/ink.h"
#include "scene/ops/ops.h"

#define DEFAULT_MODULE_PIXELS 4

static bool add_qr(struct stage *stage, const struct qr *qr) {
	struct rect box = studio_box(stage->studio, stage->record);
	int least = qr_least_side(qr);
	box.w = box.h = record_find(stage->record, F_W) ? box.w : least * DEFAULT_MODULE_PIXELS;
	if (box.w < least) {
		return error_set(
			stage->error, ERROR_BAD_VALUE, "w",
			"w must be %d or more for this text, which is a pixel for each module, got %g", least,
			box.w);
	}
	box = stage_stand_upright(stage, box);
	struct point corner = {box.x, box.y};
	struct ink ink;
	if (!stage_place(stage, rect_center(box), corner) ||
	    !ink_init(&ink, stage, record_get(stage->record, F_QR_COLOR), box)) {
		return false;
	}
	qr_draw(stage->drawing, &ink.pen, qr, corner, box.w);
	ink_finish(&ink);
	return stage_outline_rect(stage, box, 0);
}

bool prepare_qr(struct stage *stage) {
	struct qr qr;
	if (!qr_init(&qr, stage->studio->budget, record_text(stage->record, F_TEXT), stage->error)) {
		return false;
	}
	bool added = add_qr(stage, &qr);
	qr_finish(&qr);
	return added;
}
