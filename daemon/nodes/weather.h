#pragma once

#include "nodes/card.h"

/* The colour of a weather icon, such as yellow for the sun. `plain` for any other icon. */
uint32_t weather_icon_color(const struct card *card, const char *name, uint32_t plain);
