#include "nodes/mark.h"
#include "nodes/widgets/bar.h"
#include "nodes/widgets/table/judging.h"
#include "protocol/json_writer.h"

/* One row while it is drawn. */
struct row {
	const struct table *table;
	double x; /* How far its pane is from the first. */
	double baseline;
	uint32_t color; /* From `row_colors`, or 0. */
	bool is_struck;
};

static enum text_align column_align(const struct table *table, size_t index) {
	const struct value *align = column_find(&table->columns.all[index], F_COLUMN_ALIGN);
	return align                                     ? (enum text_align)align->keyword
	       : column_is_numeric(&table->boxes[index]) ? TEXT_RIGHT
	                                                 : TEXT_LEFT;
}

static double baseline_within(const struct table *table, const struct text_style *style, double top,
                              double height) {
	return top + round((height + card_cap_height(table->card, style)) / 2);
}

static void draw_headings(const struct table *table, double x) {
	const struct value *heading = value_first(table->headings);
	double baseline =
		baseline_within(table, &table->heading_style, table->top, table->heading_height);
	for (size_t i = 0; i < MIN(table->headings->count, table->column_count); i++) {
		const struct column_box *box = &table->boxes[i];
		enum text_align align = table->columns.all[i].has_bar ? TEXT_LEFT : column_align(table, i);
		char digits[NUMBER_TEXT_BYTES];
		card_text(table->card,
		          (struct label){table->heading_style, format_verbatim(heading, digits), align,
		                         box->width},
		          (struct point){x + box->x + box->width * align / 2, baseline},
		          paint_solid(table->card->colors.muted));
		heading = value_next(heading);
	}
}

/* `plain`, unless the column has a `color`. */
static struct paint column_paint(const struct card *card, const struct column *column,
                                 struct paint plain) {
	const struct value *color = column_find(column, F_COLUMN_COLOR);
	return color && color->kind == VALUE_COLOR ? paint_solid(card_tint(card, color->color)) : plain;
}

static void draw_bar(const struct row *row, size_t index, const struct cell *cell) {
	const struct table *table = row->table;
	const struct card *card = table->card;
	const struct column *column = &table->columns.all[index];
	const struct column_box *box = &table->boxes[index];
	double em = table->style.size, height = fmax(round(0.45 * em), 3);
	struct rect track = {row->x + box->x,
	                     row->baseline - round((card_cap_height(card, &table->style) + height) / 2),
	                     box->width - box->text_width - round(0.7 * em), height};
	struct paint plain = column_paint(card, column, paint_solid(card->colors.accent));
	bar_draw_level(card, track, format_level(&column->format, cell->shown.number),
	               reading_paint(card, &cell->shown, plain));
}

static void draw_wrapped(const struct row *row, struct label label, double x, struct paint paint) {
	const struct card *card = row->table->card;
	const struct text_layout *layout =
		table_wrap_cell(row->table, &label.style, label.text, label.max_width, label.align);
	if (layout) {
		struct pen pen = card_pen(card, paint);
		struct paint halo;
		struct text_effects effects = card_text_effects(card, label.style.size, paint, &halo);
		effects.palette = label.palette;
		text_layout_draw(card->context->drawing, &pen, layout,
		                 (struct point){x, row->baseline - layout->metrics.ascent}, &effects);
		text_layout_unref(layout);
	}
}

