#pragma once

/* Turns a finger's movement over a list or a table into scrolling. */

#include "interaction/interaction.h"

/* Holds the rows still. Returns whether they were rolling. */
bool drag_begin(struct drag *drag, struct view_node *rows, struct point at);
void drag_move(struct drag *drag, struct view_node *rows, struct point at);

/* The rows roll on at the speed that the finger had. */
void drag_end(const struct drag *drag, struct view_node *rows);
