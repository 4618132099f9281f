/* Whatever the budget, text and images either work or say that memory ran out, and leak nothing. */

#include <event2/event.h>

#include "base/budget.h"
#include "base/worker.h"
#include "check.h"
#include "images/image.h"
#include "images/qr.h"
#include "text/text.h"

#define SCREEN ((struct box){0, 0, 200, 100})

typedef bool trial_fn(struct budget *budget, struct drawing *drawing, struct error *error);

static bool try_text(struct budget *budget, struct drawing *drawing, struct error *error) {
	struct fonts *fonts = fonts_create(budget);
	struct text_box box = {150, 60, .overflow = TEXT_ELLIPSIS};
	const struct text_layout *layout = text_layout_get(
		fonts, &(struct text_style){.size = 30}, &box, "Mixed שלום 😀\ttext that is cut", error);
	if (layout) {
		struct pen pen = drawing_pen(drawing, 0xffffffff);
		CHECK(layout->lines == 1);
		text_layout_draw(drawing, &pen, layout, (struct point){0}, NULL);
		text_layout_unref(layout);
	}
	fonts_destroy(fonts);
	return layout;
}

static bool try_qr(struct budget *budget, struct drawing *drawing, struct error *error) {
	struct qr qr;
	if (!qr_init(&qr, budget, "scanout", error)) {
		return false;
	}
	struct pen pen = drawing_pen(drawing, 0xff000000);
	qr_draw(drawing, &pen, &qr, (struct point){0}, 90);
	qr_finish(&qr);
	return true;
}

static void count_call(void *calls) {
	++*(int *)calls;
}

/* It is large enough for the worker. The asker lets go of it while it waits, as a command does. */
static bool try_image(struct budget *budget, struct drawing *drawing, struct error *error) {
	static const uint8_t pixels[600][600];
	struct event_base *loop = event_base_new();
	struct worker *worker = worker_create(loop);
	int calls = 0, asks = 0;
	struct images *images = images_create(budget, worker, count_call, &calls);
	struct pen pen = drawing_pen(drawing, 0);
	enum image_status status = IMAGE_PENDING;
	for (; status == IMAGE_PENDING; asks++) {
		CHECK_THAT(asks < 2 && calls == asks, "%d asks, %d calls", asks, calls);
		struct image *image =
			image_from_pixels(images, IMAGE_GRAY, 600, 600, pixels, sizeof pixels, error);
		struct image_placement placement = {{0, 0, 100, 100}};
		status = image ? image_draw(drawing, &pen, image, &placement, error) : IMAGE_FAILED;
		image_unref(image);
		worker_drain(worker);
	}
	drawing_reset(drawing);
	images_destroy(images);
	worker_destroy(worker);
	event_base_free(loop);
	return status == IMAGE_READY;
}

static bool run_within(trial_fn *trial, size_t limit_bytes) {
	struct budget budget;
	budget_init(&budget, SIZE_MAX / 2);
	struct rasterizer *rasterizer = rasterizer_create(&budget);
	budget.limit_bytes = budget.used_bytes + limit_bytes;
	struct drawing drawing;
	drawing_init(&drawing, rasterizer, SCREEN);
	struct error error;
	bool done = trial(&budget, &drawing, &error);
	CHECK_THAT(done || error_is_no_memory(&error), "%s", error.message);
	CHECK(drawing.fault == DRAWING_OK || drawing.fault == DRAWING_NO_MEMORY);
	done = done && !drawing.fault;
	drawing_finish(&drawing);
	rasterizer_destroy(rasterizer);
	CHECK_THAT(budget.used_bytes == 0, "%zu bytes left of %zu", (size_t)budget.used_bytes,
	           limit_bytes);
	return done;
}

/* A bisection comes upon the last failures, and the ramp upon the first. */
static void sweep(trial_fn *trial) {
	size_t scarce = 0, ample = 8 << 20;
	CHECK(!run_within(trial, scarce) && run_within(trial, ample));
	while (ample - scarce > 64) {
		size_t middle = (scarce + ample) / 2;
		*(run_within(trial, middle) ? &ample : &scarce) = middle;
	}
	for (size_t limit = 64; limit < ample; limit += MIN(limit, ample / 16)) {
		run_within(trial, limit);
	}
}

int main(void) {
	sweep(try_text);
	sweep(try_qr);
	sweep(try_image);
}
