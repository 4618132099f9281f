#include "output/backlight.h"

#include <errno.h>
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"

#define WORD_BYTES 32

static char *read_word(const char *folder, const char *name, char word[WORD_BYTES]) {
	char path[320];
	snprintf(path, sizeof path, "%s/%s", folder, name);
	FILE *file = fopen(path, "re");
	if (!file || !fgets(word, WORD_BYTES, file)) {
		*word = '\0';
	}
	if (file) {
		fclose(file);
	}
	word[strcspn(word, "\n")] = '\0';
	return word;
}

static bool write_level(const struct backlight *backlight, long level) {
	FILE *file = fopen(backlight->path, "we");
	if (file) {
		fprintf(file, "%ld\n", level);
	}
	if (!file || fclose(file) != 0) {
		log_warning("cannot write %s: %s", backlight->path, strerror(errno));
		return false;
	}
	return true;
}

/* Several can drive one panel. The kernel's advice is firmware, then platform, then raw. */
static int rank_type(const char *type) {
	return strcmp(type, "firmware") == 0 ? 3 : strcmp(type, "platform") == 0 ? 2 : 1;
}

static bool find(struct backlight *backlight) {
	glob_t folders = {0};
	glob("/sys/class/backlight/*", 0, NULL, &folders);
	int best = 0;
	for (size_t i = 0; i < folders.gl_pathc; i++) {
		const char *folder = folders.gl_pathv[i];
		char word[WORD_BYTES];
		int rank = rank_type(read_word(folder, "type", word));
		long most = strtol(read_word(folder, "max_brightness", word), NULL, 10);
		if (rank > best && most > 0) {
			best = rank;
			backlight->most = most;
			backlight->original = strtol(read_word(folder, "brightness", word), NULL, 10);
			snprintf(backlight->path, sizeof backlight->path, "%s/brightness", folder);
		}
	}
	globfree(&folders);
	return best;
}

bool backlight_set(struct backlight *backlight, double brightness) {
	if (!*backlight->path && !find(backlight)) {
		return false;
	}
	/* Only 0 may turn it off. */
	long level = lround(brightness * (double)backlight->most);
	if (!write_level(backlight, brightness > 0 ? MAX(level, 1) : 0)) {
		*backlight = (struct backlight){0};
		return false;
	}
	/* One that is only a switch leaves the shades in between to dimming. */
	return backlight->most > 1;
}

void backlight_restore(struct backlight *backlight) {
	if (*backlight->path) {
		write_level(backlight, backlight->original);
		*backlight = (struct backlight){0};
	}
}
