#include "client/runner/view/mirror.h"

#include <event2/keyvalq_struct.h>
#include <stdlib.h>
#include <string.h>

#include "client/connection/reply.h"
#include "client/runner/base/memory.h"
#include "client/runner/view/gate.h"

#define ALL_EVENTS "display,frame"
#define IDLE_EVENTS "display"
/* A viewer is answered this often even if nothing changes, so that it can tell that it is live. */
#define HEARTBEAT_SECONDS 20
/* The daemon stops reporting frames once nobody has asked for this long. */
#define QUIET_SECONDS 30
#define HTTP_CONFLICT 409

struct viewer {
	struct mirror *mirror;
	struct evhttp_request *request;
	int screen; /* From 0. */
	unsigned long since, status_serial;
	bool wants_file; /* It asked for screen.png. */
	/* Once the daemon has been asked: */
	struct patch patches[CHANGES_MAX_PATCHES];
	int patch_count;
	struct channel_sender sender;
	struct timer heartbeat;
	struct list link;
};

static void viewer_destroy(struct viewer *viewer) {
	channel_forget(&viewer->mirror->channel, &viewer->sender);
	timer_finish(&viewer->heartbeat);
	list_remove(&viewer->link);
	free(viewer);
}

/* Frees the answer and the viewer. */
static void answer(struct viewer *viewer, cJSON *members) {
	const struct mirror *mirror = viewer->mirror;
	json_set_all(members, mirror->status);
	json_set_number(members, "serial", (double)viewer->since);
	json_set_number(members, "status", (double)mirror->status_serial);
	cJSON_AddBoolToObject(members, "live", channel_is_open(&mirror->channel));
	char *text = cJSON_PrintUnformatted(members);
	gate_reply(viewer->request, HTTP_OK, "application/json", text, strlen(text));
	free(text);
	cJSON_Delete(members);
	viewer_destroy(viewer);
}

static void refuse(struct viewer *viewer, int status, const char *reason) {
	gate_refuse(viewer->request, status, reason);
	viewer_destroy(viewer);
}

static void answer_without_picture(void *owner) {
	struct viewer *viewer = owner;
	if (viewer->wants_file) {
		refuse(viewer, HTTP_SERVUNAVAIL, "The daemon is not running.\n");
	} else if (!viewer->sender.unanswered) {
		answer(viewer, cJSON_CreateObject());
	}
}

static void take_file(void *owner, const cJSON *reply) {
	struct viewer *viewer = owner;
	struct buffer data = {0};
	if (json_member(reply, "private")) {
		refuse(viewer, HTTP_CONFLICT, "Somebody is entering a PIN.\n");
	} else if (reply_error(reply) || reply_decode_data(reply, &data)) {
		refuse(viewer, HTTP_BADREQUEST, reply_error(reply) ? reply_error(reply) : "");
	} else {
		gate_reply(viewer->request, HTTP_OK, "image/png", data.data, data.length);
		viewer_destroy(viewer);
	}
	buffer_finish(&data);
}

/* The page gets the few facts that it needs, and not all that `info` tells. */
static void describe_screens(cJSON *members, const cJSON *info) {
	static const char *const facts[] = {"width", "height", "power", "connected"};
	for (size_t i = 0; i < ARRAY_LENGTH(facts); i++) {
		cJSON_AddItemToObject(members, facts[i],
		                      cJSON_Duplicate(json_member(info, facts[i]), false));
	}
	cJSON *names = cJSON_AddArrayToObject(members, "screens");
	const cJSON *screen;
	cJSON_ArrayForEach(screen, json_member(info, "screens")) {
		const char *name = json_string(screen, "name");
		cJSON_AddItemToArray(names, cJSON_CreateString(name ? name : ""));
	}
}

