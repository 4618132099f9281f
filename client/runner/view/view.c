/* scanout view: the screen as a web page, or a screen file on a daemon of its own. */

#include <event2/buffer.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/cli/cli.h"
#include "client/runner/base/embed.h"
#include "client/runner/base/memory.h"
#include "client/runner/private_daemon.h"
#include "client/runner/runner.h"
#include "client/runner/view/gate.h"
#include "client/runner/view/mirror.h"

#define FIRST_SIZE "1280x720"
#define HTTP_FORBIDDEN 403

EMBED(view_page, "client/runner/view/page.html");

struct view {
	struct runner runner;
	struct gate gate;
	struct mirror mirror;
	struct link link; /* The mirror's. */
	bool may_touch;

	/* For a file. */
	bool has_daemon;
	struct private_daemon daemon;
	char *theme; /* The viewer's choice, or NULL for the file's. */
	struct channel_listener listener;
};

/* Only these members pass, and the op is never the viewer's choice. */
static void send_input(struct view *view, const cJSON *input) {
	static const char *const names[] = {"x", "y", "finger", "key", "screen"};
	cJSON *command = cJSON_CreateObject();
	json_set_string(command, "op", ops[OP_TAP].name);
	for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
		const cJSON *member = json_member(input, names[i]);
		if (cJSON_IsString(member) || cJSON_IsNumber(member)) {
			json_set(command, names[i], cJSON_Duplicate(member, false));
		}
	}
	channel_send(&view->mirror.channel, command, NULL);
	cJSON_Delete(command);
}

static void send_theme(struct view *view, const char *name) {
	cJSON *command = cJSON_CreateObject();
	json_set_string(command, "op", ops[OP_THEME].name);
	json_set_string(command, "name", name);
	channel_send(&view->runner.channel, command, NULL);
	cJSON_Delete(command);
}

/* The file's declaration sets its own theme again, so the viewer's choice follows each. */
static void keep_theme(void *owner) {
	struct view *view = owner;
	if (view->theme) {
		send_theme(view, view->theme);
	}
}

static void follow_file(void *owner, const char *mistakes) {
	struct view *view = owner;
	mirror_set_status(&view->mirror, "mistakes", cJSON_CreateString(mistakes));
	keep_theme(view);
}

static bool is_size(const char *text) {
	char *rest;
	long width = strtol(text, &rest, 10), height = *rest == 'x' ? strtol(rest + 1, &rest, 10) : 0;
	return !*rest && MIN(width, height) >= 32 && MAX(width, height) <= 4096;
}

/* A new daemon is also the way back to the file's own theme. Both channels find it by themselves.
 */
static void take_choice(struct view *view, const cJSON *choice) {
	const char *size = json_string(choice, "size"), *theme = json_string(choice, "theme");
	const char *old_size = json_string(view->mirror.status, "size");
	if (!size || !is_size(size) || !theme) {
		return;
	}
	if (strcmp(size, old_size) != 0 || (view->theme && !*theme)) {
		private_daemon_restart(&view->daemon, size);
	}
	text_replace(&view->theme, *theme ? theme : NULL);
	keep_theme(view);
	mirror_set_status(&view->mirror, "size", cJSON_CreateString(size));
	mirror_set_status(&view->mirror, "theme", cJSON_CreateString(theme));
}

static void take_post(struct view *view, struct evhttp_request *request, bool is_choice) {
	if (!(is_choice ? view->has_daemon : view->may_touch)) {
		gate_refuse(request, HTTP_FORBIDDEN, "This view can only look.\n");
		return;
	}
	struct evbuffer *body = evhttp_request_get_input_buffer(request);
	cJSON *json =
		cJSON_ParseWithLength((const char *)evbuffer_pullup(body, -1), evbuffer_get_length(body));
	const cJSON *input;
	if (is_choice) {
		take_choice(view, json);
	} else {
		cJSON_ArrayForEach(input, json) {
			send_input(view, input);
		}
	}
	gate_refuse(request, json ? HTTP_OK : HTTP_BADREQUEST, "");
	cJSON_Delete(json);
}

