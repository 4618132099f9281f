/* Commands without an id, which paint the canvas and are forgotten. */

#include <limits.h>
#include <string.h>

#include "base/clock.h"
#include "nodes/shapes/ops.h"
#include "raster/flood.h"
#include "scene/scene.h"

static struct draw_context context_for(struct scene *scene, const struct record *record,
                                       struct error *error) {
	return (struct draw_context){.resources = &scene->resources,
	                             .drawing = &scene->painting.drawing,
	                             .record = record,
	                             .error = error};
}

static void end_painting(struct painting *painting) {
	drawing_reset(&painting->drawing);
	if (painting->flood) {
		flood_destroy(painting->flood);
		painting->flood = NULL;
	}
	painting->step = PAINTING_NOTHING;
}

bool scene_dry_run(struct scene *scene, const struct record *record, int64_t *work,
                   struct error *error) {
	struct draw_context context = context_for(scene, record, error);
	context.dry_run = true;
	bool sound = draw_prepare(&context) == PROGRESS_DONE;
	*work = context.work;
	return sound;
}

static bool start_flood(struct scene *scene, const struct draw_context *context) {
	struct painting *painting = &scene->painting;
	struct box room = box_intersect(scene->resources.screen, scene->canvas.surface.area);
	struct point seed = flood_op_seed(context);
	if (!box_has_pixel(room, (int)CLAMP(seed.x, -1, room.x1), (int)CLAMP(seed.y, -1, room.y1))) {
		end_painting(painting);
		return true;
	}
	painting->flooded = canvas_open(&scene->canvas, room);
	painting->flood =
		flood_create(scene->resources.budget, &painting->flooded, context->pen.clip, (int)seed.x,
	                 (int)seed.y, (int)record_number(context->record, F_TOLERANCE),
	                 record_keyword(context->record, F_CONNECT) == CONNECT_8);
	painting->step = PAINTING_FLOOD;
	return painting->flood || error_no_memory(context->error);
}

enum progress scene_prepare(struct scene *scene, const struct record *record, struct image *image,
                            int64_t *work, struct error *error) {
	struct painting *painting = &scene->painting;
	end_painting(painting);
	struct draw_context context = context_for(scene, record, error);
	context.image = image;
	enum progress progress = draw_prepare(&context);
	if (progress != PROGRESS_DONE) {
		return progress;
	}
	*work = context.work;
	painting->step = PAINTING_PREPARED;
	painting->covers = record_op(record) == OP_FILL && context.opaque && context.pen.opacity == 1 &&
	                   box_equal(painting->drawing.bounds, scene->resources.screen);
	return progress_of(record_op(record) != OP_FLOOD || start_flood(scene, &context));
}

static void set_blank(struct scene *scene, bool blank) {
	scene->needs_layout |= blank != scene->blank;
	scene->blank = blank;
	scene->used = true;
}

/* Without the memory to keep it, new area gets the canvas's colour. */
static void set_base(struct scene *scene, const struct record *record) {
	budget_free(scene->base);
	scene->base = record ? budget_alloc(scene->resources.budget, record->head.bytes) : NULL;
	if (scene->base) {
		memcpy(scene->base, record, record->head.bytes);
	}
}

/* A clear, or a fill that hides all before it. One colour takes no painting at all. */
static void start_afresh(struct scene *scene, const struct record *record) {
	bool clear = record_op(record) == OP_CLEAR;
	const struct value *paint = record_get(record, clear ? F_CLEAR_COLOR : F_COLOR);
	bool plain = value_is_opaque_color(paint);
	if (clear || plain) {
		canvas_reset(&scene->canvas, scene->resources.screen, plain ? paint->color : OPAQUE_BLACK);
	} else {
		canvas_crop(&scene->canvas, scene->resources.screen);
	}
	if (plain) {
		drawing_reset(&scene->painting.drawing);
	}
	if (clear) {
		scene_remove_all(scene);
	}
	set_base(scene, plain ? NULL : record);
	set_blank(scene, clear && !record_find(record, F_CLEAR_COLOR));
	region_add(&scene->damage, scene->resources.screen);
}

