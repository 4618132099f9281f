#include "interaction/interaction.h"

#include <stdio.h>

#include "interaction/gesture.h"
#include "interaction/keys.h"
#include "interaction/overlays.h"
#include "protocol/json_writer.h"
#include "scene/lighting.h"

static void handle(struct interaction *interaction, const struct queued_input *input) {
	struct touch_screen *screen = &interaction->screens[input->action.screen];
	struct point at = {input->action.x, input->action.y};
	/* A `tap` that came meanwhile has taken over, and the finger must not move or end it. */
	const struct gesture *gesture = &screen->gesture;
	bool taken_over = gesture->source != TOUCH_BY_FINGER || gesture->lost_at != NEVER;
	if (taken_over && input->action.kind != INPUT_DOWN && input->action.kind != INPUT_KEY) {
		return;
	}
	switch (input->action.kind) {
	case INPUT_DOWN:
		gesture_down(screen, at, TOUCH_BY_FINGER);
		break;
	case INPUT_MOVE:
		gesture_move(screen, at);
		break;
	case INPUT_UP:
		gesture_up(screen, at);
		break;
	case INPUT_CANCEL:
		gesture_cancel(screen);
		break;
	case INPUT_KEY:
		keys_press(screen, input->key);
		break;
	}
}

static void take_turn(struct task *task, double deadline) {
	struct interaction *interaction = CONTAINER_OF(task, struct interaction, task);
	if (!task_lock(task, LOCK_SCENE)) {
		return;
	}
	for (size_t i = 0; i < interaction->queue_length; i++) {
		handle(interaction, &interaction->queue[i]);
	}
	/* A full queue may have lost the end of a touch. */
	for (int i = 0; i < interaction->screen_count; i++) {
		if (interaction->queue_length == INTERACTION_QUEUE_LENGTH) {
			gesture_cancel(&interaction->screens[i]);
		}
	}
	interaction->queue_length = 0;
	interaction_advance(interaction);
	task_unlock(task, LOCK_SCENE);
	interaction->listener->scene_changed(interaction->data);
}

static bool continues_move(const struct input_action *last, const struct input_action *action) {
	return last->kind == INPUT_MOVE && action->kind == INPUT_MOVE && last->screen == action->screen;
}

void interaction_handle_input(struct interaction *interaction, const struct input_action *action) {
	/* A second finger, or a palm, must not take over what the first is doing. */
	if (action->finger > 0) {
		return;
	}
	size_t length = interaction->queue_length;
	length -= length && continues_move(&interaction->queue[length - 1].action, action);
	if (length < INTERACTION_QUEUE_LENGTH) {
		struct queued_input *input = &interaction->queue[length];
		input->action = *action;
		snprintf(input->key, sizeof input->key, "%s", action->kind == INPUT_KEY ? action->key : "");
		interaction->queue_length = length + 1;
	}
	task_run(&interaction->task);
}

void interaction_advance(struct interaction *interaction) {
	double now = scene_now(interaction->scene), next = NEVER;
	for (int i = 0; i < interaction->screen_count; i++) {
		struct touch_screen *screen = &interaction->screens[i];
		next = fmin(next, gesture_advance(screen, now));
		next = fmin(next, lighting_advance(interaction->scene, screen->view, screen->gesture.down));
	}
	interaction->listener->apply_settings(interaction->data);
	alarm_set(&interaction->alarm, fmin(next, overlays_advance(interaction, now)));
}

static void handle_alarm(struct alarm *alarm) {
	task_wake(&CONTAINER_OF(alarm, struct interaction, alarm)->task);
}

bool interaction_init(struct interaction *interaction, struct scene *scene,
                      struct scene_clock *clock, struct scheduler *scheduler,
                      const struct interaction_listener *listener, void *data) {
	*interaction = (struct interaction){.scene = scene, .listener = listener, .data = data};
	task_init(&interaction->task, scheduler, take_turn);
	list_init(&interaction->overlays);
	scene_for_each_view(view, scene) {
		interaction->screens[interaction->screen_count++] =
			(struct touch_screen){interaction, view};
	}
	return alarm_init(&interaction->alarm, clock, handle_alarm);
}

void interaction_finish(struct interaction *interaction) {
	if (interaction->scene) {
		overlays_finish(interaction);
		alarm_finish(&interaction->alarm);
		task_finish(&interaction->task);
	}
}

void touch_screen_note_use(struct touch_screen *screen) {
	screen->view->settings.used_at = scene_now(screen->interaction->scene);
}

void touch_screen_wake(struct touch_screen *screen) {
	lighting_wake(screen->interaction->scene, screen->view);
}

struct buffer touch_screen_open_event(const struct touch_screen *screen) {
	return budget_buffer_with_reserve(screen->view->resources->budget);
}

void touch_screen_send_event(const struct touch_screen *screen, enum event_kind kind,
                             struct buffer *members) {
	const struct interaction *interaction = screen->interaction;
	scene_put_screen(members, interaction->scene, screen->view);
	interaction->listener->send_event(interaction->data, kind, members);
	buffer_finish(members);
}
