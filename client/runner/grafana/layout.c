#include "client/runner/grafana/layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/grafana/grid.h"
#include "client/runner/grafana/panel.h"
#include "client/runner/grafana/template.h"
#include "client/runner/grafana/variables.h"
#include "protocol/words.h"

#define CYCLE "30s"
/* Dashboards are made for small type, and have legends that the default size would cut short. */
#define TYPE_SIZE "1.8%"
#define FEW_PANELS 4 /* So few have room for the default. */
/* The copies of a row that is no higher than this share a page. */
#define LOW_ROW 6

struct layout {
	struct importer *importer;
	struct grid grid;
	const char *pages[MAX_PANELS];
	size_t page_count;
	bool has_pages;
};

/* The length of the title at the start of a list of them, or 0. A title may have commas itself. */
static size_t match_title(const char *list, const char *title) {
	title = words_skip_space(title);
	size_t length = strlen(title);
	while (length && title[length - 1] == ' ') {
		length--;
	}
	const char *end =
		strncasecmp(list, title, length) == 0 ? words_skip_space(list + length) : NULL;
	return length && end && (*end == ',' || !*end) ? end - list : 0;
}

static bool refuse_row(const struct grid *grid, const char *list, struct fault *fault) {
	char titles[400] = "";
	for (size_t i = 0, used = 0; i < grid->block_count; i++, used = strlen(titles)) {
		const cJSON *row = grid->blocks[i].row;
		if (row && (!i || row != grid->blocks[i - 1].row)) {
			snprintf(titles + used, sizeof titles - used, "%s\"%s\"", used ? ", " : "",
			         text_at(row, "title"));
		}
	}
	return fault_at(fault, 0, "the dashboard has no row \"%.*s\"; it has %s",
	                (int)MIN(strcspn(list, ","), 60), list, *titles ? titles : "none");
}

static bool keep_rows(struct grid *grid, const char *list, struct fault *fault) {
	bool is_kept[MAX_PANELS] = {0};
	do {
		size_t longest = 0;
		list = words_skip_space(list + (*list == ','));
		for (size_t i = 0; i < grid->block_count; i++) {
			longest = MAX(longest, match_title(list, text_at(grid->blocks[i].row, "title")));
		}
		if (!longest) {
			return refuse_row(grid, list, fault);
		}
		for (size_t i = 0; i < grid->block_count; i++) {
			is_kept[i] |= match_title(list, text_at(grid->blocks[i].row, "title")) == longest;
		}
		list += longest;
	} while (*list);
	size_t count = 0;
	for (size_t i = 0; i < grid->block_count; i++) {
		grid->blocks[count] = grid->blocks[i];
		count += is_kept[i];
	}
	grid->block_count = count;
	return true;
}

/* The variable that a row or a panel is repeated for, or NULL. */
static struct variable *repeat_variable(struct importer *importer, const cJSON *json) {
	struct variable *variable = variable_find(importer, text_at(json, "repeat"));
	bool can_repeat = variable && variable->state == VARIABLE_WRITTEN && !variable->copy &&
	                  !variable->builtin && !variable->literal && variable_is_multiple(variable);
	return can_repeat ? variable : NULL;
}

/* Starts the line of a group that has a copy for each value, and which names that value. */
static void start_repeat(struct line *line, struct variable *variable, const char *suffix) {
	struct importer *importer = line->importer;
	const char *all = variable_all_value(variable), *name = variable->name;
	const char *values = *all && variable->options
	                         ? importer_format(importer, "if $%s == %s then %s else $%s end", name,
	                                           jq_string(importer, all), variable->options, name)
	                         : importer_format(importer, "$%s", name);
	line->id = variable->copy =
		variable_new_name(importer, importer_format(importer, "%.20s_%s", name, suffix));
	line_put(line, WORD_SETTING, NULL, "each",
	         importer_format(importer, "%s | each_value", values));
}

static int common_divisor(int a, int b) {
	return b ? common_divisor(b, a % b) : a;
}

