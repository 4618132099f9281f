#pragma once

/* The queues of dialogs and notices: whose each is, and when it ends. */

#include "interaction/interaction.h"

/* Queues an `ask`, whose answer goes to `client`, or with a NULL client a `toast`. */
bool overlays_open(struct interaction *interaction, const struct record *command,
                   const void *client, struct error *error);

/* Closes one. A NULL answer cancels a dialog. */
void overlays_answer(struct interaction *interaction, struct node *node,
                     const struct value *answer);

/* The dialog that shows, or NULL. */
struct node *overlays_dialog(const struct interaction *interaction);

/* False for a touch or a key that is still meant for a dialog that has gone. */
bool overlays_admit_input(struct interaction *interaction);

/* A person is at work on the dialog, if one shows, so its timeout starts again. */
void overlays_note_use(struct interaction *interaction);

/* These two need no scene lock. A client's dialogs go soon after it is forgotten. */
bool overlays_owe_answer(const struct interaction *interaction, const void *client);
void overlays_forget(struct interaction *interaction, const void *client);

/* Closes those whose time is up. Returns when the next is due. */
double overlays_advance(struct interaction *interaction, double now);

void overlays_finish(struct interaction *interaction);
