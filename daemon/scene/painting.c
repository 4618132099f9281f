#include "scene/painting.h"

#include <limits.h>
#include <string.h>

#include "nodes/types.h"
#include "raster/flood.h"

static struct draw_context context_for(struct view *view, struct drawing *drawing,
                                       const struct record *record, struct error *error) {
	return view_context(view, drawing, node_type_of(record_op(record)), record, error);
}

void painting_init(struct painting *painting, struct view *view) {
	*painting = (struct painting){.view = view, .canvas = &view->canvas};
	drawing_init(&painting->drawing, view->resources->rasterizer, view->screen);
}

static void end_painting(struct painting *painting) {
	drawing_reset(&painting->drawing);
	if (painting->flood) {
		flood_destroy(painting->flood);
		painting->flood = NULL;
	}
	painting->step = PAINTING_NOTHING;
}

static bool is_drafting(const struct painting *painting) {
	return painting->canvas == &painting->draft;
}

bool painting_begin_draft(struct painting *painting) {
	end_painting(painting);
	if (canvas_copy(&painting->draft, painting->canvas, painting->view->resources->budget)) {
		painting->canvas = &painting->draft;
	}
	return is_drafting(painting);
}

void painting_end_draft(struct painting *painting, bool keep) {
	struct view *view = painting->view;
	if (!is_drafting(painting)) {
		return;
	}
	end_painting(painting);
	painting->canvas = &view->canvas;
	/* The screen may have grown meanwhile. */
	if (!keep || !canvas_grow(&painting->draft, view->screen)) {
		canvas_finish(&painting->draft);
		return;
	}
	painting->draft.revision += view->canvas.revision;
	canvas_finish(&view->canvas);
	view->canvas = painting->draft;
	view->needs_layout = true;
	region_add(&view->damage, view->screen);
}

static void damage(struct painting *painting, struct box box) {
	if (!is_drafting(painting)) {
		region_add(&painting->view->damage, box);
	}
}

void painting_finish(struct painting *painting) {
	if (painting->view) {
		painting_end_draft(painting, false);
		end_painting(painting);
		drawing_finish(&painting->drawing);
	}
}

bool painting_dry_run(struct painting *painting, const struct record *record, int64_t *work,
                      struct error *error) {
	struct draw_context context = context_for(painting->view, &painting->drawing, record, error);
	context.dry_run = true;
	bool sound = draw_prepare(&context) == PROGRESS_DONE;
	*work = context.work;
	return sound;
}

/* The screen pixel that a placed `flood` starts from. */
static struct point flood_seed(const struct draw_context *context) {
	struct point center = {floor(context->first.x) + 0.5, floor(context->first.y) + 0.5};
	center = matrix_apply(context->pen.transform, center);
	return (struct point){floor(center.x), floor(center.y)};
}

static bool start_flood(struct painting *painting, const struct draw_context *context) {
	struct box room = box_intersect(painting->view->screen, painting->canvas->surface.area);
	struct point seed = flood_seed(context);
	if (!box_has_pixel(room, (int)CLAMP(seed.x, -1, room.x1), (int)CLAMP(seed.y, -1, room.y1))) {
		end_painting(painting);
		return true;
	}
	painting->flooded = canvas_open(painting->canvas, room);
	painting->flood =
		flood_create(painting->view->resources->budget, &painting->flooded, context->pen.clip,
	                 (int)seed.x, (int)seed.y, (int)record_number(context->record, F_TOLERANCE),
	                 record_keyword(context->record, F_CONNECT) == CONNECT_8);
	painting->step = PAINTING_FLOOD;
	return painting->flood || error_no_memory(context->error);
}

enum progress painting_prepare(struct painting *painting, const struct record *record,
                               struct image *image, int64_t *work, struct error *error) {
	end_painting(painting);
	struct draw_context context = context_for(painting->view, &painting->drawing, record, error);
	context.image = image;
	enum progress progress = draw_prepare(&context);
	if (progress != PROGRESS_DONE) {
		return progress;
	}
	*work = context.work;
	painting->step = PAINTING_PREPARED;
	painting->covers = record_op(record) == OP_FILL && context.opaque && context.pen.opacity == 1 &&
	                   box_equal(painting->drawing.bounds, painting->view->screen);
	return progress_of(record_op(record) != OP_FLOOD || start_flood(painting, &context));
}

static void set_blank(struct view *view, struct canvas *canvas, bool blank) {
	view->needs_layout |= blank != canvas->blank;
	canvas->blank = blank;
	canvas->used = true;
}

