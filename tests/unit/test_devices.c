/* How modes, backlights and touch screens are matched to displays, on a made-up sysfs. */

#include <string.h>
#include <unistd.h>

#include "check.h"
#include "input/route.h"
#include "output/backlight.h"
#include "output/drm/mode.h"
#include "output/panel.h"
#include "protocol/macros.h"

static char root[] = "/tmp/scanout-sysfs-XXXXXX";

/* Runs shell commands in the made-up sysfs. */
static void run(const char *script) {
	char command[2048];
	snprintf(command, sizeof command, "set -e; cd %s; %s", root, script);
	CHECK(system(command) == 0); // NOLINT(cert-env33-c)
}

static struct port make_port(const char *name, const char *device, bool built_in) {
	struct port port = {.is_framebuffer = strncmp(name, "fb", 2) == 0, .built_in = built_in};
	snprintf(port.name, sizeof port.name, "%s", name);
	snprintf(port.device, sizeof port.device, "%s/%s", root, device);
	return port;
}

static drmModeModeInfo make_mode(int width, int height, double hz, uint32_t type, uint32_t flags) {
	double fields = flags & DRM_MODE_FLAG_INTERLACE ? 2 : 1;
	return (drmModeModeInfo){.clock = (uint32_t)(width * height * hz / fields / 1000),
	                         .hdisplay = width,
	                         .htotal = width,
	                         .vdisplay = height,
	                         .vtotal = height,
	                         .type = type,
	                         .flags = flags};
}

static void test_modes(void) {
	drmModeModeInfo modes[] = {
		make_mode(1920, 1080, 60, DRM_MODE_TYPE_PREFERRED, 0),
		make_mode(3840, 2160, 30, 0, 0),
		make_mode(1920, 1080, 59.94, 0, 0),
		make_mode(1920, 1080, 50, 0, DRM_MODE_FLAG_INTERLACE),
		make_mode(1920, 1080, 50, 0, 0),
		make_mode(1280, 720, 60, 0, 0),
		make_mode(1280, 720, 50, 0, 0),
	};
	drmModeConnector connector = {.count_modes = ARRAY_LENGTH(modes), .modes = modes};
	static const struct {
		int width, height;
		double hz;
		int from_kernel, refused, wanted; /* Indexes of modes, or -1. */
	} cases[] = {
		{0, 0, 0, -1, -1, 0},           {0, 0, 0, 6, -1, 6},         {1280, 720, 0, 6, -1, 6},
		{1280, 720, 60, 6, -1, 5},      {1920, 1080, 0, 6, -1, 0},   {1920, 1080, 50, -1, -1, 4},
		{1920, 1080, 59.94, -1, -1, 2}, {1920, 1080, 60, -1, -1, 0}, {1280, 720, 75, -1, -1, 5},
		{123, 45, 50, -1, -1, 0},       {3840, 2160, 0, -1, 1, 0},   {0, 0, 0, -1, 4, 5},
		{0, 0, 0, -1, 6, -1},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		modes[6].type = cases[i].from_kernel == 6 ? DRM_MODE_TYPE_USERDEF : 0;
		struct display_options options = {
			.width = cases[i].width, .height = cases[i].height, .refresh_hz = cases[i].hz};
		const drmModeModeInfo *mode = drm_mode_choose(
			&connector, &options, cases[i].refused < 0 ? 0 : modes[cases[i].refused].clock);
		CHECK_THAT((mode ? mode - modes : -1) == cases[i].wanted, "case %zu", i);
	}
}

static void test_only_the_mono_chips_of_a_driver_are_mono(void) {
	run("mkdir oled grey; echo i2c:ssd1306 >oled/modalias;"
	    "echo 'of:NoledT(null)Csolomon,ssd1327' >grey/modalias");
	struct port oled = make_port("", "oled", true), grey = make_port("", "grey", true);
	CHECK(panel_identify("ssd130x", oled.device).mono &&
	      !panel_identify("ssd130x", grey.device).mono);
	CHECK(panel_identify("ssd130xdrmfb", oled.device).mono && panel_identify("fb_sh1106", "").mono);
	CHECK(panel_identify("repaperdrmfb", "").paper && !panel_identify("vc4", "").mono);
}

