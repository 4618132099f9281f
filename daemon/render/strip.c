#include "render/strip.h"

#include "render/mark_shape.h"
#include "render/strip_line.h"
#include "render/trouble.h"
#include "render/view.h"

/* In less room than this, a line of words would cost the tiles too much. */
#define LEAST_WIDTH 200
#define LEAST_HEIGHT 120

static bool is_reported(const struct view_node *view_node, const struct place *place) {
	return trouble_count(view_node) && !place->steady && node_is_visible(view_node->node);
}

bool strip_is_needed(const struct view *view) {
	if (view->strip.is_off) {
		return false;
	}
	tree_for_each(node, view->tree) {
		const struct view_node *view_node = view_find(view, node);
		if (is_reported(view_node, &view_node->next_place)) {
			return true;
		}
	}
	return false;
}

static struct strip_summary summarize(const struct view *view) {
	struct strip_summary summary = {0};
	tree_for_each(node, view->tree) {
		const struct view_node *view_node = view_find(view, node);
		if (!is_reported(view_node, &view_node->place)) {
			continue;
		}
		if (node_is_problem(node)) {
			summary.problem_count++;
			continue;
		}
		summary.count += trouble_count(view_node);
		if (!summary.worst || trouble_is_critical(view_node) > trouble_is_critical(summary.worst)) {
			summary.worst = view_node;
		}
	}
	return summary;
}

struct box strip_take_room(struct view *view, struct box area, bool has_tiles) {
	double size = strip_line_font_size(view->screen);
	if (has_tiles && box_width(area) >= LEAST_WIDTH && box_height(area) >= LEAST_HEIGHT) {
		int height = (int)round((size < 12 ? 1.6 : 1.95) * size);
		view->strip.box = (struct box){area.x0, area.y1 - height, area.x1, area.y1};
		area.y1 -= height + (int)view->sizes.gap;
		return area;
	}
	if (has_tiles && box_width(area) > 2 * TURNS_GUTTER && box_height(area) >= TURNS_GUTTER) {
		view->strip.box =
			(struct box){area.x1 - TURNS_GUTTER, area.y1 - TURNS_GUTTER, area.x1, area.y1};
		area.x1 -= TURNS_GUTTER;
		return area;
	}
	int side = 2 * (int)(size < 10 ? 5 : 0.9 * size) + 1;
	struct point corner = {view->screen.x1 - view->sizes.margin,
	                       view->screen.y1 - view->sizes.margin};
	view->strip.box = box_around((struct rect){corner.x - side, corner.y - side, side, side});
	return area;
}

/* It stands on a disc of the theme's background, so that it shows on any picture. */
static void draw_only_mark(struct draw_context *context, const struct strip_summary *summary,
                           struct rect box) {
	const struct theme *theme = context->theme;
	bool critical = trouble_is_critical(summary->worst);
	struct pen pen = context->pen;
	pen.paint = paint_solid(theme->background | OPAQUE_BLACK);
	drawing_add_rect(context->drawing, &pen, box, box.w / (critical ? 2 : 5), 0, FALLOFF_LINEAR);
	pen.paint = paint_solid(critical ? theme->crit : theme->warn);
	mark_fill(context, &pen, critical ? SEVERITY_CRIT : SEVERITY_WARN,
	          rect_inflate(box, box.w > TURNS_GUTTER ? -ceil(box.w / 9) : 0));
}

static bool draw_strip(struct draw_context *context) {
	const struct strip *strip = &context->view->strip;
	struct rect box = rect_from_box(strip->box);
	context->pen = drawing_pen(context->drawing, 0);
	context->pen.aliased = context->theme->mono;
	if (strip->turns.count > 1) {
		turns_draw(context, &strip->turns, rect_from_box(strip->turns_box),
		           0.8 * box_height(strip->turns_box));
	}
	if (!box_empty(strip->box)) {
		struct strip_summary summary = summarize(context->view);
		(box.w > box.h ? strip_line_draw : draw_only_mark)(context, &summary, box);
	}
	return true;
}

void strip_init(struct view *view) {
	static const struct node_type type = {.draw = draw_strip};
	struct node *node = &view->strip.node;
	node_init(node);
	node->type = &type;
	node->id = "";
	view->strip.record = (struct record){{sizeof(struct record), VALUE_RECORD, .op = OP_PROBLEM}};
	node->record = &view->strip.record;
	node->parent = &view->tree->overlays;
	view_node_init(&view->strip.view_node, view, node);
}

void strip_finish(struct view *view) {
	view_node_finish(&view->strip.view_node);
}

void strip_invalidate(struct view *view) {
	if (view->strip.view_node.place.shown) {
		view_invalidate(view, &view->strip.view_node);
	}
}
