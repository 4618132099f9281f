#include "nodes/widgets/card.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "protocol/utf8.h"

/* More than fits on any line. The rest of a longer text is never shaped. */
#define MAX_TEXT_BYTES 1024
#define MAX_BYTES_PER_EM 24
#define STRIP_HEIGHT 28

static void measure(struct card *card) {
	const struct widget_view *view = card->view;
	struct rect rect = view->rect;
	struct point cell = view->tile ? view->cell : (struct point){rect.w, rect.h};
	struct box screen = card->drawing->screen;
	double unit = card->unit = fmin(cell.y, cell.x / 1.25);

	/* Labels grow more slowly than their tiles do, and in step with the screen. */
	double usual = MIN(box_width(screen), box_height(screen)) / 3.26;
	double type = 0.077 * pow(unit, 0.7) * pow(usual, 0.3);
	card->font_size = round(fmax(type, CLAMP(8.2 + unit / 24, CARD_MIN_FONT_SIZE, 15)));
	card->strip = rect.h < STRIP_HEIGHT || (rect.h < 2 * STRIP_HEIGHT && cell.x > 6 * rect.h);
	card->alone = view->tile ? rect.w * rect.h > 0.75 * (double)box_area(view->theme->area)
	                         : !*card_label(card);
	if (card->strip) {
		card->font_size = round(fmax(card->font_size, 0.4 * rect.h));
	}
	bool tiny = unit < 40 || MIN(box_width(screen), box_height(screen)) < 100;
	card->padding = tiny ? 2 : round(fmin(1.06 * card->font_size, 0.095 * unit));
	card->radius =
		round(card->colors.mono ? 0.68 * card->padding
	                            : fmax(0.68 * card->padding, fmin(0.4 * card->font_size, 6)));

	double across = fmin(card->strip ? fmax(2, round(0.25 * rect.h)) : card->padding, rect.w / 2);
	double down = fmin(card->padding, rect.h / 2);
	card->body =
		(struct rect){rect.x + across, rect.y + down, rect.w - 2 * across, rect.h - 2 * down};
}

static void choose_colors(struct card *card) {
	struct theme *colors = &card->colors;
	if (colors->mono && card->severity == SEVERITY_CRIT) {
		uint32_t ink = colors->tile | 0xff000000;
		colors->tile = colors->text;
		colors->text = colors->muted = colors->track = colors->accent = colors->crit = ink;
	} else if (card->view->stale) {
		colors->text = colors->accent = card_tint(card, colors->text);
	}
}

void card_init(struct card *card, struct drawing *drawing, const struct widget_view *view,
               double number) {
	*card = (struct card){
		.drawing = drawing,
		.view = view,
		.record = view->record,
		.colors = *view->theme,
		.severity = view->stale ? SEVERITY_NONE : reading_severity(view->record, number),
		.redraw_in = NEVER,
	};
	measure(card);
	choose_colors(card);
}

void card_draw_plate(const struct card *card, struct paint paint) {
	card_fill(card, card->view->rect, card->radius, paint);
	if (card->colors.mono && card->padding > 2) {
		card_outline(card, card->view->rect, card->radius, card->view->theme->track);
	}
}

void card_open(struct card *card, struct drawing *drawing, const struct widget_view *view,
               double number) {
	card_init(card, drawing, view, number);
	card_draw_plate(card, paint_solid(card->colors.tile));
	card_draw_heading(card, card_label(card));
}

const char *card_label(const struct card *card) {
	const char *label = record_text(card->record, F_LABEL);
	return label ? label : record_text(card->record, F_ID);
}

uint32_t card_tint(const struct card *card, uint32_t color) {
	const struct theme *colors = &card->colors;
	if (colors->mono) {
		return colors->text;
	}
	return card->view->stale ? theme_mix(colors->muted, colors->tile, 0.42) : color;
}

struct paint card_own_paint(const struct card *card, uint32_t plain) {
	bool own = card->view->paint && !card->view->stale && !card->colors.mono;
	return own ? *card->view->paint : paint_solid(plain);
}

struct paint card_value_paint(const struct card *card, uint32_t plain) {
	if (card->severity != SEVERITY_NONE) {
		return paint_solid(card->severity == SEVERITY_CRIT ? card->colors.crit : card->colors.warn);
	}
	return card_own_paint(card, plain);
}

struct pen card_pen(const struct card *card, struct paint paint) {
	struct pen pen = card->view->pen;
	pen.paint = paint;
	pen.aliased |= card->colors.mono;
	/* Tall scripts and stacked accents must not reach a neighbour. */
	pen.clip =
		box_intersect(pen.clip, box_around(matrix_apply_rect(pen.transform, card->view->rect)));
	return pen;
}

