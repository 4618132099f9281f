#pragma once

#include "text/text.h"

/*
 * Icons that come from fonts: a name in Material Icons or in Material Design Icons, in any letter
 * case and with hyphens or spaces for its underscores; or one character, such as an emoji.
 */

#define ICON_FAMILY "Material Icons"
#define MDI_FAMILY "Material Design Icons"

/* Fails with not_found, and the nearest name. `field` is for the error. */
bool icon_check(struct fonts *fonts, const char *name, const char *field, struct error *error);

/*
 * Draws it in the largest square that is centred in `box`, in the pen's paint unless it has colours
 * of its own. An unknown one draws nothing. Running out of memory sets the drawing's fault.
 */
void icon_draw(struct drawing *drawing, const struct pen *pen, struct fonts *fonts,
               const char *name, struct rect box);
