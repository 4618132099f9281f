#include "client/runner/net/broker.h"
#include "client/runner/without/without.h"

#define FAILURE NEEDS_SWITCH("MQTT", "MQTT")

void brokers_init(struct brokers *brokers, struct loop *loop) {
}

void brokers_finish(struct brokers *brokers) {
}

bool broker_check_filter(const char *filter, struct fault *fault) {
	return fault_at(fault, 0, FAILURE);
}

void broker_join(struct brokers *brokers, struct broker_client *client, const struct url *url,
                 const cJSON *access) {
}

void broker_leave(struct broker_client *client) {
}

const char *broker_publish(struct broker_client *client, const char *topic, const char *payload) {
	return FAILURE;
}
