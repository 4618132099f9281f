#include "nodes/widgets/chart/plot_legend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "format/translation.h"
#include "nodes/widgets/chart/hatch.h"
#include "nodes/widgets/chart/legend.h"
#include "nodes/widgets/chart/lines.h"
#include "nodes/widgets/readout.h"

/* Against a crowd of grey series, more colours than this are hard to follow. */
#define NAMED_IN_CROWD 5
/* Up to this many series, names and readings are given up before a series is. */
#define FEW_SERIES 4
/* In ems. */
#define LINE_PITCH 1.3
#define TABLE_PITCH 1.35
#define LOOSE_TABLE_PITCH 1.75
/* A table that names fewer than this says too little for its room. */
#define FEWEST_IN_TABLE 3

/* The sizes of type that are tried, as shares of the label's. */
static const double type_sizes[] = {0.88, 0.78, 0.66};

struct placing {
	struct plot *plot;
	struct card *card;
	struct legend legend;
	enum figure figures[FIGURE_NONE];
	bool has_units, has_names;
	size_t alarm_count;
	struct plot_series *ranked[LIMIT_SERIES]; /* The most worth naming is first. */
};

static enum severity alarm_of(const struct plot_series *series) {
	return severity_is_alarm(series->view->severity) ? series->view->severity : SEVERITY_OK;
}

static int compare_ranks(const void *first, const void *second) {
	const struct plot_series *a = *(struct plot_series *const *)first;
	const struct plot_series *b = *(struct plot_series *const *)second;
	double size_a = a->view->size, size_b = b->view->size;
	return alarm_of(a) != alarm_of(b) ? (int)alarm_of(b) - (int)alarm_of(a)
	       : size_a != size_b         ? (size_a < size_b) - (size_a > size_b)
	                                  : (a > b) - (a < b);
}

/* A unit with a prefix that the widget chose must stay, or the number would be wrong. */
static void drop_plain_unit(const struct format *format, struct shown *shown) {
	if (!format->si && format->as == AS_NUMBER && strcmp(shown->unit, "%") != 0) {
		shown->unit[0] = '\0';
	}
}

static void write_figure(const struct placing *placing, const struct plot_series *series,
                         enum figure figure, char cell[LEGEND_CELL_BYTES]) {
	const struct series_view *view = series->view;
	const struct span *total = &series->total;
	const double numbers[] = {total->low, total->mean, total->high, view->present.mean, total->sum};
	struct shown shown;
	series_view_show(&placing->plot->views, view, &shown);
	/* In a table, the last value has as many digits as the figures beside it. */
	if (figure != FIGURE_LAST || (placing->legend.headings[0] && !shown.is_word)) {
		series_view_show_figure(view, numbers[figure], &shown);
	}
	if (!placing->has_units) {
		drop_plain_unit(&view->format, &shown);
	}
	shown_join_tight(&shown, cell, LEGEND_CELL_BYTES);
}

static void set_key(struct legend_row *row, const struct plot *plot,
                    const struct plot_series *series) {
	row->paint = plot_paint(plot, series);
	row->hatch = series->view->is_named ? series->view->color : HATCH_EMPTY;
	if (series->style != CHART_BARS) {
		row->stroke = lines_stroke(plot, series, row->dashes);
	}
}

static void add_series(struct placing *placing, const struct plot_series *series) {
	struct legend *legend = &placing->legend;
	struct legend_row *row = legend_add(legend, series->view->name);
	if (!*row->name && placing->plot->views.count > FEW_SERIES) {
		snprintf(row->name, sizeof row->name, "%zu", series->view->index + 1);
	}
	for (size_t i = 0; i < legend->cell_count; i++) {
		write_figure(placing, series, placing->figures[i], row->cells[i]);
	}
	row->severity = series->view->severity;
	set_key(row, placing->plot, series);
}

static void name_series(struct placing *placing, size_t count) {
	struct series_views *views = &placing->plot->views;
	placing->plot->named_count = count;
	for (size_t i = 0; i < views->count; i++) {
		struct series_view *view = &views->items[placing->ranked[i] - placing->plot->series];
		view->is_named = i < count;
		view->color = view->series->color;
	}
	series_views_choose_colors(views);
}

