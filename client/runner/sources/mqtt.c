/* url=mqtt(s)://: a subscription to one topic, or with a wildcard to many. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/data/data.h"
#include "client/runner/base/memory.h"
#include "client/runner/sources/source.h"
#include "protocol/json.h"

#define MAX_TOPICS 1000
/* Retained messages come in a burst after subscribing, and are given as one. */
#define BURST_SECONDS 0.05
#define ONCE_SECONDS 10

struct topic {
	char *name;
	struct buffer payload;
	double wall; /* When it came, unless it was retained. */
	bool retained;
	bool is_current; /* It came over the present connection. */
	struct list link;
};

struct mqtt_source {
	struct source source;
	struct broker_client client;
	char *filter;
	struct list topics; /* In the order of their names. */
	size_t topic_count, bytes;
	struct timer burst, deadline;
	bool is_repeat;
};

#define mqtt_for_each_topic(item, mqtt) list_for_each(struct topic, item, &(mqtt)->topics, link)

static bool claims(const cJSON *settings, const char *op) {
	const char *url = json_string(settings, "url");
	return url && (!strncasecmp(url, "mqtt://", 7) || !strncasecmp(url, "mqtts://", 8));
}

/* NULL after a fault. The address needs finishing either way. */
static char *read_filter(struct url *url, const cJSON *settings, struct fault *fault) {
	char *filter =
		url_parse(url, json_string(settings, "url"), fault) ? url_topic(url, fault) : NULL;
	if (filter && !broker_check_filter(filter, fault)) {
		text_replace(&filter, NULL);
	}
	return filter;
}

static bool check(const cJSON *settings, struct fault *fault) {
	if (json_member(settings, "every")) {
		return fault_at(fault, 0, "a topic sends its messages by itself: leave out every=");
	}
	struct url url;
	char *filter = read_filter(&url, settings, fault);
	bool valid = filter;
	url_finish(&url);
	free(filter);
	return valid;
}

static bool has_wildcard(const struct mqtt_source *mqtt) {
	return strpbrk(mqtt->filter, "+#");
}

static cJSON *list_topics(const struct mqtt_source *mqtt) {
	cJSON *list = cJSON_CreateArray();
	mqtt_for_each_topic(topic, mqtt) {
		cJSON *item = cJSON_CreateObject();
		cJSON *payload = data_parse(&(struct data_request){0}, topic->payload.data,
		                            topic->payload.length, &(struct fault){0});
		json_set_string(item, "topic", topic->name);
		json_set(item, "payload", payload ? payload : cJSON_CreateNull());
		json_set(item, "time",
		         topic->retained ? cJSON_CreateNull() : cJSON_CreateNumber(topic->wall));
		cJSON_AddItemToArray(list, item);
	}
	return list;
}

static void give(struct mqtt_source *mqtt, bool repeated) {
	struct source *source = &mqtt->source;
	const struct topic *newest = NULL;
	/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a topic leaves the list before it is freed. */
	mqtt_for_each_topic(topic, mqtt) {
		newest = newest && newest->wall >= topic->wall ? newest : topic;
	}
	struct message message = {newest && newest->retained ? MESSAGE_RETAINED : MESSAGE_LIVE,
	                          .repeated = repeated};
	cJSON *list = has_wildcard(mqtt) ? list_topics(mqtt) : NULL;
	if (list) {
		message.data = list;
	} else if (newest) {
		message.bytes = newest->payload.length ? newest->payload.data : "";
		message.length = newest->payload.length;
	}
	if (repeated && newest && !newest->retained) {
		message.age_seconds = MAX(loop_wall(source->all->loop) - newest->wall, 0);
	}
	timer_stop(&mqtt->burst);
	source_deliver(source, &message);
	cJSON_Delete(list);
	if (source->running) {
		timer_stop(&mqtt->deadline);
		source_done(source, 0);
	}
}

static void end_burst(void *owner) {
	struct mqtt_source *mqtt = owner;
	give(mqtt, mqtt->is_repeat);
}

static void remove_topic(struct mqtt_source *mqtt, struct topic *topic) {
	mqtt->topic_count--;
	mqtt->bytes -= topic->payload.length;
	list_remove(&topic->link);
	buffer_finish(&topic->payload);
	free(topic->name);
	free(topic);
}

