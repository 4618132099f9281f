#pragma once

#include "render/bands.h"
#include "render/view.h"

/* Cuts a part of the screen into bands. */
struct bands view_bands(const struct view *view, struct box box);

/* A band of a refreshed view, on the loop's thread. It is to be read, before the next is composed.
 */
struct surface view_compose(const struct view *view, struct box band);

/* The same with only the lowest `layers` of its stack, and no transition between pages. */
struct surface view_compose_layers(const struct view *view, struct box band, size_t layers);

/*
 * The band as a display takes it. Where two sliding pages meet, it is only the part up to there.
 * Several threads may compose at once, each with a painter of its own.
 */
struct mix view_compose_part(const struct view *view, const struct painter *painter,
                             struct box band);
