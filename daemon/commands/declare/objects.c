/* Brings one object from its last declaration to the new one. */

#include <string.h>

#include "base/clock.h"
#include "commands/declare/plan.h"
#include "scene/update.h"

static void merge_into_base(struct edit *edit, struct buffer *command) {
	struct buffer merged = budget_buffer(edit->difference.budget);
	merged.failed = edit->base.failed || command->failed;
	if (!merged.failed) {
		const struct record *base = edit->base.length ? record_in(&edit->base) : NULL;
		record_merge(&merged, base, record_in(command), FIELD_TRANSIENT);
	}
	buffer_finish(&edit->base);
	edit->base = merged;
}

static void merge_resets(struct edit *edit) {
	struct buffer reset = budget_buffer(edit->difference.budget);
	const struct subject *old = edit->difference.old;
	for (const char *name = NULL; old && (name = subject_next(old, name));) {
		buffer_truncate(&reset, 0);
		if (difference_put_reset(&reset, &edit->difference, &name)) {
			merge_into_base(edit, &reset);
		}
	}
	enum field_id parts = op_parts_field(&ops[edit->difference.op]);
	const struct value *keys =
		parts && edit->base.length ? record_find(record_in(&edit->base), parts) : NULL;
	if (keys && !keys->count) {
		buffer_truncate(&reset, 0);
		size_t offset = value_open_record(&reset, edit->difference.op, FIELD_NONE);
		value_put_empty(&reset, VALUE_DEFAULT, parts);
		value_close(&reset, offset);
		merge_into_base(edit, &reset);
	}
	buffer_finish(&reset);
}

/* A command with only an id and an owner. With a NULL owner, it resets that field. */
static void put_owner(struct buffer *out, enum op_id op, const char *id, const char *owner) {
	size_t offset = value_open_record(out, op, FIELD_NONE);
	value_put_data(out, VALUE_TEXT, F_ID, id, strlen(id));
	if (!owner) {
		value_put_empty(out, VALUE_DEFAULT, F_OWNER);
	} else if (*owner) {
		value_put_data(out, VALUE_TEXT, F_OWNER, owner, strlen(owner));
	}
	value_close(out, offset);
}

/* NULL if the object has to be made. */
static const struct node *find_live(const struct plan *plan, const struct entry *entry) {
	const struct node *node = tree_find(&plan->scene->tree, entry->name);
	return node && record_op(node->record) == entry->op && !entry->afresh ? node : NULL;
}

static void edit_init(struct edit *edit, const struct plan *plan, const struct entry *entry) {
	const struct node *live = find_live(plan, entry);
	*edit = (struct edit){
		.difference = {plan->budget, live ? entry->old : NULL, entry->subject, entry->op},
		.base = budget_buffer(plan->budget),
	};
	struct difference *difference = &edit->difference;
	const struct value *source = NULL;
	for (size_t i = 0; i < entry_command_count(entry); i++) {
		const struct record *command = entry_command(entry, i).record;
		source = record_mentions(command, F_SOURCE) ? record_find(command, F_SOURCE) : source;
	}
	bool new_source = live && difference_has_field(difference, F_SOURCE) &&
	                  record_find(live->record, F_SOURCE) &&
	                  !value_equal(source, record_find(live->record, F_SOURCE));
	/* Where a source is first declared, its `values: null` must not cost the saved history. */
	bool keeps_history = source && !subject_has(difference->old, fields[F_SOURCE].name);
	difference->repeats_data = new_source || (!keeps_history && difference_has_history(difference));
	edit->drops_data = !live || difference->repeats_data;
	if (new_source) {
		record_put_without_data(&edit->base, live->record);
	} else if (live) {
		value_put_copy(&edit->base, &live->record->head);
	}
	merge_resets(edit);

	struct buffer command = budget_buffer(plan->budget);
	for (size_t i = 0; i < entry_command_count(entry); i++) {
		if (difference_put_command(&command, difference, entry_command(entry, i).record)) {
			merge_into_base(edit, &command);
		}
		buffer_truncate(&command, 0);
	}
	put_owner(&command, entry->op, entry->name, plan->owner);
	merge_into_base(edit, &command);
	buffer_finish(&command);
}

/* The base has the nulls and the owner already. Here a null would count as a new value. */
static void put_update(struct buffer *out, const struct plan *plan, const struct edit *edit,
                       const struct record *command) {
	struct buffer changed = budget_buffer(plan->budget);
	difference_put_command(&changed, &edit->difference, command);
	out->failed |= changed.failed;
	size_t offset = value_open_record(out, record_op(command), FIELD_NONE);
	if (!changed.failed) {
		value_for_each(value, &record_in(&changed)->head) {
			if (value->kind != VALUE_DEFAULT && value->field != F_OWNER) {
				value_put_copy(out, value);
			}
		}
	}
	value_close(out, offset);
	buffer_finish(&changed);
}

