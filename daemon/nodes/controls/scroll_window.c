#include "nodes/controls/scroll_window.h"

#include "base/cache.h"
#include "nodes/controls/parts.h"
#include "nodes/controls/scroll.h"
#include "render/place.h"

/* Never 0, which stands for no key. */
static uint64_t key_of(const struct scroll_window *window, const struct value *row) {
	const struct value *cell = value_first(row);
	if (window->key_column >= row->count) {
		return 1;
	}
	for (size_t i = 0; i < window->key_column; i++) {
		cell = value_next(cell);
	}
	return cache_hash(&(struct cache_key){cell, cell->bytes}) | 1;
}

static const struct value *find_row(const struct scroll_window *window, size_t index) {
	const struct value *row = value_first(window->rows);
	for (; index > 0; index--) {
		row = value_next(row);
	}
	return row;
}

/* A hash of the keys of some rows, or 0 if there are none. */
static uint64_t keys_of(const struct scroll_window *window, size_t first, size_t count) {
	size_t end = MIN(first + count, window->rows->count);
	const struct value *row = first < end ? find_row(window, first) : NULL;
	uint64_t hash = 0;
	for (size_t i = first; i < end; i++, row = value_next(row)) {
		hash = 31 * hash + key_of(window, row);
	}
	return hash;
}

/* Where the scroll's row is now. Of several rows with its key, that is the nearest. */
static size_t locate_row(const struct scroll_window *window, const struct scroll *scroll) {
	size_t found = scroll->row, least = SIZE_MAX, index = 0;
	value_for_each(row, window->rows) {
		size_t distance = MAX(index, scroll->row) - MIN(index, scroll->row);
		if (distance < least && key_of(window, row) == scroll->row_key) {
			found = index;
			least = distance;
		}
		index++;
	}
	return found;
}

static bool has_cursor(const struct scroll_window *window) {
	const struct draw_context *context = window->card->context;
	return context->focused_part == SCROLL_PART && context->adjusting;
}

/*
 * Keeps the chosen row where it is when rows come or go above it. With none chosen, the window
 * follows its top row only if the next one went along, and so not one that is sorted elsewhere.
 */
static void follow_row(const struct scroll_window *window, struct scroll *scroll, bool chosen) {
	if (scroll->row_key && keys_of(window, scroll->row, 1) != scroll->row_key) {
		size_t row = locate_row(window, scroll);
		if (chosen || (scroll->offset > 0 && keys_of(window, row + 1, 1) == scroll->next_key)) {
			scroll->offset += (double)row - (double)scroll->row;
			scroll->row = row;
		}
	}
	if (!chosen) {
		scroll->row = (size_t)scroll_position(scroll, window->card->context->now);
	}
	scroll->row = MIN(scroll->row, window->rows->count - 1);
	scroll->row_key = keys_of(window, scroll->row, 1);
	scroll->next_key = keys_of(window, scroll->row + 1, 1);
}

static bool is_in_use(const struct draw_context *context, double stay_seconds) {
	const struct scroll *scroll = context->scroll;
	return scroll &&
	       (scroll->held || (scroll->used && context->now < scroll->used_at + stay_seconds));
}

double scroll_window_resting_time(const struct draw_context *context, double stay_seconds) {
	return is_in_use(context, stay_seconds) ? context->scroll->rested_at
	                                        : context->seconds_in_sight;
}

static double update_position(struct scroll_window *window, struct scroll *scroll) {
	struct draw_context *context = window->card->context;
	double left = scroll->used_at + window->stay_seconds - context->now;
	scroll->row_count = window->rows->count;
	scroll->window = window->rect.h / window->row_height;
	window->in_use = is_in_use(context, window->stay_seconds);
	if (!window->in_use) {
		scroll->offset = (double)window->resting_row;
		scroll->speed = 0;
		scroll->rested_at = context->seconds_in_sight;
		scroll->row = window->resting_row;
		return scroll->offset;
	}
	follow_row(window, scroll, scroll->held || has_cursor(window));
	if (!scroll->held) {
		draw_changes_in(context, scroll_is_rolling(scroll, context->now) ? 0 : left);
	}
	return scroll_position(scroll, context->now);
}

