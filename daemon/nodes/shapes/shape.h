#pragma once

/* All that a shape's file draws with. */

#include "render/paint.h"
#include "render/place.h"
#include "render/stroke_and_fill.h"

/* A picture's x y w h. A side that is not given follows from the other, or is the picture's own. */
static inline struct rect shape_box_for(const struct draw_context *context, double width,
                                        double height) {
	struct rect box = draw_box(context);
	bool has_w = record_find(context->record, F_W), has_h = record_find(context->record, F_H);
	double scale = has_w ? box.w / width : has_h ? box.h / height : 1;
	return (struct rect){box.x, box.y, has_w ? box.w : width * scale,
	                     has_h ? box.h : height * scale};
}

static inline struct image_placement shape_placement(const struct draw_context *context,
                                                     struct rect box) {
	return (struct image_placement){box, record_keyword(context->record, F_FIT),
	                                record_keyword(context->record, F_FILTER) == FILTER_NEAREST,
	                                context->moving};
}
