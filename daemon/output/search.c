#include "output/search.h"

#include <event2/event.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "output/drm/card.h"

#define FIRST_DELAY_SECONDS 0.1
/* No event tells that a busy device is free again. One that arrives does send a hotplug event. */
#define BUSY_DELAY_SECONDS 1.0
#define ABSENT_DELAY_SECONDS 30.0
/* An output that fails sooner than this after it was opened is not opened again at once. */
#define HEALTHY_SECONDS 2.0

bool search_init(struct search *search, void (*retry)(int fd, short what, void *data), void *data) {
	search->request.probe = true;
	return (search->timer = evtimer_new(search->request.seat->loop, retry, data));
}

void search_finish(struct search *search) {
	if (search->timer) {
		event_free(search->timer);
	}
	output_forget_card(&search->request);
}

static void back_off(struct search *search, double longest_seconds) {
	search->delay_seconds = CLAMP(search->delay_seconds * 2, FIRST_DELAY_SECONDS, longest_seconds);
	struct timeval delay = clock_delay(search->delay_seconds);
	evtimer_add(search->timer, &delay);
}

static void announce(const struct output *output, const struct display_options *options) {
	const struct framebuffer *layout = &output->framebuffer;
	if (options->width && (options->width != layout->width || options->height != layout->height)) {
		log_warning("%s has no mode of %dx%d; see scanoutd --probe", output->name, options->width,
		            options->height);
	} else if (options->refresh_hz > 0 && fabs(options->refresh_hz - output->refresh_hz) > 0.5) {
		log_warning("%s has no mode of %dx%d@%g, so it runs at %.4g Hz; see scanoutd --probe",
		            output->name, options->width, options->height, options->refresh_hz,
		            output->refresh_hz);
	}
	log_write(display_is_virtual(options) ? LEVEL_DEBUG : LEVEL_INFO, "showing %dx%d %s on %s",
	          layout->width, layout->height, format_name(&layout->format), output->name);
}

static void wait_for_display(struct search *search) {
	const struct failure *failure = &search->request.failure;
	if (strcmp(failure->message, search->reported.message) != 0) {
		log_warning("waiting for a display: %s", failure->message);
		search->reported = *failure;
	}
	/* A card that was not ours could not ask its monitors, so that is still to do. */
	bool refused = failure->kind >= FAILURE_FORBIDDEN;
	search->request.probe &= refused;
	back_off(search, refused ? BUSY_DELAY_SECONDS : ABSENT_DELAY_SECONDS);
}

/* A screen that has a display leaves a new one to any screen that has none. */
static bool is_due(const struct search *search) {
	return search->request.screen->output
	           ? search->may_find_better && !seat_has_waiting_screen(search->request.seat)
	           : !evtimer_pending(search->timer, NULL);
}

struct output *search_try(struct search *search) {
	struct output_request *request = &search->request;
	bool due = is_due(search);
	/* While a card that has gone is open, the kernel gives its successor another number. */
	if ((due || !request->screen->output) && request->last.card &&
	    drm_card_has_gone(request->last.card)) {
		output_forget_card(request);
	}
	search->may_find_better = false;
	struct output *output = due ? output_open(request) : NULL;
	if (output) {
		announce(output, request->options);
		search->found_at = clock_now();
		search->reported = (struct failure){0};
	} else if (due && !request->screen->output) {
		wait_for_display(search);
	}
	return output;
}

void search_devices_changed(struct search *search) {
	evtimer_del(search->timer);
	search->delay_seconds = 0;
	search->request.probe = search->may_find_better = true;
}

void search_restart(struct search *search) {
	if (clock_now() - search->found_at > HEALTHY_SECONDS) {
		search_devices_changed(search);
	} else {
		search->request.probe = true;
		back_off(search, HEALTHY_SECONDS);
	}
}
