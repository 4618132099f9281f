#include "render/painter.h"

#include <sys/mman.h>

#include "render/bands.h"

static size_t strips_bytes(int width) {
	return sizeof(uint32_t) * 2 * BAND_MAX_ROWS * width;
}

bool painter_reserve(struct painter *painter, int width) {
	if (width <= painter->width) {
		return true;
	}
	void *strips =
		mmap(NULL, strips_bytes(width), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (strips == MAP_FAILED) {
		return false;
	}
	painter_finish(painter);
	painter->strips = strips;
	painter->width = width;
	return true;
}

void painter_finish(struct painter *painter) {
	if (painter->strips) {
		munmap(painter->strips, strips_bytes(painter->width));
	}
	*painter = (struct painter){.rasterizer = painter->rasterizer};
}

void painter_rest(const struct painter *painter) {
	if (painter->strips) {
		madvise(painter->strips, strips_bytes(painter->width), MADV_DONTNEED);
	}
}

struct surface painter_strip(const struct painter *painter, int index, struct box band) {
	return (struct surface){painter->strips + (size_t)index * BAND_MAX_ROWS * painter->width,
	                        box_width(band), band};
}
