#pragma once

#include "commands/session.h"
#include "protocol/json_stream.h"
#include "scene/baseline.h"

/* Runs --scene's commands as a client would. A fault is logged with its line, and the rest runs. */
struct scene_file {
	const char *path;
	int fd;
	struct json_stream stream;
	struct json_piece piece;
	bool ended;
	struct session session;
	struct baseline *baseline; /* Unless NULL, it notes what the file says. */
	bool advised;
};

/* Logs why it fails. */
bool scene_file_open(struct scene_file *file, const char *path, struct host *host,
                     struct task *task, struct baseline *baseline);

/* One turn of the task. */
enum progress scene_file_run(struct scene_file *file, double deadline);

/* Safe when all zeros, and safe twice. */
void scene_file_close(struct scene_file *file);
