#include "client/runner/view/changes.h"

#include <limits.h>

#include "protocol/macros.h"

/* A patch's headers take about as many bytes as this many pixels do. */
#define PATCH_COST_PIXELS 1024

void changes_add(struct changes *changes, struct patch patch) {
	changes->recent[++changes->serial % CHANGES_KEPT] = patch;
}

void changes_add_whole(struct changes *changes) {
	changes->whole_serial = ++changes->serial;
}

static long long area_of(struct patch patch) {
	return (long long)patch.w * patch.h;
}

static struct patch join(struct patch a, struct patch b) {
	int x = MIN(a.x, b.x), y = MIN(a.y, b.y);
	return (struct patch){x, y, MAX(a.x + a.w, b.x + b.w) - x, MAX(a.y + a.h, b.y + b.h) - y};
}

int changes_since(const struct changes *changes, unsigned long serial,
                  struct patch patches[CHANGES_MAX_PATCHES]) {
	if (serial < changes->whole_serial || serial > changes->serial ||
	    changes->serial - serial > CHANGES_KEPT) {
		return -1;
	}
	int count = 0;
	while (serial < changes->serial) {
		struct patch patch = changes->recent[++serial % CHANGES_KEPT];
		int nearest = 0;
		long long least_waste = LLONG_MAX;
		for (int i = 0; i < count; i++) {
			long long waste =
				area_of(join(patches[i], patch)) - area_of(patches[i]) - area_of(patch);
			nearest = waste < least_waste ? i : nearest;
			least_waste = MIN(waste, least_waste);
		}
		if (count < CHANGES_MAX_PATCHES && least_waste > PATCH_COST_PIXELS) {
			patches[count++] = patch;
		} else {
			patches[nearest] = join(patches[nearest], patch);
		}
	}
	return count;
}
