#pragma once

#include "base/task.h"
#include "input/input.h"
#include "output/display_options.h"
#include "scene/scene.h"

#define INTERACTION_QUEUE_LENGTH 128

/* `members` are JSON. A `client` is whatever the caller of overlays_open knows a connection by. */
struct interaction_listener {
	void (*send_event)(void *data, enum event_kind kind, const struct buffer *members);
	void (*send_answer)(void *data, const void *client, const struct buffer *members);
	void (*apply_settings)(void *data); /* Some screen's display settings may have changed. */
	void (*scene_changed)(void *data);
};

/* The less sure it is what a touch was meant for, the more it is checked: see aim.h. */
enum touch_source {
	TOUCH_BY_FINGER,
	TOUCH_BY_PLACE, /* A `tap` with x and y. */
	TOUCH_BY_NAME,  /* A `tap` with an id or a part. */
};

/* Where a finger was at some time. */
struct trace {
	struct point at;
	double time;
};

/* A finger on rows that scroll. */
struct drag {
	struct point row; /* The height of a row, as a step on the screen. */
	bool moving;      /* It has gone far enough to move them. */
	struct trace last, recent, earlier;
};

/* One finger, from when it comes down. */
struct gesture {
	bool down;
	enum touch_source source;
	struct point start, at;
	uint64_t node_name, target_name; /* Hashes of the names of what it came down on. */
	bool wandered;                   /* It has moved too far to be a tap. */
	bool on_control;                 /* It came down on one. */
	bool misses;                     /* What it was meant for is no longer there. */
	bool changed;                    /* It has changed that control's value. */
	bool silent; /* It is in a dialog, whose answer no subscriber may work out. */
	bool scrolls;
	struct drag drag;
	double repeat_at;

	/* What is still to come of a `tap`. */
	struct trace from, to;
	double lift_at;
	double lost_at; /* A client that sends each step itself has gone if none comes by then. */
};

/* What people are doing at one screen. */
struct touch_screen {
	struct interaction *interaction;
	struct view *view;
	struct gesture gesture;
	struct gesture last_tap;
	double last_tap_at;
};

/*
 * Gives input its meaning: taps, controls, focus, dialogs, and waking a dark screen. Input changes
 * the scene, so it waits in a queue until this task has the scene lock.
 */
struct interaction {
	struct scene *scene;
	const struct interaction_listener *listener;
	void *data;
	struct task task;
	struct alarm alarm;
	struct touch_screen screens[MAX_SCREENS];
	int screen_count;
	struct list overlays;    /* Of struct overlay, oldest first. */
	double dialog_opened_at; /* When the dialog that shows came into sight. */
	double ignores_until;    /* Input is still meant for a dialog that has gone... */
	double pause_needed;     /* ...and goes on being so until it has paused for this long. */

	struct queued_input {
		struct input_action action;
		char key[32];
	} queue[INTERACTION_QUEUE_LENGTH];
	size_t queue_length;
};

/* The scene must have all its views. False when out of memory. */
bool interaction_init(struct interaction *interaction, struct scene *scene,
                      struct scene_clock *clock, struct scheduler *scheduler,
                      const struct interaction_listener *listener, void *data);

/* Safe when all zeros. */
void interaction_finish(struct interaction *interaction);

void interaction_handle_input(struct interaction *interaction, const struct input_action *action);

/* The rest is for whoever holds the scene lock. */

/* Does what is due by now, and sets the alarm for what comes next. */
void interaction_advance(struct interaction *interaction);

/* Starts the idle time again. */
void touch_screen_note_use(struct touch_screen *screen);
void touch_screen_wake(struct touch_screen *screen);

/* An event's members: open them, add to them with json_writer.h, and send them. */
struct buffer touch_screen_open_event(const struct touch_screen *screen);
void touch_screen_send_event(const struct touch_screen *screen, enum event_kind kind,
                             struct buffer *members);