/* Where all are named they keep their order. Otherwise the rest are counted, with their worst. */
static void fill_rows(struct placing *placing, size_t count) {
	const struct plot *plot = placing->plot;
	name_series(placing, count);
	placing->legend.row_count = 0;
	for (size_t i = 0; i < count; i++) {
		add_series(placing, count == plot->views.count ? &plot->series[i] : placing->ranked[i]);
	}
	if (count < plot->views.count) {
		struct legend_row *row = legend_add(&placing->legend, "");
		snprintf(row->name, sizeof row->name,
		         translate(&placing->card->context->resources->locale, "%d more"),
		         (int)(plot->views.count - count));
		row->is_rest = true;
		row->severity = alarm_of(placing->ranked[count]);
		set_key(row, plot, placing->ranked[count]);
	}
}

/* How many series to name in so many rows. */
static size_t count_to_name(const struct placing *placing, size_t rows) {
	size_t count = placing->plot->views.count;
	if (count <= MIN(rows, SERIES_COLORS)) {
		return count;
	}
	size_t usual = count > 2 * rows ? MAX(NAMED_IN_CROWD, rows / 3) : SERIES_COLORS;
	size_t wanted = CLAMP(placing->alarm_count, MIN(usual, SERIES_COLORS), LEGEND_MAX_ROWS);
	return wanted >= count && count <= rows ? count : MIN(MIN(wanted, count - 1), MAX(rows, 1) - 1);
}

static double ems(const struct placing *placing, double count) {
	return round(count * placing->legend.style.size);
}

static size_t rows_in(const struct placing *placing, double height) {
	double pitch = ems(placing, TABLE_PITCH);
	return (size_t)fmax(
		floor((height - legend_table_height(&placing->legend, 1, pitch)) / pitch) + 1, 0);
}

/* The widest, up to so many ems, at which the table has this height. */
static double choose_pitch(const struct placing *placing, double height, double most) {
	const struct legend *legend = &placing->legend;
	double pitch = ems(placing, most);
	while (pitch > ems(placing, TABLE_PITCH) &&
	       legend_table_height(legend, legend->row_count, pitch) > height) {
		pitch--;
	}
	return pitch;
}

static void set_size(struct placing *placing, size_t index) {
	legend_set_size(&placing->legend, type_sizes[index] * placing->card->font_size);
}

static bool draw_in_heading(const struct placing *placing) {
	struct rect room = placing->card->aside;
	double width = legend_line_width(&placing->legend);
	if (width <= room.w) {
		legend_draw_lines(&placing->legend,
		                  (struct rect){room.x + room.w - width, room.y, width, room.h}, 0);
	}
	return width <= room.w;
}

static bool draw_above(const struct placing *placing, double most_lines) {
	const struct legend *legend = &placing->legend;
	struct rect *body = &placing->card->body;
	double pitch = ems(placing, LINE_PITCH), lines = legend_count_lines(legend, body->w);
	if (lines > most_lines || lines * pitch > (legend->cell_count ? 0.3 : 0.45) * body->h) {
		return false;
	}
	legend_draw_lines(
		legend,
		(struct rect){body->x, body->y, body->w, card_cap_height(legend->card, &legend->style)},
		pitch);
	body->y += lines * pitch;
	body->h -= lines * pitch;
	return true;
}

static bool draw_in_lines(const struct placing *placing) {
	return draw_in_heading(placing) || draw_above(placing, LEGEND_MAX_ROWS);
}

