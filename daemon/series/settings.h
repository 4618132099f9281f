#pragma once

/* The fields of one series: those that `override` gives it, and else its widget's. */

#include "series/store.h"

/* Series with one number from 0 on are stacked together. */
enum {
	STACK_UNKNOWN = -2,
	STACK_NONE = -1,
	STACK_MIRRORED = 1 << 0,
	STACK_ON_RIGHT = 1 << 1,
	STACK_IN_PERCENT = 1 << 2,
	STACK_COUNT = 1 << 3,
};

void settings_init(struct part *part, const struct store *store, size_t index,
                   const struct record *record);

/* Its `label`, or else its name. */
const char *settings_label(const struct part *part, const struct series *series);

int settings_stack(const struct part *part);

/* Whether each of its samples holds until the next, however late that is. */
bool settings_holds(const struct part *part, const struct store *store);

/* Its format by its fields alone. One that has its own unit takes none of the widget's numbers. */
struct format settings_format(const struct part *part, const struct locale *locale, double wall);

/* Its format as it shows, which is in the unit that its readings brought if it has no other. */
struct format settings_shown_format(const struct part *part, const struct store *store,
                                    size_t index, const struct locale *locale, double wall);