static void take_patches(void *owner, const cJSON *reply) {
	struct viewer *viewer = owner;
	const cJSON *info = cJSON_GetArrayItem(json_member(reply, "results"), 0);
	cJSON *members = cJSON_CreateObject(), *patches = cJSON_CreateArray();
	bool is_private = false, is_complete = info && !reply_error(reply);
	int index = 0;
	for (const cJSON *shot = info ? info->next : NULL; is_complete && shot;
	     shot = shot->next, index++) {
		cJSON *patch = cJSON_CreateObject();
		is_private |= json_member(shot, "private") != NULL;
		json_set_number(patch, "x", viewer->patch_count < 0 ? 0 : viewer->patches[index].x);
		json_set_number(patch, "y", viewer->patch_count < 0 ? 0 : viewer->patches[index].y);
		json_set_string(patch, "data", json_string(shot, "data"));
		cJSON_AddItemToArray(patches, patch);
	}
	describe_screens(members, info);
	if (is_complete && !is_private) {
		cJSON_AddItemToObject(members, "patches", patches);
	} else {
		/* Where a PIN's keypad has changed is as secret as its pixels, so the whole picture
		 * follows. */
		json_set_string(members, "withheld", is_private ? "pin" : "failed");
		viewer->since = 0;
		cJSON_Delete(patches);
	}
	answer(viewer, members);
}

static cJSON *make_query(const char *op, const struct viewer *viewer, const struct patch *patch) {
	cJSON *query = cJSON_CreateObject();
	json_set_string(query, "op", op);
	json_set_number(query, "screen", viewer->screen + 1);
	if (patch) {
		json_set_number(query, "x", patch->x);
		json_set_number(query, "y", patch->y);
		json_set_number(query, "w", patch->w);
		json_set_number(query, "h", patch->h);
	}
	return query;
}

/* One batch, so that all the patches are of one moment. */
static void ask_daemon(struct viewer *viewer) {
	struct mirror *mirror = viewer->mirror;
	const struct changes *changes = &mirror->changes[viewer->screen];
	cJSON *batch = cJSON_CreateArray();
	viewer->patch_count = changes_since(changes, viewer->since, viewer->patches);
	viewer->since = changes->serial;
	cJSON_AddItemToArray(batch, make_query("info", viewer, NULL));
	for (int i = 0; i < abs(viewer->patch_count); i++) {
		cJSON_AddItemToArray(
			batch,
			make_query("screenshot", viewer, viewer->patch_count < 0 ? NULL : &viewer->patches[i]));
	}
	channel_send(&mirror->channel, batch, &viewer->sender);
	cJSON_Delete(batch);
}

static void serve_waiting(void *owner) {
	struct mirror *mirror = owner;
	bool is_live = channel_is_open(&mirror->channel);
	list_for_each(struct viewer, viewer, &mirror->viewers, link) {
		if (viewer->sender.unanswered) {
			continue;
		}
		if (is_live && !viewer->wants_file &&
		    viewer->since != mirror->changes[viewer->screen].serial) {
			ask_daemon(viewer);
		} else if (viewer->wants_file || viewer->status_serial != mirror->status_serial) {
			answer_without_picture(viewer);
		}
	}
}

static void follow_frames(struct mirror *mirror, bool follows) {
	if (follows != mirror->follows_frames) {
		channel_subscribe(&mirror->channel, follows ? ALL_EVENTS : IDLE_EVENTS);
		for (int i = 0; i < MIRROR_MAX_SCREENS; i++) {
			changes_add_whole(&mirror->changes[i]);
		}
	}
	mirror->follows_frames = follows;
}

static void fall_quiet(void *mirror) {
	follow_frames(mirror, false);
}

static unsigned long take_number(const struct evkeyvalq *query, const char *name) {
	const char *text = evhttp_find_header(query, name);
	return text ? strtoul(text, NULL, 10) : 0;
}

