#include "interaction/overlays.h"

#include <string.h>

#include "interaction/aim.h"
#include "interaction/gesture.h"
#include "protocol/encode.h"
#include "protocol/json_writer.h"
#include "scene/overlay.h"

/* Someone who was typing when a keypad went may not have looked up yet. */
#define TYPING_PAUSE_SECONDS 3

struct overlay {
	struct list link;
	struct node *node;
	bool is_dialog, touched;
	const void *client; /* NULL for a notice, and once the client has gone. */
	double ends_at;     /* NEVER for a notice that waits its turn. */
};

#define for_each_overlay(item, interaction) \
	list_for_each(struct overlay, item, &(interaction)->overlays, link)

/* A finger that is down was not meant for the dialog, and what is under it is out of reach now. */
static void interrupt(struct interaction *interaction) {
	interaction->dialog_opened_at = scene_now(interaction->scene);
	for (int i = 0; i < interaction->screen_count; i++) {
		struct touch_screen *screen = &interaction->screens[i];
		gesture_cancel(screen);
		if (screen->view->settings.idled) {
			touch_screen_wake(screen);
		}
		touch_screen_note_use(screen);
	}
}

static bool check_room(const struct interaction *interaction, bool is_dialog, struct error *error) {
	int count = 0;
	for_each_overlay(overlay, interaction) {
		count += overlay->is_dialog == is_dialog;
	}
	return count < LIMIT_OVERLAYS ||
	       error_set(error, ERROR_LIMIT, NULL, "%d %s are waiting already, which is the limit",
	                 LIMIT_OVERLAYS, is_dialog ? "dialogs" : "toasts");
}

bool overlays_open(struct interaction *interaction, const struct record *command,
                   const void *client, struct error *error) {
	struct scene *scene = interaction->scene;
	if (!check_room(interaction, client, error)) {
		return false;
	}
	struct overlay *overlay = budget_alloc(scene->resources.budget, sizeof *overlay);
	if (!overlay) {
		return error_no_memory(error);
	}
	const struct value *timeout = record_find(command, F_TIMEOUT);
	*overlay = (struct overlay){.node = overlay_open(scene, command, error),
	                            .is_dialog = client,
	                            .client = client,
	                            .ends_at = timeout ? scene_now(scene) + timeout->number : NEVER};
	if (!overlay->node) {
		budget_free(overlay);
		return false;
	}
	if (client && !overlays_dialog(interaction)) {
		interrupt(interaction);
	}
	list_append(&interaction->overlays, &overlay->link);
	return true;
}

static void send_answer(struct interaction *interaction, const struct overlay *overlay,
                        const struct value *answer, const char *outcome) {
	struct buffer members = budget_buffer_with_reserve(interaction->scene->resources.budget);
	const struct value *seq = record_find(overlay->node->record, F_SEQ);
	if (seq) {
		value_encode(&members, "seq", F_SEQ, seq);
	}
	json_put_string(&members, "outcome", outcome);
	if (answer) {
		value_encode(&members, "value", F_WORD, answer);
	}
	interaction->listener->send_answer(interaction->data, overlay->client, &members);
	buffer_finish(&members);
}

static void close_overlay(struct interaction *interaction, struct overlay *overlay,
                          const struct value *answer, const char *outcome) {
	double now = scene_now(interaction->scene);
	const struct node *dialog = overlays_dialog(interaction);
	if (dialog && overlay->node == dialog) {
		bool cut_short = overlay->touched && overlay->ends_at <= now &&
		                 record_find(overlay->node->record, F_INPUT);
		interaction->pause_needed = cut_short ? TYPING_PAUSE_SECONDS : 0;
		interaction->ignores_until = fmax(interaction->ignores_until,
		                                  now + fmax(interaction->pause_needed, REACTION_SECONDS));
	}
	if (overlay->client) {
		send_answer(interaction, overlay, answer, outcome);
	}
	overlay_close(interaction->scene, overlay->node);
	list_remove(&overlay->link);
	budget_free(overlay);
}

void overlays_answer(struct interaction *interaction, struct node *node,
                     const struct value *answer) {
	for_each_overlay(overlay, interaction) {
		if (overlay->node == node) {
			close_overlay(interaction, overlay, answer, answer ? "answered" : "cancelled");
			return;
		}
	}
}

struct node *overlays_dialog(const struct interaction *interaction) {
	for_each_overlay(overlay, interaction) {
		if (overlay->is_dialog) {
			return overlay->node;
		}
	}
	return NULL;
}

bool overlays_admit_input(struct interaction *interaction) {
	double now = scene_now(interaction->scene);
	if (now >= interaction->ignores_until) {
		return true;
	}
	interaction->ignores_until = fmax(interaction->ignores_until, now + interaction->pause_needed);
	return false;
}

void overlays_note_use(struct interaction *interaction) {
	const struct node *dialog = overlays_dialog(interaction);
	for_each_overlay(overlay, interaction) {
		if (overlay->node == dialog) {
			const struct value *timeout = record_find(dialog->record, F_TIMEOUT);
			overlay->touched = true;
			if (timeout && overlay->client) {
				overlay->ends_at = scene_now(interaction->scene) + timeout->number;
			}
		}
	}
}

bool overlays_owe_answer(const struct interaction *interaction, const void *client) {
	for_each_overlay(overlay, interaction) {
		if (overlay->client == client) {
			return true;
		}
	}
	return false;
}

void overlays_forget(struct interaction *interaction, const void *client) {
	if (!interaction->scene) {
		return;
	}
	for_each_overlay(overlay, interaction) {
		if (overlay->client == client) {
			overlay->client = NULL;
			overlay->ends_at = -INFINITY;
			task_wake(&interaction->task);
		}
	}
}

double overlays_advance(struct interaction *interaction, double now) {
	double next = NEVER;
	bool notice_shows = false;
	for_each_overlay(overlay, interaction) {
		if (overlay->ends_at <= now) {
			close_overlay(interaction, overlay, NULL, "timeout");
			continue;
		}
		if (!overlay->is_dialog && !notice_shows) {
			notice_shows = true;
			double seconds = record_number(overlay->node->record, F_TOAST_TTL);
			overlay->ends_at = fmin(overlay->ends_at, now + seconds);
		}
		next = fmin(next, overlay->ends_at);
	}
	return next;
}

void overlays_finish(struct interaction *interaction) {
	for_each_overlay(overlay, interaction) {
		overlay->client = NULL;
		close_overlay(interaction, overlay, NULL, NULL);
	}
}
