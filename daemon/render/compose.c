#include "render/compose.h"

struct bands view_bands(const struct view *view, struct box box) {
	return bands_start(box_intersect(box, view->screen), 2 + view->tree->screenfuls);
}

static bool is_fading(const struct view_node *view_node) {
	return !box_empty(view_node->outgoing.bounds);
}

static bool hides(const struct view_node *view_node, struct box band) {
	return view_node && box_contains(view_node->drawing.opaque, band) &&
	       (!is_fading(view_node) || box_contains(view_node->outgoing.opaque, band));
}

static bool touches(const struct view_node *view_node, struct box band) {
	return view_node && !box_empty(box_intersect(view_node_bounds(view_node), band));
}

/* A picture that lies on the screen as it is in memory is read from there, and never copied. */
static void paint_fading(const struct view_node *view_node, const struct painter *painter,
                         const struct surface *window) {
	struct surface before = painter_strip(painter, 1, window->area), after = *window;
	if (!drawing_window(&view_node->outgoing, window->area, &before)) {
		if (!box_contains(view_node->outgoing.opaque, window->area)) {
			surface_copy(&before, window);
		}
		drawing_paint_with(&view_node->outgoing, &before, painter->rasterizer);
	}
	if (!drawing_window(&view_node->drawing, window->area, &after)) {
		drawing_paint_with(&view_node->drawing, window, painter->rasterizer);
	}
	surface_cross_fade(window, &before, &after, view_node->faded);
}

static void paint_node(const struct view_node *view_node, const struct painter *painter,
                       const struct surface *strip) {
	if (is_fading(view_node)) {
		struct surface window = surface_window(strip, view_node_bounds(view_node));
		paint_fading(view_node, painter, &window);
	} else {
		drawing_paint_with(&view_node->drawing, strip, painter->rasterizer);
	}
}

struct surface view_compose_layers(const struct view *view, const struct painter *painter,
                                   struct box band, size_t layers) {
	struct view_node *const *stack = view->stack;
	while (layers && !touches(stack[layers - 1], band)) {
		layers--;
	}
	struct surface strip = painter_strip(painter, 0, band);
	if (layers && !is_fading(stack[layers - 1]) &&
	    drawing_window(&stack[layers - 1]->drawing, band, &strip)) {
		return strip;
	}
	if (!layers && canvas_is_real(&view->canvas, band) && box_empty(view->backdrop.bounds)) {
		return surface_window(&view->canvas.surface, band);
	}
	/* What an opaque node hides is not painted. */
	size_t hidden = layers;
	while (hidden && !hides(stack[hidden - 1], band)) {
		hidden--;
	}
	if (!hidden && !box_contains(view->backdrop.opaque, band)) {
		canvas_read(&view->canvas, &strip);
	}
	if (!hidden) {
		drawing_paint_with(&view->backdrop, &strip, painter->rasterizer);
	}
	for (size_t i = hidden ? hidden - 1 : 0; i < layers; i++) {
		if (touches(stack[i], band)) {
			paint_node(stack[i], painter, &strip);
		}
	}
	return strip;
}

struct surface view_compose_with(const struct view *view, const struct painter *painter,
                                 struct box band) {
	if (!page_transition_runs(&view->pages.transition)) {
		return view_compose_layers(view, painter, band, view->stack_count);
	}
	struct surface strip = painter_strip(painter, 0, band);
	page_transition_compose(&view->pages.transition, &strip);
	return strip;
}
