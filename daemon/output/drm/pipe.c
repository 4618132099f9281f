#include "output/drm/pipe.h"

/* The index of one that can drive the connector, or -1. Keeping the present one spares a blink. */
static int choose_crtc(int fd, const drmModeRes *resources, const drmModeConnector *connector) {
	int chosen = -1;
	for (int i = 0; i < connector->count_encoders; i++) {
		drmModeEncoder *encoder = drmModeGetEncoder(fd, connector->encoders[i]);
		for (int crtc = 0; encoder && crtc < MIN(resources->count_crtcs, 32); crtc++) {
			bool drives_it = encoder->encoder_id == connector->encoder_id &&
			                 encoder->crtc_id == resources->crtcs[crtc];
			if (drives_it || (chosen < 0 && encoder->possible_crtcs >> crtc & 1)) {
				chosen = crtc;
			}
		}
		drmModeFreeEncoder(encoder);
	}
	return chosen;
}

static uint32_t choose_plane(const struct drm_card *card, uint32_t crtc, int crtc_index) {
	uint32_t chosen = 0;
	drmModePlaneRes *planes = drmModeGetPlaneResources(card->fd);
	for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
		drmModePlane *plane = drmModeGetPlane(card->fd, planes->planes[i]);
		if (plane && plane->possible_crtcs >> crtc_index & 1 &&
		    drm_card_property(card, plane->plane_id, "type").value == DRM_PLANE_TYPE_PRIMARY &&
		    (!chosen || plane->crtc_id == crtc)) {
			chosen = plane->plane_id;
		}
		drmModeFreePlane(plane);
	}
	drmModeFreePlaneResources(planes);
	return chosen;
}

bool drm_pipe_init(struct drm_pipe *pipe, const struct drm_card *card,
                   const drmModeConnector *connector, const drmModeModeInfo *mode,
                   struct failure *failure) {
	*pipe = (struct drm_pipe){card, &drm_legacy_commits, connector->connector_id, .mode = *mode};
	drmModeRes *resources = drmModeGetResources(card->fd);
	int index = resources ? choose_crtc(card->fd, resources, connector) : -1;
	if (index >= 0) {
		pipe->crtc = resources->crtcs[index];
		pipe->plane = choose_plane(card, pipe->crtc, index);
	}
	drmModeFreeResources(resources);
	if (card->atomic && pipe->plane) {
		pipe->commits = &drm_atomic_commits;
		pipe->buffer_property = drm_card_property(card, pipe->plane, "FB_ID").id;
		pipe->damage_property = drm_card_property(card, pipe->plane, "FB_DAMAGE_CLIPS").id;
	}
	return pipe->crtc ||
	       failure_set(failure, FAILURE_UNUSABLE, "%s has no CRTC for that connector", card->path);
}

bool drm_pipe_takes_format(const struct drm_pipe *pipe, uint32_t fourcc) {
	drmModePlane *plane = drmModeGetPlane(pipe->card->fd, pipe->plane);
	bool takes = !plane; /* Then only trying can tell. */
	for (uint32_t i = 0; plane && i < plane->count_formats; i++) {
		takes |= plane->formats[i] == fourcc;
	}
	drmModeFreePlane(plane);
	return takes;
}
