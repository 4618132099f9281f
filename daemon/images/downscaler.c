#include "images/downscaler.h"

#include <string.h>

#include "base/budget.h"

/* More than the rows of the result that one source row can touch. */
#define OPEN_ROWS 8

typedef float channels __attribute__((vector_size(16), aligned(4)));
typedef int32_t whole_channels __attribute__((vector_size(16)));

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
	struct taps *columns;
	float *weights;       /* Those of every column, end to end. */
	channels *row, *sums; /* One source row made narrow; the result's open rows, in a ring. */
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

static bool plan_columns(struct downscaler *downscaler, struct budget *budget) {
	const struct axis *axis = &downscaler->x;
	if (!(downscaler->columns = budget_calloc(budget, axis->length, sizeof *downscaler->columns))) {
		return false;
	}
	size_t count = 0;
	for (int x = 0; x < axis->length; x++) {
		downscaler->columns[x] = taps_of(axis, x);
		count += downscaler->columns[x].count;
	}
	float *weight = downscaler->weights = budget_calloc(budget, count, sizeof *weight);
	for (int x = 0; weight && x < axis->length; x++) {
		for (int i = 0; i < downscaler->columns[x].count; i++) {
			*weight++ = weight_of(axis, x, downscaler->columns[x].first + i);
		}
	}
	return weight;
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
	size_t columns = downscaler->x.length, rows = MIN(downscaler->y.length, OPEN_ROWS);
	if (!(downscaler->bitmap = bitmap_create(budget, BITMAP_ARGB, view->width, view->height)) ||
	    !(downscaler->row = budget_calloc(budget, columns * (1 + rows), sizeof(channels))) ||
	    !plan_columns(downscaler, budget)) {
		downscaler_destroy(downscaler);
		return NULL;
	}
	downscaler->sums = downscaler->row + columns;
	return downscaler;
}

void downscaler_destroy(struct downscaler *downscaler) {
	if (downscaler) {
		bitmap_unref(downscaler->bitmap);
		budget_free(downscaler->columns);
		budget_free(downscaler->weights);
		budget_free(downscaler->row);
		budget_free(downscaler);
	}
}

/* Each channel stays where it is in the pixel, but for alpha, which would overflow. */
static channels unpack(uint32_t pixel) {
	whole_channels lanes = {pixel, pixel, pixel, pixel >> 24};
	return __builtin_convertvector(lanes & (whole_channels){0xff, 0xff00, 0xff0000, 0xff},
	                               channels);
}

static uint32_t pack(channels sum) {
	whole_channels lanes =
		__builtin_convertvector(sum * (channels){1, 0x1p-8F, 0x1p-16F, 1} + 0.5F, whole_channels);
	return lanes[0] | lanes[1] << 8 | lanes[2] << 16 | (uint32_t)lanes[3] << 24;
}

static void narrow_row(struct downscaler *downscaler, const uint32_t *row) {
	const float *weight = downscaler->weights;
	for (int x = 0; x < downscaler->x.length; x++) {
		struct taps taps = downscaler->columns[x];
		/* Most pictures arrive at under twice their size, where a pixel has two or three taps. */
		channels sum = unpack(row[taps.first]) * *weight++;
#pragma GCC unroll 2
		for (int i = 1; i < taps.count; i++) {
			sum += unpack(row[taps.first + i]) * *weight++;
		}
		downscaler->row[x] = sum;
	}
}

static channels *sums_of(const struct downscaler *downscaler, int y) {
	return downscaler->sums + (size_t)(y % OPEN_ROWS) * downscaler->x.length;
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

static void close_row(struct downscaler *downscaler, const uint32_t *source) {
	ptrdiff_t step;
	uint32_t *to = next_row(downscaler, &step), common_bits = downscaler->common_bits;
	channels *sums = sums_of(downscaler, downscaler->done_rows++);
	int length = downscaler->x.length;
	if (downscaler->copies && step == 1 && downscaler->x.step == 1) {
		common_bits &= copy_row(to, source + downscaler->columns[0].first, length);
	} else if (downscaler->copies) {
		for (int x = 0; x < length; x++) {
			common_bits &= to[x * step] = source[downscaler->columns[x].first];
		}
	} else {
		for (int x = 0; x < length; x++) {
			common_bits &= to[x * step] = pack(sums[x]);
		}
		memset(sums, 0, length * sizeof *sums);
	}
	downscaler->common_bits = common_bits;
}

void downscaler_add_row(struct downscaler *downscaler, const uint32_t *row) {
	int source_y = downscaler->source_y++;
	bool narrowed = false;
	for (int y = downscaler->done_rows; y < downscaler->y.length; y++) {
		struct taps taps = taps_of(&downscaler->y, y);
		if (taps.first > source_y) {
			break;
		}
		if (!downscaler->copies) {
			if (!narrowed) {
				narrow_row(downscaler, row);
				narrowed = true;
			}
			float weight = weight_of(&downscaler->y, y, source_y);
			channels *sums = sums_of(downscaler, y);
			for (int x = 0; x < downscaler->x.length; x++) {
				sums[x] += downscaler->row[x] * weight;
			}
		}
		if (taps.first + taps.count <= source_y + 1) {
			close_row(downscaler, row);
		}
	}
}

struct bitmap *downscaler_result(struct downscaler *downscaler) {
	downscaler->bitmap->opaque = downscaler->common_bits >> 24 == 0xff;
	return bitmap_ref(downscaler->bitmap);
}
