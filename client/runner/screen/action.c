#include "client/runner/screen/action.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/connection/reply.h"
#include "client/runner/base/memory.h"
#include "client/runner/screen/instance_settings.h"
#include "client/runner/screen/tile.h"
#include "protocol/decode.h"
#include "protocol/encode.h"

#define COMMAND_TIMEOUT_SECONDS 60
#define SEND_TIMEOUT_SECONDS 10
/* The most rows of a list whose ticks may wait. */
#define MAX_WAITING 1000

/* A value that a control was given, and the one that it goes back to. */
struct change {
	char *row; /* The key of a list's row, or NULL. */
	cJSON *value, *previous;
	struct list link;
};

struct action {
	struct instance *instance;
	cJSON *settings; /* NULL while they cannot be worked out. */

	bool publishes; /* Its address is a topic. */
	struct change *running;
	struct list waiting;
	int waiting_count;
	struct timer start, deadline;
	struct process process;
	struct http_request *request;
	struct broker_client client;
	cJSON *asked; /* A line's value, while the control's own is being asked for. */
	struct channel_sender asker;
};

static void change_destroy(struct change *change) {
	free(change->row);
	cJSON_Delete(change->value);
	cJSON_Delete(change->previous);
	free(change);
}

static struct change *find_waiting(struct action *action, const char *row) {
	list_for_each(struct change, change, &action->waiting, link) {
		if (!row || !change->row || strcmp(change->row, row) == 0) {
			return change;
		}
	}
	return NULL;
}

static void go_back(struct action *action, const struct change *change) {
	if (!change->previous || !command_field(action->instance->line->op, "value")) {
		return;
	}
	cJSON *command = tile_start_command(action->instance);
	json_set(command, "value", cJSON_Duplicate(change->previous, true));
	if (change->row) {
		json_set_string(command, "key", change->row);
	}
	channel_send(action->instance->screen->channel, command, NULL);
	cJSON_Delete(command);
}

/* An action has probably changed what its tile shows. */
static void poll_again(struct instance *instance) {
	for (size_t i = 0; i <= instance->line->origins.count; i++) {
		const struct instance *origin =
			i ? instance->screen->defined[instance->line->origins.lines[i - 1]->index] : instance;
		struct source *source = origin->feed.subscriber.source;
		if (source && source->every_seconds) {
			source_refresh(source);
		}
	}
}

static void conclude(void *owner, const char *failure) {
	struct action *action = owner;
	struct instance *instance = action->instance;
	struct change *change = action->running, *next = find_waiting(action, change->row);
	action->running = NULL;
	action->request = NULL;
	action->client.publication = 0;
	timer_stop(&action->deadline);
	if (!failure) {
		poll_again(instance);
	} else if (next) {
		/* A newer value is about to be tried, and must not be taken from under the finger. */
		cJSON_Delete(next->previous);
		next->previous = cJSON_Duplicate(change->previous, true);
	} else {
		go_back(action, change);
	}
	change_destroy(change);
	instance_set_trouble(instance, TROUBLE_ACTION, failure, failure);
	instance->tile.has_acted = instance->tile.is_due = true;
	tile_send(instance);
	timer_start(&action->start, 0);
}

static void take_response(void *owner, const struct http_response *response) {
	conclude(owner, response->failure);
}

static void pass_deadline(void *owner) {
	conclude(owner, "timed out");
}

static double timeout_or(const struct action *action, double seconds) {
	double given = json_number(action->settings, "timeout");
	return given > 0 ? given : seconds;
}

static const char *find_key(const struct action *action) {
	return action->running->row ? action->running->row : action->instance->copy_key;
}

static void run_command(struct action *action) {
	char digits[NUMBER_TEXT_BYTES], *label = instance_label(action->instance);
	const char *value = reply_value_text(action->running->value, digits);
	process_start(&action->process,
	              &(struct process_options){
					  .command = json_string(action->settings, "on"),
					  .folder = json_string(action->settings, "folder"),
					  .label = label,
					  .id = instance_id(action->instance),
					  .key = find_key(action),
					  .value = value ? value : "",
					  .timeout_seconds = timeout_or(action, COMMAND_TIMEOUT_SECONDS),
				  });
	free(label);
}

/* NULL on a fault. */
static cJSON *make_body(struct action *action, const cJSON *variables, struct fault *fault) {
	struct instance *instance = action->instance;
	const struct formula *formula = line_formula(instance->line, ROLE_BODY, NULL);
	if (!formula) {
		return cJSON_Duplicate(action->running->value, true);
	}
	if (!instance_can_evaluate(instance, formula)) {
		fault_at(fault, 0, "no data yet");
		return NULL;
	}
	struct context context = {instance_data(instance), variables};
	return evaluator_run(instance->screen->evaluator, formula, &context, fault);
}

