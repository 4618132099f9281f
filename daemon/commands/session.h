#pragma once

#include "commands/call.h"
#include "commands/request.h"

/*
 * Carries out one source's lines, one at a time and in as many turns of its task as each needs.
 * For each line: session_take until it is done, session_run until it is done, send the reply,
 * session_next. After PROGRESS_WAIT the task is woken; after PROGRESS_MORE it wakes itself.
 */
struct session {
	struct task *task;
	struct preferences preferences;
	struct request request;
	struct call call;

	enum session_phase {
		SESSION_IDLE,
		SESSION_PARSING,
		SESSION_PARSED,
		SESSION_CHECKING,
		SESSION_DRAFTING, /* See draft.h. */
		SESSION_RUNNING,
		SESSION_ENDING,
		SESSION_QUITTING, /* Its reply is due once the daemon has let go of everything. */
	} phase;
	size_t offset; /* Of the command in hand. */
	size_t results_mark;
	bool command_begun;
	bool paints;    /* The line needs the canvas lock. */
	bool kept_lock; /* A turn ended in the middle of the line. */
	struct waiter waiter;
	void (*applied)(struct session *session); /* Optional: told of each command that succeeds. */

	struct job parsing;
	const char *line;
	size_t line_length;
	bool parsed_again;
};

void session_init(struct session *session, struct host *host, struct task *task);

/* The worker must be drained first, if a line may still be with it. */
void session_finish(struct session *session);

/* Reads a line, which must stay where it is until this is done. A long one goes to the worker. */
enum progress session_take(struct session *session, const char *line, size_t length);

/* In place of session_take, for a lone command that is a record already. It empties the buffer. */
void session_take_record(struct session *session, struct buffer *record);

/* In place of session_take, for a line that could not even be read. */
void session_refuse(struct session *session, const struct error *error);

static inline bool session_has_line(const struct session *session) {
	return session->phase >= SESSION_CHECKING;
}

/* Never PROGRESS_FAILED: faults go in the reply. */
enum progress session_run(struct session *session, double deadline);

/* The reply's line, which the caller may take by swapping buffers. NULL when none is owed. */
struct buffer *session_reply(struct session *session);

/* Ends the line. One that took several turns gives up the scene lock. */
void session_next(struct session *session);

/* Before a client's session is finished: abandons the declarations that it holds. May wait. */
enum progress session_let_go(struct session *session);

/* Ends a turn. Between lines, that gives up the scene lock. */
void session_rest(struct session *session);
