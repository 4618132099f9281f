#include "scene_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "commands/declare/declare.h"

#define READ_BYTES (64 << 10)

static void note_command(struct session *session) {
	notes_add(&CONTAINER_OF(session, struct scene_file, session)->notes, session->call.record);
}

bool scene_file_open(struct scene_file *file, const char *path, struct host *host,
                     struct task *task, bool takes_notes) {
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;
	if (fd >= 0 && fstat(fd, &status) == 0 && S_ISDIR(status.st_mode)) {
		close(fd);
		fd = -1;
		errno = EISDIR;
	}
	if (fd < 0) {
		log_error("cannot read the scene %s: %s", path, strerror(errno));
		return false;
	}
	*file = (struct scene_file){
		.path = path, .fd = fd, .stream = {.input = budget_buffer(host->budget), .line = 1}};
	session_init(&file->session, host, task);
	if (takes_notes) {
		notes_init(&file->notes, host->scene);
		file->session.applied = note_command;
	}
	return true;
}

void scene_file_close(struct scene_file *file) {
	if (file->path) {
		session_finish(&file->session);
		notes_finish(&file->notes);
		buffer_finish(&file->stream.input);
		close(file->fd);
		file->path = NULL;
	}
}

static bool next_piece(struct scene_file *file) {
	struct buffer *input = &file->stream.input;
	while (!json_stream_next_request(&file->stream, file->ended, &file->piece)) {
		if (file->ended) {
			return false;
		}
		char *room = buffer_reserve(input, READ_BYTES);
		ssize_t count = room ? read(file->fd, room, READ_BYTES) : -1;
		if (count < 0) {
			log_error("%s:%lu: cannot read on: %s", file->path, file->stream.line,
			          room ? strerror(errno) : "past the memory limit");
			return false;
		}
		if (memchr(room, '\0', count)) {
			log_error("%s is not UTF-8 text: it has NUL bytes; if it is UTF-16, convert it with "
			          "iconv -f UTF-16 -t UTF-8",
			          file->path);
			return false;
		}
		input->length += count;
		file->ended = count == 0;
	}
	return true;
}

static bool starts_with_op(struct json_piece piece) {
	char word[16];
	snprintf(word, sizeof word, "%.*s", (int)MIN(piece.length, sizeof word - 1), piece.text);
	word[strcspn(word, " \t\r\n")] = '\0';
	return op_find(word, &(struct error){0}) || strcmp(word, "scanout") == 0;
}

static void report_fault(struct scene_file *file) {
	const struct request *request = &file->session.request;
	if (!file->advised && request->first_error.code == ERROR_BAD_JSON &&
	    starts_with_op(file->piece)) {
		file->advised = true;
		log_error("%s is in the command line's syntax, and --scene takes JSON: show it with "
		          "`scanout run`, or convert it with `scanout --print batch`",
		          file->path);
	}
	if (file->declaring) {
		log_warning("%s does not go with the saved state: %s", file->path,
		            request->first_error.message);
	} else if (request->batch && request->first_error_index != NO_INDEX) {
		log_warning("%s:%lu: command %zu of the array: %s", file->path, file->piece.line,
		            request->first_error_index + 1, request->first_error.message);
	} else {
		log_warning("%s:%lu: %s", file->path, file->piece.line, request->first_error.message);
	}
}

static enum progress run_piece(struct scene_file *file, double deadline) {
	struct session *session = &file->session;
	if (!session_has_line(session) &&
	    session_take(session, file->piece.text, file->piece.length) == PROGRESS_WAIT) {
		return PROGRESS_WAIT;
	}
	enum progress progress = session_run(session, deadline);
	if (progress == PROGRESS_DONE) {
		if (session->request.error_count) {
			report_fault(file);
		}
		notes_unload(&file->notes);
		session_next(session);
	}
	return progress;
}

enum progress scene_file_run(struct scene_file *file, double deadline) {
	enum progress progress = PROGRESS_DONE;
	while (progress == PROGRESS_DONE &&
	       (file->session.phase != SESSION_IDLE || (!file->declaring && next_piece(file)))) {
		progress = run_piece(file, deadline);
		if (progress == PROGRESS_DONE && clock_now() > deadline) {
			progress = PROGRESS_MORE;
		}
	}
	session_rest(&file->session);
	return progress;
}

void scene_file_end_notes(struct scene_file *file) {
	file->session.applied = NULL;
	file->notes.declare.failed = !notes_close(&file->notes);
}

void scene_file_declare(struct scene_file *file, bool keeps_live_values) {
	struct notes *notes = &file->notes;
	struct declaration *declaration = notes->declaration;
	notes->declaration = notes->declare.failed ? declaration : NULL;
	file->declaring = true;
	if (!notes->declare.failed &&
	    declare_for_scene_file(&file->session.call, declaration, keeps_live_values)) {
		session_take_record(&file->session, &notes->declare);
	} else {
		log_warning("%s: out of memory, so the saved state stands in its place", file->path);
	}
}
