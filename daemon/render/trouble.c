#include "render/trouble.h"

#include <string.h>

#include "render/view.h"

bool node_is_visible(const struct node *node) {
	return node_is_root(node) ||
	       (record_boolean(node->record, F_VISIBLE) && node_is_visible(node->parent));
}

const char *node_page_name(const struct node *node) {
	return node_is_root(node) ? NULL : node->page ? node->page->name : node_page_name(node->parent);
}

const char *node_title(const struct node *node) {
	const char *label = record_text(node->record, F_LABEL);
	return label && *label ? label : node->id;
}

enum severity draw_page_severity(const struct draw_context *context, const char *page) {
	enum severity worst = SEVERITY_OK;
	tree_for_each(node, context->tree) {
		enum severity severity = trouble_severity(view_find(context->view, node));
		const char *name = severity > worst ? node_page_name(node) : NULL;
		if (name && strcmp(name, page) == 0 && node_is_visible(node)) {
			worst = severity;
		}
	}
	return worst;
}

/* Any other widget stays as healthy as it is while its value ticks, as an age does. */
static bool can_change_with_time(const struct record *record) {
	return record_find(record, F_TTL) || record_find(record, F_EMPTY) ||
	       record_judges_values(record) || op_has_field(&ops[record_op(record)], F_WINDOW);
}

static void ask_type(struct view_node *view_node, double now) {
	const struct place nowhere = {0};
	struct error ignored;
	struct verdict verdict;
	struct draw_context context = view_node_context(view_node, &nowhere, now, &ignored);
	context.redraw_in = NEVER;
	verdict_find(&verdict, &context);
	*view_node->own_verdict = verdict;
	view_node->judge_at = can_change_with_time(context.record) ? now + context.redraw_in : NEVER;
}

static void judge(struct view *view, struct view_node *view_node, double now) {
	const struct node *node = view_node->node;
	enum severity old_severity = view_node->judged_severity;
	bool had_trouble = view_node->had_trouble;
	if (view_node->own_verdict) {
		ask_type(view_node, now);
	}
	view_node->judged_severity = trouble_severity(view_node);
	view_node->had_trouble = trouble_count(view_node) > 0;
	view->next_judging = fmin(view->next_judging, view_node->judge_at);
	list_remove(&view_node->judge_link);

	view->needs_layout |= view_node->judged_severity != old_severity ||
	                      view_node->had_trouble != had_trouble ||
	                      (view_node->verdict->has_parts && node->type->hides_parts);
	if (view_node->had_trouble && !view_node->place.steady) {
		strip_invalidate(view);
	}
}

static void list_due(struct view *view, double now) {
	view->next_judging = NEVER;
	tree_for_each(node, view->tree) {
		struct view_node *view_node = view_find(view, node);
		if (view_node->judge_at <= now) {
			view_invalidate(view, view_node);
		} else {
			view->next_judging = fmin(view->next_judging, view_node->judge_at);
		}
	}
}

void view_judge(struct view *view, double now) {
	if (view->next_judging <= now) {
		list_due(view, now);
	}
	list_for_each(struct view_node, view_node, &view->unjudged, judge_link) {
		judge(view, view_node, now);
	}
	view->next_motion = fmin(view->next_motion, view->next_judging);
}
