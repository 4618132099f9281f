#include <unistd.h>

#include "images/fit.h"
#include "images/shared_frame.h"
#include "nodes/card.h"
#include "nodes/shapes/shape.h"
#include "protocol/limits.h"

struct video {
	struct bitmap *buffers[LIMIT_VIDEO_BUFFERS];
	struct bitmap *shown; /* One of them, or NULL. */
	uint32_t frames;
};

static void destroy_video(void *state) {
	struct video *video = state;
	for (int i = 0; i < LIMIT_VIDEO_BUFFERS; i++) {
		bitmap_unref(video->buffers[i]);
	}
	budget_free(video);
}

static bool attach(struct bitmap **buffer, const struct node_change *change,
                   const struct value *size) {
	if (!change->descriptor || *change->descriptor < 0) {
		return error_set(change->error, ERROR_MISSING_FIELD, "pixels",
		                 "pixels needs a memfd, sent with the command as SCM_RIGHTS");
	}
	struct bitmap *frame =
		shared_frame_map(change->budget, *change->descriptor, (int)value_first(size)[0].number,
	                     (int)value_first(size)[1].number, change->error);
	close(*change->descriptor);
	*change->descriptor = -1;
	if (frame) {
		bitmap_unref(*buffer);
		*buffer = frame;
	}
	return frame;
}

static bool update_video(void **state, const struct node_change *change) {
	const struct value *size = record_find(change->update, F_FRAME_SIZE);
	if (!size && !record_find(change->update, F_BUFFER)) {
		return true;
	}
	if (!*state && !(*state = budget_calloc(change->budget, 1, sizeof(struct video)))) {
		return error_no_memory(change->error);
	}
	struct video *video = *state;
	int index = (int)record_number(change->update, F_BUFFER);
	if (size && !attach(&video->buffers[index], change, size)) {
		return false;
	}
	if (!video->buffers[index]) {
		return error_set(change->error, ERROR_NOT_FOUND, "buffer",
		                 "the video has no buffer %d: send it with pixels and a memfd", index);
	}
	video->shown = video->buffers[index];
	video->shown->revision = ++video->frames;
	return true;
}

/* Until the first frame comes, it is taken to have a usual shape. */
static struct image frame_of(const struct draw_context *context) {
	const struct video *video = context->state;
	bool has_frame = video && video->shown;
	return (struct image){.width = has_frame ? video->shown->width : 640,
	                      .height = has_frame ? video->shown->height : 360};
}

static void add_frame(struct draw_context *context, struct rect box) {
	const struct video *video = context->state;
	struct image frame = frame_of(context);
	struct image_placement placement = shape_placement(context, box);
	struct fit fit;
	if (video && video->shown &&
	    fit_init(&fit, &frame, &placement, context->pen.transform, context->screen)) {
		struct image_view whole = image_whole(&frame);
		fit_draw(&fit, context->drawing, &context->pen, video->shown, &whole);
	}
}

static bool draw_video(struct draw_context *context) {
	struct rect box;
	if (context->tile) {
		struct card card;
		card_open(&card, context, SEVERITY_OK);
		box = card.body;
		if (!context->state) {
			card_draw_nothing(&card);
		}
	} else {
		struct image frame = frame_of(context);
		box = draw_stand_upright(context, shape_box_for(context, frame.width, frame.height));
		if (!draw_place(context, rect_center(box), (struct point){box.x, box.y})) {
			return false;
		}
		/* Its cost must be counted before it has a frame. */
		context->work = context->state ? 0 : box_area(draw_project(context, box));
	}
	add_frame(context, box);
	return draw_outline_rect(context, box, 0);
}

const struct node_type video_type = {
	.update = update_video, .destroy = destroy_video, .draw = draw_video};
