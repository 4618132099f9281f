#pragma once

#include "base/worker.h"
#include "render/named_images.h"
#include "render/theme.h"
#include "text/text.h"

/* All that commands are drawn with, on the canvas and as objects alike. */
struct resources {
	struct budget *budget;
	struct box screen;
	bool mono;
	struct theme theme;

	struct rasterizer *rasterizer;
	struct path path; /* Scratch. */
	struct fonts *fonts;
	struct images *images;
	struct named_images named_images;

	/* For resources_retry_soon. */
	struct worker *worker;
	struct job retry;
	bool retrying;
	void (*decoded)(void *data);
	void *data;
};

/* `decoded` is as for images_create. */
bool resources_init(struct resources *resources, struct budget *budget, struct worker *worker,
                    void (*decoded)(void *), void *data);

/* Safe when all zeros, and after resources_init failed. */
void resources_finish(struct resources *resources);

/* Has `decoded` called once the loop has served others, for work that paused by its own choice. */
void resources_retry_soon(struct resources *resources);

/* Empties a drawing, and makes it one for today's screen. */
void resources_reuse(const struct resources *resources, struct drawing *drawing);

static inline double resources_screenfuls(const struct resources *resources, int64_t pixels) {
	return (double)pixels / (double)box_area(resources->screen);
}

/* A length in pixels. */
double resources_length(const struct resources *resources, const struct value *length,
                        enum axis axis);

/* A field of type length, or its default; 0 if it has none. */
static inline double resources_field(const struct resources *resources, const struct record *record,
                                     enum field_id field) {
	return resources_length(resources, record_get(record, field), fields[field].axis);
}

/* A record's x y w h. */
struct rect resources_box(const struct resources *resources, const struct record *record);

/* A list of x,y, and one of x,y,w,h. */
struct point resources_point(const struct resources *resources, const struct value *list);
struct rect resources_rect(const struct resources *resources, const struct value *list);
