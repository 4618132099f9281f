#include "base/clock.h"
#include "base/worker.h"
#include "images/codec.h"
#include "images/decoded_image.h"
#include "images/fit.h"
#include "images/images.h"

/* As in browsers, a frame with a delay below the minimum shows for the default time. */
#define MIN_DELAY 0.015
#define DEFAULT_DELAY 0.1

/* How soon to look again for a frame that the worker is late with. */
#define LATE_RETRY 0.01

#define NO_MEMORY_RETRY 1

/* The loop decodes frames of up to this size itself, in about a millisecond. */
#define QUICK_FRAME_PIXELS (64 << 10)

struct frame {
	struct bitmap *bitmap;
	struct image_view view;
	double delay;
};

/* It decodes one frame ahead. While it is busy, all below `busy` belongs to the worker. */
struct player {
	struct job job;
	struct image *image;
	struct images *images;
	struct frame shown;
	double due;
	bool orphaned, busy;

	struct animation *animation;
	struct color_profile *profile;
	struct frame upcoming;
	bool ended; /* No frame follows `upcoming`, or else `shown`. */
	bool failed;
	struct error error;
};

static bool open_animation(struct player *player) {
	struct budget *budget = player->images->budget;
	player->animation = codec_of(player->image)->open(player->image, budget, &player->error);
	return player->animation && (codec_open_profile(&player->profile, player->image, budget) ||
	                             error_no_memory(&player->error));
}

static bool make_frame(struct player *player) {
	struct budget *budget = player->images->budget;
	if (!player->animation && !open_animation(player)) {
		return false;
	}
	/* After the end, this is called only to scale the last frame for another view. */
	struct animation *animation = player->animation;
	if (!player->ended) {
		enum frame_status status = animation->advance(animation, &player->error);
		if (status != FRAME_READY) {
			player->ended = true;
			return status == FRAME_NONE;
		}
	}
	struct frame *frame = &player->upcoming;
	frame->delay = animation->delay < MIN_DELAY ? DEFAULT_DELAY : animation->delay;
	frame->bitmap =
		codec_view_canvas(player->image, animation->canvas, &frame->view, player->profile, budget);
	return frame->bitmap || error_no_memory(&player->error);
}

static void run(struct job *job) {
	struct player *player = CONTAINER_OF(job, struct player, job);
	player->failed = !make_frame(player);
}

static void done(struct job *job) {
	struct player *player = CONTAINER_OF(job, struct player, job);
	player->busy = false;
	if (player->orphaned) {
		player_destroy(player);
	}
}

struct player *player_create(struct image *image) {
	struct images *images = stored_image_of(image)->images;
	struct player *player = budget_alloc(images->budget, sizeof *player);
	if (player) {
		*player = (struct player){{run, done}, image_ref(image), images};
	}
	return player;
}

static void close_animation(struct player *player) {
	if (player->animation) {
		player->animation->destroy(player->animation);
		player->animation = NULL;
	}
	color_profile_close(player->profile);
	player->profile = NULL;
}

void player_destroy(struct player *player) {
	if (!player) {
		return;
	}
	if (player->busy) {
		player->orphaned = true;
		return;
	}
	close_animation(player);
	bitmap_unref(player->shown.bitmap);
	bitmap_unref(player->upcoming.bitmap);
	image_unref(player->image);
	budget_free(player);
}

static void request_frame(struct player *player, const struct image_view *view) {
	player->upcoming.view = *view;
	if ((int64_t)player->image->width * player->image->height <= QUICK_FRAME_PIXELS &&
	    !player->image->has_profile) {
		run(&player->job);
	} else {
		player->busy = true;
		worker_submit(player->images->worker, &player->job);
	}
}

/* A late frame shows for less time, to keep to the schedule, unless no time would be left. */
static void show_upcoming(struct player *player, double now) {
	bitmap_unref(player->shown.bitmap);
	player->shown = player->upcoming;
	player->upcoming.bitmap = NULL;
	double due = player->due + player->shown.delay;
	if (due <= now) {
		due = now + player->shown.delay;
	}
	player->due = player->ended ? now : due;
}

/* Only the loop's thread can evict caches, so it does that here and restarts the animation. */
static double restart_after_no_memory(struct player *player, double now) {
	close_animation(player);
	player->failed = player->ended = false;
	player->due = now + (budget_drop_caches(player->images->budget) ? LATE_RETRY : NO_MEMORY_RETRY);
	return player->due;
}

/* Returns the time to draw again. A damaged frame stops the animation at the frame before. */
static double play(struct player *player, const struct image_view *view, double now) {
	if (!player->busy && player->upcoming.bitmap && now >= player->due) {
		show_upcoming(player, now);
	}
	if (!player->busy && !player->upcoming.bitmap) {
		if (player->failed && error_is_no_memory(&player->error)) {
			return restart_after_no_memory(player, now);
		}
		if (player->failed || (player->ended && image_views_equal(view, &player->shown.view))) {
			return NEVER;
		}
		request_frame(player, view);
	}
	return player->due > now ? player->due : now + LATE_RETRY;
}

enum image_status player_draw(struct drawing *drawing, const struct pen *pen, struct player *player,
                              const struct image_placement *placement, double now, double *next,
                              struct error *error) {
	*next = NEVER;
	struct fit fit;
	if (!fit_init(&fit, player->image, placement, pen->transform, drawing->screen)) {
		return image_verify(player->image, error);
	}
	/* The first frame is decoded as a still image, which also checks the whole file. */
	if (!player->shown.bitmap) {
		enum image_status status =
			image_render(player->image, &fit.view, &player->shown.bitmap, error);
		if (status != IMAGE_READY) {
			return status;
		}
		player->shown.view = fit.view;
		player->due = now;
	}
	*next = play(player, &fit.view, now);
	fit_draw(&fit, drawing, pen, player->shown.bitmap, &player->shown.view);
	return IMAGE_READY;
}
