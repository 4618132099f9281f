#pragma once

#include <cJSON.h>

#include "client/runner/base/loop.h"
#include "client/runner/net/url.h"

/* The MQTT brokers in use. There is one connection for each address and login. */
struct brokers {
	struct loop *loop;
	struct list all;
	bool started; /* Whether libmosquitto has been. */
};

/* Someone who subscribes or publishes. Each function may be NULL, and none may leave a broker. */
struct broker_client {
	const char *filter; /* The topics that it subscribes to, or NULL. */
	void (*received)(void *owner, const char *topic, const char *payload, size_t bytes,
	                 bool retained);
	/* The connection or the subscription is lost, or with NULL, is there. */
	void (*connected)(void *owner, const char *failure);
	void (*published)(void *owner, const char *failure);
	void *owner;

	struct broker *broker;         /* NULL until it joins one. */
	int subscription, publication; /* The ids of the packets that await an answer, or 0. */
	struct list link;
};

void brokers_init(struct brokers *brokers, struct loop *loop);
void brokers_finish(struct brokers *brokers);

/* Whether it is a topic, perhaps with wildcards. */
bool broker_check_filter(const char *filter, struct fault *fault);

/* `access` may have `user`, `password` and `ca`. The connection is kept up, and made again. */
void broker_join(struct brokers *brokers, struct broker_client *client, const struct url *url,
                 const cJSON *access);

/* Harmless if it has joined none. */
void broker_leave(struct broker_client *client);

/* Returns a failure, or NULL if `published` will be called once the broker has the message. */
const char *broker_publish(struct broker_client *client, const char *topic, const char *payload);
