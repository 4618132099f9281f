#include "scene/album.h"

#include <string.h>

#include "protocol/words.h"

/* Visits each image's name that a value holds, until `visit` returns true. */
static bool any_name(const struct value *parent, bool (*visit)(const char *name, const void *data),
                     const void *data) {
	value_for_each(value, parent) {
		bool is_name = value->field == F_NAME || value->field == F_IMAGE;
		bool may_hold_paint = value->kind == VALUE_RECORD ||
		                      (value->kind == VALUE_LIST && value->field == F_POLYGONS);
		if (is_name ? visit(value_text(value), data)
		            : may_hold_paint && any_name(value, visit, data)) {
			return true;
		}
	}
	return false;
}

static bool is_same(const char *name, const void *other) {
	return strcmp(name, other) == 0;
}

bool record_names_image(const struct record *record, const char *name) {
	return any_name(&record->head, is_same, name);
}

static void entry_destroy(struct named_image *entry) {
	image_unref(entry->image);
	budget_free(entry);
}

void album_finish(struct album *album) {
	for (size_t i = 0; i < album->by_name.count; i++) {
		entry_destroy(album->by_name.entries[i].item);
	}
	index_finish(&album->by_name);
}

static struct named_image *add_entry(struct album *album, struct budget *budget, const char *name) {
	size_t bytes = strlen(name) + 1;
	struct named_image *entry = budget_calloc(budget, 1, sizeof *entry + bytes);
	if (entry && !index_add(&album->by_name, budget, memcpy(entry->name, name, bytes), entry)) {
		budget_free(entry);
		return NULL;
	}
	return entry;
}

bool album_put(struct album *album, struct budget *budget, const char *name, struct image *image) {
	struct named_image *entry = index_find(&album->by_name, name);
	if (!entry && !(entry = add_entry(album, budget, name))) {
		return false;
	}
	image_ref(image);
	image_unref(entry->image);
	entry->image = image;
	album->unloaded_count -= entry->unloaded;
	entry->unloaded = false;
	return true;
}

struct image *album_find(const struct album *album, const char *name, const struct record *keeper,
                         const char *field, struct error *error) {
	const struct named_image *entry = index_find(&album->by_name, name);
	if (entry && (!entry->unloaded || (keeper && record_names_image(keeper, name)))) {
		return entry->image;
	}
	struct suggestion suggestion = {.typed = name};
	for (size_t i = 0; i < MIN(album->by_name.count, SUGGESTION_MAX_OFFERS); i++) {
		entry = album->by_name.entries[i].item;
		if (!entry->unloaded) {
			suggestion_offer(&suggestion, entry->name);
		}
	}
	error_set(error, ERROR_NOT_FOUND, field, "no image is loaded as \"%s\"%s", name,
	          suggestion_text(&suggestion, "; use load first"));
	return NULL;
}

bool album_unload(struct album *album, const char *name, struct error *error) {
	if (!album_find(album, name, NULL, "name", error)) {
		return false;
	}
	struct named_image *entry = index_find(&album->by_name, name);
	entry->unloaded = true;
	album->unloaded_count++;
	return true;
}

static bool mark(const char *name, const void *by_name) {
	struct named_image *entry = index_find(by_name, name);
	if (entry) {
		entry->wanted = true;
	}
	return false;
}

void album_mark(struct album *album, const struct record *record) {
	any_name(&record->head, mark, &album->by_name);
}

void album_sweep(struct album *album) {
	for (size_t i = album->by_name.count; i-- > 0;) {
		struct named_image *entry = album->by_name.entries[i].item;
		if (entry->unloaded && !entry->wanted) {
			index_remove(&album->by_name, entry->name);
			entry_destroy(entry);
			album->unloaded_count--;
		} else {
			entry->wanted = false;
		}
	}
}
