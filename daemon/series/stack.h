#pragma once

/*
 * Stands series on one another. Each may have times of its own, so all are read at the times of
 * any, and between two of its samples a series has the value of its line there.
 */

#include "series/walk.h"

struct stack {
	struct stack_point *points;
	size_t count;
	bool in_percent;
	size_t layer_count; /* How many have been begun. */
};

/* A series at one time of a stack, or at one of its own if it is in none. */
struct level {
	struct span own;   /* Its mean is NAN if the series has no value here. */
	bool is_between;   /* It has no sample here, so `own` is taken from its line. */
	bool under_line;   /* This series or a higher one has a line from the level before. */
	bool is_outermost; /* No higher series stands on it here. */
	double bases[2];   /* What a value stands on: one above zero, and one below. */
	double base, edge; /* Its two sides. The edge is the one away from zero. */
	double low, high;  /* The extremes of its edge. */
};

/* One series, while its levels are read. */
struct layer {
	struct stack *stack; /* NULL if it stands on zero. */
	struct walk walk;
	size_t number, index;
	struct span before, next; /* Its samples around the time that it has come to. */
	bool has_before, has_next, had_value;

	/* If it is in no stack, it may join the samples of each column that starts from `start` on. */
	struct layer_columns {
		double start, end, origin, length; /* With no length, it joins none. */
	} columns;
};

/* The walks are those of its series, from the lowest. False when out of memory. */
bool stack_init(struct stack *stack, struct budget *budget, const struct walk *walks, size_t count,
                bool in_percent);
void stack_finish(struct stack *stack);

/* Lets the layers be read once more, from the lowest. */
void stack_rewind(struct stack *stack);

/* Begins the next layer of a stack, which may be NULL. The one before must have been read whole. */
void layer_init(struct layer *layer, struct stack *stack, const struct walk *walk);

/* False after the last. */
bool layer_next(struct layer *layer, struct level *level);
