#include "protocol/limits.h"
#include "scene/ink.h"
#include "scene/ops/ops.h"

#define SCROLL_EMS_A_SECOND 3
#define SCROLL_GAP_EMS 2

const struct text_layout *text_op_layout(struct studio *studio, const struct record *record,
                                         struct error *error) {
	const char *font = record_text(record, F_FONT);
	struct text_style style = {
		.family = font ? font : studio->theme.font,
		.size = studio_field(studio, record, F_SIZE),
		.weight = (int)record_number(record, F_WEIGHT),
		.mono = studio->mono || !record_boolean(record, F_AA),
	};
	struct text_box box = {
		.w = studio_field(studio, record, F_W),
		.h = studio_field(studio, record, F_H),
		.align = record_keyword(record, F_ALIGN),
		.valign = record_keyword(record, F_VALIGN),
		.overflow = record_keyword(record, F_OVERFLOW),
	};
	/* With no w, it scrolls across the rest of the screen. */
	if (box.overflow == TEXT_SCROLL && box.w == 0 && box.align == TEXT_LEFT) {
		box.w = fmax(studio->screen.x1 - studio_field(studio, record, F_X), 0);
	}
	return text_layout_get(studio->fonts, &style, &box, record_text(record, F_TEXT), error);
}

/* Text that is too long goes round, a whole pixel at a time, with its start after its end. */
static void draw_scrolled(struct stage *stage, const struct pen *pen,
                          const struct text_layout *layout, struct rect box,
                          struct text_effects *effects) {
	double speed = SCROLL_EMS_A_SECOND * layout->size, travelled = stage->seconds * speed;
	double lap = ceil(layout->bounds.w + SCROLL_GAP_EMS * layout->size);
	effects->scroll = -fmod(floor(travelled), lap);
	text_layout_draw(stage->drawing, pen, layout, (struct point){box.x, box.y}, effects);
	effects->scroll += lap;
	if (effects->scroll < box.w) {
		text_layout_draw(stage->drawing, pen, layout, (struct point){box.x, box.y}, effects);
	}
	stage_changes_in(stage, (floor(travelled) + 1 - travelled) / speed);
}

static void draw(struct stage *stage, const struct pen *pen, const struct text_layout *layout,
                 struct rect box, struct text_effects *effects) {
	bool scrolls = record_keyword(stage->record, F_OVERFLOW) == TEXT_SCROLL;
	if (scrolls && box.w == 0 && record_keyword(stage->record, F_ALIGN) == TEXT_LEFT) {
		box.w = stage->studio->screen.x1 - box.x;
	}
	if (scrolls && box.w > 0 && layout->bounds.w > box.w) {
		draw_scrolled(stage, pen, layout, box, effects);
	} else {
		text_layout_draw(stage->drawing, pen, layout, (struct point){box.x, box.y}, effects);
	}
}

static bool add_layout(struct stage *stage, const struct text_layout *layout) {
	struct rect box = stage_stand_upright(stage, studio_box(stage->studio, stage->record));
	struct rect bounds = {box.x + layout->bounds.x, box.y + layout->bounds.y, layout->bounds.w,
	                      layout->bounds.h};
	struct ink fill, outline;
	if (!stage_place(stage, rect_center(bounds), (struct point){box.x, box.y}) ||
	    !ink_init(&fill, stage, record_get(stage->record, F_COLOR), bounds)) {
		return false;
	}
	bool inked = ink_init(&outline, stage, record_get(stage->record, F_STROKE), bounds);
	if (inked) {
		double dashes[LIMIT_DASHES];
		struct text_effects effects = {outline.shows ? &outline.pen.paint : NULL,
		                               stage_stroke_style(stage, dashes)};
		draw(stage, &fill.pen, layout, box, &effects);
		ink_finish(&outline);
	}
	ink_finish(&fill);
	return inked;
}

bool shape_text(struct stage *stage) {
	const struct text_layout *layout = text_op_layout(stage->studio, stage->record, stage->error);
	if (!layout) {
		return false;
	}
	bool added = add_layout(stage, layout);
	text_layout_unref(layout);
	return added;
}
