#include "scene/object.h"

#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "nodes/shapes/ops.h"
#include "nodes/widgets/widget.h"
#include "protocol/encode.h"

#define RETRY_SECONDS 1

struct object *object_create(struct resources *resources, const char *id) {
	size_t bytes = strlen(id) + 1;
	struct object *object = budget_calloc(resources->budget, 1, sizeof *object + bytes);
	if (object) {
		memcpy(object->id, id, bytes);
		list_init(&object->link);
		list_init(&object->work_link);
		drawing_init(&object->drawing, resources->rasterizer, resources->screen);
		drawing_init(&object->outgoing, resources->rasterizer, resources->screen);
		object->expires_at = object->redraw_at = NEVER;
	}
	return object;
}

void object_destroy(struct object *object) {
	list_remove(&object->link);
	list_remove(&object->work_link);
	drawing_finish(&object->drawing);
	drawing_finish(&object->outgoing);
	easing_finish(&object->easing);
	playback_finish(&object->playback);
	image_unref(object->image);
	history_destroy(object->history);
	budget_free(object->record);
	budget_free(object);
}

bool object_vanishes(const struct object *object) {
	const struct value *expire = record_find(object->record, F_EXPIRE);
	return expire ? expire->keyword == EXPIRE_REMOVE : !record_is(object->record, OP_IS_WIDGET);
}

void object_adopt(struct object *object, struct drawing *drawing, struct region *damage) {
	if (object->shown) {
		drawing_compare(&object->drawing, drawing, damage);
	}
	struct drawing old = object->drawing;
	object->drawing = *drawing;
	drawing_shrink(&object->drawing);
	*drawing = old;
	drawing_reset(drawing);
}

static void empty_drawing(struct drawing *drawing, const struct resources *resources) {
	drawing_finish(drawing);
	drawing_init(drawing, resources->rasterizer, resources->screen);
}

static void advance_fade(struct object *object, struct resources *resources, double progress,
                         struct region *damage) {
	if (box_empty(object->outgoing.bounds)) {
		return;
	}
	if (object->shown) {
		region_add(damage, object_bounds(object));
	}
	object->faded = progress;
	if (progress == 1) {
		empty_drawing(&object->outgoing, resources);
	}
}

static enum progress prepare(struct object *object, struct draw_context context, bool pressed,
                             double now) {
	bool widget = record_is(object->record, OP_IS_WIDGET);
	if (widget && widget_is_tile(object->record) && box_empty(object->tile)) {
		resources_reuse(context.resources, context.drawing);
		return PROGRESS_DONE;
	}
	struct widget_view view = {
		.record = context.record,
		.target = object->record,
		.history = object->history,
		.theme = &context.resources->theme,
		.fonts = context.resources->fonts,
		.budget = context.resources->budget,
		.cell = object->cell,
		.rect = rect_from_box(object->tile),
		.pressed = pressed,
		.stale = object->stale,
		.age = object_age(object, now),
		.now = now,
	};
	context.view = &view;
	context.dimmed = object->stale && !widget;
	enum progress progress = draw_prepare(&context);
	if (progress == PROGRESS_DONE) {
		object->redraw_at = now + (object->easing.from ? 0 : context.redraw_in);
	}
	return progress;
}

/* An old picture must not pass for a live one, so what cannot be drawn is not shown. */
static void go_blank(struct object *object, struct resources *resources, struct region *damage) {
	if (object->shown) {
		region_add(damage, object->drawing.bounds);
	}
	empty_drawing(&object->drawing, resources);
}

enum progress object_redraw(struct object *object, struct resources *resources,
                            struct drawing *spare, bool pressed, double now,
                            struct region *damage) {
	struct buffer eased = budget_buffer(resources->budget);
	struct error error;
	struct draw_context context = {
		.resources = resources,
		.drawing = spare,
		.record = easing_record(&object->easing, &eased, object->record, resources, now),
		.error = &error,
		.image = object->image,
		.keeper = object->record,
		.playback = &object->playback,
		.seconds = now - object->created_at,
	};
	context.moving = object->easing.from;
	advance_fade(object, resources, easing_progress(&object->easing, now), damage);
	object->redraw_at = NEVER;
	enum progress progress = prepare(object, context, pressed, now);
	/* Once only: a second try decodes its image anew, and the end of that comes back here. */
	if (progress == PROGRESS_FAILED && !box_empty(object->drawing.bounds)) {
		go_blank(object, resources, damage); /* Which may free the very memory that it lacked. */
		progress = prepare(object, context, pressed, now);
	}
	if (progress == PROGRESS_DONE) {
		object_adopt(object, spare, damage);
	} else if (progress == PROGRESS_FAILED) {
		log_warning("cannot draw \"%s\": %s", object->id, error.message);
		object->redraw_at = object->easing.from          ? now
		                    : error_is_no_memory(&error) ? now + RETRY_SECONDS
		                                                 : NEVER;
	}
	buffer_finish(&eased);
	return progress;
}

/* Two channels at a time. `weight` is b's, out of 256. */
static uint32_t mix(uint32_t a, uint32_t b, uint32_t weight) {
	uint32_t low = (a & 0xff00ff) * (256 - weight) + (b & 0xff00ff) * weight + 0x800080;
	uint32_t high = (a >> 8 & 0xff00ff) * (256 - weight) + (b >> 8 & 0xff00ff) * weight + 0x800080;
	return (low >> 8 & 0xff00ff) | (high & 0xff00ff00);
}

static void paint_fading(const struct object *object, const struct surface *window,
                         uint32_t *spare) {
	int width = box_width(window->area);
	struct surface before = {spare, width, window->area};
	surface_copy(&before, window);
	drawing_paint(&object->outgoing, &before);
	drawing_paint(&object->drawing, window);
	uint32_t weight = (uint32_t)lround(object->faded * 256);
	for (int y = window->area.y0; y < window->area.y1; y++, spare += width) {
		uint32_t *row = surface_at(window, window->area.x0, y);
		for (int x = 0; x < width; x++) {
			row[x] = mix(spare[x], row[x], weight);
		}
	}
}

void object_paint(const struct object *object, const struct surface *strip, uint32_t *spare) {
	struct box box = box_intersect(object_bounds(object), strip->area);
	if (box_empty(box)) {
		return;
	}
	if (box_empty(object->outgoing.bounds)) {
		drawing_paint(&object->drawing, strip);
	} else {
		struct surface window = surface_window(strip, box);
		paint_fading(object, &window, spare);
	}
}

void object_encode_members(struct buffer *out, const struct object *object, double now) {
	record_encode_members(out, object->record);
	history_encode(out, object->history, now);
}
