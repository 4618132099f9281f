#include "interaction/drag.h"

#include "interaction/targets.h"
#include "nodes/controls/scroll.h"

/* The rows stay still until the finger has gone this share of a row, so that a tap can be shaky. */
#define SLOP_ROWS 0.2
#define MIN_SLOP_PIXELS 6
/* The speed is measured over at least this long, since single reports are uneven. */
#define SPEED_SECONDS 0.04
/* A finger that has rested this long before it lifts throws nothing. */
#define REST_SECONDS 0.1

static double now_of(const struct view_node *rows) {
	return scene_clock_now(rows->view->resources->clock);
}

/* How many rows further down the second point is. */
static double rows_between(const struct drag *drag, struct point from, struct point to) {
	struct point row = drag->row;
	return ((to.x - from.x) * row.x + (to.y - from.y) * row.y) / (row.x * row.x + row.y * row.y);
}

bool drag_begin(struct drag *drag, struct view_node *rows, struct point at) {
	struct trace here = {at, now_of(rows)};
	struct target window;
	*drag = (struct drag){.row = {0, 1}, .last = here, .recent = here, .earlier = here};
	if (!target_of_part(rows, SCROLL_PART, &window)) {
		return false;
	}
	drag->row = (struct point){window.to.x - window.from.x, window.to.y - window.from.y};
	bool rolled = scroll_hold(&rows->scroll, rows_between(drag, window.from, at), here.time);
	/* Drawing the rows notes the key of the one that is held, before any new data can come. */
	target_of_part(rows, SCROLL_PART, &window);
	return rolled;
}

void drag_move(struct drag *drag, struct view_node *rows, struct point at) {
	struct point from = drag->last.at;
	double down = rows_between(drag, from, at), height = hypot(drag->row.x, drag->row.y);
	double pixels = fabs(down) * height;
	/* A finger that goes more across than down is swiping to another page. */
	drag->moving |= pixels > fmax(SLOP_ROWS * height, MIN_SLOP_PIXELS) &&
	                pixels > M_SQRT1_2 * hypot(at.x - from.x, at.y - from.y);
	if (!drag->moving || down == 0) {
		return;
	}
	drag->last = (struct trace){at, now_of(rows)};
	if (drag->last.time - drag->recent.time >= SPEED_SECONDS) {
		drag->earlier = drag->recent;
		drag->recent = drag->last;
	}
	scroll_move(&rows->scroll, -down);
	view_invalidate(rows->view, rows);
}

void drag_end(const struct drag *drag, struct view_node *rows) {
	double now = now_of(rows), seconds = drag->last.time - drag->earlier.time;
	bool thrown = seconds >= SPEED_SECONDS / 2 && now - drag->last.time < REST_SECONDS;
	scroll_release(&rows->scroll,
	               thrown ? rows_between(drag, drag->last.at, drag->earlier.at) / seconds : 0, now);
}
