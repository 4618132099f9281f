#include "output/display.h"

#include <event2/event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "output/backlight.h"
#include "output/rotation.h"
#include "output/search.h"
#include "output/shadow.h"

/*
 * Signals, hotplug events, failures and commands only record what they know. One function,
 * `update`, then acts on all of it, from the loop and never while the output is busy.
 */
struct display {
	struct seat *seat;
	struct seat_screen *screen; /* It holds the output. */
	const struct display_options *options;
	struct pixel_format chosen_format;
	const struct display_listener *listener;
	void *data;
	struct display_info info;
	struct palette palette; /* The one that was chosen, or else black and white. */
	struct event *update;

	struct search search;
	struct output_listener output_listener;
	struct seat_listener seat_listener;
	enum output_state {
		STATE_ON,
		STATE_BLACK, /* Not every device can be turned off, so a black frame goes first. */
		STATE_OFF,
		STATE_SUSPENDED,
	} state;
	bool busy, needs_check, failed;

	struct backlight backlight;
	bool brightness_chosen, reported_no_backlight;

	struct surface direct;
	struct shadow shadow;    /* For paper. */
	struct region missed;    /* What the buffer that the next frame goes in has not been given. */
	struct region damage;    /* Of this frame, on the panel. */
	bool changed, presented; /* For the listener. While `changed` is set, frames are dropped. */
};

static struct output *output_of(const struct display *display) {
	return display->screen->output;
}

static void schedule_update(struct display *display) {
	evtimer_add(display->update, &(struct timeval){0});
}

static void note_change(struct display *display) {
	display->changed = true;
	schedule_update(display);
}

static void note_status(struct display *display, enum output_status status) {
	display->busy = status == OUTPUT_PENDING;
	if (!display->busy) {
		display->presented = true;
		display->failed |= status == OUTPUT_FAILED;
		schedule_update(display);
	}
}

static void send_frame(struct display *display) {
	struct output *output = output_of(display);
	note_status(display, output->interface->present(output, &display->damage));
}

static void send_black_frame(struct display *display) {
	const struct framebuffer *framebuffer = &output_of(display)->framebuffer;
	framebuffer_clear(framebuffer);
	display->damage = (struct region){1, {{0, 0, framebuffer->width, framebuffer->height}}};
	send_frame(display);
}

static void handle_done(struct output_listener *listener, bool succeeded) {
	note_status(CONTAINER_OF(listener, struct display, output_listener),
	            succeeded ? OUTPUT_DONE : OUTPUT_FAILED);
}

static void request_check(struct output_listener *listener) {
	struct display *display = CONTAINER_OF(listener, struct display, output_listener);
	display->needs_check = true;
	schedule_update(display);
}

static void handle_devices_changed(struct seat_listener *listener) {
	struct display *display = CONTAINER_OF(listener, struct display, seat_listener);
	search_devices_changed(&display->search);
	request_check(&display->output_listener);
}

/* A display that the console is not on goes on showing its picture under another VT. */
static bool is_active(const struct display *display) {
	const struct output *output = output_of(display);
	return seat_is_active(display->seat) || (output && !output->shows_console);
}

static void handle_vt_changed(struct seat_listener *listener) {
	struct display *display = CONTAINER_OF(listener, struct display, seat_listener);
	display->changed |= display->info.active != is_active(display);
	display->info.active = is_active(display);
	schedule_update(display);
}

static void describe(struct display *display, const struct output *output) {
	const struct display_options *options = display->options;
	const struct framebuffer *layout = &output->framebuffer;
	int rotation = options->rotation >= 0 ? options->rotation
	               : options->direct      ? 0
	                                      : output->rotation;
	struct display_info *info = &display->info;
	info->rotation = display->info.conversion.rotation = rotation;
	info->width = rotation_swaps_sides(rotation) ? layout->height : layout->width;
	info->height = rotation_swaps_sides(rotation) ? layout->width : layout->height;
	info->refresh_hz = output->refresh_hz;
	info->format = format_name(&layout->format);
	info->pixel_format = layout->format;
	info->port = output->port;
	info->paper = options->paper || options->palette.count || output->traits.paper;
	info->conversion.palette = options->palette.count ? &display->palette : NULL;
	info->conversion.mono =
		options->mono || output->traits.mono || layout->format.model == COLOR_MONO;
	info->mono = info->conversion.mono || info->conversion.palette;
	info->palette = info->mono ? &display->palette : NULL;
	display->info.conversion.dither = options->dither == DITHER_AUTO
	                                      ? info->mono || layout->format.bits < 24
	                                      : options->dither == DITHER_ORDERED;
}

