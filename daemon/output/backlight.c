#include "output/backlight.h"

#include <errno.h>
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/log.h"

/* The values of bl_power. */
#define POWER_ON 0
#define POWER_OFF 4

enum affinity {
	AFFINITY_NONE,
	AFFINITY_POSSIBLE, /* Nothing says whose it is. */
	AFFINITY_CERTAIN,
};

/* Raspberry Pi's kernel names a backlight's connector. Elsewhere its parent in sysfs may tell. */
static enum affinity find_affinity(const char *folder, const struct port *port) {
	char connector[SYSFS_TEXT_BYTES], parent[SYSFS_PATH_BYTES];
	if (*sysfs_read(folder, "display_name", connector)) {
		return port_has_name(port, connector) ? AFFINITY_CERTAIN : AFFINITY_NONE;
	}
	bool is_on_our_device = sysfs_is_within(sysfs_parent(folder, parent), port->device);
	if (strstr(parent, "/drm/card")) {
		/* A connector's folder is named as in card0-eDP-1. */
		const char *dash = strchr(strrchr(parent, '/'), '-');
		return is_on_our_device && dash && port_has_name(port, dash + 1) ? AFFINITY_CERTAIN
		                                                                 : AFFINITY_NONE;
	}
	if (!port->built_in || (port_exists_on(parent) && !is_on_our_device)) {
		return AFFINITY_NONE;
	}
	return is_on_our_device ? AFFINITY_CERTAIN : AFFINITY_POSSIBLE;
}

/* Several can drive one panel. The kernel's advice is firmware, then platform, then raw. */
static int rank_type(const char *folder) {
	char type[SYSFS_TEXT_BYTES];
	sysfs_read(folder, "type", type);
	return strcmp(type, "firmware") == 0 ? 2 : strcmp(type, "platform") == 0;
}

/* 0 for one that won't do. */
static int rank_backlight(const char *folder, const struct backlight_query *query) {
	const char *name = strrchr(folder, '/') + 1;
	if (query->name) {
		return strcmp(query->name, name) == 0 || strcmp(query->name, folder) == 0;
	}
	for (const char *const *taken = query->taken; *taken; taken++) {
		if (strcmp(*taken, name) == 0 || strcmp(*taken, folder) == 0) {
			return 0;
		}
	}
	int affinity = (int)find_affinity(folder, query->port);
	return affinity ? 3 * affinity + rank_type(folder) : 0;
}

struct backlight backlight_find(const struct backlight_query *query) {
	char pattern[SYSFS_PATH_BYTES];
	snprintf(pattern, sizeof pattern, "%s/*", query->class_folder);
	glob_t folders = {0};
	glob(pattern, 0, NULL, &folders);
	struct backlight best = {0};
	for (int i = 0, best_rank = 0; i < (int)folders.gl_pathc; i++) {
		int rank = rank_backlight(folders.gl_pathv[i], query);
		if (rank > best_rank) {
			best_rank = rank;
			snprintf(best.folder, sizeof best.folder, "%s", folders.gl_pathv[i]);
			best.max_level = sysfs_read_number(best.folder, "max_brightness");
		}
	}
	globfree(&folders);
	return best;
}

const char *backlight_name(const struct backlight *backlight) {
	return *backlight->folder ? strrchr(backlight->folder, '/') + 1 : "";
}

/* An attribute that is missing counts as written, and so does one that has the value already. */
static bool update_attribute(const struct backlight *backlight, const char *attribute, long value) {
	long present = sysfs_read_number(backlight->folder, attribute);
	if (present < 0 || present == value ||
	    sysfs_write_number(backlight->folder, attribute, value)) {
		return true;
	}
	log_warning("cannot write %s/%s: %s", backlight->folder, attribute, strerror(errno));
	return false;
}

/* Some lamps glow at level 0 and some drivers ignore the switch, so turning one off takes both. */
static bool apply(const struct backlight *backlight, long level, bool on) {
	bool has_level = backlight->max_level > 0 && update_attribute(backlight, "brightness", level);
	update_attribute(backlight, "bl_power", on ? POWER_ON : POWER_OFF);
	return has_level;
}

static long read_lit_level(const struct backlight *backlight) {
	long level = sysfs_read_number(backlight->folder, "brightness");
	return level > 0 ? level : backlight->max_level;
}

bool backlight_set(struct backlight *backlight, double brightness) {
	if (!*backlight->folder) {
		return false;
	}
	if (!backlight->is_set) {
		backlight->is_set = true;
		backlight->original_level = read_lit_level(backlight);
	}
	bool on = brightness > 0;
	long level = lround(brightness * (double)backlight->max_level);
	return apply(backlight, on ? MAX(level, 1) : 0, on) && backlight->max_level > 1;
}

void backlight_restore(struct backlight *backlight) {
	if (*backlight->folder) {
		apply(backlight, backlight->is_set ? backlight->original_level : read_lit_level(backlight),
		      true);
		backlight->is_set = false;
	}
}
