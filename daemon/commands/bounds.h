#pragma once

#include "commands/call.h"

/*
 * The member "bounds" of a `get`. Call bounds_prepare until it is done, and then bounds_put.
 *
 * A tile's bounds take a layout of all the tiles, so a batch that adds a tile and asks, again and
 * again, would cost the square of its length. Once a line has had its share of layouts, room is
 * left for the answer, and bounds_finish_line fills in where the tile is at the line's end.
 */
enum progress bounds_prepare(struct call *call, const struct node *node);
void bounds_put(struct call *call, const struct node *node);
void bounds_finish_line(struct call *call);
