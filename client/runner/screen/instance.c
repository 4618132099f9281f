#include "client/runner/screen/instance.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/screen/action.h"
#include "client/runner/screen/instance_settings.h"
#include "client/runner/screen/tile.h"
#include "client/runner/screen/trigger.h"

int instance_compare(const void *a, const void *b) {
	return strcmp(((const struct instance *)a)->key, ((const struct instance *)b)->key);
}

char *instance_label(const struct instance *instance) {
	return text_format("%s:%lu", instance->line->part->name, instance->line->number);
}

void instance_log(struct instance *instance, const char *message) {
	unsigned hash = text_hash(HASH_START, message);
	if (hash != instance->logged) {
		line_report(instance->line, message);
	}
	instance->logged = hash;
}

/* Tiles that fail because one server does share a problem, which names that server. */
static char *name_culprit(const struct instance *instance) {
	const struct line *line = instance->line;
	const struct source *source = instance->feed.subscriber.source;
	const char *address =
		source && source->failure && line->op ? json_string(source->settings, "url") : NULL;
	struct url url = {0};
	char *name =
		address && url_parse(&url, address, &(struct fault){0}) ? text_copy(url.host) : NULL;
	url_finish(&url);
	bool has_own_name = line->name && strncmp(line->name, "drawing-", 8) != 0;
	return name ? name : has_own_name ? text_copy(line->name) : line_place(line);
}

static void update_problem(struct instance *instance) {
	const char *failure = instance->feed.failure;
	/* An action that failed is over, and its control has gone back and says so. */
	for (int i = TROUBLE_ACTION + 1; !failure && i < TROUBLE_COUNT; i++) {
		failure = instance->troubles[i];
	}
	char *culprit = failure ? name_culprit(instance) : NULL;
	char *text = failure ? text_format("%s: %s", culprit, failure) : NULL;
	if (!failure && instance->problem) {
		instance->logged = 0;
	}
	instance->screen->failed |= failure != NULL;
	problems_set(&instance->screen->problems, &instance->problem, text);
	free(text);
	free(culprit);
}

void instance_set_trouble(struct instance *instance, enum trouble trouble, const char *brief,
                          const char *detail) {
	const char *before = instance->troubles[trouble];
	if (brief && (!before || strcmp(before, brief) != 0)) {
		instance_log(instance, detail);
	} else if (brief || !before) {
		return;
	}
	text_replace(&instance->troubles[trouble], brief);
	instance->touched = ++instance->screen->tick;
	instance->tile.is_due = true;
	update_problem(instance);
}

const char *instance_data(const struct instance *instance) {
	const struct line *line = instance->line;
	if (line->kind == LINE_LET || line_formula(line, ROLE_FROM, NULL)) {
		return instance->data;
	}
	return line_has_source(line) ? instance->received : instance->item ? instance->item : "null";
}

struct context instance_context(const struct instance *instance, enum role role) {
	const char *input = role == ROLE_FIELD || role == ROLE_BODY ? instance_data(instance)
	                    : role == ROLE_FROM && line_has_source(instance->line) ? instance->received
	                    : instance->item                                       ? instance->item
	                                                                           : "null";
	return (struct context){input, instance->variables};
}

static const struct instance *find_used(const struct instance *instance,
                                        const struct formula *formula, size_t index) {
	return instance->screen->defined[formula->uses.lines[index]->index];
}

bool instance_can_evaluate(const struct instance *instance, const struct formula *formula) {
	for (size_t i = 0; i < formula->uses.count; i++) {
		const struct instance *used = find_used(instance, formula, i);
		if (used && !instance_data(used)) {
			return false;
		}
	}
	return !formula->uses_input || instance_context(instance, formula->role).input;
}

bool instance_must_evaluate(const struct instance *instance, const struct formula *formula) {
	unsigned long changed =
		MAX(instance->item_changed, formula->uses_now ? instance->screen->minute_tick : 0);
	if (formula->role == ROLE_FIELD || formula->role == ROLE_FROM) {
		changed = MAX(changed, formula->role == ROLE_FROM ? instance->received_changed
		                                                  : instance->data_changed);
	}
	for (size_t i = 0; i < formula->uses.count; i++) {
		const struct instance *used = find_used(instance, formula, i);
		changed = MAX(changed, used ? used->data_changed : 0);
	}
	return !instance->seen || changed > instance->seen;
}

cJSON *instance_evaluate(struct instance *instance, const struct formula *formula,
                         struct context *context, enum trouble trouble) {
	struct fault fault;
	cJSON *result = evaluator_run(instance->screen->evaluator, formula, context, &fault);
	if (!result) {
		instance_set_trouble(instance, trouble, fault.brief, fault.message);
	}
	return result;
}

