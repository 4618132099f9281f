#pragma once

/*
 * A person aims at what they saw a moment ago. If the screen has changed there since, their touch
 * must not reach whatever has taken its place.
 */

#include "interaction/interaction.h"

/* The time in which a person does not yet answer to a change, or taps for the second time. */
#define REACTION_SECONDS 0.5

/* The node that a touch there reaches, or NULL. */
struct node *aim_node_at(const struct touch_screen *screen, struct point at,
                         enum touch_source source);

/* What a gesture remembers a node by, so that one that a script makes anew is still the same. */
uint64_t aim_name(const struct node *node);

/* Whether a finger that meant to stay still could stray from the one point to the other. */
bool aim_is_near(const struct view *view, struct point a, struct point b);

/* Whether what the gesture came down on is still there. */
bool aim_holds(const struct touch_screen *screen, const struct gesture *gesture);

/* Whether the gesture that has just come down on `node`, or NULL, was meant for something else. */
bool aim_misses(const struct touch_screen *screen, const struct node *node);
