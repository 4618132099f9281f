#include "output/pack.h"

#include "raster/kernels/set.h"

typedef uint8_t u8x8 __attribute__((vector_size(8)));
typedef uint16_t u16x8 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef uint64_t u64x2 __attribute__((vector_size(16)));

struct planes {
	u16x8 red, green, blue;
};

/* Bayer's matrix, spread over 2 to 254. Each row comes twice, so that it can start anywhere. */
#define LEVEL(rank) ((rank)*4 + 2)
#define ONCE(a, b, c, d, e, f, g, h) \
	LEVEL(a), LEVEL(b), LEVEL(c), LEVEL(d), LEVEL(e), LEVEL(f), LEVEL(g), LEVEL(h)
#define TWICE(...) \
	{ ONCE(__VA_ARGS__), ONCE(__VA_ARGS__) }

const uint16_t *pack_thresholds(bool dither, int x, int y) {
	static const uint16_t nearest[PACK_LANES] = {127, 127, 127, 127, 127, 127, 127, 127};
	static const uint16_t ordered[PACK_LANES][2 * PACK_LANES] = {
		TWICE(0, 32, 8, 40, 2, 34, 10, 42),  TWICE(48, 16, 56, 24, 50, 18, 58, 26),
		TWICE(12, 44, 4, 36, 14, 46, 6, 38), TWICE(60, 28, 52, 20, 62, 30, 54, 22),
		TWICE(3, 35, 11, 43, 1, 33, 9, 41),  TWICE(51, 19, 59, 27, 49, 17, 57, 25),
		TWICE(15, 47, 7, 39, 13, 45, 5, 37), TWICE(63, 31, 55, 23, 61, 29, 53, 21),
	};
	return dither ? &ordered[y % PACK_LANES][x % PACK_LANES] : nearest;
}

static inline u16x8 load(const void *from) {
	u16x8 lanes;
	memcpy(&lanes, from, sizeof lanes);
	return lanes;
}

/* A whole vector is one store. Only a run's last one can be cut short. */
static inline void store(uint8_t *to, const void *vector, size_t vector_bytes, size_t room_bytes) {
	if (room_bytes >= vector_bytes) {
		memcpy(to, vector, vector_bytes);
	} else {
		memcpy(to, vector, room_bytes);
	}
}

static inline struct planes load_planes(const uint32_t *pixels) {
	u16x8 first = load(pixels), second = load(pixels + 4);
	u16x8 low = __builtin_shufflevector(first, second, 0, 2, 4, 6, 8, 10, 12, 14);
	u16x8 high = __builtin_shufflevector(first, second, 1, 3, 5, 7, 9, 11, 13, 15);
	return (struct planes){high & 0xff, low >> 8, low & 0xff};
}

/* (value × most + threshold) / 255, so 0 and 255 become 0 and `most` at any threshold. */
static inline u16x8 quantize(u16x8 value, uint16_t most, u16x8 thresholds) {
	u16x8 scaled = value * most + thresholds;
	return (scaled + 1 + (scaled >> 8)) >> 8;
}

/* The weights of BT.601, in 256ths. */
static inline u16x8 load_luma(const uint32_t *pixels) {
	struct planes planes = load_planes(pixels);
	return (planes.red * 77 + planes.green * 150 + planes.blue * 29 + 128) >> 8;
}

static uint32_t channel_most(struct channel channel) {
	return (1u << channel.bits) - 1;
}

static uint32_t spare_bits(const struct pixel_format *format) {
	return ~(channel_most(format->red) << format->red.shift |
	         channel_most(format->green) << format->green.shift |
	         channel_most(format->blue) << format->blue.shift);
}

static void pack_native(uint8_t *row, const struct pixel_format *format, const struct run *run) {
	pack_copy(row + 4 * run->x, run->pixels, run->count * sizeof *run->pixels);
}

/* Channels of 8 bits each, in 24 or 32. */
static void pack_bytes(uint8_t *row, const struct pixel_format *format, const struct run *run) {
	int red = format->red.shift, green = format->green.shift, blue = format->blue.shift;
	uint32_t spare = spare_bits(format);
	size_t pixel_bytes = format->bits / 8;
	uint8_t *to = row + pixel_bytes * run->x, *end = to + pixel_bytes * run->count;
	for (const uint32_t *from = run->pixels; to < end; from += 4, to += 4 * pixel_bytes) {
		u32x4 in = (u32x4)load(from);
		u32x4 out = (in >> 16 & 0xff) << red | (in >> 8 & 0xff) << green | (in & 0xff) << blue;
		if (pixel_bytes == 4) {
			out |= spare;
			store(to, &out, sizeof out, end - to);
		} else {
			u64x2 pairs = ((u64x2)out & 0xffffff) | (u64x2)out >> 32 << 24;
			store(to, &(uint64_t){pairs[0] | pairs[1] << 48}, 8, end - to);
			if (end - to > 8) {
				store(to + 8, &(uint32_t){pairs[1] >> 16}, 4, end - to - 8);
			}
		}
	}
}

static struct narrow_channel narrow_channel(struct channel channel) {
	return (struct narrow_channel){channel_most(channel), 1u << channel.shift};
}

/* Channels of 8 bits or fewer, in 8 or 16. */
static void pack_narrow(uint8_t *row, const struct pixel_format *format, const struct run *run) {
	const struct narrow_format narrow = {narrow_channel(format->red), narrow_channel(format->green),
	                                     narrow_channel(format->blue), spare_bits(format)};
	uint16_t packed[PACK_MAX_PIXELS];
	kernels->narrow(packed, run->pixels, run->count, &narrow, run->thresholds);
	if (format->bits == 16) {
		pack_copy(row + 2 * run->x, packed, run->count * sizeof *packed);
		return;
	}
	for (int i = 0; i < run->count; i += PACK_LANES) {
		u8x8 bytes = __builtin_convertvector(load(packed + i), u8x8);
		store(row + run->x + i, &bytes, sizeof bytes, run->count - i);
	}
}

