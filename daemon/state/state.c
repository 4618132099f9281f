#include "state/state.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "render/compose.h"
#include "render/refresh.h"
#include "scene/problem.h"
#include "state/crash_guard.h"
#include "state/restore.h"

/* After objects come or go, or a display is set: soon, but seldom, to spare SD cards. */
#define SOON_SECONDS 2
#define REST_SECONDS 60

/*
 * After a person changes a control: at once, as long as saves stay below this rate, which is a
 * little under 0.3 MB a minute. Up to ten quiet minutes are credited.
 */
#define PERSON_SECONDS 1
#define WEAR_BYTES_PER_SECOND 4500.0
#define WEAR_CREDIT_SECONDS 600

#define ASIDE_PROBLEM_SECONDS (24 * 3600)

static struct scene_marks marks_of(const struct scene *scene) {
	struct scene_marks marks = {scene->revision, 0, scene->structure_revision,
	                            scene->person_revision};
	scene_for_each_view(view, scene) {
		marks.canvas_revision += view->canvas.revision;
	}
	return marks;
}

static bool has_changed(const struct state *state) {
	struct scene_marks marks = marks_of(state->scene);
	return memcmp(&marks, &state->saved, sizeof marks) != 0;
}

void state_plan(struct state *state) {
	if (!state->restored || state->read_only || state->phase != STATE_IDLE || !has_changed(state)) {
		return;
	}
	double now = scene_now(state->scene), due_at = now + state->autosave_seconds;
	if (state->scene->structure_revision != state->saved.structure_revision) {
		due_at = fmin(due_at, fmax(now + SOON_SECONDS, state->rested_at));
	}
	if (state->scene->person_revision != state->saved.person_revision) {
		due_at = fmin(due_at, fmax(now + PERSON_SECONDS, state->worn_until));
	}
	alarm_set(&state->alarm, fmin(due_at, state->alarm.at));
}

static bool set_aside(struct state *state, char name[48], bool keeps_sound) {
	state->must_set_aside = !folder_set_aside(state->folder, name, keeps_sound);
	if (!state->must_set_aside) {
		log_warning("the saved state is set aside in %s/%s", state->path, name);
	}
	return !state->must_set_aside;
}

static void write_snapshot(struct job *job) {
	struct state *state = CONTAINER_OF(job, struct state, writing);
	bool written = state->phase == STATE_SPILLING
	                   ? snapshot_spill(&state->snapshot, state->folder)
	                   : (!state->must_set_aside || set_aside(state, (char[48]){0}, false)) &&
	                         snapshot_write(&state->snapshot, state->folder);
	state->write_errno = written ? 0 : errno;
}

static bool has_file(const struct state *state, const char *name) {
	return faccessat(state->folder, name, F_OK, 0) == 0;
}

static bool has_a_save(const struct state *state) {
	return folder_is_at(state->folder, state->path) && has_file(state, MANIFEST_NAME);
}

/* `cause` is an errno, or 0 for success. */
static void end_save(struct state *state, int cause) {
	struct error *error = &state->outcome.error;
	state->outcome = (struct save_outcome){true, scene_now(state->scene)};
	if (cause) {
		error_set(error, ERROR_IO, NULL, "cannot save in %s: %s; %s", state->path, strerror(cause),
		          has_a_save(state) ? "the last save still stands" : "there is no earlier save");
		log_error("%s", error->message);
		state->rested_at = state->worn_until = scene_now(state->scene) + REST_SECONDS;
	} else {
		state->worn_until = fmax(state->worn_until, state->outcome.at - WEAR_CREDIT_SECONDS) +
		                    (double)state->snapshot.written_bytes / WEAR_BYTES_PER_SECOND;
		state->read_only = false;
		state->saved = state->saving;
		memcpy(state->canvases, state->snapshot.manifest.canvases, sizeof state->canvases);
	}
	snapshot_finish(&state->snapshot, state->folder);
	state->phase = STATE_IDLE;
	task_unlock(&state->task, LOCK_SCENE);
	waiters_release(&state->these_saves, cause ? error : NULL);
	if (!list_empty(&state->next_saves)) {
		task_wake(&state->task);
	}
	state_plan(state);
}

