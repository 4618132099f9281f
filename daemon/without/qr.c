#include "images/qr.h"
#include "without/without.h"

bool qr_init(struct qr *qr, struct budget *budget, const char *text, struct error *error) {
	return error_left_out(error, NULL, "QR codes", "WITH_QR");
}

void qr_finish(struct qr *qr) {
}

void qr_draw(struct drawing *drawing, const struct pen *pen, const struct qr *qr,
             struct point corner, double side) {
}
