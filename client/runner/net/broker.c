#include "client/runner/net/broker.h"

#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/net/broker_connect.h"
#include "client/runner/net/failure.h"
#include "protocol/json.h"

#define FIRST_BACKOFF_SECONDS 1
#define LAST_BACKOFF_SECONDS 60
/* How often the library gets to send its pings, and to notice that they go unanswered. */
#define UPKEEP_SECONDS 5
/* What a SUBACK grants in place of a quality of service. */
#define SUBSCRIPTION_REFUSED 0x80

struct broker {
	struct brokers *brokers;
	struct url url; /* Without a path. */
	cJSON *login;
	struct attempt *attempt;
	struct mosquitto *connection;
	struct event *reader, *writer;
	const char *failure;
	struct timer retry, upkeep;
	double backoff_seconds, connected_at;
	struct list clients, link;
};

#define broker_for_each_client(item, broker) \
	list_for_each(struct broker_client, item, &(broker)->clients, link)

static void disconnect(struct broker *broker) {
	if (broker->connection) {
		event_free(broker->reader);
		event_free(broker->writer);
		mosquitto_destroy(broker->connection);
	}
	broker->connection = NULL;
}

static void tell_published(struct broker_client *client, const char *failure) {
	client->publication = 0;
	client->published(client->owner, failure);
}

static void fail(struct broker *broker, const char *failure) {
	/* A broker that accepts and then drops each connection is backed off from too. */
	bool ran_well = broker->connection &&
	                loop_now(broker->brokers->loop) - broker->connected_at >= LAST_BACKOFF_SECONDS;
	disconnect(broker);
	broker->failure = failure;
	broker->backoff_seconds = CLAMP(ran_well ? 0 : 2 * broker->backoff_seconds,
	                                FIRST_BACKOFF_SECONDS, LAST_BACKOFF_SECONDS);
	timer_start(&broker->retry, broker->backoff_seconds);
	broker_for_each_client(client, broker) {
		if (client->publication) {
			tell_published(client, failure);
		}
		if (client->connected) {
			client->connected(client->owner, failure);
		}
	}
}

/* Packets are only queued by the calls that make them, so that no failure shows inside a callback.
 */
static void flush(struct broker *broker) {
	if (mosquitto_want_write(broker->connection)) {
		event_add(broker->writer, NULL);
	}
}

static void serve(struct broker *broker) {
	if (mosquitto_loop(broker->connection, 0, 1) == MOSQ_ERR_SUCCESS &&
	    mosquitto_socket(broker->connection) >= 0) {
		flush(broker);
	} else {
		fail(broker, FAILURE_LOST);
	}
}

static void handle_socket(evutil_socket_t fd, short what, void *broker) {
	serve(broker);
}

static void take_message(struct mosquitto *connection, void *owner,
                         const struct mosquitto_message *message) {
	broker_for_each_client(client, (struct broker *)owner) {
		bool matches = false;
		if (client->filter) {
			mosquitto_topic_matches_sub(client->filter, message->topic, &matches);
		}
		if (matches) {
			client->received(client->owner, message->topic,
			                 message->payload ? message->payload : "", message->payloadlen,
			                 message->retain);
		}
	}
}

static void take_suback(struct mosquitto *connection, void *owner, int id, int count,
                        const int *granted) {
	broker_for_each_client(client, (struct broker *)owner) {
		if (client->subscription == id) {
			client->subscription = 0;
			client->connected(client->owner, count && *granted >= SUBSCRIPTION_REFUSED
			                                     ? "subscription refused"
			                                     : NULL);
		}
	}
}

static void take_puback(struct mosquitto *connection, void *owner, int id) {
	broker_for_each_client(client, (struct broker *)owner) {
		if (client->publication == id) {
			tell_published(client, NULL);
		}
	}
}

static void subscribe(struct broker *broker, struct broker_client *client) {
	if (client->filter) {
		mosquitto_subscribe(broker->connection, &client->subscription, client->filter, 0);
		flush(broker);
	}
}

static void take_connection(void *owner, struct mosquitto *connection, const char *failure) {
	struct broker *broker = owner;
	struct loop *loop = broker->brokers->loop;
	broker->attempt = NULL;
	if (!connection) {
		fail(broker, failure);
		return;
	}
	int fd = mosquitto_socket(connection);
	broker->connection = connection;
	broker->connected_at = loop_now(loop);
	broker->failure = NULL;
	broker->reader =
		memory_check(event_new(loop->base, fd, EV_READ | EV_PERSIST, handle_socket, broker));
	broker->writer = memory_check(event_new(loop->base, fd, EV_WRITE, handle_socket, broker));
	event_add(broker->reader, NULL);
	mosquitto_threaded_set(connection, true);
	mosquitto_user_data_set(connection, broker);
	mosquitto_message_callback_set(connection, take_message);
	mosquitto_subscribe_callback_set(connection, take_suback);
	mosquitto_publish_callback_set(connection, take_puback);
	broker_for_each_client(client, broker) {
		if (!client->filter && client->connected) {
			client->connected(client->owner, NULL);
		}
		subscribe(broker, client);
	}
}