/* With room beside a shape, the kernels can end each row with a whole vector. */
static void paint_rows(struct scene *scene, struct box box) {
	box = box_intersect((struct box){0, box.y0, INT_MAX, box.y1}, scene->canvas.surface.area);
	if (!box_empty(box)) {
		struct surface window = canvas_open(&scene->canvas, box);
		drawing_paint(&scene->painting.drawing, &window);
	}
}

static void start_bands(struct scene *scene, const struct record *record) {
	struct painting *painting = &scene->painting;
	if (record_op(record) == OP_CLEAR || painting->covers) {
		start_afresh(scene, record);
	}
	struct box bounds = painting->drawing.bounds;
	painting->step = PAINTING_BANDS;
	painting->bands = (struct bands){0};
	if (box_empty(bounds)) {
		return;
	}
	set_blank(scene, false);
	region_add(&scene->damage, bounds);
	if (painting->drawing.work <= UNBANDED_PIXELS) {
		paint_rows(scene, bounds);
	} else {
		painting->bands =
			bands_start(bounds, (double)painting->drawing.work / (double)box_area(bounds));
	}
}

static enum progress find_flood(struct scene *scene, const struct record *record, double deadline,
                                struct error *error) {
	struct painting *painting = &scene->painting;
	/* With --direct, the pixels can go away between two turns. */
	if (painting->flooded.pixels != scene->canvas.surface.pixels ||
	    !box_contains(scene->canvas.surface.area, painting->flooded.area)) {
		return progress_of(error_set(error, ERROR_IO, NULL, "the display went away"));
	}
	while (!flood_advance(painting->flood)) {
		if (clock_now() > deadline) {
			return PROGRESS_MORE;
		}
	}
	struct draw_context context = context_for(scene, record, error);
	context.flood = painting->flood;
	painting->step = PAINTING_PREPARED;
	return draw_prepare(&context);
}

enum progress scene_paint(struct scene *scene, const struct record *record, double deadline,
                          struct error *error) {
	struct painting *painting = &scene->painting;
	enum progress progress = painting->step == PAINTING_FLOOD
	                             ? find_flood(scene, record, deadline, error)
	                             : PROGRESS_DONE;
	if (progress == PROGRESS_DONE && painting->step == PAINTING_PREPARED) {
		start_bands(scene, record);
	}
	while (progress == PROGRESS_DONE && painting->step == PAINTING_BANDS &&
	       bands_left(&painting->bands)) {
		paint_rows(scene, bands_take(&painting->bands));
		if (bands_lap(&painting->bands) > deadline) {
			progress = PROGRESS_MORE;
		}
	}
	if (progress != PROGRESS_MORE) {
		end_painting(painting);
	}
	return progress;
}

void scene_paint_base(struct scene *scene, struct box box) {
	box = box_intersect(box_intersect(box, scene->resources.screen), scene->canvas.surface.area);
	struct draw_context context = {.resources = &scene->resources,
	                               .drawing = &scene->spare,
	                               .record = scene->base,
	                               .error = &(struct error){0}};
	if (scene->base && !box_empty(box) && draw_prepare(&context) == PROGRESS_DONE) {
		struct surface window = canvas_open(&scene->canvas, box);
		surface_fill(&window, OPAQUE_BLACK);
		drawing_paint(&scene->spare, &window);
		drawing_reset(&scene->spare);
	}
}

void scene_start_canvas(struct scene *scene, uint32_t color, const struct record *base,
                        bool blank) {
	canvas_reset(&scene->canvas, scene->resources.screen, color);
	set_base(scene, base);
	set_blank(scene, blank);
	scene_paint_base(scene, scene->resources.screen);
	region_add(&scene->damage, scene->resources.screen);
}

bool scene_place_pixels(struct scene *scene, const struct surface *pixels) {
	if (!canvas_grow(&scene->canvas, pixels->area)) {
		return false;
	}
	struct surface window = canvas_open(&scene->canvas, pixels->area);
	surface_copy(&window, pixels);
	return true;
}
