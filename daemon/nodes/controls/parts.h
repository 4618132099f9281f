#pragma once

/* What the controls are drawn from: faces to press, the signs on them, and the focus ring. */

#include "nodes/card.h"

/* A piece of a control that can be touched. Its rect is in the card's coordinates. */
struct control_part {
	int number; /* From 1. */
	const char *name;
	struct rect rect;
	double radius;
	enum target_kind kind;
	double inset; /* A sliding part's ends are this far inside its rect. */
};

/* Makes it a target, and draws the ring if it has the focus. Call it once the part is drawn. */
void part_add(const struct card *card, struct control_part part);

/* The same for a control that is one part, as large as its tile. */
void part_add_whole(const struct card *card);

/* Only makes it a target. A disabled control has none, except that its rows still scroll. */
void part_add_target(const struct draw_context *context, const struct target *target);

/* The keys' focus ring, just inside the rect. `weight` is 1, or 2 for a heavy one. */
void part_draw_ring(const struct card *card, struct rect rect, double radius, int weight);

/* A line of that thickness, just inside the rect. */
void part_stroke(const struct card *card, struct rect rect, double radius, double thickness,
                 uint32_t color);

/* Dims all that is drawn from here on. A heading, which may say what is wrong, comes before it. */
void part_dim_if_disabled(const struct card *card);

/* Dimmed text is illegible in black and white, so there part_add crosses a part out instead. */
void part_cross_out_if_disabled(const struct card *card, struct rect rect, double radius);

enum part_face {
	FACE_NONE, /* It shows only while it is pressed. */
	FACE_PLAIN,
	FACE_RAISED, /* The current one of several that have no face. */
	FACE_ACCENT,
};

/* Draws a part's face, adds the part, and returns the colour for what stands on the face. */
uint32_t part_draw(const struct card *card, struct control_part part, enum part_face face);

/* The control's own `color` if that is one colour, and otherwise the accent. */
uint32_t part_accent(const struct card *card);

/* They are lines, so that a keypad needs no icon font. */
enum sign {
	SIGN_MINUS,
	SIGN_PLUS,
	SIGN_CHECK,
	SIGN_CROSS,
	SIGN_BEFORE,
	SIGN_AFTER,
	SIGN_BACKSPACE,
};

void part_draw_sign(const struct card *card, enum sign sign, struct point center, double size,
                    uint32_t color);

/*
 * One line in the middle of a rect, after an icon unless that is NULL. It shrinks to fit. Returns
 * the x at which it ends.
 */
double part_draw_caption(const struct card *card, struct rect rect, const char *icon,
                         const char *text, struct text_style style, uint32_t color);