static void finish_writing(struct job *job) {
	struct state *state = CONTAINER_OF(job, struct state, writing);
	if (state->phase == STATE_SPILLING && !state->write_errno) {
		state->phase = STATE_TAKING;
		task_wake(&state->task);
	} else {
		end_save(state, state->write_errno);
	}
}

/* Someone may have moved or deleted the folder. Sets errno when it fails. */
static bool follow_path(struct state *state) {
	if (folder_is_at(state->folder, state->path)) {
		return true;
	}
	int folder;
	bool read_only;
	if (!folder_open(state->path, &folder, &read_only)) {
		return false;
	}
	if (state->folder >= 0) {
		close(state->folder);
	}
	state->folder = folder;
	errno = EROFS;
	return folder >= 0;
}

/* The canvas of a screen that is absent cannot change, and stays for as long as its files do. */
static void forget_changed_canvases(struct state *state) {
	bool painted = state->saving.canvas_revision != state->saved.canvas_revision;
	for (int i = 0; i < MAX_SCREENS; i++) {
		struct canvas_parts *canvas = &state->canvases[i];
		bool same = !painted || i >= state->scene->view_count;
		for (int band = 0; same && band < canvas->count; band++) {
			same = has_file(state, canvas->bands[band].name);
		}
		canvas->count = same ? canvas->count : 0;
	}
}

static void begin_save(struct state *state) {
	alarm_set(&state->alarm, NEVER);
	state->phase = STATE_TAKING;
	state->saving = marks_of(state->scene);
	list_take_all(&state->these_saves, &state->next_saves);
	if (!follow_path(state)) {
		end_save(state, errno);
		return;
	}
	forget_changed_canvases(state);
	if (!snapshot_init(&state->snapshot, state->scene, state->canvases, &state->absent_screens)) {
		end_save(state, ENOMEM);
	}
}

static void take_snapshot(struct state *state, double deadline) {
	enum progress progress = snapshot_take(&state->snapshot, deadline);
	if (progress == PROGRESS_MORE) {
		task_wake(&state->task);
	} else if (progress == PROGRESS_FAILED) {
		end_save(state, ENOMEM);
	} else {
		state->phase = progress == PROGRESS_DONE ? STATE_WRITING : STATE_SPILLING;
		worker_submit(state->writer, &state->writing);
	}
}

static void take_turn(struct task *task, double deadline) {
	struct state *state = CONTAINER_OF(task, struct state, task);
	if (state->phase >= STATE_SPILLING || !task_lock(task, LOCK_SCENE)) {
		return;
	}
	if (state->phase == STATE_IDLE) {
		begin_save(state);
	}
	if (state->phase == STATE_TAKING) {
		take_snapshot(state, deadline);
	}
	if (state->phase == STATE_WRITING) {
		task_unlock(task, LOCK_SCENE);
	}
}

static void handle_alarm(struct alarm *alarm) {
	struct state *state = CONTAINER_OF(alarm, struct state, alarm);
	state->rested_at = scene_now(state->scene) + REST_SECONDS;
	task_wake(&state->task);
}

void state_save(struct state *state, struct waiter *waiter) {
	/* --scene runs before the restore, and must not save over what is still to come. */
	if (state->restored) {
		list_append(&state->next_saves, &waiter->link);
		task_wake(&state->task);
	} else {
		task_wake(waiter->task);
	}
}

/* Composes a frame that goes nowhere, so that the crash guard covers drawing with no display too.
 */
static void try_frame(struct scene *scene) {
	scene_for_each_view(view, scene) {
		view_refresh(view, NEVER);
		for (struct bands bands = view_bands(view, view->screen); bands_left(&bands);) {
			view_compose(view, bands_take(&bands));
		}
	}
}

