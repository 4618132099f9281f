#pragma once

#include <stdbool.h>

#define CHANGES_KEPT 256
#define CHANGES_MAX_PATCHES 8

struct patch {
	int x, y, w, h;
};

/* The parts of one screen that have changed lately. Each change has the next serial number. */
struct changes {
	unsigned long serial;
	unsigned long whole_serial; /* A viewer that is behind this needs the whole picture. */
	struct patch recent[CHANGES_KEPT];
};

void changes_add(struct changes *changes, struct patch patch);
void changes_add_whole(struct changes *changes);

/* Covers all that has changed since then. Returns how many patches that takes, or -1 for the whole.
 */
int changes_since(const struct changes *changes, unsigned long serial,
                  struct patch patches[CHANGES_MAX_PATCHES]);
