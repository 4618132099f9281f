#pragma once

#include "output/port.h"

#define BACKLIGHT_CLASS "/sys/class/backlight"

/* A display's lamp. All zeros is none, and every function takes that. */
struct backlight {
	char folder[SYSFS_PATH_BYTES];
	long max_level;      /* 0 for a lamp that has only a switch. */
	long original_level; /* What it had before it was first set. */
	bool is_set;
};

struct backlight_query {
	const char *class_folder;
	const struct port *port;
	const char *name;         /* The user's choice, or NULL to take the one that suits the port. */
	const char *const *taken; /* The names of those that other screens have. It ends with NULL. */
};

/* All zeros if none will do. */
struct backlight backlight_find(const struct backlight_query *query);

/* As in the class's folder, or "" for none. */
const char *backlight_name(const struct backlight *backlight);

/* From 0, which turns it off, to 1. False if the pixels have to be dimmed instead. */
bool backlight_set(struct backlight *backlight, double brightness);

/* Undoes backlight_set. The lamp ends up lit, even if a daemon that was killed had left it dark. */
void backlight_restore(struct backlight *backlight);
