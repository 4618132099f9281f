#pragma once

#include "commands/declare/notes.h"
#include "commands/session.h"
#include "protocol/json_stream.h"

/* Runs --scene's commands as a client would. A fault is logged with its line, and the rest runs. */
struct scene_file {
	const char *path;
	int fd;
	struct json_stream stream;
	struct json_piece piece;
	bool ended;
	struct session session;
	struct notes notes;
	bool advised, declaring;
};

/* Logs why it fails. Notes are needed if saved state is to be restored after it. */
bool scene_file_open(struct scene_file *file, const char *path, struct host *host,
                     struct task *task, bool takes_notes);

/* One turn of the task. */
enum progress scene_file_run(struct scene_file *file, double deadline);

/*
 * Call the first before the saved state is restored, and the second after that, and then take turns
 * again. They apply what was edited in the file since that state was saved.
 */
void scene_file_end_notes(struct scene_file *file);
void scene_file_declare(struct scene_file *file, bool keeps_live_values);

/* Safe when all zeros, and safe twice. */
void scene_file_close(struct scene_file *file);
