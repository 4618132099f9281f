/* get, list and dump. */

#include <fnmatch.h>

#include "base/clock.h"
#include "commands/call.h"
#include "protocol/encode.h"
#include "protocol/json_writer.h"
#include "scene/scene.h"

static double to_milliseconds(double seconds) {
	return seconds < 1e12 ? ceil(seconds * 1000) / 1000 : seconds;
}

static void put_command(struct buffer *out, const char *key, const struct object *object,
                        bool with_age, double now) {
	json_open(out, key, '{');
	object_encode_members(out, object, now);
	if (object->image) {
		json_put_base64(out, "data", object->image->bytes, object->image->length);
	}
	if (with_age) {
		json_put_number(
			out, "age",
			fmax(to_milliseconds(object_age(object, now)), record_number(object->record, F_TTL)));
	}
	json_close(out, '}');
}

static void put_bounds(struct buffer *out, struct box box) {
	box = box_empty(box) ? (struct box){0} : box;
	json_open(out, "bounds", '[');
	json_put_number(out, NULL, box.x0);
	json_put_number(out, NULL, box.y0);
	json_put_number(out, NULL, box_width(box));
	json_put_number(out, NULL, box_height(box));
	json_close(out, ']');
}

static enum progress run_get(struct call *call) {
	enum progress progress = call_settle(call);
	if (progress != PROGRESS_DONE) {
		return progress;
	}
	const struct object *object =
		scene_require(call->scene, record_text(call->record, F_ID), &call->error);
	if (!object) {
		return PROGRESS_FAILED;
	}
	double now = clock_now();
	put_command(call->results, "object", object, false, now);
	json_put_boolean(call->results, "stale", object->stale);
	json_put_number(call->results, "age", to_milliseconds(object_age(object, now)));
	put_bounds(call->results, box_empty(object->tile) ? object->drawing.bounds : object->tile);
	return PROGRESS_DONE;
}

static void catch_up_on_expiry(struct scene *scene) {
	double now = clock_now();
	if (now >= scene->next_expiry) {
		scene_advance(scene, now, false);
	}
}

static enum progress run_list(struct call *call) {
	catch_up_on_expiry(call->scene);
	const char *glob = record_text(call->record, F_MATCH);
	json_open(call->results, "ids", '[');
	list_for_each(struct object, object, &call->scene->objects, link) {
		if (!glob || fnmatch(glob, object->id, 0) == 0) {
			json_put_string(call->results, NULL, object->id);
		}
	}
	json_close(call->results, ']');
	return PROGRESS_DONE;
}

static void put_load(struct buffer *out, const struct named_image *entry) {
	json_open(out, NULL, '{');
	json_put_string(out, "op", "load");
	json_put_string(out, "name", entry->name);
	if (image_is_raw(entry->image)) {
		json_put_string(out, "format", fields[F_RAW_FORMAT].keywords[entry->image->format]);
		json_put_number(out, "w", entry->image->width);
		json_put_number(out, "h", entry->image->height);
	}
	json_put_base64(out, "data", entry->image->bytes, entry->image->length);
	json_close(out, '}');
}

static void begin_dump(struct call *call, const struct index *images) {
	struct scene *scene = call->scene;
	json_open(call->results, "commands", '[');
	if (scene->theme) {
		record_encode(call->results, NULL, scene->theme);
	}
	for (size_t i = 0; i < images->count; i++) {
		put_load(call->results, images->entries[i].item);
	}
}

static void end_dump(struct call *call, const struct index *images) {
	struct buffer *out = call->results;
	for (size_t i = 0; i < images->count; i++) {
		const struct named_image *entry = images->entries[i].item;
		if (entry->unloaded) {
			json_open(out, NULL, '{');
			json_put_string(out, "op", "unload");
			json_put_string(out, "name", entry->name);
			json_close(out, '}');
		}
	}
	if (pages_were_chosen(&call->scene->pages)) {
		pages_encode(out, NULL, &call->scene->pages);
	}
	json_close(out, ']');
}

/* A long dump takes turns, and keeps the floor, so the object that it stopped at is still there. */
static enum progress run_dump(struct call *call) {
	struct scene *scene = call->scene;
	struct buffer *out = call->results;
	const struct index *images = record_boolean(call->record, F_IMAGES)
	                                 ? &scene->resources.named_images.by_name
	                                 : &(struct index){0};
	if (!call->cursor) {
		catch_up_on_expiry(scene);
		scene_sweep_images(scene);
		begin_dump(call, images);
		call->cursor = scene->objects.next;
	}
	while (call->cursor != &scene->objects && !out->failed) {
		const struct object *object = CONTAINER_OF(call->cursor, struct object, link);
		double now = clock_now();
		put_command(out, NULL, object, object->stale, now);
		call->cursor = call->cursor->next;
		if (now > call->deadline) {
			return PROGRESS_MORE;
		}
	}
	end_dump(call, images);
	return PROGRESS_DONE;
}

const struct handler get_handler = {.run = run_get};
const struct handler list_handler = {.run = run_list};
const struct handler dump_handler = {.run = run_dump};
