#pragma once

/*
 * A heavy line is painted on a copy of each canvas first, without the scene lock, so that frames
 * and other clients' objects go on meanwhile. Then it takes the lock, shows the copies, and carries
 * out its other commands. If anything fails in the draft, the line is carried out in the usual way.
 */

#include "commands/call.h"

/* Whether a line of these records paints, and so needs the canvas lock. Sets the call's `draft`. */
bool draft_plan(struct call *call, const struct buffer *records);

/* False when out of memory. */
bool draft_begin(struct call *call);

/* Paints the call's command, if it is one that paints. */
enum progress draft_paint(struct call *call, const struct handler *handler);

/* Shows the draft if it is painted, and otherwise drops any. */
void draft_end(struct call *call);
