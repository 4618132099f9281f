#include "nodes/widgets/chart/legend.h"

#include <stdio.h>
#include <string.h>

#include "nodes/widgets/readout.h"
#include "protocol/limits.h"
#include "protocol/utf8.h"

struct entry {
	const char *name;
	char reading[LEGEND_READING_BYTES];
	enum severity severity;
};

struct legend {
	const struct card *card;
	const struct plot *plot;
	struct text_style style, reading_style;
	bool keys, names, readings, units; /* What each entry shows. */
	size_t count;
	struct entry entries[LIMIT_SERIES];
};

struct reading legend_reading(const struct plot *plot, size_t series) {
	return reading_of_number(&plot->format, timeline_newest(&plot->timeline, series));
}

/* A unit with a prefix that the widget chose must stay, or the number would be wrong. */
static void drop_plain_unit(struct reading *reading) {
	const struct format *format = &reading->format;
	if (!format->si && format->as == AS_NUMBER && strcmp(reading->shown.unit, "%") != 0) {
		reading->shown.unit[0] = '\0';
	}
}

static void read_entry(struct legend *legend, size_t series) {
	const struct plot *plot = legend->plot;
	struct entry *entry = &legend->entries[series];
	struct reading reading = legend_reading(plot, series);
	if (!legend->units) {
		drop_plain_unit(&reading);
	}
	shown_join_tight(&reading.shown, entry->reading, sizeof entry->reading);
	entry->severity = reading.shown.severity;
}

static void read_entries(struct legend *legend) {
	const struct value *names = record_find(legend->card->record, F_SERIES);
	const struct value *name = names ? value_first(names) : NULL;
	for (size_t i = 0; i < legend->count; i++) {
		struct entry *entry = &legend->entries[i];
		read_entry(legend, i);
		entry->name = "";
		if (names && i < names->count) {
			entry->name = name->kind == VALUE_TEXT ? value_text(name) : "";
			name = value_next(name);
		}
	}
	legend->keys = legend->count > 1 || (names && names->count > 0);
}

static double key_width(const struct legend *legend) {
	return legend->keys ? round(legend->style.size * (legend->card->colors.mono ? 1.5 : 0.9)) : 0;
}

static double name_width(const struct legend *legend, const struct entry *entry) {
	double width = legend->names ? card_text_width(legend->card, &legend->style, entry->name) : 0;
	return fmin(width, 10 * legend->style.size);
}

static double space_after_name(const struct legend *legend, const struct entry *entry) {
	return legend->names && legend->readings && *entry->name ? round(0.3 * legend->style.size) : 0;
}

static double entry_width(const struct legend *legend, const struct entry *entry) {
	return key_width(legend) + name_width(legend, entry) + space_after_name(legend, entry) +
	       (legend->readings ? card_text_width(legend->card, &legend->reading_style, entry->reading)
	                         : 0);
}

/* A dot of the series' colour. Without colours, a piece of its line. */
static void draw_key(const struct legend *legend, size_t series, struct point at) {
	const struct card *card = legend->card;
	double size = round(0.52 * legend->style.size), cap = card_cap_height(card, &legend->style);
	struct rect dot = {at.x, at.y - round((cap + size) / 2), size, size};
	struct paint paint = plot_paint(legend->plot, series);
	if (card->colors.mono && legend->plot->style != CHART_BARS) {
		double dashes[2];
		struct stroke stroke = plot_stroke(legend->plot, series, dashes);
		struct pen pen = card_pen(card, paint);
		struct path path;
		path_init(&path, card->context->resources->budget);
		path_move_to(&path, (struct point){at.x, dot.y + size / 2});
		path_line_to(&path, (struct point){at.x + 0.8 * key_width(legend), dot.y + size / 2});
		drawing_add_stroke(card->context->drawing, &pen, &path, &stroke);
		path_finish(&path);
	} else if (card->colors.mono && series % 2) {
		card_outline(card, dot, 0, card->colors.text);
	} else {
		card_fill(card, dot, card->colors.mono ? 0 : size / 2, paint);
	}
}

