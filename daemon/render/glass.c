#include "render/glass.h"

#include "images/blur.h"
#include "render/compose.h"

/* The copy has about this many pixels on its shorter side, so the blur looks alike on any screen.
 */
#define SHORTER_SIDE 108
#define BLUR_RADIUS 3
/* The blur is far wider than the gaps between the rows that are sampled. */
#define SAMPLED_ROWS 2

void glass_follow_theme(struct view *view) {
	struct box screen = view->screen;
	int scale = MAX(MIN(screen.x1, screen.y1) / SHORTER_SIDE, 1);
	bitmap_unref(view->glass.blurred);
	view->glass = (struct glass){.scale = scale};
	if (view->theme.glass && !box_empty(screen)) {
		view->glass.blurred =
			bitmap_create(view->resources->budget, BITMAP_ARGB, (screen.x1 + scale - 1) / scale,
		                  (screen.y1 + scale - 1) / scale);
	}
	if (view->glass.blurred) {
		view->glass.blurred->opaque = true;
	}
}

static bool is_under_tiles(const struct view_node *view_node) {
	return !view_node ||
	       !(record_has_box(view_node->node->record) || node_is_overlay(view_node->node));
}

static uint64_t fold(uint64_t sum, uint64_t value) {
	return (sum ^ value) * 0x100000001b3 + 1;
}

static uint64_t sum_of_source(const struct view *view, size_t layers) {
	uint64_t sum = fold(fold(1, view->canvas.revision), box_area(view->backdrop.bounds));
	for (size_t i = 0; i < layers; i++) {
		if (view->stack[i]) {
			sum = fold(fold(sum, view->stack[i]->node->serial), view->stack[i]->revision);
		}
	}
	return sum;
}

static void shrink_row(const struct view *view, size_t layers, int y) {
	const struct glass *glass = &view->glass;
	int scale = glass->scale, width = view->screen.x1, rows = MIN(SAMPLED_ROWS, scale);
	uint32_t *to = bitmap_row(glass->blurred, y);
	for (int row = 0; row < rows; row++) {
		int top = MIN(y * scale + (2 * row + 1) * scale / (2 * rows), view->screen.y1 - 1);
		const uint32_t *from =
			view_compose_layers(view, &view->painter, (struct box){0, top, width, top + 1}, layers)
				.pixels;
		for (int x = 0, first = 0; first < width; x++, first += scale) {
			uint32_t count = MIN(scale, width - first), red_blue = 0, green = 0;
			for (uint32_t i = 0; i < count; i++) {
				red_blue += from[first + i] & 0xff00ff;
				green += from[first + i] & 0xff00;
			}
			count *= rows;
			to[x] = (row ? to[x] : OPAQUE_BLACK) + ((red_blue >> 16) / count << 16 |
			                                        (green >> 8) / count << 8 |
			                                        (red_blue & 0xffff) / count);
		}
	}
}

enum progress glass_refresh(struct view *view, double deadline) {
	struct glass *glass = &view->glass;
	size_t layers = 0;
	while (glass->blurred && layers < view->stack_count && is_under_tiles(view->stack[layers])) {
		layers++;
	}
	if (!glass->blurred || layers == view->stack_count) {
		return PROGRESS_DONE;
	}
	uint64_t source = sum_of_source(view, layers);
	if (source != glass->source) {
		glass->source = source;
		glass->next_row = 0;
	} else if (glass->next_row == glass->blurred->height) {
		return PROGRESS_DONE;
	}
	while (glass->next_row < glass->blurred->height) {
		shrink_row(view, layers, glass->next_row++);
		if (clock_now() > deadline && glass->next_row < glass->blurred->height) {
			return PROGRESS_MORE;
		}
	}
	blur_bitmap(glass->blurred, BLUR_RADIUS, view->resources->budget);
	/* Every plate is painted again, so no drawing has to be prepared for the new pixels. */
	for (size_t i = layers; i < view->stack_count; i++) {
		if (!is_under_tiles(view->stack[i])) {
			view_node_damage(view->stack[i]);
		}
	}
	return PROGRESS_DONE;
}
