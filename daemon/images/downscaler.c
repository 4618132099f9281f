#include "images/downscaler.h"

#include <string.h>

#include "base/budget.h"
#include "raster/kernels/set.h"

/* More than the rows of the result that one source row can touch. */
#define OPEN_ROWS 8

/*
 * A plain average over each pixel's area turns fine stripes into bands, unless the area is an even
 * number of pixels wide. So two averages are mixed, over the even widths on either side of it.
 */
struct axis {
	int source_length, length;
	double start, step;
	double widths[2], mix;
	bool nearest;
};

/* The source pixels under one of the result's. */
struct taps {
	int first, count;
};

struct downscaler {
	struct axis x, y;
	enum orientation orientation;
	struct bitmap *bitmap;
	bool copies; /* Each pixel of the result is one of the source's. */
	struct column_filter filter;
	int *firsts;
	float *weights;
	float *sums;      /* Of the result's open rows, in a ring... */
	uint32_t *pixels; /* ...and their pixels, once they are complete. */
	int source_y, done_rows;
	uint32_t common_bits;
};

static struct axis make_axis(int source_length, double start, double span, int length,
                             bool nearest) {
	double step = span / length;
	struct axis axis = {source_length, length, start, step, .nearest = nearest};
	if (step < 2) {
		axis.widths[0] = axis.widths[1] = CLAMP(2 * step - 1, 1, 2);
	} else {
		axis.widths[0] = 2 * floor(step / 2);
		axis.mix = (step - axis.widths[0]) / 2;
		axis.widths[1] = axis.widths[0] + (axis.mix > 0 ? 2 : 0);
	}
	for (int i = 0; i < 2; i++) {
		axis.widths[i] = fmin(axis.widths[i], source_length);
	}
	axis.nearest |= step == 1 && start == floor(start);
	return axis;
}

/* At the image's edge the averaging window moves inward, and keeps its width. */
static double window_start(const struct axis *axis, int index, double width) {
	double center = axis->start + (index + 0.5) * axis->step;
	return CLAMP(center - width / 2, 0, axis->source_length - width);
}

static struct taps taps_of(const struct axis *axis, int index) {
	if (axis->nearest) {
		return (struct taps){(int)(window_start(axis, index, 1) + 0.5), 1};
	}
	double start = window_start(axis, index, axis->widths[1]);
	int end = MIN((int)ceil(start + axis->widths[1]), axis->source_length);
	return (struct taps){(int)start, end - (int)start};
}

static float weight_of(const struct axis *axis, int index, int source) {
	if (axis->nearest) {
		return 1;
	}
	double weight = 0;
	for (int i = 0; i < 2; i++) {
		double width = axis->widths[i], start = window_start(axis, index, width);
		double overlap = MIN(source + 1, start + width) - MAX(source, start);
		weight += MAX(overlap, 0) / width * (i ? axis->mix : 1 - axis->mix);
	}
	return weight;
}

static void set_axes(struct downscaler *downscaler, const struct image_view *view, int width,
                     int height) {
	struct rect crop = view->crop;
	int columns = view->width, rows = view->height;
	if (downscaler->orientation & ORIENTATION_TRANSPOSE) {
		crop = (struct rect){crop.y, crop.x, crop.h, crop.w};
		columns = view->height;
		rows = view->width;
	}
	if (downscaler->orientation & ORIENTATION_FLIP_X) {
		crop.x = width - crop.x - crop.w;
	}
	if (downscaler->orientation & ORIENTATION_FLIP_Y) {
		crop.y = height - crop.y - crop.h;
	}
	downscaler->x = make_axis(width, crop.x, crop.w, columns, view->nearest);
	downscaler->y = make_axis(height, crop.y, crop.h, rows, view->nearest);
	downscaler->copies = downscaler->x.nearest && downscaler->y.nearest;
}

/* Every column gets as many taps as the one with the most, and those that it has no use for weigh
 * 0. */
static bool plan_columns(struct downscaler *downscaler, struct budget *budget) {
	const struct axis *axis = &downscaler->x;
	int count = (axis->length + MAX_LANES - 1) / MAX_LANES * MAX_LANES, most = 1;
	for (int x = 0; x < axis->length; x++) {
		most = MAX(most, taps_of(axis, x).count);
	}
	int *firsts = downscaler->firsts = budget_calloc(budget, count, sizeof *firsts);
	float *weights = downscaler->weights = budget_calloc(budget, count, most * sizeof *weights);
	for (int x = 0; firsts && weights && x < count; x++) {
		struct taps taps = taps_of(axis, MIN(x, axis->length - 1));
		firsts[x] = MIN(taps.first, axis->source_length - most);
		for (int i = taps.first; x < axis->length && i < taps.first + taps.count; i++) {
			weights[(size_t)(i - firsts[x]) * count + x] = weight_of(axis, x, i);
		}
	}
	downscaler->filter = (struct column_filter){axis->source_length, count, most, firsts, weights};
	return firsts && weights;
}

static bool make_open_rows(struct downscaler *downscaler, struct budget *budget) {
	size_t rows = MIN(downscaler->y.length, OPEN_ROWS), columns = downscaler->filter.count;
	return (downscaler->sums = budget_calloc(budget, columns, rows * 4 * sizeof(float))) &&
	       (downscaler->pixels = budget_calloc(budget, columns, rows * sizeof(uint32_t)));
}

