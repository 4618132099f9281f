#include "state/restore.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/json_arena.h"
#include "base/log.h"
#include "protocol/color.h"
#include "protocol/decode.h"
#include "protocol/json.h"
#include "scene/loading.h"
#include "scene/painting.h"
#include "scene/update.h"
#include "state/canvas_png.h"
#include "state/manifest.h"

struct restore {
	struct scene *scene;
	struct view *view;
	struct worker *decoder;
	int folder;
	struct manifest manifest;
	struct part *canvas;
	double wall_time, now;
	struct error error;
};

static bool malformed(struct restore *restore, const char *what) {
	return error_set(&restore->error, ERROR_BAD_VALUE, NULL, "it has no proper %s", what);
}

static bool read_part(struct restore *restore, const struct part *part, struct buffer *out) {
	return folder_read_part(restore->folder, part->name, out) ||
	       error_set(&restore->error, ERROR_IO, NULL, "%s: %s", part->name,
	                 errno == EBADMSG ? "its bytes have changed" : strerror(errno));
}

static struct image *open_image(struct restore *restore, const cJSON *index) {
	const struct manifest *manifest = &restore->manifest;
	if (!cJSON_IsNumber(index) || index->valueint < 0 ||
	    (size_t)index->valueint >= manifest->image_count) {
		malformed(restore, "image");
		return NULL;
	}
	const struct manifest_image *entry = &manifest->images[index->valueint];
	struct images *images = restore->scene->resources.images;
	struct buffer bytes = {0};
	struct image *image = NULL;
	if (read_part(restore, &entry->part, &bytes)) {
		image = entry->width ? image_from_pixels(images, entry->format, entry->width, entry->height,
		                                         bytes.data, bytes.length, &restore->error)
		                     : image_from_file(images, bytes.data, bytes.length, &restore->error);
	}
	buffer_finish(&bytes);
	return image;
}

static bool restore_named_image(struct restore *restore, const cJSON *line) {
	const char *name = json_string(line, "name");
	if (!name || !*name || strlen(name) > LIMIT_NAME_BYTES) {
		return malformed(restore, "name");
	}
	struct scene *scene = restore->scene;
	struct image *image = open_image(restore, json_member(line, "image"));
	bool loaded = image && scene_load(scene, name, image, &restore->error);
	image_unref(image);
	return loaded && (!cJSON_IsTrue(json_member(line, "unloaded")) ||
	                  named_images_unload(&scene->resources.named_images, name, &restore->error));
}

static bool decode_pixels(struct restore *restore, const struct buffer *bytes) {
	struct surface pixels;
	bool placed =
		canvas_png_decode(&pixels, bytes, &restore->error) &&
		(painting_restore_pixels(restore->view, &pixels) || error_no_memory(&restore->error));
	if (placed && box_equal(pixels.area, restore->view->canvas.surface.area)) {
		*restore->canvas = restore->manifest.canvas;
	}
	free(pixels.pixels);
	return placed;
}

static bool restore_canvas(struct restore *restore, const cJSON *canvas, struct buffer *scratch) {
	const char *text = json_string(canvas, "color");
	const cJSON *base = json_member(canvas, "base");
	uint32_t color;
	if (!text || !color_scan(&text, &color)) {
		return malformed(restore, "color");
	}
	if (base && !record_decode(scratch, base, &restore->error)) {
		return false;
	}
	if (base && record_op(record_in(scratch)) != OP_FILL &&
	    record_op(record_in(scratch)) != OP_CLEAR) {
		return malformed(restore, "base");
	}
	painting_restore_base(restore->view, color | OPAQUE_BLACK, base ? record_in(scratch) : NULL,
	                      cJSON_IsTrue(json_member(canvas, "blank")));
	buffer_truncate(scratch, 0);
	const struct part *part = &restore->manifest.canvas;
	return !*part->name || (read_part(restore, part, scratch) && decode_pixels(restore, scratch));
}

/* A time on the wall clock, as a steady time. A board with no battery may be behind it. */
static double past(const struct restore *restore, double wall_time, double unknown) {
	double ago = restore->wall_time - wall_time;
	return ago > -1 && ago < restore->wall_time ? restore->now - fmax(ago, 0) : unknown;
}

