#pragma once

#include "base/progress.h"
#include "commands/host.h"
#include "protocol/record.h"

struct image;
struct plan;
struct request;
struct screenshot;

/* What lasts from one command of a connection to the next. */
struct preferences {
	bool quiet;
	bool wants_warnings; /* A quiet connection gets replies that have one. */
	unsigned events;     /* A bit for each enum event_kind. */
};

/* What a line has put off until its end. */
struct deferred {
	unsigned syncs; /* A bit for each screen. */
	bool save, quit, keep;
	size_t save_index;
};

/* One command, while it is checked or carried out. */
struct call {
	struct host *host;
	struct scene *scene;
	struct view *view; /* The screen that the command names, or else the first. */
	struct preferences *preferences;
	struct request *request;
	bool has_client; /* It came over a connection, and not from a file. */
	int *descriptor; /* As in struct node_change. */
	struct deferred deferred;
	int64_t work;          /* The pixels that the line has asked for so far. */
	size_t nodes_laid_out; /* For these two, see bounds.h. */
	struct buffer late_bounds;

	enum draft_stage {
		DRAFT_NEVER,   /* The line paints on the canvas itself, if at all. */
		DRAFT_ALLOWED, /* Nothing in it looks at the canvas, or changes how it is painted. */
		DRAFT_WANTED,  /* It has turned out to be heavy. */
		DRAFT_PAINTING,
		DRAFT_PAINTED,
	} draft;
	bool needs_scene; /* A command clears this when the rest of its work can do without the lock. */

	const struct record *record;
	const char *records_end; /* The line's later commands lie between the two. */
	size_t index;            /* Its place in the line. */
	struct buffer *results;  /* For JSON members. */
	struct error error;
	struct error warning; /* For a command that succeeds, but cannot be what was meant. */
	double deadline;

	/* A command that takes several turns keeps these, which are freed for it. */
	bool begun;
	int screens_painted;
	const struct node *cursor;
	bool cursor_begun;
	size_t cursor_position;
	struct image *image;
	struct plan *plan; /* Of a `declare`. */
	struct screenshot *screenshot;
	struct display_info panel; /* As it was when the screenshot began. */
};

struct handler {
	/* Finds the faults that depend on no state, before any command of the line runs. Optional. */
	bool (*check)(struct call *call);
	enum progress (*run)(struct call *call);
	/* A costlier check, for batches, of what `run` would find out before it changed anything. */
	bool (*dry_run)(struct call *call);
	bool needs_no_lock;
	bool depends_on_painting; /* Its order among the commands that paint matters. */
};

const struct handler *handler_for(const struct record *record);

/* Sets `view` from the record. Fails if that names a screen that there is not. */
bool call_choose_view(struct call *call);

/* Whether a command that changes screens is for this one: it names it, or it names none. */
static inline bool call_is_for(const struct call *call, const struct view *view) {
	return view == call->view || !record_find(call->record, F_SCREEN);
}

static inline const struct display_info *call_display(const struct call *call,
                                                      const struct view *view) {
	return call->host->interface->display_info(call->host, view->index);
}

/* The command after this one in the line, or NULL. */
static inline const struct record *call_next(const struct call *call, const struct record *record) {
	const struct value *next = value_next(&record->head);
	return (const char *)next < call->records_end ? record_from_value(next) : NULL;
}

/* Whether the line's work so far would hold up the screen. */
bool call_is_heavy(const struct call *call);

/* Frees what the command kept. */
void call_release(struct call *call);

/* Adds to the line's work, and fails past the limit. */
bool call_add_work(struct call *call, int64_t pixels);

/* Makes `image` from the record's data, if it has any and that was not done in an earlier turn. */
bool call_open_image(struct call *call);

/* Makes `image` from a `load`, and verifies it. */
enum progress call_open_load(struct call *call);

/* Brings the scene up to this moment, with all its images, for a query to look at. */
enum progress call_refresh(struct call *call);

/* Fails if an `image` has both data and a name. */
bool call_check_image(struct call *call);

extern const struct handler paint_handler, load_handler, unload_handler, measure_handler;
extern const struct handler object_handler, set_handler, remove_handler, show_handler,
	theme_handler;
extern const struct handler declare_handler, page_handler, sight_handler;
extern const struct handler get_handler, list_handler, dump_handler;
extern const struct handler read_handler, screenshot_handler, info_handler;
extern const struct handler ping_handler, sync_handler, quiet_handler, subscribe_handler;
extern const struct handler display_handler, advance_handler, save_handler, quit_handler;
extern const struct handler overlay_handler, tap_handler;
