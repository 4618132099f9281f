#include "nodes/widgets/trend.h"

#define MIN_HEIGHT 5
#define AREA_OPACITY 0.16

struct trend {
	const struct card *card;
	const struct samples *samples;
	struct rect area;  /* Its lower corners are the plate's. */
	double radius;     /* Of those corners. */
	double line_depth; /* How far the lowest value is below the area's top. */
	double low, high;
};

static void find_range(struct trend *trend, const struct format *format) {
	double low = NAN, high = NAN;
	for (size_t i = 0; i < trend->samples->count; i++) {
		low = fmin(low, samples_at(trend->samples, i)->value);
		high = fmax(high, samples_at(trend->samples, i)->value);
	}
	trend->low = isnan(format->min) ? low : format->min;
	trend->high = isnan(format->max) ? high : format->max;
}

static struct point point_at(const struct trend *trend, size_t index) {
	double number = samples_at(trend->samples, index)->value;
	double share = trend->low < trend->high ? format_share(number, trend->low, trend->high) : 0.5;
	double along = (double)index / (double)(trend->samples->count - 1);
	return (struct point){trend->area.x + along * trend->area.w,
	                      trend->area.y + (1 - share) * trend->line_depth};
}

/* The y of the area's lower edge, which rises in the corners. */
static double bottom_at(const struct trend *trend, double x) {
	struct rect area = trend->area;
	double radius = trend->radius;
	double inset = radius - CLAMP(fmin(x - area.x, area.x + area.w - x), 0, radius);
	return area.y + area.h - radius + sqrt(radius * radius - inset * inset);
}

/* Goes down from the line's end at `right`, and back along the lower edge to `left`. */
static void close_area(struct path *path, const struct trend *trend, double left, double right) {
	struct point radii = {trend->radius, trend->radius};
	double flat_left = CLAMP(trend->area.x + trend->radius, left, right);
	double flat_right = CLAMP(trend->area.x + trend->area.w - trend->radius, left, right);
	path_line_to(path, (struct point){right, bottom_at(trend, right)});
	path_arc_to(path, radii, 0, false, true,
	            (struct point){flat_right, bottom_at(trend, flat_right)});
	path_line_to(path, (struct point){flat_left, bottom_at(trend, flat_left)});
	path_arc_to(path, radii, 0, false, true, (struct point){left, bottom_at(trend, left)});
	path_close(path);
}

/* A missing value breaks the line. */
static void add_runs(struct path *path, const struct trend *trend, bool closed) {
	const struct samples *samples = trend->samples;
	for (size_t first = 0, end = 0; first < samples->count; first = ++end) {
		for (; end < samples->count && !isnan(samples_at(samples, end)->value); end++) {
			(end == first ? path_move_to : path_line_to)(path, point_at(trend, end));
		}
		if (closed && end > first + 1) {
			close_area(path, trend, point_at(trend, first).x, point_at(trend, end - 1).x);
		}
	}
}

void trend_draw(const struct card *card, const struct recent *recent, const struct reading *reading,
                double top) {
	bool filled = !card->colors.mono;
	struct rect area = card->plated && filled ? card->context->rect : card->body;
	double thickness = filled ? fmax(1, card->font_size / 12) : ceil(card->font_size / 16);
	area.h -= top + thickness - area.y;
	area.y = top + thickness;
	if (recent->samples.count < 2 || area.h < MIN_HEIGHT) {
		return;
	}
	struct trend trend = {card, &recent->samples, area};
	trend.radius = card->plated && filled ? fmin(card->radius, fmin(area.w, area.h) / 2) : 0;
	trend.line_depth = filled ? fmin(0.68 * area.h, area.h - trend.radius) : area.h - thickness;
	find_range(&trend, &reading->format);
	struct paint paint = card_value_paint(card, card->colors.accent);
	if (card->severity == SEVERITY_CRIT && filled) {
		paint = paint_solid(card->context->theme->crit);
	}
	struct pen pen = card_pen(card, paint), faint = pen;
	struct path path;
	path_init(&path, card->context->resources->budget);
	if (filled) {
		faint.opacity *= AREA_OPACITY;
		add_runs(&path, &trend, true);
		drawing_add_fill(card->context->drawing, &faint, &path, FILL_NONZERO);
		path_reset(&path);
	}
	add_runs(&path, &trend, false);
	drawing_add_stroke(card->context->drawing, &pen, &path,
	                   &(struct stroke){thickness, CAP_BUTT, JOIN_ROUND});
	path_finish(&path);
}
