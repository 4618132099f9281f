#include "base/budget.h"
#include "nodes/widgets/chart/heat_rows.h"
#include "nodes/widgets/chart/time_axis.h"
#include "protocol/json_writer.h"
#include "render/verdict.h"

#define NAME_BYTES 64
#define MAX_COLUMNS 240
/* In pixels. Rows that would be lower share a line of cells. */
#define LEAST_ROW_HEIGHT 3

struct heatmap {
	struct card card;
	struct heat_rows rows;
	struct time_axis axis;

	/* Each cell is the highest of its samples, or NAN, so that no spike is lost. */
	double *cells;
	size_t line_count, column_count;
	double first_position, column_length; /* In the window's terms. */
	double low, high;                     /* The ends of the shades. */
};

static size_t line_of(const struct heatmap *map, size_t row) {
	return row * map->line_count / map->rows.views.count;
}

static double line_y(const struct heatmap *map, size_t line) {
	return round(map->axis.rect.y + map->axis.rect.h * (double)line / (double)map->line_count);
}

static double find_pitch(const struct heat_rows *rows) {
	double pitch = INFINITY;
	for (size_t i = 0; i < rows->views.count; i++) {
		struct walk walk = series_view_walk(&rows->views, &rows->views.items[i]);
		double own = walk_pitch(&walk);
		pitch = own > 0 ? fmin(pitch, own) : pitch;
	}
	return isinf(pitch) ? 0 : pitch;
}

/* Each column has as many samples, which are in its middle and stay there as the window moves. */
static void choose_columns(struct heatmap *map, double pitch) {
	const struct time_axis *axis = &map->axis;
	const struct series *series = map->rows.views.items->series;
	double least =
		axis->pixel * fmax(fmax(round(0.5 * map->card.font_size), 3), axis->rect.w / MAX_COLUMNS);
	bool is_regular = series->step > 0 || !axis->window->moves;
	map->column_length = !is_regular && pitch < least ? least
	                     : pitch > 0                  ? pitch * ceil(least / pitch)
	                                                  : least;
	double phase = !axis->window->timed ? 0
	               : series->samples.count && (is_regular || pitch >= least) && pitch > 0
	                   ? fmod(samples_newest_time(&series->samples), pitch)
	                   : 0;
	phase -= is_regular || pitch >= least ? pitch / 2 : 0;
	map->first_position =
		phase + floor((axis->start - phase) / map->column_length + 1e-6) * map->column_length;
	double length = axis->start + axis->pixel * axis->rect.w - map->first_position;
	map->column_count = (size_t)CLAMP(ceil(length / map->column_length - 1e-6), 1, MAX_COLUMNS + 2);
}

static void fill_line(struct heatmap *map, size_t row) {
	double *cells = &map->cells[line_of(map, row) * map->column_count];
	const struct window *window = &map->rows.views.window;
	struct heat_walk walk;
	struct span span;
	for (heat_walk_init(&walk, &map->rows, row); heat_walk_next(&walk, &span);) {
		double at = (span.time - map->first_position) / map->column_length;
		double last = fmax(floor(at + span.seconds / map->column_length),
		                   floor(at + span.weight / map->column_length) - 1);
		double end = (double)map->column_count;
		bool has_come = span.time <= fmax(window->end, window->present);
		size_t column = (size_t)CLAMP(floor(at), 0, has_come ? end - 1 : end);
		for (; (double)column <= fmin(last, end - 1); column++) {
			cells[column] = fmax(cells[column], span.high);
		}
	}
}

static bool fill_cells(struct heatmap *map) {
	const struct series_views *views = &map->rows.views;
	map->line_count = MIN(views->count, (size_t)fmax(map->axis.rect.h / LEAST_ROW_HEIGHT, 1));
	size_t count = map->line_count * map->column_count;
	map->cells = budget_calloc(map->card.context->resources->budget, count, sizeof *map->cells);
	if (!map->cells) {
		return false;
	}
	for (size_t i = 0; i < count; i++) {
		map->cells[i] = NAN;
	}
	for (size_t row = 0; row < views->count; row++) {
		fill_line(map, row);
	}
	map->low = map->high = NAN;
	for (size_t i = 0; i < count; i++) {
		map->low = fmin(map->low, map->cells[i]);
		map->high = fmax(map->high, map->cells[i]);
	}
	/* As on a chart, values that come near zero are better seen against it. */
	const struct format *format = &views->items->format;
	bool from_zero = map->rows.are_numbers || map->low < 0.4 * map->high || map->low == map->high;
	map->low = !isnan(format->min) ? format->min : from_zero ? fmin(map->low, 0) : map->low;
	map->high = isnan(format->max) ? map->high : format->max;
	return true;
}

/* A purer shade of a colour, which does not turn grey when it is mixed with a dark plate. */
static uint32_t deepen(uint32_t color) {
	uint32_t deep = color & 0xff000000;
	for (int shift = 0; shift < 24; shift += 8) {
		uint32_t channel = color >> shift & 0xff;
		deep |= channel * channel / 0xff << shift;
	}
	return deep;
}

