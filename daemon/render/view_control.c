#include "render/view_control.h"

#include <string.h>

#include "render/hit.h"
#include "render/view.h"

static void redraw(struct view *view, struct view_node *control) {
	if (control) {
		view_invalidate(view, control);
	}
}

static const struct value *stored_value(const struct node *node) {
	enum field_id field = control_value_field(node->record);
	return field ? record_find(node->record, field) : NULL;
}

void view_press(struct view *view, struct view_node *control, int part) {
	view_release(view);
	view->press = (struct press){control, part, true, budget_buffer(view->resources->budget)};
	view_press_set_value(view, stored_value(control->node));
}

void view_press_move(struct view *view, bool inside) {
	if (inside != view->press.inside) {
		view->press.inside = inside;
		redraw(view, view->press.control);
	}
}

void view_press_set_value(struct view *view, const struct value *value) {
	struct buffer *held = &view->press.value;
	buffer_truncate(held, 0);
	if (value) {
		value_put_copy(held, value);
	} else {
		value_put_empty(held, VALUE_DEFAULT, FIELD_NONE);
	}
	redraw(view, view->press.control);
}

void view_release(struct view *view) {
	redraw(view, view->press.control);
	buffer_finish(&view->press.value);
	view->press = (struct press){0};
}

void view_focus(struct view *view, struct view_node *control, int part, bool adjusting) {
	redraw(view, view->focus.control);
	view->focus = (struct focus){control, part, adjusting, view->focus.concealed};
	redraw(view, control);
}

void view_conceal(struct view *view, bool concealed) {
	struct view_node *control = view->focus.control;
	if (concealed != view->focus.concealed && control && node_is_overlay(control->node)) {
		redraw(view, control);
	}
	view->focus.concealed = concealed;
}

bool view_shows_secret(const struct view *view) {
	const struct view_node *control = view->focus.control;
	const struct value *input = control ? record_find(control->node->record, F_INPUT) : NULL;
	return input && input->keyword == DIALOG_PIN;
}

const struct value *view_control_value(const struct view_node *control) {
	const struct press *press = &control->view->press;
	if (control != press->control || !press->value.length) {
		return stored_value(control->node);
	}
	const struct value *held = (const struct value *)press->value.data;
	return held->kind == VALUE_DEFAULT ? NULL : held;
}

void view_describe_control(const struct view_node *control, struct draw_context *context) {
	const struct press *press = &control->view->press;
	const struct focus *focus = &control->view->focus;
	context->disabled = control_is_disabled(control->node);
	context->value = view_control_value(control);
	context->pressed_part = control == press->control && press->inside ? press->part : 0;
	context->focused_part = control == focus->control ? focus->part : 0;
	context->adjusting = focus->adjusting;
	context->concealed = focus->concealed;
}

const char *view_neighbour_page(const struct view *view, int direction) {
	const struct value *order = NULL;
	for (size_t i = 0; !order && i < view->stack_count; i++) {
		order = view->stack[i] ? record_find(view->stack[i]->node->record, F_PAGES) : NULL;
	}
	const char *names[LIMIT_OPTIONS], *current = pages_current(&view->pages, view->tree);
	int count = pages_list(view->tree, order, names);
	for (int i = 0; current && i < count; i++) {
		if (strcmp(names[i], current) == 0 && i + direction >= 0 && i + direction < count) {
			return names[i + direction];
		}
	}
	return NULL;
}
