#include "tests/fuzz/rig.h"

#include <event2/event.h>
#include <sanitizer/lsan_interface.h>
#include <string.h>

#include "base/json_arena.h"
#include "base/log.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"
#include "raster/kernels.h"
#include "render/compose.h"
#include "render/refresh.h"

/* Odd, so that every kernel has a tail. */
#define WIDTH 67
#define HEIGHT 45
#define MEMORY_BYTES (16 << 20)

/* What outlives an input: listing the installed fonts takes longer than a hundred of them. */
static struct {
	struct budget budget;
	struct event_base *loop;
	struct worker *worker;
	struct fonts *fonts;
} lasting;

static struct rig *rig_of(struct host *host) {
	return CONTAINER_OF(host, struct rig, host);
}

static const struct display_info *get_display(struct host *host, int screen) {
	return &rig_of(host)->display;
}

static void check_event(void *data, enum event_kind kind, const struct buffer *members) {
	REQUIRE(members->failed || members->length);
}

static void check_answer(void *data, const void *client, const struct buffer *members) {
	REQUIRE(client == &((struct rig *)data)->session.call);
}

static void check_settings(void *data) {
	double brightness = ((struct rig *)data)->view->settings.brightness;
	REQUIRE(!(brightness < 0 || brightness > 1));
}

static void touched(struct host *host) {
}

static void sync_now(struct host *host, int screen, struct waiter *waiter) {
	rig_frame(rig_of(host), 0);
}

static void carry_on(struct host *host, bool keep) {
	rig_of(host)->session.phase = SESSION_ENDING;
	rig_of(host)->session.call.deferred.quit = false;
}

static void handle_stale(void *data, const char *id) {
}

static void handle_clock_jump(void *data) {
	scene_clock_jumped(&((struct rig *)data)->scene);
}

static void handle_decoded(void *data) {
	waiters_release(&((struct rig *)data)->host.awaiting_images, NULL);
}

/* The leak checker cannot follow fontconfig's pointers, which are offsets. */
const char *__lsan_default_suppressions(void) {
	return "leak:libfontconfig";
}

static void start_lasting(void) {
	json_arena_install();
	kernels_select(NULL);
	log_set_level(LEVEL_ERROR);
	budget_init(&lasting.budget, MEMORY_BYTES);
	REQUIRE((lasting.loop = event_base_new()) && (lasting.worker = worker_create(lasting.loop)) &&
	        (lasting.fonts = fonts_create(&lasting.budget)));
}

void rig_init(struct rig *rig) {
	static const struct host_interface interface = {
		.display_info = get_display,
		.scene_changed = touched,
		.sync = sync_now,
		.announce_pages = touched,
		.quit = carry_on,
	};
	static const struct scene_listener listener = {handle_stale, NULL, handle_decoded};
	static const struct interaction_listener people = {check_event, check_answer, check_settings};
	if (!lasting.loop) {
		start_lasting();
	}
	lasting.budget.limit_bytes = MEMORY_BYTES;
	*rig = (struct rig){
		.host = {&interface, &lasting.budget, lasting.worker, &rig->clock, &rig->scene,
	             &rig->interaction},
		.display = {WIDTH, HEIGHT, .output = "headless", .format = "xrgb8888",
	                .pixel_format = FORMAT_XRGB8888},
	};
	static const struct save_outcome no_save;
	rig->host.last_save = &no_save;
	list_init(&rig->host.awaiting_images);
	REQUIRE(scheduler_init(&rig->scheduler, lasting.loop));
	REQUIRE(scene_clock_init(&rig->clock, lasting.loop, handle_clock_jump, rig));
	scene_clock_stop(&rig->clock, 1.8e9);
	REQUIRE(scene_init(&rig->scene, &lasting.budget, &rig->clock, lasting.worker, &listener, rig));
	REQUIRE((rig->view = scene_add_view(&rig->scene)));
	painting_init(&rig->host.paintings[0], rig->view);
	rig->own_fonts = rig->scene.resources.fonts;
	rig->scene.resources.fonts = lasting.fonts;
	REQUIRE(scene_resize(&rig->scene, rig->view, WIDTH, HEIGHT, false));
	REQUIRE(interaction_init(&rig->interaction, &rig->scene, &rig->clock, &rig->scheduler, &people,
	                         rig));
	task_init(&rig->task, &rig->scheduler, NULL);
	session_init(&rig->session, &rig->host, &rig->task);
	rig->session.call.has_client = true;
}

void rig_finish(struct rig *rig) {
	worker_drain(lasting.worker);
	session_finish(&rig->session);
	task_finish(&rig->task);
	interaction_finish(&rig->interaction);
	rig->scene.resources.fonts = rig->own_fonts;
	painting_finish(&rig->host.paintings[0]);
	scene_finish(&rig->scene);
	scene_clock_finish(&rig->clock);
	scheduler_finish(&rig->scheduler);
}

static void check_reply(const struct buffer *reply) {
	REQUIRE(!reply->failed &&
	        memchr(reply->data, '\n', reply->length) == reply->data + reply->length - 1);
	struct budget roomy;
	struct json_arena arena;
	struct error error;
	budget_init(&roomy, SIZE_MAX);
	json_arena_open(&arena, &roomy);
	const cJSON *json = json_parse(reply->data, reply->length, NULL, &error);
	REQUIRE(json ? cJSON_IsBool(cJSON_GetObjectItem(json, "ok")) : error.code == ERROR_LIMIT);
	json_arena_close(&arena);
}

void rig_run(struct rig *rig, const char *line, size_t length) {
	struct session *session = &rig->session;
	uint64_t revision = rig->scene.revision;
	while (session_take(session, line, length) != PROGRESS_DONE) {
		worker_drain(lasting.worker);
	}
	/* With no time at all, whatever can be cut into turns is. */
	while (session_run(session, 0) != PROGRESS_DONE) {
		worker_drain(lasting.worker);
		REQUIRE(!waiter_is_waiting(&session->waiter));
	}
	REQUIRE(session->request.applied || rig->scene.revision == revision);
	const struct buffer *reply = session_reply(session);
	if (reply) {
		check_reply(reply);
	}
	session_next(session);
	session_rest(session);
}

void rig_run_with(struct rig *rig, const char *before, const char *text, const char *after) {
	struct buffer line = {0}, string = {0};
	json_put_string(&string, NULL, text);
	buffer_append_text(&line, before);
	buffer_append(&line, string.data, string.length);
	buffer_append_text(&line, after);
	rig_run(rig, line.data, line.length);
	buffer_finish(&string);
	buffer_finish(&line);
}

void rig_frame(struct rig *rig, double seconds) {
	struct view *view = rig->view;
	scene_clock_advance(&rig->clock, seconds);
	scene_expire(&rig->scene);
	view_advance(view, scene_now(&rig->scene));
	while (view_refresh(view, 0) == PROGRESS_MORE || view_is_decoding(view)) {
		worker_drain(lasting.worker);
	}
	while (view->damage.count) {
		struct bands bands = view_bands(view, view->damage.boxes[--view->damage.count]);
		while (bands_left(&bands)) {
			view_compose(view, bands_take(&bands));
		}
	}
}
