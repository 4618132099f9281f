#pragma once

#include "client/run/channel.h"
#include "client/run/screen_file.h"

/* Commands that go to the daemon as one batch, each with the entry that it comes from. */
struct frame {
	const struct screen_file *file;
	struct buffer json;
	struct buffer entries; /* A pointer for each command, which may be NULL. */
};

/* Decides whether a refusal is worth reporting. `entry` may be NULL. */
typedef bool frame_filter_fn(const struct screen_file *file, struct entry *entry,
                             const cJSON *error);

void frame_add_json(struct frame *frame, struct entry *entry, const cJSON *command);

/* Closes the command, and adds it. */
void frame_add_command(struct frame *frame, struct entry *entry, struct command *command);

/* Adds a command that has one field of text. */
void frame_add_simple(struct frame *frame, enum op_id op, const char *name, const char *text);

/* Adds a command that gives one field of the entry's object its default. */
void frame_add_reset(struct frame *frame, struct entry *entry, const char *name);

/*
 * Sends the commands and frees them. Reports the refusals that pass the filter, with their lines,
 * and returns STATUS_REFUSED if there was one.
 */
enum status frame_send(struct frame *frame, struct channel *channel, frame_filter_fn *filter);
