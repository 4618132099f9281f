#include "nodes/widgets/chart/heat_rows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "format/translation.h"
#include "layout/layout.h"
#include "protocol/utf8.h"

/* The number in a name such as 0.25, +Inf, 5 ms, le=0.25 or {le="0.25"}; or NAN. */
static double read_name(const struct format *format, const char *name) {
	struct written_reading reading = {{.kind = VALUE_TEXT, .field = F_SAMPLE}};
	name += *name == '{';
	name += strncmp(name, "le=", 3) == 0 ? 3 + (name[3] == '"') : 0;
	size_t length = strcspn(name, "\"}");
	if (length >= sizeof reading.text || strchr(name, '=')) {
		return NAN;
	}
	memcpy(reading.text, name, length);
	struct quantity quantity;
	bool is_quantity = quantity_parse(reading.text, &quantity) == QUANTITY_NUMBER &&
	                   (!*quantity.unit || quantity_split_unit(quantity.unit).kind != UNIT_OTHER);
	return is_quantity ? format_read(format, &reading.head) : NAN;
}

static int compare_names(const void *first, const void *second) {
	const struct series_view *a = first, *b = second;
	int order = layout_compare_ids(a->name, b->name);
	return order ? order : (a->index > b->index) - (a->index < b->index);
}

static int compare_numbers(const void *first, const void *second) {
	const struct series_view *a = first, *b = second;
	return a->size != b->size ? (a->size < b->size) - (a->size > b->size) : compare_names(a, b);
}

/* Those fields of `all`, and no others. */
static struct part pick_fields(const struct part *all, const uint16_t *wanted) {
	struct part part = {0};
	for (; *wanted; wanted++) {
		part.given[part.count] = part_find(all, *wanted);
		part.count += part.given[part.count] != NULL;
	}
	return part;
}

/* The widget's unit is then that of the names, and the cells have `cell_unit`. Limits are the
 * cells'. */
static struct format cell_format(const struct series_view *view) {
	const struct value *given = part_find(&view->part, F_CELL_UNIT);
	const char *unit = given ? value_text(given) : "";
	struct part part = pick_fields(&view->part, FIELDS(F_MIN, F_MAX, F_WARN, F_CRIT, F_DECIMALS));
	struct format format;
	format_init_part(&format, &part, view->format.locale, view->format.now);
	unit = !given && part_get(&view->part, F_RATE)->boolean ? "/s" : unit;
	*(char *)mempcpy(format.unit, unit,
	                 utf8_valid_length(unit, strnlen(unit, sizeof format.unit - 1))) = '\0';
	return format;
}

static void take_apart(struct heat_rows *rows) {
	struct series_views *views = &rows->views;
	for (size_t i = 0; i < views->count; i++) {
		struct series_view *view = &views->items[i];
		if (rows->are_numbers || part_find(&view->part, F_CELL_UNIT)) {
			view->format = cell_format(view);
		}
		if (rows->are_cumulative && i + 1 < views->count) {
			double own = view->present.mean - view[1].present.mean;
			view->present.mean = own < 0 ? 0 : own;
		}
		view->severity =
			view->is_silent ? view->severity : format_severity(&view->format, view->present.mean);
	}
}

bool heat_rows_init(struct heat_rows *rows, struct draw_context *context) {
	struct series_views *views = &rows->views;
	bool enough = series_views_init(views, context);
	struct format *format = &rows->name_format;
	struct part units =
		pick_fields(&(struct part){context->record}, FIELDS(F_AS, F_UNIT, F_SI, F_PREFIX));
	format_init_part(format, &units, &context->resources->locale, context->wall);
	format->si |= format->as == AS_NUMBER && quantity_split_unit(format->unit).kind == UNIT_METRIC;
	rows->are_numbers = views->count > 0;
	for (size_t i = 0; i < views->count; i++) {
		views->items[i].size = read_name(format, views->items[i].name);
		rows->are_numbers &= !isnan(views->items[i].size);
	}
	if (views->count > 1) {
		qsort(views->items, views->count, sizeof *views->items,
		      rows->are_numbers ? compare_numbers : compare_names);
	}
	const struct value *cumulative = record_find(context->record, F_CUMULATIVE);
	rows->are_cumulative =
		rows->are_numbers && (cumulative ? cumulative->boolean : views->items->size == INFINITY);
	take_apart(rows);
	return enough;
}

const char *heat_rows_name(const struct heat_rows *rows, size_t index, char *out, size_t bytes) {
	const struct series_view *view = &rows->views.items[index];
	const struct format *format = &rows->name_format;
	if (rows->are_numbers && view->size == INFINITY) {
		return translate(format->locale, "more");
	}
	if (!rows->are_numbers || (!*format->unit && !strchr(view->name, '='))) {
		return view->name;
	}
	struct format_scale scale = format_choose_scale(format, view->size);
	format_tick(format, &scale, view->size / scale.size, 0, true, out, bytes);
	return out;
}

void heat_walk_init(struct heat_walk *walk, const struct heat_rows *rows, size_t index) {
	const struct series_views *views = &rows->views;
	*walk =
		(struct heat_walk){series_view_walk(views, &views->items[index]), .last_below.time = NAN};
	walk->subtracts = rows->are_cumulative && index + 1 < views->count;
	if (walk->subtracts) {
		walk->below = series_view_walk(views, &views->items[index + 1]);
		walk->has_next_below = walk_next(&walk->below, &walk->next_below);
	}
}

/* False if the bucket below has no value at that time, so that this one's own is not known. */
static bool subtract_below(struct heat_walk *walk, struct span *span) {
	struct span *below = &walk->last_below;
	while (walk->has_next_below && walk->next_below.time <= span->time &&
	       below->time != span->time) {
		*below = walk->next_below;
		walk->has_next_below = walk_next(&walk->below, &walk->next_below);
	}
	if (!(span->time <= below->time + fmax(below->weight, below->seconds))) {
		return false;
	}
	/* Of two summaries, each of these is a difference that their samples reached. */
	double own =
		fmax(span->mean - below->mean, fmax(span->high - below->high, span->low - below->low));
	span->low = span->high = fmax(own, 0);
	below->time = nextafter(below->time, -INFINITY);
	return true;
}

bool heat_walk_next(struct heat_walk *walk, struct span *span) {
	while (walk_next(&walk->own, span)) {
		if (!walk->subtracts || subtract_below(walk, span)) {
			return true;
		}
	}
	return false;
}
