/* rect and pixel. */

#include "scene/ink.h"
#include "scene/ops/ops.h"

static bool add_rect(struct stage *stage, struct rect rect) {
	struct ink ink;
	if (!ink_init(&ink, stage, record_get(stage->record, F_COLOR), rect)) {
		return false;
	}
	double radius = stage_length(stage, F_RADIUS);
	if (ink.shows) {
		drawing_add_rect(stage->drawing, &ink.pen, rect, radius, stage_length(stage, F_FEATHER),
		                 record_keyword(stage->record, F_FALLOFF));
	}
	ink_finish(&ink);
	return stage_outline_rect(stage, rect, radius);
}

bool prepare_rect(struct stage *stage) {
	struct rect rect = studio_box(stage->studio, stage->record);
	return stage_place(stage, rect_center(rect), (struct point){rect.x, rect.y}) &&
	       add_rect(stage, rect);
}

bool prepare_pixel(struct stage *stage) {
	struct point at = stage_position(stage);
	struct rect rect = {floor(at.x), floor(at.y), 1, 1};
	if (!stage_place(stage, rect_center(rect), (struct point){rect.x, rect.y})) {
		return false;
	}
	/* It stays one pixel where the centre of the screen falls between two. */
	stage->pen.aliased |= !record_find(stage->record, F_TRANSFORM);
	return add_rect(stage, rect);
}
