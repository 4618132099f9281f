/* show, page and sight. */

#include "commands/call.h"
#include "interaction/interaction.h"
#include "model/timetable.h"
#include "protocol/json_writer.h"

static bool check_time(struct call *call, enum field_id field) {
	const char *text = record_text(call->record, field);
	return !text || page_time_parse(text, &(struct page_time){0}) ||
	       error_set(&call->error, ERROR_BAD_VALUE, "for",
	                 "for must be a duration above 0, such as 30s, or video, got \"%s\"", text);
}

static bool check_show(struct call *call) {
	static const enum field_id settings[] = {F_PAGE, F_CYCLE, F_SWIPE,
	                                         F_HOME, F_AFTER, F_TRANSITION};
	if (record_find(call->record, F_VISIT) && !record_find(call->record, F_PAGE)) {
		return error_set(&call->error, ERROR_MISSING_FIELD, "page",
		                 "for needs the page to show; for a page's time in the cycle, use "
		                 "page NAME for=");
	}
	for (size_t i = 0; i < ARRAY_LENGTH(settings); i++) {
		if (record_mentions(call->record, settings[i])) {
			return check_time(call, F_VISIT);
		}
	}
	return error_set(&call->error, ERROR_MISSING_FIELD, "page",
	                 "show needs page, cycle, swipe, home or transition");
}

static void warn_of_empty_page(struct call *call, enum field_id field) {
	const struct tree *tree = &call->scene->tree;
	const char *page = record_text(call->record, field);
	if (page && !tree_has_page(tree, page)) {
		struct suggestion suggestion = {.typed = page};
		for (size_t i = 0; i < MIN(tree->pages.count, SUGGESTION_MAX_OFFERS); i++) {
			const struct page *other = index_item(&tree->pages, i);
			if (other->node_count) {
				suggestion_offer(&suggestion, other->name);
			}
		}
		error_set(&call->warning, ERROR_NOT_FOUND, fields[field].name,
		          "no object is on the page \"%s\"%s", page, suggestion_text(&suggestion, ""));
	}
}

static enum progress run_show(struct call *call) {
	bool visits = record_find(call->record, F_VISIT);
	warn_of_empty_page(call, F_HOME);
	warn_of_empty_page(call, F_PAGE);
	scene_for_each_view(view, call->scene) {
		if (!call_is_for(call, view)) {
			continue;
		}
		scene_show(call->scene, view, call->record);
		/* A page that calls for attention, as a doorbell's does, lights a screen that has idled. */
		if (visits) {
			view->settings.idled = false;
			view->settings.used_at = scene_now(call->scene);
		}
	}
	if (visits) {
		interaction_advance(call->host->interaction);
	}
	return PROGRESS_DONE;
}

static bool check_page(struct call *call) {
	return check_time(call, F_PAGE_TIME) && timetable_check(call->record, &call->error);
}

/* A script may set a page up before it fills it, so only a declaration can tell a misspelt name. */
static enum progress run_page(struct call *call) {
	if (call->plan) {
		warn_of_empty_page(call, F_ID);
	}
	return progress_of(scene_set_page(call->scene, call->record, &call->error));
}

static enum progress run_sight(struct call *call) {
	scene_expire(call->scene);
	const struct tree *tree = &call->scene->tree;
	const struct node *node = tree_require(tree, record_text(call->record, F_ID), &call->error);
	if (!node) {
		return PROGRESS_FAILED;
	}
	bool shown = false, soon = false;
	int width = node->last_width;
	scene_for_each_view(view, call->scene) {
		double at;
		const char *next = pages_next(&view->pages, tree, &at);
		const struct place *place = &view_find(view, node)->place;
		shown |= node_suits_page(node, pages_current(&view->pages, tree));
		soon |= next && node_suits_page(node, next);
		width = MAX(width, place->shown ? box_width(place->box) : 0);
	}
	json_put_boolean(call->results, "shown", shown);
	json_put_boolean(call->results, "soon", soon && !shown);
	if (width > 0) {
		json_put_number(call->results, "width", width);
	}
	return PROGRESS_DONE;
}

const struct handler sight_handler = {.run = run_sight};
const struct handler show_handler = {.check = check_show, .run = run_show};
const struct handler page_handler = {.check = check_page, .run = run_page};