static void suspend_output(struct display *display) {
	struct output *output = output_of(display);
	if (output->interface->suspend) {
		output->interface->suspend(output);
	}
	backlight_restore(&display->backlight);
	display->state = STATE_SUSPENDED;
	display->screen->blocks_switch = false;
}

static void resume_output(struct display *display) {
	struct output *output = output_of(display);
	const struct output_interface *interface = output->interface;
	display->failed = interface->resume && !interface->resume(output);
	display->state = output->was_off ? STATE_OFF : STATE_ON;
	display->screen->blocks_switch = output->shows_console;
	display->shadow.knows_panel = false;
	if (display->options->direct && interface->shares_memory && !display->failed) {
		framebuffer_clear(&output->framebuffer);
	}
}

/* The size stays, so that a cable pulled for a moment costs the canvas nothing. */
static void close_output(struct display *display) {
	output_of(display)->interface->destroy(output_of(display));
	shadow_finish(&display->shadow);
	display->screen->output = NULL;
	display->screen->blocks_switch = false;
	display->info.output = "none";
	display->info.connected = display->failed = false;
	display->info.active = is_active(display);
	display->changed = true;
}

static bool is_usable(const struct display *display) {
	return output_of(display) && !display->failed && display->state != STATE_SUSPENDED;
}

static void wait_for_output(struct display *display) {
	if (output_of(display)->interface->wait) {
		output_of(display)->interface->wait(output_of(display));
	}
}

/* Closes an output that still works. A framebuffer with no console would keep a stale picture. */
static void release_output(struct display *display, bool keep) {
	wait_for_output(display);
	if (is_usable(display) && output_of(display)->interface->shares_memory && !keep &&
	    !display_is_virtual(display->options) && !display->info.paper) {
		send_black_frame(display);
		wait_for_output(display);
	}
	if (is_usable(display)) {
		suspend_output(display);
	}
	close_output(display);
}

/* It replaces any output that the display has. */
static void adopt_output(struct display *display, struct output *output) {
	if (!port_equal(&output->port, &display->info.port)) {
		backlight_restore(&display->backlight);
		display->backlight = (struct backlight){0};
	}
	if (output_of(display)) {
		release_output(display, false);
	}
	display->screen->output = output;
	display->state = STATE_SUSPENDED;
	display->needs_check = false;
	display->changed = display->info.connected = display->info.owned = true;
	display->info.output = output->interface->name;
	describe(display, output);
	if (display->info.paper && !display->options->direct &&
	    !shadow_init(&display->shadow, &output->framebuffer)) {
		log_warning("no memory to compare frames, so the panel may be sent what it has already");
	}
	/* The VT is taken this late so that waiting for a display hides no console or desktop. */
	if (output->shows_console) {
		seat_take_vt(display->seat);
	}
	display->info.active = is_active(display);
	if (display->options->direct && !output->interface->shares_memory) {
		framebuffer_clear(&output->framebuffer);
	}
}

/* The frame that follows `changed` turns the display on. Paper needs no power, and is left as it
 * is. */
static void follow_power(struct display *display) {
	struct output *output = output_of(display);
	if (display->info.power) {
		display->state = STATE_ON;
	} else if (display->info.paper) {
		display->state = STATE_OFF;
	} else if (display->state == STATE_ON && output->framebuffer.pixels &&
	           !display->options->direct) {
		display->state = STATE_BLACK;
		send_black_frame(display);
	} else if (display->state != STATE_OFF) {
		display->state = STATE_OFF;
		if (output->interface->power_off) {
			note_status(display, output->interface->power_off(output));
		}
	}
}

