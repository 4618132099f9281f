#include <stdio.h>
#include <string.h>

#include "format/translation.h"
#include "nodes/widgets/chart/hatch.h"
#include "nodes/widgets/chart/legend.h"
#include "nodes/widgets/chart/named_values.h"
#include "nodes/widgets/pairs.h"
#include "nodes/widgets/readout.h"

/* A smaller slice is too thin to tell its colour. */
#define LEAST_SHARE 0.03
#define MAX_SLICES 10
/* Of the outer radius. */
#define THICKNESS 0.3
#define MIN_RADIUS 10
/* The theme's grey. */
#define OTHER_COLOR 7

struct pie {
	struct card card;
	struct series_views views;
	struct series_view unit_view; /* Its format is the one that all the values are added up in. */
	double total;
	struct legend legend; /* A row for each slice. */
	double shares[MAX_SLICES];
};

static bool has_slice(const struct series_view *view) {
	return view->size > 0 && isfinite(view->size);
}

static const struct value *value_of(const struct series_view *view, struct value *scratch) {
	return series_value(view->series, &view->present, scratch);
}

/* The total is in the unit of the largest value, which all are then read in. */
static void add_up(struct pie *pie) {
	const struct series_view *largest = pie->views.items;
	for (size_t i = 0; i < pie->views.count; i++) {
		const struct series_view *view = &pie->views.items[i];
		largest = has_slice(view) && !(view->size <= largest->size) ? view : largest;
	}
	pie->unit_view = *largest;
	struct format *format = &pie->unit_view.format;
	*format = format_for_value(format, value_of(largest, &(struct value){0}));
	for (size_t i = 0; i < pie->views.count; i++) {
		struct series_view *view = &pie->views.items[i];
		view->size = format_read(format, value_of(view, &(struct value){0}));
		pie->total += has_slice(view) ? view->size : 0;
	}
}

static bool is_other(const struct pie *pie, const struct series_view *view) {
	return strcasecmp(view->name, translate(pie->unit_view.format.locale, "Other")) == 0;
}

/* One that is past a limit comes first, and then the largest. */
static struct series_view *next_to_name(const struct pie *pie) {
	struct series_view *best = NULL;
	for (size_t i = 0; i < pie->views.count; i++) {
		struct series_view *view = &pie->views.items[i];
		enum severity own = MAX(view->severity, SEVERITY_MISSING);
		enum severity other = best ? MAX(best->severity, SEVERITY_MISSING) : SEVERITY_OK;
		if (!view->is_named && !is_other(pie, view) &&
		    (own > other || (own == other && has_slice(view) && !(view->size <= best->size)))) {
			best = view;
		}
	}
	return best;
}

/* A last small slice keeps its name, since it would be all of "Other". */
static void name_slices(struct pie *pie, size_t most) {
	size_t named = 0, count = pie->views.count;
	for (size_t i = 0; i < count; i++) {
		pie->views.items[i].is_named = false;
		pie->views.items[i].color = pie->views.items[i].series->color;
	}
	for (struct series_view *view; (view = next_to_name(pie)); named++) {
		bool is_last = named + 1 == count;
		bool is_worth = view->size >= LEAST_SHARE * pie->total ||
		                severity_is_alarm(view->severity) || (count <= most && !has_slice(view));
		if (!is_last && (named + 1 >= most || !is_worth)) {
			break;
		}
		view->is_named = true;
	}
	series_views_choose_colors(&pie->views);
}

static struct legend_row *add_slice(struct pie *pie, const char *name, const struct shown *shown,
                                    double size) {
	struct format percent;
	format_init_part(&percent, &(struct part){0}, pie->unit_view.format.locale, 0);
	percent = notation_format(&NOTATION_PERCENT, &percent);
	percent.decimals = 0;
	double share = pie->shares[pie->legend.row_count] = size > 0 ? fmin(size / pie->total, 1) : 0;
	struct legend_row *row = legend_add(&pie->legend, name);
	struct reading reading = reading_of_number(&percent, 100 * share);
	shown_join(shown, row->cells[0], LEGEND_CELL_BYTES);
	if (!isnan(size)) {
		shown_join(&reading.shown, row->cells[1], LEGEND_CELL_BYTES);
	}
	row->severity = shown->severity;
	row->hatch = (int)pie->legend.row_count - 1;
	return row;
}

