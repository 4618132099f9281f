#pragma once

/* The part of a card in which rows of one height scroll. Lists and tables share it. */

#include "nodes/card.h"

struct scroll_window {
	const struct card *card;
	struct rect rect;
	double row_height;
	const struct value *rows; /* A list of rows of cells. */
	size_t key_column;        /* The cell by which a row is known when new data comes. */
	size_t resting_row;       /* The top row while nobody is using it... */
	double stay_seconds;      /* ...which is from this long after the last touch or key. */
	bool
		shows_cut_rows; /* Even at rest. Otherwise it is then left to draw whole rows, unclipped. */

	/* The rest is set by scroll_window_open. */
	bool in_use;
	size_t first, count; /* The rows that show, whole or in part. */
	double top;          /* Where the first of them starts. */
	double position;
	struct box outer_clip;
};

/* The widget's time in sight, which stands still while it is in use, and so do its turns. */
double scroll_window_resting_time(const struct draw_context *context, double stay_seconds);

/* Works out which rows show, and clips what the card draws to the window. */
void scroll_window_open(struct scroll_window *window);

/* A row's place on the card, of which the window may cut some off. */
struct rect scroll_window_row(const struct scroll_window *window, size_t row);

/* Whether a finger is pressing that row. */
bool scroll_window_is_pressed(const struct scroll_window *window, size_t row);

/* Makes a row a button. Its key must last until the scene changes. */
void scroll_window_add_row(const struct scroll_window *window, size_t row, const char *key);

/* Ends the clipping, draws the keys' ring, and makes the window a target. */
void scroll_window_close(const struct scroll_window *window);

/* Draws the bar that shows the position, in the card's padding, unless all the rows fit. */
void scroll_window_draw_bar(const struct scroll_window *window);
