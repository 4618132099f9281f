/* file= with a folder: a slide show. Pictures stay for `every`, and videos play once. */

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

#include "client/command/input.h"
#include "client/runner/base/memory.h"
#include "client/runner/sources/folder_order.h"
#include "client/runner/sources/video_process.h"
#include "protocol/json.h"
#include "protocol/words.h"

#define USUAL_SECONDS 10
#define SHUFFLE_TRIES 8

struct folder_source {
	struct source source;
	struct folder_order order;
	struct video_process player;
	struct channel_listener listener;
	struct channel_sender sight_query;
	char *current; /* The path of the latest slide, or NULL. */
	bool shuffles;
	bool repeats;        /* The next start shows `current` again. */
	bool hidden;         /* The show then stands still, so that every slide is seen. */
	double left_seconds; /* Of the slide's time, while it is hidden. */
};

static struct folder_source *folder_of(struct source *source) {
	return (struct folder_source *)source;
}

/* With a slash at its end, a folder may be missing for now, as on a USB stick. */
static bool claims(const cJSON *settings, const char *op) {
	const char *path = json_string(settings, "file");
	struct stat status;
	return path && *path &&
	       (path[strlen(path) - 1] == '/' || json_member(settings, "shuffle") ||
	        (stat(path, &status) == 0 && S_ISDIR(status.st_mode)));
}

/* 1 or 0, or -1 if it is neither. */
static int read_shuffle(const cJSON *settings) {
	static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
	const char *text = json_string(settings, "shuffle") ?: "false";
	int word = words_take_any(&text, words);
	return word < 0 || *text ? -1 : word % 2;
}

static bool check(const cJSON *settings, struct fault *fault) {
	return read_shuffle(settings) >= 0 ||
	       fault_at(fault, 0, "shuffle is true or false, got \"%.40s\"",
	                json_string(settings, "shuffle"));
}

static const char *object_field(const struct source *source, const char *name) {
	return json_string(json_member(source->settings, "object"), name);
}

static bool is_image(const struct source *source) {
	return strcmp(object_field(source, "op") ?: "", "image") == 0;
}

static bool is_video(const struct source *source, const char *path) {
	static const char *const endings[] = {".mp4",  ".m4v", ".mov",  ".mkv", ".webm",
	                                      ".avi",  ".mpg", ".mpeg", ".ts",  ".mts",
	                                      ".m2ts", ".wmv", ".flv",  ".ogv", ".3gp"};
	for (size_t i = 0; is_image(source) && i < ARRAY_LENGTH(endings); i++) {
		if (strcasecmp(strrchr(path, '.') ?: "", endings[i]) == 0) {
			return true;
		}
	}
	return false;
}

/* The next slide gets its whole time, whatever was left of this one's. */
static void go_on_at_once(struct source *source) {
	source->due = INFINITY;
	source_start_after(source, 0);
}

static void skip(struct folder_source *folder, const char *cause) {
	const char *name = folder->current + strlen(folder->order.folder);
	report(STATUS_DONE, "%s: skipping %s: %s", folder->source.label, name + (*name == '/'), cause);
	folder_order_skip(&folder->order, folder->current);
	go_on_at_once(&folder->source);
}

/* Events tell only of changes, and the object may have been made out of sight. */
static void ask_sight(struct folder_source *folder) {
	if (is_image(&folder->source)) {
		cJSON *query = cJSON_CreateObject();
		json_set_string(query, "op", "get");
		json_set_string(query, "id", object_field(&folder->source, "id"));
		channel_send(folder->source.all->channel, query, &folder->sight_query);
		cJSON_Delete(query);
	}
}

static void end_slide(struct folder_source *folder) {
	struct source *source = &folder->source;
	bool pauses = folder->hidden && !source->again && !source->failure;
	ask_sight(folder);
	source_done(source, 0);
	if (pauses) {
		folder->left_seconds = source->every_seconds;
		source_start_after(source, INFINITY);
	}
}

static void ended(struct source *source, const char *cause) {
	struct folder_source *folder = folder_of(source);
	if (folder->player.process.exit_status == STATUS_NO_DAEMON) {
		folder->repeats = true;
	} else if (cause) {
		skip(folder, cause);
	} else if (is_video(source, folder->current) && !source->all->once) {
		go_on_at_once(source);
	}
	end_slide(folder);
}

static void judged(struct source *source, bool accepted) {
	if (!accepted && folder_of(source)->current && !is_image(source)) {
		skip(folder_of(source), "it cannot be shown");
	}
}

/* Tells a page with for=video that all the slides have been shown. */
static void tell_end(struct source *source) {
	if (is_image(source)) {
		cJSON *command = cJSON_CreateObject();
		json_set_string(command, "op", "set");
		json_set_string(command, "id", object_field(source, "id"));
		cJSON_AddTrueToObject(command, "ended");
		channel_send(source->all->channel, command, NULL);
		cJSON_Delete(command);
	}
}

