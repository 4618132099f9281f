#include "nodes/shapes/ops.h"
#include "protocol/limits.h"
#include "render/paint.h"

#define SCROLL_EMS_A_SECOND 3
#define SCROLL_GAP_EMS 2

/* With no w, text scrolls across the rest of the screen. */
static struct rect box_of(const struct resources *resources, const struct record *record) {
	struct rect box = resources_box(resources, record);
	if (box.w == 0 && record_keyword(record, F_OVERFLOW) == TEXT_SCROLL &&
	    record_keyword(record, F_ALIGN) == TEXT_LEFT) {
		double zero =
			record_keyword(record, F_ORIGIN) == ORIGIN_CENTER ? resources->screen.x1 / 2.0 : 0;
		box.w = fmax(resources->screen.x1 - zero - box.x, 0);
	}
	return box;
}

const struct text_layout *text_op_layout(struct resources *resources, const struct record *record,
                                         struct error *error) {
	const char *font = record_text(record, F_FONT);
	struct text_style style = {
		.family = font ? font : resources->theme.font,
		.size = resources_field(resources, record, F_SIZE),
		.weight = (int)record_number(record, F_WEIGHT),
		.mono = resources->mono || !record_boolean(record, F_AA),
	};
	struct rect rect = box_of(resources, record);
	struct text_box box = {
		.w = rect.w,
		.h = rect.h,
		.align = record_keyword(record, F_ALIGN),
		.valign = record_keyword(record, F_VALIGN),
		.overflow = record_keyword(record, F_OVERFLOW),
	};
	return text_layout_get(resources->fonts, &style, &box, record_text(record, F_TEXT), error);
}

/* Text that is too long goes round, a whole pixel at a time, with its start after its end. */
static bool draw_scrolled(struct draw_context *context, const struct pen *pen,
                          const struct text_layout *layout, struct rect box,
                          struct text_effects *effects) {
	double speed = SCROLL_EMS_A_SECOND * layout->size, travelled = context->seconds * speed;
	double lap = ceil(layout->bounds.w + SCROLL_GAP_EMS * layout->size);
	struct point corner = {box.x, box.y};
	draw_changes_in(context, (floor(travelled) + 1 - travelled) / speed);
	effects->scroll = -fmod(floor(travelled), lap);
	if (!text_layout_draw(context->drawing, pen, layout, corner, effects)) {
		return false;
	}
	effects->scroll += lap;
	return effects->scroll >= box.w ||
	       text_layout_draw(context->drawing, pen, layout, corner, effects);
}

/* A text with thousands of new glyphs takes several turns. A rehearsal makes do with the first. */
static bool draw(struct draw_context *context, const struct pen *pen,
                 const struct text_layout *layout, struct rect box, struct text_effects *effects) {
	bool scrolls = record_keyword(context->record, F_OVERFLOW) == TEXT_SCROLL && box.w > 0 &&
	               layout->bounds.w > box.w;
	bool finished = scrolls ? draw_scrolled(context, pen, layout, box, effects)
	                        : text_layout_draw(context->drawing, pen, layout,
	                                           (struct point){box.x, box.y}, effects);
	if ((context->pending = !finished && !context->dry_run)) {
		resources_retry_soon(context->resources);
	}
	return !context->pending;
}

static bool add_layout(struct draw_context *context, const struct text_layout *layout) {
	struct rect box = draw_stand_upright(context, box_of(context->resources, context->record));
	struct rect bounds = {box.x + layout->bounds.x, box.y + layout->bounds.y, layout->bounds.w,
	                      layout->bounds.h};
	struct draw_paint fill, outline;
	if (!draw_place(context, rect_center(bounds), (struct point){box.x, box.y}) ||
	    !draw_paint_init(&fill, context, record_get(context->record, F_COLOR), bounds)) {
		return false;
	}
	bool added = draw_paint_init(&outline, context, record_get(context->record, F_STROKE), bounds);
	if (added) {
		double dashes[LIMIT_DASHES];
		struct text_effects effects = {outline.shows ? &outline.pen.paint : NULL,
		                               draw_stroke_style(context, dashes), .may_pause = true};
		added = draw(context, &fill.pen, layout, box, &effects);
		draw_paint_finish(&outline);
	}
	draw_paint_finish(&fill);
	return added;
}

bool prepare_text(struct draw_context *context) {
	const struct text_layout *layout =
		text_op_layout(context->resources, context->record, context->error);
	if (!layout) {
		return false;
	}
	bool added = add_layout(context, layout);
	text_layout_unref(layout);
	return added;
}
