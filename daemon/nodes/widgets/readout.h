#pragma once

#include "nodes/widgets/reading.h"

/* The big number or word of a widget, with its unit. */
struct readout {
	struct reading reading;
	struct rect room;   /* It is centred on this from top to bottom, and shrinks to fit. */
	double spare_below; /* What more it may take if it wraps. */
	double size;        /* The most that it may have. */
	enum text_align align;
	struct paint paint;
	bool unit_below; /* A word of a unit may go under the number, outside the room. */
	bool shared;     /* It has the size of its neighbours' values. A card can have one such. */
};

/* As a stat shows it: in the whole body, at the size that the card's neighbours have too. */
struct readout readout_in_body(const struct card *card, struct reading reading);

/* Frees the room below `y`. It stays level with its neighbours' numbers as far as it can. */
void readout_keep_above(struct readout *readout, double y);

/* The size at which it fits its room. */
double readout_fitted_size(const struct card *card, const struct readout *readout);

/* The room that it needs for its full size. */
struct point readout_measure(const struct card *card, const struct readout *readout);

/* Returns the box of its capitals and digits, with the unit beside them. */
struct rect readout_draw(const struct card *card, const struct readout *readout);
