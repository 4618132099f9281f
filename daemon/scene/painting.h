#pragma once

#include "render/bands.h"
#include "scene/scene.h"

/* A command with no id, while it is painted on a view's canvas. All zeros is idle. */
struct painting {
	enum painting_step {
		PAINTING_NOTHING,
		PAINTING_FLOOD, /* Its region is being found. */
		PAINTING_PREPARED,
		PAINTING_BANDS,
	} step;
	struct view *view;
	struct canvas *canvas; /* The view's own, or `draft`. */
	struct canvas draft;
	struct drawing drawing;
	bool covers; /* It is a fill that hides all before it. */
	struct bands bands;
	struct flood *flood;
	struct surface flooded;
};

void painting_init(struct painting *painting, struct view *view);

/* Safe when all zeros. */
void painting_finish(struct painting *painting);

/*
 * From now on it paints on a copy of the canvas, which nobody sees, so it needs no scene lock.
 * False when out of memory.
 */
bool painting_begin_draft(struct painting *painting);

/* Drops the copy, or with `keep` and the scene lock, shows it. Does nothing if there is none. */
void painting_end_draft(struct painting *painting, bool keep);

/* Prepares a command, and says what it would cost. Only its own faults are found. */
bool painting_dry_run(struct painting *painting, const struct record *record, int64_t *work,
                      struct error *error);

/* Prepares it for painting_advance, and changes nothing yet. `image` is its `data`. */
enum progress painting_prepare(struct painting *painting, const struct record *record,
                               struct image *image, int64_t *work, struct error *error);

/* After PROGRESS_WAIT, nothing was painted, and it must be prepared again. */
enum progress painting_advance(struct painting *painting, const struct record *record,
                               double deadline, struct error *error);

/* Gives a part of the canvas that is new the last opaque fill. */
void painting_extend_base(struct view *view, struct box box);

/* For --direct: the canvas is this surface, which is NULL while there is none. */
void painting_attach(struct view *view, const struct surface *surface);

/* For saved state: the canvas as an opaque fill left it, and then the pixels that it had. */
void painting_restore_base(struct view *view, uint32_t color, const struct record *base,
                           bool blank);
bool painting_restore_pixels(struct view *view, const struct surface *pixels);
