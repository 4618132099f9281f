/* How a declaration changes the tree: which objects go, how groups nest, and what is in front. */

#include <stdlib.h>
#include <string.h>

#include "commands/declare/plan.h"
#include "commands/request.h"
#include "scene/update.h"

static struct entry *find_object(const struct plan *plan, const char *id) {
	struct entry *entry = plan_find(plan, SUBJECT_OBJECT, id);
	return entry && !entry->refused ? entry : NULL;
}

static const struct subject *find_earlier(const struct plan *plan, const char *kind,
                                          const char *id) {
	index_for_each(struct declaration, earlier, &plan->earlier) {
		const struct subject *subject = declaration_find(earlier, kind, id);
		if (subject) {
			return subject;
		}
	}
	return NULL;
}

/* Whether it was declared, and now is not. */
static bool is_dropped(const struct plan *plan, const struct node *node) {
	char key[SUBJECT_KEY_BYTES];
	const char *owner = record_text(node->record, F_OWNER);
	bool has_owner =
		owner && *owner && (strcmp(owner, plan->owner) == 0 || index_find(&plan->earlier, owner));
	return (has_owner || find_earlier(plan, SUBJECT_OBJECT, node->id)) &&
	       !plan_find(plan, SUBJECT_OBJECT, node->id) && !plan_spares(plan, node->id) &&
	       !plan_others_declare(plan, subject_key(key, SUBJECT_OBJECT, node->id), NULL);
}

/* Whether it is a group as its members make it, which nobody has set up since. */
static bool is_bare_group(const struct node *node) {
	value_for_each(value, &node->record->head) {
		if (value->field != F_ID && value->field != F_ORDER) {
			return false;
		}
	}
	return record_is(node->record, OP_HOLDS_MEMBERS);
}

static bool was_only_named(const struct plan *plan, const struct node *node) {
	return is_bare_group(node) && find_earlier(plan, SUBJECT_GROUP, node->id) &&
	       !plan_find(plan, SUBJECT_OBJECT, node->id) && !plan_spares(plan, node->id);
}

/* The group that the object of this id will be in, or NULL. A script may have moved it. */
static const char *next_group(const struct plan *plan, const char *id) {
	const struct entry *entry = find_object(plan, id);
	const struct node *node = tree_find(&plan->scene->tree, id);
	if (!entry) {
		return node && !is_dropped(plan, node) ? record_text(node->record, F_GROUP) : NULL;
	}
	bool is_made = !node || record_op(node->record) != entry->op || entry->afresh;
	struct difference difference = {plan->budget, entry->old, entry->subject, entry->op};
	return is_made || difference_has_field(&difference, F_GROUP)
	           ? entry->group
	           : record_text(node->record, F_GROUP);
}

static bool moves(const struct plan *plan, const struct node *node) {
	return !node_is_top_level(node) &&
	       strcmp(next_group(plan, node->id) ?: "", node->parent->id) != 0;
}

static bool goes(const struct plan *plan, const struct node *node);

static bool keeps_members(const struct plan *plan, const struct node *group) {
	node_for_each_child(member, group) {
		if (!moves(plan, member) && !goes(plan, member)) {
			return true;
		}
	}
	return false;
}

static bool goes(const struct plan *plan, const struct node *node) {
	bool is_named =
		record_is(node->record, OP_HOLDS_MEMBERS) && plan_find(plan, SUBJECT_GROUP, node->id);
	return (is_dropped(plan, node) || was_only_named(plan, node)) && !is_named &&
	       !keeps_members(plan, node);
}

/* The op that the object of this id will have. One that is missing will be made as a group. */
static enum op_id next_op(const struct plan *plan, const char *id) {
	const struct entry *entry = find_object(plan, id);
	const struct node *node = tree_find(&plan->scene->tree, id);
	return entry ? entry->op : node && !goes(plan, node) ? record_op(node->record) : OP_GROUP;
}

static bool check_nesting(const struct plan *plan, struct entry *entry) {
	struct error *error = &plan->call->error;
	const struct node *node = tree_find(&plan->scene->tree, entry->name);
	bool is_group = ops[entry->op].flags & OP_HOLDS_MEMBERS;
	if (node && record_op(node->record) != entry->op && keeps_members(plan, node)) {
		return error_set(error, ERROR_BAD_VALUE, "id",
		                 "\"%s\" is a group with members; use another id", entry->name);
	}
	const char *group = next_group(plan, entry->name);
	const struct op *op = group ? &ops[next_op(plan, group)] : NULL;
	if (op && !(op->flags & OP_HOLDS_MEMBERS) && strcmp(group, entry->name) != 0) {
		return error_set(error, ERROR_BAD_VALUE, "group", "\"%s\" is a %s, and not a group", group,
		                 op->name);
	}
	/* A circle that this object is not part of ends here too, and its own groups report it. */
	for (const char *outer = group; outer && entry->depth <= LIMIT_GROUP_DEPTH;
	     outer = next_group(plan, outer), entry->depth++) {
		if (strcmp(outer, entry->name) == 0) {
			return error_set(error, ERROR_BAD_VALUE, "group",
			                 "group \"%s\" would put \"%s\" inside itself", group, entry->name);
		}
	}
	return !is_group || entry->depth < LIMIT_GROUP_DEPTH ||
	       error_set(error, ERROR_LIMIT, "group",
	                 "in \"%s\", groups would be past the limit of %d deep", group,
	                 LIMIT_GROUP_DEPTH);
}