struct downscaler *downscaler_create(struct budget *budget, const struct image_view *view,
                                     int width, int height, enum orientation orientation) {
	struct downscaler *downscaler = budget_calloc(budget, 1, sizeof *downscaler);
	if (!downscaler) {
		return NULL;
	}
	downscaler->orientation = orientation;
	downscaler->common_bits = UINT32_MAX;
	set_axes(downscaler, view, width, height);
	if (!(downscaler->bitmap = bitmap_create(budget, BITMAP_ARGB, view->width, view->height)) ||
	    !plan_columns(downscaler, budget) ||
	    (!downscaler->copies && !make_open_rows(downscaler, budget))) {
		downscaler_destroy(downscaler);
		return NULL;
	}
	return downscaler;
}

void downscaler_destroy(struct downscaler *downscaler) {
	if (downscaler) {
		bitmap_unref(downscaler->bitmap);
		budget_free(downscaler->firsts);
		budget_free(downscaler->weights);
		budget_free(downscaler->sums);
		budget_free(downscaler->pixels);
		budget_free(downscaler);
	}
}

/* Where the next row starts in the upright bitmap, and the step between its pixels. */
static uint32_t *next_row(const struct downscaler *downscaler, ptrdiff_t *step) {
	ptrdiff_t stride = downscaler->bitmap->stride_bytes / sizeof(uint32_t);
	bool transposed = downscaler->orientation & ORIENTATION_TRANSPOSE;
	int y = downscaler->done_rows;
	if (downscaler->orientation & ORIENTATION_FLIP_Y) {
		y = downscaler->y.length - 1 - y;
	}
	uint32_t *start = (uint32_t *)downscaler->bitmap->pixels + y * (transposed ? 1 : stride);
	*step = transposed ? stride : 1;
	if (downscaler->orientation & ORIENTATION_FLIP_X) {
		start += (downscaler->x.length - 1) * *step;
		*step = -*step;
	}
	return start;
}

/* Returns the bits that all the pixels have. */
static uint32_t copy_row(uint32_t *to, const uint32_t *from, int length) {
	uint64_t common = UINT64_MAX, pair;
	memcpy(to, from, length * sizeof *to);
	for (int x = 0; x + 1 < length; x += 2) {
		memcpy(&pair, from + x, sizeof pair);
		common &= pair;
	}
	return common & common >> 32 & from[length - 1];
}

/* Stores the result's next row. Unless `columns` is NULL, it says which of the pixels to take. */
static void close_row(struct downscaler *downscaler, const uint32_t *pixels, const int *columns) {
	ptrdiff_t step;
	uint32_t *to = next_row(downscaler, &step), common_bits = downscaler->common_bits;
	int length = downscaler->x.length;
	if (step == 1 && (!columns || downscaler->x.step == 1)) {
		common_bits &= copy_row(to, pixels + (columns ? columns[0] : 0), length);
	} else {
		for (int x = 0; x < length; x++) {
			common_bits &= to[x * step] = pixels[columns ? columns[x] : x];
		}
	}
	downscaler->common_bits = common_bits;
	downscaler->done_rows++;
}

/* Returns how many rows of the result the source's row adds to. */
static int list_open_rows(const struct downscaler *downscaler, int source_y,
                          struct open_row *rows) {
	int count = 0;
	for (int y = downscaler->done_rows; y < downscaler->y.length && count < OPEN_ROWS; y++) {
		struct taps taps = taps_of(&downscaler->y, y);
		if (taps.first > source_y) {
			break;
		}
		size_t start = (size_t)(y % OPEN_ROWS) * downscaler->filter.count;
		rows[count++] = (struct open_row){
			downscaler->sums + 4 * start, weight_of(&downscaler->y, y, source_y),
			taps.first == source_y,
			taps.first + taps.count <= source_y + 1 ? downscaler->pixels + start : NULL};
	}
	return count;
}

void downscaler_add_row(struct downscaler *downscaler, const uint32_t *row) {
	int source_y = downscaler->source_y++;
	if (downscaler->copies) {
		while (downscaler->done_rows < downscaler->y.length &&
		       taps_of(&downscaler->y, downscaler->done_rows).first <= source_y) {
			close_row(downscaler, row, downscaler->firsts);
		}
		return;
	}
	struct open_row rows[OPEN_ROWS];
	int count = list_open_rows(downscaler, source_y, rows);
	if (count) {
		kernels->shrink_row(&downscaler->filter, row, rows, count);
	}
	for (int i = 0; i < count && rows[i].pixels; i++) {
		close_row(downscaler, rows[i].pixels, NULL);
	}
}

void downscaler_rewind(struct downscaler *downscaler) {
	downscaler->source_y = downscaler->done_rows = 0;
	downscaler->common_bits = UINT32_MAX;
}

struct bitmap *downscaler_result(struct downscaler *downscaler) {
	downscaler->bitmap->opaque = downscaler->common_bits >> 24 == 0xff;
	return bitmap_ref(downscaler->bitmap);
}
