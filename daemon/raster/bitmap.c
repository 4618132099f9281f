#include "raster/bitmap.h"

#include <sys/mman.h>

#include "base/budget.h"
#include "raster/kernels/set.h"

#define HUGE_PAGE_BYTES (2 << 20)

/* Each page of a photo is used, so large pages waste nothing, and spare thousands of faults. */
static void ask_for_huge_pages(uint8_t *pixels, size_t bytes) {
	size_t skipped = -(uintptr_t)pixels % HUGE_PAGE_BYTES;
	if (bytes >= skipped + HUGE_PAGE_BYTES) {
		madvise(pixels + skipped, (bytes - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES,
		        MADV_HUGEPAGE);
	}
}

struct bitmap *bitmap_create(struct budget *budget, enum bitmap_format format, int width,
                             int height) {
	uint64_t stride_bytes =
		format == BITMAP_ARGB ? (uint64_t)width * sizeof(uint32_t) : (uint64_t)whole_vectors(width);
	uint64_t bytes = sizeof(struct bitmap) + stride_bytes * (uint64_t)height + MASK_SLACK_BYTES;
	struct bitmap *bitmap = bytes <= PTRDIFF_MAX ? budget_calloc(budget, 1, bytes) : NULL;
	if (bitmap) {
		*bitmap = (struct bitmap){.format = format,
		                          .width = width,
		                          .height = height,
		                          .stride_bytes = stride_bytes,
		                          .references = 1,
		                          .pixels = (uint8_t *)(bitmap + 1)};
		ask_for_huge_pages(bitmap->pixels, stride_bytes * height);
	}
	return bitmap;
}

struct bitmap *bitmap_ref(struct bitmap *bitmap) {
	if (bitmap) {
		bitmap->references++;
	}
	return bitmap;
}

void bitmap_unref(struct bitmap *bitmap) {
	if (bitmap && --bitmap->references == 0) {
		if (bitmap->release) {
			bitmap->release(bitmap);
		}
		budget_free(bitmap);
	}
}
