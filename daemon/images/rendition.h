#pragma once

#include "images/images.h"

/*
 * A rendition is the pixels of one view of an image, or the work that will give them. This is
 * where image_verify and image_render keep their results.
 */

void renditions_init(struct images *images);
void renditions_finish(struct images *images);

/* For an image that is about to be freed. */
void renditions_forget(struct stored_image *image);

/* Changes `view` to one that has been asked for before, if one shows as much at a like size. */
void renditions_suggest(struct image *image, struct image_view *view);

bool image_views_equal(const struct image_view *a, const struct image_view *b);
