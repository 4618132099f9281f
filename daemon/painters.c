#include "painters.h"

#include <stdatomic.h>

#include "base/pool.h"
#include "render/compose.h"

/* Long enough that waking the threads costs little, and short enough for a client to wait. */
#define ROUND_SECONDS 0.008

struct round {
	struct painters *painters;
	const struct view *view;
	struct display *display;
	struct bands bands;
	atomic_int next_row;
	double deadline;
};

void painters_init(struct painters *painters, int count) {
	*painters = (struct painters){count};
}

void painters_finish(struct painters *painters) {
	pool_destroy(painters->pool);
	for (int i = 1; i < painters->count; i++) {
		painter_finish(&painters->each[i]);
		rasterizer_destroy(painters->each[i].rasterizer);
	}
}

static bool prepare(struct painters *painters, const struct view *view) {
	bool ready =
		painters->count > 1 && (painters->pool || (painters->pool = pool_create(painters->count)));
	for (struct painter *painter = painters->each + 1;
	     ready && painter < painters->each + painters->count; painter++) {
		ready = (painter->rasterizer ||
		         (painter->rasterizer = rasterizer_create(view->resources->budget))) &&
		        rasterizer_match(painter->rasterizer, view->resources->rasterizer) &&
		        painter_reserve(painter, view->screen.x1);
	}
	return ready;
}

void painters_write_band(const struct view *view, const struct painter *painter,
                         struct display *display, struct box band) {
	while (!box_empty(band)) {
		struct mix part = view_compose_part(view, painter, band);
		display_write(display, &part);
		band.x0 = part.first.area.x1;
	}
}

static void compose_bands(void *data, int index) {
	struct round *round = data;
	const struct view *view = round->view;
	const struct painter *painter = index ? &round->painters->each[index] : &view->painter;
	struct bands bands = round->bands;
	do {
		bands.left.y0 = atomic_fetch_add(&round->next_row, bands.rows);
		if (!bands_left(&bands)) {
			return;
		}
		painters_write_band(view, painter, round->display, bands_take(&bands));
	} while (bands_lap(&bands) < round->deadline);
}

bool painters_compose(struct painters *painters, const struct view *view, struct display *display,
                      struct bands *bands) {
	/* Two bands of a turned panel may share a byte, if that holds several pixels. */
	if (display_info(display)->pixel_format.bits < 8 || !prepare(painters, view)) {
		return false;
	}
	struct round round = {painters, view,           display,
	                      *bands,   bands->left.y0, clock_now() + ROUND_SECONDS};
	pool_run(painters->pool, compose_bands, &round);
	bands->left.y0 = MIN(round.next_row, bands->left.y1);
	return true;
}

void painters_rest(struct painters *painters) {
	for (int i = 1; i < painters->count; i++) {
		painter_rest(&painters->each[i]);
		rasterizer_destroy(painters->each[i].rasterizer);
		painters->each[i].rasterizer = NULL;
	}
}
