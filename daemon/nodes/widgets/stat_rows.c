#include "nodes/widgets/stat_rows.h"

#include "nodes/mark.h"
#include "nodes/widgets/pairs.h"
#include "nodes/widgets/readout.h"
#include "protocol/json_writer.h"

#define TURN_SECONDS 8
/* The shape of a cell that holds a name over a value, in ems of the name. */
#define CELL_WIDTH 6.5
#define CELL_HEIGHT 3.0

/* The cells of one turn. */
struct grid {
	struct card card;
	struct format format;
	const struct value *rows;
	struct turns turns;
	size_t first, count, columns;
	struct point pitch;
	double name_size;
};

const struct value *stat_rows_find(const struct record *record) {
	const struct value *rows = record_find(record, F_STAT_ROWS);
	return rows && rows->count > 1 ? rows : NULL;
}

static const char *row_name(const struct value *row, char digits[NUMBER_TEXT_BYTES]) {
	return row->count ? format_verbatim(value_first(row), digits) : "";
}

static struct reading read_row(struct draw_context *context, const struct format *format,
                               const struct value *row) {
	struct reading reading = {format_for_value(format, pair_value(row))};
	format_show(format, pair_value(row), &reading.shown);
	draw_changes_in(context, reading.shown.redraw_in);
	return reading;
}

void stat_rows_judge(struct verdict *verdict, struct draw_context *context) {
	struct format format = reading_format(context);
	value_for_each(row, stat_rows_find(context->target)) {
		struct reading reading = read_row(context, &format, row);
		if (reading.shown.severity != SEVERITY_MISSING) {
			verdict_add_shown(verdict, row_name(row, (char[NUMBER_TEXT_BYTES]){0}), &reading.shown);
		}
	}
}

void stat_rows_describe(struct buffer *out, struct draw_context *context) {
	struct format format = reading_format(context);
	struct buffer text = budget_buffer(context->resources->budget);
	value_for_each(row, stat_rows_find(context->target)) {
		struct reading reading = read_row(context, &format, row);
		char value[FORMAT_TEXT_BYTES + FORMAT_UNIT_BYTES];
		buffer_append_text(&text, text.length ? ", " : "");
		buffer_append_text(&text, row_name(row, (char[NUMBER_TEXT_BYTES]){0}));
		buffer_append_text(&text, " ");
		buffer_append_text(&text, shown_join(&reading.shown, value, sizeof value));
	}
	buffer_append(&text, "", 1);
	out->failed |= text.failed;
	json_put_string(out, "shown", text.failed ? "" : text.data);
	json_put_string(out, "severity", severity_name(context->verdict->severity));
	buffer_finish(&text);
}

static double size_with_columns(struct rect body, size_t count, size_t columns) {
	return fmin(body.w / (double)columns / CELL_WIDTH,
	            body.h / ceil((double)count / (double)columns) / CELL_HEIGHT);
}

static void fit_grid(struct grid *grid) {
	const struct card *card = &grid->card;
	struct rect body = card->body;
	double least = fmax(0.6 * card->font_size, MIN_FONT_SIZE);
	size_t total = grid->rows->count;
	size_t most = (size_t)(fmax(floor(body.w / (CELL_WIDTH * least)), 1) *
	                       fmax(floor(body.h / (CELL_HEIGHT * least)), 1));
	grid->turns = card_take_turn(card, (total + most - 1) / most, TURN_SECONDS);
	size_t each = (total + grid->turns.count - 1) / grid->turns.count;
	grid->first = MIN(grid->turns.turn * each, total);
	grid->count = MIN(each, total - grid->first);
	grid->columns = 1;
	for (size_t columns = 2; columns <= each; columns++) {
		if (size_with_columns(body, each, columns) > size_with_columns(body, each, grid->columns)) {
			grid->columns = columns;
		}
	}
	grid->pitch = (struct point){body.w / (double)grid->columns,
	                             body.h / ceil((double)each / (double)grid->columns)};
	grid->name_size = CLAMP(size_with_columns(body, each, grid->columns), MIN_FONT_SIZE,
	                        fmax(0.85 * card->font_size, MIN_FONT_SIZE));
}

