#pragma once

#include "output/framebuffer.h"
#include "raster/region.h"

/*
 * Stands between frames and a panel for which any update is slow and flashes. A frame is written
 * here, and only the bytes that differ from what the panel has go on. All zeros is unused.
 */
struct shadow {
	struct framebuffer next;
	uint8_t *sent; /* Laid out as `next` is. */
	bool knows_panel;
};

/* For a framebuffer of that size and format. False when out of memory. */
bool shadow_init(struct shadow *shadow, const struct framebuffer *layout);
void shadow_finish(struct shadow *shadow);

/* Narrows a frame's damage to what has changed, and takes that for sent. */
void shadow_find_changes(struct shadow *shadow, struct region *damage);

/* Stores those parts of the frame. */
void shadow_copy(const struct shadow *shadow, const struct framebuffer *to,
                 const struct region *region);
