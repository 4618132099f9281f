/* Any pairing of shapes that keeps their order gives enough damage; a good one gives little. */

#include <string.h>

#include "raster/shape.h"

/* How many inserted or removed shapes in a row are noticed as such. */
#define LOOKAHEAD 8

struct cursor {
	const struct drawing *drawing;
	size_t offset;
};

static const struct shape *peek(struct cursor cursor) {
	return cursor.offset < cursor.drawing->used_bytes
	           ? (const struct shape *)(cursor.drawing->shapes + cursor.offset)
	           : NULL;
}

static bool shapes_equal(const struct shape *a, const struct shape *b) {
	return a->bytes == b->bytes && memcmp((const char *)a, (const char *)b, a->bytes) == 0;
}

static bool comes_soon(struct cursor cursor, const struct shape *wanted) {
	const struct shape *shape;
	for (int i = 0; i < LOOKAHEAD && (shape = peek(cursor)); i++, cursor.offset += shape->bytes) {
		if (shapes_equal(shape, wanted)) {
			return true;
		}
	}
	return false;
}

static bool differ_only_in_body(const struct shape *a, const struct shape *b) {
	return a->type == b->type && a->palette == b->palette && box_equal(a->clip, b->clip) &&
	       a->body_offset == b->body_offset &&
	       memcmp(shape_shader(a), shape_shader(b), a->body_offset - sizeof *a) == 0;
}

static void compare_pair(const struct shape *before, const struct shape *after,
                         struct region *damage) {
	if (before->type->compare && differ_only_in_body(before, after)) {
		struct region changes = {0};
		before->type->compare(before, after, &changes);
		region_merge(damage, &changes, box_union(before->bounds, after->bounds));
	} else {
		region_add(damage, before->bounds);
		region_add(damage, after->bounds);
	}
}

static void skip(struct cursor *cursor, struct region *damage) {
	region_add(damage, peek(*cursor)->bounds);
	cursor->offset += peek(*cursor)->bytes;
}

bool drawing_equal(const struct drawing *a, const struct drawing *b) {
	return a->used_bytes == b->used_bytes &&
	       (!a->used_bytes || memcmp(a->shapes, b->shapes, a->used_bytes) == 0);
}

void drawing_compare(const struct drawing *before, const struct drawing *after,
                     struct region *damage) {
	struct cursor old = {before, 0}, new = {after, 0};
	while (peek(old) || peek(new)) {
		const struct shape *a = peek(old), *b = peek(new);
		bool equal = a && b && shapes_equal(a, b);
		if (!a || (b && !equal && comes_soon(new, a))) {
			skip(&new, damage);
		} else if (!b || (!equal && comes_soon(old, b))) {
			skip(&old, damage);
		} else {
			if (!equal) {
				compare_pair(a, b, damage);
			}
			old.offset += a->bytes;
			new.offset += b->bytes;
		}
	}
}