static void cut_slices(struct pie *pie, size_t most) {
	const struct card *card = &pie->card;
	name_slices(pie, CLAMP(most, 2, MAX_SLICES));
	pie->legend.row_count = 0;
	double rest = NAN;
	enum severity worst = SEVERITY_OK;
	struct shown shown;
	for (size_t i = 0; i < pie->views.count; i++) {
		const struct series_view *view = &pie->views.items[i];
		if (view->is_named) {
			series_view_show(&pie->views, view, &shown);
			add_slice(pie, view->name, &shown, view->size)->paint =
				paint_solid(series_view_color(view, card));
		} else {
			rest = fmax(rest, 0) + (has_slice(view) ? view->size : 0);
			worst = MAX(worst, view->severity);
		}
	}
	if (!isnan(rest)) {
		series_view_show_figure(&pie->unit_view, rest, &shown);
		shown.severity = worst;
		add_slice(pie, translate(pie->unit_view.format.locale, "Other"), &shown, rest)->paint =
			paint_solid(card_tint(card, theme_series_color(&card->colors, OTHER_COLOR)));
	}
}

/* The gap between two slices is as wide at the inside of the ring as at its outside. */
static void add_sector(struct path *path, struct point center, const double radii[2], double start,
                       double sweep, double gap) {
	for (int side = 0; side < 2; side++) {
		double inset = fmin(gap / 2 / radii[side] * 180 / M_PI, sweep / 3);
		path_add_arc(path, center, radii[side], side ? start + sweep - inset : start + inset,
		             (side ? -1 : 1) * (sweep - 2 * inset));
	}
	path_close(path);
}

static void draw_ring(const struct pie *pie, struct point center, double outer) {
	const struct card *card = &pie->card;
	const double radii[] = {outer, (1 - THICKNESS) * outer};
	double start = 0;
	for (size_t i = 0; i < pie->legend.row_count; i++) {
		const struct legend_row *row = &pie->legend.rows[i];
		double sweep = 360 * pie->shares[i];
		struct gradient_stop stops[HATCH_STOPS];
		struct pen pen =
			card_pen(card, card->colors.mono ? hatch_paint(card, row->hatch, stops) : row->paint);
		struct path *path = draw_path(card->context);
		if (sweep > 0) {
			add_sector(path, center, radii, start, sweep, sweep < 360 ? fmax(1, outer / 38) : 0);
			drawing_add_fill(card->context->drawing, &pen, path, FILL_NONZERO);
		}
		if (sweep > 0 && card->colors.mono) {
			pen.paint = paint_solid(card->colors.text);
			drawing_add_stroke(card->context->drawing, &pen, path,
			                   &(struct stroke){.thickness = 1});
		}
		start += sweep;
	}
}

static void draw_disc(const struct pie *pie, struct rect room) {
	const struct card *card = &pie->card;
	double outer = floor(0.47 * fmin(room.w, room.h)), inner = (1 - THICKNESS) * outer;
	struct point center = {round(room.x + room.w / 2), round(room.y + room.h / 2)};
	struct readout readout = {
		.reading = {pie->unit_view.format},
		.room = {center.x - 0.75 * inner, center.y - inner / 2, 1.5 * inner, inner},
		.size = card_value_size(card, 0.44 * outer),
		.align = TEXT_CENTER,
		.paint = paint_solid(card->colors.text),
		.unit_below = inner >= 2.3 * card->font_size,
	};
	series_view_show_figure(&pie->unit_view, pie->total, &readout.reading.shown);
	readout.reading.shown.severity = SEVERITY_OK;
	if (outer < MIN_RADIUS) {
		readout.room = room;
		readout.size = card->font_size;
		readout.unit_below = false;
	} else if (pie->total > 0) {
		draw_ring(pie, center, outer);
	}
	if (outer < MIN_RADIUS || inner >= 1.5 * MIN_FONT_SIZE) {
		readout_draw(card, &readout);
	}
}

