#include "series/stack.h"

#include "base/budget.h"

/* Past this many times, neighbours are joined. No screen has half as many pixels. */
#define MAX_POINTS 16384

struct stack_point {
	double time;
	double size;      /* The sum of all values here, without their signs. */
	double bases[2];  /* The sum of the layers so far that are above zero, and of those below. */
	size_t last_line; /* The number of the highest layer that has a line to here, or 0. */
	size_t last_layers[2]; /* The same for a value here, on each side of zero. */
};

struct times {
	double *items;
	size_t count, capacity;
};

/* A time that a series has several samples of is kept as often. */
static void merge_times(struct times *merged, const struct times *times, struct walk walk) {
	struct span span;
	size_t i = 0;
	merged->count = 0;
	while (walk_next(&walk, &span)) {
		while (i < times->count && times->items[i] < span.time) {
			merged->items[merged->count++] = times->items[i++];
		}
		i += i < times->count && times->items[i] == span.time;
		merged->items[merged->count++] = span.time;
	}
	while (i < times->count) {
		merged->items[merged->count++] = times->items[i++];
	}
}

/* Keeps the last time of each stretch, since a sample counts at the first time that is not before
 * it. */
static void thin_times(struct times *times) {
	double *items = times->items, first = items[0];
	double stretch = (items[times->count - 1] - first) / MAX_POINTS * 2;
	size_t kept = 0;
	for (size_t i = 0; i < times->count; i++) {
		if (i + 1 == times->count ||
		    floor((items[i] - first) / stretch) < floor((items[i + 1] - first) / stretch)) {
			items[kept++] = items[i];
		}
	}
	times->count = kept;
}

static bool gather_times(struct times *times, struct budget *budget, const struct walk *walks,
                         size_t count) {
	struct times spare = {0};
	bool enough = true;
	for (size_t i = 0; enough && i < count; i++) {
		enough = budget_reserve(budget, &spare.items, &spare.capacity,
		                        times->count + walk_count(&walks[i]) + 1, sizeof *spare.items);
		if (enough) {
			merge_times(&spare, times, walks[i]);
			struct times merged = spare;
			spare = *times;
			*times = merged;
		}
		if (times->count > MAX_POINTS) {
			thin_times(times);
		}
	}
	budget_free(spare.items);
	return enough;
}

void layer_init(struct layer *layer, struct stack *stack, const struct walk *walk) {
	*layer = (struct layer){stack, *walk, stack ? ++stack->layer_count : 0};
	layer->has_next = walk_next(&layer->walk, &layer->next);
}

static void advance(struct layer *layer) {
	layer->before = layer->next;
	layer->has_before = true;
	layer->has_next = walk_next(&layer->walk, &layer->next);
}

/* The value of its line between two samples, or NAN if it has no line there. */
static double value_between(const struct layer *layer, double time) {
	const struct span *before = &layer->before, *next = &layer->next;
	if (layer->has_before && time <= before->time + before->seconds) {
		return before->mean;
	}
	if (!layer->has_before || !layer->has_next || next->after_gap) {
		/* Series that are sampled one after another would else leave the top of a stack ragged. */
		bool lasts = layer->has_before && time < before->time + before->weight;
		return lasts ? before->mean : NAN;
	}
	double share = layer->walk.holds ? 0 : (time - before->time) / (next->time - before->time);
	return before->mean * (1 - share) + next->mean * share;
}

/* Reads the series at the stack's next time, and sets `own` and `is_between`. */
static void read_own(struct layer *layer, struct level *level) {
	const struct stack *stack = layer->stack;
	size_t index = layer->index++;
	double time = stack->points[index].time;
	bool time_repeats = index + 1 < stack->count && stack->points[index + 1].time == time;
	level->is_between = !layer->has_next || layer->next.time > time;
	if (level->is_between) {
		level->own = span_of_value(time, value_between(layer, time), 0);
	} else {
		level->own = layer->next;
		for (advance(layer); layer->has_next && layer->next.time <= time && !time_repeats;
		     advance(layer)) {
			span_join(&level->own, &layer->next);
		}
		level->own.time = time;
	}
	level->own.after_gap |= !layer->had_value && index > 0;
	layer->had_value = !isnan(level->own.mean);
}

