#include "nodes/widgets/chart/hatch.h"

/* Parallel lines. Each repeats after `period` pixels along x, along y, or along both. */
static const struct hatch {
	int across, down;
	double period, ink;
} hatches[] = {
	{0, 1, 1, 1},  {0, 1, 1, 0}, {1, 1, 4, 1},  {0, 1, 3, 1},
	{1, -1, 4, 2}, {1, 0, 3, 1}, {1, -1, 7, 1}, {0, 1, 4, 3},
};

struct paint hatch_paint(const struct card *card, int pattern,
                         struct gradient_stop stops[HATCH_STOPS]) {
	const struct hatch *hatch = &hatches[(size_t)pattern % ARRAY_LENGTH(hatches)];
	uint32_t ink = card->colors.text;
	if (hatch->period == 1) {
		return paint_solid(hatch->ink > 0 ? ink : 0);
	}
	double share = hatch->ink / hatch->period;
	stops[0] = (struct gradient_stop){0, ink};
	stops[1] = (struct gradient_stop){share, ink};
	stops[2] = (struct gradient_stop){share, 0};
	stops[3] = (struct gradient_stop){1, 0};
	/* The lines begin between the centres of pixels, so that each pixel is wholly on or off. */
	bool slants = hatch->across && hatch->down;
	double length = hatch->period / (slants ? 2 : 1);
	struct point from = {slants ? 0.5 : 0, 0};
	struct point to = {from.x + hatch->across * length, hatch->down * length};
	return (struct paint){PAINT_LINEAR, .gradient = {from, to, .extend = EXTEND_REPEAT,
	                                                 .stop_count = HATCH_STOPS, .stops = stops}};
}

void hatch_fill(const struct card *card, struct rect rect, double radius, int pattern) {
	struct gradient_stop stops[HATCH_STOPS];
	pattern = fmin(rect.w, rect.h) > 2 ? pattern : 0;
	card_fill(card, rect, radius, hatch_paint(card, pattern, stops));
	if (pattern > 0) {
		card_outline(card, rect, radius, card->colors.text);
	}
}
