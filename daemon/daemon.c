#include "daemon.h"

#include <event2/event.h>
#include <signal.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/service.h"
#include "child.h"
#include "protocol/json_writer.h"
#include "render/refresh.h"
#include "render/screenshot.h"
#include "scene/scene.h"
#include "scene_file.h"
#include "screens.h"
#include "server/endpoint.h"
#include "state/state.h"

/* How long a stop waits for commands that were already sent, and for their frame. */
#define STOP_SECONDS 10

static const int signal_numbers[] = {SIGTERM, SIGINT, SIGHUP, SIGCHLD};

struct daemon {
	const struct options *options;
	struct event_base *loop;
	struct budget budget;
	struct scheduler scheduler;
	struct scene_clock clock;
	struct host host;
	struct scene scene;
	struct screens screens;
	struct endpoint endpoint;
	struct server server;
	struct scene_file scene_file;
	struct state state;
	struct child child;
	struct event *signals[ARRAY_LENGTH(signal_numbers)], *watchdog;

	struct task task; /* Takes the daemon through its phases. */
	struct waiter waiter;
	enum daemon_phase {
		DAEMON_READING_SCENE,
		DAEMON_RESTORING,
		DAEMON_APPLYING_EDITS, /* Those of --scene, since the state was saved. */
		DAEMON_SERVING,
		DAEMON_DRAINING,
		DAEMON_SHOWING_LAST_FRAME,
	} phase;
	int screens_synced; /* While showing the last frame. */
	bool keep_picture;
};

static struct daemon *daemon_of(struct host *host) {
	return CONTAINER_OF(host, struct daemon, host);
}

static void handle_drained(struct server *server) {
	struct daemon *daemon = daemon_of(server->host);
	daemon->phase = DAEMON_SHOWING_LAST_FRAME;
	task_wake(&daemon->task);
}

static void show_last_frames(struct daemon *daemon) {
	if (waiter_is_waiting(&daemon->waiter)) {
		return;
	}
	if (daemon->screens_synced < daemon->screens.count) {
		frames_sync(&daemon->screens.each[daemon->screens_synced++].frames, &daemon->waiter);
	} else {
		event_base_loopbreak(daemon->loop);
	}
}

static void stop(struct daemon *daemon) {
	if (daemon->phase < DAEMON_DRAINING) {
		daemon->phase = DAEMON_DRAINING;
		service_notify("STOPPING=1");
		task_unlock(&daemon->task, LOCK_SCENE);
		event_base_loopexit(daemon->loop, &(struct timeval){.tv_sec = STOP_SECONDS});
		for (int i = 0; i < daemon->screens.count; i++) {
			frames_ignore_cap(&daemon->screens.each[i].frames);
		}
		server_drain(&daemon->server, handle_drained);
	}
}

static void serve(struct daemon *daemon) {
	daemon->phase = DAEMON_SERVING;
	screens_start(&daemon->screens);
	server_start(&daemon->server);
	service_notify("READY=1");
	char **command = daemon->options->command;
	const char *path = daemon->endpoint.address.sun_path;
	if (!command) {
		log_info("listening on %s", path);
	} else if (!child_start(&daemon->child, command, path)) {
		stop(daemon);
	}
}

/* False while it waits for the scene lock. */
static bool restore(struct daemon *daemon) {
	struct scene_file *file = &daemon->scene_file;
	if (!task_lock(&daemon->task, LOCK_SCENE)) {
		return false;
	}
	if (file->path) {
		scene_file_end_notes(file);
	}
	bool can_tell_edits =
		state_restore(&daemon->state, daemon->host.worker, file->notes.declaration);
	if (file->path) {
		scene_file_declare(file, !can_tell_edits);
	}
	return true;
}

/* True once the file, if there is one, has nothing more to do. */
static bool run_scene_file(struct daemon *daemon, double deadline) {
	enum progress progress =
		daemon->scene_file.path ? scene_file_run(&daemon->scene_file, deadline) : PROGRESS_DONE;
	if (progress == PROGRESS_MORE) {
		task_wake(&daemon->task);
	}
	return progress == PROGRESS_DONE;
}

static void prepare_to_serve(struct daemon *daemon, double deadline) {
	if (daemon->phase == DAEMON_READING_SCENE && run_scene_file(daemon, deadline)) {
		daemon->phase = DAEMON_RESTORING;
	}
	if (daemon->phase == DAEMON_RESTORING && (!daemon->options->state || restore(daemon))) {
		daemon->phase = DAEMON_APPLYING_EDITS;
	}
	if (daemon->phase == DAEMON_APPLYING_EDITS &&
	    (!daemon->options->state || run_scene_file(daemon, deadline))) {
		scene_file_close(&daemon->scene_file);
		task_unlock(&daemon->task, LOCK_SCENE);
		serve(daemon);
	}
}

