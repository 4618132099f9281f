#include "state/manifest.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/json_arena.h"
#include "protocol/fields.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"
#include "protocol/words.h"

void manifest_finish(struct manifest *manifest) {
	for (size_t i = 0; i < manifest->image_count; i++) {
		image_unref(manifest->images[i].image);
	}
	budget_free(manifest->images);
	*manifest = (struct manifest){0};
}

static struct manifest_image *add_entry(struct manifest *manifest, struct budget *budget) {
	if (!budget_reserve(budget, &manifest->images, &manifest->image_capacity,
	                    manifest->image_count + 1, sizeof *manifest->images)) {
		return NULL;
	}
	manifest->images[manifest->image_count] = (struct manifest_image){0};
	return &manifest->images[manifest->image_count++];
}

bool manifest_add_image(struct manifest *manifest, struct budget *budget, struct image *image) {
	struct manifest_image *entry = add_entry(manifest, budget);
	if (entry && image_is_raw(image)) {
		*entry = (struct manifest_image){
			.format = image->format, .width = image->width, .height = image->height};
	}
	return entry && (entry->image = image_ref(image));
}

static void encode_image(struct buffer *out, const struct manifest_image *entry) {
	json_open(out, NULL, '{');
	json_put_string(out, "file", entry->part.name);
	if (entry->width) {
		json_put_string(out, "format", fields[F_RAW_FORMAT].keywords[entry->format]);
		json_put_number(out, "w", entry->width);
		json_put_number(out, "h", entry->height);
	}
	json_close(out, '}');
}

void manifest_encode(struct buffer *out, const struct manifest *manifest) {
	json_open(out, NULL, '{');
	json_put_number(out, "format", STATE_FORMAT);
	json_put_number(out, "saved", floor(manifest->saved_at));
	json_put_string(out, "scene", manifest->scene.name);
	json_put_number(out, "memory", manifest->memory_bytes);
	json_open(out, "canvases", '[');
	for (const struct canvas_parts *canvas = manifest->canvases;
	     canvas < manifest->canvases + MAX_SCREENS; canvas++) {
		json_open(out, NULL, '[');
		for (int i = 0; i < canvas->count; i++) {
			json_put_string(out, NULL, canvas->bands[i].name);
		}
		json_close(out, ']');
	}
	json_close(out, ']');
	json_open(out, "images", '[');
	for (size_t i = 0; i < manifest->image_count; i++) {
		encode_image(out, &manifest->images[i]);
	}
	buffer_append_text(out, "]}\n");
}

static bool decode_part(struct part *part, const cJSON *name) {
	return cJSON_IsString(name) && *name->valuestring &&
	       snprintf(part->name, sizeof part->name, "%s", name->valuestring) <
	           (int)sizeof part->name;
}

static bool decode_side(int *side, const cJSON *json) {
	*side = cJSON_IsNumber(json) ? json->valueint : 0;
	return *side > 0 && *side <= LIMIT_COORDINATE;
}

static bool decode_image(struct manifest_image *entry, const cJSON *json) {
	const char *format = json_string(json, "format");
	int index = format ? words_take_any(&format, fields[F_RAW_FORMAT].keywords) : 0;
	entry->format = MAX(index, 0);
	return decode_part(&entry->part, json_member(json, "file")) && index >= 0 &&
	       (!format || (decode_side(&entry->width, json_member(json, "w")) &&
	                    decode_side(&entry->height, json_member(json, "h"))));
}

static bool decode_canvases(struct manifest *manifest, const cJSON *list) {
	if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) > MAX_SCREENS) {
		return false;
	}
	struct canvas_parts *canvas = manifest->canvases;
	for (const cJSON *bands = list->child; bands; bands = bands->next, canvas++) {
		for (const cJSON *band = bands->child; band; band = band->next) {
			if (canvas->count == CANVAS_MAX_BANDS ||
			    !decode_part(&canvas->bands[canvas->count++], band)) {
				return false;
			}
		}
	}
	return true;
}

/* It has one screen, whose canvas is one band or none. */
static bool decode_format_1(struct manifest *manifest, const cJSON *json) {
	const cJSON *canvas = json_member(json, "canvas");
	manifest->canvases[0].count = canvas != NULL;
	return cJSON_GetArraySize(json) == 4 + (canvas != NULL) &&
	       (!canvas || decode_part(manifest->canvases[0].bands, canvas));
}

static bool decode(struct manifest *manifest, const cJSON *json, struct budget *budget,
                   struct error *error) {
	double format = json_number(json, "format");
	if (format > STATE_FORMAT) {
		return error_set(error, ERROR_UNSUPPORTED, NULL,
		                 "it is in format %g, from a later scanoutd; this one reads up to %d",
		                 format, STATE_FORMAT);
	}
	const cJSON *images = json_member(json, "images");
	manifest->format = format >= 1 ? (int)format : 1;
	manifest->saved_at = json_number(json, "saved");
	manifest->memory_bytes = json_number(json, "memory");
	bool sound = format == manifest->format && cJSON_IsArray(images) &&
	             decode_part(&manifest->scene, json_member(json, "scene")) &&
	             (format == 1 ? decode_format_1(manifest, json)
	                          : cJSON_GetArraySize(json) == 6 &&
	                                decode_canvases(manifest, json_member(json, "canvases")));
	for (const cJSON *image = sound ? images->child : NULL; sound && image; image = image->next) {
		struct manifest_image *entry = add_entry(manifest, budget);
		if (!entry) {
			return error_no_memory(error);
		}
		sound = decode_image(entry, image);
	}
	return sound || error_set(error, ERROR_BAD_VALUE, NULL, MANIFEST_NAME " is not a manifest");
}

bool manifest_read(struct manifest *manifest, int folder, struct budget *budget,
                   struct error *error) {
	struct buffer text = {0};
	struct json_arena arena;
	json_arena_open(&arena, budget);
	bool sound = folder_read(folder, MANIFEST_NAME, &text) ||
	             error_set(error, errno == ENOENT ? ERROR_NOT_FOUND : ERROR_IO, NULL,
	                       MANIFEST_NAME ": %s", strerror(errno));
	if (sound) {
		sound = decode(manifest, json_parse(text.data, text.length, NULL, error), budget, error);
	}
	json_arena_close(&arena);
	buffer_finish(&text);
	return sound;
}
