#pragma once

/* Finding a control's targets, and using them. */

#include "interaction/interaction.h"

/* Each of these is false if the control has no such target now, or does not show. */
bool target_near(struct view_node *control, struct point at, struct target *target);
bool target_of_part(struct view_node *control, int part, struct target *target);
/* By the name_hash of its name, which stays with a row or an option as others come and go. */
bool target_of_hash(struct view_node *control, uint64_t hash, struct target *target);
/* In any letter case. With a NULL name, the first. */
bool target_named(struct view_node *control, const char *name, struct target *target);

/* For remembering a name that may be freed. It is 0 for NULL. */
uint64_t name_hash(const char *name);

/* What came of using a target. */
struct outcome {
	bool changed, tapped;
};

/* `along` and `steps` are as in struct control_input. An overlay may be gone afterwards. */
struct outcome target_use(struct touch_screen *screen, struct view_node *control,
                          const struct target *target, double along, int steps);

/* Stores the value that a person gave a control, and tells subscribers, unless it has it. */
void control_change(struct touch_screen *screen, struct node *node, const struct value *value);

/* Sends an event that has a place, and names the node there unless that is NULL. */
void touch_screen_send_at(const struct touch_screen *screen, enum event_kind kind, struct point at,
                          const struct node *node);
