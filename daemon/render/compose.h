#pragma once

#include "render/bands.h"
#include "render/view.h"

/* Cuts a part of the screen into bands.  */
struct bands view_bands(const struct view *view, struct box box);

/* A band of a refreshed view, to be read before the next is asked for. */
struct surface view_compose(struct view *view, struct box band);