/* A clear, or a fill that hides all before it. One colour takes no painting at all. */
static void start_afresh(struct painting *painting, const struct record *record) {
	bool clear = record_op(record) == OP_CLEAR;
	const struct value *paint = record_get(record, clear ? F_CLEAR_COLOR : F_COLOR);
	bool plain = value_is_opaque_color(paint);
	struct box screen = box_intersect(painting->view->screen, painting->canvas->surface.area);
	if (clear || plain) {
		canvas_reset(painting->canvas, screen, plain ? paint->color : OPAQUE_BLACK);
	} else {
		canvas_crop(painting->canvas, screen);
	}
	if (plain) {
		drawing_reset(&painting->drawing);
	}
	canvas_set_base(painting->canvas, plain ? NULL : record, painting->view->resources->budget);
	set_blank(painting->view, painting->canvas, clear && !record_find(record, F_CLEAR_COLOR));
	damage(painting, painting->view->screen);
}

/* With room beside a shape, the kernels can end each row with a whole vector. */
static void paint_rows(struct painting *painting, struct box box) {
	box = box_intersect((struct box){0, box.y0, INT_MAX, box.y1}, painting->canvas->surface.area);
	if (!box_empty(box)) {
		struct surface window = canvas_open(painting->canvas, box);
		drawing_paint(&painting->drawing, &window);
	}
}

static void start_bands(struct painting *painting, const struct record *record) {
	if (record_op(record) == OP_CLEAR || painting->covers) {
		start_afresh(painting, record);
	}
	struct box bounds = painting->drawing.bounds;
	painting->step = PAINTING_BANDS;
	painting->bands = (struct bands){0};
	if (box_empty(bounds)) {
		return;
	}
	set_blank(painting->view, painting->canvas, false);
	damage(painting, bounds);
	if (painting->drawing.work <= UNBANDED_PIXELS) {
		paint_rows(painting, bounds);
	} else {
		painting->bands =
			bands_start(bounds, (double)painting->drawing.work / (double)box_area(bounds));
	}
}

static enum progress find_flood(struct painting *painting, const struct record *record,
                                double deadline, struct error *error) {
	/* With --direct, the pixels can go away between two turns. */
	if (painting->flooded.pixels != painting->canvas->surface.pixels ||
	    !box_contains(painting->canvas->surface.area, painting->flooded.area)) {
		return progress_of(error_set(error, ERROR_IO, NULL, "the display went away"));
	}
	while (!flood_advance(painting->flood)) {
		if (clock_now() > deadline) {
			return PROGRESS_MORE;
		}
	}
	struct draw_context context = context_for(painting->view, &painting->drawing, record, error);
	context.flood = painting->flood;
	painting->step = PAINTING_PREPARED;
	return draw_prepare(&context);
}

enum progress painting_advance(struct painting *painting, const struct record *record,
                               double deadline, struct error *error) {
	enum progress progress = painting->step == PAINTING_FLOOD
	                             ? find_flood(painting, record, deadline, error)
	                             : PROGRESS_DONE;
	if (progress == PROGRESS_DONE && painting->step == PAINTING_PREPARED) {
		start_bands(painting, record);
	}
	while (progress == PROGRESS_DONE && painting->step == PAINTING_BANDS &&
	       bands_left(&painting->bands)) {
		paint_rows(painting, bands_take(&painting->bands));
		if (bands_lap(&painting->bands) > deadline) {
			progress = PROGRESS_MORE;
		}
	}
	if (progress != PROGRESS_MORE) {
		end_painting(painting);
	}
	return progress;
}

void painting_extend_base(struct view *view, struct box box) {
	struct canvas *canvas = &view->canvas;
	box = box_intersect(box_intersect(box, view->screen), canvas->surface.area);
	if (!canvas->base || box_empty(box)) {
		return;
	}
	struct error ignored; /* It was drawn once, so only memory can be lacking. */
	struct draw_context context = context_for(view, &view->spare, canvas->base, &ignored);
	if (draw_prepare(&context) == PROGRESS_DONE) {
		struct surface window = canvas_open(canvas, box);
		surface_fill(&window, OPAQUE_BLACK);
		drawing_paint(&view->spare, &window);
		drawing_reset(&view->spare);
	}
}

void painting_attach(struct view *view, const struct surface *surface) {
	struct canvas *canvas = &view->canvas;
	bool same = surface && surface->pixels == canvas->surface.pixels &&
	            box_equal(surface->area, canvas->surface.area);
	canvas_borrow(canvas, surface);
	if (surface && !same) {
		canvas_reset(canvas, surface->area, canvas->color);
		painting_extend_base(view, surface->area);
	}
}

void painting_restore_base(struct view *view, uint32_t color, const struct record *base,
                           bool blank) {
	canvas_reset(&view->canvas, view->screen, color);
	canvas_set_base(&view->canvas, base, view->resources->budget);
	set_blank(view, &view->canvas, blank);
	painting_extend_base(view, view->screen);
	region_add(&view->damage, view->screen);
}

bool painting_restore_pixels(struct view *view, const struct surface *pixels) {
	if (!canvas_grow(&view->canvas, (struct box){0, 0, pixels->area.x1, pixels->area.y1})) {
		return false;
	}
	struct surface window = canvas_open(&view->canvas, pixels->area);
	surface_copy(&window, pixels);
	return true;
}
