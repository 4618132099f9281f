#include "state/restore.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json_arena.h"
#include "base/log.h"
#include "model/timetable.h"
#include "protocol/color.h"
#include "protocol/decode.h"
#include "protocol/json.h"
#include "scene/lighting.h"
#include "scene/loading.h"
#include "scene/painting.h"
#include "scene/update.h"
#include "state/canvas_png.h"
#include "state/line_sum.h"
#include "state/upgrade.h"

struct restore {
	struct scene *scene;
	const struct declaration *scene_file;
	struct worker *decoder;
	int folder;
	struct manifest manifest;
	struct restored *result;
	bool checks_lines;     /* The scene's file is damaged, so each line has to prove itself. */
	struct budget scratch; /* For reading a line, which takes several times what its object will. */
	struct error error;
};

static bool malformed(struct restore *restore, const char *what) {
	return error_set(&restore->error, ERROR_BAD_VALUE, NULL, "it has no proper %s", what);
}

static bool read_part(struct restore *restore, const struct part *part, struct buffer *out) {
	if (folder_read_part(restore->folder, part->name, out)) {
		return true;
	}
	int cause = errno;
	error_set(&restore->error, ERROR_IO, NULL, "%s: %s", part->name,
	          cause == EBADMSG ? "its bytes have changed" : strerror(cause));
	errno = cause;
	return false;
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

/* A band that is damaged leaves the canvas's base in its place. */
static bool restore_pixels(struct restore *restore, struct view *view, struct buffer *file) {
	const struct canvas_parts *parts = &restore->manifest.canvases[view->index];
	struct box whole = {0};
	int rows = CANVAS_LEAST_BAND_ROWS; /* All bands but the last have the same. */
	bool all = true;
	for (int i = 0; i < parts->count; i++) {
		struct surface band = {0};
		buffer_truncate(file, 0);
		bool sound = read_part(restore, &parts->bands[i], file) &&
		             canvas_png_decode(&band, file, &restore->error);
		rows = sound && i < parts->count - 1 ? band.area.y1 : rows;
		band.area.y0 += i * rows;
		band.area.y1 += i * rows;
		all &= sound && (painting_restore_pixels(view, &band) || error_no_memory(&restore->error));
		whole = box_union(whole, band.area);
		free(band.pixels);
	}
	if (all && box_equal(whole, view->canvas.surface.area)) {
		restore->result->canvases[view->index] = *parts;
	}
	return all;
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
	if (record_op(record) == OP_PAGE) {
		return timetable_check(record, &restore->error) &&
		       scene_set_page(restore->scene, record, &restore->error);
	}
	if (record_op(record) == OP_SHOW && !record_find(record, F_VISIT)) {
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

static bool add_subject(struct restore *restore, struct declaration *declaration, const char *key,
                        const cJSON *line) {
	struct subject *subject =
		declaration_subject(declaration, restore->scene->resources.budget, key);
	if (subject) {
		subject_clear(subject);
	}
	return (subject && subject_decode(subject, json_member(line, "fields"))) ||
	       error_no_memory(&restore->error);
}

static bool restore_declared(struct restore *restore, const cJSON *line) {
	const char *key = json_string(line, "declared"), *owner = json_string(line, "owner");
	if (!owner || strlen(key) >= SUBJECT_KEY_BYTES) {
		return malformed(restore, "declaration");
	}
	struct declaration *declaration = scene_declaration(restore->scene, owner);
	if (!declaration) {
		return error_no_memory(&restore->error);
	}
	declaration->abandoned |= *owner && cJSON_IsTrue(json_member(line, "held"));
	if (strcmp(key, ops[OP_SHOW].name) != 0 && strcmp(key, ops[OP_DISPLAY].name) != 0) {
		return add_subject(restore, declaration, key, line);
	}
	/* Format 2 had one of each for all the screens. */
	bool added = true;
	scene_for_each_view(view, restore->scene) {
		char own_key[SUBJECT_KEY_BYTES];
		snprintf(own_key, sizeof own_key, "%s %d", key, view->index + 1);
		added = added && add_subject(restore, declaration, own_key, line);
	}
	return added;
}

/* The next save writes it again, for a start that has that screen. */
static bool keep_for_absent_screen(struct restore *restore, cJSON *line) {
	double screen = json_number(line, "screen");
	if (!(screen > restore->scene->view_count && screen <= MAX_SCREENS)) {
		return malformed(restore, "screen");
	}
	if (json_member(line, "canvas")) {
		restore->result->canvases[(int)screen - 1] = restore->manifest.canvases[(int)screen - 1];
	}
	cJSON_DeleteItemFromObjectCaseSensitive(line, "crc");
	const char *text = cJSON_PrintUnformatted(line);
	struct buffer *out = &restore->result->absent_screens;
	size_t start = out->length;
	if (text) {
		buffer_append(out, text, strlen(text) - 1);
		line_sum_close(out, start);
	}
	return (text && !out->failed) || error_no_memory(&restore->error);
}

/* Format 1 does not say what the file painted, so none of it can be taken for an edit. */
static bool scene_file_repaints(const struct restore *restore) {
	const struct declaration *saved = index_find(&restore->scene->declarations, OWNER_SCENE_FILE);
	return restore->scene_file && restore->manifest.format > 1 &&
	       !subjects_equal(declaration_find(saved, SUBJECT_CANVAS, NULL),
	                       declaration_find(restore->scene_file, SUBJECT_CANVAS, NULL));
}

static bool restore_json(struct restore *restore, cJSON *line, struct buffer *scratch) {
	upgrade_line(line, restore->manifest.format);
	if (json_string(line, "declared")) {
		return restore_declared(restore, line);
	}
	const cJSON *canvas = json_member(line, "canvas");
	if (canvas && scene_file_repaints(restore)) {
		return true;
	}
	struct view *view = view_of(restore, line);
	return !view                          ? keep_for_absent_screen(restore, line)
	       : canvas                       ? restore_canvas(restore, view, canvas, scratch)
	       : json_member(line, "command") ? restore_command(restore, view, line, scratch)
	                                      : restore_named_image(restore, line);
}

static bool restore_line(struct restore *restore, const char *text, size_t length) {
	if (restore->checks_lines && !line_sum_matches(text, length)) {
		return error_set(&restore->error, ERROR_IO, NULL, "its bytes have changed");
	}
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
			restore->result->error = restore->error;
			all = false;
		}
		text += length + (newline != NULL);
	}
	return all;
}

/* From format 3 on, a file that has changed is read all the same. */
static bool read_lines(struct restore *restore, struct buffer *lines) {
	if (read_part(restore, &restore->manifest.scene, lines)) {
		return true;
	}
	restore->checks_lines = errno == EBADMSG && restore->manifest.format >= 3 && lines->length;
	return restore->checks_lines;
}

/* Whoever held a declaration when it was saved is not connected now. */
static void abandon_declarations(struct scene *scene) {
	index_for_each(struct declaration, declaration, &scene->declarations) {
		scene_set_abandoned(scene, declaration, declaration->abandoned);
	}
}

/* A scene that was within this limit once must come back, whatever order its objects come in. */
static bool restore_within_limit(struct restore *restore, const struct buffer *lines) {
	struct budget *budget = restore->scene->resources.budget;
	size_t limit = budget->limit_bytes;
	if (restore->manifest.memory_bytes <= (double)limit) {
		budget->limit_bytes += MIN(limit, SIZE_MAX - limit);
	}
	scene_remove_all(restore->scene);
	bool all = restore_lines(restore, lines) && !restore->checks_lines;
	abandon_declarations(restore->scene);
	budget->limit_bytes = limit;
	if (budget->used_bytes > limit) {
		budget_drop_caches(budget);
	}
	return all;
}

void restore_scene(struct restored *restored, struct scene *scene, struct worker *decoder,
                   int folder, const struct declaration *scene_file) {
	*restored = (struct restored){RESTORED_NOTHING};
	struct restore restore = {scene, scene_file, decoder, folder, .result = restored};
	budget_init(&restore.scratch, SIZE_MAX);
	struct buffer lines = {0};
	bool has_manifest = manifest_read(&restore.manifest, folder, &restore.scratch, &restore.error);
	bool has_lines = has_manifest && read_lines(&restore, &lines);
	restored->error = restore.error;
	if (has_lines) {
		restored->format = restore.manifest.format;
		restored->outcome = restore_within_limit(&restore, &lines) ? RESTORED_ALL : RESTORED_SOME;
	} else if (!has_manifest && restore.error.code == ERROR_NOT_FOUND &&
	           !folder_has_parts(folder)) {
		restored->outcome = RESTORED_ALL;
	}
	buffer_finish(&lines);
	manifest_finish(&restore.manifest);
}
