#include "render/turns.h"

#include <stdio.h>
#include <string.h>

#include "format/translation.h"
#include "render/mark_shape.h"
#include "render/trouble.h"
#include "render/view.h"

/* Times are sums of doubles, so a turn's end can fall a hair before the moment that it is due. */
#define ROUNDING_SECONDS 1e-6

unsigned turns_count_at(double seconds, double period, double *remaining) {
	double turn = floor((seconds + ROUNDING_SECONDS) / period);
	*remaining = (turn + 1) * period - seconds;
	return (unsigned)fmod(turn, UINT32_MAX);
}

static struct pen pen_of(const struct draw_context *context, uint32_t color) {
	struct pen pen = context->pen;
	pen.paint = paint_solid(color);
	pen.aliased |= context->theme->mono;
	return pen;
}

static uint32_t alarm_color(const struct draw_context *context, const struct turns *turns) {
	return turns->worst == SEVERITY_CRIT ? context->theme->crit : context->theme->warn;
}

static void draw_downwards(struct draw_context *context, const struct turns *turns,
                           struct label label, struct rect box) {
	struct fonts *fonts = context->resources->fonts;
	struct pen pen = pen_of(context, context->theme->muted);
	double cap = round(label_metrics(fonts, &label.style).cap_height);
	struct point at = {box.x + box.w, box.y + cap + 2};
	char text[16];
	label.text = text;
	snprintf(text, sizeof text, "%u", turns->turn + 1);
	label_draw(context->drawing, &pen, fonts, &label, at);
	snprintf(text, sizeof text, "%u", turns->count);
	double width = ceil(
		label_draw(context->drawing, &pen, fonts, &label, (struct point){at.x, at.y + cap + 5}));
	drawing_add_rect(context->drawing, &pen, (struct rect){at.x - width, at.y + 2, width, 1}, 0, 0,
	                 FALLOFF_LINEAR);
}

void turns_draw(struct draw_context *context, const struct turns *turns, struct rect box,
                double font_size) {
	const struct theme *theme = context->theme;
	struct fonts *fonts = context->resources->fonts;
	struct label label = {
		.style = {theme->font, fmax(floor(font_size), MIN_FONT_SIZE), .mono = theme->mono},
		.align = TEXT_RIGHT,
	};
	if (box.h > box.w) {
		label.style.size = MIN_FONT_SIZE;
		draw_downwards(context, turns, label, box);
		return;
	}
	double cap = round(label_metrics(fonts, &label.style).cap_height);
	double space = round(0.35 * label.style.size);
	struct point at = {box.x + box.w, box.y + round((box.h + cap) / 2)};
	struct pen pen = pen_of(context, theme->muted);
	char text[64] = "";
	label.text = text;
	if (turns->count > 1) {
		snprintf(text, sizeof text, "%u/%u", turns->turn + 1, turns->count);
		at.x -= ceil(label_draw(context->drawing, &pen, fonts, &label, at)) + 2 * space;
	}
	if (turns->alarms) {
		struct pen loud = pen_of(context, alarm_color(context, turns));
		snprintf(text, sizeof text, "%u", turns->alarms);
		double width = ceil(label_width(fonts, &label.style, text)) + space / 2 + mark_size(cap);
		if (at.x - width < box.x) {
			return;
		}
		label_draw(context->drawing, &loud, fonts, &label, at);
		at.x -= width;
		mark_fill(context, &loud, turns->worst, mark_box(at, cap));
		at.x -= 2 * space;
	}

	snprintf(text, sizeof text, translate(&context->resources->locale, "%zu more"),
	         (size_t)turns->left_out);
	if (at.x - label_width(fonts, &label.style, text) >= box.x) {
		label_draw(context->drawing, &pen, fonts, &label, at);
	}
}

/* A page has no place of its own in a view, so its nodes keep its time while it is out of sight. */
static void keep_page_seconds(struct view *view, const char *page, double seconds) {
	tree_for_each(node, view->tree) {
		if (node->page && strcmp(node->page->name, page) == 0) {
			view_find(view, node)->page_seconds = seconds;
		}
	}
}

static double kept_page_seconds(const struct view *view, const char *page) {
	double seconds = 0;
	tree_for_each(node, view->tree) {
		if (node->page && strcmp(node->page->name, page) == 0) {
			seconds = fmax(seconds, view_find(view, node)->page_seconds);
		}
	}
	return seconds;
}

double turns_page_seconds(struct view *view, double now) {
	const char *page = pages_current(&view->pages, view->tree) ?: "";
	if (strcmp(page, view->timed_page) != 0) {
		keep_page_seconds(view, view->timed_page, now - view->page_timed_from);
		snprintf(view->timed_page, sizeof view->timed_page, "%s", page);
		view->page_timed_from = now - kept_page_seconds(view, page);
	}
	return now - view->page_timed_from;
}