static bool check_limits(const struct plan *plan) {
	const struct tree *tree = &plan->scene->tree;
	size_t count = tree->by_id.count, bytes = plan->more_bytes;
	double screenfuls = plan->more_screenfuls;
	tree_for_each(node, tree) {
		if (goes(plan, node)) {
			count--;
			screenfuls -= node->screenfuls;
			bytes -= MIN(bytes, node->record->head.bytes + sizeof *node + sizeof(struct view_node));
		}
	}
	plan_for_each(entry, plan) {
		bool is_only_named = !entry_command_count(entry) && !find_object(plan, entry->name);
		count += (entry->is_object || is_only_named) && !tree_find(tree, entry->name);
	}
	if (count > LIMIT_OBJECTS) {
		return error_set(&plan->call->error, ERROR_LIMIT, NULL,
		                 "the scene would have %zu objects, past the limit of %d", count,
		                 LIMIT_OBJECTS);
	}
	if (!budget_charge(plan->budget, bytes)) {
		return error_no_memory(&plan->call->error);
	}
	budget_refund(plan->budget, bytes);
	return tree_check_screenfuls(tree, screenfuls, &plan->call->error);
}

void structure_check(struct plan *plan) {
	plan_for_each(entry, plan) {
		if (entry->is_object && !entry->refused && !check_nesting(plan, entry)) {
			plan_refuse(plan, entry, entry_command(entry, 0).index);
		}
	}
	if (!plan->refused && !check_limits(plan)) {
		plan_refuse(plan, &(struct entry){0}, NO_INDEX);
	}
}

/* A member that moves waits at the top level, where it keeps no group from going or nesting. */
static void prune_members(struct plan *plan, struct node *group) {
	node_for_each_child(node, group) {
		prune_members(plan, node);
		if (goes(plan, node)) {
			scene_remove(plan->scene, node);
		} else if (is_dropped(plan, node)) {
			object_reset(plan, node, find_earlier(plan, SUBJECT_OBJECT, node->id));
		} else if (moves(plan, node)) {
			tree_move(node, &plan->scene->tree.root);
		}
	}
}

void structure_prune(struct plan *plan) {
	prune_members(plan, &plan->scene->tree.root);
}

/* Where several owners name a group, the one that gave it an order keeps doing so. */
static void order_group(struct plan *plan, struct entry *entry, const struct node *group) {
	const struct value *order = record_find(group->record, F_ORDER);
	if (order && !subject_has(entry->old, fields[F_ORDER].name)) {
		return;
	}
	struct buffer command = budget_buffer(plan->budget);
	size_t offset = value_open_record(&command, OP_GROUP, FIELD_NONE);
	value_put_data(&command, VALUE_TEXT, F_ID, group->id, strlen(group->id));
	value_put_copy(&command, entry->order);
	value_close(&command, offset);
	if (!command.failed && subject_add(entry->subject, record_in(&command), 0) &&
	    !value_equal(order, entry->order)) {
		struct error ignored;
		scene_update(plan->scene, &(struct update){record_in(&command), NULL, &ignored, &ignored});
	}
	buffer_finish(&command);
}

void structure_order_groups(struct plan *plan) {
	plan_for_each(entry, plan) {
		const struct node *group = entry->order ? tree_find(&plan->scene->tree, entry->name) : NULL;
		if (group && is_bare_group(group) && !plan_find(plan, SUBJECT_OBJECT, entry->name)) {
			order_group(plan, entry, group);
		}
	}
}

/* The entry whose place among the commands decides this node's place in the stack, or NULL. */
static const struct entry *find_stacking(const struct plan *plan, const struct node *node) {
	const struct entry *entry = find_object(plan, node->id);
	bool is_made_here = !entry && node->serial > plan->last_serial;
	return is_made_here ? plan_find(plan, SUBJECT_GROUP, node->id) : entry;
}

struct layer {
	struct node *node;
	size_t declared, stacked; /* Its places among the entries, and among its siblings. */
};

static int compare_declared(const void *left, const void *right) {
	return ((const struct layer *)left)->declared < ((const struct layer *)right)->declared ? -1
	                                                                                        : 1;
}

/*
 * From the front to the back, each goes behind the declared sibling that follows it, if it is not
 * there already. So objects that are in order stay where they are among those of other owners.
 */
static void restack_members(struct plan *plan, struct node *group, struct buffer *scratch) {
	buffer_truncate(scratch, 0);
	size_t stacked = 0;
	node_for_each_child(node, group) {
		const struct entry *entry = find_stacking(plan, node);
		if (entry) {
			buffer_append(scratch, &(struct layer){node, entry->position, stacked++},
			              sizeof(struct layer));
		}
	}
	struct layer *layers = (struct layer *)scratch->data;
	size_t count = scratch->length / sizeof *layers;
	if (count > 1) {
		qsort(layers, count, sizeof *layers, compare_declared);
	}
	for (size_t i = count; i-- > 1;) {
		if (layers[i - 1].stacked > layers[i].stacked) {
			scene_put_behind(plan->scene, layers[i - 1].node, layers[i].node);
			layers[i - 1].stacked = layers[i].stacked;
		}
	}
	node_for_each_child(node, group) {
		restack_members(plan, node, scratch);
	}
}

void structure_restack(struct plan *plan) {
	struct buffer scratch = budget_buffer(plan->budget);
	restack_members(plan, &plan->scene->tree.root, &scratch);
	buffer_finish(&scratch);
}