static bool finds(const char *wanted, struct port port, const char *name, const char *taken) {
	char folder[SYSFS_PATH_BYTES];
	snprintf(folder, sizeof folder, "%s/class", root);
	struct backlight backlight = backlight_find(
		&(struct backlight_query){folder, &port, name, (const char *[]){taken, NULL}});
	return strcmp(backlight_name(&backlight), wanted) == 0;
}

static void test_backlights(void) {
	run("mkdir -p gpu/drm/card0/card0-eDP-1 gpu/drm/card0/card0-DSI-2 tft/graphics pwm dpi/drm;"
	    "mkdir -p class/acpi class/intel class/pi class/pwm class/tft; cd class;"
	    "ln -s ../../gpu/drm/card0/card0-eDP-1 intel/device; ln -s ../../tft tft/device;"
	    "ln -s ../../pwm pwm/device; echo DSI-2 >pi/display_name; echo firmware >acpi/type");
	CHECK(finds("intel", make_port("eDP-1", "gpu", true), NULL, NULL));
	CHECK(finds("pi", make_port("DSI-2", "gpu", true), NULL, NULL));
	CHECK(finds("tft", make_port("fb1", "tft", true), NULL, NULL));
	CHECK(finds("intel", make_port("fb0", "gpu", true), NULL, NULL));
	CHECK(finds("", make_port("HDMI-A-1", "gpu", false), NULL, NULL));
	CHECK(finds("pwm", make_port("HDMI-A-1", "gpu", false), "pwm", NULL));
	CHECK(finds("acpi", make_port("DPI-1", "dpi", true), NULL, NULL));
	CHECK(finds("pwm", make_port("DPI-1", "dpi", true), NULL, "acpi"));
	CHECK(finds("", make_port("DPI-1", "dpi", true), "typo", NULL));
}

static void test_touch_screens(void) {
	run("mkdir -p spi_master/spi0/spi0.0/graphics spi_master/spi1/spi1.1");
	struct port hdmi = make_port("HDMI-A-1", "gpu", false), dsi = make_port("DSI-2", "gpu", true);
	struct port tft = make_port("fb1", "spi_master/spi0/spi0.0", true);
	struct port emulated = make_port("fb0", "gpu", true);
	struct touch_screen screens[] = {{&dsi}, {&hdmi}, {&tft}, {&emulated}};
	struct touch_origin usb = {"USB touch"}, i2c = {"ft5x06", .built_in = true};
	struct touch_origin tagged = {"tagged", .output = "hdmi-a-1"};
	struct touch_origin for_dsi = {"for DSI", .output = "DSI-2"},
						ignored = {"pen", .ignored = true};
	struct touch_origin on_tft = {"ADS7846", .built_in = true}, overlay = on_tft;
	snprintf(on_tft.hardware, sizeof on_tft.hardware, "%s/spi_master/spi0/spi0.1/input/input3",
	         root);
	snprintf(overlay.hardware, sizeof overlay.hardware, "%s/spi_master/spi1/spi1.1/input/input4",
	         root);

	CHECK(route_touch(&i2c, screens, 3) == 0 && route_touch(&usb, screens, 3) == 1);
	CHECK(route_touch(&usb, screens, 1) == 0 && route_touch(&overlay, screens + 1, 1) == 0);
	CHECK(route_touch(&on_tft, screens, 3) == 2 &&
	      route_touch(&on_tft, screens, 2) == ROUTE_NOWHERE);
	CHECK(route_touch(&tagged, screens, 3) == 1 &&
	      route_touch(&tagged, screens, 1) == ROUTE_NOWHERE);
	CHECK(route_touch(&for_dsi, screens + 3, 1) == 0);
	CHECK(route_touch(&ignored, screens, 3) == ROUTE_NOWHERE);

	screens[2].has_own_device = true;
	CHECK(route_touch(&usb, screens + 2, 1) == ROUTE_NOWHERE);
	screens[1].choice = "PEN";
	CHECK(route_touch(&ignored, screens, 3) == 1 && route_touch(&usb, screens, 3) == 0);
	CHECK(route_touch(&tagged, screens, 3) == ROUTE_NOWHERE);
	screens[0].choice = "none";
	CHECK(route_touch(&i2c, screens, 3) == ROUTE_NOWHERE);
}

int main(void) {
	CHECK(mkdtemp(root));
	test_modes();
	test_only_the_mono_chips_of_a_driver_are_mono();
	test_backlights();
	test_touch_screens();
	run("rm -r \"$PWD\"");
}
