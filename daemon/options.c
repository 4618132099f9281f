#include "options.h"

#include <ctype.h>
#include <getopt.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/log.h"
#include "base/memory_size.h"
#include "output/palette_names.h"
#include "painters.h"
#include "protocol/number.h"
#include "protocol/quantity.h"
#include "protocol/words.h"
#include "version.h"

#define LARGEST_SIDE 16384
#define LEAST_MEMORY (1 << 20)
#define USUAL_THREADS 4

static const char usage[] =
	"Usage: scanoutd [OPTION...] [-- COMMAND...]\n"
	"Owns a display, and draws what `scanout` and other clients send to its socket.\n"
	"\n"
	"  --output OUTPUT    auto (the default), drm[:DEVICE or CONNECTOR], fbdev[:DEVICE],\n"
	"                     headless or file:PATH\n"
	"  --screen OUTPUT    add a screen; the options from --size to --max-fps that follow are its\n"
	"  --size WxH[@HZ]    the mode to pick, or the size with no display (default 1280x720)\n"
	"  --format FORMAT    for a file, or to overrule a driver: xrgb8888, xbgr8888, rgb888,\n"
	"                     bgr888, rgb565, bgr565, rgb332, gray8, mono or mono-msb\n"
	"  --stride BYTES     the same, for the distance between rows\n"
	"  --rotate DEGREES   turn the picture clockwise: 0, 90, 180 or 270\n"
	"  --dither KIND      ordered, for pictures too, or none\n"
	"  --mono             show black and white alone\n"
	"  --palette INKS     the inks of electronic paper: gray4, gray16, bwr, spectra6, acep7,\n"
	"                     or colours, as in black,white,#fc0\n"
	"  --paper            the panel is electronic paper, which power=false leaves as it is\n"
	"  --touch DEVICE     its touch screen, by name or path as in --probe, or none\n"
	"  --backlight NAME   its backlight, as in --probe, or none\n"
	"  --max-fps N        show no more frames a second; 0.1 is one in ten seconds\n"
	"\n"
	"  --direct           draw straight into the scanout buffer; no objects or state\n"
	"  --no-vt            leave the text console alone, as for a second display\n"
	"  --probe            list the displays, say why any can't be used, and exit\n"
	"  --keys             send key presses to subscribers\n"
	"\n"
	"  --socket PATH      default: $SCANOUT_SOCKET, else /run/scanout.sock for root,\n"
	"                     else $XDG_RUNTIME_DIR/scanout.sock\n"
	"  --memory SIZE      all that clients may cause, as in 64M (default: a quarter of RAM,\n"
	"                     and at most 1G)\n"
	"  --threads N        how many compose a heavy frame (default: the processors, up to 4)\n"
	"  --scene FILE       JSON commands to run at start\n"
	"  --state DIR        keep the scene there, and restore it at start\n"
	"  --autosave TIME    how often changed values are saved (default 15m)\n"
	"  --screenshot FILE  write a PNG on exit\n"
	"  --clock TIME       for tests: stop the clock at that ISO 8601 time; `advance` moves it\n"
	"  -- COMMAND...      run it with a private socket, and exit with its status\n"
	"\n"
	"  --verbose          log more\n"
	"  --help, --version\n";

enum option_id {
	OPTION_OUTPUT = 256,
	OPTION_SCREEN,
	OPTION_SIZE,
	OPTION_FORMAT,
	OPTION_STRIDE,
	OPTION_ROTATE,
	OPTION_DITHER,
	OPTION_MONO,
	OPTION_PALETTE,
	OPTION_PAPER,
	OPTION_TOUCH,
	OPTION_BACKLIGHT,
	OPTION_MAX_FPS,
	OPTION_DIRECT,
	OPTION_NO_VT,
	OPTION_PROBE,
	OPTION_KEYS,
	OPTION_SOCKET,
	OPTION_MEMORY,
	OPTION_SCENE,
	OPTION_THREADS,
	OPTION_STATE,
	OPTION_AUTOSAVE,
	OPTION_SCREENSHOT,
	OPTION_CLOCK,
	OPTION_VERBOSE,
	OPTION_VERSION,
};

