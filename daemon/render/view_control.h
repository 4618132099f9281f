#pragma once

/* The control that a finger holds on one screen, and the one that has the keys' focus. */

#include "model/node.h"

struct view;
struct draw_context;
struct view_node;

struct press {
	struct view_node *control; /* NULL while none is held. */
	int part;
	bool inside;         /* The finger is on that part now. */
	struct buffer value; /* It shows in place of the record's, which scripts may go on changing. */
};

struct focus {
	struct view_node *control; /* NULL while no ring shows. */
	int part;
	bool adjusting; /* The arrows move this sliding part, and not the ring. */
	bool concealed; /* A client is looking at the screen, so a secret's ring is left out. */
};

/* Holds a control at the value that it has now. */
void view_press(struct view *view, struct view_node *control, int part);
void view_press_move(struct view *view, bool inside);
void view_press_set_value(struct view *view, const struct value *value);
void view_release(struct view *view);

/* With a NULL control, the ring goes. */
void view_focus(struct view *view, struct view_node *control, int part, bool adjusting);

/* Say whether the next refresh is for a client's eyes, or for the display. */
void view_conceal(struct view *view, bool concealed);

/* Whether the ring is on a PIN's keypad, so that the display's own pixels would give the PIN away.
 */
bool view_shows_secret(const struct view *view);

/* The value that a control shows, or NULL. */
const struct value *view_control_value(const struct view_node *control);

/* Fills in the context's members for a control. */
void view_describe_control(const struct view_node *control, struct draw_context *context);

/* The page after the current one, or with -1 before it, in the order of any tabs. NULL at the end.
 */
const char *view_neighbour_page(const struct view *view, int direction);
