/*
 * Pictures on a screen with a palette. Error diffusion makes each pixel depend on all before it,
 * so it is done once, over the whole picture, when that is added to a drawing. What is painted is
 * then a bitmap of inks, whose pixels depend neither on the band nor on what is drawn over it.
 */

#include <string.h>

#include "base/budget.h"
#include "raster/palette.h"
#include "raster/rasterizer.h"

/* The errors that wait for a pixel are kept in sixteenths. */
#define ERROR_UNIT 16
/* In a symbol, a pixel that is this much darker than those around it is part of a line. */
#define LINE_CONTRAST 11

static uint32_t with_channels(uint32_t pixel, int times, int over) {
	uint32_t result = pixel & 0xff000000;
	for (int shift = 0; shift < 24; shift += 8) {
		result |= MIN(((pixel >> shift & 0xff) * times + over / 2) / over, 255) << shift;
	}
	return result;
}

/* The rasterizer paints on opaque pixels alone, so alpha is what a white ground still adds. */
static bool find_alpha(struct bitmap *bitmap, const struct drawing *flat) {
	struct box bounds = flat->bounds;
	uint32_t *white = budget_alloc(flat->rasterizer->budget, bitmap->stride_bytes);
	for (int y = 0; white && y < bitmap->height; y++) {
		struct surface row = {
			white, bitmap->width, {bounds.x0, bounds.y0 + y, bounds.x1, bounds.y0 + y + 1}};
		surface_fill(&row, 0xffffffff);
		drawing_paint(flat, &row);
		uint32_t *pixels = bitmap_row(bitmap, y);
		for (int x = 0; x < bitmap->width; x++) {
			int alpha = CLAMP(255 - (int)(white[x] & 0xff) + (int)(pixels[x] & 0xff), 0, 255);
			pixels[x] = alpha ? (with_channels(pixels[x], 255, alpha) & 0xffffff) | (uint32_t)alpha
			                                                                            << 24
			                  : 0;
		}
	}
	bool found = white;
	budget_free(white);
	return found;
}

/* The screen's pixels of a rectangle, not premultiplied. NULL if it has none, or after a fault. */
static struct bitmap *flatten(struct drawing *drawing, const struct pen *pen, struct rect rect,
                              struct box *bounds) {
	struct drawing flat;
	drawing_init(&flat, drawing->rasterizer, drawing->screen);
	struct pen solid = *pen;
	solid.opacity = 1;
	drawing_add_rect(&flat, &solid, rect, 0, 0, FALLOFF_LINEAR);
	*bounds = flat.bounds;
	struct bitmap *bitmap = NULL;
	if (!flat.fault && !box_empty(*bounds)) {
		bitmap = bitmap_create(drawing->rasterizer->budget, BITMAP_ARGB, box_width(*bounds),
		                       box_height(*bounds));
		flat.fault = bitmap ? DRAWING_OK : DRAWING_NO_MEMORY;
	}
	if (bitmap) {
		struct surface surface = {bitmap_row(bitmap, 0), bitmap->stride_bytes / 4, *bounds};
		surface_fill(&surface, 0xff000000);
		drawing_paint(&flat, &surface);
		bitmap->opaque = box_contains(flat.opaque, *bounds);
		flat.fault = bitmap->opaque || find_alpha(bitmap, &flat) ? DRAWING_OK : DRAWING_NO_MEMORY;
	}
	drawing->fault = drawing->fault ?: flat.fault;
	drawing_finish(&flat);
	return bitmap;
}

static void spread(struct tone *to, struct tone error, int sixteenths) {
	to->luma += error.luma * sixteenths;
	to->blue += error.blue * sixteenths;
	to->red += error.red * sixteenths;
}

static int whole_units(int error) {
	return (error + (error < 0 ? -ERROR_UNIT : ERROR_UNIT) / 2) / ERROR_UNIT;
}

/* A pixel that is an ink already stays, and takes no error, so flat areas and lettering are clean.
 */
static bool is_ink(const struct palette *palette, uint32_t pixel) {
	for (int i = 0; i < palette->count; i++) {
		if (palette->inks[i] == (pixel | 0xff000000)) {
			return true;
		}
	}
	return false;
}

/* Floyd and Steinberg's weights. Rows go both ways by turns, or else the dots would form streaks.
 */
static void diffuse_row(const struct palette *palette, uint32_t *pixels, int width, int step,
                        struct tone *here, struct tone *below) {
	for (int x = step > 0 ? 0 : width - 1; x >= 0 && x < width; x += step) {
		uint32_t pixel = pixels[x], alpha = pixel >> 24;
		if (alpha && !is_ink(palette, pixel)) {
			struct tone error = {whole_units(here[x].luma), whole_units(here[x].blue),
			                     whole_units(here[x].red)};
			pixel = palette->inks[palette_take(palette, tone_of(pixel), &error)];
			spread(&here[x + step], error, 7);
			spread(&below[x - step], error, 3);
			spread(&below[x], error, 5);
			spread(&below[x + step], error, 1);
		}
		pixels[x] =
			alpha == 255 ? pixel : (with_channels(pixel, alpha, 255) & 0xffffff) | alpha << 24;
	}
}