void instance_open_command(const struct instance *instance, struct command *command) {
	const struct line *line = instance->line;
	command_init(command, line->op, cJSON_Duplicate(line->fields, true));
	command->link = instance->screen->channel->link;
	if (instance_id(instance)) {
		json_set_string(command->fields, "id", instance_id(instance));
	}
	const cJSON *member;
	cJSON_ArrayForEach(member, instance->tile.computed) {
		if (!cJSON_IsNull(member)) {
			command_put(command, member->string, cJSON_Duplicate(member, true), &(struct fault){0});
		}
	}
	command->reading = line_read_options(line);
}

static bool must_resolve(const struct instance *instance) {
	line_for_each_formula(formula, instance->line) {
		if (formula->role == ROLE_SETTING && instance_must_evaluate(instance, formula)) {
			return true;
		}
	}
	return !instance->seen;
}

static void define(struct instance *instance) {
	if (!instance->line->op && instance->line->kind != LINE_SERVER) {
		evaluator_define(instance->screen->evaluator, instance->line, instance_data(instance));
	}
}

/* Takes over `text`, which may be NULL. */
static void store(struct instance *instance, char **slot, char *text) {
	if (text && *slot ? strcmp(text, *slot) == 0 : text == *slot) {
		free(text);
		return;
	}
	free(*slot);
	*slot = text;
	unsigned long tick = ++instance->screen->tick;
	instance->received_changed = slot == &instance->received ? tick : instance->received_changed;
	if (slot == &instance->data || !line_formula(instance->line, ROLE_FROM, NULL)) {
		instance->data_changed = tick;
		define(instance);
	}
}

/* The file's own commands were counted when it was read, but data decides how many copies there
 * are. */
static bool has_room(const struct instance *instance, const struct source_type *type,
                     struct fault *fault) {
	return !type->starts_process || !instance->variables || instance->feed.subscriber.source ||
	       instance->screen->sources->commands < SCREEN_FILE_MAX_COMMANDS ||
	       fault_at(fault, 0, "too many commands: the limit is %d", SCREEN_FILE_MAX_COMMANDS);
}

static void subscribe(struct instance *instance) {
	const struct line *line = instance->line;
	struct fault fault;
	cJSON *settings = instance_settings(instance, "url", instance->variables, &fault);
	if (settings && line->op && line->op->payload == F_DATA && !line_reads_data(line)) {
		cJSON_AddTrueToObject(settings, "picture");
	}
	const struct source_type *type =
		settings ? source_type_for(settings, line->op ? line->op->name : NULL) : NULL;
	bool is_void;
	if (type && (!type->check || type->check(settings, &fault)) &&
	    has_room(instance, type, &fault)) {
		char *label = instance_label(instance);
		instance_describe_use(instance, type, settings);
		is_void = feed_open(&instance->feed, type, settings, label);
		free(label);
	} else {
		cJSON_Delete(settings);
		if (*fault.brief) {
			instance_log(instance, fault.message);
		}
		is_void = feed_close(&instance->feed, *fault.brief ? fault.brief : NULL);
	}
	if (is_void) {
		store(instance, &instance->received, NULL);
		instance->voided = ++instance->screen->tick;
	}
	instance->touched = ++instance->screen->tick;
	update_problem(instance);
}

static void resolve_server(struct instance *instance) {
	struct fault fault;
	cJSON_Delete(instance->server);
	instance->server = instance_settings(instance, "url", instance->variables, &fault);
	instance_set_trouble(instance, TROUBLE_VALUE, instance->server ? NULL : fault.brief,
	                     fault.message);
	instance->server = instance->server ? instance->server : cJSON_CreateObject();
}

/* Evaluates `from`, a variable or a list. After a failure, the last result stays. */
static void derive(struct instance *instance, const struct formula *formula) {
	if (!instance_must_evaluate(instance, formula)) {
		return;
	}
	struct context context = instance_context(instance, formula->role);
	if (!context.input || !instance_can_evaluate(instance, formula)) {
		if (!instance->is_list) {
			store(instance, &instance->data, NULL);
		}
		return;
	}
	cJSON *result = instance_evaluate(instance, formula, &context, TROUBLE_VALUE);
	if (result) {
		instance_set_trouble(instance, TROUBLE_VALUE, NULL, NULL);
		store(instance, &instance->data, evaluator_print(result));
	}
	cJSON_Delete(result);
}

static void refresh_list(struct instance *instance) {
	derive(instance, line_formula(instance->line, ROLE_EACH, NULL));
	const struct formula *key = line_formula(instance->line, ROLE_KEY, NULL);
	if (instance->data_changed > instance->seen || (key && instance_must_evaluate(instance, key))) {
		timer_start(&instance->screen->expansion, 0);
	}
}