/* A shuffled round does not begin with the slide that the last one ended with. */
static char *start_round(struct folder_source *folder) {
	char *first = NULL;
	for (int tries = 0; tries < (folder->shuffles ? SHUFFLE_TRIES : 1); tries++) {
		if (folder->shuffles &&
		    getrandom(&folder->order.seed, sizeof folder->order.seed, GRND_NONBLOCK) < 0) {
			folder->order.seed += (uint64_t)loop_wall(folder->source.all->loop) + 1;
		}
		free(first);
		first = folder_order_next(&folder->order, NULL);
		if (!first || !folder->current || strcmp(first, folder->current) != 0) {
			break;
		}
	}
	return first;
}

/* Sets `current`. False, with errno set or 0, if there is no slide. */
static bool choose_slide(struct folder_source *folder) {
	bool repeats = folder->repeats && folder->current;
	folder->repeats = false;
	if (repeats) {
		return true;
	}
	char *next = folder->current ? folder_order_next(&folder->order, folder->current) : NULL;
	if (!next && folder->current) {
		tell_end(&folder->source);
	}
	next = next ?: start_round(folder);
	int error = errno;
	free(folder->current);
	folder->current = next;
	errno = error;
	return next;
}

/* For any op but image, a slide is just the line's next data. */
static void deliver_file(struct folder_source *folder) {
	struct buffer bytes = {0};
	struct fault fault;
	if (json_member(folder->source.settings, "picture")) {
		source_deliver(&folder->source,
		               &(struct message){.path = folder->current, .name = folder->current});
	} else if (input_read_all(folder->current, &bytes, &fault)) {
		source_deliver(&folder->source, &(struct message){.bytes = bytes.length ? bytes.data : "",
		                                                  .length = bytes.length,
		                                                  .name = folder->current});
	} else {
		skip(folder, fault.brief);
	}
	buffer_finish(&bytes);
}

static void start(struct source *source) {
	struct folder_source *folder = folder_of(source);
	if (!choose_slide(folder)) {
		char failure[96];
		snprintf(failure, sizeof failure, "cannot read the folder: %s", strerror(errno));
		source_fail(source, errno                   ? failure
		                    : folder->order.skipped ? "the folder has nothing to show"
		                                            : "the folder is empty");
		end_slide(folder);
	} else if (is_video(source, folder->current)) {
		video_process_play(&folder->player, folder->current, false);
	} else if (is_image(source)) {
		video_process_show_picture(&folder->player, folder->current);
	} else {
		deliver_file(folder);
		end_slide(folder);
	}
}

static void set_hidden(struct folder_source *folder, bool hidden) {
	struct source *source = &folder->source;
	double now = loop_now(source->all->loop);
	bool changes = hidden != folder->hidden;
	folder->hidden = hidden;
	if (!changes || source->running || source->busy || source->failure || source->all->once) {
		return;
	}
	if (hidden) {
		folder->left_seconds = source->due - now;
	} else {
		source->due = now + folder->left_seconds;
	}
	source_start_after(source, hidden ? INFINITY : folder->left_seconds);
}

static void take_event(void *owner, const cJSON *event) {
	const char *id = json_string(event, "id");
	if (strcmp(json_string(event, "event"), "sight") == 0 && id &&
	    strcmp(id, object_field(owner, "id") ?: "") == 0) {
		set_hidden(owner, !cJSON_IsTrue(json_member(event, "value")));
	}
}

static void take_sight(void *owner, const cJSON *reply) {
	set_hidden(owner, cJSON_IsFalse(json_member(reply, "in_sight")));
}

static void init(struct source *source) {
	struct folder_source *folder = folder_of(source);
	folder->order.folder = json_string(source->settings, "file");
	folder->shuffles = read_shuffle(source->settings) > 0;
	video_process_init(&folder->player, source, ended);
	folder->sight_query = (struct channel_sender){take_sight, folder};
	folder->listener = (struct channel_listener){.event = take_event, .owner = folder};
	channel_listen(source->all->channel, &folder->listener);
}

/* A video that is playing finds a new daemon by itself. */
static void repeat(struct source *source) {
	struct folder_source *folder = folder_of(source);
	if (!source->running) {
		folder->repeats = true;
		go_on_at_once(source);
	}
}

static void finish(struct source *source) {
	struct folder_source *folder = folder_of(source);
	list_remove(&folder->listener.link);
	channel_forget(source->all->channel, &folder->sight_query);
	process_finish(&folder->player.process);
	folder_order_finish(&folder->order);
	free(folder->current);
}

const struct source_type folder_source = {
	.bytes = sizeof(struct folder_source),
	.claims = claims,
	.check = check,
	.init = init,
	.start = start,
	.repeat = repeat,
	.judged = judged,
	.finish = finish,
	.every_seconds = USUAL_SECONDS,
	.backs_off = true,
	.starts_process = true,
	.for_one_object = true,
};