/* Fills in `query`, which needs clearing. */
static struct viewer *add_viewer(struct mirror *mirror, struct evhttp_request *request,
                                 struct evkeyvalq *query) {
	const char *text = evhttp_uri_get_query(evhttp_request_get_evhttp_uri(request));
	evhttp_parse_query_str(text ? text : "", query);
	unsigned long screen = take_number(query, "screen");
	struct viewer *viewer = memory_allocate(sizeof *viewer);
	*viewer = (struct viewer){mirror,
	                          request,
	                          (int)CLAMP(screen, 1, MIRROR_MAX_SCREENS) - 1,
	                          take_number(query, "since"),
	                          take_number(query, "status"),
	                          .sender = {take_patches, viewer}};
	timer_init(&viewer->heartbeat, mirror->channel.loop, answer_without_picture, viewer);
	list_append(&mirror->viewers, &viewer->link);
	timer_start(&mirror->soon, 0);
	return viewer;
}

void mirror_serve_frame(struct mirror *mirror, struct evhttp_request *request) {
	struct evkeyvalq query;
	timer_start(&add_viewer(mirror, request, &query)->heartbeat, HEARTBEAT_SECONDS);
	evhttp_clear_headers(&query);
	follow_frames(mirror, true);
	timer_start(&mirror->quiet, QUIET_SECONDS);
}

void mirror_serve_picture(struct mirror *mirror, struct evhttp_request *request) {
	struct evkeyvalq query;
	struct viewer *viewer = add_viewer(mirror, request, &query);
	cJSON *command = make_query("screenshot", viewer, NULL);
	json_set_string(command, "panel", evhttp_find_header(&query, "panel"));
	viewer->wants_file = true;
	viewer->sender.answered = take_file;
	channel_send(&mirror->channel, command, &viewer->sender);
	cJSON_Delete(command);
	evhttp_clear_headers(&query);
}

static int coordinate(const cJSON *box, int index) {
	const cJSON *item = cJSON_GetArrayItem(box, index);
	return cJSON_IsNumber(item) ? item->valueint : 0;
}

static void take_event(void *owner, const cJSON *event) {
	struct mirror *mirror = owner;
	double screen = json_number(event, "screen");
	struct changes *changes =
		&mirror->changes[screen >= 1 && screen <= MIRROR_MAX_SCREENS ? (int)screen - 1 : 0];
	const cJSON *boxes = json_member(event, "boxes"), *box;
	cJSON_ArrayForEach(box, boxes) {
		changes_add(changes, (struct patch){coordinate(box, 0), coordinate(box, 1),
		                                    coordinate(box, 2), coordinate(box, 3)});
	}
	if (!boxes) {
		changes_add_whole(changes);
	}
	timer_start(&mirror->soon, 0);
}

static void take_other_daemon(void *owner) {
	struct mirror *mirror = owner;
	for (int i = 0; i < MIRROR_MAX_SCREENS; i++) {
		changes_add_whole(&mirror->changes[i]);
	}
	mirror->status_serial++;
	timer_start(&mirror->soon, 0);
}

void mirror_set_status(struct mirror *mirror, const char *name, cJSON *value) {
	json_set(mirror->status, name, value);
	mirror->status_serial++;
	timer_start(&mirror->soon, 0);
}

void mirror_init(struct mirror *mirror, struct loop *loop, struct link *link) {
	*mirror =
		(struct mirror){.listener = {take_other_daemon, take_other_daemon, take_event, mirror},
	                    .status = cJSON_CreateObject()};
	channel_init(&mirror->channel, loop, link, IDLE_EVENTS);
	channel_listen(&mirror->channel, &mirror->listener);
	list_init(&mirror->viewers);
	timer_init(&mirror->soon, loop, serve_waiting, mirror);
	timer_init(&mirror->quiet, loop, fall_quiet, mirror);
}

void mirror_finish(struct mirror *mirror) {
	list_for_each(struct viewer, viewer, &mirror->viewers, link) {
		refuse(viewer, HTTP_SERVUNAVAIL, "");
	}
	channel_finish(&mirror->channel);
	timer_finish(&mirror->soon);
	timer_finish(&mirror->quiet);
	cJSON_Delete(mirror->status);
}
