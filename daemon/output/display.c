#include "output/display.h"

#include <event2/event.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/worker.h"
#include "output/backlight.h"
#include "output/hotplug.h"
#include "output/rotation.h"
#include "output/search.h"
#include "output/vt.h"

/*
 * Signals, hotplug events, failures and commands only note what they know. One function, `update`,
 * then acts on all of it, from the loop and never while a frame is on its way to the device.
 */
struct display {
	const struct display_options *options;
	struct pixel_format chosen_format;
	const struct display_listener *listener;
	void *data;
	struct display_info info;
	struct event *update;

	struct search search;
	struct hotplug *hotplug;
	struct output *output;
	struct output_listener output_listener;
	enum output_state {
		OUTPUT_LIT,
		OUTPUT_BLACK, /* Not every device can be turned off, so a black frame goes first. */
		OUTPUT_OFF,
		OUTPUT_SUSPENDED,
	} state;
	bool needs_check, failed;

	struct vt *vt;
	bool tried_vt;
	struct backlight backlight;
	bool brightness_chosen;

	struct conversion conversion;
	struct surface direct;
	struct region missed; /* By the buffer that the next frame goes in. */
	struct region damage; /* Of this frame, on the panel. */
	struct worker *worker;
	struct job flush;
	bool flushed, in_flight;
	bool changed, presented; /* News for the listener. While `changed` waits, frames are void. */
};

static void schedule_update(struct display *display) {
	evtimer_add(display->update, &(struct timeval){0});
}

static void note_change(struct display *display) {
	display->changed = true;
	schedule_update(display);
}

static void finish_frame(struct display *display, bool succeeded) {
	display->in_flight = false;
	display->presented = true;
	display->failed |= !succeeded;
	schedule_update(display);
}

static void run_flush(struct job *job) {
	struct display *display = CONTAINER_OF(job, struct display, flush);
	display->flushed = display->output->interface->flush(display->output);
}

static void finish_flush(struct job *job) {
	struct display *display = CONTAINER_OF(job, struct display, flush);
	finish_frame(display, display->flushed);
}

static void send_frame(struct display *display) {
	display->in_flight = true;
	enum present_result result =
		display->output->interface->present(display->output, &display->damage);
	if (result == PRESENT_NEEDS_FLUSH) {
		worker_submit(display->worker, &display->flush);
	} else if (result != PRESENT_PENDING) {
		finish_frame(display, result == PRESENT_DONE);
	}
}

static void handle_presented(struct output_listener *listener, bool succeeded) {
	finish_frame(CONTAINER_OF(listener, struct display, output_listener), succeeded);
}

static void request_check(struct output_listener *listener) {
	struct display *display = CONTAINER_OF(listener, struct display, output_listener);
	display->needs_check = true;
	schedule_update(display);
}

static void handle_hotplug(void *data) {
	struct display *display = data;
	search_skip_delay(&display->search);
	request_check(&display->output_listener);
}

static void handle_vt(void *data) {
	struct display *display = data;
	display->info.active = vt_is_ours(display->vt);
	note_change(display);
}

static void describe(struct display *display, const struct framebuffer *layout, int mounting) {
	const struct display_options *options = display->options;
	int rotation = options->rotation >= 0 ? options->rotation : options->direct ? 0 : mounting;
	struct display_info *info = &display->info;
	info->rotation = display->conversion.rotation = rotation;
	info->width = rotation_swaps_sides(rotation) ? layout->height : layout->width;
	info->height = rotation_swaps_sides(rotation) ? layout->width : layout->height;
	info->format = format_name(&layout->format);
	info->mono = display->conversion.mono = options->mono || layout->format.model == COLOR_MONO;
	display->conversion.dither = options->dither == DITHER_AUTO
	                                 ? info->mono || layout->format.bits < 24
	                                 : options->dither == DITHER_ORDERED;
}

static void set_output_power(struct display *display, bool on) {
	if (display->output->interface->set_power) {
		display->output->interface->set_power(display->output, on);
	}
	display->state = on ? OUTPUT_LIT : OUTPUT_OFF;
}

/* Whoever has the screen next expects to find it on. */
static void restore_power(struct display *display) {
	if (display->state == OUTPUT_OFF && !display->failed) {
		set_output_power(display, true);
	}
	backlight_restore(&display->backlight);
}

/* The size stays, so that a cable pulled for a moment costs the canvas nothing. */
static void close_output(struct display *display) {
	restore_power(display);
	display->output->interface->destroy(display->output);
	display->output = NULL;
	display->info.output = "none";
	display->info.connected = display->failed = false;
	display->changed = true;
}

