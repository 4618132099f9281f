#include "output/drm/pipe.h"

const struct drm_pipe *drm_pipe_find(const struct drm_card *card, uint32_t object) {
	list_for_each(struct drm_pipe, pipe, &card->pipes, link) {
		if (pipe->connector == object || pipe->crtc == object || pipe->plane == object) {
			return pipe;
		}
	}
	return NULL;
}

static bool is_free(const struct drm_pipe *pipe, uint32_t object) {
	const struct drm_pipe *owner = drm_pipe_find(pipe->card, object);
	return !owner || owner->screen == pipe->screen;
}

/* The index of one that can drive the connector, or -1. Keeping the present one spares a blink. */
static int choose_crtc(const struct drm_pipe *pipe, const drmModeRes *resources,
                       const drmModeConnector *connector) {
	int chosen = -1;
	for (int i = 0; i < connector->count_encoders; i++) {
		drmModeEncoder *encoder = drmModeGetEncoder(pipe->card->fd, connector->encoders[i]);
		for (int crtc = 0; encoder && crtc < MIN(resources->count_crtcs, 32); crtc++) {
			bool drives_it = encoder->encoder_id == connector->encoder_id &&
			                 encoder->crtc_id == resources->crtcs[crtc];
			if (is_free(pipe, resources->crtcs[crtc]) &&
			    (drives_it || (chosen < 0 && encoder->possible_crtcs >> crtc & 1))) {
				chosen = crtc;
			}
		}
		drmModeFreeEncoder(encoder);
	}
	return chosen;
}

static uint32_t choose_plane(const struct drm_pipe *pipe, int crtc_index) {
	const struct drm_card *card = pipe->card;
	uint32_t chosen = 0;
	drmModePlaneRes *planes = drmModeGetPlaneResources(card->fd);
	for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
		drmModePlane *plane = drmModeGetPlane(card->fd, planes->planes[i]);
		if (plane && plane->possible_crtcs >> crtc_index & 1 && is_free(pipe, plane->plane_id) &&
		    drm_card_property(card, plane->plane_id, "type").value == DRM_PLANE_TYPE_PRIMARY &&
		    (!chosen || plane->crtc_id == pipe->crtc)) {
			chosen = plane->plane_id;
		}
		drmModeFreePlane(plane);
	}
	drmModeFreePlaneResources(planes);
	return chosen;
}

bool drm_pipe_init(struct drm_pipe *pipe, const drmModeConnector *connector,
                   struct failure *failure) {
	struct drm_card *card = pipe->card;
	pipe->connector = connector->connector_id;
	drmModeRes *resources = drmModeGetResources(card->fd);
	int index = resources ? choose_crtc(pipe, resources, connector) : -1;
	if (index >= 0) {
		pipe->crtc = resources->crtcs[index];
		pipe->plane = choose_plane(pipe, index);
	}
	drmModeFreeResources(resources);
	pipe->commits = card->atomic && pipe->plane ? &drm_atomic_commits : &drm_legacy_commits;
	if (pipe->commits == &drm_atomic_commits) {
		pipe->buffer_property = drm_card_property(card, pipe->plane, "FB_ID").id;
		pipe->damage_property = drm_card_property(card, pipe->plane, "FB_DAMAGE_CLIPS").id;
	}
	list_append(&card->pipes, &pipe->link);
	return pipe->crtc || failure_set(failure, FAILURE_UNUSABLE,
	                                 "%s has no free CRTC for that connector", card->path);
}

void drm_pipe_finish(struct drm_pipe *pipe) {
	list_remove(&pipe->link);
}

void drm_pipe_spare_others(struct drm_pipe *pipe) {
	pipe->spared_count = 0;
	list_for_each(struct drm_pipe, other, &pipe->card->pipes, link) {
		if (other->screen != pipe->screen && other->is_configured) {
			pipe->spared[pipe->spared_count++] = other->connector;
			pipe->spared[pipe->spared_count++] = other->crtc;
			pipe->spared[pipe->spared_count++] = other->plane;
		}
	}
}

int drm_pipe_format_index(const struct drm_pipe *pipe, uint32_t fourcc) {
	drmModePlane *plane = drmModeGetPlane(pipe->card->fd, pipe->plane);
	int index = plane ? (int)plane->count_formats - 1 : 0;
	while (plane && index >= 0 && plane->formats[index] != fourcc) {
		index--;
	}
	drmModeFreePlane(plane);
	return index;
}
