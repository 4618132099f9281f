#pragma once

#include "format/severity.h"
#include "render/canvas.h"
#include "render/draw.h"
#include "render/turns.h"

#define CARD_MEDIUM 500
#define CARD_BOLD 600
/* Digits shrink as far as this before any is cut. */
#define CARD_LEAST_DIGIT_SIZE 6

/* What all tiles and widgets share: a rounded plate, a heading, and the sizes and colours to draw
 * with. */
struct card {
	struct draw_context *context;
	const struct record *record;
	struct theme colors; /* The theme, as staleness and severity have changed it. */
	enum severity severity;
	const char *icon; /* For the heading, or NULL. A widget that draws it elsewhere clears this. */

	double unit;      /* The height of a well-shaped tile that fits in one cell. */
	double font_size; /* The label's size. */
	double padding, radius;
	bool plated;     /* It has a background. */
	bool on_picture; /* It has none, and a photo or a video may lie under it. */
	bool alone;      /* The only tile in sight, or placed by hand with no label. */
	bool strip;      /* Too low for two lines, so the label is beside the body. */

	struct rect body;  /* What is left for the widget. */
	struct rect aside; /* What the heading leaves free, standing on its baseline. */
};

/* Works out sizes and colours, and draws nothing. A stale card has no severity but crit. */
void card_init(struct card *card, struct draw_context *context, enum severity severity);

/* Draws nothing unless it is plated. */
void card_draw_plate(const struct card *card, struct paint paint);

/* Draws the label, any mark or icon, any note and any age, and takes their room from the body. */
void card_draw_heading(struct card *card, const char *label);

/* All three of those, as most widgets want them. */
void card_open(struct card *card, struct draw_context *context, enum severity severity);

/* The `label`; or else the id, unless it is a shape. */
const char *card_label(const struct card *card);

/* Its `color`, unless it has none, is stale or is mono: then `plain`. */
struct paint card_own_paint(const struct card *card, uint32_t plain);

/* The same, but the colour of its severity comes first. */
struct paint card_value_paint(const struct card *card, uint32_t plain);

/* Green for ok, the theme's `warn` for unknown too, and its `muted` for missing. */
uint32_t card_severity_color(const struct card *card, enum severity severity);

/* A colour of the widget's own, as it shows when the widget is stale or the theme is mono. */
uint32_t card_tint(const struct card *card, uint32_t color);

/* Whether a severity gets a mark. A warning has one only where it cannot have a colour. */
static inline bool card_marks(const struct card *card, enum severity severity) {
	return severity == SEVERITY_CRIT || (severity_is_alarm(severity) && !card->context->stale &&
	                                     (severity != SEVERITY_WARN || card->colors.mono));
}

/* Fills in and returns the colours for a terminal's codes. NULL if the card shows no colours. */
const uint32_t *card_palette(const struct card *card, uint32_t palette[TEXT_PALETTE_COLORS]);

struct pen card_pen(const struct card *card, struct paint paint);
void card_fill(const struct card *card, struct rect rect, double radius, struct paint paint);

/* A line one pixel wide, just inside the rectangle. */
void card_outline(const struct card *card, struct rect rect, double radius, uint32_t color);

/* The theme's font, with digits of one width. */
struct text_style card_style(const struct card *card, double size, int weight);
/* The widget's `size`, `weight` and `align`, or else what it would usually take. */
double card_value_size(const struct card *card, double usual);
struct text_style card_value_style(const struct card *card, double size, int usual_weight);
enum text_align card_align(const struct card *card, enum text_align usual);

/* The size of a title or a clock that takes only the room that it needs. */
static inline double card_title_size(const struct card *card) {
	return 1.45 * card->font_size;
}

/* Reports the size at which its value fits, and returns the size that it shares with neighbours. */
double card_share_size(const struct card *card, double fitted);

/* For `measure`: the size of an open card whose body is just large enough for its content. */
static inline struct point card_size_around(const struct card *card, struct point content) {
	struct rect rect = card->context->rect;
	return (struct point){content.x + rect.w - card->body.w, content.y + rect.h - card->body.h};
}

/* A `measure` for a picture that has no size of its own. */
struct point card_measure_square(struct draw_context *context);

/* A shape's `color`. A tile with none takes the theme's text colour, which is put in `themed`. */
const struct value *card_shape_paint(const struct draw_context *context, struct value *themed);

double card_cap_height(const struct card *card, const struct text_style *style);
double card_text_width(const struct card *card, const struct text_style *style, const char *text);

/* What keeps its text legible on any picture, or no effects. They point to `halo`. */
struct text_effects card_text_effects(const struct card *card, double size, struct paint paint,
                                      struct paint *halo);

/* `at` is on the baseline. Draws nothing unless max_width has room. Returns the width drawn. */
double card_text(const struct card *card, struct label label, struct point at, struct paint paint);

/* Wraps within the room. It shrinks to fit, as far as the label's size or for digits further, and
 * then is cut. */
void card_paragraph(const struct card *card, struct label label, struct rect room,
                    struct paint paint);

/* Centres an icon in the box, in the widget's `icon_color` or else in `plain`. */
void card_icon(const struct card *card, const char *name, struct rect box, uint32_t plain);

/* The square for an icon that starts at `at`, on the baseline of a text. */
struct rect card_icon_box(const struct card *card, const struct text_style *style, struct point at);

/* For a widget with nothing to show: its `empty` text, "No data", or a dash. */
void card_draw_nothing(const struct card *card);

/* The first two of those alone, for when the context's verdict has a placeholder. */
void card_draw_placeholder(const struct card *card, struct rect room, enum text_align align);
double card_placeholder_width(const struct card *card);

/* Which of so many turns is on, by the time that the card has been in sight. */
struct turns card_take_turn(const struct card *card, size_t count, double seconds);

/* Makes `aside` large enough for "1/2". Returns whether that took room from the body. */
bool card_make_room_for_turns(struct card *card);

/* Says in `aside` which turn is on and what is left out, if anything is. */
void card_draw_turns(const struct card *card, const struct turns *turns);

/* A `draw` for a shape that lacks its payload: as a tile, its heading over a dash. Returns true. */
bool card_draw_blank(struct draw_context *context);
