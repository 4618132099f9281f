#pragma once

#include "base/worker.h"
#include "output/drm/buffer.h"
#include "output/drm/pipe.h"
#include "output/output.h"

/* One connector of a card. find.c chooses it, set_up.c gives it a mode, and drm.c runs it. */
struct drm_output {
	struct output base;
	struct output_request *request;
	struct drm_pipe pipe;
	struct drm_buffer buffers[2];
	int front; /* The buffer that is shown, or is about to be. */
	bool is_on, lacks_dirty_fb;
	struct event *flip_timeout; /* Pending while a flip is. */

	struct job job;
	int job_error;        /* An errno value, or 0. */
	int flip_error;       /* Why the job's modeset stands in for a flip, or 0. */
	struct region damage; /* For the job. */
};

/* NULL, with the request's failure set, if it can't. The connector must be usable. */
struct output *drm_output_create(struct output_request *request, struct drm_card *card,
                                 const drmModeConnector *connector);

/* Chooses the mode and the format, and makes the buffers. False with the request's failure set. */
bool drm_output_set_up(struct drm_output *drm, const drmModeConnector *connector);

/* Has the next frame go in the buffer that is not shown, or in the only one. */
void drm_output_select_back_buffer(struct drm_output *drm);

/* Whether that errno value, from a modeset or for a buffer, means that a lesser mode may work. */
bool drm_is_refusal(int error);