static struct topic *find_or_add_topic(struct mqtt_source *mqtt, const char *name) {
	struct list *before = &mqtt->topics;
	mqtt_for_each_topic(topic, mqtt) {
		int order = strverscmp(topic->name, name);
		if (order == 0) {
			return topic;
		}
		if (order > 0) {
			before = &topic->link;
			break;
		}
	}
	struct topic *topic = memory_allocate(sizeof *topic);
	topic->name = text_copy(name);
	list_append(before, &topic->link);
	mqtt->topic_count++;
	return topic;
}

static void receive(void *owner, const char *name, const char *payload, size_t bytes,
                    bool retained) {
	struct mqtt_source *mqtt = owner;
	struct topic *topic = find_or_add_topic(mqtt, name);
	/* Another line's subscription makes the broker send its retained messages again. */
	if (retained && topic->is_current) {
		return;
	}
	if (mqtt->topic_count > MAX_TOPICS ||
	    mqtt->bytes - topic->payload.length + bytes > SOURCE_TEXT_BYTES) {
		remove_topic(mqtt, topic);
		timer_stop(&mqtt->burst);
		source_fail(&mqtt->source, "over 1,000 topics or 4 MiB");
		return;
	}
	mqtt->bytes += bytes - topic->payload.length;
	buffer_finish(&topic->payload);
	buffer_append(&topic->payload, payload, bytes);
	topic->wall = retained ? 0 : loop_wall(mqtt->source.all->loop);
	topic->retained = retained;
	topic->is_current = true;
	/* An empty message is how a topic is withdrawn. */
	if (!bytes && has_wildcard(mqtt)) {
		remove_topic(mqtt, topic);
	}
	mqtt->is_repeat = false;
	if (!retained || !has_wildcard(mqtt)) {
		give(mqtt, false);
	} else if (!timer_is_started(&mqtt->burst)) {
		timer_start_real(&mqtt->burst, BURST_SECONDS);
	}
}

static void take_connection(void *owner, const char *failure) {
	struct mqtt_source *mqtt = owner;
	if (failure) {
		timer_stop(&mqtt->burst);
		mqtt_for_each_topic(topic, mqtt) {
			topic->is_current = false;
		}
	}
	source_fail(&mqtt->source, failure);
	if (failure && mqtt->source.running && mqtt->source.all->once) {
		source_done(&mqtt->source, 0);
	}
}

static void give_up(void *owner) {
	take_connection(owner, "no message");
}

static void init(struct source *source) {
	struct mqtt_source *mqtt = (struct mqtt_source *)source;
	list_init(&mqtt->topics);
	timer_init(&mqtt->burst, source->all->loop, end_burst, mqtt);
	timer_init(&mqtt->deadline, source->all->loop, give_up, mqtt);
}

/* The broker reconnects by itself, so this happens once. */
static void start(struct source *source) {
	struct mqtt_source *mqtt = (struct mqtt_source *)source;
	struct url url;
	struct fault fault;
	if (mqtt->filter) {
		source_done(source, 0);
		return;
	}
	if ((mqtt->filter = read_filter(&url, source->settings, &fault))) {
		mqtt->client =
			(struct broker_client){mqtt->filter, receive, take_connection, .owner = mqtt};
		timer_start(&mqtt->deadline, source->all->once ? ONCE_SECONDS : INFINITY);
		broker_join(&source->all->brokers, &mqtt->client, &url, source->settings);
	} else {
		take_connection(mqtt, fault.message);
	}
	url_finish(&url);
}

static void repeat(struct source *source) {
	struct mqtt_source *mqtt = (struct mqtt_source *)source;
	if (mqtt->topic_count && !source->failure && !timer_is_started(&mqtt->burst)) {
		mqtt->is_repeat = true;
		timer_start(&mqtt->burst, 0);
	}
}

static void finish(struct source *source) {
	struct mqtt_source *mqtt = (struct mqtt_source *)source;
	broker_leave(&mqtt->client);
	mqtt_for_each_topic(topic, mqtt) {
		remove_topic(mqtt, topic);
	}
	timer_finish(&mqtt->burst);
	timer_finish(&mqtt->deadline);
	free(mqtt->filter);
}

const struct source_type mqtt_source = {
	.bytes = sizeof(struct mqtt_source),
	.claims = claims,
	.check = check,
	.init = init,
	.start = start,
	.repeat = repeat,
	.finish = finish,
};
