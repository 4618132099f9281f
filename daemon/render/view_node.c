#include "render/view_node.h"

#include "base/log.h"
#include "render/place.h"
#include "render/view.h"

#define RETRY_SECONDS 1
#define STALE_OPACITY 0.35

void view_node_init(struct view_node *view_node, struct view *view, struct node *node) {
	*view_node = (struct view_node){.view = view,
	                                .node = node,
	                                .verdict = &verdict_healthy,
	                                .redraw_at = NEVER,
	                                .judge_at = NEVER,
	                                .in_sight_since = NAN};
	list_append(&node->attachments, &view_node->node_link);
	list_init(&view_node->work_link);
	list_init(&view_node->judge_link);
	drawing_init(&view_node->drawing, view->resources->rasterizer, view->screen);
}

void view_node_finish(struct view_node *view_node) {
	list_remove(&view_node->node_link);
	list_remove(&view_node->work_link);
	list_remove(&view_node->judge_link);
	drawing_finish(&view_node->drawing);
	fade_destroy(view_node->fade);
	measurements_forget(&view_node->measurements);
	playback_finish(&view_node->playback);
}

struct view_node *view_node_create(struct view *view, struct node *node) {
	size_t bytes = sizeof(struct view_node) + (node->type->judge ? sizeof(struct verdict) : 0);
	struct view_node *view_node = budget_calloc(view->resources->budget, 1, bytes);
	if (!view_node) {
		return NULL;
	}
	view_node_init(view_node, view, node);
	if (node->type->judge) {
		view_node->verdict = view_node->own_verdict = (struct verdict *)(view_node + 1);
	}
	return view_node;
}

void view_node_destroy(struct view_node *view_node) {
	view_node_finish(view_node);
	budget_free(view_node);
}

double view_node_seconds_in_sight(const struct view_node *view_node, double now) {
	bool counts = view_node->place.shown && !isnan(view_node->in_sight_since);
	return view_node->seconds_in_sight + (counts ? now - view_node->in_sight_since : 0);
}

void view_node_damage(struct view_node *view_node) {
	if (view_node->place.shown) {
		region_add(&view_node->view->damage, view_node_bounds(view_node));
	}
}

void view_node_invalidate_members(struct view_node *view_node) {
	node_for_each_child(member, view_node->node) {
		view_invalidate(view_node->view, view_find(view_node->view, member));
	}
}

/* A widget shows that it is stale in its own way. */
static double stale_opacity(const struct node *node) {
	return node->stale && !record_is(node->record, OP_IS_WIDGET) ? STALE_OPACITY : 1;
}

/* What a group, and the groups around it, leave of a member's opacity. */
static double group_opacity(const struct node *group, double now) {
	double opacity = 1;
	for (; !node_is_root(group); group = group->parent) {
		opacity *=
			easing_number(&group->easing, group->record, F_OPACITY, now) * stale_opacity(group);
	}
	return opacity;
}

/* Where a group is at this moment, which may be on the way to its place. */
static struct box group_box(const struct view_node *group, double now) {
	double progress = transition_progress(group->glide, now);
	return progress < 1 ? box_around(rect_between(group->glide_from,
	                                              rect_from_box(group->place.box), progress))
	                    : group->place.box;
}

struct draw_context view_node_context(struct view_node *view_node, const struct place *place,
                                      double now, struct error *error) {
	struct view *view = view_node->view;
	const struct node *node = view_node->node;
	struct draw_context context = view_context(view, &view->spare, node->type, node->record, error);
	context.now = now;
	context.wall = scene_clock_wall(view->resources->clock);
	context.image = node->image;
	context.state = node->state;
	context.user = node->record;
	context.seconds = now - node->created_at;
	context.age = node_age(node, now);
	context.seconds_in_sight = view_node_seconds_in_sight(view_node, now);
	context.stale = node->stale;
	context.verdict = view_node->verdict;
	context.place = place;
	context.sizes = place->sizes.font_size > 0 ? &place->sizes : &view->sizes;
	view_describe_control(view_node, &context);
	context.scroll = &view_node->scroll;
	context.has_members = !list_empty(&node->children);
	context.rect = rect_from_box(place->box);
	context.tile = record_is_tile(node->record) || node->type->arrange;
	context.cell = place->cell;
	context.natural = place->natural;
	context.on_plate = place->on_plate;
	return context;
}

/* The same context, with all that moves: its animation, its glide, and its group's. */
static struct draw_context moving_context(struct view_node *view_node, struct buffer *eased,
                                          double now, struct error *error) {
	const struct node *node = view_node->node;
	struct draw_context context = view_node_context(view_node, &view_node->place, now, error);
	if (!context.tile && !node_is_top_level(node)) {
		context.frame = group_box(view_find(view_node->view, node->parent), now);
	}
	context.record = easing_record(&node->easing, eased, node->record, context.frame, now);
	context.dimming = stale_opacity(node);
	context.opacity = group_opacity(node->parent, now) * context.dimming;
	context.playback = &view_node->playback;
	context.shared_size = view_node->shared_size;
	context.glide_progress = transition_progress(view_node->glide, now);
	if (context.glide_progress < 1) {
		context.glide_from = view_node->glide_from;
	}
	context.moving =
		context.glide_progress < 1 || transition_progress(node->easing.transition, now) < 1;
	return context;
}