static const struct option long_options[] = {
	{"output", required_argument, NULL, OPTION_OUTPUT},
	{"screen", required_argument, NULL, OPTION_SCREEN},
	{"size", required_argument, NULL, OPTION_SIZE},
	{"format", required_argument, NULL, OPTION_FORMAT},
	{"stride", required_argument, NULL, OPTION_STRIDE},
	{"rotate", required_argument, NULL, OPTION_ROTATE},
	{"dither", required_argument, NULL, OPTION_DITHER},
	{"mono", no_argument, NULL, OPTION_MONO},
	{"palette", required_argument, NULL, OPTION_PALETTE},
	{"paper", no_argument, NULL, OPTION_PAPER},
	{"touch", required_argument, NULL, OPTION_TOUCH},
	{"backlight", required_argument, NULL, OPTION_BACKLIGHT},
	{"max-fps", required_argument, NULL, OPTION_MAX_FPS},
	{"direct", no_argument, NULL, OPTION_DIRECT},
	{"no-vt", no_argument, NULL, OPTION_NO_VT},
	{"probe", no_argument, NULL, OPTION_PROBE},
	{"keys", no_argument, NULL, OPTION_KEYS},
	{"socket", required_argument, NULL, OPTION_SOCKET},
	{"memory", required_argument, NULL, OPTION_MEMORY},
	{"threads", required_argument, NULL, OPTION_THREADS},
	{"scene", required_argument, NULL, OPTION_SCENE},
	{"state", required_argument, NULL, OPTION_STATE},
	{"autosave", required_argument, NULL, OPTION_AUTOSAVE},
	{"screenshot", required_argument, NULL, OPTION_SCREENSHOT},
	{"clock", required_argument, NULL, OPTION_CLOCK},
	{"verbose", no_argument, NULL, OPTION_VERBOSE},
	{"version", no_argument, NULL, OPTION_VERSION},
	{"help", no_argument, NULL, 'h'},
	{0},
};

static bool parse_output(struct display_options *display, const char *text) {
	static const char *const kinds[] = {
		[OUTPUT_AUTO] = "auto",         [OUTPUT_DRM] = "drm",   [OUTPUT_FBDEV] = "fbdev",
		[OUTPUT_HEADLESS] = "headless", [OUTPUT_FILE] = "file", NULL};
	int kind = words_take_any(&text, kinds);
	if (kind < 0) {
		return false;
	}
	display->kind = kind;
	display->device = *text == ':' && text[1] ? text + 1 : NULL;
	return display->device ? kind != OUTPUT_AUTO && kind != OUTPUT_HEADLESS
	                       : !*text && kind != OUTPUT_FILE;
}

static bool scan_whole(const char **text, long least, long most, int *number) {
	char *end;
	long value = strtol(*text, &end, 10);
	bool valid = isdigit((unsigned char)**text) && value >= least && value <= most;
	*number = (int)value;
	*text = end;
	return valid;
}

static bool parse_rate(double *hz, const char *text) {
	static const struct unit units[] = {{"hz", 1}, {0}};
	return number_parse(text, units, hz, NULL) && *hz > 0 && *hz <= 1000;
}

static bool parse_size(struct display_options *display, const char *text) {
	display->refresh_hz = 0;
	return scan_whole(&text, 1, LARGEST_SIDE, &display->width) &&
	       tolower((unsigned char)*text++) == 'x' &&
	       scan_whole(&text, 1, LARGEST_SIDE, &display->height) &&
	       (!*text || (*text == '@' && parse_rate(&display->refresh_hz, text + 1)));
}

