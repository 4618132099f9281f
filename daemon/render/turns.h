#pragma once

/* Turns: how tiles or rows that do not fit at once come round, and how that is shown. */

#include "format/severity.h"
#include "raster/geometry.h"

/* The width of a label that is written from top to bottom, for each digit of its count. */
#define TURNS_DIGIT_WIDTH 5
#define TURNS_GUTTER 9

struct draw_context;
struct view;

/* What is in sight of a container or a table, and what is left out. */
struct turns {
	unsigned turn, count; /* The turn counts from 0. With a count below 2, all shows at once. */
	unsigned left_out;
	enum severity worst; /* Of those that are left out, if any needs a look... */
	unsigned alarms;     /* ...and how many of them are that bad. */
};

static inline void turns_leave_out(struct turns *turns, enum severity severity) {
	turns->left_out++;
	if (severity_is_alarm(severity) && severity >= turns->worst) {
		turns->alarms = severity == turns->worst ? turns->alarms + 1 : 1;
		turns->worst = severity;
	}
}

/* Which turn it is after so long in sight. `remaining` gets the seconds until the next. */
unsigned turns_count_at(double seconds, double period, double *remaining);

/*
 * Writes "1/2" at the right of a box on the screen, after the count of what is left out, as far as
 * there is room. In a box that is higher than wide, it is written from the top down.
 */
void turns_draw(struct draw_context *context, const struct turns *turns, struct rect box,
                double font_size);

/* How long the page that is on now has been in sight, in all. Call it for each layout. */
double turns_page_seconds(struct view *view, double now);
