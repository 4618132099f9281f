#include "commands/declare/plan.h"

#include <stdio.h>
#include <string.h>

#include "commands/declare/declare.h"
#include "commands/request.h"

struct plan *plan_create(struct call *call, struct declaration *declaration) {
	struct budget *budget = call->host->budget;
	struct plan *plan = declaration ? budget_alloc(budget, sizeof *plan) : NULL;
	if (!plan) {
		declaration_destroy(declaration);
		return NULL;
	}
	*plan = (struct plan){
		.call = call,
		.scene = call->scene,
		.budget = budget,
		.owner = declaration->owner,
		.declaration = declaration,
		.entries = budget_buffer(budget),
	};
	return plan;
}

void plan_destroy(struct plan *plan) {
	if (!plan) {
		return;
	}
	index_for_each(struct entry, entry, &plan->by_key) {
		subject_destroy(entry->adopted);
		buffer_finish(&entry->commands);
		image_unref(entry->image);
		budget_free(entry);
	}
	index_finish(&plan->by_key);
	buffer_finish(&plan->entries);
	index_finish(&plan->earlier);
	index_finish(&plan->spared);
	buffer_finish(&plan->edit.base);
	named_images_finish(&plan->images);
	declaration_destroy(plan->declaration);
	budget_free(plan);
}

void plan_refuse(struct plan *plan, struct entry *entry, size_t index) {
	request_add_error(plan->call->request, &plan->call->error, index);
	plan->refused |= !entry || !declaration_is_scene_file(plan->declaration);
	if (entry) {
		entry->refused = true;
	}
}

void plan_note_warning(struct plan *plan, size_t index) {
	if (plan->call->warning.code) {
		request_add_warning(plan->call->request, &plan->call->warning, index);
		plan->call->warning.code = ERROR_NONE;
	}
}

struct entry *plan_find(const struct plan *plan, const char *kind, const char *name) {
	char key[SUBJECT_KEY_BYTES];
	return index_find(&plan->by_key, subject_key(key, kind, name));
}

/* NULL when out of memory. */
static struct entry *find_or_add(struct plan *plan, const char *kind, const char *name,
                                 enum op_id op) {
	char key[SUBJECT_KEY_BYTES];
	struct entry *entry = index_find(&plan->by_key, subject_key(key, kind, name));
	if (entry) {
		return entry;
	}
	struct subject *subject = declaration_subject(plan->declaration, plan->budget, key);
	entry = subject ? budget_alloc(plan->budget, sizeof *entry) : NULL;
	if (!entry || !index_add(&plan->by_key, plan->budget, subject->key, entry)) {
		budget_free(entry);
		return NULL;
	}
	*entry = (struct entry){
		.subject = subject,
		.op = op,
		.name = subject_name(subject, kind),
		.commands = budget_buffer(plan->budget),
		.position = plan_count(plan),
		.is_object = strcmp(kind, SUBJECT_OBJECT) == 0,
	};
	buffer_append(&plan->entries, &entry, sizeof(struct entry *));
	return plan->entries.failed ? NULL : entry;
}

static bool add_command(struct plan *plan, const char *kind, const char *name,
                        struct declared_command command) {
	enum op_id op = record_op(command.record);
	struct entry *entry = find_or_add(plan, kind, name, op);
	if (entry && entry->op != op) {
		return error_set(&plan->call->error, ERROR_BAD_VALUE, "id",
		                 "\"%s\" is declared as a %s already; use another id", name,
		                 ops[entry->op].name);
	}
	if (entry) {
		buffer_append(&entry->commands, &command, sizeof command);
	}
	if (entry && entry->is_object && record_mentions(command.record, F_GROUP)) {
		entry->group = record_text(command.record, F_GROUP);
	}
	return (entry && !entry->commands.failed && subject_add(entry->subject, command.record, 0)) ||
	       error_no_memory(&plan->call->error);
}

static bool add_object(struct plan *plan, struct declared_command command) {
	const char *name = record_text(command.record, F_GROUP);
	struct entry *group = name ? find_or_add(plan, SUBJECT_GROUP, name, OP_GROUP) : NULL;
	if (name && !group) {
		return error_no_memory(&plan->call->error);
	}
	if (group && !group->order) {
		group->order = record_find(command.record, F_ORDER);
	}
	return add_command(plan, SUBJECT_OBJECT, record_text(command.record, F_ID), command);
}

