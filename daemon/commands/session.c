#include "commands/session.h"

#include "base/clock.h"
#include "commands/bounds.h"
#include "commands/draft.h"
#include "interaction/overlays.h"
#include "scene/declaration.h"

/* About three milliseconds of parsing. */
#define LONG_LINE_BYTES (256 << 10)

static void parse_on_worker(struct job *job) {
	struct session *session = CONTAINER_OF(job, struct session, parsing);
	request_parse(&session->request, session->line, session->line_length);
}

static void finish_parsing(struct job *job) {
	struct session *session = CONTAINER_OF(job, struct session, parsing);
	struct host *host = session->call.host;
	/* Caches could not give way to the worker's thread. Once only: an animation refills them. */
	if (session->request.ran_out && !session->parsed_again && budget_drop_caches(host->budget)) {
		session->parsed_again = true;
		request_reset(&session->request);
		worker_submit(host->worker, job);
		return;
	}
	session->phase = SESSION_PARSED;
	task_wake(session->task);
}

void session_init(struct session *session, struct host *host, struct task *task) {
	*session = (struct session){
		.task = task,
		.call = {.host = host,
	             .scene = host->scene,
	             .needs_scene = true,
	             .late_bounds = budget_buffer(host->budget),
	             .preferences = &session->preferences,
	             .request = &session->request,
	             .results = &session->request.results},
		.waiter = {.task = task},
		.parsing = {.run = parse_on_worker, .done = finish_parsing},
	};
	request_init(&session->request, host->budget);
	list_init(&session->waiter.link);
}

void session_finish(struct session *session) {
	list_remove(&session->waiter.link);
	draft_end(&session->call);
	overlays_forget(session->call.host->interaction, &session->call);
	call_release(&session->call);
	buffer_finish(&session->call.late_bounds);
	request_finish(&session->request);
}

static void enter_phase(struct session *session, enum session_phase phase) {
	session->phase = phase;
	session->offset = session->call.index = 0;
	session->call.work = 0;
}

enum progress session_take(struct session *session, const char *line, size_t length) {
	if (session->phase == SESSION_IDLE && length > LONG_LINE_BYTES) {
		session->phase = SESSION_PARSING;
		session->line = line;
		session->line_length = length;
		session->parsed_again = false;
		worker_submit(session->call.host->worker, &session->parsing);
	} else if (session->phase == SESSION_IDLE) {
		request_parse(&session->request, line, length);
	}
	if (session->phase == SESSION_PARSING) {
		return PROGRESS_WAIT;
	}
	session->paints = draft_plan(&session->call, &session->request.records);
	enter_phase(session, session->request.error_count ? SESSION_ENDING : SESSION_CHECKING);
	return PROGRESS_DONE;
}

void session_take_record(struct session *session, struct buffer *record) {
	buffer_finish(&session->request.records);
	session->request.records.data = record->data;
	session->request.records.length = record->length;
	session->request.records.capacity = record->capacity;
	*record = (struct buffer){.allocator = record->allocator};
	session->paints = draft_plan(&session->call, &session->request.records);
	enter_phase(session, SESSION_CHECKING);
}

void session_refuse(struct session *session, const struct error *error) {
	request_add_error(&session->request, error, NO_INDEX);
	enter_phase(session, SESSION_ENDING);
}

static void unlock_scene(struct session *session) {
	struct host *host = session->call.host;
	session->kept_lock = false;
	if (task_unlock(session->task, LOCK_SCENE)) {
		host->interface->scene_changed(host);
	}
}

static bool take_locks(struct session *session, const struct handler *handler) {
	if (session->paints && !task_lock(session->task, LOCK_CANVAS)) {
		unlock_scene(session);
		return false;
	}
	return handler->needs_no_lock || !session->call.needs_scene ||
	       session->phase == SESSION_DRAFTING || task_lock(session->task, LOCK_SCENE);
}