/* The copies of a repeated panel share the room to its right, if that is free. */
static void widen_repeats(struct importer *importer, struct block *block) {
	for (struct place *place = block->places; place < block->places + block->count; place++) {
		if (!repeat_variable(importer, place->panel) ||
		    text_at_is(place->panel, "repeatDirection", "v")) {
			continue;
		}
		int right = GRID_COLUMNS;
		for (struct place *other = block->places; other < block->places + block->count; other++) {
			bool is_level = other->y < place->y + place->h && place->y < other->y + other->h;
			right = is_level && other->x > place->x ? MIN(right, other->x) : right;
		}
		place->w = right - place->x;
	}
}

static void write_panel(struct importer *importer, const struct place *place, struct line *line) {
	if (importer->text->length > MAX_SCREEN_BYTES) {
		line_finish(line);
		return;
	}
	const char *id = importer_format(importer, "panel-%d", place->number);
	struct variable *variable = repeat_variable(importer, place->panel);
	if (variable) {
		struct line copies = {importer, "group"};
		line->id = importer_format(importer, "copies-%d", place->number);
		line_set(line, "label", "");
		line_write(line);
		start_repeat(&copies, variable, importer_format(importer, "%d", place->number));
		line_set(&copies, "group", line->id);
		line_set(&copies, "label", "");
		line_write(&copies);
		line_set(line, "group", copies.id);
	}
	line->id = id;
	panel_write(importer, place->panel, line);
	if (variable) {
		variable->copy = NULL;
	}
}

/* The grid is as coarse as the panels allow, so that its numbers are easy to edit. */
static void write_panels(struct importer *importer, struct block *block, struct line *group) {
	int across = GRID_COLUMNS, down = 0;
	widen_repeats(importer, block);
	for (const struct place *place = block->places; place < block->places + block->count; place++) {
		across = common_divisor(across, common_divisor(place->x, place->w));
		down = common_divisor(down, common_divisor(place->y, place->h));
	}
	down = MAX(down, 1);
	line_set(group, "columns", importer_format(importer, "%d", GRID_COLUMNS / across));
	line_set_number(group, NULL, "grow", block->height + 1);
	line_write(group);
	for (const struct place *place = block->places; place < block->places + block->count; place++) {
		struct line line = {importer, "group"};
		line_set(&line, "group", group->id);
		line_set(&line, "cell",
		         importer_format(importer, "%d,%d", place->x / across + 1, place->y / down + 1));
		if (place->w > across || place->h > down) {
			line_set(&line, "span",
			         importer_format(importer, "%d,%d", place->w / across, place->h / down));
		}
		write_panel(importer, place, &line);
	}
}

static bool has_page_for_each_copy(struct importer *importer, const struct block *block) {
	return block->height > LOW_ROW && repeat_variable(importer, block->row);
}

static void write_block(struct layout *layout, struct block *block, const char *page) {
	struct importer *importer = layout->importer;
	size_t number = block - layout->grid.blocks + 1;
	struct line group = {importer, "group", importer_format(importer, "row-%zu", number)};
	struct variable *variable = repeat_variable(importer, block->row);
	bool has_pages = has_page_for_each_copy(importer, block);
	buffer_append_text(importer->text, "\n");
	if (variable) {
		start_repeat(&group, variable, importer_format(importer, "row%zu", number));
	}
	if (has_pages) {
		const char *name = jq_string(importer, page);
		line_put(&group, WORD_EXPRESSION, NULL, "page",
		         importer_format(importer, "%s + \": \\($%s | tostring[:60])\"", name, group.id));
	} else if (page) {
		line_set(&group, "page", page);
	}
	bool has_title = !cJSON_IsTrue(json_at(block->row, "hidesTitle"));
	line_set_template(&group, "label",
	                  has_title ? one_line(importer, text_at(block->row, "title"), 200) : "");
	write_panels(importer, block, &group);
	if (variable) {
		variable->copy = NULL;
	}
}

static bool is_page(const struct layout *layout, const char *name) {
	for (size_t i = 0; i < layout->page_count; i++) {
		if (strcmp(layout->pages[i], name) == 0) {
			return true;
		}
	}
	return false;
}

