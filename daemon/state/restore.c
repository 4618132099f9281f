#include "state/restore.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/json_arena.h"
#include "base/log.h"
#include "protocol/color.h"
#include "protocol/decode.h"
#include "protocol/json.h"
#include "scene/lighting.h"
#include "scene/loading.h"
#include "scene/painting.h"
#include "scene/update.h"
#include "state/canvas_png.h"
#include "state/manifest.h"

struct restore {
	struct scene *scene;
	struct baseline *baseline;
	struct worker *decoder;
	int folder;
	struct manifest manifest;
	struct canvas_parts *canvases;
	struct budget scratch; /* For reading a line, which takes several times what its object will. */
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

static bool restore_pixels(struct restore *restore, struct view *view, struct buffer *file) {
	const struct canvas_parts *parts = &restore->manifest.canvases[view->index];
	struct box whole = {0};
	bool placed = true;
	for (int i = 0; placed && i < parts->count; i++) {
		struct surface band = {0};
		buffer_truncate(file, 0);
		placed = read_part(restore, &parts->bands[i], file) &&
		         canvas_png_decode(&band, file, &restore->error);
		band.area.y0 += whole.y1;
		band.area.y1 += whole.y1;
		placed =
			placed && (painting_restore_pixels(view, &band) || error_no_memory(&restore->error));
		whole = box_union(whole, band.area);
		free(band.pixels);
	}
	if (placed && box_equal(whole, view->canvas.surface.area)) {
		restore->canvases[view->index] = *parts;
	}
	return placed;
}

/* NULL for a screen that this daemon does not have. */
static struct view *view_of(const struct restore *restore, const cJSON *line) {
	scene_for_each_view(view, restore->scene) {
		if (view->index + 1 == fmax(json_number(line, "screen"), 1)) {
			return view;
		}
	}
	return NULL;
}

static bool restore_canvas(struct restore *restore, struct view *view, const cJSON *canvas,
                           struct buffer *scratch) {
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
	painting_restore_base(view, color | OPAQUE_BLACK, base ? record_in(scratch) : NULL,
	                      cJSON_IsTrue(json_member(canvas, "blank")));
	return restore_pixels(restore, view, scratch);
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
	double then = scene_steady_time(scene, restore->manifest.saved_at);
	then = isinf(then) ? scene_now(scene) : then;
	struct update update = {record, image, &restore->error, &(struct error){0}};
	enum progress progress;
	while ((progress = scene_restore_node(scene, &update, then, json_number(line, "renewed"))) ==
	       PROGRESS_WAIT) {
		worker_drain(restore->decoder);
	}
	image_unref(image);
	return progress == PROGRESS_DONE;
}

static bool restore_command(struct restore *restore, struct view *view, const cJSON *line,
                            struct buffer *scratch) {
	if (!record_decode(scratch, json_member(line, "command"), &restore->error)) {
		return false;
	}
	const struct record *record = record_in(scratch);
	if (record_op(record) == OP_THEME) {
		return scene_set_theme(restore->scene, record, &restore->error);
	}
	if (record_op(record) == OP_SHOW) {
		scene_show(restore->scene, view, record);
		return true;
	}
	if (record_op(record) == OP_DISPLAY) {
		lighting_set(restore->scene, view, record);
		if (json_member(line, "dark")) {
			lighting_limit_darkness(restore->scene, view, json_number(line, "dark"));
		}
		return true;
	}
	return record_is(record, OP_IS_OBJECT) && record_find(record, F_ID)
	           ? restore_object(restore, record, line)
	           : malformed(restore, "command");
}

static bool restore_json(struct restore *restore, cJSON *line, struct buffer *scratch) {
	struct baseline *baseline = restore->baseline;
	if (json_string(line, "baseline")) {
		return !baseline || baseline_compare(baseline, restore->scene->resources.budget, line) ||
		       error_no_memory(&restore->error);
	}
	struct view *view = view_of(restore, line);
	if (!view || (baseline && !baseline_filter(baseline, line))) {
		return true;
	}
	return json_member(line, "canvas")
	           ? restore_canvas(restore, view, json_member(line, "canvas"), scratch)
	       : json_member(line, "command") ? restore_command(restore, view, line, scratch)
	                                      : restore_named_image(restore, line);
}

static bool restore_line(struct restore *restore, const char *text, size_t length) {
	struct json_arena arena;
	json_arena_open(&arena, &restore->scratch);
	struct buffer scratch = {0};
	cJSON *line = json_parse(text, length, NULL, &restore->error);
	if (!line && arena.exhausted) {
		error_no_memory(&restore->error);
	}
	bool restored = line && restore_json(restore, line, &scratch);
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
	bool sound = true;
	for (int i = 0; i < MAX_SCREENS; i++) {
		for (int band = 0; sound && band < manifest->canvases[i].count; band++) {
			buffer_truncate(lines, 0);
			sound = read_part(restore, &manifest->canvases[i].bands[band], lines);
		}
	}
	for (size_t i = 0; sound && i < manifest->image_count; i++) {
		buffer_truncate(lines, 0);
		sound = read_part(restore, &manifest->images[i].part, lines);
	}
	buffer_finish(lines);
	return sound && read_part(restore, &manifest->scene, lines);
}

/* A scene that was within this limit once must come back, whatever order its objects come in. */
static bool restore_within_limit(struct restore *restore, const struct buffer *lines) {
	struct budget *budget = restore->scene->resources.budget;
	size_t limit = budget->limit_bytes;
	if (restore->manifest.memory_bytes <= (double)limit) {
		budget->limit_bytes += MIN(limit, SIZE_MAX - limit);
	}
	/* Format 1 does not say what the file had, so none of it can be taken for an edit. */
	restore->baseline = restore->manifest.format == 1 ? NULL : restore->baseline;
	bool all = restore_lines(restore, lines);
	budget->limit_bytes = limit;
	if (budget->used_bytes > limit) {
		budget_drop_caches(budget);
	}
	return all;
}

enum restore_outcome restore_scene(struct scene *scene, struct worker *decoder, int folder,
                                   struct baseline *baseline,
                                   struct canvas_parts canvases[MAX_SCREENS], struct error *error) {
	struct restore restore = {scene, baseline, decoder, folder, .canvases = canvases};
	budget_init(&restore.scratch, SIZE_MAX);
	struct buffer lines = {0};
	enum restore_outcome outcome = RESTORED_NOTHING;
	if (!manifest_read(&restore.manifest, folder, &restore.scratch, &restore.error)) {
		outcome = restore.error.code == ERROR_NOT_FOUND && !folder_has_parts(folder)
		              ? RESTORED_ALL
		              : RESTORED_NOTHING;
	} else if (check_parts(&restore, &lines)) {
		outcome = restore_within_limit(&restore, &lines) ? RESTORED_ALL : RESTORED_SOME;
	}
	*error = restore.error;
	buffer_finish(&lines);
	manifest_finish(&restore.manifest);
	return outcome;
}
