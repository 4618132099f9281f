#include "images/rendition.h"

#include "base/clock.h"
#include "base/worker.h"
#include "images/codec.h"

/* Of pixels that no drawing holds. */
#define IDLE_BYTES (12 << 20)

/* A result that nobody has come for in this time is taken to be abandoned. */
#define CLAIM_SECONDS 2

struct rendition {
	struct job job;
	struct stored_image *image;
	struct list image_link, link;
	struct image_view view; /* Of no width, if the file is only checked. */
	enum image_status status;
	struct bitmap *bitmap;
	struct error error;
	bool retried;

	/* Until its result is claimed, it keeps the image alive: the asker let go of its own. */
	bool holds_image;
	double claim_deadline;
};

static void destroy(struct rendition *rendition) {
	struct image *held = rendition->holds_image ? &rendition->image->public : NULL;
	list_remove(&rendition->image_link);
	list_remove(&rendition->link);
	bitmap_unref(rendition->bitmap);
	budget_free(rendition);
	image_unref(held);
}

static bool is_abandoned(const struct rendition *rendition, double now) {
	return rendition->holds_image && rendition->claim_deadline < now;
}

static size_t idle_bytes_of(const struct rendition *rendition) {
	if (rendition->holds_image || rendition->bitmap->references > 1) {
		return 0;
	}
	return sizeof *rendition + rendition->bitmap->stride_bytes * rendition->bitmap->height;
}

/* Destroying one can free its image and so others, which is why each call starts afresh. */
static bool drop_one(struct images *images, size_t keep_bytes) {
	double now = clock_now();
	struct rendition *oldest = NULL;
	size_t bytes = 0;
	list_for_each(struct rendition, rendition, &images->renditions, link) {
		if (is_abandoned(rendition, now)) {
			destroy(rendition);
			return true;
		}
		bytes += idle_bytes_of(rendition);
		if (bytes && !oldest) {
			oldest = rendition;
		}
		if (bytes > keep_bytes) {
			destroy(oldest);
			return true;
		}
	}
	return false;
}

static bool give_way(struct budget_cache *pressure) {
	return drop_one(CONTAINER_OF(pressure, struct images, pressure), 0);
}

void renditions_init(struct images *images) {
	list_init(&images->renditions);
	images->pressure.evict = give_way;
	budget_add_cache(images->budget, &images->pressure);
}

void renditions_finish(struct images *images) {
	list_for_each(struct rendition, rendition, &images->renditions, link) {
		rendition->claim_deadline = 0;
	}
	while (drop_one(images, 0)) {
	}
	budget_remove_cache(&images->pressure);
}

void renditions_forget(struct stored_image *image) {
	list_for_each(struct rendition, rendition, &image->renditions, image_link) {
		destroy(rendition);
	}
}

static void run(struct job *job) {
	struct rendition *rendition = CONTAINER_OF(job, struct rendition, job);
	rendition->error.code = ERROR_NONE;
	struct error error;
	if (!codec_decode(&rendition->image->public, rendition->view.width ? &rendition->view : NULL,
	                  rendition->image->images->budget, &rendition->bitmap, &error)) {
		rendition->error = error;
	}
}

static void settle(struct rendition *rendition) {
	rendition->status = rendition->error.code ? IMAGE_FAILED : IMAGE_READY;
	rendition->image->verified |= rendition->status == IMAGE_READY;
	rendition->claim_deadline = clock_now() + CLAIM_SECONDS;
}

static void done(struct job *job) {
	struct rendition *rendition = CONTAINER_OF(job, struct rendition, job);
	struct images *images = rendition->image->images;
	/* The worker cannot make caches give way, so that is done for it here. */
	if (error_is_no_memory(&rendition->error) && !rendition->retried &&
	    budget_drop_caches(images->budget)) {
		rendition->retried = true;
		worker_submit(images->worker, job);
		return;
	}
	settle(rendition);
	images->ready(images->data);
}

static struct rendition *start(struct stored_image *image, const struct image_view *view) {
	struct images *images = image->images;
	while (drop_one(images, IDLE_BYTES)) {
	}
	struct rendition *rendition = budget_alloc(images->budget, sizeof *rendition);
	if (!rendition) {
		return NULL;
	}
	*rendition = (struct rendition){{run, done},         image,
	                                .view = *view,       .status = IMAGE_PENDING,
	                                .holds_image = true, .claim_deadline = NEVER};
	image_ref(&image->public);
	list_append(&image->renditions, &rendition->image_link);
	list_append(&images->renditions, &rendition->link);
	if (codec_is_quick(&image->public)) {
		run(&rendition->job);
		settle(rendition);
	} else {
		worker_submit(images->worker, &rendition->job);
	}
	return rendition;
}

bool image_views_equal(const struct image_view *a, const struct image_view *b) {
	return a->width == b->width && a->height == b->height && a->nearest == b->nearest &&
	       a->crop.x == b->crop.x && a->crop.y == b->crop.y && a->crop.w == b->crop.w &&
	       a->crop.h == b->crop.h;
}

static struct rendition *find(struct stored_image *image, const struct image_view *view) {
	list_for_each(struct rendition, rendition, &image->renditions, image_link) {
		if (image_views_equal(&rendition->view, view)) {
			return rendition;
		}
	}
	return NULL;
}

/* Only pixels are worth keeping: a failure may not recur, and the image knows if it is sound. */
static enum image_status claim(struct rendition *rendition, struct bitmap **bitmap,
                               struct error *error) {
	enum image_status status = rendition->status;
	if (status == IMAGE_FAILED) {
		*error = rendition->error;
	}
	if (!(*bitmap = bitmap_ref(rendition->bitmap))) {
		destroy(rendition);
		return status;
	}
	list_remove(&rendition->link);
	list_append(&rendition->image->images->renditions, &rendition->link);
	if (rendition->holds_image) {
		rendition->holds_image = false;
		image_unref(&rendition->image->public);
	}
	return status;
}

enum image_status image_render(struct image *image, const struct image_view *view,
                               struct bitmap **bitmap, struct error *error) {
	struct stored_image *stored = stored_image_of(image);
	struct rendition *rendition = find(stored, view) ?: start(stored, view);
	if (!rendition) {
		error_no_memory(error);
		return IMAGE_FAILED;
	}
	return rendition->status == IMAGE_PENDING ? IMAGE_PENDING : claim(rendition, bitmap, error);
}

enum image_status image_verify(struct image *image, struct error *error) {
	static const struct image_view nothing;
	struct stored_image *stored = stored_image_of(image);
	if (stored->verified && !find(stored, &nothing)) {
		return IMAGE_READY;
	}
	struct bitmap *none;
	return image_render(image, &nothing, &none, error);
}

static bool is_near(double a, double b) {
	return a < 2 * b && b < 2 * a;
}

static bool can_stand_in(const struct image_view *have, const struct image_view *want) {
	const double slack = 1e-6;
	struct rect a = have->crop, b = want->crop;
	return have->width && have->nearest == want->nearest && a.x <= b.x + slack &&
	       a.y <= b.y + slack && a.x + a.w >= b.x + b.w - slack && a.y + a.h >= b.y + b.h - slack &&
	       is_near(have->width / a.w, want->width / b.w) &&
	       is_near(have->height / a.h, want->height / b.h);
}

void renditions_suggest(struct image *image, struct image_view *view) {
	struct stored_image *stored = stored_image_of(image);
	if (find(stored, view)) {
		return;
	}
	list_for_each(struct rendition, rendition, &stored->renditions, image_link) {
		if (can_stand_in(&rendition->view, view)) {
			*view = rendition->view;
			return;
		}
	}
}