static bool open_image(struct plan *plan, struct entry *entry, const struct record *update) {
	const struct value *data = record_find(update, F_DATA);
	if (data && !entry->image) {
		entry->image = image_from_file(plan->scene->resources.images, value_text(data),
		                               data->length, &plan->call->error);
	}
	return !data || entry->image;
}

static enum progress run_command(struct plan *plan, struct entry *entry, const struct edit *edit,
                                 bool trying) {
	struct call *call = plan->call;
	struct buffer record = budget_buffer(plan->budget);
	put_update(&record, plan, edit, entry_command(entry, plan->command).record);
	enum progress progress = PROGRESS_FAILED;
	if (record.failed || edit->base.failed) {
		error_no_memory(&call->error);
	} else if (open_image(plan, entry, record_in(&record))) {
		bool first = trying || plan->command == 0;
		struct update update = {
			.record = record_in(&record),
			.image = record_find(record_in(&record), F_DATA) ? entry->image : NULL,
			.error = &call->error,
			.warning = trying ? &call->warning : &(struct error){0},
			.base = first ? record_in(&edit->base) : NULL,
			.drops_data = first && edit->drops_data,
		};
		double more = 0;
		progress = trying ? scene_try_update(plan->scene, &update, &more)
		                  : scene_update(plan->scene, &update);
		plan->more_screenfuls += plan->command == 0 ? more : 0;
	}
	buffer_finish(&record);
	return progress;
}

static enum progress run_commands(struct plan *plan, struct entry *entry, bool trying) {
	struct edit *edit = &plan->edit;
	if (!edit->base.length) {
		edit_init(edit, plan, entry);
	}
	enum progress progress = PROGRESS_DONE;
	while (progress == PROGRESS_DONE && plan->command < entry_command_count(entry)) {
		progress = run_command(plan, entry, edit, trying);
		if (progress == PROGRESS_DONE) {
			plan_note_warning(plan, entry_command(entry, plan->command++).index);
		}
		if (progress != PROGRESS_WAIT && entry_command_count(entry) > 1) {
			image_unref(entry->image);
			entry->image = NULL;
		}
		if (progress == PROGRESS_DONE && plan->command < entry_command_count(entry) &&
		    clock_now() > plan->call->deadline) {
			progress = PROGRESS_MORE;
		}
	}
	if (progress == PROGRESS_DONE && trying && !tree_find(&plan->scene->tree, entry->name)) {
		plan->more_bytes += edit->base.capacity + sizeof(struct node) +
		                    plan->scene->view_count * sizeof(struct view_node);
	}
	if (progress == PROGRESS_DONE || progress == PROGRESS_FAILED) {
		buffer_finish(&edit->base);
	}
	return progress;
}

static bool has_owner(const struct node *node, const char *owner) {
	return !*owner || strcmp(record_text(node->record, F_OWNER) ?: "", owner) == 0;
}

enum progress object_try(struct plan *plan, struct entry *entry) {
	const struct node *live = find_live(plan, entry);
	entry->afresh |= record_boolean(plan->declare, F_CHECK);
	entry->due = !live || entry->afresh || !has_owner(live, plan->owner) ||
	             !subjects_equal(entry->old, entry->subject);
	enum progress progress = entry->due ? run_commands(plan, entry, true) : PROGRESS_DONE;
	if (progress == PROGRESS_FAILED && find_live(plan, entry) &&
	    !error_is_no_memory(&plan->call->error)) {
		entry->afresh = true;
		plan->command = 0;
		progress = run_commands(plan, entry, true);
	}
	return progress;
}

enum progress object_apply(struct plan *plan, struct entry *entry) {
	entry->made |= !find_live(plan, entry);
	return run_commands(plan, entry, false);
}

void object_reset(struct plan *plan, struct node *node, const struct subject *old) {
	enum op_id op = record_op(node->record);
	struct edit edit = {{plan->budget, old, NULL, op}, budget_buffer(plan->budget)};
	if (old) {
		value_put_copy(&edit.base, &node->record->head);
	}
	merge_resets(&edit);
	struct buffer command = budget_buffer(plan->budget);
	put_owner(&command, op, node->id, NULL);
	merge_into_base(&edit, &command);
	if (!edit.base.failed) {
		struct error ignored;
		scene_update(plan->scene, &(struct update){.record = record_in(&command),
		                                           .error = &ignored,
		                                           .warning = &ignored,
		                                           .base = record_in(&edit.base)});
	}
	buffer_finish(&command);
	buffer_finish(&edit.base);
}
