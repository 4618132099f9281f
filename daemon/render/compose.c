#include "render/compose.h"

struct bands view_bands(const struct view *view, struct box box) {
	return bands_start(box_intersect(box, view->screen), 2 + view->tree->screenfuls);
}

/* Mixes two channels at a time. `weight` is b's share, out of 256. */
static uint32_t mix(uint32_t a, uint32_t b, uint32_t weight) {
	uint32_t low = (a & 0xff00ff) * (256 - weight) + (b & 0xff00ff) * weight + 0x800080;
	uint32_t high = (a >> 8 & 0xff00ff) * (256 - weight) + (b >> 8 & 0xff00ff) * weight + 0x800080;
	return (low >> 8 & 0xff00ff) | (high & 0xff00ff00);
}

static void paint_fading(const struct view_node *view_node, const struct surface *window,
                         uint32_t *spare) {
	int width = box_width(window->area);
	struct surface before = {spare, width, window->area};
	surface_copy(&before, window);
	drawing_paint(&view_node->outgoing, &before);
	drawing_paint(&view_node->drawing, window);
	uint32_t weight = (uint32_t)lround(view_node->faded * 256);
	for (int y = window->area.y0; y < window->area.y1; y++, spare += width) {
		uint32_t *row = surface_at(window, window->area.x0, y);
		for (int x = 0; x < width; x++) {
			row[x] = mix(spare[x], row[x], weight);
		}
	}
}

/* `spare` is a strip as large as `strip`, for a cross-fade. */
static void paint_node(const struct view_node *view_node, const struct surface *strip,
                       uint32_t *spare) {
	struct box box = box_intersect(view_node_bounds(view_node), strip->area);
	if (box_empty(box)) {
		return;
	}
	if (box_empty(view_node->outgoing.bounds)) {
		drawing_paint(&view_node->drawing, strip);
	} else {
		struct surface window = surface_window(strip, box);
		paint_fading(view_node, &window, spare);
	}
}

struct surface view_compose(struct view *view, struct box band) {
	if (!view->stack_count && canvas_is_real(&view->canvas, band) &&
	    box_empty(view->backdrop.bounds)) {
		return surface_window(&view->canvas.surface, band);
	}
	struct surface strip = {view->strips, box_width(band), band};
	canvas_read(&view->canvas, &strip);
	drawing_paint(&view->backdrop, &strip);
	uint32_t *spare = view->strips + (size_t)BAND_MAX_ROWS * view->screen.x1;
	for (size_t i = 0; i < view->stack_count; i++) {
		if (view->stack[i]) {
			paint_node(view->stack[i], &strip, spare);
		}
	}
	return strip;
}
