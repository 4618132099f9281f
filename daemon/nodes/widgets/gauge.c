#include "nodes/widgets/bar.h"
#include "nodes/widgets/readout.h"
#include "nodes/widgets/recent.h"

#define SWEEP_DEGREES 270.0
#define THICKNESS 0.175 /* Of the outer radius. */
/* From the dial's top to the bottom of its round ends, in outer radii. */
#define HEIGHT (1 + (1 - THICKNESS / 2) * M_SQRT1_2 + THICKNESS / 2)
/* In a smaller dial, the number would not be legible. */
#define MIN_RADIUS 21

struct dial {
	struct point center;
	double radius; /* Of the middle of its band. */
};

static void draw_arc(const struct card *card, struct dial dial, double share, double thickness,
                     struct paint paint) {
	struct pen pen = card_pen(card, paint);
	struct path path;
	path_init(&path, card->context->resources->budget);
	path_add_arc(&path, dial.center, dial.radius, -SWEEP_DEGREES / 2, share * SWEEP_DEGREES);
	drawing_add_stroke(card->context->drawing, &pen, &path,
	                   &(struct stroke){thickness, CAP_ROUND, JOIN_ROUND});
	path_finish(&path);
}

static double outer_radius(struct rect room) {
	return fmin(0.48 * room.w, 0.95 * room.h / HEIGHT);
}

/* A dial with no neighbours to line up with rises into the heading, if that leaves it room. */
static struct rect dial_room(const struct card *card) {
	struct rect body = card->body, aside = card->aside;
	struct rect tall = {body.x, aside.y, body.w, body.y + body.h - aside.y};
	double middle = body.x + body.w / 2, reach = 0.7 * outer_radius(tall);
	bool clear = aside.w > 0 && aside.x <= middle - reach && aside.x + aside.w >= middle + reach;
	return card->alone && clear ? tall : body;
}

static bool draw_gauge(struct draw_context *context) {
	struct card card;
	struct reading reading = recent_reading(context);
	card_open(&card, context, reading.shown.severity);
	struct rect body = dial_room(&card);
	double outer = outer_radius(body);
	if (outer < MIN_RADIUS || card.strip) {
		bar_draw_body(&card, reading);
		return true;
	}
	double thickness = THICKNESS * outer, inner = outer - thickness;
	struct dial dial = {
		{body.x + body.w / 2, body.y + (body.h - HEIGHT * outer) / 2 + outer},
		outer - thickness / 2,
	};
	draw_arc(&card, dial, 1, card.colors.mono ? fmax(1, thickness / 8) : thickness,
	         paint_solid(card.colors.track));
	double share = format_level(&reading.format, reading.shown.number);
	if (share > 0) {
		draw_arc(&card, dial, share, thickness, bar_level_paint(&card, &reading.shown));
	}

	struct readout readout = {
		.reading = reading,
		.room = {dial.center.x - 0.82 * inner, dial.center.y - inner / 2, 1.64 * inner, inner},
		.size = card_value_size(&card, fmax(0.58 * outer, fmin(0.75 * outer, 20))),
		.align = TEXT_CENTER,
		.paint = reading_paint(&card, &reading.shown, paint_solid(card.colors.text)),
		.unit_below = true,
		.shared = true,
	};
	readout_draw(&card, &readout);
	return true;
}

const struct node_type gauge_type = {
	.check = reading_check_level,
	.update = recent_update,
	.encode = recent_encode,
	.destroy = recent_destroy,
	.describe = recent_describe,
	.judge = recent_judge,
	.draw = draw_gauge,
};
