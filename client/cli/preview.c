#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "client/cli/cli.h"
#include "client/cli/graphics.h"
#include "client/command/command.h"
#include "client/command/json_text.h"
#include "client/connection/reply.h"

#define WATCH_NANOSECONDS 200000000
#define ENTER_SCREEN "\033[?1049h\033[?25l"
#define LEAVE_SCREEN "\033[0m\033[?25h\033[?1049l"
#define ERASE_SCREEN "\033[2J"

struct preview {
	struct link *link;
	struct buffer request;
	struct terminal terminal;
	bool is_watch;
};

static enum status draw_reply(struct buffer *out, const cJSON *reply,
                              const struct preview *preview) {
	const struct terminal *terminal = &preview->terminal;
	bool is_png = terminal->graphics == GRAPHICS_KITTY;
	struct buffer data = {0};
	enum status status = reply_decode_data(reply, &data);
	double width = json_number(reply, "width"), height = json_number(reply, "height");
	if (!status && !(width >= 1 && height >= 1 &&
	                 (is_png ? width * height < INT_MAX : width * height * 3 == data.length))) {
		status = report(STATUS_REFUSED, "the daemon's picture is not of the size that it says");
	}
	if (!status && is_png) {
		graphics_draw_kitty(out, json_string(reply, "data"), (int)width, (int)height,
		                    preview->is_watch, terminal);
	} else if (!status) {
		struct picture picture = {(int)width, (int)height, (const uint8_t *)data.data};
		(terminal->graphics == GRAPHICS_SIXEL ? graphics_draw_sixels
		                                      : graphics_draw_blocks)(out, &picture, terminal);
	}
	buffer_finish(&data);
	buffer_append(out, "", 1);
	return !status && out->failed ? report_no_memory() : status;
}

/* Makes `out` a C string that draws the screen. */
static enum status capture(struct buffer *out, struct preview *preview) {
	cJSON *reply = NULL;
	enum status status =
		reply_ask(preview->link, preview->request.data, preview->request.length, &reply);
	terminal_measure(&preview->terminal);
	status = status ? status : draw_reply(out, reply, preview);
	cJSON_Delete(reply);
	return status;
}

/* Over SSH, bytes count: only the rows that differ are sent. Graphics are all one row. */
static void print_changes(const char *old, const char *new) {
	for (int row = 1; *new; row++) {
		size_t old_length = strcspn(old, "\n"), length = strcspn(new, "\n");
		if (old_length != length || memcmp(old, new, length) != 0) {
			printf("\033[%d;1H%.*s", row, (int)length, new);
		}
		old += old_length + (old[old_length] != '\0');
		new += length + 1;
	}
}

struct watch {
	struct preview *preview;
	struct buffer shown;
	double frames, width, height; /* The daemon's, when `shown` was captured. */
};

static void erase(struct watch *watch) {
	fputs(ERASE_SCREEN, stdout);
	buffer_finish(&watch->shown);
}

/* Asking for the count of frames is cheap, and a screenshot is not. */
static bool has_changed(struct watch *watch) {
	static const char info[] = "{\"op\":\"info\"}";
	struct link *link = watch->preview->link;
	const char *line = link_try(link) ? reply_await(link, info, strlen(info)) : NULL;
	if (!line) {
		link_close(link);
		erase(watch);
		fputs("\033[HWaiting for the daemon", stdout);
		watch->width = 0;
		return false;
	}
	cJSON *reply = cJSON_Parse(line);
	double frames = json_number(json_member(reply, "stats"), "frames");
	double width = json_number(reply, "width"), height = json_number(reply, "height");
	/* With no display there are no frames, though the picture may change. */
	bool changed = frames != watch->frames || !cJSON_IsTrue(json_member(reply, "connected")) ||
	               !cJSON_IsTrue(json_member(reply, "power"));
	cJSON_Delete(reply);
	if (width != watch->width || height != watch->height) {
		erase(watch);
	}
	watch->frames = frames;
	watch->width = width;
	watch->height = height;
	return changed || !watch->shown.length;
}

static enum status refresh(struct watch *watch) {
	struct buffer next = {0};
	enum status status = capture(&next, watch->preview);
	if (status) {
		buffer_finish(&next);
		return status == STATUS_NO_DAEMON ? STATUS_DONE : status;
	}
	print_changes(watch->shown.length ? watch->shown.data : "", next.data);
	buffer_finish(&watch->shown);
	watch->shown = next;
	return STATUS_DONE;
}

static enum status watch_screen(struct preview *preview) {
	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGWINCH);
	sigprocmask(SIG_BLOCK, &signals, NULL);

	struct watch watch = {preview, .frames = NAN};
	enum status status = STATUS_DONE;
	fputs(ENTER_SCREEN, stdout);
	for (int signal = 0; !status && signal != SIGINT && signal != SIGTERM;) {
		if (signal == SIGWINCH) {
			erase(&watch);
		}
		status = has_changed(&watch) ? refresh(&watch) : STATUS_DONE;
		status = fflush(stdout) == 0 ? status : STATUS_REFUSED;
		signal = sigtimedwait(&signals, NULL, &(struct timespec){.tv_nsec = WATCH_NANOSECONDS});
	}
	fputs(LEAVE_SCREEN, stdout);
	buffer_finish(&watch.shown);
	return status;
}

/* A watch also starts with a capture, so that an error shows on the terminal's own screen. */
static enum status show(struct preview *preview) {
	struct buffer drawing = {0};
	enum status status = capture(&drawing, preview);
	if (!status && preview->is_watch) {
		status = watch_screen(preview);
	} else if (!status) {
		fputs(drawing.data, stdout);
	}
	buffer_finish(&drawing);
	return status;
}

static bool make_request(struct preview *preview, struct command *command, struct cli *cli,
                         struct fault *fault) {
	cli->words[0] = "screenshot";
	if (!command_parse(command, cli->words, cli->word_count, fault)) {
		return false;
	}
	if (command->query || command->file || command_has(command, "format")) {
		return fault_usage(fault, "preview takes only x, y, w, h and scale");
	}
	if (!cli->flags[FLAG_PRINT]) {
		preview->terminal = terminal_ask();
	}
	const char *format = preview->terminal.graphics == GRAPHICS_KITTY ? "png" : "rgb";
	return command_put(command, "format", cJSON_CreateString(format), fault) &&
	       command_write(command, &preview->request, fault);
}

enum status run_preview(struct cli *cli) {
	struct preview preview = {&cli->link, .is_watch = cli->flags[FLAG_WATCH]};
	struct command command;
	struct fault fault;
	enum status status = !make_request(&preview, &command, cli, &fault) ? report_fault(&fault)
	                     : cli->flags[FLAG_PRINT]
	                         ? json_print_command(preview.request.data, preview.request.length)
	                         : show(&preview);
	buffer_finish(&preview.request);
	command_finish(&command);
	return status;
}
