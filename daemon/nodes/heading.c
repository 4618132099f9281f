/* The line at the top of a card: its label, an icon or a mark, a note, and a stale value's age. */

#include <stdio.h>

#include "format/translation.h"
#include "nodes/mark.h"

struct age_text {
	char full[48], brief[24];
};

/* Returns the seconds until the text changes. */
static double describe_age(struct age_text *text, const struct locale *locale, double age) {
	static const struct {
		double seconds;
		const char *name;
	} units[] = {{86400, "d"}, {3600, "h"}, {60, "min"}, {1, "s"}};
	if (!(age < 1000 * units[0].seconds)) {
		snprintf(text->full, sizeof text->full, "%s", translate(locale, "stale"));
		snprintf(text->brief, sizeof text->brief, "%s", translate(locale, "old"));
		return INFINITY;
	}
	size_t i = 0;
	while (i + 1 < ARRAY_LENGTH(units) && age < units[i].seconds) {
		i++;
	}
	double count = floor(age / units[i].seconds);
	char span[24];
	snprintf(span, sizeof span, "%.0f %s", count, translate(locale, units[i].name));
	snprintf(text->full, sizeof text->full, translate(locale, "%s ago"), span);
	snprintf(text->brief, sizeof text->brief, "%.0f%c", count, units[i].name[0]);
	return (count + 1) * units[i].seconds - age;
}

/* Its `note`, or else why it cannot be judged. */
static const char *note_of(const struct card *card) {
	const char *note = record_text(card->record, F_NOTE);
	return note && *note ? note : card->context->verdict->reason;
}

/* These two draw at the right of the line, and return the width that they took. */
static double draw_age(struct card *card, struct rect line, double label_width) {
	struct text_style style = card_style(card, card->font_size, 0);
	struct age_text text;
	draw_changes_in(card->context,
	                describe_age(&text, &card->context->resources->locale, card->context->age));
	bool roomy = label_width + card->font_size + card_text_width(card, &style, text.full) <= line.w;
	return card_text(
		card, (struct label){style, roomy ? text.full : text.brief, TEXT_RIGHT, line.w},
		(struct point){line.x + line.w, line.y + line.h}, paint_solid(card->colors.warn));
}

static double draw_note(const struct card *card, struct rect line, double label_width) {
	double room = fmax(line.w - label_width - card->font_size, line.w / 2);
	struct label note = {card_style(card, card->font_size, 0), note_of(card), TEXT_RIGHT, room};
	note.style.tabular = false;
	double width = card_text_width(card, &note.style, note.text);
	if (width > room) {
		note.style.size = fmax(floor(note.style.size * fmax(room / width, 0.7)), MIN_FONT_SIZE);
	}
	return card_text(card, note, (struct point){line.x + line.w, line.y + line.h},
	                 paint_solid(card->colors.warn));
}

static void draw_mark(const struct card *card, struct point at, double cap_height) {
	uint32_t color = card->severity == SEVERITY_CRIT && !card->colors.mono
	                     ? card->context->theme->crit
	                     : card_severity_color(card, card->severity);
	mark_draw(card, card->severity, at, cap_height, color);
}

void card_draw_heading(struct card *card, const char *label) {
	struct rect *body = &card->body;
	bool marked = card_marks(card, card->severity);
	bool noted = *note_of(card);
	if ((!*label && !card->icon && !marked && !noted && !card->context->stale) ||
	    card->context->rect.h < MIN_FONT_SIZE) {
		return;
	}
	struct text_style style =
		card_style(card, card->font_size, card->colors.mono ? 0 : CARD_MEDIUM);
	style.tabular = false;
	double cap = card_cap_height(card, &style), space = round(0.4 * card->font_size);
	double icon_width = card->icon ? card_icon_box(card, &style, (struct point){0}).w + space : 0;
	double mark_width = marked ? mark_size(cap) + space : icon_width;
	double width = mark_width + card_text_width(card, &style, label);
	struct rect line = {body->x, body->y, body->w, cap};
	if (card->strip) {
		/* A fixed share where it is enough, so that the bars of a column line up. */
		double extra = card->context->stale || noted ? 2.5 * card->font_size : 0;
		line.w = round(CLAMP(width + extra, 0.25 * body->w, 0.55 * body->w));
		line.y += round((body->h - cap) / 2);
		body->x += line.w + space;
		body->w = fmax(body->w - line.w - space, 0);
	} else {
		double height = fmin(cap + fmax(3, round(0.6 * card->padding)), body->h);
		body->y += height;
		body->h -= height;
	}
	if (card->context->stale) {
		line.w -= space + draw_age(card, line, width);
	}
	if (noted) {
		line.w -= space + draw_note(card, line, width);
	}
	/* A label a little too long is better smaller than cut. */
	if (width > line.w) {
		style.size = fmax(floor(style.size * fmax(line.w / width, 0.85)), MIN_FONT_SIZE);
	}
	/* The label follows the widget's `align`, but stays centred on the tile beside an age. */
	enum text_align align = card->strip ? TEXT_LEFT : card_align(card, TEXT_LEFT);
	width = fmin(mark_width + card_text_width(card, &style, label), line.w);
	double x = fmin(line.x + (body->w - width) * align / 2, line.x + line.w - width);
	if (marked) {
		draw_mark(card, (struct point){x, line.y + cap}, cap);
	} else if (card->icon && mark_width - space <= line.w) {
		card_icon(card, card->icon, card_icon_box(card, &style, (struct point){x, line.y + cap}),
		          card->colors.muted);
	}
	x += mark_width;
	width = card_text(card, (struct label){style, label, TEXT_LEFT, line.w - mark_width},
	                  (struct point){x, line.y + cap}, paint_solid(card->colors.muted));
	if (!card->strip) {
		x += width + 2 * space;
		card->aside = (struct rect){x, line.y, line.x + line.w - x, cap};
	}
}
