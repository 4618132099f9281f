#pragma once

#include "nodes/widgets/card.h"

/* Each widget opens the card for itself, and draws on it. */
void stat_draw(struct card *card, struct drawing *drawing, const struct widget_view *view);
void bar_draw(struct card *card, struct drawing *drawing, const struct widget_view *view);
void gauge_draw(struct card *card, struct drawing *drawing, const struct widget_view *view);
void chart_draw(struct card *card, struct drawing *drawing, const struct widget_view *view);
void log_draw(struct card *card, struct drawing *drawing, const struct widget_view *view);
void table_draw(struct card *card, struct drawing *drawing, const struct widget_view *view);
void clock_draw(struct card *card, struct drawing *drawing, const struct widget_view *view);
void button_draw(struct card *card, struct drawing *drawing, const struct widget_view *view);

/* A bar on a card that is open already. A gauge with no room for a dial becomes one. */
void bar_draw_body(const struct card *card, struct reading reading);

static inline struct reading widget_reading(const struct widget_view *view, enum field_id field) {
	return reading_from(view->record, record_find(view->record, field),
	                    record_find(view->target, field));
}
