#include "text/glyph.h"

#include FT_FONT_FORMATS_H
#include FT_OUTLINE_H
#include <string.h>

#include "images/blur.h"
#include "images/downscaler.h"

/* Colour glyphs that are made of outlines are enlarged from this size. */
#define LARGEST_PICTURE_SIZE 512

/* A colour glyph costs more, since it is a PNG that must be decoded and scaled. */
#define PICTURE_COST 12

#define SLANT 0.2
#define EMBOLDENING_EM 0.035
#define SHADOW_BLUR_EM 0.08

/* A shadow starts from thickened strokes, since blurring would leave little of a thin one. */
#define SHADOW_GAIN 2

struct glyph_key {
	uint32_t face, id, size_64ths;
	uint8_t phase, mono, synthesis, shadow;
};

void glyph_finish(void *entry) {
	bitmap_unref(((struct glyph *)entry)->bitmap);
}

void glyph_synthesize(const struct glyph_request *request, FT_Outline *outline, double em) {
	if (request->synthesis & GLYPH_EMBOLDENED) {
		FT_Outline_EmboldenXY(outline, lround(EMBOLDENING_EM * em), 0);
	}
	if (request->synthesis & GLYPH_SLANTED) {
		FT_Outline_Transform(outline, &(FT_Matrix){0x10000, lround(SLANT * 0x10000), 0, 0x10000});
	}
}

static FT_Int32 load_flags(const struct glyph_request *request) {
	if (FT_HAS_COLOR(request->face->freetype)) {
		return FT_LOAD_COLOR | FT_LOAD_NO_HINTING;
	}
	if (request->size > GLYPH_SMALL_SIZE || request->shadow) {
		return FT_LOAD_NO_BITMAP | FT_LOAD_NO_HINTING;
	}
	/* Light hinting moves points up and down only, so spacing stays as it was designed. */
	FT_Int32 target = request->mono ? FT_LOAD_TARGET_MONO : FT_LOAD_TARGET_LIGHT;
	/* A CFF font's own hints leave upright stems off the grid, and Debian's Inter has none. */
	bool cff = strcmp(FT_Get_Font_Format(request->face->freetype), "CFF") == 0;
	return FT_LOAD_NO_BITMAP | target | (cff ? FT_LOAD_FORCE_AUTOHINT : 0);
}

static const uint8_t *source_row(const FT_Bitmap *source, int y) {
	return source->buffer + (ptrdiff_t)y * source->pitch;
}

static bool copy_mask(struct budget *budget, struct glyph *glyph, const FT_Bitmap *source) {
	struct bitmap *mask = bitmap_create(budget, BITMAP_MASK, source->width, source->rows);
	for (int y = 0; mask && y < mask->height; y++) {
		const uint8_t *from = source_row(source, y);
		uint8_t *to = bitmap_row(mask, y);
		if (source->pixel_mode == FT_PIXEL_MODE_GRAY) {
			memcpy(to, from, mask->width);
			continue;
		}
		for (int x = 0; x < mask->width; x++) {
			to[x] = from[x / 8] & 0x80 >> x % 8 ? 255 : 0;
		}
	}
	return (glyph->bitmap = mask);
}

static bool copy_shadow(struct budget *budget, struct glyph *glyph, const FT_Bitmap *source,
                        double size) {
	int radius = MAX(lround(SHADOW_BLUR_EM * size), 1), margin = blur_reach(radius);
	glyph->bitmap =
		bitmap_create(budget, BITMAP_ARGB, source->width + 2 * margin, source->rows + 2 * margin);
	if (!glyph->bitmap) {
		return false;
	}
	for (unsigned y = 0; y < source->rows; y++) {
		uint32_t *to = (uint32_t *)bitmap_row(glyph->bitmap, y + margin) + margin;
		for (unsigned x = 0; x < source->width; x++) {
			to[x] = (uint32_t)MIN(source_row(source, y)[x] * SHADOW_GAIN, 255) << 24;
		}
	}
	glyph->left -= margin;
	glyph->top -= margin;
	glyph->scale = 1;
	return blur_bitmap(glyph->bitmap, radius, budget);
}

