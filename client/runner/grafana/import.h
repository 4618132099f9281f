#pragma once

#include "client/command/report.h"
#include "protocol/buffer.h"

/* Either may be NULL. */
struct import_options {
	const char *rows;   /* The titles of the rows to keep, with commas between them. */
	const char *window; /* A duration, in place of the dashboard's time range. */
};

/*
 * Appends the screen file for a Grafana dashboard to `text`, and to `notes` a line for each thing
 * that was not carried over. Neither gets a NUL. It reads nothing but its arguments.
 */
bool grafana_import(struct buffer *text, struct buffer *notes, const char *json, size_t bytes,
                    const struct import_options *options, struct fault *fault);

/* Writes those notes to standard error, each after the dashboard's name. */
void grafana_report_notes(const struct buffer *notes, const char *name);
