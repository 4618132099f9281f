#pragma once

#include "nodes/widgets/reading.h"
#include "nodes/widgets/widget.h"
#include "text/text.h"

/* No type is set smaller than this, in pixels: it would not be legible. */
#define CARD_MIN_FONT_SIZE 9
#define CARD_BOLD 600

/* What all widgets share: a rounded plate, a heading, and the sizes and colours to draw with. */
struct card {
	struct drawing *drawing;
	const struct widget_view *view;
	const struct record *record;
	struct theme colors; /* The theme, as staleness and severity have changed it. */
	enum severity severity;

	double unit;      /* The height of a well-shaped tile that fits in one cell. */
	double font_size; /* The label's size. */
	double padding, radius;
	bool alone; /* The only tile in sight, or placed by hand with no label. */
	bool strip; /* Too low for two lines, so the label is beside the body. */

	struct rect body; /* What is left for the widget. */
	struct rect note; /* What the heading leaves free, standing on its baseline. */
	double redraw_in; /* Seconds until it looks different by itself. */
};

/* Works out sizes and colours, and draws nothing. `number` decides the severity. */
void card_init(struct card *card, struct drawing *drawing, const struct widget_view *view,
               double number);

void card_draw_plate(const struct card *card, struct paint paint);

/* Draws the label, any mark and any age, and takes their room from the body. */
void card_draw_heading(struct card *card, const char *label);

/* All three of those, as most widgets want them. */
void card_open(struct card *card, struct drawing *drawing, const struct widget_view *view,
               double number);

/* The `label`, or else the id. */
const char *card_label(const struct card *card);

/* Its `color`, unless it has none, is stale or is mono: then `plain`. */
struct paint card_own_paint(const struct card *card, uint32_t plain);

/* The same, but the colour of its severity comes first. */
struct paint card_value_paint(const struct card *card, uint32_t plain);

/* A colour of the widget's own, as it shows when the widget is stale or the theme is mono. */
uint32_t card_tint(const struct card *card, uint32_t color);

struct pen card_pen(const struct card *card, struct paint paint);
void card_fill(const struct card *card, struct rect rect, double radius, struct paint paint);

/* A line one pixel wide, just inside the rectangle. */
void card_outline(const struct card *card, struct rect rect, double radius, uint32_t color);

/* The theme's font, with digits of one width. */
struct text_style card_style(const struct card *card, double size, int weight);
double card_cap_height(const struct card *card, const struct text_style *style);
double card_text_width(const struct card *card, const struct text_style *style, const char *text);

/* `at` is on the baseline. Draws nothing unless max_width has room. Returns the width drawn. */
double card_text(const struct card *card, struct label label, struct point at, struct paint paint);

/* Wraps within the room. It shrinks to fit, as far as the label's size, and then is cut. */
void card_paragraph(const struct card *card, struct label label, struct rect room,
                    struct paint paint);

/* A dash in the middle of the body, for a widget with nothing to show. */
void card_draw_nothing(const struct card *card);