/* Cuts the slices that a legend of this size can name. Returns the size that it takes, or none. */
static struct point fit_legend(struct pie *pie, struct point room, double *pitch) {
	static const struct {
		double size, name_width;
		size_t cells;
		bool names_all;
	} attempts[] = {
		{0.92, 10, 2, true}, {0.8, 10, 2, true}, {0.66, 7, 2}, {0.66, 5, 1}, {0.66, 3, 0}};
	struct legend *legend = &pie->legend;
	for (size_t i = 0; i < ARRAY_LENGTH(attempts); i++) {
		legend_set_size(legend, attempts[i].size * pie->card.font_size);
		legend->cell_count = attempts[i].cells;
		double size = legend->style.size;
		size_t rows = (size_t)fmax(floor(room.y / ceil(1.25 * size)), 0);
		cut_slices(pie, attempts[i].names_all ? MAX_SLICES : rows);
		if (rows >= legend->row_count &&
		    legend_table_width(legend, attempts[i].name_width * size) <= room.x) {
			*pitch = floor(fmin(room.y / (double)legend->row_count, 2.1 * size));
			return (struct point){fmin(legend_table_width(legend, INFINITY) + size, room.x),
			                      legend_table_height(legend, legend->row_count, *pitch)};
		}
	}
	cut_slices(pie, MAX_SLICES);
	return (struct point){0};
}

/* The legend stands beside the ring, or in a tall card under it, and the two are centred together.
 */
static void draw_slices(struct pie *pie) {
	struct rect body = pie->card.body, disc = body;
	double space = round(0.7 * pie->card.font_size), pitch = 0;
	bool is_beside = body.w > 1.15 * body.h;
	double side = floor(fmin(body.h, 0.44 * body.w));
	struct point size = fit_legend(pie,
	                               is_beside ? (struct point){body.w - side - space, body.h}
	                                         : (struct point){body.w, floor(0.45 * body.h)},
	                               &pitch);
	struct rect legend = {body.x + round((body.w - size.x) / 2), body.y + body.h - size.y, size.x,
	                      size.y};
	if (size.x > 0 && is_beside) {
		double spare = body.w - side - space - size.x;
		space += fmin(round(spare / 2), 2 * space);
		disc = (struct rect){body.x + round((body.w - side - space - size.x) / 2), body.y, side,
		                     body.h};
		legend.x = disc.x + side + space;
		legend.y = body.y + round((body.h - size.y) / 2);
	} else if (size.x > 0) {
		disc.h -= size.y + space;
	}
	if (size.x > 0) {
		legend_draw_table(&pie->legend, legend, pitch);
	}
	draw_disc(pie, disc);
}

static bool draw_pie(struct draw_context *context) {
	struct pie pie = {.legend = {&pie.card, .has_keys = true, .has_names = true}};
	bool enough = named_values_init(&pie.views, context);
	series_card_open(&pie.card, context, series_views_worst(&pie.views));
	if (context->verdict->content != CONTENT_PRESENT || pie.views.count == 0) {
		card_draw_nothing(&pie.card);
	} else {
		add_up(&pie);
		draw_slices(&pie);
	}
	series_views_finish(&pie.views, context);
	return enough || error_no_memory(context->error);
}

static bool check_slice(const struct format *format, const struct value *value, const char *field,
                        struct error *error) {
	return !(format_read(format, value) < 0) ||
	       error_set(error, ERROR_BAD_VALUE, field,
	                 "a pie cannot show the negative value %.40s; bars can",
	                 format_verbatim(value, (char[NUMBER_TEXT_BYTES]){0}));
}

static bool check_datasets(const struct format *format, const struct value *datasets,
                           struct error *error) {
	bool valid = true;
	value_for_each(dataset, datasets) {
		const struct value *values = dataset->kind == VALUE_RECORD
		                                 ? record_find(record_from_value(dataset), F_DATASET_VALUES)
		                                 : NULL;
		const struct value *last = NULL;
		if (values) {
			value_for_each(value, values) {
				last = value;
			}
		}
		valid = valid && check_slice(format, last, "datasets", error);
	}
	return valid;
}

static bool check_pie(const struct node_change *change) {
	const struct value *rows = record_find(change->update, F_STATES);
	const struct value *datasets = record_find(change->update, F_DATASETS);
	struct format format;
	format_init(&format, change->record, NULL, change->wall);
	format.reads_quantities = true;
	bool valid =
		series_views_check(change) &&
		check_slice(&format, record_find(change->update, F_STATE), "value", change->error) &&
		(!datasets || check_datasets(&format, datasets, change->error));
	if (rows) {
		value_for_each(row, rows) {
			valid = valid && check_slice(&format, pair_value(row), "rows", change->error);
		}
	}
	return valid;
}

const struct node_type pie_type = {
	.check = check_pie,
	.update = named_values_update,
	.encode = store_encode,
	.encode_next = store_encode_next,
	.destroy = store_destroy,
	.describe = named_values_describe,
	.judge = named_values_judge,
	.draw = draw_pie,
	.least_size = {80, 40},
};
