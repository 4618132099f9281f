#include "images/decoded_image.h"

#include "base/clock.h"
#include "base/worker.h"
#include "images/codec.h"

/* The most bytes kept of pixels that no drawing holds. */
#define IDLE_BYTES (12 << 20)

/* A result that nobody has claimed within this time counts as abandoned. */
#define CLAIM_SECONDS 2

struct decoded_image {
	struct job job;
	struct stored_image *image;
	struct list image_link, link;
	struct image_view view; /* Its width is 0 if the file is only checked. */
	enum image_status status;
	struct bitmap *bitmap;
	struct error error;
	bool retried;

	/* Until its result is claimed, it keeps the image alive: the caller has released its own. */
	bool holds_image;
	double claim_deadline;
};

static void destroy(struct decoded_image *decoded) {
	struct image *held = decoded->holds_image ? &decoded->image->public : NULL;
	list_remove(&decoded->image_link);
	list_remove(&decoded->link);
	bitmap_unref(decoded->bitmap);
	budget_free(decoded);
	image_unref(held);
}

static bool is_abandoned(const struct decoded_image *decoded, double now) {
	return decoded->holds_image && decoded->claim_deadline < now;
}

static size_t idle_bytes_of(const struct decoded_image *decoded) {
	if (decoded->holds_image || decoded->bitmap->references > 1) {
		return 0;
	}
	return sizeof *decoded + decoded->bitmap->stride_bytes * decoded->bitmap->height;
}

/* Drops one a call, since destroying an entry can free its image and other entries with it. */
static bool drop_one(struct images *images, size_t keep_bytes) {
	double now = clock_now();
	struct decoded_image *oldest = NULL;
	size_t bytes = 0;
	list_for_each(struct decoded_image, decoded, &images->decoded, link) {
		if (is_abandoned(decoded, now)) {
			destroy(decoded);
			return true;
		}
		bytes += idle_bytes_of(decoded);
		if (bytes && !oldest) {
			oldest = decoded;
		}
		if (bytes > keep_bytes) {
			destroy(oldest);
			return true;
		}
	}
	return false;
}

static bool evict(struct budget_cache *pressure) {
	return drop_one(CONTAINER_OF(pressure, struct images, pressure), 0);
}

void decoded_images_init(struct images *images) {
	list_init(&images->decoded);
	images->pressure.evict = evict;
	budget_add_cache(images->budget, &images->pressure);
}

void decoded_images_finish(struct images *images) {
	list_for_each(struct decoded_image, decoded, &images->decoded, link) {
		decoded->claim_deadline = 0;
	}
	while (drop_one(images, 0)) {
	}
	budget_remove_cache(&images->pressure);
}

void decoded_images_forget(struct stored_image *image) {
	list_for_each(struct decoded_image, decoded, &image->decoded, image_link) {
		destroy(decoded);
	}
}

static void run(struct job *job) {
	struct decoded_image *decoded = CONTAINER_OF(job, struct decoded_image, job);
	decoded->error.code = ERROR_NONE;
	struct error error;
	if (!codec_decode(&decoded->image->public, decoded->view.width ? &decoded->view : NULL,
	                  decoded->image->images->budget, &decoded->bitmap, &error)) {
		decoded->error = error;
	}
}

static void record_result(struct decoded_image *decoded) {
	decoded->status = decoded->error.code ? IMAGE_FAILED : IMAGE_READY;
	decoded->image->verified |= decoded->status == IMAGE_READY;
	decoded->claim_deadline = clock_now() + CLAIM_SECONDS;
}

static void done(struct job *job) {
	struct decoded_image *decoded = CONTAINER_OF(job, struct decoded_image, job);
	struct images *images = decoded->image->images;
	/* Only the loop's thread can evict caches, so it does that here and retries the job. */
	if (error_is_no_memory(&decoded->error) && !decoded->retried &&
	    budget_drop_caches(images->budget)) {
		decoded->retried = true;
		worker_submit(images->worker, job);
		return;
	}
	record_result(decoded);
	images->ready(images->data);
}

static struct decoded_image *start(struct stored_image *image, const struct image_view *view) {
	struct images *images = image->images;
	while (drop_one(images, IDLE_BYTES)) {
	}
	struct decoded_image *decoded = budget_alloc(images->budget, sizeof *decoded);
	if (!decoded) {
		return NULL;
	}
	*decoded = (struct decoded_image){{run, done},         image,
	                                  .view = *view,       .status = IMAGE_PENDING,
	                                  .holds_image = true, .claim_deadline = NEVER};
	image_ref(&image->public);
	list_append(&image->decoded, &decoded->image_link);
	list_append(&images->decoded, &decoded->link);
	if (codec_is_quick(&image->public)) {
		run(&decoded->job);
		record_result(decoded);
	} else {
		worker_submit(images->worker, &decoded->job);
	}
	return decoded;
}

bool image_views_equal(const struct image_view *a, const struct image_view *b) {
	return a->width == b->width && a->height == b->height && a->nearest == b->nearest &&
	       a->crop.x == b->crop.x && a->crop.y == b->crop.y && a->crop.w == b->crop.w &&
	       a->crop.h == b->crop.h;
}

static struct decoded_image *find(struct stored_image *image, const struct image_view *view) {
	list_for_each(struct decoded_image, decoded, &image->decoded, image_link) {
		if (image_views_equal(&decoded->view, view)) {
			return decoded;
		}
	}
	return NULL;
}

/* Only pixels stay cached: a failure may not recur, and `verified` records a passed check. */
static enum image_status claim(struct decoded_image *decoded, struct bitmap **bitmap,
                               struct error *error) {
	enum image_status status = decoded->status;
	if (status == IMAGE_FAILED) {
		*error = decoded->error;
	}
	if (!(*bitmap = bitmap_ref(decoded->bitmap))) {
		destroy(decoded);
		return status;
	}
	list_remove(&decoded->link);
	list_append(&decoded->image->images->decoded, &decoded->link);
	if (decoded->holds_image) {
		decoded->holds_image = false;
		image_unref(&decoded->image->public);
	}
	return status;
}

enum image_status image_render(struct image *image, const struct image_view *view,
                               struct bitmap **bitmap, struct error *error) {
	struct stored_image *stored = stored_image_of(image);
	struct decoded_image *decoded = find(stored, view) ?: start(stored, view);
	if (!decoded) {
		error_no_memory(error);
		return IMAGE_FAILED;
	}
	return decoded->status == IMAGE_PENDING ? IMAGE_PENDING : claim(decoded, bitmap, error);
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

static bool can_substitute(const struct image_view *have, const struct image_view *want) {
	const double slack = 1e-6;
	struct rect a = have->crop, b = want->crop;
	return have->width && have->nearest == want->nearest && a.x <= b.x + slack &&
	       a.y <= b.y + slack && a.x + a.w >= b.x + b.w - slack && a.y + a.h >= b.y + b.h - slack &&
	       is_near(have->width / a.w, want->width / b.w) &&
	       is_near(have->height / a.h, want->height / b.h);
}

void decoded_images_suggest(struct image *image, struct image_view *view) {
	struct stored_image *stored = stored_image_of(image);
	if (find(stored, view)) {
		return;
	}
	list_for_each(struct decoded_image, decoded, &stored->decoded, image_link) {
		if (can_substitute(&decoded->view, view)) {
			*view = decoded->view;
			return;
		}
	}
}