/* Nobody may ever come to remove the problem, so it ends by itself. */
static void report_loss(struct state *state, const struct restored *restored) {
	bool is_whole = restored->outcome == RESTORED_NOTHING;
	if (is_whole) {
		log_error("cannot use the saved state in %s: %s", state->path, restored->error.message);
	}
	char name[48], text[sizeof restored->error.message + 128];
	bool moved = set_aside(state, name, !is_whole);
	if (!moved) {
		log_error("cannot set the saved state aside: %s", strerror(errno));
	}
	snprintf(text, sizeof text, "%s saved state is %s%s (%s)", is_whole ? "The" : "Part of the",
	         moved ? "set aside in " : "left out", moved ? name : "", restored->error.message);
	scene_raise_problem(
		state->scene,
		&(struct problem){.id = "saved-state", .text = text, .ttl = ASIDE_PROBLEM_SECONDS});
}

bool state_restore(struct state *state, struct worker *decoder,
                   const struct declaration *scene_file) {
	state->restored = true;
	if (state->folder < 0) {
		return false;
	}
	struct restored restored = {RESTORED_NOTHING};
	error_set(&restored.error, ERROR_IO, NULL, "the last two starts crashed or hung on it");
	bool suspect = crash_guard_failures(state->folder) >= 2;
	crash_guard_begin(state->folder);
	if (!suspect) {
		restore_scene(&restored, state->scene, decoder, state->folder, scene_file);
		try_frame(state->scene);
	}
	if (restored.outcome != RESTORED_ALL) {
		report_loss(state, &restored);
	}
	crash_guard_end(state->folder);
	memcpy(state->canvases, restored.canvases, sizeof state->canvases);
	state->absent_screens = restored.absent_screens;
	state->saved = marks_of(state->scene);
	/* What did come back needs a save of its own, without the parts that were set aside. */
	if (restored.outcome == RESTORED_SOME) {
		state->saved.structure_revision = UINT64_MAX;
		state_plan(state);
	}
	return restored.format > 1;
}

bool state_init(struct state *state, struct scene_clock *clock, struct scheduler *scheduler,
                struct scene *scene, const char *path, double autosave_seconds) {
	int folder;
	bool read_only;
	if (!folder_open(path, &folder, &read_only)) {
		return false;
	}
	if (read_only) {
		log_info("%s is on a read-only file system, so changes are not saved", path);
	}
	*state = (struct state){
		.path = path,
		.folder = folder,
		.read_only = read_only,
		.scene = scene,
		.autosave_seconds = autosave_seconds,
		.worn_until = -INFINITY,
		.writer = worker_create(clock->loop),
		.writing = {.run = write_snapshot, .done = finish_writing},
	};
	task_init(&state->task, scheduler, take_turn);
	list_init(&state->next_saves);
	list_init(&state->these_saves);
	bool ready = state->writer && alarm_init(&state->alarm, clock, handle_alarm);
	if (!ready) {
		log_error("cannot keep state: out of memory or of file descriptors");
	}
	return ready;
}

static bool save_now(struct state *state) {
	worker_drain(state->writer);
	bool is_lost = (state->outcome.known || state->scene->revision) && !has_a_save(state);
	if (state->phase == STATE_IDLE && !state->read_only && (has_changed(state) || is_lost)) {
		begin_save(state);
	}
	while (state->phase == STATE_TAKING) {
		take_snapshot(state, NEVER);
		worker_drain(state->writer);
	}
	return state->read_only || !has_changed(state);
}

bool state_finish(struct state *state) {
	if (!state->path) {
		return true;
	}
	bool saved = !state->restored || save_now(state);
	waiters_release(&state->next_saves, NULL);
	task_finish(&state->task);
	worker_destroy(state->writer);
	alarm_finish(&state->alarm);
	buffer_finish(&state->absent_screens);
	if (state->folder >= 0) {
		close(state->folder);
	}
	*state = (struct state){0};
	return saved;
}
