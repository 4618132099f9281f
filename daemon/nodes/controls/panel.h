#pragma once

/* What a dialog and a notice share: a raised plate that is sized by the screen, not by the tiles.
 */

#include "nodes/controls/parts.h"

/* Draws nothing. The card's body is the whole screen, less a margin. */
void panel_init(struct card *card, struct draw_context *context);

void panel_draw_plate(const struct card *card, struct rect rect, double radius);

/* The size that a text takes when it is wrapped to that width. */
struct point panel_measure_text(const struct card *card, const struct text_style *style,
                                const char *text, double width);
