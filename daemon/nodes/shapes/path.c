#include "nodes/card.h"
#include "nodes/shapes/shape.h"
#include "protocol/svg_path.h"

struct tracer {
	struct path *path;
	struct point first;
	bool begun;
};

static struct point point_of(struct svg_point point) {
	return (struct point){point.x, point.y};
}

static void trace(void *data, const struct svg_segment *segment) {
	struct tracer *tracer = data;
	struct path *path = tracer->path;
	struct point to = point_of(segment->to);
	if (!tracer->begun) {
		tracer->first = to;
		tracer->begun = true;
	}
	switch (segment->verb) {
	case 'M':
		path_move_to(path, to);
		break;
	case 'L':
		path_line_to(path, to);
		break;
	case 'Q':
		path_quad_to(path, point_of(segment->controls[0]), to);
		break;
	case 'C':
		path_cubic_to(path, point_of(segment->controls[0]), point_of(segment->controls[1]), to);
		break;
	case 'A':
		path_arc_to(path, point_of(segment->radii), segment->rotation_degrees, segment->large,
		            segment->sweep, to);
		break;
	default:
		path_close(path);
	}
}

static bool prepare_path(struct draw_context *context) {
	struct card card = {0};
	if (context->tile) {
		card_open(&card, context, SEVERITY_OK);
	}
	const struct record *record = context->record;
	struct tracer tracer = {draw_path(context)};
	svg_path_parse(record_text(record, F_D), trace, &tracer, &(struct syntax_error){0});
	struct rect bounds = path_bounds(tracer.path);
	bool placed = context->tile ? draw_place_in_room(context, card.body, bounds, tracer.first)
	                            : draw_place_in_box(context, bounds, tracer.first);
	if (context->tile) {
		/* A stroke, or a path that leaves its viewbox, must not reach a neighbour. */
		context->pen.clip = box_intersect(context->pen.clip, context->area);
	}
	struct value themed;
	return placed &&
	       draw_fill(context, card_shape_paint(context, &themed), bounds, tracer.path,
	                 record_keyword(record, F_PATH_RULE)) &&
	       draw_outline(context, bounds, tracer.path);
}

const struct node_type path_type = {
	.measure = card_measure_square, .keeps_size = true, .draw = prepare_path};