/* A backlight's driver may load after the display's, so a missing one is looked for each time. */
static void find_backlight(struct display *display) {
	const char *name = display->options->backlight, *taken[MAX_SCREENS];
	if (*display->backlight.folder ||
	    (name ? strcmp(name, "none") == 0 : display_is_virtual(display->options))) {
		return;
	}
	seat_list_backlights(display->seat, display->screen, taken);
	display->backlight = backlight_find(
		&(struct backlight_query){BACKLIGHT_CLASS, &display->info.port, name, taken});
	if (name && !*display->backlight.folder && !display->reported_no_backlight) {
		log_warning("there is no backlight %s; see scanoutd --probe", name);
		display->reported_no_backlight = true;
	}
}

static void follow_brightness(struct display *display) {
	const struct display_info *info = &display->info;
	bool by_backlight = false;
	find_backlight(display);
	if (info->power && !display->brightness_chosen) {
		backlight_restore(&display->backlight);
	} else {
		by_backlight = backlight_set(&display->backlight, info->power ? info->brightness : 0);
	}
	/* Many backlights still glow at 0, so there the pixels go black too. Paper gives no light. */
	bool undimmed = (by_backlight && info->brightness > 0) || info->paper;
	display->info.conversion.level = undimmed ? 255 : lround(info->brightness * 255);
}

static void update_output(struct display *display) {
	if (!display->failed && display->info.active != (display->state != STATE_SUSPENDED)) {
		(display->info.active ? resume_output : suspend_output)(display);
	}
	if (display->needs_check && is_usable(display)) {
		struct output *output = output_of(display);
		display->needs_check = false;
		display->failed = output->interface->check && !output->interface->check(output);
	}
	if (display->failed) {
		close_output(display);
		search_restart(&display->search);
	}
}

/* Opening a card takes it, so that waits while another VT is shown. */
static void look_for_output(struct display *display) {
	if (!seat_is_active(display->seat) && !display_is_virtual(display->options)) {
		return;
	}
	struct output *output = search_try(&display->search);
	if (output) {
		adopt_output(display, output);
		update_output(display);
	} else if (!output_of(display) && display->search.request.failure.kind == FAILURE_BUSY) {
		display->info.owned = false;
	}
}

static void update_devices(struct display *display) {
	if (output_of(display)) {
		update_output(display);
	}
	look_for_output(display);
	if (is_usable(display) && display->info.started) {
		if (display->changed) {
			follow_brightness(display);
		}
		follow_power(display);
	}
}

static void update(evutil_socket_t fd, short what, void *data) {
	struct display *display = data;
	if (display->busy) {
		return;
	}
	update_devices(display);
	seat_allow_switch(display->seat);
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
	if (options->mono && options->palette.count) {
		log_error("--mono is black and white alone, so it cannot be used with --palette");
		return false;
	}
	if (options->direct && (options->rotation > 0 || options->mono || options->palette.count ||
	                        !format_is_native(&format))) {
		log_error("--direct needs unrotated xrgb8888, so it cannot be used with %s",
		          options->rotation > 0    ? "--rotate"
		          : options->mono          ? "--mono"
		          : options->palette.count ? "--palette"
		                                   : "that --format");
		return false;
	}
	return true;
}

/* A missing device is waited for, but a file that cannot be opened is an error. */
static bool open_first_output(struct display *display) {
	struct output_request *request = &display->search.request;
	describe(display, &(struct output){.framebuffer = output_requested_layout(request),
	                                   .refresh_hz = output_requested_hz(request)});
	const char *device = display->options->device;
	if (display->options->kind == OUTPUT_DRM && device && !strchr(device, '/')) {
		snprintf(display->info.port.name, sizeof display->info.port.name, "%s", device);
	}
	if (display_is_virtual(display->options)) {
		struct output *output = output_open(request);
		if (!output) {
			log_error("%s", request->failure.message);
			return false;
		}
		adopt_output(display, output);
	}
	update_devices(display);
	display->changed = false;
	return true;
}