static void refresh_line(struct instance *instance) {
	const struct line *line = instance->line;
	const struct formula *from = line_formula(line, ROLE_FROM, NULL);
	bool resolves = must_resolve(instance);
	if (resolves && line->kind == LINE_SERVER) {
		resolve_server(instance);
	} else if (resolves && line_has_source(line) && line->kind != LINE_AT &&
	           line->kind != LINE_WHEN) {
		subscribe(instance);
	}
	if (from) {
		derive(instance, from);
	} else if (line->kind == LINE_LET && !instance->seen) {
		store(instance, &instance->data, evaluator_print(json_member(line->settings, "value")));
	}
	if (line->kind == LINE_OBJECT || line->kind == LINE_SETTING) {
		tile_refresh(instance);
	} else if (line->kind == LINE_WHEN) {
		trigger_refresh(instance);
	}
	if (resolves && line_has_action(line)) {
		action_prepare(instance);
	}
}

void instance_refresh(struct instance *instance) {
	if (instance->seen < instance->screen->tick) {
		(instance->is_list ? refresh_list : refresh_line)(instance);
		instance->seen = instance->screen->tick;
	}
}

static struct reading_request make_request(void *owner, struct command *command) {
	struct instance *instance = owner;
	const struct line *line = instance->line;
	struct reading_request request = {.options = line_read_options(line),
	                                  .is_remote = line_has_setting(line, "url"),
	                                  .wall = loop_wall(instance->screen->loop)};
	if (line->op && !line_reads_data(line)) {
		instance_open_command(instance, command);
		request.command = command;
	}
	return request;
}

static void take_reading(void *owner, struct reading *reading) {
	struct instance *instance = owner;
	struct screen *screen = instance->screen;
	const struct feed *feed = &instance->feed;
	if (reading && reading->data) {
		store(instance, &instance->received, evaluator_print(reading->data));
	}
	if (reading && instance->line->op) {
		tile_take_reading(instance, reading);
	}
	instance->touched = ++screen->tick;
	instance->arrived = reading ? screen->tick : instance->arrived;
	update_problem(instance);
	if (instance->line->op) {
		instance_refresh(instance);
		declaration_send(&screen->declaration);
		tile_send(instance);
	} else if (instance->line->kind == LINE_SOURCE) {
		bool is_news = reading && !feed->was_repeated && feed->kind != MESSAGE_RETAINED;
		screen_refresh(screen, !is_news                     ? CAUSE_QUIET
		                       : feed->kind == MESSAGE_LIVE ? CAUSE_LIVE
		                                                    : CAUSE_POLL);
	}
}

static void log_for_feed(void *owner, const char *message) {
	instance_log(owner, message);
}

struct instance *instance_create(struct screen *screen, const struct line *line, const char *key) {
	static const struct feed_owner feed_owner = {make_request, take_reading, log_for_feed};
	struct instance *instance = memory_allocate(sizeof *instance);
	*instance = (struct instance){screen, line, text_copy(key)};
	list_init(&instance->link);
	feed_init(&instance->feed, screen->sources, &feed_owner, instance);
	tile_init(instance);
	trigger_init(instance);
	memory_check(tsearch(instance, &screen->by_key, instance_compare));
	return instance;
}

void instance_move(struct instance *instance, const struct line *line) {
	instance->line = line;
	instance->seen = 0;
	instance_set_trouble(instance, TROUBLE_DECLARATION, NULL, NULL);
	if (!line_has_action(line)) {
		instance_set_trouble(instance, TROUBLE_ACTION, NULL, NULL);
	}
	define(instance);
}

void instance_restore(struct instance *instance) {
	struct source *source = instance->feed.subscriber.source;
	instance_set_trouble(instance, TROUBLE_DECLARATION, NULL, NULL);
	tile_restore(instance);
	instance->screen->tick++;
	bool is_kept = instance->received || instance->tile.pushed;
	if (source && !is_kept && instance->line->kind != LINE_SOURCE) {
		source_refresh(source);
	}
}

void instance_destroy(struct instance *instance) {
	struct screen *screen = instance->screen;
	action_destroy(instance);
	tile_finish(instance);
	channel_forget(screen->channel, &instance->trigger.sender);
	feed_finish(&instance->feed);
	problems_set(&screen->problems, &instance->problem, NULL);
	tdelete(instance, &screen->by_key, instance_compare);
	list_remove(&instance->link);
	for (int i = 0; i < TROUBLE_COUNT; i++) {
		free(instance->troubles[i]);
	}
	cJSON_Delete(instance->variables);
	cJSON_Delete(instance->server);
	free(instance->key);
	free(instance->item);
	free(instance->copy_key);
	free(instance->group);
	free(instance->label);
	free(instance->received);
	free(instance->data);
	free(instance);
}
