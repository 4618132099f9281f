#include "output/drm/mode.h"

#include <string.h>

#include "output/output.h"

/* The earlier a term is, the more it counts. */
static double rank_mode(const drmModeModeInfo *mode, const struct display_options *options) {
	bool has_size = mode->hdisplay == options->width && mode->vdisplay == options->height;
	double error_hz = fabs(drm_mode_refresh_hz(mode) - options->refresh_hz);
	bool has_rate = has_size && error_hz <= 0.5;
	bool progressive = !(mode->flags & DRM_MODE_FLAG_INTERLACE);
	if (has_rate) {
		/* The error tells 59.94 from 60. */
		return 32 + progressive - error_hz;
	}
	return 8 * has_size + 4 * !!(mode->type & DRM_MODE_TYPE_USERDEF) +
	       2 * !!(mode->type & DRM_MODE_TYPE_PREFERRED) + progressive;
}

/* The kernel lists larger and faster modes first, so of equals the first is taken. */
const drmModeModeInfo *drm_mode_choose(const drmModeConnector *connector,
                                       const struct display_options *options,
                                       uint32_t refused_clock_khz) {
	const drmModeModeInfo *best = NULL;
	for (int i = 0; i < connector->count_modes; i++) {
		const drmModeModeInfo *mode = &connector->modes[i];
		if ((!refused_clock_khz || mode->clock < refused_clock_khz) &&
		    (!best || rank_mode(mode, options) > rank_mode(best, options))) {
			best = mode;
		}
	}
	return best;
}

double drm_mode_refresh_hz(const drmModeModeInfo *mode) {
	int fields = mode->flags & DRM_MODE_FLAG_INTERLACE ? 2 : 1;
	double hz = mode->clock * 1e3 * fields / MAX((double)mode->htotal * mode->vtotal, 1);
	/* Panels with a memory of their own have no pixel clock, and report a token one. */
	return hz >= 20 && hz <= 1000 ? hz : OUTPUT_DEFAULT_HZ;
}

bool drm_mode_equal(const drmModeModeInfo *a, const drmModeModeInfo *b) {
	return memcmp(a, b, offsetof(drmModeModeInfo, type)) == 0;
}
