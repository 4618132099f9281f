#include "images/qr.h"

#include <errno.h>
#include <qrencode.h>
#include <string.h>

/* What the largest code holds, at the least correction: of digits, and of any bytes. */
#define MAX_DIGITS 7089
#define MAX_BYTES 2953

#define ECI_UTF8 26

static bool is_ascii(const char *text) {
	while (*text && !(*text & 0x80)) {
		text++;
	}
	return !*text;
}

/* Without this mark a reader guesses the encoding, and often takes UTF-8 for Shift JIS or Big5. */
static QRcode *encode_marked_utf8(const char *text, QRecLevel level) {
	QRinput *input = QRinput_new2(0, level);
	if (!input) {
		return NULL;
	}
	bool filled = QRinput_appendECIheader(input, ECI_UTF8) == 0 &&
	              QRinput_append(input, QR_MODE_8, strlen(text), (const uint8_t *)text) == 0;
	QRcode *code = filled ? QRcode_encodeInput(input) : NULL;
	QRinput_free(input);
	return code;
}

/*
 * Medium correction survives glare on a screen. A text too long for it gets the least, and one too
 * long even for that goes without the mark of UTF-8.
 */
static QRcode *encode(const char *text) {
	if (strlen(text) > MAX_DIGITS) {
		errno = ERANGE;
		return NULL;
	}
	QRcode *code = is_ascii(text) ? QRcode_encodeString(text, 0, QR_ECLEVEL_M, QR_MODE_8, true)
	                              : encode_marked_utf8(text, QR_ECLEVEL_M) ?: encode_marked_utf8(text, QR_ECLEVEL_L);
	return code ?: QRcode_encodeString(text, 0, QR_ECLEVEL_L, QR_MODE_8, true)
	           ?: QRcode_encodeString8bit(text, 0, QR_ECLEVEL_L);
}

bool qr_init(struct qr *qr, struct budget *budget, const char *text, struct error *error) {
	*qr = (struct qr){0};
	if (!*text) {
		return error_set(error, ERROR_BAD_VALUE, "text", "a QR code's text must not be empty");
	}
	QRcode *code = encode(text);
	if (!code) {
		return errno == ENOMEM ? error_no_memory(error)
		                       : error_set(error, ERROR_LIMIT, "text",
		                                   "a QR code holds at most %d bytes, got %zu", MAX_BYTES,
		                                   strlen(text));
	}
	qr->modules = code->width;
	qr->mask = bitmap_create(budget, BITMAP_MASK, qr->modules, qr->modules);
	for (int y = 0; qr->mask && y < qr->modules; y++) {
		uint8_t *row = bitmap_row(qr->mask, y);
		for (int x = 0; x < qr->modules; x++) {
			row[x] = code->data[y * qr->modules + x] & 1 ? 255 : 0;
		}
	}
	QRcode_free(code);
	qr->budget = budget;
	return qr->mask || error_no_memory(error);
}

void qr_finish(struct qr *qr) {
	bitmap_unref(qr->mask);
}

/* One rectangle for each run of dark modules, in one path, so that no seam shows when it turns. */
static void trace(const struct qr *qr, struct point corner, double module, struct path *path) {
	for (int y = 0; y < qr->modules; y++) {
		const uint8_t *row = bitmap_row(qr->mask, y);
		for (int first = 0, end = 0; first < qr->modules; first = ++end) {
			while (end < qr->modules && row[end]) {
				end++;
			}
			if (end > first) {
				struct rect run = {corner.x + first * module, corner.y + y * module,
				                   (end - first) * module, module};
				path_add_rect(path, run, 0);
			}
		}
	}
}

void qr_draw(struct drawing *drawing, const struct pen *pen, const struct qr *qr,
             struct point corner, double side) {
	struct point shift = {0};
	if (matrix_is_translation(pen->transform)) {
		shift = (struct point){pen->transform.e, pen->transform.f};
	}
	side = floor(side);
	struct rect square = {round(corner.x + shift.x) - shift.x, round(corner.y + shift.y) - shift.y,
	                      side, side};
	struct pen paper = *pen;
	paper.paint = paint_solid(0xffffffff);
	drawing_add_rect(drawing, &paper, square, 0, 0, FALLOFF_LINEAR);

	double module = floor(side / qr_least_side(qr));
	double margin = floor((side - module * qr->modules) / 2);
	struct path path;
	path_init(&path, qr->budget);
	trace(qr, (struct point){square.x + margin, square.y + margin}, module, &path);
	drawing_add_fill(drawing, pen, &path, FILL_NONZERO);
	path_finish(&path);
}
