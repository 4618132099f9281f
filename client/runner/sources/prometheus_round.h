#pragma once

#include "client/runner/sources/prometheus_plan.h"
#include "client/runner/sources/source.h"

struct prometheus_source {
	struct source source;
	struct channel_listener listener;
	struct channel_sender sender;
	struct plan plan;
	double width;               /* What the plan is for. 0 before there is one. */
	struct exchange *exchanges; /* Those of the round that is under way. */
	size_t exchange_count, unanswered;
	double now; /* When that round began, in seconds since 1970. */
	char warning[sizeof((struct answer){0}).warning];
	bool clocks_differ;
	bool needs_whole;  /* The daemon may have lost the points that it was given. */
	unsigned reported; /* A hash of the last message that was logged. */
};

/*
 * Asks all the queries once, and ends in the source's data or its failure, and in source_done.
 * `width` is that of the tile, or NAN if it is not known.
 */
void round_start(struct prometheus_source *self, double width);

/* Drops the requests that are under way. */
void round_cancel(struct prometheus_source *self);
