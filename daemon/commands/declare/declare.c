/* The steps of `declare`. It keeps the scene lock from the first to the last. */

#include "commands/declare/declare.h"

#include "base/clock.h"
#include "commands/declare/plan.h"
#include "commands/request.h"
#include "protocol/json_writer.h"

static enum progress read_commands(struct plan *plan) {
	const struct value *commands = record_get(plan->declare, F_COMMANDS);
	plan->unread = plan->unread ? plan->unread : value_first(commands);
	while (plan->unread < value_next(commands)) {
		plan_add(plan,
		         (struct declared_command){record_from_value(plan->unread), plan->position++});
		plan->unread = value_next(plan->unread);
		if (clock_now() > plan->call->deadline) {
			return PROGRESS_MORE;
		}
	}
	plan_find_spared(plan);
	plan_find_earlier(plan);
	return PROGRESS_DONE;
}

typedef enum progress visit_function(struct plan *plan, struct entry *entry, size_t round);

/* Goes on through the entries, `rounds` times over, and reports those that fail. */
static enum progress each_entry(struct plan *plan, size_t rounds, visit_function *visit) {
	size_t count = plan_count(plan);
	while (plan->position < rounds * count) {
		struct entry *entry = plan_entry(plan, plan->position % count);
		size_t commands = entry_command_count(entry);
		enum progress progress = entry->refused || !commands
		                             ? PROGRESS_DONE
		                             : visit(plan, entry, plan->position / count);
		if (progress == PROGRESS_WAIT || progress == PROGRESS_MORE) {
			return progress;
		}
		if (progress == PROGRESS_FAILED) {
			plan->call->warning.code = ERROR_NONE;
			plan_refuse(plan, entry, entry_command(entry, MIN(plan->command, commands - 1)).index);
		}
		plan->position++;
		plan->command = 0;
		if (clock_now() > plan->call->deadline) {
			return PROGRESS_MORE;
		}
	}
	return PROGRESS_DONE;
}

/* Settings come first, since objects may use the images that they load. */
static enum progress try_entry(struct plan *plan, struct entry *entry, size_t round) {
	if (entry->is_object != (round == 1)) {
		return PROGRESS_DONE;
	}
	struct named_images *images = &plan->scene->resources.named_images;
	images->pending = &plan->images;
	enum progress progress = entry->is_object ? object_try(plan, entry) : setting_try(plan, entry);
	images->pending = NULL;
	return progress;
}

static enum progress try_entries(struct plan *plan) {
	return each_entry(plan, 2, try_entry);
}

static enum progress check_and_prune(struct plan *plan) {
	structure_check(plan);
	if (plan->refused || record_boolean(plan->declare, F_CHECK)) {
		return PROGRESS_FAILED;
	}
	plan->last_serial = plan->scene->tree.last_serial;
	structure_prune(plan);
	settings_drop(plan, false);
	return PROGRESS_DONE;
}

#define LAST_ROUND (LIMIT_GROUP_DEPTH + 2)

/* Settings, then each group before its members, and last the settings that ask about their pages.
 */
static size_t round_of(const struct entry *entry) {
	return entry->op == OP_SHOW || entry->op == OP_PAGE ? LAST_ROUND
	       : entry->is_object                           ? 1 + entry->depth
	                                                    : 0;
}

static enum progress apply_entry(struct plan *plan, struct entry *entry, size_t round) {
	if (!entry->due || round_of(entry) != round) {
		return PROGRESS_DONE;
	}
	return entry->is_object ? object_apply(plan, entry) : setting_apply(plan, entry);
}

static enum progress apply_entries(struct plan *plan) {
	return each_entry(plan, LAST_ROUND + 1, apply_entry);
}

static void put_made(const struct plan *plan) {
	struct buffer *out = plan->call->results;
	json_open(out, "made", '[');
	plan_for_each(entry, plan) {
		if (entry->made && !entry->refused) {
			json_put_number(out, NULL, entry_command(entry, 0).index);
		}
	}
	json_close(out, ']');
}

static enum progress finish(struct plan *plan) {
	put_made(plan);
	/* What could not be applied, as for want of memory, counts as a change the next time. */
	plan_for_each(entry, plan) {
		if (entry->refused) {
			subject_clear(entry->subject);
		}
	}
	structure_order_groups(plan);
	structure_restack(plan);
	settings_drop(plan, true);
	plan_commit(plan);
	return PROGRESS_DONE;
}

static enum progress run_declare(struct call *call) {
	static enum progress (*const steps[])(struct plan *) = {read_commands, try_entries,
	                                                        check_and_prune, apply_entries, finish};
	if (!call->plan) {
		const char *owner = record_text(call->record, F_OWNER);
		call->plan = plan_create(call, declaration_create(call->host->budget, owner));
	}
	struct plan *plan = call->plan;
	if (!plan) {
		return progress_of(error_no_memory(&call->error));
	}
	plan->declare = call->record;
	for (; plan->step < (int)ARRAY_LENGTH(steps); plan->step++, plan->position = 0) {
		enum progress progress = steps[plan->step](plan);
		if (progress == PROGRESS_FAILED) {
			break; /* The reasons are in the reply already. */
		}
		if (progress != PROGRESS_DONE) {
			return progress;
		}
	}
	return PROGRESS_DONE;
}

bool declare_for_scene_file(struct call *call, struct declaration *declaration,
                            bool keeps_live_values) {
	if ((call->plan = plan_create(call, declaration))) {
		call->plan->keeps_live_values = keeps_live_values;
	}
	return call->plan;
}

static bool check_declare(struct call *call) {
	if (call->request->batch) {
		return error_set(&call->error, ERROR_BAD_VALUE, "op",
		                 "declare needs a line of its own, and cannot be part of a batch");
	}
	if (call->plan) {
		return true;
	}
	if (record_boolean(call->record, F_STAY) && !call->has_client) {
		return error_set(&call->error, ERROR_UNSUPPORTED, "stay", "stay needs a connection");
	}
	return *record_text(call->record, F_OWNER) ||
	       error_set(&call->error, ERROR_BAD_VALUE, "owner", "owner must not be empty");
}

const struct handler declare_handler = {.check = check_declare, .run = run_declare};
