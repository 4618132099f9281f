#include "scene/studio.h"

bool studio_init(struct studio *studio, struct budget *budget, struct worker *worker,
                 void (*decoded)(void *), void *data) {
	*studio = (struct studio){.budget = budget, .worker = worker, .decoded = decoded, .data = data};
	path_init(&studio->path, budget);
	return (studio->rasterizer = rasterizer_create(budget)) &&
	       (studio->fonts = fonts_create(budget)) &&
	       (studio->images = images_create(budget, worker, decoded, data));
}

void studio_finish(struct studio *studio) {
	album_finish(&studio->album);
	path_finish(&studio->path);
	if (studio->images) {
		images_destroy(studio->images);
	}
	if (studio->fonts) {
		fonts_destroy(studio->fonts);
	}
	if (studio->rasterizer) {
		rasterizer_destroy(studio->rasterizer);
	}
}

static void do_nothing(struct job *job) {
}

static void retry(struct job *job) {
	struct studio *studio = CONTAINER_OF(job, struct studio, retry);
	studio->retrying = false;
	studio->decoded(studio->data);
}

/* By way of the worker, so that draining it is all that a teardown needs. */
void studio_retry_soon(struct studio *studio) {
	if (!studio->retrying) {
		studio->retrying = true;
		studio->retry = (struct job){do_nothing, retry};
		worker_submit(studio->worker, &studio->retry);
	}
}

void studio_reuse(const struct studio *studio, struct drawing *drawing) {
	if (box_equal(drawing->screen, studio->screen)) {
		drawing_reset(drawing);
	} else {
		drawing_finish(drawing);
		drawing_init(drawing, studio->rasterizer, studio->screen);
	}
}

double studio_length(const struct studio *studio, const struct value *length, enum axis axis) {
	int width = studio->screen.x1, height = studio->screen.y1;
	return value_length(length, axis == AXIS_X   ? width
	                            : axis == AXIS_Y ? height
	                                             : MIN(width, height));
}

struct rect studio_box(const struct studio *studio, const struct record *record) {
	return (struct rect){studio_field(studio, record, F_X), studio_field(studio, record, F_Y),
	                     studio_field(studio, record, F_W), studio_field(studio, record, F_H)};
}

struct point studio_point(const struct studio *studio, const struct value *list) {
	const struct value *items = value_first(list);
	return (struct point){studio_length(studio, &items[0], AXIS_X),
	                      studio_length(studio, &items[1], AXIS_Y)};
}

struct rect studio_rect(const struct studio *studio, const struct value *list) {
	const struct value *items = value_first(list);
	struct point corner = studio_point(studio, list);
	return (struct rect){corner.x, corner.y, studio_length(studio, &items[2], AXIS_X),
	                     studio_length(studio, &items[3], AXIS_Y)};
}