/* The shades go from near the plate, through the accent, to what stands out most from the plate. */
static void choose_shades(const struct card *card, struct gradient_stop stops[3]) {
	struct paint own = card_own_paint(card, card->colors.accent);
	uint32_t color = own.type == PAINT_SOLID ? own.color : card->colors.accent;
	bool is_dark = theme_is_light(card->context->theme->text);
	uint32_t bright = color == card->context->theme->accent && is_dark
	                      ? theme_mix(theme_series_color(&card->colors, 4), 0xffe0ffff, 0.3)
	                      : theme_mix(color, card->colors.text, 0.6);
	uint32_t plate = card->colors.tile | 0xff000000, deep = is_dark ? deepen(color) : color;
	stops[0] = (struct gradient_stop){0, theme_mix(plate, deep, 0.16)};
	stops[1] = (struct gradient_stop){0.55, theme_mix(theme_mix(color, deep, 0.4), plate, 0.12)};
	stops[2] = (struct gradient_stop){1, bright};
}

static uint32_t shade(const struct gradient_stop stops[3], double share) {
	const struct gradient_stop *from = &stops[share > stops[1].offset];
	return theme_mix(from->color, from[1].color,
	                 (share - from->offset) / (from[1].offset - from->offset));
}

/* Without greys, a cell's ink grows with its value. */
static void draw_cell(const struct heatmap *map, struct rect rect, double value,
                      const struct gradient_stop stops[3]) {
	const struct card *card = &map->card;
	double share = format_share(value, map->low, map->high);
	enum severity severity = format_severity(&map->rows.views.items->format, value);
	if (card->colors.mono) {
		double w = ceil(fmax(rect.w * sqrt(share), 1)), h = ceil(fmax(rect.h * sqrt(share), 1));
		rect =
			(struct rect){rect.x + floor((rect.w - w) / 2), rect.y + floor((rect.h - h) / 2), w, h};
	}
	uint32_t color = card->colors.mono           ? card->colors.text
	                 : severity >= SEVERITY_WARN ? card_severity_color(card, severity)
	                                             : shade(stops, share);
	card_fill(card, rect, 0, paint_solid(color));
}

static void draw_cells(const struct heatmap *map, const struct gradient_stop stops[3]) {
	struct rect area = map->axis.rect;
	double gap_x = map->column_length / map->axis.pixel >= 5;
	double gap_y = area.h / (double)map->line_count >= 5;
	for (size_t i = 0; i < map->line_count * map->column_count; i++) {
		size_t line = i / map->column_count, column = i % map->column_count;
		double position = map->first_position + (double)column * map->column_length;
		double left = round(CLAMP(time_axis_x(&map->axis, position), area.x, area.x + area.w - 1));
		double right = round(
			fmin(time_axis_x(&map->axis, position + map->column_length) - gap_x, area.x + area.w));
		double top = line_y(map, line), value = map->cells[i];
		if (!isnan(value) && (value != 0 || map->low != 0)) {
			draw_cell(map,
			          (struct rect){left, top, fmax(right - left, 1),
			                        line_y(map, line + 1) - top - gap_y},
			          value, stops);
		}
	}
}

/* Where the rows are lower than a line of type, every second is named, or every third. */
static void draw_names(const struct heatmap *map, struct rect *room) {
	const struct card *card = &map->card;
	size_t count = map->rows.views.count;
	double pitch = room->h / (double)count, width = 0;
	struct text_style style = axis_style(card);
	style.size = floor(CLAMP(pitch / 1.1, fmax(0.8 * style.size, MIN_FONT_SIZE), style.size));
	size_t stride = (size_t)ceil(1.05 * style.size / pitch);
	char text[NAME_BYTES];
	for (size_t i = 0; i < count; i += stride) {
		width = fmax(
			width, card_text_width(card, &style, heat_rows_name(&map->rows, i, text, sizeof text)));
	}
	width = fmin(width, floor(0.3 * room->w));
	double cap = card_cap_height(card, &style), space = round(0.6 * style.size);
	if (room->h < 2 * cap || width < style.size / 2 || room->w < 8 * style.size) {
		return;
	}
	for (size_t i = 0; i < count; i += stride) {
		enum severity severity = map->rows.views.items[i].severity;
		double y = CLAMP(pitch * ((double)i + 0.5) + cap / 2, cap, room->h);
		card_text(card,
		          (struct label){style, heat_rows_name(&map->rows, i, text, sizeof text),
		                         TEXT_RIGHT, width},
		          (struct point){room->x + width, room->y + y},
		          paint_solid(severity_is_alarm(severity) ? card_severity_color(card, severity)
		                                                  : card->colors.muted));
	}
	room->x += width + space;
	room->w -= width + space;
}

static const char *write_end(const struct heatmap *map, double number, char text[NAME_BYTES]) {
	struct series_view view = map->rows.views.items[0];
	struct shown shown;
	view.format.si |= fabs(number) >= 1e5;
	series_view_show_figure(&view, number, &shown);
	return number == 0 ? "0" : shown_join(&shown, text, NAME_BYTES);
}