/* A page is named after its first row. The name stands as a bare word, which must be no field. */
static const char *add_page(struct layout *layout, const struct block *first) {
	struct importer *importer = layout->importer;
	const char *title = text_at(first->row, "title");
	bool is_unnamed = !*title || is_one_of(title, "Row") || strcmp(title, "New row") == 0 ||
	                  strcmp(title, "Dashboard Row") == 0;
	title = is_unnamed ? text_at(importer->dashboard, "title") : title;
	char *stem = (char *)one_line(importer, template_strip(importer, title), 50);
	for (char *equals; (equals = strchr(stem, '='));) {
		*equals = ' ';
	}
	stem += strspn(stem, " -:{[");
	const char *name = *stem ? stem : "Page";
	for (int number = 2; is_page(layout, name); number++) {
		name = importer_format(importer, "%s %d", *stem ? stem : "Page", number);
	}
	return layout->pages[layout->page_count++] = name;
}

/* How many blocks from `first` on share a page, and their height. */
static size_t fill_page(struct layout *layout, size_t first, int *height) {
	const struct block *blocks = layout->grid.blocks;
	size_t end = first + 1;
	*height = blocks[first].height;
	while (end < layout->grid.block_count && *height + blocks[end].height <= PAGE_ROWS &&
	       !has_page_for_each_copy(layout->importer, &blocks[first]) &&
	       !has_page_for_each_copy(layout->importer, &blocks[end])) {
		*height += blocks[end++].height;
	}
	return end - first;
}

static void write_page(struct layout *layout, struct block *blocks, size_t count, int height) {
	struct importer *importer = layout->importer;
	const char *page = layout->has_pages ? add_page(layout, blocks) : NULL;
	bool is_fixed = page && !has_page_for_each_copy(importer, blocks);
	if (is_fixed) {
		struct line line = {importer, "page", page};
		buffer_append_text(importer->text, "\n");
		line_set_number(&line, NULL, "order", (double)layout->page_count);
		line_write(&line);
	}
	for (size_t i = 0; i < count; i++) {
		write_block(layout, &blocks[i], page);
	}
	/* A line of small tiles would look lost if it were stretched over the whole screen. */
	if (is_fixed && height <= LOW_ROW && !repeat_variable(importer, blocks->row)) {
		struct line line = {importer, "group",
		                    importer_format(importer, "rest-%zu", layout->page_count)};
		line_set(&line, "page", page);
		line_set(&line, "label", "");
		line_set_number(&line, NULL, "grow", 2 * LOW_ROW);
		line_write(&line);
	}
}

static void write_pages(struct layout *layout) {
	struct grid *grid = &layout->grid;
	int height;
	layout->has_pages = fill_page(layout, 0, &height) < grid->block_count ||
	                    has_page_for_each_copy(layout->importer, grid->blocks);
	buffer_append_text(layout->importer->text, "\ntheme layout=column");
	buffer_append_text(layout->importer->text,
	                   grid->place_count > FEW_PANELS ? " size=" TYPE_SIZE "\n" : "\n");
	if (layout->has_pages) {
		buffer_append_text(layout->importer->text, "show cycle=" CYCLE "\n");
	}
	for (size_t first = 0, count;
	     first < grid->block_count && layout->importer->text->length <= MAX_SCREEN_BYTES;
	     first += count) {
		count = fill_page(layout, first, &height);
		write_page(layout, grid->blocks + first, count, height);
	}
}

bool layout_write(struct importer *importer, const char *rows, struct fault *fault) {
	struct layout *layout = memory_allocate(sizeof *layout);
	layout->importer = importer;
	bool valid = grid_read(&layout->grid, importer->dashboard, fault) &&
	             (!rows || keep_rows(&layout->grid, rows, fault)) &&
	             (layout->grid.block_count || fault_at(fault, 0, "the dashboard has no panels"));
	if (valid) {
		write_pages(layout);
	}
	free(layout);
	return valid;
}
