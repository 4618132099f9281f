#include "nodes/mark.h"
#include "nodes/widgets/bar.h"
#include "nodes/widgets/chart/named_values.h"
#include "nodes/widgets/levels.h"
#include "nodes/widgets/readout.h"

#define SWEEP_DEGREES 270.0
#define THICKNESS 0.175 /* Of the outer radius. */
#define RIM_THICKNESS 0.03
#define RIM_GAP 0.02
/* From the dial's top to the bottom of its round ends, in outer radii. */
#define HEIGHT (1 + (1 - THICKNESS / 2) * M_SQRT1_2 + THICKNESS / 2)
/* In a smaller dial, the number would not be legible. */
#define MIN_RADIUS 21

struct dial {
	struct point center;
	double radius; /* Of the middle of its band. */
};

/* `from` and `to` are shares of the sweep. */
static void draw_arc(const struct card *card, struct dial dial, double from, double to,
                     struct stroke stroke, struct paint paint) {
	struct pen pen = card_pen(card, paint);
	struct path *path = draw_path(card->context);
	path_add_arc(path, dial.center, dial.radius, (from - 0.5) * SWEEP_DEGREES,
	             (to - from) * SWEEP_DEGREES);
	drawing_add_stroke(card->context->drawing, &pen, path, &stroke);
}

