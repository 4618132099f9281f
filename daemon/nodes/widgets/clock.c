#include "base/clock.h"
#include "nodes/widgets/clock_face.h"
#include "nodes/widgets/kinds.h"
#include "nodes/widgets/readout.h"

/* A date that cannot be whole is left out, unless it was asked for. */
static bool fit_date(const struct card *card, struct label *date) {
	double width = card_text_width(card, &date->style, date->text);
	if (width > date->max_width) {
		date->style.size = floor(date->style.size * date->max_width / width);
	}
	bool whole = date->style.size >= CARD_MIN_FONT_SIZE;
	date->style.size = fmax(date->style.size, CARD_MIN_FONT_SIZE);
	return width > 0 && card->body.h >= 3.6 * date->style.size &&
	       (whole || record_find(card->record, F_DATE_FORMAT));
}

void clock_draw(struct card *card, struct drawing *drawing, const struct widget_view *view) {
	struct clock_face face;
	card_open(card, drawing, view, NAN);
	card->redraw_in = fmin(card->redraw_in, clock_face_read(&face, view->record, clock_wall()));

	struct rect body = card->body;
	struct readout time = readout_in_body(card, (struct reading){NAN, face.time, ""});
	struct label date = {card_style(card, fmax(card->font_size, 0.2 * time.size), 0), face.date,
	                     time.align, body.w};
	date.style.tabular = false;
	if (!fit_date(card, &date)) {
		readout_draw(card, &time);
		return;
	}
	double line = date.style.size + 0.22 * time.size;
	readout_keep_clear(&time, line);
	struct rect box = readout_draw(card, &time);
	struct point at = {body.x + body.w * time.align / 2,
	                   fmin(box.y + box.h + line, body.y + body.h)};
	card_text(card, date, at, paint_solid(card->colors.muted));
}