static void route(void *owner, struct evhttp_request *request, const char *path) {
	struct view *view = owner;
	bool is_post = evhttp_request_get_command(request) == EVHTTP_REQ_POST;
	if (is_post && (!strcmp(path, "input") || !strcmp(path, "choice"))) {
		take_post(view, request, !strcmp(path, "choice"));
	} else if (!is_post && !*path) {
		gate_reply(request, HTTP_OK, "text/html; charset=utf-8", view_page, strlen(view_page));
	} else if (!is_post && !strcmp(path, "frame")) {
		mirror_serve_frame(&view->mirror, request);
	} else if (!is_post && !strcmp(path, "screen.png")) {
		mirror_serve_picture(&view->mirror, request);
	} else {
		gate_refuse(request, HTTP_NOTFOUND, "");
	}
}

/*
 * Any user can read a command line, so the browser gets a private file that leads to the address.
 * It is started twice removed, so that it is no child to wait for.
 */
static void open_browser(const struct view *view, const char *address) {
	const char *x11 = getenv("DISPLAY"), *wayland = getenv("WAYLAND_DISPLAY");
	char *path = text_format("%s/%s", view->daemon.folder, PRIVATE_DAEMON_NOTE);
	FILE *file = (x11 && *x11) || (wayland && *wayland) ? fopen(path, "wex") : NULL;
	if (file) {
		fprintf(file, "<!doctype html><meta http-equiv=refresh content=\"0;url=%s\">\n", address);
		fclose(file);
	}
	if (file && fork() == 0) {
		sigset_t none;
		sigemptyset(&none);
		sigprocmask(SIG_SETMASK, &none, NULL);
		setsid();
		dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
		if (fork() == 0) {
			execlp("xdg-open", "xdg-open", path, (char *)NULL);
		}
		_exit(STATUS_DONE);
	}
	free(path);
}

static enum status connect_all(struct view *view, struct cli *cli) {
	if (view->has_daemon) {
		view->runner.reloader.follow = follow_file;
		view->runner.reloader.follower = view;
		view->listener = (struct channel_listener){keep_theme, .owner = view};
		channel_listen(&view->runner.channel, &view->listener);
		mirror_set_status(&view->mirror, "file", cJSON_CreateString(cli->words[1]));
		mirror_set_status(&view->mirror, "size", cJSON_CreateString(FIRST_SIZE));
		mirror_set_status(&view->mirror, "theme", cJSON_CreateString(""));
	}
	mirror_set_status(&view->mirror, "touch", cJSON_CreateBool(view->may_touch));
	enum status status = view->has_daemon ? runner_start(&view->runner) : STATUS_DONE;
	status = status ? status : link_open(&view->link);
	if (!status) {
		channel_open(&view->mirror.channel);
	}
	return status;
}

static enum status serve(struct view *view, struct cli *cli, const struct runner_options *options) {
	struct link *link = view->has_daemon ? &view->daemon.link : &cli->link;
	struct fault fault;
	view->link = (struct link){
		.fd = -1, .address_count = link->address_count, .wait_seconds = link->wait_seconds};
	memcpy(view->link.addresses, link->addresses, sizeof link->addresses);
	runner_init(&view->runner, options, link);
	mirror_init(&view->mirror, &view->runner.loop, &view->link);
	enum status status =
		gate_init(&view->gate, &view->runner.loop, cli->flags[FLAG_LISTEN], route, view, &fault)
			? connect_all(view, cli)
			: report_fault(&fault);
	if (!status) {
		char *address = gate_address(&view->gate);
		puts(address);
		fflush(stdout);
		if (view->has_daemon) {
			open_browser(view, address);
		}
		free(address);
		status = runner_run(&view->runner);
	}
	mirror_finish(&view->mirror);
	gate_finish(&view->gate);
	private_daemon_end(&view->daemon);
	runner_finish(&view->runner);
	link_finish(&view->link);
	return status;
}

enum status run_view(struct cli *cli) {
	struct runner_options options;
	enum status status = runner_options_init(&options, cli);
	struct view *view = memory_allocate(sizeof *view);
	view->has_daemon = cli->word_count > 1;
	view->may_touch = view->has_daemon || cli->flags[FLAG_TOUCH];
	if (!status && view->has_daemon && !private_daemon_start(&view->daemon, FIRST_SIZE)) {
		status = report(STATUS_NO_DAEMON, "cannot start scanoutd");
	}
	status = status ? status : serve(view, cli, &options);
	if (view->daemon.folder) {
		private_daemon_finish(&view->daemon);
	}
	runner_options_finish(&options);
	free(view->theme);
	free(view);
	return status;
}
