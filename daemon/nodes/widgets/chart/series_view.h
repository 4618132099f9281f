#pragma once

/* What the widgets that have series share: each series as it shows, and their hooks. */

#include "nodes/widgets/reading.h"
#include "render/verdict.h"
#include "series/settings.h"
#include "series/walk.h"

/* As many as a theme has. */
#define SERIES_COLORS 16

struct series_view {
	const struct series *series;
	size_t index; /* In the store. */
	const char *name;
	struct part part;
	struct format format;
	struct span present; /* Its mean is NAN if it has no value now. */
	bool is_silent;      /* Its value is too old to count, although others' are renewed. */
	struct span last;    /* That old value. */
	enum severity severity;

	/* These are for the widget to set. */
	double size;   /* What ranks it among the others. */
	int color;     /* Its place in the theme's colours. */
	bool is_named; /* The legend has room for it. */
};

/* The series that are not hidden. */
struct series_views {
	struct window window;
	struct series_view *items;
	size_t count;
};

/* False when out of memory, and then there are none. It must be finished either way. */
bool series_views_init(struct series_views *views, struct draw_context *context);

/* Also asks for the widget to be drawn again when time changes a present value. */
void series_views_finish(struct series_views *views, struct draw_context *context);

/* As card_open. Under its heading, a low card has smaller type, since it has many lines to show. */
void series_card_open(struct card *card, struct draw_context *context, enum severity severity);

struct walk series_view_walk(const struct series_views *views, const struct series_view *view);

/* One of its values as it shows. */
void series_view_show_span(const struct series_views *views, const struct series_view *view,
                           const struct span *span, struct shown *shown);

/* The same for its present value. A silent series is "stale", and unknown unless it was critical.
 */
void series_view_show(const struct series_views *views, const struct series_view *view,
                      struct shown *shown);

struct reading series_view_reading(const struct series_views *views,
                                   const struct series_view *view);

/* A number that was worked out, such as a mean, with no more digits than a reader wants. */
void series_view_show_figure(const struct series_view *view, double number, struct shown *shown);

/* Gives the named series colours that differ. Each has its own, unless an older series has that. */
void series_views_choose_colors(struct series_views *views);

/* Its own `color`, or its place in `colors`; or else 0. */
uint32_t series_view_own_color(const struct series_view *view);

/* Its own colour, or else the theme's, as it shows on this card. */
uint32_t series_view_color(const struct series_view *view, const struct card *card);

/* Whether a series that has no value now counts against its widget. One that left does not. */
bool series_view_is_due(const struct series_view *view);

/* The worst severity of the series that are due. With none, it is missing. */
enum severity series_views_worst(const struct series_views *views);

/* For a `judge`: adds its present value, unless it has left. */
void series_view_judge(struct verdict *verdict, const struct series_views *views,
                       const struct series_view *view);

/* For a `judge`: says so if there is no value at all, and whether data came. */
void series_views_judge_content(struct verdict *verdict, const struct series_views *views);

/* Both of those, for all its series. */
void series_views_judge(struct verdict *verdict, const struct series_views *views);

/* For a `describe`: writes `figures`, which has the numbers of each series. */
void series_views_describe(struct buffer *out, const struct series_views *views);

/* An `update` that keeps a history of numbers. */
bool series_views_update(void **state, const struct node_change *change);

/* A `check` for them all. */
bool series_views_check(const struct node_change *change);
