#include "output/drm/drm.h"

#include <errno.h>
#include <event2/event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "output/drm/connector.h"
#include "output/drm/mode.h"

/* Longer than a refresh of electronic paper. */
#define FLIP_TIMEOUT_SECONDS 10

_Static_assert(REGION_MAX_BOXES <= DRM_MODE_FB_DIRTY_MAX_CLIPS, "DirtyFB takes a whole region");

static struct drm_output *drm_of(struct output *output) {
	return CONTAINER_OF(output, struct drm_output, base);
}

static struct drm_output *drm_of_job(struct job *job) {
	return CONTAINER_OF(job, struct drm_output, job);
}

static uint32_t front_buffer_id(const struct drm_output *drm) {
	return drm->buffers[drm->front].id;
}

static struct drm_buffer *back_buffer(struct drm_output *drm) {
	return &drm->buffers[drm->front ^ drm->base.double_buffered];
}

void drm_output_select_back_buffer(struct drm_output *drm) {
	drm->base.framebuffer.pixels = back_buffer(drm)->mapping.start;
	drm->base.framebuffer.stride_bytes = back_buffer(drm)->stride_bytes;
}

static void notify_done(struct drm_output *drm, bool succeeded) {
	drm->request->listener->done(drm->request->listener, succeeded);
}

static enum output_status start_job(struct drm_output *drm, struct job job) {
	drm->job = job;
	worker_submit(drm->pipe.card->worker, &drm->job);
	return OUTPUT_PENDING;
}

/* Logs the job's error, if it has one. */
static bool job_succeeded(const struct drm_output *drm, const char *action) {
	if (drm->job_error) {
		log_warning("cannot %s %s: %s", action, drm->base.name, strerror(drm->job_error));
	}
	return !drm->job_error;
}

static void run_modeset(struct job *job) {
	struct drm_output *drm = drm_of_job(job);
	drm->job_error = drm->pipe.commits->modeset(&drm->pipe, front_buffer_id(drm)) ? 0 : errno;
}

static void finish_modeset(struct job *job) {
	struct drm_output *drm = drm_of_job(job);
	drm->is_on = job_succeeded(drm, "set the mode of");
	if (!drm->flip_error && drm_is_refusal(drm->job_error)) {
		drm->request->last.refused_clock_khz = drm->pipe.mode.clock;
	}
	if (drm->is_on && (drm->flip_error == EINVAL || drm->flip_error == EOPNOTSUPP)) {
		log_info("%s cannot flip pages; going on with one buffer", drm->base.name);
		drm->base.double_buffered = false;
		drm_buffer_finish(&drm->buffers[!drm->front], drm->pipe.card);
		drm_output_select_back_buffer(drm);
	}
	notify_done(drm, drm->is_on);
}

static enum output_status start_modeset(struct drm_output *drm, int flip_error) {
	drm_pipe_spare_others(&drm->pipe);
	drm->pipe.is_configured = true;
	drm->flip_error = flip_error;
	return start_job(drm, (struct job){run_modeset, finish_modeset});
}

/* One call is quicker than several, unless most of the box around the damage has not changed. */
static bool is_scattered(const struct region *damage) {
	struct box bounds = damage->boxes[0];
	for (int i = 1; i < damage->count; i++) {
		bounds = box_union(bounds, damage->boxes[i]);
	}
	return region_area(damage) * 4 < box_area(bounds) * 3;
}

/* Virtual cards and panels on a bus show only what they are told has changed. */
static void run_flush(struct job *job) {
	struct drm_output *drm = drm_of_job(job);
	const struct region *damage = &drm->damage;
	drmModeClip clips[REGION_MAX_BOXES];
	for (int i = 0; i < damage->count; i++) {
		struct box box = damage->boxes[i];
		clips[i] = (drmModeClip){box.x0, box.y0, box.x1, box.y1};
	}
	int per_call = drm->base.traits.slow_bus && is_scattered(damage) ? 1 : damage->count;
	drm->job_error = 0;
	for (int i = 0; i < damage->count && !drm->job_error; i += per_call) {
		drm->job_error =
			-drmModeDirtyFB(drm->pipe.card->fd, front_buffer_id(drm), clips + i, per_call);
	}
}

static void finish_flush(struct job *job) {
	struct drm_output *drm = drm_of_job(job);
	drm->lacks_dirty_fb = drm->job_error == ENOSYS;
	notify_done(drm, drm->lacks_dirty_fb || job_succeeded(drm, "show a frame on"));
}

static void handle_flipped(struct drm_pipe *pipe) {
	struct drm_output *drm = CONTAINER_OF(pipe, struct drm_output, pipe);
	if (evtimer_pending(drm->flip_timeout, NULL)) {
		evtimer_del(drm->flip_timeout);
		notify_done(drm, true);
	}
}

static void handle_flip_timeout(evutil_socket_t fd, short what, void *data) {
	struct drm_output *drm = data;
	log_warning("%s never finished a page flip", drm->base.name);
	notify_done(drm, false);
}

static enum output_status flip(struct drm_output *drm, const struct region *damage) {
	if (!drm->pipe.commits->flip(&drm->pipe, front_buffer_id(drm), damage)) {
		/* EBUSY means that a flip is pending or that no buffer is bound. A modeset mends both. */
		int error = errno;
		log_debug("%s refused a page flip: %s", drm->base.name, strerror(error));
		return start_modeset(drm, error);
	}
	struct timeval timeout = {.tv_sec = FLIP_TIMEOUT_SECONDS};
	return evtimer_add(drm->flip_timeout, &timeout) == 0 ? OUTPUT_PENDING : OUTPUT_FAILED;
}