static void draw_entry(const struct legend *legend, size_t series, struct point at) {
	const struct card *card = legend->card;
	const struct entry *entry = &legend->entries[series];
	const struct theme *colors = &card->colors;
	if (legend->keys) {
		draw_key(legend, series, at);
	}
	at.x += key_width(legend);
	double width = name_width(legend, entry);
	card_text(card, (struct label){legend->style, entry->name, TEXT_LEFT, width}, at,
	          paint_solid(colors->muted));
	at.x += width + space_after_name(legend, entry);
	if (legend->readings) {
		card_text(
			card,
			(struct label){legend->reading_style, entry->reading, TEXT_LEFT, card->context->rect.w},
			at,
			paint_solid(severity_is_alarm(entry->severity)
		                    ? card_severity_color(card, entry->severity)
		                    : colors->text));
	}
}

/* Flows the entries into lines of the room's width, the first on its bottom. Returns how many. */
static int flow(const struct legend *legend, struct rect room, double pitch, bool draw) {
	int lines = 1;
	double x = 0;
	for (size_t i = 0; i < legend->count; i++) {
		double width = entry_width(legend, &legend->entries[i]);
		if (width > room.w) {
			return LIMIT_SERIES + 1;
		}
		if (x + width > room.w) {
			lines++;
			x = 0;
		}
		if (draw) {
			draw_entry(legend, i,
			           (struct point){room.x + x, room.y + room.h + (lines - 1) * pitch});
		}
		x += width + round(0.8 * legend->style.size);
	}
	return lines;
}

static bool draw_in_heading(const struct legend *legend) {
	struct rect room = legend->card->aside;
	double width = round(0.8 * legend->style.size) * (double)(legend->count - 1);
	for (size_t i = 0; i < legend->count; i++) {
		width += entry_width(legend, &legend->entries[i]);
	}
	if (width <= room.w) {
		flow(legend, (struct rect){room.x + room.w - width, room.y, width, room.h}, 0, true);
	}
	return width <= room.w;
}

static bool draw_in_body(const struct legend *legend, struct rect *body) {
	double pitch = round(1.3 * legend->style.size);
	struct rect room = {body->x, body->y, body->w, card_cap_height(legend->card, &legend->style)};
	int lines = flow(legend, room, pitch, false);
	if (lines > LIMIT_SERIES || lines * pitch > (legend->readings ? 0.3 : 0.45) * body->h) {
		return false;
	}
	flow(legend, room, pitch, true);
	body->y += lines * pitch;
	body->h -= lines * pitch;
	return true;
}

static bool draw_anywhere(const struct legend *legend, struct card *card) {
	return draw_in_heading(legend) || draw_in_body(legend, &card->body);
}

/* A low chart with no room for a legend becomes its first reading, with a sparkline beside it. */
static void draw_beside(const struct legend *legend, struct rect *body) {
	const struct card *card = legend->card;
	struct readout readout = {
		.reading = legend_reading(legend->plot, 0),
		.room = {body->x, body->y, round(0.5 * body->w), body->h},
		.size = 1.4 * card->font_size,
		.paint = card_value_paint(card, card->colors.text),
	};
	drop_plain_unit(&readout.reading);
	double taken = fmin(readout_draw(card, &readout).w + round(0.3 * card->font_size), body->w);
	body->x += taken;
	body->w -= taken;
}

static void set_size(struct legend *legend, double size) {
	legend->style = card_style(legend->card, fmax(size, MIN_FONT_SIZE), 0);
	legend->reading_style = card_style(legend->card, legend->style.size, CARD_BOLD);
}

void legend_draw(struct card *card, const struct plot *plot) {
	struct legend legend = {
		card, plot, .names = true, .readings = true, .units = true, .count = plot->series_count};
	read_entries(&legend);
	set_size(&legend, (legend.keys ? 0.88 : 1) * card->font_size);
	if (draw_in_heading(&legend)) {
		return;
	}
	set_size(&legend, 0.78 * card->font_size);
	if (draw_anywhere(&legend, card)) {
		return;
	}
	/* With less room, first the units go, then the readings, and last the names instead. */
	legend.units = false;
	read_entries(&legend);
	if (draw_anywhere(&legend, card)) {
		return;
	}
	legend.readings = false;
	if (record_find(card->record, F_SERIES) && draw_anywhere(&legend, card)) {
		return;
	}
	legend.readings = true;
	legend.keys = legend.names = false;
	if (!draw_anywhere(&legend, card) && card->body.h < 4 * card->font_size) {
		draw_beside(&legend, &card->body);
	}
}