static bool copy_picture(struct budget *budget, struct glyph *glyph, const FT_Bitmap *source,
                         double scale) {
	double shrink = fmin(scale, 1);
	int width = source->width, height = source->rows;
	struct image_view view = {
		{0, 0, width, height}, MAX(lround(width * shrink), 1), MAX(lround(height * shrink), 1)};
	struct downscaler *downscaler =
		downscaler_create(budget, &view, width, height, ORIENTATION_UPRIGHT);
	if (!downscaler) {
		return false;
	}
	for (int y = 0; y < height; y++) {
		downscaler_add_row(downscaler, (const uint32_t *)source_row(source, y));
	}
	glyph->bitmap = downscaler_result(downscaler);
	downscaler_destroy(downscaler);
	glyph->left = lround(glyph->left * shrink);
	glyph->top = lround(glyph->top * shrink);
	glyph->scale = fmax(scale, 1);
	return true;
}

/* A glyph that FreeType cannot make stays blank: only running out of memory is a failure. */
static bool render(struct budget *budget, struct glyph *glyph,
                   const struct glyph_request *request) {
	FT_Face freetype = request->face->freetype;
	FT_GlyphSlot slot = freetype->glyph;
	double size = FT_IS_SCALABLE(freetype) ? fmin(request->size, LARGEST_PICTURE_SIZE)
	                                       : MAX(freetype->size->metrics.y_ppem, 1);
	typeface_set_size(request->face, size);
	if (FT_Load_Glyph(freetype, request->id, load_flags(request))) {
		return true;
	}
	glyph->advance = lround(slot->advance.x / 64.0 * request->size / size);
	if (slot->format == FT_GLYPH_FORMAT_OUTLINE) {
		glyph_synthesize(request, &slot->outline, size * 64);
		FT_Outline_Translate(&slot->outline, request->phase * 64 / GLYPH_PHASES, 0);
		if (FT_Render_Glyph(slot, request->mono ? FT_RENDER_MODE_MONO : FT_RENDER_MODE_NORMAL)) {
			return true;
		}
	}
	if (!slot->bitmap.width || !slot->bitmap.rows) {
		return true;
	}
	glyph->left = slot->bitmap_left;
	glyph->top = -slot->bitmap_top;
	switch (slot->bitmap.pixel_mode) {
	case FT_PIXEL_MODE_BGRA:
		return copy_picture(budget, glyph, &slot->bitmap, request->size / size);
	case FT_PIXEL_MODE_GRAY:
		return request->shadow ? copy_shadow(budget, glyph, &slot->bitmap, size)
		                       : copy_mask(budget, glyph, &slot->bitmap);
	case FT_PIXEL_MODE_MONO:
		return copy_mask(budget, glyph, &slot->bitmap);
	default:
		return true;
	}
}

struct glyph *glyph_get(struct fonts *fonts, const struct glyph_request *request) {
	struct glyph_key head = {
		request->face->serial, request->id,   (uint32_t)(request->size * 64 + 0.5),
		request->phase,        request->mono, request->synthesis,
		request->shadow};
	struct cache_key key = {&head, sizeof head};
	struct glyph *glyph = cache_find(&fonts->glyphs, &key);
	if (glyph || !(glyph = cache_add(&fonts->glyphs, &key, sizeof *glyph))) {
		return glyph;
	}
	if (!render(fonts->budget, glyph, request)) {
		cache_discard(&glyph->entry);
		return NULL;
	}
	if (glyph->bitmap) {
		glyph->entry.bytes +=
			sizeof *glyph->bitmap + glyph->bitmap->stride_bytes * glyph->bitmap->height;
	}
	fonts->render_cost += FT_HAS_COLOR(request->face->freetype) ? PICTURE_COST
	                      : request->size > GLYPH_SMALL_SIZE    ? 2
	                                                            : 1;
	fonts->rendered_bytes += glyph->entry.bytes;
	return glyph;
}
