#include "render/shift.h"

#define STEP_SECONDS 60

/* An offset runs from -(pixels / 2), over `pixels` steps. */
struct box shift_safe_area(struct box screen, int pixels) {
	int back = pixels / 2, forth = pixels - back;
	return (struct box){screen.x0 + back, screen.y0 + back, screen.x1 - forth, screen.y1 - forth};
}

static int bounce(int64_t step, int pixels) {
	int at = (int)(step % (2 * pixels));
	return (at <= pixels ? at : 2 * pixels - at) - pixels / 2;
}

/* It bounces diagonally. The second axis waits a step in each round, so every offset comes up. */
double view_follow_shift(struct view *view, double now) {
	int pixels = view->settings.shift_pixels;
	int64_t step = (int64_t)(fmax(now, 0) / STEP_SECONDS);
	struct offset shift = {0};
	if (pixels) {
		shift =
			(struct offset){bounce(step, pixels), bounce(step - step / (2 * pixels + 1), pixels)};
	}
	if (shift.x != view->settings.shift.x || shift.y != view->settings.shift.y) {
		view->settings.shift = shift;
		region_add(&view->damage, view->screen);
	}
	return pixels ? (double)(step + 1) * STEP_SECONDS : NEVER;
}
