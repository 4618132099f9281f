#include <errno.h>

#include "output/drm/pipe.h"

struct commit {
	struct drm_card *card;
	drmModeAtomicReq *request;
	uint32_t blob; /* A mode, or damage. */
	bool failed;
};

static struct commit commit_begin(const struct drm_pipe *pipe) {
	drmModeAtomicReq *request = drmModeAtomicAlloc();
	return (struct commit){pipe->card, request, .failed = !request};
}

/* A property that the driver lacks is left out. */
static void set_by_id(struct commit *commit, uint32_t object, uint32_t property, uint64_t value) {
	if (property && !commit->failed) {
		commit->failed = drmModeAtomicAddProperty(commit->request, object, property, value) < 0;
	}
}

static void set(struct commit *commit, uint32_t object, const char *name, uint64_t value) {
	set_by_id(commit, object, drm_card_property(commit->card, object, name).id, value);
}

static uint32_t attach_blob(struct commit *commit, const void *data, size_t bytes) {
	commit->failed |= drmModeCreatePropertyBlob(commit->card->fd, data, bytes, &commit->blob) < 0;
	return commit->blob;
}

static bool commit_end(struct commit *commit, uint32_t flags) {
	int fd = commit->card->fd;
	bool done =
		!commit->failed && drmModeAtomicCommit(fd, commit->request, flags, commit->card) == 0;
	int cause = errno;
	if (commit->blob) {
		drmModeDestroyPropertyBlob(fd, commit->blob);
	}
	drmModeAtomicFree(commit->request);
	errno = cause;
	return done;
}

static bool is_ours(const struct drm_pipe *pipe, uint32_t object) {
	for (int i = 0; i < pipe->spared_count; i++) {
		if (pipe->spared[i] == object) {
			return true;
		}
	}
	return object == pipe->connector || object == pipe->crtc || object == pipe->plane;
}

/* Whatever the last master left on would stay: its cursor, its overlays, its other monitors. */
static void disable_others(struct commit *commit, const struct drm_pipe *pipe) {
	drmModeRes *resources = drmModeGetResources(pipe->card->fd);
	for (int i = 0; resources && i < resources->count_connectors; i++) {
		if (!is_ours(pipe, resources->connectors[i])) {
			set(commit, resources->connectors[i], "CRTC_ID", 0);
		}
	}
	for (int i = 0; resources && i < resources->count_crtcs; i++) {
		if (!is_ours(pipe, resources->crtcs[i])) {
			set(commit, resources->crtcs[i], "ACTIVE", false);
			set(commit, resources->crtcs[i], "MODE_ID", 0);
		}
	}
	drmModeFreeResources(resources);
	drmModePlaneRes *planes = drmModeGetPlaneResources(pipe->card->fd);
	for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
		if (!is_ours(pipe, planes->planes[i])) {
			set(commit, planes->planes[i], "CRTC_ID", 0);
			set(commit, planes->planes[i], "FB_ID", 0);
		}
	}
	drmModeFreePlaneResources(planes);
}

static void fill_crtc_with_plane(struct commit *commit, const struct drm_pipe *pipe) {
	uint64_t width = pipe->mode.hdisplay, height = pipe->mode.vdisplay;
	set(commit, pipe->plane, "CRTC_ID", pipe->crtc);
	set(commit, pipe->plane, "CRTC_X", 0);
	set(commit, pipe->plane, "CRTC_Y", 0);
	set(commit, pipe->plane, "CRTC_W", width);
	set(commit, pipe->plane, "CRTC_H", height);
	set(commit, pipe->plane, "SRC_X", 0);
	set(commit, pipe->plane, "SRC_Y", 0);
	set(commit, pipe->plane, "SRC_W", width << 16);
	set(commit, pipe->plane, "SRC_H", height << 16);
	set(commit, pipe->plane, "rotation", DRM_MODE_ROTATE_0);
}

static bool commit_mode(const struct drm_pipe *pipe, uint32_t buffer, uint32_t flags) {
	struct commit commit = commit_begin(pipe);
	disable_others(&commit, pipe);
	set(&commit, pipe->connector, "CRTC_ID", pipe->crtc);
	set(&commit, pipe->connector, "link-status", DRM_MODE_LINK_STATUS_GOOD);
	set(&commit, pipe->crtc, "MODE_ID", attach_blob(&commit, &pipe->mode, sizeof pipe->mode));
	set(&commit, pipe->crtc, "ACTIVE", true);
	fill_crtc_with_plane(&commit, pipe);
	set_by_id(&commit, pipe->plane, pipe->buffer_property, buffer);
	return commit_end(&commit, DRM_MODE_ATOMIC_ALLOW_MODESET | flags);
}

static bool atomic_test(const struct drm_pipe *pipe, uint32_t buffer) {
	return commit_mode(pipe, buffer, DRM_MODE_ATOMIC_TEST_ONLY);
}

static bool atomic_modeset(const struct drm_pipe *pipe, uint32_t buffer) {
	return commit_mode(pipe, buffer, 0);
}

static bool atomic_flip(const struct drm_pipe *pipe, uint32_t buffer, const struct region *damage) {
	struct commit commit = commit_begin(pipe);
	set_by_id(&commit, pipe->plane, pipe->buffer_property, buffer);
	if (pipe->damage_property && damage->count) {
		struct drm_mode_rect clips[REGION_MAX_BOXES];
		for (int i = 0; i < damage->count; i++) {
			struct box box = damage->boxes[i];
			clips[i] = (struct drm_mode_rect){box.x0, box.y0, box.x1, box.y1};
		}
		set_by_id(&commit, pipe->plane, pipe->damage_property,
		          attach_blob(&commit, clips, damage->count * sizeof *clips));
	}
	return commit_end(&commit, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT);
}

static bool atomic_power_off(const struct drm_pipe *pipe) {
	struct commit commit = commit_begin(pipe);
	set(&commit, pipe->crtc, "ACTIVE", false);
	return commit_end(&commit, DRM_MODE_ATOMIC_ALLOW_MODESET);
}

const struct drm_commits drm_atomic_commits = {atomic_test, atomic_modeset, atomic_flip,
                                               atomic_power_off};
