#pragma once

#include "base/index.h"
#include "images/image.h"
#include "protocol/record.h"

/* The images that were loaded under a name. All zeros is empty. */
struct named_images {
	struct index by_name;               /* Of struct named_image. */
	const struct named_images *pending; /* Found first, while a declaration is tried out. */
	size_t unloaded_count;
	bool missed; /* named_images_try found nothing once, so a new name may change a drawing. */
};

struct named_image {
	struct image *image;
	bool unloaded; /* It stays for the objects that show it, and nothing else finds it. */
	bool wanted;   /* A record named it since the last sweep. */
	char name[];
};

void named_images_finish(struct named_images *names);

/* Takes a reference. False when out of memory. */
bool named_images_put(struct named_images *names, struct budget *budget, const char *name,
                      struct image *image);

/* `user` is an object's record, which may go on using what was unloaded; or NULL. */
struct image *named_images_find(const struct named_images *names, const char *name,
                                const struct record *user, const char *field, struct error *error);

/* The same, for a name that need not be an image's. */
struct image *named_images_try(struct named_images *names, const char *name,
                               const struct record *user);

bool named_images_unload(struct named_images *names, const char *name, struct error *error);

/* A sweep frees the unloaded images that no record marked since the last one. */
void named_images_mark(struct named_images *names, const struct record *record);
void named_images_sweep(struct named_images *names);