/* A table at the right of the plot, if that leaves it most of the width. */
static bool draw_at_side(struct placing *placing, bool needs_all) {
	struct legend *legend = &placing->legend;
	struct rect *body = &placing->card->body;
	double top = floor(placing->card->padding / 2), most = 0.42 * body->w;
	size_t count = count_to_name(placing, rows_in(placing, body->h - top));
	if (count < (needs_all ? placing->plot->views.count : FEWEST_IN_TABLE) ||
	    body->w < ems(placing, 18)) {
		return false;
	}
	fill_rows(placing, count);
	double whole = legend_table_width(legend, INFINITY);
	if (legend_table_width(legend, ems(placing, needs_all ? 7 : 5)) > most) {
		return false;
	}
	double width = floor(fmin(whole, most));
	double pitch = choose_pitch(placing, body->h - top, LOOSE_TABLE_PITCH);
	legend_draw_table(legend, (struct rect){body->x + body->w - width, body->y + top, width, 0},
	                  pitch);
	body->w -= width + ems(placing, 1.1);
	return true;
}

/* A table under the plot. With too little width it loses its first figures. */
static bool draw_below(struct placing *placing, bool needs_all) {
	struct legend *legend = &placing->legend;
	struct rect *body = &placing->card->body;
	size_t count = count_to_name(placing, rows_in(placing, 0.48 * body->h));
	if (count < (needs_all ? placing->plot->views.count : FEWEST_IN_TABLE)) {
		return false;
	}
	fill_rows(placing, count);
	if (legend_table_width(legend, ems(placing, 6)) > body->w) {
		return false;
	}
	double pitch = choose_pitch(placing, 0.4 * body->h, 1.5);
	double height = legend_table_height(legend, legend->row_count, pitch);
	/* In a wide chart, the figures stay near their names. */
	double width = fmin(body->w, legend_table_width(legend, INFINITY) + ems(placing, 20));
	legend_draw_table(legend, (struct rect){body->x, body->y + body->h - height, width, height},
	                  pitch);
	body->h -= height + ems(placing, body->h > 10 * pitch ? 1.1 : 0.7);
	return true;
}

static void set_figures(struct placing *placing, const struct value *list, size_t dropped) {
	const struct locale *locale = &placing->card->context->resources->locale;
	const char *const headings[] = {translate(locale, "Min"), translate(locale, "Mean"),
	                                translate(locale, "Max"), translate(locale, "Last"),
	                                translate(locale, "Sum")};
	struct legend *legend = &placing->legend;
	legend->cell_count = list->count - dropped;
	legend->main_cell = FIGURE_NONE;
	for (size_t i = 0; i < legend->cell_count; i++) {
		placing->figures[i] = value_first(list)[dropped + i].keyword;
		legend->headings[i] = headings[placing->figures[i]];
		legend->main_cell = placing->figures[i] == FIGURE_LAST ? i : legend->main_cell;
	}
}

/* With less room, first the type shrinks, and then the first figures are left out. */
static bool draw_figures(struct placing *placing, const struct value *list, bool needs_all) {
	const struct card *card = placing->card;
	bool prefers_side = !needs_all || card->body.w > 4 * card->body.h;
	for (size_t dropped = 0; list && dropped < list->count; dropped++) {
		set_figures(placing, list, dropped);
		for (size_t size = !needs_all; size < ARRAY_LENGTH(type_sizes); size++) {
			set_size(placing, size);
			if ((prefers_side && draw_at_side(placing, needs_all)) ||
			    draw_below(placing, needs_all) || draw_at_side(placing, needs_all)) {
				return true;
			}
		}
	}
	return false;
}

/* A low chart with no room for a legend becomes its first reading, with a sparkline beside it. */
static void draw_beside(const struct placing *placing) {
	struct card *card = placing->card;
	struct rect *body = &card->body;
	bool has_alarm = placing->alarm_count > 0;
	const struct series_view *view = (has_alarm ? placing->ranked[0] : placing->plot->series)->view;
	struct readout readout = {
		.reading = reading_of_number(&view->format, view->present.mean),
		.room = {body->x, body->y, round(0.5 * body->w), body->h},
		.size = 1.4 * card->font_size,
		.paint = card_value_paint(card, card->colors.text),
	};
	drop_plain_unit(&view->format, &readout.reading.shown);
	double taken = fmin(readout_draw(card, &readout).w + round(0.3 * card->font_size), body->w);
	body->x += taken;
	body->w -= taken;
}

static void set_readings(struct placing *placing) {
	struct legend *legend = &placing->legend;
	legend->headings[0] = NULL;
	legend->cell_count = 1;
	legend->main_cell = 0;
	placing->figures[0] = FIGURE_LAST;
}

