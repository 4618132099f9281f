/* The player: it decodes while its object is in sight, and tries a URL again until it works. */

#include "client/media/video.h"

#include <math.h>
#include <poll.h>
#include <sys/stat.h>

#include "client/media/video/camera.h"
#include "client/media/video/decoder.h"
#include "client/media/video/output.h"
#include "client/media/video/pace.h"
#include "protocol/macros.h"

#define SILENCE_SECONDS 15
#define FIRST_RETRY_SECONDS 1
#define LAST_RETRY_SECONDS 30
/* Cameras lock an account after a few failed logins. */
#define LOGIN_RETRY_FACTOR 10
/* A recording that was hidden this near its start begins anew. */
#define REWIND_SECONDS 2
/* A frozen HLS playlist still gives its last three segments, which may last this long. */
#define REPLAY_SECONDS 30

static const char silence[] = "no picture comes";

struct player {
	const struct video_request *request;
	struct address address;
	struct video_output output;
	struct video_format format;
	struct camera camera;
	struct decoder decoder;
	struct decoder_options options; /* Of the latest decoder. */

	bool probed;
	bool is_recording; /* It has an end, and can be played from any point. */
	bool works;        /* It has given a picture since it last failed. */
	bool holding;      /* No frame is awaited: the one on show is right. */
	bool done, refused;
	const char *cause; /* Why the attempt that is under way has failed, or NULL. */
	double position;   /* Where a recording goes on. */
	double retry_seconds;
};

/* A hidden video still gets one frame, so that its faults are known before it is needed. */
static bool is_wanted(const struct player *player) {
	return player->output.in_sight || !player->works;
}

static bool can_go_on(const struct player *player) {
	return !player->cause && !player->refused && !player->done;
}

static void attend_camera(struct player *player, bool has_come, bool can_feed) {
	struct camera *camera = &player->camera;
	if (can_feed) {
		camera_feed(camera, player->decoder.ffmpeg.input);
	}
	if (has_come && !camera_receive(camera)) {
		player->cause = camera_close(camera) ?: "the stream ended";
	} else if (link_clock_seconds() >= camera->heard_at + SILENCE_SECONDS) {
		player->cause = silence;
	}
}

/*
 * Waits once for `fd`, which may be -1, for the deadline, or for anything from the daemon or the
 * camera, and deals with those two. Returns whether `fd` can be read.
 */
static bool attend(struct player *player, int fd, double deadline) {
	struct video_output *output = &player->output;
	const struct camera *camera = &player->camera;
	bool has_camera = camera->receiver.pid;
	bool healthy =
		player->works && player->holding && (!has_camera || camera->heard_at > output->sent_at);
	double due = video_output_due(output, healthy);
	struct pollfd fds[] = {
		{fd, POLLIN},
		{output->link->fd, POLLIN},
		{has_camera ? camera->receiver.output : -1, POLLIN},
		{camera_has_unsent(camera) ? player->decoder.ffmpeg.input : -1, POLLOUT},
	};
	if (has_camera) {
		deadline = MIN(deadline, camera->heard_at + SILENCE_SECONDS);
	}
	poll(fds, ARRAY_LENGTH(fds), link_milliseconds_until(MIN(deadline, due)));
	if (fds[1].revents) {
		video_output_receive(output);
	} else if (link_clock_seconds() >= due) {
		player->refused |= !video_output_renew(output);
	}
	if (has_camera) {
		attend_camera(player, fds[2].revents, fds[3].revents);
	}
	return fds[0].revents;
}

/* False if the video was hidden or has failed before then. */
static bool hold_until(struct player *player, double deadline) {
	player->holding = true;
	while (can_go_on(player) && is_wanted(player) && link_clock_seconds() < deadline) {
		attend(player, -1, deadline);
	}
	player->holding = false;
	return can_go_on(player) && is_wanted(player);
}

/* Reads once from the decoder, into the output's free buffer. */
static enum decoder_progress read_some(struct player *player) {
	struct decoder *decoder = &player->decoder;
	uint32_t *pixels = NULL;
	if (decoder->width &&
	    !(pixels = video_output_begin(&player->output, decoder->width, decoder->height))) {
		player->refused = true;
		return DECODER_MORE;
	}
	return decoder_read(decoder, pixels);
}

/* DECODER_MORE means that the video was hidden or has failed first. */
static enum decoder_progress await_frame(struct player *player) {
	double deadline = link_clock_seconds() + SILENCE_SECONDS;
	enum decoder_progress progress = DECODER_MORE;
	while (progress == DECODER_MORE && can_go_on(player) && is_wanted(player)) {
		if (attend(player, player->decoder.fd, deadline)) {
			progress = read_some(player);
		} else if (link_clock_seconds() >= deadline) {
			player->cause = silence;
		}
	}
	return progress;
}

