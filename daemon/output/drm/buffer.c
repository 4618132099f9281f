#include "output/drm/buffer.h"

#include <errno.h>

static bool allocate(struct drm_buffer *buffer, int fd, const struct framebuffer *layout,
                     uint32_t fourcc) {
	int bits = layout->format.bits;
	uint32_t columns = (layout->stride_bytes * 8 + bits - 1) / bits, pitch;
	uint64_t bytes, offset;
	if (drmModeCreateDumbBuffer(fd, columns, layout->height, bits, 0, &buffer->handle, &pitch,
	                            &bytes) < 0) {
		return false;
	}
	buffer->stride_bytes = pitch;
	uint32_t handles[4] = {buffer->handle}, pitches[4] = {pitch}, offsets[4] = {0};
	return drmModeAddFB2(fd, layout->width, layout->height, fourcc, handles, pitches, offsets,
	                     &buffer->id, 0) == 0 &&
	       drmModeMapDumbBuffer(fd, buffer->handle, &offset) == 0 &&
	       mapping_open(&buffer->mapping, fd, (off_t)offset, bytes);
}

bool drm_buffer_init(struct drm_buffer *buffer, const struct drm_card *card,
                     const struct framebuffer *layout, uint32_t fourcc) {
	*buffer = (struct drm_buffer){0};
	if (!allocate(buffer, card->fd, layout, fourcc)) {
		int cause = errno;
		drm_buffer_finish(buffer, card);
		errno = cause;
		return false;
	}
	return true;
}

void drm_buffer_finish(struct drm_buffer *buffer, const struct drm_card *card) {
	mapping_close(&buffer->mapping);
	if (buffer->id) {
		drmModeRmFB(card->fd, buffer->id);
	}
	if (buffer->handle) {
		drmModeDestroyDumbBuffer(card->fd, buffer->handle);
	}
	*buffer = (struct drm_buffer){0};
}
