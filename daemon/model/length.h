#pragma once

#include "protocol/record.h"
#include "raster/geometry.h"

/* Lengths in pixels. `frame` is what their percentages are of: the screen, or a group's box. */

static inline double length_pixels(struct box frame, const struct value *length, enum axis axis) {
	int width = box_width(frame), height = box_height(frame);
	return value_length(length, axis == AXIS_X   ? width
	                            : axis == AXIS_Y ? height
	                                             : MIN(width, height));
}

/* A field of type length, or its default; 0 if it has none. */
static inline double length_field(struct box frame, const struct record *record,
                                  enum field_id field) {
	return length_pixels(frame, record_get(record, field), fields[field].axis);
}

/* A record's x y w h. */
static inline struct rect length_box(struct box frame, const struct record *record) {
	return (struct rect){length_field(frame, record, F_X), length_field(frame, record, F_Y),
	                     length_field(frame, record, F_W), length_field(frame, record, F_H)};
}

/* A list of x,y. */
static inline struct point length_point(struct box frame, const struct value *list) {
	const struct value *items = value_first(list);
	return (struct point){length_pixels(frame, &items[0], AXIS_X),
	                      length_pixels(frame, &items[1], AXIS_Y)};
}

/* A list of x,y,w,h. */
static inline struct rect length_rect(struct box frame, const struct value *list) {
	const struct value *items = value_first(list);
	struct point corner = length_point(frame, list);
	return (struct rect){corner.x, corner.y, length_pixels(frame, &items[2], AXIS_X),
	                     length_pixels(frame, &items[3], AXIS_Y)};
}
