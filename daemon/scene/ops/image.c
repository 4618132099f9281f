#include "scene/ops/ops.h"

/* A side that is not given follows from the other, or is the image's own. */
static struct rect box_for(const struct stage *stage, double width, double height) {
	struct rect box = studio_box(stage->studio, stage->record);
	bool has_w = record_find(stage->record, F_W), has_h = record_find(stage->record, F_H);
	double scale = has_w ? box.w / width : has_h ? box.h / height : 1;
	return (struct rect){box.x, box.y, has_w ? box.w : width * scale,
	                     has_h ? box.h : height * scale};
}

static bool play(struct stage *stage, struct image *image,
                 const struct image_placement *placement) {
	struct playback *playback = stage->playback;
	if (playback->image != image) {
		struct player *player = player_create(image);
		if (!player) {
			return error_no_memory(stage->error);
		}
		playback_finish(playback);
		*playback = (struct playback){image, player};
	}
	double next;
	if (!stage_image_ready(stage, player_draw(stage->drawing, &stage->pen, playback->player,
	                                          placement, stage->seconds, &next, stage->error))) {
		return false;
	}
	stage_changes_in(stage, next - stage->seconds);
	return true;
}

void playback_finish(struct playback *playback) {
	player_destroy(playback->player);
	*playback = (struct playback){0};
}

static bool add_image(struct stage *stage, struct image *image, struct rect box) {
	struct image_placement placement = {
		.rect = box,
		.fit = record_keyword(stage->record, F_FIT),
		.nearest = record_keyword(stage->record, F_FILTER) == FILTER_NEAREST,
		.moving = stage->moving,
	};
	if (image->animated && stage->playback) {
		return play(stage, image, &placement);
	}
	if (image->animated) {
		stage_changes_in(stage, 0);
	} else if (stage->playback) {
		playback_finish(stage->playback); /* The name was an animation's until now. */
	}
	return stage_image_ready(
		stage, image_draw(stage->drawing, &stage->pen, image, &placement, stage->error));
}

static struct image *find_image(struct stage *stage) {
	const char *name = record_text(stage->record, F_NAME);
	if (!name && !stage->image) {
		error_set(stage->error, ERROR_MISSING_FIELD, "data", "image needs data or name");
	}
	return name ? stage_find_image(stage, name, "name") : stage->image;
}

bool prepare_image(struct stage *stage) {
	struct image *image = stage->rehearsing ? NULL : find_image(stage);
	if (!image && !stage->rehearsing) {
		return false;
	}
	struct rect box = stage_stand_upright(stage, image ? box_for(stage, image->width, image->height)
	                                                   : box_for(stage, 1, 1));
	if (!stage_place(stage, rect_center(box), (struct point){box.x, box.y})) {
		return false;
	}
	if (!image) {
		stage->work = stage_pixels_in(stage, box);
	} else if (!add_image(stage, image, box)) {
		return false;
	}
	return stage_outline_rect(stage, box, 0);
}
