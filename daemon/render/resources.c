#include "render/resources.h"

bool resources_init(struct resources *resources, struct budget *budget, struct worker *worker,
                    void (*decoded)(void *), void *data) {
	*resources =
		(struct resources){.budget = budget, .worker = worker, .decoded = decoded, .data = data};
	path_init(&resources->path, budget);
	return (resources->rasterizer = rasterizer_create(budget)) &&
	       (resources->fonts = fonts_create(budget)) &&
	       (resources->images = images_create(budget, worker, decoded, data));
}

void resources_finish(struct resources *resources) {
	named_images_finish(&resources->named_images);
	path_finish(&resources->path);
	if (resources->images) {
		images_destroy(resources->images);
	}
	if (resources->fonts) {
		fonts_destroy(resources->fonts);
	}
	if (resources->rasterizer) {
		rasterizer_destroy(resources->rasterizer);
	}
}

static void do_nothing(struct job *job) {
}

static void retry(struct job *job) {
	struct resources *resources = CONTAINER_OF(job, struct resources, retry);
	resources->retrying = false;
	resources->decoded(resources->data);
}

/* By way of the worker, so that draining it is all that a teardown needs. */
void resources_retry_soon(struct resources *resources) {
	if (!resources->retrying) {
		resources->retrying = true;
		resources->retry = (struct job){do_nothing, retry};
		worker_submit(resources->worker, &resources->retry);
	}
}

void resources_reuse(const struct resources *resources, struct drawing *drawing) {
	if (box_equal(drawing->screen, resources->screen)) {
		drawing_reset(drawing);
	} else {
		drawing_finish(drawing);
		drawing_init(drawing, resources->rasterizer, resources->screen);
	}
}

double resources_length(const struct resources *resources, const struct value *length,
                        enum axis axis) {
	int width = resources->screen.x1, height = resources->screen.y1;
	return value_length(length, axis == AXIS_X   ? width
	                            : axis == AXIS_Y ? height
	                                             : MIN(width, height));
}

struct rect resources_box(const struct resources *resources, const struct record *record) {
	return (struct rect){
		resources_field(resources, record, F_X), resources_field(resources, record, F_Y),
		resources_field(resources, record, F_W), resources_field(resources, record, F_H)};
}

struct point resources_point(const struct resources *resources, const struct value *list) {
	const struct value *items = value_first(list);
	return (struct point){resources_length(resources, &items[0], AXIS_X),
	                      resources_length(resources, &items[1], AXIS_Y)};
}

struct rect resources_rect(const struct resources *resources, const struct value *list) {
	const struct value *items = value_first(list);
	struct point corner = resources_point(resources, list);
	return (struct rect){corner.x, corner.y, resources_length(resources, &items[2], AXIS_X),
	                     resources_length(resources, &items[3], AXIS_Y)};
}
