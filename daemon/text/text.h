#pragma once

#include "protocol/error.h"
#include "raster/drawing.h"

/* Every font, with the caches of glyphs and layouts. Nothing is loaded until it is used. */
struct fonts;

/* NULL when out of memory. Layouts must be released before their fonts are destroyed. */
struct fonts *fonts_create(struct budget *budget);
void fonts_destroy(struct fonts *fonts);

/* Fails, naming the package to install, when the machine has no font at all. */
bool fonts_check(struct fonts *fonts, struct error *error);

/* In the order of the protocol's keywords. */
enum text_markup {
	TEXT_PLAIN,
	TEXT_MARKDOWN,
	TEXT_ANSI,
};

struct text_style {
	const char *family; /* NULL for the default. "monospace" and the like work too. */
	double size;        /* Pixels to the em. */
	int weight;         /* As in CSS; 0 means 400. */
	bool tabular;       /* All digits have one width. */
	bool mono;          /* Glyphs are fitted to whole pixels, each one on or off. */
	bool italic;
	enum text_markup markup;
};

/* In pixels, all positive. A line is ascent + descent high, which are whole numbers. */
struct font_metrics {
	double ascent, descent, line_height;
	double cap_height; /* Digits are this high too. */
};

/* These three are in the order of the protocol's keywords. */
enum text_align {
	TEXT_LEFT,
	TEXT_CENTER,
	TEXT_RIGHT,
};

enum text_valign {
	TEXT_TOP,
	TEXT_MIDDLE,
	TEXT_BASELINE, /* The first line's, on the anchor; in a box, the last line's, on its bottom. */
	TEXT_BOTTOM,
};

enum text_overflow {
	TEXT_WRAP,     /* Wraps at w, and leaves out the lines that h has no room for. */
	TEXT_CLIP,     /* Never wraps, and is cut at the box. */
	TEXT_ELLIPSIS, /* Ends with "…" where it is cut. It wraps only if it has h too. */
	TEXT_SHRINK,   /* Takes the largest size that fits. It wraps only if it has h too. */
	TEXT_SCROLL,   /* As clip, on one line. Too long for w, it starts at the left. */
};

/* Along an axis with no size (0), the text aligns against the anchor itself. */
struct text_box {
	double w, h;
	enum text_align align;
	enum text_valign valign;
	enum text_overflow overflow;
};

/* Shaped lines. Positions are from the anchor, which is the box's top left corner. */
struct text_layout {
	struct rect bounds; /* As wide as the widest line's advance, and as high as all lines. */
	int lines;
	double size; /* Less than the style's if it shrank. */
	struct font_metrics metrics;
};

/* Lays out UTF-8, or finds it in the cache. `box` may be NULL. Returns a reference. */
const struct text_layout *text_layout_get(struct fonts *fonts, const struct text_style *style,
                                          const struct text_box *box, const char *text,
                                          struct error *error);
void text_layout_unref(const struct text_layout *layout);

/* Whether a line may break somewhere in the text, as at a space or between ideographs. */
bool text_can_wrap(struct fonts *fonts, const char *text);

/* The colours of a terminal: black, red, green, yellow, blue, magenta, cyan, white; then bright. */
#define TEXT_PALETTE_COLORS 16

struct text_effects {
	const struct paint *outline; /* Goes under the fill. May be NULL. */
	struct stroke stroke;        /* As in SVG, so half of its thickness shows. */
	double scroll;               /* Moves the glyphs right, and not the box that clips them. */
	bool may_pause; /* Allows a pause after some milliseconds of rendering new glyphs. */
	bool shadow;
	const uint32_t *palette; /* For markup. With NULL, all spans take the pen's paint. */
};

/*
 * The pen's transform must not flip y, or the text is upside down. `effects` may be NULL.
 * False if it paused, with only some glyphs added: draw it afresh later, and it gets further.
 */
bool text_layout_draw(struct drawing *drawing, const struct pen *pen,
                      const struct text_layout *layout, struct point anchor,
                      const struct text_effects *effects);

/*
 * Labels: one line, in which line breaks count as spaces. With no font or no memory, they measure
 * as nothing; drawing one without memory sets the drawing's fault.
 */
struct label {
	struct text_style style;
	const char *text;
	enum text_align align;              /* Against the x that it is drawn at. */
	double max_width;                   /* Past this it ends with an ellipsis. 0 for no limit. */
	const uint32_t *palette;            /* As in text_effects. */
	const struct text_effects *effects; /* Or NULL. Its palette is not used. */
};

struct font_metrics label_metrics(struct fonts *fonts, const struct text_style *style);
double label_width(struct fonts *fonts, const struct text_style *style, const char *text);

/* `at` is on the baseline. Returns the width that was drawn. */
double label_draw(struct drawing *drawing, const struct pen *pen, struct fonts *fonts,
                  const struct label *label, struct point at);