static const char *publish(struct action *action, const char *body, struct fault *fault) {
	struct url url;
	char *topic = url_parse(&url, json_string(action->settings, "send"), fault)
	                  ? url_topic(&url, fault)
	                  : NULL;
	const char *failure = topic ? broker_publish(&action->client, topic, body) : fault->brief;
	timer_start(&action->deadline, timeout_or(action, SEND_TIMEOUT_SECONDS));
	url_finish(&url);
	free(topic);
	return failure;
}

/* A string is sent as it is, null as nothing, and anything else as JSON. */
static void send_change(struct action *action, const cJSON *variables) {
	struct fault fault;
	cJSON *body = make_body(action, variables, &fault);
	if (!body) {
		instance_log(action->instance, fault.message);
		conclude(action, fault.brief);
		return;
	}
	bool is_text = cJSON_IsString(body) || cJSON_IsNull(body);
	char *text = is_text ? text_copy(cJSON_IsNull(body) ? "" : body->valuestring)
	                     : cJSON_PrintUnformatted(body);
	const char *failure = action->publishes ? publish(action, text, &fault) : NULL;
	if (!action->publishes) {
		struct http_options options = {json_string(action->settings, "send"),
		                               action->settings,
		                               text,
		                               is_text ? "text/plain; charset=utf-8" : "application/json",
		                               .timeout_seconds = timeout_or(action, SEND_TIMEOUT_SECONDS),
		                               .limit_bytes = SOURCE_TEXT_BYTES};
		action->request =
			http_start(&action->instance->screen->sources->http, &options, take_response, action);
	}
	free(text);
	cJSON_Delete(body);
	if (failure) {
		conclude(action, failure);
	}
}

/* Works out the settings, and joins the broker that they name. */
static bool resolve(struct action *action, const cJSON *variables, struct fault *fault) {
	cJSON *settings = instance_settings(action->instance, "send", variables, fault);
	bool is_same = cJSON_Compare(settings, action->settings, true);
	cJSON_Delete(action->settings);
	action->settings = settings;
	if (!is_same) {
		struct url url = {0};
		const char *address = json_string(settings, "send");
		broker_leave(&action->client);
		action->publishes = address && url_parse(&url, address, fault) && url_is_mqtt(&url);
		if (action->publishes) {
			broker_join(&action->instance->screen->sources->brokers, &action->client, &url,
			            settings);
		}
		url_finish(&url);
	}
	return settings;
}

static void start_next(void *owner) {
	struct action *action = owner;
	const struct instance *instance = action->instance;
	if (action->running || list_empty(&action->waiting)) {
		return;
	}
	action->running = CONTAINER_OF(action->waiting.next, struct change, link);
	list_remove(&action->running->link);
	action->waiting_count--;
	cJSON *variables =
		instance->variables ? cJSON_Duplicate(instance->variables, true) : cJSON_CreateObject();
	json_set(variables, "value", cJSON_Duplicate(action->running->value, true));
	json_set_string(variables, "key", find_key(action));
	struct fault fault = {0};
	if (!line_has_action(instance->line) || !resolve(action, variables, &fault)) {
		conclude(action, *fault.brief ? fault.brief : "no data yet");
	} else if (json_member(action->settings, "on")) {
		run_command(action);
	} else {
		send_change(action, variables);
	}
	cJSON_Delete(variables);
}

/* `previous` is NULL for a tap, which changes nothing. */
static void enqueue(struct action *action, const char *row, const cJSON *value,
                    const cJSON *previous) {
	struct change *change = find_waiting(action, row);
	if (!change) {
		change = memory_allocate(sizeof *change);
		*change = (struct change){text_copy(row), .previous = cJSON_Duplicate(previous, true)};
		if (action->waiting_count == MAX_WAITING) {
			go_back(action, change);
			change_destroy(change);
			return;
		}
		list_append(&action->waiting, &change->link);
		action->waiting_count++;
	}
	cJSON_Delete(change->value);
	change->value = value ? cJSON_Duplicate(value, true) : cJSON_CreateNull();
	timer_start(&action->start, 0);
}

static bool lists(const struct value *list, const char *text) {
	if (list && text) {
		value_for_each(name, list) {
			if (strcmp(value_text(name), text) == 0) {
				return true;
			}
		}
	}
	return false;
}

static bool record_allows(const struct record *record, const cJSON *value) {
	const struct op *op = &ops[record_op(record)];
	if (op_has_field(op, F_LOWEST)) {
		return cJSON_IsNumber(value) && value->valuedouble >= record_number(record, F_LOWEST) &&
		       value->valuedouble <= record_number(record, F_HIGHEST);
	}
	if (op_has_field(op, F_OPTIONS) || op_has_field(op, F_PAGES)) {
		return lists(record_find(record, F_OPTIONS), cJSON_GetStringValue(value)) ||
		       lists(record_find(record, F_PAGES), cJSON_GetStringValue(value));
	}
	return cJSON_IsBool(value);
}

