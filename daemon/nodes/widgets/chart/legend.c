#include "nodes/widgets/chart/legend.h"

#include <stdio.h>
#include <string.h>

#include "nodes/widgets/chart/hatch.h"
#include "protocol/utf8.h"

/* In ems. */
#define NAME_WIDTH_IN_LINE 12
#define SPACE_IN_LINE 0.8
#define LEAST_CELL_SPACE 0.9
#define MOST_CELL_SPACE 2.2

void legend_set_size(struct legend *legend, double size) {
	legend->style = card_style(legend->card, fmax(size, MIN_FONT_SIZE), 0);
}

struct legend_row *legend_add(struct legend *legend, const char *name) {
	struct legend_row *row = &legend->rows[legend->row_count++];
	*row = (struct legend_row){0};
	memcpy(row->name, name, utf8_valid_length(name, strnlen(name, sizeof row->name - 1)));
	return row;
}

static double ems(const struct legend *legend, double count) {
	return round(count * legend->style.size);
}

static double key_width(const struct legend *legend) {
	return legend->has_keys ? ems(legend, legend->card->colors.mono ? 1.5 : 1) : 0;
}

static struct text_style cell_style(const struct legend *legend, size_t cell) {
	return card_style(legend->card, legend->style.size, cell == legend->main_cell ? CARD_BOLD : 0);
}

static double cell_width(const struct legend *legend, const struct legend_row *row, size_t cell) {
	struct text_style style = cell_style(legend, cell);
	return cell < legend->cell_count ? card_text_width(legend->card, &style, row->cells[cell]) : 0;
}

static double name_width(const struct legend *legend, const struct legend_row *row, double most) {
	bool shows = legend->has_names || row->is_rest;
	return shows ? fmin(card_text_width(legend->card, &legend->style, row->name), most) : 0;
}

static void draw_key(const struct legend *legend, const struct legend_row *row, struct point at) {
	const struct card *card = legend->card;
	double size = ems(legend, card->colors.mono ? 0.8 : 0.54);
	struct rect dot = {at.x, at.y - round((card_cap_height(card, &legend->style) + size) / 2), size,
	                   size};
	if (!card->colors.mono) {
		card_fill(card, dot, size / 2, row->paint);
	} else if (row->stroke.thickness > 0) {
		struct stroke stroke = row->stroke;
		struct pen pen = card_pen(card, row->paint);
		struct path *path = draw_path(card->context);
		stroke.dashes = row->dashes;
		path_move_to(path, (struct point){at.x, dot.y + size / 2});
		path_line_to(path, (struct point){at.x + 0.8 * key_width(legend), dot.y + size / 2});
		drawing_add_stroke(card->context->drawing, &pen, path, &stroke);
	} else {
		hatch_fill(card, dot, 0, row->hatch);
	}
}

static struct paint alarm_or(const struct legend *legend, enum severity severity, uint32_t plain) {
	return paint_solid(severity_is_alarm(severity) ? card_severity_color(legend->card, severity)
	                                               : plain);
}

static uint32_t quiet_color(const struct card *card) {
	return theme_mix(card->colors.text, card->colors.muted, 0.35);
}

/* Returns the x after the name. */
static double draw_name(const struct legend *legend, const struct legend_row *row, struct point at,
                        double width, uint32_t color) {
	const struct card *card = legend->card;
	if (legend->has_keys) {
		draw_key(legend, row, at);
	}
	at.x += key_width(legend);
	bool has_reading = legend->main_cell < legend->cell_count && *row->cells[legend->main_cell];
	card_text(card, (struct label){legend->style, row->name, TEXT_LEFT, width}, at,
	          alarm_or(legend, has_reading ? SEVERITY_OK : row->severity,
	                   row->is_rest ? card->colors.muted : color));
	return at.x + width;
}

static double column_width(const struct legend *legend, size_t cell) {
	struct text_style style = legend->style;
	const char *heading = legend->headings[cell];
	double width = heading ? card_text_width(legend->card, &style, heading) : 0;
	for (size_t i = 0; i < legend->row_count; i++) {
		width = fmax(width, cell_width(legend, &legend->rows[i], cell));
	}
	return width;
}

double legend_table_width(const struct legend *legend, double most_name_width) {
	double names = 0, rest = 0, cells = 0;
	for (size_t i = 0; i < legend->row_count; i++) {
		const struct legend_row *row = &legend->rows[i];
		double *widest = row->is_rest && !*row->cells[0] ? &rest : &names;
		*widest = fmax(*widest, name_width(legend, row, most_name_width));
	}
	for (size_t cell = 0; cell < legend->cell_count; cell++) {
		cells += ems(legend, LEAST_CELL_SPACE) + column_width(legend, cell);
	}
	return key_width(legend) + fmax(names + cells, rest);
}

