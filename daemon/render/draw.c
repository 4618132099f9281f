#include "render/draw.h"

#include "model/node.h"
#include "protocol/limits.h"
#include "render/icon.h"
#include "render/paint.h"
#include "render/place.h"

bool draw_check_fault(enum drawing_fault fault, struct error *error) {
	switch (fault) {
	case DRAWING_OK:
		return true;
	case DRAWING_TOO_FAR:
		return error_set(error, ERROR_LIMIT, NULL,
		                 "a coordinate is past the limit of ±%d, after transform",
		                 LIMIT_COORDINATE);
	case DRAWING_TOO_MANY_POINTS:
		return error_set(
			error, ERROR_LIMIT, NULL,
			"the shape is past the limit of %d points, with its dashes and curves counted",
			LIMIT_POINTS);
	case DRAWING_NO_MEMORY:
		break;
	}
	return error_no_memory(error);
}

void playback_finish(struct playback *playback) {
	player_destroy(playback->player);
	*playback = (struct playback){0};
}

/* A widget or a group has no faults but its place, its paint and a lack of fonts. */
static bool check_box(struct draw_context *context) {
	context->work = context->tile ? 0 : box_area(context->area);
	return !record_is(context->record, OP_IS_WIDGET) ||

	       fonts_check(context->resources->fonts, context->error);
}

static bool check_icons(struct draw_context *context) {
	const struct value *list = record_find(context->record, F_ICONS);
	if (list) {
		value_for_each(name, list) {
			if (!draw_check_icon(context, value_text(name), "icons")) {
				return false;
			}
		}
	}
	const char *icon = record_text(context->record, F_ICON);
	return !icon || draw_check_icon(context, icon, "icon");
}

/* A shape needs no font, unless it is a tile with a label. */
static bool check_label(struct draw_context *context) {
	return !*(record_text(context->record, F_LABEL) ?: "") ||
	       fonts_check(context->resources->fonts, context->error);
}

static bool draw_in_box(struct draw_context *context) {
	const struct value *color = record_get(context->record, F_WIDGET_COLOR);
	if (context->checking && !(check_icons(context) && check_label(context))) {
		return false;
	}
	struct draw_paint paint;
	if (!draw_place_rect(context) || !draw_paint_init(&paint, context, color, context->rect)) {
		return false;
	}
	context->paint = color->kind == VALUE_DEFAULT ? NULL : &paint.pen.paint;
	bool drawn = true;
	if (context->checking && !record_is(context->record, OP_DRAWS)) {
		drawn = check_box(context);
	} else if (context->rect.w >= 1 && context->rect.h >= 1) {
		drawn = context->type->draw(context);
	}
	context->paint = NULL;
	draw_paint_finish(&paint);
	return drawn;
}

enum progress draw_prepare(struct draw_context *context) {
	context->redraw_in = NEVER;
	context->opaque = true;
	bool prepared =
		record_has_box(context->target) ? draw_in_box(context) : context->type->draw(context);
	path_reset(&context->resources->path);
	if (!prepared || context->pending ||
	    !draw_check_fault(context->drawing->fault, context->error)) {
		drawing_reset(context->drawing);
		return context->pending ? PROGRESS_WAIT : PROGRESS_FAILED;
	}
	context->work += context->drawing->work;
	return PROGRESS_DONE;
}

struct point draw_measure(struct draw_context *context) {
	bool measurable = context->type->measure && context->rect.w >= 1 && context->rect.h >= 1 &&
	                  draw_place_rect(context);
	struct point size =
		measurable ? context->type->measure(context) : sizes_natural_cell(context->sizes);
	path_reset(&context->resources->path);
	return (struct point){ceil(size.x), ceil(size.y)};
}

struct path *draw_path(struct draw_context *context) {
	path_reset(&context->resources->path);
	return &context->resources->path;
}

struct image *draw_find_image(struct draw_context *context, const char *name, const char *field) {
	return named_images_find(&context->resources->named_images, name, context->user, field,
	                         context->error);
}

bool draw_image_ready(struct draw_context *context, enum image_status status) {
	context->pending |= status == IMAGE_PENDING;
	return status == IMAGE_READY;
}
