#include "output/framebuffer.h"
#include "output/pack.h"

static uint32_t widen(uint32_t word, struct channel channel) {
	uint32_t most = (1u << channel.bits) - 1;
	return ((word >> channel.shift & most) * 255 + most / 2) / most;
}

/* The colour of a row's first pixel. */
static uint32_t unpack(const uint8_t *row, const struct pixel_format *format) {
	uint32_t word = row[0] | row[1] << 8 | row[2] << 16 | (uint32_t)row[3] << 24;
	switch (format->model) {
	case COLOR_MONO:
		return (word >> (format->msb_first ? 7 : 0) & 1) != format->one_is_black ? 0xffffff : 0;
	case COLOR_GRAY:
		return row[0] * 0x010101u;
	default:
		return widen(word, format->red) << 16 | widen(word, format->green) << 8 |
		       widen(word, format->blue);
	}
}

void framebuffer_preview(const struct pixel_format *format, const struct conversion *conversion,
                         const struct surface *strip, const struct surface *panel) {
	struct framebuffer full = {(uint8_t *)panel->pixels,
	                           panel->stride_pixels * sizeof *panel->pixels, panel->area.x1,
	                           panel->area.y1, FORMAT_XRGB8888};
	struct mix whole = mix_of_one(*strip);
	framebuffer_write(&full, conversion, &whole);
	struct box box = framebuffer_place(&full, conversion, strip->area);
	bool dither = conversion->dither && !conversion->palette;
	pack_function *pack = pack_choose(format);
	for (int y = box.y0; !format_is_native(format) && y < box.y1; y++) {
		for (int x = box.x0; x < box.x1; x++) {
			uint32_t *pixel = surface_at(panel, x, y), group[PACK_LANES] = {*pixel};
			uint8_t packed[4] = {0};
			pack(packed, format, &(struct run){group, 0, 1, pack_thresholds(dither, x, y)});
			*pixel = unpack(packed, format);
		}
	}
}
