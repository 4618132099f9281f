/* image and video. Either shows a still picture, an animation, or frames in shared memory. */

#include "images/fit.h"
#include "nodes/card.h"
#include "nodes/shapes/frames.h"
#include "nodes/shapes/shape.h"

static bool play(struct draw_context *context, struct image *image,
                 const struct image_placement *placement) {
	struct playback *playback = context->playback;
	if (playback->image != image) {
		struct player *player = player_create(image);
		if (!player) {
			return error_no_memory(context->error);
		}
		playback_finish(playback);
		*playback = (struct playback){image, player};
	}
	double next;
	if (!draw_image_ready(context,
	                      player_draw(context->drawing, &context->pen, playback->player, placement,
	                                  context->seconds, &next, context->error))) {
		return false;
	}
	draw_changes_in(context, next - context->seconds);
	return true;
}

static bool add_image(struct draw_context *context, struct image *image, struct rect box) {
	struct image_placement placement = shape_placement(context, box);
	if (image->animated && context->playback) {
		return play(context, image, &placement);
	}
	if (image->animated) {
		draw_changes_in(context, 0);
	} else if (context->playback) {
		playback_finish(context->playback); /* The name was an animation's until now. */
	}
	return draw_image_ready(
		context, image_draw(context->drawing, &context->pen, image, &placement, context->error));
}

static void add_frame(struct draw_context *context, struct bitmap *frame, struct rect box) {
	struct image whole = {.width = frame->width, .height = frame->height};
	struct image_placement placement = shape_placement(context, box);
	struct fit fit;
	if (fit_init(&fit, &whole, &placement, context->pen.transform, context->screen)) {
		struct image_view view = image_whole(&whole);
		fit_draw(&fit, context->drawing, &context->pen, frame, &view);
	}
}

/* What the object shows now. With neither a frame nor an image, its picture has yet to come. */
struct picture {
	struct bitmap *frame;
	struct image *image;
	double width, height;
};

static bool find_picture(struct draw_context *context, struct picture *picture) {
	const struct record *record = context->record;
	const char *name = record_text(record, F_NAME);
	struct bitmap *frame = frames_shown(context->state);
	struct image *image = context->image;
	if (frame) {
		*picture = (struct picture){frame, NULL, frame->width, frame->height};
	} else if (name || image) {
		image = name ? draw_find_image(context, name, "name") : image;
		if (!image) {
			return false;
		}
		*picture = (struct picture){NULL, image, image->width, image->height};
	} else if (record_op(record) == OP_VIDEO || record_find(record, F_SOURCE)) {
		*picture = (struct picture){.width = 640, .height = 360};
	} else {
		error_set(context->error, ERROR_MISSING_FIELD, "data", "image needs data or name");
		return false;
	}
	return true;
}

static bool add_picture(struct draw_context *context, const struct picture *picture,
                        struct rect box) {
	if (picture->frame) {
		add_frame(context, picture->frame, box);
	}
	return (!picture->image || add_image(context, picture->image, box)) &&
	       draw_outline_rect(context, box, 0);
}

static bool prepare_placed(struct draw_context *context) {
	struct picture picture = {.width = 1, .height = 1};
	if (!context->dry_run && !find_picture(context, &picture)) {
		return false;
	}
	struct rect box =
		draw_stand_upright(context, shape_box_for(context, picture.width, picture.height));
	if (!draw_place(context, rect_center(box), (struct point){box.x, box.y})) {
		return false;
	}
	/* Its cost must be counted before it has a picture. */
	if (!picture.frame && !picture.image) {
		context->work = box_area(draw_project(context, box));
	}
	return add_picture(context, &picture, box);
}

/* A tile's size is not known while it is checked, so its image is read but not decoded. */
static bool prepare_tile(struct draw_context *context) {
	struct picture picture;
	if (!find_picture(context, &picture)) {
		return false;
	}
	if (context->checking && picture.image) {
		return draw_image_ready(context, image_verify(picture.image, context->error));
	}
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	if (!picture.frame && !picture.image) {
		card_draw_nothing(&card);
	}
	return add_picture(context, &picture, card.body);
}

static bool prepare_image(struct draw_context *context) {
	/* Dithering takes time, and finds no faults. */
	if (context->checking) {
		context->drawing->palette = NULL;
	}
	return context->tile ? prepare_tile(context) : prepare_placed(context);
}

/* Its own size, or less to fit the room. */
static struct point measure_image(struct draw_context *context) {
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	struct picture picture;
	if (!find_picture(context, &picture)) {
		return card_size_around(&card, (struct point){0});
	}
	double scale = fmin(fmin(card.body.w / picture.width, card.body.h / picture.height), 1);
	return card_size_around(&card, (struct point){picture.width * scale, picture.height * scale});
}

const struct node_type image_type = {.update = frames_update,
                                     .destroy = frames_destroy,
                                     .measure = measure_image,
                                     .keeps_size = true,
                                     .draw = prepare_image};

const struct node_type video_type = {.update = frames_update,
                                     .destroy = frames_destroy,
                                     .draw = prepare_image,
                                     .default_ttl = VIDEO_TTL_SECONDS};