static void adopt_output(struct display *display, struct output *output) {
	display->output = output;
	display->state = OUTPUT_SUSPENDED;
	display->needs_check = false;
	display->changed = display->info.connected = true;
	display->info.output = output->interface->name;
	display->info.refresh_hz = output->refresh_hz;
	describe(display, &output->framebuffer, output->rotation);
	/* Only now, so that waiting for a display hides no console and ousts no desktop. */
	if (output->shows_console && !display->options->no_vt && !display->tried_vt) {
		display->tried_vt = true;
		display->vt = vt_create(display->search.request.loop, handle_vt, display);
		display->info.active = !display->vt || vt_is_ours(display->vt);
		if (!display->info.active) {
			display->state = OUTPUT_LIT; /* So that it is suspended in earnest. */
		}
	}
	if (display->options->direct && !output->interface->shares_memory) {
		framebuffer_clear(&output->framebuffer);
	}
}

static void follow_vt(struct display *display) {
	struct output *output = display->output;
	const struct output_interface *interface = output->interface;
	if (!display->info.active && display->state != OUTPUT_SUSPENDED) {
		restore_power(display);
		if (interface->suspend) {
			interface->suspend(output);
		}
		display->state = OUTPUT_SUSPENDED;
	} else if (display->info.active && display->state == OUTPUT_SUSPENDED) {
		display->failed = interface->resume && !interface->resume(output);
		display->state = OUTPUT_LIT;
		if (display->options->direct && interface->shares_memory && !display->failed) {
			framebuffer_clear(&output->framebuffer);
		}
	}
}

static void follow_power(struct display *display) {
	const struct framebuffer *framebuffer = &display->output->framebuffer;
	if (display->info.power) {
		if (display->state == OUTPUT_OFF) {
			set_output_power(display, true);
		}
		display->state = OUTPUT_LIT;
	} else if (display->state == OUTPUT_LIT && framebuffer->pixels && !display->options->direct) {
		display->state = OUTPUT_BLACK;
		framebuffer_clear(framebuffer);
		display->damage = (struct region){1, {{0, 0, framebuffer->width, framebuffer->height}}};
		send_frame(display);
	} else if (display->state != OUTPUT_OFF) {
		set_output_power(display, false);
	}
}

static void follow_brightness(struct display *display) {
	const struct display_info *info = &display->info;
	bool by_backlight = false;
	if (info->power && !display->brightness_chosen) {
		backlight_restore(&display->backlight);
	} else if (display->output->built_in) {
		by_backlight = backlight_set(&display->backlight, info->power ? info->brightness : 0);
	}
	/* Many backlights still glow at 0. */
	display->conversion.level =
		by_backlight && info->brightness > 0 ? 255 : lround(info->brightness * 255);
}

static bool is_usable(const struct display *display) {
	return display->output && !display->failed && display->state != OUTPUT_SUSPENDED;
}

static void update_output(struct display *display) {
	if (!display->failed) {
		follow_vt(display);
	}
	if (display->needs_check && is_usable(display)) {
		const struct output_interface *interface = display->output->interface;
		display->needs_check = false;
		display->failed = interface->check && !interface->check(display->output);
	}
	if (display->failed) {
		close_output(display);
		search_restart(&display->search);
	}
}

static void update_devices(struct display *display) {
	if (display->output) {
		update_output(display);
	}
	struct output *output;
	if (!display->output && display->info.active && (output = search_try(&display->search))) {
		adopt_output(display, output);
		update_output(display);
	}
	if (is_usable(display)) {
		follow_power(display);
		if (display->changed) {
			follow_brightness(display);
		}
	}
}

static void update(evutil_socket_t fd, short what, void *data) {
	struct display *display = data;
	if (display->in_flight) {
		return;
	}
	update_devices(display);
	if (display->vt) {
		vt_yield(display->vt);
	}
	bool changed = display->changed, presented = display->presented;
	display->changed = display->presented = false;
	if (changed) {
		display->listener->changed(display->data);
	} else if (presented) {
		display->listener->presented(display->data);
	}
}

bool display_check_options(const struct display_options *options) {
	struct pixel_format format = FORMAT_XRGB8888;
	if (options->format && !format_parse(options->format, &format)) {
		log_error("--format must be " FORMAT_NAMES ", got \"%s\"", options->format);
		return false;
	}
	if (options->direct && (options->rotation > 0 || options->mono || !format_is_native(&format))) {
		log_error("--direct needs unrotated xrgb8888, so it cannot be used with %s",
		          options->rotation > 0 ? "--rotate"
		          : options->mono       ? "--mono"
		                                : "that --format");
		return false;
	}
	return true;
}