static void survey_layer(struct stack *stack, const struct walk *walk) {
	struct layer layer;
	layer_init(&layer, stack, walk);
	for (size_t i = 0; i < stack->count; i++) {
		struct stack_point *point = &stack->points[i];
		struct level level;
		read_own(&layer, &level);
		if (!isnan(level.own.mean)) {
			point->size += fabs(level.own.mean);
			point->last_layers[level.own.mean < 0] = layer.number;
			point->last_line = i == 0 || level.own.after_gap ? point->last_line : layer.number;
		}
	}
}

bool stack_init(struct stack *stack, struct budget *budget, const struct walk *walks, size_t count,
                bool in_percent) {
	struct times times = {0};
	*stack = (struct stack){.in_percent = in_percent};
	if (gather_times(&times, budget, walks, count)) {
		stack->points = budget_calloc(budget, times.count + 1, sizeof *stack->points);
	}
	for (; stack->points && stack->count < times.count; stack->count++) {
		stack->points[stack->count].time = times.items[stack->count];
	}
	budget_free(times.items);
	if (!stack->points) {
		return false;
	}
	for (size_t i = 0; i < count; i++) {
		survey_layer(stack, &walks[i]);
	}
	stack_rewind(stack);
	return true;
}

void stack_finish(struct stack *stack) {
	budget_free(stack->points);
	*stack = (struct stack){0};
}

void stack_rewind(struct stack *stack) {
	stack->layer_count = 0;
	for (size_t i = 0; i < stack->count; i++) {
		stack->points[i].bases[0] = stack->points[i].bases[1] = 0;
	}
}

/* A summary knows how far its edge went. The sum of two series' extremes would overstate that. */
static void stand_on(struct level *level, struct stack_point *point, bool in_percent) {
	const struct span *own = &level->own;
	double scale = !in_percent ? 1 : point->size > 0 ? 100 / point->size : 0;
	bool below = own->mean < 0, has_edges = isfinite(own->edge_low) && isfinite(own->edge_high);
	level->base = point->bases[below];
	level->edge = point->bases[below] += own->mean * scale;
	level->low = has_edges ? fmin(own->edge_low, level->edge) : level->base + own->low * scale;
	level->high = has_edges ? fmax(own->edge_high, level->edge) : level->base + own->high * scale;
	if (in_percent) {
		level->low = CLAMP(level->low, -100, 100);
		level->high = CLAMP(level->high, -100, 100);
	}
}

bool layer_next(struct layer *layer, struct level *level) {
	struct stack *stack = layer->stack;
	if (stack ? layer->index == stack->count : !layer->has_next) {
		return false;
	}
	if (!stack) {
		struct span *own = &layer->next;
		const struct layer_columns *columns = &layer->columns;
		if (columns->length > 0 && own->time >= columns->start) {
			double column = floor((own->time - columns->origin) / columns->length);
			walk_extend(&layer->walk, own,
			            fmin(columns->origin + (column + 1) * columns->length, columns->end));
		}
		*level = (struct level){*own,
		                        .under_line = !own->after_gap,
		                        .is_outermost = true,
		                        .edge = own->mean,
		                        .low = own->low,
		                        .high = own->high};
		layer->has_next = walk_next(&layer->walk, &layer->next);
		return true;
	}
	struct stack_point *point = &stack->points[layer->index];
	read_own(layer, level);
	level->under_line = point->last_line >= layer->number;
	level->is_outermost = point->last_layers[level->own.mean < 0] == layer->number;
	level->bases[0] = point->bases[0];
	level->bases[1] = point->bases[1];
	level->base = level->edge = level->low = level->high = NAN;
	if (!isnan(level->own.mean)) {
		stand_on(level, point, stack->in_percent);
	}
	return true;
}
