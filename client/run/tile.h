#pragma once

#include "client/run/job.h"

/*
 * What a job does to its line's object. Data goes with all of the line's fields, so that an object
 * that was removed comes back whole. Each function that sends data clears the object's note, or if
 * the data is refused, calls tile_fail and returns false.
 */

/* Reads the bytes as file=- would. */
bool tile_send_output(struct job *job, const char *data, size_t bytes);

bool tile_send_file(struct job *job, const char *path);

/* Sends members of a JSON object, each after a comma, with the line's fields. */
bool tile_send_members(struct job *job, const struct buffer *members);

/* Readies a feeder, which is all zeros at first, or gives it the line's current fields. */
bool tile_prepare_feeder(struct job *job, struct feeder *feeder);

/*
 * Empties the feeder. An object that keeps a history gets every line, and another the last, which
 * becomes the job's `latest`. Returns how many were sent.
 */
int tile_send_queue(struct job *job, struct feeder *feeder, double now);

/* The same for a whole text, which came at that time. */
void tile_send_lines(struct job *job, const char *text, size_t bytes, double arrival, double now);

/* Whether the object adds each line to a history. */
bool tile_appends(const struct entry *entry);

/* Starts the object's ttl again. */
void tile_renew(struct job *job);

/* Sets the object's note, and logs it unless it is the same as last time. */
void tile_fail(struct job *job, const char *reason);
void tile_clear_note(struct job *job);
