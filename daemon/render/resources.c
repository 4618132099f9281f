#include "render/resources.h"

bool resources_init(struct resources *resources, struct budget *budget,
                    const struct scene_clock *clock, struct worker *worker, void (*decoded)(void *),
                    void *data) {
	*resources = (struct resources){
		.budget = budget, .clock = clock, .worker = worker, .decoded = decoded, .data = data};
	path_init(&resources->path, budget);
	return (resources->rasterizer = rasterizer_create(budget)) &&
	       (resources->fonts = fonts_create(budget)) &&
	       (resources->images = images_create(budget, worker, decoded, data));
}

void resources_finish(struct resources *resources) {
	named_images_finish(&resources->named_images);
	locale_finish(&resources->locale);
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

/* The call goes through the worker, so that draining the worker is all that a teardown needs. */
void resources_retry_soon(struct resources *resources) {
	if (!resources->retrying) {
		resources->retrying = true;
		resources->retry = (struct job){do_nothing, retry};
		worker_submit(resources->worker, &resources->retry);
	}
}
