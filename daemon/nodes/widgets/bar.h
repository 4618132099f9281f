#pragma once

#include "nodes/card.h"

/* A bar on a card that is open already. A gauge with no room for a dial becomes one. */
void bar_draw_body(const struct card *card, struct reading reading);
