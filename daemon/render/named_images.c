#include "render/named_images.h"

#include <string.h>

#include "model/image_names.h"
#include "protocol/words.h"

static void entry_destroy(struct named_image *entry) {
	image_unref(entry->image);
	budget_free(entry);
}

void named_images_finish(struct named_images *names) {
	for (size_t i = 0; i < names->by_name.count; i++) {
		entry_destroy(names->by_name.entries[i].item);
	}
	index_finish(&names->by_name);
}

static struct named_image *add_entry(struct named_images *names, struct budget *budget,
                                     const char *name) {
	size_t bytes = strlen(name) + 1;
	struct named_image *entry = budget_calloc(budget, 1, sizeof *entry + bytes);
	if (entry && !index_add(&names->by_name, budget, memcpy(entry->name, name, bytes), entry)) {
		budget_free(entry);
		return NULL;
	}
	return entry;
}

bool named_images_put(struct named_images *names, struct budget *budget, const char *name,
                      struct image *image) {
	struct named_image *entry = index_find(&names->by_name, name);
	if (!entry && !(entry = add_entry(names, budget, name))) {
		return false;
	}
	image_ref(image);
	image_unref(entry->image);
	entry->image = image;
	names->unloaded_count -= entry->unloaded;
	entry->unloaded = false;
	return true;
}

static struct image *find(const struct named_images *names, const char *name,
                          const struct record *user) {
	const struct named_image *entry =
		names->pending ? index_find(&names->pending->by_name, name) : NULL;
	entry = entry ? entry : index_find(&names->by_name, name);
	bool found = entry && (!entry->unloaded || (user && record_names_image(user, name)));
	return found ? entry->image : NULL;
}

struct image *named_images_try(struct named_images *names, const char *name,
                               const struct record *user) {
	struct image *image = find(names, name, user);
	names->missed |= !image;
	return image;
}

struct image *named_images_find(const struct named_images *names, const char *name,
                                const struct record *user, const char *field, struct error *error) {
	struct image *image = find(names, name, user);
	if (image) {
		return image;
	}
	struct suggestion suggestion = {.typed = name};
	for (size_t i = 0; i < MIN(names->by_name.count, SUGGESTION_MAX_OFFERS); i++) {
		const struct named_image *entry = names->by_name.entries[i].item;
		if (!entry->unloaded) {
			suggestion_offer(&suggestion, entry->name);
		}
	}
	error_set(error, ERROR_NOT_FOUND, field, "no image is loaded as \"%s\"%s", name,
	          suggestion_text(&suggestion, "; use load first"));
	return NULL;
}

bool named_images_unload(struct named_images *names, const char *name, struct error *error) {
	if (!named_images_find(names, name, NULL, "name", error)) {
		return false;
	}
	struct named_image *entry = index_find(&names->by_name, name);
	entry->unloaded = true;
	names->unloaded_count++;
	return true;
}

static bool mark(const char *name, const void *by_name) {
	struct named_image *entry = index_find(by_name, name);
	if (entry) {
		entry->wanted = true;
	}
	return false;
}

void named_images_mark(struct named_images *names, const struct record *record) {
	record_visit_image_names(record, mark, &names->by_name);
}

void named_images_sweep(struct named_images *names) {
	for (size_t i = names->by_name.count; i-- > 0;) {
		struct named_image *entry = names->by_name.entries[i].item;
		if (entry->unloaded && !entry->wanted) {
			index_remove(&names->by_name, entry->name);
			entry_destroy(entry);
			names->unloaded_count--;
		} else {
			entry->wanted = false;
		}
	}
}
