#include "widgets/widget.h"
#include "scene/ink.h"
#include "scene/ops/ops.h"

bool widget_is_tile(const struct record *record) {
	return !record_find(record, F_X) && !record_find(record, F_Y) && !record_find(record, F_W) &&
	       !record_find(record, F_H);
}

/* A tile has its place on the screen from the grid, wherever `origin` is. */
static struct rect find_rect(struct stage *stage, bool tile) {
	if (!tile) {
		return stage_stand_upright(stage, studio_box(stage->studio, stage->record));
	}
	struct rect rect = stage->view ? stage->view->rect : rect_from_box(stage->studio->theme.area);
	struct point zero = stage_origin(stage);
	stage->upright = stage_is_y_up(stage);
	return (struct rect){rect.x - zero.x, rect.y - zero.y, rect.w, rect.h};
}

bool prepare_widget(struct stage *stage) {
	const struct record *record = stage->record;
	struct widget_view *view = stage->view;
	bool tile = widget_is_tile(record);
	if (!view &&
	    !(widget_check(record, stage->error) && fonts_check(stage->studio->fonts, stage->error))) {
		return false;
	}
	struct rect rect = find_rect(stage, tile);
	struct ink ink;
	if (!stage_place(stage, rect_center(rect), (struct point){rect.x, rect.y}) ||
	    !stage_reaches(stage, (struct point){rect.x + rect.w, rect.y + rect.h}) ||
	    !ink_init(&ink, stage, record_get(record, F_WIDGET_COLOR), rect)) {
		return false;
	}
	if (view) {
		view->rect = rect;
		view->pen = stage->pen;
		view->paint = record_find(record, F_WIDGET_COLOR) ? &ink.pen.paint : NULL;
		view->tile = tile;
		stage_changes_in(stage, widget_draw(stage->drawing, view));
		view->paint = NULL;
	} else if (!tile) {
		stage->work = stage_pixels_in(stage, rect);
	}
	ink_finish(&ink);
	return true;
}
