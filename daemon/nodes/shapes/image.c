#include "nodes/card.h"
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

static struct image *find_image(struct draw_context *context) {
	const char *name = record_text(context->record, F_NAME);
	if (!name && !context->image) {
		error_set(context->error, ERROR_MISSING_FIELD, "data", "image needs data or name");
	}
	return name ? draw_find_image(context, name, "name") : context->image;
}

static bool prepare_placed(struct draw_context *context) {
	struct image *image = context->dry_run ? NULL : find_image(context);
	if (!image && !context->dry_run) {
		return false;
	}
	struct rect box =
		draw_stand_upright(context, image ? shape_box_for(context, image->width, image->height)
	                                      : shape_box_for(context, 1, 1));
	if (!draw_place(context, rect_center(box), (struct point){box.x, box.y})) {
		return false;
	}
	if (!image) {
		context->work = box_area(draw_project(context, box));
	} else if (!add_image(context, image, box)) {
		return false;
	}
	return draw_outline_rect(context, box, 0);
}

/* A tile's size is not known while it is checked, so its image is read but not decoded. */
static bool prepare_tile(struct draw_context *context) {
	struct image *image = find_image(context);
	if (!image || context->checking) {
		return image && draw_image_ready(context, image_verify(image, context->error));
	}
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	return add_image(context, image, card.body) && draw_outline_rect(context, card.body, 0);
}

static bool prepare_image(struct draw_context *context) {
	return context->tile ? prepare_tile(context) : prepare_placed(context);
}

/* Its own size, or less to fit the room. */
static struct point measure_image(struct draw_context *context) {
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	const struct image *image = find_image(context);
	if (!image) {
		return card_size_around(&card, (struct point){0});
	}
	double scale = fmin(fmin(card.body.w / image->width, card.body.h / image->height), 1);
	return card_size_around(&card, (struct point){image->width * scale, image->height * scale});
}

const struct node_type image_type = {.measure = measure_image, .draw = prepare_image};