/* A finger that was already on its way to a row must not tick the one that has taken its place. */
static void note_replacement(const struct scroll_window *window, struct scroll *scroll) {
	size_t count = (size_t)ceil(scroll->window);
	uint64_t keys = keys_of(window, window->first, count);
	if (window->first == scroll->first && keys != scroll->keys) {
		scroll->replaced_at = window->card->context->now;
	}
	scroll->first = window->first;
	scroll->keys = keys;
}

void scroll_window_open(struct scroll_window *window) {
	struct draw_context *context = window->card->context;
	struct scroll unused = {0}, *scroll = context->scroll ? context->scroll : &unused;
	double position = window->position = update_position(window, scroll);
	double total = window->rows->count;
	window->first = (size_t)CLAMP(floor(position), 0, total);
	window->count = (size_t)CLAMP(ceil(position + scroll->window), 0, total) - window->first;
	window->top = window->rect.y + round(((double)window->first - position) * window->row_height);
	note_replacement(window, scroll);

	window->outer_clip = context->area;
	struct rect band = {context->rect.x, window->rect.y, context->rect.w, window->rect.h};
	if (window->in_use || window->shows_cut_rows) {
		context->area = box_intersect(context->area, draw_project(context, band));
	}
}

struct rect scroll_window_row(const struct scroll_window *window, size_t row) {
	double y = window->top + ((double)row - (double)window->first) * window->row_height;
	return (struct rect){window->rect.x, y, window->rect.w, window->row_height};
}

bool scroll_window_is_pressed(const struct scroll_window *window, size_t row) {
	const struct draw_context *context = window->card->context;
	return context->pressed_part > SCROLL_PART && context->scroll->row == row;
}

/* A finger may also come down in the card's padding. */
static struct rect widen(const struct scroll_window *window, struct rect rect) {
	struct rect tile = window->card->context->rect;
	return (struct rect){tile.x, rect.y, tile.w, rect.h};
}

void scroll_window_add_row(const struct scroll_window *window, size_t row, const char *key) {
	struct draw_context *context = window->card->context;
	struct rect rect = widen(window, scroll_window_row(window, row));
	part_add_target(context,
	                &(struct target){TARGET_ROW, scroll_part_of(row), key,
	                                 box_intersect(draw_project(context, rect), context->area)});
}

void scroll_window_close(const struct scroll_window *window) {
	const struct card *card = window->card;
	struct draw_context *context = card->context;
	if (has_cursor(window)) {
		struct rect row = scroll_window_row(window, context->scroll->row);
		double margin = fmin(floor(card->padding / 2), row.x - context->rect.x);
		row.x -= margin;
		row.w += 2 * margin;
		part_draw_ring(card, row, card->radius / 2, 1);
	}
	context->area = window->outer_clip;
	if (context->focused_part == SCROLL_PART && !context->adjusting) {
		part_draw_ring(card, context->rect, card->radius, 1);
	}
	struct point top = {window->rect.x, window->rect.y};
	struct point below = {top.x, top.y + window->row_height};
	part_add_target(context, &(struct target){TARGET_SCROLLING, SCROLL_PART, NULL,
	                                          draw_project(context, widen(window, window->rect)),
	                                          matrix_apply(context->pen.transform, top),
	                                          matrix_apply(context->pen.transform, below)});
}

void scroll_window_draw_bar(const struct scroll_window *window) {
	const struct card *card = window->card;
	double total = window->rows->count, shown = window->rect.h / window->row_height;
	if (shown >= total) {
		return;
	}
	struct rect tile = card->context->rect, track = rect_inflate(window->rect, -card->radius / 2);
	double width = fmax(round(card->font_size / 5), 1);
	double height = round(fmin(fmax(track.h * shown / total, card->font_size), track.h));
	double share = CLAMP(window->position / (total - shown), 0, 1);
	struct rect bar = {tile.x + tile.w - width - (card->plated ? floor(card->padding / 2.5) : 0),
	                   round(track.y + share * (track.h - height)), width, height};
	card_fill(card, bar, width / 2,
	          paint_solid(card->colors.mono
	                          ? card->colors.text
	                          : theme_mix(card->colors.track, card->colors.muted, 0.45)));
}
