#include "render/bands.h"

#include "base/clock.h"

#define FIRST_BAND_PIXELS 250000
#define SLOW_SECONDS 0.002
#define MAX_OVERHEAD_SECONDS 0.003

struct bands bands_start(struct box box, double layers) {
	double rows = FIRST_BAND_PIXELS / fmax(box_width(box) * layers, 1);
	return (struct bands){.left = box, .rows = (int)CLAMP(rows, 1, BAND_MAX_ROWS)};
}

struct box bands_take(struct bands *bands) {
	struct box band = bands->left;
	band.y1 = bands->left.y0 = MIN(band.y0 + bands->rows, band.y1);
	bands->taken_at = clock_now();
	return band;
}

double bands_lap(struct bands *bands) {
	double now = clock_now(), seconds = now - bands->taken_at;
	if (bands->rows == 1) {
		bands->overhead_seconds = fmin(seconds, MAX_OVERHEAD_SECONDS);
	}
	double slow = SLOW_SECONDS + 3 * bands->overhead_seconds;
	if (seconds > slow) {
		bands->rows = MAX((int)(bands->rows * slow / seconds), 1);
	} else if (seconds < slow / 2) {
		bands->rows = MIN(bands->rows * 2, BAND_MAX_ROWS);
	}
	return now;
}