static bool parse_memory(size_t *bytes, const char *text) {
	static const struct unit units[] = {
		{"k", 0x1p10},   {"kb", 0x1p10}, {"kib", 0x1p10}, {"m", 0x1p20},   {"mb", 0x1p20},
		{"mib", 0x1p20}, {"g", 0x1p30},  {"gb", 0x1p30},  {"gib", 0x1p30}, {0}};
	double number;
	if (!number_parse(text, units, &number, NULL) || number < LEAST_MEMORY) {
		return false;
	}
	*bytes = (size_t)fmin(number, (double)(SIZE_MAX / 4));
	return true;
}

/* Returns NULL, or what the value should have been. */
static const char *apply_display_option(struct display_options *display, int option,
                                        const char *text) {
	switch (option) {
	case OPTION_OUTPUT:
	case OPTION_SCREEN:
		return parse_output(display, text)
		           ? NULL
		           : "auto, drm[:DEVICE or CONNECTOR], fbdev[:DEVICE], headless or file:PATH";
	case OPTION_SIZE:
		return parse_size(display, text)
		           ? NULL
		           : "WxH or WxH@HZ, as in 1280x720 or 1920x1080@50, each side from 1 to 16384";
	case OPTION_MAX_FPS:
		return parse_rate(&display->max_fps, text) ? NULL
		                                           : "above 0 and at most 1000, as in 30 or 0.1";
	case OPTION_STRIDE:
		return scan_whole(&text, 1, 1 << 20, &display->stride_bytes) && !*text
		           ? NULL
		           : "a number of bytes";
	case OPTION_ROTATE:
		return scan_whole(&text, 0, 270, &display->rotation) && !*text &&
		               display->rotation % 90 == 0
		           ? NULL
		           : "0, 90, 180 or 270";
	case OPTION_DITHER:
		display->dither = words_equal(text, "none") ? DITHER_NONE : DITHER_ORDERED;
		return words_equal(text, "none") || words_equal(text, "ordered") ? NULL : "ordered or none";
	case OPTION_PALETTE:
		display->palette = (struct palette){0};
		return palette_parse(&display->palette, text) ? NULL : PALETTE_NAMES;
	case OPTION_TOUCH:
		display->touch = text;
		return *text ? NULL : "a device's name or path, or none";
	case OPTION_BACKLIGHT:
		display->backlight = text;
		return *text ? NULL : "a name from /sys/class/backlight, or none";
	case OPTION_FORMAT:
		display->format = text;
		return NULL;
	default:
		display->mono |= option == OPTION_MONO;
		display->paper |= option == OPTION_PAPER;
		display->direct |= option == OPTION_DIRECT;
		display->no_vt |= option == OPTION_NO_VT;
		return NULL;
	}
}

static const char *add_screen(struct options *options, const char *output) {
	_Static_assert(MAX_SCREENS == 8, "the message has the number");
	if (options->screen_count == MAX_SCREENS) {
		return "given at most 7 times";
	}
	struct display_options *screen = &options->screens[options->screen_count++];
	*screen = (struct display_options){.rotation = -1};
	return apply_display_option(screen, OPTION_SCREEN, output);
}

static const char *take_path(const char **path, const char *text) {
	*path = text;
	return *text ? NULL : "a path";
}

static const char *apply_option(struct options *options, int option, const char *text) {
	switch (option) {
	case OPTION_OUTPUT:
		return apply_display_option(&options->screens[0], option, text);
	case OPTION_SCREEN:
		return add_screen(options, text);
	case OPTION_MEMORY:
		return parse_memory(&options->memory_bytes, text) ? NULL
		                                                  : "a size of 1M or more, as in 64M or 1G";
	case OPTION_THREADS:
		return scan_whole(&text, 1, MAX_THREADS, &options->threads) && !*text ? NULL
		                                                                      : "from 1 to 16";
	case OPTION_AUTOSAVE:
		return number_parse(text, duration_units, &options->autosave_seconds, NULL) &&
		               options->autosave_seconds > 0
		           ? NULL
		           : "a duration above 0, as in 90s or 15m";
	case OPTION_SOCKET:
		return take_path(&options->socket, text);
	case OPTION_SCENE:
		return take_path(&options->scene, text);
	case OPTION_STATE:
		return take_path(&options->state, text);
	case OPTION_SCREENSHOT:
		return take_path(&options->screenshot, text);
	case OPTION_CLOCK:
		options->manual_clock = true;
		return quantity_parse_time(text, &options->clock_wall)
		           ? NULL
		           : "a time, as in 2026-01-31T12:00:00Z";
	case OPTION_VERBOSE:
		log_set_level(LEVEL_DEBUG);
		return NULL;
	default:
		options->probe |= option == OPTION_PROBE;
		options->keys |= option == OPTION_KEYS;
		return apply_display_option(&options->screens[options->screen_count - 1], option, text);
	}
}