/* A device is waited for. Nothing is going to mend a file's path. */
static bool start(struct display *display) {
	static const char *const subsystems[] = {"drm", "graphics", NULL};
	struct output_request *request = &display->search.request;
	struct framebuffer layout = output_requested_layout(request);
	describe(display, &layout, 0);
	if (display_is_virtual(display->options)) {
		struct output *output = output_open(request);
		if (!output) {
			log_error("%s", request->failure.message);
			return false;
		}
		adopt_output(display, output);
	} else {
		display->hotplug = hotplug_create(request->loop, subsystems, handle_hotplug, display);
	}
	update_devices(display);
	display->changed = false;
	return true;
}

struct display *display_create(struct event_base *loop, const struct display_options *options,
                               const struct display_listener *listener, void *data) {
	struct pixel_format format = FORMAT_XRGB8888;
	if (options->format) {
		format_parse(options->format, &format);
	}
	struct display *display = malloc(sizeof *display);
	if (!display) {
		log_error("no memory for the display");
		return NULL;
	}
	*display = (struct display){
		.options = options,
		.chosen_format = format,
		.listener = listener,
		.data = data,
		.info = {.refresh_hz = OUTPUT_DEFAULT_HZ,
	             .output = "none",
	             .active = true,
	             .power = true,
	             .brightness = 1},
		.update = evtimer_new(loop, update, display),
		.search.request = {loop, options, options->format ? &display->chosen_format : NULL,
	                       &display->output_listener},
		.output_listener = {handle_presented, request_check},
		.conversion.level = 255,
		.worker = worker_create(loop),
		.flush = {run_flush, finish_flush},
	};
	if (!display->update || !display->worker || !search_init(&display->search, update, display)) {
		log_error("no memory or file descriptors for the display");
	} else if (start(display)) {
		return display;
	}
	display_destroy(display, false);
	return NULL;
}

/* On a framebuffer with no console to draw over it, the picture would stay. */
static void wipe(struct display *display) {
	struct output *output = display->output;
	if (output->interface->shares_memory && is_usable(display)) {
		framebuffer_clear(&output->framebuffer);
		if (output->interface->flush) {
			output->interface->flush(output);
		}
	}
}

void display_destroy(struct display *display, bool keep) {
	worker_destroy(display->worker);
	keep &= display->output && display->output->interface->shares_memory;
	if (display->output) {
		if (!keep && !display_is_virtual(display->options)) {
			wipe(display);
		}
		close_output(display);
	}
	if (display->vt) {
		vt_destroy(display->vt, keep);
	}
	hotplug_destroy(display->hotplug);
	search_finish(&display->search);
	if (display->update) {
		event_free(display->update);
	}
	free(display);
}

const struct display_info *display_info(const struct display *display) {
	return &display->info;
}

void display_begin_frame(struct display *display, const struct region *damage,
                         struct region *repaint) {
	*repaint = (struct region){0};
	if (display->changed) {
		return;
	}
	const struct framebuffer *panel = &display->output->framebuffer;
	/* Either may date from a larger mode, and the kernel refuses a flip for damage off the panel.
	 */
	struct box screen = {0, 0, display->info.width, display->info.height};
	struct region written = {0};
	region_merge(&written, damage, screen);
	if (display->output->double_buffered) {
		region_merge(&written, &display->missed, screen);
	}
	display->missed = *damage;
	/* Some drivers keep a copy of each buffer, so they are told of all that this one gets. */
	display->damage = written;
	for (int i = 0; i < written.count; i++) {
		display->damage.boxes[i] = rotation_to_panel(display->info.rotation, panel->width,
		                                             panel->height, written.boxes[i]);
	}
	if (!display->options->direct) {
		*repaint = written;
	}
}

void display_write(struct display *display, const struct surface *strip) {
	if (!display->changed && display->output->framebuffer.pixels) {
		framebuffer_write(&display->output->framebuffer, &display->conversion, strip);
	}
}

void display_end_frame(struct display *display) {
	if (!display->changed) {
		send_frame(display);
	}
}

const struct surface *display_direct_surface(struct display *display) {
	const struct output *output = display->output;
	if (!output || (display->state == OUTPUT_SUSPENDED && output->interface->shares_memory)) {
		return NULL;
	}
	const struct framebuffer *panel = &output->framebuffer;
	display->direct = (struct surface){
		(uint32_t *)panel->pixels, panel->stride_bytes / 4, {0, 0, panel->width, panel->height}};
	return &display->direct;
}

void display_set_power(struct display *display, bool on) {
	if (on != display->info.power) {
		display->info.power = on;
		note_change(display);
	}
}

void display_set_brightness(struct display *display, double brightness) {
	if (brightness != display->info.brightness || !display->brightness_chosen) {
		display->info.brightness = brightness;
		display->brightness_chosen = true;
		note_change(display);
	}
}