static void wait_for_image(struct session *session) {
	list_append(&session->call.host->awaiting_images, &session->waiter.link);
	/* Unless a batch is half done, the others need not wait for this image. */
	if (!session->request.applied && session->call.draft < DRAFT_PAINTING &&
	    !session->call.screens_painted && !session->call.plan) {
		unlock_scene(session);
		task_unlock(session->task, LOCK_CANVAS);
	}
}

static enum progress draft_command(struct session *session, const struct handler *handler) {
	enum progress progress = draft_paint(&session->call, handler);
	if (progress == PROGRESS_WAIT) {
		wait_for_image(session);
	}
	return progress;
}

static enum progress check_command(struct session *session, const struct handler *handler) {
	struct call *call = &session->call;
	bool dry_run = session->request.batch && handler->dry_run;
	if (!call_choose_view(call) || (handler->check && !handler->check(call)) ||
	    (dry_run && !handler->dry_run(call))) {
		request_add_error(&session->request, &call->error, session->call.index);
		return PROGRESS_FAILED;
	}
	return PROGRESS_DONE;
}

static void end_command(struct session *session, bool succeeded) {
	struct request *request = &session->request;
	struct call *call = &session->call;
	if (succeeded && request->results.failed) {
		succeeded = error_no_memory(&call->error);
	}
	bool slots = request->batch && request->has_query;
	if (succeeded) {
		request->applied++;
		call->host->stats.commands++;
		if (call->warning.code) {
			request_add_warning(request, &call->warning, call->index);
		}
		if (session->applied) {
			session->applied(session);
		}
	} else {
		buffer_truncate(&request->results, session->results_mark);
		request_add_error(request, &call->error, session->call.index);
		if (slots) {
			request_open_slot(request, call->record, &call->error);
		}
	}
	if (slots) {
		request_close_slot(request);
	}
	call_release(call);
	session->command_begun = false;
}

static enum progress run_command(struct session *session, const struct handler *handler) {
	struct request *request = &session->request;
	struct call *call = &session->call;
	if (!session->command_begun) {
		session->command_begun = true;
		session->results_mark = request->results.length;
		if (request->batch && request->has_query) {
			request_open_slot(request, call->record, NULL);
		}
		/* A screen may have moved to another connector since the command was checked. */
		if (!call_choose_view(call)) {
			end_command(session, false);
			return PROGRESS_DONE;
		}
	}
	enum progress progress = handler->run(call);
	if (progress == PROGRESS_WAIT) {
		wait_for_image(session);
	} else if (progress == PROGRESS_MORE && !call->needs_scene) {
		unlock_scene(session);
	} else if (progress != PROGRESS_MORE) {
		end_command(session, progress == PROGRESS_DONE);
		return PROGRESS_DONE;
	}
	return progress;
}

typedef enum progress step_function(struct session *session, const struct handler *handler);

/* Goes on through the line's commands. */
static enum progress each_command(struct session *session, step_function *step) {
	const struct buffer *records = &session->request.records;
	struct call *call = &session->call;
	while (session->offset < records->length) {
		call->record = (const struct record *)(records->data + session->offset);
		const struct handler *handler = handler_for(call->record);
		if (!take_locks(session, handler)) {
			return PROGRESS_WAIT;
		}
		enum progress progress = step(session, handler);
		if (progress != PROGRESS_DONE) {
			return progress;
		}
		session->offset += call->record->head.bytes;
		session->call.index++;
		if (session->offset < records->length && clock_now() > call->deadline) {
			return PROGRESS_MORE;
		}
	}
	return PROGRESS_DONE;
}

/* Starts the next thing that the line put off. False when there is none. */
static bool start_deferred(struct session *session) {
	struct host *host = session->call.host;
	struct deferred *deferred = &session->call.deferred;
	if (!deferred->syncs && !deferred->save && !deferred->quit) {
		return false;
	}
	unlock_scene(session);
	if (deferred->syncs) {
		int screen = __builtin_ctz(deferred->syncs);
		deferred->syncs &= ~(1u << screen);
		host->interface->sync(host, screen, &session->waiter);
	} else if (deferred->save) {
		deferred->save = false;
		host->interface->save(host, &session->waiter);
	} else {
		session->phase = SESSION_QUITTING;
		host->interface->quit(host, deferred->keep);
	}
	return true;
}