static bool draw_all_readings(struct placing *placing) {
	struct legend *legend = &placing->legend;
	size_t count = placing->plot->views.count;
	fill_rows(placing, count);
	legend_set_size(legend, (legend->has_keys ? type_sizes[0] : 1) * placing->card->font_size);
	if (draw_in_heading(placing)) {
		return true;
	}
	for (size_t size = 1; size < ARRAY_LENGTH(type_sizes); size++) {
		set_size(placing, size);
		if (draw_in_heading(placing) || draw_above(placing, 2) ||
		    (count > FEW_SERIES && draw_at_side(placing, true)) || draw_in_lines(placing)) {
			return true;
		}
	}
	return false;
}

/* With less room, first the units go, then the readings, and of a few series the names instead. */
static bool draw_all(struct placing *placing) {
	struct legend *legend = &placing->legend;
	size_t count = placing->plot->views.count;
	set_readings(placing);
	if (count > SERIES_COLORS) {
		return false;
	}
	if (draw_all_readings(placing)) {
		return true;
	}
	placing->has_units = false;
	fill_rows(placing, count);
	placing->has_units = true;
	if (draw_in_lines(placing)) {
		return true;
	}
	legend->cell_count = 0;
	if (placing->has_names && draw_in_lines(placing)) {
		return true;
	}
	legend->cell_count = 1;
	if (count <= FEW_SERIES) {
		legend->has_keys = legend->has_names = false;
	}
	return count <= FEW_SERIES && draw_in_lines(placing);
}

static bool draw_some(struct placing *placing) {
	struct legend *legend = &placing->legend;
	size_t total = placing->plot->views.count;
	set_readings(placing);
	for (size_t size = 0; size < ARRAY_LENGTH(type_sizes); size++) {
		set_size(placing, size);
		bool has_rows = rows_in(placing, placing->card->body.h) > NAMED_IN_CROWD;
		if ((has_rows || size + 1 == ARRAY_LENGTH(type_sizes)) && draw_at_side(placing, false)) {
			return true;
		}
	}
	size_t most = CLAMP(placing->alarm_count, NAMED_IN_CROWD, LEGEND_MAX_ROWS);
	for (size_t count = MIN(most, total - 1); count > 0; count--) {
		for (size_t cells = 2; cells-- > 0;) {
			legend->cell_count = cells;
			fill_rows(placing, count);
			if (draw_in_lines(placing)) {
				return true;
			}
		}
	}
	name_series(placing, total > SERIES_COLORS ? MIN(most, total) : total);
	return false;
}

/* To name all the series matters more than their figures do. */
static void draw_best(struct placing *placing, const struct value *list) {
	bool is_many = placing->plot->views.count > FEW_SERIES;
	if (!draw_figures(placing, list, true) && !draw_all(placing) &&
	    !(is_many && (draw_figures(placing, list, false) || draw_some(placing))) &&
	    placing->card->body.h < 4 * placing->card->font_size) {
		draw_beside(placing);
	}
}

void plot_legend_draw(struct plot *plot, struct card *card) {
	struct placing placing = {plot, card, {card, .has_names = true}, .has_units = true};
	const struct value *list = record_find(card->record, F_LEGEND);
	bool is_hidden = false;
	for (size_t i = 0; i < plot->views.count; i++) {
		placing.ranked[i] = &plot->series[i];
		placing.alarm_count += alarm_of(&plot->series[i]) != SEVERITY_OK;
		placing.has_names |= *plot->series[i].view->name != '\0';
	}
	qsort(placing.ranked, plot->views.count, sizeof(struct plot_series *), compare_ranks);
	placing.legend.has_keys = placing.has_names || plot->views.count > 1;
	for (size_t i = 0; list && i < list->count; i++) {
		is_hidden |= value_first(list)[i].keyword == FIGURE_NONE;
	}
	if (is_hidden || plot->views.count == 0) {
		name_series(&placing, plot->views.count);
	} else {
		draw_best(&placing, list);
	}
}
