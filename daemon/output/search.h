#pragma once

#include "output/output.h"

/* Paces the attempts to open an output, and says once why they fail. */
struct search {
	struct output_request request;
	struct event *timer;
	double delay_seconds, found_at;
	bool may_find_better;
	struct failure reported;
};

/* `retry` is called when another attempt is due. The request is the caller's to fill in first. */
bool search_init(struct search *search, void (*retry)(int fd, short what, void *data), void *data);
void search_finish(struct search *search);

/*
 * Opens an output for a screen that has none, or a better one after devices have changed. NULL if
 * there is none, or if it is too soon to look again.
 */
struct output *search_try(struct search *search);

/* A device came or changed, so the next attempt need not wait. */
void search_devices_changed(struct search *search);

/* The output was closed. One that keeps failing as soon as it is open is tried ever less often. */
void search_restart(struct search *search);