static void draw_cell(const struct row *row, size_t index, const struct value *value) {
	const struct table *table = row->table;
	const struct card *card = table->card;
	const struct column *column = &table->columns.all[index];
	const struct column_box *box = &table->boxes[index];
	struct cell cell;
	cell_read(&cell, column, value);
	draw_changes_in(card->context, cell.shown.redraw_in);

	struct paint paint = card_own_paint(card, card->colors.text);
	if (column->has_bar) {
		draw_bar(row, index, &cell);
	} else {
		paint = column_paint(card, column, paint);
	}
	paint = reading_paint(card, &cell.shown, row->color ? paint_solid(row->color) : paint);

	paint = row->is_struck ? paint_solid(card->colors.muted) : paint;

	double mark = table_mark_width(table, &cell), x = row->x + box->x + mark;
	struct label label = {table_cell_style(table, column, &cell), cell.text,
	                      column->has_bar ? TEXT_RIGHT : column_align(table, index),
	                      box->width - mark};
	uint32_t palette[TEXT_PALETTE_COLORS];
	label.palette = label.style.markup ? card_palette(card, palette) : NULL;
	double indent = 0;
	if (column->wraps) {
		draw_wrapped(row, label, x, paint);
	} else {
		struct point at = {x + label.max_width * label.align / 2, row->baseline};
		double width = card_text(card, label, at, paint);
		indent = floor((label.max_width - width) * label.align / 2);
		if (row->is_struck) {
			double y = row->baseline - round(0.34 * label.style.size);
			card_fill(card, (struct rect){x + indent, y, width, ceil(label.style.size / 20)}, 0,
			          paint);
		}
	}
	if (mark > 0) {
		mark_draw(
			card, cell.shown.severity, (struct point){row->x + box->x + indent, row->baseline},
			card_cap_height(card, &table->style), card_severity_color(card, cell.shown.severity));
	}
}

static uint32_t row_color(const struct card *card, size_t index) {
	const struct value *colors = record_find(card->record, F_ROW_COLORS);
	const struct value *color =
		colors && index < colors->count ? &value_first(colors)[index] : NULL;
	return color && color->kind == VALUE_COLOR ? card_tint(card, color->color) : 0;
}

static void draw_rule(const struct table *table, double x, double y) {
	const struct card *card = table->card;
	if (!card->colors.mono && card->padding > 5) {
		uint32_t color = theme_mix(card->colors.track, card->colors.track & 0xffffff, 0.3);
		card_fill(card,
		          (struct rect){card->body.x + x, y, table->width, ceil(card->font_size / 30)}, 0,
		          paint_solid(color));
	}
}

static void draw_section(const struct row *row, const struct value *title) {
	const struct table *table = row->table;
	const struct card *card = table->card;
	char digits[NUMBER_TEXT_BYTES];
	struct label label = {card_style(card, table->style.size, CARD_BOLD),
	                      format_verbatim(title, digits), TEXT_LEFT, table->pane_width};
	label.style.tabular = false;
	card_text(card, label, (struct point){card->body.x + row->x, row->baseline},
	          paint_solid(card->colors.accent));
}

/* Draws the rows from `first` up to `end`, from `at` down. Unless 0, `pitch` is each one's height.
 */
static void draw_rows(const struct table *table, size_t first, size_t end, struct point at,
                      double pitch) {
	const struct value *cells = table_row(table, first);
	for (size_t i = first; i < end; i++, cells = value_next(cells)) {
		struct row_origin origin = roles_origin(&table->roles, i);
		struct row row = {table, at.x,
		                  baseline_within(table, &table->style, at.y, table->row_height),
		                  row_color(table->card, origin.index), origin.is_struck};
		if (origin.section) {
			draw_section(&row, origin.section);
		} else if (i > first || table->headings) {
			draw_rule(table, at.x, at.y);
		}
		const struct value *cell = value_first(cells);
		for (size_t column = 0; column < MIN(cells->count, table->column_count); column++) {
			draw_cell(&row, column, cell);
			cell = value_next(cell);
		}
		at.y += pitch > 0 ? pitch : table_height_of_lines(table, table_row_lines(table, cells));
	}
}

static void draw_turn(const struct table *table) {
	for (size_t i = 0; i < table->pane_count; i++) {
		size_t pane = table->turns.turn * table->pane_count + i;
		struct point at = {(double)i * table->pane_pitch, table->top + table->heading_height};
		draw_rows(table, table_pane_start(table, pane), table_pane_start(table, pane + 1), at, 0);
	}
}

