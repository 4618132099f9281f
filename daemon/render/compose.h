#pragma once

#include "render/bands.h"
#include "render/view.h"

/* Cuts a part of the screen into bands. */
struct bands view_bands(const struct view *view, struct box box);

/*
 * A band of a refreshed view, with only the lowest `layers` of its stack. It is to be read, before
 * the painter is used again. Several threads may compose at once, each with a painter of its own.
 */
struct surface view_compose_layers(const struct view *view, const struct painter *painter,
                                   struct box band, size_t layers);

/* The same for the screen as it shows: all the layers, or a transition between two pages. */
struct surface view_compose_with(const struct view *view, const struct painter *painter,
                                 struct box band);

/* On the loop's thread. */
static inline struct surface view_compose(const struct view *view, struct box band) {
	return view_compose_with(view, &view->painter, band);
}