/* Turns a flattened bitmap into inks, and adds it. It takes over the bitmap, which may be NULL. */
static void add_diffused(struct drawing *drawing, const struct pen *pen, struct bitmap *bitmap,
                         struct box bounds) {
	size_t row = box_width(bounds) + 2;
	struct tone *errors =
		bitmap ? budget_calloc(drawing->rasterizer->budget, 2 * row, sizeof *errors) : NULL;
	if (errors) {
		for (int y = 0; y < bitmap->height; y++) {
			struct tone *here = errors + y % 2 * row, *below = errors + (y + 1) % 2 * row;
			memset(below, 0, row * sizeof *below);
			diffuse_row(drawing->palette, bitmap_row(bitmap, y), bitmap->width, y % 2 ? -1 : 1,
			            here + 1, below + 1);
		}
		struct pen placed = drawing_pen(drawing, 0);
		placed.opacity = pen->opacity;
		placed.paint = (struct paint){
			PAINT_BITMAP,
			.texture = {bitmap, matrix_translation(bounds.x0, bounds.y0), .nearest = true}};
		drawing_add_rect(drawing, &placed, rect_from_box(bounds), 0, 0, FALLOFF_LINEAR);
	} else if (bitmap) {
		drawing->fault = DRAWING_NO_MEMORY;
	}
	budget_free(errors);
	bitmap_unref(bitmap);
}

void drawing_add_picture(struct drawing *drawing, const struct pen *pen, struct rect rect) {
	if (!drawing->palette || !drawing->palette->diffuses || drawing->fault) {
		drawing_add_rect(drawing, pen, rect, 0, 0, FALLOFF_LINEAR);
		return;
	}
	struct box bounds;
	struct bitmap *bitmap = flatten(drawing, pen, rect, &bounds);
	add_diffused(drawing, pen, bitmap, bounds);
}

/* -1 outside the symbol. */
static int luma_at(const struct bitmap *bitmap, int x, int y) {
	bool within = x >= 0 && y >= 0 && x < bitmap->width && y < bitmap->height;
	uint32_t pixel = within ? ((const uint32_t *)bitmap_row(bitmap, y))[x] : 0;
	return pixel >> 31 ? tone_of(pixel).luma : -1;
}

/* Pushes the middle tones apart, since a few dots cannot tell them. */
static uint32_t harden(const struct palette *palette, uint32_t pixel) {
	if (!palette->has_colors) {
		int luma = tone_of(pixel).luma;
		return 0xff000000 |
		       0x010101 * (palette->count > 2 ? luma : CLAMP((luma - 85) * 255 / 70, 0, 255));
	}
	uint32_t result = 0xff000000;
	for (int shift = 0; shift < 24; shift += 8) {
		result |= CLAMP(((int)(pixel >> shift & 0xff) - 70) * 255 / 115, 0, 255) << shift;
	}
	return result;
}

static uint32_t symbol_pixel(const struct palette *palette, const struct bitmap *from, int x, int y,
                             uint32_t outline) {
	int luma = luma_at(from, x, y), reach = 1 + MIN(from->height / 48, 2), sum = 0, count = 0;
	if (luma < 0) {
		return 0;
	}
	for (int i = -reach; i <= reach; i++) {
		int across = luma_at(from, x + i, y), down = luma_at(from, x, y + i);
		if (across < 0 || down < 0) {
			return outline;
		}
		sum += across + down;
		count += 2;
	}
	return (luma + LINE_CONTRAST) * count < sum && palette->count < PALETTE_MAX_INKS
	           ? palette->inks[0]
	           : harden(palette, ((const uint32_t *)bitmap_row(from, y))[x]);
}

void drawing_add_symbol(struct drawing *drawing, const struct pen *pen, struct rect rect,
                        uint32_t color) {
	const struct palette *palette = drawing->palette;
	if (!palette || pen->opacity < 0.99 || drawing->fault) {
		drawing_add_rect(drawing, pen, rect, 0, 0, FALLOFF_LINEAR);
		return;
	}
	struct box bounds;
	struct bitmap *from = flatten(drawing, pen, rect, &bounds);
	struct bitmap *to =
		from ? bitmap_create(drawing->rasterizer->budget, BITMAP_ARGB, from->width, from->height)
			 : NULL;
	drawing->fault = from && !to ? DRAWING_NO_MEMORY : drawing->fault;
	uint32_t outline = palette->inks[palette_nearest(palette, tone_of(color))];
	for (int y = 0; to && y < to->height; y++) {
		for (int x = 0; x < to->width; x++) {
			((uint32_t *)bitmap_row(to, y))[x] = symbol_pixel(palette, from, x, y, outline);
		}
	}
	bitmap_unref(from);
	add_diffused(drawing, pen, to, bounds);
}