/* All the panes move together. */
static void draw_scrolled(const struct table *table, const struct scroll_window *window) {
	size_t end = table->first + table->count;
	for (size_t i = 0; i < table->pane_count; i++) {
		size_t first = MIN(table->first + i * table->pane_rows, end);
		draw_rows(table, first, MIN(first + window->count, end),
		          (struct point){(double)i * table->pane_pitch, window->top}, window->row_height);
	}
}

static void draw_body(struct table *table) {
	if (table->turns.count < 2) {
		draw_turn(table);
		return;
	}
	struct scroll_window window = table_open_window(table);
	if (window.in_use) {
		draw_scrolled(table, &window);
	} else {
		draw_turn(table);
	}
	scroll_window_close(&window);
	if (window.in_use) {
		scroll_window_draw_bar(&window);
	}
}

static const struct value *find_list(const struct record *record, enum field_id field) {
	const struct value *list = record_find(record, field);
	return list && list->count ? list : NULL;
}

/* Cells never ease, so the table is always that of the animation's end. Finish its roles. */
static void open_table(struct table *table, struct card *card, struct draw_context *context) {
	const struct record *record = context->target;
	card_open(card, context, SEVERITY_OK);
	bool headed = record_boolean(record, F_HEADER) && card->body.h >= 2.8 * MIN_FONT_SIZE;
	table->card = card;
	table->headings = headed ? find_list(record, F_HEADINGS) : NULL;
	table->rows = find_list(record, F_ROWS);
	columns_init(&table->columns, record, &context->resources->locale, context->wall);
	if (!roles_init(&table->roles, context->resources->budget, &table->columns, &table->headings,
	                &table->rows)) {
		context->drawing->fault = DRAWING_NO_MEMORY;
	}
	if (table->rows) {
		columns_scale_bars(&table->columns, table->rows);
	}
}

/* A cell that cannot be laid out stays blank, so a build with no Markdown must refuse first. */
static bool can_read_markup(struct draw_context *context) {
	struct text_style style = {.size = MIN_FONT_SIZE,
	                           .markup = record_keyword(context->record, F_MARKUP)};
	const struct text_layout *layout =
		style.markup ? text_layout_get(context->resources->fonts, &style, &(struct text_box){0},
	                                   "x", context->error)
					 : NULL;
	text_layout_unref(layout);
	return layout || !style.markup;
}

static bool draw_table(struct draw_context *context) {
	if (!can_read_markup(context)) {
		return false;
	}

	struct card card;
	struct table table;
	open_table(&table, &card, context);
	table_fit(&table);
	if (table.rows && table_has_room(&table)) {
		draw_body(&table);
	}
	for (size_t i = 0;
	     table.headings && !context->verdict->placeholder.shows && i < table.pane_count; i++) {
		draw_headings(&table, (double)i * table.pane_pitch);
	}
	if (table.rows) {
		struct turns turns = table_count_left_out(&table);
		card_draw_turns(&card, &turns);
	} else {
		card_draw_nothing(&card);
	}
	roles_finish(&table.roles);
	return true;
}

static struct point measure_table(struct draw_context *context) {
	struct card card;
	struct table table;
	open_table(&table, &card, context);
	struct point size = card_size_around(&card, table_measure(&table));
	roles_finish(&table.roles);
	return size;
}

static bool table_hides_parts(struct draw_context *context) {
	struct card card;
	struct table table;
	open_table(&table, &card, context);
	table_fit(&table);
	bool hides = table_hides_trouble(&table);
	roles_finish(&table.roles);
	return hides;
}

static void describe_table(struct buffer *out, struct draw_context *context) {
	json_put_string(out, "severity", severity_name(context->verdict->severity));
}

static bool check_table(const struct node_change *change) {
	if (record_mentions(change->update, F_ROWS) || record_mentions(change->update, F_COLUMN)) {
		columns_check(change->record, change->wall, change->warning);
	}
	return true;
}

const struct node_type table_type = {
	.check = check_table,
	.describe = describe_table,
	.judge = table_judge,
	.hides_parts = table_hides_parts,
	.measure = measure_table,
	.draw = draw_table,
	.least_share = 0.25,
	.least_size = {104, 56}, /* Several words on several lines. */
};
