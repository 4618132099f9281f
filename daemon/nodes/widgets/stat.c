#include "nodes/card.h"
#include "nodes/widgets/readout.h"

static bool draw_stat(struct draw_context *context) {
	struct card card;
	struct reading reading = card_reading(context, F_WORD);
	card_open(&card, context, reading.number);
	struct readout readout = readout_in_body(&card, reading);
	readout_draw(&card, &readout);
	return true;
}

static struct point measure_stat(struct draw_context *context) {
	struct card card;
	card_open(&card, context, NAN);
	struct readout readout = readout_in_body(&card, card_reading(context, F_WORD));
	return card_size_around(&card, readout_measure(&card, &readout));
}

const struct node_type stat_type = {
	.check = reading_check_scale,
	.measure = measure_stat,
	.draw = draw_stat,
};
