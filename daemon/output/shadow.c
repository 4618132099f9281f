#include "output/shadow.h"

#include <stdlib.h>
#include <string.h>

bool shadow_init(struct shadow *shadow, const struct framebuffer *layout) {
	*shadow = (struct shadow){*layout};
	size_t stride = shadow->next.stride_bytes = format_row_bytes(&layout->format, layout->width);
	shadow->next.pixels = calloc(2 * (size_t)layout->height, stride);
	shadow->sent = shadow->next.pixels ? shadow->next.pixels + layout->height * stride : NULL;
	return shadow->next.pixels;
}

void shadow_finish(struct shadow *shadow) {
	free(shadow->next.pixels);
	*shadow = (struct shadow){0};
}

/* The pixels of a box that are in bytes that differ. */
static struct box find_change(const struct shadow *shadow, struct box box) {
	const struct framebuffer *next = &shadow->next;
	int bits = next->format.bits;
	struct box change = {0};
	for (int y = box.y0; y < box.y1; y++) {
		const uint8_t *new = next->pixels + y * next->stride_bytes;
		const uint8_t *old = shadow->sent + y * next->stride_bytes;
		int start = box.x0 * bits / 8, end = format_row_bytes(&next->format, box.x1);
		while (start < end && new[start] == old[start]) {
			start++;
		}
		while (start < end && new[end - 1] == old[end - 1]) {
			end--;
		}
		if (start < end) {
			struct box row = {start * 8 / bits, y, (end * 8 + bits - 1) / bits, y + 1};
			change = box_union(change, box_intersect(row, box));
		}
	}
	return change;
}

void shadow_find_changes(struct shadow *shadow, struct region *damage) {
	struct region changes = {0};
	for (int i = 0; i < damage->count && shadow->knows_panel; i++) {
		region_add(&changes, find_change(shadow, damage->boxes[i]));
	}
	*damage = shadow->knows_panel ? changes : *damage;
	shadow->knows_panel = true;
	struct framebuffer sent = shadow->next;
	sent.pixels = shadow->sent;
	shadow_copy(shadow, &sent, damage);
}

void shadow_copy(const struct shadow *shadow, const struct framebuffer *to,
                 const struct region *region) {
	const struct framebuffer *from = &shadow->next;
	for (const struct box *box = region->boxes; box < region->boxes + region->count; box++) {
		int start = box->x0 * from->format.bits / 8, end = format_row_bytes(&from->format, box->x1);
		for (int y = box->y0; y < box->y1; y++) {
			memcpy(to->pixels + y * to->stride_bytes + start,
			       from->pixels + y * from->stride_bytes + start, end - start);
		}
	}
}
