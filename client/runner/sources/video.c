/* A video's file= or url=, which plays for as long as its line is there. */

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/media/video/address.h"
#include "client/runner/base/memory.h"
#include "client/runner/sources/video_process.h"
#include "protocol/json.h"

struct video_source {
	struct source source;
	struct video_process player;
	struct watch *watch;
	bool replaced; /* The player was stopped because its file has new contents. */
};

static const char *place_of(const cJSON *settings) {
	return json_string(settings, "file") ?: json_string(settings, "url");
}

static bool claims(const cJSON *settings, const char *op) {
	return op && strcmp(op, "video") == 0 &&
	       (json_member(settings, "file") || json_member(settings, "url"));
}

static bool check(const cJSON *settings, struct fault *fault) {
	static const char *const unused[] = {"header", "token", "ca", "shuffle"};
	struct stat status;
	if (stat(place_of(settings) ?: "", &status) == 0 && S_ISDIR(status.st_mode)) {
		return fault_at(fault, 0, "a folder is shown by image, which plays its videos too");
	}
	for (size_t i = 0; i < ARRAY_LENGTH(unused); i++) {
		if (json_member(settings, unused[i])) {
			return fault_at(fault, 0, "a video takes no %s=", unused[i]);
		}
	}
	return true;
}

static void append_encoded(struct buffer *out, const char *text) {
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		char encoded[4];
		snprintf(encoded, sizeof encoded, isalnum(*c) ? "%c" : "%%%02X", *c);
		buffer_append_text(out, encoded);
	}
}

/* The address with user= and password= in it, which is how ffmpeg takes them. The caller frees it.
 */
static char *write_address(const cJSON *settings) {
	const char *place = place_of(settings), *user = json_string(settings, "user");
	const char *host = user ? strstr(place, "://") : NULL;
	if (!host) {
		return text_copy(place);
	}
	host += strlen("://");
	struct buffer text = {0};
	buffer_append(&text, place, host - place);
	append_encoded(&text, user);
	buffer_append_text(&text, ":");
	append_encoded(&text, json_string(settings, "password") ?: "");
	buffer_append_text(&text, "@");
	buffer_append(&text, host, strlen(host) + 1);
	return memory_check(text.failed ? NULL : text.data);
}

static void ended(struct source *source, const char *cause) {
	struct video_source *video = (struct video_source *)source;
	if (cause && !video->replaced) {
		source_fail(source, cause);
	}
	source_done(source, 0);
}

static void changed(void *owner) {
	struct video_source *video = owner;
	source_start_after(&video->source, 0);
	if (process_is_running(&video->player.process)) {
		video->replaced = true;
		process_stop(&video->player.process, "it was replaced");
	}
}

static void init(struct source *source) {
	struct video_source *video = (struct video_source *)source;
	video_process_init(&video->player, source, ended);
	video->player.troubled = source_fail;
	struct address address;
	address_init(&address, place_of(source->settings));
	if (address.kind == ADDRESS_FILE && !source->all->once) {
		video->watch = watch_create(source->all->watcher, address.path, false, changed, video);
	}
}

static void start(struct source *source) {
	struct video_source *video = (struct video_source *)source;
	char *address = write_address(source->settings);
	video->replaced = false;
	video_process_play(&video->player, address, true);
	free(address);
}

/* A player finds a new daemon, or a new object, by itself. */
static void repeat(struct source *source) {
	if (!source->running) {
		source_start_after(source, 0);
	}
}

static void finish(struct source *source) {
	struct video_source *video = (struct video_source *)source;
	watch_destroy(video->watch);
	process_finish(&video->player.process);
}

const struct source_type video_source = {
	.bytes = sizeof(struct video_source),
	.claims = claims,
	.check = check,
	.init = init,
	.start = start,
	.repeat = repeat,
	.finish = finish,
	.starts_process = true,
	.for_one_object = true,
};
