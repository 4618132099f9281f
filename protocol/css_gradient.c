#include "protocol/css_gradient.h"

#include <stddef.h>

#include "protocol/color.h"
#include "protocol/number.h"
#include "protocol/words.h"

enum side {
	LEFT,
	RIGHT,
	TOP,
	BOTTOM,
	CENTER
};
static const char *const sides[] = {"left", "right", "top", "bottom", "center", NULL};

static bool scan_angle(const char **text, double *degrees) {
	*text = words_skip_space(*text);
	return number_scan_with_unit(text, angle_units, degrees);
}

/* Around a conic gradient, positions are angles. */
static bool scan_length(const char **text, bool angular, struct css_length *length) {
	double number;
	*text = words_skip_space(*text);
	if (!number_scan_with_unit(text, angular ? angle_units : length_units, &number)) {
		return false;
	}
	if (words_take(text, "%")) {
		*length = (struct css_length){.share = number / 100};
	} else {
		*length = angular ? (struct css_length){.share = number / 360}
		                  : (struct css_length){.pixels = number};
	}
	return true;
}

static bool parse_direction(const char **text, struct css_gradient *gradient,
                            struct syntax_error *error) {
	if (!words_take(text, "to")) {
		scan_angle(text, &gradient->degrees);
		return true;
	}
	do {
		const char *at = *text;
		int side = words_take_any(text, sides);
		int *toward = side < TOP ? &gradient->toward_x : &gradient->toward_y;
		if (side < 0 || side == CENTER || *toward) {
			return syntax_expected(error, at, "a side or a corner, as in \"to top right\"");
		}
		*toward = side == LEFT || side == TOP ? -1 : 1;
	} while (*words_skip_space(*text) != ',');
	return true;
}

static bool parse_center(const char **text, struct css_gradient *gradient,
                         struct syntax_error *error) {
	if (!words_take(text, "at")) {
		return true;
	}
	for (int i = 0; i < 2; i++) {
		int side = words_take_any(text, sides);
		if (side >= 0 && side != CENTER) {
			gradient->center[side >= TOP] = (struct css_length){.share = side % 2};
		} else if (side < 0 && !scan_length(text, false, &gradient->center[i]) && i == 0) {
			return syntax_expected(error, *text, "a position, as in \"at 30% 40%\"");
		}
	}
	return true;
}

static void parse_ending_shape(const char **text, struct css_gradient *gradient) {
	static const char *const shapes[] = {"ellipse", "circle", NULL};
	static const char *const extents[] = {"farthest-corner", "closest-corner", "farthest-side",
	                                      "closest-side", NULL};
	int shape = words_take_any(text, shapes), extent = words_take_any(text, extents);
	if (extent >= 0) {
		gradient->extent = extent;
	} else if (scan_length(text, false, &gradient->radii[0])) {
		gradient->extent = CSS_GIVEN_RADII;
		gradient->circle = !scan_length(text, false, &gradient->radii[1]);
	}
	gradient->circle |= (shape < 0 ? words_take_any(text, shapes) : shape) == 1;
}

static bool parse_geometry(const char **text, struct css_gradient *gradient,
                           struct syntax_error *error) {
	if (gradient->type == CSS_RADIAL) {
		parse_ending_shape(text, gradient);
	} else if (gradient->type != CSS_CONIC) {
		gradient->degrees = 180;
		return parse_direction(text, gradient, error);
	} else if (words_take(text, "from") && !scan_angle(text, &gradient->degrees)) {
		return syntax_expected(error, *text, "an angle");
	}
	return parse_center(text, gradient, error);
}

static bool add_stop(struct css_gradient *gradient, struct css_stop stop) {
	if (gradient->stop_count++ == LIMIT_STOPS) {
		return false;
	}
	gradient->stops[gradient->stop_count - 1] = stop;
	return true;
}

static bool parse_stop(const char **text, struct css_gradient *gradient,
                       struct syntax_error *error) {
	struct css_stop stop = {0};
	if (!color_scan(text, &stop.color)) {
		return syntax_expected(error, *text, "a colour");
	}
	bool angular = gradient->type == CSS_CONIC;
	stop.placed = scan_length(text, angular, &stop.position);
	bool fits = add_stop(gradient, stop);
	if (fits && stop.placed && scan_length(text, angular, &stop.position)) {
		fits = add_stop(gradient, stop);
	}
	return fits || syntax_expected(error, *text, "fewer stops");
}

bool css_gradient_parse(const char *text, struct css_gradient *gradient,
                        struct syntax_error *error) {
	static const char *const types[] = {"linear-gradient(",
	                                    "radial-gradient(",
	                                    "conic-gradient(",
	                                    "repeating-linear-gradient(",
	                                    "repeating-radial-gradient(",
	                                    "repeating-conic-gradient(",
	                                    NULL};
	*gradient = (struct css_gradient){.center = {{.share = 0.5}, {.share = 0.5}}};
	int type = words_take_any(&text, types);
	if (type < 0) {
		return syntax_expected(error, text,
		                       "linear-gradient(, radial-gradient( or conic-gradient(, or one of "
		                       "them after repeating-");
	}
	gradient->type = type % (CSS_CONIC + 1);
	gradient->repeating = type > CSS_CONIC;
	const char *start = text = words_skip_space(text);
	if (!parse_geometry(&text, gradient, error)) {
		return false;
	}
	if (text != start && !words_take(&text, ",")) {
		return syntax_expected(error, text, "a comma");
	}
	do {
		if (!parse_stop(&text, gradient, error)) {
			return false;
		}
	} while (words_take(&text, ","));
	if (gradient->stop_count < 2) {
		return syntax_expected(error, text, "a comma and a second colour");
	}
	if (!words_take(&text, ")")) {
		return syntax_expected(error, text, "a comma or \")\"");
	}
	return !*words_skip_space(text) || syntax_expected(error, text, "nothing more");
}
