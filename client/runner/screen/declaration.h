#pragma once

#include "client/runner/file/screen_file.h"
#include "client/runner/net/channel.h"

struct screen;

/* Tells the daemon all that the screen has, whenever that changes. The daemon applies the
 * difference. */
struct declaration {
	struct screen *screen;
	bool is_changed;
	cJSON *keys; /* For each command of the one that awaits its reply: the instance's, or null. */
	struct channel_sender sender;
	struct timer mending;
	struct problem *problem;
	bool is_taken; /* Another runner holds this file, so this one must end. */
};

void declaration_init(struct declaration *declaration, struct screen *screen);
void declaration_finish(struct declaration *declaration);

static inline void declaration_change(struct declaration *declaration) {
	declaration->is_changed = true;
}

/* Sends it if it has changed. */
void declaration_send(struct declaration *declaration);

/* Sends it soon, since another client has removed something. */
void declaration_mend(struct declaration *declaration);

/* A line's command as it is declared: its constants, with null for what is computed later. */
cJSON *declaration_of_line(const struct line *line, bool stays);

/* A `declare` command for an owner, whose array of commands is empty. */
cJSON *declaration_start(const char *owner, cJSON **commands);
