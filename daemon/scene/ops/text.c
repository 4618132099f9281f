#include "protocol/limits.h"
#include "scene/ink.h"
#include "scene/ops/ops.h"

#define SCROLL_EMS_A_SECOND 3
#define SCROLL_GAP_EMS 2

/* With no w, text scrolls across the rest of the screen. */
static struct rect box_of(const struct studio *studio, const struct record *record) {
	struct rect box = studio_box(studio, record);
	if (box.w == 0 && record_keyword(record, F_OVERFLOW) == TEXT_SCROLL &&
	    record_keyword(record, F_ALIGN) == TEXT_LEFT) {
		double zero =
			record_keyword(record, F_ORIGIN) == ORIGIN_CENTER ? studio->screen.x1 / 2.0 : 0;
		box.w = fmax(studio->screen.x1 - zero - box.x, 0);
	}
	return box;
}

const struct text_layout *text_op_layout(struct studio *studio, const struct record *record,
                                         struct error *error) {
	const char *font = record_text(record, F_FONT);
	struct text_style style = {
		.family = font ? font : studio->theme.font,
		.size = studio_field(studio, record, F_SIZE),
		.weight = (int)record_number(record, F_WEIGHT),
		.mono = studio->mono || !record_boolean(record, F_AA),
	};
	struct rect rect = box_of(studio, record);
	struct text_box box = {
		.w = rect.w,
		.h = rect.h,
		.align = record_keyword(record, F_ALIGN),
		.valign = record_keyword(record, F_VALIGN),
		.overflow = record_keyword(record, F_OVERFLOW),
	};
	return text_layout_get(studio->fonts, &style, &box, record_text(record, F_TEXT), error);
}

/* Text that is too long goes round, a whole pixel at a time, with its start after its end. */
static bool draw_scrolled(struct stage *stage, const struct pen *pen,
                          const struct text_layout *layout, struct rect box,
                          struct text_effects *effects) {
	double speed = SCROLL_EMS_A_SECOND * layout->size, travelled = stage->seconds * speed;
	double lap = ceil(layout->bounds.w + SCROLL_GAP_EMS * layout->size);
	struct point corner = {box.x, box.y};
	stage_changes_in(stage, (floor(travelled) + 1 - travelled) / speed);
	effects->scroll = -fmod(floor(travelled), lap);
	if (!text_layout_draw(stage->drawing, pen, layout, corner, effects)) {
		return false;
	}
	effects->scroll += lap;
	return effects->scroll >= box.w ||
	       text_layout_draw(stage->drawing, pen, layout, corner, effects);
}

/* A text with thousands of new glyphs takes several turns. A rehearsal makes do with the first. */
static bool draw(struct stage *stage, const struct pen *pen, const struct text_layout *layout,
                 struct rect box, struct text_effects *effects) {
	bool scrolls = record_keyword(stage->record, F_OVERFLOW) == TEXT_SCROLL && box.w > 0 &&
	               layout->bounds.w > box.w;
	bool finished = scrolls ? draw_scrolled(stage, pen, layout, box, effects)
	                        : text_layout_draw(stage->drawing, pen, layout,
	                                           (struct point){box.x, box.y}, effects);
	if ((stage->pending = !finished && !stage->rehearsing)) {
		studio_retry_soon(stage->studio);
	}
	return !stage->pending;
}

static bool add_layout(struct stage *stage, const struct text_layout *layout) {
	struct rect box = stage_stand_upright(stage, box_of(stage->studio, stage->record));
	struct rect bounds = {box.x + layout->bounds.x, box.y + layout->bounds.y, layout->bounds.w,
	                      layout->bounds.h};
	struct ink fill, outline;
	if (!stage_place(stage, rect_center(bounds), (struct point){box.x, box.y}) ||
	    !ink_init(&fill, stage, record_get(stage->record, F_COLOR), bounds)) {
		return false;
	}
	bool added = ink_init(&outline, stage, record_get(stage->record, F_STROKE), bounds);
	if (added) {
		double dashes[LIMIT_DASHES];
		struct text_effects effects = {outline.shows ? &outline.pen.paint : NULL,
		                               stage_stroke_style(stage, dashes), .may_pause = true};
		added = draw(stage, &fill.pen, layout, box, &effects);
		ink_finish(&outline);
	}
	ink_finish(&fill);
	return added;
}

bool prepare_text(struct stage *stage) {
	const struct text_layout *layout = text_op_layout(stage->studio, stage->record, stage->error);
	if (!layout) {
		return false;
	}
	bool added = add_layout(stage, layout);
	text_layout_unref(layout);
	return added;
}
