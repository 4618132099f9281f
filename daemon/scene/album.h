#pragma once

#include "base/index.h"
#include "images/image.h"
#include "protocol/record.h"

/* The images that were loaded under a name. All zeros is empty. */
struct album {
	struct index by_name; /* Of struct named_image. */
	size_t unloaded_count;
};

struct named_image {
	struct image *image;
	bool unloaded; /* It stays for the objects that show it, and nothing else finds it. */
	bool wanted;   /* For a sweep. */
	char name[];
};

void album_finish(struct album *album);

/* Takes a reference. False when out of memory. */
bool album_put(struct album *album, struct budget *budget, const char *name, struct image *image);

/* `keeper` is an object's record, which may go on using what was unloaded; or NULL. */
struct image *album_find(const struct album *album, const char *name, const struct record *keeper,
                         const char *field, struct error *error);

bool album_unload(struct album *album, const char *name, struct error *error);

/* A sweep frees the unloaded images that no record marked since the last one. */
void album_mark(struct album *album, const struct record *record);
void album_sweep(struct album *album);

bool record_names_image(const struct record *record, const char *name);
