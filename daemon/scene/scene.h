#pragma once

#include "model/tree.h"
#include "render/view.h"

struct scene_listener {
	void (*stale)(void *data, const char *id);
	void (*sight)(void *data, const char *id, bool in_sight);
	/* An image's decoding has ended, so whatever answered PROGRESS_WAIT may be tried again. */
	void (*decoded)(void *data);
};

/* What commands change: one tree and its theme, and a view of them for each screen. */
struct scene {
	struct resources resources;
	struct tree tree;
	struct list views;
	int view_count;
	struct record *theme;      /* The `theme` commands so far, merged. NULL before the first. */
	struct index declarations; /* By owner. See declaration.h. */
	const struct scene_listener *listener;
	void *listener_data;

	size_t stale_count;
	double next_expiry; /* No node expires, and no page is due to come or go, before this. */
	uint64_t revision;  /* Counts changes by commands, apart from the canvas's own. */
	uint64_t structure_revision; /* Counts lasting nodes that came or went, and display settings. */
	uint64_t person_revision;    /* Counts changes that a person made to a control. */
};

#define scene_for_each_view(item, scene) list_for_each(struct view, item, &(scene)->views, link)

bool scene_init(struct scene *scene, struct budget *budget, const struct scene_clock *clock,
                struct worker *worker, const struct scene_listener *listener, void *data);

/* Safe when all zeros. */
void scene_finish(struct scene *scene);

/* Adds a screen, while the tree is still empty. The scene owns it. NULL when out of memory. */
struct view *scene_add_view(struct scene *scene);

static inline struct view *scene_first_view(const struct scene *scene) {
	return CONTAINER_OF(scene->views.next, struct view, link);
}

/* Adds the JSON member "screen" to an event or a command, if there are several screens. */
void scene_put_screen(struct buffer *out, const struct scene *scene, const struct view *view);

static inline double scene_now(const struct scene *scene) {
	return scene_clock_now(scene->resources.clock);
}

static inline double scene_wall(const struct scene *scene) {
	return scene_clock_wall(scene->resources.clock);
}

/* Damages the whole screen, whether its size changed or not. False when out of memory. */
bool scene_resize(struct scene *scene, struct view *view, int width, int height, bool mono);

/* Finds the faults that scene_set_theme would, and changes nothing. */
bool scene_check_theme(const struct record *update, struct error *error);

bool scene_set_theme(struct scene *scene, const struct record *update, struct error *error);

/* These are in paging.c. The first two carry out checked commands. */
void scene_show(struct scene *scene, struct view *view, const struct record *show);
bool scene_set_page(struct scene *scene, const struct record *page, struct error *error);
/* A node's player has said `ended`. */
void scene_end_video(struct scene *scene, const struct node *node);
/* Follows the pages' timetables, ends visits and returns home. */
void scene_review_pages(struct scene *scene);
/* For a page that a person chose. */
void scene_turn_to(struct scene *scene, struct view *view, const char *page);

/* Has a change that a person made saved within seconds. */
static inline void scene_note_persons_change(struct scene *scene) {
	scene->person_revision++;
}

/* Stacks a node just behind a sibling, if their `z` is the same. */
void scene_put_behind(struct scene *scene, struct node *node, struct node *sibling);

void scene_set_in_sight(struct scene *scene, struct node *node, bool in_sight);

/* Has a node drawn again on every screen. */
void scene_invalidate(struct scene *scene, struct node *node);

/* Removes a node, and all that it holds. */
void scene_remove(struct scene *scene, struct node *node);
void scene_remove_all(struct scene *scene);

/* Removes, or marks as stale, the nodes whose ttl has run out, and reviews the pages. */
void scene_expire(struct scene *scene);

void scene_set_stale(struct scene *scene, struct node *node, bool stale);

/* Works out whether a node is stale and when it expires, after a change to what decides that. */
void scene_review_age(struct scene *scene, struct node *node);

/* The wall clock was set, so whatever was reckoned from it is reckoned again. */
void scene_clock_jumped(struct scene *scene);

/* A time on the wall clock, as a steady time. -INFINITY if the wall clock has not reached it. */
double scene_steady_time(const struct scene *scene, double wall);