static void set_trouble(struct player *player, const char *cause) {
	if (cause == player->output.trouble) {
		return;
	}
	if (!player->request->tell_state) {
		report(STATUS_DONE, "%s: %s", player->address.name, cause ?: "the picture is back");
	} else if (cause) {
		player->request->tell_state(cause);
	}
	player->refused |= !video_output_set_trouble(&player->output, cause);
}

/* A stream that has stalled may only be giving its last frames again, and must first outlast them.
 */
static void show_frame(struct player *player, double time) {
	bool may_replay = player->output.trouble == silence &&
	                  player->address.kind == ADDRESS_FETCHED && !player->is_recording &&
	                  !player->format.is_jpeg;
	bool recovers = !player->works && (!may_replay || time > REPLAY_SECONDS);
	if (recovers) {
		set_trouble(player, NULL);
		player->works = true;
		player->retry_seconds = 0;
	}
	player->refused |= !video_output_show(&player->output);
	if (recovers && !player->refused && player->request->tell_state) {
		player->request->tell_state(NULL);
	}
	player->done |= player->request->length == VIDEO_FIRST_FRAME;
}

static void tell_end(struct player *player) {
	player->position = 0;
	if (player->request->length == VIDEO_TO_END) {
		player->done = true;
	} else if (player->address.kind != ADDRESS_CAMERA) {
		player->refused |= !video_output_end(&player->output);
	}
}

/* Shows the decoder's frames until they end, or the video is hidden or fails. */
static void play_frames(struct player *player, const struct decoder_options *options) {
	const struct video_format *format = &player->format;
	/* A camera sets the speed itself, and an MJPEG camera's times are made up. */
	bool paced =
		player->address.kind != ADDRESS_CAMERA && (player->is_recording || !format->is_jpeg);
	struct pace pace = {player->is_recording, options->start > 0};
	double lap_start = -options->start; /* The time at which the recording last began. */
	enum decoder_progress progress;
	while ((progress = await_frame(player)) == DECODER_FRAME) {
		double due = pace_next(&pace, decoder_take_time(&player->decoder), link_clock_seconds());
		if (paced && !hold_until(player, due)) {
			break;
		}
		if (options->loop && pace.time + pace.gap / 2 >= lap_start + format->seconds) {
			lap_start = pace.time;
			tell_end(player);
		}
		show_frame(player, pace.time);
	}
	const char *cause = ffmpeg_stop(&player->decoder.ffmpeg);
	if (progress == DECODER_END && !pace.started && options->start == 0) {
		player->cause = player->cause ?: cause ?: "it has no picture";
		return;
	}
	/* The last frame has its time too, and a single picture is not fetched without pause. */
	double end = format->seconds > 0 ? MIN(lap_start + format->seconds, pace.time + SILENCE_SECONDS)
	                                 : MAX(pace.time + pace.gap, FIRST_RETRY_SECONDS);
	if (progress == DECODER_END && hold_until(player, pace.origin + (paced ? end : 1))) {
		tell_end(player);
	} else if (player->is_recording && pace.started) {
		double played = link_clock_seconds() - pace.origin;
		player->position = MIN(played, pace.time) - lap_start;
	}
}

/* A pipe or a device gives its bytes only once, so it is not probed. */
static const char *probe(struct player *player) {
	const struct address *address = &player->address;
	struct stat status;
	if (address->kind == ADDRESS_FILE && stat(address->path, &status) == 0 &&
	    !S_ISREG(status.st_mode)) {
		return NULL;
	}
	struct ffmpeg_call call;
	ffmpeg_call_init(&call, "ffprobe");
	if (address->kind == ADDRESS_CAMERA) {
		camera_write_file(&player->camera, &call.input);
		ffmpeg_call_add(&call, "-f", "matroska", "-i", "pipe:0");
	} else if (address->kind == ADDRESS_FETCHED) {
		ffmpeg_call_add(&call, "-analyzeduration", "1");
		ffmpeg_call_read(&call, address, "option analyzeduration 200000\n");
	} else {
		ffmpeg_call_read(&call, address, "");
	}
	const char *cause = video_format_probe(&player->format, &call);
	/* A list hides a URL's length. A bit rate is known where the file has an index, as MP4 has. */
	player->is_recording = address->kind == ADDRESS_FILE ||
	                       (address->kind == ADDRESS_FETCHED && player->format.has_bit_rate);
	return cause;
}

