#include "text/layout.h"

/* Measuring and drawing ask for the same layout, so a label that fits is shaped once. */
static const struct text_box unbounded = {.valign = TEXT_BASELINE};

/* Returns a label's size and metrics, which are all zero with no font or no memory. */
static struct text_layout measure(struct fonts *fonts, const struct text_style *style,
                                  const char *text) {
	struct error ignored;
	const struct text_layout *layout = layout_get(fonts, style, &unbounded, text, true, &ignored);
	struct text_layout copy = layout ? *layout : (struct text_layout){0};
	text_layout_unref(layout);
	return copy;
}

struct font_metrics label_metrics(struct fonts *fonts, const struct text_style *style) {
	return measure(fonts, style, "").metrics;
}

double label_width(struct fonts *fonts, const struct text_style *style, const char *text) {
	return measure(fonts, style, text).bounds.w;
}

double label_draw(struct drawing *drawing, const struct pen *pen, struct fonts *fonts,
                  const struct label *label, struct point at) {
	struct error error;
	const struct text_layout *layout =
		layout_get(fonts, &label->style, &unbounded, label->text, true, &error);
	if (layout && label->max_width > 0 && layout->bounds.w > label->max_width) {
		struct text_box box = {label->max_width, 0, TEXT_LEFT, TEXT_BASELINE, TEXT_ELLIPSIS};
		text_layout_unref(layout);
		layout = layout_get(fonts, &label->style, &box, label->text, true, &error);
	}
	if (!layout) {
		if (error_is_no_memory(&error) && !drawing->fault) {
			drawing->fault = DRAWING_NO_MEMORY;
		}
		return 0;
	}
	double width = layout->bounds.w;
	at.x -= width * label->align / 2;
	struct text_effects effects = label->effects ? *label->effects : (struct text_effects){0};
	effects.palette = label->palette;
	text_layout_draw(drawing, pen, layout, at, &effects);
	text_layout_unref(layout);
	return width;
}