static enum output_status drm_present(struct output *output, const struct region *damage) {
	struct drm_output *drm = drm_of(output);
	if (back_buffer(drm)->mapping.lost) {
		log_warning("%s has lost its memory", output->name);
		return OUTPUT_FAILED;
	}
	drm->front ^= output->double_buffered;
	drm_output_select_back_buffer(drm);
	if (!drm->is_on) {
		return start_modeset(drm, 0);
	}
	if (output->double_buffered) {
		return flip(drm, damage);
	}
	drm->damage = *damage;
	return drm->lacks_dirty_fb ? OUTPUT_DONE
	                           : start_job(drm, (struct job){run_flush, finish_flush});
}

static void run_power_off(struct job *job) {
	struct drm_output *drm = drm_of_job(job);
	drm->job_error = drm->pipe.commits->power_off(&drm->pipe) ? 0 : errno;
}

/* A display that stays on has its black frame, so the output goes on. */
static void finish_power_off(struct job *job) {
	job_succeeded(drm_of_job(job), "turn off");
	notify_done(drm_of_job(job), true);
}

static enum output_status drm_power_off(struct output *output) {
	drm_of(output)->is_on = false;
	return start_job(drm_of(output), (struct job){run_power_off, finish_power_off});
}

static void drm_wait(struct output *output) {
	worker_drain(drm_of(output)->pipe.card->worker);
}

/* Says how the connector differs from when it was opened, or returns NULL. */
static const char *find_change(struct drm_output *drm, const drmModeConnector *connector) {
	uint32_t *refused_clock_khz = &drm->request->last.refused_clock_khz;
	if (!connector || !drm_connector_is_usable(connector)) {
		*refused_clock_khz = 0;
		return "has gone";
	}
	const drmModeModeInfo *mode =
		drm_mode_choose(connector, drm->request->options, *refused_clock_khz);
	if (!mode || !drm_mode_equal(mode, &drm->pipe.mode)) {
		*refused_clock_khz = 0;
		return "has a new mode";
	}
	uint64_t link = drm_card_property(drm->pipe.card, drm->pipe.connector, "link-status").value;
	return link == DRM_MODE_LINK_STATUS_BAD ? "has lost its link" : NULL;
}

static bool drm_check(struct output *output) {
	struct drm_output *drm = drm_of(output);
	drmModeConnector *connector = drmModeGetConnector(drm->pipe.card->fd, drm->pipe.connector);
	const char *change = find_change(drm, connector);
	drmModeFreeConnector(connector);
	if (change) {
		log_info("%s %s", output->name, change);
	}
	return !change;
}

static bool drm_resume(struct output *output) {
	struct drm_output *drm = drm_of(output);
	struct failure failure = {0};
	if (!drm_card_take_master(drm->pipe.card, &failure)) {
		log_warning("%s", failure.message);
		return false;
	}
	output->was_off = drm_connector_is_off(drm->pipe.card, drm->pipe.connector);
	return true;
}

/* The seat gives up the card once all of its screens are suspended. */
static void drm_suspend(struct output *output) {
	struct drm_output *drm = drm_of(output);
	if (drm->pipe.is_configured && !drm->is_on) {
		drm_wait(output);
		drm_pipe_spare_others(&drm->pipe);
		run_modeset(&drm->job);
		job_succeeded(drm, "turn on");
	}
	drm->pipe.is_configured = drm->is_on = false;
}

static void drm_destroy(struct output *output) {
	struct drm_output *drm = drm_of(output);
	if (drm->flip_timeout) {
		event_free(drm->flip_timeout);
	}
	drm_buffer_finish(&drm->buffers[0], drm->pipe.card);
	drm_buffer_finish(&drm->buffers[1], drm->pipe.card);
	drm_pipe_finish(&drm->pipe);
	drm_card_unref(drm->pipe.card);
	free(drm);
}

static const struct output_interface drm_interface = {
	.name = "drm",
	.destroy = drm_destroy,
	.present = drm_present,
	.power_off = drm_power_off,
	.wait = drm_wait,
	.check = drm_check,
	.resume = drm_resume,
	.suspend = drm_suspend,
};

struct output *drm_output_create(struct output_request *request, struct drm_card *card,
                                 const drmModeConnector *connector) {
	struct failure *failure = &request->failure;
	struct drm_output *drm = malloc(sizeof *drm);
	if (!drm) {
		failure_from_errno(failure, "open", card->path);
		return NULL;
	}
	*drm = (struct drm_output){
		.base = {&drm_interface, .rotation = drm_connector_rotation(card, connector),
	             .shows_console = true, .traits = drm_connector_traits(card, connector),
	             .port = drm_connector_port(card, connector)},
		.request = request,
		.pipe = {.card = drm_card_ref(card), request->screen, handle_flipped},
		.flip_timeout = evtimer_new(request->seat->loop, handle_flip_timeout, drm),
	};
	snprintf(drm->base.name, sizeof drm->base.name, "%s on %.56s", drm->base.port.name, card->path);
	if (!drm_pipe_init(&drm->pipe, connector, failure) ||
	    (!drm->flip_timeout && !failure_from_errno(failure, "open", card->path)) ||
	    !drm_card_take_master(card, failure) || !drm_output_set_up(drm, connector)) {
		drm_destroy(&drm->base);
		return NULL;
	}
	return &drm->base;
}
