#pragma once

#include "protocol/error.h"
#include "raster/drawing.h"

/* Modules of light margin on each side, as the standard asks. */
#define QR_QUIET_MODULES 4

/* A QR code, without its quiet zone. */
struct qr {
	struct budget *budget;
	int modules;         /* Along a side. */
	struct bitmap *mask; /* A pixel for each module, 255 where it is dark. */
};

/* Fails when the text is empty, or more than a code can hold. */
bool qr_init(struct qr *qr, struct budget *budget, const char *text, struct error *error);
void qr_finish(struct qr *qr);

/* The side of the smallest square that holds it, in pixels. */
static inline int qr_least_side(const struct qr *qr) {
	return qr->modules + 2 * QR_QUIET_MODULES;
}

/*
 * A white square with the largest whole-pixel modules that fit, in the pen's paint. `side` must be
 * qr_least_side or more.
 */
void qr_draw(struct drawing *drawing, const struct pen *pen, const struct qr *qr,
             struct point corner, double side);