/* Takes the shapes of the view's spare, and damages what differs from those that it had. */
static void take_spare(struct view_node *view_node) {
	struct view *view = view_node->view;
	if (view_node->place.shown) {
		drawing_compare(&view_node->drawing, &view->spare, &view->damage);
	}
	if (view_node->fade) {
		fade_follow(view_node->fade, view->resources->budget, &view_node->drawing, &view->spare);
	}
	struct drawing old = view_node->drawing;
	view_node->drawing = view->spare;
	view_node->revision++;
	drawing_shrink(&view_node->drawing);
	view->spare = old;
	drawing_reset(&view->spare);
}

void view_node_take_still(struct view_node *view_node) {
	take_spare(view_node);
	playback_finish(&view_node->playback);
	list_remove(&view_node->work_link);
	view_node->rect = (struct rect){0};
	view_node->area = (struct box){0};
	view_node->style_revision = view_node->view->style_revision;
	view_node->redraw_at = NEVER;
}

static void end_fade(struct view_node *view_node) {
	fade_destroy(view_node->fade);
	view_node->fade = NULL;
}

void view_node_start_fade(struct view_node *view_node) {
	view_node_damage(view_node);
	end_fade(view_node);
	if (!box_empty(view_node->drawing.bounds)) {
		view_node->fade = fade_create(view_node->view->resources->budget, &view_node->drawing,
		                              ++view_node->revision);
	}
}

static void advance_fade(struct view_node *view_node, double now) {
	if (!view_node->fade) {
		return;
	}
	view_node_damage(view_node);
	view_node->fade->share = transition_progress(view_node->node->easing.transition, now);
	if (view_node->fade->share == 1) {
		end_fade(view_node);
	}
}

/* Keeps what later layouts, touches and neighbours need to know of a drawing. */
static void note_results(struct view_node *view_node, const struct draw_context *context) {
	struct rect rect = {0};
	view_node->area = (struct box){0};
	if (context->rect.w > 0) {
		struct point zero = draw_origin(context);
		rect = context->rect;
		rect.x += zero.x;
		rect.y += zero.y;
		view_node->area = context->area;
	}
	double opacity = context->has_members ? group_opacity(view_node->node, context->now) : 1;
	if (opacity != view_node->opacity ||
	    !box_equal(box_around(rect), box_around(view_node->rect))) {
		view_node_invalidate_members(view_node);
	}
	view_node->rect = rect;
	view_node->opacity = opacity;
	view_node->view->needs_sharing |= context->fitted_size != view_node->fitted_size;
	view_node->fitted_size = context->fitted_size;
}

static enum progress prepare(struct view_node *view_node, double now, struct error *error) {
	struct buffer eased = budget_buffer(view_node->view->resources->budget);
	struct draw_context context = moving_context(view_node, &eased, now, error);
	bool moving = context.moving;
	bool has_no_room = !context.tile && !node_is_top_level(view_node->node)
	                       ? box_empty(context.frame)
	                       : context.tile && box_empty(view_node->place.box);
	enum progress progress = has_no_room ? PROGRESS_DONE : draw_prepare(&context);
	if (progress == PROGRESS_DONE) {
		note_results(view_node, &context);
		take_spare(view_node);
	}
	double seconds = progress == PROGRESS_DONE && !has_no_room ? context.redraw_in : NEVER;
	view_node->redraw_at = moving ? now : now + seconds;
	buffer_finish(&eased);
	return progress;
}

struct buffer view_node_list_targets(struct view_node *view_node) {
	struct view *view = view_node->view;
	struct buffer targets = budget_buffer_with_reserve(view->resources->budget);
	if (view_node->place.shown) {
		struct buffer eased = budget_buffer(view->resources->budget);
		struct error ignored;
		struct draw_context context =
			moving_context(view_node, &eased, scene_clock_now(view->resources->clock), &ignored);
		context.targets = &targets;
		draw_prepare(&context);
		drawing_reset(&view->spare);
		buffer_finish(&eased);
	}
	return targets;
}

enum progress view_node_redraw(struct view_node *view_node, double now) {
	struct error error;
	struct easing *easing = &view_node->node->easing;
	if (transition_progress(easing->transition, now) == 1) {
		easing_finish(easing);
	}
	view_node->style_revision = view_node->view->style_revision;
	advance_fade(view_node, now);
	view_node->revision++;
	enum progress progress = prepare(view_node, now, &error);
	/*
	 * An old picture must not pass for a live one, so it goes, which may free the memory that was
	 * lacking. There is one more try at most, since each try can start a decode that ends up here.
	 */
	if (progress == PROGRESS_FAILED && !box_empty(view_node->drawing.bounds)) {
		view_node_damage(view_node);
		drawing_finish(&view_node->drawing);
		end_fade(view_node);
		progress = prepare(view_node, now, &error);
	}
	if (progress == PROGRESS_FAILED) {
		log_warning("cannot draw \"%s\": %s", view_node->node->id, error.message);
		if (error_is_no_memory(&error)) {
			view_node->redraw_at = fmin(view_node->redraw_at, now + RETRY_SECONDS);
		}
	}
	return progress;
}