static bool add_for_screens(struct plan *plan, struct declared_command command) {
	scene_for_each_view(view, plan->scene) {
		char number[12];
		snprintf(number, sizeof number, "%d", view->index + 1);
		if (call_is_for(plan->call, view) &&
		    !add_command(plan, ops[record_op(command.record)].name, number, command)) {
			return false;
		}
	}
	return true;
}

bool op_is_setting(enum op_id op) {
	return op == OP_THEME || op == OP_SHOW || op == OP_PAGE || op == OP_DISPLAY || op == OP_LOAD;
}

bool record_is_declarable(const struct record *record) {
	return record_is(record, OP_IS_OBJECT) ? record_find(record, F_ID) != NULL
	                                       : op_is_setting(record_op(record));
}

/* The call stands at the command. */
static bool check_and_add(struct plan *plan, struct declared_command command) {
	struct call *call = plan->call;
	const struct op *op = &ops[record_op(command.record)];
	const struct handler *handler = handler_for(command.record);
	if (!record_is_declarable(command.record)) {
		return op->flags & OP_IS_OBJECT
		           ? error_set(&call->error, ERROR_MISSING_FIELD, "id",
		                       "%s needs an id to be declared", op->name)
		           : error_set(&call->error, ERROR_BAD_VALUE, "op",
		                       "%s cannot be declared, as it is neither an object nor a setting",
		                       op->name);
	}
	if (!call_choose_view(call) || (handler->check && !handler->check(call))) {
		return false;
	}
	if (op->flags & OP_IS_OBJECT) {
		return add_object(plan, command);
	}
	if (op_has_field(op, F_SCREEN)) {
		return add_for_screens(plan, command);
	}
	const char *name = op->required ? record_text(command.record, op->required[0]) : NULL;
	return add_command(plan, op->name, name, command);
}

void plan_add(struct plan *plan, struct declared_command command) {
	plan->call->record = command.record;
	if (!check_and_add(plan, command)) {
		plan_refuse(plan, &(struct entry){0}, command.index);
	}
	plan->call->record = plan->declare;
}

/* Whether `other` has any of the plan's ids. If it is held, each of those is refused. */
static bool shares_ids(struct plan *plan, const struct declaration *other) {
	bool shares = false;
	plan_for_each(entry, plan) {
		if (!entry->is_object || !index_find(&other->subjects, entry->subject->key)) {
			continue;
		}
		shares = true;
		if (other->holder) {
			error_set(&plan->call->error, ERROR_CONFLICT, "id",
			          "\"%s\" belongs to %s, which is running; use another id", entry->name,
			          other->owner);
			plan_refuse(plan, entry, entry_command(entry, 0).index);
		}
	}
	return shares;
}

/* A file is checked while it runs, so a check does not conflict with its own owner. */
static bool replaces(struct plan *plan, const struct declaration *other) {
	if (strcmp(other->owner, plan->owner) != 0) {
		return !declaration_is_scene_file(other) && !declaration_is_scene_file(plan->declaration) &&
		       shares_ids(plan, other);
	}
	if (other->holder && other->holder != plan->call && !record_boolean(plan->declare, F_CHECK)) {
		error_set(&plan->call->error, ERROR_CONFLICT, "owner", "%s is running already",
		          plan->owner);
		plan_refuse(plan, NULL, NO_INDEX);
	}
	return true;
}

/* State of format 2 has no declarations, so there `owner` alone says what was declared. */
static void adopt(struct plan *plan, struct entry *entry) {
	const struct node *node = entry->is_object ? tree_find(&plan->scene->tree, entry->name) : NULL;
	const struct record *live = entry->op == OP_THEME ? plan->scene->theme : NULL;
	live = node ? node->record : live;
	const char *owner = live ? record_text(live, F_OWNER) : NULL;
	if (owner && *owner && strcmp(owner, plan->owner) == 0 &&
	    (entry->adopted = subject_create(plan->budget, entry->subject->key))) {
		bool is_fed = subject_has(entry->subject, fields[F_SOURCE].name);
		subject_add(entry->adopted, live, FIELD_RENEWS | (is_fed ? FIELD_NAMES_DATA : 0));
		entry->old = entry->adopted;
	}
}

void plan_find_earlier(struct plan *plan) {
	index_for_each(struct declaration, other, &plan->scene->declarations) {
		if (replaces(plan, other) &&
		    !index_add(&plan->earlier, plan->budget, other->owner, other)) {
			error_no_memory(&plan->call->error);
			plan_refuse(plan, NULL, NO_INDEX);
		}
	}
	const struct declaration *own = index_find(&plan->earlier, plan->owner);
	plan_for_each(entry, plan) {
		const char *key = entry->subject->key;
		entry->old = plan->keeps_live_values ? entry->subject
		             : own                   ? index_find(&own->subjects, key)
		                                     : NULL;
		index_for_each(struct declaration, earlier, &plan->earlier) {
			entry->old = entry->old ? entry->old : index_find(&earlier->subjects, key);
		}
		if (!entry->old && !own) {
			adopt(plan, entry);
		}
	}
}