static void report_unknown(const char *word) {
	char name[32];
	snprintf(name, sizeof name, "%.*s", (int)strcspn(word + strspn(word, "-"), "="),
	         word + strspn(word, "-"));
	struct suggestion suggestion = {.typed = name};
	for (const struct option *option = long_options; option->name; option++) {
		suggestion_offer(&suggestion, option->name);
	}
	log_error("cannot read the option %s%s", word,
	          suggestion_text(&suggestion, "; see scanoutd --help"));
}

static bool check_screen(const struct options *options, int index) {
	const struct display_options *screen = &options->screens[index];
	if (screen->direct && (options->state || options->screen_count > 1)) {
		log_error("--direct keeps no copy of the picture, so it cannot be used with %s",
		          options->state ? "--state" : "--screen");
		return false;
	}
	/* Two screens may name one card, and then each takes a connector of it. */
	bool is_card = screen->kind == OUTPUT_DRM && screen->device && strchr(screen->device, '/');
	int (*compare)(const char *, const char *) = screen->kind == OUTPUT_DRM ? strcasecmp : strcmp;
	for (int i = 0; i < index && screen->device && !is_card; i++) {
		if (options->screens[i].device &&
		    compare(options->screens[i].device, screen->device) == 0) {
			log_error("screens %d and %d cannot both be on %s", i + 1, index + 1, screen->device);
			return false;
		}
	}
	return display_check_options(screen);
}

static bool check_rest(struct options *options, int argc, char **argv) {
	if (optind < argc && strcmp(argv[optind - 1], "--") != 0) {
		log_error("\"%s\" is not an option; a command to run goes after --", argv[optind]);
		return false;
	}
	options->command = optind < argc ? argv + optind : NULL;
	cpu_set_t processors;
	if (!options->threads && sched_getaffinity(0, sizeof processors, &processors) == 0) {
		options->threads = MIN(CPU_COUNT(&processors), USUAL_THREADS);
	}
	if (!options->memory_bytes) {
		options->memory_bytes = (size_t)MIN(memory_size_available() / 4, 1 << 30);
	}
	for (int i = 0; i < options->screen_count; i++) {
		if (!check_screen(options, i)) {
			return false;
		}
	}
	return true;
}

bool options_parse(struct options *options, int argc, char **argv, int *status) {
	*options =
		(struct options){.screens[0].rotation = -1, .screen_count = 1, .autosave_seconds = 15 * 60};
	*status = EXIT_USAGE;
	for (int option, index, at = 1;
	     (option = getopt_long(argc, argv, "+:h", long_options, &index)) >= 0; at = optind) {
		const char *expected;
		if (option == 'h' || option == OPTION_VERSION) {
			fputs(option == 'h' ? usage : version_text, stdout);
			*status = EXIT_SUCCESS;
		} else if (option == ':') {
			log_error("%s needs a value", argv[at]);
		} else if (option == '?') {
			report_unknown(argv[at]);
		} else if ((expected = apply_option(options, option, optarg))) {
			log_error("--%s must be %s, got \"%s\"", long_options[index].name, expected, optarg);
		} else {
			continue;
		}
		return false;
	}
	return check_rest(options, argc, argv);
}
