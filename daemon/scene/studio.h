#pragma once

#include "base/worker.h"
#include "scene/album.h"
#include "text/text.h"
#include "widgets/theme.h"

/* All that commands are drawn with, on the canvas and as objects alike. */
struct studio {
	struct budget *budget;
	struct box screen;
	bool mono;
	struct theme theme;

	struct rasterizer *rasterizer;
	struct path path; /* Scratch. */
	struct fonts *fonts;
	struct images *images;
	struct album album;

	/* For studio_retry_soon. */
	struct worker *worker;
	struct job retry;
	bool retrying;
	void (*decoded)(void *data);
	void *data;
};

/* `decoded` is as for images_create. */
bool studio_init(struct studio *studio, struct budget *budget, struct worker *worker,
                 void (*decoded)(void *), void *data);

/* Safe when all zeros, and after studio_init failed. */
void studio_finish(struct studio *studio);

/* Has `decoded` called once the loop has served others, for work that paused by its own choice. */
void studio_retry_soon(struct studio *studio);

/* Empties a drawing, and makes it one for today's screen. */
void studio_reuse(const struct studio *studio, struct drawing *drawing);

static inline double studio_screenfuls(const struct studio *studio, int64_t pixels) {
	return (double)pixels / (double)box_area(studio->screen);
}

/* A length in pixels. */
double studio_length(const struct studio *studio, const struct value *length, enum axis axis);

/* A field of type length, or its default; 0 if it has none. */
static inline double studio_field(const struct studio *studio, const struct record *record,
                                  enum field_id field) {
	return studio_length(studio, record_get(record, field), fields[field].axis);
}

/* A record's x y w h. */
struct rect studio_box(const struct studio *studio, const struct record *record);

/* A list of x,y, and one of x,y,w,h. */
struct point studio_point(const struct studio *studio, const struct value *list);
struct rect studio_rect(const struct studio *studio, const struct value *list);
