#pragma once

#include "render/bands.h"
#include "render/canvas.h"
#include "render/pages.h"
#include "scene/object.h"

struct scene_listener {
	void (*stale)(void *data, const char *id);
	/* An image's decoding has ended, so whatever answered PROGRESS_WAIT may be tried again. */
	void (*decoded)(void *data);
};

/* A canvas command that is being painted. */
struct painting {
	enum painting_step {
		PAINTING_NOTHING,
		PAINTING_FLOOD, /* Its region is being found. */
		PAINTING_PREPARED,
		PAINTING_BANDS,
	} step;
	struct drawing drawing;
	bool covers; /* It is a fill that hides all before it. */
	struct bands bands;
	struct flood *flood;
	struct surface flooded;
};

/*
 * The canvas and the objects. Commands change it and note what is out of date; scene_settle catches
 * up and turns that into damage; scene_compose then gives any part of the screen.
 */
struct scene {
	struct resources resources;
	const struct scene_listener *listener;
	void *listener_data;
	struct region damage;

	struct canvas canvas;
	struct record *base; /* The last opaque fill or clear, unless it was one colour. */
	bool blank;          /* Nothing was painted, so the theme's background may show. */
	bool used;           /* Something was painted, if only a clear. */
	struct painting painting;

	struct list objects;
	struct index objects_by_id;
	double screenfuls; /* What they all cost to paint. */
	struct record *theme;
	struct pages pages;
	struct object *pressed;

	/* Objects whose drawings are out of date: to be redrawn, or waiting for an image or a frame. */
	struct list dirty, decoding, buffering;
	struct drawing spare;

	bool needs_layout;
	struct object **stack; /* Those shown, from the bottom up. */
	size_t stack_count, stack_capacity;
	struct drawing backdrop;
	bool pages_turn;
	double rearrange_at;

	/* Nothing is due before these. Motion can wait while nobody sees it; expiry cannot. */
	double next_expiry, next_motion;
	uint32_t *strips; /* Two, each BAND_MAX_ROWS of the screen. */

	uint64_t revision;            /* Counts changes by commands, apart from the canvas's own. */
	uint64_t membership_revision; /* Of objects. */
};

/* scene.c */

/* It has no screen until scene_resize. */
bool scene_init(struct scene *scene, struct budget *budget, struct worker *worker,
                const struct scene_listener *listener, void *data);

/* Safe when all zeros. */
void scene_finish(struct scene *scene);

/* Damages the whole screen, whether its size changed or not. False when out of memory. */
bool scene_resize(struct scene *scene, int width, int height, bool mono);

/* For --direct: the canvas is this surface, which is NULL while there is none. */
void scene_attach(struct scene *scene, const struct surface *surface);

bool scene_set_theme(struct scene *scene, const struct record *update, struct error *error);
void scene_show(struct scene *scene, const struct record *show, double now);

static inline const char *scene_page(const struct scene *scene) {
	return pages_current(&scene->pages, &scene->objects);
}

bool scene_load(struct scene *scene, const char *name, struct image *image, struct error *error);
bool scene_unload(struct scene *scene, const char *name, struct error *error);

/* Frees the unloaded images that no object shows any more. */
void scene_sweep_images(struct scene *scene);

/* painting.c */

/* Prepares a canvas command, and says what it would cost. Only its own faults are found. */
bool scene_dry_run(struct scene *scene, const struct record *record, int64_t *work,
                   struct error *error);

/* Prepares it for scene_paint, and changes nothing yet. `image` is its `data`. */
enum progress scene_prepare(struct scene *scene, const struct record *record, struct image *image,
                            int64_t *work, struct error *error);

/* After PROGRESS_WAIT, nothing was painted, and it must be prepared again. */
enum progress scene_paint(struct scene *scene, const struct record *record, double deadline,
                          struct error *error);

/* Gives a part of the canvas that is new the last opaque fill. */
void scene_paint_base(struct scene *scene, struct box box);

/* For saved state: the canvas as an opaque fill left it, and then the pixels that it had. */
void scene_start_canvas(struct scene *scene, uint32_t color, const struct record *base, bool blank);
bool scene_place_pixels(struct scene *scene, const struct surface *pixels);

/* update.c */

/* Creates, merges or replaces. `image` is the update's `data`. On failure nothing has changed. */
enum progress scene_update(struct scene *scene, const struct record *update, struct image *image,
                           double now, struct error *error);

/*
 * Makes an object from saved state, as of `then`, in place of any other of its id. If it has a ttl,
 * it is stale until it is renewed.
 */
enum progress scene_revive(struct scene *scene, const struct record *record, struct image *image,
                           double then, double renewed_at, struct error *error);

/* objects.c */

static inline struct object *scene_find(const struct scene *scene, const char *id) {
	return index_find(&scene->objects_by_id, id);
}

/* The same, with a not_found error. */
struct object *scene_require(const struct scene *scene, const char *id, struct error *error);

/* Takes an object in, in place of any other of its id. False when out of memory. */
bool scene_add(struct scene *scene, struct object *object, double now);
void scene_remove(struct scene *scene, struct object *object);
void scene_remove_all(struct scene *scene);

void scene_invalidate(struct scene *scene, struct object *object);
void scene_invalidate_all(struct scene *scene);

/* A button there, or else the topmost object; or NULL. */
const struct object *scene_object_at(const struct scene *scene, int x, int y);

/* Shows one button as pressed, or with NULL, none. */
void scene_press(struct scene *scene, const char *id);

/* arrange.c */

/* Decides which objects show, in what order, and where the tiles go. */
void scene_arrange(struct scene *scene, double now);

/* settle.c */

/* Lets time pass: objects expire and, if the screen is `visible`, move. */
void scene_advance(struct scene *scene, double now, bool visible);

/* The wall clock was set. */
void scene_clock_jumped(struct scene *scene);

/* Brings the drawings up to date: PROGRESS_DONE, or PROGRESS_MORE. */
enum progress scene_settle(struct scene *scene, double deadline);

static inline bool scene_has_changed(const struct scene *scene) {
	return scene->damage.count || scene->needs_layout || !list_empty(&scene->dirty);
}

/* Whether an object lacks the image that it should be showing. */
static inline bool scene_is_decoding(const struct scene *scene) {
	return !list_empty(&scene->decoding);
}

struct bands scene_bands(const struct scene *scene, struct box box);

/* A band of a settled scene, to be read before the next is asked for. */
struct surface scene_compose(struct scene *scene, struct box band);
