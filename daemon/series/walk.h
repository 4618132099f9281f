#pragma once

#include "series/window.h"

/* Goes through the summaries and the samples of a series in order. A copy goes on by itself. */
struct walk {
	const struct series *series;
	const struct window *window;
	bool holds;        /* As settings_holds says. */
	double step;       /* How long a sample holds before a gap, or 0 if that is not known. */
	double most_pause; /* A longer one is a gap. */
	size_t sample, sample_end, summary, summary_end;
	double slot; /* The position of `sample`, if the window is not timed. */
	bool after_gap;
};

/* For what is in the window, and the nearest sample on each side that a line may lead to. */
void walk_init(struct walk *walk, const struct series *series, const struct window *window,
               bool holds);

/* Gives the next span, whose `time` is its position in the window. False after the last. */
bool walk_next(struct walk *walk, struct span *span);

/*
 * Joins to the span that was just given the samples that follow it before `until`, as far as they
 * are plain: with a value, and with no gap or summary among them. It is much quicker than
 * walk_next.
 */
void walk_extend(struct walk *walk, struct span *span, double until);

/* The most spans that are left. */
static inline size_t walk_count(const struct walk *walk) {
	return walk->sample_end - walk->sample + walk->summary_end - walk->summary;
}

/* The usual distance between two of its samples, or 0 if it has too few. */
double walk_pitch(const struct walk *walk);

/* All that is in the window, as one span. Its weight is 0 and its numbers are NAN if nothing is. */
struct span walk_total(struct walk walk);