/* A thin rim marks where the value would be past a limit. Without colours, warn is the thinner. */
static void draw_limits(const struct card *card, struct point center, double outer,
                        const struct format *format) {
	struct format_threshold thresholds[FORMAT_MAX_THRESHOLDS];
	int count = format_thresholds(format, thresholds);
	double min = format_level_min(format), max = format_level_max(format), from = min;
	double thickness = fmax(RIM_THICKNESS * outer, card->colors.mono ? 2 : 1.2);
	struct dial rim = {center, outer + fmax(RIM_GAP * outer, 1) + thickness / 2};
	for (int i = 0; count > 0 && i <= count; i++) {
		double to = i < count ? CLAMP(thresholds[i].number, from, max) : max;
		enum severity severity = format_severity(format, from / 2 + to / 2);
		uint32_t color = card_tint(card, card_severity_color(card, severity));
		if (to > from && severity >= SEVERITY_WARN) {
			bool is_thin = card->colors.mono && severity == SEVERITY_WARN;
			draw_arc(
				card, rim, format_level(format, from), format_level(format, to),
				(struct stroke){is_thin ? fmax(thickness / 3, 1) : thickness},
				paint_solid(card->colors.mono ? color : theme_mix(color, color & 0xffffff, 0.25)));
		}
		from = to;
	}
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

/* Returns the y of the dial's foot. */
static double draw_dial(const struct card *card, struct rect room, struct reading reading,
                        struct paint paint, bool is_only) {
	double outer = outer_radius(room), thickness = THICKNESS * outer, inner = outer - thickness;
	struct dial dial = {
		{room.x + room.w / 2, room.y + (room.h - HEIGHT * outer) / 2 + outer},
		outer - thickness / 2,
	};
	struct stroke stroke = {thickness, CAP_ROUND, JOIN_ROUND}, track = stroke;
	track.thickness = card->colors.mono ? fmax(1, thickness / 8) : thickness;
	draw_arc(card, dial, 0, 1, track, paint_solid(card->colors.track));
	draw_limits(card, dial.center, outer, &reading.format);
	double share = format_level(&reading.format, reading.shown.number);
	if (share > 0) {
		draw_arc(card, dial, 0, share, stroke, paint);
	}

	struct readout readout = {
		.reading = reading,
		.room = {dial.center.x - 0.82 * inner, dial.center.y - inner / 2, 1.64 * inner, inner},
		.size = card_value_size(card, fmax(0.58 * outer, fmin(0.75 * outer, 20))),
		.align = TEXT_CENTER,
		.paint = reading_paint(card, &reading.shown, paint_solid(card->colors.text)),
		.unit_below = true,
		.shared = is_only,
	};
	readout_draw(card, &readout);
	return dial.center.y + (HEIGHT - 1) * outer;
}

static void draw_one(struct draw_context *context, struct reading reading) {
	struct card card;
	card_open(&card, context, reading.shown.severity);
	struct rect room = dial_room(&card);
	if (outer_radius(room) < MIN_RADIUS || card.strip) {
		bar_draw_body(&card, reading);
	} else {
		draw_dial(&card, room, reading, bar_level_paint(&card, &reading.shown), true);
	}
}

static struct text_style name_style(const struct card *card) {
	return card_style(card, fmax(0.8 * card->font_size, MIN_FONT_SIZE), 0);
}

/* The room of one of several dials, without that of its name. */
static struct rect place_dial(const struct card *card, size_t count, size_t columns, size_t index) {
	size_t rows = (count + columns - 1) / columns, row = index / columns;
	struct point pitch = {card->body.w / (double)columns, card->body.h / (double)rows};
	return (struct rect){card->body.x + pitch.x * ((double)(index % columns) + 0.04),
	                     card->body.y + pitch.y * (double)row, 0.92 * pitch.x,
	                     pitch.y - round(1.4 * name_style(card).size)};
}

static void draw_named_dial(const struct card *card, const struct series_views *views,
                            const struct series_view *view, struct rect room) {
	struct reading reading = series_view_reading(views, view);
	uint32_t own = series_view_own_color(view);
	struct paint paint =
		own ? reading_paint(card, &reading.shown, paint_solid(card_tint(card, own)))
			: bar_level_paint(card, &reading.shown);
	struct text_style style = name_style(card);
	double cap = card_cap_height(card, &style);
	double mark = card_marks(card, view->severity) ? mark_size(cap) + round(0.3 * style.size) : 0;
	double width = fmin(card_text_width(card, &style, view->name), room.w - mark);
	struct point at = {room.x + floor((room.w - width - mark) / 2),
	                   round(draw_dial(card, room, reading, paint, false) + 1.1 * style.size)};
	if (mark > 0) {
		mark_draw(card, view->severity, at, cap, card_severity_color(card, view->severity));
	}
	card_text(card, (struct label){style, view->name, TEXT_LEFT, width},
	          (struct point){at.x + mark, at.y}, paint_solid(card->colors.muted));
}

/* The number of columns in which the dials are largest, or 0 if they would be too small to read. */
static size_t choose_columns(const struct card *card, size_t count) {
	size_t best = 0;
	double largest = fmax(MIN_RADIUS, 1.6 * card->font_size);
	for (size_t columns = 1; !card->strip && columns <= count; columns++) {
		double radius = outer_radius(place_dial(card, count, columns, 0));
		best = radius > largest ? columns : best;
		largest = fmax(largest, radius);
	}
	return best;
}

static bool draw_several(struct draw_context *context, bool dry) {
	struct series_views views;
	struct card card;
	named_values_init(&views, context);
	card_open(&card, context, SEVERITY_OK);
	size_t columns = choose_columns(&card, views.count);
	for (size_t i = 0; columns > 0 && !dry && i < views.count; i++) {
		draw_named_dial(&card, &views, &views.items[i], place_dial(&card, views.count, columns, i));
	}
	if (columns == 0) {
		drawing_reset(context->drawing);
	}
	series_views_finish(&views, context);
	return columns > 0;
}

static const struct levels_painter painter = {draw_one, draw_several};

static bool draw_gauge(struct draw_context *context) {
	return levels_draw(context, &painter);
}

static bool gauge_hides_parts(struct draw_context *context) {
	return levels_hide_parts(context, &painter);
}

const struct node_type gauge_type = {
	.check = levels_check,
	.update = levels_update,
	.encode = levels_encode,
	.encode_next = levels_encode_next,
	.destroy = levels_destroy,
	.describe = levels_describe,
	.judge = levels_judge,
	.hides_parts = gauge_hides_parts,
	.draw = draw_gauge,
};