double legend_table_height(const struct legend *legend, size_t rows, double pitch) {
	return card_cap_height(legend->card, &legend->style) +
	       pitch * ((double)rows - (legend->headings[0] == NULL));
}

static void draw_column(const struct legend *legend, size_t cell, struct point at, double width,
                        double pitch) {
	const struct card *card = legend->card;
	if (legend->headings[0]) {
		struct text_style style =
			card_style(card, fmax(0.92 * legend->style.size, MIN_FONT_SIZE), 0);
		card_text(card, (struct label){style, legend->headings[cell], TEXT_RIGHT, width},
		          (struct point){at.x, at.y - pitch}, paint_solid(card->colors.muted));
	}
	for (size_t i = 0; i < legend->row_count; i++, at.y += pitch) {
		const struct legend_row *row = &legend->rows[i];
		uint32_t plain = legend->headings[0] ? quiet_color(card) : card->colors.muted;
		card_text(card,
		          (struct label){cell_style(legend, cell), row->cells[cell], TEXT_RIGHT, width}, at,
		          cell == legend->main_cell ? alarm_or(legend, row->severity, card->colors.text)
		                                    : paint_solid(plain));
	}
}

void legend_draw_table(const struct legend *legend, struct rect room, double pitch) {
	double spare = room.w - legend_table_width(legend, INFINITY);
	double space = ems(legend, LEAST_CELL_SPACE) + floor(spare / (double)(legend->cell_count + 1));
	space = CLAMP(space, ems(legend, LEAST_CELL_SPACE), ems(legend, MOST_CELL_SPACE));
	struct point at = {room.x + room.w, room.y + legend_table_height(legend, 1, pitch)};
	for (size_t cell = legend->cell_count; cell-- > 0;) {
		double width = column_width(legend, cell);
		draw_column(legend, cell, at, width, pitch);
		at.x -= width + space;
	}
	for (size_t i = 0; i < legend->row_count; i++, at.y += pitch) {
		const struct legend_row *row = &legend->rows[i];
		double right = row->is_rest && !*row->cells[0] ? room.x + room.w : at.x;
		draw_name(legend, row, (struct point){room.x, at.y},
		          name_width(legend, row, right - room.x - key_width(legend)),
		          theme_mix(legend->card->colors.text, legend->card->colors.muted, 0.15));
	}
}

static double space_after_name(const struct legend *legend, const struct legend_row *row) {
	bool has_both =
		legend->has_names && *row->name && cell_width(legend, row, legend->main_cell) > 0;
	return has_both ? ems(legend, 0.4) : 0;
}

static double entry_width(const struct legend *legend, const struct legend_row *row) {
	return key_width(legend) + name_width(legend, row, ems(legend, NAME_WIDTH_IN_LINE)) +
	       space_after_name(legend, row) + cell_width(legend, row, legend->main_cell);
}

static void draw_entry(const struct legend *legend, const struct legend_row *row, struct point at) {
	const struct card *card = legend->card;
	size_t cell = legend->main_cell;
	at.x = draw_name(legend, row, at, name_width(legend, row, ems(legend, NAME_WIDTH_IN_LINE)),
	                 card->colors.muted) +
	       space_after_name(legend, row);
	if (cell < legend->cell_count) {
		card_text(card,
		          (struct label){cell_style(legend, cell), row->cells[cell], TEXT_LEFT,
		                         card->context->rect.w},
		          at, alarm_or(legend, row->severity, card->colors.text));
	}
}

double legend_line_width(const struct legend *legend) {
	double width = -ems(legend, SPACE_IN_LINE);
	for (size_t i = 0; i < legend->row_count; i++) {
		width += entry_width(legend, &legend->rows[i]) + ems(legend, SPACE_IN_LINE);
	}
	return width;
}

static double flow(const struct legend *legend, struct rect room, double pitch, bool draws) {
	double lines = 1, x = 0;
	for (size_t i = 0; i < legend->row_count; i++) {
		double width = entry_width(legend, &legend->rows[i]);
		if (width > room.w) {
			return INFINITY;
		}
		if (x + width > room.w) {
			lines++;
			x = 0;
		}
		if (draws) {
			draw_entry(legend, &legend->rows[i],
			           (struct point){room.x + x, room.y + room.h + (lines - 1) * pitch});
		}
		x += width + ems(legend, SPACE_IN_LINE);
	}
	return lines;
}

double legend_count_lines(const struct legend *legend, double width) {
	return flow(legend, (struct rect){.w = width}, 0, false);
}

void legend_draw_lines(const struct legend *legend, struct rect room, double pitch) {
	flow(legend, room, pitch, true);
}