void card_fill(const struct card *card, struct rect rect, double radius, struct paint paint) {
	if (rect.w > 0 && rect.h > 0) {
		struct pen pen = card_pen(card, paint);
		drawing_add_rect(card->drawing, &pen, rect, fmin(radius, fmin(rect.w, rect.h) / 2), 0,
		                 FALLOFF_LINEAR);
	}
}

void card_outline(const struct card *card, struct rect rect, double radius, uint32_t color) {
	if (rect.w < 2 || rect.h < 2) {
		return;
	}
	struct pen pen = card_pen(card, paint_solid(color));
	struct path path;
	path_init(&path, card->view->budget);
	path_add_rect(&path, (struct rect){rect.x + 0.5, rect.y + 0.5, rect.w - 1, rect.h - 1},
	              fmax(radius - 0.5, 0));
	drawing_add_stroke(card->drawing, &pen, &path, &(struct stroke){.thickness = 1});
	path_finish(&path);
}

struct text_style card_style(const struct card *card, double size, int weight) {
	return (struct text_style){
		.family = card->colors.font,
		.size = CLAMP(floor(size), 1, 10000),
		/* At one bit a pixel, small bold letters run together. */
		.weight = card->colors.mono && size < 12 ? 0 : weight,
		.tabular = true,
		.mono = card->colors.mono || card->view->pen.aliased,
	};
}

double card_cap_height(const struct card *card, const struct text_style *style) {
	return round(label_metrics(card->view->fonts, style).cap_height);
}

/* The text itself, or a copy that ends with an ellipsis after so many bytes. */
static const char *shorten(char copy[MAX_TEXT_BYTES], const char *text, double most_bytes) {
	size_t bytes = (size_t)CLAMP(most_bytes, 0, MAX_TEXT_BYTES - sizeof "…");
	if (strnlen(text, bytes + 1) <= bytes) {
		return text;
	}
	snprintf(copy, MAX_TEXT_BYTES, "%.*s…", (int)utf8_valid_length(text, bytes), text);
	return copy;
}

double card_text_width(const struct card *card, const struct text_style *style, const char *text) {
	char copy[MAX_TEXT_BYTES];
	return *text ? ceil(label_width(card->view->fonts, style, shorten(copy, text, INFINITY))) : 0;
}

double card_text(const struct card *card, struct label label, struct point at, struct paint paint) {
	char copy[MAX_TEXT_BYTES];
	if (!*label.text || (label.max_width < label.style.size &&
	                     label.max_width < card_text_width(card, &label.style, label.text))) {
		return 0;
	}
	label.text =
		shorten(copy, label.text, MAX_BYTES_PER_EM * (label.max_width / label.style.size + 2));
	struct pen pen = card_pen(card, paint);
	return ceil(label_draw(card->drawing, &pen, card->view->fonts, &label,
	                       (struct point){round(at.x), round(at.y)}));
}

void card_paragraph(const struct card *card, struct label label, struct rect room,
                    struct paint paint) {
	char copy[MAX_TEXT_BYTES];
	const char *text = shorten(copy, label.text, INFINITY);
	struct fonts *fonts = card->view->fonts;
	struct text_box box = {room.w, room.h, label.align, TEXT_MIDDLE, TEXT_SHRINK};
	struct error error;
	const struct text_layout *layout = text_layout_get(fonts, &label.style, &box, text, &error);
	if (layout && layout->size < card->font_size) {
		text_layout_unref(layout);
		label.style.size = card->font_size;
		box.overflow = TEXT_ELLIPSIS;
		layout = text_layout_get(fonts, &label.style, &box, text, &error);
	}
	if (layout) {
		struct pen pen = card_pen(card, paint);
		text_layout_draw(card->drawing, &pen, layout, (struct point){room.x, room.y}, NULL);
		text_layout_unref(layout);
	} else if (error_is_no_memory(&error)) {
		card->drawing->fault = DRAWING_NO_MEMORY;
	}
}

void card_draw_nothing(const struct card *card) {
	struct rect body = card->body;
	struct text_style style = card_style(card, fmin(2 * card->font_size, body.h), 0);
	struct point at = {body.x + body.w / 2, body.y + (body.h + card_cap_height(card, &style)) / 2};
	card_text(card, (struct label){style, READING_DASH, TEXT_CENTER, body.w}, at,
	          paint_solid(card->colors.muted));
}