static void take_turn(struct task *task, double deadline) {
	struct daemon *daemon = CONTAINER_OF(task, struct daemon, task);
	if (daemon->phase < DAEMON_SERVING) {
		prepare_to_serve(daemon, deadline);
		return;
	}
	/* A stop in the middle of the scene file can leave this task queued for the scene lock. */
	task_unlock(task, LOCK_SCENE);
	if (daemon->phase == DAEMON_SHOWING_LAST_FRAME) {
		show_last_frames(daemon);
	}
}

static void handle_signal(evutil_socket_t number, short what, void *data) {
	struct daemon *daemon = data;
	/* The other signals are ways of asking for a stop. This one may come as a surprise. */
	if (number == SIGHUP) {
		log_warning("stopping on SIGHUP; to outlive a terminal, run under nohup or as a service");
	}
	if (number != SIGCHLD && daemon->child.pid) {
		kill(daemon->child.pid, number);
	}
	if (number != SIGCHLD || child_reap(&daemon->child)) {
		stop(daemon);
	}
}

static void feed_watchdog(evutil_socket_t fd, short what, void *data) {
	service_notify("WATCHDOG=1");
}

static struct screen *screen_of(struct host *host, int index) {
	return &daemon_of(host)->screens.each[index];
}

static const struct display_info *host_display_info(struct host *host, int screen) {
	return display_info(screen_of(host, screen)->display);
}

static void host_scene_changed(struct host *host) {
	screens_plan(&daemon_of(host)->screens);
	state_plan(&daemon_of(host)->state);
}

static void host_save(struct host *host, struct waiter *waiter) {
	state_save(&daemon_of(host)->state, waiter);
}

static void host_sync(struct host *host, int screen, struct waiter *waiter) {
	frames_sync(&screen_of(host, screen)->frames, waiter);
}

static void host_announce_pages(struct host *host) {
	screens_announce_pages(&daemon_of(host)->screens);
}

static void host_quit(struct host *host, bool keep) {
	daemon_of(host)->keep_picture = keep;
	stop(daemon_of(host));
}

static const struct host_interface host_interface = {
	.display_info = host_display_info,
	.scene_changed = host_scene_changed,
	.sync = host_sync,
	.save = host_save,
	.announce_pages = host_announce_pages,
	.quit = host_quit,
};

static void handle_stale(void *data, const char *id) {
	struct daemon *daemon = data;
	struct buffer members = budget_buffer_with_reserve(&daemon->budget);
	json_put_string(&members, "id", id);
	server_send_event(&daemon->server, EVENT_STALE, &members);
	buffer_finish(&members);
}

static void handle_sight(void *data, const char *id, bool in_sight) {
	struct daemon *daemon = data;
	struct buffer members = budget_buffer_with_reserve(&daemon->budget);
	json_put_string(&members, "id", id);
	json_put_boolean(&members, "value", in_sight);
	server_send_event(&daemon->server, EVENT_SIGHT, &members);
	buffer_finish(&members);
}

static void handle_decoded(void *data) {
	struct daemon *daemon = data;
	waiters_release(&daemon->host.awaiting_images, NULL);
	screens_plan(&daemon->screens);
}

static void handle_clock_jump(void *data) {
	struct daemon *daemon = data;
	scene_clock_jumped(&daemon->scene);
	host_scene_changed(&daemon->host);
}

static const struct scene_listener scene_listener = {handle_stale, handle_sight, handle_decoded};

static struct event_base *create_loop(void) {
	struct event_config *config = event_config_new();
	if (!config) {
		return NULL;
	}
	event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER | EVENT_BASE_FLAG_NO_CACHE_TIME |
	                                  EVENT_BASE_FLAG_NOLOCK);
	struct event_base *loop = event_base_new_with_config(config);
	event_config_free(config);
	return loop;
}

static bool watch_process(struct daemon *daemon) {
	for (size_t i = 0; i < ARRAY_LENGTH(signal_numbers); i++) {
		/* One that was ignored, as under nohup, stays so. */
		if (signal_numbers[i] == SIGHUP && signal(SIGHUP, SIG_IGN) == SIG_IGN) {
			continue;
		}
		daemon->signals[i] = evsignal_new(daemon->loop, signal_numbers[i], handle_signal, daemon);
		if (!daemon->signals[i] || evsignal_add(daemon->signals[i], NULL) < 0) {
			return false;
		}
	}
	double watchdog_seconds = service_take_watchdog_seconds();
	if (watchdog_seconds == 0) {
		return true;
	}
	struct timeval period = clock_delay(watchdog_seconds / 2);
	daemon->watchdog = event_new(daemon->loop, -1, EV_PERSIST, feed_watchdog, NULL);
	return daemon->watchdog && event_add(daemon->watchdog, &period) == 0;
}