/* Any client can rewrite a control, so the file's own line decides which values it can have. */
static bool line_allows(const struct instance *instance, const cJSON *value) {
	struct command command;
	struct buffer record = {0};
	instance_open_command(instance, &command);
	bool allowed = record_decode(&record, command.fields, &(struct error){0}) &&
	               record_allows(record_in(&record), value);
	buffer_finish(&record);
	command_finish(&command);
	return allowed;
}

void action_take_event(struct instance *instance, const cJSON *event) {
	static const cJSON null = {.type = cJSON_NULL};
	const char *name = json_string(event, "event");
	bool is_control = instance->line->op->flags & OP_SENDS_CHANGE;
	const cJSON *value = json_member(event, "value"), *previous = json_member(event, "previous");
	if (!instance->action || !line_has_action(instance->line) || !name ||
	    strcmp(name, is_control ? "change" : "tap") != 0) {
		return;
	}
	if (!is_control) {
		enqueue(instance->action, NULL, NULL, NULL);
	} else if (line_allows(instance, value)) {
		enqueue(instance->action, json_string(event, "key"), value, previous ? previous : &null);
	} else {
		static const char refusal[] = "refused a value that this line does not allow";
		instance_set_trouble(instance, TROUBLE_ACTION, refusal, refusal);
		tile_send(instance);
	}
}

/* The daemon has answered what the control's value was before the line set it. */
static void take_previous(void *owner, const cJSON *reply) {
	static const cJSON null = {.type = cJSON_NULL};
	struct action *action = owner;
	const cJSON *previous = json_member(json_member(reply, "object"), "value");
	enqueue(action, NULL, action->asked, previous ? previous : &null);
}

/* The line may say "on" or "21.5" where an event would have true or a number. */
static cJSON *normalize(const struct op *op, const cJSON *value) {
	struct buffer decoded = {0}, text = {0};
	enum field_id field = command_field(op, "value");
	if (field && value_decode(&decoded, field, value, &(struct error){0})) {
		value_encode(&text, NULL, field, (const struct value *)decoded.data);
	}
	cJSON *normal = cJSON_ParseWithLength(text.data, text.length);
	buffer_finish(&decoded);
	buffer_finish(&text);
	return normal;
}

void action_take_value(struct instance *instance, const cJSON *value) {
	struct action *action = instance->action;
	cJSON *normal = action ? normalize(instance->line->op, value) : NULL;
	if (!normal) {
		return;
	}
	cJSON_Delete(action->asked);
	action->asked = normal;
	/* Lines that run together act once, with the last value, and go back to before the first. */
	if (action->asker.unanswered) {
		return;
	}
	cJSON *get = tile_start_command(instance);
	json_set_string(get, "op", ops[OP_GET].name);
	channel_send(instance->screen->channel, get, &action->asker);
	cJSON_Delete(get);
}

static struct action *create(struct instance *instance) {
	struct loop *loop = instance->screen->loop;
	struct action *action = memory_allocate(sizeof *action);
	*action = (struct action){instance, .client = {.published = conclude, .owner = action},
	                          .asker = {take_previous, action}};
	list_init(&action->waiting);
	timer_init(&action->start, loop, start_next, action);
	timer_init(&action->deadline, loop, pass_deadline, action);
	process_init(&action->process, loop, conclude, action);
	return action;
}

void action_prepare(struct instance *instance) {
	/* One that runs keeps its connection, and the next works out its own. */
	if (!instance->screen->sources->once && !(instance->action && instance->action->running)) {
		instance->action = instance->action ? instance->action : create(instance);
		/* An address that depends on $value may well fail without one. */
		const struct formula *address = line_formula(instance->line, ROLE_SETTING, "send");
		struct fault fault;
		bool is_wrong = !resolve(instance->action, instance->variables, &fault) && *fault.brief &&
		                !(address && address->uses_change);
		if (is_wrong) {
			instance_set_trouble(instance, TROUBLE_ACTION, fault.brief, fault.message);
		}
	}
}

void action_destroy(struct instance *instance) {
	struct action *action = instance->action;
	if (!action) {
		return;
	}
	list_for_each(struct change, change, &action->waiting, link) {
		go_back(action, change);
		change_destroy(change);
	}
	if (action->running) {
		go_back(action, action->running);
		change_destroy(action->running);
	}
	channel_forget(instance->screen->channel, &action->asker);
	broker_leave(&action->client);
	http_cancel(action->request);
	process_finish(&action->process);
	timer_finish(&action->start);
	timer_finish(&action->deadline);
	cJSON_Delete(action->settings);
	cJSON_Delete(action->asked);
	free(action);
}
