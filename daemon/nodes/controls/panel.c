#include "nodes/controls/panel.h"

void panel_init(struct card *card, struct draw_context *context) {
	context->pen = drawing_pen(context->drawing, 0);
	context->area = context->screen;
	context->rect = rect_from_box(context->screen);
	/* A large screen is not seen from much further away, so sizes grow less than it does. */
	double shorter = fmin(context->rect.w, context->rect.h),
		   unit = fmin(shorter, sqrt(480 * shorter));
	*card = (struct card){
		.context = context,
		.record = context->record,
		.colors = *context->theme,
		.font_size = fmax(round(unit / 24), MIN_FONT_SIZE),
		.padding = fmax(round(unit / 30), 2),
		.radius = round(unit / 36),
		.plated = true,
	};
	card->body = rect_inflate(context->rect, shorter < 100 ? 0 : -card->padding);
	struct theme *colors = &card->colors;
	if (!colors->mono) {
		double lift = theme_is_light(colors->text) ? 0.06 : 0;
		colors->tile = theme_mix(colors->tile | OPAQUE_BLACK, colors->accent, lift);
		colors->track = theme_mix(colors->tile, theme_mix(colors->text, colors->accent, 0.3), 0.11);
	}
}

void panel_draw_plate(const struct card *card, struct rect rect, double radius) {
	card_fill(card, rect, radius, paint_solid(card->colors.tile | OPAQUE_BLACK));
	card_outline(card, rect, fmin(radius, rect.h / 2), card->colors.track);
}

struct point panel_measure_text(const struct card *card, const struct text_style *style,
                                const char *text, double width) {
	struct text_box box = {width, card->body.h, TEXT_CENTER, TEXT_MIDDLE, TEXT_ELLIPSIS};
	const struct text_layout *layout =
		text_layout_get(card->context->resources->fonts, style, &box, text, &(struct error){0});
	struct point size = {width, style->size};
	if (layout) {
		size = (struct point){fmin(ceil(layout->bounds.w) + 1, width), ceil(layout->bounds.h) + 1};
		text_layout_unref(layout);
	}
	return size;
}