/* The shades with their two ends, in the heading. With little room, the high end alone. */
static void draw_key(const struct heatmap *map, const struct gradient_stop stops[3]) {
	const struct card *card = &map->card;
	struct text_style style = axis_style(card);
	char texts[2][NAME_BYTES];
	const char *low = write_end(map, map->low, texts[0]),
			   *high = write_end(map, map->high, texts[1]);
	double space = round(0.55 * style.size), cap = card_cap_height(card, &style);
	double high_width = card_text_width(card, &style, high),
		   low_width = card_text_width(card, &style, low);
	struct point at = {card->aside.x + card->aside.w, card->aside.y + card->aside.h};
	double length = fmin(card->aside.w - high_width - low_width - 2 * space, 6 * style.size);
	if (high_width > card->aside.w) {
		return;
	}
	card_text(card, (struct label){style, high, TEXT_RIGHT, high_width}, at,
	          paint_solid(card->colors.muted));
	if (length < 2 * style.size) {
		return;
	}
	struct rect bar = {at.x - high_width - space - length, at.y - cap, length, cap};
	card_text(card, (struct label){style, low, TEXT_RIGHT, low_width},
	          (struct point){bar.x - space, at.y}, paint_solid(card->colors.muted));
	for (int i = 0, count = (int)(length / (cap + 1)); card->colors.mono && i < count; i++) {
		draw_cell(map, (struct rect){bar.x + i * (cap + 1), bar.y, cap, cap},
		          map->low + (map->high - map->low) * (i + 1) / count, stops);
	}
	if (!card->colors.mono) {
		card_fill(card, bar, cap / 4,
		          (struct paint){PAINT_LINEAR, .gradient = {{bar.x, bar.y},
		                                                    {bar.x + bar.w, bar.y},
		                                                    .stop_count = 3,
		                                                    .stops = stops}});
	}
}

static bool draw_map(struct heatmap *map) {
	const struct card *card = &map->card;
	struct rect room = card->body;
	double baseline = time_axis_take_room(card, &map->rows.views.window, &room);
	double top = card->strip ? 0 : floor(0.3 * card->padding);
	room.y += top;
	room.h -= top;
	if (room.w < 2 || room.h < 2) {
		return true;
	}
	draw_names(map, &room);
	double pitch = find_pitch(&map->rows);
	time_axis_init(&map->axis, card, &map->rows.views.window, room, pitch / 2);
	choose_columns(map, pitch);
	if (!fill_cells(map)) {
		return false;
	}
	struct gradient_stop stops[3];
	choose_shades(card, stops);
	time_axis_draw(&map->axis, card, baseline);
	draw_cells(map, stops);
	if (!isnan(map->high)) {
		draw_key(map, stops);
	}
	budget_free(map->cells);
	return true;
}

static bool draw_heatmap(struct draw_context *context) {
	struct heatmap map = {0};
	bool enough = heat_rows_init(&map.rows, context);
	series_card_open(&map.card, context, series_views_worst(&map.rows.views));
	if (context->verdict->content != CONTENT_PRESENT || map.rows.views.count == 0) {
		card_draw_nothing(&map.card);
	} else {
		enough = draw_map(&map);
	}
	series_views_finish(&map.rows.views, context);
	return enough || error_no_memory(context->error);
}

static void judge_heatmap(struct verdict *verdict, struct draw_context *context) {
	struct heat_rows rows;
	if (!heat_rows_init(&rows, context)) {
		verdict_add_mistake(verdict, "out of memory");
	}
	series_views_judge(verdict, &rows.views);
	series_views_finish(&rows.views, context);
}

/* What shows is the row that has the most now. */
static void describe_heatmap(struct buffer *out, struct draw_context *context) {
	struct heat_rows rows;
	out->failed |= !heat_rows_init(&rows, context);
	const struct series_view *views = rows.views.items, *most = NULL;
	char text[NAME_BYTES];
	json_open(out, "figures", '[');
	for (size_t i = 0; i < rows.views.count; i++) {
		double last = views[i].present.mean;
		most = last > (most ? most->present.mean : -INFINITY) ? &views[i] : most;
		json_open(out, NULL, '{');
		json_put_string(out, "name", heat_rows_name(&rows, i, text, sizeof text));
		json_put_number(out, "last", last);
		json_put_string(out, "severity", severity_name(views[i].severity));
		json_close(out, '}');
	}
	json_close(out, ']');
	json_put_string(out, "shown",
	                most ? heat_rows_name(&rows, (size_t)(most - views), text, sizeof text)
	                     : FORMAT_DASH);
	json_put_string(out, "severity", severity_name(series_views_worst(&rows.views)));
	series_views_finish(&rows.views, context);
}

const struct node_type heatmap_type = {
	.check = series_views_check,
	.update = series_views_update,
	.encode = store_encode,
	.encode_next = store_encode_next,
	.destroy = store_destroy,
	.describe = describe_heatmap,
	.judge = judge_heatmap,
	.draw = draw_heatmap,
};
