#pragma once

#include "output/drm/card.h"
#include "output/framebuffer.h"
#include "output/mapping.h"

/* A dumb buffer that the card can show, mapped for us to write. */
struct drm_buffer {
	uint32_t handle, id;
	size_t stride_bytes;
	struct mapping mapping;
};

/*
 * For the layout's size and depth, with at least its stride. False, with errno set and nothing
 * left to finish, on failure.
 */
bool drm_buffer_init(struct drm_buffer *buffer, const struct drm_card *card,
                     const struct framebuffer *layout, uint32_t fourcc);

/* Safe when all zeros. */
void drm_buffer_finish(struct drm_buffer *buffer, const struct drm_card *card);
