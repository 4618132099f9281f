#include "output/search.h"

#include <event2/event.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"

#define FIRST_DELAY_SECONDS 0.1
/* Nothing announces that a device was let go. One that arrives is announced, if we can hear it. */
#define BUSY_DELAY_SECONDS 1.0
#define ABSENT_DELAY_SECONDS 30.0
#define HEALTHY_SECONDS 2.0

bool search_init(struct search *search, void (*retry)(int fd, short what, void *data), void *data) {
	search->request.probe = true;
	return (search->timer = evtimer_new(search->request.loop, retry, data));
}

void search_finish(struct search *search) {
	if (search->timer) {
		event_free(search->timer);
	}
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
	}
	log_write(display_is_virtual(options) ? LEVEL_DEBUG : LEVEL_INFO, "showing %dx%d %s on %s",
	          layout->width, layout->height, format_name(&layout->format), output->name);
}

struct output *search_try(struct search *search) {
	if (evtimer_pending(search->timer, NULL)) {
		return NULL;
	}
	struct output *output = output_open(&search->request);
	if (output) {
		announce(output, search->request.options);
		search->found_at = clock_now();
		search->reported = (struct failure){0};
		return output;
	}
	const struct failure *failure = &search->request.failure;
	if (strcmp(failure->message, search->reported.message) != 0) {
		log_warning("waiting for a display: %s", failure->message);
		search->reported = *failure;
	}
	/* A card that was not ours could not ask its monitors, so that is still to do. */
	bool refused = failure->kind >= FAILURE_FORBIDDEN;
	search->request.probe &= refused;
	back_off(search, refused ? BUSY_DELAY_SECONDS : ABSENT_DELAY_SECONDS);
	return NULL;
}

void search_skip_delay(struct search *search) {
	evtimer_del(search->timer);
	search->delay_seconds = 0;
	search->request.probe = true;
}

void search_restart(struct search *search) {
	if (clock_now() - search->found_at > HEALTHY_SECONDS) {
		search_skip_delay(search);
	} else {
		search->request.probe = true;
		back_off(search, HEALTHY_SECONDS);
	}
}
