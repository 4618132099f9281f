#include "nodes/widgets/readout.h"
#include "nodes/widgets/trend.h"

/* The share of a tile's height that a trend takes at most. */
#define TREND_HEIGHT 0.32

static bool has_trend(const struct card *card) {
	return record_boolean(card->record, F_TREND) && card->context->state && !card->strip;
}

static bool draw_stat(struct draw_context *context) {
	struct card card;
	struct reading reading = recent_reading(context);
	card_open(&card, context, reading.shown.severity);
	struct readout readout = readout_in_body(&card, reading);
	if (!has_trend(&card)) {
		readout_draw(&card, &readout);
		return true;
	}
	double top = context->rect.y + round((1 - TREND_HEIGHT) * context->rect.h);
	readout_keep_above(&readout, top - card.padding / 2);
	struct rect box = readout_draw(&card, &readout);
	trend_draw(&card, context->state, &reading, fmax(top, box.y + box.h + 2));
	return true;
}

static struct point measure_stat(struct draw_context *context) {
	struct card card;
	struct reading reading = recent_reading(context);
	card_open(&card, context, reading.shown.severity);
	struct readout readout = readout_in_body(&card, reading);
	struct point size = readout_measure(&card, &readout);
	size.y += has_trend(&card) ? TREND_HEIGHT * card.unit : 0;
	return card_size_around(&card, size);
}

static bool check_stat(const struct node_change *change) {
	return reading_check(change, record_find(change->record, F_WORD));
}

const struct node_type stat_type = {
	.check = check_stat,
	.update = recent_update,
	.encode = recent_encode,
	.destroy = budget_free,
	.describe = recent_describe,
	.measure = measure_stat,
	.draw = draw_stat,
};
