#include "raster/segment.h"
#include "raster/stroke.h"

struct subpath {
	const struct node *nodes;
	size_t count;
	bool closed;
};

/* A place along a subpath, and in the pattern. */
struct walker {
	struct stroker *stroker;
	struct polyline *dash; /* The nodes of the dash being drawn. */
	size_t entry;          /* Even ones are dashes, and odd ones gaps. */
	double left;           /* Of that entry's length. */
	struct point heading;
};

static double pattern_length(const struct stroke *stroke) {
	double length = 0;
	for (size_t i = 0; i < stroke->dash_count; i++) {
		length += stroke->dashes[i];
	}
	return length;
}

bool stroke_is_dashed(const struct stroke *stroke) {
	return pattern_length(stroke) > 0;
}

static struct subpath subpath_at(const struct polyline *flat, size_t first) {
	return (struct subpath){flat->nodes + first, polyline_subpath_end(flat, first) - first,
	                        flat->nodes[first].closed};
}

static size_t count_legs(struct subpath subpath) {
	return subpath.count - !subpath.closed;
}

static const struct node *leg_end(struct subpath subpath, size_t leg) {
	return &subpath.nodes[leg + 1 < subpath.count ? leg + 1 : 0];
}

/* Each entry of the pattern that is passed ends at a new point. */
static bool has_too_many_points(const struct stroke *stroke, const struct polyline *flat) {
	double points = flat->count, period = pattern_length(stroke);
	for (size_t first = 0; first < flat->count;) {
		struct subpath subpath = subpath_at(flat, first);
		double length = 0;
		for (size_t leg = 0; leg < count_legs(subpath); leg++) {
			length +=
				point_length(point_subtract(leg_end(subpath, leg)->at, subpath.nodes[leg].at));
		}
		points += floor(length / period) * stroke->dash_count;
		length = fmod(length, period);
		for (size_t i = 0; i < stroke->dash_count && (length -= stroke->dashes[i]) > 0; i++) {
			points++;
		}
		first += subpath.count;
	}
	return !(points <= LIMIT_POINTS);
}

static bool has_failed(const struct walker *walker) {
	return walker->stroker->outline.drawing->fault;
}

static bool is_drawing(const struct walker *walker) {
	return walker->entry % 2 == 0;
}

static void extend_dash(struct walker *walker, struct node node) {
	drawing_fail(walker->stroker->outline.drawing, polyline_append(walker->dash, node));
}

static void end_dash(struct walker *walker, bool closed) {
	if (walker->dash->count && !has_failed(walker)) {
		stroker_add(walker->stroker, walker->dash->nodes, walker->dash->count, closed,
		            walker->heading);
	}
	walker->dash->count = 0;
}

/* With `hold_first`, the first dash is left out. */
static void walk_leg(struct walker *walker, const struct node *from, const struct node *to,
                     bool hold_first) {
	const struct stroke *stroke = walker->stroker->stroke;
	struct point step = point_subtract(to->at, from->at);
	double length = point_length(step), done = 0;
	if (length <= walker->stroker->shortest) {
		return;
	}
	walker->heading = point_scale(step, 1 / length);
	while (walker->left < length - done && !has_failed(walker)) {
		done += walker->left;
		extend_dash(walker, (struct node){point_along(from->at, walker->heading, done)});
		if (hold_first && walker->entry == 0) {
			walker->dash->count = 0;
		} else if (is_drawing(walker)) {
			end_dash(walker, false);
		}
		walker->left = stroke->dashes[++walker->entry % stroke->dash_count];
	}
	walker->left -= length - done;
	if (is_drawing(walker)) {
		extend_dash(walker, *to);
	}
}

/* A closed subpath's first dash is drawn last, so that it can join one that reaches the end. */
static void add_first_dash(struct walker *walker, struct subpath subpath) {
	double left = walker->stroker->stroke->dashes[0];
	extend_dash(walker, subpath.nodes[0]);
	for (size_t leg = 0; leg < count_legs(subpath); leg++) {
		struct point step = point_subtract(leg_end(subpath, leg)->at, subpath.nodes[leg].at);
		double length = point_length(step);
		if (length > left) {
			walker->heading = point_scale(step, 1 / length);
			extend_dash(walker,
			            (struct node){point_along(subpath.nodes[leg].at, walker->heading, left)});
			return;
		}
		extend_dash(walker, *leg_end(subpath, leg));
		left -= length;
	}
}

static void dash_subpath(struct stroker *stroker, struct subpath subpath, struct polyline *dash) {
	struct walker walker = {stroker, dash, 0, stroker->stroke->dashes[0], {1, 0}};
	dash->count = 0;
	extend_dash(&walker, subpath.nodes[0]);
	for (size_t leg = 0; leg < count_legs(subpath); leg++) {
		walk_leg(&walker, &subpath.nodes[leg], leg_end(subpath, leg), subpath.closed);
	}
	if (subpath.closed && walker.entry > 0) {
		add_first_dash(&walker, subpath);
	}
	end_dash(&walker, subpath.closed && walker.entry == 0);
}

void stroker_add_dashed(struct stroker *stroker, const struct polyline *flat,
                        struct polyline *dash) {
	struct drawing *drawing = stroker->outline.drawing;
	if (has_too_many_points(stroker->stroke, flat)) {
		drawing_fail(drawing, DRAWING_TOO_MANY_POINTS);
	}
	for (size_t first = 0; first < flat->count && !drawing->fault;) {
		struct subpath subpath = subpath_at(flat, first);
		if (count_legs(subpath)) {
			dash_subpath(stroker, subpath, dash);
		}
		first += subpath.count;
	}
}
