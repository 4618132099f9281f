#pragma once

#include "client/runner/sources/prometheus_lookup.h"
#include "client/runner/sources/prometheus_promql.h"
#include "client/runner/sources/prometheus_window.h"

/* What a line's queries ask of the server, and what has come back. There is no input or output. */

struct query {
	const char *key;    /* The KEY of KEY.query, or "". */
	char *text, *label; /* With their variables filled in. `label` may be NULL. */
	struct lookup lookup;
	const char *reduce; /* The names of reducers, with commas between them, or NULL. */
	double step;        /* Between the points of its range. 0 if it has only the value now. */

	struct window window;
	struct answer present; /* The values now, if `has_present`. */
	bool has_present;
	cJSON *values; /* What a lookup found. */
};

struct plan {
	struct query *queries;
	size_t count;
	double window;
	bool has_history; /* The widget draws the points, or an expression may want them. */
	bool has_trend;
	/* The daemon has the points before this time, and the windows no longer do. 0 if they do. */
	double kept_before;
	bool needs_even_steps; /* Its points are added up or drawn as cells, so none may be extra. */
};

/* Finds the mistakes in a query source's settings that no variable's value could mend. */
bool plan_check(const cJSON *settings, struct fault *fault);

/* For a tile that is `width` pixels wide. It needs finishing whatever the outcome. */
enum promql_outcome plan_init(struct plan *plan, const cJSON *settings, double width,
                              struct fault *fault);
void plan_finish(struct plan *plan);

/* Frees the points that are final, once the daemon has them. */
void plan_hand_over(struct plan *plan);

/* Makes the next round ask for whole windows, if some of their points were handed over. */
void plan_take_back(struct plan *plan);

/* Whether a round at `now` would ask for points from before those that were handed over. */
bool plan_looks_back(const struct plan *plan, double now);

/* The data of all the queries, as of `now`. The caller deletes it. */
cJSON *plan_data(const struct plan *plan, double now);