void plan_find_spared(struct plan *plan) {
	value_for_each(item, record_get(plan->declare, F_SPARE)) {
		const char *id = value_text(item);
		if (!index_find(&plan->spared, id) && !index_add(&plan->spared, plan->budget, id, plan)) {
			error_no_memory(&plan->call->error);
			plan_refuse(plan, NULL, NO_INDEX);
			return;
		}
	}
}

bool plan_spares(const struct plan *plan, const char *id) {
	for (const char *slash = id; plan->spared.count && (slash = strchr(slash, '/')); slash++) {
		char prefix[SUBJECT_KEY_BYTES];
		snprintf(prefix, sizeof prefix, "%.*s", (int)(slash + 1 - id), id);
		if (index_find(&plan->spared, prefix)) {
			return true;
		}
	}
	return index_find(&plan->spared, id);
}

bool plan_others_declare(const struct plan *plan, const char *key, const char *field) {
	index_for_each(struct declaration, other, &plan->scene->declarations) {
		const struct subject *subject = index_find(&other->subjects, key);
		if (subject && !index_find(&plan->earlier, other->owner) &&
		    (!field || subject_has(subject, field))) {
			return true;
		}
	}
	return false;
}

/* Whether a subject that the commands no longer have stays in the declaration. */
static bool stays(const struct plan *plan, const struct subject *subject) {
	const char *id = subject_name(subject, SUBJECT_OBJECT) ?: subject_name(subject, "load");
	const char *group = subject_name(subject, SUBJECT_GROUP);
	return id      ? plan_spares(plan, id)
	       : group ? tree_find(&plan->scene->tree, group) != NULL
	               : setting_lacks_screen(plan, subject);
}

/* Copies, since an earlier declaration must stay whole for the comparison that follows. */
static void carry_over(struct plan *plan, const struct declaration *earlier) {
	index_for_each(struct subject, old, &earlier->subjects) {
		if (index_find(&plan->declaration->subjects, old->key) || !stays(plan, old)) {
			continue;
		}
		struct subject *copy = declaration_subject(plan->declaration, plan->budget, old->key);
		if (copy) {
			subject_copy(copy, old);
		}
	}
}

static bool saves_alike(const struct declaration *a, const struct declaration *b) {
	bool alike = a->subjects.count == b->subjects.count &&
	             (a->holder || a->abandoned) == (b->holder || b->abandoned);
	for (size_t i = 0; alike && i < a->subjects.count; i++) {
		alike = strcmp(a->subjects.entries[i].name, b->subjects.entries[i].name) == 0 &&
		        subjects_equal(a->subjects.entries[i].item, b->subjects.entries[i].item);
	}
	return alike;
}

/* What is only spared has no data yet, and so stays stale. */
static void end_neglect(struct plan *plan) {
	plan_for_each(entry, plan) {
		struct node *node = entry->is_object ? tree_find(&plan->scene->tree, entry->name) : NULL;
		if (node && node->unfed) {
			node->unfed = false;
			scene_review_age(plan->scene, node);
		}
	}
}

void plan_commit(struct plan *plan) {
	struct scene *scene = plan->scene;
	struct declaration *new = plan->declaration;
	const struct declaration *own = index_find(&plan->earlier, plan->owner);
	new->holder = record_boolean(plan->declare, F_STAY) ? plan->call : NULL;
	index_for_each(struct declaration, earlier, &plan->earlier) {
		carry_over(plan, earlier);
	}
	bool is_kept = new->subjects.count || new->holder;
	bool is_same = own ? plan->earlier.count == 1 && saves_alike(own, new) : !is_kept;
	scene->structure_revision += !is_same;
	index_for_each(struct declaration, earlier, &plan->earlier) {
		scene_set_abandoned(scene, earlier, false);
		index_remove(&scene->declarations, earlier->owner);
		declaration_destroy(earlier);
	}
	index_finish(&plan->earlier);
	end_neglect(plan);
	if (is_kept && index_add(&scene->declarations, plan->budget, new->owner, new)) {
		plan->declaration = NULL;
	} else if (!scene->declarations.count) {
		index_finish(&scene->declarations);
	}
}
