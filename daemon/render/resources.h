#pragma once

#include "base/scene_clock.h"
#include "base/worker.h"
#include "format/locale.h"
#include "render/named_images.h"
#include "text/text.h"

/* What commands are drawn with, on every screen. */
struct resources {
	struct budget *budget;
	const struct scene_clock *clock;
	struct rasterizer *rasterizer;
	struct path path; /* Scratch. */
	struct fonts *fonts;
	struct images *images;
	struct named_images named_images;
	struct locale locale; /* The theme's. */

	/* For resources_retry_soon. */
	struct worker *worker;
	struct job retry;
	bool retrying;
	void (*decoded)(void *data);
	void *data;
};

/* `decoded` is as for images_create. */
bool resources_init(struct resources *resources, struct budget *budget,
                    const struct scene_clock *clock, struct worker *worker, void (*decoded)(void *),
                    void *data);

/* Safe when all zeros, and after resources_init failed. */
void resources_finish(struct resources *resources);

/* Has `decoded` called once the loop has served others, for work that paused by its own choice. */
void resources_retry_soon(struct resources *resources);