static void try_connecting(void *owner) {
	struct broker *broker = owner;
	broker->attempt =
		attempt_start(broker->brokers->loop, &broker->url, broker->login, take_connection, broker);
	if (!broker->attempt) {
		fail(broker, "cannot start a thread");
	}
}

static void destroy(struct broker *broker) {
	if (broker->connection) {
		mosquitto_disconnect(broker->connection);
		mosquitto_loop_write(broker->connection, 1);
	}
	disconnect(broker);
	attempt_cancel(broker->attempt);
	timer_finish(&broker->retry);
	timer_finish(&broker->upkeep);
	list_remove(&broker->link);
	url_finish(&broker->url);
	cJSON_Delete(broker->login);
	free(broker);
}

static void keep_up(void *owner) {
	struct broker *broker = owner;
	if (list_empty(&broker->clients)) {
		destroy(broker);
		return;
	}
	timer_start_real(&broker->upkeep, UPKEEP_SECONDS);
	if (broker->connection) {
		serve(broker);
	}
}

static struct broker *find_or_create(struct brokers *brokers, const struct url *url, cJSON *login) {
	list_for_each(struct broker, broker, &brokers->all, link) {
		if (broker->url.scheme == url->scheme && broker->url.port == url->port &&
		    strcasecmp(broker->url.host, url->host) == 0 &&
		    cJSON_Compare(broker->login, login, true)) {
			cJSON_Delete(login);
			return broker;
		}
	}
	if (!brokers->started) {
		mosquitto_lib_init();
		brokers->started = true;
	}
	struct broker *broker = memory_allocate(sizeof *broker);
	*broker = (struct broker){
		brokers, {url->scheme, .host = text_copy(url->host), .port = url->port}, login};
	list_init(&broker->clients);
	list_append(&brokers->all, &broker->link);
	timer_init(&broker->retry, brokers->loop, try_connecting, broker);
	timer_init(&broker->upkeep, brokers->loop, keep_up, broker);
	timer_start(&broker->retry, 0);
	timer_start_real(&broker->upkeep, UPKEEP_SECONDS);
	return broker;
}

bool broker_check_filter(const char *filter, struct fault *fault) {
	return (!mosquitto_sub_topic_check(filter) &&
	        !mosquitto_validate_utf8(filter, (int)strlen(filter))) ||
	       fault_at(fault, 0,
	                "the topic is not valid: + stands for a whole level, and # only for the last");
}

void broker_join(struct brokers *brokers, struct broker_client *client, const struct url *url,
                 const cJSON *access) {
	const char *user = json_string(access, "user"), *password = json_string(access, "password");
	cJSON *login = cJSON_CreateObject();
	json_set_string(login, "user", user ? user : url->user);
	json_set_string(login, "password", password ? password : url->password);
	json_set_string(login, "ca", json_string(access, "ca"));
	struct broker *broker = client->broker = find_or_create(brokers, url, login);
	list_append(&broker->clients, &client->link);
	if (broker->connection) {
		subscribe(broker, client);
	} else if (broker->failure && client->connected) {
		client->connected(client->owner, broker->failure);
	}
}

void broker_leave(struct broker_client *client) {
	struct broker *broker = client->broker;
	if (!broker) {
		return;
	}
	list_remove(&client->link);
	client->broker = NULL;
	client->subscription = client->publication = 0;
	bool is_last = client->filter && broker->connection;
	broker_for_each_client(other, broker) {
		is_last = is_last && (!other->filter || strcmp(other->filter, client->filter) != 0);
	}
	if (is_last) {
		mosquitto_unsubscribe(broker->connection, NULL, client->filter);
		flush(broker);
	}
}

const char *broker_publish(struct broker_client *client, const char *topic, const char *payload) {
	struct broker *broker = client->broker;
	if (!broker->connection) {
		return broker->failure ? broker->failure : "not connected yet";
	}
	if (mosquitto_publish(broker->connection, &client->publication, topic, (int)strlen(payload),
	                      payload, 1, false) != MOSQ_ERR_SUCCESS) {
		client->publication = 0;
		return "the topic is not valid";
	}
	flush(broker);
	return NULL;
}

void brokers_init(struct brokers *brokers, struct loop *loop) {
	*brokers = (struct brokers){loop};
	list_init(&brokers->all);
}

void brokers_finish(struct brokers *brokers) {
	list_for_each(struct broker, broker, &brokers->all, link) {
		destroy(broker);
	}
}
