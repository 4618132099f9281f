#include "nodes/widgets/kinds.h"
#include "nodes/widgets/readout.h"

void stat_draw(struct card *card, struct drawing *drawing, const struct widget_view *view) {
	struct reading reading = widget_reading(view, F_WORD);
	card_open(card, drawing, view, reading.number);
	struct readout readout = readout_in_body(card, reading);
	readout_draw(card, &readout);
}
