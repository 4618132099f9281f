#include "render/fade.h"

#include "base/budget.h"

/* So that no frame takes much longer than it would with no copies. */
#define COPIED_PIXELS_A_FRAME (512 << 10)

struct fade *fade_create(struct budget *budget, struct drawing *outgoing, uint64_t revision) {
	struct fade *fade = budget_calloc(budget, 1, sizeof *fade);
	if (fade) {
		fade->outgoing = *outgoing;
		fade->revision = revision;
		drawing_init(outgoing, outgoing->rasterizer, outgoing->screen);
	}
	return fade;
}

void fade_destroy(struct fade *fade) {
	if (fade) {
		drawing_finish(&fade->outgoing);
		bitmap_unref(fade->outgoing_copy.bitmap);
		bitmap_unref(fade->incoming_copy.bitmap);
		budget_free(fade);
	}
}

/* A copy only saves time, so it leaves half of the budget to what clients ask for. */
static bool start_copy(struct fade_copy *copy, struct budget *budget,
                       const struct drawing *drawing) {
	struct box box = drawing->bounds;
	if (copy->is_useless || box_empty(box) || !box_equal(drawing->opaque, box) ||
	    drawing_window(drawing, box, &(struct surface){0}) ||
	    budget->used_bytes + box_area(box) * sizeof(uint32_t) > budget->limit_bytes / 2 ||
	    !(copy->bitmap = bitmap_create(budget, BITMAP_ARGB, box_width(box), box_height(box)))) {
		return false;
	}
	copy->finished = (struct surface){
		bitmap_row(copy->bitmap, 0), box_width(box), {box.x0, box.y0, box.x1, box.y0}};
	return true;
}

static void extend_copy(struct fade_copy *copy, struct budget *budget,
                        const struct drawing *drawing) {
	if (!copy->bitmap && !start_copy(copy, budget, drawing)) {
		return;
	}
	struct box rows = copy->finished.area;
	rows.y0 = rows.y1;
	rows.y1 = MIN(rows.y0 + COPIED_PIXELS_A_FRAME / box_width(rows), drawing->bounds.y1);
	if (!box_empty(rows)) {
		copy->finished.area.y1 = rows.y1;
		struct surface window = surface_window(&copy->finished, rows);
		drawing_paint(drawing, &window);
	}
}

void fade_follow(struct fade *fade, struct budget *budget, const struct drawing *before,
                 const struct drawing *incoming) {
	struct fade_copy *copy = &fade->incoming_copy;
	extend_copy(&fade->outgoing_copy, budget, &fade->outgoing);
	if (drawing_equal(before, incoming)) {
		extend_copy(copy, budget, incoming);
		return;
	}
	fade->revision++;
	if (copy->bitmap) {
		bitmap_unref(copy->bitmap);
		*copy = (struct fade_copy){.is_useless = true};
	}
}

/* Gives the drawing's pixels in the area of `window`, if they are in memory. */
static bool find_pixels(const struct drawing *drawing, const struct fade_copy *copy,
                        struct surface *window) {
	if (copy->bitmap && box_contains(copy->finished.area, window->area)) {
		*window = surface_window(&copy->finished, window->area);
		return true;
	}
	return drawing_window(drawing, window->area, window);
}

bool fade_find_mix(const struct fade *fade, const struct drawing *incoming, struct surface room,
                   struct mix *mix) {
	struct surface before = room, after = room;
	if (!find_pixels(&fade->outgoing, &fade->outgoing_copy, &before) ||
	    !find_pixels(incoming, &fade->incoming_copy, &after)) {
		return false;
	}
	*mix = mix_of_two(before, after, fade->share, room);
	return true;
}

void fade_paint(const struct fade *fade, const struct drawing *incoming,
                const struct painter *painter, const struct surface *to) {
	struct surface before = painter_strip(painter, 1, to->area), after = *to;
	if (!find_pixels(&fade->outgoing, &fade->outgoing_copy, &before)) {
		if (!box_contains(fade->outgoing.opaque, to->area)) {
			surface_copy(&before, to);
		}
		drawing_paint_with(&fade->outgoing, &before, painter->rasterizer);
	}
	if (!find_pixels(incoming, &fade->incoming_copy, &after)) {
		drawing_paint_with(incoming, to, painter->rasterizer);
	}
	struct mix mix = mix_of_two(before, after, fade->share, *to);
	mix_store(&mix);
}