struct display *display_create(struct seat *seat, int index,
                               const struct display_listener *listener, void *data) {
	struct seat_screen *screen = &seat->screens[index];
	const struct display_options *options = screen->options;
	struct display *display = malloc(sizeof *display);
	if (!display) {
		log_error("no memory for the display");
		return NULL;
	}
	*display = (struct display){
		.seat = seat,
		.screen = screen,
		.options = options,
		.listener = listener,
		.data = data,
		.palette = options->palette,
		.info = {.output = "none",
	             .active = seat_is_active(seat),
	             .power = true,
	             .brightness = 1,
	             .conversion.level = 255},
		.update = evtimer_new(seat->loop, update, display),
		.search.request = {seat, screen, options, .listener = &display->output_listener},
		.output_listener = {handle_done, request_check},
		.seat_listener = {handle_devices_changed, handle_vt_changed},
	};
	if (!options->palette.count) {
		palette_add(&display->palette, 0xff000000);
		palette_add(&display->palette, 0xffffffff);
	}
	display->palette.diffuses = options->dither == DITHER_AUTO;
	if (options->format && format_parse(options->format, &display->chosen_format)) {
		display->search.request.format = &display->chosen_format;
	}
	screen->listener = &display->seat_listener;
	screen->backlight = &display->backlight;
	if (!display->update || !search_init(&display->search, update, display)) {
		log_error("no memory or file descriptors for the display");
	} else if (open_first_output(display)) {
		return display;
	}
	display_destroy(display, false);
	return NULL;
}

void display_start(struct display *display) {
	display->info.started = true;
	if (is_usable(display)) {
		follow_brightness(display);
		follow_power(display);
	}
}

void display_destroy(struct display *display, bool keep) {
	const struct output *output = output_of(display);
	if (output) {
		display->seat->keeps_picture |=
			keep && output->shows_console && output->interface->shares_memory;
		release_output(display, keep);
	}
	backlight_restore(&display->backlight);
	*display->screen = (struct seat_screen){display->options};
	search_finish(&display->search);
	if (display->update) {
		event_free(display->update);
	}
	free(display);
}

const struct display_info *display_info(const struct display *display) {
	return &display->info;
}

const struct display_options *display_options(const struct display *display) {
	return display->options;
}

void display_begin_frame(struct display *display, const struct region *damage,
                         struct region *repaint) {
	*repaint = (struct region){0};
	if (display->changed) {
		return;
	}
	const struct output *output = output_of(display);
	/* Damage may date from a larger mode, and the kernel refuses clips that leave the panel. */
	struct box screen = {0, 0, display->info.width, display->info.height};
	struct region changes = {0};
	region_merge(&changes, damage, screen);
	display->damage = (struct region){0};
	for (int i = 0; i < changes.count; i++) {
		region_add(
			&display->damage,
			framebuffer_place(&output->framebuffer, &display->info.conversion, changes.boxes[i]));
	}
	if (!display->options->direct) {
		*repaint = changes;
	}
	if (!display->options->direct && !display->shadow.next.pixels) {
		if (output->double_buffered) {
			region_merge(repaint, &display->missed, screen);
		}
		display->missed = changes;
	}
}

void display_write(struct display *display, const struct mix *strip) {
	if (display->changed) {
		return;
	}
	const struct framebuffer *to =
		display->shadow.next.pixels ? &display->shadow.next : &output_of(display)->framebuffer;
	if (to->pixels) {
		framebuffer_write(to, &display->info.conversion, strip);
	}
}

/* Leaves in the damage what paper lacks, and stores that. `missed` is on the panel here. */
static void store_changes(struct display *display) {
	const struct output *output = output_of(display);
	const struct framebuffer *panel = &output->framebuffer;
	shadow_find_changes(&display->shadow, &display->damage);
	if (!display->damage.count || !panel->pixels) {
		return;
	}
	struct region stale = display->damage;
	if (output->double_buffered) {
		region_merge(&stale, &display->missed, (struct box){0, 0, panel->width, panel->height});
	}
	shadow_copy(&display->shadow, panel, &stale);
	display->missed = display->damage;
}

bool display_end_frame(struct display *display) {
	if (display->changed) {
		return true;
	}
	if (display->shadow.next.pixels) {
		store_changes(display);
	}
	bool sends = display->damage.count;
	if (sends) {
		send_frame(display);
	} else {
		note_status(display, OUTPUT_DONE);
	}
	return sends;
}

void display_set_shift(struct display *display, struct offset shift) {
	display->info.conversion.shift = shift;
}

const struct surface *display_direct_surface(struct display *display) {
	const struct output *output = output_of(display);
	if (!output || (display->state == STATE_SUSPENDED && output->interface->shares_memory)) {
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
