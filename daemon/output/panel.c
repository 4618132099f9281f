#include "output/panel.h"

#include <string.h>

#include "output/sysfs.h"
#include "protocol/macros.h"

/* A name is a prefix, since the id of an emulated framebuffer is its driver's name and "drmfb". */
static const struct {
	const char *driver;
	struct panel_traits traits;
} drivers[] = {
	{"repaper", {.mono = true, .paper = true, .keeps_copy = true}},
	{"ssd130x", {.mono = true, .keeps_copy = true}},
	{"gud", {.keeps_copy = true, .slow_bus = true}},
	/* These two ignore a flip's damage clips, and send the whole of the new buffer. */
	{"virtio_gpu", {.keeps_copy = true}},
	{"vmwgfx", {.keeps_copy = true}},
	/* fbtft's mono panels report RGB565, and light every pixel that is not black. */
	{"fb_pcd8544", {.mono = true}},
	{"fb_sh1106", {.mono = true}},
	{"fb_ssd1305", {.mono = true}},
	{"fb_ssd1306", {.mono = true}},
	{"fb_tls8204", {.mono = true}},
	{"fb_uc1701", {.mono = true}},
};

/* The driver ssd130x also serves the SSD132x, which has greys, and the SSD133x, which has colours.
 */
static bool has_shades(const char *device) {
	char chip[SYSFS_TEXT_BYTES];
	sysfs_read(device, "modalias", chip);
	return strstr(chip, "ssd132") || strstr(chip, "ssd133");
}

struct panel_traits panel_identify(const char *driver, const char *device) {
	for (size_t i = 0; i < ARRAY_LENGTH(drivers); i++) {
		if (strncmp(driver, drivers[i].driver, strlen(drivers[i].driver)) == 0) {
			struct panel_traits traits = drivers[i].traits;
			traits.mono = traits.mono && !has_shades(device);
			return traits;
		}
	}
	return (struct panel_traits){0};
}