static bool lacks_resources(void) {
	log_error("cannot start: out of memory or of file descriptors");
	return false;
}

static bool start_scene(struct daemon *daemon) {
	struct scene *scene = &daemon->scene;
	if (!scene_clock_init(&daemon->clock, daemon->loop, handle_clock_jump, daemon) ||
	    !scene_init(scene, &daemon->budget, &daemon->clock, daemon->host.worker, &scene_listener,
	                daemon)) {
		return false;
	}
	if (daemon->options->manual_clock) {
		scene_clock_stop(&daemon->clock, daemon->options->clock_wall);
	}
	daemon->host.started_at = scene_now(scene);
	for (int i = 0; i < daemon->options->screen_count; i++) {
		struct view *view = scene_add_view(scene);
		if (!view) {
			return false;
		}
		painting_init(&daemon->host.paintings[i], view);
	}
	return true;
}

static bool start_core(struct daemon *daemon) {
	daemon->host = (struct host){
		.interface = &host_interface,
		.budget = &daemon->budget,
		.clock = &daemon->clock,
		.scene = &daemon->scene,
		.interaction = &daemon->screens.interaction,
		.last_save = &daemon->state.outcome,
		.can_save = daemon->options->state,
		.direct = daemon->options->screens[0].direct,
	};
	list_init(&daemon->host.awaiting_images);
	budget_init(&daemon->budget, daemon->options->memory_bytes);
	task_init(&daemon->task, &daemon->scheduler, take_turn);
	daemon->waiter.task = &daemon->task;
	list_init(&daemon->waiter.link);
	return (daemon->loop = create_loop()) && scheduler_init(&daemon->scheduler, daemon->loop) &&
	       watch_process(daemon) && (daemon->host.worker = worker_create(daemon->loop)) &&
	       start_scene(daemon);
}

/* The socket comes before the display, so that a second daemon leaves the first one's screen be. */
static bool start(struct daemon *daemon) {
	const struct options *options = daemon->options;
	if (!start_core(daemon)) {
		return lacks_resources();
	}
	if (options->scene && !scene_file_open(&daemon->scene_file, options->scene, &daemon->host,
	                                       &daemon->task, options->state)) {
		return false;
	}
	if (!(options->command && !options->socket
	          ? endpoint_open_private(&daemon->endpoint)
	          : endpoint_open(&daemon->endpoint, options->socket))) {
		return false;
	}
	if (!server_init(&daemon->server, daemon->loop, &daemon->scheduler, &daemon->host,
	                 daemon->endpoint.fd)) {
		return lacks_resources();
	}
	if (options->state && !state_init(&daemon->state, &daemon->clock, &daemon->scheduler,
	                                  &daemon->scene, options->state, options->autosave_seconds)) {
		return false;
	}
	task_wake(&daemon->task);
	return screens_init(&daemon->screens, &daemon->server, options);
}

/* Clients are closed late: whoever asked to quit may start another daemon as soon as it hears. */
static void finish(struct daemon *daemon) {
	if (daemon->host.worker) {
		worker_drain(daemon->host.worker);
	}
	screens_finish(&daemon->screens, daemon->keep_picture);
	endpoint_close(&daemon->endpoint);
	server_finish(&daemon->server);
	scene_file_close(&daemon->scene_file);
	for (int i = 0; i < MAX_SCREENS; i++) {
		painting_finish(&daemon->host.paintings[i]);
	}
	scene_finish(&daemon->scene);
	scene_clock_finish(&daemon->clock);
	worker_destroy(daemon->host.worker);
	child_finish(&daemon->child);
	for (size_t i = 0; i < ARRAY_LENGTH(daemon->signals); i++) {
		if (daemon->signals[i]) {
			event_free(daemon->signals[i]);
		}
	}
	if (daemon->watchdog) {
		event_free(daemon->watchdog);
	}
	scheduler_finish(&daemon->scheduler);
	if (daemon->loop) {
		event_base_free(daemon->loop);
	}
}

int daemon_run(const struct options *options) {
	struct daemon daemon = {.options = options, .endpoint.fd = -1};
	bool succeeded = start(&daemon) && event_base_dispatch(daemon.loop) == 0;
	succeeded &= !daemon.screens.seat.lacks_vt;
	succeeded &= state_finish(&daemon.state);
	if (succeeded && options->screenshot) {
		scene_expire(&daemon.scene);
		succeeded = screenshot_save(scene_first_view(&daemon.scene), options->screenshot);
	}
	finish(&daemon);
	if (daemon.child.status) {
		return daemon.child.status;
	}
	return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
