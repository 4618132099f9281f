#include "raster/geometry.h"

struct matrix matrix_rotation(double degrees, struct point center) {
	double sine = sin(degrees * M_PI / 180), cosine = cos(degrees * M_PI / 180);
	return matrix_then(matrix_translation(-center.x, -center.y),
	                   (struct matrix){cosine, sine, -sine, cosine, center.x, center.y});
}

bool matrix_invert(struct matrix m, struct matrix *inverse) {
	if (matrix_is_translation(m)) {
		*inverse = matrix_translation(-m.e, -m.f);
		return true;
	}
	double determinant = m.a * m.d - m.b * m.c;
	if (!isnormal(determinant)) {
		return false;
	}
	*inverse = (struct matrix){
		m.d / determinant,
		-m.b / determinant,
		-m.c / determinant,
		m.a / determinant,
		(m.c * m.f - m.d * m.e) / determinant,
		(m.b * m.e - m.a * m.f) / determinant,
	};
	return true;
}

struct rect matrix_apply_rect(struct matrix m, struct rect rect) {
	struct point center = matrix_apply(m, (struct point){rect.x + rect.w / 2, rect.y + rect.h / 2});
	double w = fabs(m.a * rect.w) + fabs(m.c * rect.h), h = fabs(m.b * rect.w) + fabs(m.d * rect.h);
	return (struct rect){center.x - w / 2, center.y - h / 2, w, h};
}

static int pull_in(double coordinate) {
	const int far = 1 << 29;
	return coordinate > -far ? (int)MIN(coordinate, far) : -far;
}

struct box box_around(struct rect rect) {
	return (struct box){pull_in(floor(rect.x)), pull_in(floor(rect.y)),
	                    pull_in(ceil(rect.x + rect.w)), pull_in(ceil(rect.y + rect.h))};
}
