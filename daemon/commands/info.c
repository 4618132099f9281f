#include "commands/call.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"
#include "raster/kernels.h"
#include "render/trouble.h"
#include "scene/scene.h"

#define MAX_LISTED_FAULTS 100

static void put_limits(struct buffer *out, const struct budget *budget) {
	static const struct {
		const char *name;
		double value;
	} limits[] = {
		{"line", LIMIT_LINE_BYTES},    {"nesting", LIMIT_NESTING},
		{"values", LIMIT_JSON_VALUES}, {"coordinate", LIMIT_COORDINATE},
		{"points", LIMIT_POINTS},      {"text", LIMIT_TEXT_BYTES},
		{"name", LIMIT_NAME_BYTES},    {"stops", LIMIT_STOPS},
		{"dashes", LIMIT_DASHES},      {"image_pixels", LIMIT_IMAGE_PIXELS},
		{"objects", LIMIT_OBJECTS},    {"history", LIMIT_HISTORY},
		{"series", LIMIT_SERIES},      {"cells", LIMIT_CELLS},
		{"clients", LIMIT_CLIENTS},    {"screenfuls", LIMIT_SCREENFULS},
	};
	json_open(out, "limits", '{');
	json_put_number(out, "memory", budget->limit_bytes);
	for (size_t i = 0; i < ARRAY_LENGTH(limits); i++) {
		json_put_number(out, limits[i].name, limits[i].value);
	}
	json_close(out, '}');
}

static void put_age(struct buffer *out, const char *key, const struct scene *scene, double since) {
	json_put_number(out, key, round((scene_now(scene) - since) * 1000) / 1000);
}

static void put_save(struct buffer *out, const struct host *host) {
	const struct save_outcome *save = host->last_save;
	if (!save->known) {
		json_put_null(out, "save");
		return;
	}
	json_open(out, "save", '{');
	json_put_boolean(out, "ok", !save->error.code);
	put_age(out, "age", host->scene, save->at);
	if (save->error.code) {
		json_put_string(out, "error", save->error.message);
	}
	json_close(out, '}');
}

/* Why the object may mislead whoever looks at it, or NULL. A critical value is no such fault. */
static const char *find_fault(const struct view_node *view_node, const char **text) {
	const struct node *node = view_node->node;
	const struct verdict *verdict = view_node->verdict;
	*text = record_text(node->record, F_NOTE);
	if (node_is_problem(node)) {
		*text = record_text(node->record, F_PROBLEM);
		return "problem";
	}
	if (node->stale || verdict->stale_count) {
		return "stale";
	}
	if (*verdict->reason) {
		*text = verdict->reason;
		return "unknown";
	}
	bool came_empty = verdict->placeholder.shows && verdict->placeholder.is_default;
	return came_empty && record_judges_values(node->record) ? "empty" : NULL;
}

/* Returns how many there are, of which only the first are listed. Problems come first. */
static size_t put_faults(struct buffer *out, struct view *view, double now) {
	size_t count = 0;
	view_judge(view, now);
	json_open(out, "faults", '[');
	for (int problems = 1; problems >= 0; problems--) {
		tree_for_each(node, view->tree) {
			const char *text, *kind = find_fault(view_find(view, node), &text);
			if (!kind || node_is_problem(node) != problems || !node_is_visible(node) ||
			    count++ >= MAX_LISTED_FAULTS) {
				continue;
			}
			json_open(out, NULL, '{');
			json_put_string(out, "kind", kind);
			json_put_string(out, "id", node->id);
			if (text && *text) {
				char start[512];
				verdict_copy_text(start, sizeof start, text);
				json_put_string(out, "text", start);
			}
			json_close(out, '}');
		}
	}
	json_close(out, ']');
	return count;
}

static void put_stats(struct buffer *out, const struct host *host, size_t fault_count) {
	json_open(out, "stats", '{');
	json_put_number(out, "commands", host->stats.commands);
	json_put_number(out, "frames", host->stats.frames);
	json_put_number(out, "pixels_presented", host->stats.pixels_presented);
	json_put_number(out, "objects", host->scene->tree.by_id.count);
	json_put_number(out, "stale", host->scene->stale_count);
	json_put_number(out, "faults", fault_count);
	json_put_number(out, "memory", host->budget->used_bytes);
	json_close(out, '}');
}

static void put_name(struct buffer *out, const char *key, const char *name) {
	if (name && *name) {
		json_put_string(out, key, name);
	} else {
		json_put_null(out, key);
	}
}

static void put_screen(struct buffer *out, const struct call *call, const struct view *view) {
	const struct display_info *display = call_display(call, view);
	json_put_number(out, "screen", view->index + 1);
	put_name(out, "name", display->port.name);
	json_put_number(out, "width", display->width);
	json_put_number(out, "height", display->height);
	json_put_number(out, "refresh", round(display->refresh_hz * 100) / 100);
	json_put_string(out, "output", display->output);
	json_put_string(out, "format", display->format);
	json_put_number(out, "rotation", display->rotation);
	json_put_boolean(out, "connected", display->connected);
	json_put_boolean(out, "power", display->power);
	json_put_number(out, "brightness", display->brightness);
	json_put_number(out, "idle", view->settings.idle_seconds);
	put_age(out, "frame_age", call->scene, call->host->framed_at[view->index]);
	put_name(out, "page", pages_current(&view->pages, &call->scene->tree));
	put_name(out, "next_page", pages_next(&view->pages, &call->scene->tree, &(double){0}));
}

static void put_screens(struct buffer *out, const struct call *call) {
	json_open(out, "screens", '[');
	scene_for_each_view(view, call->scene) {
		json_open(out, NULL, '{');
		put_screen(out, call, view);
		json_close(out, '}');
	}
	json_close(out, ']');
}

static enum progress run_info(struct call *call) {
	struct buffer *out = call->results;
	json_put_string(out, "version", SCANOUT_VERSION);
	json_put_number(out, "protocol", PROTOCOL_VERSION);
	put_screen(out, call, call->view);
	put_screens(out, call);
	json_put_string(out, "simd", kernels_name());
	put_age(out, "uptime", call->scene, call->host->started_at);
	put_save(out, call->host);
	put_limits(out, call->host->budget);
	put_stats(out, call->host, put_faults(out, call->view, scene_now(call->scene)));
	return PROGRESS_DONE;
}

const struct handler info_handler = {.run = run_info, .needs_no_lock = true};
