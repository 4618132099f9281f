/* Each item is prepared afresh and painted in bands, as the daemon does with a command. */

#include "base/budget.h"
#include "bench.h"
#include "output/framebuffer.h"
#include "render/bands.h"
#include "tests/unit/check.h"
#include "text/text.h"

struct state {
	struct budget budget;
	struct surface surface;
	struct drawing drawing;
	struct path path;
	struct fonts *fonts;
	struct vertex vertices[MESH_TRIANGLES][3];
	struct paint paints[MESH_TRIANGLES];
	struct face faces[MESH_TRIANGLES];
	uint32_t panel[SCREEN_WIDTH * SCREEN_HEIGHT];
};

/* Each triangle lies in a square of 60 pixels, and they pass through one another. */
static void make_mesh(struct state *state) {
	uint64_t seed = 1;
	for (int i = 0; i < MESH_TRIANGLES; i++) {
		int x = random_int(&seed, 0, SCREEN_WIDTH - 60),
			y = random_int(&seed, 0, SCREEN_HEIGHT - 60);
		for (struct vertex *vertex = state->vertices[i]; vertex < state->vertices[i] + 3;
		     vertex++) {
			vertex->x = x + random_real(&seed, 0, 60);
			vertex->y = y + random_real(&seed, 0, 60);
			vertex->z = random_real(&seed, 0, 60);
		}
		state->paints[i] = paint_solid((uint32_t)random_next(&seed) | 0xff000000);
		state->faces[i] = (struct face){state->vertices[i], 3, &state->paints[i]};
	}
}

static void *create(const struct surface *surface) {
	struct state *state = calloc(1, sizeof *state);
	CHECK(state);
	budget_init(&state->budget, 256 << 20);
	state->surface = *surface;
	state->fonts = fonts_create(&state->budget);
	drawing_init(&state->drawing, rasterizer_create(&state->budget), surface->area);
	CHECK(state->fonts && state->drawing.rasterizer);
	path_init(&state->path, &state->budget);
	make_mesh(state);
	return state;
}

static void destroy(void *data) {
	struct state *state = data;
	path_finish(&state->path);
	drawing_finish(&state->drawing);
	rasterizer_destroy(state->drawing.rasterizer);
	fonts_destroy(state->fonts);
	free(state);
}

static bool can_draw(const struct item *item) {
	return true;
}

static struct path *trace(struct path *path, const struct item *item) {
	path_reset(path);
	for (int i = 0; i < item->point_count; i++) {
		(i ? path_line_to : path_move_to)(path, item->points[i]);
	}
	return path;
}

static struct paint gradient_for(enum task task) {
	struct gradient gradient = {.to = {SCREEN_WIDTH, SCREEN_HEIGHT},
	                            .radii = {GRADIENT_RADIUS, GRADIENT_RADIUS},
	                            .stop_count = GRADIENT_STOPS,
	                            .stops = gradient_stops};
	if (task == TASK_RADIAL) {
		gradient.from = (struct point){SCREEN_WIDTH / 2.0, SCREEN_HEIGHT / 2.0};
	}
	return (struct paint){task == TASK_RADIAL ? PAINT_RADIAL : PAINT_LINEAR, .gradient = gradient};
}

static void add_text(struct state *state, const struct pen *pen, struct point at) {
	struct error error;
	const struct text_layout *layout =
		text_layout_get(state->fonts, &(struct text_style){TEXT_FAMILY, TEXT_SIZE},
	                    &(struct text_box){.valign = TEXT_BASELINE}, TEXT_SAMPLE, &error);
	CHECK(layout);
	text_layout_draw(&state->drawing, pen, layout, at, NULL);
	text_layout_unref(layout);
}

static void prepare(struct state *state, const struct item *item) {
	struct drawing *drawing = &state->drawing;
	struct pen pen = drawing_pen(drawing, item->color);
	pen.aliased = item->aliased;
	switch (item->task) {
	case TASK_RECT:
		drawing_add_rect(drawing, &pen, (struct rect){item->at.x, item->at.y, RECT_SIDE, RECT_SIDE},
		                 0, 0, FALLOFF_LINEAR);
		break;
	case TASK_POLYGON:
		drawing_add_fill(drawing, &pen, trace(&state->path, item), FILL_EVEN_ODD);
		break;
	case TASK_CIRCLE:
		drawing_add_circle(drawing, &pen, item->at, item->radius, 0, FALLOFF_LINEAR);
		break;
	case TASK_FEATHERED:
		pen.paint.color = FEATHER_COLOR;
		drawing_add_circle(drawing, &pen, item->at, FEATHER_RADIUS, FEATHER_WIDTH, FALLOFF_LINEAR);
		break;
	case TASK_LINE:
		drawing_add_stroke(drawing, &pen, trace(&state->path, item),
		                   &(struct stroke){LINE_THICKNESS});
		break;
	case TASK_TEXT:
		add_text(state, &pen, item->at);
		break;
	case TASK_MESH:
		drawing_add_mesh(drawing, &pen, state->faces, MESH_TRIANGLES, 1);
		break;
	default:
		pen.paint = item->task == TASK_FILL ? pen.paint : gradient_for(item->task);
		drawing_add_cover(drawing, &pen);
	}
	CHECK(!drawing->fault);
}

static struct surface rows_of(const struct state *state, int y0, int y1) {
	return surface_window(&state->surface, (struct box){0, y0, SCREEN_WIDTH, y1});
}

static void present(struct state *state, bool rotated) {
	struct framebuffer panel = {(uint8_t *)state->panel,
	                            .width = rotated ? SCREEN_HEIGHT : SCREEN_WIDTH,
	                            .height = rotated ? SCREEN_WIDTH : SCREEN_HEIGHT};
	CHECK(format_parse(rotated ? "xrgb8888" : "rgb565", &panel.format));
	panel.stride_bytes = format_row_bytes(&panel.format, panel.width);
	struct conversion conversion = {.rotation = rotated ? 90 : 0, .level = 255, .dither = !rotated};
	for (int y = 0; y < SCREEN_HEIGHT; y += BAND_MAX_ROWS) {
		struct mix strip = mix_of_one(rows_of(state, y, y + BAND_MAX_ROWS));
		framebuffer_write(&panel, &conversion, &strip);
	}
}

static void draw(void *data, const struct item *item) {
	struct state *state = data;
	if (item->task == TASK_RGB565 || item->task == TASK_ROTATE) {
		present(state, item->task == TASK_ROTATE);
		return;
	}
	prepare(state, item);
	struct box bounds = state->drawing.bounds;
	int rows = state->drawing.work <= UNBANDED_PIXELS ? SCREEN_HEIGHT : BAND_MAX_ROWS;
	for (int y = bounds.y0; y < bounds.y1; y += rows) {
		struct surface band = rows_of(state, y, MIN(y + rows, bounds.y1));
		drawing_paint(&state->drawing, &band);
	}
	drawing_reset(&state->drawing);
}

const struct library scanout_library = {create, can_draw, draw, destroy};
