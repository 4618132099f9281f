/* Brings a setting, such as the theme or a named image, from its last declaration to the new one.
 */

#include <stdlib.h>
#include <string.h>

#include "commands/declare/plan.h"
#include "scene/loading.h"

/* The op of a subject that is a setting, or NULL. */
static const struct op *op_of(const struct subject *subject) {
	for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
		if (op_is_setting(op - ops) && subject_name(subject, op->name)) {
			return op;
		}
	}
	return NULL;
}

/* NULL if the daemon has no screen of this number. */
static struct view *find_view(const struct plan *plan, const char *number) {
	scene_for_each_view(view, plan->scene) {
		if (view->index + 1 == strtol(number, NULL, 10)) {
			return view;
		}
	}
	return NULL;
}

bool setting_lacks_screen(const struct plan *plan, const struct subject *subject) {
	const struct op *op = op_of(subject);
	return op && op_has_field(op, F_SCREEN) && !find_view(plan, subject_name(subject, op->name));
}

/* To `display`, a null power or brightness means no change, so their defaults are spelt out. */
static void put_field(struct buffer *out, const struct value *value, const struct view *view) {
	if (value->kind != VALUE_DEFAULT) {
		value_put_copy(out, value);
	} else if (value->field == F_POWER) {
		value_put_boolean(out, F_POWER, true);
	} else if (value->field == F_BRIGHTNESS && view && !isnan(view->settings.brightness)) {
		value_put_number(out, VALUE_NUMBER, F_BRIGHTNESS, 1);
	} else {
		value_put_empty(out, VALUE_DEFAULT, value->field);
	}
}

/* Runs a command for the screen or the page of this name, and empties its buffer. */
static bool run(struct plan *plan, struct buffer *command, const char *name) {
	struct call *call = plan->call;
	if (command->failed) {
		return error_no_memory(&call->error);
	}
	const struct op *op = &ops[record_op(record_in(command))];
	enum field_id key = op_has_field(op, F_SCREEN) ? F_SCREEN
	                    : op->required             ? op->required[0]
	                                               : FIELD_NONE;
	call->view = key == F_SCREEN ? find_view(plan, name) : scene_first_view(plan->scene);
	struct buffer whole = budget_buffer(plan->budget);
	size_t offset = value_open_record(&whole, op - ops, FIELD_NONE);
	if (key) {
		value_put_data(&whole, VALUE_TEXT, key, name, strlen(name));
	}
	value_for_each(value, &record_in(command)->head) {
		if (value->field != key) {
			put_field(&whole, value, call->view);
		}
	}
	value_close(&whole, offset);
	call->record = record_in(&whole);
	bool done = whole.failed ? error_no_memory(&call->error)
	                         : handler_for(call->record)->run(call) == PROGRESS_DONE;
	call->record = plan->declare;
	buffer_finish(&whole);
	buffer_truncate(command, 0);
	return done;
}

/* A field that another owner declares too is left to that one. */
static bool run_resets(struct plan *plan, const struct difference *difference, const char *name) {
	struct buffer command = budget_buffer(plan->budget);
	const struct subject *old = difference->old;
	bool done = true;
	for (const char *field = NULL; done && old && (field = subject_next(old, field));) {
		done = strcmp(field, fields[F_SCREEN].name) == 0 ||
		       plan_others_declare(plan, old->key, field) ||
		       !difference_put_reset(&command, difference, &field) || run(plan, &command, name);
	}
	plan->call->warning.code = ERROR_NONE;
	buffer_finish(&command);
	return done;
}

static const struct record *last_command(struct plan *plan, const struct entry *entry) {
	plan->command = entry_command_count(entry) - 1;
	return entry_command(entry, plan->command).record;
}

static enum progress try_load(struct plan *plan, struct entry *entry) {
	struct call *call = plan->call;
	const struct named_image *live =
		index_find(&plan->scene->resources.named_images.by_name, entry->name);
	entry->made = !live || live->unloaded;
	entry->due |= entry->made;
	if (!entry->due) {
		return PROGRESS_DONE;
	}
	call->record = last_command(plan, entry);
	enum progress progress = call_open_load(call);
	call->record = plan->declare;
	if (progress != PROGRESS_WAIT) {
		entry->image = call->image;
		call->image = NULL;
	}
	if (progress == PROGRESS_DONE &&
	    !named_images_put(&plan->images, plan->budget, entry->name, entry->image)) {
		return progress_of(error_no_memory(&call->error));
	}
	return progress;
}

enum progress setting_try(struct plan *plan, struct entry *entry) {
	struct call *call = plan->call;
	entry->due =
		record_boolean(plan->declare, F_CHECK) || !subjects_equal(entry->old, entry->subject);
	if (entry->op == OP_LOAD) {
		return try_load(plan, entry);
	}
	for (; entry->due && plan->command < entry_command_count(entry); plan->command++) {
		call->record = entry_command(entry, plan->command).record;
		const struct handler *handler = handler_for(call->record);
		bool valid = !handler->dry_run || handler->dry_run(call);
		call->record = plan->declare;
		if (!valid) {
			return PROGRESS_FAILED;
		}
	}
	return PROGRESS_DONE;
}

/* Showing a page stops a cycle, so when either of the two changes, both are said again. */
static bool restarts_show(const struct difference *difference) {
	return difference->op == OP_SHOW &&
	       (difference_has_field(difference, F_PAGE) || difference_has_field(difference, F_CYCLE));
}

enum progress setting_apply(struct plan *plan, struct entry *entry) {
	if (entry->op == OP_LOAD) {
		return progress_of(scene_load(plan->scene, entry->name, entry->image, &plan->call->error));
	}
	struct difference difference = {plan->budget, entry->old, entry->subject, entry->op};
	bool done = run_resets(plan, &difference, entry->name);
	difference.old = restarts_show(&difference) ? NULL : difference.old;
	struct buffer command = budget_buffer(plan->budget);
	while (done && plan->command < entry_command_count(entry)) {
		struct declared_command declared = entry_command(entry, plan->command);
		buffer_truncate(&command, 0);
		done = !difference_put_command(&command, &difference, declared.record) ||
		       run(plan, &command, entry->name);
		plan_note_warning(plan, declared.index);
		plan->command += done;
	}
	buffer_finish(&command);
	return progress_of(done);
}

static void drop(struct plan *plan, const struct subject *old, bool images) {
	const struct op *op = op_of(old);
	if (!op || (op == &ops[OP_LOAD]) != images || index_find(&plan->by_key, old->key) ||
	    setting_lacks_screen(plan, old)) {
		return;
	}
	const char *name = subject_name(old, op->name);
	if (!images) {
		run_resets(plan, &(struct difference){plan->budget, old, NULL, op - ops}, name);
	} else if (!plan_spares(plan, name) && !plan_others_declare(plan, old->key, NULL)) {
		scene_unload(plan->scene, name, &(struct error){0});
	}
}

void settings_drop(struct plan *plan, bool images) {
	index_for_each(struct declaration, earlier, &plan->earlier) {
		index_for_each(struct subject, old, &earlier->subjects) {
			drop(plan, old, images);
		}
	}
}
