#pragma once

/* Pixels on their way in and out: shrinking a picture, and narrowing channels for a display. */

#include "raster/kernels/vector_pixels.h"

#define FOR_EACH_CHANNEL UNROLLED for (int channel = 0; channel < 4; channel++)

/* Each channel stays where it is in the pixel, but for alpha, which would be taken for a sign. */
INLINE f32v channel_in_place(u32v pixels, int channel) {
	return to_float((i32v)(channel == 3 ? pixels >> 24 : pixels & 0xffu << 8 * channel));
}

INLINE u32v round_channel(f32v sum, int channel) {
	float unit = channel == 3 ? 1 : 1.0f / (float)(1 << 8 * channel);
	return (u32v)to_int(sum * unit + 0.5f) << 8 * channel;
}

/* The sums of a vector's pixels lie together, a channel after another. */
INLINE void add_to_row(const struct open_row *row, int x, const f32v narrowed[4]) {
	uint32_t *sums = (uint32_t *)row->sums + 4 * x;
	f32v totals[4];
	FOR_EACH_CHANNEL {
		totals[channel] = narrowed[channel] * row->weight;
	}
	if (!row->is_new) {
		FOR_EACH_CHANNEL {
			totals[channel] += (f32v)load(sums + channel * LANES, LANES);
		}
	}
	if (row->pixels) {
		u32v pixels = {0};
		FOR_EACH_CHANNEL {
			pixels |= round_channel(totals[channel], channel);
		}
		store(row->pixels + x, pixels, LANES);
		return;
	}
	FOR_EACH_CHANNEL {
		store(sums + channel * LANES, (u32v)totals[channel], LANES);
	}
}

static TARGET void shrink_row(const struct column_filter *filter, const uint32_t *source,
                              const struct open_row *rows, int row_count) {
	const struct column_filter columns = *filter;
	for (int x = 0; x < columns.count; x += LANES) {
		int first = columns.firsts[x];
		bool is_near = LANES > 4 && columns.firsts[x + LANES - 1] - first < 2 * LANES &&
		               first + columns.taps + 2 * LANES <= columns.source_count;
		u32v index = load((const uint32_t *)columns.firsts + x, LANES);
		f32v narrowed[4] = {0};
		for (int tap = 0; tap < columns.taps; tap++) {
			u32v pixels = is_near ? gather_neighbors(source + first + tap, index - first).first
			                      : gather(source + tap, index);
			f32v weights = (f32v)load(
				(const uint32_t *)columns.weights + (size_t)tap * columns.count + x, LANES);
			FOR_EACH_CHANNEL {
				narrowed[channel] += channel_in_place(pixels, channel) * weights;
			}
		}
		for (int i = 0; i < row_count; i++) {
			add_to_row(&rows[i], x, narrowed);
		}
	}
}

/* `offsets` are the thresholds and 1 more, which makes this way of dividing by 255 exact. */
INLINE u16v narrow_channel(u16v values, struct narrow_channel channel, u16v offsets) {
	u16v scaled = values * channel.most + offsets;
	return ((scaled + (scaled >> 8)) >> 8) * channel.unit;
}

INLINE u16v narrow_vectors(u32v first, u32v second, const struct narrow_format *format,
                           u16v offsets) {
	struct pair halves = unzip_halves(first, second);
	u16v low = (u16v)halves.first, high = (u16v)halves.second;
	return narrow_channel(high & 0xff, format->red, offsets) |
	       narrow_channel(low >> 8, format->green, offsets) |
	       narrow_channel(low & 0xff, format->blue, offsets) | format->spare;
}

static TARGET void narrow(uint16_t *to, const uint32_t *pixels, int count,
                          const struct narrow_format *format, const uint16_t *thresholds) {
	const struct narrow_format channels = *format;
	u16v offsets = (u16v)load_quad_table((const uint32_t *)thresholds) + 1;
	int x = 0;
	IN_GROUPS(x, count - 2 * LANES + 1, 2 * LANES,
	          narrow_vectors(load(pixels + x, LANES), load(pixels + x + LANES, LANES), &channels,
	                         offsets),
	          memcpy(to + x, &result, sizeof result));
	if (x < count) {
		u16v packed = narrow_vectors(load_part(pixels + x, 0, count - x),
		                             load_part(pixels + x, LANES, count - x), &channels, offsets);
		memcpy(to + x, &packed, (count - x) * sizeof *to);
	}
}