/* Opens a camera, and learns the video's format, unless that has been done. */
static void prepare(struct player *player) {
	if (player->address.kind == ADDRESS_CAMERA && !player->camera.receiver.pid) {
		player->cause = camera_open(&player->camera, &player->address);
		while (can_go_on(player) && !player->camera.frame_count) {
			attend(player, -1, INFINITY);
		}
	}
	if (can_go_on(player) && !player->probed) {
		player->cause = probe(player);
		player->probed = !player->cause;
	}
}

static void decode(struct player *player) {
	const struct video_format *format = &player->format;
	bool resumes = player->output.has_frame && player->position >= REWIND_SECONDS;
	struct decoder_options options = {
		&player->address,
		format,
		.start = resumes ? player->position : 0,
		.loop = player->address.kind == ADDRESS_FILE && format->seconds > 0 && format->rewinds &&
	            !resumes && player->request->length == VIDEO_LOOP,
	};
	video_output_measure(&player->output, &options.width, &options.height);
	if (options.width != player->options.width || options.height != player->options.height) {
		ffmpeg_stop(&player->decoder.ffmpeg);
	}
	player->options = options;
	if (player->decoder.ffmpeg.pid ||
	    !(player->cause = decoder_start(&player->decoder, &options))) {
		camera_set_feeding(&player->camera, player->address.kind == ADDRESS_CAMERA);
		play_frames(player, &options);
		camera_set_feeding(&player->camera, false);
	}
}

/*
 * A live picture is taken down, so that an old one never passes for the present. ffmpeg takes long
 * to start, so a camera's next decoder starts now, and waits for its input.
 */
static void await_sight(struct player *player) {
	if (is_wanted(player)) {
		return;
	}
	if (!player->is_recording && player->output.has_frame) {
		player->refused |= !video_output_clear(&player->output);
	}
	if (player->camera.receiver.pid) {
		player->cause = decoder_start(&player->decoder, &player->options);
	}
	player->holding = true;
	while (can_go_on(player) && !is_wanted(player)) {
		attend(player, -1, INFINITY);
	}
	player->holding = false;
}

/* The wait doubles with each failure. Coming into sight ends it, unless the login was refused. */
static void await_retry(struct player *player) {
	bool login = player->cause == ffmpeg_login_refused;
	ffmpeg_stop(&player->decoder.ffmpeg);
	camera_close(&player->camera);
	set_trouble(player, player->cause);
	player->cause = NULL;
	player->works = player->probed = false;
	player->retry_seconds =
		CLAMP(2 * player->retry_seconds, FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS);
	double deadline =
		link_clock_seconds() + player->retry_seconds * (login ? LOGIN_RETRY_FACTOR : 1);
	while (can_go_on(player) && link_clock_seconds() < deadline) {
		bool was_hidden = !player->output.in_sight;
		attend(player, -1, deadline);
		if (was_hidden && player->output.in_sight && !login) {
			break;
		}
	}
}

static void play_address(struct player *player) {
	bool retries = player->address.kind != ADDRESS_FILE && player->request->length == VIDEO_LOOP;
	player->refused = !video_output_renew(&player->output);
	while (can_go_on(player)) {
		await_sight(player);
		if (can_go_on(player)) {
			prepare(player);
		}
		if (can_go_on(player)) {
			decode(player);
		}
		if (player->cause && retries && player->cause != ffmpeg_missing) {
			await_retry(player);
		}
	}
	ffmpeg_stop(&player->decoder.ffmpeg);
	camera_close(&player->camera);
	if (player->cause && !player->refused) {
		player->refused = !fault_at(player->output.fault, 0, "%s", player->cause);
	}
}

/* The program that writes them sets the speed, so they are read while hidden too. */
static void play_raw(struct player *player) {
	struct decoder *decoder = &player->decoder;
	decoder_init_raw(decoder, player->request->width, player->request->height);
	unsigned long frames = 0;
	enum decoder_progress progress;
	while (can_go_on(player) && (progress = read_some(player)) != DECODER_END) {
		if (progress == DECODER_FRAME) {
			frames++;
			show_frame(player, 0);
		}
	}
	if (can_go_on(player) && decoder->filled) {
		player->refused = !fault_at(player->output.fault, 0,
		                            "the input ended inside frame %lu: is its size %dx%d?",
		                            frames + 1, decoder->width, decoder->height);
	}
}

bool video_play(struct link *link, const struct video_request *request, struct fault *fault) {
	struct player player = {request, .output = {link, request, fault}};
	address_init(&player.address, request->source);
	if (request->width) {
		play_raw(&player);
	} else {
		play_address(&player);
	}
	video_output_finish(&player.output);
	return !player.refused;
}
