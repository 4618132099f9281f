#include "interaction/targets.h"

#include <string.h>
#include <strings.h>

#include "base/cache.h"
#include "interaction/overlays.h"
#include "protocol/encode.h"
#include "protocol/json_writer.h"
#include "scene/update.h"

/* A finger that misses every target by less than this many label heights takes the nearest. */
#define REACH 1.5

/* Gives the target with the least cost. A cost of INFINITY rules one out. */
static bool choose(struct view_node *control, double (*cost)(const struct target *, const void *),
                   const void *wanted, struct target *chosen) {
	struct buffer list = view_node_list_targets(control);
	const struct target *targets = (const struct target *)list.data;
	double least = INFINITY;
	for (size_t i = 0; i < list.length / sizeof *targets; i++) {
		if (cost(&targets[i], wanted) < least) {
			least = cost(&targets[i], wanted);
			*chosen = targets[i];
		}
	}
	buffer_finish(&list);
	return least < INFINITY;
}

static double distance(const struct target *target, const void *wanted) {
	const struct point *at = wanted;
	struct box box = target->box;
	/* Rows leave no gaps, so a finger that is beside them is not meant for one. */
	if (target->kind == TARGET_ROW) {
		return box_has_pixel(box, (int)floor(at->x), (int)floor(at->y)) ? 0 : INFINITY;
	}
	return hypot(at->x - CLAMP(at->x, box.x0, box.x1), at->y - CLAMP(at->y, box.y0, box.y1));
}

uint64_t name_hash(const char *name) {
	return name ? cache_hash(&(struct cache_key){name, strlen(name)}) : 0;
}

static double has_other_hash(const struct target *target, const void *hash) {
	return name_hash(target->name) == *(const uint64_t *)hash ? 0 : INFINITY;
}

static double is_other_part(const struct target *target, const void *part) {
	return target->part == *(const int *)part ? 0 : INFINITY;
}

static double has_other_name(const struct target *target, const void *name) {
	if (!name || !target->name) {
		return name ? INFINITY : 0;
	}
	return strcmp(target->name, name) == 0 ? 0 : strcasecmp(target->name, name) == 0 ? 1 : INFINITY;
}

bool target_near(struct view_node *control, struct point at, struct target *target) {
	return choose(control, distance, &at, target) &&
	       distance(target, &at) <= REACH * control->view->sizes.font_size;
}

bool target_of_part(struct view_node *control, int part, struct target *target) {
	return choose(control, is_other_part, &part, target);
}

bool target_of_hash(struct view_node *control, uint64_t hash, struct target *target) {
	return choose(control, has_other_hash, &hash, target);
}

bool target_named(struct view_node *control, const char *name, struct target *target) {
	return choose(control, has_other_name, name, target);
}

static bool store(struct scene *scene, const struct node *node, const char *key,
                  const struct value *value) {
	struct buffer command = budget_buffer(scene->resources.budget);
	size_t offset = value_open_record(&command, record_op(node->record), FIELD_NONE);
	value_put_data(&command, VALUE_TEXT, F_ID, node->id, strlen(node->id));
	if (key) {
		value_put_data(&command, VALUE_TEXT, F_ROW_KEY, key, strlen(key));
	}
	value_put_copy(&command, value);
	value_close(&command, offset);
	struct error error, warning;
	bool stored = !command.failed &&
	              scene_update(scene, &(struct update){.record = record_in(&command),
	                                                   .keeps_age = true,
	                                                   .error = &error,
	                                                   .warning = &warning}) == PROGRESS_DONE;
	buffer_finish(&command);
	if (stored) {
		scene_note_persons_change(scene);
	}
	return stored;
}

void control_change(struct touch_screen *screen, struct node *node, const struct value *value) {
	enum field_id field = control_value_field(node->record);
	const struct value *previous = field ? record_find(node->record, field) : NULL;
	if (!value || value_equal(value, previous)) {
		return;
	}
	struct buffer members = touch_screen_open_event(screen);
	json_put_string(&members, "id", node->id);
	value_encode(&members, "value", value->field, value);
	if (previous) {
		value_encode(&members, "previous", field, previous);
	}
	members.failed |= field && !store(screen->interaction->scene, node, NULL, value);
	touch_screen_send_event(screen, EVENT_CHANGE, &members);
}

static void tick_row(struct touch_screen *screen, struct node *node, const char *key,
                     const struct value *value) {
	struct buffer members = touch_screen_open_event(screen);
	json_put_string(&members, "id", node->id);
	json_put_string(&members, "key", key);
	json_put_boolean(&members, "value", value->boolean);
	json_put_boolean(&members, "previous", !value->boolean);
	members.failed |= !store(screen->interaction->scene, node, key, value);
	touch_screen_send_event(screen, EVENT_CHANGE, &members);
}

static bool take_value(struct touch_screen *screen, struct view_node *control,
                       const struct value *value) {
	if (value_equal(value, view_control_value(control))) {
		return false;
	}
	if (control == screen->view->press.control) {
		view_press_set_value(screen->view, value);
	}
	control_change(screen, control->node, value);
	return true;
}

struct outcome target_use(struct touch_screen *screen, struct view_node *control,
                          const struct target *target, double along, int steps) {
	struct scene *scene = screen->interaction->scene;
	struct node *node = control->node;
	struct buffer buffer = budget_buffer_with_reserve(scene->resources.budget);
	struct control_reaction reaction = node->type->input(&(struct control_input){
		node->record, view_control_value(control), node->state, target, along, steps, &buffer});
	const struct value *value = buffer.length ? (const struct value *)buffer.data : NULL;
	struct outcome outcome = {.tapped = reaction.tapped};
	if (reaction.page) {
		scene_turn_to(scene, screen->view, reaction.page);
	}
	if (reaction.closes) {
		overlays_answer(screen->interaction, node, value);
	} else if (value && reaction.ticks) {
		tick_row(screen, node, target->name, value);
	} else if (value) {
		outcome.changed = take_value(screen, control, value);
	} else {
		scene_invalidate(scene, node);
	}
	buffer_finish(&buffer);
	return outcome;
}

void touch_screen_send_at(const struct touch_screen *screen, enum event_kind kind, struct point at,
                          const struct node *node) {
	struct buffer members = touch_screen_open_event(screen);
	json_put_number(&members, "x", floor(at.x));
	json_put_number(&members, "y", floor(at.y));
	if (node && !node_is_overlay(node)) {
		json_put_string(&members, "id", node->id);
	}
	touch_screen_send_event(screen, kind, &members);
}
