#pragma once

#include "client/runner/screen/screen.h"

/*
 * Makes the screen's instances those of its file's lines, and of the copies that their lists call
 * for now. An instance that has the same key and the same source as before goes on as it was.
 */
void copies_expand(struct screen *screen);