static enum progress end_line(struct session *session) {
	struct error *error = &session->waiter.error;
	if (error->code) {
		request_add_error(&session->request, error, session->call.deferred.save_index);
		session->request.applied--;
		error->code = ERROR_NONE;
	}
	return start_deferred(session) ? PROGRESS_WAIT : PROGRESS_DONE;
}

static void start_draft(struct session *session) {
	struct call *call = &session->call;
	call_release(call);
	session->command_begun = false;
	if (draft_begin(call)) {
		enter_phase(session, SESSION_DRAFTING);
		unlock_scene(session);
	} else {
		draft_end(call);
		enter_phase(session, SESSION_RUNNING);
	}
}

static void end_phase(struct session *session, bool succeeded) {
	struct call *call = &session->call;
	if (session->phase == SESSION_CHECKING && succeeded && call->draft == DRAFT_ALLOWED &&
	    call_is_heavy(call)) {
		start_draft(session);
	} else if (session->phase == SESSION_CHECKING && succeeded) {
		/* A lone command's work is not known until it is prepared. */
		call->draft = session->request.batch ? DRAFT_NEVER : call->draft;
		enter_phase(session, SESSION_RUNNING);
	} else if (session->phase == SESSION_DRAFTING) {
		if (succeeded) {
			call->draft = DRAFT_PAINTED;
		} else {
			draft_end(call);
		}
		enter_phase(session, SESSION_RUNNING);
	} else {
		bounds_finish_line(call);
		draft_end(call);
		task_unlock(session->task, LOCK_CANVAS);
		enter_phase(session, SESSION_ENDING);
	}
}

enum progress session_run(struct session *session, double deadline) {
	static step_function *const steps[] = {[SESSION_CHECKING] = check_command,
	                                       [SESSION_DRAFTING] = draft_command,
	                                       [SESSION_RUNNING] = run_command};
	if (waiter_is_waiting(&session->waiter) || session->phase == SESSION_QUITTING) {
		return PROGRESS_WAIT;
	}
	session->call.deadline = deadline;
	while (session->phase != SESSION_ENDING) {
		enum progress progress = each_command(session, steps[session->phase]);
		if (session->call.draft == DRAFT_WANTED) {
			start_draft(session);
		} else if (progress == PROGRESS_MORE || progress == PROGRESS_WAIT) {
			return progress;
		} else {
			end_phase(session, progress == PROGRESS_DONE);
		}
	}
	return end_line(session);
}

struct buffer *session_reply(struct session *session) {
	const struct preferences *preferences = &session->preferences;
	bool owed = !preferences->quiet || session->request.must_reply ||
	            (preferences->wants_warnings && session->request.warning_count);
	return owed ? request_reply(&session->request) : NULL;
}

void session_next(struct session *session) {
	request_reset(&session->request);
	session->phase = SESSION_IDLE;
	/* Turns seldom end between two long lines, so a stream of them would never let go. */
	if (session->kept_lock) {
		unlock_scene(session);
	}
}

enum progress session_let_go(struct session *session) {
	if (scene_has_holder(session->call.scene, &session->call)) {
		if (!task_lock(session->task, LOCK_SCENE)) {
			return PROGRESS_WAIT;
		}
		scene_release_holder(session->call.scene, &session->call);
	}
	unlock_scene(session);
	return PROGRESS_DONE;
}

void session_rest(struct session *session) {
	if (session->phase >= SESSION_CHECKING && session->phase <= SESSION_RUNNING) {
		session->kept_lock = task_holds(session->task, LOCK_SCENE);
	} else {
		unlock_scene(session);
	}
}
