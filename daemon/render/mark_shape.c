#include "render/mark_shape.h"

/* It is odd, so that a stem of an odd width is centred on whole pixels. */
double mark_size(double cap_height) {
	return 2 * floor(0.66 * cap_height) + 1;
}

static double stem_width(struct rect box) {
	return 2 * floor(box.w / 14) + 1;
}

/* These add holes to the shape that is in the path already. */
static void add_exclamation(struct path *path, struct rect box, double top, double bottom) {
	double stem = stem_width(box), x = box.x + (box.w - stem) / 2;
	double y = box.y + round(top * box.h), dot_y = box.y + round(bottom * box.h) - stem;
	path_add_rect(path, (struct rect){x, y, stem, dot_y - ceil(stem / 2) - y}, 0);
	path_add_rect(path, (struct rect){x, dot_y, stem, stem}, 0);
}

static void add_question(struct path *path, struct rect box) {
	double stem = stem_width(box), x = box.x + (box.w - stem) / 2, radius = 0.16 * box.w;
	double dot_y = box.y + round(0.82 * box.h) - stem, foot = dot_y - ceil(stem / 2);
	struct point center = {box.x + box.w / 2, box.y + 0.38 * box.h};
	path_move_to(path, (struct point){x + stem, foot});
	path_add_arc(path, center, radius + stem / 2, 150, -240);
	path_add_arc(path, center, radius - stem / 2, -90, 255);
	path_line_to(path, (struct point){x, center.y + radius});
	path_line_to(path, (struct point){x, foot});
	path_close(path);
	path_add_rect(path, (struct rect){x, dot_y, stem, stem}, 0);
}

static void add_mark(struct path *path, enum severity severity, struct rect box) {
	struct point center = rect_center(box);
	double radius = (severity == SEVERITY_OK ? 0.26 : 0.5) * box.w, stem = stem_width(box);
	if (severity == SEVERITY_MISSING) {
		path_add_rect(path,
		              (struct rect){box.x + stem, center.y - stem / 2, box.w - 2 * stem, stem}, 0);
		return;
	}
	if (severity == SEVERITY_WARN) {
		path_move_to(path, (struct point){center.x, box.y - 0.5});
		path_line_to(path, (struct point){box.x + 1.06 * box.w, box.y + box.h - 1});
		path_line_to(path, (struct point){box.x - 0.06 * box.w, box.y + box.h - 1});
		path_close(path);
		add_exclamation(path, box, 0.3, 0.82);
		return;
	}
	path_add_ellipse(path, center, (struct point){radius, radius});
	if (severity == SEVERITY_CRIT) {
		add_exclamation(path, box, 0.2, 0.8);
	} else if (severity == SEVERITY_UNKNOWN) {
		add_question(path, box);
	}
}

struct rect mark_box(struct point at, double cap_height) {
	double side = mark_size(cap_height);
	return (struct rect){round(at.x), round(at.y) - floor((cap_height + side) / 2), side, side};
}

void mark_fill(struct draw_context *context, const struct pen *pen, enum severity severity,
               struct rect box) {
	struct path path;
	path_init(&path, context->resources->budget);
	add_mark(&path, severity, box);
	drawing_add_fill(context->drawing, pen, &path, FILL_EVEN_ODD);
	path_finish(&path);
}
