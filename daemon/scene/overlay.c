#include "scene/overlay.h"

#include "nodes/types.h"
#include "render/icon.h"

/* Draws it for the first screen, to find its faults. */
static bool check(struct scene *scene, const struct node_type *type,
                  const struct node_change *change) {
	struct view *view = scene_first_view(scene);
	struct draw_context context =
		view_context(view, &view->spare, type, change->record, change->error);
	context.checking = true;
	const char *icon = record_text(change->record, F_ICON);
	bool valid = fonts_check(scene->resources.fonts, change->error) &&
	             (!icon || draw_check_icon(&context, icon, "icon")) &&
	             (!type->check || type->check(change)) && draw_prepare(&context) != PROGRESS_FAILED;
	drawing_reset(&view->spare);
	return valid;
}

static bool attach(struct scene *scene, struct node *overlay) {
	scene_for_each_view(view, scene) {
		view->needs_layout = true;
		if (!view_attach(view, overlay)) {
			return false;
		}
	}
	return true;
}

struct node *overlay_open(struct scene *scene, const struct record *command, struct error *error) {
	const struct node_type *type = node_type_of(record_op(command));
	struct budget *budget = scene->resources.budget;
	struct node_change change = {
		.record = command, .update = command, .budget = budget, .error = error};
	if (!check(scene, type, &change)) {
		return NULL;
	}
	struct node *overlay = node_create(budget, type, ops[record_op(command)].name);
	if (!overlay) {
		error_no_memory(error);
		return NULL;
	}
	struct buffer copy = budget_buffer(budget);
	value_put_copy(&copy, &command->head);
	overlay->record = (struct record *)copy.data;
	overlay->z = INFINITY;
	overlay->created_at = overlay->renewed_at = scene_now(scene);
	overlay->parent = &scene->tree.overlays;
	list_append(&overlay->parent->children, &overlay->sibling_link);
	if (copy.failed || !attach(scene, overlay) ||
	    (type->update && !type->update(&overlay->state, &change))) {
		overlay_close(scene, overlay);
		error_no_memory(error);
		return NULL;
	}
	return overlay;
}

void overlay_close(struct scene *scene, struct node *overlay) {
	scene_for_each_view(view, scene) {
		view->needs_layout = true;
		view_detach(view, overlay);
	}
	list_remove(&overlay->sibling_link);
	node_destroy(overlay);
}