static void open_grid(struct grid *grid, struct draw_context *context) {
	card_open(&grid->card, context, context->verdict->severity);
	grid->format = reading_format(context);
	grid->rows = stat_rows_find(context->target);
	fit_grid(grid);
	if (grid->turns.count > 1 && card_make_room_for_turns(&grid->card)) {
		fit_grid(grid);
	}
}

bool stat_rows_hides_parts(struct draw_context *context) {
	struct grid grid;
	open_grid(&grid, context);
	return grid.turns.count > 1;
}

struct point stat_rows_measure(struct draw_context *context) {
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	double count = stat_rows_find(context->target)->count, width = CELL_WIDTH * card.font_size;
	double columns = CLAMP(floor(card.body.w / width), 1, count);
	return card_size_around(&card,
	                        (struct point){columns * width, ceil(count / columns) * 1.2 *
	                                                            CELL_HEIGHT * card.font_size});
}

/* Where a row's value goes. Its name stands on top of that, or beside it in a cell that is low. */
static struct readout place_value(const struct grid *grid, size_t index, const struct value *row) {
	const struct card *card = &grid->card;
	struct readout readout = readout_in_body(card, read_row(card->context, &grid->format, row));
	size_t line = index / grid->columns;
	double name = round(1.2 * grid->name_size), width = grid->pitch.x;
	width -= grid->columns > 1 ? round(0.6 * grid->name_size) : 0;
	struct rect cell = {card->body.x + round((double)(index % grid->columns) * grid->pitch.x),
	                    card->body.y + round((double)line * grid->pitch.y), width, grid->pitch.y};
	double height = fmin(cell.h - name, 1.1 * readout.size);
	readout.room =
		cell.h >= 2 * name
			? (struct rect){cell.x, cell.y + name + round((cell.h - name - height) / 2), cell.w,
	                        height}
			: (struct rect){cell.x + floor(cell.w / 2), cell.y, ceil(cell.w / 2), cell.h};
	readout.align = cell.h >= 2 * name ? card_align(card, TEXT_LEFT) : TEXT_RIGHT;
	readout.size = card_value_size(card, fmin(readout.size, 0.8 * readout.room.h));
	readout.shared = false;
	readout.spare_below = 0;
	return readout;
}

static void draw_name(const struct grid *grid, const struct readout *readout, const char *name) {
	const struct card *card = &grid->card;
	struct label label = {card_style(card, grid->name_size, 0), name, TEXT_LEFT};
	label.style.tabular = false;
	double cap = card_cap_height(card, &label.style);
	struct rect room = readout->room;
	bool beside = room.w < 0.6 * grid->pitch.x;
	struct point at = beside ? (struct point){room.x - room.w, room.y + round((room.h + cap) / 2)}
	                         : (struct point){room.x, room.y - round(0.2 * label.style.size)};
	enum severity severity = readout->reading.shown.severity;
	double mark = card_marks(card, severity) ? mark_size(cap) + round(0.3 * label.style.size) : 0;
	label.max_width = room.w - mark;
	double width = fmin(card_text_width(card, &label.style, name), label.max_width) + mark;
	at.x += beside ? 0 : floor((room.w - width) * readout->align / 2);
	if (mark > 0) {
		mark_draw(card, severity, at, cap, card_severity_color(card, severity));
	}
	card_text(card, label, (struct point){at.x + mark, at.y}, paint_solid(card->colors.muted));
}

void stat_rows_draw(struct draw_context *context) {
	struct grid grid;
	open_grid(&grid, context);
	const struct value *first = NULL;
	double size = INFINITY;
	size_t index = 0;
	value_for_each(row, grid.rows) {
		if (index < grid.first || index >= grid.first + grid.count) {
			turns_leave_out(&grid.turns, read_row(context, &grid.format, row).shown.severity);
		} else {
			struct readout readout = place_value(&grid, index - grid.first, row);
			size = fmin(size, readout_fitted_size(&grid.card, &readout));
			first = first ? first : row;
		}
		index++;
	}
	const struct value *row = first;
	for (index = 0; row && index < grid.count; index++, row = value_next(row)) {
		struct readout readout = place_value(&grid, index, row);
		readout.size = fmin(readout.size, fmax(size, grid.name_size));
		draw_name(&grid, &readout, row_name(row, (char[NUMBER_TEXT_BYTES]){0}));
		readout_draw(&grid.card, &readout);
	}
	card_draw_turns(&grid.card, &grid.turns);
}
