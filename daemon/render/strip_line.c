#include "render/strip_line.h"

#include <stdio.h>
#include <strings.h>

#include "format/translation.h"
#include "render/mark_shape.h"
#include "render/trouble.h"
#include "render/view.h"

#define PROBLEM_TURN_SECONDS 8
/* More than fits on any strip. */
#define MAX_TEXT_BYTES 512

/* The strip while it is written, from left to right. */
struct line {
	struct draw_context *context;
	struct text_style plain, bold;
	double cap, baseline;
	uint32_t plate, text;
	bool dry; /* It is only measured. */
	double x, end;
};

double strip_line_font_size(struct box screen) {
	double shorter = MIN(box_width(screen), box_height(screen));
	return round(fmax(0.0175 * shorter, 8 + shorter / 100));
}

static struct pen pen_of(const struct draw_context *context, uint32_t color) {
	struct pen pen = context->pen;
	pen.paint = paint_solid(color);
	pen.clip = box_intersect(context->view->strip.box, context->screen);
	return pen;
}

static uint32_t mark_color(const struct line *line, enum severity severity) {
	const struct theme *theme = line->context->theme;
	return theme->mono ? line->text : severity == SEVERITY_CRIT ? theme->crit : theme->warn;
}

static double mark_advance(const struct line *line) {
	return mark_size(line->cap) + round(0.55 * line->plain.size);
}

static void write_mark(struct line *line, enum severity severity) {
	if (!line->dry) {
		struct pen pen = pen_of(line->context, mark_color(line, severity));
		mark_fill(line->context, &pen, severity,
		          mark_box((struct point){line->x, line->baseline}, line->cap));
	}
	line->x += mark_advance(line);
}

/* The text is cut so that `kept` pixels stay free after it. */
static void write_text(struct line *line, const struct text_style *style, const char *text,
                       double kept) {
	struct draw_context *context = line->context;
	struct label label = {*style, text, TEXT_LEFT, line->end - line->x - kept};
	struct pen pen = pen_of(context, line->text);
	if (line->dry) {
		line->x += ceil(label_width(context->resources->fonts, style, text));
	} else if (*text && label.max_width >= style->size) {
		line->x += ceil(label_draw(context->drawing, &pen, context->resources->fonts, &label,
		                           (struct point){line->x, line->baseline}));
	}
}

static double width_of(const struct line *line, const struct text_style *style, const char *text) {
	return *text
	           ? ceil(label_width(line->context->resources->fonts, style, text) + 0.3 * style->size)
	           : 0;
}

static void write_word(struct line *line, const struct text_style *style, const char *text,
                       double kept) {
	double start = line->x;
	write_text(line, style, text, kept);
	line->x += line->x > start ? floor(0.3 * style->size) : 0;
}

static void describe_rest(const struct line *line, char text[64], size_t count, bool brief) {
	*text = '\0';
	if (count && brief) {
		snprintf(text, 64, "+%zu", count);
	} else if (count) {
		snprintf(text, 64, translate(&line->context->resources->locale, "and %zu more"), count);
	}
}

/* Of twenty hosts' tiles called "CPU", only the heading of its group tells which one is meant. */
static const char *find_heading(const struct node *node, const char *page) {
	for (node = node->parent; !node_is_root(node); node = node->parent) {
		const char *label = record_text(node->record, F_LABEL) ?: node->id;
		if (*label) {
			return page && strcasecmp(label, page) == 0 ? "" : label;
		}
	}
	return "";
}

/* "On Databases: Replica lag 14 min and 1 more". In a short line, the page is left out first. */
static void write_trouble(struct line *line, const struct strip_summary *summary) {
	const struct draw_context *context = line->context;
	const struct locale *locale = &context->resources->locale;
	const struct node *node = summary->worst->node;
	const char *page = summary->worst->place.on_page ? NULL : node_page_name(node);
	const char *title = node_title(node), *value = summary->worst->verdict->text;
	const char *stale = node->stale ? translate(locale, "(stale)") : "";
	char where[MAX_TEXT_BYTES] = "", rest[64];
	if (page) {
		snprintf(where, sizeof where, translate(locale, "On %s:"), page);
	}
	write_mark(line, trouble_is_critical(summary->worst) ? SEVERITY_CRIT : SEVERITY_UNKNOWN);
	describe_rest(line, rest, summary->count - 1, false);
	double room = line->end - line->x;
	double core = width_of(line, &line->bold, title) + width_of(line, &line->bold, value) +
	              width_of(line, &line->plain, stale);
	const char *heading = find_heading(node, page);
	double before = width_of(line, &line->plain, where) + width_of(line, &line->plain, heading);
	if (before + core + width_of(line, &line->plain, rest) > room) {
		describe_rest(line, rest, summary->count - 1, true);
	}
	double tail = width_of(line, &line->plain, rest);
	if (before + core + tail <= room) {
		write_word(line, &line->plain, where, 0);
	}
	write_word(line, &line->plain, heading, core + tail);
	double ending = tail + width_of(line, &line->plain, stale);
	write_word(line, &line->bold, title,
	           ending + fmin(width_of(line, &line->bold, value), 0.6 * room));
	write_word(line, &line->bold, value, ending);
	write_word(line, &line->plain, stale, tail);
	write_text(line, &line->plain, rest, 0);
}

