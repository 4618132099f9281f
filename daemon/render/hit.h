#pragma once

#include "render/view.h"

/*
 * The node that a finger at this pixel touches, or NULL. That is the topmost one there, except
 * that a control is still reached through an outline or a few words that leave most of it in sight.
 */
struct node *view_node_at(const struct view *view, int x, int y);
