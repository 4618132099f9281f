#pragma once

#include "images/images.h"

/*
 * A decoded image holds the pixels of one view of an image, or the job that will produce them.
 * image_verify and image_render cache their results in these.
 */

void decoded_images_init(struct images *images);
void decoded_images_finish(struct images *images);

/* Frees all that was decoded from an image that is about to be freed. */
void decoded_images_forget(struct stored_image *image);

/* Changes `view` to a cached one, if one covers the same area at a similar scale. */
void decoded_images_suggest(struct image *image, struct image_view *view);

bool image_views_equal(const struct image_view *a, const struct image_view *b);
