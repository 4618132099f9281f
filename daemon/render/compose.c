#include "render/compose.h"

/* A narrower cover saves less than it costs to paint around it. */
#define MIN_COVER_COLUMNS 64
#define MAX_COVERS 16

/* Columns of a band in which a layer hides all that is below it. */
struct cover {
	int x0, x1;
	size_t layer;
};

/* They do not overlap, and go from left to right. */
struct covers {
	int count;
	struct cover each[MAX_COVERS];
};

struct bands view_bands(const struct view *view, struct box box) {
	return bands_start(box_intersect(box, view->screen), 2 + view->tree->screenfuls);
}

static struct box opaque_box(const struct view_node *view_node) {
	struct box box = view_node->drawing.opaque;
	return view_node->fade ? box_intersect(box, view_node->fade->outgoing.opaque) : box;
}

static bool touches(const struct view_node *view_node, struct box band) {
	return view_node && !box_empty(box_intersect(view_node_bounds(view_node), band));
}

static void add_cover(struct covers *covers, struct cover cover) {
	int at = 0;
	while (at < covers->count && covers->each[at].x1 <= cover.x0) {
		at++;
	}
	if (covers->count == MAX_COVERS || (at < covers->count && covers->each[at].x0 < cover.x1)) {
		return;
	}
	for (int i = covers->count++; i > at; i--) {
		covers->each[i] = covers->each[i - 1];
	}
	covers->each[at] = cover;
}

/* Goes down to the first layer that hides the whole band. Returns its number from 1, or 0. */
static size_t find_covers(const struct view *view, struct box band, size_t layers,
                          struct covers *covers) {
	covers->count = 0;
	for (; layers; layers--) {
		const struct view_node *view_node = view->stack[layers - 1];
		struct box box = view_node ? box_intersect(opaque_box(view_node), band) : (struct box){0};
		if (box_equal(box, band)) {
			break;
		}
		if (box.y0 == band.y0 && box.y1 == band.y1 && box_width(box) >= MIN_COVER_COLUMNS) {
			add_cover(covers, (struct cover){box.x0, box.x1, layers});
		}
	}
	return layers;
}

/* Layer 0 is the canvas with the backdrop, and the nodes count from 1. */
static void paint_layer(const struct view *view, const struct painter *painter, size_t layer,
                        const struct surface *to) {
	const struct view_node *view_node = layer ? view->stack[layer - 1] : NULL;
	if (!view_node) {
		if (!box_contains(view->backdrop.opaque, to->area)) {
			canvas_read(&view->canvas, to);
		}
		drawing_paint_with(&view->backdrop, to, painter->rasterizer);
	} else if (!view_node->fade) {
		drawing_paint_with(&view_node->drawing, to, painter->rasterizer);
	} else if (touches(view_node, to->area)) {
		struct surface window = surface_window(to, view_node_bounds(view_node));
		fade_paint(view_node->fade, &view_node->drawing, painter, &window);
	}
}

static void paint_between_covers(const struct view *view, const struct painter *painter,
                                 size_t layer, const struct covers *covers,
                                 const struct surface *strip) {
	struct box gap = strip->area;
	for (int i = 0; i <= covers->count; i++) {
		struct cover cover = i < covers->count
		                         ? covers->each[i]
		                         : (struct cover){strip->area.x1, strip->area.x1, SIZE_MAX};
		if (cover.layer <= layer) {
			continue;
		}
		gap.x1 = cover.x0;
		if (!box_empty(gap)) {
			struct surface window = surface_window(strip, gap);
			paint_layer(view, painter, layer, &window);
		}
		gap.x0 = cover.x1;
	}
}

/* Pixels that lie on the screen as they are in memory are read from there, and never copied. */
static bool find_in_memory(const struct view *view, size_t layers, struct mix *mix) {
	struct box band = mix->room.area;
	const struct view_node *top = layers ? view->stack[layers - 1] : NULL;
	if (top) {
		return top->fade ? fade_find_mix(top->fade, &top->drawing, mix->room, mix)
		                 : drawing_window(&top->drawing, band, &mix->first);
	}
	if (!canvas_is_real(&view->canvas, band) || !box_empty(view->backdrop.bounds)) {
		return false;
	}
	mix->first = surface_window(&view->canvas.surface, band);
	return true;
}

static struct mix compose_layers(const struct view *view, const struct painter *painter,
                                 struct box band, size_t layers) {
	while (layers && !touches(view->stack[layers - 1], band)) {
		layers--;
	}
	struct mix mix = mix_of_one(painter_strip(painter, 0, band));
	if (find_in_memory(view, layers, &mix)) {
		return mix;
	}
	struct covers covers;
	for (size_t layer = find_covers(view, band, layers, &covers); layer <= layers; layer++) {
		if (!layer || touches(view->stack[layer - 1], band)) {
			paint_between_covers(view, painter, layer, &covers, &mix.room);
		}
	}
	return mix;
}

struct surface view_compose_layers(const struct view *view, struct box band, size_t layers) {
	struct mix mix = compose_layers(view, &view->painter, band, layers);
	return mix_finish(&mix);
}

struct mix view_compose_part(const struct view *view, const struct painter *painter,
                             struct box band) {
	return page_transition_runs(&view->pages.transition)
	           ? page_transition_compose(&view->pages.transition, painter_strip(painter, 0, band))
	           : compose_layers(view, painter, band, view->stack_count);
}

struct surface view_compose(const struct view *view, struct box band) {
	struct mix part = view_compose_part(view, &view->painter, band);
	if (box_equal(part.first.area, band)) {
		return mix_finish(&part);
	}
	struct surface strip = painter_strip(&view->painter, 0, band);
	surface_copy(&strip, &part.first);
	band.x0 = part.first.area.x1;
	part = view_compose_part(view, &view->painter, band);
	surface_copy(&strip, &part.first);
	return strip;
}