static const struct node *next_problem(const struct view *view, const struct node *after) {
	const struct node *node = after;
	do {
		node = node_next(node) ?: node_next(&view->tree->root);
	} while (!node_is_problem(node) || !node_is_visible(node));
	return node;
}

/* Writes as many as fit, from this one on, and counts the rest. Returns how many it wrote. */
static size_t write_problems(struct line *line, const struct node *problem, size_t count) {
	size_t written = 0;
	char text[MAX_TEXT_BYTES], rest[64];
	for (; written < count; written++, problem = next_problem(line->context->view, problem)) {
		verdict_copy_text(text, sizeof text, record_text(problem->record, F_PROBLEM));
		describe_rest(line, rest, count - written - 1, true);
		double space = written ? line->plain.size : 0, kept = width_of(line, &line->plain, rest);
		double width = mark_advance(line) + width_of(line, &line->plain, text);
		if (written && line->x + space + width + kept > line->end) {
			break;
		}
		line->x += space;
		write_mark(line, SEVERITY_WARN);
		write_word(line, &line->plain, text, kept);
	}
	describe_rest(line, rest, count - written, true);
	write_text(line, &line->plain, rest, 0);
	return written;
}

/* Problems that do not fit take turns, except on a mono screen, which may be slow e-ink. */
static const struct node *first_problem(const struct line *line, size_t count) {
	struct draw_context *context = line->context;
	const struct node *problem = next_problem(context->view, &context->tree->root);
	struct line trial = *line;
	trial.dry = true;
	if (!context->theme->mono && write_problems(&trial, problem, count) < count) {
		double remaining;
		size_t turn = turns_count_at(context->now, PROBLEM_TURN_SECONDS, &remaining) % count;
		draw_changes_in(context, remaining);
		while (turn--) {
			problem = next_problem(context->view, problem);
		}
	}
	return problem;
}

static struct line open_line(struct draw_context *context, struct rect box, bool critical) {
	const struct theme *theme = context->theme;
	struct line line = {
		.context = context,
		.plain = {theme->font, strip_line_font_size(context->screen), .mono = theme->mono},
	};
	line.bold = line.plain;
	line.bold.weight = theme->mono && line.plain.size < 12 ? 0 : 600;
	line.cap = round(label_metrics(context->resources->fonts, &line.plain).cap_height);
	line.baseline = box.y + round((box.h + line.cap) / 2);
	line.x = box.x + round(0.4 * box.h);
	line.end = box.x + box.w - round(0.4 * box.h);
	uint32_t alarm = critical ? theme->crit : theme->warn, tile = theme->tile | OPAQUE_BLACK;
	if (theme->mono) {
		/* As on a tile, only what is critical is inverted. */
		line.plate = critical ? theme_ink(theme, theme->crit, theme->text) : tile;
		line.text = critical ? tile : theme->text;
	} else {
		line.plate = theme_is_light(theme->text)
		                 ? theme_mix(tile, theme_mix(alarm, 0xff200800, 0.6), critical ? 0.6 : 0.45)
		                 : theme_mix(tile, alarm, 0.24);
		line.text = theme_mix(theme->text, alarm, 0.18);
	}
	return line;
}

static void draw_plate(const struct line *line, struct rect box) {
	struct draw_context *context = line->context;
	double radius = fmin(context->sizes->radius, 0.28 * box.h);
	struct pen pen = pen_of(context, line->text);
	if (context->theme->mono && line->text == context->theme->text) {
		drawing_add_rect(context->drawing, &pen, box, radius, 0, FALLOFF_LINEAR);
		box = rect_inflate(box, -1);
		radius = fmax(radius - 1, 0);
	}
	pen.paint = paint_solid(line->plate);
	drawing_add_rect(context->drawing, &pen, box, radius, 0, FALLOFF_LINEAR);
}

void strip_line_draw(struct draw_context *context, const struct strip_summary *summary,
                     struct rect box) {
	struct line line = open_line(context, box, trouble_is_critical(summary->worst));
	draw_plate(&line, box);
	struct line problems = line;
	if (summary->worst && summary->problem_count) {
		/* Each side is sure of about half of the line, and may have what the other leaves. */
		struct line trial = line;
		trial.dry = true;
		write_problems(&trial, next_problem(context->view, &context->tree->root),
		               summary->problem_count);
		double room = line.end - line.x, wanted = trial.x - line.x + 2, gap = line.plain.size;
		line.end = line.x + fmax(0.6 * room, room - wanted - gap);
		write_trouble(&line, summary);
		problems.x = fmax(line.x + gap, problems.end - wanted);
	} else if (summary->worst) {
		write_trouble(&line, summary);
	}
	if (summary->problem_count) {
		problems.text = context->theme->mono
		                    ? line.text
		                    : theme_mix(context->theme->text, context->theme->warn, 0.35);
		write_problems(&problems, first_problem(&problems, summary->problem_count),
		               summary->problem_count);
	}
}