static uint32_t place(uint32_t value, struct channel channel, uint32_t threshold) {
	return ((value & 0xff) * channel_most(channel) + threshold) / 255 << channel.shift;
}

/* Whatever else a driver's bitfields describe, such as 10 or 6 bits a channel in 32. */
static void pack_any(uint8_t *row, const struct pixel_format *format, const struct run *run) {
	size_t pixel_bytes = format->bits / 8;
	uint32_t spare = spare_bits(format);
	for (int i = 0; i < run->count; i++) {
		uint32_t in = run->pixels[i], threshold = run->thresholds[i % PACK_LANES];
		uint32_t out = place(in >> 16, format->red, threshold) |
		               place(in >> 8, format->green, threshold) |
		               place(in, format->blue, threshold) | spare;
		store(row + pixel_bytes * (run->x + i), &out, sizeof out, pixel_bytes);
	}
}

static void pack_gray(uint8_t *row, const struct pixel_format *format, const struct run *run) {
	for (int i = 0; i < run->count; i += PACK_LANES) {
		u8x8 bytes = __builtin_convertvector(load_luma(run->pixels + i), u8x8);
		store(row + run->x + i, &bytes, sizeof bytes, run->count - i);
	}
}

/* Eight lanes of 0 or 1 as eight bits. The product adds each byte into the top one, shifted. */
static unsigned gather_bits(u16x8 lanes, bool msb_first) {
	uint64_t bytes = (uint64_t) __builtin_convertvector(lanes, u8x8);
	return bytes * (msb_first ? 0x8040201008040201 : 0x0102040810204080) >> 56;
}

static void merge_bits(uint8_t *byte, uint8_t bits, uint8_t mask) {
	if (mask) {
		*byte = mask == 0xff ? bits : (*byte & ~mask) | (bits & mask);
	}
}

static void pack_mono(uint8_t *row, const struct pixel_format *format, const struct run *run) {
	u16x8 thresholds = load(run->thresholds);
	unsigned flip = format->one_is_black ? 0xff : 0, skip = run->x % 8;
	uint8_t *to = row + run->x / 8;
	for (int i = 0; i < run->count; i += 8, to++) {
		u16x8 white = quantize(load_luma(run->pixels + i), 1, thresholds);
		unsigned bits = gather_bits(white, format->msb_first) ^ flip;
		unsigned unused = 8 - MIN(run->count - i, 8);
		/* A run that starts inside a byte spills each group into the next one. */
		if (format->msb_first) {
			unsigned mask = 0xff << unused & 0xff;
			merge_bits(to, bits >> skip, mask >> skip);
			merge_bits(to + 1, bits << (8 - skip), mask << (8 - skip));
		} else {
			unsigned mask = 0xff >> unused;
			merge_bits(to, bits << skip, mask << skip);
			merge_bits(to + 1, bits >> (8 - skip), mask >> (8 - skip));
		}
	}
}

pack_function *pack_choose(const struct pixel_format *format) {
	if (format->model != COLOR_RGB) {
		return format->model == COLOR_GRAY ? pack_gray : pack_mono;
	}
	int widest = MAX(format->red.bits, MAX(format->green.bits, format->blue.bits));
	if (widest == 8 && format->red.bits + format->green.bits + format->blue.bits == 24) {
		return format_is_native(format) ? pack_native : pack_bytes;
	}
	return widest <= 8 && format->bits <= 16 ? pack_narrow : pack_any;
}

void pack_dim(uint32_t *to, const struct run *run, uint8_t level) {
	u16x8 half = load(pack_thresholds(false, 0, 0));
	for (int i = 0; i < run->count; i += 4) {
		u16x8 in = load(run->pixels + i);
		u32x4 out = (u32x4)(quantize(in & 0xff, level, half) | quantize(in >> 8, level, half) << 8);
		out |= 0xff000000;
		memcpy(to + i, &out, sizeof out);
	}
}

void pack_black_and_white(uint32_t *to, const struct run *run) {
	u16x8 thresholds = load(run->thresholds);
	for (int i = 0; i < run->count; i += PACK_LANES) {
		u16x8 low = -quantize(load_luma(run->pixels + i), 1, thresholds), high = low | 0xff00;
		u16x8 out[] = {__builtin_shufflevector(low, high, 0, 8, 1, 9, 2, 10, 3, 11),
		               __builtin_shufflevector(low, high, 4, 12, 5, 13, 6, 14, 7, 15)};
		memcpy(to + i, out, sizeof out);
	}
}

void pack_inks(uint32_t *to, const struct run *run, const struct palette *palette, bool dither) {
	uint32_t color = 0, pattern[PALETTE_PATTERN_PIXELS];
	for (int i = 0; i < run->count; i++) {
		uint32_t pixel = run->pixels[i] | 0xff000000;
		if (pixel != color) {
			color = pixel;
			pattern[0] = palette->inks[palette_nearest(palette, tone_of(color))];
			if (dither && pattern[0] != color) {
				palette_mix(palette, color, pattern);
			}
		}
		bool is_mixed = dither && pattern[0] != color;
		to[i] =
			pattern[is_mixed ? run->thresholds[i % PACK_LANES] * PALETTE_PATTERN_PIXELS / 256 : 0];
	}
}

void pack_finish(void) {
#ifdef __SSE2__
	_mm_sfence();
#endif
}