static bool restore_object(struct restore *restore, const struct record *record,
                           const cJSON *line) {
	struct scene *scene = restore->scene;
	const cJSON *index = json_member(line, "image");
	struct image *image = index ? open_image(restore, index) : NULL;
	if (index && !image) {
		return false;
	}
	/* As of the save, so that a chart shows the time since as a gap. */
	double then = past(restore, restore->manifest.saved_at, restore->now);
	double renewed_at = past(restore, json_number(line, "renewed"), -INFINITY);
	struct update update = {record, image, &restore->error, &(struct error){0}};
	enum progress progress;
	while ((progress = scene_restore_node(scene, &update, then, renewed_at)) == PROGRESS_WAIT) {
		worker_drain(restore->decoder);
	}
	image_unref(image);
	return progress == PROGRESS_DONE;
}

static bool restore_command(struct restore *restore, const cJSON *line, struct buffer *scratch) {
	if (!record_decode(scratch, json_member(line, "command"), &restore->error)) {
		return false;
	}
	const struct record *record = record_in(scratch);
	if (record_op(record) == OP_THEME) {
		return scene_set_theme(restore->scene, record, &restore->error);
	}
	if (record_op(record) == OP_SHOW) {
		scene_show(restore->scene, restore->view, record);
		return true;
	}
	return record_is(record, OP_IS_OBJECT) && record_find(record, F_ID)
	           ? restore_object(restore, record, line)
	           : malformed(restore, "command");
}

static bool restore_line(struct restore *restore, const char *text, size_t length) {
	struct json_arena arena;
	json_arena_open(&arena, restore->scene->resources.budget);
	struct buffer scratch = {0};
	const cJSON *line = json_parse(text, length, NULL, &restore->error);
	bool restored = false;
	if (!line && arena.exhausted) {
		error_no_memory(&restore->error);
	} else if (line && json_member(line, "canvas")) {
		restored = restore_canvas(restore, json_member(line, "canvas"), &scratch);
	} else if (line) {
		restored = json_member(line, "command") ? restore_command(restore, line, &scratch)
		                                        : restore_named_image(restore, line);
	}
	buffer_finish(&scratch);
	json_arena_close(&arena);
	return restored;
}

static bool restore_lines(struct restore *restore, const struct buffer *lines) {
	bool all = true;
	const char *text = lines->data, *end = text + lines->length;
	for (size_t number = 1; text < end; number++) {
		const char *newline = memchr(text, '\n', end - text);
		size_t length = (newline ? newline : end) - text;
		if (!restore_line(restore, text, length)) {
			log_warning("saved state: left out line %zu of %s: %s", number,
			            restore->manifest.scene.name, restore->error.message);
			all = false;
		}
		text += length + (newline != NULL);
	}
	return all;
}

/* Reads every part once before any is used, so that damaged state changes nothing. */
static bool check_parts(struct restore *restore, struct buffer *lines) {
	const struct manifest *manifest = &restore->manifest;
	bool sound = !*manifest->canvas.name || read_part(restore, &manifest->canvas, lines);
	for (size_t i = 0; sound && i < manifest->image_count; i++) {
		buffer_truncate(lines, 0);
		sound = read_part(restore, &manifest->images[i].part, lines);
	}
	buffer_finish(lines);
	return sound && read_part(restore, &manifest->scene, lines);
}

enum restore_outcome restore_scene(struct scene *scene, struct worker *decoder, int folder,
                                   struct part *canvas, struct error *error) {
	struct restore restore = {.scene = scene,
	                          .view = scene_first_view(scene),
	                          .decoder = decoder,
	                          .folder = folder,
	                          .canvas = canvas,
	                          .wall_time = scene_wall(scene),
	                          .now = scene_now(scene)};
	struct buffer lines = {0};
	enum restore_outcome outcome = RESTORED_NOTHING;
	if (!manifest_read(&restore.manifest, folder, scene->resources.budget, &restore.error)) {
		outcome = restore.error.code == ERROR_NOT_FOUND && !folder_has_parts(folder)
		              ? RESTORED_ALL
		              : RESTORED_NOTHING;
	} else if (check_parts(&restore, &lines)) {
		outcome = restore_lines(&restore, &lines) ? RESTORED_ALL : RESTORED_SOME;
	}
	*error = restore.error;
	buffer_finish(&lines);
	manifest_finish(&restore.manifest);
	return outcome;
}
