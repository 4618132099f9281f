#pragma once

/* The values that a slider or a stepper can take: `min`, then every `step`, and `max`. */

#include "nodes/widgets/reading.h"

struct range {
	double min, max, step;
};

struct range range_of(const struct record *record);

/* The control's value as it shows, with as many decimals as its step has. */
struct reading range_reading(const struct draw_context *context);

/* Puts the value that lies so many steps from the control's, or else at the finger's place. */
void range_put_value(const struct control_input *input, int steps);

/* For a node type. */
bool range_check(const struct node_change *change);
void range_judge(struct verdict *verdict, struct draw_context *context);
void range_describe(struct buffer *out, struct draw_context *context);
